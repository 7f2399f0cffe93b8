"""The search index: of pages given on the spot, or of all the pages that a store has saved."""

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
from ontoextract.domain.domain import Domain
from ontoextract.errors import OntoextractError, SourceError
from ontoextract.page.page_reader import read_page
from ontoextract.search.passage_finder import PassageFinder, ScoredHit, merge_rankings
from ontoextract.search.record_lookup import RecordLookup
from ontoextract.search.search_types import (
    Passage,
    PassageSource,
    SearchLimits,
    SearchRequest,
    SearchResponse,
)
from ontoextract.search.sentence_splitter import IndexedSentence, split_page
from ontoextract.search.sentence_table import SentenceTable
from ontoextract.search.word_analysis import GRAMMARS, Synonyms
from ontoextract.sources.document import Document
from ontoextract.store.db.ledger import Ledger
from ontoextract.store.db.source_tables import PageVersion
from ontoextract.store.reader import open_ledger
from ontoextract.store.store_domains import select_domains
from ontoextract.store.store_files import SEARCH_INDEX_FILE, drop_index

Result = TypeVar("Result")
_PAGES_PER_BATCH = 50


class SearchIndex:
    """An in-memory index of the documents that are added to it."""

    def __init__(self, domains: Sequence[Domain]) -> None:
        self._lexicon = domains[0].extraction.lexicon
        self._synonyms = Synonyms(domains)
        self._table = SentenceTable()
        self.sources: dict[str, PassageSource] = {}
        """The sources, by their pages' keys in the table."""

    def add_documents(self, documents: Iterable[Document | SourceError]) -> Iterator[PassageSource | SourceError]:
        """Index each document, and yield its source or the error that prevented it."""
        for document in documents:
            yield document if isinstance(document, SourceError) else self._add_document(document)

    def search(
        self,
        request: SearchRequest,
        records: RecordLookup | None = None,
        limits: SearchLimits | None = None,
        is_visible: Callable[[PassageSource], bool] | None = None,
        entities: set[str] | None = None,
    ) -> SearchResponse:
        """Search the indexed pages. Raise PhraseError if the phrase has nothing to search for.

        With `records`, each passage is linked to its record. `is_visible` restricts the sources that are searched, and
        `entities` the records whose passages are kept; the request's own `where` replaces `entities`.
        """
        return self._with_table(lambda: self._search(request, records, limits or SearchLimits(), is_visible, entities))

    def _add_document(self, document: Document) -> PassageSource | SourceError:
        try:
            page = read_page(document)
        except SourceError as error:
            return error
        key = str(len(self.sources))
        self._table.add([(key, list(split_page(page, self._lexicon, self._synonyms)))])
        address = public_address(page.url)
        self.sources[key] = PassageSource(document.source, address.value if address else None)
        return self.sources[key]

    def _with_table(self, operation: Callable[[], Result]) -> Result:
        """Run an operation that uses the table. The store's index adds locking and recovery here."""
        return operation()

    def _search(
        self,
        request: SearchRequest,
        records: RecordLookup | None,
        limits: SearchLimits,
        is_visible: Callable[[PassageSource], bool] | None,
        entities: set[str] | None,
    ) -> SearchResponse:
        if records and request.where:
            entities = records.entities_where(request.where)
        sources = {
            key: source
            for key, source in self.sources.items()
            if (not request.site or is_within(source.address or "", request.site))
            and (not is_visible or is_visible(source))
            and (not records or entities is None or records.entities(source) & entities)
        }

        def to_passage(scored: ScoredHit) -> Passage:
            source, sentence = sources[scored.hit.page], scored.hit.sentence
            record = records.record_at(source, Span(sentence.start, sentence.end)) if records else None
            return Passage(sentence, scored.score, scored.highlights, source, record)

        def is_wanted(scored: ScoredHit) -> bool:
            if scored.hit.page not in sources:
                return False
            if entities is None:
                return True
            record = to_passage(scored).record
            return record is not None and record.entity in entities

        finder = PassageFinder(self._table, self._synonyms, request, limits)
        rankings = (filter(is_wanted, ranking) for ranking in finder.rankings(self._page_ids_of(sources)))
        passages = tuple(map(to_passage, merge_rankings(rankings, request.limit)))
        notes = tuple(dict.fromkeys(finder.notes))
        return SearchResponse(request, passages, tuple(finder.phrases), notes, records.base if records else "")

    def _page_ids_of(self, sources: dict[str, PassageSource]) -> list[int] | None:
        """Return the ids of these sources' pages, or None if that is every page, which is faster to search."""
        page_ids = self._table.page_ids()
        if page_ids.keys() <= sources.keys():
            return None
        return [page_id for key, page_id in page_ids.items() if key in sources]


