"""How published values changed. What comes and goes between two snapshots was never published, and leaves none."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from ontoextract.domain.domain import Domain
from ontoextract.identity.merge import Merged
from ontoextract.identity.node_keys import digest
from ontoextract.identity.wording import field_of, text_of
from ontoextract.rdf.facts import Value
from ontoextract.store.db.codecs import SummaryLine, timestamp
from ontoextract.store.db.history_tables import HistoryValues
from ontoextract.store.db.ledger import Ledger
from ontoextract.store.entities.naming import Name
from ontoextract.store.lookup import source_name

_SLOT_LENGTH = 12


class Cause(NamedTuple):
    source: int | None = None
    correction: int | None = None


class Line(NamedTuple):
    """One slot of a record. The ledger keeps the first three values."""

    subject: str
    field: str
    text: str
    quote: str | None = None
    cause: Cause | None = None


@dataclass(frozen=True)
class Change:
    time: str
    domain: str
    entity: str
    subject: str
    field: str | None
    """None where the entity itself came, went, or was merged into the one that `new` names."""
    old: str | None
    new: str | None
    quote: str | None
    source: str | None
    """Private: it may be a local path."""

    @property
    def what(self) -> str:
        if self.field:
            return "changed" if self.old and self.new else "added" if self.new else "removed"
        return "merged" if self.new else "withdrawn" if self.old else "new"


Summary = dict[str, Line]


def summarise(entity: str, merged: Merged, names: dict[Value, Name], domain: Domain) -> Summary:
    summary = {}
    for slot, (winner, *_) in merged.slots.items():
        name, evidence = names.get(winner.value), winner.witness.evidence
        summary[digest(*slot)[:_SLOT_LENGTH]] = Line(
            subject=name.path if name and not name.is_shared else entity,
            field=field_of(winner, merged, domain),
            text=text_of(winner, domain),
            quote=evidence.quote if evidence else None,
            cause=Cause(winner.member.source, winner.member.correction),
        )
    return summary


def stored_summary(summary: Summary) -> dict[str, SummaryLine]:
    return {slot: SummaryLine(line.subject, line.field, line.text) for slot, line in summary.items()}


def note_changes(ledger: Ledger, entity: str, after: Summary, cause: Cause) -> None:
    """Since the last snapshot, in place of what was noted before."""
    baseline = ledger.journal.baseline(entity)
    assert baseline, "saving the entity has added it to the journal"
    entry = baseline.entry
    before = {slot: Line(line.subject, line.field, line.text) for slot, line in baseline.summary.items()}
    ledger.history.delete_from_entry(entity, entry)

    def note(cause: Cause, values: HistoryValues) -> None:
        ledger.history.add(entity, entry, values._replace(source=cause.source, correction=cause.correction))

    if bool(before) != bool(after):
        target = ledger.iris.follow(entity)
        cause = next((line.cause for line in after.values() if line.cause and not cause.correction), cause)
        note(cause, HistoryValues(entity, old=entity if before else None, new=target if target != entity else None))
        return
    for slot in before | after:
        old, new = before.get(slot), after.get(slot)
        if new and (not old or old.text.casefold() != new.text.casefold()):
            note(
                new.cause or cause,
                HistoryValues(new.subject, new.field, old.text if old else None, new.text, new.quote),
            )
        elif old and not new:
            note(cause, HistoryValues(old.subject, old.field, old.text))


def changes(
    ledger: Ledger, since: datetime | None = None, entity: str | None = None, up_to: int | None = None
) -> Iterator[Change]:
    """Oldest first, up to an entry of the journal. An entity's include those of the entities merged into it."""
    for row in ledger.history.select(timestamp(since) if since else "", entity, up_to):
        values = row.values
        source = source_name(ledger, values.source, values.correction)
        yield Change(
            row.time, row.domain, row.entity, values.subject, values.field, values.old, values.new, values.quote, source
        )
