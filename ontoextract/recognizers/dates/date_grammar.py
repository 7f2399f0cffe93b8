"""The grammar of dates, as regular expressions over the symbols of `date_tokens` and `date_language`."""

import re
from collections import Counter
from functools import cached_property
from itertools import pairwise

from ontoextract.recognizers.dates.date_language import AND, ARROW, BRACKET, COMMA, DASH, OF, SLASH, SPACE, STOP, UNTIL
from ontoextract.recognizers.dates.date_tokens import (
    DAY,
    MONTH,
    NUMERIC,
    PAIR,
    STRUCK_DAY,
    WEEKDAY,
    YEARS,
    DateToken,
    DateTokens,
    full_year,
)
from ontoextract.recognizers.dates.date_values import END_OF_MONTH, DateExpression, WrittenDay, nearest_year
from ontoextract.recognizers.span_tools import include_closing_bracket

DAY_FIRST, MONTH_FIRST, YEAR_FIRST = "dmy", "mdy", "ymd"
_MIN_MAJORITY = 3
"""The factor by which the votes for one order must outnumber those for the other."""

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
# 9 July to Friday the 12th
_CLOSING_DAY = r"(?:(?<=[MY])~(?:W[ ,o])?(?P<closing_day>D)(?![-~&,. o][DMY]))?"
_FORMS = {
    # 07/9-12/2027
    "numeric_to_day": r"(?P<numeric>P)[-~](?P<last_day>D)/(?P<year>Y)",
    # 9-12/07/2027
    "numeric": rf"(?:(?P<days>{_DAYS})[-~&]{_WEEKDAY_AGAIN})?(?P<numeric>[NP])(?:(?<=P)[ ,o-](?P<year>Y))?",
    # 2027/July/09
    "year_first": rf"(?P<year>Y)[ ,./-](?P<month>M)[ ./-](?P<days>{_DAYS})(?![ ,.o]Y|[ o]M)",
    # 9-12 July 2027
    "day_first": rf"(?P<days>{_DAYS})(?:\(W)?[ ,.o/(-](?P<month>M)(?![ .]{_DAYS}[ ,]Y)"
    rf"(?:{_YEAR}|[ ,./-](?P<short_year>U|D(?![-~&]D|[ o.]M)))?{_CLOSING_DAY}",
    # July 9-12, 2027
    "month_first": rf"(?P<month>M)[ ,.o/-](?P<days>{_DAYS_AFTER_MONTH})"
    rf"(?:{_YEAR}|(?:,|[/-](?=U))(?P<short_year>U|D(?![-~&]D|[ o.]M)))?{_CLOSING_DAY}",
    # The same with its parts lined up in columns, or wrapped after the month.
    "spread": rf"(?P<month>M)(?:t|n(?=D,Y))(?P<days>{_DAYS})(?![ o.]M)(?:[ ,t](?P<year>Y))?",
    # mid-July 2027
    "vague": r"(?:(?P<part>V)[ o-])?(?P<month>M)(?:[ ,.o/-](?P<year>Y)|[ /-](?P<short_year>U))?",
}
_PATTERNS = {name: re.compile(_WEEKDAY_BEFORE + form + _WEEKDAY_AFTER) for name, form in _FORMS.items()}
_POSSIBLE_START = re.compile(r"[WDSYV][^x]|[MNP]")
_ADDRESS = re.compile(r"://|www\.|\w@\w")
_MAX_ADDRESS_CHARACTERS = 200
_MAX_ABBREVIATION_LETTERS = 4
_MILLENNIUM = 2000


