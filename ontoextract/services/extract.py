"""`extract` and `explain`: read pages without storing anything."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import IO, TYPE_CHECKING, Any

from ontoextract.claims.claims import Claims
from ontoextract.claims.outputs import Explanation, as_explanation, as_json, page_turtle
from ontoextract.claims.provenance import parse_relative
from ontoextract.domain.domain import Domain, load_domain
from ontoextract.errors import SourceError
from ontoextract.extraction.page_extraction import PageExtraction
from ontoextract.rdf.facts import DEFAULT_BASE
from ontoextract.rdf.serialization import write_rdf
from ontoextract.services import reading
from ontoextract.services.inputs import NamedSource, SourceList, open_executor
from ontoextract.services.options import Execution, PrefilterScope
from ontoextract.services.reading import Output, Renderer
from ontoextract.sources.document import Document
from ontoextract.sources.rendering_scope import NO_RENDERING, RenderingScope

if TYPE_CHECKING:
    from rdflib import Graph


@dataclass(frozen=True)
class Extraction:
    """What one page says. The fields are those of `extract --format jsonl`."""

    source: str
    kind: str
    lang: str
    records: list[dict[str, Any]]
    problems: list[dict[str, str]]
    _claims: Claims = field(repr=False, compare=False)
    _domain: str = field(repr=False, compare=False)
    """The domain's name or folder, not the domain itself, so that a worker can send this object back."""

    def graph(self, base: str = DEFAULT_BASE) -> "Graph":
        """Return the page's claims, with the evidence for each value, as an rdflib graph."""
        from ontoextract.rdf.rdflib_bridge import to_graph  # rdflib is slow to import.

        domain = load_domain(self._domain)
        return to_graph(parse_relative(page_turtle(self._claims, domain), base), domain.prefixes)


def as_extraction(document: Document, extraction: PageExtraction, claims: Claims, domain: Domain) -> Extraction:
    """Render a page for the Python API."""
    return Extraction(**as_json(document, extraction, claims, domain), _claims=claims, _domain=domain.reference)


def extract(
    sources: SourceList, domain: str, render: Renderer[Output], execution: Execution
) -> Iterator[Output | SourceError]:
    """Return an iterator over what `render` makes of each page, in order. An error takes its page's place.

    A broken domain raises at once. The pages are read lazily.
    """
    return _read_pages(sources, load_domain(domain).compile(), render, execution)


def extract_one(
    source: NamedSource, domain: str, execution: Execution, rendering: RenderingScope = NO_RENDERING
) -> Extraction:
    """Read a source that holds exactly one page. Raise SourceError if it does not, or if the page cannot be read."""
    loaded = load_domain(domain)
    documents = list(islice(SourceList([source], None, PrefilterScope.NONE, rendering).read(loaded, execution), 2))
    if len(documents) != 1:
        raise SourceError(str(source), "it does not hold exactly one page: use `extract_all`")
    loaded.compile()
    with open_executor(execution, expected_pages=1) as executor:
        (result,) = reading.extract(documents, loaded, as_extraction, executor)
    if isinstance(result, SourceError):
        raise result
    return result


def explain(source: str, domain: str, execution: Execution) -> Iterator[Explanation | SourceError]:
    """Yield, for each page of the source, its values with their evidence and the candidates that lost."""
    for result in extract(SourceList([source], prefilter=PrefilterScope.NONE), domain, _unrendered, execution):
        yield result if isinstance(result, SourceError) else as_explanation(*result, load_domain(domain))


def write_claims(pages: Iterable[str], format_: str, domain: str, output: IO[bytes]) -> None:
    """Join pages that were rendered with `as_trig` into one RDF document. Write nothing if there are none."""
    if trig := "".join(pages):
        write_rdf(parse_relative(trig, DEFAULT_BASE), format_, load_domain(domain).prefixes, output)


def _read_pages(
    sources: SourceList, domain: Domain, render: Renderer[Output], execution: Execution
) -> Iterator[Output | SourceError]:
    with open_executor(execution, sources.expected_pages()) as executor:
        yield from reading.extract(sources.read(domain, execution), domain, render, executor)


def _unrendered(
    document: Document, extraction: PageExtraction, claims: Claims, _: Domain
) -> tuple[Document, PageExtraction, Claims]:
    """Leave the rendering to the parent: an explanation holds the ontology, which is too large to send back."""
    return document, extraction.detached(), claims
