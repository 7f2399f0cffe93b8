"""Passages, for a public that may ask for anything, and as often as it likes."""

import threading
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache
from http import HTTPStatus
from pathlib import Path

from ontoextract.errors import OntoextractError, QueryError
from ontoextract.search.phrase_parser import PhraseError, clean_phrase
from ontoextract.search.record_lookup import RecordLookup
from ontoextract.search.search_index import StoreSearchIndex
from ontoextract.search.search_types import PassageSource, SearchLimits, SearchMode, SearchRequest, SearchResponse
from ontoextract.search.word_analysis import parse_language_code
from ontoextract.web.pages.site_data import SiteData

PATH = "passages"
USUAL_PASSAGES, MOST_PASSAGES = 10, 50
_CANDIDATES = 200
_PASSAGES_PER_PAGE = 3
_MOST_WAITING = 8
_INDEXING_WAIT_SECONDS = 3


class _Librarian:
    """One for each store. It outlasts snapshots, and keeps the index up to date in a thread of its own."""

    def __init__(self, store: Path) -> None:
        self.shelf, self.places = StoreSearchIndex(store), threading.BoundedSemaphore(_MOST_WAITING)
        self._lock = threading.Lock()
        self._thread: threading.Thread | None = None
        self._snapshot: str | None = None
        self._has_failed = False

    def catch_up(self, snapshot: str) -> bool:
        """Whether the index has every page by now."""
        with self._lock:
            is_idle = not self._thread or not self._thread.is_alive()
            if is_idle and (snapshot != self._snapshot or self._has_failed or self.shelf.missing()):
                self._snapshot, self._thread = snapshot, threading.Thread(target=self._update, daemon=True)
                self._thread.start()
            thread = self._thread
        assert thread
        thread.join(_INDEXING_WAIT_SECONDS)
        if not thread.is_alive() and self._has_failed:
            raise OntoextractError("the saved pages cannot be read")
        return not thread.is_alive() and snapshot == self._snapshot

    def _update(self) -> None:
        self._has_failed = True
        with suppress(OntoextractError, OSError):
            self.shelf.update()
            self._has_failed = False


_librarian = cache(_Librarian)


class Passages:
    def __init__(self, publication: SiteData, shows_saved_pages: bool) -> None:
        self._publication, self._shows_saved_pages = publication, shows_saved_pages
        self._owners = RecordLookup(publication.snapshot, publication.domains)

    def search(self, request: SearchRequest, entities: set[str] | None = None) -> SearchResponse:
        """Only on the pages of these entities, if any are named."""
        try:
            clean_phrase(request.phrase)
            with self._publication.lock:
                librarian = _librarian(self._publication.store)
            if not librarian.places.acquire(blocking=False):
                raise QueryError("too many searches are waiting: try again", HTTPStatus.SERVICE_UNAVAILABLE)
            try:
                return self._search(librarian, request, entities)
            finally:
                librarian.places.release()
        except QueryError:
            raise
        except PhraseError as error:
            raise QueryError(str(error)) from None
        except (OntoextractError, OSError):
            # The cause would show a local path.
            raise QueryError("the saved pages cannot be searched just now", HTTPStatus.SERVICE_UNAVAILABLE) from None

    def _search(self, librarian: _Librarian, request: SearchRequest, entities: set[str] | None) -> SearchResponse:
        is_whole = librarian.catch_up(self._publication.snapshot.pointer.snapshot)
        bounds = SearchLimits(_CANDIDATES, None if self._shows_saved_pages else _PASSAGES_PER_PAGE)
        answer = librarian.shelf.search(request, self._owners, bounds, self._is_open, entities)
        notes = list(answer.notes)
        if not is_whole:
            notes.append("The pages are still being indexed: ask again for more.")
        if not answer.passages and not all(map(self._is_open, librarian.shelf.sources.values())):
            notes.append("Pages that have no web address and tell of no record are not searched here.")
        return replace(answer, notes=tuple(notes))

    def _is_open(self, source: PassageSource) -> bool:
        """A file or a mail from which nothing is published may be private. The index may also lag behind `forget`."""
        is_public = self._shows_saved_pages or source.address or self._owners.entities(source)
        return bool(is_public) and self._owners.is_published(source)


def read_request(given: Mapping[str, str]) -> SearchRequest:
    mode, limit = given.get("mode") or SearchMode.RANK, given.get("limit") or str(USUAL_PASSAGES)
    if mode not in tuple(SearchMode):
        raise QueryError(f"'mode' takes {' or '.join(SearchMode)}")
    if limit not in map(str, range(1, MOST_PASSAGES + 1)):
        raise QueryError(f"'limit' takes a number from 1 to {MOST_PASSAGES}")
    try:
        code = parse_language_code(given["lang"]) if given.get("lang") else None
    except OntoextractError as error:
        raise QueryError(str(error)) from None
    return SearchRequest(
        given.get("q", ""), SearchMode(mode), code, int(limit), given.get("filter") or None, given.get("host")
    )
