"""Marking values as checked. A mark is stored as a correction, but changes no value."""

from collections.abc import Sequence

from ontoextract.identity.record_edits import Assignment, CorrectionError
from ontoextract.store.curation.corrector import format_assignments
from ontoextract.store.entities.checked_values import KeyedRecord
from ontoextract.store.entities.descriptions import EntityWriter
from ontoextract.store.entities.history import Cause
from ontoextract.store.entities.members import MemberRepository


def values_to_mark(repository: MemberRepository, entity: str, given: Sequence[Assignment]) -> list[Assignment]:
    """Return the keys with the values that they now have. Raise if one has none, or not the one that is given."""
    iri = repository.ledger.iris.get(entity)
    if not iri or not iri.is_record:
        raise CorrectionError(f"{entity} is not a record: check the value in the record that it belongs to")
    record = KeyedRecord(entity, repository.merged(entity), repository.domain)
    if not record.merged.slots:
        raise CorrectionError(f"{entity} is no longer in the graph")
    marks: list[Assignment] = []
    for group in record.group(given):
        found = list(record.find(group))
        if not found:
            raise _why_not_found(record, entity, group)
        for named in found:
            values = record.item_values(named[0].slot) if named[0].is_in_list else named
            marks += [(value.key, value.whole_text) for value in values]
    return marks


def add_mark(repository: MemberRepository, entity: str, marks: Sequence[Assignment], note: str | None) -> int:
    """Store the marks, within the caller's transaction, and return the number with which they can be undone."""
    said = format_assignments(marks)
    number = repository.ledger.corrections.add("check", repository.domain.name, entity, said, note)
    EntityWriter(repository, Cause(correction=number)).update_entities([entity])
    return number


def _why_not_found(record: KeyedRecord, entity: str, group: Sequence[Assignment]) -> CorrectionError:
    for key, _ in group:
        if key not in record.keys:
            return CorrectionError.from_unknown_key(key, record.keys)
    key, text = group[0]
    present = [value for (value,) in record.find([(key, None)]) if not value.is_in_list]
    if len(group) == 1 and present:
        advice = "check that value, or use `correct set`"
        return CorrectionError(f"{key} of {entity} is {present[0].whole_text}, not {text}: {advice}")
    return CorrectionError(f"{entity} has no {format_assignments(group)} to check")
