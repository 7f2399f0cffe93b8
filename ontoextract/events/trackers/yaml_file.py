"""Reads a tracker's YAML file so that it can be written back with its comments, order and indentation."""

import io
import re
import textwrap
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq
from ruamel.yaml.error import CommentMark, YAMLError
from ruamel.yaml.scalarstring import SingleQuotedScalarString
from ruamel.yaml.tokens import CommentToken

from ontoextract.common.decoding import decode
from ontoextract.common.safe_text import printable
from ontoextract.errors import OntoextractError

YamlMap = dict[str, Any]

_NESTED_LIST = re.compile(r"^( *)\w+: *(?:#.*)?\n(?: *(?:#.*)?\n)*\1( *)- ", re.MULTILINE)
"""A key whose value is a list. The second group is the list's indentation under the key."""
_DOCUMENT_MARKER = re.compile(r"(?:---|\.\.\.|%[A-Z]+)(?:\s|$)")
_NOT_A_STRING_IN_YAML_1_1 = re.compile(r"[^a-z].*|y|n|yes|no|on|off|true|false|null", re.IGNORECASE)
_WIDTH_WITHOUT_FOLDING = 10_000
# ruamel.yaml keeps four comment slots for each key or index. These hold the comment that follows the value.
_COMMENT_SLOTS, _SLOT_AFTER_MAP_VALUE, _SLOT_AFTER_LIST_ITEM = 4, 2, 0


class TrackerFile:
    """The entries of a tracker's file. Change `entries` in place, then call `dump`."""

    def __init__(
        self, path: Path | None, format_name: str, list_indent: int, find_problem: Callable[[YamlMap], str | None]
    ) -> None:
        """Read and check the file, or start an empty one. `list_indent` applies unless the file shows its own."""
        text = _read_text(path) if path else ""
        nested_list = _NESTED_LIST.search(text)
        self._indent = len(nested_list[2]) if nested_list else list_indent
        self._yaml = YAML()
        self._yaml.preserve_quotes = True
        self._yaml.width = _WIDTH_WITHOUT_FOLDING
        self._yaml.indent(mapping=2, sequence=self._indent + 2, offset=self._indent)

        lines = text.splitlines(keepends=True)
        header_length = next((index for index, line in enumerate(lines) if _is_content(line)), len(lines))
        self._header = "".join(line.rstrip("\n") + "\n" for line in lines[:header_length])
        self.entries: list[YamlMap] = self._parse("".join(lines[header_length:]), path, header_length)
        if not is_list_of_maps(self.entries):
            raise OntoextractError(f"{path}: not in the {format_name} format, which is a list of entries")
        for number, entry in enumerate(self.entries, start=1):
            problem = find_problem(entry) if entry.get("title") else "has no 'title'"
            if problem:
                raise OntoextractError(f"{path}: not in the {format_name} format: entry {number} {problem}")
        self._block_ends = [end for entry in self.entries for end in _block_ends(entry)]

    def dump(self) -> str:
        """Return the file's text, with the changes that were made to `entries`."""
        for block_end in self._block_ends:
            _keep_comment_at_end(block_end)
        output = io.StringIO()
        self._yaml.dump(self.entries, output)
        return self._header + re.sub(rf"(?m)^ {{0,{self._indent}}}", "", output.getvalue())

    def _parse(self, body: str, path: Path | None, header_length: int) -> Any:
        # ruamel.yaml indents the top-level list like a nested one, but leaves comments in their columns.
        # So the whole text is indented here, and `dump` removes that indentation again.
        indented = textwrap.indent(body, " " * self._indent, _may_be_indented)
        try:
            parsed = self._yaml.load(indented)
        except (YAMLError, ValueError, TypeError, RecursionError) as error:
            mark = getattr(error, "problem_mark", None)
            problem = getattr(error, "problem", None) or error
            where = f", line {header_length + mark.line + 1}" if mark else ""
            raise OntoextractError(f"{path}{where}: not valid YAML: {printable(str(problem))}") from None
        return [] if parsed is None else parsed


def is_list_of_maps(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, dict) for item in value)


