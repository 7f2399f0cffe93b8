"""Parses the query operation of the SPARQL 1.1 Protocol (§2.1) from an HTTP request."""

from email.message import Message
from functools import lru_cache
from http import HTTPStatus
from urllib.parse import parse_qs

from starlette.requests import Request

from ontoextract.errors import QueryError
from ontoextract.sparql.query_guard import READ_ONLY
from ontoextract.sparql.query_types import FOR_GRAPHS, FOR_ROWS, KB, QueryLimits, QueryRequest
from ontoextract.web.endpoint.query_route import accept_header
from ontoextract.web.negotiation import acceptable_types

FormParameters = dict[str, list[str]]

_FORM_TYPE = "application/x-www-form-urlencoded"
_QUERY_TYPE = "application/sparql-query"
_UPDATE_TYPE = "application/sparql-update"
_NOT_UTF8 = "the request is not valid UTF-8"
_MAX_PARAMETERS = 10_000
"""Parameters are parsed in the server's own process, so every other request waits meanwhile."""


async def parse_query_request(request: Request, prefixes: dict[str, str], limits: QueryLimits) -> QueryRequest:
    """Return the query of a GET or POST request, or raise a `QueryError` with the status that fits."""
    parameters = url_parameters(request, limits)
    if request.method == "POST":
        for name, values in (await body_parameters(request, limits)).items():
            parameters.setdefault(name, []).extend(values)
    if "update" in parameters:
        raise QueryError(READ_ONLY)
    if len(parameters.get("query", ())) != 1:
        raise QueryError("give exactly one query, in the parameter 'query'")
    return QueryRequest(
        query=parameters["query"][0].removeprefix("\ufeff"),
        accept=_acceptable_result_types(accept_header(request)),
        prefixes=prefixes,
        default_graphs=_graph_iris(parameters, "default-graph-uri"),
        named_graphs=_graph_iris(parameters, "named-graph-uri"),
    )


def url_parameters(request: Request, limits: QueryLimits) -> FormParameters:
    """Parse the URL's query string. Unlike Starlette's parser, this refuses bytes that are not UTF-8."""
    encoded = request.scope["query_string"]
    check_query_size(len(encoded), limits, HTTPStatus.REQUEST_URI_TOO_LONG)
    return _parse_form(encoded)


def check_query_size(size: int, limits: QueryLimits, status: HTTPStatus = HTTPStatus.REQUEST_ENTITY_TOO_LARGE) -> None:
    """Raise a `QueryError` if a size in bytes is over the limit."""
    if size > limits.max_query_kb * KB:
        raise QueryError(f"the query is larger than {limits.max_query_kb} kB", status)


def _graph_iris(parameters: FormParameters, name: str) -> tuple[str, ...]:
    # Oxigraph would repeat the rows of a graph that is named twice. Empty values come from blank fields of a form.
    return tuple(dict.fromkeys(filter(None, parameters.get(name, ()))))


@lru_cache(maxsize=64)
def _acceptable_result_types(accept: str) -> tuple[str, ...]:
    return acceptable_types(accept, (*FOR_ROWS, *FOR_GRAPHS))


def _parse_form(encoded: bytes) -> FormParameters:
    try:
        return parse_qs(encoded.decode(), keep_blank_values=True, errors="strict", max_num_fields=_MAX_PARAMETERS)
    except UnicodeDecodeError:
        raise QueryError(_NOT_UTF8) from None
    except ValueError:
        raise QueryError(f"the request has more than {_MAX_PARAMETERS} parameters") from None


async def body_parameters(request: Request, limits: QueryLimits, growth: int = 1) -> FormParameters:
    """Parse the body of a POST, which may be `growth` times as large as a query."""
    media_type = _body_media_type(request.headers.get("content-type", ""))
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        check_query_size(len(body) // growth, limits)
    if media_type == _FORM_TYPE:
        return _parse_form(bytes(body))
    try:
        return {"query": [body.decode()]}
    except UnicodeDecodeError:
        raise QueryError(_NOT_UTF8) from None


@lru_cache(maxsize=16)
def _body_media_type(content_type: str) -> str:
    """Return the media type that a Content-Type header names, or raise if it is not one that carries a query."""
    header = Message()
    header["content-type"] = content_type
    media_type = header.get_content_type()
    if media_type == _UPDATE_TYPE:
        raise QueryError(READ_ONLY)
    if media_type not in (_FORM_TYPE, _QUERY_TYPE) or header.get_content_charset("utf-8") not in ("utf-8", "utf8"):
        message = f"unsupported content type: send {_FORM_TYPE} or {_QUERY_TYPE}, in UTF-8"
        raise QueryError(message, HTTPStatus.UNSUPPORTED_MEDIA_TYPE)
    return media_type
