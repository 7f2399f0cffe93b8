from typing import Annotated

import typer

from ontoextract.cli.options import (
    DEFAULT_DOMAIN,
    DEFAULT_STORE,
    PAGE_TIMEOUT_SECONDS,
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
from ontoextract.cli.terminal import with_progress


def ingest(
    sources: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="SOURCE...", help="Files, archives, folders, http(s) URLs, or -.  [default: the manifest's files]"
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
    """Extract, validate, store and publish.

    A page that the store already holds is read again only if it, or the domain's Turtle, has changed.

    \b
    Example:
      ontoextract ingest calls/ --store events --base https://events.example/
    """
    from ontoextract import pipeline
    from ontoextract.cli.reading import Selection, open_crew
    from ontoextract.graph.model import load_model
    from ontoextract.knowledge.domain import load_domain
    from ontoextract.sources.gather import expand
    from ontoextract.sources.manifest import read_manifest
    from ontoextract.store.reader import store_domains
    from ontoextract.store.writer import open_writer

    addresses = read_manifest(manifest)
    if not (sources := expand(sources or addresses.files)):
        raise typer.BadParameter("name a file, a folder or a URL, or give --manifest", param_hint="SOURCE")
    domains = [load_domain(folders.reference) for folders in store_domains(store, domain)]
    for knowledge in domains or [load_domain(DEFAULT_DOMAIN)]:
        load_model(knowledge.folders)  # once, before the workers are forked
    selection, receipts = Selection(sources, addresses, first_test), Receipts()
    with open_crew(sources, workers, scheduler, page_timeout) as crew, open_writer(store, base) as writer:
        for knowledge in domains or map(load_domain, writer.domains() or [DEFAULT_DOMAIN]):
            outcomes = pipeline.ingest(selection.documents(knowledge, crew), knowledge, writer, crew, keep_empty)
            receipts.take(with_progress(outcomes, len(sources)))
        records = writer.count_entities()
    selection.report()
    receipts.summarise(store, records)
    selection.finish(receipts)