def new_map(**values: object) -> YamlMap:
    """Return a map that can hold comments."""
    return CommentedMap(values)


def add_comment(entry: YamlMap, key: str, text: str) -> None:
    """Write a comment after a key's value, before any that is there. An inline map has no room for one."""
    if isinstance(entry, CommentedMap) and _is_block(entry):
        slots = entry.ca.items.setdefault(key, [None] * _COMMENT_SLOTS)
        rest = slots[_SLOT_AFTER_MAP_VALUE].value if slots[_SLOT_AFTER_MAP_VALUE] else "\n"
        gap = " " if rest.startswith("#") else ""
        slots[_SLOT_AFTER_MAP_VALUE] = CommentToken(f"# {text}{gap}{rest}", CommentMark(0))


def to_scalar(value: object) -> object:
    """Return a value ready for YAML. Text is quoted where YAML 1.1 would misread it: NO as false, 12:30 as a number."""
    if not isinstance(value, str):
        return value
    text = printable(value)
    return SingleQuotedScalarString(text) if _NOT_A_STRING_IN_YAML_1_1.fullmatch(text) else text


def _is_content(line: str) -> bool:
    stripped = line.strip()
    return stripped not in ("", "---") and not stripped.startswith(("#", "%"))


def _may_be_indented(line: str) -> bool:
    return bool(line.strip()) and not _DOCUMENT_MARKER.match(line)


def _read_text(path: Path) -> str:
    try:
        return decode(path.read_bytes()).replace("\r\n", "\n").replace("\r", "\n")
    except OSError as error:
        raise OntoextractError(f"{path}: {error.strerror}") from None


class _BlockEnd(NamedTuple):
    """Where a block's last value was when the file was read: `container[key]`.

    ruamel.yaml attaches the comments and blank lines after a block to that value. Anything that is added to the block
    would be written below them, unless they are moved to the new last value.
    """

    block: Any
    container: Any
    key: Any


def _block_ends(block: Any) -> Iterator[_BlockEnd]:
    """Yield the end of a block and of each block within it, the outermost first."""
    queue, seen = [block], set()
    for node in queue:
        if _is_block(node) and id(node) not in seen:
            seen.add(id(node))
            yield _BlockEnd(node, *_find_last_value(node))
            queue.extend(node.values() if isinstance(node, dict) else node)


def _keep_comment_at_end(end: _BlockEnd) -> None:
    """Move the lines below a block's former last value to its present one. A comment on the same line stays."""
    container, key = _find_last_value(end.block)
    slots = end.container.ca.items.get(end.key)
    comment = slots[_comment_slot(end.container)] if slots else None
    if not comment or (container is end.container and key == end.key):
        return
    same_line, _, lines_below = comment.value.partition("\n")
    if lines_below:
        comment.value = same_line + "\n"
        new_slots = container.ca.items.setdefault(key, [None] * _COMMENT_SLOTS)
        own = new_slots[_comment_slot(container)]
        new_slots[_comment_slot(container)] = CommentToken((own.value if own else "\n") + lines_below, CommentMark(0))


def _find_last_value(block: Any) -> tuple[Any, Any]:
    """Return the container and key of a block's last value, at any depth.

    Plain dictionaries and lists on the way are replaced by ones that can hold a comment.
    """
    seen = set()
    while True:
        seen.add(id(block))
        key = list(block)[-1] if isinstance(block, dict) else len(block) - 1
        inner = block[key]
        if not _is_block(inner) or id(inner) in seen:
            return block, key
        if type(inner) in (dict, list):
            block[key] = CommentedMap(inner) if isinstance(inner, dict) else CommentedSeq(inner)
        block = block[key]


def _is_block(node: Any) -> bool:
    """Return whether a node is a map or list that is written over several lines."""
    is_inline = isinstance(node, CommentedMap | CommentedSeq) and node.fa.flow_style()
    return isinstance(node, dict | list) and bool(node) and not is_inline


def _comment_slot(container: Any) -> int:
    return _SLOT_AFTER_MAP_VALUE if isinstance(container, dict) else _SLOT_AFTER_LIST_ITEM
