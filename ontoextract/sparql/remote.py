"""Asks someone else's SPARQL endpoint."""

import warnings
from http.client import HTTPException
from urllib.error import HTTPError, URLError

from SPARQLWrapper import POST, SELECT, SPARQLWrapper
from SPARQLWrapper.SPARQLExceptions import SPARQLWrapperException

from ontoextract.common.safe_text import has_web_scheme
from ontoextract.errors import QueryError
from ontoextract.sparql.guard import refuse_updates
from ontoextract.sparql.question import Answer, Question

_LONGEST_CAUSE = 300


def ask_endpoint(url: str, question: Question, timeout_seconds: float | None) -> Answer:
    if not has_web_scheme(url):
        raise QueryError(f"{url}: an endpoint is an http(s) address")
    refuse_updates(question.query)
    client = SPARQLWrapper(url, agent="ontoextract")
    client.setMethod(POST)
    client.setOnlyConneg(True)
    client.addCustomHttpHeader("Accept", ", ".join(question.accept))
    # SPARQLWrapper guesses the form from keywords, and would take a comment that says "add" for an update.
    with warnings.catch_warnings(action="ignore"):
        client.setQuery(_with_prefixes(question))
    client.queryType = SELECT
    client.timeout = timeout_seconds  # type: ignore[assignment]  # setTimeout() would round it down
    try:
        with client.query().response as response:
            return Answer(response.headers.get_content_type(), response.read())
    except (SPARQLWrapperException, OSError, HTTPException, ValueError) as error:
        raise QueryError(f"{url}: {_cause(error)[:_LONGEST_CAUSE]}") from error


def _with_prefixes(question: Question) -> str:
    """On the query's first line, so that the endpoint's line numbers stay true. The query's own come later, and win."""
    used = {prefix: iri for prefix, iri in question.prefixes.items() if f"{prefix}:" in question.query}
    return "".join(f"PREFIX {prefix}: <{iri}> " for prefix, iri in used.items()) + question.query


def _cause(error: Exception) -> str:
    if isinstance(error, SPARQLWrapperException):
        said = str(error).partition("Response:")[2].strip()
        return said.removeprefix("b'").removeprefix('b"').rstrip("'\"").removesuffix("\\n") or error.msg
    if isinstance(error, HTTPError):
        return f"HTTP {error.code}: {error.read(_LONGEST_CAUSE).decode(errors='replace') or error.reason}"
    return f"no answer: {error.reason if isinstance(error, URLError) else error}"
