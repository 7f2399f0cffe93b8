"""The Python API: each function or method converts its arguments and calls a service. See docs/python.md."""

import os
from collections.abc import Iterable, Iterator, Mapping
from datetime import date, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ontoextract.crawl.scope import CrawlLimits, UrlFilters
from ontoextract.domain.folders import DEFAULT_DOMAIN
from ontoextract.errors import SourceError, UsageError
from ontoextract.events.event_filter import EventFilter
from ontoextract.rdf.facts import SURE
from ontoextract.services import correct, crawl, export, ingest, publish, review, search, validate, watch
from ontoextract.services import extract as extract_service
from ontoextract.services import query as query_service
from ontoextract.services.correct import CorrectionReport, ForgetReport, LinkReport, StoredCorrection
from ontoextract.services.crawl import CrawledAddress, CrawlReport
from ontoextract.services.explain_record import RecordExplanation, explain_record
from ontoextract.services.export import ExportReport
from ontoextract.services.extract import Extraction
from ontoextract.services.ingest import Ingestion
from ontoextract.services.inputs import NamedSource, SourceList, document_from_bytes
from ontoextract.services.link_register import RorReport, link_ror
from ontoextract.services.new_project import ProjectReport, create_project
from ontoextract.services.options import (
    PUBLISH_BATCH_SIZE,
    PUBLISH_TIMEOUT_SECONDS,
    REVIEW_BELOW,
    SEARCH_LIMIT,
    Execution,
    ExportFormat,
    PrefilterScope,
    ignore,
    parse_choice,
)
from ontoextract.services.publish import PublishReport
from ontoextract.services.review import RecordChange, ReviewEntry
from ontoextract.services.search import SavedSearch, SearchReport
from ontoextract.services.validate import ValidationReport
from ontoextract.services.watch import WatchReport
from ontoextract.services.watch_alerts import Delivery
from ontoextract.sources.document import PAGE_TIMEOUT_SECONDS
from ontoextract.sources.rendering_scope import RenderingScope

if TYPE_CHECKING:
    from rdflib import Graph

    from ontoextract.authoring.drafting.draft_report import DraftReport
    from ontoextract.authoring.learning.learn import LearntTurtle

StrPath = str | os.PathLike[str]
Source = bytes | StrPath
"""A page's bytes; or a file, a folder or an `http(s)` URL, as on the command line."""
Texts = StrPath | Iterable[StrPath]
"""One value or several, for an option that the command line lets you repeat."""


def extract(
    source: Source,
    *,
    url: str | None = None,
    domain: StrPath = DEFAULT_DOMAIN,
    page_timeout: float | None = None,
    render: bool = False,
) -> Extraction:
    """Read exactly one page. With bytes, `url` says where they came from. Raise SourceError if it cannot be read."""
    (page,) = _inputs([source], url)
    return extract_service.extract_one(page, os.fspath(domain), _execution(0, page_timeout), RenderingScope(render))


def extract_all(
    *sources: Source,
    domain: StrPath = DEFAULT_DOMAIN,
    manifest: StrPath | None = None,
    first_test: str = "archives",
    workers: int | None = 0,
    page_timeout: float | None = None,
    scheduler: str | None = None,
    render: bool = False,
    render_sites: Texts = (),
) -> Iterator[Extraction | SourceError]:
    """Read every page of files, folders, mailboxes and archives, in order. An error takes its page's place."""
    pages = _source_list(sources, None, manifest, first_test, RenderingScope.of(render, _texts(render_sites)))
    execution = _execution(workers, page_timeout, scheduler)
    return extract_service.extract(pages, os.fspath(domain), extract_service.as_extraction, execution)


def init(
    folder: StrPath, *series: StrPath, install_from: str, only: Texts = (), title: str | None = None
) -> ProjectReport:
    """Write a watch list and a nightly workflow, from addresses, files of them, or trackers' checkouts."""
    return create_project(Path(folder), _texts(series), install_from, title=title, only=_texts(only))


def draft_domain(
    folder: StrPath, *files: StrPath, class_name: str | None = None, examples: StrPath | None = None
) -> "DraftReport":
    """Draft a domain in a new folder from OWL, RDFS, SKOS or SHACL files, and teach it by a labelled set."""
    from ontoextract.authoring.drafting import draft_domain as drafting

    return drafting.draft_domain(Path(folder), list(map(Path, files)), class_name, Path(examples) if examples else None)


