"""A tracker's file, read so that it can be written back with its comments, order and indentation."""

import io
import re
import textwrap
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from ruamel.yaml.scalarstring import SingleQuotedScalarString

from ontoextract.common.safe_text import printable
from ontoextract.errors import OntoextractError
from ontoextract.events.trackers.comments import endings, keep_at_end

Entry = dict[str, Any]
_NESTED_LIST = re.compile(r"^( *)\w+: *(?:#.*)?\n(?: *(?:#.*)?\n)*\1( *)- ", re.MULTILINE)
_MARKER = re.compile(r"(?:---|\.\.\.|%[A-Z]+)(?:\s|$)")
_NOT_TEXT_IN_YAML_1_1 = re.compile(r"[^a-z].*|y|n|yes|no|on|off|true|false|null", re.IGNORECASE)
_NO_FOLDING = 10_000


class Document:
    def __init__(self, path: Path | None, name: str, offset: int, fault_of: Callable[[Entry], str | None]) -> None:
        """`offset` is how far the tracker indents a list under its key, should the file not show it."""
        text = _read(path) if path else ""
        self._offset = len(found[2]) if (found := _NESTED_LIST.search(text)) else offset
        self._yaml = YAML()
        self._yaml.preserve_quotes, self._yaml.width = True, _NO_FOLDING
        self._yaml.indent(mapping=2, sequence=self._offset + 2, offset=self._offset)
        lines = text.splitlines(keepends=True)
        start = next((at for at, line in enumerate(lines) if _is_content(line)), len(lines))
        self._head = "".join(line.rstrip("\n") + "\n" for line in lines[:start])
        # The outer list is written indented too, while comments keep their columns: so all is shifted, and back.
        shifted = textwrap.indent("".join(lines[start:]), " " * self._offset, _is_shifted)
        try:
            loaded = self._yaml.load(shifted)
        except (YAMLError, ValueError, TypeError, RecursionError) as error:
            mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", None) or error
            where = f", line {start + mark.line + 1}" if mark else ""
            raise OntoextractError(f"{path}{where}: not valid YAML: {printable(str(problem))}") from None
        self.entries: list[Entry] = [] if loaded is None else loaded
        if not are_entries(self.entries):
            raise OntoextractError(f"{path}: not a file of {name}, which is a list of entries")
        for number, entry in enumerate(self.entries, start=1):
            if fault := fault_of(entry) if entry.get("title") else "has no 'title'":
                raise OntoextractError(f"{path}: not a file of {name}: entry {number} {fault}")
        self._endings = [ending for entry in self.entries for ending in endings(entry)]

    def text(self) -> str:
        keep_at_end(self._endings)
        output = io.StringIO()
        self._yaml.dump(self.entries, output)
        return self._head + re.sub(rf"(?m)^ {{0,{self._offset}}}", "", output.getvalue())


def are_entries(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, dict) for item in value)


def scalar(value: object) -> object:
    """Text stays text for readers of YAML 1.1 too, which take NO for false and 12:30 for a number."""
    if not isinstance(value, str):
        return value
    text = printable(value)
    return SingleQuotedScalarString(text) if _NOT_TEXT_IN_YAML_1_1.fullmatch(text) else text


def _is_content(line: str) -> bool:
    return bool(line.strip()) and not line.lstrip().startswith(("#", "%")) and line.strip() != "---"


def _is_shifted(line: str) -> bool:
    return bool(line.strip()) and not _MARKER.match(line)


def _read(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise OntoextractError(f"{path}: not text in UTF-8") from None
    except OSError as error:
        raise OntoextractError(f"{path}: {error.strerror}") from None
