"""The arguments and options that several commands share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from ontoextract.services.options import MAX_PAGE_TIMEOUT_SECONDS

DEFAULT_STORE = Path("ontoextract-store")
RECORD_HELP = "A record's IRI, or the end of it, such as quill-2027."
DOMAIN_HELP = "A shipped domain's name, or your own domain's folder."


class ListFormat(StrEnum):
    """The output formats of the commands that print a list."""

    TABLE = "table"
    JSONL = "jsonl"


class AlertFormat(StrEnum):
    """The output formats of `watch`."""

    TABLE = "table"
    MARKDOWN = "markdown"
    JSONL = "jsonl"


ListFormatOption = Annotated[ListFormat, typer.Option("--format", help="jsonl prints one JSON object per line.")]
StoreOption = Annotated[
    Path, typer.Option("--store", metavar="DIR", envvar="ONTOEXTRACT_STORE", help="The store's folder.")
]
DomainOption = Annotated[str, typer.Option("--domain", metavar="NAME|DIR", help=DOMAIN_HELP)]
StoreDomainOption = Annotated[
    str | None,
    typer.Option("--domain", metavar="NAME|DIR", help="A domain's name or folder.  [default: the store's domains]"),
]
BaseOption = Annotated[
    str | None,
    typer.Option("--base", metavar="IRI", help="The prefix of a new store's IRIs.  [default: http://localhost:8000/]"),
]
WorkersOption = Annotated[
    int | None,
    typer.Option(
        "--workers",
        min=0,
        metavar="N",
        envvar="ONTOEXTRACT_WORKERS",
        help="The number of processes that read pages. 0 uses this one, with no time limit.  [default: one per core]",
    ),
]
PageTimeoutOption = Annotated[
    float,
    typer.Option(
        "--page-timeout",
        min=0.01,
        max=MAX_PAGE_TIMEOUT_SECONDS,
        metavar="SECONDS",
        help="The time limit for reading one page.",
    ),
]
MaxMinutesOption = Annotated[float, typer.Option(min=0, metavar="MINUTES", help="Stop after this time.")]
DelayOption = Annotated[float, typer.Option(min=0, metavar="SECONDS", help="The pause between requests to one host.")]
TimeoutOption = Annotated[float, typer.Option(min=0.01, metavar="SECONDS", help="The time limit for one download.")]
RenderOption = Annotated[
    bool, typer.Option("--render", help="Read URLs through a browser, so that their scripts run. Needs Chromium.")
]
RenderSiteOption = Annotated[
    list[str] | None,
    typer.Option("--render-site", metavar="SITE", help="Render only this host, or a folder on it. May be repeated."),
]


def split_assignment(text: str, form: str, parameter: str) -> tuple[str, str]:
    """Split `NAME=VALUE`. `form` and `parameter` describe the expected text in the usage error."""
    name, equals, value = text.partition("=")
    if not equals:
        raise typer.BadParameter(f"write {form}, not {text!r}", param_hint=parameter)
    return name, value
