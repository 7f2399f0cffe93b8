"""The concerns about sources, one function for each."""

from collections.abc import Iterator

from ontoextract.extraction.script_needs import ScriptNeed
from ontoextract.store.curation.review_queue.remarks import ReviewRemark, SourcedValue
from ontoextract.store.db.ledger import Ledger


def stale(ledger: Ledger, entity: str) -> Iterator[ReviewRemark]:
    """Yield the entity's pages that now fail, or give nothing."""
    for row in ledger.members.stale_sources(entity):
        message = f"{row.cause or 'the page now gives nothing'}: what it said before stands"
        yield ReviewRemark("stale", entity, None, SourcedValue(source=row.given), message=message)


def failed(ledger: Ledger) -> Iterator[ReviewRemark]:
    """Yield the sources that could not be read, apart from those that are stale."""
    for row in ledger.source_states.failed_without_record():
        message = f"could not be read: {row.cause}"
        yield ReviewRemark("failed", None, None, SourcedValue(source=row.given), message=message)


def needs_javascript(ledger: Ledger) -> Iterator[ReviewRemark]:
    """Yield the pages that lack what comes by script, each with the first entity that it describes, if any."""
    for page in ledger.sources.needing_script():
        yield ReviewRemark(
            "needs-javascript",
            ledger.source_states.entity_of(page.given),
            None,
            SourcedValue(source=page.given),
            message=page.need.message(page.is_rendered),
            kind=page.need.value,
            is_minor=page.need is ScriptNeed.MENU,
        )


def unattached(ledger: Ledger, domain: str) -> Iterator[ReviewRemark]:
    """Yield the auxiliary pages that belong to no entity."""
    for source in ledger.members.unattached_sources(domain):
        message = "an auxiliary page that fits no record: ingest its site's front page, or use `correct merge`"
        yield ReviewRemark("unattached", None, None, SourcedValue(source=source), message=message)
