"""Where a crawl starts."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import date
from pathlib import Path

from ontoextract.common.decoding import decode
from ontoextract.common.urls import normal_address
from ontoextract.crawl.frontier import Lead, Tier
from ontoextract.crawl.url_lists import searches
from ontoextract.domain.domain import Domain
from ontoextract.errors import OntoextractError, SourceError, StoreError
from ontoextract.store.reader import open_ledger
from ontoextract.store.store_domains import store_domains
from ontoextract.store.store_files import LEDGER_FILE


def first_domain(store: Path, wanted: str | None) -> str | None:
    """Whose agent gets the starting points: the one that is named, or else the first that the store was given."""
    if wanted or not (store / LEDGER_FILE).is_file():
        return wanted and store_domains(store, wanted)[0].reference
    with suppress(StoreError), open_ledger(store) as ledger:
        return ledger.domains.first_reference()
    return None


def given_addresses(given: Iterable[str]) -> Iterator[str | SourceError]:
    """Each is an address, or a file with one on each line."""
    for item in given:
        if "://" in item:
            yield normal_address(item) or SourceError(item, "not an http(s) address")
            continue
        try:
            lines = decode(sys.stdin.buffer.read() if item == "-" else Path(item).read_bytes()).splitlines()
        except (OSError, ValueError):
            yield SourceError(item, "neither a file of addresses, nor an address that starts with https://")
            continue
        for number, line in enumerate(map(str.strip, lines), start=1):
            if line and not line.startswith("#"):
                yield normal_address(line) or SourceError(f"{item}, line {number}", "not an http(s) address")


def search_leads(instance: str, domain: Domain, keywords: list[str]) -> Iterator[Lead]:
    if not (address := normal_address(instance)):
        raise OntoextractError(f"--searxng needs the instance's http(s) address, not '{instance}'")
    if not (keywords := keywords or domain.agent.keywords):
        raise OntoextractError(f"the domain {domain.name} declares no ex:keyword: give --keyword")
    return (Lead(url, domain.name, Tier.SEARCHED, role="search") for url in searches(address, keywords, date.today()))
