"""What each member offers for each slot of an entity: a value of a property, or a whole part."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from pyoxigraph import NamedNode

from ontoextract.domain.domain import Domain
from ontoextract.domain.graph.identity_rules import IdentityRule
from ontoextract.identity.comparison import normal
from ontoextract.identity.match_profiles import Profile
from ontoextract.identity.node_keys import digest, flattened, key_of
from ontoextract.rdf.facts import Fact, Facts, Value
from ontoextract.rdf.namespaces import RDF

Slot = tuple[NamedNode, str]
"""A property, and what tells this value from its others. Empty where it has room for one."""
Ages = dict[str, tuple[str, bool]]
"""For each slot: when the page came to say this, and whether it was seen to change."""


@dataclass(frozen=True, eq=False)
class Member:
    """One page's record of the entity, or one correction."""

    node: NamedNode
    facts: Facts
    dated: str = ""
    """In UTC and ISO 8601, so that it sorts."""
    profile: Profile | None = None
    is_listed: bool = False
    """It is one entry of a list, and not a page's subject."""
    ages: Ages = field(default_factory=dict)
    entities: Mapping[Value, NamedNode] = field(default_factory=dict)
    """The entity of each record on that page."""
    source: int | None = None
    correction: int | None = None
    removals: frozenset[Slot] = frozenset()


@dataclass(frozen=True, eq=False)
class Offer:
    member: Member
    slot: Slot
    links: list[Fact]
    """From the record. Only its classes come several together."""
    rule: IdentityRule | None
    """That of the part, if the value is one."""

    @property
    def value(self) -> Value:
        return self.links[0].value

    @cached_property
    def facts(self) -> list[Fact]:
        """The links, and all that is said of the part."""
        found, reached = list(self.links), {self.member.node, *self.member.entities}
        for fact in found:
            if fact.value not in reached:
                reached.add(fact.value)
                found += self.member.facts.all_about(fact.value)
        return found

    @cached_property
    def essence(self) -> frozenset[tuple[str, str]]:
        """What it says, apart from wording."""
        if not self.rule:
            return frozenset(("", normal(link.value)) for link in self.links)
        wording = {property_.value for property_ in self.rule.wording}
        return frozenset(pair for pair in flattened(self.member.facts, self.value) if pair[0] not in wording)

    @cached_property
    def gist(self) -> str:
        """Equal where two offers are not in conflict."""
        main = self.values_of(self.rule.main_value) if self.rule else []
        return main[0] if main else digest(*sorted(self.essence))

    @property
    def age(self) -> tuple[str, bool]:
        return self.member.ages.get(digest(*self.slot), (self.member.dated, False))

    @cached_property
    def witness(self) -> Fact:
        """The fact whose evidence speaks for the offer."""
        main = self.rule.main_value if self.rule else None
        return min(self.facts, key=lambda fact: (fact.evidence is None, fact.property != main))

    def values_of(self, property_: NamedNode | None) -> list[str]:
        return [normal(fact.value) for fact in self.member.facts.get(self.value, property_)] if property_ else []


def offers_of(member: Member, domain: Domain) -> Iterator[Offer]:
    """Two parts that one page gives under one key are both kept, unless shared."""
    facts, classes = member.facts, member.facts.classes(member.node)
    for property_, links in facts.about(member.node).items():
        if property_ == RDF.type:
            yield Offer(member, (property_, ""), links, None)
        elif property_ not in domain.shortcuts:
            is_single, uses = domain.identity.is_single_valued(classes, property_), Counter[str]()
            for link in links:
                is_part = facts.describes(link.value) and link.value not in member.entities
                rule = domain.identity.rule_for(facts, link.value) if is_part else None
                plain = member.entities.get(link.value, link.value)
                key = "" if is_single else key_of(facts, link.value, domain) if rule else normal(plain)
                uses[key] += 1
                is_second = uses[key] > 1 and rule and not rule.shared and not is_single
                yield Offer(member, (property_, digest(key, uses[key]) if is_second else key), [link], rule)


def ages_after(before: Member, after: Member, is_new_text: bool, domain: Domain) -> Ages:
    """A value keeps its age while the page goes on saying it, whatever else on the page changes."""
    old = {offer.slot: offer for offer in offers_of(before, domain)}
    ages: Ages = {}
    for offer in offers_of(after, domain):
        if (earlier := old.get(offer.slot)) and (earlier.essence == offer.essence or not is_new_text):
            ages[digest(*offer.slot)] = earlier.age
        elif is_new_text:
            ages[digest(*offer.slot)] = (after.dated, earlier is not None)
    return {slot: age for slot, age in ages.items() if age != (after.dated, False)}
