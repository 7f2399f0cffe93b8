"""Corrections that the pages have overtaken: a page has come to say something new, which the correction hides.

Each correction keeps what the pages said when it was made, as plain text by field, such as `{"price": "900 EUR"}`.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

from ontoextract.domain.domain import Domain
from ontoextract.identity.candidate_values import CandidateValue, Member, Slot
from ontoextract.identity.merge import MergedEntity, merge_members
from ontoextract.identity.record_edits import Assignment
from ontoextract.rdf.facts import Facts, local
from ontoextract.store.db.curation_tables import LIST_ACTION, PagesSaid
from ontoextract.store.db.ledger import Ledger
from ontoextract.store.entities.checked_values import KeyedRecord
from ontoextract.store.entities.members import MemberRepository, correction_record, is_by_hand
from ontoextract.store.lookup import source_name


@dataclass(frozen=True)
class OutdatedCorrection:
    """One field in which a correction hides what a page has said since."""

    number: int
    """The correction's."""
    path: str
    """The record's IRI without the store's base."""
    field: str
    corrected: str | None
    """The value that the correction set. None if it removed the value."""
    before: str | None
    """What the pages said when the correction was made, if anything."""
    now: str
    quote: str | None
    source: str | None

    @property
    def message(self) -> str:
        action = f"sets {self.field} to {self.corrected}" if self.corrected else f"removes {self.field}"
        advice = f"To follow the site, run `ontoextract correct undo {self.number}`"
        if self.corrected:
            advice += ". To keep your value, set it again or mark it as checked"
        return f"correction {self.number} {action}, but the site now says {self.now}. {advice}"


class OvertakenSlot(NamedTuple):
    """An outdated correction, with the pages' value that it hides."""

    correction: OutdatedCorrection
    hidden: CandidateValue


class _CorrectedSlot(NamedTuple):
    slot: Slot
    field: str
    value: CandidateValue | None
    """None if the correction empties the slot."""


def outdated_corrections(repository: MemberRepository, entity: str | None = None) -> list[OutdatedCorrection]:
    """Return where the pages have overtaken a correction: in one entity, or in all of the repository's domain."""
    entities = [entity] if entity else repository.ledger.corrections.edited_entities(repository.domain.name)
    return [
        overtaken.correction
        for path in entities
        for overtaken in overtaken_slots(repository, path, repository.members(path))
    ]


@contextmanager
def newly_outdated(ledger: Ledger, domains: Sequence[Domain], found: list[OutdatedCorrection]) -> Iterator[None]:
    """Add to `found` the corrections that pages overtake during the block. The block must end with a merge."""

    def find() -> list[OutdatedCorrection]:
        return [outdated for domain in domains for outdated in outdated_corrections(MemberRepository(ledger, domain))]

    known = {(outdated.number, outdated.field, outdated.now) for outdated in find()}
    yield
    found += (outdated for outdated in find() if (outdated.number, outdated.field, outdated.now) not in known)


def what_pages_say(repository: MemberRepository, entity: str, correction: int) -> PagesSaid:
    """Return what the entity's pages now say in each field that a correction sets or removes."""
    members = repository.members(entity)
    pages = merge_pages(repository, entity, members)
    return {
        field: pages.slots[slot][0].text(repository.domain) if slot in pages.slots else None
        for member in members
        if member.correction == correction
        for slot, field, _ in _corrected_slots(repository, entity, member)
    }


def corrected_fields(repository: MemberRepository, entity: str, correction: int) -> dict[str, str | None]:
    """Return the value that a correction gives each field in which a page could overtake it. None is a removal."""
    slots = _corrected_slots(repository, entity, Member(correction_record(correction), Facts(), correction=correction))
    return {field: value.text(repository.domain) if value else None for _, field, value in slots}


def keep_checked_corrections(
    repository: MemberRepository, entity: str, mark: int, marked: Sequence[Assignment]
) -> None:
    """Save with a mark what the pages now say in the overtaken slots that it names, so that those are settled."""
    members = repository.members(entity)
    if overtaken := list(overtaken_slots(repository, entity, members)):
        record = KeyedRecord(entity, repository.merged(entity), repository.domain)
        slots = {values[0].slot for group in record.group(marked) for values in record.find(group)}
        said: PagesSaid = {outdated.field: outdated.now for outdated, hidden in overtaken if hidden.slot in slots}
        repository.ledger.corrections.set_pages_said(mark, said)


def overtaken_slots(repository: MemberRepository, entity: str, members: list[Member]) -> Iterator[OvertakenSlot]:
    """Yield the slots in which an entity's pages have overtaken the last correction, unless it was checked since."""
    ledger, domain = repository.ledger, repository.domain
    by_number = {member.correction: member for member in members if member.correction}
    by_number = {
        number: member for number, member in by_number.items() if ledger.corrections.get(number).action != LIST_ACTION
    }
    if not by_number:
        return
    pages, marks = merge_pages(repository, entity, members), ledger.corrections.marks_of(entity)
    in_force = {
        corrected.slot: (number, corrected)
        for number in sorted(by_number)
        for corrected in _corrected_slots(repository, entity, by_number[number])
    }
    for number, (slot, field, ours) in in_force.values():
        if slot not in pages.slots:
            continue
        theirs, row = pages.slots[slot][0], ledger.corrections.get(number)
        row = next((mark for mark in reversed(marks) if mark.id > number and field in mark.pages_said), row)
        if field not in row.pages_said and theirs.age.since < row.made:
            continue  # Store format 1 did not keep what the pages said, but it kept since when they say it.
        before = row.pages_said.get(field)
        if _has_overtaken(theirs, before or "", ours, domain):
            corrected, source = ours.text(domain) if ours else None, source_name(ledger, theirs.member.source)
            now = theirs.text(domain)
            outdated = OutdatedCorrection(number, entity, field, corrected, before, now, theirs.quote or None, source)
            yield OvertakenSlot(outdated, theirs)


def _has_overtaken(theirs: CandidateValue, before: str, ours: CandidateValue | None, domain: Domain) -> bool:
    """Return whether the pages say something that they did not say before, and that the correction does not say."""
    now, corrected = theirs.text(domain), ours.text(domain) if ours else ""
    if not theirs.rule:
        return now.casefold() != before.casefold() and (not ours or theirs.agreement_key != ours.agreement_key)
    if theirs.rule.main_value and (not ours or theirs.agreement_key != ours.agreement_key):
        return not _words(theirs.main_text) <= _words(before)
    if ours and theirs.content <= ours.content:
        return False
    return not _words(now) <= _words(before) | _words(corrected)


def _words(text: str) -> set[str]:
    return set(text.casefold().replace(",", " ").split())


def merge_pages(repository: MemberRepository, entity: str, members: list[Member]) -> MergedEntity:
    """Return the entity as its pages alone describe it."""
    return merge_members(local(entity), [member for member in members if not is_by_hand(member)], repository.domain)


def _corrected_slots(repository: MemberRepository, entity: str, correction: Member) -> Iterator[_CorrectedSlot]:
    """Yield the slots in which a page could give another value. That leaves out the items of a plain list.

    A field is named as in a record that has only this correction, so that its name never changes.
    """
    assert correction.correction
    domain, stored = repository.domain, repository.ledger.corrections.facts(correction.correction)
    for facts in filter(None, (stored.removes, stored.sets)):
        alone = merge_members(local(entity), [Member(correction.node, facts, correction=stored.id)], domain)
        for slot, (value, *_) in alone.slots.items():
            if not slot.key or (value.rule and value.rule.main_value):
                yield _CorrectedSlot(slot, alone.field_name(value, domain), value if facts is stored.sets else None)
