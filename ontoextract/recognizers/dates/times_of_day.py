"""Read times of day with their zones, and give them to the dates that they apply to.

A time applies to a date that it touches, or else from a distance: from the same sentence, a column header, a line of
its own, or a general statement such as "all times are UTC".
"""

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
from ontoextract.recognizers.dates.date_tokens import DAY, TIME, DateToken, DateTokens
from ontoextract.recognizers.dates.date_values import ClockTime, DateExpression, TimeZone
from ontoextract.recognizers.scene import Arguments, Scene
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

_SENTENCE_END = sentence_end()
_MAX_DISTANCE = 160
_MAX_NEGATION_DISTANCE = len("not in ")
_MAX_WORDS_BESIDE_LONE_TIME = 4
_MAX_LONE_LINE_CHARACTERS = 100
_MAX_BLOCKS_BETWEEN_DATES = 2
"""In a run of dated lines, the labels may have lines of their own."""


def read_times(tokens: DateTokens, dates: list[DateExpression]) -> list[ClockTime]:
    """Return the times and zones in the order of the text. The day of a date never starts a range of times."""
    starts = [expression.start for expression in dates]
    clocks = []
    position = 0
    while match := _CLOCK.search(tokens.symbols, position):
        first = tokens.matched(match)[0]
        index = bisect_right(starts, first.start) - 1
        if first.kind == DAY and index >= 0 and first.start < dates[index].end:
            position = match.start() + 2
        else:
            clocks.append(_parse_clock(tokens, match))
            position = match.end()
    return clocks


def _parse_clock(tokens: DateTokens, match: re.Match[str]) -> ClockTime:
    matched = tokens.matched(match)
    start = matched[0].start
    clock = ClockTime(start, include_closing_bracket(tokens.page.text, start, matched[-1].end))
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
    return next((zone for zone in zones if not zone.is_ambiguous), zones[0])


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
    for clock in clocks:
        index = bisect_right(starts, clock.start)
        before = dates[index - 1] if index else None
        after = dates[index] if index < len(dates) else None
        if before and _belongs_to_previous(tokens, before, clock, after):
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


def apply_distant_times(
    scene: Scene, arguments: Arguments, dates: list[DateExpression], clocks: list[ClockTime]
) -> None:
    """Fill in the times and zones that dates lack from times that do not touch them."""
    page = scene.page
    dates = [expression for expression in dates if not expression.is_vague and not page.block_at(expression.start).name]
    if not dates:
        return
    starts = [expression.start for expression in dates]
    general, undated = [], []
    for clock in clocks:
        if scene.within(WORDS.negation, Span(clock.start - _MAX_NEGATION_DISTANCE, clock.start)):
            continue
        if _is_cued(scene, arguments, "general", _with_wrapped_start(page, _sentence_around(page, clock), clock)):
            general.append(clock)
        elif clock.is_ambiguous:
            continue
        elif owner := _date_in_line(page, dates, starts, clock):
            owner.fill_time_from(clock)
        else:
            undated.append(clock)
    if "general" not in arguments and "heading" not in arguments:
        return
    _apply_column_headers(page, dates, undated)
    for clock in undated:
        block = page.block_at(clock.start)
        if clock.until is None and _is_cued(scene, arguments, "heading", _neighbourhood(block, clock)):
            general.append(clock)
    _apply_lone_clocks(page, dates, starts, [clock for clock in undated if clock.zone and clock.until is None])
    _apply_nearest(dates, sorted(general, key=lambda clock: clock.start))


def _is_cued(scene: Scene, arguments: Arguments, name: str, span: Span) -> bool:
    """Return whether the argument of this name finds anything in the span."""
    return name in arguments and bool(scene.within(arguments[name], span))


def _neighbourhood(block: Span, clock: ClockTime) -> Span:
    """Return the part of the block that is close to the time."""
    return Span(max(block.start, clock.start - _MAX_DISTANCE), min(block.end, clock.end + _MAX_DISTANCE))


def _sentence_around(page: Page, clock: ClockTime) -> Span:
    near = _neighbourhood(page.block_at(clock.start), clock)
    starts = [stop.end() for stop in _SENTENCE_END.finditer(page.text, near.start, clock.start + 1)]
    end = _SENTENCE_END.search(page.text, clock.end - 1, near.end)
    return Span(starts[-1] if starts else near.start, end.start() if end else near.end)


