"""What `evaluate` and `learn` print."""

import sys
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from rich.table import Column, Table

from ontoextract.authoring.evaluation.coverage import LEVELS, CoveragePoint, coverage_at
from ontoextract.authoring.evaluation.scores import EvaluationReport, Score
from ontoextract.cli.output.terminal import note, pluralize, print_line, show, styled
from ontoextract.common.safe_text import json_line, printable

if TYPE_CHECKING:
    from ontoextract.authoring.drafting.draft_report import DraftReport
    from ontoextract.authoring.learning.learn import LearntTurtle


def print_scores(report: EvaluationReport, with_misses: bool) -> None:
    if with_misses:
        for miss in report.misses:
            found, wanted = (" | ".join(map(str, values)) or "nothing" for values in (miss.found, miss.wanted))
            print_line(f"{miss.file}: {miss.field}: found {found}; wanted {wanted}")
    columns = [Column(name, justify="right") for name in ("pages", "precision", "recall", "F1")]
    table = Table("field", *columns, box=None)
    for key, score in (*report.fields.items(), ("all fields", report.overall)):
        table.add_row(styled(key), *map(str, _figures(score).values()))
    show(table)
    if report.kinds.pages_wanted:
        print_line(f"The kind is right on {report.kinds.recall:.1f}% of {report.kinds.pages_wanted:.0f} pages.")
    if report.stated:
        print_line("")
        print_line("Precision / coverage of the values with a confidence of at least:")
        table = Table("field", *(Column(str(level), justify="right") for level in LEVELS), box=None)
        for key, points in _coverage(report).items():
            cells = (
                "–" if point.precision is None else f"{point.precision:g} / {point.coverage:.0f}" for point in points
            )
            table.add_row(styled(key), *cells)
        show(table)


def _coverage(report: EvaluationReport) -> dict[str, list[CoveragePoint]]:
    fields = {**report.stated, "all fields": [value for values in report.stated.values() for value in values]}
    return {key: [coverage_at(level, values) for level in LEVELS] for key, values in fields.items() if values}


def print_scores_as_json(report: EvaluationReport, with_misses: bool) -> None:
    result: dict[str, Any] = {
        "fields": {key: _figures(score) for key, score in report.fields.items()},
        "overall": _figures(report.overall),
        "kindAccuracy": round(report.kinds.recall, 1) if report.kinds.pages_wanted else None,
        "byConfidence": {key: [point._asdict() for point in points] for key, points in _coverage(report).items()},
    }
    if with_misses:
        result["misses"] = [asdict(miss) for miss in report.misses]
    sys.stdout.write(json_line(result))


def print_learnt_turtle(learnt: "LearntTurtle") -> None:
    """Print the Turtle under a comment with its cross-validated scores, which also go to standard error."""
    note(f"It proposes {pluralize(learnt.cues, 'cue phrase')} and {pluralize(learnt.weights, 'weight')}.")
    if learnt.fields:
        note(f"It proposes extractors for {', '.join(learnt.fields)}, which had none.")
    lines = _comparison_lines(*learnt.cross_validation) if learnt.cross_validation else ["Not cross-validated."]
    sys.stderr.writelines(f"{line}\n" for line in lines)
    sys.stdout.writelines(f"# {line}\n" for line in lines)
    sys.stdout.write(f"\n{learnt.turtle}")


def print_draft(report: "DraftReport") -> None:
    """Print the files, and to standard error how each field is read and how well."""
    for path in report.files:
        print_line(str(path))
    note(f"It reads {report.class_name}, with {pluralize(len(report.fields), 'field')}.")
    width = max(len(field.key) for field in report.fields) + 2
    lines = [] if report.f1 is None else [f"{'field':{width}}cross-validated F1"]
    for field in report.fields:
        score = "" if report.f1 is None else f"{'–':>6}  " if field.f1 is None else f"{field.f1:6.1f}  "
        lines.append(f"{field.key:{width}}{score}{field.reading}")
    if report.f1 is not None:
        lines.append(f"{'all':{width}}{report.f1:6.1f}")
    sys.stderr.writelines(f"{printable(line)}\n" for line in lines)
    for field in report.fields:
        if field.advice:
            note(f"{field.key} needs a person's hand: {field.advice}.")
    for text in report.notes:
        note(text)


def _figures(score: Score) -> dict[str, float]:
    rates = {"precision": score.precision, "recall": score.recall, "f1": score.f1}
    return {"pages": round(score.pages_wanted), **{name: round(rate, 1) for name, rate in rates.items()}}


def _comparison_lines(before: EvaluationReport, after: EvaluationReport) -> list[str]:
    rows = [(printable(key), score.f1, after.fields[key].f1) for key, score in before.fields.items()]
    rows.append(("all fields", before.overall.f1, after.overall.f1))
    if before.kinds.pages_wanted:
        rows.append(("right kind", before.kinds.recall, after.kinds.recall))
    header = f"{'cross-validated F1':24}{'before':>8}{'after':>8}"
    return [header, *(f"{key:24}{old:8.1f}{new:8.1f}" for key, old, new in rows)]
