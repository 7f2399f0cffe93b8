"""The arguments and options that several commands share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from ontoextract.domain.folders import DEFAULT_DOMAIN as DEFAULT_DOMAIN
from ontoextract.sources.limits import PAGE_TIMEOUT_SECONDS as PAGE_TIMEOUT_SECONDS

DEFAULT_STORE = Path("ontoextract-store")

Sources = Annotated[
    list[str],
    typer.Argument(metavar="SOURCE...", help="Files, archives, folders, http(s) URLs, or - for standard input."),
]
DomainOption = Annotated[
    str, typer.Option("--domain", metavar="NAME|DIR", help="A shipped domain's name, or your own domain's folder.")
]
StoredDomain = Annotated[
    str | None,
    typer.Option("--domain", metavar="NAME|DIR", help="A domain's name or folder.  [default: the store's domains]"),
]
StoreOption = Annotated[
    Path, typer.Option("--store", metavar="DIR", envvar="ONTOEXTRACT_STORE", help="The store's folder.")
]
Workers = Annotated[
    int | None,
    typer.Option(
        min=0,
        metavar="N",
        envvar="ONTOEXTRACT_WORKERS",
        help="Processes that read pages; 0 reads them here, with no time limit.  [default: one a core]",
    ),
]
PageTimeout = Annotated[
    float, typer.Option(min=0.01, max=1e6, metavar="SECONDS", help="Give up on a page that takes longer to read.")
]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Read the pages on the Dask cluster that has this scheduler.")
]
BaseOption = Annotated[
    str | None,
    typer.Option("--base", metavar="IRI", help="Where a new store's IRIs start.  [default: http://localhost:8000/]"),
]
ManifestOption = Annotated[
    Path | None,
    typer.Option("--manifest", metavar="FILE", help="A CSV file that gives saved files their addresses: file,url."),
]
SavedPagesOption = Annotated[
    bool, typer.Option("--show-saved-pages", help="Publish the whole text of each saved page, not only the quotes.")
]
RECORD_HELP = "Its IRI, or the end of it, such as quill-2027."


class FirstTestOn(StrEnum):
    ARCHIVES = "archives"
    ALL = "all"
    NONE = "none"


FirstTestOption = Annotated[
    FirstTestOn, typer.Option(help="The pages that are read only if they pass the domain's cheap first test.")
]


class Listing(StrEnum):
    TABLE = "table"
    JSONL = "jsonl"


ListingOption = Annotated[Listing, typer.Option("--format", help="jsonl is one JSON object a line.")]
