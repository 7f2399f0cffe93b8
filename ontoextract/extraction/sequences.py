"""Tie a step that does not say what it belongs to, such as a bare "Reply", to the step that opens its sequence.

A run is the entries of one list. It divides into sequences: each is some opening steps and the steps that follow them.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from ontoextract.domain.extractors.declarations import Detail, Field
from ontoextract.extraction.candidate import Candidate
from ontoextract.extraction.fact_templates import slot_values
from ontoextract.extraction.scoring.scopes import OPENING_STEP, spans_of
from ontoextract.extraction.workspace import Workspace
from ontoextract.page.model import Role

_MAX_LINES_BETWEEN_STEPS = 4


@dataclass
class _Step:
    candidate: Candidate
    key: tuple[object, ...]
    """The values of the field's key, as the candidate's own place gives them."""
    specifics: int
    """How many details of the key differ from their defaults."""


@dataclass
class _Sequence:
    openers: list[_Step] = field(default_factory=list)
    followers: list[_Step] = field(default_factory=list)

    @property
    def later_openers(self) -> list[_Step]:
        """The opening steps of another kind than the first, which may depend on it as the followers do."""
        return [step for step in self.openers if step.key[0] != self.openers[0].key[0]]


def link_sequences(field_: Field, ranked: Sequence[Candidate], workspace: Workspace) -> None:
    """Set the scope `ex:inOpeningStep` of the candidates that belong to the step that opens their sequence.

    A step does if it recurs in another sequence of its run, or if its sequence is the first and has one subject.
    Any other step may be meant for the whole run.
    """
    best = {candidate.datum.start: candidate for candidate in reversed(ranked) if candidate.score > 0}
    for run in _runs([best[start] for start in sorted(best)], workspace):
        sequences = _sequences(field_, run, workspace)
        places: dict[tuple[object, ...], set[int]] = defaultdict(set)
        for position, sequence in enumerate(sequences):
            for step in (*sequence.later_openers, *sequence.followers):
                places[step.key].add(position)
        for position, sequence in enumerate(sequences):
            if not sequence.openers:
                continue
            recurring = [step for step in sequence.later_openers if len(places[step.key]) > 1]
            leaders = (step for step in sequence.openers if step not in recurring)
            opener = min(leaders, key=lambda step: step.specifics).candidate
            stands_alone = position == 0 and len({step.key[1:] for step in sequence.openers}) == 1
            for step in (*recurring, *sequence.followers):
                if stands_alone or len(places[step.key]) > 1:
                    step.candidate.scopes[OPENING_STEP] = spans_of("inLabel", opener, workspace)


def _runs(candidates: list[Candidate], workspace: Workspace) -> Iterator[list[Candidate]]:
    """Split candidates that are in the order of the page where a gap, or a heading that is no label, parts them."""
    page, run = workspace.page, candidates[:1]
    for previous, candidate in pairwise(candidates):
        between = range(page.index_at(previous.datum.start) + 1, page.index_at(candidate.datum.start))
        labels = workspace.labels(candidate.finder) if candidate.finder else None
        if len(between) > _MAX_LINES_BETWEEN_STEPS or any(
            page.blocks[line].role == Role.HEADING and not (labels and labels.is_entry(line)) for line in between
        ):
            yield run
            run = []
        run.append(candidate)
    yield run


def _sequences(field_: Field, run: list[Candidate], workspace: Workspace) -> list[_Sequence]:
    sequences = [_Sequence()]
    for candidate in run:
        values = [next(iter(slot_values(slot, candidate, workspace)[0]), None) for slot in field_.key]
        pairs = zip(field_.key, values, strict=True)
        specifics = sum(isinstance(slot, Detail) and value != slot.default for slot, value in pairs)
        step = _Step(candidate, tuple(values), specifics)
        if values[0] in field_.openers:
            if sequences[-1].followers:
                sequences.append(_Sequence())
            sequences[-1].openers.append(step)
        elif values[0] in field_.order:
            sequences[-1].followers.append(step)
    return sequences
