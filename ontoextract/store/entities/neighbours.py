"""The search for the records that bear on each other: by an entity, a correction, a blocking key or a site."""

from collections.abc import Iterable, Iterator

from ontoextract.identity.site_layout import are_neighbours
from ontoextract.store.entities.members import MemberRepository


class NeighbourSearch:
    """One search, which finds each record once. It reads each entity and key once, however many records have it."""

    def __init__(self, members: MemberRepository, seeds: Iterable[int]) -> None:
        self._members = members
        self._visited = set(seeds)
        self._entities: set[str] = set()
        self._unvisited_by_key: dict[str, list[int]] = {}

    def visit(self, member_id: int) -> Iterator[int]:
        """Yield the record's neighbours that the search has not yet found."""
        for other in self._neighbours(member_id):
            self._visited.add(other)
            yield other

    def _neighbours(self, member_id: int) -> Iterator[int]:
        members, profile, visited = self._members, self._members.profile(member_id), self._visited
        table = members.ledger.members
        bound = set(table.pinned_with(member_id))
        if (entity := table.entity(member_id)) and entity not in self._entities:
            self._entities.add(entity)
            bound.update(table.of_entity(entity))
        yield from sorted(bound - visited)
        for key in sorted(profile.blocking_keys):
            others = self._unvisited_by_key[key] if key in self._unvisited_by_key else members.with_key(key)
            distinct = []
            for other in others:
                if other in visited:
                    continue
                if profile.is_distinct_from(members.profile(other)):
                    distinct.append(other)
                else:
                    yield other
            self._unvisited_by_key[key] = distinct
        for other in members.linked_with(profile):
            if other not in visited and are_neighbours(profile, members.profile(other)):
                yield other
