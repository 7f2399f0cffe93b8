"""Changes, corrections, review entries and crawled addresses, as tables or as JSON Lines."""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from itertools import groupby
from typing import TYPE_CHECKING, Any

from rich.text import Text

from ontoextract.cli.output.layout import indented, rows_table, two_columns
from ontoextract.cli.output.terminal import note, show, styled
from ontoextract.cli.parameters import ListFormat
from ontoextract.common.safe_text import json_line

if TYPE_CHECKING:
    from ontoextract.services.correct import StoredCorrection
    from ontoextract.services.crawl import CrawledAddress
    from ontoextract.services.review import ConflictingValue, RecordChange, ReviewEntry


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
        columns = ("number", "made", "action", "record", "what", "note", "undone")
        show(rows_table(columns, map(_correction_row, corrections)))


def print_addresses(addresses: "Sequence[CrawledAddress]", format_: ListFormat) -> None:
    if format_ is ListFormat.JSONL:
        _print_filled_fields(map(asdict, addresses))
    else:
        rows = [(address.url, address.state, _day(address.checked), address.detail or "") for address in addresses]
        show(rows_table(("address", "state", "checked", "detail"), rows))


def print_review(entries: "Sequence[ReviewEntry]", format_: ListFormat) -> None:
    if format_ is ListFormat.JSONL:
        sys.stdout.writelines(json_line(entry.as_json()) for entry in entries)
        return
    for path, group in groupby(entries, key=lambda entry: entry.path):
        table = two_columns()
        for entry in group:
            for number, line in enumerate(_review_lines(entry)):
                table.add_row("" if number else entry.concern, line)
        show(styled(path or "In no record", "bold"), indented(table), "")
    if entries:
        concerns = Counter(entry.concern for entry in entries)
        counts = ", ".join(f"{number} {concern}" for concern, number in concerns.items())
        note(f"To review: {counts}. Use `ontoextract correct` to resolve them.")
    else:
        note("Nothing to review.")


def _print_filled_fields(rows: Iterable[dict[str, Any]]) -> None:
    for row in rows:
        sys.stdout.write(json_line({key: value for key, value in row.items() if value}))


def _change_row(change: "RecordChange") -> list[str]:
    cells = (change.field or f"({change.change})", change.old, change.new, change.quote, change.source)
    return [change.time[:16].replace("T", " "), change.path, *(cell or "" for cell in cells)]


def _correction_row(correction: "StoredCorrection") -> list[str]:
    cells = (correction.action, correction.subject, correction.said, correction.note)
    return [str(correction.id), _day(correction.made), *(cell or "" for cell in cells), _day(correction.undone)]


def _day(timestamp: str | None) -> str:
    return (timestamp or "").partition("T")[0]


def _review_lines(entry: "ReviewEntry") -> Iterator[Text]:
    yield styled(entry.message or f"{entry.field} = {entry.value}")
    yield _evidence_line(entry)
    for rival in entry.rivals:
        yield styled(f"against {rival.value}")
        yield _evidence_line(rival)


def _evidence_line(value: "ReviewEntry | ConflictingValue") -> Text:
    parts = []
    if value.quote:
        parts.append(f'"{value.quote}"')
    if value.source:
        parts.append(value.source)
    if value.confidence:
        parts.append(f"confidence {value.confidence:.2f}")
    return styled(", ".join(parts), "dim")
