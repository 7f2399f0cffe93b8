"""The command line. Each command is a function in a module of its own name, and imports its work when it runs."""

import gc
import sys
from collections.abc import Callable, Iterable
from typing import Annotated

import typer
from typer.core import TyperGroup

from ontoextract.cli import (
    addresses,
    changes,
    correct,
    crawl,
    domain,
    evaluate,
    explain,
    export,
    extract,
    forget,
    ingest,
    learn,
    link,
    publish,
    query,
    rebuild,
    refresh,
    review,
    search,
    serve,
    settings,
    validate,
)
from ontoextract.cli.terminal import prepare_streams, reporting_errors
from ontoextract.cli.usage import Plain, Sectioned, summary

HELP = """Read pages into a validated knowledge graph, with a quote for every fact.

\b
Example:
  ontoextract ingest calls/
  ontoextract query upcoming-deadlines
  ontoextract export --help
"""
COLLECTION_THRESHOLDS = (50_000, 20, 100)
"""Reading a page makes many small objects and few cycles, so the usual pace of garbage collection is wasted."""
COMMANDS: tuple[Callable[..., None], ...] = (
    extract.extract,
    explain.explain,
    ingest.ingest,
    crawl.crawl,
    refresh.refresh,
    addresses.addresses,
    query.query,
    search.search,
    export.export,
    publish.publish,
    validate.validate,
    serve.serve,
    settings.settings,
    changes.changes,
    review.review,
    link.link,
    forget.forget,
    rebuild.rebuild,
    evaluate.evaluate,
    learn.learn,
)

GROUPS = {"correct": (correct.HELP, correct.COMMANDS), "domain": (domain.HELP, domain.COMMANDS)}


def _group(commands: Iterable[Callable[..., None]], help_: str, kind: type[TyperGroup] = TyperGroup) -> typer.Typer:
    group = typer.Typer(
        cls=kind, help=help_, no_args_is_help=True, rich_markup_mode=None, pretty_exceptions_enable=False
    )
    for command in commands:
        name = command.__name__.rstrip("_")
        group.command(name, cls=Plain, short_help=summary(command.__doc__))(reporting_errors(command))
    return group


app = _group(COMMANDS, HELP, Sectioned)
for name, (help_, commands) in GROUPS.items():
    app.add_typer(_group(commands, help_), name=name)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        sys.stdout.write(f"ontoextract {version('ontoextract')}\n")
        raise typer.Exit


@app.callback()
def _ontoextract(
    version: Annotated[
        bool, typer.Option("--version", help="Show the version and exit.", callback=_print_version, is_eager=True)
    ] = False,
) -> None:
    """The options that come before a command."""


def main() -> None:
    gc.set_threshold(*COLLECTION_THRESHOLDS)
    prepare_streams()
    app(prog_name="ontoextract")
