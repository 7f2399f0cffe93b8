"""Convert between Oxigraph's terms and rdflib's.

rdflib is slow to import, so import this module inside the functions that use it.
"""

from collections.abc import Iterable, Mapping

import rdflib
from pyoxigraph import BlankNode, Literal, NamedNode, Quad, Triple
from rdflib.term import Node

from ontoextract.rdf.namespaces import XSD
from ontoextract.rdf.turtle import Term


def to_graph(triples: Iterable[Triple | Quad], prefixes: Mapping[str, str]) -> rdflib.Graph:
    """Return the statements as one rdflib graph. The names of the quads' graphs are dropped."""
    graph = rdflib.Graph(bind_namespaces="core")
    for prefix, namespace in prefixes.items():
        graph.bind(prefix, namespace)
    for triple in triples:
        graph.add((to_rdflib(triple.subject), to_rdflib(triple.predicate), to_rdflib(triple.object)))
    return graph


def to_rdflib(term: Term | Triple) -> Node:
    """Convert a term. A literal keeps its spelling, even if it is ill-formed."""
    if isinstance(term, NamedNode):
        return rdflib.URIRef(term.value)
    if isinstance(term, BlankNode):
        return rdflib.BNode(term.value)
    if isinstance(term, Triple):
        raise ValueError("rdflib has no triple terms")
    if term.language or term.datatype == XSD.string:
        return rdflib.Literal(term.value, lang=term.language)
    return rdflib.Literal(term.value, datatype=term.datatype.value, normalize=False)


def from_rdflib(node: Node) -> Term:
    if isinstance(node, rdflib.BNode):
        return BlankNode(str(node))
    if not isinstance(node, rdflib.Literal):
        return NamedNode(str(node))
    if node.language:
        return Literal(str(node), language=node.language)
    return Literal(str(node), datatype=NamedNode(str(node.datatype)) if node.datatype else None)
