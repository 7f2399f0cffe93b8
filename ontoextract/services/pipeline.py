"""The whole way: a document is read into a page, the page into findings, and those into claims for the store."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Generic, TypeVar, cast

from ontoextract.claims.claims import Claims, make_claims
from ontoextract.claims.outputs import as_claims
from ontoextract.domain.domain import Domain, load_domain
from ontoextract.errors import ExcessError, SourceError
from ontoextract.extraction.page_extraction import PageExtraction
from ontoextract.extraction.stages import extract_page
from ontoextract.page.model import Page
from ontoextract.page.page_reader import read_page
from ontoextract.rdf.namespaces import WEB
from ontoextract.sources.document import Document
from ontoextract.sources.warc import Archive
from ontoextract.store.ingest.reextraction import SavedPages
from ontoextract.store.writer import Receipt, Writer
from ontoextract.workers.executors import IN_PROCESS, Workers, run_in_order, try_job

MOST_WAITING_DETAILS = 100

Shown = TypeVar("Shown")
Show = Callable[[Document, PageExtraction, Claims, Domain], Shown]
"""Makes what the caller wants of one page. It may run in another process, so it must be a module's function."""
Given = Document | SourceError | Archive
"""Only a cluster takes an archive unopened."""
_Outcome = tuple[Document, Claims | SourceError] | Receipt | SourceError


@dataclass(frozen=True)
class Examination(Generic[Shown]):
    """The job that is done on each page, in a form that can be sent to another process."""

    domain: str
    show: Show[Shown]

    def __call__(self, document: Document) -> Shown:
        domain = load_domain(self.domain)
        _, reading, claims = examine(document, domain)
        return self.show(document, reading, claims, domain)


def extract(
    documents: Iterable[Given], domain: Domain, show: Show[Shown], workers: Workers = IN_PROCESS
) -> Iterator[Shown | SourceError]:
    """What each page says, in the order given."""
    domain.compile()
    for outcome in run_in_order(Examination(domain.reference, show), documents, workers):
        assert not isinstance(outcome, Archive)
        yield outcome if isinstance(outcome, SourceError) else outcome[1]


def ingest(
    documents: Iterable[Given], domain: Domain, store: Writer, workers: Workers = IN_PROCESS, keeps_empty: bool = True
) -> Iterator[Receipt | SourceError]:
    """Put each page in the store. One that the store already holds is not read again."""
    domain.compile()
    store.remember(domain)
    items = (store.screen(found, domain) if isinstance(found, Document) else found for found in documents)
    outcomes = cast(Iterator[_Outcome], run_in_order(Examination(domain.reference, as_claims), items, workers))
    for outcome in _details_last(outcomes):
        yield _put(_wanted(outcome, store, domain, keeps_empty), store, domain)


def rebuild(
    domain: Domain, store: Writer, everything: bool, workers: Workers = IN_PROCESS
) -> Iterator[Receipt | SourceError]:
    """Read the saved pages again: all, or those that were read with other knowledge."""
    domain.compile()
    saved = SavedPages(store, domain, everything)
    job = Examination(domain.reference, as_claims)
    outcomes: Iterator[_Outcome] = run_in_order(job, saved, workers)
    for outcome, reading in zip(outcomes, saved.readings, strict=True):
        yield _put(outcome, store, domain, reading)


def _details_last(outcomes: Iterable[_Outcome]) -> Iterator[_Outcome]:
    """An auxiliary page waits for its site's front page, which names the entity and tells if the site has moved on."""
    waiting = []
    for outcome in outcomes:
        if isinstance(outcome, tuple) and isinstance(outcome[1], Claims) and outcome[1].kind == WEB.Auxiliary:
            waiting.append(outcome)
            if len(waiting) > MOST_WAITING_DETAILS:
                yield waiting.pop(0)
        else:
            yield outcome
    yield from waiting


def _wanted(outcome: _Outcome, store: Writer, domain: Domain, keeps_empty: bool) -> _Outcome:
    """A capture is screened again: a later one may have been put meanwhile, and a cluster's were not screened."""
    if not isinstance(outcome, tuple):
        return outcome
    document, made = outcome
    if document.is_capture and isinstance(screened := store.screen(document, domain), Receipt):
        return screened
    if not keeps_empty and isinstance(made, Claims) and not made.records and not store.holds(document):
        return Receipt(document.source, "empty", made.kind_name)
    return outcome


def _put(outcome: _Outcome, store: Writer, domain: Domain, reading: int | None = None) -> Receipt | SourceError:
    document, made = outcome if isinstance(outcome, tuple) else (None, outcome)
    if isinstance(made, Claims):
        assert document
        made = try_job(partial(store.put, claims=made, domain=domain, reading=reading), document)
        store.publish_if_due()
    if isinstance(made, SourceError):
        store.note_failure(made, document)
    return made


def examine(document: Document, domain: Domain) -> tuple[Page, PageExtraction, Claims]:
    page = read_page(document)
    try:
        reading = extract_page(page, domain)
    except ExcessError as error:
        raise SourceError(document.source, str(error)) from None
    return page, reading, make_claims(document, page, reading, domain)
