"""`explain` for a stored record: its pages, why they were joined, and why each of its values won."""

from dataclasses import dataclass
from pathlib import Path

from ontoextract.errors import NotFoundError
from ontoextract.store.curation.page_reasons import ExplainedPage, explain_pages
from ontoextract.store.curation.value_reasons import LosingValue, ValueExplainer, WinningValue
from ontoextract.store.db.ledger import Ledger
from ontoextract.store.entities.members import open_members
from ontoextract.store.lookup import find_entity, find_sources
from ontoextract.store.reader import open_ledger


@dataclass(frozen=True)
class RecordExplanation:
    """How a stored record came about."""

    id: str
    """The record's IRI."""
    pages: tuple[ExplainedPage, ...]
    values: tuple[WinningValue, ...]
    left_out: tuple[LosingValue, ...]
    """The values for fields that the record does not have."""


def explain_record(store: Path, record: str) -> RecordExplanation:
    """Explain a record, given by its IRI, the end of that, or one of its sources. The store is only read."""
    with open_ledger(store) as ledger:
        entity = _find_record(ledger, record)
        domain = next((name for name in ledger.domains.references() if ledger.entities.records(name, entity)), None)
        # A record that has lost its last page stays in the ledger until a running ingest merges.
        if domain is None or not ledger.members.of_entity(entity):
            raise NotFoundError(f"'{record}' is a part of a record, or a record that is no longer published")
        repository = open_members(ledger, domain)
        values = ValueExplainer(repository, repository.merged(entity))
        pages = explain_pages(repository, entity)
        return RecordExplanation(ledger.base + entity, tuple(pages), tuple(values.winners()), tuple(values.left_out()))


def _find_record(ledger: Ledger, given: str) -> str:
    """Return the path of the entity with this name, or else of the one that this source describes."""
    try:
        return find_entity(ledger, given)
    except NotFoundError:
        sources = find_sources(ledger, given)
        if not sources:
            raise
    member_ids = (
        member_id
        for source in sources
        for domain in ledger.domains.references()
        for member_id in ledger.members.of_source(source, domain, include_retired=False)
    )
    entities = sorted(set(filter(None, map(ledger.members.entity, member_ids))))
    if len(entities) == 1:
        return entities[0]
    if entities:
        raise NotFoundError(f"'{given}' describes {len(entities)} records: name one, such as {entities[0]}")
    raise NotFoundError(f"'{given}' is in no record: explain it without --store to see how it was read")
