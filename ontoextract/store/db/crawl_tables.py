"""The crawler's tables: `leads`, which is the frontier, and `addresses`, which holds each URL's last response."""

import json
from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from ontoextract.rdf.namespaces import WEB
from ontoextract.store.db.codecs import Hints, decode_hints, encode_hints, timestamp
from ontoextract.store.db.connection import Table

MOVED = "moved"
MOVED_TEMPORARILY = "moved temporarily"


class FrontierRow(NamedTuple):
    """A URL that one agent is to fetch, with its priority."""

    url: str
    agent: str
    tier: int
    score: float
    depth: int
    hints: Hints
    role: str


class AddressRow(NamedTuple):
    """How a URL last responded. schema.sql lists the states."""

    state: str
    detail: str | None
    etag: str | None
    modified: str | None


class AddressListing(NamedTuple):
    """A URL that the crawler knows. If it was not fetched yet, its state is that of its frontier entry."""

    url: str
    state: str
    checked: str | None
    detail: str | None
    kind: str | None
    """The IRI of the page's kind, if it was read."""
    hints: Hints


class VisitedAddress(NamedTuple):
    """A URL that a crawl fetched, or that was ingested from the web."""

    url: str
    depth: int
    role: str
    state: str
    checked: str
    kind: str | None


class AddressText(NamedTuple):
    """A URL, and the text that is stored with it: hints, a redirect's target, or the cause of a failure."""

    url: str
    text: str


class FrontierTable(Table):
    """The crawl frontier. An entry is `waiting`, `held` for a later crawl, `postponed` to the next run, or `done`."""

    def add(self, entry: FrontierRow, host: str, again: bool) -> None:
        """Add an entry. A known one keeps its best priority and its state, unless it is to be fetched `again`."""
        self._db.execute(
            """INSERT INTO leads (url, agent, host, tier, score, depth, hints, role, state)
               VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, 'waiting') ON CONFLICT (url, agent) DO UPDATE SET
               tier = iif(?9, ?4, min(tier, ?4)), score = iif(?9, ?5, max(score, ?5)), depth = min(depth, ?6),
               hints = iif(hints = '[]', ?7, hints), role = iif(?8 = 'page', role, ?8),
               state = iif(?9 OR ?6 < depth AND state = 'held', 'waiting', state)""",
            entry.url,
            entry.agent,
            host,
            entry.tier,
            entry.score,
            entry.depth,
            encode_hints(entry.hints),
            entry.role,
            again,
        )

    def best_waiting(self, busy_hosts: Collection[str]) -> FrontierRow | None:
        """Return the best waiting entry of the first tier whose host is not busy."""
        row = self._db.execute(
            """SELECT url, agent, tier, score, depth, hints, role FROM leads WHERE state = 'waiting'
               AND tier = (SELECT min(tier) FROM leads WHERE state = 'waiting')
               AND host NOT IN (SELECT value FROM json_each(?)) ORDER BY score DESC, depth, id LIMIT 1""",
            json.dumps(list(busy_hosts)),
        ).fetchone()
        if not row:
            return None
        url, agent, tier, score, depth, hints, role = row
        return FrontierRow(url, agent, tier, score, depth, decode_hints(hints), role)

    def role(self, url: str, agent: str) -> str | None:
        role: str | None = self._db.scalar("SELECT role FROM leads WHERE url = ? AND agent = ?", url, agent)
        return role

    def seed_hosts(self) -> list[str]:
        """Return the hosts of the URLs that the user gave."""
        return self._db.column("SELECT DISTINCT host FROM leads WHERE depth = 0")

    def count(self, state: str) -> int:
        """Return the number of distinct URLs in this state."""
        return int(self._db.scalar("SELECT count(DISTINCT url) FROM leads WHERE state = ?", state))

    def set_state(self, url: str, agent: str, state: str) -> None:
        self._db.execute("UPDATE leads SET state = ? WHERE url = ? AND agent = ?", state, url, agent)

    def hold_waiting(self) -> None:
        self._db.execute("UPDATE leads SET state = 'held' WHERE state = 'waiting'")

    def release_held(self) -> None:
        self._db.execute("UPDATE leads SET state = 'waiting' WHERE state = 'held'")

    def release_postponed(self) -> None:
        self._db.execute("UPDATE leads SET state = 'waiting' WHERE state = 'postponed'")


