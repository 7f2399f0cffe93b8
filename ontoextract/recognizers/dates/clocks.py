"""Times of day with their zones, and the dates that they stand beside."""

import re
from bisect import bisect_right
from datetime import time

from ontoextract.recognizers.dates.grammar import close_bracket
from ontoextract.recognizers.dates.language import AT, BAR, BRACKET, COLON, COMMA, DASH, OF, SLASH, SPACE, STOP, UNTIL
from ontoextract.recognizers.dates.model import Clock, Reading, Zone
from ontoextract.recognizers.dates.tokens import DAY, TIME, Token, Tokens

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


def read_clocks(tokens: Tokens, dates: list[Reading]) -> list[Clock]:
    starts = [reading.start for reading in dates]
    clocks = []
    position = 0
    while match := _CLOCK.search(tokens.symbols, position):
        first = tokens.matched(match)[0]
        index = bisect_right(starts, first.start) - 1
        if first.kind == DAY and index >= 0 and first.start < dates[index].end:
            position = match.start() + 2
        else:
            clocks.append(_clock(tokens, match))
            position = match.end()
    return clocks


def _clock(tokens: Tokens, match: re.Match[str]) -> Clock:
    matched = tokens.matched(match)
    start = matched[0].start
    clock = Clock(start, close_bracket(tokens.page.text, start, matched[-1].end))
    if zones := tokens.matched(match, "zones") or tokens.matched(match, "leading_zones"):
        clock.zone = _zone([token.value for token in zones])
    times = tokens.matched(match, "time") or tokens.matched(match, "late_time")
    if not times:
        clock.needs_support = clock.zone is not None and clock.zone.is_doubtful
        return clock
    # In "11:59 pm (midnight)" the figures are exact; in "12:00 midnight" the word is.
    exact = next((token for token in times if token.kind == TIME and token.value.minute), times[-1])
    clock.time = exact.value
    if opening := tokens.matched(match, "opening"):
        if (begins := _opening_time(opening[0], exact)) is None:
            clock.start = times[0].start
        else:
            clock.time, clock.until = begins, exact.value
    is_full = exact.is_marked or _FULL_TIME.search(tokens.page.text, exact.start, exact.end)
    clock.needs_support = not is_full and not zones
    return clock


def _zone(zones: list[Zone]) -> Zone:
    """The first, unless a later one spells out what a doubtful abbreviation means."""
    return next((zone for zone in zones if not zone.is_doubtful), zones[0])


def _opening_time(opening: Token, closing: Token) -> time | None:
    """In "3-5 pm" the first hour takes its half of the day from the second."""
    if opening.kind == DAY and opening.value > 23:
        return None
    begins: time = time(opening.value) if opening.kind == DAY else opening.value
    if closing.is_marked and not opening.is_marked and begins.hour + 12 <= closing.value.hour:
        return begins.replace(hour=begins.hour + 12)
    return begins


def attach_adjacent(tokens: Tokens, dates: list[Reading], clocks: list[Clock]) -> list[Clock]:
    """Widen each date by the clocks that touch it, and give back the others."""
    starts = [reading.start for reading in dates]
    loose = []
    for clock in clocks:
        index = bisect_right(starts, clock.start)
        before = dates[index - 1] if index else None
        after = dates[index] if index < len(dates) else None
        if before and _follows(tokens, before, clock, after):
            before.borrow_clock(clock)
            before.end = close_bracket(tokens.page.text, before.start, max(before.end, clock.end))
        elif after and _precedes(tokens, clock, after):
            after.borrow_clock(clock)
            after.start = clock.start
        else:
            loose.append(clock)
    return loose


def _follows(tokens: Tokens, before: Reading, clock: Clock, after: Reading | None) -> bool:
    if clock.start < before.end:
        return True
    link = _link_in_line(tokens, before.end, clock.start)
    leads_next = after is not None and _link_in_line(tokens, clock.end, after.start) in (SPACE, COMMA, OF)
    if leads_next and clock.time is not None and (before.time is not None or link in (DASH, UNTIL)):
        return False
    if clock.time is None and clock.needs_support:
        if _WORD_AHEAD.match(tokens.page.text, clock.end):
            return False
        return link in (SPACE, BRACKET) or (link == COMMA and before.time is not None)
    return link in _AFTER_DATE


def _precedes(tokens: Tokens, clock: Clock, after: Reading) -> bool:
    is_doubtful_zone = clock.time is None and clock.needs_support
    return not is_doubtful_zone and _link_in_line(tokens, clock.end, after.start) in _BEFORE_DATE


def _link_in_line(tokens: Tokens, start: int, end: int) -> str:
    return tokens.language.link(tokens.page.folded[start : min(end, start + 40)])