def learn(
    examples: StrPath, *, domain: StrPath = DEFAULT_DOMAIN, weights: bool = True, folds: int = 3
) -> "LearntTurtle":
    """Propose Turtle from a labelled set: cues, weights and missing extractors. Raise SourceError for a bad page."""
    from ontoextract.authoring.learning.learn import learn_from_set

    return learn_from_set(Path(examples), os.fspath(domain), fit_weights=weights, folds=folds)


def open_store(folder: StrPath, *, create: bool = False, base: str | None = None) -> "Store":
    """Return the store in this folder, or raise StoreError. With `create`, a missing one is made with this `base`."""
    path = Path(folder).absolute()
    ingest.prepare_store(path, create, base)
    return Store(path)


class Store:
    """A store's folder. The methods are named after the commands, and their parameters after the options.

    Nothing stays open between calls, so each call sees the newest data and there is nothing to close.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def ingest(
        self,
        *sources: Source,
        url: str | None = None,
        domain: StrPath | None = None,
        manifest: StrPath | None = None,
        first_test: str = "archives",
        keep_empty: bool = True,
        workers: int | None = 0,
        page_timeout: float | None = None,
        scheduler: str | None = None,
        render: bool = False,
        render_sites: Texts = (),
    ) -> list[Ingestion]:
        """Read pages, validate what they say, and store it; by default for each of the store's domains."""
        pages: list[Ingestion] = []
        inputs = _source_list(sources, url, manifest, first_test, RenderingScope.of(render, _texts(render_sites)))
        execution = _execution(workers, page_timeout, scheduler)
        report = ingest.ingest(
            self.folder, inputs, execution, domain=_text(domain), keep_empty=keep_empty, on_page=pages.append
        )
        return report.complete(pages)

    def rebuild(
        self,
        *,
        all: bool = False,
        base: str | None = None,
        domain: StrPath | None = None,
        workers: int | None = 0,
        page_timeout: float | None = None,
    ) -> list[Ingestion]:
        """Read the saved pages again: those read with another release or other Turtle, or `all` of them."""
        pages: list[Ingestion] = []
        execution = _execution(workers, page_timeout)
        report = ingest.rebuild(
            self.folder, execution, domain=_text(domain), base=base, everything=all, on_page=pages.append
        )
        return report.complete(pages)

    def crawl(
        self,
        *urls: StrPath,
        as_list: bool = False,
        searxng: str | None = None,
        keywords: Texts = (),
        agents: Texts = (),
        hosts: Texts = (),
        skip_hosts: Texts = (),
        paths: Texts = (),
        skip_paths: Texts = (),
        max_pages: int = CrawlLimits.max_pages,
        max_depth: int = CrawlLimits.max_depth,
        max_minutes: float = CrawlLimits.max_minutes,
        max_search_pages: int = CrawlLimits.max_search_pages,
        delay: float = CrawlLimits.delay_seconds,
        timeout: float = CrawlLimits.timeout_seconds,
        page_timeout: float | None = PAGE_TIMEOUT_SECONDS,
        render: bool | None = None,
        render_sites: Texts = (),
        domain: StrPath | None = None,
    ) -> CrawlReport:
        """Find pages from a few starting points, and ingest them. The same call resumes an unfinished crawl."""
        report = crawl.crawl(
            self.folder,
            crawl.Seeds(_texts(urls), as_list, searxng, _texts(keywords)),
            UrlFilters(_texts(hosts), _texts(skip_hosts), _texts(paths), _texts(skip_paths)),
            CrawlLimits(max_pages, max_depth, max_minutes, max_search_pages, delay, timeout),
            _execution(0, page_timeout),
            crawl.CrawlMonitor(),
            domain=_text(domain),
            other_domains=_texts(agents),
            rendering=RenderingScope.of(render, _texts(render_sites)),
        )
        return _raise_if_interrupted(report)

    def refresh(
        self,
        *,
        all: bool = False,
        max_pages: int = CrawlLimits.max_pages,
        max_depth: int = CrawlLimits.max_depth,
        max_minutes: float = CrawlLimits.max_minutes,
        delay: float = CrawlLimits.delay_seconds,
        timeout: float = CrawlLimits.timeout_seconds,
        page_timeout: float | None = PAGE_TIMEOUT_SECONDS,
        render: bool | None = None,
        render_sites: Texts = (),
        domain: StrPath | None = None,
    ) -> CrawlReport:
        """Fetch the web pages that are due, or `all` of them, and look for next editions."""
        limits = CrawlLimits(max_pages, max_depth, max_minutes, delay_seconds=delay, timeout_seconds=timeout)
        execution, monitor = _execution(0, page_timeout), crawl.CrawlMonitor()
        rendering = RenderingScope.of(render, _texts(render_sites))
        report = crawl.refresh(
            self.folder, limits, execution, monitor, domain=_text(domain), everything=all, rendering=rendering
        )
        return _raise_if_interrupted(report)

    def watch(
        self,
        file: StrPath = "watch.yml",
        *,
        now: datetime | None = None,
        max_minutes: float = CrawlLimits.max_minutes,
        delay: float = CrawlLimits.delay_seconds,
        timeout: float = CrawlLimits.timeout_seconds,
        page_timeout: float | None = PAGE_TIMEOUT_SECONDS,
        domain: StrPath | None = None,
        on_alerts: Delivery = ignore,
    ) -> WatchReport:
        """Bring the store in line with a watch list. `now` decides which pages are due, and which editions are over.

        The alerts count as told once `on_alerts` has taken them. If it raises, the next call gives them again.
        """
        limits = CrawlLimits(max_minutes=max_minutes, delay_seconds=delay, timeout_seconds=timeout)
        report = watch.watch(
            self.folder, Path(file), now, limits, _execution(0, page_timeout), domain=_text(domain), deliver=on_alerts
        )
        _raise_if_interrupted(report.crawl)
        return report

    def addresses(self) -> list[CrawledAddress]:
        """Return every address that the crawler has seen."""
        return crawl.addresses(self.folder)

    def query(
        self,
        query: str,
        parameters: Mapping[str, object] | None = None,
        *,
        timeout: float | None = None,
        domain: StrPath | None = None,
    ) -> list[dict[str, Any]]:
        """Return flat rows for a stored query's name, a file or SPARQL text. With a `timeout` it runs in a worker."""
        return query_service.query_rows(self.folder, query, parameters or {}, _text(domain), timeout)

    def graph(self, query: str = "CONSTRUCT WHERE { ?s ?p ?o }", *, timeout: float | None = None) -> "Graph":
        """Return the merged graph, or the result of a CONSTRUCT or DESCRIBE query, as an rdflib graph."""
        return query_service.query_graph(self.folder, query, timeout)

    def records(self) -> list[dict[str, Any]]:
        """Return the merged records, as `export --format jsonl` prints them."""
        return export.records(self.folder)

    def search(
        self,
        phrase: str | None = None,
        *,
        mode: str = "rank",
        lang: str | None = None,
        limit: int = SEARCH_LIMIT,
        filter: str | None = None,
        host: str | None = None,
        where: Mapping[str, object] | None = None,
        synonyms: bool = True,
        sources: Texts = (),
        save: bool = False,
        again: int | None = None,
        domain: StrPath | None = None,
    ) -> SearchReport:
        """Find a phrase in the saved pages, or in other `sources`; or run the saved search numbered `again`."""
        if phrase is not None and again is None:
            conditions = [f"{key}={value}" for key, value in _key_values(where or {})]
            options: dict[str, Any] = {"filter_": filter, "host": host, "where": conditions, "synonyms": synonyms}
            (request,) = search.make_requests([phrase], mode=mode, lang=lang, limit=limit, **options)
        elif phrase is None and again is not None:
            request = search.load_request(self.folder, again)
        else:
            raise UsageError("give either a phrase or `again`")
        return search.search_one(self.folder, request, _texts(sources), domain=_text(domain), save=save)

    def saved_searches(self) -> list[SavedSearch]:
        """Return the saved searches."""
        return search.list_searches(self.folder)

    def unsave(self, number: int) -> None:
        """Remove a saved search."""
        search.remove_search(self.folder, number)

    def validate(self, file: StrPath | None = None, *, domain: StrPath | None = None) -> ValidationReport:
        """Check the store's graph, or an RDF file, against the SHACL shapes. Raise SourceError for a broken file."""
        if file is None:
            return validate.validate_store(self.folder, _text(domain))
        report = validate.validate_file(Path(file), self.folder, _text(domain))
        if isinstance(report, SourceError):
            raise report
        return report

    def export(
        self,
        format: str = "turtle",
        *,
        to: StrPath | None = None,
        site: StrPath | None = None,
        merge: StrPath | None = None,
        new_series: bool = True,
        update: StrPath | None = None,
        search: str = "",
        topic: str = "",
        area: str = "",
        country: str = "",
        type: str = "",
        from_: date | None = None,
        until: date | None = None,
        open: bool = False,
        rank: str = "",
        tag: str = "",
        dblp: str = "",
        domain: StrPath | None = None,
    ) -> ExportReport:
        """Return the graph in this format, or write it `to` a file, or write a static `site` to a folder."""
        filter_ = EventFilter(search, topic, country, type, from_, until, open, rank, tag, dblp, area)
        format_ = parse_choice(ExportFormat, format, "format")
        merged, updated = (Path(path) if path else None for path in (merge, update))
        request = export.ExportRequest(format_, filter_, merged, _text(domain), updated, new_series)
        if site is None:
            return (
                export.export_file(self.folder, request, Path(to)) if to else export.export_text(self.folder, request)
            )
        from ontoextract.web.static_site import export_site  # The web server is slow to import.

        if to:
            raise UsageError("give either `to` or `site`")
        request.check_for_site()
        files, _ = export_site(self.folder, Path(site), request.domain)
        return ExportReport(files=files)

    def publish(
        self,
        url: str,
        *,
        graph: str | None = None,
        evidence: bool | None = None,
        query_url: str | None = None,
        graph_store_url: str | None = None,
        batch_size: int = PUBLISH_BATCH_SIZE,
        timeout: float = PUBLISH_TIMEOUT_SECONDS,
        afresh: bool = False,
        withdraw: bool = False,
        dry_run: bool = False,
    ) -> PublishReport:
        """Copy the graph to another SPARQL store. Only the changes since the last time are sent."""
        target = publish.PublishTarget(url, query_url, graph_store_url, graph, batch_size, timeout)
        return publish.publish(
            self.folder, target, evidence=evidence, afresh=afresh, withdraw=withdraw, dry_run=dry_run
        )

    def settings(self, **values: str) -> dict[str, str]:
        """Set any of `title`, `description`, `publisher`, `license` and `unconfirmed`. Return all the settings."""
        return publish.settings(self.folder, values.items())

    def changes(
        self,
        record: str | None = None,
        *,
        since: datetime | date | str | None = None,
        domain: StrPath | None = None,
        records: Texts = (),
        fields: Texts = (),
    ) -> list[RecordChange]:
        """Return the changes to the graph, oldest first; or only those to some records, or to some of their keys."""
        start = None if since is None else str(since)
        return review.changes(
            self.folder, record, since=start, domain=_text(domain), records=_texts(records), fields=_texts(fields)
        )

    def review(
        self, record: str | None = None, *, below: float = REVIEW_BELOW, domain: StrPath | None = None
    ) -> list[ReviewEntry]:
        """Return all that a person might check, record by record. A value is doubtful `below` this confidence."""
        return review.review(self.folder, record, below=below, domain=_text(domain))

    def review_queue(
        self,
        record: str | None = None,
        *,
        below: float = SURE,
        domain: StrPath | None = None,
        now: datetime | None = None,
        everything: bool = False,
    ) -> list[ReviewEntry]:
        """Return what the table of `review` shows, with the most at stake first. `everything` is its `--all`."""
        queue = review.review_queue(
            self.folder, record, below=below, domain=_text(domain), now=now, everything=everything
        )
        return review.add_page_rivals(self.folder, queue)

    def explain(self, record: StrPath) -> RecordExplanation:
        """Return a record's pages, why they were joined, and why each value won. A source stands for its record."""
        return explain_record(self.folder, os.fspath(record))

    def correct(
        self,
        record: str,
        set: Mapping[str, object] | None = None,
        *,
        remove: Texts | bool = False,
        merge: StrPath | None = None,
        split: Texts = (),
        note: str | None = None,
    ) -> CorrectionReport:
        """Make one correction: `set` values, `remove` keys (True removes the record), `merge`, or `split`."""
        if [bool(set), bool(remove), bool(merge), bool(split)].count(True) != 1:
            raise UsageError("give exactly one of `set`, `remove`, `merge` and `split`")
        if set:
            return correct.set_values(self.folder, record, _key_values(set), note)
        if merge:
            return correct.merge_records(self.folder, record, os.fspath(merge), note)
        if split:
            return correct.split_record(self.folder, record, _texts(split), note)
        keys = () if isinstance(remove, bool) else _texts(remove)
        if not keys and remove is not True:
            raise UsageError("`remove` names no key: give True to remove the whole record")
        return correct.remove_values(self.folder, record, correct.parse_key_values(keys), note)

    def add(
        self, values: Mapping[str, object], *, note: str | None = None, domain: StrPath | None = None
    ) -> CorrectionReport:
        """Enter a whole record by hand, with the keys that `correct` takes."""
        return correct.add_record(self.folder, _key_values(values), note, domain=_text(domain))

    def check(self, record: str, *keys: str, note: str | None = None) -> CorrectionReport:
        """Mark values as checked, each named by `KEY` or `KEY=VALUE`. A mark lapses when its value changes."""
        return correct.check_values(self.folder, record, correct.parse_key_values(keys), note)

    def corrections(self) -> list[StoredCorrection]:
        """Return all corrections, including those that were undone."""
        return correct.corrections(self.folder)

    def undo(self, number: int) -> CorrectionReport:
        """Undo a correction, or a file of links."""
        return correct.undo_correction(self.folder, number)

    def link(self, file: StrPath, *, domain: StrPath | None = None) -> LinkReport:
        """Attach the Wikidata, dblp, ROR and ORCID identifiers in a CSV or Turtle file."""
        return correct.link(self.folder, Path(file), _text(domain))

    def link_ror(self, file: StrPath, *, domain: StrPath | None = None) -> RorReport:
        """Identify organisations, later ones included, in ROR's data dump: its zip, or the JSON file in it."""
        return link_ror(self.folder, Path(file), _text(domain))

    def forget(self, *targets: StrPath, person: Texts = ()) -> ForgetReport:
        """Remove sources, or people by IRI or full name, from all of the store's files. This cannot be undone."""
        return correct.forget(self.folder, _texts(targets), _texts(person))


