"""Fitting the evidence weights. Each choice that a label settles is a softmax over its candidates."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_matrix

from ontoextract.authoring.evaluation.labelled_sets import Label
from ontoextract.authoring.evaluation.value_matching import same
from ontoextract.authoring.learning.observations import KIND, Features, Option, Weight
from ontoextract.domain.domain import Domain

PULL = 4.0
"""Toward the weights as they stand, so that a signal which the labels say little about keeps its own."""
LEAST_CHANGE = 0.15


@dataclass(frozen=True)
class _Decision:
    options: list[Features]
    right: list[bool]


def fit_weights(
    domain: Domain, pages: Sequence[tuple[Label, dict[str, list[Option]]]]
) -> dict[Weight, tuple[float, float]]:
    """The old and the new value of each weight that moves."""
    # With one kind of page among the labels, a fit would only learn to answer that.
    has_kinds = len({label.kind for label, _ in pages} - {None}) > 1
    decisions = [it for label, options in pages for it in _decisions(label, options, has_kinds) if any(it.right)]
    used = sorted({weight for decision in decisions for option in decision.options for weight in option})
    if not used:
        return {}
    current = _current(domain)
    fitted = _fit(decisions, {weight: place for place, weight in enumerate(used)}, [current[it] for it in used])
    moved = ((it, new) for it, new in zip(used, fitted, strict=True) if abs(new - current[it]) >= LEAST_CHANGE)
    return {weight: (current[weight], round(new, 1) + 0.0) for weight, new in moved}


def _decisions(label: Label, options: dict[str, list[Option]], has_kinds: bool) -> Iterator[_Decision]:
    if has_kinds and KIND in options:
        yield _Decision([it.features for it in options[KIND]], [it.value == label.kind for it in options[KIND]])
    for key in sorted(label.fields.keys() & options.keys()):
        found, wanted = options[key], label.fields[key]
        right = [it.value is not None and any(same(value, it.value) for value in wanted) for it in found]
        # The last option is to state nothing.
        yield _Decision([*(it.features for it in found), {}], [*right, not wanted])
        if any(right) and (best := found[right.index(True)]).rivals:
            yield _Decision([best.features, *best.rivals], [True, *(False for _ in best.rivals)])


def _current(domain: Domain) -> dict[Weight, float]:
    fields = [field for wrapper in domain.extraction.wrappers for field in wrapper.fields]
    extractors = [extractor for field in fields for extractor in field.extractors]
    weights = {(it.iri.value, ""): it.score for owners in (domain.extraction.cases, extractors) for it in owners}
    owned = ((it.iri, it.signals) for owners in (domain.extraction.cases, extractors, fields) for it in owners)
    return weights | {(iri.value, signal.name): signal.weight for iri, signals in owned for signal in signals}


def _fit(decisions: list[_Decision], columns: dict[Weight, int], start: list[float]) -> list[float]:
    options = [option for decision in decisions for option in decision.options]
    cells = [(row, columns[weight], value) for row, option in enumerate(options) for weight, value in option.items()]
    rows, places, values = zip(*cells, strict=True)
    matrix = csr_matrix((values, (rows, places)), shape=(len(options), len(columns)), dtype=float)
    sizes = [len(decision.options) for decision in decisions]
    firsts, prior = np.cumsum([0, *sizes[:-1]]), np.array(start)
    is_right = np.array([right for decision in decisions for right in decision.right])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds, drift = np.exp(matrix @ weights), weights - prior
        every, right = np.add.reduceat(odds, firsts), np.add.reduceat(odds * is_right, firsts)
        excess = odds * (np.repeat(1 / every, sizes) - np.repeat(1 / right, sizes) * is_right)
        return np.log(every / right).sum() + PULL * drift @ drift / 2, matrix.T @ excess + PULL * drift

    # What speaks for a candidate never comes to speak against it: that would fit the pages, not their kind.
    bounds = [(0, None) if weight > 0 else (None, 0) if weight < 0 else (None, None) for weight in start]
    return [float(weight) for weight in minimize(loss, prior, jac=True, method="L-BFGS-B", bounds=bounds).x]
