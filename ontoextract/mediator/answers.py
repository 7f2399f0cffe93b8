"""Reads an answer again, to show it in another form."""

import csv
import io
from collections.abc import Iterator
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

from ontoextract.knowledge.turtle import Term
from ontoextract.mediator.errors import QueryError
from ontoextract.mediator.question import FOR_GRAPHS, Answer
from ontoextract.vocabulary import XSD

Row = list[Term | Triple | None]
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_NUMBERS = (XSD.integer, XSD.decimal, XSD.double)


def is_graph(answer: Answer) -> bool:
    return answer.media_type in FOR_GRAPHS


def triples_of(answer: Answer) -> list[Quad]:
    with _reading(answer):
        return list(parse(answer.content, RdfFormat.from_media_type(answer.media_type)))


def rows_of(answer: Answer) -> tuple[list[str], list[Row]]:
    """Any answer as columns and rows."""
    if is_graph(answer):
        return ["subject", "predicate", "object"], [[it.subject, it.predicate, it.object] for it in triples_of(answer)]
    with _reading(answer):
        results = _results(answer)
        if isinstance(results, QueryBoolean):
            return ["answer"], [[Literal(bool(results))]]
        columns = [variable.value for variable in results.variables]
        return columns, [[row[column] for column in columns] for row in results]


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
    columns, rows = rows_of(answer)
    output = io.StringIO()
    csv.writer(output).writerows([columns, *([_inert(term) for term in row] for row in rows)])
    return output.getvalue()


def plain(term: Term | Triple | None) -> str:
    if term is None:
        return ""
    return str(term) if isinstance(term, BlankNode | Triple) else term.value


def _inert(term: Term | Triple | None) -> str:
    text = plain(term)
    is_number = isinstance(term, Literal) and term.datatype in _NUMBERS
    return f"'{text}" if text.startswith(_FORMULA_STARTS) and not is_number else text


def _results(answer: Answer) -> QuerySolutions | QueryBoolean:
    return parse_query_results(answer.content, QueryResultsFormat.from_media_type(answer.media_type))


@contextmanager
def _reading(answer: Answer) -> Iterator[None]:
    try:
        yield
    except (SyntaxError, ValueError) as error:
        raise QueryError(f"the answer, in {answer.media_type}, is not a SPARQL result") from error
