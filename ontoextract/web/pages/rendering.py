"""The request and response types of a site, and the means to render a response as HTML or RDF."""

import io
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cache
from http import HTTPStatus
from pathlib import Path
from urllib.parse import urlencode

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from pyoxigraph import DefaultGraph, NamedNode, Quad, Triple

from ontoextract.claims.provenance import Statement
from ontoextract.common.safe_text import has_web_scheme
from ontoextract.rdf.serialization import write_rdf
from ontoextract.sparql.query_types import JSON_LD, N_QUADS, N_TRIPLES, RDF_XML, TRIG, TURTLE
from ontoextract.web.negotiation import HTML
from ontoextract.web.pages.unnamed_file import UnnamedFile

MEDIA_TYPE_BY_EXTENSION = {
    "html": HTML,
    "ttl": TURTLE,
    "jsonld": JSON_LD,
    "nt": N_TRIPLES,
    "rdf": RDF_XML,
    "nq": N_QUADS,
    "trig": TRIG,
}
"""The formats of a resource, in order of preference."""
ASSETS_FOLDER = Path(__file__).with_name("assets")
_RDF_FORMAT_BY_MEDIA_TYPE = {
    TURTLE: "turtle",
    JSON_LD: "jsonld",
    N_TRIPLES: "ntriples",
    RDF_XML: "rdfxml",
    N_QUADS: "nquads",
    TRIG: "trig",
}
_LOOPBACK_URL = re.compile(
    r"https?://(?:[^/@]*@)?(?:(?:[\w.-]+\.)?localhost|127(?:\.\d+){3}|0\.0\.0\.0|\[::1\])(?:[:/?#]|$)", re.IGNORECASE
)

TemplateContext = dict[str, object]
"""The variables of a template."""


@dataclass(frozen=True)
class PageRequest:
    """A request to a site, from the server or from a static export."""

    path: str
    """Relative to the store's base, with no leading slash."""
    parameters: Mapping[str, str] = field(default_factory=dict)
    accept: str = ""
    """The value of the Accept header."""
    now: datetime = field(default_factory=lambda: datetime.now(UTC))

    def number(self, name: str) -> int:
        """Return a parameter as a whole number, or 0 if it is missing or is not one."""
        text = self.parameters.get(name, "")
        return int(text) if re.fullmatch(r"[0-9]{1,9}", text) else 0


@dataclass(frozen=True)
class PageResponse:
    """A site's response. Large content is given as a file."""

    media_type: str
    content: bytes | UnnamedFile
    status: HTTPStatus = HTTPStatus.OK
    location: str | None = None
    """The target of a redirect. It is relative, so that it works behind any proxy."""


class RelativeLinks:
    """Builds the links of one page. Those to our own pages are relative, so they work under any host and path."""

    def __init__(self, path: str, base: str, is_static: bool, term_pages: Mapping[str, str]) -> None:
        self._base = base
        self._term_pages = term_pages
        self._is_static = is_static
        depth = path.count("/")
        if is_static and path:
            # A static page is the index.html of a folder, because the pages of its parts lie below it.
            depth += 1
        self._root = "../" * depth or "./"

    def page(self, path: str, **parameters: object) -> str:
        """Return the link to one of our pages. The path may end in a fragment."""
        path, separator, fragment = path.partition("#")
        if self._is_static and path:
            path += "/"
        return self.file(path, **parameters) + separator + fragment

    def file(self, path: str, **parameters: object) -> str:
        """Return the link to exactly this path. Empty parameters are left out."""
        query = urlencode({name: value for name, value in parameters.items() if value})
        return f"{self._root}{path}?{query}" if query else self._root + path

    def iri(self, iri: str | None) -> str | None:
        """Return the link for an IRI: to our own page for one of our resources or terms, or else as `external`."""
        if iri and iri in self._term_pages:
            return self.page(self._term_pages[iri])
        if iri and iri.startswith(self._base):
            return self.page(iri.removeprefix(self._base))
        return self.external(iri)

    def external(self, url: str | None) -> str | None:
        """Return a URL if a reader can follow it, or else None.

        Only http(s) counts, because text from a source must never become a script. A loopback address, which a page
        may keep from its author's preview, would lead to the reader's own machine.
        """
        return url if url and has_web_scheme(url) and not _LOOPBACK_URL.match(url) else None


@cache
def template_environment(*packages: str) -> Environment:
    """Return a Jinja environment that looks for templates in each package's `templates` folder, in order."""
    loader = ChoiceLoader([PackageLoader(package) for package in packages])
    return Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)


def render_rdf(
    statements: Iterable[Statement | Triple],
    media_type: str,
    prefixes: Mapping[str, str],
    graph: NamedNode | None = None,
) -> PageResponse:
    """Serialise statements, sorted and without duplicates. N-Quads and TriG name their `graph`, if there is one."""
    output = io.BytesIO()
    quads = [
        Quad(subject, property_, value, graph or DefaultGraph())
        for subject, property_, value in sorted(set(statements), key=str)
    ]
    write_rdf(quads, _RDF_FORMAT_BY_MEDIA_TYPE[media_type], prefixes, output)
    return PageResponse(media_type, output.getvalue())
