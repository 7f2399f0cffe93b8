"""`crawl`, `refresh` and `addresses`: find pages on the web, and revisit them."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from ontoextract.crawl.agent_visitor import AgentVisitor
from ontoextract.crawl.crawler import Crawler
from ontoextract.crawl.frontier import EntryRole, Frontier, FrontierEntry, list_addresses
from ontoextract.crawl.refresh_schedule import due_entries, entries_to_render
from ontoextract.crawl.scope import CrawlLimits, UrlFilters
from ontoextract.crawl.seeds import read_seed_urls, search_seeds, seed_domain
from ontoextract.crawl.visitor import VisitResult
from ontoextract.domain.domain import Domain, load_domain
from ontoextract.domain.folders import DEFAULT_DOMAIN
from ontoextract.errors import SourceError, UsageError
from ontoextract.services.inputs import compile_domains, open_local_executor, require_browser
from ontoextract.services.options import Execution, Progress, ignore
from ontoextract.services.pipeline import CrawlPipeline
from ontoextract.services.review import RecordChange, read_changes
from ontoextract.sources.rendering_scope import NO_RENDERING, RenderingScope
from ontoextract.store.curation.outdated_corrections import OutdatedCorrection, newly_outdated
from ontoextract.store.db.codecs import timestamp
from ontoextract.store.db.ledger import require_store
from ontoextract.store.reader import open_ledger, open_snapshot
from ontoextract.store.store_domains import store_domains
from ontoextract.store.writer import Writer, open_writer

_MAY_BE_ZERO = ("max_depth", "max_minutes", "delay_seconds")
_DEAD_END_KINDS = ("junk", "message", "recommendation")
"""The kinds of page whose links are not followed."""


@dataclass(frozen=True)
class Seeds:
    """Where a crawl starts."""

    urls: Sequence[str] = ()
    """Pages, sitemaps, feeds, or files with one URL per line."""
    as_list: bool = False
    """Whether to treat the pages as lists, whatever their kind."""
    searxng: str | None = None
    keywords: Sequence[str] = ()
    """What to search for on the SearXNG instance, in place of the domain's own keywords."""


@dataclass
class CrawlReport:
    """The result of one `crawl` or `refresh`."""

    outcomes: Counter[str] = field(default_factory=Counter)
    """The pages, counted by kind or as `index`, `unchanged`, `forgotten`, `refused` or `failed`."""
    causes: Counter[str] = field(default_factory=Counter)
    """The pages that could not be read, counted by cause."""
    failures: list[SourceError] = field(default_factory=list)
    """The starting points that failed. Other dead links are normal on the web, and are only counted."""
    notes: list[str] = field(default_factory=list)
    succeeded: int = 0
    """How many addresses were handled without a failure, including those that were already known."""
    waiting: int = 0
    """How many addresses were left when a limit was reached. The same call continues with them."""
    records: int | None = None
    """How many records the store now holds. None if there was nowhere to start from."""
    changes: list[RecordChange] = field(default_factory=list)
    """What a refresh changed in the graph."""
    interrupted: bool = False
    needs_javascript: list[str] = field(default_factory=list)
    """The URLs whose pages lack what comes by script. Each has a note."""
    outdated_corrections: list[OutdatedCorrection] = field(default_factory=list)
    """The corrections that the fetched pages have overtaken."""


@dataclass(frozen=True)
class CrawledAddress:
    """An address that the crawler has seen. The fields are those of `addresses --format jsonl`."""

    url: str
    state: str
    checked: str | None
    detail: str | None
    hints: dict[str, str]


@dataclass
class CrawlMonitor:
    """Builds the report of a crawl, and passes news to the callbacks while it runs."""

    on_failure: Callable[[SourceError], None] = ignore
    on_note: Callable[[str], None] = ignore
    progress: Progress = ignore
    report: CrawlReport = field(default_factory=CrawlReport, init=False)

    def add_failure(self, error: SourceError) -> None:
        self.report.failures.append(error)
        self.on_failure(error)

    def add_visit(self, visit: VisitResult, waiting: int) -> None:
        report, entry = self.report, visit.entry
        if visit.outcome != "known":
            report.outcomes[visit.outcome] += 1
        if visit.cause:
            report.causes[visit.cause] += 1
            if entry.is_seed:
                self.add_failure(SourceError(entry.url, visit.cause))
        else:
            report.succeeded += 1
        if visit.needs_javascript:
            report.needs_javascript.append(entry.url)
            self._add_note(f"{entry.url}: {visit.needs_javascript}")
        elif entry.is_seed and entry.role is EntryRole.PAGE and visit.outcome in _DEAD_END_KINDS:
            advice = "use --as-list to follow them"
            self._add_note(f"{entry.url}: read as {visit.outcome}, so its links are not followed: {advice}")
        self.progress(report.outcomes.total(), report.outcomes.total() + waiting)

    def _add_note(self, note: str) -> None:
        self.report.notes.append(note)
        self.on_note(note)


