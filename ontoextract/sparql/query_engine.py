"""Evaluates a query on a snapshot, in this process. A query can crash or hang it: `query_pool` guards against that."""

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
from ontoextract.sparql.query_guard import bad_syntax, refuse_service, refuse_updates
from ontoextract.sparql.query_results import flat_text, to_table
from ontoextract.sparql.query_types import FLAT, FOR_GRAPHS, FOR_ROWS, MB, QueryRequest, QueryResponse
from ontoextract.store.snapshots.pointer import Snapshot

_RDFLIB_DEFAULT = "urn:x-rdflib:default"
"""The IRI that an rdflib Dataset sends for the default graph. Taken literally, it would match nothing."""


def evaluate(request: QueryRequest, snapshot: Snapshot, max_result_mb: int | None = None) -> QueryResponse:
    """Run a query and serialise its result. Raise QueryError if it is refused, invalid, or gives too large a result."""
    base = snapshot.pointer.base
    refuse_updates(request.query)
    refuse_service(request.query, base, request.prefixes)
    output = _BoundedBuffer(max_result_mb)
    try:
        results = snapshot.graph.query(request.query, base_iri=base, prefixes=request.prefixes, **_dataset(request))
        media_type = _serialise(results, request, output)
    except SyntaxError as error:
        raise bad_syntax(request.query, base, request.prefixes) from error
    except (RuntimeError, ValueError) as error:
        raise QueryError(f"the query cannot be answered: {error}") from error
    return QueryResponse(media_type, output.getvalue())


class _BoundedBuffer(io.BytesIO):
    """Collects a result before any of it is sent, so that one over the limit is refused instead of cut short."""

    def __init__(self, max_mb: int | None) -> None:
        super().__init__()
        self._max_mb = max_mb

    def write(self, content: Any) -> int:
        if self._max_mb is not None and self.tell() + len(content) > self._max_mb * MB:
            message = f"the result is larger than {self._max_mb} MB: narrow the query, or page with LIMIT and OFFSET"
            raise QueryError(message, HTTPStatus.UNPROCESSABLE_ENTITY)
        return super().write(content)


def _serialise(
    results: QuerySolutions | QueryBoolean | QueryTriples, request: QueryRequest, output: _BoundedBuffer
) -> str:
    """Write the results in the best format that the request accepts, and return its media type."""
    if request.flat:
        media_type = _choose_media_type(request, FLAT)
        for text in flat_text(*to_table(results), media_type):
            output.write(text.encode())
    elif isinstance(results, QueryTriples):
        media_type = _choose_media_type(request, FOR_GRAPHS)
        results.serialize(output, RdfFormat.from_media_type(media_type))
    else:
        media_type = _choose_media_type(request, FOR_ROWS)
        results.serialize(output, QueryResultsFormat.from_media_type(media_type))
    return media_type


def _dataset(request: QueryRequest) -> dict[str, Any]:
    """Return the arguments for the request's dataset, which replaces the query's (SPARQL 1.1 Protocol §2.1.4)."""
    if request.default_graphs in ((), (_RDFLIB_DEFAULT,)) and not request.named_graphs:
        return {}
    default_graphs = [DefaultGraph() if iri == _RDFLIB_DEFAULT else NamedNode(iri) for iri in request.default_graphs]
    return {"default_graph": default_graphs, "named_graphs": [NamedNode(iri) for iri in request.named_graphs]}


def _choose_media_type(request: QueryRequest, suitable: tuple[str, ...]) -> str:
    for media_type in request.accept:
        if media_type in suitable:
            return media_type
    raise QueryError(f"this form of query is answered as {', '.join(suitable)}", HTTPStatus.NOT_ACCEPTABLE)
