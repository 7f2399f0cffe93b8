"""Which addresses a refresh asks again, in what order, and where it looks for next editions."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import date, datetime, timedelta
from urllib.parse import urlsplit, urlunsplit

from ontoextract.crawl.frontier import Lead, Tier
from ontoextract.domain.domain import Domain
from ontoextract.rdf.namespaces import WEB
from ontoextract.store.db.codecs import timestamp
from ontoextract.store.db.ledger import Ledger
from ontoextract.store.snapshots.pointer import Snapshot

RARELY = timedelta(days=30)
"""For what is over, what gave nothing, and where a next edition might be."""
_UNDATED, _RARE, _GUESSED = -10_000, -20_000, -30_000
"""Scores below that of any record with a day to come, which is minus the days that are left."""


def due_leads(ledger: Ledger, snapshot: Snapshot, domain: Domain, now: datetime, everything: bool) -> Iterator[Lead]:
    entities_at = ledger.addresses.entities_by_url(domain.name)
    days_left = _days_left(snapshot, domain, now.date())
    long_ago = timestamp(now if everything else now - RARELY)
    for lead, state, checked, kind in _known(ledger, domain):
        left = [days_left.get(entity, -_UNDATED) for entity in entities_at.get(lead.url, ())]
        if soonest := [days for days in left if days is not None]:
            yield replace(lead, score=-min(soonest))
        elif (
            state == "index" or lead.role == "list" or kind == WEB.List.value or (state == "failed" and not lead.depth)
        ):
            yield replace(lead, score=_UNDATED)
        elif state != "moved" and checked <= long_ago:
            yield replace(lead, score=_RARE)
    years = {
        row["this"].removeprefix(snapshot.pointer.base): row["year"]
        for query in domain.agent.latest_editions
        for row in query.rows(snapshot.graph)
    }
    fronts: dict[str, str] = {}
    for url in sorted(entities_at, key=len, reverse=True):
        fronts |= dict.fromkeys(years.keys() & entities_at[url], url)
    for entity, url in fronts.items():
        guess = next_address(url, int(years[entity]))
        if guess and not ledger.addresses.get(guess):
            yield Lead(guess, domain.name, Tier.SUGGESTED, _GUESSED, depth=1)


def next_address(url: str, year: int) -> str | None:
    """With the next year wherever it has this one: in four digits, or in two after a letter."""

    def moved_on(text: str) -> str:
        text = re.sub(rf"(?<!\d){year}(?!\d)", str(year + 1), text)
        return re.sub(rf"(?i)(?<=[a-z])([-_]?){year % 100:02}(?![\da-z])", rf"\g<1>{(year + 1) % 100:02}", text)

    parts = urlsplit(url)
    host, colon, port = parts.netloc.partition(":")
    guess = urlunsplit(parts._replace(netloc=moved_on(host) + colon + port, path=moved_on(parts.path)))
    return guess if guess != url else None


def _known(ledger: Ledger, domain: Domain) -> Iterator[tuple[Lead, str, str, str | None]]:
    """What a crawl met, and what was ingested from the web: each with its state, its last check and its kind."""
    for row in ledger.addresses.visited(domain.name):
        tier = Tier.SEARCHED if row.role == "search" else Tier.SUGGESTED
        yield Lead(row.url, domain.name, tier, depth=row.depth, role=row.role), row.state, row.checked, row.kind


def _days_left(snapshot: Snapshot, domain: Domain, today: date) -> dict[str, int | None]:
    """To each record's next day. None where all have passed."""
    days = defaultdict(list)
    for row in (row for query in domain.agent.days_to_watch for row in query.rows(snapshot.graph)):
        days[row["this"].removeprefix(snapshot.pointer.base)].append((date.fromisoformat(row["day"][:10]) - today).days)
    return {entity: min((left for left in own if left >= 0), default=None) for entity, own in days.items()}
