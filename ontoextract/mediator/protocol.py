"""Reads the query operation of the SPARQL 1.1 Protocol (§2.1) from an HTTP request."""

from email.message import Message
from http import HTTPStatus
from urllib.parse import parse_qs

from starlette.requests import Request

from ontoextract.mediator.errors import QueryError
from ontoextract.mediator.guard import READ_ONLY
from ontoextract.mediator.negotiation import acceptable
from ontoextract.mediator.question import FOR_GRAPHS, FOR_ROWS, Question

MAX_QUERY_BYTES = 1_000_000
_FORM, _DIRECT, _UPDATE = "application/x-www-form-urlencoded", "application/sparql-query", "application/sparql-update"


async def read_question(request: Request, prefixes: dict[str, str]) -> Question:
    try:
        fields = _fields(request.scope["query_string"])
        if request.method == "POST":
            for name, values in (await _posted(request)).items():
                fields.setdefault(name, []).extend(values)
    except UnicodeDecodeError:
        raise QueryError("the request is not in UTF-8") from None
    if "update" in fields:
        raise QueryError(READ_ONLY)
    if len(fields.get("query", ())) != 1:
        raise QueryError("give exactly one query, in the parameter 'query'")
    return Question(
        query=fields["query"][0].removeprefix("\ufeff"),
        accept=acceptable(",".join(request.headers.getlist("accept")), (*FOR_ROWS, *FOR_GRAPHS)),
        prefixes=prefixes,
        default_graphs=tuple(filter(None, fields.get("default-graph-uri", ()))),
        named_graphs=tuple(filter(None, fields.get("named-graph-uri", ()))),
    )


def _fields(encoded: bytes) -> dict[str, list[str]]:
    return parse_qs(encoded.decode(), keep_blank_values=True, errors="strict")


async def _posted(request: Request) -> dict[str, list[str]]:
    header = Message()
    header["content-type"] = request.headers.get("content-type", "")
    media_type = header.get_content_type()
    if media_type == _UPDATE:
        raise QueryError(READ_ONLY)
    if media_type not in (_FORM, _DIRECT) or header.get_content_charset("utf-8") != "utf-8":
        raise QueryError(f"post {_FORM} or {_DIRECT}, in UTF-8", HTTPStatus.UNSUPPORTED_MEDIA_TYPE)
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_QUERY_BYTES:
            raise QueryError(f"a query may have {MAX_QUERY_BYTES} bytes at most", HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
    return _fields(bytes(body)) if media_type == _FORM else {"query": [body.decode()]}
