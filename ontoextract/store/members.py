"""Which entity each record describes. Replacing one reading regroups only the entities that it touches."""

from collections.abc import Callable

from pyoxigraph import NamedNode

from ontoextract.graph.claims import Claims
from ontoextract.graph.facts import Facts, local, path_of
from ontoextract.identity.groups import groups
from ontoextract.identity.keys import complete_keys, content_key, digest, told_apart
from ontoextract.identity.merge import FOUNDING_KINDS
from ontoextract.identity.paths import propose_path
from ontoextract.identity.rules import Rules
from ontoextract.store.iris import RECORDS, Iris
from ontoextract.store.ledger import Ledger


class Members:
    def __init__(self, ledger: Ledger, rules: Rules, facts_of: Callable[[int], Facts]) -> None:
        self._ledger = ledger
        self._rules = rules
        self._facts_of = facts_of
        self._iris = Iris(ledger, rules.model.folders.name)

    def replace(self, reading: int, claims: Claims, before: Facts) -> list[str]:
        """Put the new records in place of the reading's old ones. Returns the entities to describe anew."""
        ledger = self._ledger
        old = dict(ledger.run("SELECT node, entity FROM members WHERE reading = ? AND entity NOT NULL", reading))
        by_key = dict(ledger.run("SELECT key, entity FROM keys JOIN members ON id = member WHERE reading = ?", reading))
        ledger.run("DELETE FROM members WHERE reading = ?", reading)
        seeds = [member for entity in dict.fromkeys(old.values()) for member in self._of(entity)]
        for record in claims.records:
            member = ledger.insert("members", reading=reading, node=path_of(record))
            if claims.kind in FOUNDING_KINDS:
                keys = self._keys(claims.facts, record)
                kept = [by_key[key] for key in keys if key in by_key] or self._same_subject(old, before, claims)
                self._enrol(member, keys, kept[0] if kept else None)
                seeds.append(member)
        return list(dict.fromkeys([*old.values(), *self._regroup(seeds)]))

    def _keys(self, facts: Facts, record: NamedNode) -> list[str]:
        return [digest(self._rules.model.folders.name, key) for key in complete_keys(facts, record, self._rules)]

    def _same_subject(self, old: dict[str, str], before: Facts, claims: Claims) -> list[str]:
        """A page about one thing is still about that thing when its keys change, unless the two are told apart."""
        if len(old) != 1 or len(claims.records) != 1:
            return []
        [(node, entity)] = old.items()
        return [] if told_apart((before, local(node)), (claims.facts, claims.records[0]), self._rules) else [entity]

    def _enrol(self, member: int, keys: list[str], entity: str | None) -> None:
        self._ledger.run("UPDATE members SET entity = ? WHERE id = ?", entity, member)
        for key in keys:
            self._ledger.insert("keys", key=key, member=member)

    def _regroup(self, seeds: list[int]) -> list[str]:
        """Give each group the oldest IRI among its members that no other group has taken. The others redirect."""
        ledger = self._ledger
        found = groups(
            seeds,
            keys_of=lambda member: ledger.column("SELECT key FROM keys WHERE member = ?", member),
            holders_of=lambda key: ledger.column("SELECT member FROM keys WHERE key = ?", key),
        )
        taken: dict[str, None] = {}
        left: dict[str, str] = {}
        for group in found:
            held = {ledger.value("SELECT entity FROM members WHERE id = ?", member) for member in group} - {None}
            free = sorted((entity for entity in held if entity not in taken), key=self._iris.minted)
            entity = free[0] if free else self._found(group[0])
            taken[entity] = None
            left |= dict.fromkeys(free[1:], entity)
            for member in group:
                ledger.run("UPDATE members SET entity = ? WHERE id = ?", entity, member)
        for entity, successor in left.items():
            # A group that split off may have taken the IRI since.
            if not self._of(entity):
                self._iris.absorb(entity, successor)
        return [*left, *taken]

    def _found(self, member: int) -> str:
        """A new IRI, unless this very record had one before its page stopped giving it."""
        reading, node = self._ledger.run("SELECT reading, node FROM members WHERE id = ?", member).fetchone()
        facts, record = self._facts_of(reading), local(node)
        key = next(iter(self._keys(facts, record)), None) or digest(reading, content_key(facts, record))
        dormant = [entity for entity in self._iris.known(RECORDS, key) if not self._of(entity)]
        return dormant[0] if dormant else self._iris.mint(RECORDS, key, propose_path(facts, record, self._rules))

    def _of(self, entity: str) -> list[int]:
        return self._ledger.column("SELECT id FROM members WHERE entity = ? ORDER BY id", entity)
