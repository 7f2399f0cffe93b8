"""Passage search for the public, which needs limits: on what may be found, and on the work that a search causes."""

import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cache
from http import HTTPStatus
from pathlib import Path
from urllib.parse import quote, urldefrag

from ontoextract.claims.masking import MASK
from ontoextract.common.text import search_terms
from ontoextract.errors import OntoextractError, QueryError
from ontoextract.search.phrase_parser import PhraseError, clean_phrase
from ontoextract.search.record_lookup import RecordLookup
from ontoextract.search.search_index import StoreSearchIndex
from ontoextract.search.search_types import (
    Passage,
    PassageSource,
    SearchLimits,
    SearchMode,
    SearchRequest,
    SearchResponse,
)
from ontoextract.search.tagger import missing_tagger_note
from ontoextract.services.search import make_requests
from ontoextract.web.pages.site_data import SiteData

PASSAGES_PATH = "passages"
PASSAGES_ON_PAGE = 100
_DEFAULT_PASSAGES = 10
MAX_PASSAGES = 50
_MAX_CANDIDATES = 200
_MAX_PASSAGES_PER_PAGE = 3
_MAX_WAITING_SEARCHES = 8
_MAX_INDEXING_WAIT_SECONDS = 3
_WORDS_IN_TEXT_FRAGMENT = 8


class _BackgroundIndexer:
    """Keeps a store's search index up to date in a thread. There is one for each store, whatever the snapshot."""

    def __init__(self, store: Path) -> None:
        self.index = StoreSearchIndex(store)
        self._queue_places = threading.BoundedSemaphore(_MAX_WAITING_SEARCHES)
        self._lock = threading.Lock()
        self._thread: threading.Thread | None = None
        self._snapshot: str | None = None
        self._has_failed = False

    @contextmanager
    def queue_place(self) -> Iterator[None]:
        """Hold a place in the queue of searches, or raise a 503 error if it is full."""
        if not self._queue_places.acquire(blocking=False):
            raise QueryError("too many searches are waiting: try again shortly", HTTPStatus.SERVICE_UNAVAILABLE)
        try:
            yield
        finally:
            self._queue_places.release()

    def catch_up(self, snapshot: str) -> bool:
        """Start an update if one is needed and wait briefly for it. Return whether the index is now complete."""
        with self._lock:
            thread = self._thread
            if thread is None or (not thread.is_alive() and self._is_outdated(snapshot)):
                self._snapshot = snapshot
                thread = self._thread = threading.Thread(target=self._update, daemon=True)
                thread.start()
        thread.join(_MAX_INDEXING_WAIT_SECONDS)
        if thread.is_alive():
            return False
        if self._has_failed:
            raise OntoextractError("the saved pages cannot be read")
        return snapshot == self._snapshot

    def _is_outdated(self, snapshot: str) -> bool:
        return snapshot != self._snapshot or self._has_failed or bool(self.index.missing_pages())

    def _update(self) -> None:
        self._has_failed = True
        with suppress(OntoextractError, OSError):
            self.index.update()
            self._has_failed = False


_indexer_for = cache(_BackgroundIndexer)


class PassageSearch:
    """Searches those saved pages of one snapshot that the public may see."""

    def __init__(self, data: SiteData, shows_saved_pages: bool) -> None:
        self._data = data
        self._shows_saved_pages = shows_saved_pages
        self._records = RecordLookup(data.snapshot, data.domains)

    def search(self, request: SearchRequest, entities: set[str] | None = None) -> SearchResponse:
        """Run a search. If `entities` is given, only the pages of the entities with those paths are searched."""
        try:
            clean_phrase(request.phrase)  # Refuse a bad phrase before any indexing starts.
            with self._data.lock:
                indexer = _indexer_for(self._data.store)
            with indexer.queue_place():
                return self._search(indexer, request, entities)
        except QueryError:
            raise
        except PhraseError as error:
            raise QueryError(str(error)) from None
        except (OntoextractError, OSError):
            # The original message would show a local path.
            message = "the saved pages cannot be searched at the moment: try again later"
            raise QueryError(message, HTTPStatus.SERVICE_UNAVAILABLE) from None

    def _search(self, indexer: _BackgroundIndexer, request: SearchRequest, entities: set[str] | None) -> SearchResponse:
        is_complete = indexer.catch_up(self._data.snapshot.pointer.snapshot)
        limits = SearchLimits(_MAX_CANDIDATES, None if self._shows_saved_pages else _MAX_PASSAGES_PER_PAGE)
        response = indexer.index.search(request, self._records, limits, self._is_public, entities)
        # How to install a tagger is for whoever runs the server, and `search` tells them.
        tagger_notes = {missing_tagger_note(phrase.language.code) for phrase in response.phrases}
        notes = [note for note in response.notes if note not in tagger_notes]
        if not is_complete:
            notes.append("The pages are still being indexed: search again for more results.")
        if not response.passages and not all(map(self._is_public, indexer.index.sources.values())):
            notes.append("Pages that have no URL and did not yield a record are not searched here.")
        return replace(response, notes=tuple(notes))

    def _is_public(self, source: PassageSource) -> bool:
        # A file or a mail that has no URL, and from which no record came, may be private.
        if not (self._shows_saved_pages or source.address or self._records.entities(source)):
            return False
        # The index may still hold a source that `forget` has removed from the graph.
        return self._records.is_published(source)


def with_signs_matched(response: SearchResponse) -> SearchResponse:
    """Keep the passages that have the phrase's names with signs, such as `C++`, which the index reads as `C`."""
    names = {term for term in search_terms(response.request.phrase) if not term.isalnum()}
    passages = (passage for passage in response.passages if names.issubset(search_terms(passage.sentence.text)))
    return replace(response, passages=tuple(passages))


def link_to_sentence(passage: Passage) -> str:
    """Return the address of a passage's page, with a text fragment that makes a browser scroll to the sentence."""
    start = " ".join(passage.sentence.text.partition(MASK)[0].split()[:_WORDS_IN_TEXT_FRAGMENT])
    address, fragment = urldefrag(passage.source.address or "")
    return f"{address}#{fragment}:~:text={quote(start, safe='').replace('-', '%2D')}"


def parse_search_request(parameters: Mapping[str, str]) -> SearchRequest:
    """Build a search from the parameters of `/passages`, or raise a 400 error."""
    limit = parameters.get("limit") or str(_DEFAULT_PASSAGES)
    if limit not in map(str, range(1, MAX_PASSAGES + 1)):
        raise QueryError(f"'limit' must be a number from 1 to {MAX_PASSAGES}")
    try:
        (request,) = make_requests(
            [parameters.get("q", "")],
            mode=parameters.get("mode") or SearchMode.RANK,
            lang=parameters.get("lang"),
            limit=int(limit),
            filter_=parameters.get("filter") or None,
            host=parameters.get("host"),
        )
    except OntoextractError as error:
        raise QueryError(str(error)) from None
    return request
