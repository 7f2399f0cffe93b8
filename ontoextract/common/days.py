"""When a day that has no time zone is over."""

from datetime import date, datetime, time, timedelta, timezone

LAST_ZONE = timezone(timedelta(hours=-12))
"""The zone in which each day ends last."""


def end_of_day_everywhere(day: date) -> datetime:
    """Return the last second at which it is still this day somewhere."""
    return datetime.combine(day, time(23, 59, 59), LAST_ZONE)
