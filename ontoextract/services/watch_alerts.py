"""The alerts of `watch`: gather each series' state from the store, deliver the new alerts, and record them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime

from ontoextract.crawl.site_links import year_in_url
from ontoextract.domain.domain import Domain
from ontoextract.events.alerts.alert import Alert, Citation, Told, ToldKey
from ontoextract.events.alerts.alert_rules import find_alerts
from ontoextract.events.alerts.series_state import EditionState, SeriesState, is_over
from ontoextract.events.event import Event
from ontoextract.extraction.script_needs import ScriptNeed
from ontoextract.services.edition_states import read_edition
from ontoextract.services.watch_crawl import SeriesStatus
from ontoextract.store.db.ledger import Ledger
from ontoextract.store.db.told_table import ToldRow
from ontoextract.store.entities.members import MemberRepository

Delivery = Callable[[Sequence[Alert]], None]
"""Takes a night's alerts to the user, and raises if it cannot."""


class AlertTeller:
    """Finds one night's alerts, once the sites have been read. The caller holds the store's lock."""

    def __init__(self, ledger: Ledger, domain: Domain, events: Iterable[Event], now: datetime) -> None:
        self._ledger = ledger
        self._domain = domain
        self._events = {event.path: event for event in events}
        self._now = now
        self._scripted = {source.url: source for source in ledger.sources.needing_script()}

    def tell(self, statuses: Sequence[SeriesStatus], deliver: Delivery, *, is_complete: bool) -> list[Alert]:
        """Deliver the new alerts. They count as told only once that has succeeded."""
        before = self._ledger.told.all()
        told: dict[str, Told] = defaultdict(dict)
        for row in before:
            told[row.topic][ToldKey(row.name, row.subject)] = row.state
        alerts, rows = [], []
        for status in statuses:
            topic = status.series.key
            found, remembered = find_alerts(self._state(status, is_complete), told[topic], self._now)
            alerts += found
            rows += [ToldRow(topic, *key, state) for key, state in remembered.items()]
        deliver(alerts)
        if set(rows) != set(before):
            with self._ledger.transaction():
                self._ledger.told.replace(rows)
        return alerts

    def _state(self, status: SeriesStatus, is_complete: bool) -> SeriesState:
        ledger = self._ledger
        repository = MemberRepository(ledger, self._domain)
        events = [self._events[path] for path in status.events if path in self._events]
        editions = [read_edition(repository, event) for event in events if not is_over(event, self._now)]
        described = ledger.watched_pages.entities(status.series.key, self._domain.name)
        return SeriesState(
            acronym=status.series.acronym,
            url=status.url,
            base=ledger.base,
            editions=editions,
            has_past_editions=len(editions) < len(events),
            published=self._events.keys(),
            failure=status.unreachable,
            is_rendered=status.series.render,
            scripted_pages=list(self._scripted_pages(status, editions, described)),
            removed_by_hand=frozenset(self._removed_by_hand(set().union(*described.values()))),
            is_complete=is_complete,
        )

    def _scripted_pages(
        self, status: SeriesStatus, editions: Sequence[EditionState], described: dict[str, set[str]]
    ) -> Iterator[Citation]:
        """Yield the pages whose scripts may hide a deadline. `described` has the entities of each watched page."""
        current = {edition.event.path for edition in editions}
        lacks_deadline = not status.editions or any(edition.page_without_deadline for edition in editions)
        first_year = min((edition.event.year or 0 for edition in editions), default=max(status.editions, default=0) + 1)
        for page in self._ledger.watched_pages.of_site(status.series.key):
            if not (source := self._scripted.get(page.address)):
                continue
            is_of_another_event = page.url in described and current.isdisjoint(described[page.url])
            if is_of_another_event or (year_in_url(page.address) or first_year) < first_year:
                continue
            # An empty gallery or a missing menu does not matter if the deadline was found anyway.
            is_empty_root = source.need is ScriptNeed.PAGE and page.url == page.root
            if source.need is ScriptNeed.DATES or is_empty_root or lacks_deadline:
                yield Citation(source.need.lack(source.is_rendered), source=page.address)

    def _removed_by_hand(self, entities: Iterable[str]) -> Iterator[str]:
        """Yield the paths of the entities and parts whose last change was their removal by a correction."""
        for entity in entities:
            # An event that was hidden in the run that first read it has no history.
            if any(edit.action == "drop" for edit in self._ledger.corrections.edits_of(entity)):
                yield entity
            changes = (row.values for row in self._ledger.history.select(entity=entity))
            last = {change.subject: change for change in changes if change.subject != entity or not change.field}
            yield from (path for path, change in last.items() if change.correction and change.old and not change.new)
