"""A page as a string of symbols: one for each number, name, time or zone, and one for the link to the next."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from datetime import time
from typing import Any, NamedTuple

from pyoxigraph import Literal, NamedNode

from ontoextract.common.text import Span
from ontoextract.rdf.namespaces import WORDS
from ontoextract.recognizers.dates.date_language import AND, ARROW, BREAK, COMMA, SLASH, UNTIL, date_language
from ontoextract.recognizers.dates.date_values import END_OF_DAY
from ontoextract.recognizers.dates.time_zones import find_zones
from ontoextract.recognizers.scene import Scene

DAY, STRUCK_DAY, MONTH, YEAR, TWO_DIGITS, WEEKDAY, PART_OF_MONTH = "D", "S", "M", "Y", "U", "W", "V"
NUMERIC, PAIR, TIME, NAMED_TIME, DOTTED_TIME, ZONE, OTHER = "N", "P", "T", "H", "F", "Z", "?"

YEARS = range(1900, 2100)
_CENTURY_PIVOT = 70
_LONGEST_TILE = 12
_SHORTEST_WRAPPED_LINE = 50
_LONGEST_DATE = 36
_LONGEST_LABEL = 14
_GLUED_WORD_BEFORE = re.compile(r"[a-z]{3}\Z")
_GLUED_WORD_AFTER = re.compile(r"[A-Z][a-z]")
_DIGITS = re.compile(r"\d+")
_DAY_AHEAD = re.compile(r"\.?,?\s\d\d?(?!\d)")
_DAY_BEHIND = re.compile(r"(?<!\d)\d\d? (?:\w\w )?\Z")
_DOTTED_TIME = re.compile(r"([01]?\d|2[0-3])\.([0-5]\d)")
_NEXT_WORD = re.compile(r" (\w+)")
_LAST_WORD = re.compile(r"(?<!\w)(\w+)\.? ?\Z")
# In "2, 9 and 16 May" the comma lists days too.
_OPEN_COMMA = re.compile(r"D,(?=(?:D,){0,6}D&D)")


class Token(NamedTuple):
    start: int
    end: int
    kind: str
    value: Any = None
    is_marked: bool = False
    """A day has an ordinal ending; a time says which half of the day it is in."""


class Tokens:
    """Token `i` is `symbols[2 * i]`, and its link to the next one follows it."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.page = scene.page
        self.language = date_language(scene.index, scene.languages)
        self._struck = sorted(self.page.struck, key=lambda span: span.start)
        self._struck_starts = [span.start for span in self._struck]
        self._changes = [mention.end for mention in scene.find(WORDS.changedFrom)]
        self.items = self._with_years_in_force(self._without_overlaps([*self._worded(), *self._written()]))
        self.symbols = self._symbols()
        self.years = {token.value for token in self.items if token.kind == YEAR}

    def matched(self, match: re.Match[str], group: int | str = 0) -> list[Token]:
        """The tokens behind a match in the symbols."""
        start, end = match.span(group)
        return self.items[(start + 1) // 2 : (end + 1) // 2] if start >= 0 else []

    def is_struck(self, token: Token) -> bool:
        index = bisect_right(self._struck_starts, token.start) - 1
        return index >= 0 and token.start < self._struck[index].end

    def link(self, start: int, end: int) -> str:
        """What the text between two offsets does."""
        gap = self.page.folded[start:end]
        if "\n" in gap and len(gap) < _LONGEST_DATE and self._runs_on(start, end):
            gap = gap.replace("\n", " ")
        link = self.language.link(gap)
        return ARROW if link == UNTIL and self._follows_change(start) else link

    def is_announced(self, offset: int, concept: NamedNode, reach: int) -> bool:
        """Whether the concept is mentioned shortly before the offset, in the same line."""
        line = self.page.block_at(offset)
        return bool(self.scene.within(concept, Span(max(offset - reach, line.start), offset)))

    def _with_years_in_force(self, tokens: list[Token]) -> list[Token]:
        """A struck year and the one that follows it are one year, the later."""
        kept: list[Token] = []
        for token in tokens:
            is_second_year = kept and kept[-1].kind == token.kind == YEAR and token.start - kept[-1].end <= 1
            if is_second_year and self.is_struck(kept[-1]) and not self.is_struck(token):
                token = token._replace(start=kept.pop().start)
            kept.append(token)
        return kept

    def _follows_change(self, offset: int) -> bool:
        index = bisect_right(self._changes, offset) - 1
        return index >= 0 and offset - self._changes[index] <= _LONGEST_DATE

    def _runs_on(self, start: int, end: int) -> bool:
        """Whether a date may cross this line feed: in a calendar tile, or at a hard wrap."""
        before, after = self.page.block_at(start), self.page.block_at(end)
        if after.start != before.end + 1 or before.name or after.name:
            return False
        if max(before.end - before.start, after.end - after.start) <= _LONGEST_TILE:
            return " " not in self.page[before] or " " not in self.page[after]
        return before.group == after.group and after.continues and before.end - before.start >= _SHORTEST_WRAPPED_LINE

    def _worded(self) -> Iterator[Token]:
        for span, zone in find_zones(self.scene):
            yield Token(span.start, span.end, ZONE, zone)
        for concept, kind in ((WORDS.monthVariant, MONTH), (WORDS.partOfMonth, PART_OF_MONTH), (WORDS.firstDay, DAY)):
            for found in self.scene.find(concept):
                if isinstance(meaning := found.facets["value"], Literal):
                    yield Token(found.start, found.end, kind, int(meaning.value))
        for concept, hour in ((WORDS.noon, time(12)), (WORDS.midnight, END_OF_DAY)):
            for found in self.scene.find(concept):
                yield Token(found.start, found.end, NAMED_TIME, hour, is_marked=True)

    def _written(self) -> Iterator[Token]:
        previous_end = -1
        for match in self.language.token.finditer(self.page.folded):
            start, end = match.span()
            form = match.lastgroup
            if form == "number":
                yield self._number(match, follows_token=previous_end == start)
            elif form == "name":
                yield self._name(match)
            elif form == "time":
                yield self._time(match)
            elif form == "short_year":
                yield Token(start, end, YEAR, full_year(int(match[form])))
            elif form == "decimal":
                yield _decimal(match)
            elif form == "pair" and self._is_beside_month(match):
                yield from (self._day(part, int(part[0])) for part in _DIGITS.finditer(self.page.text, start, end))
            else:
                yield Token(start, end, PAIR if form == "pair" else NUMERIC, _DIGITS.findall(match[0]))
            previous_end = end

    def _name(self, match: re.Match[str]) -> Token:
        """Where one short name serves a month and a weekday, the weekday is the one that leads up to a day."""
        months, weekdays, text = self.language.months, self.language.weekdays, self.page.text
        name, (start, end) = match[0], match.span()
        if name in months and name in weekdays and (day := _DAY_AHEAD.match(text, end)):
            is_weekday = ("," in day[0] or text[start].islower()) and not _DAY_BEHIND.search(
                text, max(start - 8, 0), start
            )
        else:
            is_weekday = name not in months
        return Token(start, end, WEEKDAY, weekdays[name]) if is_weekday else Token(start, end, MONTH, months[name])

    def _number(self, match: re.Match[str], follows_token: bool) -> Token:
        start, end = match.span()
        digits = match["digits"]
        if len(digits) == 4 and int(digits) in YEARS:
            return Token(start, match.end("digits"), YEAR, int(digits))
        if len(digits) > 2 or (not follows_token and self._belongs_to_word_before(start)) or self._starts_word(end):
            return Token(start, end, OTHER)
        return self._day(match, int(digits), is_ordinal=bool(match["ordinal"]))

    def _day(self, match: re.Match[str], number: int, is_ordinal: bool = False) -> Token:
        if not 1 <= number <= 31:
            return Token(*match.span(), OTHER if is_ordinal else TWO_DIGITS, number)
        day = Token(*match.span(), DAY, number, is_ordinal)
        return day._replace(kind=STRUCK_DAY) if self._struck and self.is_struck(day) else day

    def _is_beside_month(self, pair: re.Match[str]) -> bool:
        """Then "14/15" is two days."""
        before = _LAST_WORD.search(self.page.folded, max(pair.start() - _LONGEST_LABEL, 0), pair.start())
        after = _NEXT_WORD.match(self.page.folded, pair.end())
        return "/" in pair[0] and any(word and word[1] in self.language.months for word in (before, after))

    def _belongs_to_word_before(self, start: int) -> bool:
        before = self.page.text[max(start - _LONGEST_LABEL, 0) : start]
        if before[-1:].isalpha():
            return not _GLUED_WORD_BEFORE.search(before)
        word = _LAST_WORD.search(self.page.folded, max(start - _LONGEST_LABEL, 0), start)
        return before[-1:] in ("#", "$", "€", "£", "§") or bool(word and word[1] in self.language.numbered)

    def _starts_word(self, end: int) -> bool:
        after = self.page.text[end : end + 2]
        if not after[:1].isalpha():
            return after[:1] == "%"
        return not _GLUED_WORD_AFTER.match(after) and not self.language.token.match(self.page.folded, end)

    def _time(self, match: re.Match[str]) -> Token:
        hour, minute = int(match["hour"]), int(match["minute"] or match["dotted"] or 0)
        if match["half"] and hour <= 12:
            hour = hour % 12 + 12 * self.language.is_after_noon(match["half"])
        value = END_OF_DAY if hour == 24 else time(hour, minute, int(match["second"] or 0))
        return Token(*match.span(), TIME, value, is_marked=bool(match["half"]))

    @staticmethod
    def _without_overlaps(tokens: list[Token]) -> list[Token]:
        kept: list[Token] = []
        for token in sorted(tokens, key=lambda token: (token.start, -token.end)):
            if not kept or kept[-1].end <= token.start:
                kept.append(token)
        return kept

    def _symbols(self) -> str:
        symbols = []
        for token, following in zip(self.items, self.items[1:], strict=False):
            link = self.link(token.end, following.start)
            if link in (COMMA, SLASH) and token.kind == following.kind == DAY and following.value == token.value + 1:
                link = AND
            symbols.append(token.kind + link)
        symbols += [token.kind + BREAK for token in self.items[-1:]]
        return _OPEN_COMMA.sub(DAY + AND, "".join(symbols))


def _decimal(match: re.Match[str]) -> Token:
    if dotted := _DOTTED_TIME.fullmatch(match[0]):
        return Token(*match.span(), DOTTED_TIME, time(int(dotted[1]), int(dotted[2])))
    return Token(*match.span(), OTHER)


def full_year(year: int) -> int:
    if year >= 100:
        return year
    return year + (1900 if year >= _CENTURY_PIVOT else 2000)
