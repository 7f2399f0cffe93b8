"""Group records into entities. The result depends on the records alone, never on their order.

Where a class has a site rule, `site_grouping` first divides each site's pages into groups, and each group then counts
as one record. Blocking finds the pairs of records that are worth comparing. Each pair that meets one of the domain's
matches is an edge, and a union-find joins the clusters along the edges, closest first, unless a veto or a user's
constraint forbids it.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

from ontoextract.domain.graph.identity_rules import MatchRule
from ontoextract.identity.comparison import Agreement
from ontoextract.identity.match_profiles import MatchProfile

Units = dict[MatchProfile, list[MatchProfile]]
"""What is clustered: the profile of each group of pages or lone record, with the records that it stands for."""


@dataclass(frozen=True)
class ClusterConstraint:
    """What a user's `merge` or `split` demands: must-link within each side, and cannot-link between two sides."""

    sides: tuple[tuple[MatchProfile, ...], ...]


class _Distance(NamedTuple):
    """How far apart two matching records are. It is compared field by field, and smaller is closer."""

    match_position: int
    """In the domain's list of matches, which has the most reliable first."""
    target_is_auxiliary: bool
    target_is_outdated: bool
    negated_shared_folders: int
    lacks_mutual_links: bool
    negated_agreements: int


@dataclass(frozen=True)
class Edge:
    """A match that holds from one record to another."""

    distance: _Distance
    match: MatchRule
    origin: MatchProfile
    target: MatchProfile


def cluster_units(
    units: Units, constraints: Sequence[ClusterConstraint] = ()
) -> tuple[list[list[MatchProfile]], list[Edge]]:
    """Return the units of each entity, and the edges along which they were joined.

    An auxiliary unit that fits no entity, or several equally well, is left out. Where constraints contradict each
    other, the first one holds.
    """
    ordered = sorted(units, key=lambda profile: profile.name)
    clusters, index = Clusters(ordered, constraints), _BlockingIndex({unit: units[unit] for unit in ordered})
    _join_primary_records(ordered, clusters, index)
    _attach_auxiliary_records(ordered, clusters, index)
    _join_leftover_sites(ordered, clusters, index)
    return [cluster for cluster in clusters if _is_entity(cluster, clusters, index)], clusters.edges


def _join_primary_records(profiles: list[MatchProfile], clusters: "Clusters", index: "_BlockingIndex") -> None:
    edges_by_record = [
        list(index.edges(profile, lambda other: other.is_primary)) for profile in profiles if profile.is_primary
    ]
    clusters.join(edge for edges in edges_by_record for edge in edges if not edge.match.without)

    # A record that says too little to be told from a namesake joins an entity only if no other entity fits.
    unambiguous = []
    for edges in edges_by_record:
        weak_edges = [edge for edge in edges if edge.match.without and clusters.allows(edge)]
        if clusters.have_one_target(weak_edges):
            unambiguous.append(weak_edges[0])
        elif weak_edges and all(edge.match.else_nothing for edge in weak_edges):
            clusters.ambiguous.add(weak_edges[0].origin)
    clusters.join(unambiguous)


def _attach_auxiliary_records(profiles: list[MatchProfile], clusters: "Clusters", index: "_BlockingIndex") -> None:
    """Attach each auxiliary record to the closest entity. It never joins two entities.

    This is repeated, because a record that has been attached may lead others to the same entity.
    """
    while True:
        chosen = []
        for profile in profiles:
            if clusters.has_primary(profile):
                continue
            edges = [edge for edge in index.edges(profile, clusters.has_primary) if clusters.allows(edge)]
            if not edges:
                continue
            min_distance = min(edge.distance for edge in edges)
            closest = [edge for edge in edges if edge.distance == min_distance]
            if clusters.have_one_target(edges if closest[0].match.without else closest):
                chosen.append(closest[0])
        if not clusters.join(chosen):
            return


