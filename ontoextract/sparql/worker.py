"""Processes that answer questions. Oxigraph cannot cancel a query, so the process is killed and replaced instead."""

import asyncio
import multiprocessing
import os
import signal
import threading
from collections import deque
from contextlib import suppress
from dataclasses import dataclass
from http import HTTPStatus
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pathlib import Path

from ontoextract.errors import QueryError
from ontoextract.sparql.answering import answer_forever
from ontoextract.sparql.limits import Limits
from ontoextract.sparql.question import Answer, Question


class BusyError(QueryError):
    """The query was never run, and may be sent again."""

    def __init__(self, message: str) -> None:
        super().__init__(f"the server is busy: {message}", HTTPStatus.SERVICE_UNAVAILABLE)


@dataclass
class _Running:
    process: BaseProcess
    connection: Connection
    ready: bool = False


class Worker:
    """Answers one question at a time. Cancelling `ask` stops the query."""

    def __init__(self, store: Path, max_memory_mb: int, max_result_mb: int | None = None) -> None:
        self._store, self._max_memory_mb, self._max_result_mb = store, max_memory_mb, max_result_mb
        self._running: _Running | None = None

    @property
    def started(self) -> bool:
        return self._running is not None

    def start(self) -> _Running:
        """Does not wait until the process is ready."""
        if self._running is None:
            context = multiprocessing.get_context("spawn")
            ours, theirs = context.Pipe()
            arguments = self._store, theirs, self._max_memory_mb, self._max_result_mb
            process = context.Process(target=answer_forever, args=arguments, daemon=True)
            with theirs:
                process.start()
            self._running = _Running(process, ours)
        return self._running

    async def ask(self, question: Question, timeout_seconds: float | None = None) -> Answer:
        running = await self._ready()  # Starting up is no part of a query's time.
        reply: Answer | QueryError | None = None
        try:
            running.connection.send(question)
            async with asyncio.timeout(timeout_seconds):
                await _readable(running.connection)
            reply = running.connection.recv()
        except TimeoutError:
            late = f"the query was stopped after {timeout_seconds:g} seconds"
            raise QueryError(late, HTTPStatus.SERVICE_UNAVAILABLE) from None
        except (EOFError, OSError):
            raise self._cause_of_death(running.process) from None
        finally:
            if reply is None:
                self.close()
        if isinstance(reply, Answer):
            return reply
        raise reply

    def close(self) -> None:
        running, self._running = self._running, None
        if running:
            running.process.kill()
            running.connection.close()
            # Giving back gigabytes takes a while, and other requests should not wait for it.
            threading.Thread(target=running.process.join).start()

    async def _ready(self) -> _Running:
        if self._running and not self._running.process.is_alive():
            self.close()
        try:
            running = self.start()
            if not running.ready:
                await _readable(running.connection)
                running.ready = bool(running.connection.recv())
        except (EOFError, OSError):
            self.close()
            raise QueryError("no process could be started for the query", HTTPStatus.SERVICE_UNAVAILABLE) from None
        return running

    def _cause_of_death(self, process: BaseProcess) -> QueryError:
        process.join(1)
        ended_by = -(process.exitcode or 0)
        if ended_by in (signal.SIGSEGV, signal.SIGBUS):
            return QueryError("the query is nested too deeply", HTTPStatus.UNPROCESSABLE_ENTITY)
        if ended_by == signal.SIGABRT:
            greedy = f"the query needs more than {self._max_memory_mb} MB of memory"
            return QueryError(greedy, HTTPStatus.UNPROCESSABLE_ENTITY)
        return QueryError("the process that ran the query ended without an answer", HTTPStatus.INTERNAL_SERVER_ERROR)


class Workers:
    """A few workers, and the queue for them."""

    def __init__(self, store: Path, limits: Limits) -> None:
        self._limits = limits
        self._all = [Worker(store, limits.max_memory_mb, limits.max_result_mb) for _ in range(limits.workers)]
        # Last in, first out: a quiet server uses one worker and keeps one spare, and never starts the others.
        self._idle = deque(self._all)
        self._turn = asyncio.Semaphore(limits.workers)
        self._admitted = 0

    async def ask(self, question: Question) -> Answer:
        if self._admitted >= self._limits.workers + self._limits.max_queue:
            raise BusyError(f"its queue of {self._limits.max_queue} is full")
        self._admitted += 1
        try:
            worker = await self._take()
            try:
                return await worker.ask(question, self._limits.timeout_seconds)
            finally:
                self._put_back(worker)
        finally:
            self._admitted -= 1

    def close(self) -> None:
        self._idle.clear()
        while self._all:
            self._all.pop().close()

    async def _take(self) -> Worker:
        try:
            async with asyncio.timeout(self._limits.timeout_seconds if self._turn.locked() else None):
                await self._turn.acquire()
        except TimeoutError:
            raise BusyError(f"no worker came free in {self._limits.timeout_seconds:g} seconds") from None
        if not self._all:
            self._turn.release()
            raise BusyError("it is shutting down")
        worker = self._idle.pop()
        if self._idle:
            self._warm(self._idle[-1])
        return worker

    def _put_back(self, worker: Worker) -> None:
        if worker.started:
            self._idle.append(worker)
        elif self._all:
            # The spare takes the next query while this one starts again.
            self._idle.appendleft(worker)
            self._warm(worker)
        self._turn.release()

    @staticmethod
    def _warm(worker: Worker) -> None:
        with suppress(OSError):  # The query that needs it will try again, and say so.
            worker.start()


async def _readable(connection: Connection) -> None:
    """Waits in the event loop: handing each query to a thread would cost more than a small query does."""
    loop, arrived = asyncio.get_running_loop(), asyncio.Event()
    loop.add_reader(connection.fileno(), arrived.set)
    try:
        await arrived.wait()
    finally:
        loop.remove_reader(connection.fileno())
        # uvloop makes what it watches non-blocking, and a long message would then break off half read.
        os.set_blocking(connection.fileno(), True)
