"""`review` and `changes`: what in a store needs a person's attention, and what has changed in it."""

import dataclasses
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from typing import Any

from ontoextract.common.days import LAST_ZONE
from ontoextract.errors import UsageError
from ontoextract.rdf.facts import SURE
from ontoextract.services.change_filters import find_records, history_fields, without_qualifier
from ontoextract.services.options import REVIEW_BELOW
from ontoextract.services.page_rivals import PageRivalFinder
from ontoextract.store.curation.review_queue import all_concerns
from ontoextract.store.curation.review_queue.remarks import ReviewRemark, SourcedValue
from ontoextract.store.curation.review_queue.stakes import Section, Stake
from ontoextract.store.db.ledger import Ledger
from ontoextract.store.entities import history
from ontoextract.store.lookup import find_domains, find_entity
from ontoextract.store.reader import open_ledger
from ontoextract.store.snapshots.pointer import Snapshot
from ontoextract.store.store_domains import store_domains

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
    """A value that contradicts the one in the graph. Its fields mean what those of `ReviewEntry` do."""

    value: str | None
    quote: str | None
    confidence: float | None
    source: str | None
    start: int | None = None
    end: int | None = None
    graph: str | None = None
    assignments: Mapping[str, str] | None = dataclasses.field(default=None, hash=False)


@dataclass(frozen=True)
class ReviewEntry:
    """One thing for a person to check. Apart from `path`, the fields are those of `review --format jsonl`."""

    concern: str
    """What is the matter, such as `conflict`, `doubtful`, `missing` or `failed`."""
    id: str | None
    """The record's IRI. None for a page that belongs to no record."""
    field: str | None
    message: str | None
    value: str | None
    quote: str | None
    confidence: float | None
    """That of the quoted page's own reading."""
    source: str | None
    rivals: tuple[ConflictingValue, ...]
    path: str | None
    """The record's IRI without the store's base."""
    section: str = Section.VALUES.value
    """`due`, `problems` or `values`, which make up the queue; or `on-request`."""
    due: str | None = None
    """The coming day that it is about, or else the record's next."""
    probability: float | None = None
    """That the merged value is right, all pages considered."""
    kind: str | None = None
    """A lasting name for the particular case, such as `no-deadline` or `ambiguous-zone`."""
    slot: tuple[str, str] | None = None
    """The property's IRI, and what tells the value from the property's others."""
    key: str | None = None
    """The key with which `correct set` gives another value."""
    item: Mapping[str, str] | None = dataclasses.field(default=None, hash=False)
    """For an item of a list, the keys and values that tell `correct` which item is meant."""
    assignments: Mapping[str, str] | None = dataclasses.field(default=None, hash=False)
    """The keys and values with which `correct set` would give this very value."""
    start: int | None = None
    end: int | None = None
    graph: str | None = None
    """The IRI of the source's graph, into whose text `start` and `end` point."""
    other: str | None = None
    """The IRI of a twin."""

    @property
    def is_queued(self) -> bool:
        return self.section != Section.ON_REQUEST

    def as_json(self) -> dict[str, Any]:
        rivals = [_json_object(asdict(rival)) for rival in self.rivals]
        return _json_object(asdict(self) | {"rivals": rivals or None, "slot": list(self.slot) if self.slot else None})


def review(
    store: Path,
    record: str | None = None,
    *,
    below: float = REVIEW_BELOW,
    domain: str | None = None,
    now: datetime | None = None,
) -> list[ReviewEntry]:
    """Return the entries about all that the store holds, record by record. What it lacks is only in the queue."""
    return [entry for entry, _ in _entries(store, record, below, domain, now) if entry.concern != "missing"]


