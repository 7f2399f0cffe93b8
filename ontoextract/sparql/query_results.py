"""Parses the response to a query, and converts results to tables, flat rows, CSV, TSV and JSON."""

import csv
import io
import json
import math
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from pyoxigraph import (
    BlankNode,
    Literal,
    Quad,
    QueryBoolean,
    QueryResultsFormat,
    QuerySolutions,
    RdfFormat,
    Triple,
    parse,
    parse_query_results,
)

from ontoextract.errors import QueryError
from ontoextract.rdf.namespaces import XSD
from ontoextract.rdf.turtle import Term
from ontoextract.sparql.query_types import CSV, FOR_GRAPHS, JSON_LINES, QueryResponse

Row = list[Term | Triple | None]
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_NUMBERS = (XSD.integer, XSD.decimal, XSD.double, XSD.float)
_NUMERAL = re.compile(r"[+-]?(\d{1,300}(\.\d*)?|\.\d+)([eE][+-]?\d+)?", re.ASCII)
_BOOLEANS = {"true": True, "1": True, "false": False, "0": False}


def is_graph(response: QueryResponse) -> bool:
    """Tell whether the response is to a CONSTRUCT or DESCRIBE query."""
    return response.media_type in FOR_GRAPHS


def parse_triples(response: QueryResponse) -> list[Quad]:
    with _parse_errors(response):
        return list(parse(response.content, RdfFormat.from_media_type(response.media_type)))


def parse_table(response: QueryResponse) -> tuple[list[str], list[Row]]:
    """Return the columns and rows of a response to any form of query."""
    with _parse_errors(response):
        columns, rows = to_table(parse_triples(response) if is_graph(response) else _parse_results(response))
        return columns, list(rows)


def to_table(results: QuerySolutions | QueryBoolean | Iterable[Triple | Quad]) -> tuple[list[str], Iterable[Row]]:
    """Return the columns and rows of a result. ASK has the column `answer`, and a graph has a row for each triple."""
    if isinstance(results, QueryBoolean):
        return ["answer"], [[Literal(bool(results))]]
    if isinstance(results, QuerySolutions):
        columns = [variable.value for variable in results.variables]
        return columns, ([row[column] for column in columns] for row in results)
    return ["subject", "predicate", "object"], ([triple.subject, triple.predicate, triple.object] for triple in results)


def flat_rows(columns: list[str], rows: Iterable[Row]) -> Iterator[dict[str, str | float | bool | None]]:
    """Return each row as a JSON object. Numbers and booleans keep their type, and other terms become text."""
    return (dict(zip(columns, map(_json_value, row), strict=True)) for row in rows)


def flat_text(columns: list[str], rows: Iterable[Row], media_type: str) -> Iterator[str]:
    """Yield the rows piece by piece: as CSV for a spreadsheet, as JSON Lines, or as a JSON array."""
    if media_type == CSV:
        yield _csv_line(columns)
        yield from (_csv_line(map(spreadsheet_text, row)) for row in rows)
        return
    objects = (json.dumps(row, ensure_ascii=False) for row in flat_rows(columns, rows))
    if media_type == JSON_LINES:
        yield from (f"{text}\n" for text in objects)
    else:
        yield "["
        yield from ((",\n" if index else "") + text for index, text in enumerate(objects))
        yield "]\n"


def as_results_json(response: QueryResponse) -> str:
    with _parse_errors(response):
        return (_parse_results(response).serialize(format=QueryResultsFormat.JSON) or b"").decode()


def as_tsv(response: QueryResponse) -> str:
    """Return TSV with terms written as in Turtle (SPARQL 1.1 Query Results CSV and TSV Formats §4)."""
    columns, rows = parse_table(response)
    lines = [[f"?{column}" for column in columns]]
    lines += ([str(term or "") for term in row] for row in rows)
    return "".join("\t".join(line) + "\n" for line in lines)


def as_csv(response: QueryResponse) -> str:
    """Return CSV that is safe to open in a spreadsheet."""
    return "".join(flat_text(*parse_table(response), CSV))


def as_json_lines(response: QueryResponse) -> str:
    return "".join(flat_text(*parse_table(response), JSON_LINES))


def term_text(term: Term | Triple | None) -> str:
    """Return a term's text, without datatype or language. An unbound variable gives the empty string."""
    if term is None:
        return ""
    return str(term) if isinstance(term, BlankNode | Triple) else term.value


def spreadsheet_text(term: Term | Triple | None) -> str:
    """Return a term's text, with a leading apostrophe if a spreadsheet would run it as a formula."""
    text = term_text(term)
    return f"'{text}" if text.startswith(_FORMULA_STARTS) and _as_number(term) is None else text


def _as_number(term: Term | Triple | None) -> int | float | None:
    """Return the term's value if it is a finite number. The text is checked, because any text can have any datatype."""
    if not (isinstance(term, Literal) and term.datatype in _NUMBERS and _NUMERAL.fullmatch(term.value)):
        return None
    number = int(term.value) if term.value.lstrip("+-").isdigit() else float(term.value)
    return number if math.isfinite(number) else None


def _json_value(term: Term | Triple | None) -> str | float | bool | None:
    if isinstance(term, Literal) and term.datatype == XSD.boolean:
        return _BOOLEANS.get(term.value, term.value)
    if (number := _as_number(term)) is not None:
        return number
    return None if term is None else term_text(term)


def _csv_line(cells: Iterable[str]) -> str:
    output = io.StringIO()
    csv.writer(output).writerow(cells)
    return output.getvalue()


def _parse_results(response: QueryResponse) -> QuerySolutions | QueryBoolean:
    return parse_query_results(response.content, QueryResultsFormat.from_media_type(response.media_type))


@contextmanager
def _parse_errors(response: QueryResponse) -> Iterator[None]:
    try:
        yield
    except (SyntaxError, ValueError) as error:
        raise QueryError(f"the response, in {response.media_type}, is not a SPARQL result") from error
