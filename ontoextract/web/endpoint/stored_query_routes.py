"""The stored queries over HTTP, for those who know no SPARQL."""

from collections.abc import Awaitable, Callable, Mapping
from datetime import date
from http import HTTPStatus
from urllib.parse import quote

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from ontoextract.domain.stored_queries import StoredQuery
from ontoextract.errors import QueryError
from ontoextract.sparql.query_types import CSV, FLAT, JSON, JSON_LINES, QueryLimits, QueryRequest, QueryResponse
from ontoextract.web.endpoint.query_route import VARY, ReadOnly
from ontoextract.web.endpoint.sparql_protocol import address_fields
from ontoextract.web.negotiation import preferred

_BY_EXTENSION = {"json": JSON, "jsonl": JSON_LINES, "csv": CSV}


class FlatViews:
    def __init__(
        self,
        queries: Mapping[str, StoredQuery],
        prefixes: dict[str, str],
        limits: QueryLimits,
        ask: Callable[[QueryRequest, Request], Awaitable[QueryResponse]],
        base: Callable[[], str],
    ) -> None:
        self._queries, self._prefixes, self._limits, self._ask, self._base = queries, prefixes, limits, ask, base
        self.routes = [
            *(Route(path, ReadOnly(self._list)) for path in ("/queries", "/queries/", "/queries.json")),
            Route("/queries/{name:path}", ReadOnly(self._rows)),
        ]

    async def _list(self, _request: Request) -> Response:
        base = self._base()
        return JSONResponse([_described(name, query, base) for name, query in self._queries.items()])

    async def _rows(self, request: Request) -> Response:
        name: str = request.path_params["name"]
        stem, _, extension = name.rpartition(".")
        if name in self._queries:
            media_type, headers = preferred(request.headers.getlist("accept"), FLAT), VARY
        elif stem in self._queries and extension in _BY_EXTENSION:
            name, media_type, headers = stem, _BY_EXTENSION[extension], {}
        else:
            known = f"there are {', '.join(self._queries) or 'none'}, each as .{', .'.join(_BY_EXTENSION)}"
            raise QueryError(f"no such stored query: {known}", HTTPStatus.NOT_FOUND)
        text = self._queries[name].bind(self._values(request), date.today(), written_as="?")
        answer = await self._ask(QueryRequest(text, (media_type,), self._prefixes, flat=True), request)
        return Response(answer.content, media_type=answer.media_type, headers=headers)

    def _values(self, request: Request) -> dict[str, str]:
        """A form's field that was left empty gives no value."""
        fields = address_fields(request, self._limits)
        for name in (name for name, values in fields.items() if len(values) > 1):
            raise QueryError(f"the parameter '{name}' is given more than once")
        return {name: value for name, (value,) in fields.items() if value}


def _described(name: str, query: StoredQuery, base: str) -> dict[str, object]:
    parameters = [
        {"name": it.name, "type": it.type, "required": it.default is None, "default": it.default, "help": it.help}
        for it in query.parameters.values()
    ]
    return {"name": name, "summary": query.summary, "url": f"{base}queries/{quote(name)}", "parameters": parameters}
