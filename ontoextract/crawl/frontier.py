"""The addresses that were met, and the leads still to follow. They live in the ledger, so a crawl resumes."""

from collections.abc import Collection
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

from ontoextract.common.urls import host_of
from ontoextract.crawl.scope import Filters
from ontoextract.rdf.namespaces import local_name
from ontoextract.store.db.codecs import StoredFilters
from ontoextract.store.db.crawl_tables import AddressRow, FrontierRow
from ontoextract.store.db.ledger import Ledger
from ontoextract.store.forgotten import ForgottenList


class Tier(IntEnum):
    GIVEN = 0
    SUGGESTED = 1
    """By a list, by a page of the same site, or by another agent."""
    SEARCHED = 2


@dataclass(frozen=True)
class Lead:
    url: str
    agent: str
    tier: int = Tier.GIVEN
    score: float = 0
    depth: int = 0
    hints: tuple[tuple[str, str], ...] = ()
    role: str = "page"
    """Or `list`, whatever it is read as; or `search`."""


@dataclass(frozen=True)
class Address:
    state: str
    """One of those that schema.sql lists."""
    detail: str | None = None
    etag: str | None = None
    modified: str | None = None


class Frontier:
    def __init__(self, ledger: Ledger, filters: Filters | None, max_depth: int) -> None:
        """With no filters, it is for a refresh: the last crawl's hold, and what that left undone stays so."""
        self._ledger, self._max_depth = ledger, max_depth
        self._forgotten = ForgottenList(ledger)
        self._names = self._forgotten.names()
        last = ledger.settings.crawl_filters()
        self.filters = filters or Filters(last.hosts, last.skipped_hosts, last.paths, last.skipped_paths)
        ledger.frontier.hold_waiting()
        if filters:
            stored = StoredFilters(filters.hosts, filters.skipped_hosts, filters.paths, filters.skipped_paths)
            ledger.settings.set_crawl_filters(stored)
            ledger.frontier.release_held()

    def given_hosts(self) -> set[str]:
        """Those that the user named, now or in an earlier run."""
        named = [*self._ledger.frontier.seed_hosts(), *map(host_of, self._ledger.sources.ingested_urls())]
        return {*named, *(host_of(f"//{host}") for host in self.filters.hosts if "*" not in host)}

    def start_from(self, leads: list[Lead]) -> None:
        """A starting point that failed is tried again, and so is one that is now to be taken as a list."""
        with self._ledger.transaction():
            for lead in leads:
                role = self._ledger.frontier.role(lead.url, lead.agent)
                had_failed = self._ledger.addresses.clear_failure(lead.url)
                self.add(lead, again=had_failed or lead.role not in (role, "page"))

    def revisit(self, leads: list[Lead]) -> None:
        with self._ledger.transaction():
            for lead in leads:
                self.add(lead, again=True)

    def add(self, lead: Lead, again: bool = False) -> None:
        """A known lead keeps the best of its priorities, and is followed again only if that is asked."""
        if self.is_forgotten(lead.url) or self._names.occur_in(str(lead.hints)):
            return
        row = FrontierRow(lead.url, lead.agent, lead.tier, lead.score, lead.depth, lead.hints, lead.role)
        self._ledger.frontier.add(row, host_of(lead.url), again)

    def best(self, agents: Collection[str], busy_hosts: Collection[str]) -> Lead | None:
        """Of the first tier, the best on a free host. What is out of bounds is held for a later run."""
        while row := self._ledger.frontier.best_waiting(busy_hosts):
            lead = Lead(row.url, row.agent, row.tier, row.score, row.depth, row.hints, row.role)
            if row.agent in agents and row.depth <= self._max_depth and (not row.depth or self.filters.admit(row.url)):
                return lead
            self.close(lead, "held")
        return None

    def is_forgotten(self, url: str) -> bool:
        return self._forgotten.has("source", url) or self._names.occur_in(url)

    def close(self, lead: Lead, state: str = "done") -> None:
        self._ledger.frontier.set_state(lead.url, lead.agent, state)

    def count(self, state: str) -> int:
        return self._ledger.frontier.count(state)

    def address(self, url: str, since: str = "") -> Address | None:
        """How it answered, if it was asked since then."""
        row = self._ledger.addresses.get(url, since)
        return Address(row.state, row.detail, row.etag, row.modified) if row else None

    def note(self, url: str, address: Address) -> None:
        self._ledger.addresses.save(url, AddressRow(address.state, address.detail, address.etag, address.modified))


def list_addresses(ledger: Ledger) -> list[dict[str, Any]]:
    """A page's state is its kind. One that was not asked for yet is `waiting`, or `held` by a filter or a limit."""
    return [
        {
            "url": row.url,
            "state": local_name(row.kind).lower() if row.kind else row.state,
            "checked": row.checked,
            "detail": row.detail,
            "hints": dict(row.hints),
        }
        for row in ledger.addresses.listing()
    ]
