import sys
from datetime import date
from enum import StrEnum
from typing import Annotated

import typer

from ontoextract.cli.options import DEFAULT_STORE, StoredDomain, StoreOption
from ontoextract.common.decoding import decode
from ontoextract.domain.folders import DEFAULT_DOMAIN


class Format(StrEnum):
    TABLE = "table"
    JSON = "json"
    JSONL = "jsonl"
    CSV = "csv"
    TSV = "tsv"
    TURTLE = "turtle"


def query(
    given: Annotated[
        str | None,
        typer.Argument(metavar="[QUERY]", help="A stored query's name, a file, SPARQL text, or - for standard input."),
    ] = None,
    param: Annotated[list[str] | None, typer.Option(metavar="NAME=VALUE", help="A value for a parameter.")] = None,
    format_: Annotated[
        Format,
        typer.Option(
            "--format",
            help="jsonl is one flat object a row. turtle is for CONSTRUCT and DESCRIBE; json gives those as JSON-LD.",
        ),
    ] = Format.TABLE,
    endpoint: Annotated[str | None, typer.Option(metavar="URL", help="Ask this endpoint, not the store.")] = None,
    timeout: Annotated[float | None, typer.Option(metavar="SECONDS", min=0.001, help="Give up after this.")] = None,
    list_: Annotated[bool, typer.Option("--list", help="List the stored queries, as no QUERY does.")] = False,
    store: StoreOption = DEFAULT_STORE,
    domain: StoredDomain = None,
) -> None:
    """Ask the graph a SPARQL query. The domain's prefixes need no declaring.

    \b
    Example:
      ontoextract query by-topic --param topic="machine learning"
      ontoextract query 'SELECT ?name { [] a sci:Workshop ; schema:name ?name }' --format csv
    """
    from ontoextract.cli.answers import list_queries, write_answer
    from ontoextract.domain.domain import load_domain, prefixes_of
    from ontoextract.domain.stored_queries import parse_query
    from ontoextract.sparql import stored
    from ontoextract.sparql.query_types import N_TRIPLES, RESULTS_JSON, TURTLE, QueryRequest
    from ontoextract.store.store_domains import store_domains

    domains = store_domains(store, domain) or [load_domain(DEFAULT_DOMAIN)]
    queries = stored.stored_queries(domains)
    if given is None or list_:
        list_queries(queries)
        return
    if given == "-":
        text = decode(sys.stdin.buffer.read())
        found = parse_query(text)
    else:
        found = stored.find_query(given, queries)
    text = found.bind(dict(map(_name_and_value, param or ())), date.today())
    question = QueryRequest(text, (RESULTS_JSON, N_TRIPLES, TURTLE), prefixes_of(domains))
    if endpoint:
        from ontoextract.sparql.remote_endpoint import ask_endpoint

        answer = ask_endpoint(endpoint, question, timeout)
    else:
        from ontoextract.sparql.query_pool import run_query

        answer = run_query(store, question, timeout)
    write_answer(answer, format_, question.prefixes)


def _name_and_value(parameter: str) -> tuple[str, str]:
    name, equals, value = parameter.partition("=")
    if not equals:
        raise typer.BadParameter(f"write NAME=VALUE, not {parameter!r}", param_hint="--param")
    return name, value
