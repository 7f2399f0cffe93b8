"""The fourth stage, inference: apply a wrapper's SPARQL rules to the facts.

The rules see the page's records and parts as blank nodes, and make new parts by constructing blank nodes.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from pyoxigraph import BlankNode, Literal, NamedNode, Quad, QueryTriples, Store, Triple

from ontoextract.domain.extractors.declarations import Rule
from ontoextract.extraction.fact_templates import NodeNames
from ontoextract.extraction.page_extraction import PAGE_NODES
from ontoextract.rdf.facts import Evidence, Fact
from ontoextract.rdf.namespaces import RDF

_NODE_PREFIX = str(PAGE_NODES)


def infer(rules: Sequence[Rule], facts: list[Fact], names: NodeNames) -> list[Fact]:
    """Apply the rules in the order written. What a rule constructs replaces the subject's values for that property."""
    if not rules:
        return facts
    graph = Store()
    graph.extend(map(_as_quad, facts))
    for rule in rules:
        triples = graph.query(rule.construct)
        assert isinstance(triples, QueryTriples)
        inferred = _as_facts(sorted(triples, key=lambda triple: str(triple.predicate)), rule, facts, names)
        if not inferred:
            continue
        restated = {(fact.subject, fact.property) for fact in inferred}
        for fact in facts:
            if (fact.subject, fact.property) in restated:
                graph.remove(_as_quad(fact))
        facts = [fact for fact in facts if (fact.subject, fact.property) not in restated] + inferred
        graph.extend(map(_as_quad, inferred))
    return facts


def _as_quad(fact: Fact) -> Quad:
    subject, property_, value, _ = fact
    is_node = isinstance(value, NamedNode) and value.value.startswith(_NODE_PREFIX)
    return Quad(_as_blank(subject), property_, _as_blank(value) if is_node else value)


@lru_cache(maxsize=1024)  # All pages name their nodes alike.
def _as_blank(node: NamedNode | Literal) -> BlankNode:
    return BlankNode(node.value.removeprefix(_NODE_PREFIX))


def _as_facts(triples: list[Triple], rule: Rule, known: list[Fact], names: NodeNames) -> list[Fact]:
    """Turn a rule's triples into facts, and give each new part a stable name."""
    if not triples:
        return []
    described = {fact.subject for fact in known}
    new_parts: dict[BlankNode, NamedNode] = {}
    owners: dict[BlankNode, NamedNode] = {}
    for triple in triples:
        subject, part = triple.subject, triple.object
        if isinstance(subject, BlankNode) and isinstance(part, BlankNode) and PAGE_NODES[part.value] not in described:
            owners[part] = PAGE_NODES[subject.value]
            new_parts[part] = names.part_of(owners[part], triple.predicate)

    def name(node: BlankNode) -> NamedNode:
        return new_parts.get(node) or PAGE_NODES[node.value]

    facts = []
    for triple in triples:
        subject, property_, value = triple.subject, triple.predicate, triple.object
        if not isinstance(subject, BlankNode):
            continue
        if isinstance(value, BlankNode):
            facts.append(Fact(name(subject), property_, name(value)))
        elif isinstance(value, NamedNode | Literal):
            is_class_of_part = property_ == RDF.type and subject in new_parts
            node, owner = PAGE_NODES[subject.value], owners.get(subject)
            evidence = None if is_class_of_part else _basis(rule, node, property_, owner, known)
            facts.append(Fact(name(subject), property_, value, evidence))
    return facts


def _basis(
    rule: Rule, subject: NamedNode, property_: NamedNode, owner: NamedNode | None, known: list[Fact]
) -> Evidence | None:
    """Return the evidence that the rule rests on: the same subject's, else that of the same property, else any.

    For a new part, its `owner` goes before other subjects: a series is named after its event, and not after a chair.
    """
    bases = [fact for fact in known if fact.property in rule.basis and fact.evidence]
    best = max(
        bases,
        key=lambda fact: (fact.subject == subject, fact.property == property_, fact.subject == owner),
        default=None,
    )
    return replace(best.evidence, extractor=rule.iri, reasons=()) if best and best.evidence else None
