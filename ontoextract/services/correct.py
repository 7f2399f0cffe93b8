"""`correct`, `link` and `forget`: edit a store by hand. Each call is applied completely or not at all."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from ontoextract.errors import SourceError, UsageError
from ontoextract.events.trackers.tracker_catalog import read_tracker_catalog
from ontoextract.identity.new_records import NewRecord
from ontoextract.services.corrections_filing import correct_and_file
from ontoextract.services.review import RecordChange, read_changes
from ontoextract.sparql.replication.sent_log import PUBLISHED
from ontoextract.store.curation.curator import Curator, open_curator
from ontoextract.store.curation.outdated_corrections import OutdatedCorrection, outdated_corrections
from ontoextract.store.db.curation_tables import LIST_ACTION, PagesSaid
from ontoextract.store.db.entity_tables import SHARED_SCOPE
from ontoextract.store.db.ledger import Ledger
from ontoextract.store.entities.iris import split_off_key
from ontoextract.store.entities.members import open_members
from ontoextract.store.lookup import find_domains
from ontoextract.store.reader import open_ledger
from ontoextract.store.store_domains import select_domains

KeyValues = Sequence[tuple[str, str | None]]
"""Keys of the JSON record, each with a value as the user wrote it, or with None for any value."""


@dataclass(frozen=True)
class CorrectionReport:
    """The result of making or undoing a correction."""

    number: int | None
    """The number with which the correction can be undone. None after an undo."""
    changes: list[RecordChange]
    id: str | None = None
    """The IRI of the record that was entered, or of the person or other shared node that was split off."""
    notes: list[str] = field(default_factory=list)
    """In a watched store: whether the correction was written to `corrections.yml`, and what was applied from there."""
    warnings: list[str] = field(default_factory=list)
    """The notes that say that the correction is not in `corrections.yml`."""


@dataclass(frozen=True)
class StoredCorrection:
    """A correction that was made. The fields are those of `correct list --format jsonl`."""

    id: int
    made: str
    action: str
    subject: str | None
    said: str
    """The values or sources that were given."""
    note: str | None
    undone: str | None
    pages_said: PagesSaid = field(default_factory=dict)
    """What the pages said in each corrected field when the correction was made."""
    outdated: dict[str, str] = field(default_factory=dict)
    """What they say now, in the fields in which they have overtaken it."""


@dataclass(frozen=True)
class LinkReport:
    """The result of attaching a file of identifiers."""

    number: int | None
    """The number with which the links can be undone. None if nothing was new."""
    matched: int
    """How many of the file's entries were found in the store."""
    added: int
    """How many identifiers were new. For a tracker's checkout, how many series have changed."""
    failures: list[SourceError]
    notes: list[str] = field(default_factory=list)
    """What was left out of a tracker's checkout."""
    is_checkout: bool = False


@dataclass(frozen=True)
class ForgetReport:
    """What `forget` removed."""

    sources: int
    people: dict[str, int]
    """For each name, the number of saved pages that contained it and were deleted."""
    has_copies: bool
    """Whether the graph was ever copied with `publish`. Such a copy keeps the data until it is published again."""


def parse_key_values(texts: Sequence[str]) -> KeyValues:
    """Split each `KEY=VALUE`. A bare `KEY` gets the value None."""
    pairs = []
    for text in texts:
        key, equals, value = text.partition("=")
        pairs.append((key.strip(), value.strip() if equals else None))
    return pairs


def add_record(
    store: Path, values: KeyValues, note: str | None = None, *, domain: str | None = None
) -> CorrectionReport:
    """Enter a whole record. A missing store is created."""
    if not values:
        raise UsageError("nothing to enter: give the record's values")
    _require_values(values)
    first, *others = select_domains(store, domain)
    if others:
        raise UsageError(f"the store has {len(others) + 1} domains: name the record's with --domain")
    NewRecord(values, first)  # Report a mistake before a store is made.
    return _apply_correction(store, lambda curator: curator.add(first, values, note), create=True)


def set_values(store: Path, record: str, values: KeyValues, note: str | None = None) -> CorrectionReport:
    """Set values of a record, or add items to its lists."""
    _require_values(values)
    return _apply_correction(store, lambda curator: curator.set(record, values, note))


def remove_values(store: Path, record: str, values: KeyValues, note: str | None = None) -> CorrectionReport:
    """Remove values, or the matching items of lists. With no keys, remove the whole record."""
    return _apply_correction(store, lambda curator: curator.remove(record, values, note))


def check_values(store: Path, record: str, values: KeyValues, note: str | None = None) -> CorrectionReport:
    """Mark the present values of these keys as checked. A value that is given must be the present one."""
    if not values:
        raise UsageError("nothing to check: name a key of the record")
    return _apply_correction(store, lambda curator: curator.check(record, values, note))


