"""`query`: answer a SPARQL query from a store or from a remote endpoint."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ontoextract.common.decoding import decode
from ontoextract.domain.domain import prefixes_of
from ontoextract.domain.stored_queries import StoredQuery, parse_query
from ontoextract.errors import UsageError
from ontoextract.sparql import query_lookup
from ontoextract.sparql.query_engine import evaluate
from ontoextract.sparql.query_pool import run_query
from ontoextract.sparql.query_results import flat_rows, parse_table, parse_triples
from ontoextract.sparql.query_types import N_TRIPLES, RESULTS_JSON, TURTLE, QueryRequest, QueryResponse
from ontoextract.sparql.town_parameter import find_town
from ontoextract.store.reader import open_snapshot
from ontoextract.store.store_domains import select_domains

if TYPE_CHECKING:
    from rdflib import Graph

_ROWS_OR_GRAPH = (RESULTS_JSON, N_TRIPLES, TURTLE)


@dataclass(frozen=True)
class QueryOutcome:
    """The response to a query, with the prefixes that shorten its IRIs."""

    response: QueryResponse
    prefixes: dict[str, str]


def list_queries(store: Path, domain: str | None = None) -> dict[str, StoredQuery]:
    """Return the stored queries by name. The store need not exist."""
    return query_lookup.stored_queries(select_domains(store, domain))


def query(
    store: Path,
    text: str | bytes,
    parameters: Mapping[str, str],
    *,
    domain: str | None = None,
    endpoint: str | None = None,
    timeout_seconds: float | None = None,
    isolate: bool = True,
    accept: tuple[str, ...] = _ROWS_OR_GRAPH,
    parameter_hint: str = "",
) -> QueryOutcome:
    """Answer a query, given as a stored query's name, a file's name, SPARQL text, or bytes from standard input.

    The query runs in a worker process that can be killed, unless `isolate` is false and there is no time limit.
    `parameter_hint` is what the user writes before a parameter's name, for the message about a missing one.
    """
    if timeout_seconds is not None and not timeout_seconds > 0:
        raise UsageError(f"the time limit cannot be {timeout_seconds}: give more than 0 seconds")
    domains = select_domains(store, domain)
    if isinstance(text, bytes):
        template = parse_query(decode(text))
    else:
        template = query_lookup.find_query(text, query_lookup.stored_queries(domains))
    request = QueryRequest(
        template.bind(parameters, datetime.now(UTC), parameter_hint, find_town=find_town), accept, prefixes_of(domains)
    )
    if endpoint:
        from ontoextract.sparql.remote_endpoint import ask_endpoint  # SPARQLWrapper is slow to import.

        return QueryOutcome(ask_endpoint(endpoint, request, timeout_seconds), request.prefixes)
    if isolate or timeout_seconds is not None:
        return QueryOutcome(run_query(store, request, timeout_seconds), request.prefixes)
    with open_snapshot(store) as snapshot:
        return QueryOutcome(evaluate(request, snapshot), request.prefixes)


def query_rows(
    store: Path, text: str, parameters: Mapping[str, object], domain: str | None, timeout_seconds: float | None
) -> list[dict[str, Any]]:
    """Return the result as flat rows of Python values. Without a time limit, the query runs in this process."""
    texts = {name: str(value) for name, value in parameters.items()}
    outcome = query(store, text, texts, domain=domain, timeout_seconds=timeout_seconds, isolate=False)
    return list(flat_rows(*parse_table(outcome.response)))


def query_graph(store: Path, text: str, timeout_seconds: float | None) -> "Graph":
    """Return the result of a CONSTRUCT or DESCRIBE query. Without a time limit, the query runs in this process."""
    from ontoextract.rdf.rdflib_bridge import to_graph  # rdflib is slow to import.

    outcome = query(store, text, {}, timeout_seconds=timeout_seconds, isolate=False, accept=(N_TRIPLES,))
    return to_graph(parse_triples(outcome.response), outcome.prefixes)
