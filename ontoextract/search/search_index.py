"""Pages that can be searched: some that are given, or all of a store's."""

import sqlite3
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from typing import TypeVar

from ontoextract.claims.masking import public_address
from ontoextract.common.text import Span
from ontoextract.common.urls import is_within
from ontoextract.domain.domain import Domain, load_domain
from ontoextract.errors import OntoextractError, SourceError
from ontoextract.page.page_reader import read_page
from ontoextract.search.passage_finder import PassageFinder, merge_rankings
from ontoextract.search.record_lookup import RecordLookup
from ontoextract.search.search_types import (
    Passage,
    PassageSource,
    ScoredHit,
    SearchLimits,
    SearchRequest,
    SearchResponse,
)
from ontoextract.search.sentence_splitter import IndexedSentence
from ontoextract.search.sentence_splitter import split_page as cut
from ontoextract.search.sentence_table import SentenceTable
from ontoextract.search.word_analysis import GRAMMARS, Synonyms
from ontoextract.sources.document import Document
from ontoextract.store.db.ledger import Ledger
from ontoextract.store.db.source_tables import PageVersion
from ontoextract.store.reader import reading_ledger
from ontoextract.store.store_domains import store_domains
from ontoextract.store.store_files import SEARCH_INDEX_FILE, drop_index

Result = TypeVar("Result")
_PAGES_PER_BATCH = 50


class SearchIndex:
    def __init__(self, domains: Sequence[Domain]) -> None:
        self._lexicon, self._synonyms = domains[0].extraction.lexicon, Synonyms(domains)
        self._index = SentenceTable()
        self.sources: dict[str, PassageSource] = {}
        """By the keys of their pages in the index."""

    def take(self, documents: Iterable[Document | SourceError]) -> Iterator[PassageSource | SourceError]:
        for document in documents:
            try:
                if isinstance(document, SourceError):
                    raise document
                page = read_page(document)
            except SourceError as error:
                yield error
                continue
            key, address = str(len(self.sources)), public_address(page.url)
            self._index.add([(key, list(cut(page, self._lexicon, self._synonyms)))])
            self.sources[key] = PassageSource(document.source, address.value if address else None)
            yield self.sources[key]

    def search(
        self,
        request: SearchRequest,
        owners: RecordLookup | None = None,
        bounds: SearchLimits | None = None,
        is_open: Callable[[PassageSource], bool] | None = None,
        entities: set[str] | None = None,
    ) -> SearchResponse:
        """Only pages that are open are searched, and only the passages of these entities are kept."""
        return self._use(lambda: self._search(request, owners, bounds or SearchLimits(), is_open, entities))

    def _use(self, work: Callable[[], Result]) -> Result:
        return work()

    def _search(
        self,
        request: SearchRequest,
        owners: RecordLookup | None,
        bounds: SearchLimits,
        is_open: Callable[[PassageSource], bool] | None,
        entities: set[str] | None,
    ) -> SearchResponse:
        entities = owners.entities_where(request.where) if owners and request.where else entities
        sources = {
            key: source
            for key, source in self.sources.items()
            if (not request.site or is_within(source.address or "", request.site))
            and (not is_open or is_open(source))
            and (not owners or entities is None or owners.entities(source) & entities)
        }

        def passage(found: ScoredHit) -> Passage:
            source, sentence = sources[found.hit.page], found.hit.sentence
            return Passage(
                found, source, owners.record_at(source, Span(sentence.start, sentence.end)) if owners else None
            )

        def is_wanted(found: ScoredHit) -> bool:
            if found.hit.page not in sources:
                return False
            return entities is None or bool((owner := passage(found).owner) and owner.entity in entities)

        finder, indexed = PassageFinder(self._index, self._synonyms, request, bounds), self._index.page_ids()
        pages = None if indexed.keys() <= sources.keys() else [indexed[key] for key in sources.keys() & indexed.keys()]
        passages = tuple(
            map(passage, merge_rankings((filter(is_wanted, it) for it in finder.rankings(pages)), request.limit))
        )
        notes = tuple(dict.fromkeys(finder.notes))
        return SearchResponse(request, passages, tuple(finder.phrases), notes, owners.base if owners else "")


