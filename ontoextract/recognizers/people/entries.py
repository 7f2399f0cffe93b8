"""The people on one line, each with what the line says of them."""

import re
from dataclasses import dataclass, field
from enum import Enum, auto

from ontoextract.recognizers.lists.wording import Wording, length, trimmed
from ontoextract.recognizers.people.names import Names
from ontoextract.text import Span

_LONGEST_ROLE = 70
_SEPARATOR = re.compile(r"[,;\t|()\[\]<>•·]|:(?!//)|\s[-–—/]+\s|[–—]\s|\s[–—]|(?<=[a-z]{2})- |--+")
_NICKNAME = re.compile(r"(?<=\w )\([A-Z][a-z]+\)(?= [A-Z][a-z]+(?:$|[,\t]| [(–-]))")
_CONTACT = re.compile(
    r"\S+ ?@ ?\S|https?:|www\.|\S+ ?[\[({_]at[\])}_]|\S+ (?:AT|at|DOT|dot) \S+(?:\.| DOT | dot )\w|\+?\d[\d ()/-]{6}"
)
_AROUND_PIECE = " \n*†?-–—"
_OPENING, _CLOSING = "([<", ")]>"


class Sort(Enum):
    NAME = auto()
    ROLE = auto()
    CONTACT = auto()
    TITLE = auto()
    OTHER = auto()


@dataclass(frozen=True, slots=True)
class Piece(Span):
    """The text between two separators."""

    sort: Sort
    before: str
    """The separators before it; a conjunction counts as `&`."""
    is_bracketed: bool


@dataclass
class Entry:
    name: Span
    role: Span | None = None
    details: list[Piece] = field(default_factory=list)
    is_titled: bool = False
    column: int = 0