def _join_leftover_sites(profiles: list[MatchProfile], clusters: "Clusters", index: "_BlockingIndex") -> None:
    """Join auxiliary records that form a site in which no page was recognised as the front page."""

    def is_left_over(profile: MatchProfile) -> bool:
        return not clusters.has_primary(profile)

    edges = [edge for profile in filter(is_left_over, profiles) for edge in index.edges(profile, is_left_over)]
    clusters.join(edge for edge in edges if edge.match.same_site)


def _is_entity(cluster: list[MatchProfile], clusters: "Clusters", index: "_BlockingIndex") -> bool:
    """Return whether the cluster has a primary record, or is a site of several pages that has no current one."""
    if clusters.ambiguous.issuperset(cluster):
        return False
    if clusters.has_primary(cluster[0]):
        return True
    same_site = (other for profile in cluster for other in index.linked(profile) if profile.shares_site(other))
    page_count = sum(len(index.units[profile]) for profile in cluster)
    return page_count > 1 and not any(other.is_primary and not other.retired for other in same_site)


class _BlockingIndex:
    """An index of records by blocking key and by link, so that each is compared with only a few others."""

    def __init__(self, units: Units) -> None:
        self.units = units
        self._primary_by_key: dict[str, list[tuple[MatchProfile, MatchProfile]]] = defaultdict(list)
        self._by_location: dict[str, list[MatchProfile]] = defaultdict(list)
        self._by_link: dict[str, list[MatchProfile]] = defaultdict(list)
        for profile, records in units.items():
            if profile.is_primary:
                for record in records:
                    for key in record.blocking_keys:
                        self._primary_by_key[key].append((profile, record))
            for place in profile.location.locations:
                self._by_location[place].append(profile)
            for link in profile.location.links:
                self._by_link[link].append(profile)

    def linked(self, profile: MatchProfile) -> Iterator[MatchProfile]:
        """Yield the records whose pages this record's page links to, and then those that link to it."""
        for link in profile.location.links:
            yield from self._by_location.get(link, ())
        for location in profile.location.locations:
            yield from self._by_link.get(location, ())

    def edges(self, profile: MatchProfile, is_wanted: Callable[[MatchProfile], bool]) -> Iterator[Edge]:
        """Yield an edge to each wanted record that matches this one, by the most reliable match that holds."""
        for other in dict.fromkeys([*self._with_same_key(profile), *self.linked(profile)]):
            if other is profile or not is_wanted(other):
                continue
            for position, match in enumerate(profile.rule.matches):
                if profile.satisfies(other, match) and not profile.is_vetoed(other, match.vetoes):
                    yield Edge(_distance(position, profile, other), match, profile, other)
                    break

    def _with_same_key(self, unit: MatchProfile) -> Iterator[MatchProfile]:
        """Yield the primary units in which some record has a key in common with one of this unit's.

        The keys are the records' own, as the store has them, so that it finds the same pairs.
        """
        found = {unit}
        for record in self.units[unit]:
            for key in record.blocking_keys:
                for other_unit, other in self._primary_by_key.get(key, ()):
                    if other_unit not in found and not record.is_distinct_from(other):
                        found.add(other_unit)
                        yield other_unit


def _distance(match_position: int, origin: MatchProfile, target: MatchProfile) -> _Distance:
    outcomes = [origin.compare(target, comparator) for comparator in origin.rule.comparators]
    shared_folders = max((_count_shared_folders(*pair) for pair in origin.folder_pairs(target)), default=0)
    return _Distance(
        match_position=match_position,
        target_is_auxiliary=not target.is_primary,
        target_is_outdated=not target.was_current(origin.seen),
        negated_shared_folders=-shared_folders,
        lacks_mutual_links=not (origin.links_to(target) and target.links_to(origin)),
        negated_agreements=-outcomes.count(Agreement.AGREE),
    )


def _count_shared_folders(path: str, other_path: str) -> int:
    """Return the number of leading segments that two paths have in common."""
    count = 0
    for ours, theirs in zip(path.split("/"), other_path.split("/"), strict=False):
        if ours != theirs:
            break
        count += 1
    return count


