"""The arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from ontoextract.knowledge.folders import DEFAULT_DOMAIN

__all__ = ["DEFAULT_DOMAIN", "DEFAULT_STORE", "DomainOption", "Sources", "StoreOption", "StoredDomain", "Workers"]

DEFAULT_STORE = Path("ontoextract-store")

Sources = Annotated[
    list[str], typer.Argument(metavar="SOURCE...", help="Files, folders, http(s) URLs, or - for standard input.")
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
    typer.Option(min=1, metavar="N", help="Processes that read pages.  [default: one a core, if there are many pages]"),
]
