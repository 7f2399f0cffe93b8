"""The concepts that Turtle hands to a function, and the punctuation that parts a line."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from operator import attrgetter

from ontoextract.common.text import Span, fold
from ontoextract.recognizers.scene import Arguments, Datum, Scene

_OPENING, _CLOSING = "([", ")]"
_START = attrgetter("start")


class Wording:
    """An argument that Turtle leaves out finds nothing."""

    def __init__(self, scene: Scene, arguments: Arguments) -> None:
        self.scene = scene
        self.page = scene.page
        self._arguments = arguments
        self._found: dict[str, tuple[Sequence[Datum], list[int]]] = {}

    def _look_up(self, name: str) -> tuple[Sequence[Datum], list[int]]:
        found = self.scene.find(self._arguments[name]) if name in self._arguments else ()
        self._found[name] = found, [datum.start for datum in found]
        return self._found[name]

    def within(self, name: str, span: Span) -> Sequence[Datum]:
        found, starts = self._found.get(name) or self._look_up(name)
        return found[bisect_left(starts, span.start) : bisect_left(starts, span.end)]

    def at_start(self, name: str, span: Span) -> Datum | None:
        found, starts = self._found.get(name) or self._look_up(name)
        index = bisect_left(starts, span.start)
        return found[index] if index < len(starts) and starts[index] == span.start else None

    def fills(self, name: str, span: Span) -> bool:
        """Whether one mention is all of the span, but for a closing mark."""
        mention = self.at_start(name, span)
        return mention is not None and mention.end >= span.end - 1

    def terms(self, name: str) -> frozenset[str]:
        """Folded."""
        return frozenset(map(fold, self.scene.index.terms(self._arguments[name]) if name in self._arguments else ()))


def length(span: Span) -> int:
    return span.end - span.start


def starting_in(spans: Sequence[Span], span: Span) -> Sequence[Span]:
    return spans[bisect_left(spans, span.start, key=_START) : bisect_left(spans, span.end, key=_START)]


def trimmed(text: str, span: Span, before: str, after: str) -> Span:
    rest = text[span.start : span.end].lstrip(before)
    start = span.end - len(rest)
    return Span(start, start + len(rest.rstrip(after)))


def last_word(text: str, span: Span) -> Span:
    return Span(max(text.rfind(" ", span.start, span.end) + 1, span.start), span.end)


def split(separator: re.Pattern[str], text: str, span: Span) -> list[Span]:
    """Never inside brackets."""
    pieces, start = [], span.start
    depth, counted_until = 0, span.start
    for match in separator.finditer(text, span.start, span.end):
        passed = text[counted_until : match.start()]
        depth = max(depth + sum(map(passed.count, _OPENING)) - sum(map(passed.count, _CLOSING)), 0)
        counted_until = match.end()
        if not depth:
            pieces.append(Span(start, match.start()))
            start = match.end()
    return [*pieces, Span(start, span.end)]
