"""What `query` prints."""

import sys
from collections.abc import Mapping

from rich.text import Text

from ontoextract.cli.tables import rows_table, two_columns
from ontoextract.cli.terminal import counted, note, show, styled, without_controls
from ontoextract.domain.stored_queries import StoredQuery
from ontoextract.errors import QueryError
from ontoextract.rdf.formats import escape_controls, write_rdf
from ontoextract.sparql import query_results
from ontoextract.sparql.query_types import QueryResponse


def write_answer(answer: QueryResponse, format_: str, prefixes: Mapping[str, str]) -> None:
    if query_results.is_graph(answer) and format_ in ("turtle", "json"):
        write_rdf(
            query_results.parse_triples(answer), "jsonld" if format_ == "json" else format_, prefixes, sys.stdout.buffer
        )
    elif format_ == "turtle":
        raise QueryError("--format turtle is for CONSTRUCT and DESCRIBE: use table, json, jsonl, csv or tsv")
    elif format_ == "json":
        sys.stdout.write(escape_controls(query_results.as_results_json(answer)) + "\n")
    elif format_ == "jsonl":
        sys.stdout.write(escape_controls(query_results.as_json_lines(answer)))
    elif format_ == "tsv":
        sys.stdout.write(escape_controls(query_results.as_tsv(answer)))
    elif format_ == "csv":
        sys.stdout.write(without_controls(query_results.as_csv(answer)))
    else:
        columns, rows = query_results.parse_table(answer)
        show(rows_table(columns, ([query_results.term_text(term) for term in row] for row in rows)))
        sys.stdout.flush()
        note(counted(len(rows), "row"))


def list_queries(queries: Mapping[str, StoredQuery]) -> None:
    table = two_columns()
    for name, query in queries.items():
        lines = [styled(query.summary)]
        for parameter in query.parameters.values():
            default = "" if parameter.default is None else f" [default: {parameter.default}]"
            usage = f"--param {parameter.name}={parameter.type.upper()}: {parameter.help}{default}"
            lines.append(Text.assemble("  ", styled(usage, "dim")))
        table.add_row(styled(name), Text("\n").join(lines))
    show(table)
