"""A line, cut at its punctuation into names, roles and other things."""

import re
from dataclasses import dataclass, replace
from enum import Enum, auto

from ontoextract.common.text import Span
from ontoextract.recognizers.lists.wording import Wording, length, trimmed
from ontoextract.recognizers.people.names import Names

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
    def __init__(self, wording: Wording, names: Names) -> None:
        self._wording = wording
        self._names = names
        self._text = wording.page.text

    def cut(self, line: Span) -> list[Piece]:
        text = self._text[line.start : line.end]
        text = _INSIDE_NAME.sub(lambda aside: "_" * len(aside[0]), text) if "(" in text else text
        pieces: list[Piece] = []
        bullet = _STRAY_BULLET.match(text)
        start, before, depth = bullet.end() if bullet else 0, "", 0
        for separator in (*_SEPARATOR.finditer(text, start), None):
            end = separator.start() if separator else len(text)
            if text[start:end].strip(_AROUND_PIECE + "."):
                span = trimmed(self._text, Span(line.start + start, line.start + end), _AROUND_PIECE, _AROUND_PIECE)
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
        for link in self._wording.within("employerLink", span)[-1:]:
            if span.start < link.start and link.end == span.end:  # it leads to an address
                span = trimmed(self._text, Span(span.start, link.start), "", " ")
        if names := self._joined_names(span, before):
            return names
        marked = self._names.marked_name(span) if opens else None
        if opening := marked or (self._names.name_before_body(span) if opens else None):
            rest = trimmed(self._text, Span(opening.end, span.end), _AROUND_PIECE + ".", "")
            after = self._joined_names(rest, " ") or [self._other(rest, " " if marked else GUESSED)]
            return [*self._name(opening, before), *after]
        return self._name(span, before) or [self._other(span, before)]

    def _name(self, span: Span, before: str) -> list[Piece]:
        name = self._names.name_in(span)
        return [Piece(name.start, name.end, Sort.NAME, before, is_titled=name.start > span.start)] if name else []

    def _other(self, span: Span, before: str, is_bracketed: bool = False) -> Piece:
        wording, sort = self._wording, Sort.OTHER
        if self._names.is_title(span) or wording.fills("contact", span) or wording.page[span].rstrip(".").isdigit():
            sort = Sort.ASIDE
        elif length(span) <= LONGEST_ROLE and wording.within("role", span) and not wording.within("body", span):
            sort = Sort.ROLE
        return Piece(span.start, span.end, sort, before, is_bracketed)

    def _joined_names(self, span: Span, before: str) -> list[Piece]:
        links: list[Span] = [link for link in self._wording.within("conjunction", span) if self._is_own_word(link)]
        if (ampersand := self._text.find("& ", span.start, span.end)) >= 0:
            links.append(Span(ampersand, ampersand + 1))
        for link in links[:2]:
            left = trimmed(self._text, Span(span.start, link.start), "", " \n")
            right = trimmed(self._text, Span(min(link.end, span.end), span.end), " \n", "")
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
        is_next = "\t" in pieces[-1].before or (pieces[-2].sort is Sort.NAME and "." in self._wording.page[pieces[-2]])
        return is_next and not pieces[-1].is_bracketed and "," in self._wording.page[pieces[0]]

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
        is_body = self._wording.within("body", third) or (names.has_acronym(third) and not names.is_country(third))
        return bool(is_body) and names.is_one_word(single) and not names.has_acronym(single)
