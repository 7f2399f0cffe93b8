from collections.abc import Iterator
from itertools import chain
from typing import Annotated

import typer

from ontoextract.cli.options import (
    DEFAULT_STORE,
    BaseOption,
    FirstTestOn,
    FirstTestOption,
    ManifestOption,
    PageTimeout,
    Scheduler,
    StoredDomain,
    StoreOption,
    Workers,
)
from ontoextract.cli.receipts import Receipts
from ontoextract.cli.terminal import Item, with_progress
from ontoextract.domain.folders import DEFAULT_DOMAIN
from ontoextract.errors import SourceError
from ontoextract.sources.limits import PAGE_TIMEOUT_SECONDS


def ingest(
    sources: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[SOURCE...]", help="Files, archives, folders, http(s) URLs, or -.  [default: the manifest's files]"
        ),
    ] = None,
    store: StoreOption = DEFAULT_STORE,
    domain: StoredDomain = None,
    base: BaseOption = None,
    manifest: ManifestOption = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    page_timeout: PageTimeout = PAGE_TIMEOUT_SECONDS,
    first_test: FirstTestOption = FirstTestOn.ARCHIVES,
    keep_empty: Annotated[
        bool, typer.Option("--keep-empty/--drop-empty", help="Save even the pages that give no record, for `rebuild`.")
    ] = True,
) -> None:
    """Read pages, validate what they say, and keep it in the store.

    A page that the store already holds is read again only if it, or the domain's Turtle, has changed.

    \b
    Example:
      ontoextract ingest calls/ --store events --base https://events.example/
    """
    from ontoextract.cli.reading import Selection, open_crew
    from ontoextract.domain.domain import load_domain
    from ontoextract.services import pipeline
    from ontoextract.sources.gather import expand
    from ontoextract.sources.manifest import read_manifest
    from ontoextract.store.db.ledger import FILE_NAME
    from ontoextract.store.store_domains import store_domains
    from ontoextract.store.writer import open_writer

    addresses = read_manifest(manifest)
    if not (sources := expand(sources or addresses.files)):
        raise typer.BadParameter("name a file, a folder or a URL, or give --manifest", param_hint="SOURCE")
    domains = store_domains(store, domain)
    for knowledge in domains or [load_domain(DEFAULT_DOMAIN)]:
        knowledge.compile()  # once, before the workers are forked
    selection, receipts = Selection(sources, addresses, first_test), Receipts()
    with open_crew(sources, workers, scheduler, page_timeout) as crew:
        begun = {}
        if not (store / FILE_NAME).exists():
            first = domains[0] if domains else load_domain(DEFAULT_DOMAIN)
            begun[first] = _unless_all_fail(selection.documents(first, crew), receipts)
        with open_writer(store, base) as writer:
            for knowledge in domains or map(load_domain, writer.domains() or [DEFAULT_DOMAIN]):
                documents = begun.get(knowledge) or selection.documents(knowledge, crew)
                outcomes = pipeline.ingest(documents, knowledge, writer, crew, keep_empty)
                receipts.take(with_progress(outcomes, len(sources)))
            records = writer.count_entities()
    selection.report()
    receipts.summarise(store, records)
    selection.finish(receipts)


def _unless_all_fail(found: Iterator[Item | SourceError], receipts: Receipts) -> Iterator[Item | SourceError]:
    """Looks ahead to the first page, so that a mistyped name ends the command before a store is made for it."""
    failures: list[SourceError] = []
    for item in found:
        if not isinstance(item, SourceError):
            return chain(failures, [item], found)
        failures.append(item)
    if failures:
        receipts.take(failures)
        receipts.finish()
    return found
