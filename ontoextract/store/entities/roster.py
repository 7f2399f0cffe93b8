"""The members of one domain's entities, as the ledger has them: pages' records, and corrections."""

import json
from functools import cache
from typing import Any

from pyoxigraph import NamedNode

from ontoextract.claims.page_location import PageLocation
from ontoextract.domain.domain import Domain
from ontoextract.identity.merge import Merged, merge
from ontoextract.identity.offers import Member, offers_of
from ontoextract.identity.profiles import Profile
from ontoextract.rdf.facts import Facts, Value, local
from ontoextract.rdf.namespaces import RDF, WEB
from ontoextract.store.db.ledger import Ledger
from ontoextract.store.entities.iris import WITH_ABSORBED
from ontoextract.store.ingest.readings import load_facts, unpack_facts
from ontoextract.store.reader import locate_remembered


def correction_graph(correction: int) -> NamedNode:
    return local(f"correction/{correction}")


def correction_record(correction: int) -> NamedNode:
    return NamedNode(f"{correction_graph(correction).value}#r1")


class Roster:
    """It remembers what it has read, so it serves one change, or one look."""

    def __init__(self, ledger: Ledger, domain: Domain) -> None:
        self.ledger = ledger
        self.domain = domain
        self.domain_name = domain.name
        self.known_facts: dict[int, Facts] = {}
        self.profile = cache(self._read_profile)

    def facts(self, reading: int) -> Facts:
        if reading not in self.known_facts:
            self.known_facts[reading] = load_facts(self.ledger, reading)
        return self.known_facts[reading]

    def ids(self, entity: str) -> list[int]:
        return self.ledger.column("SELECT id FROM members WHERE entity = ? ORDER BY id", entity)

    def entities_of(self, members: list[int]) -> list[str]:
        found = (self.ledger.value("SELECT entity FROM members WHERE id = ?", member) for member in members)
        return list(dict.fromkeys(filter(None, found)))

    def member(self, member: int) -> Member:
        reading, node, ages, kind, dated, source = self.ledger.run(
            """SELECT reading, node, ages, kind, dated, source FROM members JOIN readings ON readings.id = reading
               WHERE members.id = ?""",
            member,
        ).fetchone()
        rows = self.ledger.run("SELECT node, entity FROM members WHERE reading = ? AND entity NOT NULL", reading)
        entities: dict[Value, NamedNode] = {local(other): local(entity) for other, entity in rows}
        aged = {slot: (said, is_revised) for slot, (said, is_revised) in json.loads(ages).items()}
        is_listed = kind == WEB.List.value
        return Member(local(node), self.facts(reading), dated, self.profile(member), is_listed, aged, entities, source)

    def members(self, entity: str) -> list[Member]:
        """Of a source's versions only the last counts. An entity with no page, or a dropped one, has no members."""
        versions = self.ledger.column(
            """SELECT members.id FROM members JOIN readings ON readings.id = reading WHERE entity = ?1 AND NOT EXISTS (
                   SELECT 1 FROM readings AS later JOIN members AS heir ON heir.reading = later.id
                   WHERE later.source = readings.source AND later.id > readings.id AND heir.entity = ?1)
               ORDER BY node""",
            entity,
        )
        corrections = self.ledger.run(
            f"""{WITH_ABSORBED} SELECT id, action, claims, removes FROM corrections
                WHERE subject IN absorbed AND undone IS NULL AND action IN ('set', 'remove', 'drop') ORDER BY id""",
            entity,
        ).fetchall()
        if not versions or any(action == "drop" for _, action, _, _ in corrections):
            return []
        return [*map(self.member, versions), *(self._correction(id_, *packed) for id_, _, *packed in corrections)]

    def merged(self, entity: str) -> Merged:
        return merge(local(entity), self.members(entity), self.domain)

    def _correction(self, correction: int, claims: bytes | None, removes: bytes | None) -> Member:
        record = correction_record(correction)
        removed = offers_of(Member(record, unpack_facts(removes)), self.domain)
        slots = frozenset(offer.slot for offer in removed if offer.slot[0] != RDF.type)
        return Member(record, unpack_facts(claims), correction=correction, removals=slots)

    def _read_profile(self, member: int) -> Profile:
        node, founds, profile, language, whereabouts, *times = self.ledger.run(
            """SELECT node, founds, profile, language, whereabouts, seen, retired, succeeded
               FROM members JOIN readings ON readings.id = reading WHERE members.id = ?""",
            member,
        ).fetchone()
        stored: dict[str, Any] = json.loads(profile)
        rule = self.domain.identity.for_classes(tuple(map(NamedNode, stored["classes"])))
        where = PageLocation() if stored["listed"] else PageLocation(**json.loads(whereabouts))
        return Profile(node, rule, stored["values"], language, bool(founds), where, *times)


def roster_of(ledger: Ledger, domain: str) -> Roster:
    reference = ledger.value("SELECT reference FROM domains WHERE name = ?", domain)
    return Roster(ledger, locate_remembered(reference))
