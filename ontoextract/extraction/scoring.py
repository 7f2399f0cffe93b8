"""Signals, tried on a candidate."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from operator import attrgetter
from typing import TYPE_CHECKING

from pyoxigraph import NamedNode

from ontoextract.extraction.candidate import Candidate
from ontoextract.extraction.comparisons import COMPARISONS, letters
from ontoextract.extraction.findings import Reasons
from ontoextract.extraction.scopes import PAGE_SCOPES, spans_of
from ontoextract.extraction.traits import LABEL_TRAITS, LAYOUT_TRAITS
from ontoextract.knowledge.signals import Comparison, Condition, InScope, Match, Negation, Signal, Test, Trait
from ontoextract.recognizers.scene import Datum
from ontoextract.text import Span

if TYPE_CHECKING:
    from ontoextract.extraction.workspace import Workspace

_MOST_LOOKED_AT = 40
"""Of the data around one candidate, so that a page with nothing else takes linear time."""
_START = attrgetter("start")


def weigh(signals: Iterable[Signal], candidate: Candidate, workspace: Workspace) -> Reasons:
    return tuple(
        (signal.name, round(signal.weight * held, 2))
        for signal in signals
        if (held := strength(signal.tests, candidate, workspace))
    )


def total(reasons: Reasons) -> float:
    return sum(weight for _, weight in reasons)


def holds(condition: Condition, candidate: Candidate, workspace: Workspace) -> bool:
    return strength(condition, candidate, workspace) >= 0.5


def strength(condition: Condition, candidate: Candidate, workspace: Workspace) -> float:
    """The product of how well each test holds."""
    product = 1.0
    for test in condition:
        product *= _try(test, candidate, workspace)
        if not product:
            break
    return product


def found_in(scope: str, finder: NamedNode, candidate: Candidate, workspace: Workspace) -> Sequence[Datum]:
    """The finder's data that touch the scope."""
    if not (data := workspace.find(finder)):
        return ()
    found: list[Datum] = []
    for span in spans_of(scope, candidate, workspace):
        first = bisect_left(data, span.start, key=_START)
        if first and data[first - 1].end > span.start and span.start < span.end:
            first -= 1
        last = bisect_left(data, span.end, first, key=_START)
        found += data[first : last if scope in PAGE_SCOPES else min(last, first + _MOST_LOOKED_AT)]
    return found


def _try(test: Test, candidate: Candidate, workspace: Workspace) -> float:
    match test:
        case InScope(scope) if scope in PAGE_SCOPES:
            if test not in workspace.page_tests:
                workspace.page_tests[test] = _count(test, candidate, workspace)
            return workspace.page_tests[test]
        case InScope():
            return _count(test, candidate, workspace)
        case Trait(name):
            return _trait(name, candidate, workspace)
        case Comparison():
            return _compare(test, candidate, workspace)
        case Match(subject, pattern):
            return bool(pattern.search(_matched_text(subject, candidate, workspace)))
        case Negation(tests):
            return 1 - strength(tests, candidate, workspace)


def _matched_text(subject: str, candidate: Candidate, workspace: Workspace) -> str:
    if subject == "valueMatches":
        return candidate.datum.text
    return (
        workspace.page.block_at(candidate.datum.start).name if subject == "blockMatches" else workspace.page.url or ""
    )


def _trait(name: str, candidate: Candidate, workspace: Workspace) -> float:
    if name in LAYOUT_TRAITS:
        return LAYOUT_TRAITS[name](candidate.datum, workspace)
    if name == "inDoubt":
        return candidate.datum.doubt is not None
    if name in LABEL_TRAITS:
        label = workspace.label_of(candidate)
        return LABEL_TRAITS[name](label) if label else 0
    return candidate.traits.get(name) or candidate.datum.traits.get(name, 0)


def _count(test: InScope, candidate: Candidate, workspace: Workspace) -> float:
    found = found_in(test.scope, test.finder, candidate, workspace)
    if not found:
        return 0
    if test.meaning is not None:
        found = [datum for datum in found if test.meaning in datum.facets.values()]
    # One word said ten times is weaker evidence than ten words.
    count = len({letters(datum.text) for datum in found}) if test.up_to > 1 else len(found)
    return min(count / test.up_to, 1) if count >= test.at_least else 0


def _compare(test: Comparison, candidate: Candidate, workspace: Workspace) -> float:
    """With a field's values wherever they stand; with other data only nearby, unless it is for equality."""
    datum = candidate.datum
    if test.relation == "equals":
        return letters(datum.text) in workspace.values_of(test.finder)
    others = workspace.find(test.finder)
    has_place = others and others[0].end > 0  # the day on which a mail was sent has none
    if has_place and test.finder not in workspace.domain.fields:
        near = workspace.within(test.finder, Span(datum.start - test.distance, datum.end + test.distance // 2))
        others = [other for other in near[:_MOST_LOOKED_AT] if other.start != datum.start or other.end != datum.end]
    return max((COMPARISONS[test.relation](datum.text, other.text, test) for other in others), default=0)
