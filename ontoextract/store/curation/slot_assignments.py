"""The arguments of `correct` that name one slot of a merged record, or give it a rival's value."""

from collections.abc import Iterator

from pyoxigraph import Literal, NamedNode

from ontoextract.identity.candidate_values import CandidateValue, Slot
from ontoextract.identity.record_edits import Assignment
from ontoextract.rdf.facts import Value
from ontoextract.rdf.namespaces import RDF, REC, XSD
from ontoextract.store.entities.checked_values import KeyedRecord


class SlotAssignments:
    """Keys and values for one slot. A list is empty where the record's keys cannot express it."""

    def __init__(self, record: KeyedRecord, slot: Slot) -> None:
        self._record = record
        self._domain = record.domain
        self._slot = slot
        self._winner = record.merged.slots[slot][0]
        rule = self._winner.rule
        self._keys = dict(self._keys_by_path())
        is_keyed = bool(slot.key and rule and rule.keys)
        self._key_paths = [comparator.path for comparator in rule.keys[0]] if rule and is_keyed else []
        self._values = record.item_values(slot) or record.values[slot]

    def to_check(self) -> list[Assignment]:
        """Return what marks the value, and is rejected if that has changed meanwhile."""
        return [(value.key, value.whole_text) for value in self._values]

    def to_remove(self) -> list[Assignment]:
        return [] if self._slot.property == RDF.type else [(value.key, value.text) for value in self._values]

    def part_key(self) -> list[Assignment]:
        """Return what tells the slot's part from the others in its list."""
        return [(value.key, value.text) for value in self._values if value.is_in_list and value.path in self._key_paths]

    def to_adopt(self, rival: CandidateValue) -> list[Assignment]:
        """Return what sets a rival's value. A date brings the other dates of its quote, such as a range's end."""
        if not rival.rule:
            if not self._keys or self._slot.key or rival.value in rival.member.entities:
                return []
            return [(self._keys[()], rival.text(self._domain)), *self._dates_in_same_quote(rival)]
        values = [
            (key, self._domain.ontology.plain(fact.value))
            for path, key in self._keys.items()
            if path and path not in self._key_paths and not self._is_computed(path[-1])
            for fact in rival.claims.follow(rival.value, path)
        ]
        return [*self.part_key(), *values] if values else []

    def editable(self) -> list[Assignment]:
        """Return the keys for which to offer an input, each with its present value, if any."""
        rule, present = self._winner.rule, {value.key: value.text for value in self._record.values[self._slot]}
        if not rule:
            if self._slot.key:  # Setting an item of a plain list would add another.
                return []
            return [*present.items(), *self._dates_in_same_quote(self._winner)]
        if self._slot.key and not self.part_key():
            return []
        paths = [comparator.path for comparator in rule.summary] or list(self._keys)
        keys = [self._keys[path] for path in paths if path in self._keys and path not in self._key_paths]
        return [(key, present.get(key)) for key in keys]

    def _keys_by_path(self) -> Iterator[tuple[tuple[NamedNode, ...], str]]:
        """Yield the key of each single value that the slot can have, by its path from the slot's part."""
        if self._slot.property == RDF.type:
            yield (), "type"
        for outer in self._record.view:
            if outer.path[0] == self._slot.property and not outer.fields:
                yield outer.path[1:], outer.key
            elif outer.path[0] == self._slot.property:
                single = (inner for inner in outer.fields if not inner.many)
                yield from ((outer.path[1:] + inner.path, f"{outer.key}.{inner.key}") for inner in single)

    def _dates_in_same_quote(self, candidate: CandidateValue) -> Iterator[Assignment]:
        """Yield the record's other dates that the candidate's page gives in the same words. They must change together."""
        member = candidate.member
        for field in self._record.view if _is_date(candidate.value) else ():
            if field.path[0] != self._slot.property and field.path[0] not in self._domain.shortcuts:
                for fact in member.facts.follow(member.node, field.path):
                    if _is_date(fact.value) and fact.evidence and fact.evidence.quote == candidate.quote:
                        yield field.key, fact.value.value

    def _is_computed(self, property_: NamedNode) -> bool:
        return bool(self._domain.shapes.triples.text(property_, REC.computedBy))


def _is_date(value: Value) -> bool:
    return isinstance(value, Literal) and value.datatype == XSD.date
