"""The first half of the pipeline: Document → Page → extraction → validated claims.

It is a pure function of the document and the domain, so it can run in a worker process, and it imports no store.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Generic, TypeVar

from ontoextract.claims.claims import Claims, make_claims
from ontoextract.domain.domain import Domain, load_domain
from ontoextract.errors import PageTooLargeError, SourceError
from ontoextract.extraction.page_extraction import PageExtraction
from ontoextract.extraction.stages import extract_page
from ontoextract.page.model import Page
from ontoextract.page.page_reader import read_page
from ontoextract.services.inputs import Input
from ontoextract.sources.document import Document
from ontoextract.sources.warc import Archive
from ontoextract.workers.executors import IN_PROCESS, Workers, run_in_order

Output = TypeVar("Output")
Renderer = Callable[[Document, PageExtraction, Claims, Domain], Output]
"""Builds what the caller wants from one page. It may run in a worker, so it must be a module-level function."""


def process_document(document: Document, domain: Domain) -> tuple[Page, PageExtraction, Claims]:
    """Parse a document, run the extraction stages on it, and validate the facts."""
    page = read_page(document)
    try:
        extraction = extract_page(page, domain)
    except PageTooLargeError as error:
        raise SourceError(document.source, str(error)) from None
    return page, extraction, make_claims(document, page, extraction, domain)


@dataclass(frozen=True)
class PageJob(Generic[Output]):
    """The work on one document, in a form that can be pickled and sent to a worker."""

    domain: str
    """The domain's name or folder, from which the worker loads it."""
    render: Renderer[Output]

    def __call__(self, document: Document) -> Output:
        domain = load_domain(self.domain)
        _, extraction, claims = process_document(document, domain)
        return self.render(document, extraction, claims, domain)


def extract(
    documents: Iterable[Input], domain: Domain, render: Renderer[Output], workers: Workers = IN_PROCESS
) -> Iterator[Output | SourceError]:
    """Yield what `render` makes of each document, in order. An error takes its document's place."""
    domain.compile()
    for outcome in run_in_order(PageJob(domain.reference, render), documents, workers):
        assert not isinstance(outcome, Archive)
        yield outcome if isinstance(outcome, SourceError) else outcome[1]
