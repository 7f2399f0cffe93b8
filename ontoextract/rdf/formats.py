"""Writing RDF. Formats for people go through rdflib, which nests and compacts; the others are streamed."""

import re
from collections.abc import Iterable, Mapping
from typing import IO

from pyoxigraph import Literal, NamedNode, Quad, RdfFormat, Triple, serialize

from ontoextract.common.safe_text import CONTROLS

_STREAMED = {"ntriples": RdfFormat.N_TRIPLES, "nquads": RdfFormat.N_QUADS, "rdfxml": RdfFormat.RDF_XML}


def escape_controls(text: str) -> str:
    """Turtle or JSON that says the same, but cannot drive a terminal: controls stand only inside its strings."""
    return CONTROLS.sub(lambda found: f"\\u{ord(found[0]):04X}", text)


def write_rdf(quads: Iterable[Quad], format_: str, prefixes: Mapping[str, str], output: IO[bytes]) -> None:
    """Only `nquads` and `trig` keep the names of the graphs."""
    if format_ in _STREAMED:
        statements = quads if format_ == "nquads" else (quad.triple for quad in quads)
        serialize(statements, output, _STREAMED[format_])
        return
    quads = list(quads)
    used = _used(quads, prefixes)
    if format_ == "trig":
        text = (serialize(quads, format=RdfFormat.TRIG, prefixes=used) or b"").decode()
    else:
        from ontoextract.rdf.rdflib_bridge import to_graph

        graph = to_graph(quads, used)
        text = graph.serialize(format="json-ld", context=used) if format_ == "jsonld" else graph.serialize()
    output.write(escape_controls(text).rstrip().encode() + b"\n")


def _used(quads: list[Quad], prefixes: Mapping[str, str]) -> dict[str, str]:
    terms = {term for quad in quads for term in (quad.predicate, quad.object) if not isinstance(term, Triple)}
    iris = {term.datatype if isinstance(term, Literal) else term for term in terms}
    namespaces = {re.sub(r"[^#/]*$", "", iri.value) for iri in iris if isinstance(iri, NamedNode)}
    return {prefix: namespace for prefix, namespace in prefixes.items() if prefix and namespace in namespaces}
