"""`review` and `changes`: what in a store needs a person's attention, and what has changed in it."""

import re
from collections.abc import Collection
from dataclasses import asdict, dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from ontoextract.errors import UsageError
from ontoextract.services.options import REVIEW_BELOW
from ontoextract.store.curation import review_queue
from ontoextract.store.db.ledger import Ledger
from ontoextract.store.entities import history
from ontoextract.store.entities.members import open_members
from ontoextract.store.lookup import find_domains, find_entity
from ontoextract.store.reader import open_ledger
from ontoextract.store.snapshots.pointer import Snapshot

_TIME_UNITS = {"m": "minutes", "h": "hours", "d": "days", "w": "weeks"}


@dataclass(frozen=True)
class RecordChange:
    """One change to the graph. Apart from `path`, the fields are those of `changes --format jsonl`."""

    time: str
    id: str
    """The record's IRI."""
    change: str
    """`added`, `changed` or `removed` for a field; `new`, `merged` or `withdrawn` for the record itself."""
    field: str | None
    old: str | None
    new: str | None
    quote: str | None
    source: str | None
    path: str
    """The record's IRI without the store's base."""

    def as_json(self) -> dict[str, Any]:
        return _json_object(asdict(self))


@dataclass(frozen=True)
class ConflictingValue:
    """A value that contradicts the one in the graph."""

    value: str | None
    quote: str | None
    confidence: float | None
    source: str | None


@dataclass(frozen=True)
class ReviewEntry:
    """One thing for a person to check. Apart from `path`, the fields are those of `review --format jsonl`."""

    concern: str
    """`conflict`, `withheld`, `doubtful`, `unattached` or `stale`."""
    id: str | None
    """The record's IRI. None for a page that belongs to no record."""
    field: str | None
    message: str | None
    value: str | None
    quote: str | None
    confidence: float | None
    source: str | None
    rivals: tuple[ConflictingValue, ...]
    path: str | None
    """The record's IRI without the store's base."""

    def as_json(self) -> dict[str, Any]:
        rivals = [_json_object(asdict(rival)) for rival in self.rivals]
        return _json_object(asdict(self) | {"rivals": rivals or None})


def review(
    store: Path, record: str | None = None, *, below: float = REVIEW_BELOW, domain: str | None = None
) -> list[ReviewEntry]:
    """Return the conflicts, the withheld facts and the values with a confidence under `below`, record by record."""
    with open_ledger(store) as ledger:
        base = ledger.base
        entity = find_entity(ledger, record) if record else None
        return [
            _review_entry(remark, base)
            for name in find_domains(ledger, domain)
            for remark in review_queue.review(open_members(ledger, name), below, entity)
        ]


def changes(
    store: Path, record: str | None = None, *, since: str | None = None, domain: str | None = None
) -> list[RecordChange]:
    """Return the changes to the graph or to one record, oldest first."""
    start = None if since is None else _parse_time(since)
    with open_ledger(store) as ledger:
        domains = find_domains(ledger, domain)
        return read_changes(ledger, start, find_entity(ledger, record) if record else None, domains)


def read_changes(
    ledger: Ledger, since: datetime | None, entity: str | None = None, domains: Collection[str] | None = None
) -> list[RecordChange]:
    """Return the changes that an open ledger holds, oldest first."""
    base = ledger.base
    return [
        RecordChange(
            time=change.time,
            id=base + change.entity,
            change=change.what,
            field=change.field,
            old=change.old,
            new=change.new,
            quote=change.quote,
            source=change.source,
            path=change.entity,
        )
        for change in history.changes(ledger, since, entity)
        if domains is None or change.domain in domains
    ]


def snapshot_changes(ledger: Ledger, snapshot: Snapshot, entity: str | None = None) -> list[history.Change]:
    """Return the changes to the graph or to one entity that a snapshot includes, oldest first."""
    return list(history.changes(ledger, None, entity, up_to=snapshot.pointer.entry))


def _review_entry(remark: review_queue.ReviewRemark, base: str) -> ReviewEntry:
    return ReviewEntry(
        concern=remark.concern,
        id=base + remark.entity if remark.entity else None,
        field=remark.field,
        message=remark.message,
        **asdict(remark.statement),
        rivals=tuple(ConflictingValue(**asdict(rival)) for rival in remark.rivals),
        path=remark.entity,
    )


def _json_object(fields: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if value is not None and key != "path"}


def _parse_time(since: str) -> datetime:
    """Return the UTC time for an ISO 8601 text or an age such as `7d`. The default zone is UTC."""
    try:
        if age := re.fullmatch(r"(\d+) ?([mhdw])", since):
            return datetime.now(UTC) - timedelta(**{_TIME_UNITS[age[2]]: int(age[1])})
        time = datetime.fromisoformat(since)
        return time.replace(tzinfo=time.tzinfo or UTC).astimezone(UTC)
    except (ValueError, OverflowError):
        raise UsageError(f"--since cannot be {since!r}: write 2027-03-01, 2027-03-01T09:00Z or 7d") from None
