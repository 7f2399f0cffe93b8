"""The use case of `domain new --from`."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from pyoxigraph import NamedNode

from ontoextract.authoring.drafting.class_choice import choose_class, properties_of
from ontoextract.authoring.drafting.draft_report import DraftedField, DraftReport, report_field
from ontoextract.authoring.drafting.page_kinds import cases_turtle, gives_record, wrapper_turtle
from ontoextract.authoring.drafting.record_files import listing_query, records_turtle, slug
from ontoextract.authoring.drafting.user_files import copy_files, merged, read_user_file
from ontoextract.authoring.evaluation.scores import EvaluationReport
from ontoextract.authoring.field_learning.labelled_pages import LabelledPage
from ontoextract.authoring.field_learning.learn_fields import learn_fields, with_counts
from ontoextract.authoring.field_plans.first_plan import first_plans
from ontoextract.authoring.field_plans.plan import FieldPlan
from ontoextract.authoring.field_plans.plan_turtle import plans_turtle
from ontoextract.authoring.field_plans.samples import with_tested_samples
from ontoextract.authoring.field_plans.schema import Schema
from ontoextract.authoring.learning.training_examples import all_examples
from ontoextract.authoring.scaffold import name_in_iris, require_empty
from ontoextract.authoring.trial_domains import extended
from ontoextract.claims.outputs import as_json
from ontoextract.domain.domain import Domain, load_domain
from ontoextract.domain.folders import temporary_folder
from ontoextract.errors import SourceError, UsageError
from ontoextract.rdf.namespaces import Namespace, local_name
from ontoextract.services import reading
from ontoextract.sources.document import Document

_FOLDS = 4
_DRAFTED = "drafted"
"""The folder, in `ontologies/` and in `shapes/`, that keeps our files apart from the user's."""


def draft_domain(folder: Path, paths: Sequence[Path], class_name: str | None, examples: Path | None) -> DraftReport:
    """Write a domain that reads one class of these ontologies and shapes. Nothing is written unless all succeeds."""
    require_empty(folder)
    if not paths:
        raise UsageError("give a file with OWL, RDFS, SKOS or SHACL to draft from")
    files = [read_user_file(path) for path in dict.fromkeys(paths)]
    labelled = all_examples(examples) if examples else []
    keys = dict.fromkeys(key for example in labelled for key in example.label.fields)
    schema = Schema(merged(files))
    class_ = choose_class(schema, class_name, keys)
    namespace = Namespace(f"https://example.org/{name_in_iris(folder)}/extractors#")
    plans = first_plans(schema, class_, properties_of(schema, class_, keys), namespace.wrapper, namespace)
    unknown = [key for key in keys if all(plan.about.key != key for plan in plans)]
    if labelled and len(unknown) == len(keys):
        known = ", ".join(plan.about.key for plan in plans)
        raise UsageError(f"the examples label no property of {local_name(class_)}: use the keys {known}")

    with temporary_folder() as scratch:
        base = Path(scratch)
        _write(base, f"ontologies/{_DRAFTED}/wrapper.ttl", wrapper_turtle(schema, class_, plans))
        (base / "shapes").mkdir()
        copy_files(files, base)
        drafter = _Drafter(load_domain(base), schema, class_)
        pages = {LabelledPage.read(one.document, one.label, drafter.domain): one.document for one in labelled}
        plans = [with_counts(plan, list(pages)) for plan in plans]
        scores = drafter.cross_validate(plans, pages)
        plans = with_tested_samples(drafter.domain, drafter.learn(plans, list(pages)))
        fields = [report_field(plan, list(pages), scores) for plan in plans]
        plans = [replace(plan, remark=_remark(field)) for plan, field in zip(plans, fields, strict=True)]
        for name, text in drafter.files(plans, list(pages)).items():
            _write(base, name, text)
        written = sorted(folder / path.relative_to(base) for path in base.rglob("*") if path.is_file())
        for part in base.iterdir():
            shutil.copytree(part, folder / part.name)

    notes = [f"The examples' key {key} is no property of {local_name(class_)}, and was not used." for key in unknown]
    f1 = round(scores.overall.f1, 1) if scores else None
    return DraftReport(tuple(written), local_name(class_), tuple(fields), f1, tuple(notes))


def _write(folder: Path, name: str, text: str) -> None:
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    (folder / name).write_text(text, encoding="utf-8")


def _remark(field: DraftedField) -> str:
    score = "" if field.f1 is None else f"Its cross-validated F1 was {field.f1:.0f}."
    return f"{score} It needs a person's hand: {field.advice}." if field.advice else score


@dataclass(frozen=True)
class _Drafter:
    """Completes a domain that has only the user's files and a wrapper."""

    domain: Domain
    schema: Schema
    class_: NamedNode

    def learn(self, plans: Sequence[FieldPlan], pages: Sequence[LabelledPage]) -> list[FieldPlan]:
        return learn_fields(self.domain, plans, list(filter(gives_record, pages)))

    def files(self, plans: Sequence[FieldPlan], pages: Sequence[LabelledPage]) -> dict[str, str]:
        schema, class_ = self.schema, self.class_
        return {
            f"ontologies/{_DRAFTED}/fields.ttl": plans_turtle(plans, schema.triples.prefixes),
            f"ontologies/{_DRAFTED}/pages.ttl": cases_turtle(schema, class_, plans, pages),
            f"shapes/{_DRAFTED}/records.ttl": records_turtle(schema, class_, plans),
            f"queries/{slug(class_)}.rq": listing_query(schema, class_, plans),
        }

    def cross_validate(self, plans: list[FieldPlan], pages: dict[LabelledPage, Document]) -> EvaluationReport | None:
        """Score each page with the domain that the other folds teach, as `evaluate` would."""
        if (folds := min(_FOLDS, len(pages))) < 2:
            return None
        report = EvaluationReport(frozenset(plan.about.key for plan in plans if plan.many))
        keys = {plan.about.key for plan in plans}
        for fold in range(folds):
            tested = list(pages)[fold::folds]
            others = [page for page in pages if page not in tested]
            fields, cases, shapes, _ = self.files(self.learn(plans, others), others).values()
            with extended(self.domain, fields + cases, shapes) as taught:
                for page, read in zip(
                    tested, reading.extract(map(pages.__getitem__, tested), taught, as_json), strict=True
                ):
                    label = replace(
                        page.label, fields={key: one for key, one in page.label.fields.items() if key in keys}
                    )
                    records = [] if isinstance(read, SourceError) else read["records"]
                    report.add(label, None, records[0] if records else {})
        return report
