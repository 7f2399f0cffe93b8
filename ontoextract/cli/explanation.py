"""What `explain` prints."""

from collections.abc import Iterator
from itertools import islice

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from ontoextract.claims.outputs import Explanation
from ontoextract.claims.record_views import RecordField, RecordValue
from ontoextract.cli.tables import heading, indented, problem_line, two_columns
from ontoextract.cli.terminal import styled
from ontoextract.domain.graph.ontology import Ontology
from ontoextract.extraction.page_extraction import Rival
from ontoextract.rdf.facts import Evidence, Reasons
from ontoextract.rdf.namespaces import local_name

_MOST_SIGNALS = 7


def describe(page: Explanation, rivals_per_property: int) -> Iterator[RenderableType]:
    yield heading(page.source, page.claims.kind_name, page.claims.language)
    yield from _section("Kind", _verdicts(page))
    for entries in page.records:
        yield from _section("Record", _record(entries, page.ontology))
    yield from _section("Rivals that lost", _rivals(page, rivals_per_property))
    yield from _section("Withheld by SHACL", _withheld(page))
    if page.claims.problems:
        yield from ("", styled("Problems", "bold underline"))
        yield from (problem_line(problem.severity, problem.message) for problem in page.claims.problems)
    yield ""


def _section(title: str, table: Table) -> Iterator[RenderableType]:
    if table.row_count:
        yield from ("", styled(title, "bold underline"), indented(table))


def _verdicts(page: Explanation) -> Table:
    table = two_columns()
    for verdict in page.verdicts:
        score = styled(f"{verdict.score:+.2f}", "bold")
        table.add_row(styled(local_name(verdict.kind).lower()), Text("  ").join([score, _signals(verdict.reasons)]))
    return table


def _record(entries: tuple[RecordField, ...], ontology: Ontology) -> Table:
    table = two_columns()
    for entry in entries:
        for index, shown in enumerate(entry.values):
            table.add_row(styled("" if index else entry.key), Text("\n").join(_value(shown, ontology)))
    return table


def _value(shown: RecordValue, ontology: Ontology) -> Iterator[Text]:
    """An object's fields are grouped by the evidence that they share."""
    groups: dict[Evidence | None, list[str]] = {} if shown.fields else {shown.evidence: [str(shown.value)]}
    for key, part in _leaves(shown.fields):
        groups.setdefault(part.evidence or shown.evidence, []).append(f"{key}: {part.value}")
    for index, (evidence, values) in enumerate(groups.items()):
        yield Text.assemble("+ " * (index > 0), styled(", ".join(values), "bold"))
        yield from _evidence(evidence, ontology)


def _leaves(entries: tuple[RecordField, ...], prefix: str = "") -> Iterator[tuple[str, RecordValue]]:
    for entry in entries:
        for shown in entry.values:
            key = prefix + entry.key
            yield from _leaves(shown.fields, f"{key}.") if shown.fields else [(key, shown)]


def _rivals(page: Explanation, most: int) -> Table:
    by_property: dict[str, list[Rival]] = {}
    for rival in page.rivals:
        by_property.setdefault(page.ontology.short(rival.property), []).append(rival)
    table = two_columns()
    for name, rivals in by_property.items():
        best = islice(sorted(rivals, key=lambda rival: -rival.evidence.confidence), most)
        for index, rival in enumerate(best):
            verdict = Text("  ").join([styled(rival.value, "bold"), styled(rival.why, "yellow")])
            lines = [verdict, *_evidence(rival.evidence, page.ontology)]
            table.add_row(styled("" if index else name), Text("\n").join(lines))
    return table


def _withheld(page: Explanation) -> Table:
    table = two_columns()
    for withheld in page.claims.withheld:
        for fact in (fact for fact in withheld.facts if fact.evidence):
            lines = [styled(page.ontology.plain(fact.value), "bold red"), *_evidence(fact.evidence, page.ontology)]
            table.add_row(styled(page.ontology.short(fact.property)), Text("\n").join(lines))
    return table


def _evidence(evidence: Evidence | None, ontology: Ontology) -> Iterator[Text]:
    if evidence:
        yield Text.assemble("  ", styled(f'"{evidence.quote}"', "green"))
        rule = f"{ontology.short(evidence.extractor)}, confidence {evidence.confidence:.2f}, at {evidence.start}"
        yield Text.assemble("  ", styled(rule))
        if evidence.reasons:
            yield Text.assemble("  ", _signals(evidence.reasons))


def _signals(reasons: Reasons) -> Text:
    """The strongest first, and the weak ones as one sum."""
    ranked = sorted((reason for reason in reasons if round(reason[1], 1)), key=lambda reason: -abs(reason[1]))
    if weak := ranked[_MOST_SIGNALS:]:
        ranked[_MOST_SIGNALS:] = [(f"{len(weak)} more", sum(weight for _, weight in weak))]
    return styled("; ".join(f"{name} {weight:+.1f}" for name, weight in ranked), "dim")
