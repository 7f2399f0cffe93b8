"""An entry of a corrections file: all that is said by hand about one record."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from ontoextract.domain.domain import Domain
from ontoextract.identity.node_keys import digest
from ontoextract.identity.record_edits import Assignment
from ontoextract.store.db.curation_tables import PagesSaid


@dataclass(frozen=True)
class EntryItem:
    """A key of the record with one value, or with the fields of one object."""

    key: str
    text: str | None = None
    fields: tuple[Assignment, ...] = ()
    lines: tuple[int, ...] = field(default=(), compare=False)
    """For an item that was read from a file, the line of each of its assignments."""

    @property
    def assignments(self) -> list[Assignment]:
        """The item as `correct` takes it."""
        return [(f"{self.key}.{name}", text) for name, text in self.fields] or [(self.key, self.text)]

    @property
    def content(self) -> str:
        """A text that is equal for items that differ only in the order of their fields."""
        return json.dumps(sorted(self.assignments, key=str))


@dataclass(frozen=True)
class CorrectionEntry:
    """The values that are removed from a record, those that are then set, and those that are marked as checked."""

    removals: tuple[EntryItem, ...] = ()
    sets: tuple[EntryItem, ...] = ()
    marks: tuple[EntryItem, ...] = ()
    is_dropped: bool = False
    """Whether the whole record is removed."""
    note: str | None = None
    pages_said: PagesSaid = field(default_factory=dict)

    @property
    def digest(self) -> str:
        """A hash of what the entry says, in whatever order."""
        sections = (sorted(item.content for item in items) for items in (self.removals, self.sets, self.marks))
        return digest(*sections, self.is_dropped, self.note, json.dumps(self.pages_said, sort_keys=True))

    @property
    def is_empty(self) -> bool:
        return not (self.removals or self.sets or self.marks or self.is_dropped)

    def beginnings(self) -> Iterator[tuple[int, "CorrectionEntry"]]:
        """Yield the entry up to each of its assignments in turn, with that assignment's line."""
        for items in _beginnings(self.removals):
            yield items[-1].lines[-1], replace(self, removals=items, sets=(), marks=())
        for items in _beginnings(self.sets):
            yield items[-1].lines[-1], replace(self, sets=items, marks=())
        for items in _beginnings(self.marks):
            yield items[-1].lines[-1], replace(self, marks=items)


def split_items(assignments: Iterable[Assignment], *, repeat_starts_item: bool = False) -> list[EntryItem]:
    """Return a correction's arguments as items. The keys of an object make one item; in a mark, until one repeats."""
    items: list[EntryItem] = []
    positions: dict[str, int] = {}
    for written, text in assignments:
        key, is_nested, name = written.partition(".")
        if not is_nested:
            items.append(EntryItem(key, text))
            continue
        if key not in positions or (repeat_starts_item and name in dict(items[positions[key]].fields)):
            positions[key] = len(items)
            items.append(EntryItem(key))
        items[positions[key]] = EntryItem(key, fields=(*items[positions[key]].fields, (name, text)))
    return items


def list_keys(domain: Domain) -> frozenset[str]:
    """Return the keys under which the domain's records have lists."""
    families = (domain.ontology.family(wrapper.class_) for wrapper in domain.extraction.wrappers)
    views = (
        domain.views.fields([class_, *domain.ontology.superclasses(class_)]) for family in families for class_ in family
    )
    return frozenset(shown.key for view in views for shown in view if shown.many)


def _beginnings(items: Sequence[EntryItem]) -> Iterator[tuple[EntryItem, ...]]:
    for position, item in enumerate(items):
        for length in range(1, len(item.lines) + 1):
            yield (*items[:position], replace(item, fields=item.fields[:length], lines=item.lines[:length]))
