"""Sends a query to a remote SPARQL endpoint."""

import warnings
from http.client import HTTPException
from urllib.error import HTTPError, URLError

from SPARQLWrapper import POST, SELECT, SPARQLWrapper
from SPARQLWrapper.SPARQLExceptions import SPARQLWrapperException

from ontoextract.common.safe_text import has_web_scheme
from ontoextract.errors import QueryError
from ontoextract.sparql.query_guard import refuse_updates
from ontoextract.sparql.query_types import QueryRequest, QueryResponse

_MAX_CAUSE_LENGTH = 300


def ask_endpoint(url: str, request: QueryRequest, timeout_seconds: float | None) -> QueryResponse:
    """Send the query by POST, and return the endpoint's response. Raise QueryError if that fails."""
    if not has_web_scheme(url):
        raise QueryError(f"{url}: an endpoint is an http(s) address")
    refuse_updates(request.query)
    client = SPARQLWrapper(url, agent="ontoextract")
    client.setMethod(POST)
    client.setOnlyConneg(True)
    client.addCustomHttpHeader("Accept", ", ".join(request.accept))
    # SPARQLWrapper guesses the form from keywords, and would take a comment that says "add" for an update.
    with warnings.catch_warnings(action="ignore"):
        client.setQuery(_with_prefixes(request))
    client.queryType = SELECT
    client.timeout = timeout_seconds  # type: ignore[assignment]  # setTimeout() would round it down
    try:
        with client.query().response as response:
            return QueryResponse(response.headers.get_content_type(), response.read())
    except (SPARQLWrapperException, OSError, HTTPException, ValueError) as error:
        raise QueryError(f"{url}: {_cause(error)[:_MAX_CAUSE_LENGTH]}") from error


def _with_prefixes(request: QueryRequest) -> str:
    """Return the query, preceded by declarations of the prefixes that it uses.

    They share its first line, so that line numbers in the endpoint's errors stay right. The query's own declarations
    come later, and override them.
    """
    used = {prefix: iri for prefix, iri in request.prefixes.items() if f"{prefix}:" in request.query}
    return "".join(f"PREFIX {prefix}: <{iri}> " for prefix, iri in used.items()) + request.query


def _cause(error: Exception) -> str:
    if isinstance(error, SPARQLWrapperException):
        body = str(error).partition("Response:")[2].strip()
        return body.removeprefix("b'").removeprefix('b"').rstrip("'\"").removesuffix("\\n") or error.msg
    if isinstance(error, HTTPError):
        return f"HTTP {error.code}: {error.read(_MAX_CAUSE_LENGTH).decode(errors='replace') or error.reason}"
    return f"no answer: {error.reason if isinstance(error, URLError) else error}"
