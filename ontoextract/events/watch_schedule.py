"""Which pages of a watched series are fetched on a given night. docs/watching.md has the rules as a table."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import date, datetime, timedelta

from ontoextract.crawl.refresh_schedule import RARE_VISIT_INTERVAL, next_year_url
from ontoextract.crawl.site_frontier import PageRole
from ontoextract.crawl.site_links import year_in_url
from ontoextract.events.watched_editions import SeriesEvents, SiteEvent
from ontoextract.store.db.codecs import timestamp
from ontoextract.store.db.watch_tables import WatchedPage

LONG_OVER = timedelta(days=60)
"""From an event's last date until its pages are left alone."""
_EVERY_RUN = timedelta(0)
_MINOR_PAGE_INTERVAL = timedelta(days=7)
_MAX_YEARS_AHEAD = 3


class SeriesSchedule:
    def __init__(self, found: SeriesEvents, now: datetime) -> None:
        self._found = found
        self._now = now
        self._events: dict[str, list[SiteEvent]] = defaultdict(list)
        for event in found.events:
            for page in event.pages:
                self._events[page.url].append(event)
        # A series' home page may list an edition that has a site of its own, which is then still to be found.
        self.last_year = max((year for year, event in found.editions.items() if not event.is_listed), default=0)
        """The year of the latest edition that has pages of its own, or 0."""

    def due_pages(
        self, pages: Sequence[WatchedPage], last_tried: Mapping[str, str], failed: Collection[str]
    ) -> Iterator[WatchedPage]:
        """Yield the pages that are due, but none under a root that has `failed` in this run."""
        for page in pages:
            interval = self._interval(page)
            if page.url not in last_tried and page.role != PageRole.CANDIDATE:
                interval = _EVERY_RUN  # Even an earlier edition is read once.
            if interval is None or page.root in failed:
                continue
            if not interval or last_tried[page.url] <= timestamp(self._now - interval):
                yield page

    def guesses(self) -> Iterator[WatchedPage]:
        """Yield the latest edition's address with the next year; and with the one after, once that may be announced."""
        series, latest = self._found.series, self._found.editions.get(self.last_year)
        urls = {series.url} if not latest else {latest.home.url, latest.home.address}
        if latest:
            urls.update(page.address for page in latest.pages if page.depth == 1 and page.address.endswith("/"))
        year = self.last_year or year_in_url(series.url)
        with_year = [url for url in urls if year and next_year_url(url, year)]
        if not year or not with_year:
            return
        url: str | None = min(with_year, key=lambda url: (len(url), url))
        for later in range(year + 1, max(year + 1, min(year + 2, self._now.year + 1)) + 1):
            if url := url and next_year_url(url, later - 1):
                yield WatchedPage(series.key, url, PageRole.CANDIDATE, root=url, score=later)

    def _interval(self, page: WatchedPage) -> timedelta | None:
        """Return the time between two visits to a page, or None if it is not fetched."""
        if page.role == PageRole.CANDIDATE:
            first = self.last_year + 1 if self.last_year else self._now.year - 1
            return _EVERY_RUN if first <= page.score <= max(first, self._now.year + _MAX_YEARS_AHEAD) else None
        own = self._events.get(page.url, [])
        # An address without the edition's year may be given to the next edition, so such a page goes by its root too.
        is_archived = bool(own) and all(event.year == year_in_url(page.address) for event in own)
        events = own if is_archived else [*own, *self._events.get(page.root, [])]
        if not events or not all(map(self._is_long_over, events)):
            is_minor = page.role == PageRole.LINKED and not own and not page.score
            return _MINOR_PAGE_INTERVAL if is_minor else _EVERY_RUN
        if self._is_latest(events):
            return RARE_VISIT_INTERVAL if page.role == PageRole.LINKED else _EVERY_RUN
        if page.role in (PageRole.HOME, PageRole.LISTED) and not is_archived:
            return _EVERY_RUN
        return None

    def _is_latest(self, events: Sequence[SiteEvent]) -> bool:
        return any(not event.year or event.year >= self.last_year for event in events)

    def _is_long_over(self, event: SiteEvent) -> bool:
        if not event.year:
            return False
        # An event whose dates all lie before its year, as a call's may, is yet to be held.
        is_dated = event.last_day and event.last_day.year >= event.year
        last_day = event.last_day if event.last_day and is_dated else date(event.year, 12, 31)
        return self._now.date() - last_day > LONG_OVER