class _NumericDateReader:
    """Reads dates in figures, and decides from the rest of the page which number is the day."""

    def __init__(self, tokens: DateTokens) -> None:
        self._tokens = tokens
        self._text = tokens.page.text

    def read(self, token: DateToken, weekday: int | None, follows_day: bool) -> DateExpression | None:
        """Return the token's date, if it is one. If the order stays ambiguous, the date carries a doubt."""
        options = self._options(token)
        if not options:
            return None
        days = self._disambiguate(token, options, weekday, follows_day)
        expression = DateExpression(token.start, token.end, days[0], days[0], is_numeric=True)
        expression.is_struck = self._tokens.is_struck(token)
        expression.only_in_range = (
            token.kind == PAIR and weekday is None and not self._is_plausible_pair(token, days[0])
        )
        if len(days) > 1:
            written = self._text[token.start : token.end]
            expression.doubt = f'"{written}" can be read as {days[0]} or as {days[1]}, and the page does not tell which'
        return expression

    def starts_with_day(self, expression: DateExpression) -> bool:
        return self._text[expression.start : expression.start + 2].rstrip("./- ").lstrip("0") == str(
            expression.last.day
        )

    def _options(self, token: DateToken) -> dict[str, WrittenDay]:
        """Return the day for each order that the numbers allow."""
        parts: list[str] = token.value
        numbers = [int(part) for part in parts]
        if len(parts[0]) == 4:
            options = {YEAR_FIRST: WrittenDay(*numbers)} if len(parts[2]) <= 2 else {}
        elif token.kind == NUMERIC and not self._has_plausible_year(token):
            options = {}
        else:
            year = full_year(numbers[2]) if token.kind == NUMERIC else None
            options = {
                DAY_FIRST: WrittenDay(year, numbers[1], numbers[0]),
                MONTH_FIRST: WrittenDay(year, numbers[0], numbers[1]),
            }
            if token.kind == PAIR and self._is_dotted(token):
                del options[MONTH_FIRST]
        return {
            order: day
            for order, day in options.items()
            if 1 <= day.month <= 12 and 1 <= day.day <= 31 and (day.year is None or day.year in YEARS)
        }

    def _has_plausible_year(self, token: DateToken) -> bool:
        """Return whether the third number can be a year.

        Short numbers between dots or hyphens are more often versions, sections or telephone numbers.
        """
        first, second, year = token.value
        if len(year) != 2:
            return len(year) == 4 and int(year) in YEARS
        before = self._text[max(token.start - 2, 0) : token.start]
        is_part_of_more = before[-1:].isalpha() or (before[-1:] == "-" and before[0].isdigit())
        continues = self._text[token.end : token.end + 1] == "-"
        is_slashed = "/" in self._text[token.start : token.end]
        return is_slashed or (len(first) == len(second) == 2 and not is_part_of_more and not continues)

    def _is_plausible_pair(self, token: DateToken, day: WrittenDay) -> bool:
        """Return whether two numbers are likely a date, and not a fraction, score or section."""
        first, second = token.value
        is_day_first = self._tokens.language.is_day_first
        if len(first) == len(second) == 2 and (is_day_first or "0" in (first[0], second[0])):
            return True
        follows_label = self._text[max(token.start - 2, 0) : token.start].rstrip(" ")[-1:] in (":", "\t")
        return follows_label and (day.day > 12 or len(second) == 2)

    def _is_dotted(self, token: DateToken) -> bool:
        return "." in self._text[token.start : token.end]

    def _disambiguate(
        self, token: DateToken, options: dict[str, WrittenDay], weekday: int | None, follows_day: bool
    ) -> list[WrittenDay]:
        """Return the one day that the evidence favours, or all possible days if nothing decides."""
        days = list(dict.fromkeys(options.values()))
        if len(days) == 1:
            return days
        fitting = [day for day in days if day.year and day.as_date.weekday() == weekday]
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
        """The order that the page's other dates clearly show, if any."""
        figures = [token for token in self._tokens.items if token.kind in (NUMERIC, PAIR)]
        votes: Counter[str] = Counter()
        for token in figures:
            options = self._options(token)
            if len(options) == 1 and (token.kind == NUMERIC or self._is_plausible_pair(token, *options.values())):
                votes.update(options.keys())
        if not votes[DAY_FIRST] and not votes[MONTH_FIRST]:
            votes.update(filter(None, (self._order_of_range(*ends) for ends in pairwise(figures))))
        for order, rival in ((DAY_FIRST, MONTH_FIRST), (MONTH_FIRST, DAY_FIRST)):
            if votes[order] and votes[order] >= votes[rival] * _MIN_MAJORITY:
                return order
        return None

    def _order_of_range(self, start: DateToken, end: DateToken) -> str | None:
        """Return the order that a range implies: its ends share their month rather than their day."""
        if len(start.value[0]) == 4 or self._tokens.connector(start.end, end.start) not in (DASH, UNTIL):
            return None
        shared = (start.value[0] == end.value[0], start.value[1] == end.value[1])
        return {(False, True): DAY_FIRST, (True, False): MONTH_FIRST}.get(shared)

    @cached_property
    def _spelled_out(self) -> set[tuple[int, int]]:
        """The `(month, day)` pairs that the page also writes with the month's name."""
        return {
            (month.value, day.value)
            for pair in pairwise(self._tokens.items)
            for month, day in (pair, pair[::-1])
            if month.kind == MONTH and day.kind == DAY and pair[1].start - pair[0].end <= 1
        }


