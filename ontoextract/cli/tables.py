"""Records and query results as tables for people."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from rich import box
from rich.console import RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from ontoextract.cli.terminal import styled

SEVERITY_STYLES = {"violation": "red", "warning": "yellow", "info": "dim"}
_LISTED_ITEMS = 12


def heading(source: str, kind: str, language: str) -> Text:
    return Text("  ").join([styled(source, "bold"), styled(f"{kind}, {language}", "dim")])


def two_columns() -> Table:
    table = Table.grid(padding=(0, 2))
    table.add_column(style="cyan", no_wrap=True)
    table.add_column(overflow="fold")
    return table


def indented(table: Table) -> RenderableType:
    return Padding(table, (0, 0, 0, 2), expand=False)


def problem_line(severity: str, message: str) -> Text:
    return Text.assemble("  ", styled(severity, SEVERITY_STYLES[severity]), ": ", styled(message))


def page_table(page: dict[str, Any]) -> Iterator[RenderableType]:
    yield heading(page["source"], page["kind"], page["lang"])
    for number, record in enumerate(page["records"]):
        table = two_columns()
        for key, value in record.items():
            if key != "evidence":
                table.add_row(styled(key), _list(value) if isinstance(value, list) else _value(value))
        yield from [""] * (number > 0)
        yield indented(table)
    yield from (problem_line(problem["severity"], problem["message"]) for problem in page["problems"])
    yield ""


def _list(items: list[Any]) -> Text:
    lines = [_value(item) for item in items[:_LISTED_ITEMS]]
    if len(items) > len(lines):
        lines.append(styled(f"and {len(items) - len(lines)} more", "dim"))
    return Text("\n").join(lines)


def _value(value: Any) -> Text:
    """An object is one line: its first value, then the others with their keys."""
    if not isinstance(value, dict):
        return styled(", ".join(map(str, value)) if isinstance(value, list) else value)
    (_, first), *others = value.items()
    details = [
        styled(key, "dim") if item is True else Text.assemble(styled(f"{key}:", "dim"), " ", _value(item))
        for key, item in others
    ]
    return Text("  ").join([_value(first), *details])


def rows_table(columns: Sequence[str], rows: Iterable[Sequence[str]]) -> Table:
    rows = list(rows)
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for index, column in enumerate(columns):
        # Only columns of prose give way on a narrow screen: a date cut in two is hard to read.
        short = all(len(row[index]) <= len("2000-01-01T00:00:00+00:00") for row in rows)
        table.add_column(styled(column), overflow="fold", no_wrap=short)
    for row in rows:
        table.add_row(*map(styled, row))
    return table
