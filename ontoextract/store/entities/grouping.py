"""Which entity each record describes. A change regroups only the records that it could affect."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from ontoextract.domain.graph.identity_rules import OPAQUE
from ontoextract.identity.clustering import Pin, groups
from ontoextract.identity.match_profiles import Profile
from ontoextract.identity.node_keys import digest, key_of
from ontoextract.identity.paths import propose_path
from ontoextract.store.db.entity_tables import RECORD_SCOPE
from ontoextract.store.entities.iris import Iris, is_opaque
from ontoextract.store.entities.roster import Roster

_PLACE_KEY_LENGTH = 16


def index_keys(profile: Profile) -> set[str]:
    """Those under which other records look for this one."""
    where = profile.whereabouts
    return {*profile.keys, *_place_keys("at", where.locations), *_place_keys("to", where.links)}


def _place_keys(relation: str, locations: Iterable[str]) -> list[str]:
    return [digest(relation, location)[:_PLACE_KEY_LENGTH] for location in locations]


class Grouping:
    def __init__(self, roster: Roster) -> None:
        self._roster = roster
        self._ledger = roster.ledger
        self._iris = Iris(roster.ledger, roster.domain_name)

    def beside(self, members: list[int]) -> list[int]:
        """The records that these bear on directly. Ask before they change, and regroup those afterwards."""
        seen = set(members)
        return [other for member in members for other in self._neighbours(member, seen)]

    def around(self, seeds: Iterable[int]) -> Iterator[int]:
        """The records on which the grouping of these depends, and the other way round, nearest first."""
        found = [it for it in dict.fromkeys(seeds) if self._ledger.members.exists(it)]
        seen = set(found)
        yield from found
        for member in found:
            for other in self._neighbours(member, seen):
                found.append(other)
                yield other

    def regroup(self, seeds: Iterable[int]) -> dict[str, None]:
        """Returns the entities that gained or lost one of the records that are left."""
        ledger = self._ledger
        rows = {self._roster.profile(member): member for member in self.around(seeds)}
        held = {member: self._ledger.members.entity(member) for member in rows.values()}
        found = [[rows[profile] for profile in group] for group in groups(rows, self._pins(rows.values()))]
        owned = self._owned(found, held)
        now: dict[int, str] = {}
        # Those that keep an IRI go first, so that a group that split off can tell which are free.
        for place in sorted(range(len(found)), key=lambda place: not owned[place]):
            entity = owned[place][0] if owned[place] else self._found(found[place], set(now.values()))
            entity = self._readable(entity, found[place])
            now |= dict.fromkeys(found[place], entity)
            for other in owned[place][1:]:
                self._iris.absorb(other, entity)
        self._lead_home(now)
        touched: dict[str, None] = {}
        for member, before in held.items():
            if now.get(member) != before:
                ledger.members.set_entity(member, now.get(member))
                touched |= dict.fromkeys(filter(None, (before, now.get(member))))
        return touched

    def _readable(self, entity: str, group: list[int]) -> str:
        """An opaque IRI that nobody has seen yet gives way once a page names the thing."""
        baseline = self._ledger.journal.baseline(entity) if is_opaque(entity) else None
        if not baseline or not baseline.is_new:
            return entity
        members = map(self._roster.member, group)
        if all(OPAQUE in propose_path(it.facts, it.node, self._roster.domain) for it in members):
            return entity
        self._ledger.members.clear_home(entity)
        self._ledger.iris.clear_keys(entity)
        readable = self._found(group, {entity})
        self._iris.redirect(entity, readable)
        return readable

    def _lead_home(self, entities: dict[int, str]) -> None:
        """An IRI that was merged away follows the record that it was minted for, and so do its corrections."""
        for member, entity in entities.items():
            home = self._ledger.members.home(member)
            if home and self._ledger.iris.follow(home) not in (home, entity):
                self._iris.revive(home)
                self._iris.absorb(home, entity)

    def _neighbours(self, member: int, seen: set[int]) -> Iterator[int]:
        for other in self._related(member, seen):
            seen.add(other)
            yield other

    def _related(self, member: int, seen: set[int]) -> Iterator[int]:
        ledger, profile = self._ledger, self._roster.profile(member)
        bound = ledger.members.bound_to(member)
        yield from (other for other in bound if other not in seen)
        for other in self._holders(profile.keys):
            if other not in seen and not profile.is_told_apart(self._roster.profile(other)):
                yield other
        where = profile.whereabouts
        for other in self._holders([*_place_keys("at", where.links), *_place_keys("to", where.locations)]):
            if other not in seen and profile.shares_site(theirs := self._roster.profile(other)):
                is_unrelated = profile.founds and theirs.founds and profile.is_told_apart(theirs)
                yield from () if is_unrelated else (other,)

    def _holders(self, keys: list[str]) -> list[int]:
        return self._ledger.members.with_any_key(keys, self._roster.domain_name)

    def _pins(self, members: Iterable[int]) -> list[Pin]:
        sides: dict[int, dict[int, list[Profile]]] = defaultdict(lambda: defaultdict(list))
        for member in members:
            for pin in self._ledger.pins.of_member(member):
                sides[pin.correction][pin.side].append(self._roster.profile(member))
        return [Pin(tuple(map(tuple, sides[correction].values()))) for correction in sorted(sides, reverse=True)]

    def _owned(self, found: list[list[int]], held: dict[int, str | None]) -> list[list[str]]:
        """Each group's IRIs, oldest first. One goes with the record that it was minted for, or else with the most."""
        weights: dict[str, Counter[int]] = defaultdict(Counter)
        for place, group in enumerate(found):
            for member in group:
                if entity := held[member]:
                    weights[entity][place] += len(held) if self._ledger.members.home(member) == entity else 1
        owners = {entity: counts.most_common(1)[0][0] for entity, counts in weights.items()}
        return [
            sorted((entity for entity, owner in owners.items() if owner == place), key=self._iris.minted)
            for place in range(len(found))
        ]

    def _found(self, group: list[int], taken: set[str]) -> str:
        """A new IRI, unless one of the records had one before it was merged, or before its page stopped giving it."""
        for home in sorted(
            filter(None, (self._ledger.members.home(member) for member in group)), key=self._iris.minted
        ):
            if home not in taken and not self._roster.ids(home):
                self._iris.revive(home)
                return home
        members = {member: self._roster.member(member) for member in group}
        paths = {row: propose_path(it.facts, it.node, self._roster.domain) for row, it in members.items()}
        row = min(group, key=lambda row: (OPAQUE in paths[row], not self._roster.profile(row).founds))
        founder, keys = members[row], self._roster.profile(row).keys
        key = digest(founder.source, *(keys[:1] or [key_of(founder.facts, founder.node, self._roster.domain)]))
        dormant = [it for it in self._iris.known(RECORD_SCOPE, key) if it not in taken and not self._roster.ids(it)]
        entity = dormant[0] if dormant else self._iris.mint(RECORD_SCOPE, key, paths[row])
        self._iris.revive(entity)
        self._ledger.members.set_home(row, entity)
        return entity
