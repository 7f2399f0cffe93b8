"""Run the tests of signals and conditions on candidates. A test holds with a strength from 0 to 1."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from itertools import compress
from typing import Any

from pyoxigraph import NamedNode

from ontoextract.common.text import Span, letters
from ontoextract.domain.extractors.signals import Comparison, Condition, InScope, Match, Negation, Signal, Test, Trait
from ontoextract.extraction.candidate import Candidate
from ontoextract.extraction.scoring.comparisons import COMPARISONS
from ontoextract.extraction.scoring.scopes import PAGE_SCOPES, spans_of
from ontoextract.extraction.scoring.traits import DATUM_TRAITS, LABEL_TRAITS, LAYOUT_TRAITS
from ontoextract.extraction.workspace import Workspace
from ontoextract.rdf.facts import Reasons
from ontoextract.recognizers.scene import Datum

_MAX_DATA_PER_SCOPE = 40
"""Keeps the time linear on a page that is full of one kind of datum."""
_MIN_STRENGTH = 0.5

Candidates = list[Candidate]


def weigh_all(signals: Iterable[Signal], candidates: Candidates, workspace: Workspace) -> list[Reasons]:
    """Return, for each candidate, the signals that hold and what each adds to its score.

    A test runs on all candidates at once, since most of its work is the same for them.
    """
    if not candidates:
        return []
    reasons: list[list[tuple[str, float]]] = [[] for _ in candidates]
    for signal in signals:
        if any(held := strengths(signal.tests, candidates, workspace)):
            for own, strength in zip(reasons, held, strict=True):
                if strength:
                    own.append((signal.description, round(signal.weight * strength, 2)))
    return list(map(tuple, reasons))


def weigh(signals: Iterable[Signal], candidate: Candidate, workspace: Workspace) -> Reasons:
    return weigh_all(signals, [candidate], workspace)[0]


def total(reasons: Reasons) -> float:
    return sum([weight for _, weight in reasons])


def satisfying(condition: Condition, candidates: Candidates, workspace: Workspace) -> Candidates:
    """Return the candidates for which the condition holds."""
    if not condition or not candidates:
        return candidates
    results = zip(candidates, strengths(condition, candidates, workspace), strict=True)
    return [candidate for candidate, strength in results if strength >= _MIN_STRENGTH]


def holds(condition: Condition, candidate: Candidate, workspace: Workspace) -> bool:
    return bool(satisfying(condition, [candidate], workspace))


def strengths(condition: Condition, candidates: Candidates, workspace: Workspace) -> list[float]:
    """Multiply the strengths of the condition's tests. A candidate that has failed one skips the rest."""
    if not condition:
        return [1.0] * len(candidates)
    products = _TESTS[type(condition[0])](condition[0], candidates, workspace)
    for test in condition[1:]:
        if not (left := list(compress(candidates, products))):
            break
        further = iter(_TESTS[type(test)](test, left, workspace))
        products = [product and product * next(further) for product in products]
    return products


def found_in(scope: str, finder: NamedNode, candidate: Candidate, workspace: Workspace) -> Sequence[Datum]:
    """Return the finder's data that overlap the scope."""
    if not (data := workspace.find(finder)):
        return ()
    found: list[Datum] = []
    starts, _ = workspace.bounds(finder)
    for span in spans_of(scope, candidate, workspace):
        first = bisect_left(starts, span.start)
        if first and data[first - 1].end > span.start and span.start < span.end:
            first -= 1
        last = bisect_left(starts, span.end, first)
        found += data[first : last if scope in PAGE_SCOPES else min(last, first + _MAX_DATA_PER_SCOPE)]
    return found


