"""Output, diagnostics and exit statuses. Text from pages is only ever shown, never obeyed."""

import io
import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import TYPE_CHECKING, ParamSpec, TypeVar

import typer

from ontoextract.common.safe_text import UNPRINTABLE
from ontoextract.common.safe_text import printable as printable
from ontoextract.errors import OntoextractError, SourceError

if TYPE_CHECKING:
    from rich.console import RenderableType
    from rich.text import Text

Arguments = ParamSpec("Arguments")
Item = TypeVar("Item")

SOME_FAILED, NOTHING_DONE, INTERRUPTED = 1, 2, 130
_PIPE_WIDTH = 160


def prepare_streams() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def without_controls(text: str) -> str:
    """Like `printable`, but lines and tabs stay."""
    return UNPRINTABLE.sub(lambda found: found[0] if found[0] in "\t\r\n" else "\N{REPLACEMENT CHARACTER}", text)


def styled(text: object, style: str = "") -> "Text":
    """For rich, which would look for markup in a plain string."""
    from rich.text import Text

    return Text(printable(str(text)), style)


def json_line(value: object) -> str:
    return UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", json.dumps(value, ensure_ascii=False)) + "\n"


def show(*parts: "RenderableType") -> None:
    """Write tables and styled text to standard output."""
    from rich.console import Console

    width = None if sys.stdout.isatty() or "COLUMNS" in os.environ else _PIPE_WIDTH
    console = Console(markup=False, emoji=False, highlight=False, width=width)
    with console.capture() as captured:
        for part in parts:
            console.print(part)
    sys.stdout.writelines(f"{line.rstrip()}\n" for line in captured.get().splitlines())


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[int, int], None]]:
    """On standard error, if that is a terminal. Gives the function that says how much is done, and of how much."""
    if not sys.stderr.isatty():
        yield lambda _done, _total: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    console = Console(stderr=True, markup=False, emoji=False, highlight=False)
    columns = (title, BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    with Progress(*columns, console=console, transient=True, redirect_stdout=False) as progress:
        task = progress.add_task("", total=None)
        yield lambda done, total: progress.update(task, completed=done, total=total)


def with_progress(items: Iterable[Item], expected: int) -> Iterator[Item]:
    """A mailbox makes for more items than expected."""
    with progress_bar("Reading") as advance:
        for done, item in enumerate(items, start=1):
            advance(done, max(done, expected))
            yield item


def note(message: str) -> None:
    sys.stderr.write(f"{printable(message)}\n")


def complain(error: Exception | str) -> None:
    note(f"ontoextract: {error}")


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


class Tally:
    """Names each source that fails, and ends the command with the status that this calls for."""

    def __init__(self) -> None:
        self.done = 0
        self.failed = 0

    def successes(self, outcomes: Iterable[Item | SourceError]) -> Iterator[Item]:
        for outcome in outcomes:
            if isinstance(outcome, SourceError):
                self.failed += 1
                complain(outcome)
            else:
                self.done += 1
                yield outcome

    def finish(self) -> None:
        if not self.done and not self.failed:
            raise OntoextractError("the sources hold no page")
        if self.failed:
            sys.stdout.flush()
            raise typer.Exit(SOME_FAILED if self.done else NOTHING_DONE)


def reporting_errors(command: Callable[Arguments, None]) -> Callable[Arguments, None]:
    @wraps(command)
    def run(*args: Arguments.args, **kwargs: Arguments.kwargs) -> None:
        try:
            command(*args, **kwargs)
            sys.stdout.flush()
        except BrokenPipeError:
            _drop_output()  # The reader has had enough, as `head` does.
        except KeyboardInterrupt:
            raise typer.Exit(INTERRUPTED) from None
        except OntoextractError as error:
            complain(error)
            raise typer.Exit(NOTHING_DONE) from None
        except OSError as error:
            complain(f"{error.filename}: {error.strerror}" if error.filename else error.strerror or error)
            _drop_output()
            raise typer.Exit(NOTHING_DONE) from None

    return run


def _drop_output() -> None:
    """Or Python would try to flush it again on its way out, and print a traceback."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
