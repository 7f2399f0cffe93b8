import shlex
import sys
from pathlib import Path
from typing import Annotated

import typer

from ontoextract.cli.domain_docs import docs
from ontoextract.cli.terminal import SOME_FAILED, counted, note
from ontoextract.common.safe_text import printable
from ontoextract.domain.folders import DEFAULT_DOMAIN, shipped_domains

HELP = """Make, check and document a domain.

\b
Example:
  ontoextract domain new mine --extend science
  ontoextract domain check mine
"""


def new(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder. Its name is the domain's.")],
    extend: Annotated[
        str | None, typer.Option(metavar="NAME|DIR", help="Add to this domain, instead of starting another.")
    ] = None,
) -> None:
    """Write a small working domain, to be changed into yours.

    \b
    Example:
      ontoextract domain new jobs
      ontoextract domain new mine --extend science
    """
    from ontoextract.authoring.scaffold import write_domain

    for path in write_domain(folder, extend):
        sys.stdout.write(printable(str(path)) + "\n")
    given = f"./{folder}" if str(folder) in shipped_domains() else str(folder)
    note(f"Next: ontoextract domain check {shlex.quote(given)}")


def check(
    domain: Annotated[
        str, typer.Argument(metavar="[NAME|DIR]", help="A shipped domain's name, or your own domain's folder.")
    ] = DEFAULT_DOMAIN,
) -> None:
    """Name each mistake in a domain's Turtle and stored queries, and run its examples.

    The status is 1 if there is a mistake. Warnings do not count.

    \b
    Example:
      ontoextract domain check jobs
    """
    from ontoextract.authoring.check import check as check_domain
    from ontoextract.domain.domain import load_domain

    report = check_domain(load_domain(domain))
    sys.stdout.writelines(printable(str(mistake)) + "\n" for mistake in sorted(report.mistakes))
    warnings = sum(mistake.is_warning for mistake in report.mistakes)
    mistakes = len(report.mistakes) - warnings
    examples = (
        "the examples cannot run yet" if report.examples is None else f"{counted(report.examples, 'example')} run"
    )
    counts = f"{counted(mistakes, 'mistake')}, {counted(warnings, 'warning')}; {examples}"
    sys.stdout.write(printable(f"{report.folders.name}: {counts}") + "\n")
    if mistakes:
        sys.stdout.flush()
        raise typer.Exit(SOME_FAILED)


COMMANDS = (new, check, docs)
