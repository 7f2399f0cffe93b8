"""Pick a person's affiliation out of the details that follow the name.

The arguments `body`, `unit` and `organisation` find the words for a whole organisation, for a part of one, and for
either. `post` finds job titles.
"""

import re
from collections.abc import Iterable, Sequence
from itertools import dropwhile

from pyoxigraph import Literal

from ontoextract.common.text import Span
from ontoextract.recognizers.finders import Finders
from ontoextract.recognizers.people.person_lines import CONTACT, LinePiece, PieceKind
from ontoextract.recognizers.people.person_names import NameMatcher
from ontoextract.recognizers.places.gazetteer import is_country
from ontoextract.recognizers.span_tools import last_word, length, trim_span

_MAX_AFFILIATION_CHARACTERS = 170
_MAX_LOWER_CASE_WORDS = 1
_BIOGRAPHY_OPENING_CHARACTERS = 200
_BREAKS = frozenset("\t;|:" + CONTACT)
_CODE_LETTERS = 2
_HOUSE_NUMBER = re.compile(r"\d+\.?\s")
_POSTCODE = re.compile(r"\d{3}|\s\d+[a-z]$|\b[A-Z]\d[A-Z] \d")
_PROPER_NAME = re.compile(r" ([A-ZÀ-Þ][\w'’&-]*(?: (?:(?:[a-z]{2}|&) )?[A-ZÀ-Þ][\w'’&-]*)*)")
_JOINER = re.compile(r" ?[/&]+ ")
_SPELT_ADDRESS = re.compile(r"[a-z\d_-]+(?:\.[a-z\d_-]+){2,}")
_LOWER_CASE_WORD = re.compile(r"(?<!\S)[a-z]\w{3,}")
_ABBREVIATION = re.compile(r"(?:\.\w+|\b(?:[A-Z][a-z]{0,3}|inc))\.$")


def _may_be_proper_name(text: str) -> bool:
    """Return whether the text has a capital, or a letter of a script that has none."""
    return any(character.isalpha() and not character.islower() for character in text)


