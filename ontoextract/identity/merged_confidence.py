"""The probability that a merged value is right, from how sure its pages are and how far they agree."""

import math
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from ontoextract.domain.calibration import MAX_CONFIDENCE, MergeMeasure
from ontoextract.domain.domain import Domain
from ontoextract.identity.candidate_values import CandidateValue, Slot
from ontoextract.identity.merge_policy import Ranking
from ontoextract.rdf.facts import Evidence, Measures, Value


class Assessment(NamedTuple):
    confidence: float
    measures: Measures = ()
    """Empty where the value is a correction's, or its entity has one page."""
    scale: float | None = 1.0
    """What the pages' own confidences are multiplied by, unless a calibration has replaced them."""

    def confidence_of(self, evidence: Evidence) -> float:
        """Return the confidence of one of the value's facts, which may each have their own evidence."""
        if self.scale is None:
            return self.confidence
        return evidence.confidence if self.scale == 1 else round(evidence.confidence * self.scale, 2)


def assess_slots(
    slots: Mapping[Slot, Sequence[CandidateValue]], ranking: Ranking, copied: Collection[Value], domain: Domain
) -> dict[Slot, Assessment]:
    """Assess each winner that has evidence. `copied` are the parts from which shortcuts take their values."""
    pages = {candidate.member for candidate in ranking.scores if not candidate.member.correction}
    winners = [candidates[0] for candidates in slots.values()]
    assessments = {}
    for slot, candidates in slots.items():
        winner = candidates[0]
        if not winner.evidence:
            continue
        if winner.member.correction or len(pages) == 1:
            assessments[slot] = Assessment(round(winner.confidence, 3))
            continue
        siblings = _count_siblings(winner, winners) if winner.value in copied else 0
        certainty = ranking.certainty(candidates)
        measures = tuple((_measure(candidates, certainty) | {MergeMeasure.SIBLINGS: math.log1p(siblings)}).items())
        keys = ((class_, slot.property) for class_ in winner.member.classes)
        calibration = next(filter(None, map(domain.calibrations.merges.get, keys)), None)
        # The model expects its pages' confidences to be calibrated, which those of an older release are not.
        if calibration and winner.evidence.uncalibrated is not None:
            assessments[slot] = Assessment(calibration.probability(measures), measures, scale=None)
        else:
            cited = winner.confidence if winner.rule else _best_confidence(candidates)
            assessments[slot] = Assessment(round(cited * certainty, 2), measures, certainty)
    return assessments


def _agreeing(candidates: Sequence[CandidateValue]) -> list[CandidateValue]:
    winner, *others = candidates
    return [winner, *(other for other in others if other.agreement_key == winner.agreement_key)]


def _best_confidence(candidates: Sequence[CandidateValue]) -> float:
    return max(candidate.confidence for candidate in _agreeing(candidates))


def _measure(candidates: Sequence[CandidateValue], certainty: float) -> dict[MergeMeasure, float]:
    winner, agreeing = candidates[0], _agreeing(candidates)
    rivals = [other for other in candidates[1:] if other.contradicts(winner)]
    wordings, rival_wordings = (len({candidate.quote for candidate in side}) for side in (agreeing, rivals))
    confidence = min(max(_best_confidence(candidates), 1 - MAX_CONFIDENCE), MAX_CONFIDENCE)
    return {
        MergeMeasure.PAGE_ODDS: math.log(confidence / (1 - confidence)),
        MergeMeasure.PAGES: math.log(sum(candidate.copies for candidate in agreeing)),
        MergeMeasure.WORDINGS: math.log(wordings),
        MergeMeasure.CLOSENESS: math.sqrt(1 - certainty),
        MergeMeasure.RIVAL: max((rival.confidence for rival in rivals), default=0.0),
        MergeMeasure.DISSENT: rival_wordings / (wordings + rival_wordings),
        MergeMeasure.FRONT_PAGE: float(any(candidate.member.is_front_page for candidate in agreeing)),
        MergeMeasure.AUXILIARY: float(not any(map(_is_primary, agreeing))),
        MergeMeasure.MOVED: float(winner.move is not None),
    }


def _is_primary(candidate: CandidateValue) -> bool:
    return not candidate.member.profile or candidate.member.profile.is_primary


def _count_siblings(winner: CandidateValue, winners: Sequence[CandidateValue]) -> int:
    """Return how many other values the same step has in other groups, any of which a shortcut might have meant."""
    return len(
        {other.agreement_key for other in winners if winner.step and other.step == winner.step} - {winner.agreement_key}
    )
