"""What the routes that run queries have in common."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from http import HTTPStatus
from typing import TypeVar

from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response
from starlette.types import Receive, Scope, Send

from ontoextract.sparql.query_pool import BusyError

Result = TypeVar("Result")

VARY = {"Vary": "Accept"}
_GRACE_SECONDS = 0.25
"""A query that ends sooner costs less than replacing its worker would."""
_RETRY_SECONDS = 5


@dataclass(frozen=True)
class ReadOnly:
    """Takes a route's every method, so that a wrong one is refused with a reason and reaches no later route."""

    respond: Callable[[Request], Awaitable[Response]]
    methods: tuple[str, ...] = ("GET", "HEAD")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        response = await self._response(Request(scope, receive))
        await response(scope, receive, send)

    async def _response(self, request: Request) -> Response:
        if request.method in self.methods:
            try:
                return await self.respond(request)
            except BusyError as error:
                return PlainTextResponse(f"{error}\n", error.status, {"Retry-After": str(_RETRY_SECONDS)})
        allow = {"Allow": ", ".join((*self.methods, "OPTIONS"))}
        if request.method == "OPTIONS":
            return Response(status_code=HTTPStatus.NO_CONTENT, headers=allow)
        reason = f"{request.method} is refused: this address is read-only, and takes {', '.join(self.methods)}\n"
        return PlainTextResponse(reason, HTTPStatus.METHOD_NOT_ALLOWED, allow)


async def while_connected(request: Request, work: Awaitable[Result]) -> Result:
    """Cancels the work if the client goes away. The request's body must have been read, if it is wanted."""
    loop = asyncio.get_running_loop()
    watcher: asyncio.Handle | asyncio.Task[None]

    async def watch() -> None:
        while (await request.receive())["type"] != "http.disconnect":
            pass
        patience.reschedule(loop.time())

    def start_watching() -> None:
        nonlocal watcher
        watcher = loop.create_task(watch())

    watcher = loop.call_later(_GRACE_SECONDS, start_watching)
    try:
        async with asyncio.timeout(None) as patience:
            return await work
    except TimeoutError:
        raise ClientDisconnect from None
    finally:
        watcher.cancel()
