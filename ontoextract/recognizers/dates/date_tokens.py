"""Tokenise a page for the date grammar.

The result is a string of symbols, with two characters for each number, name, time or zone: its kind, and the connector
that leads to the next token.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from datetime import time
from typing import Any, NamedTuple

from pyoxigraph import Literal, NamedNode

from ontoextract.common.text import Span
from ontoextract.rdf.namespaces import WORDS
from ontoextract.recognizers.dates.date_language import AND, ARROW, BAR, BREAK, COMMA, SLASH, UNTIL, date_language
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
_NEXT_WORD = re.compile(r" (\w+)")
_LAST_WORD = re.compile(r"(?<!\w)(\w+)\.? ?\Z")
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


class DateTokens:
    """The tokens of a page. The kind of `items[i]` is `symbols[2 * i]`, and its connector is the next symbol."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.page = scene.page
        self.language = date_language(scene.index, scene.languages)
        self._struck = sorted(self.page.struck, key=lambda span: span.start)
        self._struck_starts = [span.start for span in self._struck]
        self._changes = [mention.end for mention in scene.find(WORDS.changedFrom)]
        self.items = self._merge_revised_years(
            self._without_overlaps([*self._concept_tokens(), *self._pattern_tokens()])
        )
        self.symbols = self._build_symbols()
        self.years = {token.value for token in self.items if token.kind == YEAR}

    def matched(self, match: re.Match[str], group: int | str = 0) -> list[DateToken]:
        """Return the tokens that a match in `symbols` covers."""
        start, end = match.span(group)
        return self.items[(start + 1) // 2 : (end + 1) // 2] if start >= 0 else []

    def is_struck(self, token: DateToken) -> bool:
        index = bisect_right(self._struck_starts, token.start) - 1
        return index >= 0 and token.start < self._struck[index].end

    def connector(self, start: int, end: int) -> str:
        """Return the connector for the text between two offsets."""
        gap = self.page.folded[start:end]
        if "\n" in gap and len(gap) < _MAX_DATE_CHARACTERS and self._can_wrap(start, end):
            gap = gap.replace("\n", " ")
        connector = self.language.connector(gap)
        return ARROW if connector == UNTIL and self._follows_change(start) else connector

    def follows_concept(self, offset: int, concept: NamedNode, reach: int) -> bool:
        """Return whether the concept occurs within `reach` characters before the offset, on its line."""
        line = self.page.block_at(offset)
        return bool(self.scene.within(concept, Span(max(offset - reach, line.start), offset)))

    def _merge_revised_years(self, tokens: list[DateToken]) -> list[DateToken]:
        """Merge each struck-out year into the year that follows and replaces it."""
        kept: list[DateToken] = []
        for token in tokens:
            is_second_year = kept and kept[-1].kind == token.kind == YEAR and token.start - kept[-1].end <= 1
            if is_second_year and self.is_struck(kept[-1]) and not self.is_struck(token):
                token = token._replace(start=kept.pop().start)
            kept.append(token)
        return kept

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
        for match in self.language.token.finditer(self.page.folded):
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
            elif form == "decimal":
                yield _decimal_token(match)
            elif form == "pair" and self._is_beside_month(match):
                yield from (
                    self._day_token(part, int(part[0])) for part in _DIGITS.finditer(self.page.text, start, end)
                )
            else:
                yield DateToken(start, end, PAIR if form == "pair" else NUMERIC, _DIGITS.findall(match[0]))
            previous_end = end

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
        return self._day_token(match, int(digits), is_ordinal=bool(match["ordinal"]))

    def _day_token(self, match: re.Match[str], number: int, is_ordinal: bool = False) -> DateToken:
        if not 1 <= number <= 31:
            return DateToken(*match.span(), OTHER if is_ordinal else TWO_DIGITS, number)
        day = DateToken(*match.span(), DAY, number, is_ordinal)
        return day._replace(kind=STRUCK_DAY) if self._struck and self.is_struck(day) else day

    def _is_beside_month(self, pair: re.Match[str]) -> bool:
        """Return whether a pair such as "14/15" is next to a month, and so means two days."""
        before = _LAST_WORD.search(self.page.folded, max(pair.start() - _MAX_LABEL_CHARACTERS, 0), pair.start())
        after = _NEXT_WORD.match(self.page.folded, pair.end())
        return "/" in pair[0] and any(word and word[1] in self.language.months for word in (before, after))

    def _belongs_to_word_before(self, start: int) -> bool:
        before = self.page.text[max(start - _MAX_LABEL_CHARACTERS, 0) : start]
        if before[-1:].isalpha():
            return not _GLUED_WORD_BEFORE.search(before)
        word = _LAST_WORD.search(self.page.folded, max(start - _MAX_LABEL_CHARACTERS, 0), start)
        return before[-1:] in ("#", "$", "€", "£", "§") or bool(word and word[1] in self.language.numbered)

    def _starts_word(self, end: int) -> bool:
        after = self.page.text[end : end + 2]
        if not after[:1].isalpha():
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

    def _build_symbols(self) -> str:
        symbols = []
        for token, following in zip(self.items, self.items[1:], strict=False):
            connector = self.connector(token.end, following.start)
            if (
                connector in (COMMA, SLASH, BAR)
                and token.kind == following.kind == DAY
                and following.value == token.value + 1
            ):
                connector = AND
            symbols.append(token.kind + connector)
        if self.items:
            symbols.append(self.items[-1].kind + BREAK)
        return _LISTING_COMMA.sub(DAY + AND, "".join(symbols))


def _decimal_token(match: re.Match[str]) -> DateToken:
    if dotted := _DOTTED_TIME.fullmatch(match[0]):
        return DateToken(*match.span(), DOTTED_TIME, time(int(dotted[1]), int(dotted[2])))
    return DateToken(*match.span(), OTHER)


def full_year(year: int) -> int:
    """Expand a two-digit year to one from 1970 to 2069."""
    if year >= 100:
        return year
    return year + (1900 if year >= _CENTURY_PIVOT else 2000)
