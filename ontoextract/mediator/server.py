"""The HTTP server."""

import asyncio
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from ontoextract.errors import OntoextractError
from ontoextract.mediator.errors import QueryError
from ontoextract.mediator.protocol import read_question
from ontoextract.mediator.worker import Worker

QUERY_WORKERS = 4
_HEADERS = {"Vary": "Accept", "X-Content-Type-Options": "nosniff"}


def make_app(store: Path, prefixes: dict[str, str], timeout_seconds: float) -> Starlette:
    workers = [Worker(store) for _ in range(QUERY_WORKERS)]
    # Last in, first out: a quiet server keeps one worker warm, and never starts the others.
    idle: asyncio.LifoQueue[Worker] = asyncio.LifoQueue()
    for worker in workers:
        idle.put_nowait(worker)

    async def sparql(request: Request) -> Response:
        question = await read_question(request, prefixes)
        worker = await idle.get()
        try:
            answer = await run_in_threadpool(worker.ask, question, timeout_seconds)
        finally:
            idle.put_nowait(worker)
        return Response(answer.content, media_type=answer.media_type, headers=_HEADERS)

    @asynccontextmanager
    async def lifespan(_app: Starlette) -> AsyncIterator[None]:
        yield
        for worker in workers:
            worker.close()

    return Starlette(
        routes=[Route("/sparql", sparql, methods=["GET", "POST"]), Route("/healthz", _healthz)],
        middleware=[Middleware(CORSMiddleware, allow_origins=["*"], allow_methods=["GET", "POST"])],
        exception_handlers={QueryError: _refusal, ClientDisconnect: _refusal},
        lifespan=lifespan,
    )


async def _healthz(_request: Request) -> Response:
    return PlainTextResponse("ok\n")


async def _refusal(_request: Request, error: Exception) -> Response:
    refusal = error if isinstance(error, QueryError) else QueryError("the request broke off")
    return PlainTextResponse(f"{refusal}\n", refusal.status, headers=_HEADERS)


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = (error.strerror or str(error)).partition(" (")[0].lower()
        raise OntoextractError(f"cannot listen on {host}, port {port}: {cause}") from error


def run(app: Starlette, listener: socket.socket) -> None:
    uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])
