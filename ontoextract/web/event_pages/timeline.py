"""Lays out the front page's chart of the next deadlines. A position is a percentage of the chart's width."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from ontoextract.events.event import Deadline, Event

MAX_TIMELINE_ROWS = 10
_MIN_SPAN = timedelta(days=90)
_MAX_TIME_TO_DEADLINE = timedelta(days=365)
_RIGHT_MARGIN_FACTOR = 1.2
_MAX_MONTH_LABELS = 7


@dataclass(frozen=True)
class Timeline:
    """A chart that starts today, with a row for each event."""

    months: list[tuple[float, str]]
    """The position and label of the first day of each month. Some labels are empty, to leave room."""
    rows: list[tuple[Event, list[tuple[float, Deadline]]]]
    """Each event, with the position of each of its coming deadlines."""


def build_timeline(events: Iterable[Event], now: datetime) -> Timeline | None:
    """Return the timeline of the calls that close first, or None if none closes within a year."""
    today = now.date()
    closing: list[tuple[Deadline, Event]] = []
    for event in events:
        deadline = event.next_deadline(now)
        if deadline and deadline.date - today <= _MAX_TIME_TO_DEADLINE:
            closing.append((deadline, event))
    if not closing:
        return None
    closing = sorted(closing, key=lambda pair: pair[0].order)[:MAX_TIMELINE_ROWS]
    last_day = max(deadline.date for deadline, _ in closing)
    span = max((last_day - today) * _RIGHT_MARGIN_FACTOR, _MIN_SPAN)

    def position(day: date) -> float:
        return round(100 * max(day - today, timedelta()) / span, 1)

    days = (today + timedelta(days=offset) for offset in range(1, span.days))
    month_starts = [day for day in days if day.day == 1]
    label_step = math.ceil(len(month_starts) / _MAX_MONTH_LABELS)
    months = [(position(day), "" if index % label_step else f"{day:%b}") for index, day in enumerate(month_starts)]
    rows = []
    for _, event in closing:
        coming = (deadline for deadline in event.deadlines if not deadline.has_passed(now))
        rows.append(
            (event, [(position(deadline.date), deadline) for deadline in coming if deadline.date - today <= span])
        )
    return Timeline(months, rows)
