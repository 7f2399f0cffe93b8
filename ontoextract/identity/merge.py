"""One entity from its members. A part is taken whole from one of them, so that it never mixes what two pages said."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from pyoxigraph import NamedNode

from ontoextract.claims.derived_facts import derive_shortcuts, pick_shortcut_parts
from ontoextract.claims.shacl import check_facts
from ontoextract.claims.validation import Validator, Withheld
from ontoextract.domain.domain import Domain
from ontoextract.identity.candidate_values import Member, Offer, Slot, offers_of
from ontoextract.identity.merge_policy import Policy
from ontoextract.rdf.facts import Fact, Facts, confidence
from ontoextract.rdf.namespaces import RDF, SH


@dataclass(frozen=True)
class Merged:
    facts: Facts
    """About the entity, and about its parts under the names that they have in the winning claims."""
    slots: dict[Slot, list[Offer]]
    """For each slot that is filled, the winner and then the others."""
    picks: dict[NamedNode, NamedNode]
    """The part from which each shortcut takes its value."""
    withheld: tuple[Withheld, ...] = ()


def merge(entity: NamedNode, members: Sequence[Member], domain: Domain) -> Merged:
    policy = Policy(members)
    slots = {slot: policy.ranked(offers) for slot, offers in _offers(members, domain).items()}
    withheld: list[Withheld] = []
    if len(members) == 1:  # One page's claims have passed the gate already.
        facts = _facts(entity, (offers[0] for offers in slots.values()))
    else:
        winners = _without_repeats([offers[0] for offers in slots.values()])
        winners.sort(key=lambda offer: _precedence(offer, policy), reverse=True)
        admitted = _admit(entity, [], winners, domain, withheld)
        passage = Validator(domain).validate(_facts(entity, sorted(admitted, key=lambda it: str(it.slot))), [entity])
        facts = passage.facts
        withheld += passage.withheld
        slots = {offer.slot: slots[offer.slot] for offer in admitted if _is_in(offer, entity, facts)}
    picks = pick_shortcut_parts(facts, domain)
    own_picks = {shortcut: part for (record, shortcut), part in picks.items() if record == entity}
    return Merged(derive_shortcuts(facts, domain, picks), slots, own_picks, tuple(withheld))


def _offers(members: Sequence[Member], domain: Domain) -> dict[Slot, list[Offer]]:
    offers = [offer for member in members for offer in offers_of(member, domain)]
    removed = {slot: member.correction or 0 for member in members for slot in member.removals}
    by_gist = defaultdict(list)
    for offer in (offer for offer in offers if offer.rule and offer.rule.makeshifts):
        by_gist[offer.slot[0], offer.gist].append(offer)

    def gives_way(offer: Offer) -> bool:
        if not offer.rule or not _is_makeshift(offer):
            return False
        alike = by_gist[offer.slot[0], offer.gist]
        return any(it.member is not offer.member and it.slot != offer.slot and not _is_makeshift(it) for it in alike)

    slots = defaultdict(list)
    for offer in offers:
        is_withdrawn = (offer.member.correction or 0) < removed.get(offer.slot, 0)
        # A correction has the record's classes only to be read by them, unless it gives them evidence.
        is_frame = offer.member.correction and offer.slot[0] == RDF.type and not offer.witness.evidence
        if not is_withdrawn and not is_frame and not gives_way(offer):
            slots[offer.slot].append(offer)
    return slots


def _is_makeshift(offer: Offer) -> bool:
    makeshifts = offer.rule.makeshifts if offer.rule else ()
    return any(fact.evidence and fact.evidence.extractor in makeshifts for fact in offer.facts)


def _without_repeats(winners: list[Offer]) -> list[Offer]:
    """A part that another page gives with a fuller key is no second part."""
    dated = [offer for offer in winners if offer.rule and offer.rule.main_value]
    repeats = {
        offer
        for offer in dated
        for other in dated
        if not offer.member.correction and other.member is not offer.member and offer.essence < other.essence
    }
    return [offer for offer in winners if offer not in repeats]


def _precedence(offer: Offer, policy: Policy) -> tuple[object, ...]:
    member = offer.member
    rank = (member.correction or 0, policy.standing[member], offer.age[0], confidence(offer.witness), str(offer.slot))
    return (offer.slot[0] == RDF.type, *rank)


def _admit(
    entity: NamedNode, admitted: list[Offer], waiting: list[Offer], domain: Domain, withheld: list[Withheld]
) -> list[Offer]:
    """Of offers that are impossible together, the weaker is withheld. Halving finds it in few checks."""
    violations = [
        result
        for result in check_facts(_facts(entity, [*admitted, *waiting]), domain)
        # What the entity lacks may be yet to come.
        if result.severity == "violation"
        and (result.focus, result.constraint) != (entity, SH.MinCountConstraintComponent)
    ]
    if not violations:
        return [*admitted, *waiting]
    if len(waiting) == 1:
        facts = _facts(entity, waiting)
        withheld.append(Validator(domain).withhold(violations[0], facts.all_about(entity), facts))
        return admitted
    half = len(waiting) // 2
    return _admit(entity, _admit(entity, admitted, waiting[:half], domain, withheld), waiting[half:], domain, withheld)


def _facts(entity: NamedNode, offers: Iterable[Offer]) -> Facts:
    return Facts(
        Fact(entity if subject == offer.member.node else subject, name, offer.member.entities.get(value, value), proof)
        for offer in offers
        for subject, name, value, proof in offer.facts
    )


def _is_in(offer: Offer, entity: NamedNode, facts: Facts) -> bool:
    value = offer.member.entities.get(offer.value, offer.value)
    return any(fact.value == value for fact in facts.get(entity, offer.slot[0]))
