import re
import sys
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING, Annotated

import typer

from ontoextract.cli.options import DEFAULT_STORE, RECORD_HELP, Listing, ListingOption, StoredDomain, StoreOption
from ontoextract.cli.terminal import json_line, note, show

if TYPE_CHECKING:
    from ontoextract.store.entities.history import Change

_UNITS = {"m": "minutes", "h": "hours", "d": "days", "w": "weeks"}


def changes(
    record: Annotated[str | None, typer.Argument(metavar="[RECORD]", help=RECORD_HELP)] = None,
    since: Annotated[
        str | None, typer.Option(metavar="WHEN", help="2027-03-01, 2027-03-01T09:00Z, or so long ago: 12h, 7d, 2w.")
    ] = None,
    format_: ListingOption = Listing.TABLE,
    store: StoreOption = DEFAULT_STORE,
    domain: StoredDomain = None,
) -> None:
    """Show how the graph has changed: old value, new value, quote and time. Times are in UTC.

    \b
    Example:
      ontoextract changes --since 7d
    """
    from ontoextract.store.entities import history
    from ontoextract.store.lookup import find_domains, find_entity
    from ontoextract.store.reader import reading_ledger

    start = _moment(since) if since is not None else None
    with reading_ledger(store) as ledger:
        domains, base = find_domains(ledger, domain), ledger.setting("base")
        found = history.changes(ledger, start, find_entity(ledger, record) if record else None)
        write_changes([change for change in found if change.domain in domains], base, format_)


def write_changes(found: "list[Change]", base: str, format_: Listing = Listing.TABLE) -> None:
    if format_ is Listing.JSONL:
        sys.stdout.writelines(json_line(_as_json(change, base)) for change in found)
    elif found:
        from ontoextract.cli.tables import rows_table

        show(rows_table(("time", "record", "field", "old", "new", "quote", "source"), _rows(found)))
    else:
        note("Nothing has changed.")


def _as_json(change: "Change", base: str) -> dict[str, str]:
    values = {"time": change.time, "id": base + change.entity, "change": change.what, "field": change.field}
    values |= {"old": change.old, "new": change.new, "quote": change.quote, "source": change.source}
    return {key: value for key, value in values.items() if value is not None}


def _rows(found: "list[Change]") -> Iterable[list[str]]:
    for change in found:
        cells = (change.field or f"({change.what})", change.old, change.new, change.quote, change.source)
        yield [change.time[:16].replace("T", " "), change.entity, *(cell or "" for cell in cells)]


def _moment(text: str) -> datetime:
    try:
        if ago := re.fullmatch(r"(\d+) ?([mhdw])", text):
            return datetime.now(UTC) - timedelta(**{_UNITS[ago[2]]: int(ago[1])})
        moment = datetime.fromisoformat(text)
        return moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC)
    except (ValueError, OverflowError):
        raise typer.BadParameter(
            f"write 2027-03-01, 2027-03-01T09:00Z or 7d, not {text!r}", param_hint="--since"
        ) from None
