"""What `extract` and `ingest` share: where the pages are read, and which of them."""

from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field

from ontoextract.cli.options import FirstTestOn
from ontoextract.cli.receipts import listed
from ontoextract.cli.terminal import Tally, note
from ontoextract.domain.domain import Domain
from ontoextract.errors import SourceError
from ontoextract.sources import warc
from ontoextract.sources.document import Document
from ontoextract.sources.gather import find, gather
from ontoextract.sources.manifest import Manifest
from ontoextract.sources.sieve import Sieve
from ontoextract.workers.executors import IN_PROCESS, PoolExecutor, Workers


@contextmanager
def open_crew(
    sources: list[str], workers: int | None, scheduler: str | None, timeout_seconds: float
) -> Iterator[Workers]:
    if scheduler is None and workers == IN_PROCESS:
        yield IN_PROCESS
    elif scheduler is None:
        with closing(PoolExecutor(workers, timeout_seconds)) as pool:
            pool.start(None if any(map(warc.NAME.search, sources)) else len(sources))
            yield pool
    else:
        from ontoextract.workers.cluster.dask_executor import DaskExecutor

        with closing(DaskExecutor(scheduler, timeout_seconds)) as cluster:
            yield cluster


@dataclass(frozen=True)
class Selection:
    sources: list[str]
    manifest: Manifest
    first_test: FirstTestOn
    passed_over: Counter[str] = field(default_factory=Counter)

    def documents(self, domain: Domain, crew: Workers) -> Iterator[Document | SourceError | warc.Archive]:
        """A cluster gets archives unopened."""
        tests = () if self.first_test is FirstTestOn.NONE else domain.first_tests
        sieve = Sieve(tests, self.first_test is FirstTestOn.ARCHIVES, self.passed_over)
        return (gather if isinstance(crew, PoolExecutor | int) else find)(self.sources, self.manifest, sieve)

    def report(self) -> None:
        if self.passed_over:
            note(f"Not read: {listed(self.passed_over)}.")

    def finish(self, tally: Tally) -> None:
        """To have passed over all that an archive holds is no failure."""
        tally.done += self.passed_over.total()
        tally.finish()
