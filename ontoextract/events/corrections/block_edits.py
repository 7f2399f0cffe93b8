"""Changes one top-level entry of a YAML text. Other lines stay as they are, and so does every comment."""

import json
import re
from collections.abc import Iterator
from typing import Any

from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from ontoextract.events.yaml_nodes import boolean_of, is_null

_LINE_END = re.compile(r"\r\n?|\n")
_COMMENT = re.compile(r"(?<!\S)#[^\r\n]*")
_PLAIN = re.compile(r"\w(?:[\w./@()'+*&=?%~,-]|:(?=\S)| (?=\S))*")
_NOT_TEXT_IN_YAML_1_1 = re.compile(r"y|n|null|\d+(?::\d+)+|0\d+", re.IGNORECASE)
_INDENT = 2


class Inline(dict[str, Any]):
    """A mapping that is written on one line."""


def plain_data(node: Node) -> Any:
    """Return a node as dictionaries, lists, texts and None."""
    if isinstance(node, MappingNode):
        return {key.value: plain_data(value) for key, value in node.value}
    if isinstance(node, SequenceNode):
        return [plain_data(item) for item in node.value]
    return None if is_null(node) else node.value


def with_entry(text: str, root: Node | None, heading: str, data: dict[str, Any] | None) -> str:
    """Return the text, whose node is `root`, with the data under a top-level key. With no data, delete the key."""
    editor = _BlockEditor(text)
    editor.set_entry(root, heading, data)
    return editor.result()


class _BlockEditor:
    def __init__(self, text: str) -> None:
        line_end = _LINE_END.search(text)
        self._newline = line_end[0] if line_end else "\n"
        self._text = text if text.endswith(("\n", "\r")) or not text else text + self._newline
        self._edits: list[tuple[int, int, str]] = []

    def set_entry(self, root: Node | None, heading: str, data: dict[str, Any] | None) -> None:
        entries = plain_data(root) if isinstance(root, MappingNode) else {}
        updated = {key: value for key, value in {**entries, heading: data}.items() if data or key != heading}
        if root and not _is_block(root) and (isinstance(root, MappingNode) or root.value):
            self._replace_lines(root.start_mark.index, [root], _block_lines(updated))
        elif root and heading in entries:
            self._update_mapping(root, updated)
            start = self._line_start(next(key for key, _ in root.value if key.value == heading).start_mark.index)
            if not data and self._text.endswith(2 * self._newline, 0, start):
                self._edits.append((start - len(self._newline), start, ""))
        elif data:
            gap = [""] if self._text and not self._text.endswith(2 * self._newline) else []
            column = root.start_mark.column if root and entries else 0
            self._insert_lines(len(self._text), [*gap, *_block_lines({heading: data})], column)

    def result(self) -> str:
        pieces, position = [], 0
        # The sort is stable, so what is added to an inner block comes before what is added to the block around it.
        for start, end, replacement in sorted(self._edits, key=lambda edit: edit[:2]):
            pieces += [self._text[position:start], replacement]
            position = end
        return "".join([*pieces, self._text[position:]])

    def _update_mapping(self, node: Node, data: dict[str, Any]) -> None:
        """Change a block mapping. A new key goes below the one that precedes it in `data`."""
        pairs = {key.value: (key, value) for key, value in node.value}
        first = node.value[0][0].start_mark
        position = self._line_start(first.index)
        for name, new in data.items():
            if name not in pairs:
                self._insert_lines(position, _block_lines({name: new}), first.column)
                continue
            key, value = pairs.pop(name)
            if not self._update_in_place(value, new):
                self._replace_lines(key.start_mark.index, [key, value], _block_lines({name: new}))
            position = self._end_of_lines([key, value])
        for key, value in pairs.values():
            self._replace_lines(key.start_mark.index, [key, value], [])

    def _update_list(self, node: Node, data: list[Any]) -> None:
        """Change a block list. A new item takes the place of one that goes, or else comes last."""
        present = plain_data(node)
        added = [item for item in data if item not in present]
        for item, old in zip(node.value, present, strict=True):
            if old not in data:
                dash = self._text.rindex("-", 0, item.start_mark.index)
                self._replace_lines(dash, [item], _block_lines(added[:1]))
                del added[:1]
        self._insert_lines(self._end_of_lines([node]), _block_lines(added), node.start_mark.column)

    def _update_in_place(self, node: Node, new: Any) -> bool:
        """Change a value without writing its key again, and return whether that was possible."""
        start, end = node.start_mark, node.end_mark
        if plain_data(node) == new:
            return True
        if _is_block(node) and isinstance(node, MappingNode) and isinstance(new, dict):
            self._update_mapping(node, new)
        elif _is_block(node) and isinstance(node, SequenceNode) and isinstance(new, list):
            self._update_list(node, new)
        elif not _is_block(node) and start.line == end.line and start.index < end.index:
            self._edits.append((start.index, end.index, _inline(new, is_nested=False)))
        else:
            return False
        return True

    def _replace_lines(self, start: int, nodes: list[Node], lines: list[str]) -> None:
        """Replace the lines from the position `start` to the end of the nodes. Their comments go above the new ones."""
        line_start, end = self._line_start(start), self._end_of_lines(nodes)
        comments, position = [], start
        for scalar in (leaf for node in nodes for leaf in _leaves(node) if isinstance(leaf, ScalarNode)):
            comments += _COMMENT.findall(self._text, position, scalar.start_mark.index)
            position = scalar.end_mark.index
        comments += _COMMENT.findall(self._text, position, end)
        self._edits.append((line_start, end, self._joined([*comments, *lines], start - line_start)))

    def _insert_lines(self, position: int, lines: list[str], column: int) -> None:
        self._edits.append((position, position, self._joined(lines, column)))

    def _joined(self, lines: list[str], column: int) -> str:
        return "".join((" " * column + line if line else "") + self._newline for line in lines)

    def _line_start(self, position: int) -> int:
        return max(self._text.rfind(line_end, 0, position) for line_end in "\r\n") + 1

    def _end_of_lines(self, nodes: list[Node]) -> int:
        """Return the start of the line after the nodes. A block's own end mark lies beyond the comments below it."""
        end = max((leaf.end_mark.index for node in nodes for leaf in _leaves(node)), default=nodes[0].start_mark.index)
        line_end = _LINE_END.search(self._text, len(self._text[:end].rstrip()))
        return line_end.end() if line_end else len(self._text)


