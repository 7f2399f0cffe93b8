"""Cut a style sheet into its statements without parsing them.

A page uses few of the rules of a framework's sheet, and parsing them all would take ten times as long as reading it.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

_QUOTED = r"""\\.|"(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?|url\([^"'()]*+\)"""
_COMMENT = re.compile(rf"({_QUOTED})|/\*.*?(?:\*/|\Z)|<!--|-->", re.S)
_PRELUDE = re.compile(rf"((?:[^{{}};\"'\\u]++|{_QUOTED}|[u\\])*+)([{{}};]|\Z)", re.S)
_UP_TO_BRACE = re.compile(rf"(?:[^{{}}\"'\\u]++|{_QUOTED}|[u\\])*+([{{}}]|\Z)", re.S)


class Statement(NamedTuple):
    """A rule or an at-rule, as it is written."""

    prelude: str
    block: str | None
    """What stands between its braces. None if it ends with a semicolon."""


class Import(NamedTuple):
    """An `@import` rule."""

    reference: str
    media: str


def without_comments(css: str) -> str:
    return _COMMENT.sub(r"\1", css) if "/*" in css or "<!--" in css else css


def statements(css: str) -> Iterator[Statement]:
    """Yield the outermost statements of CSS that has no comments."""
    position = 0
    while (head := _PRELUDE.match(css, position)) and head[0]:
        position = head.end()
        if head[2] != "{":
            if head[1].strip():
                yield Statement(head[1].strip(), None)
            continue
        depth, end = 1, len(css)
        for brace in _UP_TO_BRACE.finditer(css, position):
            depth += 1 if brace[1] == "{" else -1
            if not depth:
                end = brace.start(1)
                break
        yield Statement(head[1].strip(), css[position:end])
        position = end + 1


def imports(css: str) -> Iterator[Import]:
    """Yield the `@import` rules of CSS that has no comments. They count only before the first block."""
    for prelude, block in statements(css):
        if block is not None:
            return
        if prelude.lower().startswith("@import") and (found := _parse_import(prelude[len("@import") :])):
            yield found


def _parse_import(arguments: str) -> Import | None:
    import tinycss2  # slow to import

    tokens = [token for token in tinycss2.parse_component_value_list(arguments) if token.type != "whitespace"]
    if not tokens:
        return None
    target = tokens[0].arguments if tokens[0].type == "function" else tokens[:1]
    references = [token.value.strip() for token in target if token.type in ("string", "url")]
    conditions = (token.serialize() for token in tokens[1:] if token.type != "error")
    media = " ".join(text for text in conditions if not text.lower().startswith(("layer", "supports(")))
    return Import(references[0], media) if references else None
