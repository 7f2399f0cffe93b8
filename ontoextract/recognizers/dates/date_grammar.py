"""The forms of a date, as patterns over the symbols of `tokens` and the links of `language`."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

from ontoextract.recognizers.dates.date_language import ARROW, BRACKET, COMMA, DASH, OF, SPACE, STOP, UNTIL
from ontoextract.recognizers.dates.date_tokens import (
    DAY,
    MONTH,
    NUMERIC,
    PAIR,
    STRUCK_DAY,
    WEEKDAY,
    YEARS,
    Token,
    Tokens,
    full_year,
)
from ontoextract.recognizers.dates.date_values import END_OF_MONTH, Day, Reading
from ontoextract.recognizers.span_tools import close_bracket

DAY_FIRST, MONTH_FIRST, YEAR_FIRST = "dmy", "mdy", "ymd"
_LEAST_MAJORITY = 3
"""How many times the votes for one order must outnumber those for the other."""

_WEEKDAY_BEFORE = r"(?P<weekday>W[ ,.o(-])?"
_WEEKDAY_AFTER = r"(?:\(W(?=-)|[ ,(-]W(?![ ,.o(-][DSMNP]))?"
# A later day has a weekday only if the first has: in "Room 3 - Friday 26 May" there is no range.
_WEEKDAY_AGAIN = r"(?(weekday)(?:W[ ,.o(-])?)"
_TO_NEXT_DAY = rf"(?:(?:\(W)?[-~&>]|/(?=D[ .o]M)|(?<=S)[ ,/(]|(?<!S)[ (](?=S)){_WEEKDAY_AGAIN}"
_DAYS = rf"[DS](?:{_TO_NEXT_DAY}[DS]){{0,12}}"
# A day that a month follows belongs to that month, unless the month has a day of its own.
_NOT_OF_NEXT_MONTH = r"(?![ o.]M(?![ .][DS](?![ o.]M)))"
_DAYS_AFTER_MONTH = rf"[DS](?:{_TO_NEXT_DAY}[DS]{_NOT_OF_NEXT_MONTH}|[,/]D(?=[ ,]Y)){{0,12}}"
_YEAR = r"(?:(?:\(W)?[ ,.o/(|-](?P<year>Y)|[ ,@]T(?:[ (]Z)?[ ,](?P<late_year>Y))"
_FORMS = {
    # 07/9-12/2027, 2027/07/9-12
    "numeric_to_day": r"(?P<numeric>[NP])[-~](?P<last_day>D)(?:(?<=P.D)/(?P<year>Y)|(?<=N.D)(?![ .o]M|[-/.][DYU]))",
    # 9-12/07/2027
    "numeric": rf"(?:(?P<days>{_DAYS})[-~&]{_WEEKDAY_AGAIN})?(?P<numeric>[NP])(?:(?<=P)[ ,o](?P<year>Y))?",
    # 2027/July/09
    "year_first": rf"(?P<year>Y)[ ,./-](?P<month>M)[ ./-](?P<days>{_DAYS})(?![ ,.o]Y|[ o]M)",
    # 9-12 July 2027
    "day_first": rf"(?P<days>{_DAYS})(?:\(W)?[ ,.o/(-](?P<month>M)(?![ .]{_DAYS}[ ,]Y)"
    rf"(?:{_YEAR}|[ ,./-](?P<short_year>U|D(?![-~&]D|[ o.]M)))?",
    # July 9-12, 2027
    "month_first": rf"(?P<month>M)[ ,.o/-](?P<days>{_DAYS_AFTER_MONTH})"
    rf"(?:{_YEAR}|(?:,|[/-](?=U))(?P<short_year>U|D(?![-~&]D|[ o.]M)))?",
    # The same with its parts lined up in columns, or wrapped after the month.
    "spread": rf"(?P<month>M)(?:t|n(?=D,Y))(?P<days>{_DAYS})(?![ o.]M)(?:[ ,t](?P<year>Y))?",
    # mid-July 2027
    "vague": r"(?:(?P<part>V)[ o-])?(?P<month>M)(?:[ ,.o/-](?P<year>Y)|[ /-](?P<short_year>U))?",
}
_PATTERNS = {name: re.compile(_WEEKDAY_BEFORE + form + _WEEKDAY_AFTER) for name, form in _FORMS.items()}
_POSSIBLE_START = re.compile(r"[WDSYV][^x]|[MNP]")
_ADDRESS = re.compile(r"://|www\.|\w@\w")
_LONGEST_ADDRESS = 200
_LONGEST_ABBREVIATION = 4
_MILLENNIUM = 2000


class NumericOrder:
    def __init__(self, tokens: Tokens) -> None:
        self._tokens = tokens
        self._text = tokens.page.text

    def read(self, token: Token, weekday: int | None, follows_day: bool) -> Reading | None:
        options = self._options(token)
        if not options:
            return None
        days = self._settle(token, options, weekday, follows_day)
        reading = Reading(token.start, token.end, days[0], days[0], is_numeric=True)
        reading.is_struck = self._tokens.is_struck(token)
        reading.needs_partner = token.kind == PAIR and weekday is None and not self._is_plausible_pair(token, days[0])
        if len(days) > 1:
            written = self._text[token.start : token.end]
            reading.doubt = f'"{written}" can be read as {days[0]} or as {days[1]}, and the page does not tell which'
        return reading

    def starts_with_day(self, reading: Reading) -> bool:
        return self._text[reading.start : reading.start + 2].rstrip("./- ").lstrip("0") == str(reading.last.day)

    def _options(self, token: Token) -> dict[str, Day]:
        """The readings that the numbers allow."""
        parts: list[str] = token.value
        numbers = [int(part) for part in parts]
        if len(parts[0]) == 4:
            options = {YEAR_FIRST: Day(*numbers)} if len(parts[2]) <= 2 else {}
        elif token.kind == NUMERIC and not self._has_plausible_year(token):
            options = {}
        else:
            year = full_year(numbers[2]) if token.kind == NUMERIC else None
            options = {DAY_FIRST: Day(year, numbers[1], numbers[0]), MONTH_FIRST: Day(year, numbers[0], numbers[1])}
            if token.kind == PAIR and self._is_dotted(token):
                del options[MONTH_FIRST]
        return {
            order: day
            for order, day in options.items()
            if 1 <= day.month <= 12 and 1 <= day.day <= 31 and (day.year is None or day.year in YEARS)
        }

    def _has_plausible_year(self, token: Token) -> bool:
        """Short numbers between dots or hyphens are more often versions, sections or telephone numbers."""
        first, second, year = token.value
        if len(year) != 2:
            return len(year) == 4 and int(year) in YEARS
        before = self._text[max(token.start - 2, 0) : token.start]
        is_part_of_more = before[-1:].isalpha() or (before[-1:] == "-" and before[0].isdigit())
        goes_on = self._text[token.end : token.end + 1] == "-"
        is_slashed = "/" in self._text[token.start : token.end]
        return is_slashed or (len(first) == len(second) == 2 and not is_part_of_more and not goes_on)

    def _is_plausible_pair(self, token: Token, day: Day) -> bool:
        """Two numbers may as well be a fraction, a score or a section."""
        first, second = token.value
        is_day_first = self._tokens.language.is_day_first
        if len(first) == len(second) == 2 and (is_day_first or "0" in (first[0], second[0])):
            return True
        is_set_off = self._text[max(token.start - 2, 0) : token.start].rstrip(" ")[-1:] in (":", "\t")
        return is_set_off and (day.day > 12 or len(second) == 2)

    def _is_dotted(self, token: Token) -> bool:
        return "." in self._text[token.start : token.end]

    def _settle(self, token: Token, options: dict[str, Day], weekday: int | None, follows_day: bool) -> list[Day]:
        days = list(dict.fromkeys(options.values()))
        if len(days) == 1:
            return days
        fitting = [day for day in days if day.year and day.on_calendar.weekday() == weekday]
        if len(fitting) == 1:
            return fitting
        if follows_day:
            return [options[DAY_FIRST]]
        if self._page_order:
            return [options[self._page_order]]
        if self._tokens.language.is_day_first or self._is_dotted(token):
            return [options[DAY_FIRST]]
        spelled_out = [day for day in days if (day.month, day.day) in self._spelled_out]
        return spelled_out if len(spelled_out) == 1 else days

    @cached_property
    def _page_order(self) -> str | None:
        """The order that the page's other dates show."""
        figures = [token for token in self._tokens.items if token.kind in (NUMERIC, PAIR)]
        votes: Counter[str] = Counter()
        for token in figures:
            options = self._options(token)
            if len(options) == 1 and (token.kind == NUMERIC or self._is_plausible_pair(token, *options.values())):
                votes.update(options.keys())
        if not votes[DAY_FIRST] and not votes[MONTH_FIRST]:
            votes.update(filter(None, (self._order_of_range(*ends) for ends in pairwise(figures))))
        for order, rival in ((DAY_FIRST, MONTH_FIRST), (MONTH_FIRST, DAY_FIRST)):
            if votes[order] and votes[order] >= votes[rival] * _LEAST_MAJORITY:
                return order
        return None

    def _order_of_range(self, start: Token, end: Token) -> str | None:
        """The two ends of a range share their month rather than their day."""
        if len(start.value[0]) == 4 or self._tokens.link(start.end, end.start) not in (DASH, UNTIL):
            return None
        shared = (start.value[0] == end.value[0], start.value[1] == end.value[1])
        return {(False, True): DAY_FIRST, (True, False): MONTH_FIRST}.get(shared)

    @cached_property
    def _spelled_out(self) -> set[tuple[int, int]]:
        """The months and days that the page also writes with the month's name."""
        return {
            (month.value, day.value)
            for pair in pairwise(self._tokens.items)
            for month, day in (pair, pair[::-1])
            if month.kind == MONTH and day.kind == DAY and pair[1].start - pair[0].end <= 1
        }


