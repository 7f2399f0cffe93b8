"""Fit a sparse conditional logit, in which each page chooses among its candidates and saying nothing.

It is plain Python, so that drafting needs no extra. A value may be mentioned several times, and any mention is right.
"""

import math
from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

Key = TypeVar("Key", bound=Hashable)

WRONG = -1
_SWEEPS = 24
_SWEEPS_PER_FULL_ONE = 8
_MAX_STEP = 1.0


class Prior(NamedTuple):
    """Where a weight starts, and how hard it is held there: an elastic net."""

    mean: float
    ridge: float
    lasso: float = 0.0
    keeps_sign: bool = False


@dataclass(frozen=True)
class Choice(Generic[Key]):
    """One page's candidates for a field."""

    features: Sequence[Mapping[Key, float]]
    answers: Sequence[int]
    """For each candidate, the number of the right value that it gives, or `WRONG`."""
    silence: float
    """The weight of an added example: this page without its right candidates, which should give nothing."""


class _PageState:
    """The odds of one page's candidates against saying nothing, and their sums by answer."""

    def __init__(self, choice: Choice[Key], weights: Mapping[Key, float]) -> None:
        self.answers, self.silence = choice.answers, choice.silence
        scores = (sum(weights.get(key, 0) * value for key, value in one.items()) for one in choice.features)
        self.odds = list(map(math.exp, scores))
        self.sums = dict.fromkeys((WRONG, *choice.answers), 0.0)
        for answer, odds in zip(self.answers, self.odds, strict=True):
            self.sums[answer] += odds

    def slope_and_curvature(self, column: list[tuple[int, float]]) -> tuple[float, float]:
        shares = dict.fromkeys(self.sums, 0.0)
        for index, value in column:
            shares[self.answers[index]] += self.odds[index] * value
        wrong, rest = shares.pop(WRONG), 1 + self.sums[WRONG]
        expected = wrong / rest
        slope, curvature = self.silence * expected, self.silence * expected * (1 - expected)
        for answer, share in shares.items():
            expected = (wrong + share) / (rest + self.sums[answer])
            slope += expected - share / self.sums[answer]
            curvature += expected * (1 - expected)
        return slope, curvature

    def shift(self, column: list[tuple[int, float]], step: float) -> None:
        for index, value in column:
            old = self.odds[index]
            self.odds[index] = new = old * math.exp(step * value)
            answer = self.answers[index]
            self.sums[answer] = max(self.sums[answer] + new - old, new)


def fit(choices: Sequence[Choice[Key]], priors: Mapping[Key, Prior]) -> dict[Key, float]:
    """Return the weights of the features that have a prior, by coordinate descent."""
    weights = {key: prior.mean for key, prior in priors.items()}
    columns: dict[Key, dict[_PageState, list[tuple[int, float]]]] = {key: defaultdict(list) for key in priors}
    for choice in choices:
        page = _PageState(choice, weights)
        for index, features in enumerate(choice.features):
            for key, value in features.items():
                if key in columns:
                    columns[key][page].append((index, value))
    for sweep in range(_SWEEPS):
        for key, prior in priors.items():
            # Most weights never leave their prior, and are tried only now and then.
            if sweep % _SWEEPS_PER_FULL_ONE > 1 and prior.lasso and weights[key] == prior.mean:
                continue
            if step := _step(weights[key], prior, columns[key]):
                weights[key] = prior.mean if abs(weights[key] + step - prior.mean) < 1e-9 else weights[key] + step
                for page, column in columns[key].items():
                    page.shift(column, step)
    return weights


def _step(weight: float, prior: Prior, columns: Mapping[_PageState, list[tuple[int, float]]]) -> float:
    """Return a Newton step for one weight, shrunk toward its prior by the lasso."""
    offset = weight - prior.mean
    slope, curvature = prior.ridge * offset, prior.ridge
    for page, column in columns.items():
        own_slope, own_curvature = page.slope_and_curvature(column)
        slope += own_slope
        curvature += own_curvature
    target = offset - slope / curvature
    target = math.copysign(max(abs(target) - prior.lasso / curvature, 0), target)
    step = max(min(target - offset, _MAX_STEP), -_MAX_STEP)
    return -weight if prior.keeps_sign and (weight + step) * prior.mean < 0 else step
