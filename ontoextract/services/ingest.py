"""`ingest` and `rebuild`: read pages into a store."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path

from ontoextract.errors import SourceError
from ontoextract.services import pipeline
from ontoextract.services.inputs import Input, SourceList, compile_domains, open_executor
from ontoextract.services.options import Execution, Progress, ignore
from ontoextract.store.curation.outdated_corrections import OutdatedCorrection, newly_outdated
from ontoextract.store.db.ledger import require_store
from ontoextract.store.entities.backlog import MergeProblem
from ontoextract.store.ingest.source_state import Receipt
from ontoextract.store.store_domains import select_domains, store_domains
from ontoextract.store.store_files import LEDGER_FILE
from ontoextract.store.writer import Writer, open_writer

FAILED = "failed"


@dataclass(frozen=True)
class Ingestion:
    """What happened to one page."""

    source: str
    outcome: str
    """`new`, `changed`, `unchanged`, `failed`, or another word of the summary that `ingest` prints."""
    kind: str | None = None
    problems: tuple[str, ...] = ()
    """Why the page failed, or what SHACL withheld."""
    needs_javascript: str | None = field(default=None, repr=False)
    """A message, if the page lacks what comes by script."""
    outdated_corrections: tuple[OutdatedCorrection, ...] = field(default=(), repr=False)
    """The corrections that the page has overtaken. They are known only at the end: see `IngestReport.complete`."""


@dataclass
class IngestReport:
    """The totals of one `ingest` or `rebuild`."""

    outcomes: Counter[str] = field(default_factory=Counter)
    kinds: Counter[str] = field(default_factory=Counter)
    violations: int = 0
    records: int | None = None
    """How many records the store now holds. None if no store was created."""
    base: str | None = None
    outdated_corrections: list[OutdatedCorrection] = field(default_factory=list)
    """The corrections that these pages have overtaken."""
    merge_problems: list[MergeProblem] = field(default_factory=list)

    def complete(self, pages: list[Ingestion]) -> list[Ingestion]:
        """Return the pages with what is known only once they are merged. The last has what is of no page among them."""
        pages, positions = list(pages), {page.source: position for position, page in enumerate(pages)}
        for source, message, is_failure in self.merge_problems:
            position = positions.get(source, -1)
            page = pages[position]
            outcome = FAILED if is_failure else page.outcome
            pages[position] = replace(page, outcome=outcome, problems=(*page.problems, message))
        for outdated in self.outdated_corrections:
            position = positions.get(outdated.source or "", -1)
            page = pages[position]
            pages[position] = replace(page, outdated_corrections=(*page.outdated_corrections, outdated))
        return pages

    @property
    def failed(self) -> int:
        return self.outcomes[FAILED]

    @property
    def succeeded(self) -> int:
        return self.outcomes.total() - self.failed


def prepare_store(store: Path, create: bool, base: str | None) -> None:
    """Check that the store exists, or with `create` make it. Raise StoreError if its pages have another base."""
    if not create:
        require_store(store)
    if create or base:
        with open_writer(store, base):
            pass


def ingest(
    store: Path,
    sources: SourceList,
    execution: Execution,
    *,
    domain: str | None = None,
    base: str | None = None,
    keep_empty: bool = True,
    on_page: Callable[[Ingestion], None] = ignore,
    progress: Progress = ignore,
) -> IngestReport:
    """Read the sources into the store, once for each of its domains or for the one that is named.

    A missing store is created, unless every source fails: a mistyped file name should not leave an empty store.
    """
    recorder = _Recorder(on_page, progress)
    first_domain = compile_domains(select_domains(store, domain))[0]
    with open_executor(execution, sources.expected_pages()) as executor:
        started: dict[str, Iterator[Input]] = {}
        if not (store / LEDGER_FILE).exists():
            documents = sources.read(first_domain, execution)
            head = _read_to_first_page(documents)
            failures = [item for item in head if isinstance(item, SourceError)]
            if failures and len(failures) == len(head):
                recorder.record(failures, len(sources))
                return recorder.report
            started[first_domain.name] = chain(head, documents)
        with open_writer(store, base) as writer:
            # Look again: a ledger that was restored from a backup names its domains only once it is open.
            domains = compile_domains(select_domains(store, domain))
            with newly_outdated(writer.ledger, domains, recorder.report.outdated_corrections):
                for loaded in domains:
                    documents = started.get(loaded.name) or sources.read(loaded, execution)
                    recorder.record(pipeline.ingest(documents, loaded, writer, executor, keep_empty), len(sources))
                recorder.finish(writer)
    return recorder.report


def rebuild(
    store: Path,
    execution: Execution,
    *,
    domain: str | None = None,
    base: str | None = None,
    everything: bool = False,
    on_page: Callable[[Ingestion], None] = ignore,
    progress: Progress = ignore,
) -> IngestReport:
    """Read the store's saved pages again, and move its IRIs to `base` if that is given."""
    require_store(store)
    recorder = _Recorder(on_page, progress)
    compile_domains(store_domains(store, domain))
    with open_executor(execution) as executor, open_writer(store) as writer:
        domains = compile_domains(store_domains(store, domain))
        if base is not None:
            writer.set_base(base)
        pages = writer.ledger.sources.count()
        for loaded in domains:
            recorder.record(pipeline.rebuild(loaded, writer, everything, executor), pages)
        recorder.finish(writer)
    return recorder.report


@dataclass
class _Recorder:
    """Adds each page to a report, and passes it to the callbacks."""

    on_page: Callable[[Ingestion], None]
    progress: Progress
    report: IngestReport = field(default_factory=IngestReport)
    _stored: dict[str, str] = field(default_factory=dict)
    """The outcome of each page that may yet fail in the merge."""

    def record(self, results: Iterable[Receipt | SourceError], expected: int) -> None:
        for done, result in enumerate(results, start=1):
            if isinstance(result, SourceError):
                page = Ingestion(result.source, FAILED, problems=(result.cause,))
            else:
                page = Ingestion(result.source, result.change, result.kind, result.violations, result.needs_javascript)
                self.report.violations += len(result.violations)
            self.report.outcomes[page.outcome] += 1
            if page.kind:
                self.report.kinds[page.kind] += 1
            self.progress(done, max(done, expected))  # A mailbox or an archive holds more pages than expected.
            if page.outcome in ("new", "changed"):
                self._stored[page.source] = page.outcome
            self.on_page(page)

    def finish(self, writer: Writer) -> None:
        """Merge the pages, and add the result to the report."""
        report = self.report
        report.records, report.base = writer.count_records(), writer.ledger.base
        report.merge_problems = writer.merge_problems
        for problem in report.merge_problems:
            if problem.is_failure:
                report.outcomes -= Counter([self._stored.get(problem.source, "")])
                report.outcomes[FAILED] += 1
            else:
                report.violations += 1


def _read_to_first_page(documents: Iterator[Input]) -> list[Input]:
    """Consume the iterator up to and including its first item that is not an error."""
    head = []
    for item in documents:
        head.append(item)
        if not isinstance(item, SourceError):
            break
    return head
