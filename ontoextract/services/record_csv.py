"""JSON records as CSV, one row each. The columns come from the domains' views."""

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
    """The header is the same whatever the records hold. An object has a column for each field; a list has one."""
    fields = [field for domain in domains for field in _fields(domain)]
    columns = list(dict.fromkeys([("id",), ("type",), *_columns(fields)]))
    yield _line(".".join(column) for column in columns)
    for record in records:
        yield _line(_cell(record, column) for column in columns)


def _fields(domain: Domain) -> tuple[ViewField, ...]:
    classes = domain.triples.subjects(RDF.type)
    return domain.views.fields([class_ for class_ in classes if isinstance(class_, NamedNode)])


def _columns(fields: Iterable[ViewField]) -> Iterator[tuple[str, ...]]:
    for field in fields:
        if field.fields and not field.many:
            yield from ((field.key, *inner) for inner in _columns(field.fields))
        else:
            yield (field.key,)


def _cell(value: Any, column: tuple[str, ...]) -> str | int | float:
    for key in column:
        value = value.get(key, "") if isinstance(value, dict) else ""
    return value if type(value) in (int, float) else _text(value)


def _text(value: object) -> str:
    if isinstance(value, list):
        return " | ".join(map(_text, value))
    if isinstance(value, dict):
        return "; ".join(f"{key}: {_text(inner)}" for key, inner in value.items())
    return str(value).lower() if isinstance(value, bool) else str(value)


def _line(cells: Iterable[str | int | float]) -> str:
    output = io.StringIO()
    csv.writer(output).writerow(spreadsheet_text(Literal(cell)) for cell in cells)
    return output.getvalue()
