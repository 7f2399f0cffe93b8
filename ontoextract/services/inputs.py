"""What a run starts from: its domains, its documents, and the executor that reads them."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path

from ontoextract.common.safe_text import has_web_scheme
from ontoextract.common.urls import normalize_url
from ontoextract.domain.domain import Domain
from ontoextract.errors import SourceError
from ontoextract.services.options import Execution, PrefilterScope
from ontoextract.sources import warc
from ontoextract.sources.document import Document
from ontoextract.sources.format_detection import detect_media_type
from ontoextract.sources.manifest import read_manifest
from ontoextract.sources.prefilter import Prefilter
from ontoextract.sources.rendering_scope import NO_RENDERING, RenderingScope
from ontoextract.sources.source_reader import expand_folders, read_sources, scan_sources
from ontoextract.workers.executors import Executor, LocalExecutor, local_executor

_BYTES_SOURCE = "(bytes)"

NamedSource = str | Document | SourceError
"""A path or URL; or the result of `document_from_bytes`."""
Input = Document | SourceError | warc.Archive
"""One item for the pipeline. Only a cluster is given an unopened archive, which its workers read in parts."""


def compile_domains(domains: Iterable[Domain]) -> list[Domain]:
    """Compile the domains. Call this before workers are started, so that forked workers inherit the result."""
    return [domain.compile() for domain in domains]


def require_browser(rendering: RenderingScope) -> None:
    """Raise UsageError, before any work is done, if pages are to be rendered and that cannot be."""
    if rendering:
        from ontoextract.sources.browser.chromium import find_chromium  # httpx is slow to import.

        find_chromium()


def document_from_bytes(content: bytes, url: str | None) -> Document | SourceError:
    """Return a document for a page that the caller has already fetched, or the reason why it cannot be read."""
    address = normalize_url(url) if url else None
    if url and not address:
        return SourceError(url, "not an http(s) address")
    source = url or _BYTES_SOURCE
    try:
        return Document(source, content, detect_media_type(source, content, None), datetime.now(UTC), address)
    except SourceError as error:
        return error


class SourceList:
    """The sources that a user named, with each folder replaced by its files.

    With no sources, the files that the manifest lists are used.
    """

    def __init__(
        self,
        sources: Iterable[NamedSource],
        manifest: Path | None = None,
        prefilter: PrefilterScope = PrefilterScope.ARCHIVES,
        rendering: RenderingScope = NO_RENDERING,
    ) -> None:
        require_browser(rendering)
        self._rendering = rendering
        self._manifest = read_manifest(manifest)
        self._prefilter = prefilter
        self._sources: list[NamedSource] = []
        for source in list(sources) or self._manifest.files:
            if isinstance(source, str):
                self._sources += expand_folders([source])
            else:
                self._sources.append(source)
        self.skipped = Counter[str]()
        """The pages that were not read so far, counted by reason."""

    def __len__(self) -> int:
        return len(self._sources)

    def expected_pages(self) -> int | None:
        """Return the number of sources, or None if one is an archive and so may hold any number of pages."""
        if any(isinstance(source, str) and warc.has_archive_name(source) for source in self._sources):
            return None
        return len(self._sources)

    def read(self, domain: Domain, execution: Execution) -> Iterator[Input]:
        """Yield the documents that pass the domain's prefilter, in order. An error takes its document's place."""
        tests = () if self._prefilter is PrefilterScope.NONE else domain.first_tests
        prefilter = Prefilter(tests, self._prefilter is PrefilterScope.ARCHIVES, self.skipped)
        read_source = read_sources if execution.scheduler is None else scan_sources
        for source in self._with_urls_read():
            if isinstance(source, str):
                yield from read_source([source], self._manifest, prefilter)
            elif isinstance(source, SourceError) or prefilter.admits(source):
                yield source

    def _with_urls_read(self) -> Iterator[NamedSource]:
        """Yield the sources with each URL replaced by its page. One reader serves them all."""
        with ExitStack() as stack:
            web = None
            for source in self._sources:
                if not isinstance(source, str) or not has_web_scheme(source):
                    yield source
                    continue
                from ontoextract.sources.web_reader import WebReader  # httpx is slow to import.

                web = web or stack.enter_context(closing(WebReader(self._rendering)))
                try:
                    yield web.read(source)
                except SourceError as error:
                    yield error


@contextmanager
def open_executor(execution: Execution, expected_pages: int | None = None) -> Iterator[Executor]:
    """Connect to the cluster, or start the local workers, that `execution` asks for."""
    if execution.scheduler is None:
        with open_local_executor(execution, expected_pages) as executor:
            yield executor
    else:
        from ontoextract.workers.cluster.dask_executor import DaskExecutor  # Dask is optional, and slow to import.

        with closing(DaskExecutor(execution.scheduler, execution.page_timeout_seconds)) as cluster:
            yield cluster


@contextmanager
def open_local_executor(execution: Execution, expected_pages: int | None = None) -> Iterator[LocalExecutor]:
    """Start the local workers, but no more than there are pages.

    Open this before a store or a progress bar: they start threads, and until then a worker is a cheap fork.
    """
    with closing(local_executor(execution.workers, execution.page_timeout_seconds)) as executor:
        executor.start(expected_pages)
        yield executor
