"""Runs a job on each document, in order, in other processes. A page that fails, hangs or crashes costs only itself."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from multiprocessing.connection import wait
from typing import Any, Protocol, TypeVar

from ontoextract.errors import SourceError
from ontoextract.sources.document import Document
from ontoextract.sources.limits import PAGE_TIMEOUT_SECONDS
from ontoextract.workers.serving import attempt as attempt
from ontoextract.workers.serving import die_with_parent as die_with_parent
from ontoextract.workers.worker import Task, Worker

Made = TypeVar("Made")
Other = TypeVar("Other")

HERE = 0
"""As a number of workers: read in this process, where nothing stops a page that hangs."""
MOST_BYTES_IN_FLIGHT = 64 * 2**20
AHEAD_PER_WORKER = 64
"""How far the others may run ahead of a slow page."""
_SENT_PER_WORKER = 3
"""Enough that a worker never waits for its next page, and so few that all end together."""


class Crew(Protocol):
    """A pool or a cluster."""

    def run(
        self, job: Callable[[Document], Made], items: Iterable[Document | Other]
    ) -> Iterator[tuple[Document, Made | SourceError] | Other]: ...


Workers = Crew | int | None
"""A crew, the size of a new pool, or None for one process a core."""


def in_order(
    job: Callable[[Document], Made], items: Iterable[Document | Other], workers: Workers
) -> Iterator[tuple[Document, Made | SourceError] | Other]:
    """Pair each document with what the job made of it. Any other item keeps its place."""
    if workers == HERE:
        yield from ((item, attempt(job, item)) if isinstance(item, Document) else item for item in items)
    elif workers is None or isinstance(workers, int):
        with closing(Pool(workers)) as pool:
            yield from pool.run(job, items)
    else:
        yield from workers.run(job, items)


class Pool:
    """Workers start as the pages call for them, and serve one run after another."""

    def __init__(self, size: int | None = None, timeout_seconds: float = PAGE_TIMEOUT_SECONDS) -> None:
        self._size = size or _cores()
        self._timeout_seconds = timeout_seconds
        self._workers: list[Worker] = []
        self._unsent: deque[Task] = deque()

    def start(self, most: int | None = None) -> None:
        """Call it before a store or a progress bar starts threads: until then a worker is a cheap fork."""
        while len(self._workers) < min(self._size, most or self._size):
            self._workers.append(Worker(self._timeout_seconds))

    def close(self) -> None:
        self._unsent.clear()
        while self._workers:
            self._workers.pop().stop()

    def run(
        self, job: Callable[[Document], Made], items: Iterable[Document | Other]
    ) -> Iterator[tuple[Document, Made | SourceError] | Other]:
        line: deque[Task | Other] = deque()
        held_bytes = 0
        try:
            for item in items:
                if isinstance(item, Document):
                    line.append(task := Task(job, item))
                    held_bytes += len(item.content)
                    self._unsent.append(task)
                    self._exchange(patience=0)
                else:
                    line.append(item)
                while line and (
                    _is_ready(line[0])
                    or len(line) >= self._size * AHEAD_PER_WORKER
                    or held_bytes > MOST_BYTES_IN_FLIGHT
                ):
                    held_bytes -= len(line[0].document.content) if isinstance(line[0], Task) else 0
                    yield self._finished(line.popleft())
            while line:
                yield self._finished(line.popleft())
        except BaseException:
            self.close()  # or the next run would wait for pages that nobody wants
            raise

    def _finished(self, entry: Task | Other) -> tuple[Document, Any] | Other:
        if not isinstance(entry, Task):
            return entry
        self._exchange(patience=0)
        while not entry.is_done:
            self._exchange(patience=None)
        return entry.document, entry.result()

    def _exchange(self, patience: float | None) -> None:
        """Take the answers that have come, and hand out pages."""
        if busy := {worker.connection: worker for worker in self._workers if worker.tasks}:
            ready = wait(list(busy), patience)
            for worker in (busy[connection] for connection in busy if connection in ready):
                if not worker.receive():
                    self._workers.remove(worker)
                    self._unsent.extendleft(reversed(worker.tasks))
        while self._unsent:
            if all(worker.tasks for worker in self._workers):
                self.start(len(self._workers) + 1)
            worker = min(self._workers, key=lambda it: len(it.tasks))
            if len(worker.tasks) >= _SENT_PER_WORKER:
                break
            worker.send(self._unsent.popleft())


def _is_ready(entry: object) -> bool:
    return not isinstance(entry, Task) or entry.is_done


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
