"""Run SHACL. Every result comes from pyshacl, which is slow to import and so is imported only when it is needed."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pyoxigraph import Literal, NamedNode, Quad, Store

from ontoextract.claims.fast_path import TARGETS, FastPath, is_simple_query, is_well_formed
from ontoextract.domain.domain import Domain
from ontoextract.errors import KnowledgeError
from ontoextract.extraction.page_extraction import Severity
from ontoextract.rdf.facts import Facts, Value
from ontoextract.rdf.namespaces import RDF, SH, local_name
from ontoextract.rdf.turtle import Term, Triples

if TYPE_CHECKING:
    from rdflib import Graph

_MAX_COUNTS = {
    SH.MaxCountConstraintComponent: SH.maxCount,
    SH.QualifiedMaxCountConstraintComponent: SH.qualifiedMaxCount,
}
_SEVERITIES: dict[Term | None, Severity] = {SH.Info: "info", SH.Warning: "warning"}


@dataclass(frozen=True)
class ShaclResult:
    """One entry of a validation report (SHACL §3.6.2)."""

    severity: Severity
    focus: Term
    path: NamedNode | None
    """None if the constraint is on the node itself, or on a path of several steps."""
    value: Term | None
    constraint: NamedNode
    """The constraint component, such as `sh:MinCountConstraintComponent`."""
    shape: Term
    message: str
    max_count: int | None = None


def check_facts(facts: Facts, domain: Domain) -> list[ShaclResult]:
    """Check one page's or one entity's facts. Only the nodes that the fast path cannot clear go to pyshacl."""
    return _runner_for(domain).check_facts(facts)


def check_graph(quads: Collection[Quad], domain: Domain) -> list[ShaclResult]:
    """Check a default graph, which may be anyone's, with pyshacl alone."""
    return _runner_for(domain).check_graph(quads)


@cache
def _runner_for(domain: Domain) -> "ShaclRunner":
    return ShaclRunner(domain.shapes.triples, domain.folders.shapes, _member_statements(domain))


def _member_statements(domain: Domain) -> dict[object, list[Quad]]:
    """Return what the ontology says of the named values that a shape tests, since a page does not repeat it."""
    triples, shapes, ontology = domain.triples, domain.shapes.triples, domain.ontology
    if not ontology.has_plain_values or not (shapes.subjects(SH["class"]) or shapes.subjects(SH.node)):
        return {}
    found: dict[object, list[Quad]] = {}
    for member in ontology.members:
        own = [(predicate, value) for predicate, values in triples.about(member).items() for value in values]
        classes = (class_ for class_ in triples.objects(member, RDF.type) if isinstance(class_, NamedNode))
        own += [(RDF.type, parent) for class_ in classes for parent in ontology.superclasses(class_)]
        found[member] = [Quad(member, predicate, value) for predicate, value in own]
    return found