class Entries:
    def __init__(self, wording: Wording, names: Names) -> None:
        self._wording = wording
        self._names = names
        self._text = wording.page.text

    def on(self, line: Span) -> list[Entry]:
        """Nobody, unless the line starts with a name or with a role and a name."""
        pieces = self.pieces(line)
        label: Span | None = None
        entries: list[Entry] = []
        column = 0
        for index, piece in enumerate(pieces):
            column += piece.before.count("\t")
            if self._is_label(pieces, index, entries):
                label = piece
            elif piece.sort is Sort.NAME and (not entries or self._is_further_name(pieces, index, entries[-1])):
                name = self._names.name_in(piece) or piece
                entries.append(Entry(name, label, is_titled=name.start > piece.start, column=column))
            elif entries:
                entries[-1].details.append(piece)
                entries[-1].role = piece if piece.sort is Sort.ROLE else entries[-1].role
            elif piece.sort is not Sort.TITLE:
                break
        _share_details(entries)
        return entries

    def pieces(self, line: Span) -> list[Piece]:
        text = _NICKNAME.sub(lambda nickname: "_" * len(nickname[0]), self._text[line.start : line.end])
        pieces: list[Piece] = []
        start, before, depth = 0, "", 0
        for separator in (*_SEPARATOR.finditer(text), None):
            end = separator.start() if separator else len(text)
            span = trimmed(self._text, Span(line.start + start, line.start + end), _AROUND_PIECE, _AROUND_PIECE)
            if self._text[span.start : span.end].strip("."):
                opens = not depth and (not pieces or pieces[-1].sort is Sort.ROLE or "\t" in before)
                pieces += self._sorted(span, before, depth > 0, opens)
                before = ""
            if separator:
                start, mark = separator.end(), separator[0].strip(" \n")
                before += mark
                depth = 0 if mark == "\t" else max(depth + (mark in _OPENING) - (mark in _CLOSING), 0)
        return self._with_parted_names_joined(pieces)

    def _sorted(self, span: Span, before: str, is_bracketed: bool, opens: bool) -> list[Piece]:
        """Mostly one piece, but more where only a conjunction or the markup ends a name."""

        def piece(part: Span, sort: Sort, separators: str = before) -> Piece:
            return Piece(part.start, part.end, sort, separators, is_bracketed)

        if not is_bracketed and (names := self._joined_names(span, before)):
            return names
        if not is_bracketed and self._names.name_in(span):
            return [piece(span, Sort.NAME)]
        if opens and (name := self._names.name_at_start(span)):
            rest = trimmed(self._text, Span(name.end, span.end), _AROUND_PIECE + ".", "")
            return [piece(Span(span.start, name.end), Sort.NAME), *self._sorted(rest, " ", is_bracketed, opens=False)]
        if contact := _CONTACT.search(self._text, span.start, span.end):
            rest = trimmed(self._text, Span(span.start, contact.start()), "", _AROUND_PIECE + ".")
            return [
                *(self._sorted(rest, before, is_bracketed, opens) if length(rest) else ()),
                piece(span, Sort.CONTACT),
            ]
        return [piece(span, self._sort_of(span))]

    def _sort_of(self, span: Span) -> Sort:
        if self._names.is_title(span):
            return Sort.TITLE
        if (label := self._wording.at_start("contact", span)) and label.end >= span.end - 1:
            return Sort.CONTACT
        is_role = length(span) <= _LONGEST_ROLE and self._wording.within("role", span)
        return Sort.ROLE if is_role and not self._wording.within("body", span) else Sort.OTHER

    def _joined_names(self, span: Span, before: str) -> list[Piece]:
        links = [(link.start, link.end) for link in self._wording.within("conjunction", span)]
        links = [
            link for link in links if self._text[link[0]].islower() and self._text[link[1] : link[1] + 1].isspace()
        ]
        if (ampersand := self._text.find("& ", span.start, span.end)) >= 0:
            links.append((ampersand, ampersand + 1))
        for start, end in links[:2]:
            left = trimmed(self._text, Span(span.start, start), "", " \n")
            right = trimmed(self._text, Span(end, span.end), " \n", "")
            if (not length(left) or self._names.name_in(left)) and self._names.name_in(right):
                last = Piece(right.start, right.end, Sort.NAME, "&" if length(left) else before + "&", False)
                return [Piece(left.start, left.end, Sort.NAME, before, False), last] if length(left) else [last]
        return []

    def _with_parted_names_joined(self, pieces: list[Piece]) -> list[Piece]:
        """As in "Surname, G.", or with a table's columns for given name and surname."""
        joined: list[Piece] = []
        for index, piece in enumerate(pieces):
            last = joined[-1] if joined else None
            if (
                last
                and last.sort is piece.sort is Sort.OTHER
                and (
                    len(joined) == 1
                    or (
                        "\t" in last.before
                        and piece.before == ","
                        and joined[0].sort is Sort.NAME
                        and "," in self._text[joined[0].start : joined[0].end]
                    )
                )
                and piece.before in (",", "\t")
                and (index + 1 < len(pieces) or self._text[piece.end - 1] == ".")
                and self._names.is_one_word(last)
                and self._names.is_one_word(piece)
                and not self._text[piece.start : piece.end].rstrip(".")[1:].isalpha()
                * self._text[piece.start : piece.end].isupper()
                and not (self._names.place(last).towns and self._names.place(piece).regions)
            ):
                joined[-1] = Piece(last.start, piece.end, Sort.NAME, last.before, False)
            else:
                joined.append(piece)
        return joined

    def _is_label(self, pieces: list[Piece], index: int, entries: list[Entry]) -> bool:
        """What stands before a name and says its role."""
        piece, after = pieces[index], pieces[index + 1 : index + 2]
        if not after or after[0].sort is not Sort.NAME or piece.is_bracketed:
            return False
        if piece.sort is Sort.ROLE:
            return not entries or ":" in after[0].before
        is_duty = length(piece) <= _LONGEST_ROLE and self._wording.within("duty", piece)
        return not entries and piece.sort is Sort.OTHER and after[0].before in (":", "\t") and bool(is_duty)

    def _is_further_name(self, pieces: list[Piece], index: int, last: Entry) -> bool:
        """Many a body's name looks like a person's, so its place on the line must tell."""
        piece, previous = pieces[index], pieces[index - 1]
        after = pieces[index + 1] if index + 1 < len(pieces) else None
        if self._names.without_titles(piece).start > piece.start or (
            previous.sort is Sort.ROLE and ":" in piece.before
        ):
            return True
        if self._has_acronym(piece) and not self._has_acronym(last.name):
            return False
        is_described = after is not None and after.sort is not Sort.NAME and not self._names.is_country(after)
        is_affiliated = any(detail.sort in (Sort.OTHER, Sort.NAME) for detail in last.details)
        if "\t" in piece.before:
            return is_described and is_affiliated if last.details else after is not None and after.sort is Sort.NAME
        if "&" in piece.before:
            return previous.sort is Sort.NAME and not last.details or previous.is_bracketed or is_described
        if ";" in piece.before:
            return True
        if previous.is_bracketed:
            return after.is_bracketed and is_described if after else is_affiliated
        if piece.before != "," or after is None:
            return piece.before == "," and not last.details and pieces[index - 2].sort is Sort.NAME and index > 1
        if last.details:
            return self._names.is_country(previous) and is_described
        is_third = index > 1 and pieces[index - 2].sort is Sort.NAME
        is_in_series = (
            after.sort is Sort.NAME and after.before in (",", "&", ",&") and not self._names.place(after).towns
        )
        return is_third or is_in_series or (after.is_bracketed and bool(self._wording.within("body", after)))

    def _has_acronym(self, span: Span) -> bool:
        return any(
            len(word) > 1 and word.isalpha() and word.isupper() for word in self._text[span.start : span.end].split()
        )


def _share_details(entries: list[Entry]) -> None:
    """What follows the last of a series of bare names is said of them all."""
    if len(entries) > 1 and not any(entry.details or entry.column for entry in entries[:-1]) and not entries[-1].column:
        for entry in entries[:-1]:
            entry.details = [piece for piece in entries[-1].details if piece.sort is not Sort.ROLE]
