"""Formats an event's values for the calendar, the feed, the trackers and the pages. All text is in English."""

import re
from datetime import date, datetime
from functools import cache
from urllib.parse import quote
from uuid import NAMESPACE_URL, uuid5

from babel import Locale

from ontoextract.common.safe_text import WEB_URL, printable
from ontoextract.events.event import SCI, Deadline, Event

EPOCH = "1970-01-01T00:00:00+00:00"
"""The timestamp of anything that has no history. The clock is not used, so the same store gives the same bytes."""


@cache
def country_name(code: str) -> str:
    """Return the English name for an ISO 3166-1 code, or the code itself if it is unknown."""
    return str(Locale("en").territories.get(code, code))


def format_place(event: Event) -> str:
    """Return `Porto, Portugal`, `Online`, or an empty string."""
    place = ", ".join(filter(None, (event.city, event.country and country_name(event.country))))
    if not place and event.attendance_mode == "online":
        return "Online"
    return place


def format_summary(event: Event) -> str:
    """Return the event's full name, dates and place, as far as they are known."""
    return ", ".join(filter(None, (event.name, format_date_range(event.start, event.end), format_place(event))))


def format_identifier(camel_case: str) -> str:
    """Turn a class name or a record's key into words: `SpecialIssue` becomes `Special issue`."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", camel_case).capitalize()


def format_date(day: date) -> str:
    """Return a date such as `5 Mar 2027`."""
    return f"{day.day} {day:%b %Y}"


def format_date_range(start: date | None, end: date | None) -> str:
    """Return a range such as `14–17 Jun 2027`. If only one end is known, return that date."""
    if not start or not end or start == end:
        day = start or end
        return format_date(day) if day else ""
    if start.year != end.year:
        return f"{format_date(start)} – {format_date(end)}"
    if start.month != end.month:
        return f"{start.day} {start:%b} – {format_date(end)}"
    return f"{start.day}–{format_date(end)}"


def format_time_left(deadline: Deadline, now: datetime) -> str:
    """Return a rough countdown, such as `in 12 days`. `page.js` replaces it with one by the reader's clock."""
    if deadline.has_passed(now):
        return "passed"
    left = deadline.instant - now if deadline.instant else deadline.date - now.date()
    if not deadline.instant and left.days <= 1:
        return {1: "tomorrow", 0: "today"}.get(left.days, "may have closed")
    if left.days > 1:
        return f"in {left.days} days"
    return "within two days" if left.days == 1 else "within a day"


def safe_link(url: str | None) -> str | None:
    """Return an http(s) URL in percent-encoded form, and None for anything else."""
    if not url or not WEB_URL.fullmatch(url):
        return None
    return quote(printable(url), safe="%/:?#[]@!$&'()*+,;=")


def stable_uuid(*parts: str) -> str:
    """Return a UUID that does not depend on the store's base, so that subscribers see no duplicates after a move."""
    return str(uuid5(NAMESPACE_URL, " ".join((SCI.ScientificEvent.value, *parts))))
