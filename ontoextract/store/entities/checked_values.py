"""Which values of a merged record are checked: those that a mark names, and those that a correction has set.

A mark is only a key of the JSON record and a value, so it holds for as long as the record has that value.
"""

import shlex
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from pyoxigraph import Literal, NamedNode

from ontoextract.claims.provenance import Statement
from ontoextract.domain.domain import Domain
from ontoextract.identity.candidate_values import CandidateValue, Slot
from ontoextract.identity.comparison import normalise
from ontoextract.identity.merge import MergedEntity
from ontoextract.identity.record_edits import Assignment
from ontoextract.rdf.facts import Fact, Value, local
from ontoextract.rdf.namespaces import RDF
from ontoextract.store.db.ledger import Ledger


@dataclass(frozen=True)
class KeyedValue:
    """A plain value of a merged record, under a key such as `price` or `seller.name`."""

    key: str
    slot: Slot
    text: str
    """The value as the JSON record has it."""
    whole_text: str
    """For a part's main value, the part as the history shows it, such as a price with its currency. Else `text`."""
    facts: tuple[Fact, ...]
    path: tuple[NamedNode, ...] = ()
    """The properties that lead from the slot's part to the value."""
    is_main: bool = False
    is_in_list: bool = False

    def is_written(self, text: str | None) -> bool:
        """Return whether a text is this value. None stands for any value."""
        return text is None or _are_alike(text, self.text) or _are_alike(text, self.whole_text)


class KeyedRecord:
    """The values of a merged record by their keys, and the slots that they fill."""

    def __init__(self, entity: str, merged: MergedEntity, domain: Domain) -> None:
        self.merged = merged
        self.domain = domain
        self._node = local(entity)
        self._view = domain.views.fields(merged.facts.classes(self._node))

    @cached_property
    def keys(self) -> list[str]:
        """The keys that such a record can have."""
        nested = [f"{outer.key}.{inner.key}" for outer in self._view for inner in outer.fields]
        return ["type", *(outer.key for outer in self._view), *nested]

    @cached_property
    def values(self) -> dict[Slot, list[KeyedValue]]:
        return {slot: list(self._slot_values(winner)) for slot, (winner, *_) in self.merged.slots.items()}

    def group(self, given: Iterable[Assignment]) -> list[list[Assignment]]:
        """Group assignments by what they name. The keys of an object name one item, until one of them is repeated."""
        first_keys = {outer.key: f"{outer.key}.{outer.fields[0].key}" for outer in self._view if outer.fields}
        groups: list[list[Assignment]] = []
        latest: dict[str, list[Assignment]] = {}
        for written, text in given:
            outer, is_nested, _ = written.partition(".")
            key = first_keys.get(written, written)
            if not is_nested or outer not in latest or key in dict(latest[outer]):
                groups.append([])
                latest[outer] = groups[-1]
            latest[outer].append((key, text))
        return groups

    def find(self, group: Sequence[Assignment]) -> Iterator[list[KeyedValue]]:
        """Yield the named values of each slot that has all of them."""
        for values in self.values.values():
            found = [[value for value in values if value.key == key and value.is_written(text)] for key, text in group]
            if all(found):
                yield [matches[0] for matches in found]

    def item_values(self, slot: Slot) -> list[KeyedValue]:
        """Return the values that describe an object in a list: its key, and its main value or else its summary."""
        rule = self.merged.slots[slot][0].rule
        values = [value for value in self.values[slot] if value.is_in_list]
        if not rule:
            return values
        comparators = [*(rule.keys[0] if rule.keys else ()), *(() if rule.main_value else rule.summary)]
        paths = {comparator.path for comparator in comparators}
        return [value for value in values if value.is_main or value.path in paths] or values

    def _slot_values(self, winner: CandidateValue) -> Iterator[KeyedValue]:
        facts, slot = self.merged.facts, winner.slot
        if slot.property == RDF.type:
            name = winner.text(self.domain)
            yield KeyedValue("type", slot, name, name, tuple(facts.get(self._node, RDF.type)))
        for outer in self._view:
            property_, *rest = outer.path
            if self.merged.shortcut_parts.get(property_) == winner.value:
                yield from self._at(winner, outer.key, (self.domain.shortcuts[property_].copies,), is_in_list=False)
            elif property_ == slot.property and outer.fields:
                for inner in outer.fields:
                    yield from self._at(winner, f"{outer.key}.{inner.key}", (*rest, *inner.path), outer.many)
            elif property_ == slot.property:
                yield from self._at(winner, outer.key, tuple(rest), outer.many)

    def _at(
        self, winner: CandidateValue, key: str, path: tuple[NamedNode, ...], is_in_list: bool
    ) -> Iterator[KeyedValue]:
        start = winner.member.entities.get(winner.value, winner.value)
        is_main = bool(winner.rule and path == (winner.rule.main_value,))
        for fact in self.merged.facts.follow(start, path) if path else [Fact(self._node, winner.slot.property, start)]:
            text = self.domain.ontology.plain(fact.value)
            whole_text = winner.text(self.domain) if is_main else text
            yield KeyedValue(key, winner.slot, text, whole_text, (fact,), path, is_main, is_in_list)


class CheckedValues:
    """The day on which each checked value of a merged record was checked."""

    def __init__(self, ledger: Ledger, entity: str, merged: MergedEntity, domain: Domain) -> None:
        self._merged = merged
        self.slots: dict[Slot, str] = {}
        """The slots whose value is checked. For a part that has a main value, it is that value which counts."""
        self._statements: dict[Statement, str] = {}
        record = KeyedRecord(entity, merged, domain)
        for mark in ledger.corrections.marks_of(entity):
            for group in record.group(parse_assignments(mark.said)):
                for values in record.find(group):
                    for value, (_, text) in zip(values, group, strict=True):
                        self._add_mark(value, text, mark.made[:10])
        for slot, (winner, *_) in merged.slots.items():
            if winner.member.correction and winner.evidence:
                day = self.slots[slot] = ledger.corrections.get(winner.member.correction).made[:10]
                for value in record.values[slot]:
                    self._add(value.facts, day)

    def mark(self, cited_facts: list[Fact], iris: Mapping[Value, NamedNode]) -> list[Fact]:
        """Return the published facts, with the day in the evidence of those that are checked."""
        days = {
            (iris.get(subject, subject), property_, iris.get(value, value)): day
            for (subject, property_, value), day in self._statements.items()
        }
        marked = []
        for fact in cited_facts:
            checked = days.get(fact[:3])
            evidence = replace(fact.evidence, checked=checked) if checked and fact.evidence else fact.evidence
            marked.append(fact._replace(evidence=evidence))
        return marked

    def _add_mark(self, value: KeyedValue, text: str | None, day: str) -> None:
        winner = self._merged.slots[value.slot][0]
        self._add(value.facts, day)
        if value.is_main and text and _are_alike(text, value.whole_text):
            self._add(self._merged.facts.all_about(winner.value), day)
        if value.is_main or not (winner.rule and winner.rule.main_value):
            self.slots[value.slot] = day

    def _add(self, facts: Iterable[Fact], day: str) -> None:
        self._statements.update((fact[:3], day) for fact in facts)


def _are_alike(text: str, other: str) -> bool:
    return text == other or normalise(Literal(text)) == normalise(Literal(other))


def parse_assignments(said: str) -> list[Assignment]:
    """Return the keys and values with which a correction was made."""
    with suppress(ValueError):  # Redacting a forgotten name may have left a quotation mark unpaired.
        return [
            (key, text if equals else None) for key, equals, text in (word.partition("=") for word in shlex.split(said))
        ]
    return []