def read_dates(tokens: Tokens) -> list[Reading]:
    """The dates that name one month each, in order."""
    order = NumericOrder(tokens)
    readings: list[Reading] = []
    position = 0
    while start := _POSSIBLE_START.search(tokens.symbols, position):
        position = start.start() + 2
        for name, pattern in _PATTERNS.items():
            if (match := pattern.match(tokens.symbols, start.start())) and (found := _read(tokens, order, name, match)):
                if not _is_in_address(tokens.page.text, found[0].start):
                    readings += found
                position = match.end() + 1
                break
    return readings


def _read(tokens: Tokens, order: NumericOrder, form: str, match: re.Match[str]) -> list[Reading]:
    matched = tokens.matched(match)
    parts = {name: tokens.matched(match, name) for name, found in match.groupdict().items() if found}
    if form == "numeric":
        readings = _numeric(tokens, order, matched, parts)
    elif form == "numeric_to_day":
        readings = _numeric_to_day(tokens, parts)
    elif form == "vague":
        readings = _vague(tokens, matched, parts)
    elif form == "year_first" and _ends_a_name(tokens, parts["year"][0], parts["month"][0]):
        readings = []
    else:
        readings = _worded(tokens, matched, parts)
    if readings:
        readings[0].start = matched[0].start
        readings[-1].end = close_bracket(tokens.page.text, matched[0].start, matched[-1].end)
        if matched[0].kind == WEEKDAY or (matched[-1].kind == WEEKDAY and not readings[0].is_range):
            readings[0].weekday = (matched[0] if matched[0].kind == WEEKDAY else matched[-1]).value
    return readings


