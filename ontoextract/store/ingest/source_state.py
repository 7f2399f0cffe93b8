"""The state of each source: whether it needs reading, and the outcome of the last attempt."""

from dataclasses import dataclass, replace
from functools import cache
from importlib.metadata import version
from typing import Literal

from ontoextract.claims.claims import origin_of
from ontoextract.domain.domain import Domain
from ontoextract.errors import SourceError
from ontoextract.sources.document import Document
from ontoextract.store.db.codecs import page_digest, printable_path, timestamp
from ontoextract.store.db.ledger import Ledger
from ontoextract.store.db.source_tables import PageVersion, SourceRow
from ontoextract.store.forgotten import ForgottenList

Outcome = Literal["new", "changed", "unchanged", "passed over", "forgotten", "not kept", "outdated", "empty"]


@dataclass(frozen=True)
class Receipt:
    """What became of one page that was given to the store."""

    source: str
    change: Outcome
    kind: str | None = None
    violations: tuple[str, ...] = ()
    needs_javascript: str | None = None
    """A message, if the page lacks what comes by script."""


@cache
def extraction_fingerprint(domain: Domain) -> str:
    """Return a text that changes whenever the same bytes might give other claims: with the release, or the Turtle."""
    return f"{version('ontoextract')} {domain.fingerprint}"


def check_source(ledger: Ledger, document: Document, domain: Domain) -> Document | Receipt:
    """Return the document if it must be extracted, or else a receipt that says why not.

    A document with no URL gets the one that its source had before, from a manifest.
    """
    document = replace(document, url=document.url or ledger.sources.url(origin_of(document)))
    origin = origin_of(document)
    if ForgottenList(ledger).has_document(document):
        return Receipt(document.source, "forgotten")
    if document.is_capture and _is_superseded(ledger, document, origin):
        return Receipt(document.source, "outdated")
    fingerprint = extraction_fingerprint(domain)
    if not ledger.readings.is_up_to_date(origin, document.url, page_digest(document), domain.name, fingerprint):
        return document
    ledger.sources.mark_unchanged(origin, _seen_at(document))
    if document.is_truncated:
        ledger.sources.mark_truncated(origin)
    return Receipt(document.source, "unchanged")


def save_source(ledger: Ledger, document: Document, keep_content: bool) -> PageVersion:
    """Record that a source was read, and save its page."""
    digest = page_digest(document)
    ledger.pages.save(digest, document, keep_content)
    source = ledger.sources.save(_source_row(document), digest, timestamp(document.retrieved), _seen_at(document))
    if document.is_truncated:
        ledger.sources.mark_truncated(origin_of(document))
    return PageVersion(source, digest)


def save_failure(ledger: Ledger, error: SourceError, document: Document | None) -> None:
    """Record that a source could not be read. What it said before is kept."""
    if document:
        ledger.sources.save_failure(_source_row(document), error.cause)
    else:
        ledger.sources.mark_failed(error.source, error.cause)


def _is_superseded(ledger: Ledger, capture: Document, origin: str) -> bool:
    """Return whether the stored page is the better one: a whole page beats a truncated one, and then the later wins."""
    if ledger.sources.latest_version(origin) and capture.is_truncated != ledger.sources.is_truncated(origin):
        return capture.is_truncated
    return timestamp(capture.retrieved) < ledger.sources.last_seen(origin)


def _seen_at(document: Document) -> str:
    """Return when the content was seen: now for a file, and at the time of the fetch or capture for a URL."""
    is_fetched = document.url and not document.path
    return timestamp(document.retrieved if is_fetched else None)


def _source_row(document: Document) -> SourceRow:
    path = printable_path(document.path) if document.path else None
    return SourceRow(origin_of(document), document.source, path, document.member, document.url)
