"""Times and zones that apply to a date without touching it: from its line, its column, or a general statement."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from datetime import time

from ontoextract.common.sentences import sentence_end
from ontoextract.common.text import WORD, Span
from ontoextract.page.model import Page, Role
from ontoextract.rdf.namespaces import WORDS
from ontoextract.recognizers.dates.date_chains import column_header
from ontoextract.recognizers.dates.date_language import (
    AT,
    BAR,
    BRACKET,
    COLON,
    COMMA,
    DASH,
    OF,
    SLASH,
    SPACE,
    STOP,
    UNTIL,
)
from ontoextract.recognizers.dates.date_tokens import DAY, TIME, Token, Tokens
from ontoextract.recognizers.dates.date_values import Clock, Reading, Zone
from ontoextract.recognizers.scene import Arguments, Scene
from ontoextract.recognizers.span_tools import close_bracket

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

_SENTENCE_END = sentence_end()
_REACH = 160
_REACH_OF_NEGATION = len("not in ")
_MOST_WORDS_BESIDE_LONE_CLOCK = 4
_LONGEST_LONE_LINE = 100
_MOST_BLOCKS_BETWEEN_DATES = 2
"""A run of dated blocks may have labels on lines of their own."""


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


def apply_distant_clocks(scene: Scene, arguments: Arguments, dates: list[Reading], clocks: list[Clock]) -> None:
    page = scene.page
    dates = [reading for reading in dates if not reading.is_vague and not page.block_at(reading.start).name]
    if not dates:
        return
    starts = [reading.start for reading in dates]
    general, undated = [], []
    for clock in clocks:
        if scene.within(WORDS.negation, Span(clock.start - _REACH_OF_NEGATION, clock.start)):
            continue
        if _is_cued(scene, arguments, "general", _with_wrapped_start(page, _sentence(page, clock), clock)):
            general.append(clock)
        elif clock.needs_support:
            continue
        elif owner := _owner_in_line(page, dates, starts, clock):
            owner.borrow_clock(clock)
        else:
            undated.append(clock)
    if "general" not in arguments and "heading" not in arguments:
        return
    _apply_column_headers(page, dates, undated)
    for clock in undated:
        block = page.block_at(clock.start)
        if clock.until is None and _is_cued(scene, arguments, "heading", _near(block, clock)):
            general.append(clock)
    _apply_lone_clocks(page, dates, starts, [clock for clock in undated if clock.zone and clock.until is None])
    _apply_nearest(dates, sorted(general, key=lambda clock: clock.start))


def _is_cued(scene: Scene, arguments: Arguments, name: str, span: Span) -> bool:
    return name in arguments and bool(scene.within(arguments[name], span))


def _near(block: Span, clock: Clock) -> Span:
    return Span(max(block.start, clock.start - _REACH), min(block.end, clock.end + _REACH))


def _sentence(page: Page, clock: Clock) -> Span:
    near = _near(page.block_at(clock.start), clock)
    starts = [stop.end() for stop in _SENTENCE_END.finditer(page.text, near.start, clock.start + 1)]
    end = _SENTENCE_END.search(page.text, clock.end - 1, near.end)
    return Span(starts[-1] if starts else near.start, end.start() if end else near.end)


def _with_wrapped_start(page: Page, sentence: Span, clock: Clock) -> Span:
    """A clock that opens its line may end a sentence which the line above began."""
    is_wrapped = page.text[max(clock.start - 2, 0) : clock.start].removesuffix("\n").isalpha()
    if page.block_at(clock.start).start != clock.start or not is_wrapped:
        return sentence
    return Span(_near(page.block_at(clock.start - 1), clock).start, sentence.end)


def _owner_in_line(page: Page, dates: list[Reading], starts: list[int], clock: Clock) -> Reading | None:
    """The nearest date of the same sentence; or, for a clock that is a sentence of its own, the date before it."""
    sentence = _sentence(page, clock)
    index = bisect_right(starts, clock.start)
    before = dates[index - 1] if index else None
    after = dates[index] if index < len(dates) else None
    if before and before.end > sentence.start:
        is_label_of_next = after and after.start < sentence.end and after.start - clock.end < clock.start - before.end
        return after if is_label_of_next else before
    if after and after.start < sentence.end:
        return after
    is_afterthought = before and before.end > _near(page.block_at(clock.start), clock).start and clock.zone
    return before if is_afterthought else None


def _apply_column_headers(page: Page, dates: list[Reading], clocks: list[Clock]) -> None:
    starts = [clock.start for clock in clocks]
    for reading in dates if clocks else ():
        if header := column_header(page.block_at(reading.start), reading.start):
            for clock in clocks[bisect_left(starts, header.start) : bisect_left(starts, header.end)]:
                reading.borrow_clock(clock)


def _apply_lone_clocks(page: Page, dates: list[Reading], starts: list[int], clocks: list[Clock]) -> None:
    """A clock on a line of its own serves the dated lines next to it, up to the next such clock."""
    lone = [clock for clock in clocks if _stands_alone(page, clock)]
    cuts = [0, *(bisect_right(starts, clock.start) for clock in lone), len(dates)]
    for number, clock in enumerate(lone):
        line = page.index_at(clock.start)
        above = _run(page, line, dates[cuts[number] : cuts[number + 1]][::-1])
        below = _run(page, line, dates[cuts[number + 1] : cuts[number + 2]])
        is_footnote = above and page.index_at(above[0].end - 1) == line - 1
        # Between two runs, it belongs to the one that the markup ties it to, or else to the one above.
        side = above if is_footnote and page.blocks[line].role != Role.HEADING else below
        for reading in _in_same_card(page, line, above + below) or side:
            reading.borrow_clock(clock)


def _in_same_card(page: Page, line: int, dates: list[Reading]) -> list[Reading]:
    """The dates that share an element with the line, where others do not."""
    closeness = [page.closeness(line, page.index_at(reading.start)) for reading in dates]
    most = max(closeness, default=0)
    closest = [reading for reading, own in zip(dates, closeness, strict=True) if own == most]
    return closest if len(closest) < len(dates) else []


def _stands_alone(page: Page, clock: Clock) -> bool:
    block = page.block_at(clock.start)
    if block.end - block.start > _LONGEST_LONE_LINE or block.name:
        return False
    around = page.text[block.start : clock.start] + " " + page.text[clock.end : block.end]
    return len(WORD.findall(around)) <= _MOST_WORDS_BESIDE_LONE_CLOCK


def _run(page: Page, line: int, dates: Sequence[Reading]) -> list[Reading]:
    """The first of the dates, for as long as each lies close to the one before."""
    run = []
    for reading in dates:
        own_line = page.index_at(reading.start)
        if abs(own_line - line) > _MOST_BLOCKS_BETWEEN_DATES + 1:
            break
        run.append(reading)
        line = own_line
    return run


def _apply_nearest(dates: list[Reading], clocks: list[Clock]) -> None:
    """Zones first, so that a general hour is not given to a date in another zone."""
    for kind in ([clock for clock in clocks if clock.zone], [clock for clock in clocks if clock.time is not None]):
        starts = [clock.start for clock in kind]
        for reading in dates if kind else ():
            index = bisect_right(starts, reading.start)
            around = kind[max(index - 1, 0) : index + 1]
            distances = [abs(clock.start - reading.start) for clock in around]
            reading.borrow_clock(around[distances.index(min(distances))])
