"""Mark the dates that open their lines, and the lists of them that go back in time, as news and logs do."""

from collections.abc import Iterator
from itertools import pairwise

from ontoextract.page.model import Page, Role
from ontoextract.recognizers.dates.date_values import DateExpression, nearest_year

_MAX_LINES_BETWEEN_STAMPS = 3
_MIN_STEPS_BACK = 2
_STEPS_BACK_PER_STEP_FORWARD = 3


def mark_stamps(page: Page, dates: list[DateExpression]) -> None:
    """Set `opens_line` and `is_newest_first` on each date."""
    for expression in dates:
        before = range(expression.start - 1, page.block_at(expression.start).start - 1, -1)
        expression.opens_line = not any(page.text[offset].isalnum() for offset in before)
    # A struck date below its successor goes back in time too, but is no stamp.
    stamps = [expression for expression in dates if expression.opens_line and not expression.is_struck]
    for run in _runs(page, stamps):
        steps = [_days_between(one, other) for one, other in pairwise(run)]
        back, forward = sum(step < 0 for step in steps), sum(step > 0 for step in steps)
        for expression in run:
            expression.is_newest_first = back >= max(_MIN_STEPS_BACK, _STEPS_BACK_PER_STEP_FORWARD * forward)


def _runs(page: Page, stamps: list[DateExpression]) -> Iterator[list[DateExpression]]:
    """Split the stamps where a heading or several other lines part them."""
    run = stamps[:1]
    for previous, stamp in pairwise(stamps):
        between = page.blocks[page.index_at(previous.start) + 1 : page.index_at(stamp.start)]
        if len(between) > _MAX_LINES_BETWEEN_STAMPS or any(block.role == Role.HEADING for block in between):
            yield run
            run = []
        run.append(stamp)
    yield run


def _days_between(one: DateExpression, other: DateExpression) -> int:
    """Count the days from one date to the other. Without both years, they are taken to be as near as possible."""
    first, second = one.last, other.last
    if first.year is None or second.year is None:
        first = first.in_year(first.as_date.year)
        second = second.in_year(nearest_year(second, first))
    return (second.as_date - first.as_date).days
