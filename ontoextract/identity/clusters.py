"""The union-find in which records are clustered, and users' constraints on it."""

from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from itertools import product

from ontoextract.domain.graph.identity_rules import MatchRule
from ontoextract.identity.blocking_index import Edge
from ontoextract.identity.match_profiles import MatchProfile


@dataclass(frozen=True)
class ClusterConstraint:
    """What a user's `merge` or `split` demands: must-link within each side, and cannot-link between two sides."""

    sides: tuple[tuple[MatchProfile, ...], ...]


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
    def is_constrained(self) -> bool:
        return bool(self._must_linked or self._cannot_link)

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