class AffiliationFinder:
    """Finds affiliations in one page."""

    def __init__(self, finders: Finders, names: NameMatcher) -> None:
        self._finders = finders
        self._names = names
        self._page = finders.page

    def among(self, pieces: Sequence[LinePiece]) -> Span | None:
        """Return the affiliation as written, without a job title before it or an address after it."""
        kept: list[LinePiece] = []
        for piece in dropwhile(self._is_not_organisation, pieces):
            if kept and (self._ends_before(piece, kept[0]) or self._starts_second_body(piece, kept)):
                break
            kept.append(piece)
        while len(kept) > 1 and self._is_address(kept[-1], kept[-2]):
            kept.pop()
        if not kept or (len(kept) == 1 and self._is_only_place(kept[0], pieces)):
            return None
        return self._tidy(self._first_body(Span(self._after_post(kept[0]), kept[-1].end)))

    def best_of(self, found: Iterable[Span]) -> Span | None:
        """Choose among the lines of a card: a whole organisation, or else a unit of one, or else the first."""

        def rank(span: Span) -> tuple[bool, bool, bool]:
            is_unit = bool(self._finders.at_start("unit", span))
            return not self._finders.within("body", span), not self.has_organisation_word(span), is_unit

        return min(found, key=rank, default=None)

    def country_after(self, affiliation: Span, pieces: Iterable[LinePiece]) -> str | None:
        """Return the code of the country that follows an affiliation, unless another organisation comes first."""
        for piece in pieces:
            if piece.end <= affiliation.end:
                continue
            if piece.start >= affiliation.end and self._finders.within("body", piece):
                break
            rest = trim_span(self._page.text, Span(max(piece.start, affiliation.end), piece.end), " /.", "")
            text, place = self._page[rest], self._names.place(rest)
            mention = self._finders.at_start("country", rest) if self._finders.covers("country", rest) else None
            if mention and isinstance(code := mention.facets.get("value"), Literal):
                return code.value
            if place.country and not any(region.country != place.country for region in place.regions):
                return place.country
            if is_country(text) and not self._names.is_region_code(rest):
                return text
        return None

    def in_biography(self, span: Span) -> Span | None:
        """Return the organisation at which the start of a biography says that the person has a job."""
        opening = Span(span.start, min(span.end, span.start + _BIOGRAPHY_OPENING_CHARACTERS))
        posts = self._finders.within("post", opening)
        if not posts:
            return None
        links = self._finders.within("employerLink", Span(posts[0].end, opening.end))
        if not links:
            return None
        return self._proper_name(Span(links[0].end, min(span.end, links[0].end + _MAX_AFFILIATION_CHARACTERS)))

    def in_caption(self, caption: Span) -> Span | None:
        """Return the organisation that a caption gives for all below it, as in "Chairs from the University of X"."""
        roles = self._finders.within("role", caption)
        if not roles:
            return None
        rest = Span(roles[-1].end, caption.end)
        posts = self._finders.within("post", rest)
        links = self._finders.within("postLink", Span(posts[-1].end, rest.end) if posts else rest)
        bracket = self._page.text.find("(", rest.start, rest.end)
        start = bracket + 1 if bracket >= 0 else None
        if links and not self._finders.within("organisation", Span(rest.start, links[0].start)):
            start = links[0].end
        if start is None or start >= rest.end:
            return None
        name = trim_span(self._page.text, Span(start, rest.end), " ", " :)")
        is_body = self._finders.within("body", name) or (posts and self.has_organisation_word(name))
        return self._tidy(name) if is_body else None

    def _proper_name(self, span: Span) -> Span | None:
        """Return the capitalised words at the start of the span, with short words between them."""
        match = _PROPER_NAME.match(self._page.text, span.start, span.end)
        return Span(*match.span(1)) if match else None

    def has_organisation_word(self, span: Span) -> bool:
        return bool(self._finders.within("organisation", span))

    def _is_postal(self, piece: LinePiece) -> bool:
        text = self._page[piece]
        return bool(_HOUSE_NUMBER.match(text) or (_POSTCODE.search(text) and not self._finders.within("body", piece)))

    def _is_not_organisation(self, piece: LinePiece) -> bool:
        if piece.kind in (PieceKind.ROLE, PieceKind.ASIDE) or self._is_postal(piece):
            return True
        ends_with_post = any(post.end == piece.end for post in self._finders.within("post", piece))
        if piece.is_bracketed and len(self._page[piece]) == _CODE_LETTERS and is_country(self._page[piece]):
            return True
        if _SPELT_ADDRESS.fullmatch(self._page[piece]) or (ends_with_post and self._after_post(piece) == piece.start):
            return True
        if self._finders.within("body", piece):
            return False
        is_only_post = self._finders.within("post", piece) and self._after_post(piece) == piece.start
        is_remark = is_only_post or self._finders.within("note", piece) or self._finders.covers("noEmployer", piece)
        return bool(is_remark) or not _may_be_proper_name(self._page[piece]) or self._names.is_country(piece)

    def _is_only_place(self, piece: LinePiece, pieces: Sequence[LinePiece]) -> bool:
        """Return whether the piece is a town, or a country's code with no country after it as in "BT, UK"."""
        text = self._page[piece]
        if text.isupper():
            has_country = any(self._names.is_country(other) for other in pieces if other is not piece)
            return len(text) == 1 or (len(text) == _CODE_LETTERS and is_country(text) and not has_country)
        is_body = self.has_organisation_word(piece) or self._finders.covers("namedAsTown", piece)
        if is_body or self._names.has_acronym(piece):
            return False
        return bool(self._names.place(piece).towns)

    def _starts_second_body(self, piece: LinePiece, kept: list[LinePiece]) -> bool:
        """Return whether the piece is another affiliation: it follows a country, or is a second university."""
        finders, before = self._finders, Span(kept[0].start, kept[-1].end)
        if any(self._names.is_country(self._up_to(piece, joiner)) for joiner in self._joiners(piece)):
            return True
        if self._names.is_country(kept[-1]) and kept[-1].is_bracketed == kept[0].is_bracketed:
            return True
        are_universities = finders.within("university", before) and finders.within("university", piece)
        return (bool(are_universities) and piece.before in (",", "/")) or self._page[piece] == self._page[before]

    def _first_body(self, span: Span) -> Span:
        """Return the first of two universities that a conjunction or a slash joins, or else the whole span."""
        universities = self._finders.within("university", span)
        if len(universities) > 1:
            joiners = self._joiners(Span(universities[0].end, universities[1].start))
            return self._up_to(span, max(joiners, default=span.end))
        return span

    def _joiners(self, span: Span) -> list[int]:
        """Return the offsets of the conjunctions, slashes and ampersands in the span."""
        words = [word.start for word in self._finders.within("conjunction", span)]
        return words + [mark.start() for mark in _JOINER.finditer(self._page.text, span.start, span.end)]

    def _up_to(self, span: Span, end: int) -> Span:
        return trim_span(self._page.text, Span(span.start, end), "", " ,\n")

    def _ends_before(self, piece: LinePiece, first: LinePiece) -> bool:
        is_apart = not _BREAKS.isdisjoint(piece.before) or (first.is_bracketed and not piece.is_bracketed)
        if is_apart or piece.kind in (PieceKind.ROLE, PieceKind.ASIDE) or self._is_postal(piece):
            return True
        is_job = self._finders.within("post", piece) or (piece.is_bracketed and self._finders.covers("duty", piece))
        return bool(is_job) and not self.has_organisation_word(piece)

    def _after_post(self, piece: LinePiece) -> int:
        """Return the offset after any leading job title, as in "Professor at the University of X"."""
        link = self._finders.at_start("postLink", piece)
        if link and link.end < piece.end - 1 and self._page[link].islower():
            return link.end + 1
        posts, organisations = self._finders.within("post", piece), self._finders.within("body", piece)
        if not posts:
            return piece.start
        if organisations and (links := self._finders.within("postLink", Span(posts[0].end, organisations[0].start))):
            return links[-1].end + 1
        if links := self._finders.within("employerLink", Span(posts[0].end, piece.end - 1)):
            return min(links[0].end + 1, piece.end)
        return piece.start

    def _is_address(self, piece: LinePiece, previous: LinePiece) -> bool:
        names, text = self._names, self._page[piece]
        if names.is_country(piece) or not _may_be_proper_name(text) or self._finders.within("note", piece):
            return True
        is_code = len(text) == _CODE_LETTERS and (is_country(text) or names.is_region_code(piece))
        if text.isupper() and (is_code or len(text) == 1):
            return True
        if piece.before != "," or self.has_organisation_word(piece):
            return False
        place = names.place(piece)
        is_town = place.towns and not text.isupper() and not self._has_campuses(previous)
        return bool(is_town or place.regions or names.is_region_code(piece))

    def _has_campuses(self, organisation: LinePiece) -> bool:
        """Return whether the organisation is named after a US state, so that a town names its campus."""
        word = last_word(self._page.text, organisation)
        place = self._names.place(word)
        return word.start > organisation.start and any(region.country == "US" for region in place.regions)

    def _tidy(self, span: Span) -> Span | None:
        """Return the span without a final country, open bracket or full stop, or None if it is prose."""
        text = self._page[span]
        is_prose = len(_LOWER_CASE_WORD.findall(text)) > _MAX_LOWER_CASE_WORDS and not self.has_organisation_word(span)
        if is_prose or length(span) > _MAX_AFFILIATION_CHARACTERS or self._finders.within("clause", span):
            return None
        if (slash := text.rfind("/")) > 0 and self._names.is_country(Span(span.start + slash + 1, span.end)):
            return Span(span.start, span.start + slash)
        if text.count("(") > text.count(")"):
            is_closed = self._page.text[span.end : span.end + 1] == ")"
            end = span.end + 1 if is_closed else span.start + text.rindex("(")
            return trim_span(self._page.text, Span(span.start, end), "", " \n")
        return span if _ABBREVIATION.search(text) else trim_span(self._page.text, span, "", ".")
