"""The commands `export`, `serve`, `publish` and `settings`."""

import sys
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any

import typer

from ontoextract.cli.output.summaries import print_publish_summary
from ontoextract.cli.output.terminal import note, progress_bar
from ontoextract.cli.parameters import DEFAULT_STORE, StoreDomainOption, StoreOption, split_assignment
from ontoextract.common.safe_text import printable
from ontoextract.services.options import PUBLISH_BATCH_SIZE, PUBLISH_TIMEOUT_SECONDS, ExportFormat
from ontoextract.sparql.query_types import QueryLimits


def _day_option(name: str, help_: str) -> Any:
    return typer.Option(name, formats=["%Y-%m-%d"], metavar="DAY", help=help_)


def _limit_option(metavar: str, help_: str, minimum: float = 1) -> Any:
    return typer.Option(metavar=metavar, min=minimum, help=help_)


def export(
    format_: Annotated[
        ExportFormat,
        typer.Option("--format", metavar="FORMAT", help=f"{', '.join(ExportFormat)}. nquads adds the evidence."),
    ] = ExportFormat.TURTLE,
    merge: Annotated[
        Path | None, typer.Option(metavar="EXISTING.yml", help="Print this tracker file with its gaps filled.")
    ] = None,
    no_new_series: Annotated[
        bool, typer.Option("--no-new-series", help="With --merge, leave out the series that the file does not have.")
    ] = False,
    update: Annotated[
        Path | None,
        typer.Option(metavar="PATH", help="Apply sure extensions and new editions to this tracker file or checkout."),
    ] = None,
    site: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write a static site there: pages, RDF, dumps and calendar.")
    ] = None,
    search: Annotated[str, typer.Option(metavar="WORDS", help="Only events with all these words.")] = "",
    topic: Annotated[str, typer.Option(metavar="WORDS", help="Only events with these words in a topic.")] = "",
    area: Annotated[str, typer.Option(metavar="NAME", help="Only events with a topic in this research area.")] = "",
    country: Annotated[str, typer.Option(metavar="NAME|CODE", help="Only events in this country: Portugal, PT.")] = "",
    type_: Annotated[str, typer.Option("--type", metavar="TYPE", help="Only events of this type: workshop.")] = "",
    first: Annotated[datetime | None, _day_option("--from", "Only events on or after this day: 2027-03-19.")] = None,
    last: Annotated[datetime | None, _day_option("--until", "Only events on or before this day.")] = None,
    is_open: Annotated[bool, typer.Option("--open", help="Only events that still accept submissions.")] = False,
    rank: Annotated[str, typer.Option(metavar="RANKS", help="Only series with one of these ranks: 'CCF A,A*'.")] = "",
    tag: Annotated[str, typer.Option(metavar="TAGS", help="Only series with one of these tags: ml,vision.")] = "",
    dblp: Annotated[str, typer.Option(metavar="KEYS", help="Only series with one of these dblp keys.")] = "",
    store: StoreOption = DEFAULT_STORE,
    domain: StoreDomainOption = None,
) -> None:
    """Print the merged graph as RDF, records, a calendar, or a deadline tracker's YAML.

    RDF always holds the whole store; --domain and the filters apply to the other formats.

    \b
    Example:
      ontoextract export --format turtle > events.ttl
      ontoextract export --format ics --open --topic "machine learning" > deadlines.ics
      ontoextract export --format ccf-deadlines --merge quill.yml --no-new-series > merged.yml
      ontoextract export --format ccf-deadlines --update ccf-deadlines/ > pull-request.md
      ontoextract export --site public/
    """
    from ontoextract.events.event_filter import EventFilter
    from ontoextract.services import export as service

    first_day, last_day = (time.date() if time else None for time in (first, last))
    filter_ = EventFilter(search, topic, country, type_, first_day, last_day, is_open, rank, tag, dblp, area)
    request = service.ExportRequest(format_, filter_, merge, domain, update, not no_new_series)
    if site:
        from ontoextract.web.static_site import export_site

        request.check_for_site()
        files, base = export_site(store, site, domain)
        note(f"Wrote {files} files to {site}. Its IRIs resolve once it is hosted at {base}")
        return
    notes = service.export(store, request, sys.stdout.buffer)
    sys.stdout.flush()
    for line in notes:
        note(line)


