"""Run the tests of signals and conditions on candidates. A test holds with a strength from 0 to 1."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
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
_Held = dict[Candidate, float]
"""The candidates for which a test holds, in their order, each with its strength. Most tests hold for few."""


def weigh_all(signals: Iterable[Signal], candidates: Candidates, workspace: Workspace) -> list[Reasons]:
    """Return, for each candidate, the signals that hold and what each adds to its score.

    A test runs on all candidates at once, since most of its work is the same for them.
    """
    if not candidates:
        return []
    reasons: dict[Candidate, list[tuple[str, float]]] = {candidate: [] for candidate in candidates}
    unmentioned = workspace.unmentioned
    for signal in signals:
        if signal.needs.isdisjoint(unmentioned):
            for candidate, strength in _all_hold(signal.cheapest_first, candidates, workspace).items():
                reasons[candidate].append(signal.full_reason if strength == 1 else signal.reason(strength))
    return [tuple(reasons[candidate]) for candidate in candidates]


def weigh(signals: Iterable[Signal], candidate: Candidate, workspace: Workspace) -> Reasons:
    return weigh_all(signals, [candidate], workspace)[0]


def total(reasons: Reasons) -> float:
    return sum([weight for _, weight in reasons])


def satisfying(condition: Condition, candidates: Candidates, workspace: Workspace) -> Candidates:
    """Return the candidates for which the condition holds."""
    if not condition or not candidates:
        return candidates
    held = _all_hold(condition, candidates, workspace)
    return [candidate for candidate, strength in held.items() if strength >= _MIN_STRENGTH]


def holds(condition: Condition, candidate: Candidate, workspace: Workspace) -> bool:
    return not condition or _all_hold(condition, [candidate], workspace).get(candidate, 0) >= _MIN_STRENGTH


def strengths(condition: Condition, candidates: Candidates, workspace: Workspace) -> list[float]:
    """Return the strength with which the condition holds for each candidate."""
    held = _all_hold(condition, candidates, workspace)
    return [held.get(candidate, 0) for candidate in candidates]


def _all_hold(condition: Condition, candidates: Candidates, workspace: Workspace) -> _Held:
    """Multiply the strengths of the condition's tests. A candidate that has failed one skips the rest."""
    if not condition:
        return dict.fromkeys(candidates, 1.0)
    held = _TESTS[type(condition[0])](condition[0], candidates, workspace)
    for test in condition[1:]:
        if not held:
            break
        further = _TESTS[type(test)](test, list(held), workspace)
        held = further and {one: product for one, strength in further.items() if (product := held[one] * strength)}
    return held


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


def _in_scope(test: InScope, candidates: Candidates, workspace: Workspace) -> _Held:
    if test.scope not in PAGE_SCOPES:
        return _in_own_scope(test, candidates, workspace)
    known = workspace.page_tests[test.finder]
    if (strength := known.get(test)) is None:
        strength = known[test] = _in_own_scope(test, candidates[:1], workspace).get(candidates[0], 0)
    return dict.fromkeys(candidates, strength) if strength else {}


def _in_own_scope(test: InScope, candidates: Candidates, workspace: Workspace) -> _Held:
    """Test each candidate by offsets alone, and count the data only for those whose scope has any."""
    starts, ends = workspace.bounds(test.finder)
    if not starts:
        return {}
    scope = test.scope
    touched: _Held = {}
    for candidate in candidates:
        spans = candidate.scopes.get(scope)
        for span in spans_of(scope, candidate, workspace) if spans is None else spans:
            last = bisect_left(starts, span.end) - 1
            if last >= 0 and (starts[last] >= span.start or ends[last] > span.start < span.end):
                touched[candidate] = 1
                break
    if test.meaning is None and test.at_least == test.up_to == 1:
        return touched
    return {candidate: strength for candidate in touched if (strength := _count(test, candidate, workspace))}


def _negated(test: Negation, candidates: Candidates, workspace: Workspace) -> _Held:
    if not (held := _all_hold(test.tests, candidates, workspace)):
        return dict.fromkeys(candidates, 1)
    return {candidate: rest for candidate in candidates if (rest := 1 - held.get(candidate, 0))}


def _matching(test: Match, candidates: Candidates, workspace: Workspace) -> _Held:
    search = test.pattern.search
    return {candidate: 1 for candidate in candidates if search(_matched_text(test.subject, candidate, workspace))}


def _matched_text(subject: str, candidate: Candidate, workspace: Workspace) -> str:
    if subject == "valueMatches":
        return candidate.datum.text
    if subject == "blockMatches":
        return workspace.page.block_at(candidate.datum.start).name
    return workspace.page.url or ""


def _trait(test: Trait, candidates: Candidates, workspace: Workspace) -> _Held:
    name = test.name
    if measure := LAYOUT_TRAITS.get(name):
        return {one: strength for one in candidates if (strength := measure(one.datum, workspace))}
    if of_datum := DATUM_TRAITS.get(name):
        return {one: strength for one in candidates if (strength := of_datum(one.datum))}
    if of_label := LABEL_TRAITS.get(name):
        labels = zip(candidates, map(workspace.label_of, candidates), strict=True)
        return {one: strength for one, label in labels if label and (strength := of_label(label))}
    return {one: strength for one in candidates if (strength := one.traits.get(name) or one.datum.traits.get(name, 0))}


def _count(test: InScope, candidate: Candidate, workspace: Workspace) -> float:
    found = found_in(test.scope, test.finder, candidate, workspace)
    if test.meaning is not None:
        found = [datum for datum in found if test.meaning in datum.facets.values()]
    # One word said ten times is weaker evidence than ten words.
    count = len({letters(datum.text) for datum in found}) if test.up_to > 1 else len(found)
    return min(count / test.up_to, 1) if count >= test.at_least else 0


def _compared(test: Comparison, candidates: Candidates, workspace: Workspace) -> _Held:
    """Compare with a field's values anywhere on the page, but with other data only nearby, except for equality."""
    if not (others := workspace.find(test.finder)):
        return {}
    if test.relation == "equals":
        values = workspace.values_of(test.finder)
        return {candidate: 1 for candidate in candidates if letters(candidate.datum.text) in values}
    compare = COMPARISONS[test.relation]
    has_no_position = others[0].end == 0  # For example, the day on which a mail was sent.
    is_everywhere = has_no_position or test.finder in workspace.domain.extraction.fields

    def best(datum: Datum) -> float:
        near = others if is_everywhere else _near(datum, test, workspace)
        return max([compare(datum.text, other.text, test) for other in near]) if near else 0

    return {candidate: strength for candidate in candidates if (strength := best(candidate.datum))}


def _near(datum: Datum, test: Comparison, workspace: Workspace) -> list[Datum]:
    near = workspace.within(test.finder, Span(datum.start - test.distance, datum.end + test.distance // 2))
    return [other for other in near[:_MAX_DATA_PER_SCOPE] if other.start != datum.start or other.end != datum.end]


_TESTS: dict[type[Test], Callable[[Any, Candidates, Workspace], _Held]] = {
    InScope: _in_scope,
    Trait: _trait,
    Comparison: _compared,
    Match: _matching,
    Negation: _negated,
}
