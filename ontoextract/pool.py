"""Runs a job on each document, in order, in this process or in several. A failure costs only its own page."""

import multiprocessing
import os
import signal
import sqlite3
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Generic, TypeVar

from ontoextract.errors import OntoextractError, SourceError
from ontoextract.sources.document import Document

Made = TypeVar("Made")
Other = TypeVar("Other")

FEW_PAGES = 48
"""Unless told otherwise, this many are read here, because starting workers would take longer."""
_QUEUED_PER_WORKER = 16


def in_order(
    job: Callable[[Document], Made], items: Iterable[Document | Other], workers: int | None
) -> Iterator[tuple[Document, Made | SourceError] | Other]:
    """Pair each document with what the job made of it. Any other item keeps its place."""
    remaining = iter(items)
    count = workers or _cores()
    done = 0
    while count == 1 or (workers is None and done < FEW_PAGES):
        try:
            item = next(remaining)
        except StopIteration:
            return
        done += isinstance(item, Document)
        yield (item, attempt(job, item)) if isinstance(item, Document) else item
    yield from _Pool[Made, Other](job, count).run(remaining)


def attempt(job: Callable[[Document], Made], document: Document) -> Made | SourceError:
    try:
        return job(document)
    except SourceError as error:
        return error
    except (OntoextractError, sqlite3.OperationalError):
        raise  # Broken knowledge or a full disk is not this page's fault.
    except Exception as error:
        if os.environ.get("ONTOEXTRACT_DEBUG"):
            raise
        return SourceError(document.source, f"a fault in ontoextract stopped this page: {error!r}")


def die_with_parent() -> None:
    """For a worker process: leave Ctrl-C to the parent, and do not outlive it, even if it is killed."""

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait, daemon=True).start()


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class _Pool(Generic[Made, Other]):
    def __init__(self, job: Callable[[Document], Made], count: int) -> None:
        self._job = job
        self._count = count
        self._executor: ProcessPoolExecutor | None = None
        self._items: deque[Document | Other] = deque()
        self._futures: deque[Future[Made | SourceError]] = deque()

    def run(self, items: Iterator[Document | Other]) -> Iterator[tuple[Document, Made | SourceError] | Other]:
        try:
            for item in items:
                self._items.append(item)
                if isinstance(item, Document):
                    self._futures.append(self._submit(item))
                if len(self._items) >= self._count * _QUEUED_PER_WORKER:
                    yield self._next()
            while self._items:
                yield self._next()
        finally:
            self._stop()

    def _submit(self, document: Document) -> Future[Made | SourceError]:
        if self._executor is None:
            # A forked worker would inherit the store's lock and Oxigraph's threads.
            context = multiprocessing.get_context("spawn")
            self._executor = ProcessPoolExecutor(self._count, context, initializer=die_with_parent)
        try:
            return self._executor.submit(attempt, self._job, document)
        except BrokenProcessPool as error:
            lost: Future[Made | SourceError] = Future()
            lost.set_exception(error)
            return lost

    def _next(self) -> tuple[Document, Made | SourceError] | Other:
        item = self._items.popleft()
        if not isinstance(item, Document):
            return item
        try:
            return item, self._futures.popleft().result()
        except BrokenProcessPool:
            made = self._alone(item)
            self._futures = deque(self._submit(later) for later in self._items if isinstance(later, Document))
            return item, made

    def _alone(self, document: Document) -> Made | SourceError:
        """Any queued page may have killed the worker. Trying this one by itself tells whether it did."""
        self._stop()
        try:
            return self._submit(document).result()
        except BrokenProcessPool:
            self._stop()
            return SourceError(document.source, "the process that read this page crashed")

    def _stop(self) -> None:
        if self._executor:
            self._executor.shutdown(cancel_futures=True)
        self._executor = None
