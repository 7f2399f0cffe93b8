"""The merged records of a snapshot, with the evidence that its sources' graphs hold."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from pyoxigraph import DefaultGraph, Literal, NamedNode, QuerySolutions, Store

from ontoextract.claims.derived_facts import derive_shortcuts
from ontoextract.claims.provenance import Statement, claimed_facts, statements_of
from ontoextract.claims.record_views import Json, record_json
from ontoextract.domain.domain import Domain
from ontoextract.identity.node_keys import leaf_values
from ontoextract.rdf.facts import Evidence, Fact, Facts, Value
from ontoextract.rdf.namespaces import PROV, WEB

_SOURCES_AT_HAND = 64
_NODES_AT_HAND = 50_000
_ENTITIES = f"""
    SELECT DISTINCT ?entity WHERE {{
        GRAPH ?source {{ ?source {WEB.domain} %s ; {WEB.describes} ?claim }}
        ?entity {PROV.wasDerivedFrom} ?claim
    }} ORDER BY ?entity"""


@dataclass(frozen=True)
class _Source:
    facts: Facts
    claims_of: dict[Value, list[NamedNode]]
    """For each published node, this source's nodes from which it was derived."""


class MergedRecords:
    def __init__(self, graph: Store, domain: Domain) -> None:
        self._graph = graph
        self._domain = domain
        self._source = lru_cache(_SOURCES_AT_HAND)(self._read_source)
        # A shared node has a link to each of its many claims, so reading it for every record would be quadratic.
        self._description = lru_cache(_NODES_AT_HAND)(self._read_description)
        rows = graph.query(_ENTITIES % Literal(domain.name))
        assert isinstance(rows, QuerySolutions)
        self.entities: dict[NamedNode, None] = dict.fromkeys(row["entity"] for row in rows)

    def __iter__(self) -> Iterator[Json]:
        for entity in self.entities:
            yield {"id": entity.value, **record_json(self.facts(entity), entity, self._domain)}

    def facts(self, entity: NamedNode) -> Facts:
        """The entity and its parts, in the order in which their pages gave them."""
        claims = self._graph.quads_for_pattern(entity, PROV.wasDerivedFrom, None, DefaultGraph())
        names = sorted({value.value.partition("#")[0] for _, _, value in statements_of(claims)})
        sources = [self._source(name) for name in names]
        found: list[Fact] = []
        reached, seen = [entity], {entity}
        for node in reached:
            for _, property_, value in self._description(node):
                found.append(Fact(node, property_, value, _evidence(node, property_, value, sources)))
                if isinstance(value, NamedNode) and value not in seen and value not in self.entities:
                    reached.append(value)
                    seen.add(value)
        facts = Facts(found)
        found.sort(key=lambda fact: (_position(fact, facts), sorted(leaf_values(facts, fact.value)), fact.value.value))
        # Derived again, so that each shortcut has the evidence of the value that won.
        return derive_shortcuts(Facts(found), self._domain)

    def _read_description(self, node: NamedNode) -> list[Statement]:
        quads = self._graph.quads_for_pattern(node, None, None, DefaultGraph())
        return statements_of(quad for quad in quads if quad.predicate != PROV.wasDerivedFrom)

    def _read_source(self, name: str) -> _Source:
        facts = claimed_facts(self._graph.quads_for_pattern(None, None, None, NamedNode(name)))
        claims_of: dict[Value, list[NamedNode]] = {}
        for claim in dict.fromkeys(fact.subject for fact in facts):
            for quad in self._graph.quads_for_pattern(None, PROV.wasDerivedFrom, claim, DefaultGraph()):
                assert isinstance(quad.subject, NamedNode)
                claims_of.setdefault(quad.subject, []).append(claim)
        return _Source(facts, claims_of)


def _evidence(node: NamedNode, property_: NamedNode, value: Value, sources: list[_Source]) -> Evidence | None:
    """The best evidence for this value. A shared node may be published in another page's spelling."""
    claimed = [
        fact
        for source in sources
        for claim in source.claims_of.get(node, ())
        for fact in source.facts.get(claim, property_)
    ]
    matching = [fact for fact in claimed if fact.value == value] or (claimed if len(claimed) == 1 else [])
    found = (fact.evidence for fact in matching if fact.evidence)
    return max(found, key=lambda evidence: (evidence.confidence, evidence.quote), default=None)


def _position(fact: Fact, facts: Facts) -> int:
    """Where a value, or the first thing said of a part, stands in its page."""
    if fact.evidence:
        return fact.evidence.start
    return min((inner.evidence.start for inner in facts.all_about(fact.value) if inner.evidence), default=0)
