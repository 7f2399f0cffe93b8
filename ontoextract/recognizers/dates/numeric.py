"""Dates in figures, and which of their numbers is the day."""

from collections import Counter
from functools import cached_property
from itertools import pairwise

from ontoextract.recognizers.dates.language import DASH, UNTIL
from ontoextract.recognizers.dates.model import Day, Reading
from ontoextract.recognizers.dates.tokens import DAY, MONTH, NUMERIC, PAIR, YEARS, Token, Tokens, full_year

DAY_FIRST, MONTH_FIRST, YEAR_FIRST = "dmy", "mdy", "ymd"
_LEAST_MAJORITY = 3
"""How many times the votes for one order must outnumber those for the other."""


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
