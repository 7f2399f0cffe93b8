"""Fit calibrations by logistic regression: one for all properties together, and from that one for each."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from calibration_file import POOLED, Fit
from samples import Sample
from scipy.optimize import minimize
from scipy.special import expit

from ontoextract.domain.calibration import Calibration

_POOLED_PENALTY = 0.5
_OWN_PENALTY = 6.0
"""Holds a property's weights near the pooled ones, since it has few wrong values of its own to learn from."""
_INTERCEPT_PENALTY = 1.0
_AGAINST = {"rival", "otherRole", "objections", "caveat", "siblings", "closeness", "dissent", "auxiliary", "moved"}
_EITHER_WAY = {"plainText"}


def fit_calibrations(samples: Sequence[Sample]) -> Fit:
    names = [name for name, _ in samples[0].measures]
    pooled = _fit(samples, names, np.zeros(len(names) + 1), _POOLED_PENALTY)
    by_property = defaultdict(list)
    for sample in samples:
        by_property[sample.property].append(sample)
    fits = {POOLED: pooled} | {key: _fit(own, names, pooled, _OWN_PENALTY) for key, own in sorted(by_property.items())}
    rounded = {key: [round(float(weight), 2) for weight in weights] for key, weights in fits.items()}
    return {
        key: Calibration(weights[0], dict(zip(names, weights[1:], strict=True))) for key, weights in rounded.items()
    }


def probability(fit: Fit, sample: Sample) -> float:
    return fit.get(sample.property, fit[POOLED]).probability(sample.measures)


def _fit(samples: Sequence[Sample], names: list[str], start: np.ndarray, penalty: float) -> np.ndarray:
    """Return the intercept and the weights. A measure may only count in the direction that makes sense for it."""
    matrix = np.array([[1, *(value for _, value in sample.measures)] for sample in samples])
    right, weight = np.array([(sample.is_right, sample.weight) for sample in samples]).T
    penalties = np.array([_INTERCEPT_PENALTY, *[penalty] * len(names)])

    def objective(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds, drift = matrix @ weights, weights - start
        loss = weight @ (np.logaddexp(0, odds) - right * odds) + penalties @ drift**2 / 2
        return loss, matrix.T @ (weight * (expit(odds) - right)) + penalties * drift

    bounds = [(None, None) if name in _EITHER_WAY else (None, 0) if name in _AGAINST else (0, None) for name in names]
    return minimize(objective, start, jac=True, method="L-BFGS-B", bounds=[(None, None), *bounds]).x
