"""Look an affiliation up in a register of organisations.

A match is sure only if one record has the very name, and nothing in the address speaks against it. No name is matched
for being similar: a register is full of look-alikes, and the right one may be missing from it.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from ontoextract.common.text import letters
from ontoextract.identity.names.affiliation import Affiliation, Piece, Rank, joined, without_last_place
from ontoextract.identity.names.vocabulary import Terms, Vocabulary
from ontoextract.recognizers.places.gazetteer import is_part_of
from ontoextract.sources.ror_dump import RegisterRecord

_MIN_SURE_INITIALS = 5
"""Shorter initials need a country or a town beside them."""
_MIN_INITIALS = 3

LookUp = Callable[[str], list[RegisterRecord]]
"""Returns the records that have one of the `index_keys`."""


class Candidate(NamedTuple):
    """What is kept of a record that an affiliation may mean."""

    identifier: str
    name: str
    country: str


class Match(NamedTuple):
    """The one record that an affiliation surely means, or else those that it may mean."""

    candidates: tuple[Candidate, ...] = ()
    is_sure: bool = False


def index_keys(vocabulary: Vocabulary, record: RegisterRecord) -> set[str]:
    """Return the keys under which a record is to be found."""
    keys = {key for name in record.names for key in vocabulary.keys(vocabulary.terms(name))}
    return (keys | set(map(_initials_key, record.initials))) - {""}


def match_affiliation(vocabulary: Vocabulary, affiliation: Affiliation, look_up: LookUp) -> Match:
    """Return the first sure match among the readings of the affiliation, or else the first doubtful one."""
    matcher = _Matcher(vocabulary, affiliation, look_up)
    doubtful = Match()
    for match in matcher.matches():
        if match.is_sure:
            return match
        doubtful = doubtful if doubtful.candidates else match
    return doubtful


def _initials_key(initials: str) -> str:
    return f"={letters(initials)}"


class _Matcher:
    def __init__(self, vocabulary: Vocabulary, affiliation: Affiliation, look_up: LookUp) -> None:
        self._vocabulary = vocabulary
        self._affiliation = affiliation
        self._look_up = look_up
        address = [piece for piece in affiliation.pieces if piece.rank == Rank.ADDRESS and piece != affiliation.body]
        places = [vocabulary.place(piece.text) for piece in address]
        self._likely_countries = {town.country for place in places for town in place.towns}
        self._likely_countries |= {region.country for place in places for region in place.regions}
        self._address = set(vocabulary.key(tuple(term for piece in address for term in piece.terms)).split())

    def matches(self) -> Iterator[Match]:
        """Yield a match for each reading of the affiliation, the most specific first."""
        pieces, position, body = self._affiliation.pieces, self._affiliation.position, self._affiliation.body
        if not pieces:
            return
        # A name may have commas in it.
        for start, end in ((position, position + 3), (position - 1, position + 1), (position, position + 2)):
            beside = [piece for piece in pieces[max(start, 0) : end] if piece is not pieces[position]]
            if len(beside) == end - start - 1 and not any(self._is_unit(piece) for piece in beside):
                yield self._by_name(joined(self._vocabulary, *pieces[start:end]), any_order=False)
        if self._affiliation.is_worldwide:
            yield self._by_name(pieces[position])
        yield self._by_name(body)
        for name, place in without_last_place(self._vocabulary, body.text):
            if self._vocabulary.key(self._vocabulary.terms(name)) not in self._vocabulary.systems:
                found = [record for record in self._named(self._vocabulary.terms(name)) if self._is_in(record, place)]
                yield self._choose(found, is_telling=True)
        if body.is_short_form:
            yield self._by_initials(body.text)
        for initials in self._affiliation.initials:
            yield self._by_initials(initials, resembling=body.terms)

    def _is_unit(self, piece: Piece) -> bool:
        """Return whether the piece names a unit, which goes with its parent even if the register lists it."""
        starts_so = any(piece.terms[: len(unit)] == unit for unit in self._vocabulary.units)
        return starts_so and piece.rank == Rank.UNIT and self._affiliation.body.rank > Rank.PLAIN

    def _named(self, terms: Terms, any_order: bool = True) -> list[RegisterRecord]:
        """Return the records with this name. Those that have its words in the same order leave out the others."""
        sorted_key, ordered_key = self._vocabulary.keys(terms)
        found = list(filter(self._is_in_country, self._look_up(ordered_key)))
        return found if found or not any_order else list(filter(self._is_in_country, self._look_up(sorted_key)))

    def _by_name(self, piece: Piece, any_order: bool = True) -> Match:
        is_short = len(piece.terms) == 1 and len(piece.terms[0]) < _MIN_SURE_INITIALS
        is_vague = self._vocabulary.is_common(piece.terms) or piece.rank == Rank.ADDRESS
        is_telling = not is_vague and (not is_short or self._affiliation.is_worldwide or self._has_country)
        return self._choose(self._named(piece.terms, any_order), is_telling)

    def _by_initials(self, initials: str, resembling: Terms = ()) -> Match:
        """Match initials. If they stand beside a name, the record must have all the distinctive words of that."""
        length, vocabulary = len(letters(initials)), self._vocabulary
        found = [record for record in self._look_up(_initials_key(initials)) if self._is_in_country(record)]
        if distinctive := set(resembling) - vocabulary.common:
            found = [record for record in found if distinctive <= set(vocabulary.terms(" ".join(record.names)))]
        is_telling = bool(distinctive) or length >= _MIN_SURE_INITIALS or self._has_country
        return self._choose(found if length >= _MIN_INITIALS else [], is_telling)

    def _choose(self, records: list[RegisterRecord], is_telling: bool) -> Match:
        """Narrow down the records that have a name. Unless the name is telling, only its town makes a match sure."""
        in_town = [record for record in records if self._is_in_town(record)]
        in_region = [record for record in records if self._likely_countries.intersection(record.countries)]
        records = in_town or in_region or records
        records = [record for record in records if record.is_active] or records
        identifiers = {record.identifier for record in records}
        records = [record for record in records if identifiers.isdisjoint(record.parents)] or records
        is_elsewhere = bool(self._likely_countries) and not in_region and not self._affiliation.country
        if self._affiliation.is_worldwide and not self._has_country and any(record.parents for record in records):
            is_telling = False  # It may be the branch in one country.
        is_sure = len(records) == 1 and (bool(in_town) or (is_telling and not is_elsewhere))
        found = (Candidate(record.identifier, record.name, "".join(record.countries[:1])) for record in records)
        return Match(tuple(sorted(found)), is_sure)

    @property
    def _has_country(self) -> bool:
        return bool(self._affiliation.country)

    def _is_in_country(self, record: RegisterRecord) -> bool:
        ours = self._affiliation.country
        return not ours or any(is_same_country(ours, theirs) for theirs in record.countries)

    def _is_in_town(self, record: RegisterRecord) -> bool:
        keys = (self._vocabulary.key(self._vocabulary.terms(town)).split() for town in record.towns)
        return any(key and self._address.issuperset(key) for key in keys)

    def _is_in(self, record: RegisterRecord, place: str) -> bool:
        key, terms = self._vocabulary.key, self._vocabulary.terms
        return any(key(terms(town)) == key(terms(place)) for town in record.towns)


def is_same_country(one: str, other: str) -> bool:
    return one == other or is_part_of(one, other) or is_part_of(other, one)
