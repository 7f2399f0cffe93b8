"""The names by which people look for research areas and countries, from a domain's Turtle."""

from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

from pyoxigraph import Literal, NamedNode

from ontoextract.common.text import search_terms, words
from ontoextract.domain.domain import Domain
from ontoextract.events.event import SCI
from ontoextract.events.formatting import country_name
from ontoextract.rdf.namespaces import EX, SKOS, WORDS
from ontoextract.recognizers.places.place_details import countries

_MAX_CACHED_NAMES = 100_000
_MAX_PARTICLE_LENGTH = 2


class Area(NamedTuple):
    """A research area."""

    label: str
    """Its English name, if it has one."""
    names: tuple[str, ...]
    """Its name in each language, and the initials of these that are in use, such as `AI`."""


class SearchNames:
    """Looks up the names of areas and countries. With no domain, it knows only the countries' English names."""

    def __init__(self, domain: Domain | None = None) -> None:
        self._domain = domain
        links = domain.schemes.links if domain else ()
        self._link = next((link for link in links if link.property == SCI.area), None)
        self.areas_named_in = lru_cache(_MAX_CACHED_NAMES)(self._areas_named_in)

    def areas(self, concepts: Iterable[NamedNode]) -> list[Area]:
        """Return these areas, and all the broader ones."""
        return sorted({area for concept in concepts for area in self._lineages.get(concept, ())})

    def of_country(self, code: str) -> list[str]:
        """Return a country's English name and its other names, such as `USA`."""
        return [country_name(code), *self._country_aliases.get(code, ())]

    @cached_property
    def whole_words(self) -> frozenset[str]:
        """The words that mean a country or abbreviate an area. In a search they are never the start of another word."""
        names = [name for code in countries() for name in self.of_country(code)]
        names += (name for area in self.areas(self._lineages) for name in area.names if _is_abbreviation(name))
        return frozenset(terms[0] for terms in map(search_terms, names) if len(terms) == 1)

    def _areas_named_in(self, text: str) -> list[Area]:
        return self.areas(self._link.match(text)) if self._link else []

    @cached_property
    def _lineages(self) -> dict[NamedNode, list[Area]]:
        if not self._link:
            return {}
        scheme = self._link.scheme
        areas = {concept: self._read_area(concept) for concept in scheme.broader}
        return {concept: [areas[broader] for broader in scheme.lineage(concept)] for concept in areas}

    def _read_area(self, concept: NamedNode) -> Area:
        labels = sorted(self._literals(concept, SKOS.prefLabel), key=lambda label: label.language != "en")
        names = [label.value for label in labels]
        # The other labels are mostly narrower subjects: a search for "OWL" must not find all of the semantic web.
        initials = {letters for name in names for letters in _initials(name)}
        others = (label.value for label in self._literals(concept, SKOS.altLabel))
        return Area(names[0], (*names, *(other for other in others if other.lower() in initials)))

    @cached_property
    def _country_aliases(self) -> dict[str, list[str]]:
        if not self._domain:
            return {}
        triples = self._domain.triples
        return {
            triples.text(concept, EX.means): [term.value for term in self._literals(concept, EX.term, EX.exactTerm)]
            for concept in triples.objects(WORDS.country, EX.includes)
            if isinstance(concept, NamedNode)
        }

    def _literals(self, concept: NamedNode, *properties: NamedNode) -> list[Literal]:
        assert self._domain
        values = (value for property_ in properties for value in self._domain.triples.objects(concept, property_))
        return [value for value in values if isinstance(value, Literal)]


def _initials(name: str) -> Iterator[str]:
    """Yield the initials of a name, with and without its particles, such as `of`."""
    yield "".join(word[0] for word in words(name))
    yield "".join(word[0] for word in words(name) if len(word) > _MAX_PARTICLE_LENGTH)


def _is_abbreviation(name: str) -> bool:
    return name[-1].isupper()
