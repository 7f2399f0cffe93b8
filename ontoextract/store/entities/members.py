"""Loading and saving the members of entities: the records that pages give, and users' corrections."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial

from pyoxigraph import NamedNode

from ontoextract.claims.claims import Claims
from ontoextract.claims.page_location import PageLocation, enclosing_folders
from ontoextract.domain.domain import Domain
from ontoextract.identity.candidate_values import Member, ValueAge, candidate_values, updated_ages
from ontoextract.identity.match_profiles import MatchProfile, profile_values
from ontoextract.identity.merge import MergedEntity, merge_members
from ontoextract.identity.node_keys import digest, node_key
from ontoextract.identity.placements import Placement, placed_facts
from ontoextract.identity.repeated_values import wording_of
from ontoextract.rdf.facts import Facts, local, path_of
from ontoextract.rdf.namespaces import RDF, WEB
from ontoextract.store.db.codecs import StoredProfile, timestamp
from ontoextract.store.db.curation_tables import CorrectionFacts
from ontoextract.store.db.ledger import Ledger
from ontoextract.store.db.member_tables import MemberRow, MemberValues
from ontoextract.store.store_domains import load_remembered_domain

PRIMARY_KINDS = (WEB.List, WEB.Content)
"""The kinds of page whose records make entities. The records of other pages only add to one."""
MIN_PAGES_FOR_WORDINGS = 20
"""Among fewer pages of one entity, finding the repeats costs more than it saves."""

# A page is indexed by where it is and by where it links to. These three values are part of the store format.
_AT, _LINKS_TO = "at", "to"
_LOCATION_KEY_LENGTH = 16
_CORRECTION_FOLDER = "correction/"


class MemberRepository:
    """The members of one domain's entities in the ledger. Members are known by the ids of their rows.

    It caches what it loads, so use a new one for each change to the ledger, or for each report.
    """

    def __init__(self, ledger: Ledger, domain: Domain) -> None:
        self.ledger = ledger
        self.domain = domain
        self._facts: dict[int, Facts] = {}
        self._profiles: dict[int, MatchProfile] = {}
        self._alone: dict[int, bool | None] = {}

    def clear_cache(self) -> None:
        self._facts.clear()
        self._profiles.clear()

    def facts(self, reading: int) -> Facts:
        """Return a reading's claims."""
        if reading not in self._facts:
            self._facts[reading] = self.ledger.readings.facts(reading)
        return self._facts[reading]

    def profile(self, member_id: int) -> MatchProfile:
        """Return a member's profile. It is the same object each time, because clustering compares by identity."""
        if member_id not in self._profiles:
            row = self.ledger.members.profile(member_id)
            self._alone[member_id] = row.profile.is_alone
            self._profiles[member_id] = MatchProfile(
                name=row.node,
                rule=self.domain.identity.for_classes(row.profile.classes),
                values=row.profile.values,
                language=row.language,
                is_primary=row.is_primary,
                location=PageLocation() if row.profile.is_listed else row.location,
                list_location=row.location if row.profile.is_listed else None,
                seen=row.seen,
                retired=row.retired,
                succeeded=row.succeeded,
            )
        return self._profiles[member_id]

    def was_alone(self, member_id: int) -> bool | None:
        """Return whether a member was alone when it was last grouped, or None if it has changed since."""
        self.profile(member_id)
        return self._alone[member_id]

    def set_alone(self, member_id: int, is_alone: bool) -> None:
        if is_alone != self.was_alone(member_id):
            self.ledger.members.set_alone(member_id, is_alone)
            self._alone[member_id] = is_alone

    def member(self, member_id: int) -> Member:
        """Return a member as its page reads alone."""
        row = self.ledger.members.get(member_id)
        return self._member(member_id, row, self.facts(row.reading))

    def placed_member(self, member_id: int, *, with_wording: bool = False) -> Member:
        """Return a member as it reads in its site, which is how it is merged.

        With a wording that is stored already, its claims are loaded only if they are used.
        """
        table, fingerprint = self.ledger.members, self.domain.fingerprint
        row, placement = table.get(member_id), table.placement(member_id)
        load = partial(self._placed_facts, member_id, row, placement)
        if with_wording and (wording := table.wording(member_id, fingerprint)):
            return self._member(member_id, row, load, placement.is_front_page, wording)
        member = self._member(member_id, row, load(), placement.is_front_page)
        # A wording holds neither the ages of a changed page's values, nor what depends on other records.
        if with_wording and not (row.ages or placement.loans) and len(table.of_reading(row.reading)) == 1:
            member = replace(member, wording=wording_of(member, self.domain))
            table.set_wording(member_id, fingerprint, member.wording)
        return member

    def _member(
        self,
        member_id: int,
        row: MemberRow,
        claims: Facts | Callable[[], Facts],
        is_front_page: bool = False,
        wording: tuple[str, ...] = (),
    ) -> Member:
        entity_paths = self.ledger.members.entities_by_node(row.reading)
        return Member(
            node=local(row.node),
            claims=claims,
            dated=row.dated,
            profile=self.profile(member_id),
            is_listed=row.kind == WEB.List.value,
            ages={slot: ValueAge(*age) for slot, age in row.ages.items()},
            entities={local(node): local(entity) for node, entity in entity_paths.items()},
            source=row.source,
            is_front_page=is_front_page,
            wording=wording,
        )

    def _placed_facts(self, member_id: int, row: MemberRow, placement: Placement) -> Facts:
        address = self.ledger.members.address(member_id) if placement.is_home_page else None
        facts, record = self.facts(row.reading), local(row.node)
        return placed_facts(facts, record, placement, self.domain, address=address, claims_of=self._claims_with)

    def members(self, entity: str, *, with_wordings: bool = False) -> list[Member]:
        """Return what an entity is merged from: the last version of each of its sources, then its corrections.

        An entity has no members if nothing describes it, or if a correction has removed it. A record that was entered
        by hand is a correction, and also stands in for the pages while there are none. `with_wordings` is for a merge
        that need not explain itself. It may write to the ledger.
        """
        member_ids = self.ledger.members.latest_of_entity(entity)
        corrections = self.ledger.corrections.edits_of(entity)
        if not member_ids or any(correction.action == "drop" for correction in corrections):
            return []
        with_wordings &= len(member_ids) >= MIN_PAGES_FOR_WORDINGS
        records = [self.placed_member(member_id, with_wording=with_wordings) for member_id in member_ids]
        pages = [record for record in records if not is_by_hand(record)]
        if len(pages) < len(records):
            corrections = sorted([*corrections, *self.ledger.corrections.entries_of(entity)], key=lambda row: row.id)
        return [*(pages or records), *map(self.correction_member, corrections)]

    def merged(self, entity: str) -> MergedEntity:
        """Merge an entity's members, without saving anything."""
        return merge_members(local(entity), self.members(entity), self.domain)

    def entities_of(self, member_ids: Iterable[int]) -> list[str]:
        """Return the entities to which these members belong, each once."""
        entities = map(self.ledger.members.entity, member_ids)
        return list(dict.fromkeys(filter(None, entities)))

    def with_key(self, key: str) -> Iterator[int]:
        """Yield the members that have a blocking key."""
        return self.ledger.members.with_any_key([key], self.domain.name)

    def linked_with(self, profile: MatchProfile) -> Iterator[int]:
        """Yield the members whose pages the profile's page links to or lies below, and those that do so to it."""
        keys = [*_location_keys(_AT, _leads_to(profile)), *_location_keys(_LINKS_TO, profile.location.locations)]
        return self.ledger.members.with_any_key(keys, self.domain.name)

    def has_changed_subject(self, member_id: int, claims: Claims) -> bool:
        """Return whether the page that gave this member describes a different entity in its new claims."""
        old = self.member(member_id)
        if old.is_listed or not old.profile:
            return False
        if claims.kind == WEB.List or old.profile.is_distinct_from(self._new_profile(claims, claims.records[0])):
            return True
        # An auxiliary page that does not name its entity changes subject when its site's front page does.
        return not old.profile.is_primary and self.ledger.members.has_primary_retired_since(member_id, old.profile.seen)

    def save_records(self, reading: int, claims: Claims, old: dict[int, Member], is_new_text: bool) -> list[int]:
        """Replace a reading's old members by the records of its new claims, and return their ids.

        A record that the reading had before keeps its id, and with it its entity and its corrections.
        """
        table = self.ledger.members
        self._facts[reading] = claims.facts
        has_one_subject = len(old) == len(claims.records) == 1 and claims.kind != WEB.List
        unmatched, saved = dict(old), []
        for record in claims.records:
            profile = self._new_profile(claims, record)
            member_id = next(iter(old)) if has_one_subject else self._same_record(claims, record, profile, unmatched)
            before = unmatched.pop(member_id) if member_id else None
            values = self._values_to_save(claims, record, profile, before, is_new_text)
            if member_id:
                table.update(member_id, values)
            else:
                member_id = table.add(reading, values)
            table.set_keys(member_id, _index_keys(profile))
            saved.append(member_id)
        self.delete(unmatched)
        return saved

    def update_profile(self, member_id: int) -> None:
        """Compute a member's profile and keys again from its claims, by the domain's present rules."""
        table, member, old = self.ledger.members, self.member(member_id), self.profile(member_id)
        profile = replace(old, values=profile_values(member.facts, member.node, old.location, self.domain))
        table.set_profile(member_id, table.profile(member_id).profile._replace(values=profile.values, is_alone=False))
        table.set_keys(member_id, _index_keys(profile))
        del self._profiles[member_id]

    def delete(self, member_ids: Iterable[int]) -> None:
        for member_id in member_ids:
            self.ledger.members.delete(member_id)
        self._profiles.clear()

    def _values_to_save(
        self, claims: Claims, record: NamedNode, profile: MatchProfile, before: Member | None, is_new_text: bool
    ) -> MemberValues:
        is_primary, ages = profile.is_primary, {}
        if before:
            dated = timestamp(claims.dated) if is_new_text else before.dated
            ages = updated_ages(before, Member(record, claims.facts, dated), is_new_text, self.domain)
            if is_new_text and before.profile and before.profile.is_primary:
                is_primary = True  # A front page stays one when its text changes, however it is classified now.
        stored_profile = StoredProfile(tuple(claims.facts.classes(record)), profile.values, claims.kind == WEB.List)
        return MemberValues(path_of(record), is_primary, stored_profile, ages)

    def _new_profile(self, claims: Claims, record: NamedNode) -> MatchProfile:
        # Where a list is says nothing about the entities in it.
        location = PageLocation() if claims.kind == WEB.List else claims.location
        return MatchProfile(
            name=path_of(record),
            rule=self.domain.identity.rule_for(claims.facts, record),
            values=profile_values(claims.facts, record, location, self.domain),
            language=claims.language,
            is_primary=claims.kind in PRIMARY_KINDS,
            location=location,
            list_location=claims.location if claims.kind == WEB.List else None,
        )

    def _claims_with(self, node: str) -> Facts:
        """Return the claims that hold a record's node. They are gone if its page changed and a regrouping is due."""
        reading = self.ledger.members.reading_of_graph(node.partition("#")[0])
        return self.facts(reading) if reading else Facts()

    def _same_record(
        self, claims: Claims, record: NamedNode, profile: MatchProfile, old: dict[int, Member]
    ) -> int | None:
        """Return the old member that a new record continues: one that matches it, or else one with the same key."""
        if not old:
            return None
        blocking_keys = set(profile.blocking_keys)
        for member_id, member in old.items():
            before = member.profile
            if before and blocking_keys.intersection(before.blocking_keys) and not before.is_distinct_from(profile):
                return member_id
        key = node_key(claims.facts, record, self.domain)
        for member_id, member in old.items():
            if node_key(member.facts, member.node, self.domain) == key:
                return member_id
        return None

    def correction_member(self, correction: CorrectionFacts) -> Member:
        """Return a correction as it is merged."""
        record = correction_record(correction.id)
        removed = candidate_values(Member(record, correction.removes), self.domain)
        slots = frozenset(candidate.slot for candidate in removed if candidate.slot.property != RDF.type)
        return Member(record, correction.sets, correction=correction.id, removals=slots)


