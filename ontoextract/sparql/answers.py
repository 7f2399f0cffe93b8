"""Reads an answer again, to show it in another form."""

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
from ontoextract.sparql.question import CSV, FOR_GRAPHS, JSON_LINES, Answer

Row = list[Term | Triple | None]
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_NUMBERS = (XSD.integer, XSD.decimal, XSD.double, XSD.float)
_NUMERAL = re.compile(r"[+-]?(\d{1,300}(\.\d*)?|\.\d+)([eE][+-]?\d+)?", re.ASCII)
_TRUTHS = {"true": True, "1": True, "false": False, "0": False}


def is_graph(answer: Answer) -> bool:
    return answer.media_type in FOR_GRAPHS


def triples_of(answer: Answer) -> list[Quad]:
    with _reading(answer):
        return list(parse(answer.content, RdfFormat.from_media_type(answer.media_type)))


def rows_of(answer: Answer) -> tuple[list[str], list[Row]]:
    """Any answer as columns and rows."""
    with _reading(answer):
        columns, rows = table_of(triples_of(answer) if is_graph(answer) else _results(answer))
        return columns, list(rows)


def table_of(results: QuerySolutions | QueryBoolean | Iterable[Triple | Quad]) -> tuple[list[str], Iterable[Row]]:
    if isinstance(results, QueryBoolean):
        return ["answer"], [[Literal(bool(results))]]
    if isinstance(results, QuerySolutions):
        columns = [variable.value for variable in results.variables]
        return columns, ([row[column] for column in columns] for row in results)
    return ["subject", "predicate", "object"], ([it.subject, it.predicate, it.object] for it in results)


def flat_rows(columns: list[str], rows: Iterable[Row]) -> Iterator[dict[str, str | float | bool | None]]:
    return (dict(zip(columns, map(_json_value, row), strict=True)) for row in rows)


def flat_text(columns: list[str], rows: Iterable[Row], media_type: str) -> Iterator[str]:
    """Piece by piece: CSV for a spreadsheet, or one JSON object a row, in an array or on lines."""
    if media_type == CSV:
        yield _csv_line(columns)
        yield from (_csv_line(map(inert, row)) for row in rows)
        return
    objects = (json.dumps(row, ensure_ascii=False) for row in flat_rows(columns, rows))
    if media_type == JSON_LINES:
        yield from (f"{text}\n" for text in objects)
    else:
        yield "["
        yield from ((",\n" if index else "") + text for index, text in enumerate(objects))
        yield "]\n"


def as_results_json(answer: Answer) -> str:
    with _reading(answer):
        return (_results(answer).serialize(format=QueryResultsFormat.JSON) or b"").decode()


def as_tsv(answer: Answer) -> str:
    """SPARQL 1.1 Query Results CSV and TSV Formats §4: terms as in Turtle."""
    columns, rows = rows_of(answer)
    lines = [[f"?{column}" for column in columns], *([str(term or "") for term in row] for row in rows)]
    return "".join("\t".join(line) + "\n" for line in lines)


def as_csv(answer: Answer) -> str:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    return "".join(flat_text(*rows_of(answer), CSV))


def as_json_lines(answer: Answer) -> str:
    return "".join(flat_text(*rows_of(answer), JSON_LINES))


def plain(term: Term | Triple | None) -> str:
    if term is None:
        return ""
    return str(term) if isinstance(term, BlankNode | Triple) else term.value


def inert(term: Term | Triple | None) -> str:
    text = plain(term)
    return f"'{text}" if text.startswith(_FORMULA_STARTS) and _number(term) is None else text


def _number(term: Term | Triple | None) -> int | float | None:
    """A datatype alone proves nothing: any text can be typed as an integer."""
    if not (isinstance(term, Literal) and term.datatype in _NUMBERS and _NUMERAL.fullmatch(term.value)):
        return None
    number = int(term.value) if term.value.lstrip("+-").isdigit() else float(term.value)
    return number if math.isfinite(number) else None


def _json_value(term: Term | Triple | None) -> str | float | bool | None:
    if isinstance(term, Literal) and term.datatype == XSD.boolean:
        return _TRUTHS.get(term.value, term.value)
    if (number := _number(term)) is not None:
        return number
    return None if term is None else plain(term)


def _csv_line(cells: Iterable[str]) -> str:
    output = io.StringIO()
    csv.writer(output).writerow(cells)
    return output.getvalue()


def _results(answer: Answer) -> QuerySolutions | QueryBoolean:
    return parse_query_results(answer.content, QueryResultsFormat.from_media_type(answer.media_type))


@contextmanager
def _reading(answer: Answer) -> Iterator[None]:
    try:
        yield
    except (SyntaxError, ValueError) as error:
        raise QueryError(f"the answer, in {answer.media_type}, is not a SPARQL result") from error