def read_dates(tokens: DateTokens) -> list[DateExpression]:
    """Return the dates in the order of the text. Ranges across months and revisions are not joined yet."""
    numeric_reader = _NumericDateReader(tokens)
    expressions: list[DateExpression] = []
    position = 0
    while start := _POSSIBLE_START.search(tokens.symbols, position):
        position = start.start() + 2
        for name, pattern in _PATTERNS.items():
            match = pattern.match(tokens.symbols, start.start())
            if match and (found := _read_form(tokens, numeric_reader, name, match)):
                if not _is_in_address(tokens.page.text, found[0].start):
                    expressions += found
                position = match.end() + 1
                break
    return expressions


def _read_form(
    tokens: DateTokens, numeric_reader: _NumericDateReader, form: str, match: re.Match[str]
) -> list[DateExpression]:
    """Return the dates in a match of one of the forms, or an empty list if the match is no date after all."""
    matched = tokens.matched(match)
    parts = {name: tokens.matched(match, name) for name, found in match.groupdict().items() if found}
    if form == "numeric":
        expressions = _read_numeric(tokens, numeric_reader, matched, parts)
    elif form == "numeric_to_day":
        expressions = _read_numeric_to_day(tokens, parts)
    elif form == "vague":
        expressions = _read_vague(tokens, matched, parts)
    elif form == "year_first" and _ends_a_name(tokens, parts["year"][0], parts["month"][0]):
        expressions = []
    else:
        expressions = _read_worded(tokens, matched, parts)
    if expressions:
        expressions[0].start = matched[0].start
        expressions[-1].end = include_closing_bracket(tokens.page.text, matched[0].start, matched[-1].end)
        if matched[0].kind == WEEKDAY or (matched[-1].kind == WEEKDAY and not expressions[0].is_range):
            expressions[0].weekday = (matched[0] if matched[0].kind == WEEKDAY else matched[-1]).value
    return expressions


def _read_worded(
    tokens: DateTokens, matched: list[DateToken], parts: dict[str, list[DateToken]]
) -> list[DateExpression]:
    month = parts["month"][0]
    year = next((parts[name][0].value for name in ("year", "late_year") if name in parts), None)
    if "short_year" in parts:
        if parts["short_year"][0].is_marked and not parts["days"][-1].is_marked:
            return []  # in "Hall 2 May 23rd" the ordinal is the day
        year = _take_short_year(tokens, matched, parts["short_year"][0])
    if year is None and not _is_surely_a_month(tokens, month, matched, parts["days"]):
        return []
    versions = _day_versions(tokens, parts["days"], year, month)
    for closing in parts.get("closing_day", ()):
        if closing.is_marked and closing.value > versions[-1].last.day:
            versions[-1].last = versions[-1].last._replace(day=closing.value)
        elif closing in matched:
            del matched[matched.index(closing) :]
    return versions


def _day_versions(
    tokens: DateTokens, days: list[DateToken], year: int | None, month: DateToken
) -> list[DateExpression]:
    """Return one date, or several if a day was revised without repeating its month."""

    def expression(first: DateToken, last: DateToken) -> DateExpression:
        is_struck = first.kind == STRUCK_DAY
        number = month.former if is_struck and month.former else month.value
        ends = WrittenDay(year, number, first.value), WrittenDay(year, number, last.value)
        return DateExpression(first.start, last.end, *ends, is_struck=is_struck)

    days = [day for day in days if day.kind in (DAY, STRUCK_DAY)]
    links = [tokens.connector(one.end, other.start) for one, other in pairwise(days)]
    groups = [days[:1]]
    for link, day in zip(links, days[1:], strict=True):
        previous = groups[-1][-1]
        is_list = link != ARROW and (link != SPACE or (len(days) > 2 and day.value == previous.value + 1))
        if previous.kind == day.kind and is_list:
            groups[-1].append(day)
        else:
            groups.append([day])
    live = [group for group in groups if group[0].kind == DAY]
    if len(live) == 2 < len(groups) and links[days.index(live[0][-1])] in (DASH, UNTIL, AND):
        return [expression(live[0][0], live[1][-1])]  # Only the range's last day is struck out and replaced.
    versions = [expression(group[0], group[-1]) for group in groups]
    if len(groups) == 1 and month.former and not versions[0].is_struck:
        former = versions[0].last._replace(month=month.former)
        versions[0].replaces = (former.in_year(nearest_year(former, versions[0].last)) if year else former,)
    elif len(groups) == 1 and links and all(link in (AND, SLASH, COMMA) for link in links):
        versions[0].listed = tuple(expression(day, day) for day in days)
    return versions


