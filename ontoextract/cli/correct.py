import sys
from collections.abc import Callable
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ontoextract.cli.changes import write_changes
from ontoextract.cli.options import DEFAULT_STORE, RECORD_HELP, Listing, ListingOption, StoreOption
from ontoextract.cli.terminal import json_line, note, show

if TYPE_CHECKING:
    from ontoextract.store.curation.curator import Curator

HELP = """Set or remove a value, or merge or split records.

A correction must pass SHACL, outranks every page, and holds until it is undone.

\b
Example:
  ontoextract correct set quill-2027 submissionDeadline=2027-03-26
"""

Record = Annotated[str, typer.Argument(metavar="RECORD", help=RECORD_HELP)]
Note = Annotated[str | None, typer.Option("--note", metavar="TEXT", help="Why. It is published as the quote.")]


def set_(
    record: Record,
    values: Annotated[list[str], typer.Argument(metavar="KEY=VALUE...", help="Keys are those of the JSON record.")],
    why: Note = None,
    store: StoreOption = DEFAULT_STORE,
) -> None:
    """Set values, or add an item to a list.

    \b
    Example:
      ontoextract correct set quill-2027 startDate=2027-07-05 endDate=2027-07-08 --note "Mail from the chair"
      ontoextract correct set quill-2027 deadlines.kind=registration deadlines.date=2027-05-01
    """
    given = _pairs(values)
    if bare := [key for key, value in given if not value]:
        raise typer.BadParameter(f"write {bare[0]}=VALUE, or use `correct remove`", param_hint="KEY=VALUE")
    _correct(store, lambda curator: curator.set(record, given, why))


def remove(
    record: Record,
    values: Annotated[
        list[str] | None, typer.Argument(metavar="[KEY[=VALUE]...]", help="With none, the whole record goes.")
    ] = None,
    why: Note = None,
    store: StoreOption = DEFAULT_STORE,
) -> None:
    """Remove a value, the items of a list that fit, or a whole record.

    \b
    Example:
      ontoextract correct remove quill-2027 venue topics="Sponsors"
    """
    _correct(store, lambda curator: curator.remove(record, _pairs(values or []), why))


def merge(
    record: Record,
    other: Annotated[str, typer.Argument(metavar="OTHER", help="Another record, or a source.")],
    why: Note = None,
    store: StoreOption = DEFAULT_STORE,
) -> None:
    """Make two records one, or two series, organisations or people. The older IRI stays, and the other leads to it.

    \b
    Example:
      ontoextract correct merge quill-2027 quill-2027-2
    """
    _correct(store, lambda curator: curator.merge(record, other, why))


def split(
    record: Record,
    sources: Annotated[list[str], typer.Argument(metavar="SOURCE...", help="The pages that are about another thing.")],
    why: Note = None,
    store: StoreOption = DEFAULT_STORE,
) -> None:
    """Take pages out of a record, into one of their own.

    \b
    Example:
      ontoextract correct split quill-2027 calls/other-quill.html
    """
    _correct(store, lambda curator: curator.split(record, sources, why))


def undo(
    number: Annotated[int, typer.Argument(metavar="NUMBER", min=1, max=2**62, help="As `correct list` shows it.")],
    store: StoreOption = DEFAULT_STORE,
) -> None:
    """Undo a correction, or a file of links.

    \b
    Example:
      ontoextract correct undo 3
    """
    _correct(store, lambda curator: curator.undo(number))
    note(f"Correction {number} is undone.")


def list_(format_: ListingOption = Listing.TABLE, store: StoreOption = DEFAULT_STORE) -> None:
    """List the corrections, undone ones too.

    \b
    Example:
      ontoextract correct list
    """
    from ontoextract.cli.tables import rows_table
    from ontoextract.store.curation.corrector import list_corrections
    from ontoextract.store.reader import reading_ledger

    with reading_ledger(store) as ledger:
        found = list_corrections(ledger)
    if format_ is Listing.JSONL:
        sys.stdout.writelines(json_line({key: it for key, it in asdict(row).items() if it}) for row in found)
        return
    rows = [(it.id, it.made[:10], it.action, it.subject, it.said, it.note, (it.undone or "")[:10]) for it in found]
    columns = ("number", "made", "action", "record", "what", "note", "undone")
    show(rows_table(columns, [[str(cell or "") for cell in row] for row in rows]))


def _correct(store: Path, act: "Callable[[Curator], int | None]") -> None:
    from ontoextract.store.curation.curator import curating
    from ontoextract.store.entities import history

    start = datetime.now(UTC)
    with curating(store) as curator:
        number = act(curator)
        found, base = list(history.changes(curator.ledger, start)), curator.ledger.setting("base")
    write_changes(found, base)
    if number:
        note(f"Kept as correction {number}. `ontoextract correct undo {number}` takes it back.")


def _pairs(values: list[str]) -> list[tuple[str, str | None]]:
    return [
        (key.strip(), text.strip() if equals else None) for key, equals, text in (it.partition("=") for it in values)
    ]


COMMANDS = (set_, remove, merge, split, undo, list_)
