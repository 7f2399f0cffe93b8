"""The input of a merge: an entity's members, and the candidate values that each gives for the entity's slots."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from pyoxigraph import Literal, NamedNode

from ontoextract.domain.domain import Domain
from ontoextract.domain.graph.identity_rules import (
    IdentityRule,
)
from ontoextract.domain.graph.merge_rules import GroupRule
from ontoextract.identity.comparison import normalise
from ontoextract.identity.match_profiles import MatchProfile
from ontoextract.identity.node_keys import digest, leaf_values, node_key
from ontoextract.rdf.facts import Evidence, Fact, Facts, Value
from ontoextract.rdf.namespaces import RDF, local_name


class Slot(NamedTuple):
    """A place for one value in an entity. Candidates compete only within a slot."""

    property: NamedNode
    key: str = ""
    """What tells this value from the property's other values. Empty for a single-valued property."""


class ValueAge(NamedTuple):
    """Since when a page has stated a value."""

    since: str
    was_revised: bool = False
    """Whether the page was seen to state another value before."""


Ages = dict[str, ValueAge]
"""By the digest of the slot. A value that is not listed is as old as its member, and was not revised."""


@dataclass(frozen=True, eq=False)
class Member:
    """One page's record of an entity, or one correction of it."""

    node: NamedNode
    claims: Facts | Callable[[], Facts]
    """All the claims of the page or the correction, or a function that loads them."""
    dated: str = ""
    """When the page said this: ISO 8601 in UTC, so that it sorts."""
    profile: MatchProfile | None = None
    """None for a correction."""
    is_listed: bool = False
    """Whether the record is one entry of a list, and not the subject of its page."""
    ages: Ages = field(default_factory=dict)
    entities: Mapping[Value, NamedNode] = field(default_factory=dict)
    """The entity of each record on the same page."""
    source: int | None = None
    correction: int | None = None
    """The correction's number. A later correction has a higher one."""
    removals: frozenset[Slot] = frozenset()
    """The slots that the correction empties."""
    is_front_page: bool = False
    """Whether the page is the front page of the entity's site."""
    wording: tuple[str, ...] = ()
    """Digests of what the record says, if the merge is to skip what it only repeats. See `repeated_values`."""

    @cached_property
    def facts(self) -> Facts:
        return self.claims if isinstance(self.claims, Facts) else self.claims()

    @cached_property
    def classes(self) -> tuple[Value, ...]:
        return tuple(self.facts.classes(self.node))


class Move(NamedTuple):
    """How the merge has restated a part, which may have put it in another slot than its page did."""

    claims: Facts
    """The facts about the part as they now are."""
    page_slot: Slot
    reasons: tuple[str, ...]
    """The name of each step that changed it."""


