"""ruamel.yaml ties the comments and blank lines after a block to its last value, so additions would land below them."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from ruamel.yaml.comments import CommentedMap, CommentedSeq
from ruamel.yaml.error import CommentMark
from ruamel.yaml.tokens import CommentToken

_AFTER_VALUE, _AFTER_ITEM = 2, 0


class Ending(NamedTuple):
    block: Any
    holder: Any
    key: Any
    """With `holder`, where the block's last value stood when the file was read."""


def endings(block: Any) -> Iterator[Ending]:
    """Of a block and those within it, the outermost first."""
    pending, seen = [block], set()
    for node in pending:
        if _is_block(node) and id(node) not in seen:
            seen.add(id(node))
            yield Ending(node, *_last_value(node))
            pending.extend(node.values() if isinstance(node, dict) else node)


def keep_at_end(found: Iterable[Ending]) -> None:
    for block, holder, key in found:
        new_holder, new_key = _last_value(block)
        token = holder.ca.items.get(key, [None] * 4)[_slot(holder)]
        if not token or (new_holder is holder and new_key == key):
            continue
        beside, _, below = token.value.partition("\n")
        if below:
            token.value = beside + "\n"
            slots = new_holder.ca.items.setdefault(new_key, [None] * 4)
            slots[_slot(new_holder)] = CommentToken("\n" + below, CommentMark(0))


def _last_value(block: Any) -> tuple[Any, Any]:
    """Plain dictionaries and lists on the way are exchanged for ones that can hold a comment."""
    seen = set()
    while True:
        seen.add(id(block))
        key = list(block)[-1] if isinstance(block, dict) else len(block) - 1
        if not _is_block(inner := block[key]) or id(inner) in seen:
            return block, key
        if type(inner) in (dict, list):
            block[key] = CommentedMap(inner) if isinstance(inner, dict) else CommentedSeq(inner)
        block = block[key]


def _is_block(node: Any) -> bool:
    is_inline = isinstance(node, CommentedMap | CommentedSeq) and node.fa.flow_style()
    return isinstance(node, dict | list) and bool(node) and not is_inline


def _slot(holder: Any) -> int:
    return _AFTER_VALUE if isinstance(holder, dict) else _AFTER_ITEM
