"""The third stage, relating: propose the candidates of a field, each a datum in a context.

An extractor relates in one of four ways: a datum alone, a labelled datum, a context that a function completes, or the
text between two other data.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import timedelta
from typing import cast

from ontoextract.common.text import Span
from ontoextract.domain.extractors.declarations import (
    Alone,
    Anchor,
    Between,
    Completed,
    Field,
    InformationExtractor,
    Labelled,
)
from ontoextract.domain.extractors.signals import needed_by
from ontoextract.extraction.candidate import Candidate
from ontoextract.extraction.datatypes import converted
from ontoextract.extraction.landmarks import INVISIBLE_ROLES
from ontoextract.extraction.scoring.comparisons import as_day
from ontoextract.extraction.scoring.signal_tests import satisfying
from ontoextract.extraction.workspace import Workspace
from ontoextract.recognizers.registry import COMPLETERS
from ontoextract.recognizers.scene import Datum, Side

CONTEXT_TRAITS = {"farFromCue": "How far its context is from it, as a share of the extractor's `ex:distance`."}
_REGION_PADDING = " \t\n:;,.|-–—()[]\"'“”"
_MAX_ANCHOR_DISTANCE = 600


def propose_candidates(field: Field, extractor: InformationExtractor, workspace: Workspace) -> list[Candidate]:
    """Return the extractor's candidates for the field that meet its requirements."""
    if not _may_propose(extractor, workspace):
        return []
    candidates = []
    for candidate in relate(extractor, workspace):
        datum = candidate.datum
        if not may_read(datum, extractor, workspace):
            continue
        if datum.unanchored:
            datum = complete_year(datum, field.anchors, workspace)
        if extractor.facet == "text" and "text" not in datum.facets:
            datum = datum.with_facets(text=workspace.page[datum])
        if extractor.facet in datum.facets or datum.parts or datum.doubt:
            datum = with_extractor_facets(datum, extractor)
            if typed := converted(datum, field.datatype, workspace.languages[0]) if field.datatype else datum:
                candidate.datum = typed
                candidates.append(candidate)
    return satisfying(extractor.requirements, candidates, workspace)


def _may_propose(extractor: InformationExtractor, workspace: Workspace) -> bool:
    """Return whether the page has the blocks and the finders that the extractor cannot do without."""
    if extractor.named_block and not any(map(extractor.named_block.fullmatch, workspace.landmarks.block_names)):
        return False
    return workspace.lacking.isdisjoint(needed_by(extractor.requirements))


def with_extractor_facets(datum: Datum, extractor: InformationExtractor) -> Datum:
    """Return the datum with the extractor's facet as its value, and with the facets that the extractor sets."""
    if not extractor.sets and extractor.facet == "value":
        return datum
    value = {"value": datum.facets[extractor.facet]} if extractor.facet in datum.facets else {}
    return datum.with_facets(**{**value, **extractor.sets})


def complete_year(datum: Datum, anchors: Sequence[Anchor], workspace: Workspace) -> Datum:
    """Give a date without a year one from the first anchor that has a value. With none, mark it as doubtful."""
    if datum.unanchored is None:
        return datum
    for anchor in anchors:
        others = workspace.find(anchor.finder)
        if len(others) > 1:
            around = Span(datum.start - _MAX_ANCHOR_DISTANCE, datum.end + _MAX_ANCHOR_DISTANCE)
            others = workspace.within(anchor.finder, around)
        for other in sorted(others, key=lambda other: abs(other.start - datum.start)):
            if day := as_day(other.text):
                slack = timedelta(anchor.slack_days if anchor.side == "before" else -anchor.slack_days)
                return datum.unanchored.anchored(day + slack, cast(Side, anchor.side))
    doubt = f'"{workspace.page[datum]}" has no year, and nothing on the page gives one'
    return replace(datum, doubt=doubt, warning_kind="missing-year")


def may_read(datum: Datum, extractor: InformationExtractor, workspace: Workspace) -> bool:
    """Return whether the extractor may use the datum's block.

    Mail headers and embedded markup are read only by extractors that name them, or through a field.
    """
    block = workspace.page.block_at(datum.start)
    if extractor.named_block:
        return extractor.named_block.fullmatch(block.name) is not None
    if block.role not in INVISIBLE_ROLES:
        return True
    return isinstance(extractor.relation, Alone) and extractor.relation.datum in workspace.domain.extraction.fields


def relate(extractor: InformationExtractor, workspace: Workspace) -> Iterator[Candidate]:
    """Yield the data that stand in the extractor's relation, before any test."""
    match extractor.relation:
        case Alone(finder):
            yield from [Candidate(datum, finder) for datum in workspace.find(finder)]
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
    """Yield each datum whose label has the context within the relation's distance."""
    if not workspace.bounds(relation.context)[0]:
        return
    labels = workspace.labels(relation.datum)
    for datum in workspace.find(relation.datum):
        if (label := labels.of(datum)) is None:
            continue
        cues = [
            (_gap(cue, datum, span), cue) for span in label.spans for cue in workspace.within(relation.context, span)
        ]
        if cues:
            gap, cue = min(cues, key=lambda pair: pair[0])
            if gap <= relation.distance:
                yield Candidate(datum, relation.datum, cue, {"farFromCue": gap / relation.distance})


def _gap(cue: Span, datum: Span, label: Span) -> int:
    """Measure from the cue to the label's edge, so that a column's header is as near as the next cell."""
    return label.end - cue.end if cue.start < datum.start else cue.start - label.start


def _between(relation: Between, workspace: Workspace) -> Iterator[Candidate]:
    """Yield the text between each opener and the first closer after it."""
    text = workspace.page.text
    for opener in workspace.find(relation.opener):
        if closers := workspace.within(relation.closer, Span(opener.end, opener.end + relation.distance)):
            region = text[opener.end : closers[0].start]
            if value := region.strip(_REGION_PADDING):
                start = opener.end + region.index(value)
                yield Candidate(Datum(start, start + len(value), {"value": " ".join(value.split())}), cue=opener)
