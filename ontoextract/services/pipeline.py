"""The path from a document to the store: Document → Page → extraction → validated claims → ledger.

Everything up to the claims is in `reading.py`, and can run in a worker process.
Only the last step needs the store's writer.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import cast

from ontoextract.claims.claims import Claims
from ontoextract.claims.outputs import as_claims
from ontoextract.domain.domain import Domain, load_domain
from ontoextract.errors import SourceError
from ontoextract.page.model import Page
from ontoextract.rdf.namespaces import WEB
from ontoextract.services.inputs import Input
from ontoextract.services.reading import Output, PageJob, process_document
from ontoextract.sources.document import Document
from ontoextract.store.ingest.reextraction import SavedPages
from ontoextract.store.ingest.source_state import Receipt
from ontoextract.store.writer import Writer
from ontoextract.workers.executors import IN_PROCESS, LocalExecutor, Workers, run_in_order, try_job

MAX_DEFERRED_PAGES = 100
"""How many auxiliary pages may wait in memory for their sites' front pages."""

_Outcome = tuple[Document, Claims | SourceError] | Receipt | SourceError
"""A page that was read, a page that needed no reading, or a source that could not be opened."""


def ingest(
    documents: Iterable[Input], domain: Domain, writer: Writer, workers: Workers = IN_PROCESS, keep_empty: bool = True
) -> Iterator[Receipt | SourceError]:
    """Read each document and store its claims. A page that the store already holds is not read again."""
    domain.compile()
    writer.remember_domain(domain)
    checked = (writer.check_source(item, domain) if isinstance(item, Document) else item for item in documents)
    outcomes = cast(Iterator[_Outcome], run_in_order(PageJob(domain.reference, as_claims), checked, workers))
    for outcome in _defer_auxiliary_pages(outcomes):
        yield _store_outcome(_skip_if_unwanted(outcome, writer, domain, keep_empty), writer, domain)


def rebuild(
    domain: Domain, writer: Writer, everything: bool, workers: Workers = IN_PROCESS
) -> Iterator[Receipt | SourceError]:
    """Read the saved pages again: all of them, or those that were read with another release or other Turtle."""
    domain.compile()
    saved = SavedPages(writer.ledger, domain, everything)
    outcomes: Iterator[_Outcome] = run_in_order(PageJob(domain.reference, as_claims), saved, workers)
    for outcome, reading in zip(outcomes, saved.readings, strict=True):
        yield _store_outcome(outcome, writer, domain, reading)


@dataclass(frozen=True)
class CrawlPipeline:
    """The same steps as `ingest`, one page at a time, for the crawler: it queues a page's links between the two."""

    writer: Writer
    executor: LocalExecutor

    def read(self, document: Document, domain: Domain, inspect: Callable[[Domain, Page, Claims], Output]) -> Output:
        """Read the document and call `inspect` on the result, both within the time limit. Raises SourceError."""
        result = self.executor.run_one(partial(_process_and_inspect, domain.reference, inspect), document)
        if isinstance(result, SourceError):
            raise result
        return result

    def store(self, document: Document, claims: Claims, domain: Domain) -> None:
        """Store the document and its claims. Raises SourceError."""
        receipt = _store_outcome((document, claims), self.writer, domain)
        if isinstance(receipt, SourceError):
            raise receipt


def _process_and_inspect(
    reference: str, inspect: Callable[[Domain, Page, Claims], Output], document: Document
) -> Output:
    domain = load_domain(reference)
    page, _, claims = process_document(document, domain)
    return inspect(domain, page, claims)


def _defer_auxiliary_pages(outcomes: Iterable[_Outcome]) -> Iterator[_Outcome]:
    """Move auxiliary pages to the end.

    A site's front page should be stored first: it names the entity, and shows if the site is now about a new edition.
    """
    deferred = []
    for outcome in outcomes:
        if isinstance(outcome, tuple) and isinstance(outcome[1], Claims) and outcome[1].kind == WEB.Auxiliary:
            deferred.append(outcome)
            if len(deferred) > MAX_DEFERRED_PAGES:
                yield deferred.pop(0)
        else:
            yield outcome
    yield from deferred


def _skip_if_unwanted(outcome: _Outcome, writer: Writer, domain: Domain, keep_empty: bool) -> _Outcome:
    """Replace a page that should not be stored with a receipt that says why."""
    if not isinstance(outcome, tuple):
        return outcome
    document, claims = outcome
    # Check an archived capture again: a newer one may have been stored since, and a cluster's were never checked.
    if document.is_capture and isinstance(receipt := writer.check_source(document, domain), Receipt):
        return receipt
    if not keep_empty and isinstance(claims, Claims) and not claims.records and not writer.has_source(document):
        return Receipt(document.source, "empty", claims.kind_name)
    return outcome


def _store_outcome(
    outcome: _Outcome, writer: Writer, domain: Domain, reading: int | None = None
) -> Receipt | SourceError:
    """Write a page's claims, or its failure, to the ledger."""
    document, result = outcome if isinstance(outcome, tuple) else (None, outcome)
    if isinstance(result, Claims):
        assert document
        result = try_job(partial(writer.store_page, claims=result, domain=domain, reading=reading), document)
        writer.write_snapshot_if_due()
    if isinstance(result, SourceError):
        writer.record_failure(result, document)
    return result