class StoreSearchIndex(SearchIndex):
    """Its index is a file in the store's folder, or in memory if that cannot be written. Threads may share it."""

    def __init__(self, folder: Path) -> None:
        super().__init__(store_domains(folder) or [load_domain()])
        self._folder = folder
        self._lock = threading.RLock()
        grammars = [path.read_text(encoding="utf-8") for path in GRAMMARS.values()]
        self._recipe = _digest(version("ontoextract"), version("PyStemmer"), self._synonyms.fingerprint, *grammars)
        self._versions: dict[str, PageVersion] = {}
        self._open()

    def missing(self) -> list[str]:
        """The pages that the index lacks, of those that the ledger had at the last update."""
        indexed = self._use(lambda: self._index.page_ids())
        return [key for key in self.sources if key not in indexed]

    def update(self, progress: Callable[[int, int], None] = lambda _done, _total: None) -> None:
        with reading_ledger(self._folder) as ledger:
            self._list(ledger)
        self._use(lambda: self._index.remove(self._index.page_ids().keys() - self.sources.keys()))
        missing = self.missing()
        for first in range(0, len(missing), _PAGES_PER_BATCH):
            self._add(missing[first : first + _PAGES_PER_BATCH])
            progress(min(first + _PAGES_PER_BATCH, len(missing)), len(missing))

    def search_all(self, request: SearchRequest, owners: RecordLookup) -> SearchResponse:
        """After an update. If the index turns out to be damaged, it is built again before the answer is given."""
        answer = self.search(request, owners)
        if self.missing():
            self.update()
            return self.search(request, owners)
        return answer

    def _list(self, ledger: Ledger) -> None:
        sources: dict[str, PassageSource] = {}
        versions = {}
        for row in ledger.readings.kept():
            key = _digest(self._recipe, row.version.source, row.version.page, row.url)
            graphs = sources[key].graphs if key in sources else ()
            sources[key] = PassageSource(row.given, row.address, (*graphs, row.graph))
            versions[key] = row.version
        self.sources, self._versions = sources, versions

    def _add(self, keys: Sequence[str]) -> None:
        # A purge waits for the ledger's readers and then deletes the index, so nothing forgotten can slip in after it.
        with reading_ledger(self._folder) as ledger:
            pages = [(key, self._sentences(ledger, self._versions[key])) for key in keys]
            self._use(lambda: self._index.add(pages))

    def _sentences(self, ledger: Ledger, page: PageVersion) -> list[IndexedSentence]:
        is_kept = ledger.readings.has_version(page)
        with suppress(SourceError):
            if is_kept and (document := ledger.pages.document(page)):
                return list(cut(read_page(document), self._lexicon, self._synonyms))
        return []

    def _use(self, work: Callable[[], Result]) -> Result:
        """A damaged index is started anew. The caller finds its pages missing, and updates it."""
        with self._lock:
            if self._index.is_file_gone():
                self._open()
            try:
                return work()
            except sqlite3.Error as error:
                if getattr(error, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_BUSY:
                    raise OntoextractError("another process holds the index of passages: try again") from error
                self._open(afresh=True, in_memory=getattr(error, "sqlite_errorcode", 0) == sqlite3.SQLITE_FULL)
                return work()

    def _open(self, afresh: bool = False, in_memory: bool = False) -> None:
        self._index.close()
        for is_damaged in () if in_memory else (afresh, True):
            with suppress(OSError, sqlite3.Error):
                if is_damaged:
                    drop_index(self._folder)
                self._index = SentenceTable(self._folder / SEARCH_INDEX_FILE)
                return
        self._index = SentenceTable()


def _digest(*parts: object) -> str:
    return sha256(repr(parts).encode()).hexdigest()[:32]
