"""Merge an entity's members into one description, with the evidence for each value.

Each slot is filled by the candidate that has the best score. A part is taken whole from one member, so that
it never mixes what two pages said.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product

from pyoxigraph import NamedNode

from ontoextract.claims.derived_facts import derive_shortcuts, pick_shortcut_parts
from ontoextract.claims.provenance import Statement
from ontoextract.claims.shacl import check_facts
from ontoextract.claims.validation import Validator, Withheld
from ontoextract.domain.domain import Domain
from ontoextract.identity.candidate_values import CandidateValue, Member, Slot
from ontoextract.identity.merge_policy import ValueScore, best_evidence
from ontoextract.identity.merged_confidence import Assessment, assess_slots
from ontoextract.identity.value_contest import rank_values
from ontoextract.rdf.facts import Fact, Facts, Value
from ontoextract.rdf.namespaces import RDF, SH, local_name


@dataclass(frozen=True)
class MergedEntity:
    """The result of a merge."""

    facts: Facts
    """About the entity and its parts. A part still has the node that it has in the winning claims."""
    slots: dict[Slot, list[CandidateValue]]
    """The candidates for each slot that is filled, with the winner first."""
    shortcut_parts: dict[NamedNode, NamedNode]
    """The part from which each shortcut takes its value."""
    withheld: tuple[Withheld, ...] = ()
    scores: Mapping[CandidateValue, ValueScore] = field(default_factory=dict)
    """The reasons for and against every candidate, those that were left out as implausible included."""
    assessments: Mapping[Slot, Assessment] = field(default_factory=dict)
    """How sure each winner is, if it has evidence."""

    def confidence(self, slot: Slot) -> float | None:
        """Return the probability that the slot's winner is right, or None if it has no evidence."""
        return self.assessments[slot].confidence if slot in self.assessments else None

    def cited_facts(self, entity: NamedNode, iris: Mapping[Value, NamedNode]) -> list[Fact]:
        """Return the evidence to show for the entity's values, as facts about the entity and its parts' `iris`.

        A part has the evidence of the member that it was taken from. A plain value has the best evidence among all the
        members that state exactly that value. Shortcuts are left out: each has the evidence of the value it copies.
        """
        stated = {(fact.property, fact.value) for fact in self.facts.all_about(entity)}
        facts = []
        of_parts: dict[Value, Assessment | None] = {}
        for slot, candidates in self.slots.items():
            winner, assessment = candidates[0], self.assessments.get(slot)
            if winner.rule:
                of_parts |= dict.fromkeys((fact.subject for fact in winner.facts), assessment)
            for candidate in [winner] if winner.rule else candidates:
                for fact in candidate.record_facts:
                    value = candidate.member.entities.get(fact.value, fact.value)
                    if (fact.property, value) in stated:
                        facts.append(_cite(fact, entity, iris.get(value, value), assessment))
        for part, iri in iris.items():
            for fact in self.facts.all_about(part):
                facts.append(_cite(fact, iri, iris.get(fact.value, fact.value), of_parts.get(part)))
        return best_evidence(facts)

    def field_name(self, candidate: CandidateValue, domain: Domain) -> str:
        """Return the key of the JSON record under which a candidate's slot is shown.

        A keyed part that has a main value is named after the shortcut that copies that value. If there is none, the
        part's key follows in brackets.
        """
        rule, facts = candidate.rule, candidate.member.facts
        property_ = candidate.slot.property
        if property_ == RDF.type:
            return "type"
        view = domain.views.fields(facts.classes(candidate.member.node))
        keys = [shown.key for shown in view if shown.path[0] == property_]
        name = keys[0] if len(keys) == 1 else local_name(property_)
        if not rule or not rule.main_value:
            return name

        winning_part = self.slots.get(candidate.slot, [candidate])[0].value
        for shown in view:
            shortcut = shown.path[0]
            if (
                self.shortcut_parts.get(shortcut) == winning_part
                and domain.shortcuts[shortcut].copies == rule.main_value
            ):
                return shown.key
        if not rule.keys:
            return name
        paths = (comparator.path for comparator in rule.keys[0])
        key_facts = [fact for path in paths for fact in candidate.claims.follow(candidate.value, path)]
        key_values = [domain.ontology.plain(fact.value) for fact in key_facts]
        return f"{name} ({', '.join(value for value in key_values if value not in rule.left_out_of_path)})"