def _with_wrapped_start(page: Page, sentence: Span, clock: ClockTime) -> Span:
    """Extend the sentence over the line above if the time opens its line in mid-sentence."""
    is_wrapped = page.text[max(clock.start - 2, 0) : clock.start].removesuffix("\n").isalpha()
    if page.block_at(clock.start).start != clock.start or not is_wrapped:
        return sentence
    return Span(_neighbourhood(page.block_at(clock.start - 1), clock).start, sentence.end)


def _date_in_line(
    page: Page, dates: list[DateExpression], starts: list[int], clock: ClockTime
) -> DateExpression | None:
    """Return the nearest date in the sentence or, for a zone in a sentence of its own, the date before it."""
    sentence = _sentence_around(page, clock)
    index = bisect_right(starts, clock.start)
    before = dates[index - 1] if index else None
    after = dates[index] if index < len(dates) else None
    if before and before.end > sentence.start:
        is_label_of_next = after and after.start < sentence.end and after.start - clock.end < clock.start - before.end
        return after if is_label_of_next else before
    if after and after.start < sentence.end:
        return after
    is_afterthought = before and before.end > _neighbourhood(page.block_at(clock.start), clock).start and clock.zone
    return before if is_afterthought else None


def _apply_column_headers(page: Page, dates: list[DateExpression], clocks: list[ClockTime]) -> None:
    if not clocks:
        return
    starts = [clock.start for clock in clocks]
    for expression in dates:
        if header := column_header(page.block_at(expression.start), expression.start):
            for clock in clocks[bisect_left(starts, header.start) : bisect_left(starts, header.end)]:
                expression.fill_time_from(clock)


def _apply_lone_clocks(page: Page, dates: list[DateExpression], starts: list[int], clocks: list[ClockTime]) -> None:
    """Apply each time on a line of its own to the dated lines next to it, up to the next such time."""
    lone = [clock for clock in clocks if _stands_alone(page, clock)]
    cuts = [0, *(bisect_right(starts, clock.start) for clock in lone), len(dates)]
    for number, clock in enumerate(lone):
        line = page.index_at(clock.start)
        above = _contiguous_dates(page, line, dates[cuts[number] : cuts[number + 1]][::-1])
        below = _contiguous_dates(page, line, dates[cuts[number + 1] : cuts[number + 2]])
        is_footnote = above and page.index_at(above[0].end - 1) == line - 1
        # Between two runs, it belongs to the one that the markup ties it to, or else to the one above.
        side = above if is_footnote and page.blocks[line].role != Role.HEADING else below
        for expression in _in_same_card(page, line, above + below) or side:
            expression.fill_time_from(clock)


def _in_same_card(page: Page, line: int, dates: list[DateExpression]) -> list[DateExpression]:
    """Return the dates that share more elements with the line than the others do, if there are any."""
    closeness = [page.closeness(line, page.index_at(expression.start)) for expression in dates]
    highest = max(closeness, default=0)
    closest = [expression for expression, own in zip(dates, closeness, strict=True) if own == highest]
    return closest if len(closest) < len(dates) else []


def _stands_alone(page: Page, clock: ClockTime) -> bool:
    block = page.block_at(clock.start)
    if block.end - block.start > _MAX_LONE_LINE_CHARACTERS or block.name:
        return False
    around = page.text[block.start : clock.start] + " " + page.text[clock.end : block.end]
    return len(WORD.findall(around)) <= _MAX_WORDS_BESIDE_LONE_TIME


def _contiguous_dates(page: Page, line: int, dates: Sequence[DateExpression]) -> list[DateExpression]:
    """Return the leading dates, for as long as each is within a few lines of the one before."""
    run = []
    for expression in dates:
        own_line = page.index_at(expression.start)
        if abs(own_line - line) > _MAX_BLOCKS_BETWEEN_DATES + 1:
            break
        run.append(expression)
        line = own_line
    return run


def _apply_nearest(dates: list[DateExpression], clocks: list[ClockTime]) -> None:
    """Give each date the nearest zone and time. Zones go first, so that no date gets a time in another zone."""
    for kind in ([clock for clock in clocks if clock.zone], [clock for clock in clocks if clock.time is not None]):
        if not kind:
            continue
        starts = [clock.start for clock in kind]
        for expression in dates:
            index = bisect_right(starts, expression.start)
            around = kind[max(index - 1, 0) : index + 1]
            distances = [abs(clock.start - expression.start) for clock in around]
            expression.fill_time_from(around[distances.index(min(distances))])