def crawl(
    store: Path,
    seeds: Seeds,
    filters: UrlFilters,
    limits: CrawlLimits,
    execution: Execution,
    monitor: CrawlMonitor,
    *,
    domain: str | None = None,
    other_domains: Sequence[str] = (),
    base: str | None = None,
    rendering: RenderingScope = NO_RENDERING,
) -> CrawlReport:
    """Follow links from the seeds and ingest the pages. An unfinished crawl of the same store is resumed.

    The agent of `domain` gets the seeds, and may pass addresses on to the agents of `other_domains`.
    """
    check_limits(limits)
    require_browser(rendering)
    if not seeds.urls and not seeds.searxng:
        raise UsageError("nowhere to start from: give a URL, or --searxng")
    references = [seed_domain(store, domain) or DEFAULT_DOMAIN, *other_domains]
    agents = compile_domains(dict.fromkeys(map(load_domain, references)))
    for agent in agents:
        _ = agent.agent  # Report a mistake in its crawl rules before a store is made.
    entries = _seed_entries(seeds, agents[0], monitor)
    if not entries:
        if not monitor.report.failures:
            raise UsageError("nowhere to start from: the files hold no URL")
        return monitor.report
    with open_local_executor(execution, expected_pages=1) as executor, open_writer(store, base) as writer:
        frontier = Frontier(writer.ledger, filters, limits.max_depth)
        visitor = AgentVisitor(writer, CrawlPipeline(writer, executor), frontier, agents, limits.max_search_pages)
        crawler = Crawler(writer, visitor, frontier, agents, limits, rendering)
        frontier.add_seeds(entries)
        frontier.add_revisits([entry for entry in entries if rendering.includes(entry.url)])
        frontier.add_revisits(entries_to_render(writer.ledger, agents, rendering))
        _run(crawler, frontier, writer, agents, monitor)
    return monitor.report


def refresh(
    store: Path,
    limits: CrawlLimits,
    execution: Execution,
    monitor: CrawlMonitor,
    *,
    domain: str | None = None,
    everything: bool = False,
    rendering: RenderingScope = NO_RENDERING,
) -> CrawlReport:
    """Fetch again the pages that are due, or all of them, and look for the next edition of each series."""
    check_limits(limits)
    require_browser(rendering)
    require_store(store)
    now = datetime.now(UTC)
    compile_domains(store_domains(store, domain))
    with open_local_executor(execution, expected_pages=1) as executor, open_writer(store) as writer:
        agents = compile_domains(store_domains(store, domain))
        frontier = Frontier(writer.ledger, None, limits.max_depth)
        with open_snapshot(store) as snapshot:
            due = [entry for agent in agents for entry in due_entries(writer.ledger, snapshot, agent, now, everything)]
            frontier.add_revisits([*entries_to_render(writer.ledger, agents, rendering), *due])
        pipeline = CrawlPipeline(writer, executor)
        visitor = AgentVisitor(writer, pipeline, frontier, agents, limits.max_search_pages, timestamp(now))
        crawler = Crawler(writer, visitor, frontier, agents, limits, rendering)
        _run(crawler, frontier, writer, agents, monitor)
        monitor.report.changes = read_changes(writer.ledger, since=now)
    return monitor.report


def addresses(store: Path) -> list[CrawledAddress]:
    """Return every address that the crawler has seen, with its state."""
    with open_ledger(store) as ledger:
        return [CrawledAddress(**row) for row in list_addresses(ledger)]


def check_limits(limits: CrawlLimits) -> None:
    """Raise UsageError for a limit that is out of range."""
    for name, value in asdict(limits).items():
        if name in _MAY_BE_ZERO and not value >= 0:
            raise UsageError(f"{name.removesuffix('_seconds')} cannot be {value}: give 0 or more")
        if name not in _MAY_BE_ZERO and not value > 0:
            raise UsageError(f"{name.removesuffix('_seconds')} cannot be {value}: give more than 0")


def _seed_entries(seeds: Seeds, agent: Domain, monitor: CrawlMonitor) -> list[FrontierEntry]:
    entries = []
    for url in read_seed_urls(seeds.urls):
        if isinstance(url, SourceError):
            monitor.add_failure(url)
        else:
            entries.append(FrontierEntry(url, agent.name, role=EntryRole.LIST if seeds.as_list else EntryRole.PAGE))
    if seeds.searxng:
        entries += search_seeds(seeds.searxng, agent, list(seeds.keywords))
    return entries


def _run(crawler: Crawler, frontier: Frontier, writer: Writer, agents: Sequence[Domain], monitor: CrawlMonitor) -> None:
    """Run the crawler until it stops, write a snapshot, and complete the report."""
    with newly_outdated(writer.ledger, agents, monitor.report.outdated_corrections):
        finished = crawler.run(lambda visit: monitor.add_visit(visit, frontier.count_waiting()))
        writer.write_snapshot()
    monitor.report.interrupted = not finished
    monitor.report.waiting = frontier.count_waiting()
    monitor.report.records = writer.count_records()
