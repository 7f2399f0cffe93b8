"""`/queries`: the stored queries as JSON or CSV, for those who know no SPARQL."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from http import HTTPStatus
from urllib.parse import quote

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from ontoextract.domain.stored_queries import StoredQuery
from ontoextract.errors import QueryError
from ontoextract.sparql.query_types import CSV, FLAT, JSON, JSON_LINES, QueryLimits, QueryRequest, QueryResponse
from ontoextract.sparql.town_parameter import find_town
from ontoextract.web.endpoint.query_route import ReadOnlyRoute, accept_header
from ontoextract.web.endpoint.sparql_protocol import url_parameters
from ontoextract.web.negotiation import VARY_ACCEPT, negotiate

_ROW_TYPE_BY_EXTENSION = {"json": JSON, "jsonl": JSON_LINES, "csv": CSV}


@dataclass(frozen=True)
class StoredQueryRoutes:
    """The routes that list the stored queries and run them."""

    queries: Mapping[str, StoredQuery]
    prefixes: dict[str, str]
    limits: QueryLimits
    run_query: Callable[[QueryRequest, Request], Awaitable[QueryResponse]]
    current_base: Callable[[], str]

    def routes(self) -> list[Route]:
        listings = [Route(path, ReadOnlyRoute(self._list)) for path in ("/queries", "/queries/", "/queries.json")]
        return [*listings, Route("/queries/{name:path}", ReadOnlyRoute(self._run))]

    async def _list(self, _request: Request) -> Response:
        base = self.current_base()
        return JSONResponse([_describe_query(name, query, base) for name, query in self.queries.items()])

    async def _run(self, request: Request) -> Response:
        name: str = request.path_params["name"]
        stem, _, extension = name.rpartition(".")
        if name in self.queries:
            query, media_type, headers = self.queries[name], negotiate(accept_header(request), FLAT), VARY_ACCEPT
        elif stem in self.queries and extension in _ROW_TYPE_BY_EXTENSION:
            query, media_type, headers = self.queries[stem], _ROW_TYPE_BY_EXTENSION[extension], {}
        else:
            names, extensions = ", ".join(self.queries) or "none", ", .".join(_ROW_TYPE_BY_EXTENSION)
            raise QueryError(f"no such stored query: there are {names}, each as .{extensions}", HTTPStatus.NOT_FOUND)
        text = query.bind(self._arguments(request), datetime.now(UTC), written_as="?", find_town=find_town)
        result = await self.run_query(QueryRequest(text, (media_type,), self.prefixes, flat=True), request)
        return Response(result.content, media_type=result.media_type, headers=headers)

    def _arguments(self, request: Request) -> dict[str, str]:
        """Return the values for a query's parameters. An empty one, as a blank field of a form sends, is not given."""
        arguments = {}
        for name, values in url_parameters(request, self.limits).items():
            if len(values) > 1:
                raise QueryError(f"the parameter '{name}' is given more than once")
            if values[0]:
                arguments[name] = values[0]
        return arguments


def _describe_query(name: str, query: StoredQuery, base: str) -> dict[str, object]:
    parameters = [
        {
            "name": parameter.name,
            "type": parameter.type,
            "required": parameter.default is None,
            "default": parameter.default,
            "help": parameter.help,
        }
        for parameter in query.parameters.values()
    ]
    return {"name": name, "summary": query.summary, "url": f"{base}queries/{quote(name)}", "parameters": parameters}
