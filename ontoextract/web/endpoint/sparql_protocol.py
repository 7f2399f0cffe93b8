"""Reads the query operation of the SPARQL 1.1 Protocol (§2.1) from an HTTP request."""

from email.message import Message
from functools import lru_cache
from http import HTTPStatus
from urllib.parse import parse_qs

from starlette.requests import Request

from ontoextract.errors import QueryError
from ontoextract.sparql.query_guard import READ_ONLY
from ontoextract.sparql.query_types import FOR_GRAPHS, FOR_ROWS, KB, QueryLimits, QueryRequest
from ontoextract.web.negotiation import acceptable

Fields = dict[str, list[str]]

_FORM, _DIRECT, _UPDATE = "application/x-www-form-urlencoded", "application/sparql-query", "application/sparql-update"
_NOT_UTF8 = "the request is not in UTF-8"
_MOST_FIELDS = 10_000
"""They are read in the server's own process, where every other request waits."""


async def read_question(request: Request, prefixes: dict[str, str], limits: QueryLimits) -> QueryRequest:
    fields = address_fields(request, limits)
    if request.method == "POST":
        for name, values in (await _posted(request, limits)).items():
            fields.setdefault(name, []).extend(values)
    if "update" in fields:
        raise QueryError(READ_ONLY)
    if len(fields.get("query", ())) != 1:
        raise QueryError("give exactly one query, in the parameter 'query'")
    return QueryRequest(
        query=fields["query"][0].removeprefix("\ufeff"),
        accept=_accepted(",".join(request.headers.getlist("accept"))),
        prefixes=prefixes,
        default_graphs=_graphs(fields, "default-graph-uri"),
        named_graphs=_graphs(fields, "named-graph-uri"),
    )


def address_fields(request: Request, limits: QueryLimits) -> Fields:
    encoded = request.scope["query_string"]
    check_size(len(encoded), limits, HTTPStatus.REQUEST_URI_TOO_LONG)
    return _fields(encoded)


def check_size(size: int, limits: QueryLimits, status: HTTPStatus = HTTPStatus.REQUEST_ENTITY_TOO_LARGE) -> None:
    if size > limits.max_query_kb * KB:
        raise QueryError(f"the query is larger than {limits.max_query_kb} kB", status)


def _graphs(fields: Fields, name: str) -> tuple[str, ...]:
    """Each once, or Oxigraph would repeat its rows. A form sends a field that was left empty."""
    return tuple(dict.fromkeys(filter(None, fields.get(name, ()))))


@lru_cache(maxsize=64)
def _accepted(header: str) -> tuple[str, ...]:
    return acceptable(header, (*FOR_ROWS, *FOR_GRAPHS))


def _fields(encoded: bytes) -> Fields:
    try:
        return parse_qs(encoded.decode(), keep_blank_values=True, errors="strict", max_num_fields=_MOST_FIELDS)
    except UnicodeDecodeError:
        raise QueryError(_NOT_UTF8) from None
    except ValueError:
        raise QueryError(f"the request has more than {_MOST_FIELDS} parameters") from None


async def _posted(request: Request, limits: QueryLimits) -> Fields:
    media_type = _posted_type(request.headers.get("content-type", ""))
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        check_size(len(body), limits)
    try:
        return _fields(bytes(body)) if media_type == _FORM else {"query": [body.decode()]}
    except UnicodeDecodeError:
        raise QueryError(_NOT_UTF8) from None


@lru_cache(maxsize=16)
def _posted_type(content_type: str) -> str:
    header = Message()
    header["content-type"] = content_type
    media_type = header.get_content_type()
    if media_type == _UPDATE:
        raise QueryError(READ_ONLY)
    if media_type not in (_FORM, _DIRECT) or header.get_content_charset("utf-8") not in ("utf-8", "utf8"):
        raise QueryError(f"post {_FORM} or {_DIRECT}, in UTF-8", HTTPStatus.UNSUPPORTED_MEDIA_TYPE)
    return media_type
