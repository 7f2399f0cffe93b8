from pathlib import Path
from typing import Annotated

import typer

from ontoextract.cli.options import DEFAULT_STORE, StoredDomain, StoreOption
from ontoextract.cli.terminal import Tally, counted, note


def link(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="CSV, or Turtle with owl:sameAs.")],
    store: StoreOption = DEFAULT_STORE,
    domain: StoredDomain = None,
) -> None:
    """Attach Wikidata, dblp, ROR and ORCID identifiers to series, organisations and people.

    They are published with owl:sameAs, and things that have one in common become one. A row of the CSV file names its
    thing by id, or by name, acronym and affiliation.

    \b
    Example:
      printf 'name,ror\\nUniversity of Vellum,0abcdef12\\n' > links.csv
      ontoextract link links.csv
    """
    from ontoextract.store.curation.curator import curating
    from ontoextract.store.lookup import find_domains

    with curating(store) as curator:
        domains = find_domains(curator.ledger, domain)
        if len(domains) != 1:
            raise typer.BadParameter("say which of the store's domains the links are for", param_hint="--domain")
        correction, outcomes = curator.link(file, domains[0])
    tally = Tally()
    added = sum(count for _, count in tally.successes(outcomes))
    undoing = f" `ontoextract correct undo {correction}` takes them back." if correction else ""
    note(f"{counted(tally.done, 'thing')} found, and {counted(added, 'new identifier')} attached.{undoing}")
    tally.finish()
