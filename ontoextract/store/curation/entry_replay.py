"""Making the corrections that an entry of a corrections file stands for."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from ontoextract.domain.domain import Domain
from ontoextract.identity.new_records import check_partial_record
from ontoextract.identity.record_edits import Assignment, CorrectionError, NothingToRemoveError, RecordEditor
from ontoextract.rdf.facts import local
from ontoextract.store.curation.correction_entries import CorrectionEntry, EntryItem, list_keys, split_items
from ontoextract.store.curation.corrector import Corrector
from ontoextract.store.curation.marks import add_mark
from ontoextract.store.curation.outdated_corrections import corrected_fields, merge_pages
from ontoextract.store.db.curation_tables import Correction
from ontoextract.store.db.entity_tables import part_scope
from ontoextract.store.db.ledger import Ledger
from ontoextract.store.entities.checked_values import parse_assignments
from ontoextract.store.entities.iris import IriMinter
from ontoextract.store.entities.members import MemberRepository


@dataclass(frozen=True)
class FormerEntry:
    """What lasts of an entry's corrections when it is edited."""

    entity: str
    pages_said: dict[tuple[str, str | None], str | None] = field(default_factory=dict)
    """What the pages said, by field and corrected value. A value that was not edited stays outdated if it was."""
    was_entered: bool = False


def check_entry(entry: CorrectionEntry, identity: Sequence[Assignment], domain: Domain) -> None:
    """Raise CorrectionError for what is wrong with an entry whatever its record says."""
    lists, keys = list_keys(domain), [item.key for item in entry.sets]
    other_keys = [key for item in (*entry.removals, *entry.marks) for key, _ in item.assignments]
    check_partial_record(_groups(entry, domain, identity), other_keys, domain)
    if repeated := next((key for key in keys if keys.count(key) > 1 and key not in lists), None):
        raise CorrectionError(f"{repeated} takes one value, not a list")


def undo_entry(ledger: Ledger, domain: Domain, rows: Sequence[Correction]) -> FormerEntry:
    """Undo the corrections that were made for an entry. The oldest goes first, so that an entered IRI is passed on."""
    repository, entity = MemberRepository(ledger, domain), ledger.iris.follow(rows[0].subject or "")
    corrected: dict[str, str | None] = {}
    said: dict[str, str | None] = {}
    for row in rows:
        corrected |= corrected_fields(repository, entity, row.id)
        said |= row.pages_said
    for row in rows:
        Corrector(MemberRepository(ledger, domain)).undo(row.id)
    pages_said = {(name, text): said[name] for name, text in corrected.items() if name in said}
    return FormerEntry(entity, pages_said, was_entered=rows[0].action == "add")


def apply_entry(
    ledger: Ledger,
    domain: Domain,
    entry: CorrectionEntry,
    entity: str | None,
    identity: Sequence[Assignment],
    former: FormerEntry | None,
) -> list[int]:
    """Make an entry's corrections, and return their numbers. With no entity, enter one that has this identity."""
    repository = MemberRepository(ledger, domain)
    # An entry that is new to this store was accepted by another, and the pages may since have come to contradict it.
    corrector = Corrector(repository, entry.note, entry.pages_said, may_be_overtaken=former is None)
    numbers: list[int] = []
    if entity:
        groups = _groups(entry, domain)
        for item in entry.removals:
            with suppress(NothingToRemoveError):
                numbers.append(corrector.remove(entity, item.assignments))
    else:
        first, *groups = _groups(entry, domain, identity)
        numbers.append(corrector.add(first, former.entity if former else None))
        entity = ledger.corrections.get(numbers[0]).subject or ""
    numbers += corrector.set_together(entity, [group for group in groups if group])
    if former:
        for number in numbers:
            _keep_pages_said(repository, entity, number, entry, former)
    numbers += [add_mark(repository, entity, item.assignments, None) for item in entry.marks]
    if entry.is_dropped:
        numbers.append(corrector.remove(entity, []))
    return numbers


def join_entered(repository: MemberRepository, entered: str, described: str) -> int:
    """Merge a record that was entered by hand with the one that pages describe, and return the correction.

    The parts get IRIs below the entered record's, as they would have if the pages had been read first.
    """
    ledger = repository.ledger
    minter = IriMinter(ledger, repository.domain.name)
    for part in ledger.iris.unredirected_parts(described):
        if part.path.startswith(f"{described}/") and not minter.with_key(part_scope(entered), part.key):
            minter.mint(part_scope(entered), part.key, entered + part.path.removeprefix(described))
    return Corrector(repository).merge(entered, described)


def unmade_removals(entry: CorrectionEntry, rows: Sequence[Correction]) -> list[EntryItem]:
    """Return the removals for which there was nothing to remove when the entry's corrections were made."""
    made = [item for row in rows if row.action == "remove" for item in split_items(parse_assignments(row.said))]
    contents = {form.content for item in made for form in (item, EntryItem(item.key))}
    return [item for item in entry.removals if item.content not in contents]


def pages_give(repository: MemberRepository, entity: str, removal: EntryItem) -> bool:
    """Return whether the entity's pages give a value that a removal names."""
    pages = merge_pages(repository, entity, repository.members(entity))
    if not pages.slots:
        return False
    try:
        RecordEditor(local(entity), pages, repository.domain).remove_values(removal.assignments)
    except NothingToRemoveError:
        return False
    return True


def line_at_fault(
    entry: CorrectionEntry, error: CorrectionError, attempt: Callable[[CorrectionEntry], None]
) -> int | None:
    """Return the first line with which an entry gives this error. `attempt` must change nothing."""
    for line, beginning in entry.beginnings():
        try:
            attempt(beginning)
        except CorrectionError as again:
            if str(again) == str(error):
                return line
    return None


def _groups(entry: CorrectionEntry, domain: Domain, identity: Sequence[Assignment] = ()) -> list[list[Assignment]]:
    """Return the arguments of the corrections that set values: the plain values, then each object in a list."""
    lists = list_keys(domain)
    objects = [item for item in entry.sets if item.fields and item.key in lists]
    plain = [assignment for item in entry.sets if item not in objects for assignment in item.assignments]
    implied = [(key, text) for key, text in identity if key not in dict(plain)]
    return [[*implied, *plain], *(item.assignments for item in objects)]


def _keep_pages_said(
    repository: MemberRepository, entity: str, number: int, entry: CorrectionEntry, former: FormerEntry
) -> None:
    table = repository.ledger.corrections
    said = table.get(number).pages_said
    for name, text in corrected_fields(repository, entity, number).items():
        if name not in entry.pages_said and (name, text) in former.pages_said:
            said[name] = former.pages_said[name, text]
    table.set_pages_said(number, said)