@dataclass(frozen=True, eq=False)
class CandidateValue:
    """What one member says for one slot: a plain value, a whole part, or the record's classes."""

    member: Member
    slot: Slot
    record_facts: list[Fact]
    """The facts about the record itself. There is exactly one, except for the classes."""
    rule: IdentityRule | None
    """The identity rule of the part, if the value is a part."""
    hints: frozenset[NamedNode] = frozenset()
    """The domain's hint properties, which are no part of the value."""
    group_rule: GroupRule | None = None
    """How parts of its class form groups, if they do."""
    copies: int = 1
    """How many members' equal candidates it stands for, its own included."""
    move: Move | None = None

    @property
    def claims(self) -> Facts:
        """The graph in which the value is described, with its hints."""
        return self.move.claims if self.move else self.member.facts

    @property
    def value(self) -> Value:
        return self.record_facts[0].value

    @cached_property
    def facts(self) -> list[Fact]:
        """The facts about the record, followed by all that is said about the part and about its own parts."""
        facts, claims = list(self.record_facts), self.claims
        visited = {self.member.node, *self.member.entities}
        for fact in facts:  # The list grows as the loop runs: a breadth-first walk.
            if (inner := claims.about(fact.value)) and fact.value not in visited:
                visited.add(fact.value)
                for property_, group in inner.items():
                    if property_ not in self.hints:
                        facts += group
        return facts

    @cached_property
    def content(self) -> frozenset[tuple[str, str]]:
        """The normalised values with their property paths, without those of `rec:wording` and `rec:gathers`."""
        if not self.rule:
            return frozenset(("", normalise(fact.value)) for fact in self.record_facts)
        wording = {property_.value for property_ in (*self.rule.wording, *self.rule.gathers)}
        leaves = leaf_values(Facts(self.facts), self.value)
        return frozenset((path, value) for path, value in leaves if path not in wording)

    @cached_property
    def agreement_key(self) -> str:
        """A text that is equal for candidates that agree: the part's main value, or else a digest of the content."""
        main_values = self.part_values(self.rule.main_value) if self.rule else []
        return main_values[0] if main_values else digest(*sorted(self.content))

    @cached_property
    def main_text(self) -> str:
        """The part's main value, or else the value itself."""
        main_values = self.part_values(self.rule.main_value) if self.rule else []
        return main_values[0] if main_values else self.value.value

    @property
    def former_values(self) -> list[str]:
        """The main values that the part says it replaces."""
        return self.part_values(self.rule.former_value) if self.rule else []

    @cached_property
    def group(self) -> str:
        """The key of the part's group, or "" if it is in none."""
        return min(self.part_values(self.group_rule.key), default="") if self.group_rule else ""

    @cached_property
    def step(self) -> str:
        """Which step of its group the part is, or "" if it is none."""
        return min(self.part_values(self.group_rule.step), default="") if self.group_rule else ""

    @property
    def is_in_main_group(self) -> bool:
        return bool(self.group_rule and self.group == normalise(self.group_rule.main))

    @cached_property
    def is_opener(self) -> bool:
        """Whether the part is a step with which its group starts."""
        return bool(self.group_rule and self.group_rule.opener.matches(self.claims, self.value))

    @cached_property
    def is_makeshift(self) -> bool:
        makeshifts = self.rule.makeshifts if self.rule else ()
        return any(fact.evidence and fact.evidence.extractor in makeshifts for fact in self.facts)

    @property
    def _page_slot(self) -> Slot:
        return self.move.page_slot if self.move else self.slot

    @cached_property
    def age(self) -> ValueAge:
        ages = self.member.ages
        return (ages.get(digest(*self._page_slot)) if ages else None) or ValueAge(self.member.dated)

    @cached_property
    def evidence(self) -> Evidence | None:
        """The evidence that stands for the whole candidate: that of the main value, or else the first there is."""
        main_property = self.rule.main_value if self.rule else None
        return min(self.facts, key=lambda fact: (fact.evidence is None, fact.property != main_property)).evidence

    @property
    def confidence(self) -> float:
        return self.evidence.confidence if self.evidence else 0.0

    @property
    def strength(self) -> float:
        return self.evidence.strength if self.evidence else 0.0

    @property
    def quote(self) -> str:
        return self.evidence.quote if self.evidence else ""

    def contradicts(self, winner: "CandidateValue") -> bool:
        """Return whether the value conflicts with the winner: one that says less, or was replaced, does not."""
        rule = winner.rule
        if rule and rule.main_value:
            return self.agreement_key not in (winner.agreement_key, *winner.former_values)
        property_, key = winner.slot
        if key or self.content <= winner.content or (rule and rule.wording):
            return False
        ours, theirs = winner.member.profile, self.member.profile
        if not ours or not theirs:
            return True
        comparators = ours.rule.spelling_comparators.get(property_)
        return not comparators or ours.is_vetoed(theirs, [comparators])

    def restated(self, changes: list[Fact], reason: str, domain: Domain) -> "CandidateValue":
        """Return the part with some of its values replaced, in the slot that its key then gives it."""
        changed = {(fact.subject, fact.property) for fact in changes}
        kept = (fact for fact in self.claims.reached_from([self.value]) if fact[:2] not in changed)
        claims = Facts([*kept, *changes])
        key = node_key(claims, self.value, domain) if self.slot.key else ""
        reasons = (*(self.move.reasons if self.move else ()), reason)
        return replace(self, slot=Slot(self.slot.property, key), move=Move(claims, self._page_slot, reasons))

    def part_values(self, property_: NamedNode | None) -> list[str]:
        """Return the normalised values that the part has for a property."""
        if not property_:
            return []
        return [normalise(fact.value) for fact in self.claims.get(self.value, property_)]

    def text(self, domain: Domain) -> str:
        """Return the value as one line of text, for `changes` and `review`."""
        ontology = domain.ontology
        if self.slot.property == RDF.type:
            class_ = ontology.most_specific(fact.value for fact in self.record_facts) or self.value
            return local_name(class_.value)
        if not self.rule:
            return ontology.plain(self.value)
        facts = self.claims
        shown = [fact for comparator in self.rule.summary for fact in facts.follow(self.value, comparator.path)]
        if not shown:
            shown = [fact for fact in self.facts if isinstance(fact.value, Literal)]
        separator = " " if self.rule.main_value else ", "
        return separator.join(ontology.plain(fact.value) for fact in shown)


