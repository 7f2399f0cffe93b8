"""Merging entities, and saving their descriptions: the ledger's copy of the default graph.

An entity's description includes its own parts. A node that entities share, such as a person, has a description of its
own: each entity stores a mention of how it would describe the node, and the fullest mention is published.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from pyoxigraph import NamedNode

from ontoextract.claims.derived_facts import constructed_facts, describe_concepts, link_concepts
from ontoextract.claims.provenance import sorted_turtle
from ontoextract.claims.validation import Withheld
from ontoextract.domain.graph.identity_rules import OPAQUE
from ontoextract.domain.graph.naming_rules import NamingRule
from ontoextract.identity.candidate_values import Member
from ontoextract.identity.merge import MergedEntity, merge_members
from ontoextract.identity.name_variants import blocking_keys, names_of
from ontoextract.rdf.facts import Fact, Facts, Value, local
from ontoextract.rdf.namespaces import PROV
from ontoextract.store.db.entity_tables import CONCEPT_SCOPE, MentionRow
from ontoextract.store.entities import history, joins, named_nodes
from ontoextract.store.entities.assessments import assessment_facts
from ontoextract.store.entities.checked_values import CheckedValues
from ontoextract.store.entities.history import Cause
from ontoextract.store.entities.iris import IriMinter, PartIri, assign_named_part_iris, assign_part_iris
from ontoextract.store.entities.members import MemberRepository
from ontoextract.store.entities.places import locate_places
from ontoextract.store.entities.redirects import redirect_to_oldest
from ontoextract.store.entities.shared_nodes import save_shared_nodes
from ontoextract.store.entities.variants import regroup_variants


class _Merge(NamedTuple):
    members: list[Member]
    merged: MergedEntity
    stated: Facts
    """The entity's facts before its places were looked up."""


