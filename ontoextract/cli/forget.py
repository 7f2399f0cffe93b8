from typing import Annotated

import typer

from ontoextract.cli.options import DEFAULT_STORE, StoreOption
from ontoextract.cli.terminal import counted, note


def forget(
    things: Annotated[
        list[str] | None,
        typer.Argument(metavar="[SOURCE|PERSON...]", help="A source's file, folder or address, or a person's IRI."),
    ] = None,
    person: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A full name. Everyone who has it is forgotten.")
    ] = None,
    store: StoreOption = DEFAULT_STORE,
) -> None:
    """Remove a source or a person from all of the store's files, and keep them from coming back. This is for good.

    \b
    Example:
      ontoextract forget calls/private.eml
      ontoextract forget --person "Ada Reed"
    """
    from ontoextract.sparql.replication.sent_log import PUBLISHED
    from ontoextract.store.curation.curator import curating

    if not things and not person:
        raise typer.BadParameter("name a source, or give --person", param_hint="SOURCE")
    with curating(store) as curator:
        people = {given: curator.person_at(given) for given in things or ()}
        sources = [given for given, name in people.items() if not name]
        removed = curator.forget_sources(sources) if sources else 0
        dropped = {name: curator.forget_person(name) for name in [*filter(None, people.values()), *(person or ())]}
    if removed:
        note(f"Forgot {counted(removed, 'source')}.")
    for name, pages in dropped.items():
        note(f"Forgot everyone named {name}. Other spellings of the name need forgetting too.")
        note(f"{counted(pages, 'saved page')} held it and went; their other facts stay, but cannot be rebuilt.")
    if any((store / PUBLISHED).glob("*")):
        note("This store has been published: run `ontoextract publish` again for each copy, to remove it there too.")
    note("Backups and exports are beyond this command's reach.")