def _is_block(node: Node) -> bool:
    return isinstance(node, MappingNode | SequenceNode) and not node.flow_style


def _leaves(node: Node) -> Iterator[Node]:
    """Yield the scalars that are written out, each inline collection after its own."""
    if isinstance(node, ScalarNode):
        if node.start_mark.index < node.end_mark.index:
            yield node
        return
    for child in node.value:
        for inner in child if isinstance(node, MappingNode) else [child]:
            yield from _leaves(inner)
    if not _is_block(node):
        yield node


def _block_lines(data: dict[str, Any] | list[Any]) -> list[str]:
    """Return a collection as lines. Each item of a list takes one."""
    if isinstance(data, list):
        pairs = (_block_lines(item) if isinstance(item, dict) and len(item) == 1 else [] for item in data)
        return [
            f"- {pair[0] if len(pair) == 1 else _inline(item, is_nested=False)}"
            for item, pair in zip(data, pairs, strict=True)
        ]
    lines = []
    for key, value in data.items():
        name = _inline(key, is_nested=False)
        if isinstance(value, dict | list) and not isinstance(value, Inline):
            lines += [f"{name}:", *(" " * _INDENT + line for line in _block_lines(value))]
        else:
            lines.append(f"{name}: {_inline(value, is_nested=False)}")
    return lines


def _inline(value: Any, is_nested: bool = True) -> str:
    """Return a value on one line. Text is quoted where any YAML reader would take it for something else."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_inline(key)}: {_inline(inner)}" for key, inner in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_inline, value)) + "]"
    if not isinstance(value, str):
        return json.dumps(value)
    is_text = boolean_of(value) is None and not _NOT_TEXT_IN_YAML_1_1.fullmatch(value)
    if is_text and _PLAIN.fullmatch(value) and not (is_nested and re.search("[,?]", value)):
        return value
    quoted = json.dumps(value, ensure_ascii=False)
    return "".join(letter if letter.isprintable() else f"\\U{ord(letter):08x}" for letter in quoted)
