"""The events of a snapshot, with their calendar and feed. `export` and the server both get them here."""

from collections.abc import Callable, Sequence
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from ontoextract.domain.domain import Domain
from ontoextract.errors import StoreError
from ontoextract.events.calendar import write_calendar
from ontoextract.events.catalog import read_events
from ontoextract.events.event import DEFAULT_TITLE, Event
from ontoextract.events.event_filter import EventFilter
from ontoextract.events.feed import write_feed
from ontoextract.services.review import snapshot_changes
from ontoextract.store.curation.dataset_settings import DatasetSettings, read_settings
from ontoextract.store.db.ledger import Ledger
from ontoextract.store.entities.history import Change
from ontoextract.store.reader import open_ledger
from ontoextract.store.snapshots.pointer import Snapshot

Result = TypeVar("Result")


class EventExporter:
    """Selects among the events of one snapshot and writes them out. It reads the events and their history only once."""

    def __init__(self, store: Path, snapshot: Snapshot, domain: Domain | None, *, require_ledger: bool = True) -> None:
        """`domain` is the domain of events, or None for a store that is still empty.

        Unless `require_ledger` is set, a ledger that cannot be read counts as one with no history and no settings.
        """
        self._store = store
        self._snapshot = snapshot
        self._domain = domain
        self._require_ledger = require_ledger

    @cached_property
    def events(self) -> dict[str, Event]:
        """All events, by path."""
        if self._domain is None:
            return {}
        return {event.path: event for event in read_events(self._snapshot, self._domain)}

    def select(self, event_filter: EventFilter, now: datetime) -> list[Event]:
        return event_filter.select(self.events.values(), now)

    def calendar(self, events: Sequence[Event]) -> bytes:
        """Return these events and their deadlines as iCalendar."""
        settings = self._read_ledger(read_settings, DatasetSettings())
        return write_calendar(events, self._changes, self._snapshot.pointer.base, settings.title or DEFAULT_TITLE)

    def feed(self, events: Sequence[Event]) -> bytes:
        """Return the newest changes to these events as an Atom feed."""
        settings = self._read_ledger(read_settings, DatasetSettings())
        title = settings.title or DEFAULT_TITLE
        return write_feed(events, self._changes, self._snapshot.pointer.base, title, settings.publisher)

    @cached_property
    def _changes(self) -> list[Change]:
        return self._read_ledger(lambda ledger: snapshot_changes(ledger, self._snapshot), [])

    def _read_ledger(self, look_up: Callable[[Ledger], Result], default: Result) -> Result:
        try:
            with open_ledger(self._store) as ledger:
                return look_up(ledger)
        except (StoreError, OSError):
            if self._require_ledger:
                raise
            return default
