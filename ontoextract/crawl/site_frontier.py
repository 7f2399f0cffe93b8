"""The frontier of one run over watched sites. It is separate from that of `crawl`, and does not change it."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum

from ontoextract.common.urls import host_of
from ontoextract.crawl.frontier import BaseFrontier, FrontierEntry
from ontoextract.store.db.ledger import Ledger
from ontoextract.store.db.watch_tables import WatchedPage

MAX_PAGES_PER_ROOT = 150
"""How many pages are kept that were reached from one root, so that an endless site cannot use up the run."""


class PageRole(StrEnum):
    """Why a page is watched. The values are part of the store's format."""

    HOME = "home"
    """It is the site's address on the list."""
    LISTED = "listed"
    """The list names it as a further page."""
    CANDIDATE = "candidate"
    """A later edition may appear there. Its score is the year that is expected."""
    EDITION = "edition"
    """A later edition has appeared there."""
    LINKED = "linked"
    """Links within the site lead to it from a page in another role, which is its *root*."""


@dataclass(frozen=True)
class WatchedSite:
    """What the crawler needs to know of one entry of a watch list."""

    key: str
    short_name: str
    url: str
    pages: tuple[str, ...] = ()
    render: bool = False


class SiteFrontier(BaseFrontier):
    """The pages to visit in this run, each at most once for each of its sites."""

    def __init__(self, ledger: Ledger, sites: Sequence[WatchedSite], agent: str, max_depth: int) -> None:
        """Make the ledger's watched pages those of these sites. The pages that were saved for others stay."""
        super().__init__(ledger)
        self.sites = {site.key: site for site in sites}
        self._table = ledger.watched_pages
        self._agent = agent
        self._max_depth = max_depth
        self._queues: dict[str, list[tuple[int, int, FrontierEntry]]] = defaultdict(list)
        """A heap for each host, by depth and then by arrival."""
        self._queued: set[tuple[str, str]] = set()
        with ledger.transaction():
            for key in set(self._table.sites()) - self.sites.keys():
                self._table.delete_site(key)
            for site in sites:
                self._update_roots(site)
        self._sizes = Counter((page.site, page.root) for site in sites for page in self._table.of_site(site.key))

    def _update_roots(self, site: WatchedSite) -> None:
        roles = dict.fromkeys(site.pages, PageRole.LISTED) | {site.url: PageRole.HOME}
        for page in self._table.of_site(site.key):
            if page.role in (PageRole.HOME, PageRole.LISTED) and page.url not in roles:
                self._table.delete_root(site.key, page.url)
        known = {page.url: page.role for page in self._table.of_site(site.key)}
        if PageRole.HOME not in known.values():  # What was found from the former address may be another site's.
            for url, role in known.items():
                if role in (PageRole.CANDIDATE, PageRole.EDITION):
                    self._table.delete_root(site.key, url)
        for url, role in roles.items():
            if known.get(url) != role and not self.is_forgotten(url):
                self._table.save(WatchedPage(site.key, url, role, root=url))

    def page_of(self, entry: FrontierEntry) -> WatchedPage:
        page = self._table.get(entry.site, entry.url)
        assert page, "only saved pages are queued"
        return page

    def discover(self, page: WatchedPage) -> WatchedPage | None:
        """Watch a page unless a limit forbids that, and return it as it is saved."""
        if known := self._table.get(page.site, page.url):
            if known.role == page.role == PageRole.LINKED and page.score > known.score:
                known = known._replace(score=page.score)
                self._table.save(known)
            return known
        is_full = self._sizes[page.site, page.root] >= MAX_PAGES_PER_ROOT
        if is_full or page.depth > self._max_depth or self.is_forgotten(page.url):
            return None
        self._sizes[page.site, page.root] += 1
        self._table.save(page)
        return page

    def queue(self, pages: Iterable[WatchedPage]) -> None:
        """Queue those of the pages that were not queued before in this run."""
        for page in pages:
            if (page.site, page.url) not in self._queued:
                self._queued.add((page.site, page.url))
                entry = FrontierEntry(page.url, self._agent, score=page.score, depth=page.depth, site=page.site)
                heapq.heappush(self._queues[host_of(page.url)], (page.depth, len(self._queued), entry))

    def given_hosts(self) -> set[str]:
        return {host_of(url) for site in self.sites.values() for url in (site.url, *site.pages)}

    def next_entry(self, agents: Collection[str], busy_hosts: Collection[str]) -> FrontierEntry | None:
        idle = [queue for host, queue in self._queues.items() if queue and host not in busy_hosts]
        return heapq.heappop(min(idle, key=lambda queue: queue[0][:2]))[-1] if idle else None

    def count_waiting(self) -> int:
        return sum(map(len, self._queues.values()))
