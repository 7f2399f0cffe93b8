"""Changes a YAML text at the positions that the parser gives, so that all other lines stay byte for byte."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from ruamel.yaml import YAML, events

_LINE_END = re.compile(r"\r\n?|\n|\Z")
_BLANK_LINE = re.compile(r"\n[ \t\r]*\n")
_NESTED_LIST = re.compile(r"^( *)\w+: *(?:#.*)?\r?\n(?: *(?:#.*)?\r?\n)*\1( *)- ", re.MULTILINE)
"""A key whose value is a list. The second group is the list's indentation under the key."""
_NEEDS_QUOTES = re.compile(r"|[^a-z].*|y|n|yes|no|on|off|true|false|null|.*(?:: | #).*|.*[: ]", re.IGNORECASE)
"""Text that is no plain scalar, or that YAML 1.1 would misread: NO as false, 12:30 as a number."""


class Commented(str):
    """A text that is written with a comment after it, except in an inline map or list, which has no room for one."""

    comment = ""


@dataclass
class _Span:
    """Where a value stands in the text, without the comments and blank lines that follow it."""

    start: int
    end: int
    is_block: bool = False
    children: "dict[str | int, _Span]" = field(default_factory=dict)
    """A map's values by key, or a list's items by index."""
    column: int = 0
    """The column of a block's keys or dashes."""


def edit_yaml(text: str, old: list[Any], new: list[Any], list_indent: int) -> str:
    """Return `text`, which holds the list `old`, changed to hold `new`.

    Values may have been replaced, keys added, and items appended. `list_indent` is how far a new list is indented under
    its key, unless the text shows its own way. Raises ValueError if a map has a key twice.
    """
    return _Editor(text, list_indent).edit(old, new)


