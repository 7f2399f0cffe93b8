"""An event's days and place, in English."""

import re
from datetime import date, datetime
from functools import cache

from babel import Locale

from ontoextract.events.event import Deadline, Event


@cache
def country_name(code: str) -> str:
    return str(Locale("en").territories.get(code, code))


def place_of(event: Event) -> str:
    place = ", ".join(filter(None, (event.city, event.country and country_name(event.country))))
    return place or ("Online" if event.attendance_mode == "online" else "")


def type_name(type_: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", type_).capitalize()


def day_of(day: date) -> str:
    return f"{day.day} {day:%b %Y}"


def days_of(start: date | None, end: date | None) -> str:
    if not start or not end or start == end:
        return day_of(day) if (day := start or end) else ""
    if start.year != end.year:
        return f"{day_of(start)} – {day_of(end)}"
    return f"{start.day}–{day_of(end)}" if start.month == end.month else f"{start.day} {start:%b} – {day_of(end)}"


def time_left(deadline: Deadline, now: datetime) -> str:
    days = (deadline.instant - now if deadline.instant else deadline.date - now.date()).days
    if deadline.has_passed(now):
        return "passed"
    return f"in {days} days" if days > 1 else ("within a day", "within two days")[days]