def merge_records(store: Path, record: str, other: str, note: str | None = None) -> CorrectionReport:
    """Merge a record with another record or with a source."""
    return _apply_correction(store, lambda curator: curator.merge(record, other, note))


def split_record(store: Path, record: str, sources: Sequence[str], note: str | None = None) -> CorrectionReport:
    """Move sources out of a record and into a new one; or split a shared node off in some records or sources."""
    return _apply_correction(store, lambda curator: curator.split(record, sources, note))


def undo_correction(store: Path, number: int) -> CorrectionReport:
    """Undo a correction, or a file of links."""
    return _apply_correction(store, lambda curator: curator.undo(number), undoes=number)


def corrections(store: Path) -> list[StoredCorrection]:
    """Return all corrections, including those that were undone."""
    with open_ledger(store) as ledger:
        stored = {
            row.id: StoredCorrection(**asdict(row)) for row in ledger.corrections.all() if row.action != LIST_ACTION
        }
        for overtaken in find_outdated(ledger):
            stored[overtaken.number].outdated[overtaken.field] = overtaken.now
        return list(stored.values())


def find_outdated(ledger: Ledger) -> list[OutdatedCorrection]:
    """Return every field of the store in which the pages have overtaken a correction."""
    domains = filter(ledger.corrections.edited_entities, ledger.domains.references())
    return [outdated for domain in domains for outdated in outdated_corrections(open_members(ledger, domain))]


def link(store: Path, file: Path, domain: str | None = None) -> LinkReport:
    """Attach the external identifiers in a CSV or Turtle file, or the dblp keys and ranks in a tracker's checkout."""
    with open_curator(store) as curator:
        domains = find_domains(curator.ledger, domain)
        if len(domains) != 1:
            raise UsageError(f"the store has {len(domains)} domains: name the one that the links are for with --domain")
        if file.is_dir():
            return _link_checkout(curator, file, domains[0])
        number, outcomes = curator.link(file, domains[0])
    failures = [outcome for outcome in outcomes if isinstance(outcome, SourceError)]
    added = [outcome[1] for outcome in outcomes if not isinstance(outcome, SourceError)]
    return LinkReport(number, len(added), sum(added), failures)


def _link_checkout(curator: Curator, checkout: Path, domain: str) -> LinkReport:
    notes: list[str] = []
    number, matched, changed = curator.link_catalog(str(checkout), read_tracker_catalog(checkout, notes), domain)
    return LinkReport(number, matched, changed, [], notes=notes, is_checkout=True)


def forget(store: Path, targets: Sequence[str] = (), people: Sequence[str] = ()) -> ForgetReport:
    """Remove sources and people permanently. A target is a source or a person's IRI; `people` are full names."""
    if not targets and not people:
        raise UsageError("nothing to forget: name a source, or give --person")
    with open_curator(store) as curator:
        sources, names = [], []
        for target in dict.fromkeys(targets):
            if name := curator.person_name(target):
                names.append(name)
            else:
                sources.append(target)
        removed_sources = curator.forget_sources(sources) if sources else 0
        deleted_pages = {name: curator.forget_person(name) for name in dict.fromkeys([*names, *people])}
        curator.remember_requests(targets)
    return ForgetReport(removed_sources, deleted_pages, has_copies=any((store / PUBLISHED).glob("*")))


def _require_values(values: KeyValues) -> None:
    for key, value in values:
        if not value:
            raise UsageError(f"{key} has no value: write {key}=VALUE, or use `correct remove` to remove it")


def _new_iri(ledger: Ledger, number: int) -> str | None:
    """Return the IRI of the record that a correction entered, or of the shared node that it split off."""
    row = ledger.corrections.get(number)
    paths = ledger.iris.with_key(SHARED_SCOPE, split_off_key(number), ledger.corrections.domain(number) or "")
    path = row.subject if row.action == "add" else next(iter(paths), None)
    return ledger.base + ledger.iris.follow(path) if path else None


def _apply_correction(
    store: Path, edit: Callable[[Curator], int | None], create: bool = False, undoes: int | None = None
) -> CorrectionReport:
    """Run an edit in one transaction, and write it to the store's corrections file if one is in use."""
    start = datetime.now(UTC)
    with open_curator(store, create) as curator:
        number, notes, warnings = correct_and_file(store, curator.ledger, lambda: edit(curator), undoes)
        new_iri = _new_iri(curator.ledger, number) if number else None
        return CorrectionReport(
            number, read_changes(curator.ledger, since=start), new_iri, [*notes, *warnings], list(warnings)
        )
