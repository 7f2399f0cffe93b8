"""Run the tests of signals and conditions on candidates. A test holds with a strength from 0 to 1."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from operator import itemgetter
from typing import Any

from pyoxigraph import NamedNode

from ontoextract.common.text import letters
from ontoextract.domain.extractors.signals import Comparison, Condition, InScope, Match, Negation, Signal, Test, Trait
from ontoextract.extraction.candidate import Candidate
from ontoextract.extraction.scoring.comparisons import COMPARISONS
from ontoextract.extraction.scoring.scopes import PAGE_SCOPES, REACHES, SCOPES, spans_of
from ontoextract.extraction.scoring.traits import DATUM_TRAITS, LABEL_TRAITS, LAYOUT_TRAITS, OF_PAGE
from ontoextract.extraction.workspace import Workspace
from ontoextract.rdf.facts import Reasons
from ontoextract.recognizers.scene import Datum

_MAX_DATA_PER_SCOPE = 40
"""Keeps the time linear on a page that is full of one kind of datum."""
_MIN_STRENGTH = 0.5
_WEIGHT: Callable[[tuple[str, float]], float] = itemgetter(1)

Candidates = list[Candidate]
_Held = dict[Candidate, float]
"""The candidates for which some tests hold, in their order, each with its strength. It is never changed."""


def weigh_all(signals: Iterable[Signal], candidates: Candidates, workspace: Workspace) -> list[Reasons]:
    """Return, for each candidate, the signals that hold and what each adds to its score.

    A test runs on all candidates at once, since most of its work is the same for them.
    """
    if not candidates:
        return []
    reasons: dict[Candidate, list[tuple[str, float]]] = {candidate: [] for candidate in candidates}
    everyone: _Held = dict.fromkeys(candidates, 1)
    known: dict[Test, _Held] = {}  # Many signals start with the same test.
    has_all = workspace.lacking.isdisjoint
    for signal in signals:
        if not has_all(signal.needs):
            continue
        held = everyone
        for test in signal.cheapest_first:
            if held is not everyone:
                held = _TESTS[type(test)](test, held, workspace)
            elif test in known:
                held = known[test]
            else:
                held = known[test] = _TESTS[type(test)](test, held, workspace)
            if not held:
                break
        else:
            for candidate, strength in held.items():
                reasons[candidate].append(signal.full_reason if strength == 1 else signal.reason(strength))
    return list(map(tuple, reasons.values()))


def weigh(signals: Iterable[Signal], candidate: Candidate, workspace: Workspace) -> Reasons:
    return weigh_all(signals, [candidate], workspace)[0]


def total(reasons: Reasons) -> float:
    return sum(map(_WEIGHT, reasons))


def satisfying(condition: Condition, candidates: Candidates, workspace: Workspace) -> Candidates:
    """Return the candidates for which the condition holds."""
    if not condition or not candidates:
        return candidates
    held = _all_hold(condition, candidates, workspace)
    return [candidate for candidate in candidates if held.get(candidate, 0) >= _MIN_STRENGTH] if held else []


def holds(condition: Condition, candidate: Candidate, workspace: Workspace) -> bool:
    return not condition or _all_hold(condition, [candidate], workspace).get(candidate, 0) >= _MIN_STRENGTH


def strengths(condition: Condition, candidates: Candidates, workspace: Workspace) -> list[float]:
    """Return the strength with which the condition holds for each candidate."""
    held = _all_hold(condition, candidates, workspace)
    return [held.get(candidate, 0) for candidate in candidates]


def _all_hold(condition: Condition, candidates: Iterable[Candidate], workspace: Workspace) -> _Held:
    """Multiply the strengths of the condition's tests. A candidate that has failed one skips the rest."""
    held: _Held = dict.fromkeys(candidates, 1)
    for test in condition:
        if not held:
            break
        held = _TESTS[type(test)](test, held, workspace)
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


def _in_scope(test: InScope, held: _Held, workspace: Workspace) -> _Held:
    if test.scope not in PAGE_SCOPES:
        return _in_own_scope(test, held, workspace)
    known = workspace.page_tests[test.finder]
    if (strength := known.get(test)) is None:
        page = workspace.whole_page
        strength = known[test] = _in_own_scope(test, {page: 1}, workspace).get(page, 0)
    return _scaled(held, strength)


