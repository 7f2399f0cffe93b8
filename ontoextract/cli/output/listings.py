"""Changes, corrections and crawled addresses, as tables or as JSON Lines."""

import sys
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from ontoextract.cli.output.layout import rows_table
from ontoextract.cli.output.terminal import note, show
from ontoextract.cli.parameters import ListFormat
from ontoextract.common.safe_text import json_line

if TYPE_CHECKING:
    from ontoextract.services.correct import StoredCorrection
    from ontoextract.services.crawl import CrawledAddress
    from ontoextract.services.review import RecordChange


def print_changes(changes: "Sequence[RecordChange]", format_: ListFormat) -> None:
    if format_ is ListFormat.JSONL:
        sys.stdout.writelines(json_line(change.as_json()) for change in changes)
    elif changes:
        show(rows_table(("time", "record", "field", "old", "new", "quote", "source"), map(_change_row, changes)))
    else:
        note("Nothing has changed.")


def print_corrections(corrections: "Sequence[StoredCorrection]", format_: ListFormat) -> None:
    if format_ is ListFormat.JSONL:
        _print_filled_fields(map(asdict, corrections))
    else:
        columns = ("number", "made", "action", "record", "what", "note", "undone", "outdated")
        show(rows_table(columns, map(_correction_row, corrections)))


def print_addresses(addresses: "Sequence[CrawledAddress]", format_: ListFormat) -> None:
    if format_ is ListFormat.JSONL:
        _print_filled_fields(map(asdict, addresses))
    else:
        rows = [(address.url, address.state, _day(address.checked), address.detail or "") for address in addresses]
        show(rows_table(("address", "state", "checked", "detail"), rows))


def _print_filled_fields(rows: Iterable[dict[str, Any]]) -> None:
    for row in rows:
        sys.stdout.write(json_line({key: value for key, value in row.items() if value}))


def _change_row(change: "RecordChange") -> list[str]:
    cells = (change.field or f"({change.change})", change.old, change.new, change.quote, change.source)
    return [change.time[:16].replace("T", " "), change.path, *(cell or "" for cell in cells)]


def _correction_row(correction: "StoredCorrection") -> list[str]:
    cells = (correction.action, correction.subject, correction.said, correction.note)
    outdated = "; ".join(f"the site's {field} is now {value}" for field, value in correction.outdated.items())
    return [
        str(correction.id),
        _day(correction.made),
        *(cell or "" for cell in cells),
        _day(correction.undone),
        outdated,
    ]


def _day(timestamp: str | None) -> str:
    return (timestamp or "").partition("T")[0]
