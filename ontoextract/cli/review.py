import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict
from itertools import groupby
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ontoextract.cli.options import DEFAULT_STORE, RECORD_HELP, Listing, ListingOption, StoredDomain, StoreOption
from ontoextract.cli.terminal import json_line, note, show, styled

if TYPE_CHECKING:
    from rich.text import Text

    from ontoextract.store.curation.review_queue import Remark, Statement


def review(
    record: Annotated[str | None, typer.Argument(metavar="[RECORD]", help=RECORD_HELP)] = None,
    below: Annotated[
        float, typer.Option(min=0, max=1, metavar="CONFIDENCE", help="List the values that are less sure than this.")
    ] = 0.7,
    format_: ListingOption = Listing.TABLE,
    store: StoreOption = DEFAULT_STORE,
    domain: StoredDomain = None,
) -> None:
    """List what a person should look at: conflicts, withheld facts and doubtful values, with their quotes.

    \b
    Example:
      ontoextract review quill-2027
    """
    from ontoextract.cli.tables import indented, two_columns
    from ontoextract.store.curation import review_queue as reviewing
    from ontoextract.store.entities.roster import roster_of
    from ontoextract.store.lookup import find_domains, find_entity
    from ontoextract.store.reader import reading_ledger

    with reading_ledger(store) as ledger:
        base, entity = ledger.setting("base"), find_entity(ledger, record) if record else None
        rosters = (roster_of(ledger, name) for name in find_domains(ledger, domain))
        remarks = [remark for roster in rosters for remark in reviewing.review(roster, below, entity)]
    if format_ is Listing.JSONL:
        sys.stdout.writelines(json_line(_as_json(remark, base)) for remark in remarks)
        return
    for path, own in groupby(remarks, key=lambda remark: remark.entity):
        table = two_columns()
        for remark in own:
            for number, line in enumerate(_lines(remark)):
                table.add_row("" if number else remark.concern, line)
        show(styled(path or "In no record", "bold"), indented(table), "")
    counts = ", ".join(f"{number} {name}" for name, number in Counter(it.concern for it in remarks).items())
    note(f"To review: {counts}. `ontoextract correct` settles them." if remarks else "Nothing to review.")


def _as_json(remark: "Remark", base: str) -> dict[str, Any]:
    def filled(values: dict[str, Any]) -> dict[str, Any]:
        return {key: value for key, value in values.items() if value not in (None, [])}

    about = {"concern": remark.concern, "id": remark.entity and base + remark.entity, "field": remark.field}
    rivals = [filled(asdict(rival)) for rival in remark.rivals]
    return filled({**about, "message": remark.message, **asdict(remark.statement), "rivals": rivals})


def _lines(remark: "Remark") -> Iterator["Text"]:
    yield styled(remark.message or f"{remark.field} = {remark.statement.value}")
    yield _grounds(remark.statement)
    for rival in remark.rivals:
        yield styled(f"against {rival.value}")
        yield _grounds(rival)


def _grounds(statement: "Statement") -> "Text":
    sureness = f"confidence {statement.confidence:.2f}" if statement.confidence else None
    grounds = ", ".join(filter(None, (statement.quote and f'"{statement.quote}"', statement.source, sureness)))
    return styled(grounds, "dim")
