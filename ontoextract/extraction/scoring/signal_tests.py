"""Run the tests of signals and conditions on candidates. A test holds with a strength from 0 to 1."""

from collections.abc import Callable, Iterable
from operator import itemgetter

from ontoextract.domain.extractors.signals import Condition, Signal, needed_by
from ontoextract.extraction.candidate import Candidate
from ontoextract.extraction.scoring.checks import Check, Held, checks_for, run_checks
from ontoextract.extraction.workspace import Workspace
from ontoextract.rdf.facts import Reasons

_MIN_STRENGTH = 0.5
_WEIGHT: Callable[[tuple[str, float]], float] = itemgetter(1)

Candidates = list[Candidate]


class Scorer:
    """Some signals, compiled. Keep one for signals that are weighed on every page."""

    def __init__(self, signals: Iterable[Signal]) -> None:
        self._signals = [(needed_by(each.tests), checks_for(each.tests), each, each.reason(1)) for each in signals]

    def __bool__(self) -> bool:
        return bool(self._signals)

    def weigh(self, candidates: Candidates, workspace: Workspace) -> list[Reasons]:
        """Return, for each candidate, the signals that hold and what each adds to its score.

        A test runs on all candidates at once, since most of its work is the same for them.
        """
        reasons: dict[Candidate, list[tuple[str, float]]] = {candidate: [] for candidate in candidates}
        everyone: Held = dict.fromkeys(candidates, 1)
        known: dict[Check, Held] = {}  # Many signals start with the same test.
        has_all = workspace.lacking.isdisjoint
        for needs, checks, signal, full_reason in self._signals:
            if not has_all(needs):
                continue
            held = everyone
            for check in checks:
                if held is not everyone:
                    held = check(held, workspace)
                elif check in known:
                    held = known[check]
                else:
                    held = known[check] = check(held, workspace)
                if not held:
                    break
            else:
                for candidate, strength in held.items():
                    reasons[candidate].append(full_reason if strength == 1 else signal.reason(strength))
        return list(map(tuple, reasons.values()))


def weigh(signals: Iterable[Signal], candidate: Candidate, workspace: Workspace) -> Reasons:
    return Scorer(signals).weigh([candidate], workspace)[0]


def total(reasons: Reasons) -> float:
    return sum(map(_WEIGHT, reasons))


def satisfying(condition: Condition, candidates: Candidates, workspace: Workspace) -> Candidates:
    """Return the candidates for which the condition holds."""
    if not condition or not candidates:
        return candidates
    held = _all_hold(condition, candidates, workspace)
    return [one for one in candidates if one in held and held[one] >= _MIN_STRENGTH] if held else []


def holds(condition: Condition, candidate: Candidate, workspace: Workspace) -> bool:
    return not condition or _all_hold(condition, [candidate], workspace).get(candidate, 0) >= _MIN_STRENGTH


def strengths(condition: Condition, candidates: Candidates, workspace: Workspace) -> list[float]:
    """Return the strength with which the condition holds for each candidate."""
    held = _all_hold(condition, candidates, workspace)
    return [held.get(candidate, 0) for candidate in candidates]


def _all_hold(condition: Condition, candidates: Candidates, workspace: Workspace) -> Held:
    return run_checks(checks_for(condition), dict.fromkeys(candidates, 1), workspace)
