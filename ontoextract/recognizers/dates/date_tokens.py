"""Tokenise a page for the date grammar.

The result is a string of symbols, with two characters for each number, name, time or zone: its kind, and the connector
that leads to the next token.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from datetime import time
from itertools import pairwise
from typing import Any, NamedTuple

from pyoxigraph import Literal, NamedNode

from ontoextract.common.text import WORD, Span
from ontoextract.rdf.namespaces import WORDS
from ontoextract.recognizers.dates.date_figures import Figures, shortened_end, with_part_replaced
from ontoextract.recognizers.dates.date_language import (
    AND,
    ARROW,
    BAR,
    BREAK,
    COMMA,
    DASH,
    OF,
    SLASH,
    SPACE,
    STOP,
    UNTIL,
    date_language,
)
from ontoextract.recognizers.dates.date_values import END_OF_DAY
from ontoextract.recognizers.dates.time_forms import find_time_forms
from ontoextract.recognizers.dates.time_zones import find_zones
from ontoextract.recognizers.scene import Scene

# The kinds of token. NUMERIC is a date in figures, PAIR two numbers such as "5/3", and DOTTED_TIME is like "10.30".
DAY, STRUCK_DAY, MONTH, YEAR, TWO_DIGITS, WEEKDAY, PART_OF_MONTH = "D", "S", "M", "Y", "U", "W", "V"
NUMERIC, PAIR, TIME, NAMED_TIME, DOTTED_TIME, ZONE, OTHER = "N", "P", "T", "H", "F", "Z", "?"

YEARS = range(1900, 2100)
_CENTURY_PIVOT = 70
_MAX_TILE_CHARACTERS = 12
_MIN_WRAPPED_CHARACTERS = 50
_MAX_DATE_CHARACTERS = 36
_MAX_LABEL_CHARACTERS = 14
_GLUED_WORD_BEFORE = re.compile(r"[a-z]{3}\Z")
_GLUED_WORD_AFTER = re.compile(r"[A-Z][a-z]")
_DIGITS = re.compile(r"\d+")
_DAY_AHEAD = re.compile(r"\.?,?\s\d\d?(?!\d)")
_DAY_BEHIND = re.compile(r"(?<!\d)\d\d? (?:\w\w )?\Z")
_DOTTED_TIME = re.compile(r"([01]?\d|2[0-3])\.([0-5]\d)")
_NEXT_WORDS = re.compile(r"(?:[-/.]\d\d?)* (\w+)(?: (\w+))?")
_LAST_WORD = re.compile(r"(?<!\w)(\w+)\.? ?\Z")
_WORD_AHEAD = re.compile(r" [^\W\d]")
# A footnote's mark, or a weekday of one character as East Asian dates have it.
_NOTE = re.compile(r"(?<=[\w.])(?:[⁰¹²³⁴-⁹ᵃᵇᶜᵈ˒*†‡]+|\[\d\d?\]| ?\([\u4e00-\ud7a3]\))")
_PART_OF_NOTE = re.compile(r"[⁰¹²³⁴-⁹ᵃᵇᶜᵈ˒*†‡\[\u4e00-\ud7a3]")
_ROMAN_MONTHS = ["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii"]
_MAX_GAP_TO_NEW_PART = len(" -> ")
_STRUCK_WITH_YEAR = ((DAY, MONTH, YEAR, MONTH), (MONTH, STRUCK_DAY, YEAR, DAY))
_INNER_TWO = [False, True, True, False]
# In "2, 9 and 16 May" the comma lists days too.
_LISTING_COMMA = re.compile(r"D,(?=(?:D,){0,6}D&D)")


class DateToken(NamedTuple):
    """A number, name, time or zone. The type of `value` depends on `kind`."""

    start: int
    end: int
    kind: str
    value: Any = None
    is_marked: bool = False
    """For a day, whether it has an ordinal ending. For a time, whether it states the half of the day."""
    former: int | None = None
    """For a month, year or weekday, the struck one that it replaces and that its span includes."""


class DateTokens:
    """The tokens of a page. The kind of `items[i]` is `symbols[2 * i]`, and its connector is the next symbol."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.page = scene.page
        self.language = date_language(scene.index, scene.languages)
        self._folded = _without_notes(self.page.folded)
        self._struck = sorted(self.page.struck, key=lambda span: span.start)
        self._struck_starts = [span.start for span in self._struck]
        self._changes = [mention.end for mention in scene.find(WORDS.changedFrom)]
        tokens = [*self._concept_tokens(), *self._pattern_tokens()]
        tokens += map(_figures_token, with_part_replaced(self._folded, self._struck))
        tokens = self._with_worded_days(self._without_overlaps(tokens))
        self.items = self._merge_revised_parts(self._absorb_struck_years(tokens))
        self.symbols = self._build_symbols()
        self.years = {token.value for token in self.items if token.kind == YEAR}

    def matched(self, match: re.Match[str], group: int | str = 0) -> list[DateToken]:
        """Return the tokens that a match in `symbols` covers."""
        start, end = match.span(group)
        return self.items[(start + 1) // 2 : (end + 1) // 2] if start >= 0 else []

    def is_struck(self, token: DateToken) -> bool:
        index = bisect_right(self._struck_starts, token.start) - 1
        return token.former is None and index >= 0 and token.start < self._struck[index].end

    def connector(self, start: int, end: int) -> str:
        """Return the connector for the text between two offsets."""
        gap = self._folded[start:end]
        if "\n" in gap and len(gap) < _MAX_DATE_CHARACTERS and self._can_wrap(start, end):
            gap = gap.replace("\n", " ")
        connector = self.language.connector(gap)
        return ARROW if connector == UNTIL and self._follows_change(start) else connector

    def follows_concept(self, offset: int, concept: NamedNode, reach: int) -> bool:
        """Return whether the concept occurs within `reach` characters before the offset, on its line."""
        line = self.page.block_at(offset)
        return bool(self.scene.within(concept, Span(max(offset - reach, line.start), offset)))

    def _absorb_struck_years(self, tokens: list[DateToken]) -> list[DateToken]:
        """Merge a year into the day or month with which it is struck out, where the rest of that date stands.

        In "5 <s>May 2027</s> June 2027" only the month is replaced.
        """
        if not self._struck:
            return tokens
        kept = list(tokens)
        for index in range(len(tokens) - 4, -1, -1):
            rest, old, year, new = tokens[index : index + 4]
            kinds = rest.kind, old.kind, year.kind, new.kind
            if kinds in _STRUCK_WITH_YEAR and [*map(self.is_struck, (rest, old, year, new))] == _INNER_TWO:
                gaps = old.start - rest.end, new.start - year.end
                if max(gaps) <= _MAX_GAP_TO_NEW_PART and "\n" not in self.page.text[rest.end : new.start]:
                    kept[index + 1 : index + 3] = [old._replace(end=year.end)]
        return kept

    def _merge_revised_parts(self, tokens: list[DateToken]) -> list[DateToken]:
        """Merge each month, year or weekday that is struck out alone into the one beside it, which replaces it."""
        kept: list[DateToken] = []
        for token in tokens:
            previous = kept[-1] if kept else None
            if previous and previous.kind == token.kind and token.kind in (MONTH, YEAR, WEEKDAY):
                old, new = (previous, token) if self.is_struck(previous) else (token, previous)
                is_beside = token.start - previous.end <= _MAX_GAP_TO_NEW_PART
                if is_beside and self._is_struck_alone(old) and not self.is_struck(new):
                    token = new._replace(start=kept.pop().start, end=token.end, former=old.value)
            kept.append(token)
        return kept

    def _is_struck_alone(self, token: DateToken) -> bool:
        if not self.is_struck(token):
            return False
        struck = self._struck[bisect_right(self._struck_starts, token.start) - 1]
        return not any(
            WORD.search(self.page.text, *side) for side in ((struck.start, token.start), (token.end, struck.end))
        )

    def _with_worded_days(self, tokens: list[DateToken]) -> list[DateToken]:
        """Add the days that are written in words. Such a word counts only beside a month that has no other day."""
        worded = [
            DateToken(word.start, self._end_with_noun(word), DAY, int(word.text), is_marked=True)
            for word in self.scene.find(WORDS.dayInWords)
        ]
        if not worded:
            return tokens
        merged = self._without_overlaps([*tokens, *worded])
        in_words = {day.start for day in worded}
        accepted: set[int] = set()
        for index, month in enumerate(merged):
            if month.kind == MONTH and self.page.text[month.start : month.end] not in self.language.homographs:
                before, after = self._days_beside(merged, index, -1), self._days_beside(merged, index, 1)
                if after and _WORD_AHEAD.match(self._folded, after[-1].end) and after[0].start in in_words:
                    is_introduced = self.connector(month.end, after[0].start) == OF
                    after = after if is_introduced else []  # In "in March first results" there is no day.
                if all(side[0].start in in_words for side in (before, after) if side):
                    accepted.update(day.start for day in before or after)
        return self._without_overlaps([*tokens, *(day for day in worded if day.start in accepted)])

    def _end_with_noun(self, word: Span) -> int:
        """Return where a day ends, which in "the fifth day of May" is after the noun."""
        noun = self.scene.within(WORDS.dayUnit, Span(word.end, word.end + 2))
        return noun[0].end if noun else word.end

    def _days_beside(self, tokens: list[DateToken], index: int, step: int) -> list[DateToken]:
        """Return the days on one side of the month at the index, the nearest first."""
        days: list[DateToken] = []
        while 0 <= index + step < len(tokens) and tokens[index + step].kind in (DAY, STRUCK_DAY):
            one, other = sorted((index, index + step))
            links = (DASH, UNTIL, AND) if days else (SPACE, OF)
            if self.connector(tokens[one].end, tokens[other].start) not in links:
                break
            index += step
            days.append(tokens[index])
        return days

    def _follows_change(self, offset: int) -> bool:
        """Return whether words such as "extended from" come shortly before the offset."""
        index = bisect_right(self._changes, offset) - 1
        return index >= 0 and offset - self._changes[index] <= _MAX_DATE_CHARACTERS

    def _can_wrap(self, start: int, end: int) -> bool:
        """Return whether a date can cross this line break, as in a calendar tile or at a hard wrap."""
        before, after = self.page.block_at(start), self.page.block_at(end)
        if after.start != before.end + 1 or before.name or after.name:
            return False
        if max(before.end - before.start, after.end - after.start) <= _MAX_TILE_CHARACTERS:
            return " " not in self.page[before] or " " not in self.page[after]
        return before.group == after.group and after.continues and before.end - before.start >= _MIN_WRAPPED_CHARACTERS

    def _concept_tokens(self) -> Iterator[DateToken]:
        """Yield the zones, and the tokens that come from Turtle's concepts."""
        zones = find_zones(self.scene)
        for span, zone in zones:
            yield DateToken(span.start, span.end, ZONE, zone)
        for start, end, hour, is_marked in find_time_forms(self.scene, [span for span, _ in zones]):
            yield DateToken(start, end, TIME, hour, is_marked)
        for concept, kind in ((WORDS.monthVariant, MONTH), (WORDS.partOfMonth, PART_OF_MONTH), (WORDS.firstDay, DAY)):
            for mention in self.scene.find(concept):
                if isinstance(meaning := mention.facets["value"], Literal):
                    yield DateToken(mention.start, mention.end, kind, int(meaning.value))
        for concept, hour in ((WORDS.noon, time(12)), (WORDS.midnight, END_OF_DAY)):
            for mention in self.scene.find(concept):
                yield DateToken(mention.start, mention.end, NAMED_TIME, hour, is_marked=True)

    def _pattern_tokens(self) -> Iterator[DateToken]:
        """Yield the tokens that the language's pattern matches."""
        previous_end = -1
        for match in self.language.token.finditer(self._folded):
            start, end = match.span()
            form = match.lastgroup
            if form == "number":
                yield self._number_token(match, follows_token=previous_end == start)
            elif form == "name":
                yield self._name_token(match)
            elif form == "time":
                yield self._time_token(match)
            elif form == "short_year":
                yield DateToken(start, end, YEAR, full_year(int(match[form])))
            elif form == "roman":
                yield self._day_token(next(_DIGITS.finditer(self._folded, start)), int(_DIGITS.findall(match[0])[0]))
                if self.page.text[slice(*match.span("numeral"))].isupper() or match["around"] != " ":
                    yield DateToken(*match.span("numeral"), MONTH, _ROMAN_MONTHS.index(match["numeral"]) + 1)
            elif form in ("pair", "numeric", "decimal") and self._lists_days(match):
                yield from (
                    self._day_token(part, int(part[0])) for part in _DIGITS.finditer(self.page.text, start, end)
                )
            elif form == "decimal":
                yield _decimal_token(match)
            else:
                yield from self._numeric_tokens(match)
            previous_end = end

    def _numeric_tokens(self, match: re.Match[str]) -> Iterator[DateToken]:
        """Yield the token for a date in figures, and that for the shortened end of a range that it starts."""
        written = match[0]
        numbers = [written[:4], written[4:6], written[6:]] if match["compact"] else _DIGITS.findall(written)
        yield DateToken(*match.span(), PAIR if match["pair"] else NUMERIC, numbers)
        figures = Figures(*match.span(), numbers)
        if len(numbers[0]) == 4 and (closing := shortened_end(self.language, self._folded, figures)):
            yield _figures_token(closing)

    def _name_token(self, match: re.Match[str]) -> DateToken:
        """Return a month or weekday token. A short name that can be both is a weekday if it leads up to a day."""
        months, weekdays, text = self.language.months, self.language.weekdays, self.page.text
        name, (start, end) = match[0], match.span()
        if name in months and name in weekdays and (day := _DAY_AHEAD.match(text, end)):
            follows_day = _DAY_BEHIND.search(text, max(start - 8, 0), start)
            is_weekday = ("," in day[0] or text[start].islower()) and not follows_day
        else:
            is_weekday = name not in months
        if is_weekday:
            return DateToken(start, end, WEEKDAY, weekdays[name])
        return DateToken(start, end, MONTH, months[name])

    def _number_token(self, match: re.Match[str], follows_token: bool) -> DateToken:
        start, end = match.span()
        digits = match["digits"]
        if len(digits) == 4 and int(digits) in YEARS:
            return DateToken(start, match.end("digits"), YEAR, int(digits))
        if len(digits) > 2 or (not follows_token and self._belongs_to_word_before(start)) or self._starts_word(end):
            return DateToken(start, end, OTHER)
        day = self._day_token(match, int(digits), is_ordinal=bool(match["ordinal"]))
        return day._replace(end=self._end_with_noun(Span(start, end))) if day.is_marked else day

    def _day_token(self, match: re.Match[str], number: int, is_ordinal: bool = False) -> DateToken:
        if not 1 <= number <= 31:
            return DateToken(*match.span(), OTHER if is_ordinal else TWO_DIGITS, number)
        day = DateToken(*match.span(), DAY, number, is_ordinal)
        return day._replace(kind=STRUCK_DAY) if self._struck and self.is_struck(day) else day

    def _lists_days(self, figures: re.Match[str]) -> bool:
        """Return whether figures such as "14/15" or "14-15-16" are next to a month, and so mean its days."""
        numbers = [int(number) for number in _DIGITS.findall(figures[0])]
        is_run = len(numbers) > 2 and numbers == list(range(numbers[0], numbers[0] + len(numbers)))
        if not is_run and not (figures["pair"] and "/" in figures[0]):
            return False
        before = _LAST_WORD.search(self._folded, max(figures.start() - _MAX_LABEL_CHARACTERS, 0), figures.start())
        after = _NEXT_WORDS.match(self._folded, figures.end())
        neighbours = [*(before.groups() if before else ()), *(after.groups() if after and is_run else ())]
        return any(word in self.language.months for word in (*neighbours, after and after[1]))

    def _belongs_to_word_before(self, start: int) -> bool:
        before = self.page.text[max(start - _MAX_LABEL_CHARACTERS, 0) : start]
        if before[-1:].isalpha():
            return not _GLUED_WORD_BEFORE.search(before)
        word = _LAST_WORD.search(self.page.folded, max(start - _MAX_LABEL_CHARACTERS, 0), start)
        return before[-1:] in ("#", "$", "€", "£", "§") or bool(word and word[1] in self.language.numbered)

    def _starts_word(self, end: int) -> bool:
        after = self.page.text[end : end + 2]
        if not self._folded[end : end + 1].isalpha():
            return after[:1] == "%"
        return not _GLUED_WORD_AFTER.match(after) and not self.language.token.match(self.page.folded, end)

    def _time_token(self, match: re.Match[str]) -> DateToken:
        hour, minute = int(match["hour"]), int(match["minute"] or match["dotted"] or 0)
        if match["half"] and hour <= 12:
            hour %= 12
            if self.language.is_after_noon(match["half"]):
                hour += 12
        value = END_OF_DAY if hour == 24 else time(hour, minute, int(match["second"] or 0))
        return DateToken(*match.span(), TIME, value, is_marked=bool(match["half"]))

    @staticmethod
    def _without_overlaps(tokens: list[DateToken]) -> list[DateToken]:
        kept: list[DateToken] = []
        for token in sorted(tokens, key=lambda token: (token.start, -token.end)):
            if not kept or kept[-1].end <= token.start:
                kept.append(token)
        return kept

    def _is_in_run_of_three(self, index: int) -> bool:
        """Return whether the day at the index and the next one are two of at least three consecutive days."""
        neighbours = self.items[max(index - 1, 0) : index + 3]
        return sum(_is_next_day(*pair) for pair in pairwise(neighbours)) > 1

    def _build_symbols(self) -> str:
        symbols = []
        for index, (token, following) in enumerate(pairwise(self.items)):
            connector = self.connector(token.end, following.start)
            # Two days with only a space between them are an old one and a new one. Three are a list.
            if _is_next_day(token, following) and (
                connector in (COMMA, SLASH, BAR) or (connector in (SPACE, STOP) and self._is_in_run_of_three(index))
            ):
                connector = AND
            symbols.append(token.kind + connector)
        if self.items:
            symbols.append(self.items[-1].kind + BREAK)
        return _LISTING_COMMA.sub(DAY + AND, "".join(symbols))


def _without_notes(folded: str) -> str:
    return _NOTE.sub(lambda note: " " * len(note[0]), folded) if _PART_OF_NOTE.search(folded) else folded


def _is_next_day(token: DateToken, following: DateToken) -> bool:
    return token.kind == following.kind == DAY and following.value == token.value + 1


def _figures_token(figures: Figures) -> DateToken:
    return DateToken(figures.start, figures.end, NUMERIC, figures.numbers)


def _decimal_token(match: re.Match[str]) -> DateToken:
    if dotted := _DOTTED_TIME.fullmatch(match[0]):
        return DateToken(*match.span(), DOTTED_TIME, time(int(dotted[1]), int(dotted[2])))
    return DateToken(*match.span(), OTHER)


def full_year(year: int) -> int:
    """Expand a two-digit year to one from 1970 to 2069."""
    if year >= 100:
        return year
    return year + (1900 if year >= _CENTURY_PIVOT else 2000)
