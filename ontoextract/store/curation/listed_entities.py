"""Entities that a user's list names: the list gives each its IRI, and values that outrank those of its pages.

The values are kept as a correction with the action `list`, so they have a graph and evidence as any correction has.
"""

from collections.abc import Collection, Iterable
from typing import TypeVar

from pyoxigraph import Literal, NamedNode

from ontoextract.identity.node_keys import declared_key, digest, propose_path
from ontoextract.rdf.facts import Evidence, Fact, Facts, Value, local, path_of
from ontoextract.rdf.namespaces import PROV, RDF, WEB, XSD, Namespace
from ontoextract.store.db.codecs import timestamp
from ontoextract.store.db.curation_tables import LIST_ACTION
from ontoextract.store.db.entity_tables import RECORD_SCOPE, SHARED_SCOPE, part_scope
from ontoextract.store.entities.checked_values import parse_assignments
from ontoextract.store.entities.descriptions import EntityWriter
from ontoextract.store.entities.history import Cause
from ontoextract.store.entities.iris import IriMinter
from ontoextract.store.entities.members import MemberRepository, correction_graph, correction_record
from ontoextract.store.forgotten import ForgottenList

LISTED_NODES = Namespace("urn:listed:")
"""The nodes that a list's values are about. They are renamed when its values are saved."""
LISTED_RECORD = LISTED_NODES.r1
_EVIDENCE = Evidence("From the watch list.", 0, 0, WEB.byHand, 1.0)

Term = TypeVar("Term", NamedNode, Value)


