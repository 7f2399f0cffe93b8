"""Say what is unsure about a date's zone."""

from collections.abc import Iterator
from datetime import timedelta

from ontoextract.recognizers.dates.date_values import END_OF_DAY, DateExpression, TimeOfDay
from ontoextract.recognizers.scene import Caveat

AMBIGUOUS_ZONE, CONFLICTING_ZONES = "ambiguous-zone", "conflicting-zones"
_MINUTES_IN_DAY = 24 * 60


def zone_caveats(expression: DateExpression) -> Iterator[Caveat]:
    """Yield a caveat for a zone that was guessed, and for each that the page contradicts. The year must be known."""
    if (zone := expression.zone) is None:
        return
    day, hour = expression.last.as_date, END_OF_DAY if expression.time is None else expression.time
    offset = zone.offset_on(day, hour)
    if zone.is_guess:
        message = f'"{zone.written}" can mean several time zones, and the page does not say which'
        yield Caveat(AMBIGUOUS_ZONE, f"{message}: read as {_in_words(offset)}")
    for other, stated in zone.restated:
        other_hour = hour if stated is None else stated
        apart = _minutes(hour, offset) - _minutes(other_hour, other.offset_on(day, other_hour))
        if stated is not None:  # It may fall on another day, and midnight may be written for the minute before.
            apart = min(apart % _MINUTES_IN_DAY, -apart % _MINUTES_IN_DAY)
        if abs(apart) > 1 and not other.is_guess:
            yield Caveat(
                CONFLICTING_ZONES, f'"{zone.written}" and "{other.written}" disagree: read as {_in_words(offset)}'
            )


def _minutes(hour: TimeOfDay, offset: timedelta) -> int:
    return hour.hour * 60 + hour.minute - offset // timedelta(minutes=1)


def _in_words(offset: timedelta) -> str:
    hours, minutes = divmod(abs(offset) // timedelta(minutes=1), 60)
    return f"UTC{'-' if offset < timedelta() else '+'}{hours:02}:{minutes:02}"
