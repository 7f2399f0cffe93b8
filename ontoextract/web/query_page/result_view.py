"""Prepares a query's result, or the place of its error, for `query.html`."""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from ontoextract.rdf.namespaces import XSD, local_name
from ontoextract.sparql.query_types import TURTLE, QueryResponse
from ontoextract.web.pages.rendering import TemplateContext

MAX_ROWS_SHOWN = 1000
_MAX_BARS = 25
_MAX_CHART_COLUMNS = 5
"""A wider result lists records, and a number in it is only a detail."""
_YEARS = range(1900, 2101)
_NUMBER_TYPES = {XSD[name].value for name in ("integer", "decimal", "double", "float", "int", "long")}
_EXCERPT_MARGIN = 60


@dataclass(frozen=True)
class Cell:
    text: str = ""
    iri: str | None = None
    number: float | None = None


class Bar(NamedTuple):
    label: str
    value: str
    percent: float
    """Of the longest bar."""


class Chart(NamedTuple):
    title: str
    bars: list[Bar]


class Excerpt(NamedTuple):
    """The line of a query that has an error, split around the part to mark."""

    line: int
    before: str
    marked: str
    after: str


def result_context(result: QueryResponse) -> TemplateContext:
    """Return a query's result as a `text`, or as a table with perhaps a chart."""
    if result.media_type == TURTLE:
        return {"text": result.content.decode() or "No statements."}
    parsed = json.loads(result.content)
    if "boolean" in parsed:
        return {"text": "Yes." if parsed["boolean"] else "No."}
    columns, bindings = parsed["head"]["vars"], parsed["results"]["bindings"]
    rows = [[_cell(binding.get(column)) for column in columns] for binding in bindings[:MAX_ROWS_SHOWN]]
    return {"columns": columns, "rows": rows, "total": len(bindings), "chart": bar_chart(columns, rows)}


def bar_chart(columns: Sequence[str], rows: Sequence[Sequence[Cell]]) -> Chart | None:
    """Return a chart of the first rows, if the result is labels and numbers.

    The bars show the first column of amounts that follows a label, and the columns before it label them.
    If there is none, they show the first column, and the others label them.
    """
    if len(rows) <= 1 or not 1 < len(columns) <= _MAX_CHART_COLUMNS:
        return None
    amounts = [index for index, cells in enumerate(zip(*rows, strict=True)) if _are_amounts(cells)]
    if not amounts:
        return None
    measure = next(filter(None, amounts), 0)
    labels = slice(0, measure) if measure else slice(1, None)
    shown = rows[:_MAX_BARS]
    longest = max(row[measure].number or 0 for row in shown) or 1
    bars = [Bar(_label(row[labels]), row[measure].text, (row[measure].number or 0) / longest * 100) for row in shown]
    return Chart(f"{columns[measure]} by {' and '.join(columns[labels])}", bars)


def error_excerpt(query: str, span: tuple[int, int]) -> Excerpt:
    start, end = span
    before, marked = query[:start].rpartition("\n")[2], query[start:end].partition("\n")[0]
    after = query[start + len(marked) :].partition("\n")[0]
    if len(before) > _EXCERPT_MARGIN:
        before = "…" + before[-_EXCERPT_MARGIN:]
    if len(after) > _EXCERPT_MARGIN:
        after = after[:_EXCERPT_MARGIN] + "…"
    return Excerpt(query.count("\n", 0, start) + 1, before, marked, after)


def _cell(term: dict[str, Any] | None) -> Cell:
    if term is None:
        return Cell()
    text = str(term["value"])
    if term["type"] == "uri":
        return Cell(text, iri=text)
    return Cell(text, number=_finite_number(text) if term.get("datatype") in _NUMBER_TYPES else None)


def _finite_number(text: str) -> float | None:
    try:
        number = float(text)
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def _are_amounts(cells: Sequence[Cell]) -> bool:
    """Tell whether a column has only numbers that bars can show. Years are labels."""
    numbers = [cell.number for cell in cells if cell.text]
    if not all(number is not None and number >= 0 for number in numbers):
        return False
    return not all(number in _YEARS for number in numbers)


def _label(cells: Sequence[Cell]) -> str:
    texts = ((local_name(cell.iri) or cell.iri) if cell.iri else cell.text for cell in cells)
    return ", ".join(filter(None, texts)) or "(none)"