class ListedEntities:
    """Changes entities within the caller's transaction. No merging may be pending."""

    def __init__(self, repository: MemberRepository) -> None:
        self._repository = repository
        self._ledger = repository.ledger
        self._minter = IriMinter(repository.ledger, repository.domain.name)

    def all(self) -> list[str]:
        """Return the entities for which a list has given values."""
        subjects = self._ledger.corrections.listed_subjects(self._repository.domain.name)
        return list(dict.fromkeys(map(self._ledger.iris.follow, subjects)))

    def values(self, entity: str) -> list[Fact]:
        """Return what the list last said of an entity, as facts about `LISTED_NODES`."""
        return [
            Fact(_as_listed(subject, row.id), property_, _as_listed(value, row.id))
            for row in self._ledger.corrections.edits_of(entity)
            if row.action == LIST_ACTION
            for subject, property_, value, _ in row.sets.reached_from([correction_record(row.id)])
            if (subject, property_) != (correction_record(row.id), RDF.type)
        ]

    def set_values(self, entity: str, facts: Iterable[Fact]) -> None:
        """Replace what the list says of an entity. A property that a user has corrected is left to the correction."""
        ledger, domain = self._ledger, self._repository.domain
        edits = ledger.corrections.edits_of(entity)
        corrected = {
            property_
            for row in edits
            if row.action != LIST_ACTION
            for stated in (row.sets, row.removes)
            for property_ in stated.about(correction_record(row.id))
        }
        stated = Facts(facts)
        kept = [fact for fact in stated if fact.subject != LISTED_RECORD or fact.property not in corrected]
        for link in stated.all_about(LISTED_RECORD):
            if link.property in corrected and (part := self._corrected_part(entity, link, stated)):
                kept = [link, *part, *(fact for fact in kept if fact.subject != link.value)]
        wanted = Facts(domain.ontology.with_superclasses(kept)).reached_from([LISTED_RECORD])
        if {fact[:3] for fact in wanted} == {fact[:3] for fact in self.values(entity)}:
            return
        for row in edits:
            if row.action == LIST_ACTION:
                ledger.corrections.undo(row.id)
                ledger.journal.add_graph(path_of(correction_graph(row.id)))
        self._keep_shared_iris(entity, wanted)
        number = ledger.corrections.add(LIST_ACTION, domain.name, entity, "", None)
        graph, record = correction_graph(number), correction_record(number)
        claims = [
            Fact(graph, RDF.type, WEB.Correction),
            Fact(graph, PROV.generatedAtTime, Literal(timestamp()[:19] + "+00:00", datatype=XSD.dateTime)),
            Fact(graph, WEB.describes, record),
            *(Fact(record, RDF.type, class_) for class_ in ledger.entities.facts(entity).classes(local(entity))),
        ]
        for subject, property_, value, _ in wanted:
            evidence = _EVIDENCE if isinstance(value, Literal) else None
            claims.append(Fact(_in_graph(subject, graph), property_, _in_graph(value, graph), evidence))
        ledger.corrections.set_claims(number, graph, Facts(claims))
        ledger.journal.add_graph(path_of(graph))
        self._merge_again([entity], Cause(correction=number))

    def _corrected_part(self, entity: str, link: Fact, listed: Facts) -> list[Fact]:
        """Return the list's part with the fields that users have corrected, or nothing if their copy is up to date.

        A correction copies the whole part, and would otherwise hold back the fields that it does not name.
        """
        edits = [row for row in self._ledger.corrections.edits_of(entity) if row.action != LIST_ACTION]
        latest = max(
            (
                row
                for row in edits
                if any(facts.get(correction_record(row.id), link.property) for facts in (row.sets, row.removes))
            ),
            key=lambda row: row.id,
        )
        copied = list(latest.sets.follow(correction_record(latest.id), (link.property,)))
        if not copied or not isinstance(link.value, NamedNode) or not listed.describes(link.value):
            return []
        said = (self._ledger.corrections.get(row.id).said for row in edits)
        keys = {key for text in said for key, _ in parse_assignments(text)}
        view = self._repository.domain.views.fields(self._ledger.entities.facts(entity).classes(local(entity)))
        fields = [(outer.key, inner) for outer in view if outer.path == (link.property,) for inner in outer.fields]
        named = {RDF.type, *(inner.path[0] for key, inner in fields if f"{key}.{inner.key}" in keys)}
        copy = [Fact(link.value, fact.property, fact.value) for fact in latest.sets.all_about(copied[0].value)]
        part = [fact for fact in copy if fact.property in named]
        part += [fact for fact in listed.all_about(link.value) if fact.property not in named]
        return [] if set(part) == set(copy) else part

    def move(self, entity: str, path: str, displaceable: Collection[str]) -> bool:
        """Give an entity this path, to which its present one then redirects. Return False if the path is not free.

        An entity that has the path gives it up only if it is among the `displaceable`.
        """
        ledger = self._ledger
        if entity == path:
            return True
        holder = ledger.iris.follow(path)
        is_taken = holder != entity and bool(ledger.members.of_entity(holder))
        if (is_taken and holder not in displaceable) or ForgottenList(ledger).has("iri", path):
            return False
        changed = [path, entity]
        if not ledger.iris.minted(path):
            self._minter.mint(RECORD_SCOPE, digest(LIST_ACTION, path), path)
        elif is_taken and holder == path:
            namesake = self._minter.mint(RECORD_SCOPE, digest(LIST_ACTION, path, entity), path)
            self._move_members(path, namesake)
            changed.append(namesake)
        elif is_taken:
            changed.append(holder)
        self._minter.revive(path)
        self._move_members(entity, path)
        ledger.iris.set_redirect(entity, path)
        self._merge_again(changed, Cause())
        for part in ledger.iris.unredirected_parts(entity):
            for counterpart in self._minter.with_key(part_scope(path), part.key)[:1] if part.key else ():
                if ledger.iris.follow(counterpart) != part.path:
                    ledger.iris.set_redirect(part.path, counterpart)
        ledger.iris.clear_keys(entity)
        return True

    def _move_members(self, entity: str, path: str) -> None:
        table = self._ledger.members
        members = table.of_entity(entity)
        table.clear_home(entity)
        table.clear_home(path)
        table.set_home(min(members, key=lambda member: not table.placement(member).is_front_page), path)
        for member in members:
            table.set_entity(member, path)

    def _keep_shared_iris(self, entity: str, facts: Facts) -> None:
        """Let a shared node keep the IRI that the pages gave it, though the list's values give it another key."""
        domain = self._repository.domain
        mentioned = {mention.own for mention in self._ledger.mentions.of_entity(entity)}
        for node in {fact.subject for fact in facts} - {LISTED_RECORD}:
            key, path = declared_key(facts, node, domain), propose_path(facts, node, domain)
            if key and path in mentioned and not self._minter.with_key(SHARED_SCOPE, key):
                self._ledger.iris.set_key(path, SHARED_SCOPE, key)

    def _merge_again(self, entities: list[str], cause: Cause) -> None:
        EntityWriter(self._repository, cause).update_entities(entities)


def _in_graph(term: Term, graph: NamedNode) -> Term:
    if isinstance(term, NamedNode) and term in LISTED_NODES:
        return NamedNode(f"{graph.value}#{term.value.removeprefix(str(LISTED_NODES))}")
    return term


def _as_listed(term: Term, correction: int) -> Term:
    graph, _, name = term.value.partition("#")
    if isinstance(term, NamedNode) and graph == correction_graph(correction).value:
        return LISTED_NODES[name]
    return term
