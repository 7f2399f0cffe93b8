"""Group records into entities. The result depends on the records alone, never on their order.

Where a class has a site rule, `site_grouping` first divides each site's pages into groups, and each group then counts
as one record. Blocking finds the pairs of records that are worth comparing. Each pair that meets one of the domain's
matches is an edge, and a union-find joins the clusters along the edges, closest first, unless a veto or a user's
constraint forbids it.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from itertools import combinations, product

from ontoextract.domain.graph.identity_rules import MatchRule
from ontoextract.identity.blocking_index import BlockingIndex, Edge, Units
from ontoextract.identity.match_profiles import MatchProfile


@dataclass(frozen=True)
class ClusterConstraint:
    """What a user's `merge` or `split` demands: must-link within each side, and cannot-link between two sides."""

    sides: tuple[tuple[MatchProfile, ...], ...]


def cluster_units(
    units: Units, constraints: Sequence[ClusterConstraint] = (), *, with_reasons: bool = True
) -> tuple[list[list[MatchProfile]], list[Edge]]:
    """Return the units of each entity, and the edges along which they were joined.

    An auxiliary unit that fits no entity, or several equally well, is left out. Where constraints contradict each
    other, the first one holds. Without reasons, some of the edges are left out.
    """
    ordered = sorted(units, key=lambda profile: profile.name)
    clusters, index = Clusters(ordered, constraints), BlockingIndex({unit: units[unit] for unit in ordered})
    primary = disputed = [profile for profile in ordered if profile.is_primary]
    if not with_reasons:
        disputed = _join_undisputed_records(primary, clusters, index)
        _join_undisputed_records(disputed, clusters, index, first_matches=1)
    _join_primary_records(primary, set(disputed), clusters, index)
    _attach_auxiliary_records(ordered, clusters, index)
    _join_leftover_sites(ordered, clusters, index)
    return [cluster for cluster in clusters if _is_entity(cluster, clusters, index)], clusters.edges


def _join_undisputed_records(
    primary: list[MatchProfile], clusters: "Clusters", index: BlockingIndex, first_matches: int | None = None
) -> list[MatchProfile]:
    """Join the records that a tree of edges connects, where its matches veto no pair of them. Return the others.

    Every order of their edges gives one cluster, so hundreds of calls for one event need no edge for each pair. Edges
    are joined by their matches' order, so the same holds for the first matches alone.
    """
    if len(primary) < 2:
        return []
    connected, tree = clusters.copy(), []
    for profile in primary:
        joined = connected.cluster_of(profile)
        for edge in index.edges(profile, _is_primary, joined, profile.rule.matches[:first_matches]):
            if not edge.match.without and not connected.are_joined(profile, edge.target):
                connected.union(profile, edge.target)
                tree.append(edge)
    matches_by_component: dict[MatchProfile, set[MatchRule]] = defaultdict(set)
    for edge in tree:
        matches_by_component[connected.cluster_of(edge.origin)[0]].add(edge.match)

    disputed: set[MatchProfile] = set()
    for first, matches in matches_by_component.items():
        component = connected.cluster_of(first)
        if connected.must_stay_apart(first, first) or _has_vetoed_pair(filter(_is_primary, component), matches):
            disputed.update(component)
        else:
            for other in component:
                clusters.union(first, other)
    return [profile for profile in primary if profile in disputed]


def _has_vetoed_pair(profiles: Iterable[MatchProfile], matches: Iterable[MatchRule]) -> bool:
    vetoes = [veto for match in matches for veto in match.vetoes]
    names = {comparator.name for veto in vetoes for comparator in veto}
    unlike = {
        (profile.rule, profile.language, *[tuple(profile.values.get(name, ())) for name in names]): profile
        for profile in profiles
    }
    return any(one.is_vetoed(other, vetoes) for one, other in combinations(unlike.values(), 2))


def _is_primary(profile: MatchProfile) -> bool:
    return profile.is_primary


def _join_primary_records(
    primary: list[MatchProfile], disputed: set[MatchProfile], clusters: "Clusters", index: BlockingIndex
) -> None:
    """Join the primary records along their edges. Those that are not disputed have only weak edges left."""
    edges_by_record = []
    for profile in primary:
        is_weak = any(match.without and profile.may_start(match) for match in profile.rule.matches)
        if is_weak or profile in disputed:
            # Only a user's merge can put a weak edge within a cluster, where it counts as one more that fits.
            joined = [] if is_weak and clusters.has_must_links else clusters.cluster_of(profile)
            edges_by_record.append(list(index.edges(profile, _is_primary, joined + clusters.kept_from(profile))))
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


def _attach_auxiliary_records(profiles: list[MatchProfile], clusters: "Clusters", index: BlockingIndex) -> None:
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


def _join_leftover_sites(profiles: list[MatchProfile], clusters: "Clusters", index: BlockingIndex) -> None:
    """Join auxiliary records that form a site in which no page was recognised as the front page."""

    def is_left_over(profile: MatchProfile) -> bool:
        return not clusters.has_primary(profile)

    edges = [edge for profile in filter(is_left_over, profiles) for edge in index.edges(profile, is_left_over)]
    clusters.join(edge for edge in edges if edge.match.same_site)


def _is_entity(cluster: list[MatchProfile], clusters: "Clusters", index: BlockingIndex) -> bool:
    """Return whether the cluster has a primary record, or is a site of several pages that has no current one."""
    if clusters.ambiguous.issuperset(cluster):
        return False
    if clusters.has_primary(cluster[0]):
        return True
    same_site = (other for profile in cluster for other in index.linked(profile) if profile.shares_site(other))
    page_count = sum(len(index.units[profile]) for profile in cluster)
    return page_count > 1 and not any(other.is_primary and not other.retired for other in same_site)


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

    def copy(self) -> "Clusters":
        """Return the same clusters, to be joined further without changing these."""
        copied = copy(self)
        copied._cluster_of = {profile: cluster for cluster in map(list, self) for profile in cluster}
        copied._with_primary = set(self._with_primary)
        return copied

    @property
    def has_must_links(self) -> bool:
        return bool(self._must_linked)

    def kept_from(self, profile: MatchProfile) -> list[MatchProfile]:
        """Return the records that a cannot-link keeps out of this one's cluster."""
        pairs = (pair for first, second in self._cannot_link for pair in ((first, second), (second, first)))
        others = {self._cluster_of[theirs][0] for ours, theirs in pairs if self.are_joined(profile, ours)}
        return [record for other in others for record in self._cluster_of[other]]

    def cluster_of(self, profile: MatchProfile) -> list[MatchProfile]:
        return self._cluster_of[profile]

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
            # Clusters only grow, so one record stands for each.
            ours, theirs = ({self._cluster_of[record][0] for record in side} for side in constraint.sides[:2])
            self._cannot_link += [pair for pair in product(ours, theirs) if not self.are_joined(*pair)]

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