def serve(
    host: Annotated[str, typer.Option(metavar="HOST", help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[
        int, typer.Option(min=0, max=65535, metavar="N", help="The port to listen on. 0 picks a free one.")
    ] = 8000,
    timeout: Annotated[
        float, _limit_option("SECONDS", "The time limit for a query.", 0.001)
    ] = QueryLimits.timeout_seconds,
    max_memory_mb: Annotated[
        int, _limit_option("MB", "The memory limit for a worker.", 200)
    ] = QueryLimits.max_memory_mb,
    max_query_kb: Annotated[int, _limit_option("KB", "The size limit for a query.")] = QueryLimits.max_query_kb,
    max_result_mb: Annotated[int, _limit_option("MB", "The size limit for a result.")] = QueryLimits.max_result_mb,
    max_queue: Annotated[int, _limit_option("N", "How many queries may wait for a worker.", 0)] = QueryLimits.max_queue,
    workers: Annotated[int, _limit_option("N", "How many queries may run at once.")] = QueryLimits.workers,
    show_saved_pages: Annotated[
        bool, typer.Option("--show-saved-pages", help="Show the whole text of each saved page, not only the quotes.")
    ] = False,
    store: StoreOption = DEFAULT_STORE,
    domain: StoreDomainOption = None,
) -> None:
    """Serve the store as web pages, linked data and a read-only SPARQL endpoint. New data appears without a restart.

    \b
    Example:
      ontoextract serve --port 8000
      curl localhost:8000/sparql --data-urlencode 'query=ASK { ?s ?p ?o }'
    """
    from ontoextract.web import server

    server.serve(
        store,
        host=host,
        port=port,
        limits=QueryLimits(timeout, max_memory_mb, max_query_kb, max_result_mb, max_queue, workers),
        domain=domain,
        show_saved_pages=show_saved_pages,
        on_listening=lambda url: note(f"Serving {store} at {url}sparql and, for a browser, at {url}"),
    )


def publish(
    url: Annotated[str, typer.Argument(metavar="URL", help="The other store's SPARQL Update endpoint.")],
    graph: Annotated[
        str | None, typer.Option(metavar="IRI", help="The named graph to write to.  [default: the default graph]")
    ] = None,
    evidence: Annotated[
        bool | None,
        typer.Option(help="Also copy each source's graph, with the quotes.  [default: as last time; at first, no]"),
    ] = None,
    query_url: Annotated[
        str | None, typer.Option(metavar="URL", help="The other store's query endpoint, if it has its own address.")
    ] = None,
    graph_store_url: Annotated[
        str | None, typer.Option(metavar="URL", help="Send additions to this Graph Store Protocol endpoint.")
    ] = None,
    batch_size: Annotated[
        int, typer.Option(min=1, metavar="TRIPLES", help="The maximum number of triples in one request.")
    ] = PUBLISH_BATCH_SIZE,
    timeout: Annotated[
        float, typer.Option(min=0.1, metavar="SECONDS", help="The time limit for one request.")
    ] = PUBLISH_TIMEOUT_SECONDS,
    afresh: Annotated[
        bool, typer.Option("--afresh", help="Send everything again, for example after the target was emptied.")
    ] = False,
    withdraw: Annotated[bool, typer.Option("--withdraw", help="Remove everything that was published there.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Count the changes, but send nothing.")] = False,
    store: StoreOption = DEFAULT_STORE,
) -> None:
    """Copy the graph to another SPARQL store. Only the changes since the last time are sent.

    Credentials come from ONTOEXTRACT_PUBLISH_USER and ONTOEXTRACT_PUBLISH_PASSWORD, or ONTOEXTRACT_PUBLISH_TOKEN.
    If it is interrupted, the same command resumes.

    \b
    Example:
      ontoextract publish http://localhost:7878/sparql
      ontoextract publish http://localhost:8890/sparql-auth --graph https://events.example/
    """
    from ontoextract.services import publish as service

    target = service.PublishTarget(url, query_url, graph_store_url, graph, batch_size, timeout)
    with progress_bar("Publishing") as progress:
        report = service.publish(
            store, target, evidence=evidence, afresh=afresh, withdraw=withdraw, dry_run=dry_run, progress=progress
        )
    print_publish_summary(report, dry_run)


def settings(
    values: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[NAME=VALUE...]",
            help="NAME is title, description, publisher, license (a URL), or unconfirmed (mark or hold).",
        ),
    ] = None,
    store: StoreOption = DEFAULT_STORE,
) -> None:
    """Show or set how the dataset is described on its pages, in its calendar, and in VoID and DCAT.

    With unconfirmed=hold, deadlines that are neither sure nor checked stay out of the calendar, the feed, the pages and
    the trackers' formats.

    \b
    Example:
      ontoextract settings title="Ink deadlines" license=https://creativecommons.org/licenses/by/4.0/
    """
    from ontoextract.services import publish as service

    changes = [split_assignment(value, f"{value}=VALUE", "NAME=VALUE") for value in values or ()]
    for name, value in service.settings(store, changes).items():
        sys.stdout.write(f"{name}={printable(value)}\n")


COMMANDS = (export, serve, publish, settings)
