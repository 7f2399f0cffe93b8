"""The frontier: the URLs still to visit, and how the visited ones responded.

Both are kept in the ledger, so that a crawl can resume. The values of the enums here are part of the store's format.
"""

from abc import ABC, abstractmethod
from collections.abc import Collection
from dataclasses import asdict, dataclass
from enum import IntEnum, StrEnum
from typing import Any

from ontoextract.common.urls import host_of
from ontoextract.crawl.scope import UrlFilters
from ontoextract.rdf.namespaces import local_name
from ontoextract.store.db.codecs import StoredFilters
from ontoextract.store.db.crawl_tables import MOVED, MOVED_TEMPORARILY, AddressRow, FrontierRow
from ontoextract.store.db.ledger import Ledger
from ontoextract.store.forgotten import ForgottenList

_LISTED_STATES = {MOVED_TEMPORARILY: MOVED, "postponed": "held"}
"""The states that `addresses` shows under another name."""


class Tier(IntEnum):
    """Where an entry came from. All entries of one tier are visited before any of the next."""

    GIVEN = 0
    SUGGESTED = 1
    """By a list, by a page of the same site, or by another agent."""
    SEARCHED = 2


class EntryRole(StrEnum):
    """How to treat the response to an entry's URL."""

    PAGE = "page"
    LIST = "list"
    """Follow its links as those of a list, whatever kind of page it is classified as."""
    SEARCH = "search"
    """A page of SearXNG's results."""


@dataclass(frozen=True)
class FrontierEntry:
    """A URL for one agent to visit, with its priority."""

    url: str
    agent: str
    """The name of the domain that is to read it."""
    tier: Tier = Tier.GIVEN
    score: float = 0
    """Within a tier, the highest score goes first."""
    depth: int = 0
    hints: tuple[tuple[str, str], ...] = ()
    role: EntryRole = EntryRole.PAGE
    site: str = ""
    """The key of the watched site for which it is visited, if any."""

    @property
    def is_seed(self) -> bool:
        return self.depth == 0


class BaseFrontier(ABC):
    """What the crawler asks of any frontier: the next entry, and how each URL last responded."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._forgotten = ForgottenList(ledger)
        self._forgotten_names = self._forgotten.names()

    @abstractmethod
    def given_hosts(self) -> set[str]:
        """Return the hosts that the user named. Only they may have private addresses."""

    @abstractmethod
    def next_entry(self, agents: Collection[str], busy_hosts: Collection[str]) -> FrontierEntry | None:
        """Return the next entry for one of these agents whose host is not busy."""

    @abstractmethod
    def count_waiting(self) -> int: ...

    def is_forgotten(self, url: str) -> bool:
        """Return whether the user had this source forgotten, or a person whose name is in the URL."""
        return self._forgotten.has("source", url) or self._forgotten_names.occur_in(url)

    def last_response(self, url: str, since: str = "") -> AddressRow | None:
        """Return how the URL last responded, unless that was before the timestamp `since`."""
        return self._ledger.addresses.get(url, since)

    def record_response(
        self, url: str, state: str, detail: str | None = None, etag: str | None = None, modified: str | None = None
    ) -> None:
        """Record how the URL responded just now. `detail` is a redirect's target, or the cause of a failure."""
        self._ledger.addresses.save(url, AddressRow(state, detail, etag, modified))


class Frontier(BaseFrontier):
    """A persistent priority queue of entries. It never takes in a URL or a name that the user had forgotten."""

    def __init__(self, ledger: Ledger, filters: UrlFilters | None, max_depth: int) -> None:
        """Open the frontier for a crawl with these filters, which resumes all that earlier runs left.

        Without filters it is for a refresh: the last crawl's filters apply, and what that crawl left stays held.
        """
        super().__init__(ledger)
        self._max_depth = max_depth
        self.filters = filters or UrlFilters(**ledger.settings.crawl_filters()._asdict())
        ledger.frontier.hold_waiting()
        ledger.frontier.release_postponed()
        if filters:
            ledger.settings.set_crawl_filters(StoredFilters(**asdict(filters)))
            ledger.frontier.release_held()

    def given_hosts(self) -> set[str]:
        """Return the hosts that the user named in this run or an earlier one. Only they may have private addresses."""
        hosts = set(self._ledger.frontier.seed_hosts())
        hosts.update(map(host_of, self._ledger.sources.ingested_urls()))
        hosts.update(host_of(f"//{host}") for host in self.filters.hosts if "*" not in host)
        return hosts

    def add_seeds(self, seeds: list[FrontierEntry]) -> None:
        """Add the starting points. A known one is visited again if it failed, or if it is now to be a list."""
        with self._ledger.transaction():
            for seed in seeds:
                has_new_role = seed.role not in (EntryRole.PAGE, self._ledger.frontier.role(seed.url, seed.agent))
                had_failed = self._ledger.addresses.clear_failure(seed.url)
                self.add(seed, again=had_failed or has_new_role)

    def add_revisits(self, entries: list[FrontierEntry]) -> None:
        """Add entries that are to be visited even if they were before."""
        with self._ledger.transaction():
            for entry in entries:
                self.add(entry, again=True)

    def add(self, entry: FrontierEntry, again: bool = False) -> None:
        """Add an entry. A known one keeps the better of its priorities, and is visited anew only with `again`."""
        if self.is_forgotten(entry.url) or self._forgotten_names.occur_in(str(entry.hints)):
            return
        row = FrontierRow(entry.url, entry.agent, entry.tier, entry.score, entry.depth, entry.hints, entry.role)
        self._ledger.frontier.add(row, host_of(entry.url), again)

    def next_entry(self, agents: Collection[str], busy_hosts: Collection[str]) -> FrontierEntry | None:
        """Return the best waiting entry of the first tier whose host is not busy.

        An entry that is too deep, filtered out or for another agent is held for a later run.
        """
        while row := self._ledger.frontier.best_waiting(busy_hosts):
            entry = FrontierEntry(
                row.url, row.agent, Tier(row.tier), row.score, row.depth, row.hints, EntryRole(row.role)
            )
            passes_filters = entry.is_seed or self.filters.admits(entry.url)
            if passes_filters and entry.agent in agents and entry.depth <= self._max_depth:
                return entry
            self.hold(entry)
        return None

    def mark_done(self, entry: FrontierEntry) -> None:
        self._ledger.frontier.set_state(entry.url, entry.agent, "done")

    def hold(self, entry: FrontierEntry) -> None:
        """Set the entry aside until the next crawl."""
        self._ledger.frontier.set_state(entry.url, entry.agent, "held")

    def postpone(self, entry: FrontierEntry) -> None:
        """Set the entry aside until the next run, be that a crawl or a refresh."""
        self._ledger.frontier.set_state(entry.url, entry.agent, "postponed")

    def count_waiting(self) -> int:
        return self._ledger.frontier.count("waiting")


def list_addresses(ledger: Ledger) -> list[dict[str, Any]]:
    """Return every URL that the crawler knows, with its state.

    The state of a page that was read is its kind. An unvisited URL is `waiting`, or `held` by a filter or a limit.
    """
    return [
        {
            "url": row.url,
            "state": local_name(row.kind).lower() if row.kind else _LISTED_STATES.get(row.state, row.state),
            "checked": row.checked,
            "detail": row.detail,
            "hints": dict(row.hints),
        }
        for row in ledger.addresses.listing()
    ]
