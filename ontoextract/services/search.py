"""`search`: find passages in a store's saved pages or in other sources, and keep searches in the graph."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from ontoextract.domain.domain import load_domain
from ontoextract.domain.folders import DEFAULT_DOMAIN
from ontoextract.errors import SourceError, UsageError
from ontoextract.search import search_annotations
from ontoextract.search.phrase_parser import PhraseError
from ontoextract.search.record_lookup import RecordLookup
from ontoextract.search.search_index import SearchIndex, StoreSearchIndex
from ontoextract.search.search_types import SearchMode, SearchRequest, SearchResponse
from ontoextract.search.word_analysis import parse_language_code
from ontoextract.services.options import SEARCH_LIMIT, Progress, ignore, parse_choice
from ontoextract.sources.source_reader import read_sources
from ontoextract.store.curation import saved_searches
from ontoextract.store.curation.curator import open_curator
from ontoextract.store.db.ledger import require_store
from ontoextract.store.reader import open_ledger, open_snapshot
from ontoextract.store.store_domains import store_domains
from ontoextract.store.writer import open_writer


@dataclass(frozen=True)
class FoundPassage:
    """A sentence that a search found. The fields are those of a passage in `search --format jsonl`."""

    text: str
    source: str
    score: float
    start: int
    end: int
    """With `start`, its position in the page's text."""
    highlights: list[list[int]]
    """The start and end, within `text`, of each matched word."""
    lang: str | None = None
    url: str | None = None
    graph: str | None = None
    record: str | None = None


@dataclass(frozen=True)
class SearchReport:
    """The passages for one phrase. The first four fields are those of `search --format jsonl`."""

    phrase: str
    passages: list[FoundPassage]
    terms: list[dict[str, str | None]]
    """How each word of the phrase was understood."""
    notes: list[str]
    base: str = ""
    """The store's base. Empty if no store was searched."""
    saved_as: str | None = None
    """The IRI of the graph in which the search was saved."""

    def as_json(self) -> dict[str, Any]:
        passages = [
            {key: value for key, value in asdict(passage).items() if value is not None} for passage in self.passages
        ]
        return {"phrase": self.phrase, "passages": passages, "terms": self.terms, "notes": self.notes}


@dataclass(frozen=True)
class SavedSearch:
    """A search that is saved in the graph."""

    number: int
    id: str
    saved: str
    passages: int
    phrase: str
    options: dict[str, Any]
    """All other parts of its request, as `search --list --format jsonl` names them."""

    def changed_options(self) -> dict[str, Any]:
        """Return the options that differ from their defaults."""
        defaults = asdict(SearchRequest(self.phrase))
        return {name: value for name, value in self.options.items() if value != defaults[name]}


def make_requests(
    phrases: Iterable[str],
    *,
    mode: str = SearchMode.RANK,
    lang: str | None = None,
    limit: int = SEARCH_LIMIT,
    filter_: str | None = None,
    host: str | None = None,
    where: Sequence[str] = (),
    synonyms: bool = True,
) -> list[SearchRequest]:
    """Return one request for each phrase, all with the same options."""
    if limit < 1:
        raise UsageError(f"the limit cannot be {limit}: give 1 or more")
    language = parse_language_code(lang) if lang else None
    options = (parse_choice(SearchMode, mode, "mode"), language, limit, filter_, host, tuple(where), synonyms)
    return [SearchRequest(phrase, *options) for phrase in phrases]


def search_store(
    store: Path,
    requests: Iterable[SearchRequest],
    *,
    domain: str | None = None,
    save: bool = False,
    lenient: bool = False,
    progress: Progress = ignore,
) -> Iterator[SearchReport]:
    """Update the store's search index, and yield a report for each request.

    A phrase with nothing to search for raises an error; with `lenient` it gives an empty report with a note.
    """
    require_store(store)
    # Take the write lock first, so that no page can be forgotten between searching and saving.
    with open_writer(store) if save else nullcontext() as writer, open_snapshot(store) as snapshot:
        index = StoreSearchIndex(store)
        records = RecordLookup(snapshot, store_domains(store, domain))
        index.update(progress)
        for response in _answer_all(requests, lambda request: index.search_and_repair(request, records), lenient):
            report = _report(response)
            if writer and response.base:
                with writer.ledger.transaction():
                    number = search_annotations.save(writer.ledger, response)
                report = replace(report, saved_as=response.base + saved_searches.graph_of(number))
            yield report


def search_sources(
    sources: Sequence[str],
    requests: Iterable[SearchRequest],
    *,
    domain: str | None = None,
    lenient: bool = False,
    on_page: Callable[[SourceError | None], None] = ignore,
) -> Iterator[SearchReport]:
    """Index the sources in memory, and yield a report for each request, or none if no page could be read.

    `on_page` receives None for each page that is indexed, and the error for each that is not.
    """
    index, has_pages = SearchIndex([load_domain(domain or DEFAULT_DOMAIN)]), False
    for outcome in index.add_documents(read_sources(sources)):
        if isinstance(outcome, SourceError):
            on_page(outcome)
        else:
            on_page(None)
            has_pages = True
    if has_pages:
        yield from map(_report, _answer_all(requests, index.search, lenient))


def search_one(
    store: Path, request: SearchRequest, sources: Sequence[str], *, domain: str | None = None, save: bool = False
) -> SearchReport:
    """Search the sources, or with none the store. A source that cannot be read becomes a note in the report."""
    if not sources:
        (report,) = search_store(store, [request], domain=domain, save=save)
        return report
    if save or request.where:
        raise UsageError("`where` and `save` need the store's pages: give them without `sources`")
    outcomes: list[SourceError | None] = []
    reports = list(search_sources(sources, [request], domain=domain, on_page=outcomes.append))
    failures = [outcome for outcome in outcomes if outcome is not None]
    if not reports:
        raise failures[0] if failures else UsageError("the sources hold no page")
    return replace(reports[0], notes=[*map(str, failures), *reports[0].notes])


def list_searches(store: Path) -> list[SavedSearch]:
    """Return the saved searches."""
    with open_ledger(store) as ledger:
        base, rows = ledger.base, ledger.searches.all()
    found = []
    for number, request, saved, passages in rows:
        options = asdict(search_annotations.saved_request(request))
        phrase = options.pop("phrase")
        found.append(SavedSearch(number, base + saved_searches.graph_of(number), saved, passages, phrase, options))
    return found


def load_request(store: Path, number: int) -> SearchRequest:
    """Return the request of a saved search, to run it again."""
    with open_ledger(store) as ledger:
        return search_annotations.saved_request(saved_searches.request_of(ledger, number))


def remove_search(store: Path, number: int) -> None:
    """Remove a saved search from the graph."""
    with open_curator(store) as curator:
        saved_searches.remove(curator.ledger, number)


def _answer_all(
    requests: Iterable[SearchRequest], search: Callable[[SearchRequest], SearchResponse], lenient: bool
) -> Iterator[SearchResponse]:
    for request in requests:
        try:
            yield search(request)
        except PhraseError as error:
            if not lenient:
                raise
            yield SearchResponse(request, notes=(str(error),))


def _report(response: SearchResponse) -> SearchReport:
    fields: dict[str, Any] = response.as_json()
    passages = [FoundPassage(**passage) for passage in fields["passages"]]
    return SearchReport(fields["phrase"], passages, fields["terms"], fields["notes"], response.base)
