"""A site over HTTP."""

from collections.abc import Callable
from hashlib import sha256
from http import HTTPStatus
from pathlib import Path

from starlette.background import BackgroundTask
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route

from ontoextract.errors import OntoextractError, QueryError
from ontoextract.web.endpoint.sparql_endpoint import Endpoint
from ontoextract.web.pages.query_page import query_page_values
from ontoextract.web.pages.replies import PageRequest, PageResponse
from ontoextract.web.pages.site import Site
from ontoextract.web.pages.site_data import SiteData, SiteDataLoader


class Pages:
    def __init__(self, publications: SiteDataLoader, make_site: Callable[[SiteData], Site], endpoint: Endpoint) -> None:
        self._publications, self._make_site, self._endpoint = publications, make_site, endpoint
        self._site = make_site(publications.newest())
        self.routes = [Route("/query", self._query_page), Route("/{path:path}", self._page)]

    def prefix(self) -> str:
        return "/" + self._site.publication.base.split("/", 3)[3]

    def _newest(self) -> Site:
        try:
            publication = self._publications.newest()
        except (OntoextractError, OSError):
            # The cause would show a local path.
            raise QueryError("the store cannot be read just now", HTTPStatus.SERVICE_UNAVAILABLE) from None
        if publication is not self._site.publication:
            self._site = self._make_site(publication)
        return self._site

    def _page(self, request: Request) -> Response:
        site = self._newest()
        return _response(site.reply(_visit(request, request.path_params["path"])), request, site)

    async def _query_page(self, request: Request) -> Response:
        visit = _visit(request, "query")
        site = await run_in_threadpool(self._newest)
        status, values = await query_page_values(visit, request, self._endpoint)
        return _response(
            await run_in_threadpool(lambda: site.html("query.html", visit, status, **values)), request, site
        )


def _visit(request: Request, path: str) -> PageRequest:
    return PageRequest(path, dict(request.query_params), ",".join(request.headers.getlist("accept")))


def _response(reply: PageResponse, request: Request, site: Site) -> Response:
    # Even a redirect is asked for again, since a merge can be undone.
    headers = {"Vary": "Accept", "Cache-Control": "no-cache"} | ({"Location": reply.location} if reply.location else {})
    if reply.status == HTTPStatus.OK:
        content = (
            site.publication.snapshot.pointer.snapshot.encode() if isinstance(reply.content, Path) else reply.content
        )
        headers["ETag"] = f'"{sha256(reply.media_type.encode() + content).hexdigest()[:24]}"'
        known = {tag.strip().removeprefix("W/") for tag in request.headers.get("if-none-match", "").split(",")}
        if known & {headers["ETag"], "*"}:
            return Response(status_code=HTTPStatus.NOT_MODIFIED, headers=headers)
    if isinstance(reply.content, Path):
        # The task does nothing but hold the site, and with it the file, until that is sent.
        return FileResponse(
            reply.content, headers=headers, media_type=reply.media_type, background=BackgroundTask(id, site)
        )
    return Response(reply.content, reply.status, headers, reply.media_type)