def _worded(tokens: Tokens, matched: list[Token], parts: dict[str, list[Token]]) -> list[Reading]:
    month = parts["month"][0]
    year = next((parts[name][0].value for name in ("year", "late_year") if name in parts), None)
    if "short_year" in parts:
        if parts["short_year"][0].is_marked and not parts["days"][-1].is_marked:
            return []  # in "Hall 2 May 23rd" the ordinal is the day
        year = _short_year(tokens, matched, parts["short_year"][0])
    if year is None and not _is_surely_a_month(tokens, month, matched, parts["days"]):
        return []
    return list(_versions(tokens, parts["days"], year, month.value))


def _versions(tokens: Tokens, days: list[Token], year: int | None, month: int) -> Iterator[Reading]:
    """One reading, or several where a day was revised and its month was not written again."""
    groups: list[list[Token]] = []
    for day in days:
        if day.kind not in (DAY, STRUCK_DAY):
            continue
        previous = groups[-1][-1] if groups else None
        if previous and previous.kind == day.kind and tokens.link(previous.end, day.start) not in (SPACE, ARROW):
            groups[-1].append(day)
        else:
            groups.append([day])
    for group in groups:
        first, last = group[0], group[-1]
        days_meant = Day(year, month, first.value), Day(year, month, last.value)
        yield Reading(first.start, last.end, *days_meant, is_struck=first.kind == STRUCK_DAY)


