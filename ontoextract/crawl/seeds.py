"""Where a crawl starts: the URLs that the user gives, or searches on a SearXNG instance."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import date
from pathlib import Path

from ontoextract.common.decoding import decode
from ontoextract.common.urls import normalize_url
from ontoextract.crawl.frontier import EntryRole, FrontierEntry, Tier
from ontoextract.crawl.url_lists import search_urls
from ontoextract.domain.domain import Domain
from ontoextract.errors import OntoextractError, SourceError, StoreError
from ontoextract.store.reader import open_ledger
from ontoextract.store.store_domains import store_domains
from ontoextract.store.store_files import LEDGER_FILE

_NOT_A_URL = "not an http(s) address"


def seed_domain(store: Path, wanted: str | None) -> str | None:
    """Return a reference to the domain whose agent gets the seeds: the one named, or else the store's first."""
    if wanted:
        return store_domains(store, wanted)[0].reference
    if (store / LEDGER_FILE).is_file():
        with suppress(StoreError), open_ledger(store) as ledger:
            return ledger.domains.first_reference()
    return None


def read_seed_urls(arguments: Iterable[str]) -> Iterator[str | SourceError]:
    """Yield the normalised URLs, and an error for each bad one. An argument is a URL, or a file of URLs, or `-`."""
    for argument in arguments:
        if "://" in argument:
            yield normalize_url(argument) or SourceError(argument, _NOT_A_URL)
        else:
            yield from _read_url_file(argument)


def search_seeds(instance: str, domain: Domain, keywords: list[str]) -> list[FrontierEntry]:
    """Return an entry for the first page of each search. Without keywords, the domain's own are used."""
    instance_url = normalize_url(instance)
    if not instance_url:
        raise OntoextractError(f"--searxng needs the instance's http(s) address, not '{instance}'")
    keywords = keywords or domain.agent.keywords
    if not keywords:
        raise OntoextractError(f"the domain {domain.name} declares no ex:keyword: give --keyword")
    urls = search_urls(instance_url, keywords, date.today())
    return [FrontierEntry(url, domain.name, Tier.SEARCHED, role=EntryRole.SEARCH) for url in urls]


def _read_url_file(name: str) -> Iterator[str | SourceError]:
    """Read one URL per line. Blank lines, and comments that start with `#`, are skipped."""
    try:
        content = sys.stdin.buffer.read() if name == "-" else Path(name).read_bytes()
    except (OSError, ValueError):
        yield SourceError(name, "neither a file of addresses, nor an address that starts with https://")
        return
    for number, line in enumerate(map(str.strip, decode(content).splitlines()), start=1):
        if line and not line.startswith("#"):
            yield normalize_url(line) or SourceError(f"{name}, line {number}", _NOT_A_URL)
