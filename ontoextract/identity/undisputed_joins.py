"""The joins that every order of the edges would make. With these, hundreds of calls need no edge for each pair.

Clustering joins the closest records first, but the order matters only where a veto or a cannot-link can stop a join.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations
from typing import NamedTuple

from ontoextract.domain.graph.identity_rules import MatchRule
from ontoextract.identity.blocking_index import BlockingIndex
from ontoextract.identity.clusters import Clusters
from ontoextract.identity.match_profiles import MatchProfile


class _Component(NamedTuple):
    """Records that a tree of edges connects."""

    records: list[MatchProfile]
    matches: set[MatchRule]
    """Those of the tree's edges."""
    has_cannot_link: bool


def join_undisputed(primary: list[MatchProfile], clusters: Clusters, index: BlockingIndex) -> list[MatchProfile]:
    """Make those joins among the primary records. Return the records that still have edges to be joined in order."""
    disputed = _join_components(primary, clusters, index)
    # The edges of the first match come before all others, so what those decide does not depend on the others.
    for component in _components(disputed, clusters, index, first_match_only=True):
        if not _join_if_undisputed(component, clusters) and not clusters.is_constrained:
            _join_peaceful_records(component, clusters, index)
    return _join_components(disputed, clusters, index)


def _join_components(primary: list[MatchProfile], clusters: Clusters, index: BlockingIndex) -> list[MatchProfile]:
    """Make a cluster of each component that is not disputed, and return the records of the others."""
    disputed: set[MatchProfile] = set()
    for component in _components(primary, clusters, index):
        if not _join_if_undisputed(component, clusters):
            disputed.update(component.records)
    return [profile for profile in primary if profile in disputed]


def _components(
    primary: list[MatchProfile], clusters: Clusters, index: BlockingIndex, first_match_only: bool = False
) -> Iterator[_Component]:
    """Yield each set of several clusters that edges connect, other than the weak ones of `rec:without`."""
    if len(primary) < 2:
        return
    connected, tree = clusters.copy(), []
    for profile in primary:
        matches = profile.rule.matches[:1] if first_match_only else None
        for edge in index.edges(profile, lambda other: other.is_primary, connected.cluster_of(profile), matches):
            if not edge.match.without and not connected.are_joined(profile, edge.target):
                connected.union(profile, edge.target)
                tree.append(edge)
    matches_by_first: dict[MatchProfile, set[MatchRule]] = defaultdict(set)
    for edge in tree:
        matches_by_first[connected.cluster_of(edge.origin)[0]].add(edge.match)
    for first, used in matches_by_first.items():
        yield _Component(connected.cluster_of(first), used, connected.must_stay_apart(first, first))


def _join_if_undisputed(component: _Component, clusters: Clusters) -> bool:
    """Make one cluster of a component, unless something could stop an edge of its tree. Return whether it did."""
    if component.has_cannot_link:
        return False
    for ours, theirs in _vetoed_pairs(_alike(component), component.matches):
        if not all(clusters.are_joined(ours[0], other) for other in (*ours, *theirs)):
            return False
    for record in component.records:
        clusters.union(component.records[0], record)
    return True


def _join_peaceful_records(component: _Component, clusters: Clusters, index: BlockingIndex) -> None:
    """Join the records that take no side in a dispute: those that they do not veto do not veto each other.

    A cluster with such a record can only ever hold those others, so no veto can stop an edge between two of them.
    """
    kinds = _alike(component)
    vetoed: dict[MatchProfile, set[MatchProfile]] = {kind[0]: set() for kind in kinds}
    for (ours, *_), (theirs, *_) in _vetoed_pairs(kinds, component.matches):
        vetoed[ours].add(theirs)
        vetoed[theirs].add(ours)
    peaceful: set[MatchProfile] = set()
    for kind in kinds:
        ours_vetoed = vetoed[kind[0]]
        if all(vetoed[other] <= ours_vetoed for other in vetoed.keys() - ours_vetoed):
            peaceful.update(kind)
    for profile in filter(peaceful.__contains__, component.records):
        for edge in index.edges(profile, peaceful.__contains__, clusters.cluster_of(profile), profile.rule.matches[:1]):
            clusters.union(profile, edge.target)


def _alike(component: _Component) -> list[list[MatchProfile]]:
    """Return the component's primary records, in lists of those that its vetoes cannot tell apart."""
    names = {comparator.name for match in component.matches for veto in match.vetoes for comparator in veto}
    kinds = defaultdict(list)
    for record in component.records:
        if record.is_primary:
            kinds[record.rule, record.language, *[tuple(record.values.get(name, ())) for name in names]].append(record)
    return list(kinds.values())


def _vetoed_pairs(
    kinds: list[list[MatchProfile]], matches: Iterable[MatchRule]
) -> Iterator[tuple[list[MatchProfile], list[MatchProfile]]]:
    vetoes = [veto for match in matches for veto in match.vetoes]
    return ((ours, theirs) for ours, theirs in combinations(kinds, 2) if ours[0].is_vetoed(theirs[0], vetoes))