class StoreSearchIndex(SearchIndex):
    """The index of a store's saved pages, which threads may share.

    It is a file in the store's folder, or is kept in memory if that cannot be written.
    """

    def __init__(self, folder: Path) -> None:
        super().__init__(select_domains(folder))
        self._folder = folder
        self._lock = threading.RLock()
        grammars = [path.read_text(encoding="utf-8") for path in GRAMMARS.values()]
        # This is part of each page's key, so a change to anything that affects indexing makes every page missing.
        self._fingerprint = _digest(version("ontoextract"), version("PyStemmer"), self._synonyms.fingerprint, *grammars)
        self._saved_pages: dict[str, PageVersion] = {}
        self._reopen()

    def missing_pages(self) -> list[str]:
        """Return the keys of the pages that the ledger had at the last update, and that the index lacks."""
        indexed = self._with_table(lambda: self._table.page_ids())
        return [key for key in self.sources if key not in indexed]

    def update(self, progress: Callable[[int, int], None] = lambda _done, _total: None) -> None:
        """Bring the index in line with the ledger. `progress` is called with the pages done and their total."""
        with open_ledger(self._folder) as ledger:
            self._load_sources(ledger)
        self._with_table(lambda: self._table.remove(self._table.page_ids().keys() - self.sources.keys()))
        missing = self.missing_pages()
        for start in range(0, len(missing), _PAGES_PER_BATCH):
            batch = missing[start : start + _PAGES_PER_BATCH]
            self._add_saved_pages(batch)
            progress(start + len(batch), len(missing))

    def search_and_repair(self, request: SearchRequest, records: RecordLookup) -> SearchResponse:
        """Search after an `update`. If the index turns out to be damaged, rebuild it and search again."""
        response = self.search(request, records)
        if self.missing_pages():
            self.update()
            return self.search(request, records)
        return response

    def _load_sources(self, ledger: Ledger) -> None:
        sources: dict[str, PassageSource] = {}
        saved_pages = {}
        for row in ledger.readings.kept():
            key = _digest(self._fingerprint, row.version.source, row.version.page, row.url)
            other_graphs = sources[key].graphs if key in sources else ()
            sources[key] = PassageSource(row.given, row.address, (*other_graphs, row.graph))
            saved_pages[key] = row.version
        self.sources, self._saved_pages = sources, saved_pages

    def _add_saved_pages(self, keys: Sequence[str]) -> None:
        # `forget` waits for the ledger's readers before it deletes the index, so no forgotten text is added after that.
        with open_ledger(self._folder) as ledger:
            pages = [(key, self._read_sentences(ledger, self._saved_pages[key])) for key in keys]
            self._with_table(lambda: self._table.add(pages))

    def _read_sentences(self, ledger: Ledger, page: PageVersion) -> list[IndexedSentence]:
        """Return a saved page's sentences, or none if it has since been removed or cannot be parsed."""
        with suppress(SourceError):
            if ledger.readings.has_version(page) and (document := ledger.pages.document(page)):
                return list(split_page(read_page(document), self._lexicon, self._synonyms))
        return []

    def _with_table(self, operation: Callable[[], Result]) -> Result:
        """Run an operation under the lock. A damaged index is emptied: the caller then finds its pages missing."""
        with self._lock:
            if self._table.is_file_gone():
                self._reopen()
            try:
                return operation()
            except sqlite3.Error as error:
                code = getattr(error, "sqlite_errorcode", 0)
                if code & 0xFF == sqlite3.SQLITE_BUSY:
                    raise OntoextractError("another process has locked the search index: try again") from error
                self._reopen(is_damaged=True, is_disk_full=code == sqlite3.SQLITE_FULL)
                return operation()

    def _reopen(self, is_damaged: bool = False, is_disk_full: bool = False) -> None:
        """Open the index's file. If that fails, delete it and start a new one; if that fails too, use memory."""
        self._table.close()
        if not is_disk_full:
            for delete_first in (is_damaged, True):
                with suppress(OSError, sqlite3.Error):
                    if delete_first:
                        drop_index(self._folder)
                    self._table = SentenceTable(self._folder / SEARCH_INDEX_FILE)
                    return
        self._table = SentenceTable()


def _digest(*parts: object) -> str:
    return sha256(repr(parts).encode()).hexdigest()[:32]
