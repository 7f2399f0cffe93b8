"""The events of a snapshot, with their calendar and feed. `export` and the server both get them here."""

from bisect import bisect_left
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from functools import cached_property
from pathlib import Path

from ontoextract.common.bytes_cache import BytesCache
from ontoextract.domain.domain import Domain
from ontoextract.errors import StoreError
from ontoextract.events.calendar import write_calendar
from ontoextract.events.calendar_selection import describe_filter, select_for_calendar, under_way_until
from ontoextract.events.catalog import read_events
from ontoextract.events.event import DEFAULT_TITLE, Event
from ontoextract.events.event_filter import EventFilter
from ontoextract.events.feed import write_feed
from ontoextract.events.search_names import SearchNames
from ontoextract.services.review import snapshot_changes
from ontoextract.store.curation.dataset_settings import DatasetSettings, read_settings
from ontoextract.store.db.history_tables import Revision
from ontoextract.store.entities.history import Change
from ontoextract.store.reader import open_ledger
from ontoextract.store.snapshots.pointer import Snapshot

_MAX_CACHED_CALENDAR_BYTES = 100_000_000
_MAX_CACHED_CALENDARS = 1000


class EventExporter:
    """Selects among the events of one snapshot and writes them out. It reads the events and their history only once."""

    def __init__(self, store: Path, snapshot: Snapshot, domain: Domain | None) -> None:
        """`domain` is the domain of events, or None for a store that is still empty."""
        self._store = store
        self._snapshot = snapshot
        self._domain = domain
        self._calendars = BytesCache(_MAX_CACHED_CALENDAR_BYTES, _MAX_CACHED_CALENDARS)
        self._ends: dict[bool, list[datetime]] = {}

    @property
    def events(self) -> dict[str, Event]:
        """The events as they are published, by path. The settings may change while a snapshot is being served."""
        return self._published(self._settings())

    def _published(self, settings: DatasetSettings) -> dict[str, Event]:
        return self._events_without_unconfirmed if settings.holds_unconfirmed else self.whole_events

    @cached_property
    def _events_without_unconfirmed(self) -> dict[str, Event]:
        return {path: event.without_unconfirmed() for path, event in self.whole_events.items()}

    @cached_property
    def whole_events(self) -> dict[str, Event]:
        """The events with all their deadlines, by path."""
        if self._domain is None:
            return {}
        return {event.path: event for event in read_events(self._snapshot, self._domain)}

    @cached_property
    def names(self) -> SearchNames:
        return SearchNames(self._domain)

    def select(self, event_filter: EventFilter, now: datetime) -> list[Event]:
        """Return the events that pass the filter, as they are published."""
        return event_filter.select(self.events.values(), now, self.names)

    def select_whole(self, event_filter: EventFilter, now: datetime) -> list[Event]:
        """Return the events that pass the filter, with their unconfirmed deadlines whatever the settings."""
        return event_filter.select(self.whole_events.values(), now, self.names)

    def filtered_calendar(self, event_filter: EventFilter, now: datetime, only_path: str = "") -> bytes:
        """Return the calendar of a filter, which is named after it. `only_path` narrows it to one event.

        Clients poll it, so it is kept until the settings or the clock change what it holds.
        """
        settings = self._settings()

        def write() -> bytes:
            events = [event for event in self._published(settings).values() if only_path in ("", event.path)]
            subtitle = events[0].title if only_path and events else describe_filter(event_filter)
            selected = select_for_calendar(event_filter, events, now, self.names)
            name = ": ".join(filter(None, (settings.title or DEFAULT_TITLE, subtitle)))
            return write_calendar(selected, self._revisions, self._snapshot.pointer.base, name)

        ended = self._count_ended(settings, now) if event_filter.is_open else None
        return self._calendars.get((event_filter, only_path, settings.title, settings.holds_unconfirmed, ended), write)

    def _count_ended(self, settings: DatasetSettings, now: datetime) -> int:
        """Count the events that have left the calendars of open calls. Nothing else in a calendar depends on `now`."""
        if settings.holds_unconfirmed not in self._ends:
            ends = map(under_way_until, self._published(settings).values())
            self._ends[settings.holds_unconfirmed] = sorted(filter(None, ends))
        return bisect_left(self._ends[settings.holds_unconfirmed], now)

    def feed(self, events: Sequence[Event]) -> bytes:
        """Return the newest changes to these events as an Atom feed. Raise if the ledger cannot be read."""
        settings = self._settings()
        title = settings.title or DEFAULT_TITLE
        return write_feed(events, self._changes, self._snapshot.pointer.base, title, settings.publisher)

    def _settings(self) -> DatasetSettings:
        """Return the dataset's settings, or the defaults for a reader that has no right to the private ledger."""
        with suppress(StoreError, OSError), open_ledger(self._store) as ledger:
            return read_settings(ledger)
        return DatasetSettings()

    @cached_property
    def _revisions(self) -> list[Revision]:
        if self._snapshot.evidence:
            return self._snapshot.evidence.revisions()
        with open_ledger(self._store) as ledger:
            return ledger.revisions.up_to(self._snapshot.pointer.entry)

    @cached_property
    def _changes(self) -> list[Change]:
        with open_ledger(self._store) as ledger:
            return snapshot_changes(ledger, self._snapshot)
