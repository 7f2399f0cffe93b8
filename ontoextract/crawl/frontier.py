"""The addresses that were met, and the leads still to follow. They live in the ledger, so a crawl resumes."""

import json
from collections.abc import Collection
from dataclasses import asdict, dataclass
from enum import IntEnum
from typing import Any

from ontoextract.common.urls import host_of
from ontoextract.crawl.bounds import Filters
from ontoextract.rdf.namespaces import local_name
from ontoextract.store.db.ledger import Ledger, timestamp
from ontoextract.store.forgotten import Forgotten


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
    """One of those that ledger.sql lists."""
    detail: str | None = None
    etag: str | None = None
    modified: str | None = None


class Frontier:
    def __init__(self, ledger: Ledger, filters: Filters | None, max_depth: int) -> None:
        """With no filters, it is for a refresh: the last crawl's hold, and what that left undone stays so."""
        self._ledger, self._max_depth = ledger, max_depth
        self._forgotten = Forgotten(ledger)
        self._names = self._forgotten.names()
        stored = {name: tuple(values) for name, values in json.loads(ledger.setting("filters") or "{}").items()}
        self.filters = filters or Filters(**stored)
        ledger.run("UPDATE leads SET state = 'held' WHERE state = 'waiting'")
        if filters:
            ledger.set("filters", json.dumps(asdict(filters)))
            ledger.run("UPDATE leads SET state = 'waiting' WHERE state = 'held'")

    def given_hosts(self) -> set[str]:
        """Those that the user named, now or in an earlier run."""
        named = self._ledger.column("SELECT DISTINCT host FROM leads WHERE depth = 0")
        ingested = "SELECT given FROM sources WHERE origin = url AND given NOT IN (SELECT url FROM leads)"
        named += map(host_of, self._ledger.column(ingested))
        return {*named, *(host_of(f"//{host}") for host in self.filters.hosts if "*" not in host)}

    def start_from(self, leads: list[Lead]) -> None:
        """A starting point that failed is tried again, and so is one that is now to be taken as a list."""
        with self._ledger.transaction():
            for lead in leads:
                failed = "DELETE FROM addresses WHERE url = ? AND state IN ('failed', 'refused')"
                role = self._ledger.value("SELECT role FROM leads WHERE url = ? AND agent = ?", lead.url, lead.agent)
                self.add(
                    lead, again=bool(self._ledger.run(failed, lead.url).rowcount) or lead.role not in (role, "page")
                )

    def revisit(self, leads: list[Lead]) -> None:
        with self._ledger.transaction():
            for lead in leads:
                self.add(lead, again=True)

    def add(self, lead: Lead, again: bool = False) -> None:
        """A known lead keeps the best of its priorities, and is followed again only if that is asked."""
        if self.is_forgotten(lead.url) or self._names.occur_in(str(lead.hints)):
            return
        self._ledger.run(
            """INSERT INTO leads (url, agent, host, tier, score, depth, hints, role, state)
               VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, 'waiting') ON CONFLICT (url, agent) DO UPDATE SET
               tier = iif(?9, ?4, min(tier, ?4)), score = iif(?9, ?5, max(score, ?5)), depth = min(depth, ?6),
               hints = iif(hints = '[]', ?7, hints), role = iif(?8 = 'page', role, ?8),
               state = iif(?9 OR ?6 < depth AND state = 'held', 'waiting', state)""",
            *(lead.url, lead.agent, host_of(lead.url), lead.tier, lead.score, lead.depth),
            *(json.dumps(lead.hints, ensure_ascii=False), lead.role, again),
        )

    def best(self, agents: Collection[str], busy_hosts: Collection[str]) -> Lead | None:
        """Of the first tier, the best on a free host. What is out of bounds is held for a later run."""
        ledger = self._ledger
        while row := ledger.run(
            """SELECT url, agent, tier, score, depth, hints, role FROM leads WHERE state = 'waiting'
               AND tier = (SELECT min(tier) FROM leads WHERE state = 'waiting')
               AND host NOT IN (SELECT value FROM json_each(?)) ORDER BY score DESC, depth, id LIMIT 1""",
            json.dumps(list(busy_hosts)),
        ).fetchone():
            url, agent, tier, score, depth, hints, role = row
            lead = Lead(url, agent, tier, score, depth, tuple(map(tuple, json.loads(hints))), role)
            if agent in agents and depth <= self._max_depth and (not depth or self.filters.admit(url)):
                return lead
            self.close(lead, "held")
        return None

    def is_forgotten(self, url: str) -> bool:
        return self._forgotten.has("source", url) or self._names.occur_in(url)

    def close(self, lead: Lead, state: str = "done") -> None:
        self._ledger.run("UPDATE leads SET state = ? WHERE url = ? AND agent = ?", state, lead.url, lead.agent)

    def count(self, state: str) -> int:
        return int(self._ledger.value("SELECT count(DISTINCT url) FROM leads WHERE state = ?", state))

    def address(self, url: str, since: str = "") -> Address | None:
        """How it answered, if it was asked since then."""
        rows = self._ledger.run(
            "SELECT state, detail, etag, modified FROM addresses WHERE url = ? AND checked >= ?", url, since
        )
        return Address(*row) if (row := rows.fetchone()) else None

    def note(self, url: str, address: Address) -> None:
        self._ledger.upsert("addresses", "url", url=url, checked=timestamp(), **asdict(address))


def list_addresses(ledger: Ledger) -> list[dict[str, Any]]:
    """A page's state is its kind. One that was not asked for yet is `waiting`, or `held` by a filter or a limit."""
    rows = ledger.run(
        """SELECT addresses.url, addresses.state, addresses.checked, detail, kind, hints FROM addresses
           LEFT JOIN readings ON readings.id = (
               SELECT min(readings.id) FROM sources JOIN readings ON source = sources.id
               WHERE origin = addresses.url AND retired IS NULL AND addresses.state = 'read')
           LEFT JOIN leads ON leads.id = (SELECT id FROM leads WHERE url = addresses.url AND hints != '[]')
           UNION SELECT url, state, NULL, NULL, NULL, hints FROM leads WHERE url NOT IN (SELECT url FROM addresses)"""
    )
    return [
        {"url": url, "state": local_name(kind).lower() if kind else state, "checked": checked, "detail": detail}
        | {"hints": dict(json.loads(hints or "[]"))}
        for url, state, checked, detail, kind, hints in rows
    ]
