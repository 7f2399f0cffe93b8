"""A pool of killable worker processes, used for both pages and SPARQL queries."""

import os
import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, TypeVar

from ontoextract.workers.worker_main import WorkerSettings
from ontoextract.workers.worker_process import WorkerProcess

if TYPE_CHECKING:
    from asyncio import Semaphore

Result = TypeVar("Result")


class PoolBusyError(Exception):
    """No worker became free in time, so the task was not run."""


class PoolClosedError(Exception):
    """The pool has been closed, so the task was not run."""


class WorkerPool:
    """Up to `size` worker processes. They start on demand, and one that dies or is killed is replaced.

    Use a pool in one way at a time: `call` from any number of threads, `call_async` from one event loop, or `acquire`
    and `release` to drive up to `size` workers yourself.
    """

    def __init__(self, size: int | None, settings: WorkerSettings, keep_spare: bool = False) -> None:
        """The default size is one worker per core. With `keep_spare`, a worker is started ahead of the next task."""
        self.size = size or _count_cores()
        self._settings = settings
        self._keep_spare = keep_spare
        # Last in, first out: a quiet server uses one worker and keeps one spare, and never starts the others.
        self._idle: deque[WorkerProcess] = deque()
        self._busy: set[WorkerProcess] = set()
        self._is_closed = False
        self._lock = threading.Lock()
        self._thread_slots = threading.Semaphore(self.size)
        self._async_slots: Semaphore | None = None

    def start(self, count: int | None = None) -> None:
        """Start workers until `count` are running; by default, all."""
        with self._lock:
            self._grow(count or self.size)

    def close(self) -> None:
        """Kill all workers, including those that are running a task."""
        with self._lock:
            self._is_closed = True
            for worker in self._busy:
                worker.kill()  # Its caller is still using the connection, and cleans up in `release`.
            while self._idle:
                self._idle.pop().stop()

    def call(self, task: Callable[[], Result]) -> Result:
        """Run a task on a free worker, and return its result. Raise WorkerDiedError if it exceeds a limit."""
        with self._thread_slots:
            worker = self.acquire()
            try:
                return worker.call(task)
            finally:
                self.release(worker)

    async def call_async(self, task: Callable[[], Result], max_wait_seconds: float | None = None) -> Result:
        """Do as `call` does, but wait in the event loop. Cancelling the call kills the task.

        Raise PoolBusyError if no worker becomes free within `max_wait_seconds`.
        """
        slots = await self._take_async_slot(max_wait_seconds)
        try:
            worker = self.acquire()
            try:
                return await worker.call_async(task)
            finally:
                if worker.pending and not worker.is_stopped:
                    worker.stop_in_background()
                self.release(worker)
        finally:
            slots.release()

    def acquire(self) -> WorkerProcess:
        """Return an idle worker, or else a new one, for the caller's sole use until `release`."""
        with self._lock:
            if self._is_closed:
                raise PoolClosedError
            while self._idle and not self._idle[-1].is_alive():
                self._idle.pop().stop()
            worker = self._idle.pop() if self._idle else WorkerProcess(self._settings)
            self._busy.add(worker)
            if not self._idle:
                self._start_spare()
            return worker

    def release(self, worker: WorkerProcess) -> None:
        """Take a worker back. If it still has tasks, nobody wants their results, so it is killed."""
        with self._lock:
            self._busy.remove(worker)
            if not worker.is_stopped and (worker.pending or self._is_closed):
                worker.stop()
            if worker.is_stopped:
                self._start_spare()
            else:
                self._idle.append(worker)

    def _grow(self, count: int) -> None:
        """New workers go to the back of the line, so that those already running take the next tasks."""
        while not self._is_closed and len(self._idle) + len(self._busy) < min(count, self.size):
            self._idle.appendleft(WorkerProcess(self._settings))

    def _start_spare(self) -> None:
        if self._keep_spare:
            with suppress(OSError):  # The task that needs a worker will try again, and report the failure.
                self._grow(len(self._idle) + len(self._busy) + 1)

    async def _take_async_slot(self, max_wait_seconds: float | None) -> "Semaphore":
        import asyncio  # Slow to import, and most commands have no event loop.

        if self._async_slots is None:
            self._async_slots = asyncio.Semaphore(self.size)
        try:
            async with asyncio.timeout(max_wait_seconds if self._async_slots.locked() else None):
                await self._async_slots.acquire()
        except TimeoutError:
            raise PoolBusyError from None
        return self._async_slots


def _count_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
