"""Dates and clocks while they are being read."""

from calendar import monthrange
from dataclasses import dataclass
from datetime import date, time, timedelta, tzinfo
from typing import NamedTuple

TimeOfDay = time

END_OF_DAY = time(23, 59, 59)
END_OF_MONTH = -1
"""Stands for a month's last day, which depends on the year."""
_ANY_LEAP_YEAR = 2000


class Day(NamedTuple):
    """A day as written: it may lack its year, or not exist."""

    year: int | None
    month: int
    day: int

    def in_year(self, year: int) -> "Day":
        return Day(year, self.month, self.day)

    @property
    def number(self) -> int:
        return monthrange(self.year or _ANY_LEAP_YEAR, self.month)[1] if self.day == END_OF_MONTH else self.day

    @property
    def on_calendar(self) -> date:
        """For measuring distances: a day that does not exist runs over into the next month."""
        return date(self.year or _ANY_LEAP_YEAR, self.month, 1) + timedelta(self.number - 1)

    def __str__(self) -> str:
        return f"{self.year or '-'}-{self.month:02}-{self.number:02}"


class Zone(NamedTuple):
    written: str
    rules: tzinfo
    is_doubtful: bool = False
    """Its name has other meanings too."""


@dataclass(slots=True)
class Clock:
    """A time of day, a zone, or both."""

    start: int
    end: int
    time: TimeOfDay | None = None
    until: TimeOfDay | None = None
    zone: Zone | None = None
    needs_support: bool = False
    """It could be something else, such as a duration, unless a date or a cue stands right beside it."""


@dataclass(slots=True)
class Reading:
    """One date or range in the text."""

    start: int
    end: int
    first: Day
    last: Day
    weekday: int | None = None
    """That of the first day, with Monday as 0."""
    time: TimeOfDay | None = None
    zone: Zone | None = None
    is_numeric: bool = False
    is_vague: bool = False
    is_month_only: bool = False
    is_struck: bool = False
    needs_partner: bool = False
    """It is a date only as one end of a range."""
    replaces: tuple[Day, ...] = ()
    doubt: str | None = None

    @property
    def is_range(self) -> bool:
        if self.is_month_only:
            return self.first[:2] != self.last[:2]
        return self.first != self.last

    def borrow_clock(self, other: "Reading | Clock") -> None:
        """Take what it lacks. An hour in another zone than its own is of no use."""
        if self.time is None and (self.zone is None or other.zone is None or self.zone.rules == other.zone.rules):
            self.time = other.time
        self.zone = self.zone or other.zone

    def set_year(self, year: int) -> None:
        """Put the first day in this year, and the last in the next if the range runs over New Year."""
        self.first, self.last = self.first.in_year(year), self.last.in_year(year + wraps(self.first, self.last))


def wraps(first: Day, last: Day) -> bool:
    """Whether a range runs over New Year. One that ends just before its start is rather a mistake."""
    return first.month - last.month > 1


def nearest_year(day: Day, other: Day) -> int:
    """The year that puts a day nearest to another, which has one."""
    target = other.on_calendar
    years = (target.year, target.year - 1, target.year + 1)
    return min(years, key=lambda year: abs(day.in_year(year).on_calendar - target))
