import sys
from enum import StrEnum
from typing import Annotated

import typer

from ontoextract.cli.options import DEFAULT_STORE, StoredDomain, StoreOption
from ontoextract.cli.terminal import json_line


class Format(StrEnum):
    JSONL = "jsonl"
    TURTLE = "turtle"
    NTRIPLES = "ntriples"
    NQUADS = "nquads"
    JSONLD = "jsonld"
    RDFXML = "rdfxml"


def export(
    format_: Annotated[
        Format, typer.Option("--format", help="nquads adds the sources' graphs, which hold the evidence.")
    ] = Format.TURTLE,
    store: StoreOption = DEFAULT_STORE,
    domain: StoredDomain = None,
) -> None:
    """Print the store's merged graph, as RDF or as one JSON record a line.

    RDF holds all of the store's domains; --domain chooses among them for jsonl.

    \b
    Example:
      ontoextract export --format turtle > events.ttl
    """
    from ontoextract.graph.formats import write_rdf
    from ontoextract.graph.model import load_model, prefixes_of
    from ontoextract.store.reader import open_snapshot, store_domains
    from ontoextract.store.records import Records

    with open_snapshot(store) as snapshot:
        domains = store_domains(store, domain)
        if format_ is Format.JSONL:
            for folders in domains:
                sys.stdout.writelines(map(json_line, Records(snapshot.graph, load_model(folders))))
        else:
            quads = snapshot.graph if format_ is Format.NQUADS else snapshot.default_graph()
            write_rdf(quads, format_, prefixes_of(domains), sys.stdout.buffer)
