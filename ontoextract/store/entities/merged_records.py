"""Reading merged entities from a snapshot, each value with the evidence that the merge chose for it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache

from pyoxigraph import DefaultGraph, Literal, NamedNode, Quad, Store

from ontoextract.claims.derived_facts import derive_shortcuts
from ontoextract.claims.provenance import Statement, statements_of
from ontoextract.claims.record_views import Json, record_json
from ontoextract.domain.domain import Domain
from ontoextract.identity.node_keys import leaf_values
from ontoextract.rdf.facts import Evidence, Fact, Facts, Value
from ontoextract.rdf.namespaces import PROV, RDF, WEB, XSD
from ontoextract.rdf.queries import select
from ontoextract.store.format_1 import EvidenceFromClaims
from ontoextract.store.snapshots.pointer import Snapshot

_MAX_CACHED_NODES = 50_000
_MAX_CACHED_LITERALS = 10_000
_ENTITIES_QUERY = f"""
    SELECT DISTINCT ?entity WHERE {{
        GRAPH ?source {{ ?source {WEB.domain} %s ; {WEB.describes} ?claim }}
        ?entity {PROV.wasDerivedFrom} ?claim
    }} ORDER BY ?entity"""


class MergedRecords:
    """The entities of one domain in a snapshot. Iterating gives the JSON record of each."""

    def __init__(self, snapshot: Snapshot, domain: Domain) -> None:
        self._graph = snapshot.graph
        self._domain = domain
        self._unshown = {PROV.wasDerivedFrom, *domain.implied_properties}
        self._evidence_file = snapshot.evidence
        self._format_1_evidence = EvidenceFromClaims(snapshot.graph)
        # A shared node has a link to each of its many claims, so reading it for every record would be quadratic.
        self._statements = lru_cache(_MAX_CACHED_NODES)(self._read_statements)
        rows = select(self._graph, _ENTITIES_QUERY % Literal(domain.name))
        self.entities: dict[NamedNode, None] = dict.fromkeys(row["entity"] for row in rows)
        """The entities' IRIs, as an ordered set."""

    def __iter__(self) -> Iterator[Json]:
        for entity in self.entities:
            yield {"id": entity.value, **record_json(self.facts(entity), entity, self._domain)}

    def facts(self, entity: NamedNode) -> Facts:
        """Return the facts about an entity and its parts, in the order in which their pages gave them."""
        evidence = _EvidenceIndex(self._cited_facts(entity))
        facts: list[Fact] = []
        queue, visited = [entity], {entity}
        for node in queue:
            statements = self._statements(node)
            facts += evidence.attach_to(statements)
            for _, _, value in statements:
                if isinstance(value, NamedNode) and value not in visited and value not in self.entities:
                    queue.append(value)
                    visited.add(value)
        unordered = Facts(facts)
        facts.sort(key=lambda fact: _page_order(fact, unordered))
        # Deriving the shortcuts gives each the evidence of the value that it copies.
        return derive_shortcuts(Facts(facts), self._domain)

    def _cited_facts(self, entity: NamedNode) -> list[Fact]:
        stored = self._evidence_file.cited_facts(entity) if self._evidence_file else None
        return self._format_1_evidence.cited_facts(entity) if stored is None else stored

    def _read_statements(self, node: NamedNode) -> list[Statement]:
        quads = self._graph.quads_for_pattern(node, None, None, DefaultGraph())
        return statements_of(quad for quad in quads if quad.predicate not in self._unshown)


class _EvidenceIndex:
    """One entity's evidence, by the statement that it supports."""

    def __init__(self, cited_facts: Iterable[Fact]) -> None:
        self._evidence: dict[tuple[NamedNode, NamedNode], dict[Value, Evidence | None]] = defaultdict(dict)
        for subject, property_, value, evidence in cited_facts:
            self._evidence[subject, property_][_as_stored(value)] = evidence

    def attach_to(self, statements: list[Statement]) -> Iterator[Fact]:
        """Yield all the statements about one node, each with its evidence."""
        value_counts = Counter(property_ for _, property_, _ in statements)
        for subject, property_, value in statements:
            by_value = self._evidence.get((subject, property_), {})
            if len(by_value) == value_counts[property_] == 1:
                # The two values may differ: a shared node can be published in the spelling of another entity's page.
                (evidence,) = by_value.values()
            else:
                evidence = by_value.get(value)
            yield Fact(subject, property_, value, evidence)


def _as_stored(value: Value) -> Value:
    """Return a value as Oxigraph gives it back: it rewrites typed literals, such as 1.50 to 1.5."""
    if isinstance(value, Literal) and value.datatype not in (XSD.string, RDF.langString):
        return _canonical_literal(value)
    return value


@lru_cache(_MAX_CACHED_LITERALS)
def _canonical_literal(literal: Literal) -> Value:
    store = Store()
    store.add(Quad(RDF.value, RDF.value, literal))
    ((_, _, value),) = statements_of(store)
    return value


def _page_order(fact: Fact, facts: Facts) -> tuple[int, list[tuple[str, str]], str]:
    """Return a sort key: where a value, or the first thing said about a part, stands in its page; then its content."""
    if fact.evidence:
        position = fact.evidence.start
    else:
        position = min((inner.evidence.start for inner in facts.all_about(fact.value) if inner.evidence), default=0)
    return position, sorted(leaf_values(facts, fact.value)), fact.value.value