def review_queue(
    store: Path,
    record: str | None = None,
    *,
    below: float = SURE,
    domain: str | None = None,
    now: datetime | None = None,
    everything: bool = False,
) -> list[ReviewEntry]:
    """Return the queue, with the most at stake first. With `everything`, what is only listed on request follows."""
    ranked = sorted(_entries(store, record, below, domain, now), key=lambda pair: pair[1].sort_key)
    # Coming dates are strictly in order. In the other sections, a record's entries follow its first.
    groups: dict[object, list[ReviewEntry]] = {}
    for place, (entry, stake) in enumerate(ranked):
        if everything or entry.is_queued:
            groups.setdefault(place if stake.section is Section.DUE else (stake.section, entry.id), []).append(entry)
    return [entry for group in groups.values() for entry in group]


def add_page_rivals(store: Path, entries: Sequence[ReviewEntry]) -> list[ReviewEntry]:
    """Give each doubtful value the best candidates that lost on its own page. This reads those pages again."""
    with open_ledger(store) as ledger:
        finder, base = PageRivalFinder(ledger), ledger.base

        def with_rivals(entry: ReviewEntry) -> ReviewEntry:
            if entry.concern != "doubtful" or entry.rivals or not (entry.graph and entry.slot and entry.key):
                return entry
            found = finder.rivals(entry.graph.removeprefix(base), entry.slot, (entry.start, entry.end))
            rivals = []
            for rival in found:
                assignments = {**(entry.item or {}), entry.key: rival.value or ""}
                rivals.append(_rival(replace(rival, source=entry.source, assignments=assignments), base))
            return replace(entry, rivals=tuple(rivals))

        return list(map(with_rivals, entries))


def changes(
    store: Path,
    record: str | None = None,
    *,
    since: str | None = None,
    domain: str | None = None,
    records: Sequence[str] = (),
    fields: Sequence[str] = (),
) -> list[RecordChange]:
    """Return the changes to the graph, oldest first; or only those to some records, or to some keys of records."""
    start = None if since is None else _parse_time(since)
    with open_ledger(store) as ledger:
        domains = find_domains(ledger, domain)
        paths = [path for name in filter(None, (record, *records)) for path in find_records(ledger, name, domains)]
        if len(paths) > 1:
            entities = {absorbed for path in paths for absorbed in ledger.iris.absorbed(path)}
            found = [change for change in read_changes(ledger, start, None, domains) if change.path in entities]
        else:
            found = read_changes(ledger, start, next(iter(paths), None), domains)
    if not fields:
        return found
    names = history_fields(fields, store_domains(store, domain))
    return [change for change in found if change.field and {change.field, without_qualifier(change.field)} & names]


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


def _entries(
    store: Path, record: str | None, below: float, domain: str | None, now: datetime | None
) -> list[tuple[ReviewEntry, Stake]]:
    today = _day_of(now or datetime.now(UTC))
    with open_ledger(store) as ledger:
        base = ledger.base
        entity = find_entity(ledger, record) if record else None
        remarks = all_concerns.review(ledger, find_domains(ledger, domain), below, today, entity)
        return [(_review_entry(remark, stake, base), stake) for remark, stake in remarks]


def _day_of(now: datetime) -> date:
    """Return the earliest day that is not yet over everywhere. A time with no zone is in UTC."""
    return now.replace(tzinfo=now.tzinfo or UTC).astimezone(LAST_ZONE).date()


def _review_entry(remark: ReviewRemark, stake: Stake, base: str) -> ReviewEntry:
    return ReviewEntry(
        concern=remark.concern,
        id=base + remark.entity if remark.entity else None,
        field=remark.field,
        message=remark.message,
        **asdict(_rival(remark.statement, base)),
        rivals=tuple(_rival(rival, base) for rival in remark.rivals),
        path=remark.entity,
        section=stake.section.value,
        due=stake.due.isoformat() if stake.due else None,
        probability=remark.probability,
        kind=remark.kind,
        slot=(remark.slot.property.value, remark.slot.key) if remark.slot else None,
        key=remark.key,
        item=remark.item,
        other=base + remark.other if remark.other else None,
    )


def _rival(value: SourcedValue, base: str) -> ConflictingValue:
    graph = base + value.graph if value.graph else None
    return replace(ConflictingValue(**asdict(value)), graph=graph, assignments=value.assignments or None)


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
