"""Derivations: SPARQL rules that add statements to a record's RDF. `claims/derived_facts.py` runs them."""

from pyoxigraph import QueryTriples, Store

from ontoextract.rdf.namespaces import REC
from ontoextract.rdf.turtle import Term, Triples


def compile_derivations(declarations: Triples) -> tuple[str, ...]:
    """Return the CONSTRUCT query of each derivation."""
    return tuple(_checked_query(rule, declarations) for rule in declarations.subjects(REC.construct))


def _checked_query(rule: Term, declarations: Triples) -> str:
    query = declarations.text(rule, REC.construct)
    try:
        result = Store().query(query, prefixes=declarations.prefixes)
    except SyntaxError as error:
        raise declarations.mistake(rule, f"needs a valid rec:construct: {error}".splitlines()[0]) from error
    if not isinstance(result, QueryTriples):
        raise declarations.mistake(rule, "needs a CONSTRUCT query as its rec:construct")
    return query
