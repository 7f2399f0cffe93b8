"""Run the tests of signals and conditions on candidates. A test holds with a strength from 0 to 1."""

from collections.abc import Callable, Iterable
from itertools import compress, count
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
        # Apart, so that a signal that is skipped or does not hold brings little into the processor's cache.
        self._signals = list(signals)
        self._needs = [needed_by(signal.tests) for signal in self._signals]
        self._checks = [checks_for(signal.tests) for signal in self._signals]
        self._full_reasons = [signal.reason(1) for signal in self._signals]

    def __bool__(self) -> bool:
        return bool(self._signals)

    def weigh(self, candidates: Candidates, workspace: Workspace) -> list[Reasons]:
        """Return, for each candidate, the signals that hold and what each adds to its score.

        A test runs on all candidates at once, since most of its work is the same for them.
        """
        reasons: dict[Candidate, list[tuple[str, float]]] = {candidate: [] for candidate in candidates}
        everyone: Held = dict.fromkeys(candidates, 1)
        known: dict[Check, Held] = {}  # Many signals start with the same test.
        for index in compress(count(), map(workspace.lacking.isdisjoint, self._needs)):
            held = everyone
            for check in self._checks[index]:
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
                    reason = self._full_reasons[index] if strength == 1 else self._signals[index].reason(strength)
                    reasons[candidate].append(reason)
        return list(map(tuple, reasons.values()))

    def weigh_one(self, candidate: Candidate, workspace: Workspace) -> Reasons:
        return self.weigh([candidate], workspace)[0]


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
