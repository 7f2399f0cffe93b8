"""The crawl of one `watch`: it fetches what is due on each series' site, until nothing more is."""

import sys
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from ontoextract.claims.claims import Claims
from ontoextract.crawl.crawler import Crawler
from ontoextract.crawl.scope import CrawlLimits
from ontoextract.crawl.site_frontier import PageRole, SiteFrontier, WatchedSite
from ontoextract.crawl.site_visitor import SiteVisitor
from ontoextract.crawl.visitor import PagePipeline, VisitResult
from ontoextract.domain.domain import Domain
from ontoextract.events.listed_editions import apply_watch_list
from ontoextract.events.watch_list import WatchedSeries
from ontoextract.events.watch_schedule import SeriesSchedule
from ontoextract.events.watched_editions import SeriesEvents, find_series_events
from ontoextract.services.crawl import CrawlReport
from ontoextract.services.options import Progress
from ontoextract.sources.rendering_scope import RenderingScope
from ontoextract.store.db.codecs import timestamp
from ontoextract.store.writer import Writer

_WITHOUT_READING = ("unchanged", "forgotten", "refused", "failed", "unrelated")
"""The outcomes of a visit that leave the store's events as they were. A `known` page was read for another site."""


@dataclass(frozen=True)
class SeriesStatus:
    """How one series of the list stands after a run."""

    series: WatchedSeries
    editions: dict[int, str]
    """The path of each edition's event, by year, the earliest first."""
    url: str
    """The address from which its latest edition is read: the list's, until a later edition is found elsewhere."""
    unreachable: str | None
    """Why that address could not be read in this run, if it could not."""
    last_read: datetime | None
    """When it was last read, or found unchanged."""
    pages: tuple[str, ...] = ()
    """The addresses of the site's pages that were read, in this run or an earlier one."""

    @property
    def events(self) -> list[str]:
        """The paths of its editions' events."""
        return list(self.editions.values())


class WatchCrawl:
    """One run over the sites of a watch list. It adds what it does to `report`."""

    def __init__(
        self,
        writer: Writer,
        domain: Domain,
        listed: Sequence[WatchedSeries],
        now: datetime,
        report: CrawlReport,
        progress: Progress,
    ) -> None:
        self._writer = writer
        self._table = writer.ledger.watched_pages
        self._domain = domain
        self._series = {series.key: series for series in listed}
        self._now = now
        self._report = report
        self._progress = progress
        self._found: dict[str, SeriesEvents] = {}
        """By key, for as long as no page is read."""
        self._failures: dict[str, dict[str, str]] = defaultdict(dict)
        """The cause of each failure in this run, by the series' key and the URL."""
        self._visited: set[tuple[str, str]] = set()

    def run(self, pipeline: PagePipeline, limits: CrawlLimits) -> None:
        """Fetch what is due."""
        writer, domain = self._writer, self._domain
        sites = [
            WatchedSite(key, each.acronym, each.url, each.pages, each.render) for key, each in self._series.items()
        ]
        frontier = SiteFrontier(writer.ledger, sites, domain.name, limits.max_depth)
        visitor = SiteVisitor(writer, pipeline, frontier, domain, timestamp(), self._is_later_edition)
        limits = replace(limits, max_pages=sys.maxsize)
        crawler = Crawler(writer, visitor, frontier, [domain], limits, RenderingScope(as_before=False))
        finished = crawler.run(lambda visit: self._add_visit(visit, frontier), lambda: self._queue_due(frontier))
        self._report.interrupted = not finished
        self._report.waiting = frontier.count_waiting()

    def name_editions(self) -> None:
        """Give the editions their IRIs, and what the list says of them."""
        self._found.clear()  # One series' pages may have changed another's events.
        watched = [self._events_of(key) for key in self._series]
        self._report.notes += apply_watch_list(self._writer.ledger, self._domain, watched)

    def statuses(self) -> list[SeriesStatus]:
        self._found.clear()
        return [self._status(self._events_of(key)) for key in self._series]

    def _events_of(self, key: str) -> SeriesEvents:
        if key not in self._found:
            self._writer.merge(with_spellings=False)
            self._found[key] = find_series_events(self._writer.ledger, self._domain, self._series[key])
        return self._found[key]

    def _queue_due(self, frontier: SiteFrontier) -> None:
        """Queue what is due by all that has been read so far. The site that has waited longest goes first."""
        last_tried = {key: self._table.last_tried(key) for key in self._series}
        for key in sorted(self._series, key=lambda key: min(last_tried[key].values(), default="")):
            schedule = SeriesSchedule(self._events_of(key), self._now)
            due = list(schedule.due_pages(self._table.of_site(key), last_tried[key], self._failures[key]))
            # Roots go first, since they show whether the site is up and which edition it is about; candidates last.
            for roles in (PageRole.HOME, PageRole.LISTED, PageRole.EDITION), (PageRole.LINKED,):
                if waiting := [page for page in due if page.role in roles and (key, page.url) not in self._visited]:
                    break
            else:
                guesses = filter(None, map(frontier.discover, schedule.guesses()))
                waiting = [page for page in (*due, *guesses) if page.role == PageRole.CANDIDATE]
            frontier.queue(waiting)

    def _is_later_edition(self, key: str, claims: Claims) -> bool:
        found = self._events_of(key)
        return found.is_later_edition(claims, SeriesSchedule(found, self._now).last_year)

    def _add_visit(self, visit: VisitResult, frontier: SiteFrontier) -> None:
        report, page = self._report, frontier.page_of(visit.entry)
        self._visited.add((page.site, page.url))
        self._table.record_visit(page.site, page.url, timestamp(self._now), was_read=not visit.cause)
        if visit.outcome not in _WITHOUT_READING:
            self._found.pop(page.site, None)
        if page.role == PageRole.CANDIDATE:  # It is normal that nothing is there yet.
            return
        if visit.outcome != "known":
            report.outcomes[visit.outcome] += 1
        if visit.cause:
            report.causes[visit.cause] += 1
            self._failures[page.site][page.url] = visit.cause
        else:
            report.succeeded += 1
        if visit.needs_javascript:
            report.needs_javascript.append(page.url)
        self._progress(report.outcomes.total(), report.outcomes.total() + frontier.count_waiting())

    def _status(self, found: SeriesEvents) -> SeriesStatus:
        series = found.series
        latest = found.editions.get(SeriesSchedule(found, self._now).last_year)
        url = latest.home.root if latest else series.url
        last_read = self._table.last_read(url)
        pages = self._table.of_site(series.key)
        return SeriesStatus(
            series,
            editions={year: edition.path for year, edition in found.editions.items()},
            url=url,
            unreachable=self._failures[series.key].get(url),
            last_read=datetime.fromisoformat(last_read) if last_read else None,
            pages=tuple(
                dict.fromkeys(page.target for page in pages if page.target and page.role != PageRole.CANDIDATE)
            ),
        )
