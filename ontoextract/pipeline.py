"""The whole way: a document is read into a page, the page into findings, and those into claims for the store."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TypeVar

from ontoextract.errors import SourceError
from ontoextract.extraction.findings import Reading
from ontoextract.extraction.stages import read
from ontoextract.graph.claims import Claims, make_claims
from ontoextract.graph.model import Model, load_model
from ontoextract.graph.outputs import as_claims
from ontoextract.knowledge.domain import Domain, load_domain
from ontoextract.page.reader import read_page
from ontoextract.pool import attempt, in_order
from ontoextract.sources.document import Document
from ontoextract.sources.gather import gather
from ontoextract.store.writer import Receipt, Writer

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


def ingest(
    sources: Sequence[str], domain: Domain, store: Writer, workers: int | None = 1
) -> Iterator[Receipt | SourceError]:
    """Put each page in the store, in the order given. One that the store already holds is not read again."""
    model = load_model(domain.folders)
    store.remember(model)
    items = (
        found if isinstance(found, SourceError) else store.skip_if_unchanged(found, model) or found
        for found in gather(sources)
    )
    job = partial(_examine, domain.folders.reference, as_claims)
    outcomes: Iterator[tuple[Document, Claims | SourceError] | Receipt | SourceError] = in_order(job, items, workers)
    for outcome in outcomes:
        document, made = outcome if isinstance(outcome, tuple) else (None, outcome)
        if isinstance(made, Claims):
            assert document
            made = attempt(partial(store.put, claims=made, model=model), document)
            store.publish_if_due()
        if isinstance(made, SourceError):
            store.note_failure(made, document)
        yield made


def _examine(domain_reference: str, show: Show[Shown], document: Document) -> Shown:
    domain = load_domain(domain_reference)
    model = load_model(domain.folders)
    page = read_page(document)
    reading = read(page, domain)
    claims = make_claims(document, page, reading, model)
    return show(document, reading, claims, model)