def candidate_values(
    member: Member, domain: Domain, copies: Mapping[Fact, int] | None = None
) -> Iterator[CandidateValue]:
    """Yield the member's candidate values: all of them, or those whose facts have a number of `copies`."""
    for property_, stated in stated_properties(member, domain):
        facts = stated if copies is None else [fact for fact in stated if fact in copies]
        if not facts:
            continue
        if property_ == RDF.type:
            yield CandidateValue(member, Slot(property_), facts, None, copies=copies[facts[0]] if copies else 1)
        else:
            yield from _property_candidates(member, property_, facts, domain, copies)


def stated_properties(member: Member, domain: Domain) -> list[tuple[NamedNode, list[Fact]]]:
    """Return the facts about a record, by property, without the hints and the shortcuts, which are not merged."""
    shortcuts, hints = domain.shortcuts, domain.ontology.hints
    return [
        pair for pair in member.facts.about(member.node).items() if pair[0] not in shortcuts and pair[0] not in hints
    ]


def part_rule(member: Member, value: Value, domain: Domain) -> IdentityRule | None:
    """Return the identity rule of a value, or None if it is no part."""
    is_part = member.facts.describes(value) and value not in member.entities
    return domain.identity.rule_for(member.facts, value) if is_part else None


def _property_candidates(
    member: Member, property_: NamedNode, facts: list[Fact], domain: Domain, copies: Mapping[Fact, int] | None
) -> Iterator[CandidateValue]:
    is_single_valued = domain.identity.is_single_valued(member.facts.classes(member.node), property_)
    key_counts: dict[str, int] = {}
    for fact in facts:
        rule = part_rule(member, fact.value, domain)
        if is_single_valued:
            key = ""
        elif rule:
            key = node_key(member.facts, fact.value, domain)
            key_counts[key] = key_counts.get(key, 0) + 1
            if key_counts[key] > 1 and not rule.shared:
                # Two parts that one page gives under the same key are both kept, each in a slot of its own.
                key = digest(key, key_counts[key])
        else:
            key = normalise(member.entities.get(fact.value, fact.value))
        group_rule = domain.merging.groups.get(rule.class_) if rule else None
        count = copies[fact] if copies else 1
        yield CandidateValue(member, Slot(property_, key), [fact], rule, domain.ontology.hints, group_rule, count)


def updated_ages(before: Member, after: Member, is_new_text: bool, domain: Domain) -> Ages:
    """Return the ages of a record's values after its page was read again.

    A value keeps its age for as long as the page states it, whatever else on the page changes.
    """
    old_candidates = {candidate.slot: candidate for candidate in candidate_values(before, domain)}
    ages: Ages = {}
    for candidate in candidate_values(after, domain):
        old = old_candidates.get(candidate.slot)
        if old and (old.content == candidate.content or not is_new_text):
            ages[digest(*candidate.slot)] = old.age
        elif is_new_text:
            ages[digest(*candidate.slot)] = ValueAge(after.dated, was_revised=old is not None)
    return {slot: age for slot, age in ages.items() if age != ValueAge(after.dated)}
