"""The search for the records that bear on each other: by an entity, a correction, a blocking key or a site.

A record is *alone* if no site and no correction has a say in how it reads, so that it is matched by its own profile.
Regrouping stores that with the record. Two records that are alone bear on each other only if a match holds between
them, which keeps namesakes out of the search.
"""

from collections import Counter
from collections.abc import Iterable, Iterator

from ontoextract.identity.match_profiles import MatchProfile
from ontoextract.identity.resolution import is_own_unit
from ontoextract.identity.site_layout import are_neighbours
from ontoextract.store.entities.members import MemberRepository

_MAX_SCANS_OF_KEY = 4
"""How many records are compared with all that have one key. Beyond that, clustering them all is cheaper."""


class NeighbourSearch:
    """One search, which finds each record once. It reads each entity and key once, however many records have it."""

    def __init__(self, members: MemberRepository, seeds: Iterable[int]) -> None:
        self._members = members
        self._table = members.ledger.members
        self._seeds = list(dict.fromkeys(seeds))
        self._found = set(self._seeds)
        self._entities: set[str] = set()
        self._unfound_by_key: dict[str, list[int]] = {}
        self._scans = Counter[str]()
        self._linked: set[int] = set()
        self.unattached: set[int] = set()
        """The visited records that are in no site and under no correction."""
        self.settled: set[int] = set()
        """Those of them that were alone before and have not changed, so that their stored placements hold."""

    def direct_neighbours(self) -> list[int]:
        """Return the other records that the seeds bear on."""
        return [other for seed in self._seeds for other in self._visit(seed)]

    def component(self) -> list[int]:
        """Return the seeds, and then all the records that are connected to them, nearest first."""
        # The changed records go first, since one of them may have made a site with a record that was alone.
        queue = sorted(self._seeds, key=self._was_alone)
        for member_id in queue:
            queue += self._visit(member_id)
        return [*self._seeds, *queue[len(self._seeds) :]]

    def _was_alone(self, member_id: int) -> bool:
        return bool(self._members.was_alone(member_id)) and not self._members.profile(member_id).retired

    def _visit(self, member_id: int) -> list[int]:
        """Return the record's neighbours that the search has not yet found."""
        profile, pinned = self._members.profile(member_id), self._table.pinned_with(member_id)
        in_site: list[int] = []
        if self._was_alone(member_id) and not pinned and member_id not in self._linked:
            self.settled.add(member_id)
        else:
            in_site = self._site_neighbours(member_id, profile)
        if not pinned and member_id not in self._linked:
            self.unattached.add(member_id)

        neighbours = self._take(sorted({*pinned, *self._entity_members(member_id)}))
        neighbours += self._take(self._key_neighbours(member_id, profile))
        return neighbours + self._take(in_site)

    def _take(self, member_ids: Iterable[int]) -> list[int]:
        """Note these records as found, and return those that are new."""
        new = []
        for member_id in member_ids:
            if member_id not in self._found:
                self._found.add(member_id)
                new.append(member_id)
        return new

    def _entity_members(self, member_id: int) -> list[int]:
        entity = self._table.entity(member_id)
        if not entity or entity in self._entities:
            return []
        self._entities.add(entity)
        return self._table.of_entity(entity)

    def _site_neighbours(self, member_id: int, profile: MatchProfile) -> list[int]:
        """Return the records that share a site with this one, without those that are known to be in a site."""
        neighbours = []
        for other in self._members.linked_with(profile):
            if other == member_id or (other in self._linked and member_id in self._linked):
                continue
            if are_neighbours(profile, self._members.profile(other)):
                self._linked.update((member_id, other))
                neighbours.append(other)
        return neighbours

    def _key_neighbours(self, member_id: int, profile: MatchProfile) -> Iterator[int]:
        """Yield the records that have a blocking key in common with this one, and may match it."""
        members, unrelated = self._members, set()
        for key in sorted(profile.blocking_keys):
            known = self._unfound_by_key[key] if key in self._unfound_by_key else members.with_key(key)
            others = self._unfound_by_key[key] = [other for other in known if other not in self._found]
            if not others:
                continue
            self._scans[key] += 1
            is_alone = self._scans[key] <= _MAX_SCANS_OF_KEY and self._is_and_was_alone(member_id, profile)
            for other in others:
                if other in unrelated or other in self._found:
                    continue
                theirs = members.profile(other)
                if profile.is_distinct_from(theirs) or (
                    is_alone and members.was_alone(other) and not profile.matches(theirs)
                ):
                    unrelated.add(other)
                else:
                    yield other
                    yield from self._entity_members(other)  # These need no comparing.

    def _is_and_was_alone(self, member_id: int, profile: MatchProfile) -> bool:
        """A record that has just left a site may have matched others by that site's values, so all are followed."""
        if member_id in self.settled:
            return True
        is_new = self._members.was_alone(member_id) is None
        return is_new and member_id in self.unattached and is_own_unit(profile)
