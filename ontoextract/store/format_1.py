"""Stand-ins for what store format 1 did not keep: the evidence that the merge chose, super-properties, pages' text.

The upgrade to format 2 stores them. These serve until it has run, which is for ever if the store is read-only.
"""

from collections.abc import Iterator
from functools import lru_cache

from pyoxigraph import DefaultGraph, NamedNode, Quad, Store

from ontoextract.claims.masked_text import MaskedText
from ontoextract.claims.provenance import claimed_facts, statements_of
from ontoextract.domain.graph.superproperties import Superproperties
from ontoextract.errors import SourceError
from ontoextract.identity.merge_policy import best_evidence
from ontoextract.page.page_reader import read_page
from ontoextract.rdf.facts import Fact
from ontoextract.rdf.namespaces import PROV
from ontoextract.store.db.ledger import Ledger

_MAX_CACHED_SOURCES = 64


class EvidenceFromClaims:
    """Evidence for merged entities, found in the graphs of the sources that they were derived from."""

    def __init__(self, graph: Store) -> None:
        self._graph = graph
        self._source_facts = lru_cache(_MAX_CACHED_SOURCES)(self._read_source)

    def cited_facts(self, entity: NamedNode) -> list[Fact]:
        """Return what the entity's sources say about it and its parts, each with its best evidence."""
        links = statements_of(self._graph.quads_for_pattern(entity, PROV.wasDerivedFrom, None, DefaultGraph()))
        sources = sorted({claim.value.partition("#")[0] for _, _, claim in links})
        return best_evidence(fact for source in sources for fact in self._source_facts(source))

    def _read_source(self, name: str) -> list[Fact]:
        """Return a source's claims, with each subject replaced by the nodes that were derived from it."""
        claims = claimed_facts(self._graph.quads_for_pattern(None, None, None, NamedNode(name)))
        return [
            fact._replace(subject=node)
            for subject in dict.fromkeys(fact.subject for fact in claims)
            for node in self._derived_from(subject)
            for fact in claims.all_about(subject)
        ]

    def _derived_from(self, claim: NamedNode) -> Iterator[NamedNode]:
        links = statements_of(self._graph.quads_for_pattern(None, PROV.wasDerivedFrom, claim, DefaultGraph()))
        return (node for node, _, _ in links)


def implied_quads(graph: Store, superproperties: Superproperties) -> set[Quad]:
    """Return the statements with super-properties that the upgrade would add to the default graph."""
    implied = {
        Quad(quad.subject, parent, quad.object)
        for property_, parents in superproperties.items()
        for quad in graph.quads_for_pattern(None, property_, None, DefaultGraph())
        for parent in parents
    }
    return {quad for quad in implied if quad not in graph}


def text_from_saved_page(ledger: Ledger, graph: str) -> MaskedText | None:
    """Parse the saved page of a source's graph and return its text, or None if the page is not kept."""
    version = ledger.readings.version_of_graph(graph)
    document = ledger.pages.document(version) if version else None
    try:
        return MaskedText.of(read_page(document)) if document else None
    except SourceError:
        return None


def save_missing_texts(ledger: Ledger, domain_name: str) -> None:
    """Store the text of each of the domain's readings that has none."""
    for graph in ledger.readings.graphs_without_text(domain_name):
        if text := text_from_saved_page(ledger, graph):
            ledger.readings.set_text(graph, text)
