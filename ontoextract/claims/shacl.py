"""Run SHACL. Every result comes from pyshacl, which is slow to import and so is imported only when it is needed."""

import logging
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pyoxigraph import Literal, NamedNode, Quad, Store

from ontoextract.claims.fast_path import TARGETS, FastPath, is_well_formed
from ontoextract.domain.domain import Domain
from ontoextract.errors import KnowledgeError
from ontoextract.extraction.page_extraction import Severity
from ontoextract.rdf.facts import Facts, Value
from ontoextract.rdf.namespaces import RDF, RDFS, SH, local_name
from ontoextract.rdf.turtle import Term, Triples

if TYPE_CHECKING:
    from rdflib import Graph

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
    return ShaclRunner(domain.shapes.triples, domain.folders.shapes)


class ShaclRunner:
    """Checks graphs against one set of shapes. `folder` is named in the error for an ill-formed shape."""

    def __init__(self, shapes: Triples, folder: Path) -> None:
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
        import pyshacl
        from pyshacl.errors import ReportableRuntimeError

        from ontoextract.rdf.rdflib_bridge import to_rdflib

        # rdflib logs a traceback for each ill-formed literal, which the report names anyway.
        logging.getLogger("rdflib.term").setLevel(logging.ERROR)
        try:
            _, report, text = pyshacl.validate(_data_graph(quads), shacl_graph=shapes)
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
        max_count = self._shapes.text(shape, SH.maxCount) if constraint == SH.MaxCountConstraintComponent else ""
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


def _data_graph(quads: Collection[Quad]) -> Any:
    """Return the quads as an Oxigraph store if that is safe, and otherwise as an rdflib graph.

    pyshacl is far faster on Oxigraph, but Oxigraph rewrites unusual literals: an xsd:int becomes an xsd:integer.
    And on Oxigraph pyshacl crashes if a literal stands in place of a class.
    """
    if all(map(_is_safe_on_oxigraph, quads)):
        store = Store()
        store.extend(quads)
        return store
    from ontoextract.rdf.rdflib_bridge import to_graph

    return to_graph(quads, {})


def _is_safe_on_oxigraph(quad: Quad) -> bool:
    value = quad.object
    if not isinstance(value, Literal):
        return True
    if quad.predicate in (RDF.type, RDFS.subClassOf):
        return False
    return bool(value.language) or is_well_formed(value, value.datatype)
