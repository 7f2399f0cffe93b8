"""`/sparql`: the read-only SPARQL endpoint, with its service description."""

from collections.abc import Sequence
from http import HTTPStatus
from pathlib import Path

from pyoxigraph import NamedNode, RdfFormat, Triple, serialize
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from ontoextract.domain.domain import Domain, prefixes_of
from ontoextract.errors import QueryError
from ontoextract.rdf.namespaces import RDF, Namespace
from ontoextract.sparql.query_lookup import stored_queries
from ontoextract.sparql.query_pool import QueryPool
from ontoextract.sparql.query_types import FOR_GRAPHS, QueryLimits, QueryRequest, QueryResponse
from ontoextract.store.snapshots.pointer import read_pointer
from ontoextract.web.endpoint.query_route import ReadOnlyRoute, accept_header, cancel_on_disconnect
from ontoextract.web.endpoint.sparql_protocol import check_query_size, parse_query_request
from ontoextract.web.endpoint.stored_query_routes import StoredQueryRoutes
from ontoextract.web.negotiation import HTML, VARY_ACCEPT, negotiate

STORE_UNAVAILABLE = "the store cannot be read at the moment: try again later"
_SD = Namespace("http://www.w3.org/ns/sparql-service-description#")
_FORMATS = Namespace("http://www.w3.org/ns/formats/")
_RESULT_FORMATS = (
    "SPARQL_Results_JSON",
    "SPARQL_Results_XML",
    "SPARQL_Results_CSV",
    "SPARQL_Results_TSV",
    "Turtle",
    "N-Triples",
    "JSON-LD",
    "RDF_XML",
    "N-Quads",
    "TriG",
)


class SparqlEndpoint:
    """Runs queries on a store's newest snapshot, in worker processes and within limits. Close it to stop them.

    It shares the query engine with `services.query`, but must not call that: it takes a query's text for the name of
    a local file if there is one, and starts a worker for each query.
    """

    def __init__(self, store: Path, domains: Sequence[Domain], limits: QueryLimits) -> None:
        self.prefixes = prefixes_of(domains)
        self.queries = stored_queries(domains)
        self._store = store
        self.limits = limits
        self._pool = QueryPool(store, limits)

    def routes(self) -> list[Route]:
        """Return the routes for `/sparql` and `/queries`."""
        stored = StoredQueryRoutes(self.queries, self.prefixes, self.limits, self.run_query, self._current_base)
        return [Route("/sparql", ReadOnlyRoute(self._respond, ("GET", "HEAD", "POST"))), *stored.routes()]

    async def run_query(self, query: QueryRequest, request: Request) -> QueryResponse:
        """Run a query, and stop it if the client of `request` leaves."""
        check_query_size(len(query.query.encode()), self.limits)
        return await cancel_on_disconnect(request, self._pool.run(query))

    def close(self) -> None:
        self._pool.close()

    async def _respond(self, request: Request) -> Response:
        if request.method == "POST" or request.scope["query_string"]:
            result = await self.run_query(await parse_query_request(request, self.prefixes, self.limits), request)
            return Response(result.content, media_type=result.media_type, headers=VARY_ACCEPT)
        media_type = negotiate(accept_header(request), (*FOR_GRAPHS, HTML))
        if media_type == HTML:
            return RedirectResponse("query", HTTPStatus.SEE_OTHER, VARY_ACCEPT)
        description = _describe_service(self._current_base(), media_type)
        return Response(description, media_type=media_type, headers=VARY_ACCEPT)

    def _current_base(self) -> str:
        # It is read every time, because `rebuild` may change it.
        if pointer := read_pointer(self._store):
            return pointer.base
        raise QueryError(STORE_UNAVAILABLE, HTTPStatus.SERVICE_UNAVAILABLE)


def _describe_service(base: str, media_type: str) -> bytes | None:
    """Return the SPARQL 1.1 Service Description.

    It lists no `sd:feature`: nothing is fetched or federated, and the default graph is not a union of the named ones.
    """
    endpoint = NamedNode(f"{base}sparql")
    service, dataset, graph = (NamedNode(f"{endpoint.value}#{name}") for name in ("service", "dataset", "graph"))
    triples = [
        Triple(service, RDF.type, _SD.Service),
        Triple(service, _SD.endpoint, endpoint),
        Triple(service, _SD.supportedLanguage, _SD.SPARQL11Query),
        *(Triple(service, _SD.resultFormat, _FORMATS[name]) for name in _RESULT_FORMATS),
        Triple(service, _SD.defaultEntailmentRegime, NamedNode("http://www.w3.org/ns/entailment/Simple")),
        Triple(service, _SD.defaultDataset, dataset),
        Triple(dataset, RDF.type, _SD.Dataset),
        Triple(dataset, _SD.defaultGraph, graph),
        Triple(graph, RDF.type, _SD.Graph),
    ]
    prefixes = {"sd": str(_SD), "formats": str(_FORMATS)}
    return serialize(triples, format=RdfFormat.from_media_type(media_type), prefixes=prefixes)
