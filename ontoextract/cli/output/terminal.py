"""Standard output, standard error, the progress bar and the exit statuses.

Text from pages is untrusted. Everything here keeps it from being read as markup or as terminal escape codes.
"""

import io
import os
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import wraps
from typing import TYPE_CHECKING, NoReturn, ParamSpec, TypeVar

import typer

from ontoextract.common.safe_text import printable
from ontoextract.errors import OntoextractError, SourceError
from ontoextract.services.options import Progress, ignore

if TYPE_CHECKING:
    from rich.console import RenderableType
    from rich.text import Text

Arguments = ParamSpec("Arguments")
Item = TypeVar("Item")

SOME_FAILED = 1
NOTHING_DONE = 2
INTERRUPTED = 130
_PIPE_WIDTH = 160


def prepare_streams() -> None:
    """Make standard output and standard error write UTF-8, whatever the locale."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def styled(text: object, style: str = "") -> "Text":
    """Return the text as one line for rich, which would look for markup in a plain string."""
    from rich.text import Text

    return Text(printable(str(text)), style)


def show(*parts: "RenderableType") -> None:
    """Write tables and styled text to standard output."""
    from rich.console import Console

    width = None if sys.stdout.isatty() or "COLUMNS" in os.environ else _PIPE_WIDTH
    console = Console(markup=False, emoji=False, highlight=False, width=width)
    with console.capture() as captured:
        for part in parts:
            console.print(part)
    sys.stdout.writelines(f"{line.rstrip()}\n" for line in captured.get().splitlines())


def print_line(text: str) -> None:
    """Write one line of plain text to standard output."""
    sys.stdout.write(f"{printable(text)}\n")


def note(message: str) -> None:
    """Write one line to standard error."""
    sys.stderr.write(f"{printable(message)}\n")


def print_error(error: Exception | str) -> None:
    """Write an error to standard error, after the program's name."""
    note(f"ontoextract: {error}")


def pluralize(number: int, noun: str) -> str:
    """Return a count with its noun: "1 page", "2 pages"."""
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


@contextmanager
def progress_bar(title: str, stop_when_done: bool = False) -> Iterator[Progress]:
    """Provide a callback that draws a progress bar on standard error, if that is a terminal.

    The bar appears at the first call. It runs a thread, and workers can only be forked before there is one.
    With `stop_when_done` it disappears as soon as it is full, so that results can be printed within the block.
    """
    if not sys.stderr.isatty():
        yield ignore
        return
    from rich import progress
    from rich.console import Console

    console = Console(stderr=True, markup=False, emoji=False, highlight=False)
    columns = (title, progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeRemainingColumn())
    bar = progress.Progress(*columns, console=console, transient=True, redirect_stdout=False)
    task = bar.add_task("", total=None)
    with ExitStack() as running:

        def update(done: int, total: int) -> None:
            bar.update(task, completed=done, total=total)
            if stop_when_done and done >= total:
                running.close()
            elif not bar.live.is_started:
                running.enter_context(bar)

        yield update


class Tally:
    """Counts the sources that succeed and fail, and prints each failure."""

    def __init__(self) -> None:
        self.succeeded = 0
        self.failed = 0

    def add(self, error: SourceError | None) -> None:
        """Count a failure, or with None a success."""
        if error is None:
            self.succeeded += 1
        else:
            self.failed += 1
            print_error(error)

    def successes(self, outcomes: Iterable[Item | SourceError]) -> Iterator[Item]:
        """Count all the outcomes, and yield those that are not errors."""
        for outcome in outcomes:
            if isinstance(outcome, SourceError):
                self.add(outcome)
            else:
                self.add(None)
                yield outcome

    def finish(self) -> None:
        """End the command with an error status if any source failed."""
        finish(self.succeeded, self.failed)


def finish(succeeded: int, failed: int) -> None:
    """End the command with an error status if any source failed, or if there was none."""
    if not succeeded and not failed:
        raise OntoextractError("the sources hold no page")
    if failed:
        exit_with(SOME_FAILED if succeeded else NOTHING_DONE)


def exit_with(status: int) -> NoReturn:
    """End the command. Output is flushed first, so that `report_errors` sees a closed pipe."""
    sys.stdout.flush()
    raise typer.Exit(status)


def report_errors(command: Callable[Arguments, None]) -> Callable[Arguments, None]:
    """Wrap a command so that an expected error becomes one line and an exit status, not a traceback."""

    @wraps(command)
    def run(*args: Arguments.args, **kwargs: Arguments.kwargs) -> None:
        try:
            with _one_line_warnings():
                command(*args, **kwargs)
            sys.stdout.flush()
        except BrokenPipeError:
            _discard_output()  # The reader closed the pipe, as `head` does. That is not an error.
        except KeyboardInterrupt:
            raise typer.Exit(INTERRUPTED) from None
        except OntoextractError as error:
            print_error(error)
            raise typer.Exit(NOTHING_DONE) from None
        except OSError as error:
            print_error(f"{error.filename}: {error.strerror}" if error.filename else error.strerror or error)
            _discard_output()
            raise typer.Exit(NOTHING_DONE) from None

    return run


@contextmanager
def _one_line_warnings() -> Iterator[None]:
    """Write warnings like errors, without the Python source that gave them."""
    with warnings.catch_warnings():
        warnings.showwarning = lambda message, *_: print_error(f"warning: {message}")
        yield


def _discard_output() -> None:
    """Redirect standard output to nowhere. Otherwise Python would flush it again at exit, and print a traceback."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
