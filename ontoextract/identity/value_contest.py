"""Rank all the candidate values of an entity: first its plain values, then its parts, which may depend on those."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from ontoextract.domain.domain import Domain
from ontoextract.identity.candidate_values import CandidateValue, Member
from ontoextract.identity.merge_policy import Ranking
from ontoextract.identity.part_groups import (
    choose_main_groups,
    outvoted_parts,
    restate_parts,
    unify_groups,
    unopened_parts,
)
from ontoextract.identity.repeated_values import distinct_candidates
from ontoextract.identity.source_kinds import source_kinds
from ontoextract.identity.value_traits import Contest
from ontoextract.rdf.namespaces import RDF


def rank_values(members: Sequence[Member], domain: Domain) -> Ranking:
    """Return the ranking of the members' candidates. The result does not depend on the members' order."""
    sources = source_kinds(members)
    candidates = list(distinct_candidates(members, sources, domain))
    if sum(not member.correction for member in members) <= 1:
        return Ranking(filters=False).add(Contest(_standing(candidates, members), sources, domain))

    plain = [candidate for candidate in candidates if not _may_move(candidate, domain)]
    ranking = Ranking().add(Contest(_standing(plain, members), sources, domain))
    settled = [winner for winner in ranking.winners if not winner.slot.key]
    parts = [candidate for candidate in candidates if _may_move(candidate, domain)]
    corrected = [part for part in parts if part.member.correction]

    # Corrections take no part in these steps, so that one never moves the parts that it does not name.
    parts = restate_parts(Contest((part for part in parts if not part.member.correction), sources, domain, settled))
    parts = _without_superseded_makeshifts(unify_groups(parts, domain))
    parts = choose_main_groups(parts, Contest(parts, sources, domain, settled))

    # Some signals compare a part with the leader of its slot, and others ask how its page fared in other slots.
    settled += Ranking().add(Contest(parts, sources, domain, settled)).winners
    contest = Contest(parts, sources, domain, settled)
    trial = Ranking().add(contest)
    outvoted, unopened = outvoted_parts(contest, trial), unopened_parts(trial)
    standing = list(_standing([*parts, *corrected], members))
    if standing == parts and not outvoted and not unopened:
        return ranking.include(trial)
    return ranking.add(Contest(standing, sources, domain, settled, outvoted, unopened))


def _may_move(candidate: CandidateValue, domain: Domain) -> bool:
    return bool(candidate.rule and domain.merging.may_move(candidate.rule))


def _standing(candidates: list[CandidateValue], members: Sequence[Member]) -> Iterator[CandidateValue]:
    """Yield the candidates that no later correction has removed."""
    removed_by = {slot: member.correction or 0 for member in members for slot in member.removals}
    for candidate in candidates:
        correction = candidate.member.correction or 0
        is_removed = correction < removed_by.get(candidate.slot, 0)
        # A correction repeats the record's classes so that its rules apply. It sets them only if they have evidence.
        is_repeated_class = correction and candidate.slot.property == RDF.type and not candidate.evidence
        if not is_removed and not is_repeated_class:
            yield candidate


def _without_superseded_makeshifts(candidates: list[CandidateValue]) -> list[CandidateValue]:
    """Drop each part from a `rec:makeshift` extractor whose main value another page gives under another key."""
    regular = defaultdict(list)
    for candidate in candidates:
        if not candidate.is_makeshift:
            regular[candidate.slot.property, candidate.group, candidate.agreement_key].append(candidate)

    def is_superseded(makeshift: CandidateValue) -> bool:
        agreeing = regular[makeshift.slot.property, makeshift.group, makeshift.agreement_key]
        return any(other.member is not makeshift.member and other.slot != makeshift.slot for other in agreeing)

    return [candidate for candidate in candidates if not (candidate.is_makeshift and is_superseded(candidate))]
