"""The ledger's copy of the default graph: the description of each entity, made from its members' claims."""

from collections.abc import Iterable

from pyoxigraph import NamedNode

from ontoextract.claims.derived_facts import describe_concepts, link_concepts
from ontoextract.claims.provenance import relative_turtle
from ontoextract.domain.graph.identity_rules import OPAQUE
from ontoextract.identity.merge import merge
from ontoextract.rdf.facts import Fact, Facts, local
from ontoextract.rdf.namespaces import OWL, PROV
from ontoextract.store.db.entity_tables import CONCEPT_SCOPE, JOIN_SCOPE, MentionRow
from ontoextract.store.entities import history, joins
from ontoextract.store.entities.history import Cause
from ontoextract.store.entities.iris import Iris
from ontoextract.store.entities.naming import Name, Naming
from ontoextract.store.entities.roster import Roster


class Entities:
    """Serves one change to the ledger, after its records have been regrouped."""

    def __init__(self, roster: Roster, cause: Cause) -> None:
        self._roster = roster
        self._ledger = roster.ledger
        self._cause = cause

    def describe_all(self, entities: Iterable[str]) -> list[str]:
        """Returns what the gate said."""
        return [message for entity in dict.fromkeys(entities) for message in self._describe(entity)]

    def describe_shared(self, path: str) -> None:
        ledger = self._ledger
        if path.startswith(f"{JOIN_SCOPE}/"):
            self._ledger.entities.save(path, _turtle(joins.joined(ledger, path)))
            return
        description = ledger.mentions.fullest_description(path)
        identifiers = ledger.links.public_identifiers(path)
        links = (Fact(local(path), OWL.sameAs, NamedNode(identifier)) for identifier in identifiers)
        self._ledger.entities.save(path, description and description + _turtle(links))

    def _describe(self, entity: str) -> list[str]:
        """Merge the entity's members anew. With none, it leaves the graph."""
        members = self._roster.members(entity)
        merged = merge(local(entity), members, self._roster.domain)
        names = Naming(self._roster, entity, merged).names
        iris = {node: local(name.path) for node, name in names.items()}
        # Several pages' nodes may have become one. The first speaks for it.
        firsts = {name.path: node for node, name in reversed(names.items())}
        linked = link_concepts(merged.facts, self._roster.domain)  # What a correction gave has no links yet.
        described = {
            node: [Fact(iris[node], it.property, iris.get(it.value, it.value)) for it in linked.all_about(node)]
            for node in firsts.values()
        }
        own = [it._replace(value=iris.get(it.value, it.value)) for it in linked.all_about(local(entity))]
        own += [Fact(local(entity), PROV.wasDerivedFrom, it.node) for it in members if it.facts.describes(it.node)]
        own += [Fact(iri, PROV.wasDerivedFrom, node) for node, iri in iris.items()]
        own += [fact for node, facts in described.items() if not names[node].is_shared for fact in facts]

        summary = history.summarise(entity, merged, names, self._roster.domain)
        if self._ledger.entities.save(entity, _turtle(own), history.stored_summary(summary)):
            history.note_changes(self._ledger, entity, summary, self._cause)
        shared = {name: described[firsts[name.path]] for name in names.values() if name.is_shared}
        texts = {name: _turtle(facts) for name, facts in (shared | self._concepts(linked)).items()}
        paths = {local(entity): entity, **{node: name.path for node, name in names.items()}}
        self._mention(entity, texts | dict(joins.entries(self._roster, merged.facts, paths, members)))
        self._ledger.withheld.replace_for_entity(entity, merged.withheld)
        return list(dict.fromkeys(withheld.message for withheld in merged.withheld))

    def _concepts(self, facts: Facts) -> dict[Name, list[Fact]]:
        """A concept is published while some record uses it. It keeps its scheme's IRI: the path only files it."""
        iris, found = Iris(self._ledger, self._roster.domain_name), {}
        for concept, description in describe_concepts((it.value for it in facts), self._roster.domain).items():
            path = iris.get(CONCEPT_SCOPE, concept.value, lambda: f"concept/{OPAQUE}")
            found[Name(path, path, path, is_shared=True)] = description
        return found

    def _mention(self, entity: str, shared: dict[Name, str]) -> None:
        ledger = self._ledger
        before = ledger.mentions.of_entity(entity)
        by_slot = {name.slot: MentionRow(name.slot, name.own, name.path, text) for name, text in shared.items()}
        after = set(by_slot.values())
        for mention in before - after:
            ledger.mentions.delete(entity, mention.slot)
        for mention in after - before:
            ledger.mentions.add(entity, mention)
        for path in sorted({mention.shared for mention in before ^ after}):
            self.describe_shared(path)


def _turtle(facts: Iterable[Fact]) -> str:
    """Sorted, so that equal descriptions are equal texts."""
    return "".join(sorted({relative_turtle([fact[:3]]) for fact in facts}))
