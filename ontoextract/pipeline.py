"""The whole way: a document is read into a page, the page into findings, and those into claims for the store."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TypeVar

from ontoextract.errors import SourceError
from ontoextract.extraction.findings import Reading
from ontoextract.extraction.stages import read
from ontoextract.graph.claims import Claims, make_claims
from ontoextract.graph.model import Model, load_model
from ontoextract.knowledge.domain import Domain, load_domain
from ontoextract.page.reader import read_page
from ontoextract.pool import in_order
from ontoextract.sources.document import Document
from ontoextract.sources.gather import gather

Shown = TypeVar("Shown")
Show = Callable[[Document, Reading, Claims, Model], Shown]
"""Makes what the caller wants of one page. It may run in another process, so it must be a module's function."""


def extract(
    sources: Sequence[str], domain: Domain, show: Show[Shown], workers: int | None = 1
) -> Iterator[Shown | SourceError]:
    """What each page says, in the order given."""
    job = partial(_examine, domain.folders.reference, show)
    for outcome in in_order(job, gather(sources), workers):
        yield outcome if isinstance(outcome, SourceError) else outcome[1]


def _examine(domain_reference: str, show: Show[Shown], document: Document) -> Shown:
    domain = load_domain(domain_reference)
    model = load_model(domain.folders)
    page = read_page(document)
    reading = read(page, domain)
    claims = make_claims(document, page, reading, model)
    return show(document, reading, claims, model)