def _read_numeric(
    tokens: DateTokens, numeric_reader: _NumericDateReader, matched: list[DateToken], parts: dict[str, list[DateToken]]
) -> list[DateExpression]:
    weekday = next((token.value for token in matched if token.kind == WEEKDAY), None)
    days = parts.get("days")
    expression = numeric_reader.read(parts["numeric"][0], weekday, follows_day=bool(days))
    if expression is None:
        return []
    if "year" in parts:
        expression.set_year(parts["year"][0].value)
        expression.only_in_range &= tokens.page.text[parts["numeric"][0].end] != "-"  # 5/3-2027
    if days:
        if (
            days[0].value >= expression.last.day
            or days[0].kind == STRUCK_DAY
            or not numeric_reader.starts_with_day(expression)
        ):
            return []
        expression.first = expression.last._replace(day=days[0].value)
    return [expression]


def _read_numeric_to_day(tokens: DateTokens, parts: dict[str, list[DateToken]]) -> list[DateExpression]:
    """Read a range such as "07/9-12/2027", whose figures have the month before the first day."""
    (figures,), (last,) = parts["numeric"], parts["last_day"]
    year, (month, day) = parts["year"][0].value, map(int, figures.value)
    if not (1 <= month <= 12 and 1 <= day < last.value):
        return []
    days = WrittenDay(year, month, day), WrittenDay(year, month, last.value)
    expression = DateExpression(figures.start, last.end, *days, is_numeric=True)
    expression.is_struck = tokens.is_struck(figures)
    return [expression]


def _read_vague(
    tokens: DateTokens, matched: list[DateToken], parts: dict[str, list[DateToken]]
) -> list[DateExpression]:
    month = parts["month"][0]
    year = parts["year"][0].value if "year" in parts else None
    if "short_year" in parts:
        year = _take_short_year(tokens, matched, parts["short_year"][0])
    if matched[0].kind == WEEKDAY or (year is None and _is_lower_homograph(tokens, month) and "part" not in parts):
        return []
    first, last = (parts["part"][0].value,) * 2 if "part" in parts else (1, END_OF_MONTH)
    expression = DateExpression(
        month.start, month.end, WrittenDay(year, month.value, first), WrittenDay(year, month.value, last)
    )
    expression.is_vague = True
    expression.is_month_only = "part" not in parts
    expression.only_in_range = expression.is_month_only and year is None
    expression.is_struck = tokens.is_struck(month)
    return [expression]


def _take_short_year(tokens: DateTokens, matched: list[DateToken], number: DateToken) -> int | None:
    """Return the year that two digits after a date stand for. If they are no year, remove them from `matched`."""
    text, index = tokens.page.text, matched.index(number)
    before, year = matched[index - 1], full_year(number.value)
    mark = text[before.end : number.start]
    is_joined = (
        mark in ("", "-", "/")
        and before.kind == MONTH
        and index > 1
        and mark == _gap(text, *matched[index - 2 : index])
    )
    no_word_follows = not text[number.end : number.end + 2].strip(" .")[:1].isalnum()
    is_likely = text[number.start] in "09" or (no_word_follows and (year < _MILLENNIUM or year in tokens.years))
    if number.end - number.start == 2 and (is_joined or is_likely):
        return year
    del matched[index:]
    return None


def _gap(text: str, one: DateToken, other: DateToken) -> str:
    return text[one.end : other.start]


def _is_surely_a_month(tokens: DateTokens, month: DateToken, matched: list[DateToken], days: list[DateToken]) -> bool:
    """Return whether a month's name is meant as one, although no year confirms it.

    It could be an ordinary word, such as "may", or be unrelated to the number beside it.
    """
    day = days[-1] if days[0].start < month.start else days[0]
    gap = (day.end, month.start) if day.start < month.start else (month.end, day.start)
    connector = tokens.connector(*gap)
    if day.is_marked or connector == OF or matched[0].kind == WEEKDAY:
        return True
    if connector == STOP and month.start < day.start and month.end - month.start > _MAX_ABBREVIATION_LETTERS:
        return False
    if connector in (COMMA, BRACKET) and day.start < month.start:
        return False
    return not _is_lower_homograph(tokens, month) or not tokens.page.text[month.end + 1 : month.end + 2].isalpha()


def _is_lower_homograph(tokens: DateTokens, month: DateToken) -> bool:
    return tokens.page.text[month.start : month.end] in tokens.language.homographs


def _ends_a_name(tokens: DateTokens, year: DateToken, month: DateToken) -> bool:
    """Return whether a year before a month more likely belongs to the word before it."""
    text = tokens.page.text
    if text[year.end : month.start] in ("/", "-", "."):
        return False
    return text[year.start] in "'’" or text[max(year.start - 2, 0) : year.start].strip()[-1:].isalpha()


def _is_in_address(text: str, offset: int) -> bool:
    if offset == 0 or text[offset - 1].isspace():
        return False
    return bool(_ADDRESS.search(text[max(offset - _MAX_ADDRESS_CHARACTERS, 0) : offset].split()[-1]))
