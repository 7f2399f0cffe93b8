"""What `explain` prints."""

from collections.abc import Iterator
from itertools import islice

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from ontoextract.claims.outputs import Explanation
from ontoextract.claims.record_views import RecordField, RecordValue
from ontoextract.cli.output.layout import page_heading, problem_line, section, two_columns
from ontoextract.cli.output.terminal import styled
from ontoextract.domain.graph.ontology import Ontology
from ontoextract.extraction.page_extraction import Rival
from ontoextract.rdf.facts import Evidence, Reasons
from ontoextract.rdf.namespaces import local_name

_MAX_SIGNALS = 7


def format_explanation(page: Explanation, rivals_per_property: int) -> Iterator[RenderableType]:
    """Yield the sections of a page's explanation. Empty sections are left out."""
    yield page_heading(page.source, page.claims.kind_name, page.claims.language)
    yield from section("Kind", _kind_table(page))
    for fields in page.records:
        yield from section("Record", _record_table(fields, page.ontology))
    yield from section("Rivals that lost", _rivals_table(page, rivals_per_property))
    yield from section("Withheld by SHACL", _withheld_table(page))
    if page.claims.problems:
        yield from ("", styled("Problems", "bold underline"))
        yield from (problem_line(problem.severity, problem.message) for problem in page.claims.problems)
    yield ""


def _kind_table(page: Explanation) -> Table:
    table = two_columns()
    for verdict in page.verdicts:
        score = styled(f"{verdict.score:+.2f}", "bold")
        table.add_row(
            styled(local_name(verdict.kind).lower()), Text("  ").join([score, _signals_line(verdict.reasons)])
        )
    return table


def _record_table(fields: tuple[RecordField, ...], ontology: Ontology) -> Table:
    table = two_columns()
    for field in fields:
        for index, value in enumerate(field.values):
            table.add_row(styled("" if index else field.key), Text("\n").join(_value_lines(value, ontology)))
    return table


def _value_lines(value: RecordValue, ontology: Ontology) -> Iterator[Text]:
    """Yield a value with its evidence. The fields of an object are grouped by the evidence that they share."""
    groups: dict[Evidence | None, list[str]] = {} if value.fields else {value.evidence: [str(value.value)]}
    for key, part in _flatten(value.fields):
        groups.setdefault(part.evidence or value.evidence, []).append(f"{key}: {part.value}")
    for index, (evidence, values) in enumerate(groups.items()):
        yield Text.assemble("+ " if index else "", styled(", ".join(values), "bold"))
        yield from _evidence_lines(evidence, ontology)


def _flatten(fields: tuple[RecordField, ...], prefix: str = "") -> Iterator[tuple[str, RecordValue]]:
    """Yield the plain values of nested objects, with dotted keys."""
    for field in fields:
        for value in field.values:
            key = prefix + field.key
            if value.fields:
                yield from _flatten(value.fields, f"{key}.")
            else:
                yield key, value


def _rivals_table(page: Explanation, max_per_property: int) -> Table:
    by_property: dict[str, list[Rival]] = {}
    for rival in page.rivals:
        by_property.setdefault(page.ontology.short(rival.property), []).append(rival)
    table = two_columns()
    for name, rivals in by_property.items():
        best = islice(sorted(rivals, key=lambda rival: -rival.evidence.confidence), max_per_property)
        for index, rival in enumerate(best):
            verdict = Text("  ").join([styled(rival.value, "bold"), styled(rival.why, "yellow")])
            lines = [verdict, *_evidence_lines(rival.evidence, page.ontology)]
            table.add_row(styled("" if index else name), Text("\n").join(lines))
    return table


def _withheld_table(page: Explanation) -> Table:
    table = two_columns()
    for withheld in page.claims.withheld:
        for fact in (fact for fact in withheld.facts if fact.evidence):
            lines = [
                styled(page.ontology.plain(fact.value), "bold red"),
                *_evidence_lines(fact.evidence, page.ontology),
            ]
            table.add_row(styled(page.ontology.short(fact.property)), Text("\n").join(lines))
    return table


def _evidence_lines(evidence: Evidence | None, ontology: Ontology) -> Iterator[Text]:
    if evidence:
        yield Text.assemble("  ", styled(f'"{evidence.quote}"', "green"))
        rule = f"{ontology.short(evidence.extractor)}, confidence {evidence.confidence:.2f}, at {evidence.start}"
        yield Text.assemble("  ", styled(rule))
        if evidence.reasons:
            yield Text.assemble("  ", _signals_line(evidence.reasons))


def _signals_line(reasons: Reasons) -> Text:
    """List the signals by strength, with the weakest added up into one."""
    ranked = sorted((reason for reason in reasons if round(reason[1], 1)), key=lambda reason: -abs(reason[1]))
    if weak := ranked[_MAX_SIGNALS:]:
        ranked[_MAX_SIGNALS:] = [(f"{len(weak)} more", sum(weight for _, weight in weak))]
    return styled("; ".join(f"{name} {weight:+.1f}" for name, weight in ranked), "dim")