def open_members(ledger: Ledger, domain_name: str) -> MemberRepository:
    """Return the repository for one of the store's domains, which is loaded by its name."""
    return MemberRepository(ledger, load_remembered_domain(ledger.domains.references()[domain_name]))


def correction_graph(correction: int) -> NamedNode:
    """Return the name of the graph that holds a correction's claims."""
    return local(f"{_CORRECTION_FOLDER}{correction}")


def correction_record(correction: int) -> NamedNode:
    """Return the node about which a correction makes its claims."""
    return NamedNode(f"{correction_graph(correction).value}#r1")


def is_by_hand(member: Member) -> bool:
    """Return whether a member is a correction or a record that was entered, as opposed to a page's record."""
    return path_of(member.node).startswith(_CORRECTION_FOLDER)


def entry_graph(correction: int) -> NamedNode:
    """Return the name of the graph that holds a record that a correction entered, with what was inferred from it."""
    return NamedNode(f"{correction_graph(correction).value}/record")


def _index_keys(profile: MatchProfile) -> set[str]:
    """Return the keys under which `with_key` and `linked_with` find a record."""
    location = profile.location
    return {
        *profile.blocking_keys,
        *_location_keys(_AT, location.locations),
        *_location_keys(_LINKS_TO, _leads_to(profile)),
    }


def _leads_to(profile: MatchProfile) -> list[str]:
    """Return the locations to which a page links and, under a site rule, the folders whose front pages are above it."""
    locations = list(profile.location.links)
    if profile.rule.site:
        # A saved page is below only those that it is linked with, and a list's links are not indexed.
        folders = profile.site_location.folders
        locations += enclosing_folders(folder for folder in folders if profile.is_listed or not folder.startswith("/"))
    return locations


def _location_keys(relation: str, locations: Iterable[str]) -> list[str]:
    return [digest(relation, location)[:_LOCATION_KEY_LENGTH] for location in locations]
