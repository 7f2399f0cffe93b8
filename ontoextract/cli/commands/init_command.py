"""The command `init`."""

from pathlib import Path
from typing import Annotated

import typer

from ontoextract.cli.output.terminal import note


def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The project's folder. No file in it is overwritten.")],
    install_from: Annotated[
        str,
        typer.Option(
            metavar="PLACE", help="Where the workflow gets ontoextract: git+URL, a wheel's URL, or ./PATH in DIR."
        ),
    ],
    sources: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[SERIES...]",
            help="ACRONYM=URL, a URL, a file of those, or a checkout of ccf-deadlines, ai-deadlines or sec-deadlines.",
        ),
    ] = None,
    only: Annotated[
        list[str] | None,
        typer.Option(metavar="LABEL", help="Keep only the series with this acronym, rank or tag. May be repeated."),
    ] = None,
    title: Annotated[str | None, typer.Option(metavar="TEXT", help="The title of the site and the calendar.")] = None,
) -> None:
    """Start a project: a watch list, and a workflow that runs it nightly.

    The workflow is for GitHub Actions. It reports the alerts as an issue, and publishes the site and its calendar.

    \b
    Example:
      ontoextract init lab FERN=https://fern.example/2027/ --install-from git+https://git.example/ontoextract
      ontoextract init top ccf-deadlines/ --only "CORE A*" --install-from git+https://git.example/ontoextract
    """
    from ontoextract.services.new_project import create_project

    report = create_project(folder, sources or (), install_from, title=title, only=only or ())
    for line in report.notes:
        note(line)
    for path in report.kept:
        note(f"Kept {path}, which was there already.")
    for path in report.written:
        note(f"Wrote {path}" + (f", with {report.series} series." if path == folder / "watch.yml" else ""))
    note("Next: try `ontoextract watch` in that folder, push it to GitHub, and choose GitHub Actions under Pages.")
