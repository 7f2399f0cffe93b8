"""The affiliation among the things that are said of a person."""

import re
from collections.abc import Iterable, Sequence
from itertools import dropwhile

from ontoextract.common.text import Span
from ontoextract.recognizers.finders import Finders
from ontoextract.recognizers.people.person_lines import CONTACT, Piece, Sort
from ontoextract.recognizers.people.person_names import Names
from ontoextract.recognizers.places.gazetteer import is_country
from ontoextract.recognizers.span_tools import last_word, length, trim_span

_LONGEST_AFFILIATION = 170
_MOST_WORDS_IN_LOWER_CASE = 1
_OPENING_OF_BIOGRAPHY = 200
_BREAKS = frozenset("\t;|:" + CONTACT)
_HOUSE_NUMBER = re.compile(r"\d+\s")
_POSTCODE = re.compile(r"\d{3}|\s\d+[a-z]$|\b[A-Z]\d[A-Z] \d")
_PROPER_NAME = re.compile(r" ([A-ZÀ-Þ][\w'’&-]*(?: (?:(?:[a-z]{2}|&) )?[A-ZÀ-Þ][\w'’&-]*)*)")
_CAPITAL = re.compile(r"[A-ZÀ-Þ]")
_LOWER_CASE_WORD = re.compile(r"(?<!\S)[a-z]\w{3,}")
_ABBREVIATION = re.compile(r"(?:\.\w+|\b(?:[A-Z][a-z]{0,3}|inc))\.$")


class Affiliations:
    def __init__(self, finders: Finders, names: Names) -> None:
        self._finders = finders
        self._names = names
        self._page = finders.page

    def among(self, pieces: Sequence[Piece]) -> Span | None:
        """As written, without the person's post before it, and without the address after it."""
        kept: list[Piece] = []
        for piece in dropwhile(self._is_no_body, pieces):
            if kept and self._ends_before(piece, kept[0]):
                break
            kept.append(piece)
        while len(kept) > 1 and self._is_address(kept[-1], kept[-2]):
            kept.pop()
        return self._tidied(Span(self._after_post(kept[0]), kept[-1].end)) if kept else None

    def best_of(self, found: Iterable[Span]) -> Span | None:
        """Of a card's lines: a whole body, or else a unit of one, or else the first."""

        def rank(span: Span) -> tuple[bool, bool, bool]:
            is_unit = bool(self._finders.at_start("unit", span))
            return not self._finders.within("body", span), not self.is_named_as_body(span), is_unit

        return min(found, key=rank, default=None)

    def in_biography(self, span: Span) -> Span | None:
        """The body at which its opening says that the person holds a post."""
        opening = Span(span.start, min(span.end, span.start + _OPENING_OF_BIOGRAPHY))
        for post in self._finders.within("post", opening)[:1]:
            for link in self._finders.within("employerLink", Span(post.end, opening.end))[:1]:
                return self._proper_name(Span(link.end, min(span.end, link.end + _LONGEST_AFFILIATION)))
        return None

    def _proper_name(self, span: Span) -> Span | None:
        """The capitalised words at its start, with short words between them."""
        match = _PROPER_NAME.match(self._page.text, span.start, span.end)
        return Span(*match.span(1)) if match else None

    def is_named_as_body(self, span: Span) -> bool:
        return bool(self._finders.within("organisation", span))

    def _is_postal(self, piece: Piece) -> bool:
        text = self._page[piece]
        return bool(_HOUSE_NUMBER.match(text) or (_POSTCODE.search(text) and not self._finders.within("body", piece)))

    def _is_no_body(self, piece: Piece) -> bool:
        if piece.sort in (Sort.ROLE, Sort.ASIDE) or self._is_postal(piece):
            return True
        if self._finders.within("body", piece):
            return False
        is_remark = (
            self._finders.within("post", piece) and self._after_post(piece) == piece.start
        ) or self._finders.within("note", piece)
        return bool(is_remark) or not _CAPITAL.search(self._page[piece]) or self._names.is_country(piece)

    def _ends_before(self, piece: Piece, first: Piece) -> bool:
        is_apart = not _BREAKS.isdisjoint(piece.before) or (first.is_bracketed and not piece.is_bracketed)
        return is_apart or piece.sort in (Sort.ROLE, Sort.ASIDE) or self._is_postal(piece)

    def _after_post(self, piece: Piece) -> int:
        """As in "Professor at the University of X"."""
        link = self._finders.at_start("postLink", piece)
        if link and link.end < piece.end - 1 and self._page[link].islower():
            return link.end + 1
        posts, bodies = self._finders.within("post", piece), self._finders.within("body", piece)
        if posts and bodies:
            for link in self._finders.within("postLink", Span(posts[0].end, bodies[0].start))[-1:]:
                return link.end + 1
        for link in self._finders.within("employerLink", Span(posts[0].end, piece.end - 1))[:1] if posts else ():
            return min(link.end + 1, piece.end)
        return piece.start

    def _is_address(self, piece: Piece, previous: Piece) -> bool:
        names, text = self._names, self._page[piece]
        if names.is_country(piece) or not _CAPITAL.search(text) or self._finders.within("note", piece):
            return True
        if len(text) == 2 and text.isupper() and (is_country(text) or names.is_region_code(piece)):
            return True
        if piece.before != "," or self.is_named_as_body(piece):
            return False
        place = names.place(piece)
        is_town = place.towns and not text.isupper() and not self._has_campuses(previous)
        return bool(is_town or place.regions or names.is_region_code(piece))

    def _has_campuses(self, body: Piece) -> bool:
        """The town tells apart the bodies that are named after one state."""
        word = last_word(self._page.text, body)
        place = self._names.place(word)
        return word.start > body.start and any(region.country == "US" for region in place.regions)

    def _tidied(self, span: Span) -> Span | None:
        text = self._page[span]
        is_prose = len(_LOWER_CASE_WORD.findall(text)) > _MOST_WORDS_IN_LOWER_CASE and not self.is_named_as_body(span)
        if is_prose or length(span) > _LONGEST_AFFILIATION or self._finders.within("clause", span):
            return None
        if (slash := text.rfind("/")) > 0 and self._names.is_country(Span(span.start + slash + 1, span.end)):
            return Span(span.start, span.start + slash)
        if text.count("(") > text.count(")"):
            is_closed = self._page.text[span.end : span.end + 1] == ")"
            end = span.end + 1 if is_closed else span.start + text.rindex("(")
            return trim_span(self._page.text, Span(span.start, end), "", " \n")
        return span if _ABBREVIATION.search(text) else trim_span(self._page.text, span, "", ".")
