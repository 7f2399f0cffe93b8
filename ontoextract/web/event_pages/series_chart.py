"""Lays out the chart of a series' editions. A position is a percentage of the chart's width."""

import calendar
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date

from ontoextract.events.event import Deadline, Event

_MAX_MONTH_LABELS = 6


@dataclass(frozen=True)
class ChartRow:
    """One edition in the chart."""

    event: Event
    deadlines: list[tuple[float, Deadline]]
    held: tuple[float, float] | None
    """The positions of its first and last day, if they are known."""
    extent: tuple[float, float]
    """The positions of the first and last of all its dates."""


@dataclass(frozen=True)
class SeriesChart:
    """A chart with a row for each edition. The rows share one axis of months, so the series' rhythm shows."""

    months: list[tuple[float, str]]
    """The position and label of the first day of each month. Some labels are empty, to leave room."""
    rows: list[ChartRow]


def year_of(event: Event) -> int | None:
    """Return the year by which an event is known, or else that of its last date."""
    last_day = event.start or event.end or max((deadline.date for deadline in event.deadlines), default=None)
    return event.year or (last_day.year if last_day else None)


def build_series_chart(editions: Iterable[tuple[Event, Sequence[Deadline]]]) -> SeriesChart | None:
    """Return the chart of these editions and deadlines, or None if no edition has a date."""
    dated = [
        (event, deadlines, [_month_in_edition(day, event) for day in days])
        for event, deadlines in editions
        if (days := [*(deadline.date for deadline in deadlines), *_days_held(event)])
    ]
    if not dated:
        return None
    first = math.floor(min(min(months) for _, _, months in dated))
    count = math.floor(max(max(months) for _, _, months in dated)) + 1 - first

    def position(month: float) -> float:
        return round(100 * (month - first) / count, 1)

    rows = []
    for event, deadlines, months in dated:
        positions = [position(month) for month in months]
        held = (positions[len(deadlines)], positions[-1]) if _days_held(event) else None
        marks = list(zip(positions, deadlines, strict=False))
        rows.append(ChartRow(event, marks, held, (min(positions), max(positions))))
    label_step = math.ceil(count / _MAX_MONTH_LABELS)
    labels = [
        (position(first + index), "" if index % label_step else calendar.month_abbr[(first + index) % 12 + 1])
        for index in range(count)
    ]
    return SeriesChart(labels, rows)


def _days_held(event: Event) -> list[date]:
    return [day for day in (event.start, event.end) if day]


def _month_in_edition(day: date, event: Event) -> float:
    """Return the months from the start of an edition's year to a day. They are negative in the year before."""
    years = day.year - (year_of(event) or day.year)
    return 12 * years + day.month - 1 + (day.day - 0.5) / calendar.monthrange(day.year, day.month)[1]
