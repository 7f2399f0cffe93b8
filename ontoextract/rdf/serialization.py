"""Read RDF files, and write RDF in every format that we export."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import IO

from pyoxigraph import Literal, NamedNode, Quad, RdfFormat, Triple, parse, serialize

from ontoextract.common.decoding import decode
from ontoextract.common.safe_text import CONTROLS
from ontoextract.errors import SourceError

_FORMAT_BY_SUFFIX = {
    ".ttl": RdfFormat.TURTLE,
    ".trig": RdfFormat.TRIG,
    ".nt": RdfFormat.N_TRIPLES,
    ".nq": RdfFormat.N_QUADS,
    ".jsonld": RdfFormat.JSON_LD,
    ".json": RdfFormat.JSON_LD,
    ".rdf": RdfFormat.RDF_XML,
    ".owl": RdfFormat.RDF_XML,
    ".xml": RdfFormat.RDF_XML,
}
_STREAMED_FORMATS = {"ntriples": RdfFormat.N_TRIPLES, "nquads": RdfFormat.N_QUADS, "rdfxml": RdfFormat.RDF_XML}


def read_rdf(path: Path) -> list[Quad] | SourceError:
    """Return all of a file's statements in the default graph, or the reason why they cannot be read.

    The suffix gives the format. A file with another suffix is read as TriG, which includes Turtle.
    """
    format_ = _FORMAT_BY_SUFFIX.get(path.suffix.lower(), RdfFormat.TRIG)
    try:
        parser = parse(decode(path.read_bytes()), format_, base_iri=path.absolute().as_uri())
        quads = [Quad(quad.subject, quad.predicate, quad.object) for quad in parser]
    except SyntaxError as error:
        line = f"line {error.lineno}: " if error.lineno else ""
        return SourceError(str(path), f"{line}broken {format_.name}: {error.msg}")
    except OSError as error:
        return SourceError(str(path), (error.strerror or str(error)).lower())
    if any(isinstance(quad.object, Triple) for quad in quads):
        return SourceError(str(path), "triple terms (RDF 1.2) are not supported")
    return quads or SourceError(str(path), "it holds no statements")


def write_rdf(quads: Iterable[Quad], format_: str, prefixes: Mapping[str, str], output: IO[bytes]) -> None:
    """Write the quads in the named format. Only `nquads` and `trig` keep the names of the graphs.

    Turtle and JSON-LD go through rdflib, which nests and compacts them for people to read.
    """
    if format_ in _STREAMED_FORMATS:
        statements = quads if format_ == "nquads" else (quad.triple for quad in quads)
        serialize(statements, output, _STREAMED_FORMATS[format_])
        return
    quads = list(quads)
    used = _used_prefixes(quads, prefixes)
    if format_ == "trig":
        text = (serialize(quads, format=RdfFormat.TRIG, prefixes=used) or b"").decode()
    else:
        from ontoextract.rdf.rdflib_bridge import to_graph

        graph = to_graph(quads, used)
        text = graph.serialize(format="json-ld", context=used) if format_ == "jsonld" else graph.serialize()
    output.write(escape_controls(text).rstrip().encode() + b"\n")


def escape_controls(text: str) -> str:
    """Escape the control characters in Turtle or JSON, so that it cannot drive a terminal.

    The meaning stays the same, because in these formats such characters occur only inside strings.
    """
    return CONTROLS.sub(lambda match: f"\\u{ord(match[0]):04X}", text)


def _used_prefixes(quads: list[Quad], prefixes: Mapping[str, str]) -> dict[str, str]:
    terms = {term for quad in quads for term in (quad.predicate, quad.object) if not isinstance(term, Triple)}
    iris = {term.datatype if isinstance(term, Literal) else term for term in terms}
    namespaces = {re.sub(r"[^#/]*$", "", iri.value) for iri in iris if isinstance(iri, NamedNode)}
    return {prefix: namespace for prefix, namespace in prefixes.items() if prefix and namespace in namespaces}
