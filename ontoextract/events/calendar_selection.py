"""What a filter means for a calendar: which events it keeps, and the name under which subscribers see it."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime

from ontoextract.common.days import end_of_day_everywhere
from ontoextract.events.event import Event
from ontoextract.events.event_filter import EventFilter
from ontoextract.events.formatting import country_name, format_date, format_identifier
from ontoextract.events.search_names import SearchNames


def select_for_calendar(
    event_filter: EventFilter, events: Iterable[Event], now: datetime, names: SearchNames
) -> list[Event]:
    """Return the events that pass the filter. A call counts as open until the last of its event's dates has passed.

    A client deletes whatever leaves a calendar, and authors still need the notification and the event.
    """
    selected = replace(event_filter, is_open=False).select(events, now, names)
    if not event_filter.is_open:
        return selected
    return [event for event in selected if (end := under_way_until(event)) and end >= now]


def under_way_until(event: Event) -> datetime | None:
    """Return when an event leaves the calendars of open calls, or None if it has no call, open or closed."""
    if not event.call_deadlines:
        return None
    days = [end_of_day_everywhere(day) for day in (event.start, event.end) if day]
    return max(days + [deadline.closes for deadline in event.deadlines])


def describe_filter(event_filter: EventFilter) -> str:
    """Return the conditions in words, such as `Workshop · Portugal · still open`, or an empty string."""
    country, first_day, last_day = event_filter.country, event_filter.first_day, event_filter.last_day
    conditions = (
        event_filter.text and f"“{event_filter.text}”",
        event_filter.topic,
        event_filter.area,
        format_identifier(event_filter.type),
        country_name(country.upper()) if len(country) == 2 else country,
        event_filter.rank and f"rank {event_filter.rank}",
        event_filter.tag and f"tag {event_filter.tag}",
        event_filter.dblp and f"dblp {event_filter.dblp}",
        f"from {format_date(first_day)}" if first_day else "",
        f"until {format_date(last_day)}" if last_day else "",
        "still open" if event_filter.is_open else "",
    )
    # A comma would be escaped, and a client that takes X-WR-CALNAME for no text would show the backslash.
    return " · ".join(filter(None, conditions))
