"""The HTTP server: a Starlette application, run by uvicorn."""

import socket
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path

import uvicorn
from starlette.applications import Starlette
from starlette.datastructures import MutableHeaders
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from ontoextract.errors import OntoextractError, QueryError
from ontoextract.sparql.query_types import QueryLimits
from ontoextract.web.endpoint.sparql_endpoint import SparqlEndpoint
from ontoextract.web.negotiation import VARY_ACCEPT
from ontoextract.web.page_routes import PageRoutes
from ontoextract.web.pages.site import SiteOptions
from ontoextract.web.pages.site_data import open_site_data

_SHUTDOWN_GRACE_SECONDS = 2
_MAX_URL_BYTES = 65_535
_SECURITY_HEADERS = {
    "X-Content-Type-Options": "nosniff",
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; "
    "form-action 'self'; base-uri 'none'",
}


def serve(
    store: Path,
    *,
    domain: str | None,
    host: str,
    port: int,
    limits: QueryLimits,
    show_saved_pages: bool,
    on_listening: Callable[[str], None],
) -> None:
    """Serve a store until the process is told to stop. `on_listening` receives the server's URL once it is known."""
    app = create_app(store, domain, limits, show_saved_pages)
    listener = listen(host, port)
    url_host = f"[{host}]" if ":" in host else host
    on_listening(f"http://{url_host}:{listener.getsockname()[1]}/")
    run_app(app, listener)


def run_app(app: Starlette, listener: socket.socket) -> None:
    """Serve an application on a socket until the process is told to stop."""
    config = uvicorn.Config(
        app, http=_HttpProtocol, log_level="warning", timeout_graceful_shutdown=_SHUTDOWN_GRACE_SECONDS
    )
    uvicorn.Server(config).run([listener])


class _HttpProtocol(HttpToolsProtocol):
    """Names the cause when a URL is too long for the HTTP parser. Such a request never reaches the application."""

    url = b""

    def on_url(self, url: bytes) -> None:
        super().on_url(url)
        if len(self.url) > _MAX_URL_BYTES:
            # Older versions of httptools would cut the URL, and so run a part of a query.
            raise ValueError("the URL is too long")

    def send_400_response(self, msg: str) -> None:
        is_too_long = len(self.url) > _MAX_URL_BYTES
        super().send_400_response("the URL is longer than 65 kB: send a long query by POST\n" if is_too_long else msg)


def create_app(store: Path, domain: str | None, limits: QueryLimits, show_saved_pages: bool) -> Starlette:
    """Return the application with all routes: the endpoint, `/healthz`, and the pages."""
    data = open_site_data(store, domain)
    endpoint = SparqlEndpoint(store, data.domains, limits)
    pages = PageRoutes(data, SiteOptions(shows_saved_pages=show_saved_pages), endpoint)

    @asynccontextmanager
    async def lifespan(_app: Starlette) -> AsyncIterator[None]:
        yield
        endpoint.close()

    cors = Middleware(
        CORSMiddleware, allow_origins=["*"], allow_methods=["GET", "POST"], allow_headers=["*"], expose_headers=["*"]
    )
    app = Starlette(
        routes=[*endpoint.routes(), Route("/healthz", _health_check), *pages.routes()],
        middleware=[cors, Middleware(_SiteMiddleware, base_path=pages.base_path)],
        exception_handlers={QueryError: _error_response, ClientDisconnect: _error_response},
        lifespan=lifespan,
    )
    app.router.redirect_slashes = False  # Such a redirect would name our own address, not the proxy's.
    return app


class _SiteMiddleware:
    """Adds the security headers, and strips the path of the store's base, which a proxy may or may not pass on."""

    def __init__(self, app: ASGIApp, base_path: Callable[[], str]) -> None:
        self._app = app
        self._base_path = base_path

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_SECURITY_HEADERS)
            await send(message)

        if scope["type"] == "http" and scope["path"].startswith(base_path := self._base_path()):
            scope = {**scope, "path": "/" + scope["path"].removeprefix(base_path)}
        await self._app(scope, receive, send_with_headers)


async def _health_check(_request: Request) -> Response:
    return PlainTextResponse("ok\n")


async def _error_response(_request: Request, error: Exception) -> Response:
    if not isinstance(error, QueryError):
        error = QueryError("the client disconnected")
    return PlainTextResponse(f"{error}\n", error.status, headers=VARY_ACCEPT)


def listen(host: str, port: int) -> socket.socket:
    """Return a listening socket. Port 0 takes any free one."""
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = (error.strerror or str(error)).partition(" (")[0].lower()
        raise OntoextractError(f"cannot listen on {host}, port {port}: {cause}") from error
    # Without this, each response on a kept-alive connection waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
