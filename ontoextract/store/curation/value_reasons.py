"""Why each of an entity's values won, and why its rivals lost or were left out."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from ontoextract.identity.candidate_values import CandidateValue, Slot
from ontoextract.identity.merge import MergedEntity
from ontoextract.rdf.facts import Reasons
from ontoextract.rdf.namespaces import RDF
from ontoextract.store.entities.members import MemberRepository
from ontoextract.store.lookup import source_name


@dataclass(frozen=True)
class LosingValue:
    """A value that a page gives and the record does not have."""

    field: str
    value: str
    quote: str
    sources: tuple[str, ...]
    """The pages that give it. The quote is the first one's."""
    outcome: str
    """`outscored`, `tied`, `corrected`, `implausible` or `withheld`."""
    signals: Reasons
    """What it has more or less of than the winner. For an implausible value, what speaks against it."""


@dataclass(frozen=True)
class WinningValue:
    """A value of the record."""

    field: str
    value: str
    quote: str
    sources: tuple[str, ...]
    """The pages or corrections that give it. The quote is the first one's."""
    confidence: float
    steps: tuple[str, ...]
    """The names of the steps by which the merge has restated it."""
    rivals: tuple[LosingValue, ...]
    is_list_item: bool
    """Whether it is one of many values of its field that are only collected."""


class ValueExplainer:
    """Reads the reasons out of one entity's merge."""

    def __init__(self, repository: MemberRepository, merged: MergedEntity) -> None:
        self._ledger = repository.ledger
        self._domain = repository.domain
        self._merged = merged
        self._candidates: dict[Slot, list[CandidateValue]] = defaultdict(list)
        for candidate in sorted(merged.scores, key=lambda candidate: -merged.scores[candidate].total):
            self._candidates[candidate.slot].append(candidate)

    def winners(self) -> list[WinningValue]:
        """Return the entity's values in the order of its record. Parts that a shortcut shows come before the rest."""
        ranked = sorted((candidates[0] for candidates in self._merged.slots.values()), key=self._position)
        return list(map(self._winning, ranked))

    def left_out(self) -> list[LosingValue]:
        """Return the values of the slots that stayed empty. One that a fuller part has absorbed is not among them."""
        withheld = {fact.value for rejection in self._merged.withheld for fact in rejection.facts}
        candidates = [
            candidate
            for slot, in_slot in self._candidates.items()
            for candidate in in_slot
            if slot not in self._merged.slots
            and (candidate.value in withheld or not self._merged.scores[candidate].is_plausible)
        ]
        groups = _by_value(sorted(candidates, key=self._position))
        return [self._losing(group, None) for group in groups]

    def _winning(self, winner: CandidateValue) -> WinningValue:
        others = [other for other in self._candidates[winner.slot] if other is not winner]
        agreeing = [winner, *(other for other in others if self._agrees(other, winner))]
        strongest = max(agreeing, key=lambda candidate: self._merged.scores[candidate].total)
        rivals = _by_value(other for other in others if other not in agreeing)
        return WinningValue(
            field=self._merged.field_name(winner, self._domain),
            value=winner.text(self._domain),
            quote=winner.quote,
            sources=self._sources(agreeing),
            confidence=self._merged.confidence(winner.slot) or 0.0,
            steps=winner.move.reasons if winner.move else (),
            rivals=tuple(self._losing(group, winner if winner.member.correction else strongest) for group in rivals),
            is_list_item=bool(winner.slot.key) and not (winner.rule and winner.rule.main_value),
        )

    @staticmethod
    def _agrees(other: CandidateValue, winner: CandidateValue) -> bool:
        """Return whether a candidate says the same as the winner, or less. One that the winner replaces does not."""
        if winner.rule and winner.rule.main_value:
            return other.agreement_key == winner.agreement_key
        return not other.contradicts(winner)

    def _losing(self, group: list[CandidateValue], winner: CandidateValue | None) -> LosingValue:
        loser, scores = group[0], self._merged.scores
        signals: Reasons = ()
        if winner and winner.member.correction:
            outcome = "corrected"
        elif not scores[loser].is_plausible:
            outcome, signals = "implausible", scores[loser].objections
        elif winner is None:
            outcome = "withheld"
        else:
            outcome = "outscored" if scores[loser].total < scores[winner].total else "tied"
            signals = _difference(scores[loser].reasons, scores[winner].reasons)
        field = self._merged.field_name(loser, self._domain)
        return LosingValue(field, loser.text(self._domain), loser.quote, self._sources(group), outcome, signals)

    def _sources(self, candidates: list[CandidateValue]) -> tuple[str, ...]:
        members = (candidate.member for candidate in candidates)
        return tuple(dict.fromkeys(source_name(self._ledger, one.source, one.correction) or "" for one in members))

    def _position(self, candidate: CandidateValue) -> tuple[int, str, bool, str]:
        member, property_ = candidate.member, candidate.slot.property
        order = [RDF.type, *(field.path[0] for field in self._domain.views.fields(member.facts.classes(member.node)))]
        index = order.index(property_) if property_ in order else len(order)
        has_no_shortcut = candidate.value not in self._merged.shortcut_parts.values()
        return index, property_.value, has_no_shortcut, candidate.text(self._domain)


def _by_value(candidates: Iterable[CandidateValue]) -> list[list[CandidateValue]]:
    """Group the candidates that give one value for one slot, in their order."""
    groups: dict[tuple[Slot, str], list[CandidateValue]] = defaultdict(list)
    for candidate in candidates:
        groups[candidate.slot, candidate.agreement_key].append(candidate)
    return list(groups.values())


def _difference(reasons: Reasons, others: Reasons) -> Reasons:
    """Return by how much each signal adds more to one score than to another, where that is not nothing."""
    totals: dict[str, float] = defaultdict(float)
    for name, weight in reasons:
        totals[name] += weight
    for name, weight in others:
        totals[name] -= weight
    return tuple((name, round(total, 2)) for name, total in totals.items() if round(total, 2))
