"""The tables and headings from which the commands build their output, and the table of `extract`."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from rich import box
from rich.console import RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from ontoextract.cli.output.terminal import styled

_SEVERITY_STYLES = {"violation": "red", "warning": "yellow", "info": "dim"}
_MAX_LIST_ITEMS = 12
_MAX_UNWRAPPED_WIDTH = len("2000-01-01T00:00:00+00:00")


def page_heading(source: str, kind: str, language: str) -> Text:
    return Text("  ").join([styled(source, "bold"), styled(f"{kind}, {language}", "dim")])


def two_columns() -> Table:
    """Return an empty table with a column for keys and a column for values."""
    table = Table.grid(padding=(0, 2))
    table.add_column(style="cyan", no_wrap=True)
    table.add_column(overflow="fold")
    return table


def indented(table: Table) -> RenderableType:
    return Padding(table, (0, 0, 0, 2), expand=False)


def section(title: str, table: Table) -> Iterator[RenderableType]:
    """Yield a table under its title, or nothing if it is empty."""
    if table.row_count:
        yield from ("", styled(title, "bold underline"), indented(table))


def problem_line(severity: str, message: str) -> Text:
    return Text.assemble("  ", styled(severity, _SEVERITY_STYLES[severity]), ": ", styled(message))


def page_table(page: dict[str, Any]) -> Iterator[RenderableType]:
    """Yield the records and problems of a page, given as the object that `extract --format jsonl` prints."""
    yield page_heading(page["source"], page["kind"], page["lang"])
    for number, record in enumerate(page["records"]):
        table = two_columns()
        for key, value in record.items():
            if key != "evidence":
                table.add_row(styled(key), _format_list(value) if isinstance(value, list) else _format_value(value))
        if number > 0:
            yield ""
        yield indented(table)
    yield from (problem_line(problem["severity"], problem["message"]) for problem in page["problems"])
    yield ""


def _format_list(items: list[Any]) -> Text:
    lines = [_format_value(item) for item in items[:_MAX_LIST_ITEMS]]
    if len(items) > len(lines):
        lines.append(styled(f"and {len(items) - len(lines)} more", "dim"))
    return Text("\n").join(lines)


def _format_value(value: Any) -> Text:
    """Format a value as one line. An object shows its first value, then the others with their keys."""
    if not isinstance(value, dict):
        return styled(", ".join(map(str, value)) if isinstance(value, list) else value)
    (_, first), *others = value.items()
    details = [
        styled(key, "dim") if item is True else Text.assemble(styled(f"{key}:", "dim"), " ", _format_value(item))
        for key, item in others
    ]
    return Text("  ").join([_format_value(first), *details])


def rows_table(columns: Sequence[str], rows: Iterable[Sequence[str]]) -> Table:
    """Return a table with a header."""
    rows = list(rows)
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for index, column in enumerate(columns):
        # On a narrow screen, wrap only the long columns: a date that is split over two lines is hard to read.
        is_short = all(len(row[index]) <= _MAX_UNWRAPPED_WIDTH for row in rows)
        table.add_column(styled(column), overflow="fold", no_wrap=is_short)
    for row in rows:
        table.add_row(*map(styled, row))
    return table
