"""Write claims as a source's named graph, with one flat evidence node for each value, and read them back."""

from collections.abc import Iterable, Iterator
from typing import Any, cast

from pyoxigraph import Literal, NamedNode, Quad, RdfFormat, parse

from ontoextract.claims.claims import Claims
from ontoextract.common.text import Span
from ontoextract.rdf.facts import LOCAL, Evidence, Fact, Facts, Value
from ontoextract.rdf.namespaces import PROV, RDF, SCHEMA, WEB, XSD

Statement = tuple[NamedNode, NamedNode, Value]


def source_graph(claims: Claims) -> Iterator[Statement]:
    """Yield all the statements of a source's graph: those about the page, the facts, and their evidence."""
    page = claims.graph
    yield page, RDF.type, WEB.Page
    yield page, WEB.domain, Literal(claims.domain)
    yield page, WEB.kind, claims.kind
    if claims.address:
        yield page, SCHEMA.url, claims.address
    yield page, SCHEMA.inLanguage, Literal(claims.language)
    yield page, WEB.textHash, Literal(claims.text_hash)
    yield page, PROV.generatedAtTime, Literal(claims.retrieved.isoformat(timespec="seconds"), datatype=XSD.dateTime)
    for record in claims.records:
        yield page, WEB.describes, record
    yield from with_evidence(page, claims.facts)


def with_evidence(graph: NamedNode, facts: Facts) -> Iterator[Statement]:
    """Yield the facts as statements, followed by an evidence node in this graph for each fact that has evidence."""
    for fact in facts:
        yield fact[:3]
    for number, fact in enumerate((fact for fact in facts if fact.evidence), start=1):
        yield from _evidence_node(NamedNode(f"{graph.value}#evidence/{number}"), fact)


def move_to_graph(facts: Facts, old: NamedNode, new: NamedNode) -> Facts:
    """Return the facts with the nodes of the graph `old` renamed into the graph `new`."""

    def rename(node: NamedNode) -> NamedNode:
        graph, separator, name = node.value.partition("#")
        return NamedNode(new.value + separator + name) if graph == old.value else node

    return Facts(
        Fact(rename(subject), property_, rename(value) if isinstance(value, NamedNode) else value, evidence)
        for subject, property_, value, evidence in facts
    )


def _evidence_node(node: NamedNode, fact: Fact) -> Iterator[Statement]:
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
    if fact.evidence.uncalibrated is not None:
        yield node, WEB.strength, Literal(f"{fact.evidence.uncalibrated:.2f}", datatype=XSD.decimal)
    if fact.evidence.highlights:
        yield node, WEB.highlights, Literal(" ".join(f"{span.start}-{span.end}" for span in fact.evidence.highlights))


def _parse_highlights(text: str) -> tuple[Span, ...]:
    return tuple(Span(*map(int, offsets.split("-"))) for offsets in text.split())


def statements_of(quads: Iterable[Quad]) -> list[Statement]:
    """Return quads from one of our own graphs, which hold no blank nodes or triple terms, as statements."""
    return cast(list[Statement], [(quad.subject, quad.predicate, quad.object) for quad in quads])


def claimed_facts(quads: Iterable[Quad]) -> Facts:
    """Return the facts of a source's graph, each with its evidence. This is the inverse of `with_evidence`."""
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
            uncalibrated=float(node[WEB.strength].value) if WEB.strength in node else None,
            graph=NamedNode(name.value.partition("#")[0]),
            highlights=_parse_highlights(node[WEB.highlights].value) if WEB.highlights in node else (),
        )
        for name, node in nodes.items()
    }
    return Facts(
        Fact(subject, property_, value, evidence.get((subject, property_, value)))
        for subject, property_, value in statements
        if subject not in nodes
    )


def relative_turtle(statements: Iterable[Statement]) -> str:
    """Return Turtle with one statement a line. Our own IRIs are relative, so it can be parsed under any base."""
    return "".join(turtle_lines(statements))


def turtle_lines(statements: Iterable[Statement | Fact]) -> Iterator[str]:
    """Yield the lines of `relative_turtle`."""
    subject, subject_text = None, ""
    for statement in statements:
        if statement[0] is not subject:
            subject = statement[0]
            subject_text = relative_term(subject)
        yield f"{subject_text} <{statement[1].value}> {relative_term(statement[2])} .\n"


def relative_term(term: Value) -> str:
    """Return a term in Turtle, as a relative IRI if it is one of our own."""
    return f"<{term.value.removeprefix(LOCAL)}>" if isinstance(term, NamedNode) else str(term)


def wrap_in_graph(name: NamedNode, turtle: str) -> str:
    """Wrap relative Turtle in a named graph, which makes it TriG."""
    return f"{relative_term(name)} {{\n{turtle}}}\n"


def parse_relative(trig: str, base: str = LOCAL) -> Iterator[Quad]:
    """Parse relative TriG or Turtle, resolving its IRIs against the base."""
    return parse(trig, RdfFormat.TRIG, base_iri=base)
