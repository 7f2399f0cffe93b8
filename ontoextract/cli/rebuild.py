from typing import Annotated

import typer

from ontoextract.cli.options import DEFAULT_STORE, StoredDomain, StoreOption, Workers
from ontoextract.cli.receipts import Receipts
from ontoextract.cli.terminal import note, with_progress


def rebuild(
    base: Annotated[str | None, typer.Option(metavar="IRI", help="Move the store's IRIs to this base.")] = None,
    everything: Annotated[bool, typer.Option("--all", help="Read every page, even if nothing has changed.")] = False,
    store: StoreOption = DEFAULT_STORE,
    domain: StoredDomain = None,
    workers: Workers = None,
) -> None:
    """Read the saved pages again, after a change to the Turtle or an upgrade. IRIs and corrections stay.

    It needs neither the network nor the files. With --domain, your edited copy of a domain takes the original's place.

    \b
    Example:
      ontoextract rebuild --domain mine/
      ontoextract rebuild --base https://events.example/
    """
    from ontoextract.services import pipeline
    from ontoextract.store.db.ledger import require_store
    from ontoextract.store.store_domains import store_domains
    from ontoextract.store.writer import open_writer

    require_store(store)
    receipts = Receipts()
    with open_writer(store) as writer:
        domains = [it.compile() for it in store_domains(store, domain)]
        if base is not None:
            writer.move_to(base)
        pages = writer.ledger.value("SELECT count(*) FROM sources")
        for knowledge in domains:
            receipts.take(with_progress(pipeline.rebuild(knowledge, writer, everything, workers), pages))
        records, current_base = writer.count_entities(), writer.ledger.setting("base")
    if base is not None:
        note(f"The store's IRIs now start with {current_base}")
    elif not receipts.done + receipts.failed:
        note("Every page was read with this release and this Turtle. --all reads them again even so.")
    receipts.summarise(store, records)
    if receipts.failed:
        receipts.finish()
