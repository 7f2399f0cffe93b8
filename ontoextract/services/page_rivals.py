"""The candidates that lost to a value on its own page. They are not stored, so the saved page is read again."""

from functools import lru_cache

from pyoxigraph import NamedNode

from ontoextract.claims.masking import mask
from ontoextract.domain.domain import Domain
from ontoextract.errors import SourceError
from ontoextract.extraction.page_extraction import PageExtraction
from ontoextract.rdf.namespaces import RDF, RDFS, local_name
from ontoextract.services.reading import process_document
from ontoextract.store.curation.review_queue.remarks import SourcedValue
from ontoextract.store.db.ledger import Ledger
from ontoextract.store.store_domains import load_remembered_domain

_MAX_RIVALS = 3
_MIN_CONFIDENCE = 0.05
_MAX_CACHED_PAGES = 200


class PageRivalFinder:
    """Finds such rivals, and reads a page once for all its values."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._extraction = lru_cache(_MAX_CACHED_PAGES)(self._extract)

    def rivals(self, graph: str, slot: tuple[str, str], span: tuple[int | None, int | None]) -> list[SourcedValue]:
        """Return the best losers for the slot whose value is quoted at this span of a source's graph.

        There are none if the page is not kept, if it describes several records, or if it now reads otherwise.
        """
        extraction = self._extraction(graph)
        if extraction is None or len(extraction.records) != 1:
            return []
        evidences = (fact.evidence for fact in extraction.facts if fact.evidence)
        extractors = {evidence.extractor for evidence in evidences if (evidence.start, evidence.end) == span}
        property_, key = slot
        # Of a property's many values, each competes only with what its own extractor proposed.
        losers = [
            (rival.value, rival.evidence)
            for rival in (extraction.rivals if extractors else ())
            if rival.property.value == property_
            and (not key or rival.evidence.extractor in extractors)
            and rival.evidence.confidence >= _MIN_CONFIDENCE
        ]
        terms = self._terms(graph, property_)
        return [
            SourcedValue(
                terms.get(value) or mask(value),
                mask(found.quote),
                found.confidence,
                None,
                found.start,
                found.end,
                graph,
            )
            for value, found in losers[:_MAX_RIVALS]
        ]

    def _terms(self, graph: str, property_: str) -> dict[str, str]:
        """Return how a record writes each term of the ontology that the property can have, by the term's IRI."""
        ontology = self._domain(graph).ontology
        if property_ == RDF.type.value:
            classes = ontology.triples.subjects(RDFS.subClassOf)
            return {class_.value: local_name(class_.value) for class_ in classes}
        return {term.value: ontology.plain(term) for term in ontology.individuals(NamedNode(property_))}

    def _domain(self, graph: str) -> Domain:
        ledger = self._ledger
        reading = ledger.members.reading_of_graph(graph)
        assert reading
        return load_remembered_domain(ledger.domains.references()[ledger.readings.get(reading).domain])

    def _extract(self, graph: str) -> PageExtraction | None:
        ledger = self._ledger
        reading, version = ledger.members.reading_of_graph(graph), ledger.readings.version_of_graph(graph)
        if not reading or not version or not (document := ledger.pages.document(version)):
            return None
        try:
            return process_document(document, self._domain(graph))[1].detached()
        except SourceError:
            return None  # The entry is still worth showing, and `rebuild` names a page that can no longer be read.
