"""Compile the tests of signals and conditions into checks, which run on many candidates at once."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import cache

from pyoxigraph import NamedNode

from ontoextract.common.text import letters
from ontoextract.domain.extractors.signals import (
    Comparison,
    Condition,
    InScope,
    Match,
    Negation,
    Test,
    Trait,
    needed_by,
)
from ontoextract.extraction.candidate import Candidate
from ontoextract.extraction.scoring.comparisons import COMPARISONS
from ontoextract.extraction.scoring.scopes import PAGE_SCOPES, REACHES, SCOPES, spans_of
from ontoextract.extraction.scoring.traits import DATUM_TRAITS, LABEL_TRAITS, LAYOUT_TRAITS, OF_PAGE
from ontoextract.extraction.workspace import Workspace
from ontoextract.recognizers.scene import Datum

_MAX_DATA_PER_SCOPE = 40
"""Keeps the time linear on a page that is full of one kind of datum."""
_COSTS = {Trait: 0, InScope: 0, Match: 1, Negation: 2, Comparison: 3}
"""The kinds of test, ranked by the work that it takes them to rule a candidate out."""

Held = dict[Candidate, float]
"""The candidates for which some tests hold, in their order, each with its strength. It is never changed."""
Check = Callable[[Held, Workspace], Held]
"""Keeps the candidates for which a test holds, and multiplies their strengths by that of the test."""


@cache
def checks_for(condition: Condition) -> tuple[Check, ...]:
    """Return the checks for a condition's tests, the cheapest first."""
    return tuple(map(_check_for, sorted(condition, key=lambda test: _COSTS[type(test)])))


def run_checks(checks: Sequence[Check], held: Held, workspace: Workspace) -> Held:
    """Return the candidates that pass all the checks. One that has failed a check skips the rest."""
    for check in checks:
        if not held:
            break
        held = check(held, workspace)
    return held


def found_in(scope: str, finder: NamedNode, candidate: Candidate, workspace: Workspace) -> Sequence[Datum]:
    """Return the finder's data that overlap the scope."""
    starts, ends = workspace.bounds(finder)
    found: list[Datum] = []
    for span in spans_of(scope, candidate, workspace) if starts else ():
        first = bisect_left(starts, span.start)
        if first and ends[first - 1] > span.start and span.start < span.end:
            first -= 1
        if first < (last := bisect_left(starts, span.end, first)):
            limit = last if scope in PAGE_SCOPES else first + _MAX_DATA_PER_SCOPE
            found += workspace.sliced(finder, first, min(last, limit))
    return found


@cache
def _check_for(test: Test) -> Check:
    match test:
        case InScope():
            check = _counted(test, _touching(test))
            return _once_per_page(test, check) if test.scope in PAGE_SCOPES else check
        case Trait(name):
            return _trait(name)
        case Comparison():
            return _equal(test.finder) if test.relation == "equals" else _compared(test)
        case Match():
            return _matching(test)
        case Negation(tests):
            return _negated(tests)


def _touching(test: InScope) -> Check:
    """Return a check that a candidate's scope overlaps any of the finder's data. It needs only their offsets."""

    def check(held: Held, workspace: Workspace) -> Held:
        starts, ends = workspace.bounds(test.finder)
        scope = test.scope
        has_reach, (before, after) = scope in REACHES, REACHES.get(scope, (0, 0))
        touched: Held = {}
        for candidate in held if starts else ():
            if has_reach:  # Most scopes need not be worked out, because no datum is near.
                datum = candidate.datum
                last, first = bisect_left(starts, datum.end + after) - 1, datum.start - before
                if last < 0 or (starts[last] < first and ends[last] <= first):
                    continue
            scopes = candidate.scopes
            if scope not in scopes:
                scopes[scope] = SCOPES[scope](candidate, workspace)
            for span in scopes[scope]:
                last, first = bisect_left(starts, span.end) - 1, span.start
                if last >= 0 and (starts[last] >= first or ends[last] > first < span.end):
                    touched[candidate] = held[candidate]
                    break
        return touched

    return check


def _counted(test: InScope, touching: Check) -> Check:
    """Return a check that also counts the data in the scope, if the test asks for more than that there is one."""
    if test.meaning is None and test.at_least == test.up_to == 1:
        return touching

    def strength(candidate: Candidate, workspace: Workspace) -> float:
        found = found_in(test.scope, test.finder, candidate, workspace)
        if test.meaning is not None:
            found = [datum for datum in found if test.meaning in datum.facets.values()]
        # One word said ten times is weaker evidence than ten words.
        count = len({letters(datum.text) for datum in found}) if test.up_to > 1 else len(found)
        return min(count / test.up_to, 1) if count >= test.at_least else 0

    return lambda held, workspace: {
        one: held[one] * own for one in touching(held, workspace) if (own := strength(one, workspace))
    }


