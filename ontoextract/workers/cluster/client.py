"""The side that hands out the work, and takes the results in order."""

import pickle
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any

from ontoextract.common.extras import install_command
from ontoextract.domain.folders import locate
from ontoextract.errors import OntoextractError
from ontoextract.services.pipeline import Examination
from ontoextract.sources.document import Document
from ontoextract.sources.warc import Archive
from ontoextract.workers.cluster.parcel import pack
from ontoextract.workers.cluster.tasks import Delivery, Order, Stretch, fulfil

try:
    import distributed
    from distributed.comm.addressing import resolve_address
except ImportError:
    raise OntoextractError(f"--scheduler needs Dask, the extra 'cluster': {install_command('cluster')}") from None

STRETCH_BYTES = 8 * 2**20
BATCH_PAGES = 16
BATCH_BYTES = 2**20
WAIT_SECONDS = 30
_AHEAD_PER_THREAD = 3

_Work = list[Any] | Stretch
"""A batch holds documents, and the other items that stand between them."""


class Cluster:
    def __init__(self, address: str, timeout_seconds: float) -> None:
        self._address, self._timeout_seconds = address, timeout_seconds
        self._following: int | None = None
        try:
            resolve_address(address)  # A client that fails on a bad address is slow to close.
            self._client: Any = distributed.Client(address, timeout=WAIT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
        except (OSError, ValueError, TypeError) as error:
            raise OntoextractError(f"no Dask scheduler answers at {address}: {error}") from error
        try:
            self._client.wait_for_workers(1, timeout=WAIT_SECONDS)
        except TimeoutError:
            self.close()
            raise OntoextractError(f"the scheduler at {address} has no workers") from None

    def close(self) -> None:
        self._client.close()

    def run(self, job: Callable[[Document], Any], items: Iterable[Any]) -> Iterator[Any]:
        """As a pool does. An archive among the items is replaced by its pages."""
        assert isinstance(job, Examination)
        blank = Order(pack(locate(job.domain)), job, self._timeout_seconds, [])
        line: deque[tuple[_Work, Any]] = deque()
        most = self._most_ahead()
        for work in _portions(items):
            line.append((work, future := self._submit(blank, work)))
            while len(line) >= most:
                yield from self._outcomes(blank, *line.popleft())
                most = self._most_ahead() if future else most  # Workers come and go.
        while line:
            yield from self._outcomes(blank, *line.popleft())

    def _most_ahead(self) -> int:
        return _AHEAD_PER_THREAD * max(sum(self._ask(self._client.nthreads).values()), 1)

    def _submit(self, blank: Order, work: _Work) -> Any:
        sent = work if isinstance(work, Stretch) else [item for item in work if isinstance(item, Document)]
        if not sent:
            return None
        pickled = pickle.dumps(replace(blank, work=sent))
        return self._ask(lambda: self._client.submit(fulfil, pickled, pure=False))

    def _outcomes(self, blank: Order, work: _Work, future: Any) -> Iterator[Any]:
        if isinstance(work, Stretch):
            yield from self._pages(blank, work, future)
        else:
            made = iter(self._delivery(future).outcomes if future else ())
            yield from ((item, next(made)) if isinstance(item, Document) else item for item in work)

    def _pages(self, blank: Order, stretch: Stretch, future: Any) -> list[Any]:
        """A worker guesses where its stretch's first record is. The stretch before tells whether it was right."""
        start = self._following if stretch.start else 0
        if start is None or start >= stretch.end:
            return []
        delivery = self._delivery(future)
        if delivery.first != start:
            delivery = self._delivery(self._submit(blank, replace(stretch, start=start, is_aligned=True)))
        self._following = delivery.following
        stretch.archive.sieve.passed_over.update(delivery.passed_over)
        return delivery.outcomes

    def _delivery(self, future: Any) -> Delivery:
        delivery: Delivery = pickle.loads(self._ask(future.result))
        return delivery

    def _ask(self, question: Callable[[], Any]) -> Any:
        try:
            return question()
        except OntoextractError:
            raise
        except Exception as error:
            raise OntoextractError(f"the cluster at {self._address} failed: {error!r}") from error


def _portions(items: Iterable[Any]) -> Iterator[_Work]:
    batch: list[Any] = []
    for item in items:
        if not isinstance(item, Archive):
            batch.append(item)
        size = sum(len(it.content) for it in batch if isinstance(it, Document))
        if batch and (isinstance(item, Archive) or len(batch) >= BATCH_PAGES or size >= BATCH_BYTES):
            yield batch
            batch = []
        if isinstance(item, Archive):
            for start in range(0, item.size, STRETCH_BYTES):
                yield Stretch(item, start, min(start + STRETCH_BYTES, item.size), is_aligned=not start)
    if batch:
        yield batch
