"""Measure, trim, split and filter spans of a page's text."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter

from ontoextract.common.text import Span

_OPENING, _CLOSING = "([", ")]"
_START = attrgetter("start")


def length(span: Span) -> int:
    return span.end - span.start


def starting_in(spans: Sequence[Span], span: Span) -> Sequence[Span]:
    """Return those of the sorted spans that start inside `span`."""
    return spans[bisect_left(spans, span.start, key=_START) : bisect_left(spans, span.end, key=_START)]


def trim_span(text: str, span: Span, before: str, after: str) -> Span:
    """Return the span without any of the characters `before` at its start and `after` at its end."""
    rest = text[span.start : span.end].lstrip(before)
    start = span.end - len(rest)
    return Span(start, start + len(rest.rstrip(after)))


def last_word(text: str, span: Span) -> Span:
    return Span(max(text.rfind(" ", span.start, span.end) + 1, span.start), span.end)


def split_outside_brackets(separator: re.Pattern[str], text: str, span: Span) -> list[Span]:
    """Split the span at each separator that is not inside brackets."""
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


def drop_overlapping(stops: Sequence[Span], spans: Sequence[Span]) -> Iterator[Span]:
    """Yield the spans that overlap none of the stops. Both must be in the order of the text."""
    index = 0
    for span in spans:
        while index < len(stops) and stops[index].end <= span.start:
            index += 1
        if index == len(stops) or stops[index].start >= span.end:
            yield span


def include_closing_bracket(text: str, start: int, end: int) -> int:
    """Return the end of a span, moved past a bracket that closes one opened inside it."""
    is_open = text.count("(", start, end) > text.count(")", start, end)
    return text.index(")", end) + 1 if is_open and text.startswith((")", ".)"), end) else end


def joining_hyphen(endings: Iterable[str]) -> str:
    """Return a pattern for a hyphen inside a name, which is one that none of these endings follows."""
    return "-" + "".join(rf"(?!(?i:{re.escape(ending)})\b)" for ending in sorted(endings))