class _Editor:
    def __init__(self, text: str, list_indent: int) -> None:
        self._text = text
        self._newline = _line_end(text, 0)[0] or "\n"
        nested_list = _NESTED_LIST.search(text)
        self._list_indent = len(nested_list[2]) if nested_list else list_indent
        self._edits: list[tuple[int, int, str]] = []

    def edit(self, old: list[Any], new: list[Any]) -> str:
        parsed = iter(YAML(typ="safe", pure=True).parse(self._text))
        first = next((event for event in parsed if isinstance(event, events.NodeEvent)), None)
        if first and not _is_empty(first):
            root = self._read_span(first, parsed)
            if old:
                self._change(root, old, new, 0)
            else:
                self._edits.append((root.start, root.end, self._newline.join(self._block_lines(new))))
        else:
            has_open_line = self._text and not self._text.endswith(("\n", "\r"))
            lines = [""] if has_open_line else []
            self._insert(len(self._text), self._newline.join([*lines, *self._block_lines(new), ""]))
        pieces, position = [], 0
        # The sort is stable, so what is added to an inner block comes before what is added to the block around it.
        for start, end, replacement in sorted(self._edits, key=lambda edit: edit[0]):
            pieces += [self._text[position:start], replacement]
            position = end
        return "".join([*pieces, self._text[position:]])

    def _read_span(self, event: Any, parsed: Iterator[Any]) -> _Span:
        start = event.start_mark.index
        if not isinstance(event, events.CollectionStartEvent):
            return _Span(start, start + len(self._text[start : event.end_mark.index].rstrip()))
        span = _Span(start, start, is_block=not event.flow_style)
        is_map = isinstance(event, events.MappingStartEvent)
        while not isinstance(inner := next(parsed), events.CollectionEndEvent):
            child = self._read_span(inner, parsed)
            if not span.children and span.is_block:
                span.column = self._column(child.start if is_map else self._text.rindex("-", 0, child.start))
            key: str | int = len(span.children)
            if is_map:
                key = getattr(inner, "value", key)
                if key in span.children:
                    raise ValueError(f"line {inner.start_mark.line + 1} repeats the key '{key}'")
                child = self._read_value(child, parsed)
            span.children[key] = child
            span.end = child.end
        if not span.is_block:
            span.end = inner.end_mark.index
        return span

    def _read_value(self, key: _Span, parsed: Iterator[Any]) -> _Span:
        event = next(parsed)
        if not _is_empty(event):
            return self._read_span(event, parsed)
        # The parser places an empty value at the next token, which may be lines away.
        after_colon = self._text.find(":", key.end) + 1 or key.end
        return _Span(after_colon, after_colon)

    def _change(self, span: _Span, old: Any, new: Any, parent_column: int | None) -> None:
        """Note the edits for one value. `parent_column` is None within an inline map or list."""
        if old == new:
            return
        if not span.children or type(old) is not type(new):
            self._replace(span, new, parent_column)
            return
        old_values, new_values = (value if isinstance(value, dict) else dict(enumerate(value)) for value in (old, new))
        added = {}
        for key, value in new_values.items():
            if key in span.children:
                self._change(span.children[key], old_values[key], value, span.column if span.is_block else None)
            elif key not in old_values or old_values[key] != value:  # The others come from a merge key, `<<`.
                added[key] = value
        if added:
            self._append(span, added if isinstance(new, dict) else list(added.values()))

    def _replace(self, span: _Span, value: Any, parent_column: int | None) -> None:
        if parent_column is not None and _is_collection(value):
            self._edits.append((len(self._text[: span.start].rstrip(" ")), span.end, ""))
            self._insert_lines(span.end, self._nested_lines(value), parent_column)
            return
        if isinstance(value, str) and self._text.startswith('"', span.start):
            written = json.dumps(value, ensure_ascii=False)
        else:
            written = _inline(value) if parent_column is None else _scalar(value)
        if parent_column is not None:
            written += _comment(value)
        self._edits.append((span.start, span.end, f" {written}" if span.start == span.end else written))

    def _append(self, span: _Span, added: dict[Any, Any] | list[Any]) -> None:
        children = list(span.children.values())
        if not span.is_block:
            self._insert(children[-1].end, f", {_inline(added)[1:-1]}")
        elif isinstance(added, list) and children[1:] and _BLANK_LINE.search(self._gap(*children[-2:])):
            lines = [line for item in added for line in ("", *self._block_lines([item]))]
            self._insert_lines(span.end, lines, span.column)
        else:
            self._insert_lines(span.end, self._block_lines(added), span.column)

    def _gap(self, first: _Span, second: _Span) -> str:
        return self._text[first.end : second.start]

    def _insert(self, position: int, text: str) -> None:
        self._edits.append((position, position, text))

    def _insert_lines(self, after: int, lines: list[str], column: int) -> None:
        """Add lines below the one that holds the position `after`."""
        indented = (" " * column + line if line else "" for line in lines)
        self._insert(_line_end(self._text, after).start(), "".join(self._newline + line for line in indented))

    def _column(self, position: int) -> int:
        return position - max(self._text.rfind(line_end, 0, position) for line_end in "\r\n") - 1

    def _block_lines(self, value: Any) -> list[str]:
        if not _is_collection(value):
            return [_scalar(value) + _comment(value)]
        lines = []
        if isinstance(value, list):
            for item in value:
                first, *rest = self._block_lines(item)
                lines += [f"- {first}", *(f"  {line}" for line in rest)]
            return lines
        for key, inner in value.items():
            if _is_collection(inner):
                lines += [f"{_scalar(key)}:", *self._nested_lines(inner)]
            else:
                lines.append(f"{_scalar(key)}: {_scalar(inner)}{_comment(inner)}")
        return lines

    def _nested_lines(self, value: Any) -> list[str]:
        indent = self._list_indent if isinstance(value, list) else 2
        return [" " * indent + line for line in self._block_lines(value)]


def _line_end(text: str, position: int) -> re.Match[str]:
    found = _LINE_END.search(text, position)
    assert found
    return found


def _is_empty(event: Any) -> bool:
    return isinstance(event, events.ScalarEvent) and not event.value and not event.style


def _is_collection(value: Any) -> bool:
    """Return whether a value is written as a block. An empty map or list is not."""
    return isinstance(value, dict | list) and bool(value)


def _scalar(value: Any) -> str:
    if not isinstance(value, str):
        return _inline(value)
    return _inline(value) if _NEEDS_QUOTES.fullmatch(value) else str(value)


def _inline(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_scalar(key)}: {_inline(inner)}" for key, inner in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_inline, value)) + "]"
    return "'" + value.replace("'", "''") + "'" if isinstance(value, str) else json.dumps(value)


def _comment(value: Any) -> str:
    return f" # {value.comment}" if isinstance(value, Commented) else ""
