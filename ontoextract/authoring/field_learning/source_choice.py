"""Choose a field's sources by which of them find the labelled values."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ontoextract.authoring.field_plans.kinds import Source
from ontoextract.authoring.field_plans.plan import FieldPlan
from ontoextract.extraction.candidate import Candidate

_MAX_ADDED_SOURCES = 3
_MIN_GAIN = 0.9
_MIN_SHARE_GAINED = 0.04
_COST_OF_CANDIDATES = 0.03
"""The share of the values that a source must find in addition, to make up for each e-fold rise in candidates."""
_COST_OF_INDUCTION = 0.75
"""In values. A finder that was made from the examples fits them better than it will fit other pages."""
_MIN_COUNT_TO_DROP = 4


class Proposed(NamedTuple):
    """A candidate, with how well it fits a labelled value, and which."""

    candidate: Candidate
    fit: float
    answer: int


PageCandidates = Mapping[Source, Sequence[Proposed]]


def choose_sources(plan: FieldPlan, pages: Sequence[PageCandidates]) -> list[Source]:
    """Keep the drafted sources, unless a guessed one is always wrong, and add those that find what they miss."""
    sources = list(pages[0])
    fits = {source: _fits(source, pages, plan.many) for source in sources}
    counts = {source: sum(len(page[source]) for page in pages) for source in sources}
    findable = len({value for own in fits.values() for value in own})
    chosen = [
        source
        for source in plan.scores
        if not (plan.about.is_untyped and plan.about.kind.is_text and source.finder not in plan.finders)
        or fits[source]
        or min(counts[source], findable) < _MIN_COUNT_TO_DROP
    ]
    for _ in range(_MAX_ADDED_SOURCES):
        gains = {
            source: sum(
                max(fit - max((fits[other].get(value, 0) for other in chosen), default=0), 0)
                for value, fit in fits[source].items()
            )
            for source in sources
        }
        useful = [source for source in sources if gains[source] >= max(_MIN_GAIN, _MIN_SHARE_GAINED * findable)]
        if not useful:
            break
        costs = {one: _COST_OF_CANDIDATES * findable * math.log1p(counts[one] / len(pages)) for one in useful}
        costs |= {one: costs[one] + _COST_OF_INDUCTION for one in useful if one.finder in plan.finders}
        chosen.append(max(useful, key=lambda source: gains[source] - costs[source]))
    return chosen or list(plan.scores)


def _fits(source: Source, pages: Sequence[PageCandidates], many: bool) -> dict[tuple[int, int], float]:
    """Return the best fit that the source reaches for each value that it finds. A page has one, or else many."""
    fits: dict[tuple[int, int], float] = {}
    for index, page in enumerate(pages):
        for _, fit, answer in page[source]:
            value = index, answer if many else 0
            if fit > fits.get(value, 0):
                fits[value] = fit
    return fits
