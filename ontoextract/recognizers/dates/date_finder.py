"""The recognizers for dates and times, and the facets and traits of their data."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import MAXYEAR, date, datetime, time

from pyoxigraph import Literal

from ontoextract.common.text import Span
from ontoextract.rdf.namespaces import WORDS, XSD
from ontoextract.recognizers.dates.counted_dates import apply_durations
from ontoextract.recognizers.dates.date_chains import collapse_revisions, join_ranges, mark_withdrawn
from ontoextract.recognizers.dates.date_grammar import read_dates
from ontoextract.recognizers.dates.date_labels import DateLabels, pair_with_labels
from ontoextract.recognizers.dates.date_language import AND, DASH, UNTIL
from ontoextract.recognizers.dates.date_stamps import mark_stamps
from ontoextract.recognizers.dates.date_tokens import DAY, DOTTED_TIME, DateToken, DateTokens
from ontoextract.recognizers.dates.date_values import (
    END_OF_DAY,
    ClockTime,
    DateExpression,
    WrittenDay,
    nearest_year,
    years_crossed,
)
from ontoextract.recognizers.dates.distant_times import apply_distant_times
from ontoextract.recognizers.dates.times_of_day import attach_adjacent_times, read_times
from ontoextract.recognizers.dates.zone_caveats import zone_caveats
from ontoextract.recognizers.scene import Arguments, Datum, Scene, Side, Value
from ontoextract.recognizers.signatures import Signature
from ontoextract.recognizers.span_tools import drop_overlapping

_FIRST_MORNING_HOUR = 8
_MAX_HOURS_TO_AMBIGUOUS_END = 4
_MAX_BETWEEN_DISTANCE = 10
_DASH_AT_WRAP = re.compile(r" ?[-–] ?\n")

_LONG_RANGE_DAYS = 14
_MAX_WEEKDAY_DISTANCE_DAYS = 400
_MIN_YEAR = 1000

_TIME_FACETS = {"end": "The end of a range such as `3-5pm`, as `HH:MM`.", "zone": "The time zone, as written."}

_Facets = dict[str, Value | tuple[Value, ...]]


@Signature(
    "Dates, ranges of days, and chains of revised dates. The value is the last day, an `xsd:date`.",
    optional={
        "general": 'Words that announce a time or zone for many dates, such as "all dates are".',
        "heading": "Words of a line whose time or zone holds for the dates below it.",
        "label": "Words that say what a date is for.",
        "subject": "Those words of a label that tell it from other labels.",
        "due": "Those that say that something is due.",
        "singleDay": "Those that name what else cannot last for days.",
        "unrelated": 'Words that show a sentence\'s time to be for something else, such as "sessions start".',
        "related": "Words that overrule `unrelated` in their sentence.",
    },
    facets={
        "firstDay": "The first day, an `xsd:date`.",
        "lastDay": "The last day, an `xsd:date`.",
        "opens": "The first day, of a range only.",
        "year": "The year of the first day.",
        "approximate": "True for a vague date.",
        "replaces": "The last day of each date that this one revises.",
        "time": "The time of day, an `xsd:time`.",
        "zone": "The time zone, as written.",
        "offset": "The zone's offset on the last day, where a zone is stated.",
        "instant": "The last day with its time and offset, an `xsd:dateTime`, where a zone is stated.",
        "timeInferred": "True where a zone has no hour. The instant is then at 23:59:59.",
    },
    traits={
        "range": "It is a range of days.",
        "long": "It is a range of over 14 days.",
        "yearless": "The page leaves out its year.",
        "numeric": "It is written in figures alone.",
        "vague": 'It names no exact day, as "early May" does.',
        "monthOnly": "It is a whole month.",
        "struck": "The date in force is struck out.",
        "revised": "It replaces another date.",
        "advanced": "It replaces a later date.",
        "withdrawn": 'It is struck out, and replaced by a placeholder such as "TBA".',
        "counted": 'It is counted from another date, as "two weeks later" is.',
        "timed": "It has a time or a zone.",
        "weekday": "Its weekday is written.",
        "opensLine": "It opens its line.",
        "newestFirst": "It opens one of several lines that go back in time, as news does.",
    },
)
def find_dates(scene: Scene, arguments: Arguments) -> list[Datum]:
    tokens = DateTokens(scene)
    dates = read_dates(tokens)
    unattached = attach_adjacent_times(tokens, dates, read_times(tokens, dates))
    labels = DateLabels(tokens, arguments)
    dates = collapse_revisions(tokens, join_ranges(labels, pair_with_labels(labels, dates)), arguments.get("label"))
    mark_withdrawn(labels, dates)
    apply_distant_times(scene, arguments, dates, unattached)
    mark_stamps(scene.page, dates)
    return [_date_datum(expression) for expression in apply_durations(labels, dates)]


@Signature(
    "Times of day, and ranges of them. The value is the start, as `HH:MM`.",
    facets=_TIME_FACETS,
)
def find_times(scene: Scene, arguments: Arguments) -> Iterator[Datum]:
    tokens = DateTokens(scene)
    for clock in read_times(tokens, read_dates(tokens)):
        if clock.time is not None:
            facets = {"value": f"{clock.time:%H:%M}"}
            if clock.until is not None:
                facets["end"] = f"{clock.until:%H:%M}"
            if clock.zone is not None:
                facets["zone"] = clock.zone.written
            yield Datum(clock.start, clock.end, facets)


@Signature(
    "Times of things that happen by day, as `HH:MM`: a bare `3:30` is 15:30, and `noon to 1` ends at 13:00.",
    facets=_TIME_FACETS,
    traits={
        "range": "It has an end.",
        "bare": 'It has no leading zero, and no mark such as "p.m.".',
        "vague": "It could be a plain number.",
    },
)
def find_daytimes(scene: Scene, _: Arguments) -> Iterator[Datum]:
    """An hour before eight, with neither "a.m." nor a leading zero, is taken to be in the afternoon."""
    tokens = DateTokens(scene)
    marked = {token.end for token in tokens.items if token.is_marked}
    for begins, clock in _time_ranges(tokens):
        is_bare = scene.page.text[clock.start] != "0" and marked.isdisjoint(range(clock.start + 1, clock.end + 1))
        if is_bare and 0 < begins.hour < _FIRST_MORNING_HOUR:
            begins = _in_afternoon(begins)
        facets = {"value": f"{begins:%H:%M}"}
        if (ends := clock.until) is not None:
            ends = _in_afternoon(ends) if ends < begins and ends.hour < 12 else ends
            if ends > begins:
                facets["end"] = f"{ends:%H:%M}"
        if clock.zone is not None:
            facets["zone"] = clock.zone.written
        traits = {"range": "end" in facets, "bare": is_bare, "vague": clock.is_ambiguous}
        yield Datum(clock.start, clock.end, facets, traits)


def _time_ranges(tokens: DateTokens) -> list[tuple[time, ClockTime]]:
    """Return each time or range of times with its start.

    Either end of a range may be a word or a plain number, as in "noon to 1". A plain number alone is no time.
    """
    dates = read_dates(tokens)
    clocks = [clock for clock in read_times(tokens, dates) if clock.time is not None]
    numbers = {Span(token.start, token.end): hour for token in tokens.items if (hour := _possible_hour(token))}
    taken = [Span(expression.start, expression.end) for expression in dates]
    taken += [Span(clock.start, clock.end) for clock in clocks]
    taken.sort(key=lambda span: span.start)
    plain_numbers = [
        ClockTime(span.start, span.end, time=numbers[span], is_ambiguous=True)
        for span in drop_overlapping(taken, list(numbers))
    ]
    plain_number_starts = {clock.start for clock in plain_numbers}
    joined: list[ClockTime] = []
    for clock in sorted([*clocks, *plain_numbers], key=lambda clock: clock.start):
        if joined and _ends_range(tokens, joined[-1], clock):
            last = joined[-1]
            last.until, last.end, last.zone = clock.time, clock.end, last.zone or clock.zone
        else:
            joined.append(clock)
    return [
        (clock.time, clock)
        for clock in joined
        if clock.time is not None and (clock.until or clock.start not in plain_number_starts)
    ]


def _possible_hour(token: DateToken) -> time | None:
    """Return the time that a plain number could mean."""
    if token.kind == DAY and token.value <= 12 and not token.is_marked:
        return time(token.value)
    return token.value if token.kind == DOTTED_TIME else None


def _ends_range(tokens: DateTokens, opening: ClockTime, clock: ClockTime) -> bool:
    """Return whether `clock` ends a range that `opening` starts."""
    if opening.time is None or clock.time is None or opening.until or clock.until:
        return False
    hours = (clock.time.hour - opening.time.hour) % 12
    if (opening.is_ambiguous or clock.is_ambiguous) and hours > _MAX_HOURS_TO_AMBIGUOUS_END:
        return False
    connector = tokens.connector(opening.end, clock.start)
    if connector == AND:
        return tokens.follows_concept(opening.start, WORDS.between, _MAX_BETWEEN_DISTANCE)
    return connector in (DASH, UNTIL) or bool(_DASH_AT_WRAP.fullmatch(tokens.page.text, opening.end, clock.start))


def _in_afternoon(hour: time) -> time:
    return hour.replace(hour=hour.hour + 12)


def _date_datum(expression: DateExpression) -> Datum:
    """Return the datum for a date. One without a year has no day facets until it is anchored."""
    if expression.last.year is None:
        facets = _clock_facets(expression)
        if expression.is_vague:
            facets["approximate"] = True
        traits = _traits(expression, is_yearless=True)
        return Datum(
            expression.start,
            expression.end,
            facets,
            traits,
            expression.doubt,
            _Yearless(expression),
            label=expression.label,
        )
    return _complete_datum(expression, is_yearless=False)


def _complete_datum(expression: DateExpression, is_yearless: bool) -> Datum:
    is_odd = expression.weekday not in (None, expression.first.as_date.weekday()) and not expression.replaces
    remark = f"names a weekday on which {expression.first} does not fall" if is_odd else expression.remark
    if shift := expression.shift:
        day = shift.duration.after(expression.last)
        replaces = (expression.last,) if shift.is_revision else ()
        expression, remark = replace(expression, first=day, last=day, replaces=replaces), f"{shift.reason}: {day}"
    if any(old.year is None for old in expression.replaces):
        dated = tuple(old.in_year(old.year or nearest_year(old, expression.last)) for old in expression.replaces)
        expression = replace(expression, replaces=dated)
    traits = _traits(expression, is_yearless)
    datum = Datum(expression.start, expression.end, _facets(expression), traits, expression.doubt, remark=remark)
    if expression.doubt or remark:
        odd_kind = "computed-date" if shift else "wrong-weekday" if is_odd else None
        datum.warning_kind = odd_kind if odd_kind and not expression.doubt else "ambiguous-date"
    datum.caveats = tuple(zone_caveats(expression))
    datum.label = expression.label
    return datum


@dataclass(frozen=True)
class _Yearless:
    """A date without a year, which implements `Unanchored`. A stated weekday may decide between two years."""

    expression: DateExpression
    _by_year: dict[int, Datum] = field(default_factory=dict, compare=False)

    def anchored(self, day: date, side: Side) -> Datum:
        day = min(max(day, date(_MIN_YEAR, 1, 1)), date(MAXYEAR - 5, 1, 1))
        written = self.expression
        crossed = years_crossed(written.first, written.last)
        firsts = {year: written.first.in_year(year).as_date for year in range(day.year - 2, day.year + 2)}
        years = sorted(firsts, key=lambda year: abs(firsts[year] - day))
        if side == "before":
            years = [year for year in years if firsts[year] <= day]
        elif side == "after":
            years = [year for year in years if written.last.in_year(year + crossed).as_date >= day]
        year = next((year for year in years[:2] if _fits_weekday(firsts[year], written.weekday, day)), years[0])
        if year not in self._by_year:
            expression = replace(written)
            expression.set_year(year)
            self._by_year[year] = _complete_datum(expression, is_yearless=True)
        return self._by_year[year]


def _fits_weekday(day: date, weekday: int | None, anchor: date) -> bool:
    return day.weekday() == weekday and abs((day - anchor).days) <= _MAX_WEEKDAY_DISTANCE_DAYS


def _literal(day: WrittenDay) -> Literal:
    return Literal(str(day), datatype=XSD.date)


def _facets(expression: DateExpression) -> _Facets:
    first, last = _literal(expression.first), _literal(expression.last)
    facets: _Facets = {"firstDay": first, "lastDay": last, "value": last, "year": expression.first.as_date.year}
    if expression.is_range:
        facets["opens"] = first
    if expression.is_vague:
        facets["approximate"] = True
    if expression.replaces:
        facets["replaces"] = tuple(map(_literal, expression.replaces))
    if expression.zone:
        hour = END_OF_DAY if expression.time is None else expression.time
        offset = f"{datetime.combine(expression.last.as_date, hour, expression.zone.rules):%z}"
        facets["offset"] = offset = f"{offset[:3]}:{offset[3:5]}"
        facets["instant"] = Literal(f"{expression.last}T{hour}{offset}", datatype=XSD.dateTime)
        if expression.time is None:
            facets["timeInferred"] = True
    return facets | _clock_facets(expression)


def _clock_facets(expression: DateExpression) -> _Facets:
    facets: _Facets = {}
    if expression.time is not None:
        facets["time"] = Literal(str(expression.time), datatype=XSD.time)
    if expression.zone:
        facets["zone"] = expression.zone.written
    return facets


def _traits(expression: DateExpression, is_yearless: bool) -> dict[str, float]:
    days = (expression.last.as_date - expression.first.as_date).days if expression.is_range else 0
    traits = {
        "range": expression.is_range,
        "long": (days % 366 if is_yearless else days) > _LONG_RANGE_DAYS,
        "yearless": is_yearless,
        "numeric": expression.is_numeric,
        "vague": expression.is_vague,
        "monthOnly": expression.is_month_only,
        "struck": expression.is_struck,
        "withdrawn": expression.is_withdrawn,
        "counted": expression.shift is not None and not expression.shift.is_revision,
        "advanced": any(old.as_date > expression.last.as_date for old in expression.replaces),
        "revised": bool(expression.replaces),
        "timed": expression.time is not None or expression.zone is not None,
        "weekday": expression.weekday is not None,
        "opensLine": expression.opens_line,
        "newestFirst": expression.is_newest_first,
    }
    return {trait: 1.0 for trait, holds in traits.items() if holds}
