"""The HTTP server."""

import socket
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager

import uvicorn
from starlette.applications import Starlette
from starlette.datastructures import MutableHeaders
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ontoextract.errors import OntoextractError, QueryError
from ontoextract.web.endpoint.sparql_endpoint import Endpoint

_GRACE_SECONDS = 2
_SAFETY_HEADERS = {
    "X-Content-Type-Options": "nosniff",
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; "
    "form-action 'self'; base-uri 'none'",
}


def make_app(endpoint: Endpoint, pages: Sequence[Route], prefix: Callable[[], str]) -> Starlette:
    """The prefix is the path of the store's base, which a proxy may pass on or take off."""

    @asynccontextmanager
    async def lifespan(_app: Starlette) -> AsyncIterator[None]:
        yield
        endpoint.close()

    cors = Middleware(
        CORSMiddleware, allow_origins=["*"], allow_methods=["GET", "POST"], allow_headers=["*"], expose_headers=["*"]
    )
    app = Starlette(
        routes=[*endpoint.routes, Route("/healthz", _healthz), *pages],
        middleware=[cors, Middleware(_Front, prefix=prefix)],
        exception_handlers={QueryError: _refusal, ClientDisconnect: _refusal},
        lifespan=lifespan,
    )
    app.router.redirect_slashes = False  # It would name our own address, not the proxy's.
    return app


class _Front:
    def __init__(self, app: ASGIApp, prefix: Callable[[], str]) -> None:
        self._app, self._prefix = app, prefix

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_safely(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_SAFETY_HEADERS)
            await send(message)

        if scope["type"] == "http" and scope["path"].startswith(prefix := self._prefix()):
            scope = {**scope, "path": scope["path"][len(prefix) - 1 :]}
        await self._app(scope, receive, send_safely)


async def _healthz(_request: Request) -> Response:
    return PlainTextResponse("ok\n")


async def _refusal(_request: Request, error: Exception) -> Response:
    refusal = error if isinstance(error, QueryError) else QueryError("the request broke off")
    return PlainTextResponse(f"{refusal}\n", refusal.status, headers={"Vary": "Accept"})


def listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = (error.strerror or str(error)).partition(" (")[0].lower()
        raise OntoextractError(f"cannot listen on {host}, port {port}: {cause}") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # Or each kept-alive reply waits 40 ms.
    return listener


def run(app: Starlette, listener: socket.socket) -> None:
    uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=_GRACE_SECONDS)).run([listener])
