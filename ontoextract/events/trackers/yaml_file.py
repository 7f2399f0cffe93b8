"""A tracker's YAML file: its entries, and its text after they were changed."""

import codecs
import copy
import os
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from ontoextract.common.decoding import decode
from ontoextract.common.safe_text import printable
from ontoextract.errors import OntoextractError
from ontoextract.events.trackers.yaml_edits import Commented, edit_yaml

YamlMap = dict[str, Any]


class TrackerFile:
    """The entries of a tracker's file. Change `entries` in place, then call `dump` or `save`."""

    def __init__(
        self, path: Path | None, format_name: str, list_indent: int, find_problem: Callable[[YamlMap], str | None]
    ) -> None:
        """Read and check the file, or start an empty one. `list_indent` applies unless the file shows its own."""
        self.path = path
        self._list_indent = list_indent
        try:
            content = path.read_bytes() if path else b""
        except OSError as error:
            raise OntoextractError(f"{path}: {error.strerror}") from None
        self._mark = "\N{BYTE ORDER MARK}" if content.startswith(codecs.BOM_UTF8) else ""
        self._text = decode(content)
        self._is_utf8 = (self._mark + self._text).encode() == content
        self.entries: list[YamlMap] = self._parse(self._text)
        if not is_list_of_maps(self.entries):
            raise OntoextractError(f"{path}: not in the {format_name} format, which is a list of entries")
        for number, entry in enumerate(self.entries, start=1):
            if problem := find_problem(entry):
                raise OntoextractError(f"{path}: not in the {format_name} format: entry {number} {problem}")
        self._original: list[YamlMap] = copy.deepcopy(self.entries)

    def dump(self) -> str:
        """Return the file's text, with the changes that were made to `entries`. Other lines stay as they are."""
        if self._text and self.entries == self._original:
            return self._mark + self._text
        try:
            text = edit_yaml(self._text, self._original, self.entries, self._list_indent)
            if _load(text) != self.entries:
                raise ValueError("an edit would change other values too, as through an alias")
        except (ValueError, YAMLError) as error:
            raise OntoextractError(f"{self.path}: cannot be edited: {printable(str(error))}") from None
        return self._mark + text

    def save(self) -> None:
        """Replace the file that was read with `dump()`, in one step, and keep its permissions."""
        assert self.path
        if not self._is_utf8:
            raise OntoextractError(f"{self.path}: cannot be edited: it is not in UTF-8, which the tracker needs")
        content, path = self.dump().encode(), self.path.resolve()
        pending = path.with_name(f".{path.name}.{os.getpid()}.tmp")
        try:
            pending.write_bytes(content)
            shutil.copymode(path, pending)
            pending.replace(path)
        except OSError as error:
            pending.unlink(missing_ok=True)
            raise OntoextractError(f"{self.path}: cannot be written: {error.strerror}") from None

    def _parse(self, text: str) -> Any:
        try:
            parsed = _load(text)
        except (YAMLError, ValueError, TypeError, RecursionError) as error:
            mark = getattr(error, "problem_mark", None)
            problem = getattr(error, "problem", None) or error
            where = f", line {mark.line + 1}" if mark else ""
            raise OntoextractError(f"{self.path}{where}: not valid YAML: {printable(str(problem))}") from None
        return [] if parsed is None else parsed


def is_list_of_maps(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, dict) for item in value)


def add_comment(entry: YamlMap, key: str, text: str) -> None:
    """Write a comment after a key's new value, before any that is there."""
    entry[key] = Commented(entry[key])
    entry[key].comment = text


def to_scalar(value: object) -> object:
    """Return a value ready for YAML: text is on one line, without control characters."""
    if isinstance(value, list):
        return [to_scalar(item) for item in value]
    return printable(value) if isinstance(value, str) else value


def _load(text: str) -> Any:
    yaml = YAML(typ="safe", pure=True)
    yaml.allow_duplicate_keys = True  # ccf-deadlines' own check allows them. Such a file can be read, but not edited.
    return yaml.load(text)