class AddressTable(Table):
    """The last response of each URL that was fetched."""

    def get(self, url: str, since: str = "") -> AddressRow | None:
        """Return how the URL responded, if it was fetched at or after this time."""
        query = "SELECT state, detail, etag, modified FROM addresses WHERE url = ? AND checked >= ?"
        row = self._db.execute(query, url, since).fetchone()
        return AddressRow(*row) if row else None

    def listing(self) -> list[AddressListing]:
        rows = self._db.execute(
            """SELECT addresses.url, addresses.state, addresses.checked, detail, kind, hints FROM addresses
               LEFT JOIN readings ON readings.id = (
                   SELECT min(readings.id) FROM sources JOIN readings ON source = sources.id
                   WHERE origin = addresses.url AND retired IS NULL AND addresses.state = 'read')
               LEFT JOIN leads ON leads.id = (SELECT id FROM leads WHERE url = addresses.url AND hints != '[]')
               UNION SELECT url, state, NULL, NULL, NULL, hints FROM leads
               WHERE url NOT IN (SELECT url FROM addresses)"""
        )
        return [
            AddressListing(url, state, checked, detail, kind, decode_hints(hints))
            for url, state, checked, detail, kind, hints in rows
        ]

    def visited(self, agent: str) -> list[VisitedAddress]:
        """Return the URLs that an agent fetched, the targets of their redirects, and its domain's ingested URLs."""
        rows = self._db.execute(
            """WITH RECURSIVE met (url, depth, role) AS (
                   SELECT url, depth, role FROM leads
                   WHERE agent = ?1 AND (state = 'done' OR url IN (SELECT url FROM addresses))
                   UNION SELECT detail, depth, role FROM met JOIN addresses USING (url) WHERE state IN (?2, ?3)
               ), pages AS (
                   SELECT origin AS url, kind, sources.checked FROM sources JOIN readings ON source = sources.id
                   WHERE domain = ?1 AND retired IS NULL AND path IS NULL AND origin = sources.url
               ), known AS (
                   SELECT url, min(depth) AS depth, role FROM met GROUP BY url
                   UNION ALL SELECT url, 0, 'page' FROM pages WHERE url NOT IN (SELECT url FROM met)
               )
               SELECT url, depth, role, coalesce(state, 'read'), coalesce(addresses.checked, pages.checked, ''), kind
               FROM known LEFT JOIN addresses USING (url) LEFT JOIN pages USING (url)""",
            agent,
            MOVED,
            MOVED_TEMPORARILY,
        )
        return [VisitedAddress(*row) for row in rows]

    def ingested_under_another_url(self, domain: str) -> list[str]:
        """Return what the user gave to `ingest` for each fetched page that has another URL, as after a redirect."""
        return self._db.column(
            """SELECT given FROM sources JOIN readings ON source = sources.id
               WHERE domain = ? AND retired IS NULL AND path IS NULL AND origin = url AND given != url
               AND given NOT IN (SELECT url FROM leads)""",
            domain,
        )

    def entities_by_url(self, domain: str) -> dict[str, set[str]]:
        """Return the entities that each fetched page describes. Lists are left out."""
        rows = self._db.execute(
            """SELECT origin, entity FROM sources JOIN readings ON source = sources.id
               JOIN members ON reading = readings.id
               WHERE domain = ? AND retired IS NULL AND entity NOT NULL AND origin = url AND kind != ?""",
            domain,
            WEB.List.value,
        )
        entities = defaultdict(set)
        for url, entity in rows:
            entities[url].add(entity)
        return entities

    def texts(self) -> list[AddressText]:
        """Return the texts of this table, of the frontier and of the watched pages."""
        rows = self._db.execute(
            """SELECT url, hints FROM leads UNION SELECT url, coalesce(detail, '') FROM addresses
               UNION SELECT url, coalesce(target, '') FROM watched_pages"""
        )
        return [AddressText(*row) for row in rows]

    def save(self, url: str, address: AddressRow) -> None:
        self._db.upsert(
            "addresses",
            "url",
            url=url,
            checked=timestamp(),
            state=address.state,
            detail=address.detail,
            etag=address.etag,
            modified=address.modified,
        )

    def clear_failure(self, url: str) -> bool:
        """Delete the URL's row if it failed or was refused, and return whether it had."""
        statement = "DELETE FROM addresses WHERE url = ? AND state IN ('failed', 'refused')"
        return bool(self._db.execute(statement, url).rowcount)

    def erase(self, url: str) -> None:
        """Delete a URL from this table, the frontier and the watched pages, along with the redirects to it."""
        self._db.execute("DELETE FROM leads WHERE url = ?", url)
        self._db.execute("DELETE FROM watched_pages WHERE ? IN (url, root, target)", url)
        self._db.execute("DELETE FROM addresses WHERE ? IN (url, detail)", url)
