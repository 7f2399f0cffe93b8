"""Incremental entity resolution: assign to entities only the records that a change can affect.

The affected records are a connected component: those that are joined by an entity, a correction, a blocking key or a
site. It is clustered anew by `identity.clustering`, and the existing IRIs are then shared out among the clusters.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from ontoextract.domain.graph.identity_rules import OPAQUE
from ontoextract.identity.clustering import ClusterConstraint, cluster_records
from ontoextract.identity.match_profiles import MatchProfile
from ontoextract.identity.node_keys import digest, node_key, propose_path
from ontoextract.store.db.entity_tables import RECORD_SCOPE
from ontoextract.store.entities.iris import IriMinter, is_opaque
from ontoextract.store.entities.members import MemberRepository

_Cluster = list[int]
"""The ids of the members of one entity."""


class Grouping:
    """The assignment of one domain's records to entities."""

    def __init__(self, members: MemberRepository) -> None:
        self._members = members
        self._ledger = members.ledger
        self._minter = IriMinter(members.ledger, members.domain.name)

    def neighbours(self, member_ids: list[int]) -> list[int]:
        """Return the other records that these affect directly. Call it before they change, and regroup those after."""
        visited = set(member_ids)
        return [other for member_id in member_ids for other in self._visit_neighbours(member_id, visited)]

    def component(self, seeds: Iterable[int]) -> Iterator[int]:
        """Yield the seeds that still exist, and then all the records that are connected to them, nearest first."""
        queue = [member_id for member_id in dict.fromkeys(seeds) if self._ledger.members.exists(member_id)]
        visited = set(queue)
        yield from queue
        for member_id in queue:
            for other in self._visit_neighbours(member_id, visited):
                queue.append(other)
                yield other

    def regroup(self, seeds: Iterable[int]) -> list[str]:
        """Cluster the seeds' component again, and return the entities that gained or lost one of its records."""
        ids = {self._members.profile(member_id): member_id for member_id in self.component(seeds)}
        before = {member_id: self._ledger.members.entity(member_id) for member_id in ids.values()}
        clusters = cluster_records(ids, self._constraints(ids.values()))
        after = self._assign_iris([[ids[profile] for profile in cluster] for cluster in clusters], before)
        self._update_redirects(after)

        changed = []
        for member_id, old_entity in before.items():
            new_entity = after.get(member_id)
            if new_entity != old_entity:
                self._ledger.members.set_entity(member_id, new_entity)
                changed += [entity for entity in (old_entity, new_entity) if entity]
        return list(dict.fromkeys(changed))

    def _visit_neighbours(self, member_id: int, visited: set[int]) -> Iterator[int]:
        """Yield the record's neighbours that are not yet in `visited`, and add them to it."""
        members, profile = self._members, self._members.profile(member_id)
        for other in self._ledger.members.bound_to(member_id):
            if other not in visited:
                visited.add(other)
                yield other
        for other in members.with_same_key(profile):
            if other not in visited and not profile.is_distinct_from(members.profile(other)):
                visited.add(other)
                yield other
        for other in members.linked_with(profile):
            if other not in visited and _may_join_by_site(profile, members.profile(other)):
                visited.add(other)
                yield other

    def _constraints(self, member_ids: Iterable[int]) -> list[ClusterConstraint]:
        """Return what users' merges and splits demand of these records, the latest first."""
        sides: dict[int, dict[int, list[MatchProfile]]] = defaultdict(lambda: defaultdict(list))
        for member_id in member_ids:
            for pin in self._ledger.pins.of_member(member_id):
                sides[pin.correction][pin.side].append(self._members.profile(member_id))
        return [
            ClusterConstraint(tuple(tuple(side) for side in sides[correction].values()))
            for correction in sorted(sides, reverse=True)
        ]

    def _assign_iris(self, clusters: list[_Cluster], before: dict[int, str | None]) -> dict[int, str]:
        """Return the entity of each clustered record. A cluster keeps its oldest IRI, to which its others redirect."""
        inherited = self._inherited_iris(clusters, before)
        assigned: dict[int, str] = {}
        # Clusters that keep an IRI go first, so that one that has split off can tell which IRIs are free.
        for cluster, iris in sorted(zip(clusters, inherited, strict=True), key=lambda pair: not pair[1]):
            entity = iris[0] if iris else self._free_iri(cluster, taken=set(assigned.values()))
            entity = self._replace_if_opaque(entity, cluster)
            assigned |= dict.fromkeys(cluster, entity)
            for other in iris[1:]:
                self._minter.absorb(other, into=entity)
        return assigned

    def _inherited_iris(self, clusters: list[_Cluster], before: dict[int, str | None]) -> list[list[str]]:
        """Return each cluster's existing IRIs, oldest first.

        An IRI goes to the cluster of the record for which it was minted, or else to the one with most of its records.
        """
        votes: dict[str, Counter[int]] = defaultdict(Counter)
        for position, cluster in enumerate(clusters):
            for member_id in cluster:
                if entity := before[member_id]:
                    was_minted_for_it = self._ledger.members.home(member_id) == entity
                    votes[entity][position] += len(before) if was_minted_for_it else 1
        inherited: list[list[str]] = [[] for _ in clusters]
        for entity, counts in votes.items():
            position, _ = counts.most_common(1)[0]
            inherited[position].append(entity)
        return [sorted(iris, key=self._ledger.iris.minted) for iris in inherited]

    def _free_iri(self, cluster: _Cluster, taken: set[str]) -> str:
        """Return an IRI for a cluster that inherits none.

        It is a new one, unless one of the records had an IRI before it was merged, or before its page dropped it.
        """
        table, domain = self._ledger.members, self._members.domain

        def is_free(path: str) -> bool:
            return path not in taken and not table.of_entity(path)

        homes = filter(None, map(table.home, cluster))
        if home := next(filter(is_free, sorted(homes, key=self._ledger.iris.minted)), None):
            self._minter.revive(home)
            return home

        paths = {member_id: self._proposed_path(member_id) for member_id in cluster}
        chosen_id = min(
            cluster, key=lambda other: (OPAQUE in paths[other], not self._members.profile(other).is_primary)
        )
        chosen, blocking_keys = self._members.member(chosen_id), self._members.profile(chosen_id).blocking_keys
        key = digest(chosen.source, blocking_keys[0] if blocking_keys else node_key(chosen.facts, chosen.node, domain))
        unused = next(filter(is_free, self._minter.with_key(RECORD_SCOPE, key)), None)
        entity = unused or self._minter.mint(RECORD_SCOPE, key, paths[chosen_id])
        self._minter.revive(entity)
        table.set_home(chosen_id, entity)
        return entity

    def _replace_if_opaque(self, entity: str, cluster: _Cluster) -> str:
        """Return a readable IRI for an opaque one that is in no snapshot yet, if a page now names the entity."""
        baseline = self._ledger.journal.baseline(entity) if is_opaque(entity) else None
        if not baseline or not baseline.is_new:
            return entity
        if all(OPAQUE in self._proposed_path(member_id) for member_id in cluster):
            return entity
        self._ledger.members.clear_home(entity)
        self._ledger.iris.clear_keys(entity)
        readable = self._free_iri(cluster, taken={entity})
        self._ledger.iris.set_redirect(entity, readable)
        return readable

    def _proposed_path(self, member_id: int) -> str:
        member = self._members.member(member_id)
        return propose_path(member.facts, member.node, self._members.domain)

    def _update_redirects(self, entities: dict[int, str]) -> None:
        """Make each IRI that was merged away, and so its corrections, follow the record for which it was minted."""
        for member_id, entity in entities.items():
            home = self._ledger.members.home(member_id)
            if home and self._ledger.iris.follow(home) not in (home, entity):
                self._minter.revive(home)
                self._minter.absorb(home, into=entity)


def _may_join_by_site(profile: MatchProfile, other: MatchProfile) -> bool:
    """Return whether two linked pages are one site, and are not the primary pages of two distinct entities."""
    if not profile.shares_site(other):
        return False
    return not (profile.is_primary and other.is_primary and profile.is_distinct_from(other))
