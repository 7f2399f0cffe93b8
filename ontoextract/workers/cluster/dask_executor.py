"""The client side of a cluster: splits the input into tasks, submits them, and yields their results in order."""

import pickle
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any

from ontoextract.common.extras import install_command
from ontoextract.domain.folders import locate
from ontoextract.errors import OntoextractError
from ontoextract.sources.document import Document
from ontoextract.sources.warc import Archive
from ontoextract.workers.cluster.dask_tasks import ArchiveRange, ClusterResult, ClusterTask, DomainJob, run_task
from ontoextract.workers.cluster.domain_bundle import bundle_domain

try:
    import distributed
    from distributed.comm.addressing import resolve_address
except ImportError:
    raise OntoextractError(f"--scheduler needs Dask, the extra 'cluster': {install_command('cluster')}") from None

RANGE_BYTES = 8 * 2**20
MAX_BATCH_PAGES = 16
MAX_BATCH_BYTES = 2**20
CONNECT_TIMEOUT_SECONDS = 30
_MAX_AHEAD_PER_THREAD = 3

_Chunk = list[Any] | ArchiveRange
"""The input of one task: a range of an archive, or a batch of documents with the other items that lie between them."""


class DaskExecutor:
    """An executor on a Dask cluster. Its jobs must be `DomainJob`s."""

    def __init__(self, address: str, timeout_seconds: float | None) -> None:
        self._address, self._timeout_seconds = address, timeout_seconds
        self._next_record: int | None = None
        try:
            resolve_address(address)  # A client that fails on a bad address is slow to close.
            self._client: Any = distributed.Client(address, timeout=CONNECT_TIMEOUT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
        except (OSError, ValueError, TypeError) as error:
            raise OntoextractError(f"cannot connect to a Dask scheduler at {address}: {error}") from error
        try:
            self._client.wait_for_workers(1, timeout=CONNECT_TIMEOUT_SECONDS)
        except TimeoutError:
            self.close()
            message = f"the scheduler at {address} has no workers: start one with `dask worker {address}`"
            raise OntoextractError(message) from None

    def close(self) -> None:
        self._client.close()

    def run(self, job: Callable[[Document], Any], items: Iterable[Any]) -> Iterator[Any]:
        """Do as `Executor.run` says. In addition, an archive among the items is replaced by its pages."""
        if not isinstance(job, DomainJob):
            raise TypeError("a job for a cluster must be a dataclass with a field `domain`")
        template = ClusterTask(bundle_domain(locate(job.domain)), job, self._timeout_seconds, [])
        submitted: deque[tuple[_Chunk, Any]] = deque()
        max_ahead = self._max_ahead()
        for chunk in _split_into_chunks(items):
            future = self._submit(template, chunk)
            submitted.append((chunk, future))
            while len(submitted) >= max_ahead:
                yield from self._outcomes(template, *submitted.popleft())
                if future:
                    max_ahead = self._max_ahead()  # Workers come and go.
        while submitted:
            yield from self._outcomes(template, *submitted.popleft())

    def _max_ahead(self) -> int:
        threads: int = sum(self._call_cluster(self._client.nthreads).values())
        return _MAX_AHEAD_PER_THREAD * max(threads, 1)

    def _submit(self, template: ClusterTask, chunk: _Chunk) -> Any:
        """Return the future of the chunk's result, or None for a batch without documents."""
        work = chunk if isinstance(chunk, ArchiveRange) else [item for item in chunk if isinstance(item, Document)]
        if not work:
            return None
        pickled = pickle.dumps(replace(template, work=work))
        return self._call_cluster(lambda: self._client.submit(run_task, pickled, pure=False))

    def _outcomes(self, template: ClusterTask, chunk: _Chunk, future: Any) -> Iterator[Any]:
        if isinstance(chunk, ArchiveRange):
            yield from self._range_outcomes(template, chunk, future)
            return
        results = iter(self._wait_for(future).outcomes if future else ())
        for item in chunk:
            yield (item, next(results)) if isinstance(item, Document) else item

    def _range_outcomes(self, template: ClusterTask, byte_range: ArchiveRange, future: Any) -> list[Any]:
        """Return the outcomes for a range of an archive.

        A worker has to guess where its range's first record begins. The previous range tells where it really does, and
        the task is run again if the guess was wrong.
        """
        start = self._next_record if byte_range.start else 0
        if start is None or start >= byte_range.end:
            return []
        result = self._wait_for(future)
        if result.first_record != start:
            result = self._wait_for(self._submit(template, replace(byte_range, start=start, is_aligned=True)))
        self._next_record = result.next_record
        byte_range.archive.prefilter.skipped.update(result.skipped)
        return result.outcomes

    def _wait_for(self, future: Any) -> ClusterResult:
        result: ClusterResult = pickle.loads(self._call_cluster(future.result))
        return result

    def _call_cluster(self, call: Callable[[], Any]) -> Any:
        """Make a call to Dask, and turn its failures into an OntoextractError."""
        try:
            return call()
        except OntoextractError:
            raise
        except Exception as error:
            raise OntoextractError(f"the cluster at {self._address} failed: {error!r}") from error


def _split_into_chunks(items: Iterable[Any]) -> Iterator[_Chunk]:
    batch: list[Any] = []
    for item in items:
        if isinstance(item, Archive):
            if batch:
                yield batch
                batch = []
            for start in range(0, item.size, RANGE_BYTES):
                yield ArchiveRange(item, start, min(start + RANGE_BYTES, item.size), is_aligned=start == 0)
            continue
        batch.append(item)
        batch_bytes = sum(len(member.content) for member in batch if isinstance(member, Document))
        if len(batch) >= MAX_BATCH_PAGES or batch_bytes >= MAX_BATCH_BYTES:
            yield batch
            batch = []
    if batch:
        yield batch
