"""Executors run a job on documents. A page that fails, hangs or crashes becomes a SourceError, and the rest go on.

A job is a function of one document. It is pickled for the workers, so it must be a function of an importable module,
a `partial` of one, or an instance of an importable class.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from multiprocessing.connection import wait
from typing import Any, Protocol, TypeVar

from ontoextract.common.decoding import load_models
from ontoextract.errors import OntoextractError, SourceError, describe_fault
from ontoextract.sources.document import PAGE_TIMEOUT_SECONDS, Document
from ontoextract.workers.pool import WorkerPool
from ontoextract.workers.worker_main import WorkerSettings
from ontoextract.workers.worker_process import WorkerDiedError, WorkerProcess, unpack_reply

Result = TypeVar("Result")
Other = TypeVar("Other")

IN_PROCESS = 0
"""The number of workers that means: run in the calling process, without a time limit."""
MAX_BYTES_IN_FLIGHT = 64 * 2**20
MAX_AHEAD_PER_WORKER = 64
"""How many items per worker may be read ahead of a slow page."""
_MAX_PENDING_PER_WORKER = 3
"""Enough that a worker never waits for its next page, and few enough that all workers finish together."""


class Executor(Protocol):
    """Runs a job on a stream of documents: in this process, in a pool, or on a cluster."""

    def run(
        self, job: Callable[[Document], Result], items: Iterable[Document | Other]
    ) -> Iterator[tuple[Document, Result | SourceError] | Other]:
        """Yield each document paired with the job's result, in order. Any other item is passed through in its place."""

    def close(self) -> None: ...


Workers = Executor | int | None
"""An executor, the size of a new pool, `IN_PROCESS`, or None for a new pool with one process per core."""


def try_job(job: Callable[[Document], Result], document: Document) -> Result | SourceError:
    """Run a job in this process. Return a failure as a SourceError, unless it would affect every page."""
    try:
        return job(document)
    except SourceError as error:
        return error
    except OntoextractError:
        raise  # A broken domain or a full disk is not this page's fault.
    except Exception as error:
        return SourceError(document.source, describe_fault(error))


class InProcessExecutor:
    """Runs jobs in the calling thread, where nothing can stop one that hangs. Useful with a debugger or a profiler."""

    def start(self, count: int | None = None) -> None:
        """Do nothing: there are no workers."""

    def close(self) -> None:
        """Do nothing: there are no workers."""

    def run(
        self, job: Callable[[Document], Result], items: Iterable[Document | Other]
    ) -> Iterator[tuple[Document, Result | SourceError] | Other]:
        for item in items:
            yield (item, try_job(job, item)) if isinstance(item, Document) else item

    def run_one(self, job: Callable[[Document], Result], document: Document) -> Result | SourceError:
        return try_job(job, document)


class PoolExecutor:
    """Runs jobs in worker processes, with a time limit for each page. The workers are kept until `close`."""

    def __init__(self, size: int | None = None, timeout_seconds: float | None = PAGE_TIMEOUT_SECONDS) -> None:
        self._pool = WorkerPool(size, WorkerSettings(timeout_seconds, reads_ahead=True))
        self._timeout_seconds = timeout_seconds

    def start(self, count: int | None = None) -> None:
        """Start `count` workers now, instead of on demand; by default, all.

        Call this before a store or a progress bar starts threads. Until then, a worker is a cheap fork.
        """
        load_models()
        self._pool.start(count)

    def close(self) -> None:
        self._pool.close()

    def run(
        self, job: Callable[[Document], Result], items: Iterable[Document | Other]
    ) -> Iterator[tuple[Document, Result | SourceError] | Other]:
        """Yield each document paired with the job's result, in order. Any other item is passed through in its place."""
        with closing(_OrderedRun(self._pool)) as run:
            for item in items:
                run.add(_PageTask(job, item, self._timeout_seconds) if isinstance(item, Document) else item)
                while run.should_yield():
                    yield run.pop()
            while run.queue:
                yield run.pop()

    def run_one(self, job: Callable[[Document], Result], document: Document) -> Result | SourceError:
        """Return the job's result for one document. Several threads may call this at once."""
        task = _PageTask(job, document, self._timeout_seconds)
        while task.failure is None:
            try:
                return self._pool.call(partial(try_job, job, document))
            except WorkerDiedError as death:
                task.record_death(death)
        return task.failure


LocalExecutor = InProcessExecutor | PoolExecutor
"""An executor on this machine, which can also run a single document."""


