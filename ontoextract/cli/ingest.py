from collections import Counter
from typing import Annotated

import typer

from ontoextract.cli.options import DEFAULT_DOMAIN, DEFAULT_STORE, Sources, StoredDomain, StoreOption, Workers
from ontoextract.cli.terminal import Tally, counted, note, with_progress


def ingest(
    sources: Sources,
    store: StoreOption = DEFAULT_STORE,
    domain: StoredDomain = None,
    base: Annotated[
        str | None,
        typer.Option(metavar="IRI", help="Where a new store's IRIs start.  [default: http://localhost:8000/]"),
    ] = None,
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
    from ontoextract.sources.gather import expand
    from ontoextract.store.reader import store_domains
    from ontoextract.store.writer import open_writer

    domains = [load_domain(folders.reference) for folders in store_domains(store, domain)]
    sources = expand(sources)
    tally, changes, kinds, violations = Tally(), Counter[str](), Counter[str](), 0
    with open_writer(store, base) as writer:
        for knowledge in domains or map(load_domain, writer.domains() or [DEFAULT_DOMAIN]):
            outcomes = with_progress(pipeline.ingest(sources, knowledge, writer, workers), len(sources))
            for receipt in tally.successes(outcomes):
                changes[receipt.change] += 1
                kinds.update(filter(None, [receipt.kind]))
                violations += len(receipt.violations)
                for message in receipt.violations:
                    note(f"{receipt.source}: {message}")
        records = writer.count_entities()
    changes["failed"] = tally.failed
    note(f"{counted(tally.done + tally.failed, 'page')}: {_listed(changes)}.")
    if kinds:
        note(f"Read as: {_listed(kinds)}. SHACL found {counted(violations, 'violation')}.")
    note(f"{store} holds {counted(records, 'record')}.")
    tally.finish()


def _listed(counts: Counter[str]) -> str:
    return ", ".join(f"{number} {name}" for name, number in counts.most_common() if number)
