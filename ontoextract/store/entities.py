"""The ledger's copy of the default graph: the description of each entity, made from its members' claims."""

from collections.abc import Callable, Iterable
from functools import cache, partial

from pyoxigraph import NamedNode

from ontoextract.graph.facts import Fact, Facts, Value, local, path_of
from ontoextract.graph.provenance import relative_turtle
from ontoextract.identity.merge import Member, Merged, merge
from ontoextract.identity.paths import propose_path
from ontoextract.identity.rules import Rules
from ontoextract.store.history import note_changes
from ontoextract.store.iris import SHARED, Iris, parts_of
from ontoextract.store.ledger import Ledger, pack, unpack
from ontoextract.store.readings import replace_withheld
from ontoextract.vocabulary import PROV


class Entities:
    """Serves one change to the ledger, after its records have been regrouped."""

    def __init__(self, ledger: Ledger, rules: Rules, facts_of: Callable[[int], Facts]) -> None:
        self._ledger = ledger
        self._rules = rules
        self._facts_of = facts_of
        self._iris = Iris(ledger, rules.model.folders.name)
        self._entities_in = cache(self._look_up_entities)

    def describe(self, entity: str, source: int) -> list[str]:
        """Merge the entity's members anew, and return what the gate said. With no members, it leaves the graph."""
        members = self._members(entity)
        merged = merge(local(entity), members, self._rules) if members else Merged(Facts(), {}, ())
        names = self._name_parts(entity, merged)
        shared: dict[NamedNode, list[Fact]] = {names[node]: [] for node, part in merged.parts.items() if part.shared}
        own: list[Fact] = []
        for subject, property_, value, evidence in merged.facts:
            fact = Fact(names.get(subject, subject), property_, names.get(value, value), evidence)
            shared.get(fact.subject, own).append(fact)
        origins = [(local(entity), member.node) for member in members if own]
        origins += [(names[node], node) for node in merged.parts]
        links = [Fact(node, PROV.wasDerivedFrom, origin) for node, origin in origins]

        before = self._publish(entity, _turtle([*own, *links]))
        if before is not None:
            note_changes(self._ledger, entity, before, own, source)
        self._mention(entity, shared)
        replace_withheld(self._ledger, "entity", entity, merged.withheld)
        return list(dict.fromkeys(withheld.message for withheld in merged.withheld))

    def _members(self, entity: str) -> list[Member]:
        rows = self._ledger.run(
            "SELECT reading, node, kind, dated FROM members JOIN readings ON readings.id = reading WHERE entity = ?",
            entity,
        )
        return [
            Member(local(node), self._facts_of(reading), NamedNode(kind), dated, self._entities_in(reading))
            for reading, node, kind, dated in rows.fetchall()
        ]

    def _look_up_entities(self, reading: int) -> dict[Value, NamedNode]:
        rows = self._ledger.run("SELECT node, entity FROM members WHERE reading = ?", reading)
        return {local(node): local(entity) for node, entity in rows}

    def _name_parts(self, entity: str, merged: Merged) -> dict[Value, NamedNode]:
        names: dict[Value, NamedNode] = {}
        for node, part in merged.parts.items():
            propose = partial(propose_path, merged.facts, node, self._rules, None if part.shared else entity)
            names[node] = local(self._iris.get(SHARED if part.shared else parts_of(entity), part.key, propose))
        return names

    def _mention(self, entity: str, shared: dict[NamedNode, list[Fact]]) -> None:
        ledger = self._ledger
        before = dict(ledger.run("SELECT shared, description FROM mentions WHERE entity = ?", entity))
        after = {path_of(node): _turtle(facts) for node, facts in shared.items()}
        for path in before | after:
            if before.get(path) == after.get(path):
                continue
            ledger.run("DELETE FROM mentions WHERE entity = ? AND shared = ?", entity, path)
            if description := after.get(path):
                size = description.count("\n")
                ledger.insert("mentions", entity=entity, shared=path, size=size, description=description)
            best = "SELECT description FROM mentions WHERE shared = ? ORDER BY size DESC, description DESC LIMIT 1"
            self._publish(path, ledger.value(best, path) or "")

    def _publish(self, path: str, description: str) -> str | None:
        """Returns the description that this one replaced, if there was one and it differs."""
        packed = self._ledger.value("SELECT description FROM entities WHERE path = ?", path)
        before = unpack(packed) if packed else ""
        if description == before:
            return None
        self._ledger.insert("journal", entity=path, replaced=packed)
        if description:
            self._ledger.upsert("entities", "path", path=path, description=pack(description))
        else:
            self._ledger.run("DELETE FROM entities WHERE path = ?", path)
        return before or None


def _turtle(facts: Iterable[Fact]) -> str:
    """Sorted, so that equal descriptions are equal texts."""
    return "".join(sorted(relative_turtle([fact[:3]]) for fact in facts))