def _numeric(tokens: Tokens, order: NumericOrder, matched: list[Token], parts: dict[str, list[Token]]) -> list[Reading]:
    weekday = next((token.value for token in matched if token.kind == WEEKDAY), None)
    days = parts.get("days")
    reading = order.read(parts["numeric"][0], weekday, follows_day=bool(days))
    if reading is None:
        return []
    if "year" in parts:
        reading.set_year(parts["year"][0].value)
    if days:
        if days[0].value >= reading.last.day or days[0].kind == STRUCK_DAY or not order.starts_with_day(reading):
            return []
        reading.first = reading.last._replace(day=days[0].value)
    return [reading]


def _numeric_to_day(tokens: Tokens, parts: dict[str, list[Token]]) -> list[Reading]:
    """Figures that end in the first day, and so have the month before it."""
    (figures,), (last,) = parts["numeric"], parts["last_day"]
    numbers = [token.value for token in parts.get("year", ())] + [int(number) for number in figures.value]
    year, month, day = numbers
    is_tied = "year" in parts or last.start - figures.end == 1
    if not (is_tied and year in YEARS and 1 <= month <= 12 and 1 <= day < last.value):
        return []
    reading = Reading(figures.start, last.end, Day(year, month, day), Day(year, month, last.value), is_numeric=True)
    reading.is_struck = tokens.is_struck(figures)
    return [reading]


def _vague(tokens: Tokens, matched: list[Token], parts: dict[str, list[Token]]) -> list[Reading]:
    month = parts["month"][0]
    year = parts["year"][0].value if "year" in parts else None
    if "short_year" in parts:
        year = _short_year(tokens, matched, parts["short_year"][0])
    if matched[0].kind == WEEKDAY or (year is None and _is_lower_homograph(tokens, month) and "part" not in parts):
        return []
    first, last = (parts["part"][0].value,) * 2 if "part" in parts else (1, END_OF_MONTH)
    reading = Reading(month.start, month.end, Day(year, month.value, first), Day(year, month.value, last))
    reading.is_vague = True
    reading.is_month_only = "part" not in parts
    reading.needs_partner = reading.is_month_only and year is None
    reading.is_struck = tokens.is_struck(month)
    return [reading]


def _short_year(tokens: Tokens, matched: list[Token], number: Token) -> int | None:
    """The year that two digits after a date stand for. If they are something else, they leave the match."""
    text, index = tokens.page.text, matched.index(number)
    before, year = matched[index - 1], full_year(number.value)
    mark = text[before.end : number.start]
    is_tied = (
        mark in ("", "-", "/")
        and before.kind == MONTH
        and index > 1
        and mark == _gap(text, *matched[index - 2 : index])
    )
    counts_nothing = not text[number.end : number.end + 2].strip(" .")[:1].isalnum()
    is_likely = text[number.start] in "09" or (counts_nothing and (year < _MILLENNIUM or year in tokens.years))
    if number.end - number.start == 2 and (is_tied or is_likely):
        return year
    del matched[index:]
    return None


def _gap(text: str, one: Token, other: Token) -> str:
    return text[one.end : other.start]


def _is_surely_a_month(tokens: Tokens, month: Token, matched: list[Token], days: list[Token]) -> bool:
    """With no year to confirm it, a month's name may be another word, or unrelated to the number beside it."""
    day = days[-1] if days[0].start < month.start else days[0]
    gap = (day.end, month.start) if day.start < month.start else (month.end, day.start)
    link = tokens.link(*gap)
    if day.is_marked or link == OF or matched[0].kind == WEEKDAY:
        return True
    if link == STOP and month.start < day.start and month.end - month.start > _LONGEST_ABBREVIATION:
        return False
    if link in (COMMA, BRACKET) and day.start < month.start:
        return False
    return not _is_lower_homograph(tokens, month) or not tokens.page.text[month.end + 1 : month.end + 2].isalpha()


def _is_lower_homograph(tokens: Tokens, month: Token) -> bool:
    return tokens.page.text[month.start : month.end] in tokens.language.homographs


def _ends_a_name(tokens: Tokens, year: Token, month: Token) -> bool:
    """Whether a year before a month rather belongs to the word before it."""
    text = tokens.page.text
    is_tied = text[year.end : month.start] in ("/", "-", ".")
    return not is_tied and (
        text[year.start] in "'’" or text[max(year.start - 2, 0) : year.start].strip()[-1:].isalpha()
    )


def _is_in_address(text: str, offset: int) -> bool:
    if offset == 0 or text[offset - 1].isspace():
        return False
    return bool(_ADDRESS.search(text[max(offset - _LONGEST_ADDRESS, 0) : offset].split()[-1]))
