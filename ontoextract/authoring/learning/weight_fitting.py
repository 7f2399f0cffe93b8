"""Fit the signals' weights by conditional logistic regression: each labelled choice is a softmax."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_matrix

from ontoextract.authoring.evaluation.labelled_sets import PageLabel
from ontoextract.authoring.evaluation.value_matching import values_match
from ontoextract.authoring.learning.observations import KIND, Features, ScoredOption, Weight
from ontoextract.domain.domain import Domain
from ontoextract.domain.extractors.declarations import Case, Field, InformationExtractor

_DEFAULT_PENALTY = 4.0
_MIN_CHANGE = 0.15

Changes = dict[Weight, tuple[float, float]]
"""The old and the new value of each weight that changes."""


@dataclass(frozen=True)
class Decision:
    """One labelled choice: of a page's kind, of a key's value, or of the role that a datum serves."""

    key: str
    options: list[Features]
    right: list[bool]


class ChoiceModel:
    """Some decisions as a matrix, with a row for each option and a column for each weight that any of them uses."""

    def __init__(self, domain: Domain, decisions: Sequence[Decision]) -> None:
        options = [option for decision in decisions for option in decision.options]
        self._weights = sorted({weight for option in options for weight in option})
        columns = {weight: index for index, weight in enumerate(self._weights)}
        rows = [row for row, option in enumerate(options) for _ in option]
        indexes = [columns[weight] for option in options for weight in option]
        values = [value for option in options for value in option.values()]
        self._matrix = csr_matrix((values, (rows, indexes)), shape=(len(options), len(columns)), dtype=float)
        self._sizes = np.array([len(decision.options) for decision in decisions])
        self._firsts = np.cumsum(self._sizes) - self._sizes
        self._is_right = np.array([right for decision in decisions for right in decision.right])
        current, cautions = _current_weights(domain), _cautions(domain)
        self.start = np.array([current[weight] for weight in self._weights])
        """The weights as the domain has them."""
        self._cautions = np.array([cautions.get(weight, 0) for weight in self._weights])

    def fit(self, penalty: float, counted: np.ndarray | None = None) -> np.ndarray:
        """Return the weights that best explain the decisions: all of them, or those where `counted` is true.

        The L2 penalty is centred on the starting weights, so that a signal with few examples keeps its weight.
        Small changes are left out, and the others are rounded to tenths.
        """
        shares = np.ones(len(self._sizes)) if counted is None else counted.astype(float)
        share_of_option = np.repeat(shares, self._sizes)

        def objective(weights: np.ndarray) -> tuple[float, np.ndarray]:
            (losses, slopes), drift = self._losses_and_slopes(weights), weights - self.start
            gradient = self._matrix.T @ (slopes * share_of_option) + penalty * drift
            return (losses * shares).sum() + penalty * (drift * drift).sum() / 2, gradient

        # A weight keeps its sign. A change of sign nearly always means overfitting.
        bounds = [(0, None) if weight > 0 else (None, 0) if weight < 0 else (None, None) for weight in self.start]
        fitted = minimize(objective, self.start, jac=True, method="L-BFGS-B", bounds=bounds).x
        return np.where(abs(fitted - self.start) >= _MIN_CHANGE, fitted.round(1) + 0.0, self.start)

    def losses(self, weights: np.ndarray) -> np.ndarray:
        """Return, for each decision, the negative logarithm of the probability that it is made rightly."""
        return self._losses_and_slopes(weights)[0]

    def errors(self, weights: np.ndarray) -> np.ndarray:
        """Return, for each decision, whether a wrong option scores highest once the cautions are taken off."""
        scores = self._matrix @ (weights - self._cautions)
        best_right = np.maximum.reduceat(np.where(self._is_right, scores, -np.inf), self._firsts)
        return np.asarray(best_right < np.maximum.reduceat(scores, self._firsts))

    def changes(self, weights: np.ndarray) -> Changes:
        values = zip(self._weights, self.start.tolist(), weights.tolist(), strict=True)
        return {weight: (old, new) for weight, old, new in values if new != old}

    def _losses_and_slopes(self, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return each decision's loss, and that loss's derivative by the score of each of its options."""
        odds = np.exp(self._matrix @ weights)
        total, right = np.add.reduceat(odds, self._firsts), np.add.reduceat(odds * self._is_right, self._firsts)
        slopes = odds * (np.repeat(1 / total, self._sizes) - np.repeat(1 / right, self._sizes) * self._is_right)
        return np.log(total / right), slopes


def fit_weights(domain: Domain, pages: Sequence[tuple[PageLabel, dict[str, list[ScoredOption]]]]) -> Changes:
    """Fit all weights at once, with a fixed penalty."""
    # With one kind of page among the labels, a fit would only learn to answer that.
    has_kinds = len({label.kind for label, _ in pages} - {None}) > 1
    decisions = [
        decision
        for label, options in pages
        for decision in decisions_of(label, options)
        if has_kinds or decision.key != KIND
    ]
    if not decisions:
        return {}
    model = ChoiceModel(domain, decisions)
    return model.changes(model.fit(_DEFAULT_PENALTY))


def decisions_of(label: PageLabel, options: Mapping[str, list[ScoredOption]]) -> list[Decision]:
    """Return the decisions from which a page can teach: those with a right option and a wrong one."""
    return [decision for decision in _decisions(label, options) if any(decision.right) and not all(decision.right)]


def _decisions(label: PageLabel, options: Mapping[str, list[ScoredOption]]) -> Iterator[Decision]:
    if kinds := options.get(KIND):
        yield Decision(KIND, [option.features for option in kinds], [option.value == label.kind for option in kinds])
    for key in sorted(label.fields.keys() & options.keys()):
        found, wanted = options[key], label.fields[key]
        right = [
            not wanted if option.value is None else any(values_match(value, option.value) for value in wanted)
            for option in found
        ]
        # The last option is to state nothing.
        yield Decision(key, [*(option.features for option in found), {}], [*right, not wanted])
        if wanted and any(right) and (best := found[right.index(True)]).rivals:
            yield Decision(key, [best.features, *best.rivals], [True, *(False for _ in best.rivals)])


def _fields(domain: Domain) -> list[Field]:
    return [field for wrapper in domain.extraction.wrappers for field in wrapper.fields]


def _owners_of_scores(domain: Domain) -> list[Case | InformationExtractor]:
    return [*domain.extraction.cases, *(extractor for field in _fields(domain) for extractor in field.extractors)]


def _current_weights(domain: Domain) -> dict[Weight, float]:
    scored = _owners_of_scores(domain)
    owners: list[Case | InformationExtractor | Field] = [*scored, *_fields(domain)]
    scores = {(owner.iri.value, ""): owner.score for owner in scored}
    return scores | {(owner.iri.value, signal.name): signal.weight for owner in owners for signal in owner.signals}


def _cautions(domain: Domain) -> dict[Weight, float]:
    return {(owner.iri.value, ""): owner.caution for owner in _owners_of_scores(domain)}
