"""Which URLs a refresh visits again, in what order, and where it looks for the next edition of a series."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date, datetime, timedelta
from urllib.parse import urlsplit, urlunsplit

from ontoextract.common.days import LAST_ZONE
from ontoextract.common.urls import normalize_url
from ontoextract.crawl.frontier import EntryRole, FrontierEntry, Tier
from ontoextract.domain.domain import Domain
from ontoextract.rdf.namespaces import WEB
from ontoextract.sources.rendering_scope import RenderingScope
from ontoextract.store.db.codecs import timestamp
from ontoextract.store.db.crawl_tables import MOVED_TEMPORARILY, VisitedAddress
from ontoextract.store.db.ledger import Ledger
from ontoextract.store.snapshots.pointer import Snapshot

RARE_VISIT_INTERVAL = timedelta(days=30)
"""For pages whose dates have all passed, pages that gave nothing, permanent redirects, and failed guesses."""

# A page with an upcoming date scores minus the days until then. These scores come after all of those.
_UNDATED_SCORE = -10_000
_RARE_SCORE = -20_000
_GUESS_SCORE = -30_000


def due_entries(
    ledger: Ledger, snapshot: Snapshot, domain: Domain, now: datetime, everything: bool
) -> Iterator[FrontierEntry]:
    """Yield the entries that a refresh should visit. With `everything`, the rarely visited pages are due too."""
    entities_by_url = ledger.addresses.entities_by_url(domain.name)
    entity_scores = _score_entities(snapshot, domain, now.astimezone(LAST_ZONE).date())
    stale_before = timestamp(now if everything else now - RARE_VISIT_INTERVAL)
    visited = {address.url: address for address in ledger.addresses.visited(domain.name)}
    for address in visited.values():
        scores = [entity_scores.get(entity, _UNDATED_SCORE) for entity in entities_by_url.get(address.url, ())]
        if current_scores := [score for score in scores if score is not None]:
            score = max(current_scores)
        elif _is_always_due(address):
            score = _UNDATED_SCORE
        elif address.checked <= stale_before:
            score = _RARE_SCORE
        else:
            continue
        role = EntryRole(address.role)
        tier = Tier.SEARCHED if role is EntryRole.SEARCH else Tier.SUGGESTED
        yield FrontierEntry(address.url, domain.name, tier, score, address.depth, role=role)
    # `ingest` does not record whether a redirect was permanent. One visit finds that out.
    for url in filter(None, map(normalize_url, ledger.addresses.ingested_under_another_url(domain.name))):
        if url not in visited:
            yield FrontierEntry(url, domain.name, Tier.SUGGESTED, _UNDATED_SCORE)
    for url in _guess_next_editions(snapshot, domain, entities_by_url):
        if not ledger.addresses.get(url):
            yield FrontierEntry(url, domain.name, Tier.SUGGESTED, _GUESS_SCORE, depth=1)


def entries_to_render(ledger: Ledger, domains: Iterable[Domain], rendering: RenderingScope) -> list[FrontierEntry]:
    """Return entries for the pages in the scope that were fetched without the JavaScript that they need."""
    needing = ledger.sources.needing_script()
    urls = {
        source.url for source in needing if source.url and not source.is_rendered and rendering.includes(source.url)
    }
    if not urls:
        return []
    return [
        FrontierEntry(address.url, domain.name, Tier.SUGGESTED, 0, address.depth, role=EntryRole(address.role))
        for domain in domains
        for address in ledger.addresses.visited(domain.name)
        if address.url in urls
    ]


def next_year_url(url: str, year: int) -> str | None:
    """Return the URL with the year increased by one, or None if it does not hold the year.

    The year may stand in the host or the path, in four digits, or in two digits after a letter.
    """

    def increase_year(text: str) -> str:
        text = re.sub(rf"(?<!\d){year}(?!\d)", str(year + 1), text)
        return re.sub(rf"(?i)(?<=[a-z])([-_]?){year % 100:02}(?![\da-z])", rf"\g<1>{(year + 1) % 100:02}", text)

    parts = urlsplit(url)
    host, colon, port = parts.netloc.partition(":")
    guess = urlunsplit(parts._replace(netloc=increase_year(host) + colon + port, path=increase_year(parts.path)))
    return guess if guess != url else None


def _is_always_due(address: VisitedAddress) -> bool:
    """Return whether it is a list of other pages, a temporary redirect, or a seed that failed."""
    is_list = address.state == "index" or address.role == EntryRole.LIST or address.kind == WEB.List.value
    return is_list or address.state == MOVED_TEMPORARILY or (address.state == "failed" and address.depth == 0)


def _score_entities(snapshot: Snapshot, domain: Domain, today: date) -> dict[str, int | None]:
    """Score each dated entity as minus the days until its next date, or as None if all its dates have passed."""
    days_left = defaultdict(list)
    for query in domain.agent.days_to_watch:
        for row in query.rows(snapshot.graph):
            entity = row["this"].removeprefix(snapshot.pointer.base)
            days_left[entity].append((date.fromisoformat(row["day"][:10]) - today).days)
    return {entity: max((-days for days in own if days >= 0), default=None) for entity, own in days_left.items()}


def _guess_next_editions(snapshot: Snapshot, domain: Domain, entities_by_url: dict[str, set[str]]) -> Iterator[str]:
    """Yield a likely URL for the edition after the latest of each series."""
    years = {
        row["this"].removeprefix(snapshot.pointer.base): row["year"]
        for query in domain.agent.latest_editions
        for row in query.rows(snapshot.graph)
    }
    home_pages: dict[str, str] = {}
    for url in sorted(entities_by_url, key=len, reverse=True):  # An entity's shortest URL comes last, and stays.
        for entity in years.keys() & entities_by_url[url]:
            home_pages[entity] = url
    for entity, url in home_pages.items():
        if guess := next_year_url(url, int(years[entity])):
            yield guess
