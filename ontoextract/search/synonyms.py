"""The concepts of a domain whose terms may stand for one another in a search."""

from collections.abc import Iterator, Sequence
from hashlib import sha256

from pyoxigraph import Literal, NamedNode

from ontoextract.common.text import Span
from ontoextract.domain.domain import Domain
from ontoextract.domain.extractors.concepts import LINGUA_FRANCA, Concept, ConceptIndex
from ontoextract.rdf.namespaces import EX


class Synonyms:
    def __init__(self, domains: Sequence[Domain]) -> None:
        self._concepts: dict[NamedNode, Concept] = {}
        self._keys: dict[NamedNode, str] = {}
        self._indexes: dict[str, ConceptIndex] = {}
        for domain in domains:
            for iri in domain.extraction.lexicon.concepts:
                if domain.triples.one(iri, EX.suppliesSynonyms) == Literal(True):
                    self._keys[iri] = sha256(iri.value.encode()).hexdigest()[:10]
                    self._take(domain, iri)
        self.fingerprint = repr(sorted(map(repr, self._concepts.values())))

    def _take(self, domain: Domain, iri: NamedNode) -> None:
        self._concepts[iri] = domain.extraction.lexicon.concepts[iri]
        for included in self._concepts[iri].includes:
            self._take(domain, included)

    def mentions(self, text: str, code: str) -> Iterator[tuple[str, Span]]:
        """Each with the key that its concept has in the index."""
        if code not in self._indexes:
            self._indexes[code] = ConceptIndex(self._concepts, (code, LINGUA_FRANCA))
        found = self._indexes[code].scan(text)
        for iri, key in self._keys.items():
            yield from ((f"{code}0{key}", Span(start, end)) for start, end, _ in found.of(iri))
