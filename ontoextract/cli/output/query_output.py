"""What `query` and `search` print."""

import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from rich.padding import Padding
from rich.text import Text

from ontoextract.cli.output.layout import rows_table, two_columns
from ontoextract.cli.output.terminal import note, pluralize, show, styled
from ontoextract.cli.parameters import ListFormat
from ontoextract.common.safe_text import json_line, without_controls
from ontoextract.errors import QueryError
from ontoextract.rdf.serialization import escape_controls, write_rdf
from ontoextract.sparql import query_results

if TYPE_CHECKING:
    from ontoextract.domain.stored_queries import StoredQuery
    from ontoextract.services.query import QueryOutcome
    from ontoextract.services.search import FoundPassage, SavedSearch, SearchReport


def print_query_outcome(outcome: "QueryOutcome", format_: str) -> None:
    response = outcome.response
    if query_results.is_graph(response) and format_ in ("turtle", "json"):
        rdf_format = "jsonld" if format_ == "json" else format_
        write_rdf(query_results.parse_triples(response), rdf_format, outcome.prefixes, sys.stdout.buffer)
    elif format_ == "turtle":
        raise QueryError("--format turtle is for CONSTRUCT and DESCRIBE: use table, json, jsonl, csv or tsv")
    elif format_ == "json":
        sys.stdout.write(escape_controls(query_results.as_results_json(response)) + "\n")
    elif format_ == "jsonl":
        sys.stdout.write(escape_controls(query_results.as_json_lines(response)))
    elif format_ == "tsv":
        sys.stdout.write(escape_controls(query_results.as_tsv(response)))
    elif format_ == "csv":
        sys.stdout.write(without_controls(query_results.as_csv(response)))
    else:
        columns, rows = query_results.parse_table(response)
        show(rows_table(columns, ([query_results.term_text(term) for term in row] for row in rows)))
        sys.stdout.flush()
        note(pluralize(len(rows), "row"))


def print_stored_queries(queries: "Mapping[str, StoredQuery]") -> None:
    table = two_columns()
    for name, query in queries.items():
        lines = [styled(query.summary)]
        for parameter in query.parameters.values():
            default = "" if parameter.default is None else f" [default: {parameter.default}]"
            usage = f"--param {parameter.name}={parameter.type.upper()}: {parameter.help}{default}"
            lines.append(Text.assemble("  ", styled(usage, "dim")))
        table.add_row(styled(name), Text("\n").join(lines))
    show(table)


def print_search_reports(reports: "Iterable[SearchReport]", format_: ListFormat, with_headings: bool) -> None:
    """Print the passages of each phrase. A note that applies to several phrases is printed once."""
    printed_notes: set[str] = set()
    for report in reports:
        if report.saved_as:
            note(f"Saved {pluralize(len(report.passages), 'passage')} as {report.saved_as}")
        for message in report.notes:
            if message not in printed_notes:
                printed_notes.add(message)
                note(message)
        if format_ is ListFormat.JSONL:
            sys.stdout.write(json_line(report.as_json()))
        elif report.passages:
            if with_headings:
                show(styled(report.phrase, "bold underline"))
            show(*_passage_lines(report))
        else:
            note(f"No passage has '{report.phrase}'.")


def print_saved_searches(searches: "Sequence[SavedSearch]", format_: ListFormat) -> None:
    if not searches:
        note("No search is saved.")
    elif format_ is ListFormat.JSONL:
        for search in searches:
            fields = {"number": search.number, "id": search.id, "saved": search.saved, "passages": search.passages}
            sys.stdout.write(json_line(fields | {"phrase": search.phrase} | search.options))
    else:
        show(rows_table(("number", "phrase", "options", "passages", "saved"), map(_saved_search_row, searches)))


def _saved_search_row(search: "SavedSearch") -> list[str]:
    options = ", ".join(
        f"{name} {' '.join(value) if isinstance(value, tuple) else value}"
        for name, value in search.changed_options().items()
    )
    return [str(search.number), search.phrase, options, str(search.passages), search.saved[:16].replace("T", " ")]


def _passage_lines(report: "SearchReport") -> Iterator[Text | Padding]:
    for passage in report.passages:
        yield _highlighted_text(passage)
        details = [f"{passage.source} {passage.start}-{passage.end}", f"score {passage.score:.1f}"]
        if passage.record:
            details.insert(0, passage.record.removeprefix(report.base))
        yield Padding(styled(" · ".join(details), "dim"), (0, 0, 1, 2))


def _highlighted_text(passage: "FoundPassage") -> Text:
    """Return the passage with its matched words in colour. Outside a terminal, asterisks mark them."""
    mark = "" if sys.stdout.isatty() else "*"
    text, line, position = without_controls(passage.text), Text(), 0
    for start, end in passage.highlights:
        line.append(text[position:start])
        line.append(f"{mark}{text[start:end]}{mark}", "bold yellow")
        position = end
    return line.append(text[position:])
