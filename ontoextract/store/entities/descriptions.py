"""Merging entities, and saving their descriptions: the ledger's copy of the default graph.

An entity's description includes its own parts. A node that entities share, such as a person, has a description of its
own: each entity stores a mention of how it would describe the node, and the fullest mention is published.
"""

from collections.abc import Iterable, Iterator

from pyoxigraph import NamedNode

from ontoextract.claims.derived_facts import describe_concepts, link_concepts
from ontoextract.claims.provenance import relative_turtle
from ontoextract.claims.validation import Withheld
from ontoextract.domain.graph.identity_rules import OPAQUE
from ontoextract.identity.merge import merge_members
from ontoextract.rdf.facts import Fact, Facts, Value, local
from ontoextract.rdf.namespaces import OWL, PROV
from ontoextract.store.db.entity_tables import CONCEPT_SCOPE, MentionRow
from ontoextract.store.entities import history, joins
from ontoextract.store.entities.assessments import assessment_facts
from ontoextract.store.entities.checked_values import CheckedValues
from ontoextract.store.entities.history import Cause
from ontoextract.store.entities.iris import IriMinter, PartIri, assign_part_iris
from ontoextract.store.entities.members import MemberRepository


class EntityWriter:
    """A writer of the entities that one change to the ledger affects. Use it after their records are regrouped."""

    def __init__(self, members: MemberRepository, cause: Cause) -> None:
        self._members = members
        self._ledger = members.ledger
        self._domain = members.domain
        self._cause = cause

    def update_entities(self, entities: Iterable[str]) -> list[Withheld]:
        """Merge and save each entity, and return what validation withheld from them."""
        return [withheld for entity in dict.fromkeys(entities) for withheld in self._update_entity(entity)]

    def update_shared_node(self, path: str) -> None:
        """Save the description of a shared node, or the links under a join key, from the present mentions."""
        ledger = self._ledger
        if joins.is_join_path(path):
            description = _sorted_turtle(joins.joined_facts(ledger, path))
        elif description := ledger.mentions.fullest_description(path):
            identifiers = map(NamedNode, ledger.links.public_identifiers(path))
            description += _sorted_turtle(Fact(local(path), OWL.sameAs, identifier) for identifier in identifiers)
        ledger.entities.save(path, description)

    def _update_entity(self, entity: str) -> tuple[Withheld, ...]:
        """Merge the entity's members again. If it has none, it is removed from the graph."""
        ledger, domain, record = self._ledger, self._domain, local(entity)
        members = self._members.members(entity)
        merged = merge_members(record, members, domain)
        parts = assign_part_iris(ledger, domain, entity, merged)
        iris = {node: local(part.path) for node, part in parts.items()}
        facts = link_concepts(merged.facts, domain)  # The values that corrections gave are not linked yet.

        # Parts from several pages may have been given one IRI. The first of them describes it.
        part_facts: dict[str, list[Fact]] = {}
        description = _with_iris(facts.all_about(record), iris)
        for node, part in parts.items():
            description.append(Fact(iris[node], PROV.wasDerivedFrom, node))
            if part.path not in part_facts:
                part_facts[part.path] = _with_iris(facts.all_about(node), iris)
                if not part.is_shared:
                    description += part_facts[part.path]
        for member in members:
            if member.facts.describes(member.node):  # A correction that only removes values claims nothing.
                description.append(Fact(record, PROV.wasDerivedFrom, member.node))

        description += assessment_facts(record, merged, iris)

        values = history.summarise(entity, merged, parts, domain)
        summary = {slot: value.line for slot, value in values.items()}
        turtle = _sorted_turtle(description)
        cited_facts = CheckedValues(ledger, entity, merged, domain).mark(merged.cited_facts(record, iris), iris)
        if ledger.entities.save(entity, turtle, summary, cited_facts):
            history.record_changes(ledger, entity, turtle, values, self._cause)

        mentions = [_mention(part, part_facts[part.path]) for part in parts.values() if part.is_shared]
        mentions += self._concept_mentions(facts)
        mentions += joins.join_mentions(ledger, domain, entity, merged.facts, parts, members)
        self._replace_mentions(entity, mentions)
        ledger.withheld.replace_for_entity(entity, merged.withheld)
        return merged.withheld

    def _concept_mentions(self, facts: Facts) -> Iterator[MentionRow]:
        """Yield a mention of each concept that the facts use, so that it is published while some entity uses it.

        A concept keeps the IRI that it has in its scheme. Its path only identifies its row in the ledger.
        """
        minter = IriMinter(self._ledger, self._domain.name)
        for concept, description in describe_concepts((fact.value for fact in facts), self._domain).items():
            path = minter.get_or_mint(CONCEPT_SCOPE, concept.value, lambda: f"concept/{OPAQUE}")
            yield MentionRow(path, path, path, _sorted_turtle(description))

    def _replace_mentions(self, entity: str, mentions: list[MentionRow]) -> None:
        """Save the entity's mentions, one for each slot, and update the shared nodes whose mentions changed."""
        table = self._ledger.mentions
        before = table.of_entity(entity)
        after = set({mention.slot: mention for mention in mentions}.values())
        for mention in before - after:
            table.delete(entity, mention.slot)
        for mention in after - before:
            table.add(entity, mention)
        for path in sorted({mention.shared for mention in before ^ after}):
            self.update_shared_node(path)


def _mention(part: PartIri, facts: list[Fact]) -> MentionRow:
    return MentionRow(part.slot, part.minted_path, part.path, _sorted_turtle(facts))


def _with_iris(facts: Iterable[Fact], iris: dict[Value, NamedNode]) -> list[Fact]:
    """Return the facts with the claims' nodes replaced by the IRIs under which they are published."""
    return [
        Fact(iris.get(subject, subject), property_, iris.get(value, value), evidence)
        for subject, property_, value, evidence in facts
    ]


def _sorted_turtle(facts: Iterable[Fact]) -> str:
    """Return the facts as sorted lines of Turtle, so that equal descriptions are equal texts."""
    return "".join(sorted({relative_turtle([fact[:3]]) for fact in facts}))
