"""Summing up a record's corrections as one entry of a corrections file. A later correction overrides an earlier one."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ontoextract.identity.candidate_values import Slot
from ontoextract.identity.merge import merge_members
from ontoextract.identity.zone_edits import is_compound, zone_rules
from ontoextract.rdf.facts import Fact, Facts, local
from ontoextract.rdf.namespaces import RDF
from ontoextract.store.curation.correction_entries import CorrectionEntry, EntryItem, list_keys, split_items
from ontoextract.store.db.curation_tables import Correction, PagesSaid
from ontoextract.store.entities.checked_values import KeyedRecord, parse_assignments
from ontoextract.store.entities.members import MemberRepository

ENTRY_ACTIONS = ("add", "set", "remove", "drop", "check")
"""The kinds of correction that an entry can hold."""


class _SetItem(NamedTuple):
    item: EntryItem
    correction: int


@dataclass
class _CorrectedValue:
    """What the corrections say for one slot."""

    items: dict[str, _SetItem] = field(default_factory=dict)
    """By key."""
    records: list[KeyedRecord] = field(default_factory=list)
    """For each correction that sets the slot, a record that has only that correction."""
    had_compound: bool = False
    """Whether a text gave several fields at once, such as a day and a time. Another key may then repeat one."""


def summarise_corrections(repository: MemberRepository, entity: str, rows: Sequence[Correction]) -> CorrectionEntry:
    """Return the entry that has the effect of these corrections. It keeps their arguments wherever that is exact."""
    summary = _EntrySummary(repository, entity)
    for row in rows:
        summary.add(row)
    return summary.entry(rows)


class _EntrySummary:
    def __init__(self, repository: MemberRepository, entity: str) -> None:
        self._repository = repository
        self._entity = entity
        self._domain = repository.domain
        self._lists = list_keys(repository.domain)
        self._values: dict[Slot, _CorrectedValue] = defaultdict(_CorrectedValue)
        self._removals: list[EntryItem] = []
        self._marks: dict[object, EntryItem] = {}
        self._pages_said: PagesSaid = {}

    def add(self, row: Correction) -> None:
        items = split_items(parse_assignments(row.said), repeat_starts_item=row.action == "check")
        self._pages_said |= row.pages_said
        if row.action == "check":
            self._marks |= {item.content if item.key in self._lists else item.key: item for item in items}
        elif row.action in ("add", "set", "remove"):
            member = self._repository.correction_member(self._repository.ledger.corrections.facts(row.id))
            alone = merge_members(local(self._entity), [member], self._domain)
            # The merge drops classes that the correction merely repeats, but they decide the record's keys.
            classes = (Fact(local(self._entity), RDF.type, class_) for class_ in member.facts.classes(member.node))
            record = KeyedRecord(self._entity, replace(alone, facts=Facts([*alone.facts, *classes])), self._domain)
            for slot in alone.slots:
                self._values[slot].records.append(record)
            for slot in member.removals:
                self._values.pop(slot, None)
            if row.action == "remove":
                self._add_removals(items)
            else:
                self._add_sets(items, record, row.id)

    def entry(self, rows: Sequence[Correction]) -> CorrectionEntry:
        in_force = {said.correction for value in self._values.values() for said in value.items.values()}
        # The note of a mark is private, and that of an entry is published.
        notes = [
            row.note.strip() for row in rows if row.note and (row.id in in_force or row.action in ("remove", "drop"))
        ]
        sets = [item for slot, value in self._values.items() if value.items for item in self._items(slot, value)]
        # Keys keep the order in which they were first given.
        keys = [key.partition(".")[0] for row in rows for key, _ in parse_assignments(row.said)]
        sets.sort(key=lambda item: keys.index(item.key) if item.key in keys else len(keys))
        return CorrectionEntry(
            removals=tuple(dict.fromkeys(self._removals)),
            sets=tuple(sets),
            marks=tuple(self._marks.values()),
            is_dropped=any(row.action == "drop" for row in rows),
            note="; ".join(dict.fromkeys(notes)) or None,
            pages_said=self._pages_said,
        )

    def _add_removals(self, items: list[EntryItem]) -> None:
        for item in items:
            if item.key in self._lists:
                self._removals.append(item)
                continue
            # Where there is room for one value, it is removed whatever it is.
            self._removals.append(EntryItem(item.key, fields=tuple((name, None) for name, _ in item.fields)))
            for value in self._values.values():
                if said := value.items.pop(item.key, None):
                    kept = tuple(pair for pair in said.item.fields if pair[0] not in dict(item.fields))
                    if item.fields and kept:
                        value.items[item.key] = said._replace(item=EntryItem(item.key, fields=kept))

    def _add_sets(self, items: list[EntryItem], record: KeyedRecord, correction: int) -> None:
        named = {item: self._slots(item, record) for item in items}
        taken = {slot for item, slots in named.items() if not item.fields for slot in slots}
        for item, slots in named.items():
            for slot in [slot for slot in slots if slot not in taken] or slots:
                earlier = self._values[slot].items.get(item.key)
                kept = [pair for pair in earlier.item.fields if pair[0] not in dict(item.fields)] if earlier else []
                combined = EntryItem(item.key, fields=(*kept, *item.fields)) if item.fields else item
                self._values[slot].items[item.key] = _SetItem(combined, correction)
                self._values[slot].had_compound |= is_compound(item.text or "")

    def _slots(self, item: EntryItem, record: KeyedRecord) -> list[Slot]:
        """Return the slots that an item may have set, in the record of its correction."""
        key, text = record.group(item.assignments)[0][0]
        if item.fields:
            prefix = f"{item.key}."
            return [slot for slot, values in record.values.items() if any(v.key.startswith(prefix) for v in values)]
        found = list(record.find([(key, text)])) or list(record.find([(key, None)]))
        return [values[0].slot for values in found[:1]]

    def _items(self, slot: Slot, value: _CorrectedValue) -> Iterator[EntryItem]:
        """Yield the slot's items as they were given, or else one item that says what they came to."""
        items, record = [said.item for said in value.items.values()], value.records[-1]
        rule = record.merged.slots[slot][0].rule
        if not rule or not rule.main_value:
            yield from items
            return
        if objects := [item for item in items if item.key in self._lists]:
            naming = {named.key for named in record.item_values(slot) if not named.is_main}
            is_exact = len(items) == len(value.records) == 1 and not naming.isdisjoint(dict(objects[0].assignments))
        else:
            is_exact = len(value.records) == 1 or not value.had_compound
        yield from items if is_exact else [self._restated(slot, record, objects)]

    def _restated(self, slot: Slot, record: KeyedRecord, objects: list[EntryItem]) -> EntryItem:
        """Return a part as one item: its key, its main value with any time and zone, and the other given fields."""
        winner, naming = record.merged.slots[slot][0], record.item_values(slot)
        main = next(value for value in record.values[slot] if value.is_main)
        text, covered = main.text, set(main.path)
        for rule in zone_rules(self._domain):
            if main.path == (rule.day,):
                about = winner.claims.about(winner.value)
                text = rule.gather({name: [fact.value for fact in facts] for name, facts in about.items()})
                covered |= {rule.time, rule.zone, rule.offset}
        given = {key for item in objects for key, _ in item.assignments}
        others = [
            value
            for value in record.values[slot]
            if value.key in given and value not in naming and covered.isdisjoint(value.path)
        ]
        whole = KeyedRecord(self._entity, self._repository.merged(self._entity), self._domain)
        shortcuts = [value.key for value in whole.values.get(slot, ()) if value.is_main and not value.is_in_list]
        if not others and (shortcuts or not naming):
            return EntryItem(next(iter(shortcuts), main.key), text)
        in_order = [*sorted(naming, key=lambda value: value.is_main), *others]
        return split_items((value.key, text if value.is_main else value.text) for value in in_order)[0]
