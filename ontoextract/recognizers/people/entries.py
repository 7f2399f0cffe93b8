"""The people on one line, each with what the line says of them."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ontoextract.common.text import Span
from ontoextract.recognizers.lists.wording import Wording, length
from ontoextract.recognizers.people.names import Names
from ontoextract.recognizers.people.pieces import CONJUNCTION, CONTACT, GUESSED, LONGEST_ROLE, Piece, Sort

_AFTER_LABEL = ("\t", "-", "–", "—", "|")
_IN_SERIES = (",", "•", "·", CONJUNCTION, "," + CONJUNCTION)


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
    def __init__(self, wording: Wording, names: Names) -> None:
        self._wording = wording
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
        is_duty = length(piece) <= LONGEST_ROLE and self._wording.within("duty", piece)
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
        is_before_body = after.is_bracketed and bool(self._wording.within("body", after))
        return (is_before_name and not self._names.place(after).towns) or is_before_body


def _share_details(entries: list[Entry]) -> None:
    """What follows the last of a series of bare names is said of them all, but for a role in brackets."""
    is_series = len(entries) > 1 and all(entry.name.before in _IN_SERIES for entry in entries[1:])
    if is_series and not any(entry.details for entry in entries[:-1]):
        details = entries[-1].details
        role = next((piece for piece in details if piece.sort is Sort.ROLE and not piece.is_bracketed), None)
        for entry in entries[:-1]:
            entry.details, entry.role = details, entry.role or role
