"""The picture of the coming deadlines, in shares of its width."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from ontoextract.events.event import Deadline, Event

MOST_LANES = 10
_SHORTEST, _LONGEST = timedelta(days=90), timedelta(days=365)
_MOST_MONTH_NAMES = 7


@dataclass(frozen=True)
class Timeline:
    months: list[tuple[float, str]]
    lanes: list[tuple[Event, list[tuple[float, Deadline]]]]


def timeline(events: Iterable[Event], now: datetime) -> Timeline | None:
    """Of the calls that close first, within a year."""
    today = now.date()
    closing = [(due.date, event) for event in events if (due := event.next_deadline(now))]
    closing = sorted((it for it in closing if it[0] - today <= _LONGEST), key=lambda it: it[0])[:MOST_LANES]
    if not closing:
        return None
    span = max((closing[-1][0] - today) * 1.2, _SHORTEST)

    def share(day: date) -> float:
        return round(100 * max(day - today, timedelta()) / span, 1)

    firsts = [day for number in range(1, span.days) if (day := today + timedelta(days=number)).day == 1]
    step = -(-len(firsts) // _MOST_MONTH_NAMES)
    months = [(share(day), "" if place % step else f"{day:%b}") for place, day in enumerate(firsts)]
    lanes = [
        (event, [(share(it.date), it) for it in event.deadlines if not it.has_passed(now) and it.date - today <= span])
        for _, event in closing
    ]
    return Timeline(months, lanes)
