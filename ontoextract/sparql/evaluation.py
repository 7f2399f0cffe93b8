"""Answers a question from a snapshot. A query can crash or hang its process, so this runs only in a worker."""

import io
from http import HTTPStatus
from typing import Any

from pyoxigraph import (
    DefaultGraph,
    NamedNode,
    QueryBoolean,
    QueryResultsFormat,
    QuerySolutions,
    QueryTriples,
    RdfFormat,
)

from ontoextract.errors import QueryError
from ontoextract.sparql.answers import flat_text, table_of
from ontoextract.sparql.guard import bad_syntax, refuse_service, refuse_updates
from ontoextract.sparql.limits import MB
from ontoextract.sparql.question import FLAT, FOR_GRAPHS, FOR_ROWS, Answer, Question
from ontoextract.store.reader import Snapshot

_RDFLIB_DEFAULT = "urn:x-rdflib:default"
"""What an rdflib Dataset sends when it means the default graph. Taken at its word, it would find nothing."""


def evaluate(question: Question, snapshot: Snapshot, max_result_mb: int | None = None) -> Answer:
    base = snapshot.pointer.base
    refuse_updates(question.query)
    refuse_service(question.query, base, question.prefixes)
    output = _Output(max_result_mb)
    try:
        results = snapshot.graph.query(question.query, base_iri=base, prefixes=question.prefixes, **_dataset(question))
        media_type = _write(results, question, output)
    except SyntaxError as error:
        raise bad_syntax(error) from error
    except (RuntimeError, ValueError) as error:
        raise QueryError(f"the query cannot be answered: {error}") from error
    return Answer(media_type, output.getvalue())


class _Output(io.BytesIO):
    """Nothing is sent until all is written, so a result is whole or it is refused."""

    def __init__(self, max_mb: int | None) -> None:
        super().__init__()
        self._max_mb = max_mb

    def write(self, content: Any) -> int:
        if self._max_mb is not None and self.tell() + len(content) > self._max_mb * MB:
            too_large = f"the result is larger than {self._max_mb} MB: ask for less, or for parts with LIMIT and OFFSET"
            raise QueryError(too_large, HTTPStatus.UNPROCESSABLE_ENTITY)
        return super().write(content)


def _write(results: QuerySolutions | QueryBoolean | QueryTriples, question: Question, output: _Output) -> str:
    if question.flat:
        media_type = _choose(question, FLAT)
        for text in flat_text(*table_of(results), media_type):
            output.write(text.encode())
    elif isinstance(results, QueryTriples):
        media_type = _choose(question, FOR_GRAPHS)
        results.serialize(output, RdfFormat.from_media_type(media_type))
    else:
        media_type = _choose(question, FOR_ROWS)
        results.serialize(output, QueryResultsFormat.from_media_type(media_type))
    return media_type


def _dataset(question: Question) -> dict[str, Any]:
    """A dataset in the request replaces the whole of the query's (SPARQL 1.1 Protocol §2.1.4)."""
    if question.default_graphs in ((), (_RDFLIB_DEFAULT,)) and not question.named_graphs:
        return {}
    return {
        "default_graph": [DefaultGraph() if it == _RDFLIB_DEFAULT else NamedNode(it) for it in question.default_graphs],
        "named_graphs": [NamedNode(iri) for iri in question.named_graphs],
    }


def _choose(question: Question, fitting: tuple[str, ...]) -> str:
    for media_type in question.accept:
        if media_type in fitting:
            return media_type
    raise QueryError(f"this form of query is answered as {', '.join(fitting)}", HTTPStatus.NOT_ACCEPTABLE)
