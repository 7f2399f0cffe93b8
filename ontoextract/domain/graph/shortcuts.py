"""Shortcuts: single values that a record copies from one of its parts. `claims/derived_facts.py` derives them."""

from dataclasses import dataclass

from pyoxigraph import NamedNode, QuerySolutions, Store

from ontoextract.rdf.namespaces import REC
from ontoextract.rdf.turtle import Term, Triples


@dataclass(frozen=True)
class Shortcut:
    property: NamedNode
    query: str
    """Selects `?this`, a record, and `?part`, best first. Shortcuts that share a query are told apart by `?case`."""
    case: Term | None
    copies: NamedNode
    """The part's property whose value is copied."""
    among: NamedNode | None
    """The property that links the record to the parts from which the query chooses."""
    case_is: NamedNode | None
    """The part's property whose value is the case."""


def compile_shortcuts(declarations: Triples) -> dict[NamedNode, Shortcut]:
    shortcuts = (_compile_shortcut(term, declarations) for term in declarations.subjects(REC.choice))
    return {shortcut.property: shortcut for shortcut in shortcuts}


def _compile_shortcut(term: Term, declarations: Triples) -> Shortcut:
    choice = declarations.objects(term, REC.choice)[-1]
    copies = declarations.named(term, REC.copies)
    if not isinstance(term, NamedNode) or copies is None:
        raise declarations.mistake(term, "must be a property, and name with rec:copies the one that it copies")
    query = declarations.text(choice, REC.select)
    try:
        rows = Store().query(query, prefixes=declarations.prefixes)
    except SyntaxError as error:
        raise declarations.mistake(choice, f"needs a valid rec:select: {error}".splitlines()[0]) from error
    if not isinstance(rows, QuerySolutions) or not {"this", "part"} <= {name.value for name in rows.variables}:
        raise declarations.mistake(choice, "must select ?this and ?part")
    return Shortcut(
        property=term,
        query=query,
        case=declarations.one(term, REC.case),
        copies=copies,
        among=declarations.named(choice, REC.among),
        case_is=declarations.named(choice, REC.caseIs),
    )
