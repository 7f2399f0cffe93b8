"""Measure the winners of a record's fields, and give each the probability that its domain's calibration gives."""

import math
from collections.abc import Mapping, Sequence

from pyoxigraph import NamedNode

from ontoextract.common.text import letters
from ontoextract.domain.calibration import PageMeasure, logistic
from ontoextract.domain.extractors.declarations import Field
from ontoextract.extraction.candidate import Candidate
from ontoextract.extraction.choose import FieldChoice
from ontoextract.extraction.page_extraction import Verdict
from ontoextract.extraction.record_builder import RecordBuilder
from ontoextract.extraction.workspace import Workspace

_SCORE_OF_NO_RIVAL = -6.0
_MAX_LEAD = 12.0
_MIN_SCORE_OF_MENTION = -2.0


def calibrate(record: RecordBuilder, verdicts: Sequence[Verdict]) -> None:
    """Set the measures of each winner, and its probability if its field has a calibration."""
    choices, workspace = record.choices, record.workspace
    calibrations = workspace.domain.calibrations.pages
    measured: dict[tuple[NamedNode | None, int], dict[PageMeasure, float]] = {}
    familiarity = _familiarity(choices, workspace, verdicts)
    for field, choice in choices.items():
        if not choice.winners:
            continue
        # What a site wrapper picks is as sure as its author says.
        extractors = {extractor.iri for extractor in field.extractors}
        for winner in (winner for winner in choice.winners if winner.extractor in extractors):
            # A value that is taken from another field's, as a last day is from a range, is only as sure as that.
            measures = measured.get((winner.finder, winner.datum.start)) or _measure(winner, field, choice)
            measured[field.iri, winner.datum.start] = measures
            winner.measures = tuple((measures | familiarity).items())
            if calibration := calibrations.get((record.wrapper.class_, field.property)):
                winner.probability = calibration.probability(winner.measures)


def _familiarity(
    choices: Mapping[Field, FieldChoice], workspace: Workspace, verdicts: Sequence[Verdict]
) -> dict[PageMeasure, float]:
    """Measure how much the page is like those that the domain was written for."""
    read = {kind for wrapper in workspace.domain.extraction.wrappers for kind in wrapper.kinds}
    other = next((verdict.score for verdict in verdicts if verdict.kind not in read), 0.0)
    return {
        PageMeasure.KIND_LEAD: _damped(verdicts[0].score - other),
        PageMeasure.FILLED: sum(bool(choice.winners) for choice in choices.values()) / max(len(choices), 1),
        PageMeasure.PLAIN_TEXT: float(not workspace.page.html),
    }


def _measure(winner: Candidate, field: Field, choice: FieldChoice) -> dict[PageMeasure, float]:
    """Measure the winner against its rivals, and how consistent it is with the rest of the page."""
    contest = choice.contests[winner]
    best, datum = contest.best, winner.datum
    value = letters(best.datum.text)
    replaced = best.datum.facets.get("replaces", ())
    agreeing, rival = [], _SCORE_OF_NO_RIVAL
    for peer in contest.peers:
        if peer.score <= _SCORE_OF_NO_RIVAL:
            continue
        if letters(peer.datum.text) == value:
            agreeing.append(peer)
        elif peer.score > rival and not peer.datum.overlaps(best.datum):
            is_replaced = isinstance(replaced, tuple) and peer.datum.facets.get("value") in replaced
            rival = rival if is_replaced else peer.score
    score = max(peer.score for peer in (best, *agreeing))
    mentions = {peer.datum.start for peer in agreeing if peer.score > _MIN_SCORE_OF_MENTION}
    return {
        PageMeasure.SCORE: _damped(score),
        PageMeasure.LEAD: _damped(score - rival),
        PageMeasure.RIVAL: logistic(rival),
        PageMeasure.OTHER_ROLE: 0.0 if contest.other_role is None else logistic(contest.other_role - best.score),
        PageMeasure.MENTIONS: math.log(max(len(mentions), 1)),
        PageMeasure.OBJECTIONS: _damped(-sum(weight for _, weight in best.reasons[1:] if weight < 0)),
        PageMeasure.CAVEAT: float(bool(datum.remark or datum.caveats)),
        PageMeasure.SIBLINGS: math.log1p(_count_siblings(winner, field, choice)),
    }


def _count_siblings(winner: Candidate, field: Field, choice: FieldChoice) -> int:
    """Return how many other values have won under a key that starts as the winner's does, and so may be mistaken."""
    if not field.order:
        return 0
    first = choice.contests[winner].key[:1]
    values = {other.datum.text for other in choice.winners if choice.contests[other].key[:1] == first}
    return len(values) - 1


def _damped(amount: float) -> float:
    """Return the amount on a scale on which each further point says less."""
    return math.log1p(min(max(amount, 0), _MAX_LEAD))
