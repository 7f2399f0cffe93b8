"""The members of one domain's entities, as the ledger has them: pages' records, and corrections."""

from functools import cache

from pyoxigraph import NamedNode

from ontoextract.domain.domain import Domain
from ontoextract.identity.candidate_values import Member, offers_of
from ontoextract.identity.match_profiles import Profile
from ontoextract.identity.merge import Merged, merge
from ontoextract.rdf.facts import Facts, Value, local
from ontoextract.rdf.namespaces import RDF, WEB
from ontoextract.store.db.curation_tables import CorrectionFacts
from ontoextract.store.db.ledger import Ledger
from ontoextract.store.store_domains import load_remembered_domain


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
            self.known_facts[reading] = self.ledger.readings.facts(reading)
        return self.known_facts[reading]

    def ids(self, entity: str) -> list[int]:
        return self.ledger.members.of_entity(entity)

    def entities_of(self, members: list[int]) -> list[str]:
        found = map(self.ledger.members.entity, members)
        return list(dict.fromkeys(filter(None, found)))

    def member(self, member: int) -> Member:
        row = self.ledger.members.get(member)
        paths = self.ledger.members.entities_by_node(row.reading)
        entities: dict[Value, NamedNode] = {local(node): local(entity) for node, entity in paths.items()}
        facts, is_listed = self.facts(row.reading), row.kind == WEB.List.value
        return Member(
            local(row.node), facts, row.dated, self.profile(member), is_listed, row.ages, entities, row.source
        )

    def members(self, entity: str) -> list[Member]:
        """Of a source's versions only the last counts. An entity with no page, or a dropped one, has no members."""
        versions = self.ledger.members.latest_of_entity(entity)
        corrections = self.ledger.corrections.edits_of(entity)
        if not versions or any(correction.action == "drop" for correction in corrections):
            return []
        return [*map(self.member, versions), *map(self._correction, corrections)]

    def merged(self, entity: str) -> Merged:
        return merge(local(entity), self.members(entity), self.domain)

    def _correction(self, correction: CorrectionFacts) -> Member:
        record = correction_record(correction.id)
        removed = offers_of(Member(record, correction.removes), self.domain)
        slots = frozenset(offer.slot for offer in removed if offer.slot[0] != RDF.type)
        return Member(record, correction.sets, correction=correction.id, removals=slots)

    def _read_profile(self, member: int) -> Profile:
        row = self.ledger.members.profile(member)
        rule = self.domain.identity.for_classes(row.profile.classes)
        times = (row.seen, row.retired, row.succeeded)
        return Profile(row.node, rule, row.profile.values, row.language, row.can_found, row.whereabouts, *times)


def roster_of(ledger: Ledger, domain: str) -> Roster:
    return Roster(ledger, load_remembered_domain(ledger.domains.references()[domain]))
