"""Runs queries in worker processes. Oxigraph cannot cancel a query, so its process is killed and replaced instead."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import cache, partial
from http import HTTPStatus
from pathlib import Path

from ontoextract.errors import OntoextractError, QueryError
from ontoextract.sparql.query_engine import evaluate
from ontoextract.sparql.query_types import MB, QueryLimits, QueryRequest, QueryResponse
from ontoextract.store.reader import open_snapshot
from ontoextract.store.snapshots.pointer import Snapshot, read_pointer
from ontoextract.workers.pool import PoolBusyError, PoolClosedError, WorkerPool
from ontoextract.workers.worker_main import WorkerSettings
from ontoextract.workers.worker_process import WorkerDiedError

DEFAULT_MAX_MEMORY_MB = 4000
"""For a single query that a user runs on their own store."""
_NO_PROCESS = "no process could be started for the query"


class BusyError(QueryError):
    """The query was not run, and may be sent again."""

    def __init__(self, message: str) -> None:
        super().__init__(f"the server is busy: {message}", HTTPStatus.SERVICE_UNAVAILABLE)


def run_query(
    store: Path,
    request: QueryRequest,
    timeout_seconds: float | None = None,
    max_memory_mb: int = DEFAULT_MAX_MEMORY_MB,
) -> QueryResponse:
    """Run one query on the store's newest snapshot, in a process of its own. Raise QueryError if it fails."""
    pool = WorkerPool(1, WorkerSettings(timeout_seconds, max_memory_mb * MB))
    # Opening the snapshot here reports a missing or damaged store by its cause, which a worker hides.
    with open_snapshot(store), closing(pool), _worker_failures(timeout_seconds, max_memory_mb):
        return _response_or_raise(pool.call(partial(_run_in_worker, str(store), request, None)))


class QueryPool:
    """The server's query workers, with a bounded queue in front of them. Use it from one event loop."""

    def __init__(self, store: Path, limits: QueryLimits) -> None:
        self._store, self._limits = str(store), limits
        # An idle worker closes its snapshot, so that a writer can remove it.
        on_idle = partial(_close_snapshot, self._store)
        settings = WorkerSettings(limits.timeout_seconds, limits.max_memory_mb * MB, on_idle)
        self._pool = WorkerPool(limits.workers, settings, keep_spare=True)
        self._admitted = 0

    async def run(self, request: QueryRequest) -> QueryResponse:
        """Run a query on the newest snapshot. Raise QueryError if it fails. Cancelling the call stops the query."""
        limits = self._limits
        if self._admitted >= limits.workers + limits.max_queue:
            raise BusyError(f"its queue of {limits.max_queue} is full")
        task = partial(_run_in_worker, self._store, request, limits.max_result_mb)
        self._admitted += 1
        try:
            with _worker_failures(limits.timeout_seconds, limits.max_memory_mb):
                return _response_or_raise(await self._pool.call_async(task, limits.timeout_seconds))
        except PoolBusyError:
            raise BusyError(f"no worker became free in {limits.timeout_seconds:g} seconds") from None
        except PoolClosedError:
            raise BusyError("it is shutting down") from None
        finally:
            self._admitted -= 1

    def close(self) -> None:
        self._pool.close()


def _response_or_raise(outcome: QueryResponse | QueryError) -> QueryResponse:
    if isinstance(outcome, QueryError):
        raise outcome
    return outcome


@contextmanager
def _worker_failures(timeout_seconds: float | None, max_memory_mb: int) -> Iterator[None]:
    """Turn a worker's death, or a failure to start one, into a QueryError that names the cause."""
    try:
        yield
    except OSError:
        raise QueryError(_NO_PROCESS, HTTPStatus.SERVICE_UNAVAILABLE) from None
    except WorkerDiedError as death:
        raise _explain_death(death, timeout_seconds, max_memory_mb) from None


def _explain_death(death: WorkerDiedError, timeout_seconds: float | None, max_memory_mb: int) -> QueryError:
    if not death.was_ready:
        return QueryError(_NO_PROCESS, HTTPStatus.SERVICE_UNAVAILABLE)
    if death.timed_out and timeout_seconds:
        return QueryError(f"the query was stopped after {timeout_seconds:g} seconds", HTTPStatus.SERVICE_UNAVAILABLE)
    if death.overflowed_stack:
        return QueryError("the query is nested too deeply", HTTPStatus.UNPROCESSABLE_ENTITY)
    if death.ran_out_of_memory:
        return QueryError(f"the query needs more than {max_memory_mb} MB of memory", HTTPStatus.UNPROCESSABLE_ENTITY)
    return QueryError("the process that ran the query ended without an answer", HTTPStatus.INTERNAL_SERVER_ERROR)


# The rest of this module runs in the worker processes.


class _SnapshotCache:
    """Keeps a store's snapshot open between queries, until there is a newer one."""

    def __init__(self, store: str) -> None:
        self._store = Path(store)
        self._stack = ExitStack()
        self._snapshot: Snapshot | None = None

    def newest(self) -> Snapshot:
        if self._snapshot is None or self._snapshot.pointer != read_pointer(self._store):
            self.close()
            # The parent has verified the store, and a worker opens it again after each idle spell.
            self._snapshot = self._stack.enter_context(open_snapshot(self._store, verify=False))
        return self._snapshot

    def close(self) -> None:
        self._snapshot = None
        self._stack.close()


_snapshot_cache = cache(_SnapshotCache)


def _close_snapshot(store: str) -> None:
    _snapshot_cache(store).close()


def _run_in_worker(store: str, request: QueryRequest, max_result_mb: int | None) -> QueryResponse | QueryError:
    try:
        return evaluate(request, _snapshot_cache(store).newest(), max_result_mb)
    except QueryError as error:
        # Return a copy, because the traceback would keep the result and the snapshot alive.
        return QueryError(error.message, error.status, error.span)
    except (OntoextractError, OSError):
        # The cause is left out, because it would show a local path.
        return QueryError("the store cannot be read just now", HTTPStatus.SERVICE_UNAVAILABLE)
