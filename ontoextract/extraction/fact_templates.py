"""Fill a field's template from a candidate, which gives facts with their evidence."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache

from pyoxigraph import Literal, NamedNode

from ontoextract.common.text import Span, words
from ontoextract.domain.extractors.declarations import Detail, Facet, Slot, Template
from ontoextract.extraction.candidate import Candidate
from ontoextract.extraction.scoring.checks import found_in
from ontoextract.extraction.scoring.scopes import spans_of
from ontoextract.extraction.scoring.signal_tests import holds
from ontoextract.extraction.workspace import Workspace
from ontoextract.page.model import Page
from ontoextract.rdf.facts import Evidence, Fact
from ontoextract.rdf.namespaces import RDF, XSD, local_name
from ontoextract.recognizers.scene import Datum, Value

COMMON_FACETS = {
    "value": "The datum's value. For a concept, that is its `ex:means`, or else its text.",
    "text": "Its text, as written.",
    "slug": "Its value in lower case, with hyphens.",
    "label": "Its label, if that has at most 120 characters.",
}
"""The facets that a template or key may ask of any datum."""
_MAX_QUOTE_LENGTH = 240
_MAX_LABEL_LENGTH = 120

_SlotValues = tuple[NamedNode | Literal, ...]


class NodeNames:
    """Gives parts short names that are the same whenever the page is read, such as `PAGE_NODES["r1-topic2"]`."""

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()

    def part_of(self, owner: NamedNode, property_: NamedNode) -> NamedNode:
        """Return the name for the owner's next part under this property."""
        stem = f"{owner.value}-{_plain_name(property_)}"
        self._counts[stem] += 1
        return NamedNode(f"{stem}{self._counts[stem]}")


@cache
def _plain_name(property_: NamedNode) -> str:
    return "".join(filter(str.isalnum, local_name(property_)))


def build_facts(
    template: Template,
    node: NamedNode,
    candidate: Candidate,
    workspace: Workspace,
    evidence: Evidence,
    names: NodeNames,
    gathered: Mapping[NamedNode, Sequence[Candidate]],
) -> list[Fact]:
    """Return the template's facts about the node; none if no slot has a value, so that no part is only constants.

    `gathered` has, for some properties, further candidates whose values are stated too.
    """
    facts: list[Fact] = []
    has_value = False
    for property_, value in template.statements:
        if isinstance(value, Template):
            part = names.part_of(node, property_)
            if part_facts := build_facts(value, part, candidate, workspace, evidence, names, gathered):
                facts += [Fact(node, property_, part, None), *part_facts]
                has_value = True
        elif isinstance(value, (Facet, Detail)):
            values, span = slot_values(value, candidate, workspace)
            own_evidence = evidence
            if span and not Span(evidence.start, evidence.end).contains(span):
                own_evidence = replace(evidence, quote=workspace.page[span], start=span.start, end=span.end)
            if span and not any(highlight.contains(span) for highlight in evidence.highlights):
                own_evidence = replace(own_evidence, highlights=())
            facts += (Fact(node, property_, term, own_evidence) for term in values)
            has_value |= bool(values)
            for peer in gathered.get(property_, ()):
                further = tuple(term for term in slot_values(value, peer, workspace)[0] if term not in values)
                facts += (Fact(node, property_, term, build_evidence(peer, workspace)) for term in further)
                values += further
        else:
            facts.append(Fact(node, property_, value, None if property_ == RDF.type else evidence))
    return facts if has_value else []


