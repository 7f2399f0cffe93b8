"""Give a time or zone in a footnote to the dates that carry its mark."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from operator import attrgetter

from ontoextract.common.text import Span
from ontoextract.page.model import Page, Role
from ontoextract.recognizers.dates.date_labels import column_header
from ontoextract.recognizers.dates.date_values import ClockTime, DateExpression

_SYMBOL = r"[*∗⁎†‡§¶]{1,3}|[⁰¹²³⁴-⁹]{1,2}|[ᵃᵇᶜᵈ]"
_MARK = re.compile(rf"({_SYMBOL})|[\[(^](\d\d?|[a-d])(?:[\])]|(?<=\^.))|(?<=[a-z]{{3}})(\d)\b")
"""A symbol, a number or letter in brackets, or a digit that was raised after a word."""
_OPENING_MARK = re.compile(rf"[\[(]?({_SYMBOL})|[\[(^]?(\d\d?|[a-d])(?:[\]).:]? (?![ap]\.?m\b)|[\])]|(?=[A-Z][a-z]))")
_PLAIN = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹ᵃᵇᶜᵈ∗⁎", "0123456789abcd**")
_START = attrgetter("start")
_MAX_MARK_DISTANCE = 4
_MAX_NOTES = 100


def apply_footnotes(page: Page, dates: list[DateExpression], clocks: list[ClockTime]) -> set[int]:
    """Apply each time in a footnote to the marked dates above it, and return where these times start."""
    notes: dict[str, list[ClockTime]] = defaultdict(list)
    for clock in clocks:
        for mark in _marks_of_note(page, clock):
            notes[mark].append(clock)
    if not notes:
        return set()
    used = set()
    for index, expression in enumerate(dates):
        for mark in _marks_of_date(page, dates, index):
            for clock in _next_note(page, notes.get(mark, []), expression.end):
                expression.fill_time_from(clock)
                used.add(clock.start)
    return used


def _next_note(page: Page, clocks: list[ClockTime], offset: int) -> list[ClockTime]:
    """Return the times on the first line after the offset that has any."""
    first = bisect_left(clocks, offset, key=_START)
    if first == len(clocks):
        return []
    return clocks[first : bisect_left(clocks, page.block_at(clocks[first].start).end, key=_START)]


def _marks_of_note(page: Page, clock: ClockTime) -> Iterator[str]:
    """Yield the marks that the line of a time may answer to. A list has lost its bullets and numbers."""
    index = page.index_at(clock.start)
    line = page.blocks[index]
    opening = _OPENING_MARK.match(page.text, line.start, clock.start + 1)
    if opening and opening.end() <= clock.start:
        yield _plain(opening)
    elif line.role == Role.ITEM:
        above = page.blocks[max(index - _MAX_NOTES, 0) : index + 1]
        yield "*"
        yield str(sum(item.group == line.group and not item.continues for item in above))


def _marks_of_date(page: Page, dates: list[DateExpression], index: int) -> Iterator[str]:
    """Yield the marks on a date, its label, its column's header and its heading."""
    expression = dates[index]
    line = page.block_at(expression.start)
    follows_date = index > 0 and dates[index - 1].end > line.start
    is_last = index + 1 == len(dates) or dates[index + 1].start > line.end
    start = min(dates[index - 1].end + _MAX_MARK_DISTANCE, expression.start) if follows_date else line.start + 1
    own = Span(start, line.end if is_last else expression.end + _MAX_MARK_DISTANCE)
    number = page.index_at(expression.start)
    has_label_above = (
        number > 0
        and expression.start == line.start
        and not any(other.end > page.blocks[number - 1].start for other in dates[max(index - 1, 0) : index])
    )
    label = page.blocks[number - 1] if has_label_above else None
    heading = None if line.heading is None else page.blocks[line.heading]
    for span in filter(None, (own, label, column_header(line, expression.start), heading)):
        yield from map(_plain, _MARK.finditer(page.text, span.start, span.end))


def _plain(mark: re.Match[str]) -> str:
    return mark[mark.lastindex or 0].translate(_PLAIN)
