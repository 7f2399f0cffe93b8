"""What drafting reports: how each field is read, how well, and which need editing by hand."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ontoextract.authoring.evaluation.scores import EvaluationReport
from ontoextract.authoring.field_learning.labelled_pages import LabelledPage
from ontoextract.authoring.field_plans.plan import FieldPlan

_MIN_F1 = 70
_MIN_EXAMPLES = 3


@dataclass(frozen=True)
class DraftedField:
    """One key of the drafted record."""

    key: str
    reading: str
    """Its kind of value, and the sources of its candidates."""
    f1: float | None
    """By cross-validation. None without examples of it."""
    advice: str | None
    """Why it needs a person's hand, if the examples show that it does."""


@dataclass(frozen=True)
class DraftReport:
    """The result of `domain new --from`."""

    files: tuple[Path, ...]
    class_name: str
    fields: tuple[DraftedField, ...]
    f1: float | None
    """Of all fields, by cross-validation. None with fewer than two examples."""
    notes: tuple[str, ...]


def report_field(plan: FieldPlan, pages: Sequence[LabelledPage], scores: EvaluationReport | None) -> DraftedField:
    key = plan.about.key
    reading = f"{plan.about.kind.label}{', many' if plan.many else ''}: {', '.join(one.name for one in plan.scores)}"
    examples = sum(bool(page.values(key)) for page in pages)
    score = scores.fields[key] if scores and examples else None
    advice = None
    if pages and examples < _MIN_EXAMPLES:
        advice = f"{'only ' + str(examples) if examples else 'none'} of the examples give it a value"
    elif score and score.f1 < _MIN_F1:
        advice = f"it finds {score.recall:.0f}% of its values, and {score.precision:.0f}% of what it states is right"
        if 2 * plan.found < examples:
            advice = f"its finders reach the labelled value on only {plan.found} of {examples} pages"
    return DraftedField(key, reading, round(score.f1, 1) if score else None, advice)