def build_evidence(candidate: Candidate, workspace: Workspace) -> Evidence:
    """Quote the datum with as much of its sentence, label or cue as fits the limit for a quote."""
    assert candidate.extractor, "only a scored candidate has evidence"
    datum = candidate.datum
    label = spans_of("inLabel", candidate, workspace) if candidate.cue else ()
    cue = [candidate.cue] if candidate.cue and candidate.finder else []
    quoted: Span = datum
    for context in ([*label, *spans_of("inSentence", candidate, workspace)], label, label[:1], cue):
        spans = [datum, *context]
        start, end = min([span.start for span in spans]), max([span.end for span in spans])
        if end - start <= _MAX_QUOTE_LENGTH:
            quoted = Span(start, end)
            break
    is_calibrated = candidate.probability is not None
    return Evidence(
        quote=workspace.page[quoted],
        start=quoted.start,
        end=quoted.end,
        extractor=candidate.extractor,
        confidence=candidate.strength if candidate.probability is None else candidate.probability,
        reasons=candidate.reasons,
        uncalibrated=candidate.strength if is_calibrated else None,
        measures=candidate.measures,
        highlights=_highlights(quoted, datum, label or cue, workspace.page),
    )


def _highlights(quoted: Span, datum: Span, label: Sequence[Span], page: Page) -> tuple[Span, ...]:
    """Return the spans of a labelled datum and its label, or none if the quote has no other words."""
    spans = sorted((span for span in (datum, *label) if quoted.contains(span)), key=lambda span: span.start)
    if len(spans) < 2:
        return ()
    joined = [Span(spans[0].start, spans[0].end)]
    for span in spans[1:]:
        last = joined[-1]
        if words(page.text[last.end : span.start]):
            joined.append(Span(span.start, span.end))
        else:
            joined[-1] = Span(last.start, max(last.end, span.end))
    is_whole_quote = len(joined) == 1 and words(page[joined[0]]) == words(page[quoted])
    return () if is_whole_quote else tuple(joined)


def slot_values(slot: Slot, candidate: Candidate, workspace: Workspace) -> tuple[_SlotValues, Span | None]:
    """Return the candidate's values for a slot of a template or key, and their span if it is not the candidate's."""
    if isinstance(slot, Detail):
        return _detail_values(slot, candidate, workspace)
    if slot.name == "label":
        spans = spans_of("inLabel", candidate, workspace)
        cued = [span for span in spans if candidate.cue and span.contains(candidate.cue)] or spans[:1]
        text = " ".join(word for span in cued for word in workspace.page[span].split())
        return ((Literal(text),) if 0 < len(text) <= _MAX_LABEL_LENGTH else ()), None
    return _facet_values(candidate.datum, slot.name, workspace), None


def _detail_values(detail: Detail, candidate: Candidate, workspace: Workspace) -> tuple[_SlotValues, Span | None]:
    """Return the detail's values, or else its default. A qualifier's value is appended after a hyphen."""
    datum = _look_up(detail, candidate, workspace)
    default = () if detail.default is None else (detail.default,)
    values = _facet_values(datum, detail.facet, workspace) if datum else default
    if detail.qualifier:
        qualifiers, span = _detail_values(detail.qualifier, candidate, workspace)
        if qualifiers:
            return (Literal("-".join(term.value for term in (*values, *qualifiers))),), datum or span
    return values, datum


def _look_up(detail: Detail, candidate: Candidate, workspace: Workspace) -> Datum | None:
    """Take the first datum in the first of the detail's scopes that has one, or else what its fallbacks find."""
    if holds(detail.requirements, candidate, workspace):
        for scope in detail.scopes:
            for finder in detail.finders:
                if found := found_in(scope, finder, candidate, workspace):
                    return found[0]
    return next(filter(None, (_look_up(other, candidate, workspace) for other in detail.fallbacks)), None)


def _facet_values(datum: Datum, name: str, workspace: Workspace) -> _SlotValues:
    built_in = workspace.page[datum] if name == "text" else "-".join(words(datum.text)) if name == "slug" else ""
    value = built_in or datum.facets.get(name, ())
    return tuple(map(_as_term, value if isinstance(value, tuple) else (value,)))


def _as_term(value: Value) -> NamedNode | Literal:
    if isinstance(value, bool):
        return Literal(str(value).lower(), datatype=XSD.boolean)
    if isinstance(value, int):
        return Literal(str(value), datatype=XSD.integer)
    return Literal(" ".join(value.split())) if isinstance(value, str) else value
