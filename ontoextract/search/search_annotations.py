"""Saves a search as RDF. Each passage is an annotation (W3C Web Annotation Data Model) of its source's graph."""

from collections.abc import Iterator
from dataclasses import asdict, replace
from datetime import UTC, datetime

from pyoxigraph import Literal, NamedNode

from ontoextract.claims.masking import mask
from ontoextract.claims.provenance import Statement
from ontoextract.rdf.facts import local
from ontoextract.rdf.namespaces import OA, PROV, RDF, SCHEMA, WEB, XSD
from ontoextract.search.search_types import Passage, SearchMode, SearchRequest, SearchResponse
from ontoextract.store.curation import saved_searches as searches
from ontoextract.store.db.codecs import SearchParameters
from ontoextract.store.db.ledger import Ledger


def save(ledger: Ledger, response: SearchResponse) -> int:
    """Save a search, replacing an earlier one with the same request, and return its number."""
    request = response.request
    stored = SearchParameters(**asdict(request))._replace(mode=request.mode.value, where=tuple(request.where))
    return searches.save(ledger, stored, lambda search: _search_statements(search, response))


def saved_request(stored: SearchParameters) -> SearchRequest:
    """Return the request of a saved search."""
    return replace(SearchRequest(**stored._asdict()), mode=SearchMode(stored.mode))


def _search_statements(search: NamedNode, response: SearchResponse) -> Iterator[Statement]:
    phrase = mask(response.request.phrase)
    yield search, RDF.type, WEB.Search
    yield search, WEB.phrase, Literal(phrase)
    yield search, WEB.mode, Literal(response.request.mode.value)
    yield search, PROV.generatedAtTime, Literal(datetime.now(UTC).isoformat(timespec="seconds"), datatype=XSD.dateTime)
    terms = [
        (parsed.language.code, term)
        for parsed in response.phrases
        for term in parsed.terms
        if term.word in phrase  # The words of a masked mail address would reveal it.
    ]
    for number, (code, term) in enumerate(terms, start=1):
        node = NamedNode(f"{search.value}#term/{number}")
        yield search, WEB.term, node
        yield node, WEB.lemma, Literal(term.lemma, language=code)
        if term.word_class:
            yield node, WEB.wordClass, Literal(term.word_class)
    for number, passage in enumerate(response.passages, start=1):
        yield from _passage_statements(search, f"{search.value}#passage/{number}", passage)


def _passage_statements(search: NamedNode, iri: str, passage: Passage) -> Iterator[Statement]:
    node, target, quote, position = (NamedNode(iri + suffix) for suffix in ("", "/target", "/quote", "/position"))
    sentence = passage.sentence
    yield node, RDF.type, OA.Annotation
    yield node, OA.motivatedBy, OA.highlighting
    yield node, PROV.wasDerivedFrom, search
    yield node, WEB.score, Literal(f"{passage.score:.3f}", datatype=XSD.decimal)
    if passage.record:
        yield node, SCHEMA.about, local(passage.record.claim)
    yield node, OA.hasTarget, target
    yield target, RDF.type, OA.SpecificResource
    yield target, OA.hasSource, local(passage.source.graphs[0])
    yield target, OA.hasSelector, quote
    yield quote, RDF.type, OA.TextQuoteSelector
    yield quote, OA.exact, Literal(sentence.text)
    yield target, OA.hasSelector, position
    yield position, RDF.type, OA.TextPositionSelector
    yield position, OA.start, Literal(sentence.start)
    yield position, OA.end, Literal(sentence.end)
