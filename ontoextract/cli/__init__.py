"""The command line. Each command is a function in a module of its own name, and imports its work when it runs."""

import sys
from collections.abc import Callable
from typing import Annotated

import typer

from ontoextract.cli import evaluate, explain, export, extract, ingest, query, serve, validate
from ontoextract.cli.terminal import prepare_streams, reporting_errors

COMMANDS: tuple[Callable[..., None], ...] = (
    extract.extract,
    explain.explain,
    ingest.ingest,
    query.query,
    export.export,
    validate.validate,
    serve.serve,
    evaluate.evaluate,
)

app = typer.Typer(no_args_is_help=True, rich_markup_mode=None, pretty_exceptions_enable=False)
for command in COMMANDS:
    app.command()(reporting_errors(command))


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
    """Read pages into a validated knowledge graph, with a quote for every fact.

    \b
    Example:
      ontoextract ingest calls/
      ontoextract query upcoming-deadlines
    """


def main() -> None:
    prepare_streams()
    app(prog_name="ontoextract")
