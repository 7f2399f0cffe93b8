"""`watch`: bring the store in line with a watch list."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from ontoextract.crawl.scope import CrawlLimits
from ontoextract.crawl.seeds import seed_domain
from ontoextract.domain.domain import Domain, load_domain
from ontoextract.domain.folders import DEFAULT_DOMAIN
from ontoextract.errors import UsageError
from ontoextract.events.alerts.alert import Alert
from ontoextract.events.catalog import find_events_domain, read_events
from ontoextract.events.corrections.corrections_reader import CORRECTIONS_FILE
from ontoextract.events.watch_list import WatchedSeries, read_watch_list
from ontoextract.services.corrections_sync import CorrectionsSync, WatchedEditions, remember_corrections_file
from ontoextract.services.crawl import CrawlReport, check_limits
from ontoextract.services.inputs import open_local_executor, require_browser
from ontoextract.services.options import Execution, Progress, ignore
from ontoextract.services.pipeline import CrawlPipeline
from ontoextract.services.watch_alerts import AlertTeller, Delivery
from ontoextract.services.watch_crawl import SeriesStatus, WatchCrawl
from ontoextract.sources.rendering_scope import RenderingScope
from ontoextract.store.curation.outdated_corrections import newly_outdated
from ontoextract.store.reader import open_snapshot
from ontoextract.store.writer import open_writer

_DEFAULT_LIMITS = CrawlLimits()
_DEFAULT_EXECUTION = Execution(0)


@dataclass
class WatchReport:
    """The result of one `watch`."""

    series: list[SeriesStatus] = field(default_factory=list)
    """In the order of the list."""
    crawl: CrawlReport = field(default_factory=CrawlReport)
    """What was fetched and read, over all the sites."""
    alerts: list[Alert] = field(default_factory=list)
    """Those that are new since the last run."""
    corrections: list[str] = field(default_factory=list)
    """A sentence for each entry of `corrections.yml` that was applied or undone, or has begun to wait for its event."""


def watch(
    store: Path,
    watch_list: Path,
    now: datetime | None = None,
    limits: CrawlLimits = _DEFAULT_LIMITS,
    execution: Execution = _DEFAULT_EXECUTION,
    *,
    domain: str | None = None,
    base: str | None = None,
    progress: Progress = ignore,
    deliver: Delivery = ignore,
) -> WatchReport:
    """Crawl the list's new series, refresh the known ones, look for their next editions, and apply corrections.

    `now` decides which pages are due and which editions are over. `limits.max_pages` does not apply, since the list
    sets the size of the run. A mistake in the list raises UsageError before the store is opened.
    The alerts are passed to `deliver`, and count as told once it has returned.
    """
    now = now or datetime.now(UTC)
    check_limits(limits)
    listed = read_watch_list(watch_list)
    require_browser(_rendering(listed))
    agent = _events_domain(store, domain)
    corrections = CorrectionsSync(watch_list.with_name(CORRECTIONS_FILE), agent)
    corrections.check()
    report = WatchReport()
    with open_local_executor(execution, expected_pages=1) as executor, open_writer(store, base) as writer:
        corrections.rehearse(writer.ledger, WatchedEditions([series.key for series in listed]))
        crawl = WatchCrawl(writer, agent, listed, now, report.crawl, progress)
        with newly_outdated(writer.ledger, [agent], report.crawl.outdated_corrections):
            crawl.run(CrawlPipeline(writer, executor), limits)
            watched = _editions(crawl.statuses(), report.crawl)
            with writer.ledger.transaction():
                writer.remember_domain(agent)
                remember_corrections_file(writer.ledger, store, corrections.path)
                corrections.join_entered_events(writer.ledger, watched)
            crawl.name_editions()
            watched = _editions(crawl.statuses(), report.crawl)
            with writer.ledger.transaction():
                report.corrections = corrections.apply(writer.ledger, watched)
            if report.corrections:  # An event may be back, or a value be left to the list again.
                crawl.name_editions()
            writer.write_snapshot()
        report.series = crawl.statuses()
        report.crawl.records = writer.count_records()
        if not report.crawl.interrupted:
            with open_snapshot(store, verify=False) as snapshot:
                teller = AlertTeller(writer.ledger, agent, read_events(snapshot, agent), now)
            report.alerts = teller.tell(report.series, deliver, is_complete=not report.crawl.waiting)
    return report


def _editions(statuses: Sequence[SeriesStatus], crawl: CrawlReport) -> WatchedEditions:
    paths = {status.series.key: status.editions for status in statuses}
    has_unread_site = any(status.unreachable and not status.editions for status in statuses)
    return WatchedEditions(list(paths), paths, not (has_unread_site or crawl.waiting or crawl.interrupted))


def _rendering(listed: Sequence[WatchedSeries]) -> RenderingScope:
    return RenderingScope(sites=tuple(series.url for series in listed if series.render))


def _events_domain(store: Path, given: str | None) -> Domain:
    """Return the domain that reads the pages, compiled, so that a mistake in it is found before a store is made."""
    domain = load_domain(seed_domain(store, given) or DEFAULT_DOMAIN)
    if not find_events_domain([domain]):
        raise UsageError(f"the domain {domain.name} has no scientific events to watch: give --domain {DEFAULT_DOMAIN}")
    _ = domain.compile().agent
    return domain