def _execution(workers: int | None, page_timeout: float | None, scheduler: str | None = None) -> Execution:
    """Return where pages are read. Only a worker can be stopped, so a time limit implies at least one."""
    if page_timeout is None:
        return Execution(workers, scheduler=scheduler)
    return Execution(1 if workers == 0 else workers, page_timeout, scheduler)


def _inputs(sources: Iterable[Source], url: str | None) -> Iterator[NamedSource]:
    for source in sources:
        if isinstance(source, bytes):
            yield document_from_bytes(source, url)
        elif url:
            raise TypeError("`url` applies only to a page that is given as bytes")
        else:
            yield os.fspath(source)


def _source_list(
    sources: Iterable[Source], url: str | None, manifest: StrPath | None, first_test: str, rendering: RenderingScope
) -> SourceList:
    scope = parse_choice(PrefilterScope, first_test, "first_test")
    return SourceList(_inputs(sources, url), Path(manifest) if manifest else None, scope, rendering)


def _raise_if_interrupted(report: CrawlReport) -> CrawlReport:
    """Pass on the signal that the crawler caught in order to stop cleanly."""
    if report.interrupted:
        raise KeyboardInterrupt
    return report


def _text(value: StrPath | None) -> str | None:
    return os.fspath(value) if value else None


def _texts(values: Texts) -> tuple[str, ...]:
    if isinstance(values, str | os.PathLike):
        return (os.fspath(values),)
    return tuple(os.fspath(value) for value in values)


def _key_values(values: Mapping[str, object]) -> list[tuple[str, str | None]]:
    """Write Python values as they would be typed on the command line. A list repeats its key."""
    pairs: list[tuple[str, str | None]] = []
    for key, value in values.items():
        for item in value if isinstance(value, list | tuple) else [value]:
            text = str(item).lower() if isinstance(item, bool) else str(item)
            pairs.append((key, None if item is None else text))
    return pairs
