"""Parse a line into the people on it.

The line is split at its punctuation into pieces (names, roles and other details), and the pieces are grouped into one
entry for each person.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from ontoextract.common.text import Span
from ontoextract.page.model import Block, Role
from ontoextract.recognizers.finders import Finders
from ontoextract.recognizers.people.person_names import NameMatcher
from ontoextract.recognizers.span_tools import length, trim_span

MAX_ROLE_CHARACTERS = 70
CONTACT, CONJUNCTION, GUESSED = "@", "&", "?"
"""Symbols for separators other than punctuation: an address, a word such as "and", and the guessed end of a name."""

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
_OTHER_SCRIPTS_PUNCTUATION = str.maketrans("\uff0c\u3001\u060c\uff1b\uff1a\uff08\uff09", ",,,;:()")
_STRAY_BULLET = re.compile(r"[^\w\s(\[<\"“©]+\s")
_AROUND_PIECE = " \n*†?-–—"
_OPENING, _CLOSING = ("(", "[", "<"), (")", "]", ">")

_AFTER_LABEL = ("\t", "-", "–", "—", "|")
_IN_SERIES = (",", "|", "•", "·", CONJUNCTION, "," + CONJUNCTION)

_MAX_LINE_CHARACTERS = 6000
_MAX_FIRST_PIECE_CHARACTERS = 130
_MAX_WRAPPED_LINES = 60
_COMMAS_IN_SERIES = 3
_SURNAME_NEXT = re.compile(r"[A-ZÀ-Þ][\w-]+(?:,| \()")


class PieceKind(Enum):
    """What a piece of a line is."""

    NAME = auto()
    ROLE = auto()
    ASIDE = auto()
    """A degree, a number, or the label of an address."""
    OTHER = auto()


@dataclass(unsafe_hash=True, slots=True)
class LinePiece(Span):
    """The text between two separators. The span of a name leaves out its titles."""

    kind: PieceKind
    before: str
    """The separators before it."""
    is_bracketed: bool = False
    is_titled: bool = False


def _bracket_depth_after(separator: str, depth: int) -> int:
    if separator == "\t":  # a bracket never spans two cells
        return 0
    if separator in _OPENING:
        return depth + 1
    return max(depth - 1, 0) if separator in _CLOSING else depth


class _LineSplitter:
    """Splits lines into pieces."""

    def __init__(self, finders: Finders, names: NameMatcher) -> None:
        self._finders = finders
        self._names = names
        self._text = finders.page.text

    def split_line(self, line: Span) -> list[LinePiece]:
        text = self._text[line.start : line.end]
        if not text.isascii():
            text = text.translate(_OTHER_SCRIPTS_PUNCTUATION)
        if "(" in text:
            text = _INSIDE_NAME.sub(lambda aside: "_" * len(aside[0]), text)
        pieces: list[LinePiece] = []
        bullet = _STRAY_BULLET.match(text)
        start = bullet.end() if bullet else 0
        before, depth = "", 0
        for separator in (*_SEPARATOR.finditer(text, start), None):
            end = separator.start() if separator else len(text)
            if text[start:end].strip(_AROUND_PIECE + "."):
                span = trim_span(self._text, Span(line.start + start, line.start + end), _AROUND_PIECE, _AROUND_PIECE)
                may_be_name_start = not pieces or pieces[-1].kind is PieceKind.ROLE or "\t" in before
                if depth:
                    pieces.append(self._other_piece(span, before, is_bracketed=True))
                else:
                    pieces += self._unbracketed_pieces(span, before, may_be_name_start)
                before = ""
            if separator:
                start = separator.end()
                mark = CONTACT if separator["contact"] else separator[0].strip(" \n")
                before += mark
                depth = _bracket_depth_after(mark, depth)
        return self._join_split_names(pieces)

    def _unbracketed_pieces(self, span: Span, before: str, may_be_name_start: bool) -> list[LinePiece]:
        """Return the pieces of a span: usually one, but more where a name ends without punctuation."""
        links = self._finders.within("employerLink", span)
        if links and span.start < links[-1].start and links[-1].end == span.end:  # it leads to an address
            span = trim_span(self._text, Span(span.start, links[-1].start), "", " ")
        contacts = self._finders.within("contact", span)
        if contacts and span.start < contacts[-1].start and contacts[-1].end == span.end:  # a link after a name
            name = trim_span(self._text, Span(span.start, contacts[-1].start), "", " ")
            span = name if self._names.name_in(name) else span
        if names := self._joined_names(span, before):
            return names
        if may_be_name_start:
            marked = self._names.marked_name(span)
            if opening := marked or self._names.name_before_organisation(span):
                rest = trim_span(self._text, Span(opening.end, span.end), _AROUND_PIECE + ".", "")
                after = self._joined_names(rest, " ") or [self._other_piece(rest, " " if marked else GUESSED)]
                return [*self._name_pieces(opening, before), *after]
        return self._name_pieces(span, before) or [self._other_piece(span, before)]

    def _name_pieces(self, span: Span, before: str) -> list[LinePiece]:
        name = self._names.name_in(span)
        if name is None:
            return []
        return [LinePiece(name.start, name.end, PieceKind.NAME, before, is_titled=name.start > span.start)]

    def _other_piece(self, span: Span, before: str, is_bracketed: bool = False) -> LinePiece:
        finders, kind = self._finders, PieceKind.OTHER
        is_label = finders.covers("contact", span) or finders.covers("entryLabel", span)
        if self._names.is_title(span) or is_label or finders.page[span].rstrip(".").isdigit():
            kind = PieceKind.ASIDE
        elif (is_bracketed and finders.covers("mark", span)) or self._names_role(span):
            kind = PieceKind.ROLE
        return LinePiece(span.start, span.end, kind, before, is_bracketed)

    def _names_role(self, span: Span) -> bool:
        is_role = length(span) <= MAX_ROLE_CHARACTERS and self._finders.within("role", span)
        return bool(is_role) and not self._finders.within("body", span)

    def _joined_names(self, span: Span, before: str) -> list[LinePiece]:
        """Return the names on both sides of a conjunction, or an empty list if they are not names."""
        links: list[Span] = [link for link in self._finders.within("conjunction", span) if self._is_whole_word(link)]
        if (ampersand := self._text.find("& ", span.start, span.end)) >= 0:
            links.append(Span(ampersand, ampersand + 1))
        for link in links[:2]:
            left = trim_span(self._text, Span(span.start, link.start), "", " \n")
            right = trim_span(self._text, Span(min(link.end, span.end), span.end), " \n", "")
            if not length(left):
                return self._name_pieces(right, before + CONJUNCTION)
            if (first := self._name_pieces(left, before)) and (second := self._name_pieces(right, CONJUNCTION)):
                return first + second
        return []

    def _is_whole_word(self, link: Span) -> bool:
        """Return whether a conjunction of one letter, or any other, is a word and not an initial."""
        return self._text[link.start].islower() and self._text[link.end : link.end + 1].isspace()

    def _join_split_names(self, pieces: list[LinePiece]) -> list[LinePiece]:
        """Join names that are split as in "Surname, G.", or across two columns of a table."""
        joined: list[LinePiece] = []
        for index, piece in enumerate(pieces):
            may_be_split = len(joined) == 1 or (len(joined) > 1 and self._follows_split_name(joined))
            after = pieces[index + 1] if index + 1 < len(pieces) else None
            if may_be_split and (
                self._are_one_name(joined[-1], piece, is_last=after is None)
                or (after and self._are_columns_of_name(joined[-1], piece, after))
            ):
                joined[-1] = replace(joined[-1], end=piece.end, kind=PieceKind.NAME)
            else:
                joined.append(piece)
        return joined

    def _follows_split_name(self, pieces: list[LinePiece]) -> bool:
        """Return whether the last piece starts the next person, after a name like "Surname, G."."""
        is_next = "\t" in pieces[-1].before or (
            pieces[-2].kind is PieceKind.NAME and "." in self._finders.page[pieces[-2]]
        )
        return is_next and not pieces[-1].is_bracketed and "," in self._finders.page[pieces[0]]

    def _are_one_name(self, first: LinePiece, second: LinePiece, is_last: bool) -> bool:
        may_be_words = first.kind is PieceKind.OTHER and second.kind in (PieceKind.OTHER, PieceKind.NAME)
        if not may_be_words or second.before not in (",", "\t"):
            return False
        names, text = self._names, self._text[second.start : second.end]
        is_initial = text.isupper() and text.endswith(".")
        if (text.isupper() or is_last) and not is_initial:
            return False
        is_address = names.place(first).towns and (names.place(second).regions or names.is_region_code(second))
        return names.is_one_word(first) and names.is_one_word(second) and not is_address

    def _are_columns_of_name(self, first: LinePiece, second: LinePiece, third: LinePiece) -> bool:
        """Return whether two cells, one of several words, are one name before an organisation."""
        if (
            second.before != "\t"
            or third.before != "\t"
            or {first.kind, second.kind} != {PieceKind.NAME, PieceKind.OTHER}
        ):
            return False
        names, single = self._names, first if first.kind is PieceKind.OTHER else second
        is_organisation = self._finders.within("body", third) or (
            names.has_acronym(third) and not names.is_country(third)
        )
        return bool(is_organisation) and names.is_one_word(single) and not names.has_acronym(single)


@dataclass
class PersonEntry:
    """One person on a line, with what the line says about them."""

    name: LinePiece
    label: Span | None = None
    """The role that stands before the name."""
    mark: Span | None = None
    """The role that stands after the name."""
    details: list[LinePiece] = field(default_factory=list)

    @property
    def role(self) -> Span | None:
        return self.mark or self.label

    @property
    def is_guessed(self) -> bool:
        """Whether the end of the name was guessed, because nothing marks it."""
        return bool(self.details) and self.details[0].before == GUESSED


class _EntryParser:
    """Groups the pieces of a line by person."""

    def __init__(self, finders: Finders, names: NameMatcher) -> None:
        self._finders = finders
        self._names = names

    def parse(self, pieces: Sequence[LinePiece]) -> list[PersonEntry]:
        """Return the people, or an empty list unless the line starts with a name or with a role and a name."""
        label: Span | None = None
        entries: list[PersonEntry] = []
        has_many_names = (
            sum(piece.kind is PieceKind.NAME and not self._names.place(piece).towns for piece in pieces[1:]) > 1
        )
        for index, piece in enumerate(pieces):
            after = pieces[index + 1] if index + 1 < len(pieces) else None
            if after and self._is_label(piece, after, is_first=not entries):
                label = piece
            elif piece.kind is PieceKind.NAME and (
                not entries
                or label is pieces[index - 1]
                or self._is_further_name(piece, after, entries, has_many_names)
            ):
                entries.append(PersonEntry(piece, label))
            elif entries:
                entries[-1].details.append(piece)
                if piece.kind is PieceKind.ROLE:
                    entries[-1].mark = piece
            elif piece.kind is not PieceKind.ASIDE:
                break
        _share_details(entries)
        return entries

    def _is_label(self, piece: LinePiece, after: LinePiece, is_first: bool) -> bool:
        """Return whether the piece states the role of the name after it."""
        if after.kind is not PieceKind.NAME:
            return False
        if piece.is_bracketed:
            return is_first and piece.kind is PieceKind.ROLE
        if piece.kind is PieceKind.ROLE:
            return ":" in after.before or (is_first and after.before in _AFTER_LABEL)
        is_duty = length(piece) <= MAX_ROLE_CHARACTERS and self._finders.within("duty", piece)
        return bool(is_first and is_duty and after.before in (":", "\t", ":\t"))

    def _is_further_name(
        self, piece: LinePiece, after: LinePiece | None, entries: list[PersonEntry], has_many_names: bool
    ) -> bool:
        """Return whether the piece starts another person.

        Many names of organisations look like people's, so the position on the line has to decide.
        """
        last = entries[-1]
        if piece.is_titled:
            return True
        if self._names.has_acronym(piece) and not self._names.has_acronym(last.name):
            return False
        is_described = after is not None and after.kind is not PieceKind.NAME and not self._names.is_country(after)
        if not last.details:
            return self._continues_series(piece, after, is_third=len(entries) > 1 and not entries[-2].details)
        previous = last.details[-1]
        is_affiliated = any(detail.kind in (PieceKind.OTHER, PieceKind.NAME) for detail in last.details)
        if ";" in piece.before or (previous.is_bracketed and CONJUNCTION in piece.before):
            return True
        if has_many_names and after and after.kind is PieceKind.NAME and after.before in _IN_SERIES:
            return True
        if previous.is_bracketed and "\t" not in piece.before:
            return after.is_bracketed and is_described if after else is_affiliated
        is_after_break = "\t" in piece.before or CONJUNCTION in piece.before or self._names.is_country(previous)
        return (is_after_break or has_many_names) and is_described and is_affiliated

    def _continues_series(self, piece: LinePiece, after: LinePiece | None, is_third: bool) -> bool:
        if CONJUNCTION in piece.before or ";" in piece.before or CONTACT in piece.before:
            return True
        if piece.before not in (*_IN_SERIES, "\t"):
            return False
        if is_third or after is None:
            return is_third
        is_before_name = after.kind is PieceKind.NAME and after.before in (*_IN_SERIES, "\t")
        is_before_organisation = after.is_bracketed and bool(self._finders.within("body", after))
        return (is_before_name and not self._names.place(after).towns) or is_before_organisation


def _share_details(entries: list[PersonEntry]) -> None:
    """Give the details after a series of bare names to all of them, except for a role in brackets."""
    is_series = len(entries) > 1 and all(entry.name.before in _IN_SERIES for entry in entries[1:])
    if is_series and not any(entry.details for entry in entries[:-1]):
        details = entries[-1].details
        role = next((piece for piece in details if piece.kind is PieceKind.ROLE and not piece.is_bracketed), None)
        for entry in entries[:-1]:
            entry.details, entry.mark = details, None if entry.label else role


@dataclass(unsafe_hash=True, slots=True)
class PersonLine(Span):
    """A line, with any lines that it wraps onto, parsed for people."""

    block: Block
    pieces: list[LinePiece]
    entries: list[PersonEntry]
    after: int
    """The index of the next block."""

    @property
    def style(self) -> tuple[object, ...]:
        block = self.block
        return block.role, block.level, block.emphasised, len(block.ancestors)


class PersonLines:
    """Parses the lines of a page on first use."""

    def __init__(self, finders: Finders, names: NameMatcher) -> None:
        self._page = finders.page
        self._splitter = _LineSplitter(finders, names)
        self._parser = _EntryParser(finders, names)
        self._cache: dict[int, PersonLine] = {}

    def at(self, index: int) -> PersonLine:
        """Return the line that starts with the block at this index."""
        if index not in self._cache:
            blocks, last = self._page.blocks, self._last_wrapped(index)
            start = blocks[index].start
            self._cache[index] = self.part(
                index, Span(start, min(blocks[last].end, start + _MAX_LINE_CHARACTERS)), last + 1
            )
        return self._cache[index]

    def part(self, index: int, span: Span, after: int) -> PersonLine:
        """Parse a span of a block. Of a long paragraph that does not start with a name, only the start is split."""
        opening = Span(span.start, min(span.end, span.start + 2 * _MAX_FIRST_PIECE_CHARACTERS))
        pieces = self._splitter.split_line(opening)
        if (entries := self._parser.parse(pieces)) and opening.end < span.end:
            pieces = self._splitter.split_line(span)
            entries = self._parser.parse(pieces)
        return PersonLine(span.start, span.end, self._page.blocks[index], pieces, entries, after)

    def _last_wrapped(self, index: int) -> int:
        """Return the index of the line's last block. Plain text wraps inside names and brackets too."""
        blocks = self._page.blocks
        limit = min(index + _MAX_WRAPPED_LINES, len(blocks) - 1)
        for last in range(index, limit):
            text, following = self._page[blocks[last]], self._page[blocks[last + 1]]
            is_in_bracket = text.rfind("(") > text.rfind(")") and ")" in following.partition("(")[0]
            is_before_bracket = following.startswith("(") and not text.endswith(")")
            is_in_name = blocks[last + 1].continues and _SURNAME_NEXT.match(following) and _ends_with_given_name(text)
            if blocks[last].role == Role.HEADING or not (is_in_bracket or is_before_bracket or is_in_name):
                return last
        return max(limit, index)


def _ends_with_given_name(text: str) -> bool:
    """Return whether a single word is left over after a series of people."""
    series, _, word = text.rpartition(", ")
    return word.isalpha() and (series.endswith(")") or series.count(",") >= _COMMAS_IN_SERIES)
