"""Fit the signals' weights by conditional logistic regression: each labelled choice is a softmax."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_matrix

from ontoextract.authoring.evaluation.labelled_sets import PageLabel
from ontoextract.authoring.evaluation.value_matching import values_match
from ontoextract.authoring.learning.observations import KIND, Features, ScoredOption, Weight
from ontoextract.domain.domain import Domain

_L2_STRENGTH = 4.0
"""The penalty is centred on the current weights, so that a signal with few examples keeps its weight."""
_MIN_CHANGE = 0.15


@dataclass(frozen=True)
class _Decision:
    options: list[Features]
    right: list[bool]


def fit_weights(
    domain: Domain, pages: Sequence[tuple[PageLabel, dict[str, list[ScoredOption]]]]
) -> dict[Weight, tuple[float, float]]:
    """Return the old and the new value of each weight that changes."""
    # With one kind of page among the labels, a fit would only learn to answer that.
    has_kinds = len({label.kind for label, _ in pages} - {None}) > 1
    decisions = [
        decision
        for label, options in pages
        for decision in _decisions(label, options, has_kinds)
        if any(decision.right)
    ]
    used = sorted({weight for decision in decisions for option in decision.options for weight in option})
    if not used:
        return {}
    current = _current(domain)
    fitted = _fit(decisions, {weight: index for index, weight in enumerate(used)}, [current[weight] for weight in used])
    moved = (
        (weight, new) for weight, new in zip(used, fitted, strict=True) if abs(new - current[weight]) >= _MIN_CHANGE
    )
    return {weight: (current[weight], round(new, 1) + 0.0) for weight, new in moved}


def _decisions(label: PageLabel, options: dict[str, list[ScoredOption]], has_kinds: bool) -> Iterator[_Decision]:
    if has_kinds and KIND in options:
        yield _Decision(
            [option.features for option in options[KIND]], [option.value == label.kind for option in options[KIND]]
        )
    for key in sorted(label.fields.keys() & options.keys()):
        found, wanted = options[key], label.fields[key]
        right = [
            option.value is not None and any(values_match(value, option.value) for value in wanted) for option in found
        ]
        # The last option is to state nothing.
        yield _Decision([*(option.features for option in found), {}], [*right, not wanted])
        if any(right) and (best := found[right.index(True)]).rivals:
            yield _Decision([best.features, *best.rivals], [True, *(False for _ in best.rivals)])


def _current(domain: Domain) -> dict[Weight, float]:
    fields = [field for wrapper in domain.extraction.wrappers for field in wrapper.fields]
    extractors = [extractor for field in fields for extractor in field.extractors]
    weights = {
        (owner.iri.value, ""): owner.score for owners in (domain.extraction.cases, extractors) for owner in owners
    }
    owned = ((owner.iri, owner.signals) for owners in (domain.extraction.cases, extractors, fields) for owner in owners)
    return weights | {(iri.value, signal.name): signal.weight for iri, signals in owned for signal in signals}


def _fit(decisions: list[_Decision], columns: dict[Weight, int], start: list[float]) -> list[float]:
    options = [option for decision in decisions for option in decision.options]
    cells = [(row, columns[weight], value) for row, option in enumerate(options) for weight, value in option.items()]
    rows, indexes, values = zip(*cells, strict=True)
    matrix = csr_matrix((values, (rows, indexes)), shape=(len(options), len(columns)), dtype=float)
    sizes = [len(decision.options) for decision in decisions]
    firsts, prior = np.cumsum([0, *sizes[:-1]]), np.array(start)
    is_right = np.array([right for decision in decisions for right in decision.right])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds, drift = np.exp(matrix @ weights), weights - prior
        total, right = np.add.reduceat(odds, firsts), np.add.reduceat(odds * is_right, firsts)
        excess = odds * (np.repeat(1 / total, sizes) - np.repeat(1 / right, sizes) * is_right)
        return np.log(total / right).sum() + _L2_STRENGTH * drift @ drift / 2, matrix.T @ excess + _L2_STRENGTH * drift

    # A weight keeps its sign. A change of sign nearly always means overfitting.
    bounds = [(0, None) if weight > 0 else (None, 0) if weight < 0 else (None, None) for weight in start]
    return [float(weight) for weight in minimize(loss, prior, jac=True, method="L-BFGS-B", bounds=bounds).x]
