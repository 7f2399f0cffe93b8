"""The third stage, relating: information is a datum in a context. Each of the four ways yields candidates."""

from collections.abc import Iterator
from dataclasses import replace

from ontoextract.common.text import Span
from ontoextract.domain.extractors.declarations import Alone, Between, Completed, Field, InformationExtractor, Labelled
from ontoextract.extraction.anchors import anchored
from ontoextract.extraction.candidate import Candidate
from ontoextract.extraction.outline import UNSEEN_ROLES
from ontoextract.extraction.scoring import meeting
from ontoextract.extraction.workspace import Workspace
from ontoextract.recognizers.registry import COMPLETERS
from ontoextract.recognizers.scene import Datum

_AROUND_REGION = " \t\n:;,.|-–—()[]\"'“”"


def candidates(field: Field, extractor: InformationExtractor, workspace: Workspace) -> list[Candidate]:
    return meeting(extractor.requirements, list(_valued(field, extractor, workspace)), workspace)


def _valued(field: Field, extractor: InformationExtractor, workspace: Workspace) -> Iterator[Candidate]:
    for candidate in _related(extractor, workspace):
        if not _is_in_reach(candidate.datum, extractor, workspace):
            continue
        datum = anchored(candidate.datum, field.anchors, workspace)
        if not (extractor.facet in datum.facets or datum.parts or datum.doubt):
            continue
        if extractor.sets or extractor.facet != "value":
            value = {"value": datum.facets[extractor.facet]} if extractor.facet in datum.facets else {}
            datum = replace(datum, facets={**datum.facets, **value, **extractor.sets})
        candidate.datum = datum
        yield candidate


def _is_in_reach(datum: Datum, extractor: InformationExtractor, workspace: Workspace) -> bool:
    """Mail headers and embedded markup are read only by extractors that name them, or through a field."""
    block = workspace.page.block_at(datum.start)
    if extractor.named_block:
        return extractor.named_block.fullmatch(block.name) is not None
    is_fact = isinstance(extractor.relation, Alone) and extractor.relation.datum in workspace.domain.extraction.fields
    return block.role not in UNSEEN_ROLES or is_fact


def _related(extractor: InformationExtractor, workspace: Workspace) -> Iterator[Candidate]:
    match extractor.relation:
        case Alone(finder):
            yield from (Candidate(datum, finder) for datum in workspace.find(finder))
        case Labelled() as relation:
            yield from _labelled(relation, workspace)
        case Completed(context, call):
            if call.function not in COMPLETERS:
                raise workspace.domain.triples.mistake(extractor.iri, f"calls an unknown function, '{call.function}'")
            for cue in workspace.find(context):
                data = COMPLETERS[call.function](workspace, call.arguments, cue)
                yield from (Candidate(datum, cue=cue) for datum in data)
        case Between() as relation:
            yield from _between(relation, workspace)


def _labelled(relation: Labelled, workspace: Workspace) -> Iterator[Candidate]:
    if not workspace.find(relation.context):
        return
    labels = workspace.labels(relation.datum)
    for datum in workspace.find(relation.datum):
        if (label := labels.of(datum)) is None:
            continue
        cues = [
            (_gap(cue, datum, span), cue) for span in label.spans for cue in workspace.within(relation.context, span)
        ]
        if cues and (nearest := min(cues, key=lambda pair: pair[0]))[0] <= relation.distance:
            gap, cue = nearest
            yield Candidate(datum, relation.datum, cue, {"farFromCue": gap / relation.distance})


def _gap(cue: Span, datum: Span, label: Span) -> int:
    """Within the label only: a column's header is as near as the cell beside."""
    return label.end - cue.end if cue.start < datum.start else cue.start - label.start


def _between(relation: Between, workspace: Workspace) -> Iterator[Candidate]:
    text = workspace.page.text
    for opener in workspace.find(relation.opener):
        for closer in workspace.within(relation.closer, Span(opener.end, opener.end + relation.distance))[:1]:
            region = text[opener.end : closer.start]
            if value := region.strip(_AROUND_REGION):
                start = opener.end + region.index(value)
                yield Candidate(Datum(start, start + len(value), {"value": " ".join(value.split())}), cue=opener)
