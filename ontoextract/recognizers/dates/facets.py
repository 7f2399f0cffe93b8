"""A finished reading as a datum, at once or when its year is known."""

from dataclasses import dataclass, replace
from datetime import MAXYEAR, date, datetime

from pyoxigraph import Literal

from ontoextract.rdf.namespaces import XSD
from ontoextract.recognizers.dates.model import END_OF_DAY, Day, Reading, nearest_year
from ontoextract.recognizers.scene import Datum, Side, Value

_LONG_RANGE_DAYS = 14
_FURTHEST_BY_WEEKDAY_DAYS = 400
_EARLIEST_YEAR = 1000

Facets = dict[str, Value | tuple[Value, ...]]


def datum_of(reading: Reading) -> Datum:
    if reading.last.year is None:
        facets = _clock_facets(reading) | ({"approximate": True} if reading.is_vague else {})
        return Datum(reading.start, reading.end, facets, _traits(reading, True), reading.doubt, _Yearless(reading))
    return _complete(reading, is_yearless=False)


def _complete(reading: Reading, is_yearless: bool) -> Datum:
    is_odd = reading.weekday not in (None, reading.first.on_calendar.weekday()) and not reading.replaces
    remark = f"names a weekday on which {reading.first} does not fall" if is_odd else None
    traits = _traits(reading, is_yearless)
    return Datum(reading.start, reading.end, _facets(reading), traits, reading.doubt, remark=remark)


@dataclass(frozen=True)
class _Yearless:
    reading: Reading

    def anchored(self, day: date, side: Side) -> Datum:
        day = min(max(day, date(_EARLIEST_YEAR, 1, 1)), date(MAXYEAR - 5, 1, 1))
        options = sorted(
            (self._in_year(year) for year in range(day.year - 2, day.year + 2)),
            key=lambda option: abs(option.first.on_calendar - day),
        )
        if side == "before":
            options = [option for option in options if option.first.on_calendar <= day]
        elif side == "after":
            options = [option for option in options if option.last.on_calendar >= day]
        reading = next((option for option in options[:2] if _fits_weekday(option, day)), options[0])
        reading.replaces = tuple(old.in_year(nearest_year(old, reading.last)) for old in reading.replaces)
        return _complete(reading, is_yearless=True)

    def _in_year(self, year: int) -> Reading:
        reading = replace(self.reading)
        reading.set_year(year)
        return reading


def _fits_weekday(reading: Reading, anchor: date) -> bool:
    day = reading.first.on_calendar
    return day.weekday() == reading.weekday and abs((day - anchor).days) <= _FURTHEST_BY_WEEKDAY_DAYS


def _literal(day: Day) -> Literal:
    return Literal(str(day), datatype=XSD.date)


def _facets(reading: Reading) -> Facets:
    first, last = _literal(reading.first), _literal(reading.last)
    facets: Facets = {"firstDay": first, "lastDay": last, "value": last, "year": reading.first.on_calendar.year}
    if reading.is_range:
        facets["opens"] = first
    if reading.is_vague:
        facets["approximate"] = True
    if reading.replaces:
        facets["replaces"] = tuple(map(_literal, reading.replaces))
    if reading.zone:
        hour = END_OF_DAY if reading.time is None else reading.time
        offset = f"{datetime.combine(reading.last.on_calendar, hour, reading.zone.rules):%z}"
        facets["offset"] = offset = f"{offset[:3]}:{offset[3:5]}"
        facets["instant"] = Literal(f"{reading.last}T{hour}{offset}", datatype=XSD.dateTime)
        if reading.time is None:
            facets["timeInferred"] = True
    return facets | _clock_facets(reading)


def _clock_facets(reading: Reading) -> Facets:
    facets: Facets = {}
    if reading.time is not None:
        facets["time"] = Literal(str(reading.time), datatype=XSD.time)
    if reading.zone:
        facets["zone"] = reading.zone.written
    return facets


def _traits(reading: Reading, is_yearless: bool) -> dict[str, float]:
    days = (reading.last.on_calendar - reading.first.on_calendar).days if reading.is_range else 0
    holds = {
        "range": reading.is_range,
        "long": (days % 366 if is_yearless else days) > _LONG_RANGE_DAYS,
        "yearless": is_yearless,
        "numeric": reading.is_numeric,
        "vague": reading.is_vague,
        "monthOnly": reading.is_month_only,
        "struck": reading.is_struck,
        "revised": bool(reading.replaces),
        "timed": reading.time is not None or reading.zone is not None,
        "weekday": reading.weekday is not None,
    }
    return {trait: 1.0 for trait, is_so in holds.items() if is_so}
