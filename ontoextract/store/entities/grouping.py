"""Incremental entity resolution: assign to entities only the records that a change can affect.

The affected records are a connected component: those that are joined by an entity, a correction, a blocking key or a
site. It is clustered anew by `identity.resolution`, and the existing IRIs are then shared out among the clusters.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable

from ontoextract.domain.graph.identity_rules import OPAQUE
from ontoextract.identity.clusters import ClusterConstraint
from ontoextract.identity.match_profiles import MatchProfile
from ontoextract.identity.node_keys import digest, node_key, propose_path
from ontoextract.identity.placements import Placement
from ontoextract.identity.resolution import Resolution, resolve_entities
from ontoextract.store.db.entity_tables import RECORD_SCOPE
from ontoextract.store.entities.iris import IriMinter, is_opaque, is_variant
from ontoextract.store.entities.members import MemberRepository, is_by_hand
from ontoextract.store.entities.neighbours import NeighbourSearch

_Cluster = list[int]
"""The ids of the members of one entity."""


class Grouping:
    """The assignment of one domain's records to entities."""

    def __init__(self, members: MemberRepository) -> None:
        self._members = members
        self._ledger = members.ledger
        self._minter = IriMinter(members.ledger, members.domain.name)
        self._front_pages: set[int] = set()
        self._paths: dict[int, str] = {}

    def neighbours(self, member_ids: list[int]) -> list[int]:
        """Return the other records that these affect directly. Call it before they change, and regroup those after."""
        return NeighbourSearch(self._members, member_ids).direct_neighbours()

    def regroup(self, seeds: Iterable[int]) -> list[str]:
        """Cluster the seeds' component again, and return the entities whose records have changed or read otherwise."""
        table = self._ledger.members
        search = NeighbourSearch(self._members, filter(table.exists, seeds))
        ids = {self._members.profile(member_id): member_id for member_id in search.component()}
        settled = {profile for profile, member_id in ids.items() if member_id in search.settled}
        constraints = self._constraints(member_id for member_id in ids.values() if member_id not in search.unattached)
        resolution = resolve_entities(ids, constraints, with_reasons=False, own_units=settled)

        before = {member_id: table.entity(member_id) for member_id in ids.values()}
        changed = []
        self._front_pages = set()
        for profile, member_id in ids.items():
            placement = stored = table.placement(member_id)
            if profile not in settled:
                placement = resolution.placements.get(profile, Placement())
                self._members.set_alone(member_id, member_id in search.unattached and profile in resolution.own_units)
            if placement != stored:
                table.set_placement(member_id, placement)
                changed.append(before[member_id])
            if placement.is_front_page:
                self._front_pages.add(member_id)

        self._paths = {}
        after = self._assign_iris([[ids[profile] for profile in cluster] for cluster in resolution.clusters], before)
        self._update_redirects(after)
        for member_id, old_entity in before.items():
            new_entity = after.get(member_id)
            if new_entity != old_entity:
                table.set_entity(member_id, new_entity)
                changed += [old_entity, new_entity]
        return list(dict.fromkeys(filter(None, changed)))

    def reasons(self, entity: str) -> Resolution:
        """Compute again why an entity's pages were joined. Nothing is saved, so the ledger may be open for reading."""
        member_ids = self._ledger.members.of_entity(entity)
        component = NeighbourSearch(self._members, member_ids).component()
        resolution = resolve_entities(map(self._members.profile, component), self._constraints(component))
        return resolution.of_records(map(self._members.profile, member_ids))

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
        taken: set[str] = set()
        # Clusters that keep an IRI go first, so that one that has split off can tell which IRIs are free. New IRIs
        # are minted in the order in which the pages came, since the older of two stays when they are merged.
        for cluster, iris in sorted(
            zip(clusters, inherited, strict=True), key=lambda pair: (not pair[1], min(pair[0]))
        ):
            entity = iris[0] if iris else self._free_iri(cluster, taken)
            entity = self._replace_if_provisional(entity, cluster)
            assigned |= dict.fromkeys(cluster, entity)
            taken.add(entity)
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
        inherited = [sorted(iris, key=self._precedence) for iris in inherited]
        self._give_to_front_pages(clusters, inherited)
        return inherited

    def _precedence(self, entity: str) -> tuple[bool, str]:
        """Return a sort key: an IRI that a watch list gave comes first, and then the oldest."""
        return not self._ledger.corrections.is_listed(entity), self._ledger.iris.minted(entity)

    def _give_to_front_pages(self, clusters: list[_Cluster], inherited: list[list[str]]) -> None:
        """Move each unpublished IRI to the cluster whose front page would ask for it, and put it first there.

        A page that was read before its site's front page may have taken that page's IRI, by the name in its banner.
        """
        holders = {entity: iris for iris in inherited for entity in iris if self._is_unpublished(entity)}
        if not holders:
            return
        wanted = [self._paths_of_front_pages(cluster) for cluster in clusters]
        settled = {
            entity for iris, paths in zip(inherited, wanted, strict=True) for entity in paths if entity in iris[:1]
        }
        for cluster, iris, paths in zip(clusters, inherited, wanted, strict=True):
            entity = min(holders.keys() & paths - settled, default=None)
            if entity and all(map(self._is_unpublished, iris)):
                settled.add(entity)
                holders[entity].remove(entity)
                iris.insert(0, entity)
                self._ledger.members.clear_home(entity)
                self._ledger.members.set_home(min(self._front_pages.intersection(cluster)), entity)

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

        def unfitness(member_id: int) -> tuple[bool, ...]:
            is_primary = self._members.profile(member_id).is_primary
            return OPAQUE in paths[member_id], member_id not in self._front_pages, not is_primary

        chosen_id = min(sorted(cluster), key=unfitness)
        chosen, blocking_keys = self._members.member(chosen_id), self._members.profile(chosen_id).blocking_keys
        record_key = blocking_keys[0] if blocking_keys else node_key(chosen.facts, chosen.node, domain)
        key = digest(None if is_by_hand(chosen) else chosen.source, record_key)
        # Once a record that was entered by hand is undone, any source about the same thing takes its IRI.
        earlier = (path for old in (key, digest(None, record_key)) for path in self._minter.with_key(RECORD_SCOPE, old))
        unused = next(filter(is_free, earlier), None)
        entity = unused or self._minter.mint(RECORD_SCOPE, key, paths[chosen_id])
        self._minter.revive(entity)
        table.set_home(chosen_id, entity)
        return entity

    def _replace_if_provisional(self, entity: str, cluster: _Cluster) -> str:
        """Return a better IRI for one that is in no snapshot yet, if a page or a front page now names the entity."""
        if not self._is_unpublished(entity):
            return entity
        if is_opaque(entity):
            if all(OPAQUE in self._proposed_path(member_id) for member_id in cluster):
                return entity
        elif not (paths := self._paths_of_front_pages(cluster)) or any(is_variant(entity, path) for path in paths):
            return entity
        homes = filter(None, map(self._ledger.members.home, cluster))
        for home in {entity, *filter(self._is_unpublished, homes)}:
            self._ledger.members.clear_home(home)
        self._ledger.iris.clear_keys(entity)
        better = self._free_iri(cluster, taken={entity})
        self._ledger.iris.set_redirect(entity, better)
        return better

    def _is_unpublished(self, entity: str) -> bool:
        baseline = self._ledger.journal.baseline(entity)
        return bool(baseline and baseline.is_new) and not self._ledger.corrections.is_listed(entity)

    def _paths_of_front_pages(self, cluster: _Cluster) -> set[str]:
        paths = (self._proposed_path(member_id) for member_id in cluster if member_id in self._front_pages)
        return {path for path in paths if OPAQUE not in path}

    def _proposed_path(self, member_id: int) -> str:
        if member_id not in self._paths:
            member = self._members.placed_member(member_id)
            self._paths[member_id] = propose_path(member.facts, member.node, self._members.domain)
        return self._paths[member_id]

    def _update_redirects(self, entities: dict[int, str]) -> None:
        """Make each IRI that was merged away, and so its corrections, follow the record for which it was minted."""
        for member_id, entity in entities.items():
            home = self._ledger.members.home(member_id)
            if home and self._ledger.iris.follow(home) not in (home, entity):
                self._minter.revive(home)
                self._minter.absorb(home, into=entity)
