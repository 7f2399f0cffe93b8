import sys
from enum import StrEnum
from typing import Annotated

import typer

from ontoextract.domain.folders import DEFAULT_DOMAIN


class Format(StrEnum):
    HTML = "html"
    MARKDOWN = "markdown"


def docs(
    domain: Annotated[
        str, typer.Argument(metavar="[NAME|DIR]", help="A shipped domain's name, or your own domain's folder.")
    ] = DEFAULT_DOMAIN,
    format_: Annotated[Format, typer.Option("--format", help="Only html has the class diagram.")] = Format.HTML,
) -> None:
    """Print a domain's reference page: its classes, properties, alignments and stored queries.

    \b
    Example:
      ontoextract domain docs science > science.html
    """
    from ontoextract.domain.domain import load_domain
    from ontoextract.web.pages.ontology_page import render_ontology_html, render_ontology_markdown
    from ontoextract.web.pages.ontology_reference import OntologyReference

    write = render_ontology_html if format_ == Format.HTML else render_ontology_markdown
    sys.stdout.write(write(OntologyReference(load_domain(domain))))
