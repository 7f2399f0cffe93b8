from typing import Annotated

import typer

from ontoextract.cli.options import (
    DEFAULT_DOMAIN,
    DEFAULT_STORE,
    BaseOption,
    ManifestOption,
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
            metavar="SOURCE...", help="Files, folders, http(s) URLs, or -.  [default: the manifest's files]"
        ),
    ] = None,
    store: StoreOption = DEFAULT_STORE,
    domain: StoredDomain = None,
    base: BaseOption = None,
    manifest: ManifestOption = None,
    workers: Workers = None,
) -> None:
    """Extract, validate, store and publish.

    A page that the store already holds is read again only if it, or the domain's Turtle, has changed.

    \b
    Example:
      ontoextract ingest calls/ --store events --base https://events.example/
    """
    from ontoextract import pipeline
    from ontoextract.knowledge.domain import load_domain
    from ontoextract.sources.gather import expand, gather
    from ontoextract.sources.manifest import read_manifest
    from ontoextract.store.reader import store_domains
    from ontoextract.store.writer import open_writer

    addresses = read_manifest(manifest)
    if not (sources := expand(sources or addresses.files)):
        raise typer.BadParameter("name a file, a folder or a URL, or give --manifest", param_hint="SOURCE")
    domains = [load_domain(folders.reference) for folders in store_domains(store, domain)]
    receipts = Receipts()
    with open_writer(store, base) as writer:
        for knowledge in domains or map(load_domain, writer.domains() or [DEFAULT_DOMAIN]):
            outcomes = pipeline.ingest(gather(sources, addresses), knowledge, writer, workers)
            receipts.take(with_progress(outcomes, len(sources)))
        records = writer.count_entities()
    receipts.summarise(store, records)
    receipts.finish()
