"""The merge policy: which candidate value wins a slot, and which quote is cited for it.

docs/merging.md lists the same rules for users, under "Which value wins".
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from enum import IntEnum
from typing import NamedTuple

from ontoextract.claims.provenance import Statement
from ontoextract.common.urls import is_under
from ontoextract.identity.candidate_values import CandidateValue, Member
from ontoextract.identity.match_profiles import MatchProfile
from ontoextract.rdf.facts import Fact
from ontoextract.rdf.namespaces import RDF, REC

_DATE_LENGTH = len("2000-01-01")


class SourceRank(IntEnum):
    """How far a member's source is trusted about the entity. Higher wins."""

    LIST = 0
    THIRD_PARTY = 1
    """A mail, a text, or a page that is known to belong to someone else."""
    WEB_PAGE = 2
    """A page whose owner is unknown."""
    OWN_SITE = 3
    CORRECTION = 4


class _Priority(NamedTuple):
    """The criteria by which the candidates for a slot are ranked, most important first. Greater wins."""

    correction: int
    source_rank: SourceRank
    is_first_hand: bool
    is_current: bool
    """False if a source of the same rank gives this value as one that has been replaced."""
    day: str
    time: str
    agreeing_candidates: int
    confidence: float
    tie_breaker: str


class MergePolicy:
    """The ranking of candidate values for one entity."""

    def __init__(self, members: Sequence[Member]) -> None:
        self._profiles = [member.profile for member in members if member.profile]
        self._home_pages = {home for profile in self._profiles for home in _stated_home_pages(profile)}
        self._source_ranks = {member: self._source_rank(member) for member in members}

    def rank(self, candidates: list[CandidateValue]) -> list[CandidateValue]:
        """Return the candidates for one slot, with the winner first."""
        if len(candidates) == 1:
            return candidates
        support = Counter(candidate.agreement_key for candidate in candidates)
        replaced = {
            (self._source_ranks[candidate.member], value)
            for candidate in candidates
            if candidate.rule
            for value in candidate.part_values(candidate.rule.former_value)
        }
        ranked = sorted(candidates, key=lambda candidate: self._priority(candidate, support, replaced), reverse=True)
        best = ranked[0]
        if best.member.correction:
            return ranked
        # A page that says the same as the best one, and more, takes its place.
        supersets = (candidate for candidate in ranked if candidate.content >= best.content)
        fullest = max(supersets, key=lambda candidate: len(candidate.facts))
        return [fullest, *(candidate for candidate in ranked if candidate is not fullest)]

    def strongest_first(self, winners: Iterable[CandidateValue]) -> list[CandidateValue]:
        """Return the winners of different slots in the order in which they are kept, if SHACL rejects them together."""

        def strength(winner: CandidateValue) -> tuple[bool, int, SourceRank, str, float, str]:
            return (
                winner.slot.property == RDF.type,  # The classes decide which shapes apply to the rest.
                winner.member.correction or 0,
                self._source_ranks[winner.member],
                winner.age.since,
                winner.confidence,
                str(winner.slot),
            )

        return sorted(winners, key=strength, reverse=True)

    def _priority(
        self, candidate: CandidateValue, support: Counter[str], replaced: set[tuple[SourceRank, str]]
    ) -> _Priority:
        member, age = candidate.member, candidate.age
        source_rank, profile = self._source_ranks[member], member.profile
        is_keyed_part = bool(candidate.rule and candidate.slot.key)
        is_mail = source_rank is SourceRank.THIRD_PARTY and profile and not profile.location.locations
        return _Priority(
            correction=member.correction or 0,
            source_rank=source_rank,
            # An auxiliary page's banner only repeats the front page. Its parts, and what it changed, are its own.
            is_first_hand=not profile or profile.is_primary or age.was_revised or is_keyed_part,
            is_current=(source_rank, candidate.agreement_key) not in replaced,
            day=age.since[:_DATE_LENGTH],
            # The files of one site are saved moments apart, so their time of day means nothing.
            time=age.since if age.was_revised or is_mail else "",
            agreeing_candidates=support[candidate.agreement_key],
            confidence=candidate.confidence,
            tie_breaker=member.node.value,
        )

    def _source_rank(self, member: Member) -> SourceRank:
        profile = member.profile
        if not profile:
            return SourceRank.CORRECTION
        if member.is_listed:
            return SourceRank.LIST
        addresses = profile.location.addresses
        if any(is_under(address, home) for address in addresses for home in self._home_pages):
            return SourceRank.OWN_SITE
        if any(profile.shares_site(other) for other in self._profiles):
            return SourceRank.OWN_SITE
        is_on_other_host = addresses and self._home_pages and _hosts(addresses).isdisjoint(_hosts(self._home_pages))
        if profile.location.is_web_page and not is_on_other_host:
            return SourceRank.WEB_PAGE
        return SourceRank.THIRD_PARTY


def best_evidence(facts: Iterable[Fact]) -> list[Fact]:
    """Return each statement that has evidence once, with the most confident evidence that is given for it."""
    best: dict[Statement, tuple[tuple[float, str], Fact]] = {}
    for fact in facts:
        if fact.evidence:
            # Rounded as in a source's graph, so that claims give the same choice before and after they are saved.
            merit = (round(fact.evidence.confidence, 3), fact.evidence.quote)
            if fact[:3] not in best or merit > best[fact[:3]][0]:
                best[fact[:3]] = (merit, fact)
    return [fact for _, fact in best.values()]


def _stated_home_pages(profile: MatchProfile) -> set[str]:
    """Return the addresses that a record gives for its entity, other than those of its own page."""
    comparators = [comparator for comparator in profile.rule.comparators if comparator.method == REC.Address]
    addresses = {address for comparator in comparators for address in profile.values_of(comparator)}
    return addresses - set(profile.location.addresses)


def _hosts(locations: Iterable[str]) -> set[str]:
    return {location.partition("/")[0] for location in locations}
