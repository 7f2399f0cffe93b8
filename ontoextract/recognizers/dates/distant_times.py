"""Give dates the times and zones that do not touch them.

These come from the same sentence, a footnote, a column header, a line of their own, or a general statement such as
"all times are UTC".
"""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from ontoextract.common.sentences import sentence_end
from ontoextract.common.text import WORD, Span
from ontoextract.page.model import Page, Role
from ontoextract.rdf.namespaces import WORDS
from ontoextract.recognizers.dates.date_labels import column_header
from ontoextract.recognizers.dates.date_values import ClockTime, DateExpression
from ontoextract.recognizers.dates.time_footnotes import apply_footnotes
from ontoextract.recognizers.scene import Arguments, Scene

_SENTENCE_END = sentence_end()
_MAX_DISTANCE = 160
_MAX_NEGATION_DISTANCE = len(" in ")
_MAX_WORDS_BESIDE_LONE_TIME = 4
_MAX_LONE_LINE_CHARACTERS = 100
_MAX_BLOCKS_BETWEEN_DATES = 2
"""In a run of dated lines, the labels may have lines of their own."""
_LAST_HOUR = 23


def apply_distant_times(
    scene: Scene, arguments: Arguments, dates: list[DateExpression], clocks: list[ClockTime]
) -> None:
    """Fill in the times and zones that dates lack from times that do not touch them."""
    page = scene.page
    dates = [expression for expression in dates if not expression.is_vague and not page.block_at(expression.start).name]
    if not dates:
        return
    starts = [expression.start for expression in dates]
    general, undated, in_notes = [], [], []
    for clock in clocks:
        denials = scene.within(WORDS.negation, _neighbourhood(page.block_at(clock.start), clock))
        if any(0 <= clock.start - denial.end <= _MAX_NEGATION_DISTANCE for denial in denials):
            continue
        sentence = _with_wrapped_start(page, _sentence_around(page, clock), clock)
        owner = _date_in_line(page, dates, starts, clock)
        if _is_unrelated(scene, arguments, sentence, clock, owner):
            continue
        if not owner:
            in_notes.append(clock)
        if _is_cued(scene, arguments, "general", sentence):
            general.append(clock)
        elif clock.is_ambiguous:
            continue
        elif not owner:
            undated.append(clock)
        elif owner.end > sentence.start or not _is_for_something_else(scene, arguments, sentence, clock):
            owner.fill_time_from(clock)
    if "general" in arguments or "heading" in arguments:
        noted = apply_footnotes(page, dates, in_notes)
        _apply_defaults(scene, arguments, dates, [clock for clock in undated if clock.start not in noted], general)


def _apply_defaults(
    scene: Scene, arguments: Arguments, dates: list[DateExpression], undated: list[ClockTime], general: list[ClockTime]
) -> None:
    """Apply the times that are stated for many dates: in a header, on a line of their own, or for the whole page."""
    page, starts = scene.page, [expression.start for expression in dates]
    _apply_column_headers(page, dates, undated)
    for clock in undated:
        block = page.block_at(clock.start)
        if clock.until is None and _is_cued(scene, arguments, "heading", _neighbourhood(block, clock)):
            general.append(clock)
    lone = [
        clock
        for clock in undated
        if clock.zone and clock.until is None and _stands_alone(page, clock)
        if not _is_for_something_else(scene, arguments, page.block_at(clock.start), clock)
    ]
    _apply_lone_clocks(page, dates, starts, lone)
    general.sort(key=lambda clock: clock.start)
    _apply_nearest(dates, _with_contradictions(page, starts, [clock for clock in general if not clock.is_struck]))
    _apply_nearest(dates, [clock for clock in general if clock.is_struck])


def _is_unrelated(
    scene: Scene, arguments: Arguments, sentence: Span, clock: ClockTime, owner: DateExpression | None
) -> bool:
    """Return whether the argument `unrelated` finds words in the time's sentence, and `related` none.

    In a sentence with a date, only the words between the date and the time count.
    """
    if owner and owner.start < sentence.end and owner.end > sentence.start:
        sentence = Span(owner.end, clock.start)
    return _is_cued(scene, arguments, "unrelated", sentence) and not _is_cued(scene, arguments, "related", sentence)


def _is_for_something_else(scene: Scene, arguments: Arguments, span: Span, clock: ClockTime) -> bool:
    """Return whether an hour before the day's last has a subject of its own, as in "Tea is at 16:00 CET"."""
    if "heading" not in arguments or clock.time is None or clock.time.hour == _LAST_HOUR:
        return False
    if any(_is_cued(scene, arguments, name, span) for name in ("heading", "label")):
        return False
    known = [Span(clock.start, clock.end), *scene.within(WORDS.timeLink, span)]
    known += scene.within(WORDS.revisionOrFiller, span)
    words = WORD.finditer(scene.page.text, span.start, span.end)
    return not all(any(part.start <= word.start() < part.end for part in known) for word in words)


def _with_contradictions(page: Page, starts: list[int], clocks: list[ClockTime]) -> list[ClockTime]:
    """Note in each general statement the zone of a neighbouring one, if no date or heading stands between them."""
    noted = [replace(clock) for clock in clocks]
    for one, other in pairwise(clock for clock in noted if clock.zone):
        is_parted = bisect_left(starts, one.start) != bisect_left(starts, other.start) or (
            page.block_at(one.start).heading != page.block_at(other.start).heading
        )
        if one.zone and other.zone and not is_parted and not (one.time and other.time):
            one.zone, other.zone = one.zone.restated_as(other.zone), other.zone.restated_as(one.zone)
    return noted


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


def _apply_lone_clocks(page: Page, dates: list[DateExpression], starts: list[int], lone: list[ClockTime]) -> None:
    """Apply each time on a line of its own to the dated lines next to it, up to the next such time."""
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
