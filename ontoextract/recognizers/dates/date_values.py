"""The values that date recognition works with: days, times, zones and whole date expressions."""

from calendar import monthrange
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta, tzinfo
from typing import NamedTuple

from ontoextract.common.text import Span

TimeOfDay = time

END_OF_DAY = time(23, 59, 59)
END_OF_MONTH = -1
"""A placeholder for a month's last day, which can depend on the year."""
_ANY_LEAP_YEAR = 2000


class WrittenDay(NamedTuple):
    """A day as written. It may lack its year, or not exist in the calendar."""

    year: int | None
    month: int
    day: int

    def in_year(self, year: int) -> "WrittenDay":
        return WrittenDay(year, self.month, self.day)

    @property
    def day_of_month(self) -> int:
        return monthrange(self.year or _ANY_LEAP_YEAR, self.month)[1] if self.day == END_OF_MONTH else self.day

    @property
    def as_date(self) -> date:
        """The day as a `date`, for measuring distances. A day that does not exist overflows into the next month."""
        return date(self.year or _ANY_LEAP_YEAR, self.month, 1) + timedelta(self.day_of_month - 1)

    def __str__(self) -> str:
        return f"{self.year or '-'}-{self.month:02}-{self.day_of_month:02}"


class Duration(NamedTuple):
    """A length of time. It is negative if it counts backwards."""

    months: int = 0
    days: int = 0

    def times(self, factor: int) -> "Duration":
        return Duration(self.months * factor, self.days * factor)

    def after(self, day: WrittenDay) -> WrittenDay:
        """Return the day that lies this much later. A month that is too short gives its last day."""
        start = day.as_date
        year, month = divmod(start.year * 12 + start.month - 1 + self.months, 12)
        end = date(year, month + 1, min(start.day, monthrange(year, month + 1)[1])) + timedelta(self.days)
        return WrittenDay(end.year if day.year else None, end.month, end.day)


class Shift(NamedTuple):
    """How far the day that is meant lies from the one that is written."""

    duration: Duration
    reason: str
    is_revision: bool = False
    """Whether the written day was in force before."""


class TimeZone(NamedTuple):
    """A time zone as written, with its rules."""

    written: str
    rules: tzinfo
    is_ambiguous: bool = False
    """Whether its name has other meanings too."""
    is_guess: bool = False
    """Whether its name stands for several zones, and the page does not settle which."""
    restated: tuple[tuple["TimeZone", TimeOfDay | None], ...] = ()
    """The other zones that the page gives for the same moment, each with its own time if it has one."""

    def offset_on(self, day: date, hour: TimeOfDay = END_OF_DAY) -> timedelta:
        return self.rules.utcoffset(datetime.combine(day, hour)) or timedelta()

    def restated_as(self, other: "TimeZone", hour: TimeOfDay | None = None) -> "TimeZone":
        return self._replace(restated=(*self.restated, (other, hour)))


@dataclass(slots=True)
class ClockTime:
    """A time of day or a range of times, a zone, or both."""

    start: int
    end: int
    time: TimeOfDay | None = None
    until: TimeOfDay | None = None
    zone: TimeZone | None = None
    is_ambiguous: bool = False
    """Whether it could be something else, such as a duration. It then needs a date or cue beside it."""
    is_struck: bool = False


@dataclass(slots=True)
class DateExpression:
    """One date or date range in the text."""

    start: int
    end: int
    first: WrittenDay
    last: WrittenDay
    weekday: int | None = None
    """The stated weekday of the first day, with Monday as 0."""
    time: TimeOfDay | None = None
    zone: TimeZone | None = None
    is_numeric: bool = False
    is_vague: bool = False
    is_month_only: bool = False
    is_struck: bool = False
    only_in_range: bool = False
    """Whether it counts as a date only at one end of a range."""
    replaces: tuple[WrittenDay, ...] = ()
    """The last day of each earlier date that it revises."""
    doubt: str | None = None
    remark: str | None = None
    shift: Shift | None = None
    """Applied last, since the count of days depends on the year."""
    listed: tuple["DateExpression", ...] = ()
    """The single days of a range that is written as a list, such as "5 and 12 May"."""
    label: tuple[Span, ...] = ()
    """Its own label, where several dates and several labels are listed side by side."""
    is_withdrawn: bool = False
    """Whether a placeholder such as "TBA" has replaced it."""
    opens_line: bool = False
    is_newest_first: bool = False
    """Whether it opens one of several lines whose dates go back in time."""

    @property
    def is_range(self) -> bool:
        if self.is_month_only:
            return self.first[:2] != self.last[:2]
        return self.first != self.last

    def fill_time_from(self, other: "DateExpression | ClockTime") -> None:
        """Copy the time and the zone where they are missing. A time in a different zone is not copied.

        A time that is struck out is copied only to a date that is struck out too.
        """
        if isinstance(other, ClockTime) and other.is_struck and not self.is_struck:
            return
        if self.time is None and (self.zone is None or other.zone is None or self.zone.rules == other.zone.rules):
            self.time = other.time
        self.zone = self.zone or other.zone

    def set_year(self, year: int) -> None:
        """Put the first day in this year, and the last day in the next if the range crosses New Year."""
        last_year = year + years_crossed(self.first, self.last)
        self.first, self.last = self.first.in_year(year), self.last.in_year(last_year)


def years_crossed(first: WrittenDay, last: WrittenDay) -> int:
    """Return 1 if a range crosses New Year, and else 0. One that ends just before its start is more likely a typo."""
    return 1 if first.month - last.month > 1 else 0


def nearest_year(day: WrittenDay, other: WrittenDay) -> int:
    """Return the year that puts `day` nearest to `other`, whose year is known."""
    target = other.as_date
    years = (target.year, target.year - 1, target.year + 1)
    return min(years, key=lambda year: abs(day.in_year(year).as_date - target))
