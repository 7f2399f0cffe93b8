"""A line, cut at its punctuation into names, roles and other things."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from ontoextract.common.text import Span
from ontoextract.page.model import Block, Role
from ontoextract.recognizers.finders import Finders
from ontoextract.recognizers.people.person_names import Names
from ontoextract.recognizers.span_tools import length, trim_span

LONGEST_ROLE = 70
CONTACT, CONJUNCTION, GUESSED = "@", "&", "?"
"""What counts as a separator beside punctuation: an address, a word such as "and", and a guess where a name ends."""

_SEPARATOR = re.compile(
    r"""(?P<contact> (?<![\w.+-]) (?:
            (?:[\w+-]{1,30} \s DOT \s){0,3} [\w.+-]{1,60}
                (?: @ | \s?@\s?(?=[\w-]+\.\w) | \s?[(\[{_](?i:at)[)\]}_]\s? | \s AT \s )
                [\w.-]+ (?:\s?[(\[{]?(?:DOT|dot)[)\]}]?\s?[\w.-]+){0,4}
            | [\w.+-]{1,60} \s at \s [a-z\d-]+ (?:(?:\.|\s dot \s)[a-z\d-]+){1,4}
            | (?:https?://|www\.) [^\s)>\]]+
            | \+?\d[\d\s/-]{7,20} ))
        | [,;:\t|()\[\]<>•·] | \s[-/@]+\s | \s[–—] | [–—]\s | (?<=[a-z]{2})-\s | --+""",
    re.VERBOSE,
)
# A nickname, or an optional ending as in "Dr(a)."
_INSIDE_NAME = re.compile(r"(?<=\w )\([A-Z][A-Za-z]+\)(?= [A-Z][a-z]+(?:$|[,\t]| [(–-]))|(?<=\w)\([a-z]{1,2}\)")
_STRAY_BULLET = re.compile(r"[^\w\s(\[<\"“©]+\s")
_AROUND_PIECE = " \n*†?-–—"
_OPENING, _CLOSING = ("(", "[", "<"), (")", "]", ">")

_AFTER_LABEL = ("\t", "-", "–", "—", "|")
_IN_SERIES = (",", "•", "·", CONJUNCTION, "," + CONJUNCTION)

_LONGEST_LINE = 6000
_LONGEST_FIRST_PIECE = 130
_MOST_WRAPPED_LINES = 60
_COMMAS_IN_SERIES = 3
_SURNAME_NEXT = re.compile(r"[A-ZÀ-Þ][\w-]+(?:,| \()")


class Sort(Enum):
    NAME = auto()
    ROLE = auto()
    ASIDE = auto()
    """A degree, a number, or the label of an address."""
    OTHER = auto()


@dataclass(unsafe_hash=True, slots=True)
class Piece(Span):
    """The text between two separators. That of a name leaves out the titles."""

    sort: Sort
    before: str
    """The separators before it."""
    is_bracketed: bool = False
    is_titled: bool = False


class Cutter:
    def __init__(self, finders: Finders, names: Names) -> None:
        self._finders = finders
        self._names = names
        self._text = finders.page.text

    def cut(self, line: Span) -> list[Piece]:
        text = self._text[line.start : line.end]
        text = _INSIDE_NAME.sub(lambda aside: "_" * len(aside[0]), text) if "(" in text else text
        pieces: list[Piece] = []
        bullet = _STRAY_BULLET.match(text)
        start, before, depth = bullet.end() if bullet else 0, "", 0
        for separator in (*_SEPARATOR.finditer(text, start), None):
            end = separator.start() if separator else len(text)
            if text[start:end].strip(_AROUND_PIECE + "."):
                span = trim_span(self._text, Span(line.start + start, line.start + end), _AROUND_PIECE, _AROUND_PIECE)
                opens = not pieces or pieces[-1].sort is Sort.ROLE or "\t" in before
                pieces += [self._other(span, before, True)] if depth else self._unbracketed(span, before, opens)
                before = ""
            if separator:
                start, mark = separator.end(), CONTACT if separator["contact"] else separator[0].strip(" \n")
                before += mark
                depth = 0 if mark == "\t" else max(depth + (mark in _OPENING) - (mark in _CLOSING), 0)
        return self._with_parted_names_joined(pieces)

    def _unbracketed(self, span: Span, before: str, opens: bool) -> list[Piece]:
        """Mostly one piece, but two where no punctuation ends a name."""
        for link in self._finders.within("employerLink", span)[-1:]:
            if span.start < link.start and link.end == span.end:  # it leads to an address
                span = trim_span(self._text, Span(span.start, link.start), "", " ")
        if names := self._joined_names(span, before):
            return names
        marked = self._names.marked_name(span) if opens else None
        if opening := marked or (self._names.name_before_body(span) if opens else None):
            rest = trim_span(self._text, Span(opening.end, span.end), _AROUND_PIECE + ".", "")
            after = self._joined_names(rest, " ") or [self._other(rest, " " if marked else GUESSED)]
            return [*self._name(opening, before), *after]
        return self._name(span, before) or [self._other(span, before)]

    def _name(self, span: Span, before: str) -> list[Piece]:
        name = self._names.name_in(span)
        return [Piece(name.start, name.end, Sort.NAME, before, is_titled=name.start > span.start)] if name else []

    def _other(self, span: Span, before: str, is_bracketed: bool = False) -> Piece:
        finders, sort = self._finders, Sort.OTHER
        if self._names.is_title(span) or finders.covers("contact", span) or finders.page[span].rstrip(".").isdigit():
            sort = Sort.ASIDE
        elif length(span) <= LONGEST_ROLE and finders.within("role", span) and not finders.within("body", span):
            sort = Sort.ROLE
        return Piece(span.start, span.end, sort, before, is_bracketed)

    def _joined_names(self, span: Span, before: str) -> list[Piece]:
        links: list[Span] = [link for link in self._finders.within("conjunction", span) if self._is_own_word(link)]
        if (ampersand := self._text.find("& ", span.start, span.end)) >= 0:
            links.append(Span(ampersand, ampersand + 1))
        for link in links[:2]:
            left = trim_span(self._text, Span(span.start, link.start), "", " \n")
            right = trim_span(self._text, Span(min(link.end, span.end), span.end), " \n", "")
            if not length(left):
                return self._name(right, before + CONJUNCTION)
            if (first := self._name(left, before)) and (second := self._name(right, CONJUNCTION)):
                return first + second
        return []

    def _is_own_word(self, link: Span) -> bool:
        """Unlike an initial."""
        return self._text[link.start].islower() and self._text[link.end : link.end + 1].isspace()

    def _with_parted_names_joined(self, pieces: list[Piece]) -> list[Piece]:
        """As in "Surname, G.", or with a table's columns for given name and surname."""
        joined: list[Piece] = []
        for index, piece in enumerate(pieces):
            may_be_parted = len(joined) == 1 or (len(joined) > 1 and self._follows_parted_name(joined))
            after = pieces[index + 1] if index + 1 < len(pieces) else None
            if may_be_parted and (
                self._are_one_name(joined[-1], piece, is_last=after is None)
                or (after and self._are_columns_of_name(joined[-1], piece, after))
            ):
                joined[-1] = replace(joined[-1], end=piece.end, sort=Sort.NAME)
            else:
                joined.append(piece)
        return joined

    def _follows_parted_name(self, pieces: list[Piece]) -> bool:
        """In the next column or next in the series, on a line whose first name is parted by a comma."""
        is_next = "\t" in pieces[-1].before or (pieces[-2].sort is Sort.NAME and "." in self._finders.page[pieces[-2]])
        return is_next and not pieces[-1].is_bracketed and "," in self._finders.page[pieces[0]]

    def _are_one_name(self, first: Piece, second: Piece, is_last: bool) -> bool:
        may_be_words = first.sort is Sort.OTHER and second.sort in (Sort.OTHER, Sort.NAME)
        if not may_be_words or second.before not in (",", "\t"):
            return False
        names, text = self._names, self._text[second.start : second.end]
        is_initial = text.isupper() and text.endswith(".")
        if (text.isupper() or is_last) and not is_initial:
            return False
        is_address = names.place(first).towns and (names.place(second).regions or names.is_region_code(second))
        return names.is_one_word(first) and names.is_one_word(second) and not is_address

    def _are_columns_of_name(self, first: Piece, second: Piece, third: Piece) -> bool:
        """Several given names or surnames in one column, the other part in the next, and then a body."""
        if second.before != "\t" or third.before != "\t" or {first.sort, second.sort} != {Sort.NAME, Sort.OTHER}:
            return False
        names, single = self._names, first if first.sort is Sort.OTHER else second
        is_body = self._finders.within("body", third) or (names.has_acronym(third) and not names.is_country(third))
        return bool(is_body) and names.is_one_word(single) and not names.has_acronym(single)


@dataclass
class Entry:
    name: Piece
    role: Span | None = None
    details: list[Piece] = field(default_factory=list)

    @property
    def is_labelled(self) -> bool:
        """Its role stands before the name."""
        return self.role is not None and self.role.start < self.name.start

    @property
    def is_guessed(self) -> bool:
        """Nothing marks the end of the name."""
        return bool(self.details) and self.details[0].before == GUESSED


class Entries:
    def __init__(self, finders: Finders, names: Names) -> None:
        self._finders = finders
        self._names = names

    def among(self, pieces: Sequence[Piece]) -> list[Entry]:
        """Nobody, unless the line starts with a name, or with a role and a name."""
        label: Span | None = None
        entries: list[Entry] = []
        is_crowded = sum(piece.sort is Sort.NAME and not self._names.place(piece).towns for piece in pieces[1:]) > 1
        for index, piece in enumerate(pieces):
            after = pieces[index + 1] if index + 1 < len(pieces) else None
            if after and self._is_label(piece, after, is_first=not entries):
                label = piece
            elif piece.sort is Sort.NAME and (
                not entries or label is pieces[index - 1] or self._is_further_name(piece, after, entries, is_crowded)
            ):
                entries.append(Entry(piece, label))
            elif entries:
                entries[-1].details.append(piece)
                entries[-1].role = piece if piece.sort is Sort.ROLE else entries[-1].role
            elif piece.sort is not Sort.ASIDE:
                break
        _share_details(entries)
        return entries

    def _is_label(self, piece: Piece, after: Piece, is_first: bool) -> bool:
        """What stands before a name and says its role."""
        if after.sort is not Sort.NAME or piece.is_bracketed:
            return False
        if piece.sort is Sort.ROLE:
            return ":" in after.before or (is_first and after.before in _AFTER_LABEL)
        is_duty = length(piece) <= LONGEST_ROLE and self._finders.within("duty", piece)
        return bool(is_first and is_duty and after.before in (":", "\t", ":\t"))

    def _is_further_name(self, piece: Piece, after: Piece | None, entries: list[Entry], is_crowded: bool) -> bool:
        """Many a body's name looks like a person's, so its place on the line must tell."""
        last = entries[-1]
        if piece.is_titled:
            return True
        if self._names.has_acronym(piece) and not self._names.has_acronym(last.name):
            return False
        is_described = after is not None and after.sort is not Sort.NAME and not self._names.is_country(after)
        if not last.details:
            return self._continues_series(piece, after, is_third=len(entries) > 1 and not entries[-2].details)
        previous = last.details[-1]
        is_affiliated = any(detail.sort in (Sort.OTHER, Sort.NAME) for detail in last.details)
        if ";" in piece.before or (previous.is_bracketed and CONJUNCTION in piece.before):
            return True
        if is_crowded and after and after.sort is Sort.NAME and after.before in _IN_SERIES:
            return True
        if previous.is_bracketed and "\t" not in piece.before:
            return after.is_bracketed and is_described if after else is_affiliated
        is_after_break = "\t" in piece.before or CONJUNCTION in piece.before or self._names.is_country(previous)
        return (is_after_break or is_crowded) and is_described and is_affiliated

    def _continues_series(self, piece: Piece, after: Piece | None, is_third: bool) -> bool:
        if CONJUNCTION in piece.before or ";" in piece.before or CONTACT in piece.before:
            return True
        if piece.before not in (*_IN_SERIES, "\t"):
            return False
        if is_third or after is None:
            return is_third
        is_before_name = after.sort is Sort.NAME and after.before in (*_IN_SERIES, "\t")
        is_before_body = after.is_bracketed and bool(self._finders.within("body", after))
        return (is_before_name and not self._names.place(after).towns) or is_before_body


def _share_details(entries: list[Entry]) -> None:
    """What follows the last of a series of bare names is said of them all, but for a role in brackets."""
    is_series = len(entries) > 1 and all(entry.name.before in _IN_SERIES for entry in entries[1:])
    if is_series and not any(entry.details for entry in entries[:-1]):
        details = entries[-1].details
        role = next((piece for piece in details if piece.sort is Sort.ROLE and not piece.is_bracketed), None)
        for entry in entries[:-1]:
            entry.details, entry.role = details, entry.role or role


@dataclass(unsafe_hash=True, slots=True)
class Line(Span):
    block: Block
    pieces: list[Piece]
    entries: list[Entry]
    after: int
    """The index of the next block."""

    @property
    def style(self) -> tuple[object, ...]:
        block = self.block
        return block.role, block.level, block.emphasised, len(block.ancestors)


class Lines:
    def __init__(self, finders: Finders, names: Names) -> None:
        self._page = finders.page
        self._cutter = Cutter(finders, names)
        self._entries = Entries(finders, names)
        self._read: dict[int, Line] = {}

    def at(self, index: int) -> Line:
        if index not in self._read:
            blocks, last = self._page.blocks, self._last_wrapped(index)
            start = blocks[index].start
            self._read[index] = self.part(index, Span(start, min(blocks[last].end, start + _LONGEST_LINE)), last + 1)
        return self._read[index]

    def part(self, index: int, span: Span, after: int) -> Line:
        """Of a long paragraph that starts with no name, only the start is cut."""
        opening = Span(span.start, min(span.end, span.start + 2 * _LONGEST_FIRST_PIECE))
        pieces = self._cutter.cut(opening)
        if (entries := self._entries.among(pieces)) and opening.end < span.end:
            pieces = self._cutter.cut(span)
            entries = self._entries.among(pieces)
        return Line(span.start, span.end, self._page.blocks[index], pieces, entries, after)

    def _last_wrapped(self, index: int) -> int:
        """Typed text breaks its lines anywhere: inside a bracket, before one, and inside a name."""
        blocks = self._page.blocks
        limit = min(index + _MOST_WRAPPED_LINES, len(blocks) - 1)
        for last in range(index, limit):
            text, following = self._page[blocks[last]], self._page[blocks[last + 1]]
            is_in_bracket = text.rfind("(") > text.rfind(")") and ")" in following.partition("(")[0]
            is_before_bracket = following.startswith("(") and not text.endswith(")")
            is_in_name = blocks[last + 1].continues and _SURNAME_NEXT.match(following) and _ends_with_given_name(text)
            if blocks[last].role == Role.HEADING or not (is_in_bracket or is_before_bracket or is_in_name):
                return last
        return max(limit, index)


def _ends_with_given_name(text: str) -> bool:
    """One word is left over after a series of people."""
    series, _, word = text.rpartition(", ")
    return word.isalpha() and (series.endswith(")") or series.count(",") >= _COMMAS_IN_SERIES)
