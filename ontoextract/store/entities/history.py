"""The history of entities' values: what differs from one snapshot to the next.

A value that comes and goes between two snapshots was never visible, and leaves no history.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from pyoxigraph import Literal

from ontoextract.claims.provenance import parse_relative
from ontoextract.domain.domain import Domain
from ontoextract.identity.candidate_values import Slot
from ontoextract.identity.merge import MergedEntity
from ontoextract.identity.node_keys import digest
from ontoextract.rdf.facts import LOCAL, Value
from ontoextract.store.db.codecs import SummaryLine, timestamp
from ontoextract.store.db.history_tables import HistoryValues, Revision
from ontoextract.store.db.ledger import Ledger
from ontoextract.store.entities.iris import PartIri
from ontoextract.store.lookup import source_name

_SLOT_DIGEST_LENGTH = 12


class Cause(NamedTuple):
    """The source or the correction that caused a change. Both are None for the store's own work."""

    source: int | None = None
    correction: int | None = None


class WinningValue(NamedTuple):
    """The value of one slot of an entity, and where it came from."""

    line: SummaryLine
    """What the ledger keeps, to compare with the next version of the entity."""
    quote: str | None
    cause: Cause


@dataclass(frozen=True)
class Change:
    """One row of the history."""

    time: str
    domain: str
    entity: str
    subject: str
    """The path of the entity, or of the part that changed."""
    field: str | None
    """None if the entity itself was added, withdrawn, or merged into the one that `new` names."""
    old: str | None
    new: str | None
    quote: str | None
    source: str | None
    """Private: it may be a local path."""

    @property
    def what(self) -> str:
        """The kind of change, as one word."""
        if not self.field:
            if self.new:
                return "merged"
            return "withdrawn" if self.old else "new"
        if not self.new:
            return "removed"
        return "changed" if self.old else "added"


def summarise(
    entity: str, merged: MergedEntity, parts: dict[Value, PartIri], domain: Domain
) -> dict[str, WinningValue]:
    """Return the values of a merged entity as the history shows them, by the digests of their slots."""
    values = {}
    for slot, (winner, *_) in merged.slots.items():
        part = parts.get(winner.value)
        subject = part.path if part and not part.is_shared else entity
        values[_slot_digest(slot)] = WinningValue(
            line=SummaryLine(subject, merged.field_name(winner, domain), winner.text(domain)),
            quote=winner.evidence.quote if winner.evidence else None,
            cause=Cause(winner.member.source, winner.member.correction),
        )
    return values


def part_paths(ledger: Ledger, entity: str, slots: Iterable[Slot]) -> dict[Slot, str]:
    """Return the path of the part that each slot has in the graph. For a plain value, that is the entity's own."""
    summary = ledger.entities.summary(entity)
    return {slot: line.subject for slot in slots if (line := summary.get(_slot_digest(slot)))}


def _slot_digest(slot: Slot) -> str:
    return digest(*slot)[:_SLOT_DIGEST_LENGTH]


def record_changes(
    ledger: Ledger, entity: str, description: str, values: dict[str, WinningValue], cause: Cause
) -> None:
    """Record how an entity differs from the last snapshot, replacing whatever was recorded for it since then."""
    baseline = ledger.journal.baseline(entity)
    assert baseline, "saving the entity has added it to the journal"
    ledger.history.delete_from_entry(entity, baseline.entry)
    if bool(baseline.summary) == bool(values):
        rows = list(_changed_values(baseline.summary, values, cause))
    else:
        # The entity as a whole is new, withdrawn or merged.
        if values and not cause.correction:
            cause = next(iter(values.values())).cause
        target = ledger.iris.follow(entity)
        old = entity if baseline.summary else None
        rows = [HistoryValues(entity, None, old, target if target != entity else None, None, *cause)]
    for row in rows:
        ledger.history.add(entity, baseline.entry, row)

    revisions = [_revision(entity, row) for row in rows]
    # The history shows only a part's summary, but a change to any of its values is a revision.
    if baseline.summary and (parts := {value.line.subject for value in values.values()} - {entity}):
        changed = _subjects_with_changed_literals(ledger.journal.replaced_description(baseline.entry), description)
        unlisted = (parts & changed) - {row.subject for row in rows}
        revisions += [Revision(timestamp(), part) for part in sorted(unlisted)]
    ledger.revisions.replace_from_entry(entity, baseline.entry, revisions)


def _revision(entity: str, row: HistoryValues) -> Revision:
    field = row.field if row.subject == entity else None
    return Revision(timestamp(), row.subject, field, is_new=not (row.field or row.old or row.new))


def _subjects_with_changed_literals(before: str, after: str) -> set[str]:
    """Compare two descriptions, each with one statement a line, and return the paths whose literal values differ."""
    differing = "\n".join(set(before.split("\n")) ^ set(after.split("\n")))
    quads = parse_relative(differing)
    return {str(quad.subject).strip("<>").removeprefix(LOCAL) for quad in quads if isinstance(quad.object, Literal)}


def _changed_values(
    before: dict[str, SummaryLine], after: dict[str, WinningValue], cause: Cause
) -> Iterator[HistoryValues]:
    """Yield a row for each value that was removed, added, or changed in more than its case."""
    for slot in dict.fromkeys([*before, *after]):
        old = before.get(slot)
        if slot not in after:
            assert old
            yield HistoryValues(old.subject, old.field, old.text, None, None, *cause)
            continue
        new, quote, new_cause = after[slot]
        if not old or old.text.casefold() != new.text.casefold():
            yield HistoryValues(new.subject, new.field, old.text if old else None, new.text, quote, *new_cause)


def changes(
    ledger: Ledger, since: datetime | None = None, entity: str | None = None, up_to: int | None = None
) -> Iterator[Change]:
    """Yield the changes, oldest first, up to an entry of the journal.

    An entity's changes include those of the entities that were merged into it.
    """
    for row in ledger.history.select(timestamp(since) if since else "", entity, up_to):
        values = row.values
        source = source_name(ledger, values.source, values.correction)
        yield Change(
            row.time, row.domain, row.entity, values.subject, values.field, values.old, values.new, values.quote, source
        )
