"""Fit one field's scores and weights, starting from those of its draft."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from ontoextract.authoring.field_learning.conditional_logit import WRONG, Choice, Prior, fit
from ontoextract.authoring.field_plans.kinds import Feature, Source, prior_score
from ontoextract.authoring.field_plans.plan import FieldPlan
from ontoextract.rdf.namespaces import EX

Weight = Feature | Source | None
"""What a weight belongs to: a signal, one source's score, or the score of all."""

_RIDGE, _DRAFT_RIDGE, _LOOSE_RIDGE = 0.25, 0.5, 0.1
_LASSO = 0.1
_WIDE_STRICTNESS = 2.0
_MAX_LEARNT_SIGNALS = 20
_BOLDNESS = 0.3
"""Added to each score. A new page has fewer of the learnt cues than the examples have."""
_MIN_PAGES = 2
_MIN_WEIGHT = 0.15
_ENTRY_MARGIN = 6.0
"""Added to the weight of a labelled line that no example contradicts, so that no cue learnt from prose outweighs it."""
_WIDE_SCOPES = (EX.inSentence, EX.shortlyBefore, EX.inLabel, EX.inLineAbove, EX.inLineBelow)


def silence_weight(present: int, absent: int) -> float:
    """Return how much a page with a value teaches about pages without: more, the more often the value is absent."""
    return (absent + 2) / (present + absent + 4)


def with_fitted_weights(plan: FieldPlan, sources: Sequence[Source], choices: Sequence[Choice[Weight]]) -> FieldPlan:
    """Return the plan with these sources, and with the few signals that tell the right candidates best."""
    drafted: dict[Weight, Prior] = {None: Prior(prior_score(), _LOOSE_RIDGE)}
    drafted |= {one: Prior(plan.scores.get(one, prior_score()) - prior_score(), _RIDGE) for one in sources}
    drafted |= {feature: Prior(weight, _DRAFT_RIDGE, keeps_sign=True) for feature, weight in plan.weights.items()}
    drafted[plan.in_entry] = Prior(plan.weights[plan.in_entry], _LOOSE_RIDGE, keeps_sign=True)
    support = _support(choices)
    new = {feature: _prior(feature) for feature in support if feature not in drafted}
    weights = fit(choices, drafted | new)
    ranked = sorted(new, key=lambda feature: -abs(weights[feature]))[:_MAX_LEARNT_SIGNALS]
    kept = {feature: new[feature] for feature in ranked if abs(weights[feature]) >= _MIN_WEIGHT}
    weights = fit(choices, drafted | kept)
    if weights[plan.in_entry] > plan.weights[plan.in_entry] - 1:
        weights[plan.in_entry] += _ENTRY_MARGIN
    signals = {
        feature: weight
        for feature, weight in weights.items()
        if isinstance(feature, tuple) and abs(weight) >= _MIN_WEIGHT
    }
    return replace(plan, scores={one: weights[None] + weights[one] + _BOLDNESS for one in sources}, weights=signals)


def _support(choices: Sequence[Choice[Weight]]) -> list[Feature]:
    """Return the features that right candidates, or wrong ones, have on enough pages. Simple ones come first."""
    counts: Counter[tuple[bool, Weight]] = Counter()
    for choice in choices:
        pairs = zip(choice.answers, choice.features, strict=True)
        counts.update(dict.fromkeys(((answer == WRONG, key) for answer, own in pairs for key in own), 1))
    least = {False: _MIN_PAGES, True: max(_MIN_PAGES, len(choices) // 6)}
    found = (key for (is_wrong, key), count in counts.items() if count >= least[is_wrong] and isinstance(key, tuple))
    return sorted(dict.fromkeys(found), key=len)


def _prior(feature: Feature) -> Prior:
    """Hold a feature of a wide scope harder, since more of those fit by chance."""
    strictness = _WIDE_STRICTNESS if feature[0].predicate in _WIDE_SCOPES else 1.0
    return Prior(0, _RIDGE * strictness, _LASSO * strictness)