class Clusters:
    """A union-find over records that respects vetoes and cannot-link constraints."""

    def __init__(self, profiles: list[MatchProfile], constraints: Sequence[ClusterConstraint]) -> None:
        self.edges: list[Edge] = []
        """The edges along which clusters were joined."""
        self.ambiguous: set[MatchProfile] = set()
        """The records that fit several entities, and so make none of their own."""
        self._cluster_of = {profile: [profile] for profile in profiles}
        self._with_primary = {profile for profile in profiles if profile.is_primary}
        self._must_linked: set[MatchProfile] = set()
        self._cannot_link: list[tuple[MatchProfile, MatchProfile]] = []
        for constraint in constraints:
            self._constrain(constraint)

    def __iter__(self) -> Iterator[list[MatchProfile]]:
        return iter({id(cluster): cluster for cluster in self._cluster_of.values()}.values())

    def has_primary(self, profile: MatchProfile) -> bool:
        """Return whether the record's cluster has a primary record."""
        return profile in self._with_primary

    def have_one_target(self, edges: list[Edge]) -> bool:
        """Return whether there are edges, and all of them lead to the same cluster."""
        return len({id(self._cluster_of[edge.target]) for edge in edges}) == 1

    def _constrain(self, constraint: ClusterConstraint) -> None:
        """Apply a constraint, as far as those that were applied before it allow."""
        for first, *others in filter(None, constraint.sides):
            self._must_linked.update(others)
            for other in others:
                if not self.must_stay_apart(first, other):
                    self.union(first, other)
        if len(constraint.sides) > 1:
            pairs = product(constraint.sides[0], constraint.sides[1])
            self._cannot_link += [pair for pair in pairs if not self.are_joined(*pair)]

    def allows(self, edge: Edge) -> bool:
        """Return whether the clusters at the two ends of an edge may be joined.

        The match's vetoes are checked on every pair across the clusters. Otherwise a page that says little would
        bridge two different entities.
        """
        match = edge.match
        ours, theirs = self._representatives(edge.origin, match), self._representatives(edge.target, match)
        if any(profile.has_any(match.without) for profile in ours):
            return False
        if any(profile.is_vetoed(other, match.vetoes) for profile, other in product(ours, theirs)):
            return False
        return not self.must_stay_apart(edge.origin, edge.target)

    def join(self, edges: Iterable[Edge]) -> bool:
        """Join clusters along the edges that are allowed, closest first. Return whether any were joined."""
        has_joined = False
        for edge in sorted(edges, key=lambda edge: (edge.distance, edge.origin.name, edge.target.name)):
            if not self.are_joined(edge.origin, edge.target) and self.allows(edge):
                self.union(edge.origin, edge.target)
                self.edges.append(edge)
                has_joined = True
        return has_joined

    def _representatives(self, profile: MatchProfile, match: MatchRule) -> list[MatchProfile]:
        """Return the records of a cluster on which vetoes are checked: the primary ones, if it has any."""
        cluster = self._cluster_of[profile]
        if not self._must_linked.isdisjoint(cluster):
            # A user may have merged records that differ. A new record cannot agree with both, and does not have to.
            cluster = [member for member in cluster if not member.is_vetoed(profile, match.vetoes)]
        return [member for member in cluster if member.is_primary] or cluster

    def are_joined(self, profile: MatchProfile, other: MatchProfile) -> bool:
        return self._cluster_of[profile] is self._cluster_of[other]

    def must_stay_apart(self, profile: MatchProfile, other: MatchProfile) -> bool:
        cluster_of = self._cluster_of
        pair = {id(cluster_of[profile]), id(cluster_of[other])}
        return any({id(cluster_of[first]), id(cluster_of[second])} == pair for first, second in self._cannot_link)

    def union(self, profile: MatchProfile, other: MatchProfile) -> None:
        smaller, larger = sorted((self._cluster_of[profile], self._cluster_of[other]), key=len)
        if smaller is larger:
            return
        if self.has_primary(profile) != self.has_primary(other):
            self._with_primary.update(smaller, larger)
        larger += smaller
        self._cluster_of.update(dict.fromkeys(smaller, larger))