class EntityWriter:
    """A writer of the entities that one change to the ledger affects. Use it after their records are regrouped."""

    def __init__(self, members: MemberRepository, cause: Cause) -> None:
        self.members = members
        self._ledger = members.ledger
        self._domain = members.domain
        self._cause = cause
        self._prepared: dict[str, _Merge] = {}
        """The entities that `prepare_entities` has merged, until they are saved."""
        self._pending: dict[str, Cause] = {}
        """The entities that must be saved, each with the cause."""
        self._unsettled: dict[str, Cause] = {}
        """The shared nodes whose variants must be grouped again, each with the cause."""
        self._changed_nodes: set[str] = set()
        """The shared nodes and join keys that must be saved."""
        self._saved_spellings: set[tuple[str, ...]] = set()

    def update_entities(self, entities: Iterable[str]) -> list[Withheld]:
        """Merge and save each entity, and return what validation withheld."""
        withheld = self.prepare_entities(dict.fromkeys(entities, self._cause))
        self.finish()
        return [violation for violations in withheld.values() for violation in violations]

    def prepare_entities(self, causes: Mapping[str, Cause]) -> dict[str, tuple[Withheld, ...]]:
        """Merge the entities and save their spellings, and return what validation withheld. `finish` must follow."""
        self._pending |= causes
        for entity in causes:
            self._prepared[entity] = self._merge(entity)
            self._announce_spellings(entity, self._prepared[entity].merged.facts)
        return {entity: self._prepared[entity].merged.withheld for entity in causes}

    def update_redirects(self, paths: Iterable[str], renamed: Iterable[str] = ()) -> None:
        """Update redirects and descriptions after these shared nodes were joined to others, or parted from them.

        The `renamed` nodes are described again too.
        """
        self._redirect(paths, self._cause)
        self._changed_nodes.update(map(self._ledger.iris.follow, renamed))
        self.finish()

    def finish(self) -> None:
        """Save the entities that are pending, those that this affects in turn, and then each shared node once."""
        while self._pending:
            pending, self._pending = self._pending, {}
            for entity, cause in pending.items():
                merge = self._prepared.pop(entity) if entity in self._prepared else self._merge_uncached(entity)
                self._save_entity(entity, merge, cause)
            self._settle_variants()
        save_shared_nodes(self._ledger, self._domain, sorted(self._changed_nodes))
        self._changed_nodes.clear()

    def _settle_variants(self) -> None:
        """Group the variants around the unsettled nodes again: once for all the nodes that are connected."""
        while self._unsettled:
            path, cause = self._unsettled.popitem()
            rows = self._ledger.variants.connected(path)
            for row in rows:
                self._unsettled.pop(row.path, None)
            if regrouped := regroup_variants(self._ledger, rows, self._domain.identity.by_class.values()):
                self._redirect(regrouped, cause)

    def _redirect(self, paths: Iterable[str], cause: Cause) -> None:
        affected = redirect_to_oldest(self._ledger, paths)
        mentions = self._ledger.mentions
        for path in affected:
            for entity in mentions.entities_with_stale_redirect(path):
                self._pending.setdefault(entity, cause)
        self._changed_nodes.update(affected)

    def _merge(self, entity: str) -> _Merge:
        members, domain = self.members.members(entity, with_wordings=True), self._domain
        stated = named_nodes.with_written_names(merge_members(local(entity), members, domain), domain)
        return _Merge(members, replace(stated, facts=locate_places(stated.facts, domain)), stated.facts)

    def _merge_uncached(self, entity: str) -> _Merge:
        self.members.clear_cache()  # A register may join the organisations of most entities.
        return self._merge(entity)

    def _announce_spellings(self, entity: str, facts: Facts) -> None:
        """Save the spellings of an entity's named parts, and mention the new ones, so that they can be grouped."""
        for node, part in assign_named_part_iris(self._ledger, self._domain, entity, facts).items():
            if part.is_shared and self._save_spelling(part, node, facts):
                self._ledger.mentions.add_if_missing(entity, MentionRow(part.slot, part.minted_path, part.path, ""))

    def _save_spelling(self, part: PartIri, node: Value, facts: Facts) -> NamingRule | None:
        """Save a part's spelling and return its rule, if the part is named by all its spellings together."""
        rule = self._domain.identity.rule_for(facts, node)
        if not rule.naming or not rule.class_ or part.is_split:
            return None
        row = (part.minted_path, rule.class_.value, *named_nodes.read_spelling(rule.naming, facts, node))
        if row not in self._saved_spellings:
            self._saved_spellings.add(row)
            self._ledger.spellings.add(*row)
        return rule.naming

    def _save_entity(self, entity: str, merge: _Merge, cause: Cause) -> None:
        """Save an entity's description and mentions. If it has no members, it is removed from the graph."""
        ledger, domain, record = self._ledger, self._domain, local(entity)
        members, merged, stated = merge
        parts = assign_part_iris(ledger, domain, entity, merged, stated)
        self._register_variants(merged.facts, parts, cause)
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
            # A correction that only removes values claims nothing.
            if member.wording or member.facts.describes(member.node):
                description.append(Fact(record, PROV.wasDerivedFrom, member.node))

        description += _with_iris(constructed_facts(facts, domain), iris)
        description += assessment_facts(record, merged, iris)

        values = history.summarise(entity, merged, parts, domain)
        summary = {slot: value.line for slot, value in values.items()}
        turtle = sorted_turtle(description)
        cited_facts = CheckedValues(ledger, entity, merged, domain).mark(merged.cited_facts(record, iris), iris)
        if ledger.entities.save(entity, turtle, summary, cited_facts):
            history.record_changes(ledger, entity, turtle, values, cause)

        mentions = [
            self._mention(part, node, facts, part_facts[part.path]) for node, part in parts.items() if part.is_shared
        ]
        mentions += self._concept_mentions(facts)
        mentions += joins.join_mentions(ledger, domain, entity, merged.facts, parts, members)
        self._replace_mentions(entity, mentions, cause)
        for node, part in parts.items():
            if part.is_shared and domain.identity.rule_for(facts, node).location:
                self._changed_nodes.add(part.path)  # The gazetteer may know more, though the mention is the same.
        ledger.withheld.replace_for_entity(entity, merged.withheld)

    def _register_variants(self, facts: Facts, parts: dict[Value, PartIri], cause: Cause) -> None:
        """Store the names of the parts that may have variants. One that a user has split off stays apart."""
        for node, part in parts.items():
            rule = self._domain.identity.rule_for(facts, node)
            if rule.variants and part.is_shared:
                names = names_of(facts, node, rule)
                blocks = [part.minted_path] if part.is_split else blocking_keys(names, rule)
                self._ledger.variants.add(part.minted_path, blocks, names)
                self._unsettled[part.minted_path] = cause

    def _mention(self, part: PartIri, node: Value, facts: Facts, description: list[Fact]) -> MentionRow:
        """Return the mention of a shared part. A spelling is saved apart, since all of them together name the node."""
        if naming := self._save_spelling(part, node, facts):
            description = [fact for fact in description if fact.property not in (naming.name, naming.country)]
        return MentionRow(part.slot, part.minted_path, part.path, sorted_turtle(description))

    def _concept_mentions(self, facts: Facts) -> Iterator[MentionRow]:
        """Yield a mention of each concept that the facts use, so that it is published while some entity uses it.

        A concept keeps the IRI that it has in its scheme. Its path only identifies its row in the ledger.
        """
        minter = IriMinter(self._ledger, self._domain.name)
        for concept, description in describe_concepts((fact.value for fact in facts), self._domain).items():
            path = minter.get_or_mint(CONCEPT_SCOPE, concept.value, lambda: f"concept/{OPAQUE}")
            yield MentionRow(path, path, path, sorted_turtle(description))

    def _replace_mentions(self, entity: str, mentions: list[MentionRow], cause: Cause) -> None:
        """Save the entity's mentions, one for each slot, and note the shared nodes whose mentions changed."""
        table = self._ledger.mentions
        before = table.of_entity(entity)
        after = set({mention.slot: mention for mention in mentions}.values())
        for mention in before - after:
            table.delete(entity, mention.slot)
        for path in sorted({mention.own for mention in before} - {mention.own for mention in after}):
            self._unsettled[path] = cause
            if self._ledger.spellings.has(path):
                self._ledger.spellings.set_due(True)
        for mention in after - before:
            table.add(entity, mention)
        self._changed_nodes.update(mention.shared for mention in before ^ after)


def _with_iris(facts: Iterable[Fact], iris: dict[Value, NamedNode]) -> list[Fact]:
    """Return the facts with the claims' nodes replaced by the IRIs under which they are published."""
    return [
        Fact(iris.get(subject, subject), property_, iris.get(value, value), evidence)
        for subject, property_, value, evidence in facts
    ]