def local_executor(workers: int | None, timeout_seconds: float | None = PAGE_TIMEOUT_SECONDS) -> LocalExecutor:
    """Return an executor with that many workers: `IN_PROCESS` for none, None for one per core. Close it after use."""
    if workers == IN_PROCESS:
        return InProcessExecutor()
    return PoolExecutor(workers, timeout_seconds)


def run_in_order(
    job: Callable[[Document], Result], items: Iterable[Document | Other], workers: Workers
) -> Iterator[tuple[Document, Result | SourceError] | Other]:
    """Do `Executor.run` on the given executor, or on one that is made for this run."""
    if workers is None or isinstance(workers, int):
        with closing(local_executor(workers)) as executor:
            yield from executor.run(job, items)
    else:
        yield from workers.run(job, items)


@dataclass
class _PageTask:
    job: Callable[[Document], Any]
    document: Document
    timeout_seconds: float | None
    reply: bytes | None = None
    """Stays pickled until its turn, which keeps it small."""
    failure: SourceError | None = None
    has_crashed: bool = False

    @property
    def is_done(self) -> bool:
        return self.reply is not None or self.failure is not None

    def record_death(self, death: WorkerDiedError) -> None:
        """Fail the task, except on its first crash: the system may have killed the process for another reason."""
        if death.timed_out:
            cause = f"not read within the time limit of {self.timeout_seconds:g} s"
            self.failure = SourceError(self.document.source, cause)
        elif self.has_crashed:
            self.failure = SourceError(self.document.source, "the process that read this page crashed")
        self.has_crashed = True


class _OrderedRun:
    """The state of one `PoolExecutor.run`: it keeps the workers supplied, and returns their results in input order."""

    def __init__(self, pool: WorkerPool) -> None:
        self.queue: deque[Any] = deque()
        """The tasks and passed-through items that have not been yielded yet, in input order."""
        self._pool = pool
        self._queued_bytes = 0
        self._unsent: deque[_PageTask] = deque()
        self._sent: dict[WorkerProcess, deque[_PageTask]] = {}
        """Each worker's unanswered tasks. It is running the first."""

    def add(self, item: object) -> None:
        self.queue.append(item)
        if isinstance(item, _PageTask):
            self._queued_bytes += len(item.document.content)
            self._unsent.append(item)
            self._exchange(block=False)

    def should_yield(self) -> bool:
        """Tell whether the first item is finished, or so much has been read ahead that it must be waited for."""
        if not self.queue:
            return False
        first = self.queue[0]
        return (
            not isinstance(first, _PageTask)
            or first.is_done
            or len(self.queue) >= self._pool.size * MAX_AHEAD_PER_WORKER
            or self._queued_bytes > MAX_BYTES_IN_FLIGHT
        )

    def pop(self) -> Any:
        """Wait for the first item, and return what `run` yields for it."""
        item = self.queue.popleft()
        if not isinstance(item, _PageTask):
            return item
        self._queued_bytes -= len(item.document.content)
        self._exchange(block=False)
        while not item.is_done:
            self._exchange(block=True)
        return item.document, item.failure if item.reply is None else unpack_reply(item.reply)

    def close(self) -> None:
        while self._sent:
            self._pool.release(self._sent.popitem()[0])

    def _exchange(self, block: bool) -> None:
        """Collect the replies that have arrived, and hand out unsent tasks."""
        if busy := [worker for worker in self._sent if worker.pending]:
            readable = wait([worker.connection for worker in busy], None if block else 0)
            for worker in busy:
                if worker.connection in readable:
                    self._collect(worker)
        while self._unsent and (worker_with_room := self._choose_worker()):
            task = self._unsent.popleft()
            self._sent[worker_with_room].append(task)
            worker_with_room.submit(partial(try_job, task.job, task.document))

    def _collect(self, worker: WorkerProcess) -> None:
        try:
            if (reply := worker.receive()) is not None:
                self._sent[worker].popleft().reply = reply
        except WorkerDiedError as death:
            tasks = self._sent.pop(worker)
            self._pool.release(worker)
            tasks[0].record_death(death)
            self._unsent.extendleft(task for task in reversed(tasks) if not task.is_done)

    def _choose_worker(self) -> WorkerProcess | None:
        """Return the least loaded worker, taking another from the pool if all are busy. Return None if all are full."""
        if len(self._sent) < self._pool.size and all(self._sent.values()):
            self._sent[self._pool.acquire()] = deque()
        worker = min(self._sent, key=lambda worker: worker.pending)
        return worker if worker.pending < _MAX_PENDING_PER_WORKER else None
