"""Reads the entries of a corrections file."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NoReturn

from ruamel.yaml.nodes import MappingNode, Node, ScalarNode

from ontoextract.common.decoding import decode
from ontoextract.errors import UsageError
from ontoextract.events.yaml_nodes import boolean_of, compose_yaml, is_null, items_of, line_of, mistake_at
from ontoextract.identity.node_keys import slug
from ontoextract.store.curation.correction_entries import CorrectionEntry, EntryItem

CORRECTIONS_FILE = "corrections.yml"
REMOVE, CHECKED, HIDDEN, NOTE, PAGES_SAID = "remove", "checked", "hidden", "note", "pages_said"

_HEADING = re.compile(r"(.+?)[\s-]*([12]\d{3})")


@dataclass(frozen=True)
class EventEntry:
    """The entry for one edition of a series."""

    series: str
    year: int
    corrections: CorrectionEntry
    line: int = 0

    @property
    def heading(self) -> str:
        return f"{self.series} {self.year}"

    @property
    def key(self) -> str:
        """The heading as it stands in IRIs. No two entries of a file have the same."""
        return f"{slug(self.series)}-{self.year}"


def read_corrections(path: Path) -> dict[str, EventEntry]:
    """Return a file's entries by key. A missing file has none. Raise UsageError, naming the line, for a mistake."""
    return parse_corrections(path, decode(read_content(path)))


def read_content(path: Path) -> bytes:
    """Return a file's bytes, or none if it is missing."""
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return b""
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}") from None


def parse_corrections(path: Path, text: str) -> dict[str, EventEntry]:
    """Return the entries of a file's text, by key."""
    return _EntryReader(path).read(compose_yaml(path, text))


class _EntryReader:
    def __init__(self, path: Path) -> None:
        self._path = path

    def read(self, root: Node | None) -> dict[str, EventEntry]:
        entries: dict[str, EventEntry] = {}
        for heading, node, body in self._pairs(root, "the file must have a heading for each event: `FERN 2027:`"):
            match = _HEADING.fullmatch(heading)
            if not match or not slug(match[1]):
                self._fail(
                    node, f"'{heading}' is not a series and a year, such as `FERN 2027:`. Indent an event's keys"
                )
            entry = EventEntry(match[1], int(match[2]), self._entry(body), line_of(node))
            if (first := entries.setdefault(entry.key, entry)) is not entry:
                self._fail(node, f"'{heading}' is already on line {first.line}: make one entry of the two")
        return entries

    def _entry(self, body: Node) -> CorrectionEntry:
        entry, sets = CorrectionEntry(), []
        for key, node, value in self._pairs(body, "an entry must have keys and values, such as `city: Tartu`"):
            if key == REMOVE:
                entry = replace(entry, removals=tuple(self._removals(value)))
            elif key == CHECKED:
                pairs = self._pairs(value, f"'{CHECKED}' must have each key with the value that was found right")
                entry = replace(entry, marks=self._items(list(pairs)))
            elif key == HIDDEN:
                is_hidden = boolean_of(self._text(value, node))
                if is_hidden is None:
                    self._fail(node, f"'{HIDDEN}' must be true or false")
                entry = replace(entry, is_dropped=is_hidden)
            elif key == NOTE:
                entry = replace(entry, note=None if is_null(value) else self._text(value, node))
            elif key == PAGES_SAID:
                pairs = self._pairs(value, f"'{PAGES_SAID}' must have each field with the value that the pages gave")
                said = {field: None if is_null(text) else self._text(text, name) for field, name, text in pairs}
                entry = replace(entry, pages_said=said)
            else:
                sets.append((key, node, value))
        return replace(entry, sets=self._items(sets))

    def _removals(self, value: Node) -> Iterator[EntryItem]:
        for node in items_of(value):
            if isinstance(node, MappingNode):
                yield from self._items(list(self._pairs(node, "")), may_be_empty=True)
            elif not is_null(node):
                key, is_nested, name = self._text(node, node).partition(".")
                yield EntryItem(key, fields=((name, None),) if is_nested else (), lines=(line_of(node),))

    def _items(self, pairs: list[tuple[str, Node, Node]], may_be_empty: bool = False) -> tuple[EntryItem, ...]:
        """Return an item for each value. Keys such as `series.name`, as `correct` takes them, make one object."""
        items: list[EntryItem] = []
        dotted: dict[str, list[tuple[str, Node, Node]]] = {}
        for written, node, value in pairs:
            key, is_nested, name = written.partition(".")
            if is_nested:
                dotted.setdefault(key, []).append((name, node, value))
                continue
            for inner in items_of(value):
                if isinstance(inner, MappingNode):
                    if not inner.value:
                        self._fail(inner, f"'{key}' has no fields")
                    items.append(self._object(key, list(self._pairs(inner, "")), may_be_empty))
                else:
                    text = None if may_be_empty and is_null(inner) else self._text(inner, node)
                    items.append(EntryItem(key, text, lines=(line_of(node if inner is value else inner),)))
        return (*items, *(self._object(key, fields, may_be_empty) for key, fields in dotted.items()))

    def _object(self, key: str, pairs: list[tuple[str, Node, Node]], may_be_empty: bool) -> EntryItem:
        values = [(name, node, inner) for name, node, value in pairs for inner in items_of(value) or [value]]
        fields = (
            (name, None if may_be_empty and is_null(inner) else self._text(inner, node)) for name, node, inner in values
        )
        return EntryItem(key, fields=tuple(fields), lines=tuple(line_of(node) for _, node, _ in values))

    def _pairs(self, node: Node | None, problem: str) -> Iterator[tuple[str, Node, Node]]:
        """Yield each key of a mapping with its own node and its value's. An empty value is an empty mapping."""
        if node is None or is_null(node):
            return
        if not isinstance(node, MappingNode):
            self._fail(node, problem)
        lines: dict[str, int] = {}
        for key_node, value in node.value:
            if not isinstance(key_node, ScalarNode):
                self._fail(key_node, "a key must be text")
            key = key_node.value.strip()
            if key in lines:
                self._fail(key_node, f"'{key}' is already on line {lines[key]}")
            lines[key] = line_of(key_node)
            yield key, key_node, value

    def _text(self, node: Node, key: Node) -> str:
        if not isinstance(node, ScalarNode):
            self._fail(key, "one value is expected here, not a list or further keys")
        if is_null(node) or not node.value.strip():
            self._fail(key, f"'{key.value}' has no value: give one. To remove a value, list its key under '{REMOVE}'")
        return str(node.value.strip())

    def _fail(self, node: Node, problem: str) -> NoReturn:
        raise mistake_at(self._path, line_of(node), problem)
