import sys
from collections.abc import Iterable, Iterator
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ontoextract.cli.options import DEFAULT_STORE, Listing, ListingOption, StoredDomain, StoreOption
from ontoextract.cli.terminal import Tally, counted, note, progress_bar
from ontoextract.domain.folders import DEFAULT_DOMAIN

if TYPE_CHECKING:
    from ontoextract.search.search_types import SearchRequest, SearchResponse


class Mode(StrEnum):
    MATCH = "match"
    RANK = "rank"


def search(
    given: Annotated[
        list[str] | None,
        typer.Argument(metavar="[PHRASE]", help="In quotes. A word with a minus before it is excluded."),
    ] = None,
    mode: Annotated[
        Mode, typer.Option(help="match wants every content word, in its class. rank puts the likeliest first.")
    ] = Mode.RANK,
    lang: Annotated[str | None, typer.Option(metavar="CODE", help="Such as pt or en.  [default: detected]")] = None,
    limit: Annotated[int, typer.Option(min=1, max=10**9, metavar="N", help="The most passages for a phrase.")] = 20,
    filter_: Annotated[
        str | None, typer.Option("--filter", metavar="PHRASE", help="Keep the passages that match this too.")
    ] = None,
    site: Annotated[str | None, typer.Option("--host", metavar="HOST", help="Keep the passages of this host.")] = None,
    where: Annotated[
        list[str] | None, typer.Option(metavar="KEY=VALUE", help="Keep the passages of such records: country=PT.")
    ] = None,
    synonyms: Annotated[bool, typer.Option(help="Let the domain's synonyms stand for the phrase's words.")] = True,
    phrases: Annotated[Path | None, typer.Option(metavar="FILE", help="Many phrases, one a line.")] = None,
    in_: Annotated[
        list[str] | None, typer.Option("--in", metavar="SOURCE...", help="After the phrase: search these, not a store.")
    ] = None,
    save: Annotated[bool, typer.Option("--save", help="Publish the phrase and its passages in the graph.")] = False,
    list_: Annotated[bool, typer.Option("--list", help="List the saved searches.")] = False,
    again: Annotated[int | None, typer.Option(metavar="N", help="Run a saved search, with its own options.")] = None,
    unsave: Annotated[int | None, typer.Option(metavar="N", help="Remove a saved search.")] = None,
    format_: ListingOption = Listing.TABLE,
    store: StoreOption = DEFAULT_STORE,
    domain: StoredDomain = None,
) -> None:
    """Find the sentences of the saved pages that have a phrase's words, in any form and in the same word class.

    \b
    Example:
      ontoextract search "travel grants -student" --where country=PT
      ontoextract search "o prego" --mode match --in pages/
    """
    from ontoextract.cli import searching
    from ontoextract.search import search_types

    words, sources = given or [], in_ or []
    if sources:
        words, sources = ([], sources + words) if phrases else (words[:1], sources + words[1:])
    if sum(map(bool, (words, phrases, list_, again is not None, unsave is not None))) != 1:
        raise typer.BadParameter("give a phrase, or one of --phrases, --list, --again and --unsave")
    if sources and (save or where or not (words or phrases)):
        raise typer.BadParameter("--where and saved searches need a store", param_hint="--in")
    if list_:
        searching.list_saved(store, format_)
        return
    if unsave is not None:
        searching.unsave(store, unsave)
        return
    options = (search_types.SearchMode(mode), _language(lang), limit, filter_, site, tuple(where or ()), synonyms)
    if again is not None:
        requests = [searching.saved_request(store, again)]
    else:
        requests = [
            search_types.SearchRequest(it, *options) for it in (_lines(phrases) if phrases else [" ".join(words)])
        ]
    tally = Tally()
    if sources:
        answers = _in_sources(requests, sources, domain, tally, bool(phrases))
    else:
        answers = _in_store(requests, store, domain, save, bool(phrases))
    searching.write_answers(answers, format_, bool(phrases))
    if sources:
        tally.finish()


def _language(given: str | None) -> str | None:
    from ontoextract.search.word_analysis import parse_language_code

    return parse_language_code(given) if given else None


def _lines(file: Path) -> list[str]:
    from ontoextract.common.decoding import decode

    content = sys.stdin.buffer.read() if str(file) == "-" else file.read_bytes()
    if not (lines := [line.strip() for line in decode(content).split("\n") if line.strip()]):
        raise typer.BadParameter(f"{file} holds no phrase", param_hint="--phrases")
    return lines


def _in_sources(
    requests: "Iterable[SearchRequest]", sources: list[str], domain: str | None, tally: Tally, goes_on: bool
) -> "Iterator[SearchResponse]":
    from ontoextract.cli.searching import answer_each
    from ontoextract.domain.domain import load_domain
    from ontoextract.search.search_index import SearchIndex
    from ontoextract.sources.gather import gather

    shelf = SearchIndex([load_domain(domain or DEFAULT_DOMAIN)])
    if list(tally.successes(shelf.take(gather(sources)))):
        yield from answer_each(requests, shelf.search, goes_on)


def _in_store(
    requests: "Iterable[SearchRequest]", store: Path, domain: str | None, save: bool, goes_on: bool
) -> "Iterator[SearchResponse]":
    from contextlib import nullcontext

    from ontoextract.cli.searching import answer_each
    from ontoextract.search import search_annotations as annotations
    from ontoextract.search.record_lookup import RecordLookup
    from ontoextract.search.search_index import StoreSearchIndex
    from ontoextract.store.curation.saved_searches import graph_of
    from ontoextract.store.db.ledger import require_store
    from ontoextract.store.reader import open_snapshot
    from ontoextract.store.store_domains import store_domains
    from ontoextract.store.writer import open_writer

    require_store(store)
    # The writer comes first, so that no page can be forgotten between the search and its saving.
    with open_writer(store) if save else nullcontext() as writer, open_snapshot(store) as snapshot:
        shelf, owners = StoreSearchIndex(store), RecordLookup(snapshot, store_domains(store, domain))
        with progress_bar("Indexing") as advance:
            shelf.update(advance)
        for answer in answer_each(requests, lambda request: shelf.search_all(request, owners), goes_on):
            if writer and answer.base:
                with writer.ledger.transaction():
                    number = annotations.save(writer.ledger, answer)
                note(f"Saved {counted(len(answer.passages), 'passage')} as {answer.base}{graph_of(number)}")
            yield answer
