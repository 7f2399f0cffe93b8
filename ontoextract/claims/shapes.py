"""SHACL validation. pyshacl gives every verdict; it is slow to import, so that waits until it is needed."""

import logging
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any
from typing import Literal as OneOf

from pyoxigraph import Literal, NamedNode, Quad, Store

from ontoextract.claims.screen import TARGETS, Screen, is_well_formed
from ontoextract.errors import KnowledgeError
from ontoextract.rdf.facts import Facts, Value
from ontoextract.rdf.namespaces import SH, local_name
from ontoextract.rdf.turtle import Term, Triples

if TYPE_CHECKING:
    from rdflib import Graph

Severity = OneOf["info", "warning", "violation"]
_SEVERITIES: dict[Term | None, Severity] = {SH.Info: "info", SH.Warning: "warning"}


@dataclass(frozen=True)
class Result:
    """One entry of a validation report (SHACL §3.6.2)."""

    severity: Severity
    focus: Term
    path: NamedNode | None
    """None where the constraint is on the node itself, or on a path of several steps."""
    value: Term | None
    constraint: NamedNode
    message: str
    max_count: int | None = None


@dataclass(frozen=True)
class Expected:
    """What the shapes ask of a property's values."""

    datatype: NamedNode | None
    class_: NamedNode | None
    choices: list[NamedNode]
    is_iri: bool


class Shapes:
    def __init__(self, triples: Triples, folder: Path) -> None:
        self._triples = triples
        self._folder = folder
        self.screen = Screen(triples)

    def check(self, facts: Facts) -> list[Result]:
        """Validate one page's or one entity's facts, troubling pyshacl only with the nodes in doubt."""
        suspects = self.screen.suspects(facts)
        if suspects is None:
            return self.validate(facts.quads)
        return self._validate_only(suspects, facts.quads) if suspects else []

    def validate(self, quads: Collection[Quad]) -> list[Result]:
        """Validate a default graph with pyshacl alone."""
        return self._run(quads, self._graph)

    def _validate_only(self, suspects: list[tuple[Term, Value]], quads: Collection[Quad]) -> list[Result]:
        # pyshacl's own `focus_nodes` will not do: it also skips the values under a sh:node.
        from ontoextract.rdf.rdflib_bridge import to_rdflib

        for shape, node in suspects:
            self._untargeted.add((to_rdflib(shape), _uri(SH.targetNode), to_rdflib(node)))
        try:
            return self._run(quads, self._untargeted)
        finally:
            self._untargeted.remove((None, _uri(SH.targetNode), None))

    def _run(self, quads: Collection[Quad], shapes: "Graph") -> list[Result]:
        import pyshacl
        from pyshacl.errors import ReportableRuntimeError

        # rdflib logs a traceback for each ill-formed literal, which the report names anyway.
        logging.getLogger("rdflib.term").setLevel(logging.ERROR)
        try:
            _, report, text = pyshacl.validate(_data_graph(quads), shacl_graph=shapes)
        except (ReportableRuntimeError, SyntaxError) as error:
            raise self._mistake(str(error)) from error
        if isinstance(report, Exception):
            raise self._mistake(text)
        results = (self._result(report, node) for node in report.objects(None, _uri(SH.result)))
        return sorted(results, key=lambda result: (str(result.focus), str(result.path), result.message))

    def _mistake(self, cause: str) -> KnowledgeError:
        return KnowledgeError(f"{self._folder}: a shape is ill-formed: {cause.strip().splitlines()[0]}")

    @cached_property
    def _graph(self) -> "Graph":
        from ontoextract.rdf.rdflib_bridge import to_graph

        return to_graph(self._triples, self._triples.prefixes)

    @cached_property
    def _untargeted(self) -> "Graph":
        from ontoextract.rdf.rdflib_bridge import to_graph

        return to_graph((triple for triple in self._triples if triple.predicate not in TARGETS), self._triples.prefixes)

    def _result(self, report: "Graph", node: Any) -> Result:
        from ontoextract.rdf.rdflib_bridge import from_rdflib

        def term(property_: NamedNode) -> Term | None:
            found = report.value(node, _uri(property_))
            return None if found is None else from_rdflib(found)

        focus, path, constraint = term(SH.focusNode), term(SH.resultPath), term(SH.sourceConstraintComponent)
        shape, message = term(SH.sourceShape), term(SH.resultMessage)
        assert focus is not None and shape is not None and isinstance(constraint, NamedNode)
        limit = self._triples.text(shape, SH.maxCount) if constraint == SH.MaxCountConstraintComponent else ""
        return Result(
            severity=_SEVERITIES.get(term(SH.resultSeverity), "violation"),
            focus=focus,
            path=path if isinstance(path, NamedNode) else None,
            value=term(SH.value),
            constraint=constraint,
            message=message.value if message else f"it fails {local_name(constraint)}",
            max_count=int(limit) if limit else None,
        )

    def single_valued(self, class_: Value) -> set[Term | None]:
        """The properties of which this class's shapes allow one value."""
        single = (it for it in self._constraints([class_]) if self._triples.text(it, SH.maxCount) == "1")
        return {self._triples.one(constraint, SH.path) for constraint in single}

    def expected(self, classes: Iterable[Value], property_: NamedNode) -> Expected:
        triples = self._triples
        shapes = [it for it in self._constraints(classes) if triples.one(it, SH.path) == property_]
        shapes += [inner for shape in shapes for inner in triples.objects(shape, SH.node)]

        def named(parameter: NamedNode) -> NamedNode | None:
            return next(filter(None, (triples.named(shape, parameter) for shape in shapes)), None)

        listed = (item for shape in shapes for item in triples.items(triples.one(shape, SH["in"])))
        choices = [item for item in listed if isinstance(item, NamedNode)]
        return Expected(named(SH.datatype), named(SH["class"]), choices, named(SH.nodeKind) not in (None, SH.Literal))

    def _constraints(self, classes: Iterable[Value]) -> list[Term]:
        shapes = (shape for class_ in classes for shape in self._triples.subjects(SH.targetClass, class_))
        return [constraint for shape in shapes for constraint in self._triples.objects(shape, SH.property)]


def _data_graph(quads: Collection[Quad]) -> Any:
    """pyshacl is far quicker on Oxigraph, but Oxigraph rewrites odd literals: an xsd:int becomes an xsd:integer."""
    literals = (quad.object for quad in quads if isinstance(quad.object, Literal))
    if all(literal.language or is_well_formed(literal, literal.datatype) for literal in literals):
        store = Store()
        store.extend(quads)
        return store
    from ontoextract.rdf.rdflib_bridge import to_graph

    return to_graph(quads, {})


def _uri(term: NamedNode) -> Any:
    from rdflib import URIRef

    return URIRef(term.value)
