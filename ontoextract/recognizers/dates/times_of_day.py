"""Read times of day with their zones, and give them to the dates that they touch."""

import re
from bisect import bisect_right
from datetime import time
from itertools import pairwise

from ontoextract.recognizers.dates.date_language import (
    AT,
    BAR,
    BRACKET,
    BREAK,
    COLON,
    COMMA,
    DASH,
    OF,
    SLASH,
    SPACE,
    STOP,
    UNTIL,
)
from ontoextract.recognizers.dates.date_tokens import DAY, TIME, DateToken, DateTokens
from ontoextract.recognizers.dates.date_values import ClockTime, DateExpression, TimeZone
from ontoextract.recognizers.dates.time_revisions import merge_revised_times
from ontoextract.recognizers.span_tools import include_closing_bracket

_TIME = r"(?:[TFD][ (]H|H(?:\(T)?|T|F(?=[ (]Z|[-~]T))"
_ZONES = r"Z(?:[ ,(/:-]Z){0,3}"
_CLOCK = re.compile(
    rf"(?:(?P<opening>[TFD])[-~])?(?P<time>{_TIME})(?:[ ,.(o@-](?P<zones>{_ZONES}))?"
    rf"|(?P<leading_zones>{_ZONES})(?:[ ,(@](?P<late_time>{_TIME})(?![ ,(]Z))?"
)
_AFTER_DATE = {SPACE, COMMA, AT, BRACKET, DASH, UNTIL, OF, COLON, SLASH, BAR}
_BEFORE_DATE = {SPACE, COMMA, OF, BRACKET, DASH, AT, STOP}
_WORD_AHEAD = re.compile(r"(?<!\))[ -][^\W\d_]")
_FULL_TIME = re.compile(r"\d\D\d\d")


def read_times(tokens: DateTokens, dates: list[DateExpression]) -> list[ClockTime]:
    """Return the times and zones in the order of the text. The day of a date never starts a range of times."""
    starts = [expression.start for expression in dates]
    clocks = []
    position = 0
    symbols = _parted_at_strikes(tokens)
    while match := _CLOCK.search(symbols, position):
        first = tokens.matched(match)[0]
        index = bisect_right(starts, first.start) - 1
        if first.kind == DAY and index >= 0 and first.start < dates[index].end:
            position = match.start() + 2
        else:
            clocks.append(_parse_clock(tokens, match))
            position = match.end()
    return clocks


def _parted_at_strikes(tokens: DateTokens) -> str:
    """Return the symbols with a break between what is struck out and what is not."""
    if not tokens.page.struck:
        return tokens.symbols
    symbols = list(tokens.symbols)
    for index, (struck, next_struck) in enumerate(pairwise(map(tokens.is_struck, tokens.items))):
        if struck != next_struck:
            symbols[2 * index + 1] = BREAK
    return "".join(symbols)


def _parse_clock(tokens: DateTokens, match: re.Match[str]) -> ClockTime:
    matched = tokens.matched(match)
    start = matched[0].start
    clock = ClockTime(start, include_closing_bracket(tokens.page.text, start, matched[-1].end))
    clock.is_struck = tokens.is_struck(matched[0])
    if zones := tokens.matched(match, "zones") or tokens.matched(match, "leading_zones"):
        clock.zone = _choose_zone([token.value for token in zones])
    times = tokens.matched(match, "time") or tokens.matched(match, "late_time")
    if not times:
        clock.is_ambiguous = clock.zone is not None and clock.zone.is_ambiguous
        return clock
    # In "11:59 pm (midnight)" the digits are exact; in "12:00 midnight" the word is.
    exact = next((token for token in times if token.kind == TIME and token.value.minute), times[-1])
    clock.time = exact.value
    if opening := tokens.matched(match, "opening"):
        if (begins := _opening_time(opening[0], exact)) is None:
            clock.start = times[0].start
        else:
            clock.time, clock.until = begins, exact.value
    is_full = exact.is_marked or _FULL_TIME.search(tokens.page.text, exact.start, exact.end)
    clock.is_ambiguous = not is_full and not zones
    return clock


def _choose_zone(zones: list[TimeZone]) -> TimeZone:
    """Return the first zone, unless it is an ambiguous abbreviation that a later one spells out."""
    chosen = next((zone for zone in zones if not zone.is_ambiguous), zones[0])
    return chosen._replace(restated=tuple((zone, None) for zone in zones if zone is not chosen))


def _opening_time(opening: DateToken, closing: DateToken) -> time | None:
    """Return the start of a range of times. In "3-5 pm" it takes its half of the day from the end."""
    if opening.kind == DAY and opening.value > 23:
        return None
    begins: time = time(opening.value) if opening.kind == DAY else opening.value
    if closing.is_marked and not opening.is_marked and begins.hour + 12 <= closing.value.hour:
        return begins.replace(hour=begins.hour + 12)
    return begins


def attach_adjacent_times(tokens: DateTokens, dates: list[DateExpression], clocks: list[ClockTime]) -> list[ClockTime]:
    """Extend each date over the times that touch it, and return the remaining times."""
    starts = [expression.start for expression in dates]
    unattached = []
    for clock in merge_revised_times(tokens, dates, clocks):
        index = bisect_right(starts, clock.start)
        before = dates[index - 1] if index else None
        after = dates[index] if index < len(dates) else None
        if before and _belongs_to_previous(tokens, before, clock, after):
            if before.zone and clock.zone and clock.until is None and not clock.is_struck:
                before.zone = before.zone.restated_as(clock.zone, clock.time if before.time else None)
            before.fill_time_from(clock)
            before.end = include_closing_bracket(tokens.page.text, before.start, max(before.end, clock.end))
        elif after and _belongs_to_next(tokens, clock, after):
            after.fill_time_from(clock)
            after.start = clock.start
        else:
            unattached.append(clock)
    return unattached


def _belongs_to_previous(
    tokens: DateTokens, before: DateExpression, clock: ClockTime, after: DateExpression | None
) -> bool:
    """Return whether the time belongs to the date before it."""
    if clock.start < before.end:
        return True
    connector = _connector_in_line(tokens, before.end, clock.start)
    leads_next = after is not None and _connector_in_line(tokens, clock.end, after.start) in (SPACE, COMMA, OF)
    if leads_next and clock.time is not None and (before.time is not None or connector in (DASH, UNTIL)):
        return False
    if clock.time is None and clock.is_ambiguous:
        if _WORD_AHEAD.match(tokens.page.text, clock.end):
            return False
        return connector in (SPACE, BRACKET) or (connector == COMMA and before.time is not None)
    return connector in _AFTER_DATE


def _belongs_to_next(tokens: DateTokens, clock: ClockTime, after: DateExpression) -> bool:
    """Return whether the time belongs to the date after it."""
    is_ambiguous_zone = clock.time is None and clock.is_ambiguous
    return not is_ambiguous_zone and _connector_in_line(tokens, clock.end, after.start) in _BEFORE_DATE


def _connector_in_line(tokens: DateTokens, start: int, end: int) -> str:
    return tokens.language.connector(tokens.page.folded[start : min(end, start + 40)])
