"""The command line. It parses arguments and prints results; the work is done in `services/`.

`commands/` has one module for each section of `--help`, and `output/` formats what the commands print.
To add a command, write its function in `commands/` and list it in that module's `COMMANDS`.
"""

import atexit
import gc
import os
import sys
from collections.abc import Callable
from typing import Annotated

import typer

from ontoextract.cli.commands import author_domain, curate_graph, find_pages, query_graph, read_pages, share_graph
from ontoextract.cli.help_layout import CommandGroup, PlainCommand, first_sentence, sectioned_group
from ontoextract.cli.output.terminal import prepare_streams, report_errors

HELP = """Read pages into a validated knowledge graph, with a quote for every fact.

\b
Example:
  ontoextract ingest calls/
  ontoextract query upcoming-deadlines
  ontoextract export --help
"""
COLLECTION_THRESHOLDS = (50_000, 20, 100)
"""Reading a page creates many small objects and few cycles, so garbage collection can run much less often."""
_OBJECTS_AT_START = 400_000
"""More than the modules and a domain consist of. They are no garbage, so the first collection waits until then."""

_COMMANDS: dict[str, tuple[Callable[..., None] | CommandGroup, ...]] = {
    "Read pages": read_pages.COMMANDS,
    "Find pages": find_pages.COMMANDS,
    "Query the graph": query_graph.COMMANDS,
    "Share the graph": share_graph.COMMANDS,
    "Curate the graph": curate_graph.COMMANDS,
    "Author a domain": author_domain.COMMANDS,
}


def _name_of(command: Callable[..., None] | CommandGroup) -> str:
    """Return a command's name. A function's may end in an underscore, to avoid shadowing a built-in."""
    return command.name if isinstance(command, CommandGroup) else command.__name__.rstrip("_")


def _build_app(group: CommandGroup) -> typer.Typer:
    built = typer.Typer(help=group.help, no_args_is_help=True, rich_markup_mode=None, pretty_exceptions_enable=False)
    for command in group.commands:
        if isinstance(command, CommandGroup):
            built.add_typer(_build_app(command), name=command.name)
        else:
            register = built.command(_name_of(command), cls=PlainCommand, short_help=first_sentence(command.__doc__))
            register(report_errors(command))
    return built


def _print_version(requested: bool) -> None:
    if requested:
        from importlib.metadata import version

        sys.stdout.write(f"ontoextract {version('ontoextract')}\n")
        raise typer.Exit


SECTIONS = {heading: [_name_of(command) for command in commands] for heading, commands in _COMMANDS.items()}
"""The names of the commands under each heading of `--help`."""


def _global_options(
    version: Annotated[
        bool, typer.Option("--version", help="Show the version and exit.", callback=_print_version, is_eager=True)
    ] = False,
) -> None:
    """Declare the options that come before a command."""


def _build_program(name: str | None = None) -> typer.Typer:
    """Return the program with only the command of this name, or with all if there is no such command."""
    commands = [command for section in _COMMANDS.values() for command in section]
    named = [command for command in commands if _name_of(command) == name]
    program = _build_app(CommandGroup("ontoextract", HELP, named or commands))
    program.callback(cls=sectioned_group(SECTIONS), help=HELP)(_global_options)
    return program


app = _build_program()


def _collect_garbage_seldom() -> None:
    def end_start_up(*_: object) -> None:
        gc.set_threshold(*COLLECTION_THRESHOLDS)

    gc.set_threshold(_OBJECTS_AT_START)
    gc.callbacks.append(end_start_up)
    os.register_at_fork(after_in_child=end_start_up)
    atexit.register(gc.freeze)  # Otherwise Python searches the whole domain for cycles, just before the process ends.


def main() -> None:
    """Run the command line."""
    _collect_garbage_seldom()
    prepare_streams()
    # Typer inspects every command of a program before it runs one.
    _build_program(*sys.argv[1:2])(prog_name="ontoextract")
