import sys
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ontoextract.cli.options import DomainOption, Workers
from ontoextract.cli.terminal import Tally, json_line, show, styled, with_progress
from ontoextract.common.safe_text import printable
from ontoextract.domain.folders import DEFAULT_DOMAIN

if TYPE_CHECKING:
    from ontoextract.authoring.evaluation.report import Report, Score


class Format(StrEnum):
    TABLE = "table"
    JSON = "json"


def evaluate(
    folder: Annotated[Path, typer.Argument(metavar="SET", help="A folder with pages and their labels.jsonl.")],
    format_: Annotated[Format, typer.Option("--format", help="json is one object, for scripts.")] = Format.TABLE,
    misses: Annotated[bool, typer.Option(help="List each value that differs from its label.")] = True,
    domain: DomainOption = DEFAULT_DOMAIN,
    workers: Workers = None,
) -> None:
    """Measure precision, recall and F1 for each field against labelled pages.

    \b
    Example:
      ontoextract evaluate examples --no-misses
    """
    from ontoextract.authoring.evaluation.labels import read_labels
    from ontoextract.authoring.evaluation.run import compare, new_report
    from ontoextract.domain.domain import load_domain

    labels, knowledge, tally = read_labels(folder), load_domain(domain).compile(), Tally()
    report = new_report(knowledge)
    if list(tally.successes(with_progress(compare(folder, labels, knowledge, report, workers), len(labels)))):
        (_print_json if format_ is Format.JSON else _print_table)(report, misses)
    tally.finish()


def _figures(score: "Score") -> dict[str, float]:
    rates = {"precision": score.precision, "recall": score.recall, "f1": score.f1}
    return {"pages": round(score.pages_wanted), **{name: round(rate, 1) for name, rate in rates.items()}}


def _print_json(report: "Report", with_misses: bool) -> None:
    result = {
        "fields": {key: _figures(score) for key, score in report.fields.items()},
        "overall": _figures(report.overall),
        "kindAccuracy": round(report.kinds.recall, 1) if report.kinds.pages_wanted else None,
    }
    sys.stdout.write(json_line(result | ({"misses": list(map(asdict, report.misses))} if with_misses else {})))


def _print_table(report: "Report", with_misses: bool) -> None:
    from rich.table import Column, Table

    for miss in report.misses if with_misses else ():
        found, wanted = (" | ".join(map(str, values)) or "nothing" for values in (miss.found, miss.wanted))
        sys.stdout.write(printable(f"{miss.file}: {miss.field}: found {found}; wanted {wanted}") + "\n")
    table = Table(
        "field", *(Column(name, justify="right") for name in ("pages", "precision", "recall", "F1")), box=None
    )
    for key, score in (*report.fields.items(), ("all fields", report.overall)):
        table.add_row(styled(key), *map(str, _figures(score).values()))
    show(table)
    if report.kinds.pages_wanted:
        sys.stdout.write(f"The kind is right on {report.kinds.recall:.1f}% of {report.kinds.pages_wanted:.0f} pages.\n")
