"""A source's graph: its claims, with one flat node of evidence for each value. And the way back."""

from collections.abc import Iterable, Iterator
from typing import Any, cast

from pyoxigraph import Literal, NamedNode, Quad, RdfFormat, parse

from ontoextract.claims.claims import Claims
from ontoextract.rdf.facts import LOCAL, Evidence, Fact, Facts, Value
from ontoextract.rdf.namespaces import PROV, RDF, SCHEMA, WEB, XSD

Statement = tuple[NamedNode, NamedNode, Value]
_LOCAL_START = f"<{LOCAL}"


def source_graph(claims: Claims) -> Iterator[Statement]:
    page = claims.graph
    yield page, RDF.type, WEB.Page
    yield page, WEB.domain, Literal(claims.domain)
    yield page, WEB.kind, claims.kind
    if claims.address:
        yield page, SCHEMA.url, claims.address
    yield page, SCHEMA.inLanguage, Literal(claims.language)
    yield page, WEB.textHash, Literal(claims.text_hash)
    yield page, PROV.generatedAtTime, Literal(claims.retrieved.isoformat(timespec="seconds"), datatype=XSD.dateTime)
    yield from ((page, WEB.describes, record) for record in claims.records)
    yield from with_evidence(page, claims.facts)


def with_evidence(graph: NamedNode, facts: Facts) -> Iterator[Statement]:
    yield from (fact[:3] for fact in facts)
    for number, fact in enumerate((fact for fact in facts if fact.evidence), start=1):
        yield from _evidence(NamedNode(f"{graph.value}#evidence/{number}"), fact)


def moved(facts: Facts, old: NamedNode, new: NamedNode) -> Facts:
    """A graph's facts, about the nodes of a graph of another name."""

    def rename(node: NamedNode) -> NamedNode:
        graph, mark, name = node.value.partition("#")
        return NamedNode(new.value + mark + name) if graph == old.value else node

    return Facts(
        Fact(rename(subject), property_, rename(value) if isinstance(value, NamedNode) else value, evidence)
        for subject, property_, value, evidence in facts
    )


def _evidence(node: NamedNode, fact: Fact) -> Iterator[Statement]:
    assert fact.evidence
    yield node, RDF.type, WEB.InformationFound
    yield node, WEB.about, fact.subject
    yield node, WEB.property, fact.property
    yield node, WEB.value, fact.value
    yield node, WEB.quote, Literal(fact.evidence.quote)
    yield node, WEB.start, Literal(fact.evidence.start)
    yield node, WEB.end, Literal(fact.evidence.end)
    yield node, WEB.extractor, fact.evidence.extractor
    yield node, WEB.confidence, Literal(f"{fact.evidence.confidence:.3f}", datatype=XSD.decimal)


def statements_of(quads: Iterable[Quad]) -> list[Statement]:
    """Our own graphs have neither blank nodes nor triple terms."""
    return cast(list[Statement], [(quad.subject, quad.predicate, quad.object) for quad in quads])


def claimed_facts(quads: Iterable[Quad]) -> Facts:
    """The facts of a source's graph, each with its evidence again."""
    statements = statements_of(quads)
    nodes: dict[NamedNode, dict[NamedNode, Any]] = {
        subject: {}
        for subject, property_, value in statements
        if (property_, value) == (RDF.type, WEB.InformationFound)
    }
    for subject, property_, value in statements:
        if subject in nodes:
            nodes[subject][property_] = value
    evidence = {
        (node[WEB.about], node[WEB.property], node[WEB.value]): Evidence(
            quote=node[WEB.quote].value,
            start=int(node[WEB.start].value),
            end=int(node[WEB.end].value),
            extractor=node[WEB.extractor],
            confidence=float(node[WEB.confidence].value),
            graph=NamedNode(name.value.partition("#")[0]),
        )
        for name, node in nodes.items()
    }
    return Facts(
        Fact(subject, property_, value, evidence.get((subject, property_, value)))
        for subject, property_, value in statements
        if subject not in nodes
    )


def relative_turtle(statements: Iterable[Statement]) -> str:
    """One statement a line, with our own IRIs relative, so that the text can be read under any base."""
    return "".join(f"{relative(subject)} {property_} {relative(value)} .\n" for subject, property_, value in statements)


def relative(term: Value) -> str:
    text = str(term)
    return "<" + text[len(_LOCAL_START) :] if text.startswith(_LOCAL_START) else text


def in_graph(name: NamedNode, turtle: str) -> str:
    """Relative Turtle, as one named graph of TriG."""
    return f"{relative(name)} {{\n{turtle}}}\n"


def resolve(trig: str, base: str = LOCAL) -> Iterator[Quad]:
    return parse(trig, RdfFormat.TRIG, base_iri=base)
