"""What `search` prints."""

import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict
from pathlib import Path

from rich.padding import Padding
from rich.text import Text

from ontoextract.cli.options import Listing
from ontoextract.cli.tables import rows_table
from ontoextract.cli.terminal import json_line, note, show, styled, without_controls
from ontoextract.search import search_annotations as annotations
from ontoextract.search.phrase_parser import PhraseError
from ontoextract.search.search_types import Passage, SearchRequest, SearchResponse
from ontoextract.store.curation import saved_searches as searches
from ontoextract.store.curation.curator import curating
from ontoextract.store.reader import reading_ledger


def answer_each(
    requests: Iterable[SearchRequest], search: Callable[[SearchRequest], SearchResponse], goes_on: bool
) -> Iterator[SearchResponse]:
    """Among many phrases, one with nothing to search for still has its line."""
    for request in requests:
        try:
            yield search(request)
        except PhraseError as error:
            if not goes_on:
                raise
            yield SearchResponse(request, notes=(str(error),))


def write_answers(answers: Iterable[SearchResponse], format_: Listing, are_many: bool) -> None:
    told: set[str] = set()
    for answer in answers:
        for message in answer.notes:
            if message not in told:
                told.add(message)
                note(message)
        if format_ is Listing.JSONL:
            sys.stdout.write(json_line(answer.as_json()))
        elif answer.passages:
            show(*[styled(answer.request.phrase, "bold underline")] * are_many, *_shown(answer.passages))
        else:
            note(f"No passage has '{answer.request.phrase}'.")


def _shown(passages: Iterable[Passage]) -> Iterator[Text | Padding]:
    """Where there is no colour, stars mark the words."""
    star = "" if sys.stdout.isatty() else "*"
    for passage in passages:
        pieces = ((without_controls(piece), is_marked) for piece, is_marked in passage.pieces())
        yield Text.assemble(*((f"{star}{it}{star}", "bold yellow") if is_marked else it for it, is_marked in pieces))
        sentence, owner = passage.found.hit.sentence, passage.owner
        place = f"{passage.source.given} {sentence.start}-{sentence.end}"
        facts = [*([owner.entity] if owner else []), place, f"score {passage.found.score:.1f}"]
        yield Padding(styled(" · ".join(facts), "dim"), (0, 0, 1, 2))


def saved_request(store: Path, number: int) -> SearchRequest:
    with reading_ledger(store) as ledger:
        return annotations.saved_request(searches.request_of(ledger, number))


def unsave(store: Path, number: int) -> None:
    with curating(store) as curator:
        searches.remove(curator.ledger, number)
    note(f"Removed search {number}.")


def list_saved(store: Path, format_: Listing) -> None:
    with reading_ledger(store) as ledger:
        base, found = ledger.setting("base"), searches.listed(ledger)
    rows = []
    for number, text, saved, passages in found:
        request = annotations.saved_request(text)
        plain = asdict(SearchRequest(request.phrase))
        options = {name: value for name, value in asdict(request).items() if value != plain[name]}
        if format_ is Listing.JSONL:
            line = {"number": number, "id": base + searches.graph_of(number), "saved": saved, "passages": passages}
            sys.stdout.write(json_line(line | asdict(request)))
        said = ", ".join(f"{name} {' '.join(it) if isinstance(it, tuple) else it}" for name, it in options.items())
        rows.append([str(number), request.phrase, said, str(passages), saved[:16].replace("T", " ")])
    if not rows:
        note("No search is saved.")
    elif format_ is Listing.TABLE:
        show(rows_table(("number", "phrase", "options", "passages", "saved"), rows))
