"""A chosen candidate, written out by its field's template as findings with evidence."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from pyoxigraph import BlankNode, NamedNode

from ontoextract.common.text import Span
from ontoextract.domain.extractors.declarations import Detail, Facet, Template
from ontoextract.extraction.candidate import Scored
from ontoextract.extraction.findings import Finding
from ontoextract.extraction.scopes import spans_of
from ontoextract.extraction.slots import fill
from ontoextract.extraction.workspace import Workspace
from ontoextract.rdf.facts import Evidence
from ontoextract.rdf.namespaces import RDF, local_name

LONGEST_QUOTE = 240


class NodeNames:
    """Short names that are the same whenever the page is read, such as `r1-topic2`."""

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()

    def part_of(self, owner: BlankNode, property_: NamedNode) -> BlankNode:
        stem = f"{owner.value}-{''.join(filter(str.isalnum, local_name(property_)))}"
        self._counts[stem] += 1
        return BlankNode(f"{stem}{self._counts[stem]}")


def evidence_for(scored: Scored, workspace: Workspace) -> Evidence:
    """Quotes the datum with its label, or with its line where that is short."""
    candidate, datum = scored.candidate, scored.datum
    label = spans_of("inLabel", candidate, workspace) if candidate.cue else ()
    cue = [candidate.cue] if candidate.cue and candidate.finder else []
    options: tuple[Sequence[Span], ...] = (
        [*label, *spans_of("inSentence", candidate, workspace)],
        label,
        label[:1],
        cue,
        [],
    )
    span: Span = datum
    for spans in options:
        start, end = min([datum.start] + [it.start for it in spans]), max([datum.end] + [it.end for it in spans])
        if end - start <= LONGEST_QUOTE:
            span = Span(start, end)
            break
    return Evidence(workspace.page[span], span.start, span.end, scored.extractor, scored.confidence, scored.reasons)


def state(template: Template, node: BlankNode, scored: Scored, workspace: Workspace, names: NodeNames) -> list[Finding]:
    """Nothing, where no slot has a value: a part is never made of constants alone."""
    evidence = evidence_for(scored, workspace)
    findings: list[Finding] = []
    has_value = False
    for property_, value in template.statements:
        if isinstance(value, Template):
            part = names.part_of(node, property_)
            if stated := state(value, part, scored, workspace, names):
                findings += [Finding(node, property_, part, None), *stated]
                has_value = True
        elif isinstance(value, Facet | Detail):
            filled = list(_filled(node, property_, value, scored, evidence, workspace))
            findings += filled
            has_value |= bool(filled)
        else:
            findings.append(Finding(node, property_, value, None if property_ == RDF.type else evidence))
    return findings if has_value else []


def _filled(
    node: BlankNode,
    property_: NamedNode,
    slot: Facet | Detail,
    scored: Scored,
    evidence: Evidence,
    workspace: Workspace,
) -> Iterator[Finding]:
    values, place = fill(slot, scored.candidate, workspace)
    if place and not Span(evidence.start, evidence.end).contains(place):
        evidence = replace(evidence, quote=workspace.page[place], start=place.start, end=place.end)
    return (Finding(node, property_, value, evidence) for value in values)
