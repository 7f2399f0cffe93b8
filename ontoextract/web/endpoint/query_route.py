"""What all routes that run queries share: they only read, and they stop work for a client that has left."""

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

_SECONDS_BEFORE_WATCHING = 0.25
"""A query that ends sooner than this is never cancelled: letting it finish costs less than replacing its worker."""
_RETRY_AFTER_SECONDS = 5


@dataclass(frozen=True)
class ReadOnlyRoute:
    """An ASGI application for one route.

    It receives every method, so that a wrong one is refused with a reason and does not fall through to a later route.
    """

    handler: Callable[[Request], Awaitable[Response]]
    methods: tuple[str, ...] = ("GET", "HEAD")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        response = await self._respond(Request(scope, receive))
        await response(scope, receive, send)

    async def _respond(self, request: Request) -> Response:
        if request.method in self.methods:
            try:
                return await self.handler(request)
            except BusyError as error:
                return PlainTextResponse(f"{error}\n", error.status, {"Retry-After": str(_RETRY_AFTER_SECONDS)})
        headers = {"Allow": ", ".join((*self.methods, "OPTIONS"))}
        if request.method == "OPTIONS":
            return Response(status_code=HTTPStatus.NO_CONTENT, headers=headers)
        reason = f"{request.method} is refused, because this address is read-only: use {' or '.join(self.methods)}\n"
        return PlainTextResponse(reason, HTTPStatus.METHOD_NOT_ALLOWED, headers)


async def cancel_on_disconnect(request: Request, work: Awaitable[Result]) -> Result:
    """Await the work, but cancel it and raise `ClientDisconnect` if the client leaves.

    This consumes the request's messages, so read its body first.
    """
    loop = asyncio.get_running_loop()
    watcher: asyncio.Handle | asyncio.Task[None]

    async def wait_for_disconnect() -> None:
        while (await request.receive())["type"] != "http.disconnect":
            pass
        timeout.reschedule(loop.time())  # Expiring the timeout cancels the work.

    def start_watching() -> None:
        nonlocal watcher
        watcher = loop.create_task(wait_for_disconnect())

    watcher = loop.call_later(_SECONDS_BEFORE_WATCHING, start_watching)
    try:
        async with asyncio.timeout(None) as timeout:
            return await work
    except TimeoutError:
        raise ClientDisconnect from None
    finally:
        watcher.cancel()


def accept_header(request: Request) -> str:
    """Return the request's Accept headers, joined into one."""
    return ",".join(request.headers.getlist("accept"))
