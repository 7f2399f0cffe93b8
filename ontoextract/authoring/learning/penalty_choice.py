"""Choose by cross-validation how strongly a fit is held to the starting weights, or that there should be no fit."""

from collections.abc import Sequence
from dataclasses import dataclass
from zlib import crc32

import numpy as np

from ontoextract.authoring.learning.weight_fitting import Changes, ChoiceModel, Decision
from ontoextract.domain.domain import Domain

PENALTIES = (1.0, 2.0, 4.0, 8.0, 16.0, 32.0)
FOLDS = 5


@dataclass(frozen=True)
class Trial:
    """A fit with one penalty. Its loss and errors are on decisions that were held out; its changes come from all."""

    penalty: float
    loss: float
    errors: int
    changes: Changes


def choose_penalty(domain: Domain, decisions: Sequence[tuple[str, Decision]]) -> tuple[Trial, Trial]:
    """Return how the starting weights do, and the best fit: of those with fewer errors, the one with the lowest loss.

    If no fit has both fewer errors and a lower loss, the best is the starting weights again.
    Each decision comes with its subject. Those of one subject stay in one fold, to prevent leakage.
    """
    model = ChoiceModel(domain, [decision for _, decision in decisions])
    folds = np.array([crc32(subject.encode()) % FOLDS for subject, _ in decisions])
    unfitted = Trial(np.inf, float(model.losses(model.start).sum()), int(model.errors(model.start).sum()), {})
    trials = (_cross_validate(model, folds, penalty) for penalty in PENALTIES)
    helpful = [trial for trial in trials if trial.loss < unfitted.loss and trial.errors < unfitted.errors]
    return unfitted, min(helpful, key=lambda trial: trial.loss, default=unfitted)


def _cross_validate(model: ChoiceModel, folds: np.ndarray, penalty: float) -> Trial:
    loss, errors = 0.0, 0
    for fold in range(FOLDS):
        is_held_out = folds == fold
        weights = model.fit(penalty, ~is_held_out)
        loss += float(model.losses(weights)[is_held_out].sum())
        errors += int(model.errors(weights)[is_held_out].sum())
    return Trial(penalty, loss, errors, model.changes(model.fit(penalty)))
