"""Answers a question from a snapshot. A query can crash or hang its process, so this runs only in a worker."""

import io
from http import HTTPStatus
from typing import Any

from pyoxigraph import NamedNode, QueryResultsFormat, QueryTriples, RdfFormat

from ontoextract.mediator.errors import QueryError
from ontoextract.mediator.guard import bad_syntax, refuse_service, refuse_updates
from ontoextract.mediator.question import FOR_GRAPHS, FOR_ROWS, Answer, Question
from ontoextract.store.reader import Snapshot


def evaluate(question: Question, snapshot: Snapshot) -> Answer:
    base = snapshot.pointer.base
    refuse_updates(question.query)
    refuse_service(question.query, base, question.prefixes)
    output = io.BytesIO()
    try:
        results = snapshot.graph.query(question.query, base_iri=base, prefixes=question.prefixes, **_dataset(question))
        if isinstance(results, QueryTriples):
            media_type = _choose(question, FOR_GRAPHS)
            results.serialize(output, RdfFormat.from_media_type(media_type))
        else:
            media_type = _choose(question, FOR_ROWS)
            results.serialize(output, QueryResultsFormat.from_media_type(media_type))
    except SyntaxError as error:
        raise bad_syntax(error) from error
    except (RuntimeError, ValueError) as error:
        raise QueryError(f"the query cannot be answered: {error}") from error
    return Answer(media_type, output.getvalue())


def _dataset(question: Question) -> dict[str, Any]:
    """A dataset in the request replaces the whole of the query's (SPARQL 1.1 Protocol §2.1.4)."""
    if not question.default_graphs and not question.named_graphs:
        return {}
    return {
        "default_graph": [NamedNode(iri) for iri in question.default_graphs],
        "named_graphs": [NamedNode(iri) for iri in question.named_graphs],
    }


def _choose(question: Question, fitting: tuple[str, ...]) -> str:
    for media_type in question.accept:
        if media_type in fitting:
            return media_type
    raise QueryError(f"this form of query is answered as {', '.join(fitting)}", HTTPStatus.NOT_ACCEPTABLE)