def _once_per_page(test: InScope, own_check: Check) -> Check:
    """Return a check for a scope that is the same for all candidates."""

    def check(held: Held, workspace: Workspace) -> Held:
        known = workspace.page_tests[test.finder]
        if (strength := known.get(test)) is None:
            page = workspace.whole_page
            strength = known[test] = own_check({page: 1}, workspace).get(page, 0)
        return _scaled(held, strength)

    return check


def _scaled(held: Held, factor: float) -> Held:
    if factor == 1:
        return held
    return {candidate: strength * factor for candidate, strength in held.items()} if factor else {}


def _negated(tests: Condition) -> Check:
    checks, needs = checks_for(tests), needed_by(tests)

    def check(held: Held, workspace: Workspace) -> Held:
        if not workspace.lacking.isdisjoint(needs):
            return held
        if not (opposed := run_checks(checks, dict.fromkeys(held, 1), workspace)):
            return held
        rest = held.copy()
        for candidate, strength in opposed.items():
            if strength == 1:
                del rest[candidate]
            else:
                rest[candidate] *= 1 - strength
        return rest

    return check


def _matching(test: Match) -> Check:
    search = test.pattern.search
    if test.subject == "valueMatches":
        return lambda held, _: {one: held[one] for one in held if search(one.datum.text)}
    if test.subject == "blockMatches":
        return lambda held, workspace: {
            one: held[one] for one in held if search(workspace.page.block_at(one.datum.start).name)
        }
    return lambda held, workspace: held if search(workspace.page.url or "") else {}


def _trait(name: str) -> Check:
    if measure := LAYOUT_TRAITS.get(name):
        if name in OF_PAGE:
            return lambda held, workspace: _scaled(held, measure(workspace.whole_page.datum, workspace))
        return lambda held, workspace: {one: held[one] * own for one in held if (own := measure(one.datum, workspace))}
    if of_datum := DATUM_TRAITS.get(name):
        return lambda held, _: {one: held[one] * own for one in held if (own := of_datum(one.datum))}
    if of_label := LABEL_TRAITS.get(name):
        return lambda held, workspace: {
            one: held[one] * own for one in held if (label := workspace.label_of(one)) and (own := of_label(label))
        }

    def check(held: Held, _: Workspace) -> Held:
        having: Held = {}
        for one in held:
            if own := (one.traits and one.traits.get(name)) or one.datum.traits.get(name):
                having[one] = held[one] * own
        return having

    return check


def _equal(finder: NamedNode) -> Check:
    def check(held: Held, workspace: Workspace) -> Held:
        values = workspace.values_of(finder)
        return {one: held[one] for one in held if letters(one.datum.text) in values} if values else {}

    return check


def _compared(test: Comparison) -> Check:
    """Return a check that compares with a field's values anywhere on the page, but with other data only nearby."""
    finder, compare = test.finder, COMPARISONS[test.relation]

    def check(held: Held, workspace: Workspace) -> Held:
        if not (others := workspace.find(finder)):
            return {}
        has_no_position = others[0].end == 0  # For example, the day on which a mail was sent.
        is_everywhere = has_no_position or finder in workspace.domain.extraction.fields
        bounds, texts = workspace.bounds(finder), workspace.texts_of(finder)
        compared: Held = {}
        for candidate, strength in held.items():
            if near := texts if is_everywhere else _near(candidate.datum, test.distance, *bounds, texts):
                value, best = candidate.datum.text, 0.0
                for other in near:
                    if (fit := compare(value, other, test)) > best:
                        best = fit
                if best:
                    compared[candidate] = strength * best
        return compared

    return check


def _near(datum: Datum, distance: int, starts: list[int], ends: list[int], texts: list[str]) -> list[str]:
    """Return the texts of the other data that start within the distance before the datum, or half of it after."""
    first, last = bisect_left(starts, datum.start - distance), bisect_left(starts, datum.end + distance // 2)
    if first == last:
        return []
    near = range(first, min(last, first + _MAX_DATA_PER_SCOPE))
    return [texts[index] for index in near if starts[index] != datum.start or ends[index] != datum.end]
