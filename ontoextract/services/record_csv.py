"""The CSV export: one row for each JSON record. The columns come from the domains' views."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from pyoxigraph import Literal, NamedNode

from ontoextract.claims.record_views import Json
from ontoextract.domain.domain import Domain
from ontoextract.domain.graph.views import ViewField
from ontoextract.rdf.namespaces import RDF
from ontoextract.sparql.query_results import spreadsheet_text


def csv_lines(records: Iterable[Json], domains: Sequence[Domain]) -> Iterator[str]:
    """Yield the header, which does not depend on the records, and then a line for each record.

    A nested object has a column for each of its fields. A list has one column.
    """
    fields = [field for domain in domains for field in _view_fields(domain)]
    columns = list(dict.fromkeys([("id",), ("type",), *_column_paths(fields)]))
    yield _csv_line(".".join(column) for column in columns)
    for record in records:
        yield _csv_line(_cell(record, column) for column in columns)


def _view_fields(domain: Domain) -> tuple[ViewField, ...]:
    classes = domain.triples.subjects(RDF.type)
    return domain.views.fields([class_ for class_ in classes if isinstance(class_, NamedNode)])


def _column_paths(fields: Iterable[ViewField]) -> Iterator[tuple[str, ...]]:
    """Yield, for each column, the keys that lead to its value in a record."""
    for field in fields:
        if field.fields and not field.many:
            yield from ((field.key, *inner) for inner in _column_paths(field.fields))
        else:
            yield (field.key,)


def _cell(value: Any, column: tuple[str, ...]) -> str | int | float:
    for key in column:
        value = value.get(key, "") if isinstance(value, dict) else ""
    return value if type(value) in (int, float) else _cell_text(value)


def _cell_text(value: object) -> str:
    if isinstance(value, list):
        return " | ".join(map(_cell_text, value))
    if isinstance(value, dict):
        return "; ".join(f"{key}: {_cell_text(inner)}" for key, inner in value.items())
    return str(value).lower() if isinstance(value, bool) else str(value)


def _csv_line(cells: Iterable[str | int | float]) -> str:
    output = io.StringIO()
    csv.writer(output).writerow(spreadsheet_text(Literal(cell)) for cell in cells)
    return output.getvalue()
