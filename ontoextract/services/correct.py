"""`correct`, `link` and `forget`: edit a store by hand. Each call is applied completely or not at all."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from ontoextract.errors import SourceError, UsageError
from ontoextract.services.review import RecordChange, read_changes
from ontoextract.sparql.replication.sent_log import PUBLISHED
from ontoextract.store.curation.curator import Curator, open_curator
from ontoextract.store.lookup import find_domains
from ontoextract.store.reader import open_ledger

KeyValues = Sequence[tuple[str, str | None]]
"""Keys of the JSON record, each with a value as the user wrote it, or with None for any value."""


@dataclass(frozen=True)
class CorrectionReport:
    """The result of making or undoing a correction."""

    number: int | None
    """The number with which the correction can be undone. None after an undo."""
    changes: list[RecordChange]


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


@dataclass(frozen=True)
class LinkReport:
    """The result of attaching a file of identifiers."""

    number: int | None
    """The number with which the links can be undone. None if nothing was new."""
    matched: int
    """How many of the file's entries were found in the store."""
    added: int
    """How many identifiers were new."""
    failures: list[SourceError]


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


def set_values(store: Path, record: str, values: KeyValues, note: str | None = None) -> CorrectionReport:
    """Set values of a record, or add items to its lists."""
    for key, value in values:
        if not value:
            raise UsageError(f"{key} has no value: write {key}=VALUE, or use `correct remove` to remove it")
    return _apply(store, lambda curator: curator.set(record, values, note))


def remove_values(store: Path, record: str, values: KeyValues, note: str | None = None) -> CorrectionReport:
    """Remove values, or the matching items of lists. With no keys, remove the whole record."""
    return _apply(store, lambda curator: curator.remove(record, values, note))


def merge_records(store: Path, record: str, other: str, note: str | None = None) -> CorrectionReport:
    """Merge a record with another record or with a source."""
    return _apply(store, lambda curator: curator.merge(record, other, note))


def split_record(store: Path, record: str, sources: Sequence[str], note: str | None = None) -> CorrectionReport:
    """Move sources out of a record and into a new one."""
    return _apply(store, lambda curator: curator.split(record, sources, note))


def undo_correction(store: Path, number: int) -> CorrectionReport:
    """Undo a correction, or a file of links."""
    return _apply(store, lambda curator: curator.undo(number))


def corrections(store: Path) -> list[StoredCorrection]:
    """Return all corrections, including those that were undone."""
    with open_ledger(store) as ledger:
        return [
            StoredCorrection(row.id, row.made, row.action, row.subject, row.said, row.note, row.undone)
            for row in ledger.corrections.all()
        ]


def link(store: Path, file: Path, domain: str | None = None) -> LinkReport:
    """Attach the external identifiers in a CSV or Turtle file to the store's entities."""
    with open_curator(store) as curator:
        domains = find_domains(curator.ledger, domain)
        if len(domains) != 1:
            raise UsageError(f"the store has {len(domains)} domains: name the one that the links are for with --domain")
        number, outcomes = curator.link(file, domains[0])
    failures = [outcome for outcome in outcomes if isinstance(outcome, SourceError)]
    added = [outcome[1] for outcome in outcomes if not isinstance(outcome, SourceError)]
    return LinkReport(number, len(added), sum(added), failures)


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


def _apply(store: Path, edit: Callable[[Curator], int | None]) -> CorrectionReport:
    start = datetime.now(UTC)
    with open_curator(store) as curator:
        number = edit(curator)
        return CorrectionReport(number, read_changes(curator.ledger, since=start))
