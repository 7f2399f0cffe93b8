"""One entity from the records that describe it.

Where a property has room for one value, a page of the entity's own beats a list, then the later page wins, then the
more confident value. A part is taken whole from one page, so that it never mixes what two pages said.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from pyoxigraph import NamedNode

from ontoextract.graph.facts import Fact, Facts, Value, confidence
from ontoextract.graph.gate import Withheld
from ontoextract.identity.keys import complete_keys, content_key, digest
from ontoextract.identity.rules import Rules
from ontoextract.vocabulary import RDF, WEB

FOUNDING_KINDS = (WEB.List, WEB.Content)
"""The kinds of page whose records are entities, weakest first. Any other page's records stay claims."""


@dataclass(frozen=True)
class Member:
    """One page's record of the entity."""

    node: NamedNode
    facts: Facts
    kind: NamedNode
    dated: str
    """In UTC and ISO 8601, so that it sorts."""
    entities: Mapping[Value, NamedNode]
    """The entity of each record on that page."""


@dataclass(frozen=True)
class Part:
    key: str
    shared: bool


@dataclass(frozen=True)
class Merged:
    facts: Facts
    """About the entity, and about its parts under the names that they have in the winning claims."""
    parts: dict[NamedNode, Part]
    withheld: tuple[Withheld, ...]


_Rank = tuple[int, str, float, str]


def merge(entity: NamedNode, members: Sequence[Member], rules: Rules) -> Merged:
    model = rules.model
    found = [(member, dict(_parts(member, rules))) for member in members]
    offers = [
        (_rank(member, member.facts.all_about(node)), member, node, part)
        for member, parts in found
        for node, part in parts.items()
    ]
    winners = {part: (member, node) for _, member, node, part in sorted(offers, key=lambda offer: offer[0])}
    names: dict[Value, NamedNode] = {node: winners[part][1] for _, parts in found for node, part in parts.items()}

    def renamed(member: Member, fact: Fact) -> Fact:
        subject = entity if fact.subject == member.node else fact.subject
        value = names.get(fact.value) or member.entities.get(fact.value) or fact.value
        return Fact(subject, fact.property, value, fact.evidence)

    chosen = [renamed(member, fact) for member, fact in _winning_values(members, rules)]
    chosen += [renamed(member, fact) for member, node in winners.values() for fact in member.facts.all_about(node)]
    facts = Facts(chosen).reached_from([entity])
    withheld: tuple[Withheld, ...] = ()
    if len(members) > 1:  # One page's claims have passed the gate already.
        passage = model.gate.admit(facts, [entity])
        facts, withheld = passage.facts, passage.withheld
    parts = {node: part for part, (_, node) in winners.items() if facts.describes(node)}
    return Merged(model.shortcuts.derive(facts), parts, withheld)


def _winning_values(members: Sequence[Member], rules: Rules) -> Iterator[tuple[Member, Fact]]:
    ontology = rules.model.ontology
    classes = [class_ for member in members for class_ in member.facts.classes(member.node)]
    properties = dict.fromkeys(name for member in members for name in member.facts.about(member.node))
    for property_ in (name for name in properties if name not in rules.model.shortcuts.properties):
        offers = [(member, facts) for member in members if (facts := member.facts.get(member.node, property_))]
        offers.sort(key=lambda offer: _rank(*offer), reverse=True)
        if property_ == RDF.type:
            # A page that knows only the general class does not contradict one that knows more.
            general = {parent for class_ in classes for parent in ontology.superclasses(class_)}
            offers.sort(key=lambda offer: all(fact.value in general for fact in offer[1]))
        if property_ == RDF.type or rules.is_single_valued(classes, property_):
            del offers[1:]
        yield from ((member, fact) for member, facts in offers for fact in facts)


def _rank(member: Member, facts: list[Fact]) -> _Rank:
    """The name of the claim settles a tie, so that the order in which pages came never matters."""
    own_and_parts = [*facts, *(inner for fact in facts for inner in member.facts.all_about(fact.value))]
    return FOUNDING_KINDS.index(member.kind), member.dated, max(map(confidence, own_and_parts)), facts[0].subject.value


def _parts(member: Member, rules: Rules) -> Iterator[tuple[NamedNode, Part]]:
    """The parts of a record, at any depth. Two that one page gives under one key are both kept, unless shared."""
    facts = member.facts
    reached, seen = [member.node], {member.node}
    uses: Counter[str] = Counter()
    for holder in reached:
        for node in (fact.value for fact in facts.all_about(holder)):
            if not isinstance(node, NamedNode) or node in seen or node in member.entities or not facts.describes(node):
                continue
            reached.append(node)
            seen.add(node)
            keys = complete_keys(facts, node, rules)
            if keys and rules.of(facts, node).shared:
                yield node, Part(keys[0], shared=True)
                continue
            key = keys[0] if keys else content_key(facts, node)
            uses[key] += 1
            yield node, Part(key if uses[key] == 1 else digest(key, uses[key]), shared=False)
