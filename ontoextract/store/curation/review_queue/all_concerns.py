"""Go through a domain's records and sources, and collect the remarks of every concern with their stakes."""

from collections.abc import Iterator
from datetime import date

from ontoextract.store.curation.review_queue import register_concerns, source_concerns, value_concerns
from ontoextract.store.curation.review_queue.remarks import ReviewRemark
from ontoextract.store.curation.review_queue.reviewed_record import ReviewedRecord
from ontoextract.store.curation.review_queue.stakes import RecordTimes, Section, Stake, record_times, stake_of
from ontoextract.store.curation.review_queue.twins import twins
from ontoextract.store.db.ledger import Ledger
from ontoextract.store.entities.members import open_members


def review(
    ledger: Ledger, domains: list[str], below: float, today: date, entity: str | None = None
) -> Iterator[tuple[ReviewRemark, Stake]]:
    """Yield the remarks about one entity; or about each entity in turn, and then those about twins and sources."""
    times: dict[str | None, RecordTimes] = {}
    others: list[ReviewRemark] = []
    for domain in domains:
        repository = open_members(ledger, domain)
        for path in ledger.entities.records(domain, only=entity):
            repository.clear_cache()  # So that memory does not grow with the store.
            record = ReviewedRecord(repository, path)
            if not record.members:  # A running ingest has taken its last page away.
                continue
            times[path] = record_times(record, today)
            for remark in record_remarks(record, below):
                yield remark, stake_of(remark, times[path], today, record)
        for remark in register_concerns.unlinked(repository):
            if entity in (None, remark.entity):
                yield remark, Stake(Section.VALUES)
        others += (*twins(repository), *source_concerns.unattached(ledger, domain))
    others += (*source_concerns.needs_javascript(ledger), *source_concerns.failed(ledger))
    for remark in others:
        subject = remark.entity if remark.entity in times else remark.other
        if subject in times:
            yield remark, stake_of(remark, times[subject], today)
        elif entity is None and remark.entity is None:
            yield remark, stake_of(remark, RecordTimes(), today)


def record_remarks(record: ReviewedRecord, below: float) -> Iterator[ReviewRemark]:
    """Yield the remarks about one record. What a person has settled is left out."""
    for slot in record.merged.slots:
        yield from value_concerns.conflict(record, slot, below)
        yield from value_concerns.doubtful(record, slot, below)
    yield from value_concerns.withheld(record)
    yield from value_concerns.outdated(record)
    yield from source_concerns.stale(record.ledger, record.path)
    yield from value_concerns.implausible(record)
    yield from value_concerns.ambiguous(record)
    yield from value_concerns.missing(record)
