"""What a Dask worker does. Each of its threads reads through a pool of one, so a page cannot hang or crash it."""

import pickle
import threading
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from ontoextract.errors import SourceError
from ontoextract.services.pipeline import Examination
from ontoextract.sources.document import Document
from ontoextract.sources.warc import Archive
from ontoextract.workers import Pool
from ontoextract.workers.cluster.parcel import Parcel

_thread = threading.local()


@dataclass(frozen=True)
class Stretch:
    """The records of an archive that begin within these bytes."""

    archive: Archive
    start: int
    end: int
    is_aligned: bool
    """Whether a record is known to begin at `start`. If not, the worker looks for the first."""


@dataclass(frozen=True)
class Order:
    parcel: Parcel
    job: Examination[Any]
    timeout_seconds: float
    work: list[Document] | Stretch


@dataclass
class Delivery:
    outcomes: list[Any] = field(default_factory=list)
    passed_over: Counter[str] = field(default_factory=Counter)
    first: int = 0
    """Where the first record of a stretch was taken to begin."""
    following: int | None = None
    """Where the record after its last begins. None if it could not be read."""


def fulfil(pickled: bytes) -> bytes:
    """Bytes in and out, so that Dask does not search either for tasks."""
    order: Order = pickle.loads(pickled)
    job, pool = replace(order.job, domain=order.parcel.unpack()), _pool(order.timeout_seconds)
    delivery = Delivery()
    if isinstance(order.work, Stretch):
        delivery.outcomes += pool.run(job, _pages(order.work, delivery))
    else:
        delivery.outcomes += (made for _, made in pool.run(job, order.work))
    return pickle.dumps(delivery)


def _pages(stretch: Stretch, delivery: Delivery) -> Iterator[Document | SourceError]:
    archive = replace(stretch.archive, sieve=replace(stretch.archive.sieve, passed_over=delivery.passed_over))
    try:
        if archive.path.stat().st_size < archive.size:
            raise OSError("the file there is shorter")
        delivery.first = stretch.start if stretch.is_aligned else archive.next_record(stretch.start, stretch.end)
        delivery.following = yield from archive.pages(delivery.first, stretch.end)
    except OSError as error:
        yield SourceError(archive.source, f"a worker cannot read {archive.path}: {error.strerror or error}")


def _pool(timeout_seconds: float) -> Pool:
    if getattr(_thread, "timeout_seconds", None) != timeout_seconds:
        if hasattr(_thread, "pool"):
            _thread.pool.close()
        _thread.pool, _thread.timeout_seconds = Pool(1, timeout_seconds), timeout_seconds
    pool: Pool = _thread.pool
    return pool
