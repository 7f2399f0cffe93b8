"""What is asked of a site, and what it gives, whether a server or an export is asking."""

import io
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from http import HTTPStatus
from pathlib import Path

from pyoxigraph import Quad, Triple

from ontoextract.claims.provenance import Statement
from ontoextract.rdf.formats import write_rdf
from ontoextract.sparql.query_types import JSON_LD, N_TRIPLES, RDF_XML, TURTLE

HTML = "text/html"
BY_EXTENSION = {"html": HTML, "ttl": TURTLE, "jsonld": JSON_LD, "nt": N_TRIPLES, "rdf": RDF_XML}
_WRITERS = {TURTLE: "turtle", JSON_LD: "jsonld", N_TRIPLES: "ntriples", RDF_XML: "rdfxml"}


@dataclass(frozen=True)
class PageRequest:
    path: str
    """Below the base, with no leading slash."""
    parameters: Mapping[str, str] = field(default_factory=dict)
    accept: str = ""
    now: datetime = field(default_factory=lambda: datetime.now(UTC))


@dataclass(frozen=True)
class PageResponse:
    media_type: str
    content: bytes | Path
    status: HTTPStatus = HTTPStatus.OK
    location: str | None = None
    """Relative, so that it holds behind any proxy."""


def rdf_reply(statements: Iterable[Statement | Triple], media_type: str, prefixes: Mapping[str, str]) -> PageResponse:
    output = io.BytesIO()
    quads = [Quad(*statement) for statement in sorted(set(statements), key=str)]
    write_rdf(quads, _WRITERS[media_type], prefixes, output)
    return PageResponse(media_type, output.getvalue())
