"""Write claims as a source's named graph, with one flat evidence node for each value, and read them back."""

from collections.abc import Collection, Iterable, Iterator
from functools import cache
from typing import Any, cast

from pyoxigraph import Literal, NamedNode, Quad, RdfFormat, parse

from ontoextract.claims.claims import Claims
from ontoextract.common.text import Span
from ontoextract.rdf.facts import LOCAL, Evidence, Fact, Facts, Value, path_of
from ontoextract.rdf.namespaces import PROV, RDF, SCHEMA, WEB, XSD

Statement = tuple[NamedNode, NamedNode, Value]

_WEB = str(WEB)


def source_facts(claims: Claims) -> Iterator[Fact]:
    """Yield all the facts of a source's graph: those about the page, and then its claims."""
    page = claims.graph
    yield Fact(page, RDF.type, WEB.Page)
    yield Fact(page, WEB.domain, Literal(claims.domain))
    yield Fact(page, WEB.kind, claims.kind)
    if claims.address:
        yield Fact(page, SCHEMA.url, claims.address)
    yield Fact(page, SCHEMA.inLanguage, Literal(claims.language))
    yield Fact(page, WEB.textHash, Literal(claims.text_hash))
    retrieved = claims.retrieved.isoformat(timespec="seconds")
    yield Fact(page, PROV.generatedAtTime, Literal(retrieved, datatype=XSD.dateTime))
    for record in claims.records:
        yield Fact(page, WEB.describes, record)
    yield from claims.facts


def graph_turtle(graph: NamedNode, facts: Iterable[Fact], *, with_strength: bool = True) -> str:
    """Return the facts as relative Turtle, followed by an evidence node in this graph for each that has evidence."""
    lines: list[str] = []
    nodes: list[str] = []
    text_of, path = cache(relative_term), path_of(graph)
    for subject, property_, value, evidence in facts:
        about, predicate, stated = text_of(subject), text_of(property_), text_of(value)
        lines.append(f"{about} {predicate} {stated} .\n")
        if not evidence:
            continue
        node = (
            f"<{path}#evidence/{len(nodes) + 1}> a <{_WEB}InformationFound> ; <{_WEB}about> {about} ; "
            f"<{_WEB}property> {predicate} ; <{_WEB}value> {stated} ; <{_WEB}quote> {Literal(evidence.quote)} ; "
            f"<{_WEB}start> {evidence.start} ; <{_WEB}end> {evidence.end} ; "
            f"<{_WEB}extractor> {text_of(evidence.extractor)} ; <{_WEB}confidence> {evidence.confidence:.3f}"
        )
        if with_strength and evidence.uncalibrated is not None:
            node += f" ; <{_WEB}strength> {evidence.uncalibrated:.2f}"
        if evidence.highlights:
            offsets = " ".join(f"{span.start}-{span.end}" for span in evidence.highlights)
            node += f' ; <{_WEB}highlights> "{offsets}"'
        nodes.append(f"{node} .\n")
    return "".join(lines + nodes)


def published_turtle(graph: NamedNode, facts: Facts, hints: Collection[NamedNode]) -> str:
    """Return a source's graph as a store publishes it: without the hints and strengths, which only the merge reads."""
    kept = [fact for fact in facts if fact.property not in hints]
    if hinted := {fact.value for fact in facts if fact.property in hints and facts.describes(fact.value)}:
        hinted -= {fact.value for fact in kept}
        kept = [fact for fact in kept if fact.subject not in hinted]
    return graph_turtle(graph, kept, with_strength=False)


def move_to_graph(facts: Facts, old: NamedNode, new: NamedNode) -> Facts:
    """Return the facts with the nodes of the graph `old` renamed into the graph `new`."""

    def rename(node: NamedNode) -> NamedNode:
        graph, separator, name = node.value.partition("#")
        return NamedNode(new.value + separator + name) if graph == old.value else node

    return Facts(
        Fact(rename(subject), property_, rename(value) if isinstance(value, NamedNode) else value, evidence)
        for subject, property_, value, evidence in facts
    )


def _parse_highlights(text: str) -> tuple[Span, ...]:
    return tuple(Span(*map(int, offsets.split("-"))) for offsets in text.split())


def statements_of(quads: Iterable[Quad]) -> list[Statement]:
    """Return quads from one of our own graphs, which hold no blank nodes or triple terms, as statements."""
    return cast(list[Statement], [(quad.subject, quad.predicate, quad.object) for quad in quads])


def claimed_facts(quads: Iterable[Quad]) -> Facts:
    """Return the facts of a source's graph, each with its evidence. This is the inverse of `graph_turtle`."""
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
    return "".join(_turtle_lines(statements))


def sorted_turtle(facts: Iterable[Fact]) -> str:
    """Return the facts as sorted lines of relative Turtle, so that equal descriptions are equal texts."""
    return "".join(sorted(set(_turtle_lines(facts))))


def _turtle_lines(statements: Iterable[Statement | Fact]) -> Iterator[str]:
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
