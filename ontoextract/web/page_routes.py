"""Serves a site's pages over HTTP, and adds the one page that needs the endpoint: the query form."""

import re
import sys
from hashlib import sha256
from http import HTTPStatus

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import Route

from ontoextract.errors import OntoextractError, QueryError, StoreError
from ontoextract.web.endpoint.query_route import accept_header
from ontoextract.web.endpoint.sparql_endpoint import STORE_UNAVAILABLE, SparqlEndpoint
from ontoextract.web.event_pages.event_site import create_site
from ontoextract.web.negotiation import VARY_ACCEPT
from ontoextract.web.pages.rendering import PageRequest, PageResponse
from ontoextract.web.pages.site import Site, SiteOptions
from ontoextract.web.pages.site_data import SiteData
from ontoextract.web.pages.unnamed_file import UnnamedFile
from ontoextract.web.query_page.query_page import QueryPage

_ETAG_LENGTH = 24
_BYTE_RANGE = re.compile(r"bytes=([0-9]{1,18})-([0-9]{0,18})")


class PageRoutes:
    """The routes of a site. They switch to each new snapshot of the store as it appears."""

    def __init__(self, data: SiteData, options: SiteOptions, endpoint: SparqlEndpoint) -> None:
        self._site = create_site(data, options)
        self._query_page = QueryPage(endpoint)

    def routes(self) -> list[Route]:
        """Return the routes. The last one matches every path."""
        return [Route("/query", self._query, methods=["GET", "POST"]), Route("/{path:path}", self._page)]

    def base_path(self) -> str:
        """Return the path of the store's base, such as `/events/`."""
        return "/" + self._site.data.base.split("/", 3)[3]

    def _current_site(self) -> Site:
        site = self._site
        try:
            data = site.data.latest()
        except (OntoextractError, OSError):
            # The original message would show a local path.
            raise QueryError(STORE_UNAVAILABLE, HTTPStatus.SERVICE_UNAVAILABLE) from None
        if data is not site.data:
            site = self._site = create_site(data, site.options)
        return site

    def _page(self, request: Request) -> Response:
        site = self._current_site()
        try:
            page = site.respond(_page_request(request, request.path_params["path"]))
        except (StoreError, OSError) as error:
            print(f"a page cannot be served: {error}", file=sys.stderr)  # The client must not see the local path.
            raise QueryError(STORE_UNAVAILABLE, HTTPStatus.SERVICE_UNAVAILABLE) from None
        return _http_response(page, request, site)

    async def _query(self, request: Request) -> Response:
        site = await run_in_threadpool(self._current_site)
        response = await self._query_page.respond(request, site)
        return response if isinstance(response, Response) else _http_response(response, request, site)


def _page_request(request: Request, path: str) -> PageRequest:
    return PageRequest(path, dict(request.query_params), accept_header(request))


def _http_response(page: PageResponse, request: Request, site: Site) -> Response:
    """Add the caching headers to a site's response, and return 304 if the client's copy is current."""
    # Even a permanent redirect must be revalidated, because a merge can be undone.
    headers = {**VARY_ACCEPT, "Cache-Control": "no-cache"}
    if page.location:
        headers["Location"] = page.location
    if page.status == HTTPStatus.OK:
        headers["ETag"] = _etag(page, site)
        client_tags = {tag.strip().removeprefix("W/") for tag in request.headers.get("if-none-match", "").split(",")}
        if client_tags & {headers["ETag"], "*"}:
            return Response(status_code=HTTPStatus.NOT_MODIFIED, headers=headers)
    if isinstance(page.content, UnnamedFile):
        return _file_response(page.content, page.media_type, headers, request)
    return Response(page.content, page.status, headers, page.media_type)


def _file_response(file: UnnamedFile, media_type: str, headers: dict[str, str], request: Request) -> Response:
    """Send a file, or the one range with which a client resumes its download (RFC 9110, §14)."""
    status, start, end = HTTPStatus.OK, 0, file.size
    wanted = _BYTE_RANGE.fullmatch(request.headers.get("range", ""))
    if wanted and request.headers.get("if-range", headers["ETag"]) == headers["ETag"]:
        status, start, end = HTTPStatus.PARTIAL_CONTENT, int(wanted[1]), min(int(wanted[2] or end) + 1, end)
        if start >= end:
            return Response(None, HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE, {"Content-Range": f"bytes */{file.size}"})
        headers = {**headers, "Content-Range": f"bytes {start}-{end - 1}/{file.size}"}
    headers = {**headers, "Accept-Ranges": "bytes", "Content-Length": str(end - start)}
    return StreamingResponse(() if request.method == "HEAD" else file.chunks(start, end), status, headers, media_type)


def _etag(page: PageResponse, site: Site) -> str:
    content = page.content
    if isinstance(content, UnnamedFile):  # It may be large, so what it depends on is hashed in its place.
        content = repr((site.data.snapshot.pointer.snapshot, site.settings())).encode()
    return f'"{sha256(page.media_type.encode() + content).hexdigest()[:_ETAG_LENGTH]}"'
