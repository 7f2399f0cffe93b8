"""The concepts that Turtle hands to a function, and the punctuation that parts a line."""

import re
from collections.abc import Iterator, Sequence

from ontoextract.recognizers.scene import Arguments, Datum, Scene
from ontoextract.text import Span, fold

_OPENING, _CLOSING = "([", ")]"


class Wording:
    """An argument that Turtle leaves out finds nothing."""

    def __init__(self, scene: Scene, arguments: Arguments) -> None:
        self.scene = scene
        self.page = scene.page
        self._arguments = arguments

    def within(self, name: str, span: Span) -> Sequence[Datum]:
        return self.scene.within(self._arguments[name], span) if name in self._arguments else ()

    def at_start(self, name: str, span: Span) -> Datum | None:
        return next(iter(self.within(name, Span(span.start, span.start + 1))), None)

    def terms(self, name: str) -> frozenset[str]:
        """Folded."""
        return frozenset(map(fold, self.scene.index.terms(self._arguments[name]) if name in self._arguments else ()))


def length(span: Span) -> int:
    return span.end - span.start


def trimmed(text: str, span: Span, before: str, after: str) -> Span:
    rest = text[span.start : span.end].lstrip(before)
    start = span.end - len(rest)
    return Span(start, start + len(rest.rstrip(after)))


def outside_brackets(separator: re.Pattern[str], text: str, span: Span) -> Iterator[re.Match[str]]:
    depth, position = 0, span.start
    for match in separator.finditer(text, span.start, span.end):
        passed = text[position : match.start()]
        depth = max(depth + sum(map(passed.count, _OPENING)) - sum(map(passed.count, _CLOSING)), 0)
        position = match.start()
        if not depth:
            yield match


def split(separator: re.Pattern[str], text: str, span: Span) -> list[Span]:
    """Never inside brackets."""
    pieces, start = [], span.start
    for match in outside_brackets(separator, text, span):
        pieces.append(Span(start, match.start()))
        start = match.end()
    return [*pieces, Span(start, span.end)]
