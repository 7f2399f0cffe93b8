"""A chosen candidate, written out by its field's template as findings with evidence."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from pyoxigraph import NamedNode

from ontoextract.common.text import Span
from ontoextract.domain.extractors.declarations import Detail, Facet, Template
from ontoextract.extraction.candidate import Candidate
from ontoextract.extraction.scopes import spans_of
from ontoextract.extraction.slots import fill
from ontoextract.extraction.workspace import Workspace
from ontoextract.rdf.facts import Evidence, Fact
from ontoextract.rdf.namespaces import RDF, local_name

LONGEST_QUOTE = 240


class NodeNames:
    """Short names that are the same whenever the page is read, such as `PAGE_NODES["r1-topic2"]`."""

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()

    def part_of(self, owner: NamedNode, property_: NamedNode) -> NamedNode:
        stem = f"{owner.value}-{''.join(filter(str.isalnum, local_name(property_)))}"
        self._counts[stem] += 1
        return NamedNode(f"{stem}{self._counts[stem]}")


def evidence_for(candidate: Candidate, workspace: Workspace) -> Evidence:
    """Quotes the datum with its label, or with its line where that is short."""
    assert candidate.extractor, "only a scored candidate has evidence"
    datum = candidate.datum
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
    return Evidence(
        workspace.page[span], span.start, span.end, candidate.extractor, candidate.confidence, candidate.reasons
    )


def state(
    template: Template, node: NamedNode, candidate: Candidate, workspace: Workspace, names: NodeNames
) -> list[Fact]:
    """Nothing, where no slot has a value: a part is never made of constants alone."""
    evidence = evidence_for(candidate, workspace)
    facts: list[Fact] = []
    has_value = False
    for property_, value in template.statements:
        if isinstance(value, Template):
            part = names.part_of(node, property_)
            if stated := state(value, part, candidate, workspace, names):
                facts += [Fact(node, property_, part, None), *stated]
                has_value = True
        elif isinstance(value, Facet | Detail):
            filled = list(_filled(node, property_, value, candidate, evidence, workspace))
            facts += filled
            has_value |= bool(filled)
        else:
            facts.append(Fact(node, property_, value, None if property_ == RDF.type else evidence))
    return facts if has_value else []


def _filled(
    node: NamedNode,
    property_: NamedNode,
    slot: Facet | Detail,
    candidate: Candidate,
    evidence: Evidence,
    workspace: Workspace,
) -> Iterator[Fact]:
    values, place = fill(slot, candidate, workspace)
    if place and not Span(evidence.start, evidence.end).contains(place):
        evidence = replace(evidence, quote=workspace.page[place], start=place.start, end=place.end)
    return (Fact(node, property_, value, evidence) for value in values)
