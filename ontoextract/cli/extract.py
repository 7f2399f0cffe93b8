import sys
from enum import StrEnum
from typing import Annotated

import typer

from ontoextract.cli.options import DEFAULT_DOMAIN, DomainOption, ManifestOption, Sources, Workers
from ontoextract.cli.terminal import Tally, json_line, show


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
) -> None:
    """Print what the pages say. Nothing is stored.

    \b
    Example:
      ontoextract extract calls/ https://quill.example/cfp --format jsonl
    """
    from ontoextract import pipeline
    from ontoextract.graph import formats, outputs
    from ontoextract.graph.facts import DEFAULT_BASE
    from ontoextract.graph.model import load_model
    from ontoextract.graph.provenance import resolve
    from ontoextract.knowledge.domain import load_domain
    from ontoextract.sources.gather import gather
    from ontoextract.sources.manifest import read_manifest

    knowledge = load_domain(domain)
    model = load_model(knowledge.folders)
    documents, tally = gather(sources, read_manifest(manifest)), Tally()
    if format_ is Format.JSONL:
        for page in tally.successes(pipeline.extract(documents, knowledge, outputs.as_json, workers)):
            sys.stdout.write(json_line(page))
    elif format_ is Format.TABLE:
        from ontoextract.cli.tables import page_table

        for page in tally.successes(pipeline.extract(documents, knowledge, outputs.as_json, workers)):
            show(*page_table(page))
    elif trig := "".join(tally.successes(pipeline.extract(documents, knowledge, outputs.as_trig, workers))):
        formats.write_rdf(resolve(trig, DEFAULT_BASE), format_, model.prefixes, sys.stdout.buffer)
    tally.finish()
