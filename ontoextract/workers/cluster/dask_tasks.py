"""The code that runs on a Dask worker. Each thread has a pool of one process, so a page cannot hang or crash Dask."""

import pickle
import threading
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Protocol, runtime_checkable

from ontoextract.errors import SourceError
from ontoextract.sources.document import Document
from ontoextract.sources.warc import Archive
from ontoextract.workers.cluster.domain_bundle import DomainBundle
from ontoextract.workers.executors import PoolExecutor

_per_thread = threading.local()


@runtime_checkable
class DomainJob(Protocol):
    """A job that is a dataclass and names its domain, so that a worker can point it at its own copy of the files."""

    __dataclass_fields__: ClassVar[dict[str, Any]]
    domain: str
    """The domain's name or folder."""

    def __call__(self, document: Document, /) -> Any: ...


@dataclass(frozen=True)
class ArchiveRange:
    """The records of an archive that begin within a range of bytes."""

    archive: Archive
    start: int
    end: int
    is_aligned: bool
    """Whether a record is known to begin at `start`. If not, the worker searches for the first."""


@dataclass(frozen=True)
class ClusterTask:
    """Everything that a Dask worker needs to process a batch of documents or a range of an archive."""

    bundle: DomainBundle
    job: DomainJob
    timeout_seconds: float | None
    work: list[Document] | ArchiveRange


@dataclass
class ClusterResult:
    """The result of a `ClusterTask`."""

    outcomes: list[Any] = field(default_factory=list)
    """For a batch, the job's results. For a range, what `Executor.run` yields."""
    skipped: Counter[str] = field(default_factory=Counter)
    """The number of a range's records that were not read, by reason."""
    first_record: int = 0
    """The offset at which the range's first record was taken to begin."""
    next_record: int | None = None
    """The offset of the first record after the range. None if the range could not be read."""


def run_task(pickled_task: bytes) -> bytes:
    """Run a `ClusterTask`, and return its `ClusterResult`. Both are pickled, so that Dask does not search them."""
    task: ClusterTask = pickle.loads(pickled_task)
    job = replace(task.job, domain=task.bundle.unpack())
    executor = _thread_executor(task.timeout_seconds)
    result = ClusterResult()
    if isinstance(task.work, ArchiveRange):
        result.outcomes += executor.run(job, _read_range(task.work, result))
    else:
        result.outcomes += (outcome for _, outcome in executor.run(job, task.work))
    return pickle.dumps(result)


def _read_range(byte_range: ArchiveRange, result: ClusterResult) -> Iterator[Document | SourceError]:
    """Yield the documents of a range. Record its offsets and its skipped records in `result`."""
    archive = replace(byte_range.archive, prefilter=replace(byte_range.archive.prefilter, skipped=result.skipped))
    try:
        if archive.path.stat().st_size < archive.size:
            raise OSError("its copy of the file is shorter")
        if byte_range.is_aligned:
            result.first_record = byte_range.start
        else:
            result.first_record = archive.next_record(byte_range.start, byte_range.end)
        result.next_record = yield from archive.pages(result.first_record, byte_range.end)
    except OSError as error:
        yield SourceError(archive.source, f"a worker cannot read {archive.path}: {error.strerror or error}")


def _thread_executor(timeout_seconds: float | None) -> PoolExecutor:
    """Return this thread's executor, replacing it if the time limit has changed."""
    executor: PoolExecutor | None = getattr(_per_thread, "executor", None)
    if executor is None or _per_thread.timeout_seconds != timeout_seconds:
        if executor:
            executor.close()
        executor = PoolExecutor(1, timeout_seconds)
        _per_thread.executor, _per_thread.timeout_seconds = executor, timeout_seconds
    return executor
