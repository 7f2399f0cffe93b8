"""The SPARQL endpoint."""

import asyncio
from collections.abc import Sequence
from pathlib import Path

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from ontoextract.graph.model import prefixes_of
from ontoextract.knowledge.folders import DomainFolders
from ontoextract.mediator.limits import Limits
from ontoextract.mediator.protocol import read_question
from ontoextract.mediator.question import Answer, Question
from ontoextract.mediator.stored import stored_queries
from ontoextract.mediator.worker import Worker


class Endpoint:
    def __init__(self, store: Path, domains: Sequence[DomainFolders], limits: Limits) -> None:
        self.prefixes = prefixes_of(domains)
        self.queries = stored_queries(domains)
        self.routes = [Route("/sparql", self._sparql, methods=["GET", "POST"])]
        self._limits = limits
        self._workers = [Worker(store) for _ in range(limits.workers)]
        # Last in, first out: a quiet server keeps one worker warm, and never starts the others.
        self._idle: asyncio.LifoQueue[Worker] = asyncio.LifoQueue()
        for worker in self._workers:
            self._idle.put_nowait(worker)

    async def ask(self, question: Question) -> Answer:
        worker = await self._idle.get()
        try:
            return await run_in_threadpool(worker.ask, question, self._limits.timeout_seconds)
        finally:
            self._idle.put_nowait(worker)

    def close(self) -> None:
        for worker in self._workers:
            worker.close()

    async def _sparql(self, request: Request) -> Response:
        answer = await self.ask(await read_question(request, self.prefixes))
        return Response(answer.content, media_type=answer.media_type, headers={"Vary": "Accept"})
