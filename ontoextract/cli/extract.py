import sys
from enum import StrEnum
from typing import Annotated

import typer

from ontoextract.cli.options import (
    DomainOption,
    FirstTestOn,
    FirstTestOption,
    ManifestOption,
    PageTimeout,
    Scheduler,
    Sources,
    Workers,
)
from ontoextract.cli.terminal import Tally, json_line, show
from ontoextract.domain.folders import DEFAULT_DOMAIN
from ontoextract.sources.limits import PAGE_TIMEOUT_SECONDS


class Format(StrEnum):
    TABLE = "table"
    JSONL = "jsonl"
    TURTLE = "turtle"
    TRIG = "trig"
    JSONLD = "jsonld"


def extract(
    sources: Sources,
    format_: Annotated[
        Format, typer.Option("--format", help="jsonl and the RDF formats carry each value's evidence.")
    ] = Format.TABLE,
    domain: DomainOption = DEFAULT_DOMAIN,
    manifest: ManifestOption = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    page_timeout: PageTimeout = PAGE_TIMEOUT_SECONDS,
    first_test: FirstTestOption = FirstTestOn.ARCHIVES,
) -> None:
    """Print what the pages say. Nothing is stored.

    \b
    Example:
      ontoextract extract calls/ https://quill.example/cfp --format jsonl
    """
    from ontoextract.claims import outputs
    from ontoextract.claims.provenance import resolve
    from ontoextract.cli.reading import Selection, open_crew
    from ontoextract.domain.domain import load_domain
    from ontoextract.rdf import formats
    from ontoextract.rdf.facts import DEFAULT_BASE
    from ontoextract.services import pipeline
    from ontoextract.sources.gather import expand
    from ontoextract.sources.manifest import read_manifest

    knowledge = load_domain(domain).compile()
    selection, tally = Selection(expand(sources), read_manifest(manifest), first_test), Tally()
    with open_crew(selection.sources, workers, scheduler, page_timeout) as crew:
        documents = selection.documents(knowledge, crew)
        if format_ is Format.JSONL:
            for page in tally.successes(pipeline.extract(documents, knowledge, outputs.as_json, crew)):
                sys.stdout.write(json_line(page))
        elif format_ is Format.TABLE:
            from ontoextract.cli.tables import page_table

            for page in tally.successes(pipeline.extract(documents, knowledge, outputs.as_json, crew)):
                show(*page_table(page))
        elif trig := "".join(tally.successes(pipeline.extract(documents, knowledge, outputs.as_trig, crew))):
            formats.write_rdf(resolve(trig, DEFAULT_BASE), format_, knowledge.prefixes, sys.stdout.buffer)
    selection.report()
    selection.finish(tally)
