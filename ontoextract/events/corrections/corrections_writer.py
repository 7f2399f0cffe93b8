"""Writes entries into a corrections file, and leaves the rest of it as its authors wrote it."""

import codecs
import os
import shutil
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import Any

from ruamel.yaml.nodes import MappingNode

from ontoextract.common.decoding import decode
from ontoextract.errors import OntoextractError, UsageError
from ontoextract.events.corrections.block_edits import Inline, plain_data, with_entry
from ontoextract.events.corrections.corrections_reader import (
    CHECKED,
    HIDDEN,
    NOTE,
    PAGES_SAID,
    REMOVE,
    EventEntry,
    parse_corrections,
    read_content,
)
from ontoextract.events.yaml_nodes import compose_yaml, line_of
from ontoextract.store.curation.correction_entries import CorrectionEntry, EntryItem

_NO_CORRECTIONS = CorrectionEntry()


def write_entries(
    path: Path, changes: Sequence[tuple[CorrectionEntry, EventEntry]], list_keys: Collection[str]
) -> None:
    """Replace each old entry by a new one, in one atomic write. An entry that says nothing is deleted.

    The file is read again first, so what has been saved meanwhile is kept. Raises if that is one of these entries.
    """
    content = read_content(path)
    text = original = decode(content)
    for old, new in changes:
        text = _with_change(path, text, old, new, list_keys)
    if text != original or not path.exists():
        mark = codecs.BOM_UTF8 if content.startswith(codecs.BOM_UTF8) else b""
        _replace_file(path, mark + text.encode())


def _with_change(path: Path, text: str, old: CorrectionEntry, new: EventEntry, list_keys: Collection[str]) -> str:
    entries = parse_corrections(path, text)
    present = entries.get(new.key)
    if (present.corrections if present else _NO_CORRECTIONS).digest != old.digest:
        raise OntoextractError(f"{path}: {new.heading} was edited just now. Nothing is changed: run the command again")
    root = compose_yaml(path, text)
    heading, written = new.heading, dict[str, Any]()
    if present and isinstance(root, MappingNode):
        nodes = [pair for pair in root.value if line_of(pair[0]) == present.line]
        key, body = next((pair for pair in nodes if pair[0].value == present.heading), nodes[0])
        heading, written = key.value, plain_data(body) or {}

    # A key whose meaning stays is left in the form in which it was written.
    before, after = _entry_data(old, list_keys), _entry_data(new.corrections, list_keys)
    data: dict[str, Any] = {}
    for name, value in after.items():
        as_written = {key: inner for key, inner in written.items() if key.partition(".")[0] == name}
        data |= as_written if before.get(name) == value else {name: value}
    edited = with_entry(text, root, heading, data or None)

    expected = {**entries, new.key: new}
    try:
        is_right = _digests(parse_corrections(path, edited).values()) == _digests(expected.values())
    except UsageError:
        is_right = False
    if not is_right:
        raise OntoextractError(
            f"{path}: this correction cannot be written into {new.heading}, as when the entry uses YAML's anchors. "
            "Nothing is changed: edit the entry by hand"
        )
    return edited


def _digests(entries: Iterable[EventEntry]) -> dict[str, str]:
    return {entry.key: entry.corrections.digest for entry in entries if entry.corrections != _NO_CORRECTIONS}


def _entry_data(entry: CorrectionEntry, list_keys: Collection[str]) -> dict[str, Any]:
    removals = [{item.key: _value(item)} if item.fields or item.text else item.key for item in entry.removals]
    sections = {
        REMOVE: removals,
        CHECKED: _by_key(entry.marks, list_keys),
        HIDDEN: entry.is_dropped,
        NOTE: entry.note,
        PAGES_SAID: Inline(entry.pages_said),
    }
    return _by_key(entry.sets, list_keys) | {name: value for name, value in sections.items() if value}


def _by_key(items: Sequence[EntryItem], list_keys: Collection[str]) -> dict[str, Any]:
    values: dict[str, list[Any]] = {}
    for item in items:
        values.setdefault(item.key, []).append(_value(item))
    return {key: found if key in list_keys or found[1:] else found[0] for key, found in values.items()}


def _value(item: EntryItem) -> str | Inline | None:
    if not item.fields:
        return item.text
    texts = {name: [text for other, text in item.fields if other == name] for name, _ in item.fields}
    return Inline({name: found if found[1:] else found[0] for name, found in texts.items()})


def _replace_file(path: Path, content: bytes) -> None:
    target = path.resolve()
    pending = target.with_name(f".{target.name}.{os.getpid()}.tmp")
    try:
        with pending.open("wb") as output:
            output.write(content)
            output.flush()
            os.fsync(output.fileno())
        if target.exists():
            shutil.copymode(target, pending)
        pending.replace(target)
    except OSError as error:
        raise OntoextractError(f"{path}: {error.strerror}. Nothing is changed") from None
    finally:
        pending.unlink(missing_ok=True)
