"""The SPARQL endpoint, and the stored queries beside it."""

from collections.abc import Sequence
from http import HTTPStatus
from pathlib import Path

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from ontoextract.domain.domain import Domain, prefixes_of
from ontoextract.errors import QueryError
from ontoextract.sparql.query_pool import QueryPool
from ontoextract.sparql.query_types import FOR_GRAPHS, QueryLimits, QueryRequest, QueryResponse
from ontoextract.sparql.stored import stored_queries
from ontoextract.store.snapshots.pointer import read_pointer
from ontoextract.web.endpoint.query_route import VARY, ReadOnly, while_connected
from ontoextract.web.endpoint.sparql_protocol import check_size, read_question
from ontoextract.web.endpoint.stored_query_routes import FlatViews
from ontoextract.web.negotiation import preferred
from ontoextract.web.service import service_description

_HTML = "text/html"


class Endpoint:
    def __init__(self, store: Path, domains: Sequence[Domain], limits: QueryLimits) -> None:
        self.prefixes = prefixes_of(domains)
        self.queries = stored_queries(domains)
        self.routes = [
            Route("/sparql", ReadOnly(self._sparql, ("GET", "HEAD", "POST"))),
            *FlatViews(self.queries, self.prefixes, limits, self.ask, self._base).routes,
        ]
        self._store, self._limits = store, limits
        self._workers = QueryPool(store, limits)

    async def ask(self, question: QueryRequest, request: Request | None = None) -> QueryResponse:
        """Given the request, the query is stopped when its client goes away."""
        check_size(len(question.query.encode()), self._limits)
        answering = self._workers.run(question)
        return await (answering if request is None else while_connected(request, answering))

    def close(self) -> None:
        self._workers.close()

    async def _sparql(self, request: Request) -> Response:
        if request.method == "POST" or request.scope["query_string"]:
            answer = await self.ask(await read_question(request, self.prefixes, self._limits), request)
        elif (media_type := preferred(request.headers.getlist("accept"), (*FOR_GRAPHS, _HTML))) == _HTML:
            return RedirectResponse("query", HTTPStatus.SEE_OTHER, VARY)
        else:
            answer = service_description(self._base(), media_type)
        return Response(answer.content, media_type=answer.media_type, headers=VARY)

    def _base(self) -> str:
        """Read each time, since `rebuild` may change it."""
        if pointer := read_pointer(self._store):
            return pointer.base
        raise QueryError("the store cannot be read just now", HTTPStatus.SERVICE_UNAVAILABLE)
