"""Dates, times of day and time zones, in every language that the Turtle has words for."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import MAXYEAR, date, datetime, time

from pyoxigraph import Literal

from ontoextract.common.text import Span
from ontoextract.rdf.namespaces import WORDS, XSD
from ontoextract.recognizers.dates.date_chains import collapse_revisions, join_ranges
from ontoextract.recognizers.dates.date_grammar import read_dates
from ontoextract.recognizers.dates.date_language import AND, DASH, UNTIL
from ontoextract.recognizers.dates.date_tokens import DAY, DOTTED_TIME, Token, Tokens
from ontoextract.recognizers.dates.date_values import END_OF_DAY, Clock, Day, Reading, nearest_year
from ontoextract.recognizers.dates.times_of_day import apply_distant_clocks, attach_adjacent, read_clocks
from ontoextract.recognizers.scene import Arguments, Datum, Scene, Side, Value
from ontoextract.recognizers.span_tools import clear_of

_FIRST_MORNING_HOUR = 8
_MOST_HOURS_TO_LOOSE_END = 4
_REACH_OF_BETWEEN = 10
_DASH_AT_WRAP = re.compile(r" ?[-–] ?\n")

_LONG_RANGE_DAYS = 14
_FURTHEST_BY_WEEKDAY_DAYS = 400
_EARLIEST_YEAR = 1000

Facets = dict[str, Value | tuple[Value, ...]]


def find_dates(scene: Scene, arguments: Arguments) -> list[Datum]:
    """Each date, range or chain of revised dates. The arguments `general` and `heading` announce a default clock."""
    tokens = Tokens(scene)
    dates = read_dates(tokens)
    loose_clocks = attach_adjacent(tokens, dates, read_clocks(tokens, dates))
    dates = collapse_revisions(tokens, join_ranges(tokens, dates))
    apply_distant_clocks(scene, arguments, dates, loose_clocks)
    return [datum_of(reading) for reading in dates]


def find_times(scene: Scene, arguments: Arguments) -> Iterator[Datum]:
    """Each time of day, or stretch between two."""
    tokens = Tokens(scene)
    for clock in read_clocks(tokens, read_dates(tokens)):
        if clock.time is not None:
            facets = {"value": f"{clock.time:%H:%M}"}
            if clock.until is not None:
                facets["end"] = f"{clock.until:%H:%M}"
            if clock.zone is not None:
                facets["zone"] = clock.zone.written
            yield Datum(clock.start, clock.end, facets)


def find_daytimes(scene: Scene, _: Arguments) -> Iterator[Datum]:
    """Each time of day, or stretch between two. An hour before eight with no a.m. or leading zero is after noon."""
    tokens = Tokens(scene)
    marked = {token.end for token in tokens.items if token.is_marked}
    for begins, clock in _stretches(tokens):
        is_bare = scene.page.text[clock.start] != "0" and marked.isdisjoint(range(clock.start + 1, clock.end + 1))
        if is_bare and 0 < begins.hour < _FIRST_MORNING_HOUR:
            begins = _after_noon(begins)
        facets = {"value": f"{begins:%H:%M}"}
        if (ends := clock.until) is not None:
            ends = _after_noon(ends) if ends < begins and ends.hour < 12 else ends
            facets |= {"end": f"{ends:%H:%M}"} if ends > begins else {}
        if clock.zone is not None:
            facets["zone"] = clock.zone.written
        traits = {"range": "end" in facets, "bare": is_bare, "vague": clock.needs_support}
        yield Datum(clock.start, clock.end, facets, traits)


def _stretches(tokens: Tokens) -> list[tuple[time, Clock]]:
    """Either end may be a word or a plain number, as in "noon to 1". A plain number alone is no time."""
    dates = read_dates(tokens)
    clocks = [clock for clock in read_clocks(tokens, dates) if clock.time is not None]
    numbers = {Span(token.start, token.end): hour for token in tokens.items if (hour := _loose_hour(token))}
    taken = [Span(it.start, it.end) for it in dates] + [Span(it.start, it.end) for it in clocks]
    taken.sort(key=lambda span: span.start)
    loose = [
        Clock(span.start, span.end, time=numbers[span], needs_support=True) for span in clear_of(taken, list(numbers))
    ]
    loose_starts = {clock.start for clock in loose}
    joined: list[Clock] = []
    for clock in sorted([*clocks, *loose], key=lambda clock: clock.start):
        if joined and _closes(tokens, joined[-1], clock):
            last = joined[-1]
            last.until, last.end, last.zone = clock.time, clock.end, last.zone or clock.zone
        else:
            joined.append(clock)
    return [(it.time, it) for it in joined if it.time is not None and (it.until or it.start not in loose_starts)]


def _loose_hour(token: Token) -> time | None:
    if token.kind == DAY and token.value <= 12 and not token.is_marked:
        return time(token.value)
    return token.value if token.kind == DOTTED_TIME else None


def _closes(tokens: Tokens, opening: Clock, clock: Clock) -> bool:
    if opening.time is None or clock.time is None or opening.until or clock.until:
        return False
    hours = (clock.time.hour - opening.time.hour) % 12
    if (opening.needs_support or clock.needs_support) and hours > _MOST_HOURS_TO_LOOSE_END:
        return False
    link = tokens.link(opening.end, clock.start)
    if link == AND:
        return tokens.is_announced(opening.start, WORDS.between, _REACH_OF_BETWEEN)
    return link in (DASH, UNTIL) or bool(_DASH_AT_WRAP.fullmatch(tokens.page.text, opening.end, clock.start))


def _after_noon(hour: time) -> time:
    return hour.replace(hour=hour.hour + 12)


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
