"""The commands `extract`, `explain` and `ingest`."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from ontoextract.cli.output.summaries import print_ingest_summary, print_ingestion, print_skipped
from ontoextract.cli.output.terminal import Tally, finish, progress_bar, show
from ontoextract.cli.parameters import (
    DEFAULT_STORE,
    BaseOption,
    DomainOption,
    PageTimeoutOption,
    RenderOption,
    RenderSiteOption,
    StoreDomainOption,
    StoreOption,
    WorkersOption,
)
from ontoextract.common.safe_text import json_line
from ontoextract.domain.folders import DEFAULT_DOMAIN
from ontoextract.services.options import Execution, PrefilterScope
from ontoextract.sources.document import PAGE_TIMEOUT_SECONDS
from ontoextract.sources.rendering_scope import RenderingScope

_SOURCES_HELP = "Files, archives, folders, http(s) URLs, or - for standard input."

ManifestOption = Annotated[
    Path | None,
    typer.Option("--manifest", metavar="FILE", help="A CSV file that gives saved files their URLs. Columns: file,url."),
]
SchedulerOption = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Read the pages on the Dask cluster with this scheduler.")
]
PrefilterOption = Annotated[
    PrefilterScope,
    typer.Option("--first-test", help="Which pages must pass the domain's keyword prefilter before they are read."),
]


class ExtractFormat(StrEnum):
    """The output formats of `extract`."""

    TABLE = "table"
    JSONL = "jsonl"
    TURTLE = "turtle"
    TRIG = "trig"
    JSONLD = "jsonld"


def extract(
    sources: Annotated[list[str], typer.Argument(metavar="SOURCE...", help=_SOURCES_HELP)],
    format_: Annotated[
        ExtractFormat, typer.Option("--format", help="jsonl and the RDF formats include each value's evidence.")
    ] = ExtractFormat.TABLE,
    domain: DomainOption = DEFAULT_DOMAIN,
    manifest: ManifestOption = None,
    workers: WorkersOption = None,
    scheduler: SchedulerOption = None,
    page_timeout: PageTimeoutOption = PAGE_TIMEOUT_SECONDS,
    prefilter: PrefilterOption = PrefilterScope.ARCHIVES,
    render: RenderOption = False,
    render_sites: RenderSiteOption = None,
) -> None:
    """Print what the pages say. Nothing is stored.

    \b
    Example:
      ontoextract extract calls/ https://quill.example/cfp --format jsonl
    """
    from ontoextract.claims.outputs import as_json, as_trig
    from ontoextract.services import extract as service
    from ontoextract.services.inputs import SourceList

    source_list = SourceList(sources, manifest, prefilter, RenderingScope.of(render, render_sites))
    tally = Tally()
    execution = Execution(workers, page_timeout, scheduler)
    if format_ is ExtractFormat.JSONL:
        for page in tally.successes(service.extract(source_list, domain, as_json, execution)):
            sys.stdout.write(json_line(page))
    elif format_ is ExtractFormat.TABLE:
        from ontoextract.cli.output.layout import page_table

        for page in tally.successes(service.extract(source_list, domain, as_json, execution)):
            show(*page_table(page))
    else:
        graphs = tally.successes(service.extract(source_list, domain, as_trig, execution))
        service.write_claims(graphs, format_, domain, sys.stdout.buffer)
    print_skipped(source_list.skipped)
    finish(tally.succeeded + source_list.skipped.total(), tally.failed)


def explain(
    source: Annotated[
        str,
        typer.Argument(
            metavar="SOURCE|RECORD",
            help="A file, an http(s) URL, or - for standard input. With --store, a record or one of its sources.",
        ),
    ],
    rivals: Annotated[
        int, typer.Option(min=0, metavar="N", help="How many losing candidates to show for each property.")
    ] = 3,
    domain: DomainOption = DEFAULT_DOMAIN,
    page_timeout: PageTimeoutOption = PAGE_TIMEOUT_SECONDS,
    # ONTOEXTRACT_STORE is not read, since setting it must not change what `explain SOURCE` does.
    store: Annotated[
        Path | None, typer.Option("--store", metavar="DIR", help="Explain a record of the store in this folder.")
    ] = None,
) -> None:
    """Show the reasons for a page's kind and values, or for a stored record.

    For a page: each value with its quote, rule and signals, the candidates that lost, and what SHACL withheld.
    For a record: its pages, why they were joined, and why each value won over its rivals.

    \b
    Example:
      ontoextract explain calls/quill.html
      ontoextract explain quill-2027 --store ontoextract-store
    """
    if store is not None:
        from ontoextract.cli.output.record_explanation import format_record_explanation
        from ontoextract.services.explain_record import explain_record

        show(*format_record_explanation(explain_record(store, source), rivals))
        return

    from ontoextract.cli.output.explanation import format_explanation
    from ontoextract.services import extract as service

    tally = Tally()
    for explanation in tally.successes(service.explain(source, domain, Execution(1, page_timeout))):
        show(*format_explanation(explanation, rivals))
    tally.finish()


def ingest(
    sources: Annotated[
        list[str] | None,
        typer.Argument(metavar="[SOURCE...]", help=f"{_SOURCES_HELP}  [default: the manifest's files]"),
    ] = None,
    store: StoreOption = DEFAULT_STORE,
    domain: StoreDomainOption = None,
    base: BaseOption = None,
    manifest: ManifestOption = None,
    workers: WorkersOption = None,
    scheduler: SchedulerOption = None,
    page_timeout: PageTimeoutOption = PAGE_TIMEOUT_SECONDS,
    prefilter: PrefilterOption = PrefilterScope.ARCHIVES,
    render: RenderOption = False,
    render_sites: RenderSiteOption = None,
    keep_empty: Annotated[
        bool,
        typer.Option("--keep-empty/--drop-empty", help="Save pages that give no record too, so `rebuild` sees them."),
    ] = True,
) -> None:
    """Read pages, validate what they say, and store it.

    A page that the store already holds is read again only if it, or the domain's Turtle, has changed.

    \b
    Example:
      ontoextract ingest calls/ --store events --base https://events.example/
    """
    from ontoextract.services import ingest as service
    from ontoextract.services.inputs import SourceList

    source_list = SourceList(sources or (), manifest, prefilter, RenderingScope.of(render, render_sites))
    if not source_list:
        raise typer.BadParameter("name a file, a folder or a URL, or give --manifest", param_hint="SOURCE")
    with progress_bar("Reading") as progress:
        report = service.ingest(
            store,
            source_list,
            Execution(workers, page_timeout, scheduler),
            domain=domain,
            base=base,
            keep_empty=keep_empty,
            on_page=print_ingestion,
            progress=progress,
        )
    print_skipped(source_list.skipped)
    print_ingest_summary(report, store)
    finish(report.succeeded + source_list.skipped.total(), report.failed)


COMMANDS = (extract, explain, ingest)