class ShaclRunner:
    """Checks graphs against one set of shapes. `folder` is named in the error for an ill-formed shape."""

    def __init__(self, shapes: Triples, folder: Path, background: Mapping[object, list[Quad]] | None = None) -> None:
        """`background` has statements about values, which count wherever a graph has the value."""
        self._background = background or {}
        self._shapes = shapes
        self._folder = folder

    def check_facts(self, facts: Facts) -> list[ShaclResult]:
        suspects = self._fast_path.suspects(facts)
        if suspects is None:
            return self.check_graph(facts.quads)
        return self._check_nodes(suspects, facts.quads) if suspects else []

    def check_graph(self, quads: Collection[Quad]) -> list[ShaclResult]:
        return self._run_pyshacl(quads, self._shapes_graph)

    def _check_nodes(self, suspects: list[tuple[Term, Value]], quads: Collection[Quad]) -> list[ShaclResult]:
        """Check each node against its shape, and nothing else."""
        # pyshacl's own `focus_nodes` is no use here: it also skips the values under a sh:node.
        from ontoextract.rdf.rdflib_bridge import to_rdflib

        shapes, target_node = self._shapes_graph_without_targets, to_rdflib(SH.targetNode)
        for shape, node in suspects:
            shapes.add((to_rdflib(shape), target_node, to_rdflib(node)))
        try:
            return self._run_pyshacl(quads, shapes)
        finally:
            shapes.remove((None, target_node, None))

    def _run_pyshacl(self, quads: Collection[Quad], shapes: "Graph") -> list[ShaclResult]:
        import logging

        from pyshacl.errors import ReportableRuntimeError

        from ontoextract.rdf.rdflib_bridge import to_rdflib

        if self._background:
            quads = {*quads, *(known for quad in quads for known in self._background.get(quad.object, ()))}
        # rdflib logs a traceback for each ill-formed literal, which the report names anyway.
        logging.getLogger("rdflib.term").setLevel(logging.ERROR)
        try:
            _, report, text = _validate(quads, shapes, self._has_only_simple_queries)
        except (ReportableRuntimeError, SyntaxError) as error:
            raise self._ill_formed_shape(str(error)) from error
        if isinstance(report, Exception):
            raise self._ill_formed_shape(text)
        results = (self._read_result(report, node) for node in report.objects(None, to_rdflib(SH.result)))
        return sorted(results, key=lambda result: (str(result.focus), str(result.path), result.message))

    def _ill_formed_shape(self, cause: str) -> KnowledgeError:
        return KnowledgeError(f"{self._folder}: a shape is ill-formed: {cause.strip().splitlines()[0]}")

    @cached_property
    def _fast_path(self) -> FastPath:
        return FastPath(self._shapes)

    @cached_property
    def _has_only_simple_queries(self) -> bool:
        """On Oxigraph, pyshacl does not pre-bind `$this` in a union or a nested group, and misses violations."""
        queries = (triple.object for triple in self._shapes if triple.predicate in (SH.select, SH.ask))
        return all(isinstance(query, Literal) and is_simple_query(query.value) for query in queries)

    @cached_property
    def _shapes_graph(self) -> "Graph":
        from ontoextract.rdf.rdflib_bridge import to_graph

        return to_graph(self._shapes, self._shapes.prefixes)

    @cached_property
    def _shapes_graph_without_targets(self) -> "Graph":
        from ontoextract.rdf.rdflib_bridge import to_graph

        return to_graph((triple for triple in self._shapes if triple.predicate not in TARGETS), self._shapes.prefixes)

    def _read_result(self, report: "Graph", node: Any) -> ShaclResult:
        from ontoextract.rdf.rdflib_bridge import from_rdflib, to_rdflib

        def term(property_: NamedNode) -> Term | None:
            value = report.value(node, to_rdflib(property_))
            return None if value is None else from_rdflib(value)

        focus, path, constraint = term(SH.focusNode), term(SH.resultPath), term(SH.sourceConstraintComponent)
        shape, message = term(SH.sourceShape), term(SH.resultMessage)
        assert focus is not None and shape is not None and isinstance(constraint, NamedNode)
        max_count = self._shapes.text(shape, _MAX_COUNTS[constraint]) if constraint in _MAX_COUNTS else ""
        return ShaclResult(
            severity=_SEVERITIES.get(term(SH.resultSeverity), "violation"),
            focus=focus,
            path=path if isinstance(path, NamedNode) else None,
            value=term(SH.value),
            constraint=constraint,
            shape=shape,
            message=message.value if message else f"it fails {local_name(constraint)}",
            max_count=int(max_count) if max_count else None,
        )


def _validate(quads: Collection[Quad], shapes: "Graph", try_oxigraph: bool) -> tuple[Any, Any, str]:
    """Run pyshacl on an Oxigraph store where that works, since it is far faster, and otherwise on an rdflib graph."""
    import pyshacl

    from ontoextract.rdf.rdflib_bridge import to_graph

    if try_oxigraph and (store := _as_store(quads)) is not None:
        # On Oxigraph, pyshacl raises errors that valid shapes must not cause: a TypeError, for one, wherever a path or
        # a nested shape asks for the properties of a literal. The run on rdflib below then gives the result.
        with suppress(Exception):
            conforms, report, text = pyshacl.validate(store, shacl_graph=shapes)
            if not isinstance(report, Exception):
                return conforms, report, text
    conforms, report, text = pyshacl.validate(to_graph(quads, {}), shacl_graph=shapes)
    return conforms, report, text


def _as_store(quads: Collection[Quad]) -> Any:
    """Return the quads as an Oxigraph store, or None if a literal is unusual or would be rewritten, as 1.50 is."""
    literals = {quad.object for quad in quads if isinstance(quad.object, Literal)}
    if not all(literal.language or is_well_formed(literal, literal.datatype) for literal in literals):
        return None
    store = Store()
    store.extend(quads)
    return store if literals <= {quad.object for quad in store} else None
