"""The affiliation among the things that are said of a person."""

import re
from collections.abc import Iterable, Sequence
from itertools import dropwhile

from ontoextract.recognizers.lists.wording import Wording, length, trimmed
from ontoextract.recognizers.people.entries import Piece, Sort
from ontoextract.recognizers.people.names import Names
from ontoextract.text import Span

_LONGEST_AFFILIATION = 170
_MOST_WORDS_IN_LOWER_CASE = 3
_POSTAL = re.compile(r"\d{3}|^\d+\s|\s\d+[a-z]$")
_CAPITAL = re.compile(r"[A-ZÀ-Þ]")
_LOWER_CASE_WORD = re.compile(r"(?<!\S)[a-z]\w{3,}")
_ABBREVIATION = re.compile(r"(?:\.\w+|\b[A-Z][a-z]{0,3})\.$")


class Affiliations:
    def __init__(self, wording: Wording, names: Names) -> None:
        self._wording = wording
        self._names = names
        self._page = wording.page

    def among(self, pieces: Sequence[Piece]) -> Span | None:
        """As written, without the person's post before it, and without the address after it."""
        kept: list[Piece] = []
        for piece in dropwhile(self._is_no_body, pieces):
            is_apart = kept and (set(piece.before) & set("\t;|:") or (kept[0].is_bracketed and not piece.is_bracketed))
            is_address = kept and _POSTAL.search(self._page[piece]) and not self._wording.within("body", piece)
            if is_apart or is_address or piece.sort not in (Sort.NAME, Sort.OTHER):
                break
            kept.append(piece)
        while len(kept) > 1 and self._is_address(kept[-1], kept[-2]):
            kept.pop()
        return self._tidied(Span(self._after_post(kept[0]), kept[-1].end)) if kept else None

    def best_of(self, found: Iterable[Span]) -> Span | None:
        """Of a card's lines: a whole body, or else a unit of one, or else the first."""

        def rank(span: Span) -> tuple[bool, bool, bool]:
            is_unit = bool(self._wording.at_start("unit", span))
            return not self._wording.within("body", span), is_unit, not self._wording.within("organisation", span)

        return min(
            (span for span in found if not _POSTAL.search(self._page[span]) or self._wording.within("body", span)),
            key=rank,
            default=None,
        )

    def _is_no_body(self, piece: Piece) -> bool:
        if (
            piece.sort not in (Sort.NAME, Sort.OTHER)
            or self._names.is_country(piece)
            or not _CAPITAL.search(self._page[piece])
        ):
            return True
        is_post = self._wording.within("post", piece) or self._wording.within("note", piece)
        return bool(is_post) and not self._wording.within("body", piece)

    def _after_post(self, piece: Piece) -> int:
        """As in "Professor at the University of X"."""
        posts, bodies = self._wording.within("post", piece), self._wording.within("body", piece)
        if posts and bodies and posts[0].start < bodies[0].start:
            for link in self._wording.within("postLink", Span(posts[0].end, bodies[0].start))[-1:]:
                return link.end + 1
        return piece.start

    def _is_address(self, piece: Piece, previous: Piece) -> bool:
        """A town after a region's name is a campus, and stays."""
        if (
            self._names.is_country(piece)
            or not _CAPITAL.search(self._page[piece])
            or self._wording.within("note", piece)
        ):
            return True
        if piece.before != "," or self._wording.within("organisation", piece):
            return False
        place = self._names.place(piece)
        last_word = Span(
            max(self._page.text.rfind(" ", previous.start, previous.end) + 1, previous.start), previous.end
        )
        is_campus = last_word.start > previous.start and any(
            region.country == "US" for region in self._names.place(last_word).regions
        )
        is_town = place.towns and not is_campus and not self._page[piece].isupper()
        return bool(is_town or place.regions or self._names.is_region_code(piece))

    def _tidied(self, span: Span) -> Span | None:
        text = self._page[span]
        if length(span) > _LONGEST_AFFILIATION or self._wording.within("clause", span):
            return None
        if len(_LOWER_CASE_WORD.findall(text)) > _MOST_WORDS_IN_LOWER_CASE and not self._wording.within("body", span):
            return None
        if text.count("(") > text.count(")"):
            is_closed = self._page.text[span.end : span.end + 1] == ")"
            end = span.end + 1 if is_closed else span.start + text.rindex("(")
            return trimmed(self._page.text, Span(span.start, end), "", " \n")
        return span if _ABBREVIATION.search(text) else trimmed(self._page.text, span, "", ".")
