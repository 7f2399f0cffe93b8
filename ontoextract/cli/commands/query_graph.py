"""The commands `query`, `search` and `validate`."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from ontoextract.cli.output.terminal import SOME_FAILED, Tally, exit_with, note, progress_bar
from ontoextract.cli.parameters import (
    DEFAULT_STORE,
    ListFormat,
    ListFormatOption,
    StoreDomainOption,
    StoreOption,
    split_assignment,
)
from ontoextract.services.options import SEARCH_LIMIT


class QueryFormat(StrEnum):
    """The output formats of `query`."""

    TABLE = "table"
    JSON = "json"
    JSONL = "jsonl"
    CSV = "csv"
    TSV = "tsv"
    TURTLE = "turtle"


class ModeChoice(StrEnum):
    """The values of `search --mode`. The search package has its own enumeration, but is slow to import."""

    MATCH = "match"
    RANK = "rank"


def query(
    text: Annotated[
        str | None,
        typer.Argument(metavar="[QUERY]", help="A stored query's name, a file, SPARQL text, or - for standard input."),
    ] = None,
    param: Annotated[list[str] | None, typer.Option(metavar="NAME=VALUE", help="A value for a parameter.")] = None,
    format_: Annotated[
        QueryFormat,
        typer.Option(
            "--format", help="jsonl prints one flat object per row. For CONSTRUCT and DESCRIBE, use turtle or json."
        ),
    ] = QueryFormat.TABLE,
    endpoint: Annotated[
        str | None, typer.Option(metavar="URL", help="Query this endpoint instead of the store.")
    ] = None,
    timeout: Annotated[
        float | None, typer.Option(metavar="SECONDS", min=0.001, help="The time limit for the query.")
    ] = None,
    list_: Annotated[bool, typer.Option("--list", help="List the stored queries. So does giving no QUERY.")] = False,
    store: StoreOption = DEFAULT_STORE,
    domain: StoreDomainOption = None,
) -> None:
    """Run a SPARQL query on the graph. The domain's prefixes are already declared.

    With --format json, a graph is printed as JSON-LD.

    \b
    Example:
      ontoextract query by-topic --param topic="machine learning"
      ontoextract query 'SELECT ?name { [] a sci:Workshop ; schema:name ?name }' --format csv
    """
    from ontoextract.cli.output.query_output import print_query_outcome, print_stored_queries
    from ontoextract.services import query as service

    if text is None or list_:
        print_stored_queries(service.list_queries(store, domain))
        return
    outcome = service.query(
        store,
        sys.stdin.buffer.read() if text == "-" else text,
        dict(split_assignment(parameter, "NAME=VALUE", "--param") for parameter in param or ()),
        domain=domain,
        endpoint=endpoint,
        timeout_seconds=timeout,
        parameter_hint="--param ",
    )
    print_query_outcome(outcome, format_)


def search(
    arguments: Annotated[
        list[str] | None,
        typer.Argument(metavar="[PHRASE]", help="The words to find, in quotes. A minus before a word excludes it."),
    ] = None,
    mode: Annotated[
        ModeChoice,
        typer.Option(help="match requires every content word, in the same word class. rank sorts by relevance."),
    ] = ModeChoice.RANK,
    lang: Annotated[
        str | None, typer.Option(metavar="CODE", help="The phrase's language, such as pt or en.  [default: detected]")
    ] = None,
    limit: Annotated[
        int, typer.Option(min=1, max=10**9, metavar="N", help="The maximum number of passages for a phrase.")
    ] = SEARCH_LIMIT,
    filter_: Annotated[
        str | None, typer.Option("--filter", metavar="PHRASE", help="Only passages that also match this phrase.")
    ] = None,
    host: Annotated[str | None, typer.Option("--host", metavar="HOST", help="Only passages from this host.")] = None,
    where: Annotated[
        list[str] | None,
        typer.Option(metavar="KEY=VALUE", help="Only passages of records with this value: country=PT."),
    ] = None,
    synonyms: Annotated[bool, typer.Option(help="Also find the domain's synonyms of the words.")] = True,
    phrases: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Search for many phrases, one per line of this file.")
    ] = None,
    in_: Annotated[
        list[str] | None,
        typer.Option("--in", metavar="SOURCE...", help="Search these instead of a store. Put it after the phrase."),
    ] = None,
    save: Annotated[bool, typer.Option("--save", help="Save the phrase and its passages in the public graph.")] = False,
    list_: Annotated[bool, typer.Option("--list", help="List the saved searches.")] = False,
    again: Annotated[int | None, typer.Option(metavar="N", help="Run a saved search, with its own options.")] = None,
    unsave: Annotated[int | None, typer.Option(metavar="N", help="Remove a saved search.")] = None,
    format_: ListFormatOption = ListFormat.TABLE,
    store: StoreOption = DEFAULT_STORE,
    domain: StoreDomainOption = None,
) -> None:
    """Find sentences in the saved pages. Words match in any inflected form, within the same word class.

    \b
    Example:
      ontoextract search "travel grants -student" --where country=PT
      ontoextract search "o prego" --mode match --in pages/
    """
    from ontoextract.cli.output.query_output import print_saved_searches, print_search_reports
    from ontoextract.services import search as service

    is_batch = phrases is not None
    words, sources = _split_words_and_sources(arguments or [], in_ or [], is_batch)
    actions = [bool(words), is_batch, list_, again is not None, unsave is not None]
    if actions.count(True) != 1:
        raise typer.BadParameter("give a phrase, or one of --phrases, --list, --again and --unsave")
    if sources and (save or where or not (words or is_batch)):
        raise typer.BadParameter("--where and saved searches need a store", param_hint="--in")
    if list_:
        print_saved_searches(service.list_searches(store), format_)
        return
    if unsave is not None:
        service.remove_search(store, unsave)
        note(f"Removed search {unsave}.")
        return
    if again is not None:
        requests = [service.load_request(store, again)]
    else:
        texts = _read_phrases(phrases) if phrases else [" ".join(words)]
        requests = service.make_requests(
            texts, mode=mode, lang=lang, limit=limit, filter_=filter_, host=host, where=where or (), synonyms=synonyms
        )
    if sources:
        tally = Tally()
        reports = service.search_sources(sources, requests, domain=domain, lenient=is_batch, on_page=tally.add)
        print_search_reports(reports, format_, is_batch)
        tally.finish()
    else:
        with progress_bar("Indexing", stop_when_done=True) as progress:
            reports = service.search_store(
                store, requests, domain=domain, save=save, lenient=is_batch, progress=progress
            )
            print_search_reports(reports, format_, is_batch)


def validate(
    files: Annotated[
        list[Path] | None, typer.Argument(metavar="[FILE...]", help="RDF files. Each is checked separately.")
    ] = None,
    store: StoreOption = DEFAULT_STORE,
    domain: StoreDomainOption = None,
) -> None:
    """Check the store's graph, or RDF files, against the domain's SHACL shapes.

    The exit status is 1 if there is a violation. Warnings do not count.

    \b
    Example:
      ontoextract validate their-events.ttl
    """
    from ontoextract.cli.output.summaries import print_validation
    from ontoextract.services import validate as service

    tally, all_conform = Tally(), True
    if files:
        reports = tally.successes(service.validate_file(file, store, domain) for file in files)
    else:
        reports = tally.successes([service.validate_store(store, domain)])
    for report in reports:
        print_validation(report)
        all_conform = all_conform and report.conforms
    tally.finish()
    if not all_conform:
        exit_with(SOME_FAILED)


def _split_words_and_sources(arguments: list[str], sources: list[str], is_batch: bool) -> tuple[list[str], list[str]]:
    """Let `--in` take several values: the parser gives it one, and leaves the others among the arguments."""
    if not sources:
        return arguments, []
    if is_batch:
        return [], sources + arguments
    return arguments[:1], sources + arguments[1:]


def _read_phrases(file: Path) -> list[str]:
    from ontoextract.common.decoding import decode

    content = sys.stdin.buffer.read() if str(file) == "-" else file.read_bytes()
    phrases = [line.strip() for line in decode(content).split("\n") if line.strip()]
    if not phrases:
        raise typer.BadParameter(f"{file} holds no phrase", param_hint="--phrases")
    return phrases


COMMANDS = (query, search, validate)
