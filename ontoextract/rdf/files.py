"""Reads anyone's RDF file."""

from pathlib import Path

from pyoxigraph import Quad, RdfFormat, Triple, parse

from ontoextract.common.decoding import decode
from ontoextract.errors import SourceError

_FORMATS = {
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


def read_rdf(path: Path) -> list[Quad] | SourceError:
    """All its graphs as one. The suffix tells the format; failing that, it is TriG, of which Turtle is a part."""
    format_ = _FORMATS.get(path.suffix.lower(), RdfFormat.TRIG)
    try:
        content = decode(path.read_bytes())
        quads = [Quad(it.subject, it.predicate, it.object) for it in parse(content, format_, base_iri=_base(path))]
    except SyntaxError as error:
        line = f"line {error.lineno}: " if error.lineno else ""
        return SourceError(str(path), f"{line}broken {format_.name}: {error.msg}")
    except OSError as error:
        return SourceError(str(path), (error.strerror or str(error)).lower())
    if any(isinstance(quad.object, Triple) for quad in quads):
        return SourceError(str(path), "triple terms (RDF 1.2) are not supported")
    return quads or SourceError(str(path), "it holds no statements")


def _base(path: Path) -> str:
    return path.absolute().as_uri()