def _in_scope(test: InScope, candidates: Candidates, workspace: Workspace) -> list[float]:
    scope = test.scope
    if scope in PAGE_SCOPES:
        if test not in workspace.page_tests:
            workspace.page_tests[test] = _count(test, candidates[0], workspace)
        return [workspace.page_tests[test]] * len(candidates)
    starts, ends = workspace.bounds(test.finder)
    if not starts:
        return [0] * len(candidates)
    if test.meaning is not None or test.at_least > 1 or test.up_to > 1:
        return [_count(test, candidate, workspace) for candidate in candidates]
    touched: list[float] = []
    for candidate in candidates:
        spans = candidate.scopes.get(scope)
        for span in spans_of(scope, candidate, workspace) if spans is None else spans:
            last = bisect_left(starts, span.end) - 1
            if last >= 0 and (starts[last] >= span.start or ends[last] > span.start < span.end):
                touched.append(1)
                break
        else:
            touched.append(0)
    return touched


def _negated(test: Negation, candidates: Candidates, workspace: Workspace) -> list[float]:
    return [1 - held for held in strengths(test.tests, candidates, workspace)]


def _matching(test: Match, candidates: Candidates, workspace: Workspace) -> list[float]:
    return [bool(test.pattern.search(_matched_text(test.subject, candidate, workspace))) for candidate in candidates]


def _matched_text(subject: str, candidate: Candidate, workspace: Workspace) -> str:
    if subject == "valueMatches":
        return candidate.datum.text
    if subject == "blockMatches":
        return workspace.page.block_at(candidate.datum.start).name
    return workspace.page.url or ""


def _trait(test: Trait, candidates: Candidates, workspace: Workspace) -> list[float]:
    name = test.name
    if measure := LAYOUT_TRAITS.get(name):
        return [measure(candidate.datum, workspace) for candidate in candidates]
    if of_datum := DATUM_TRAITS.get(name):
        return [of_datum(candidate.datum) for candidate in candidates]
    if of_label := LABEL_TRAITS.get(name):
        return [of_label(label) if label else 0 for label in map(workspace.label_of, candidates)]
    return [candidate.traits.get(name) or candidate.datum.traits.get(name, 0) for candidate in candidates]


def _count(test: InScope, candidate: Candidate, workspace: Workspace) -> float:
    found = found_in(test.scope, test.finder, candidate, workspace)
    if not found:
        return 0
    if test.meaning is not None:
        found = [datum for datum in found if test.meaning in datum.facets.values()]
    # One word said ten times is weaker evidence than ten words.
    count = len({letters(datum.text) for datum in found}) if test.up_to > 1 else len(found)
    return min(count / test.up_to, 1) if count >= test.at_least else 0


def _compared(test: Comparison, candidates: Candidates, workspace: Workspace) -> list[float]:
    """Compare with a field's values anywhere on the page, but with other data only nearby, except for equality."""
    if not (others := workspace.find(test.finder)):
        return [0] * len(candidates)
    if test.relation == "equals":
        values = workspace.values_of(test.finder)
        return [letters(candidate.datum.text) in values for candidate in candidates]
    compare = COMPARISONS[test.relation]
    has_no_position = others[0].end == 0  # For example, the day on which a mail was sent.
    is_everywhere = has_no_position or test.finder in workspace.domain.extraction.fields

    def best(datum: Datum) -> float:
        near = others if is_everywhere else _near(datum, test, workspace)
        return max([compare(datum.text, other.text, test) for other in near]) if near else 0

    return [best(candidate.datum) for candidate in candidates]


def _near(datum: Datum, test: Comparison, workspace: Workspace) -> list[Datum]:
    near = workspace.within(test.finder, Span(datum.start - test.distance, datum.end + test.distance // 2))
    return [other for other in near[:_MAX_DATA_PER_SCOPE] if other.start != datum.start or other.end != datum.end]


_TESTS: dict[type[Test], Callable[[Any, Candidates, Workspace], list[float]]] = {
    InScope: _in_scope,
    Trait: _trait,
    Comparison: _compared,
    Match: _matching,
    Negation: _negated,
}