def merge_members(entity: NamedNode, members: Sequence[Member], domain: Domain) -> MergedEntity:
    """Return the entity that these members describe. What SHACL rejects in the combination is withheld.

    Where members have a `wording`, the entity and its evidence are the same and are found sooner, but `slots` and
    `scores` lack most of the candidates that only repeat another.
    """
    ranking = rank_values(members, domain)
    slots, winners = ranking.slots, ranking.winners
    withheld: list[Withheld] = []
    if len(members) == 1:  # One page's claims have been validated already.
        facts = _entity_facts(entity, winners)
    else:
        accepted = sorted(_without_duplicate_parts(winners), key=_slot_order)
        facts = _entity_facts(entity, accepted)
        if any(result.severity == "violation" for result in check_facts(facts, domain)):
            accepted = _accept_consistent(entity, [], ranking.strongest_first(accepted), domain, withheld)
            accepted.sort(key=_slot_order)
            validated = Validator(domain).validate(_entity_facts(entity, accepted), [entity])
            facts = validated.facts
            withheld += validated.withheld
            stated = {(fact.property, fact.value) for fact in facts.all_about(entity)}
            accepted = [winner for winner in accepted if _statement(winner) in stated]
        slots = {winner.slot: slots[winner.slot] for winner in sorted(accepted, key=_report_order, reverse=True)}
        facts = _with_gathered(facts, slots.values())
    picks = pick_shortcut_parts(facts, domain)
    shortcut_parts = {shortcut: part for (record, shortcut), part in picks.items() if record == entity}
    assessments = assess_slots(slots, ranking, set(shortcut_parts.values()), domain)
    facts = derive_shortcuts(facts, domain, picks)
    return MergedEntity(facts, slots, shortcut_parts, tuple(withheld), ranking.scores, assessments)


def _with_gathered(facts: Facts, contests: Iterable[list[CandidateValue]]) -> Facts:
    """Add to each winning part what the other pages give for the properties that it `rec:gathers`."""
    gathered: dict[Statement, Fact] = {}
    for winner, *others in contests:
        if not winner.rule or winner.member.correction or not isinstance(winner.value, NamedNode):
            continue
        for property_, other in product(winner.rule.gathers, others):
            stated = {fact.value for fact in facts.get(winner.value, property_)}
            for claim in other.claims.get(other.value, property_):
                if claim.value not in stated:
                    fact = _cite(claim, winner.value, claim.value, None)
                    gathered.setdefault(fact[:3], fact)
    return Facts([*facts, *gathered.values()]) if gathered else facts


def _slot_order(winner: CandidateValue) -> str:
    return str(winner.slot)


def _report_order(winner: CandidateValue) -> tuple[bool, int, str, float, str]:
    """Return a sort key for the slots in `review` and `changes`, which does not move when weights do."""
    is_class = winner.slot.property == RDF.type
    return is_class, winner.member.correction or 0, winner.age.since, winner.strength, str(winner.slot)


def _without_duplicate_parts(winners: list[CandidateValue]) -> list[CandidateValue]:
    """Return the winners without the parts that another page also gives, under a more complete key."""
    parts = [winner for winner in winners if winner.rule and winner.rule.main_value]
    duplicates = {
        part
        for part in parts
        if not part.member.correction
        and any(other.member is not part.member and part.content < other.content for other in parts)
    }
    return [winner for winner in winners if winner not in duplicates]


def _accept_consistent(
    entity: NamedNode,
    accepted: list[CandidateValue],
    pending: list[CandidateValue],
    domain: Domain,
    withheld: list[Withheld],
) -> list[CandidateValue]:
    """Return the accepted winners, followed by those of the pending ones that SHACL allows together with them.

    Of winners that cannot all be true, the later in the list is added to `withheld`. Bisection finds it in few checks.
    """
    violations = [
        result
        for result in check_facts(_entity_facts(entity, [*accepted, *pending]), domain)
        # A value that the entity lacks may be in a slot that is yet to be checked.
        if result.severity == "violation"
        and (result.focus, result.constraint) != (entity, SH.MinCountConstraintComponent)
    ]
    if not violations:
        return [*accepted, *pending]
    if len(pending) == 1:
        facts = _entity_facts(entity, pending)
        withheld.append(Validator(domain).withhold(violations[0], facts.all_about(entity), facts))
        return accepted
    half = len(pending) // 2
    accepted = _accept_consistent(entity, accepted, pending[:half], domain, withheld)
    return _accept_consistent(entity, accepted, pending[half:], domain, withheld)


def _entity_facts(entity: NamedNode, winners: Iterable[CandidateValue]) -> Facts:
    """Return the winners' facts, with each record's node replaced by its entity."""
    facts = []
    for winner in winners:
        record, entities = winner.member.node, winner.member.entities
        for fact in winner.facts:
            subject, property_, value, evidence = fact
            if subject == record or value in entities:
                facts.append(
                    Fact(entity if subject == record else subject, property_, entities.get(value, value), evidence)
                )
            else:
                facts.append(fact)
    return Facts(facts)


def _cite(claim: Fact, subject: NamedNode, value: Value, assessment: Assessment | None) -> Fact:
    """Return a claim about the published nodes, with evidence that names the graph in which the claim is made."""
    evidence = claim.evidence
    if evidence and not evidence.graph:
        evidence = replace(evidence, graph=NamedNode(claim.subject.value.partition("#")[0]))
    if evidence and assessment:
        evidence = replace(evidence, confidence=assessment.confidence_of(evidence), uncalibrated=evidence.strength)
    return Fact(subject, claim.property, value, evidence)


def _statement(winner: CandidateValue) -> tuple[NamedNode, Value]:
    return winner.slot.property, winner.member.entities.get(winner.value, winner.value)
