"""The merge policy: the score of each candidate value, which one wins a slot, and how sure that is.

The signals and their weights are the domain's. docs/merging.md describes them under "Which value wins".
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from ontoextract.claims.provenance import Statement
from ontoextract.domain.calibration import logistic
from ontoextract.domain.domain import Domain
from ontoextract.domain.graph.merge_rules import Weighing
from ontoextract.identity.candidate_values import CandidateValue, Slot
from ontoextract.identity.value_traits import Contest
from ontoextract.rdf.facts import Fact, Reasons
from ontoextract.rdf.namespaces import RDF


@dataclass(frozen=True)
class ValueScore:
    """How a candidate value was weighed."""

    reasons: Reasons = ()
    is_plausible: bool = True
    """False if a filter leaves the candidate out, whatever its rivals are."""
    objections: Reasons = ()
    """The signals for which it is left out."""

    @cached_property
    def total(self) -> float:
        return round(sum(weight for _, weight in self.reasons), 2)


def weighings_of(candidate: CandidateValue, domain: Domain) -> Sequence[Weighing]:
    """Return the weighings that score a candidate. A correction needs none."""
    member = candidate.member
    return () if member.correction else domain.merging.weighings(member.classes, candidate.slot.property)


def weigh(candidate: CandidateValue, weighings: Iterable[Weighing], contest: Contest) -> ValueScore:
    """Return the candidate's score, with the name and the contribution of each signal that holds."""
    reasons: list[tuple[str, float]] = []
    objections: list[tuple[str, float]] = []
    is_plausible = True
    for weighing in weighings:
        own = [("start", weighing.start)] if weighing.start else []
        for signal in weighing.signals:
            if strength := contest.strength(signal.tests, candidate):
                own.append((signal.name, round(signal.weight * strength, 2)))
        if weighing.is_filter and sum(weight for _, weight in own) <= 0:
            is_plausible = False
            objections += (reason for reason in own if reason[1] < 0)
        reasons += own
    return ValueScore(tuple(reasons), is_plausible, tuple(objections))


class Scores(Mapping[CandidateValue, ValueScore]):
    """The candidates' scores. Each is computed when it is first read, which that of a value with no rival seldom is."""

    def __init__(self) -> None:
        self._pending: dict[CandidateValue, tuple[Sequence[Weighing], Contest]] = {}
        self._scores: dict[CandidateValue, ValueScore] = {}

    def add(self, candidate: CandidateValue, weighings: Sequence[Weighing], contest: Contest) -> None:
        self._pending[candidate] = weighings, contest

    def include(self, other: "Scores") -> None:
        self._pending |= other._pending
        self._scores |= other._scores

    def is_plausible(self, candidate: CandidateValue) -> bool:
        weighings, _ = self._pending[candidate]
        return not any(weighing.is_filter for weighing in weighings) or self[candidate].is_plausible

    def __getitem__(self, candidate: CandidateValue) -> ValueScore:
        if candidate not in self._scores:
            self._scores[candidate] = weigh(candidate, *self._pending[candidate])
        return self._scores[candidate]

    def __iter__(self) -> Iterator[CandidateValue]:
        return iter(self._pending)

    def __len__(self) -> int:
        return len(self._pending)


class Ranking:
    """The candidates of one entity in the order of their scores. A correction outranks every page.

    Without `filters`, no candidate is left out: a page that has no other beside it is taken as it reads.
    """

    def __init__(self, filters: bool = True) -> None:
        self._filters = filters
        self.scores = Scores()
        self.slots: dict[Slot, list[CandidateValue]] = {}
        """The plausible candidates of each slot that has any, with the winner first."""

    def add(self, contest: Contest) -> "Ranking":
        """Score and rank the candidates of a contest, and return the ranking."""
        for slot, candidates in contest.slots.items():
            for candidate in candidates:
                weighings = weighings_of(candidate, contest.domain)
                used = weighings if self._filters else [weighing for weighing in weighings if not weighing.is_filter]
                self.scores.add(candidate, used, contest)
            if plausible := list(filter(self.scores.is_plausible, candidates)):
                self.slots[slot] = self._rank(plausible, contest)
        return self

    def include(self, other: "Ranking") -> "Ranking":
        """Add the ranking of some other slots, and return this one."""
        self.scores.include(other.scores)
        self.slots |= other.slots
        return self

    @property
    def winners(self) -> list[CandidateValue]:
        return [candidates[0] for candidates in self.slots.values()]

    def _rank(self, candidates: list[CandidateValue], contest: Contest) -> list[CandidateValue]:
        def priority(candidate: CandidateValue) -> tuple[int, float, str, int, float, str]:
            return (
                candidate.member.correction or 0,
                self.scores[candidate].total,
                contest.moment(candidate),
                contest.support(candidate),
                candidate.strength,
                candidate.member.node.value,
            )

        if len(candidates) == 1:
            return candidates
        ranked = sorted(candidates, key=priority, reverse=True)
        best = ranked[0]
        if best.member.correction:
            return ranked
        # A page that says the same as the best one, and more, takes its place.
        supersets = (candidate for candidate in ranked if candidate.content >= best.content)
        fullest = max(supersets, key=lambda candidate: len(candidate.facts))
        return [fullest, *(candidate for candidate in ranked if candidate is not fullest)]

    def _best_score(self, candidates: Sequence[CandidateValue]) -> float:
        """Return the highest score among the candidates that agree with the first."""
        winner = candidates[0]
        return max(self.scores[other].total for other in candidates if not other.contradicts(winner))

    def strongest_first(self, winners: Iterable[CandidateValue]) -> list[CandidateValue]:
        """Return the winners of different slots in the order in which they are kept, if SHACL rejects them together."""

        def strength(winner: CandidateValue) -> tuple[bool, int, float, str, float, str]:
            return (
                winner.slot.property == RDF.type,  # The classes decide which shapes apply to the rest.
                winner.member.correction or 0,
                self._best_score(self.slots[winner.slot]),
                winner.age.since,
                winner.strength,
                str(winner.slot),
            )

        return sorted(winners, key=strength, reverse=True)

    def certainty(self, candidates: Sequence[CandidateValue]) -> float:
        """Return the chance that the first candidate, and not its closest rival, is right. Scores are log-odds."""
        winner = candidates[0]
        rivals = [self.scores[other].total for other in candidates[1:] if other.contradicts(winner)]
        if not rivals or winner.member.correction:
            return 1.0
        return logistic(self._best_score(candidates) - max(rivals))


def best_evidence(facts: Iterable[Fact]) -> list[Fact]:
    """Return each statement that has evidence once, with the strongest evidence that is given for it."""
    best: dict[Statement, tuple[tuple[float, str], Fact]] = {}
    for fact in facts:
        if fact.evidence:
            # Rounded as in a source's graph, so that claims give the same choice before and after they are saved.
            merit = (round(fact.evidence.strength, 3), fact.evidence.quote)
            if fact[:3] not in best or merit > best[fact[:3]][0]:
                best[fact[:3]] = (merit, fact)
    return [fact for _, fact in best.values()]