def _in_own_scope(test: InScope, held: _Held, workspace: Workspace) -> _Held:
    """Test each candidate by offsets alone, and count the data only for those whose scope has any."""
    starts, ends = workspace.bounds(test.finder)
    if not starts:
        return {}
    scope, reach = test.scope, REACHES.get(test.scope)
    touched: _Held = {}
    for candidate in held:
        if reach:  # Most scopes need not be worked out, because no datum is near.
            datum = candidate.datum
            last, first = bisect_left(starts, datum.end + reach.after) - 1, datum.start - reach.before
            if last < 0 or (starts[last] < first and ends[last] <= first):
                continue
        if (spans := candidate.scopes.get(scope)) is None:
            spans = candidate.scopes[scope] = SCOPES[scope](candidate, workspace)
        for span in spans:
            last = bisect_left(starts, span.end) - 1
            if last >= 0 and (starts[last] >= span.start or ends[last] > span.start < span.end):
                touched[candidate] = held[candidate]
                break
    if not touched or (test.meaning is None and test.at_least == test.up_to == 1):
        return touched
    return {one: touched[one] * strength for one in touched if (strength := _count(test, one, workspace))}


def _scaled(held: _Held, factor: float) -> _Held:
    if factor == 1:
        return held
    return {candidate: strength * factor for candidate, strength in held.items()} if factor else {}


def _negated(test: Negation, held: _Held, workspace: Workspace) -> _Held:
    if not workspace.lacking.isdisjoint(test.needs) or not (opposed := _all_hold(test.tests, held, workspace)):
        return held
    rest = held.copy()
    for candidate, strength in opposed.items():
        if strength == 1:
            del rest[candidate]
        else:
            rest[candidate] *= 1 - strength
    return rest


def _matching(test: Match, held: _Held, workspace: Workspace) -> _Held:
    search, page = test.pattern.search, workspace.page
    if test.subject == "valueMatches":
        return {one: held[one] for one in held if search(one.datum.text)}
    if test.subject == "blockMatches":
        return {one: held[one] for one in held if search(page.block_at(one.datum.start).name)}
    return held if search(page.url or "") else {}


def _trait(test: Trait, held: _Held, workspace: Workspace) -> _Held:
    name = test.name
    if measure := LAYOUT_TRAITS.get(name):
        if name in OF_PAGE:
            return _scaled(held, measure(workspace.whole_page.datum, workspace))
        return {one: held[one] * strength for one in held if (strength := measure(one.datum, workspace))}
    if of_datum := DATUM_TRAITS.get(name):
        return {one: held[one] * strength for one in held if (strength := of_datum(one.datum))}
    if of_label := LABEL_TRAITS.get(name):
        labels = zip(held, map(workspace.label_of, held), strict=True)
        return {one: held[one] * strength for one, label in labels if label and (strength := of_label(label))}
    return {one: held[one] * own for one in held if (own := one.traits.get(name) or one.datum.traits.get(name))}


def _count(test: InScope, candidate: Candidate, workspace: Workspace) -> float:
    found = found_in(test.scope, test.finder, candidate, workspace)
    if test.meaning is not None:
        found = [datum for datum in found if test.meaning in datum.facets.values()]
    # One word said ten times is weaker evidence than ten words.
    count = len({letters(datum.text) for datum in found}) if test.up_to > 1 else len(found)
    return min(count / test.up_to, 1) if count >= test.at_least else 0


def _compared(test: Comparison, held: _Held, workspace: Workspace) -> _Held:
    """Compare with a field's values anywhere on the page, but with other data only nearby, except for equality."""
    if not (others := workspace.find(test.finder)):
        return {}
    if test.relation == "equals":
        values = workspace.values_of(test.finder)
        return {one: held[one] for one in held if letters(one.datum.text) in values}
    compare = COMPARISONS[test.relation]
    has_no_position = others[0].end == 0  # For example, the day on which a mail was sent.
    is_everywhere = has_no_position or test.finder in workspace.domain.extraction.fields
    starts, texts = workspace.bounds(test.finder)[0], workspace.texts_of(test.finder)
    compared: _Held = {}
    for candidate, strength in held.items():
        datum = candidate.datum
        near = texts if is_everywhere else {texts[index] for index in _near(datum, test.distance, starts, others)}
        value, best = datum.text, 0.0
        for other in near:
            if (fit := compare(value, other, test)) > best:
                best = fit
        if best:
            compared[candidate] = strength * best
    return compared


def _near(datum: Datum, distance: int, starts: list[int], others: Sequence[Datum]) -> list[int]:
    """Return the indexes of the other data that start within the distance before the datum, or half of it after."""
    first, last = bisect_left(starts, datum.start - distance), bisect_left(starts, datum.end + distance // 2)
    near = range(first, min(last, first + _MAX_DATA_PER_SCOPE))
    return [index for index in near if starts[index] != datum.start or others[index].end != datum.end]


_TESTS: dict[type[Test], Callable[[Any, _Held, Workspace], _Held]] = {
    InScope: _in_scope,
    Trait: _trait,
    Comparison: _compared,
    Match: _matching,
    Negation: _negated,
}
"""Each keeps the candidates for which its test holds, and multiplies their strengths by that of the test."""
