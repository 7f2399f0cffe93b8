"""What a filter leaves of a store, for the exports."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path

from ontoextract.claims.record_views import Json
from ontoextract.domain.domain import Domain
from ontoextract.errors import OntoextractError
from ontoextract.events.calendar import write_calendar
from ontoextract.events.catalog import find_events_domain, read_events
from ontoextract.events.event import DEFAULT_TITLE, Event
from ontoextract.events.event_filter import EventFilter
from ontoextract.store.curation.dataset_settings import read_settings
from ontoextract.store.entities.history import changes
from ontoextract.store.entities.records import Records
from ontoextract.store.reader import reading_ledger
from ontoextract.store.snapshots.pointer import Snapshot


def select_events(snapshot: Snapshot, domains: Sequence[Domain], wanted: EventFilter, purpose: str) -> list[Event]:
    if not domains:
        return []
    if not (domain := find_events_domain(domains)):
        names = ", ".join(domain.name for domain in domains)
        raise OntoextractError(f"{purpose} needs scientific events, and there are none in the domain {names}")
    return wanted.select(read_events(snapshot, domain), datetime.now(UTC))


def select_records(snapshot: Snapshot, domains: Sequence[Domain], wanted: EventFilter) -> Iterator[Json]:
    """With any filter, only events are left."""
    records = (record for domain in domains for record in Records(snapshot.graph, domain))
    if wanted == EventFilter():
        return records
    chosen = {snapshot.pointer.base + event.path for event in select_events(snapshot, domains, wanted, "a filter")}
    return (record for record in records if record["id"] in chosen)


def stored_calendar(store: Path, snapshot: Snapshot, events: Sequence[Event]) -> bytes:
    with reading_ledger(store) as ledger:
        held = list(changes(ledger, up_to=snapshot.pointer.entry))
        return write_calendar(events, held, snapshot.pointer.base, read_settings(ledger).title or DEFAULT_TITLE)
