"""How published values changed. What comes and goes between two snapshots was never published, and leaves none."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from ontoextract.domain.domain import Domain
from ontoextract.identity.keys import digest
from ontoextract.identity.merge import Merged
from ontoextract.identity.wording import field_of, text_of
from ontoextract.rdf.facts import Value
from ontoextract.store.db.ledger import Ledger, pack, timestamp, unpack
from ontoextract.store.entities.iris import WITH_ABSORBED, follow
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


def pack_summary(summary: Summary) -> bytes | None:
    return pack(json.dumps({slot: line[:3] for slot, line in sorted(summary.items())})) if summary else None


def note_changes(ledger: Ledger, entity: str, after: Summary, cause: Cause) -> None:
    """Since the last snapshot, in place of what was noted before."""
    entry, packed = ledger.run("SELECT entry, summary FROM journal WHERE entity = ? ORDER BY entry", entity).fetchone()
    before = {slot: Line(*line) for slot, line in json.loads(unpack(packed)).items()} if packed else {}
    ledger.run("DELETE FROM history WHERE entity = ? AND entry >= ?", entity, entry)

    def note(cause: Cause, **values: str | None) -> None:
        ledger.insert("history", changed=timestamp(), entry=entry, entity=entity, **values, **cause._asdict())

    if bool(before) != bool(after):
        target = follow(ledger, entity)
        cause = next((line.cause for line in after.values() if line.cause and not cause.correction), cause)
        note(cause, subject=entity, old=entity if before else None, new=target if target != entity else None)
        return
    for slot in before | after:
        old, new = before.get(slot), after.get(slot)
        if new and (not old or old.text.casefold() != new.text.casefold()):
            values = {"old": old.text if old else None, "new": new.text, "quote": new.quote}
            note(new.cause or cause, subject=new.subject, field=new.field, **values)
        elif old and not new:
            note(cause, subject=old.subject, field=old.field, old=old.text)


def changes(
    ledger: Ledger, since: datetime | None = None, entity: str | None = None, up_to: int | None = None
) -> Iterator[Change]:
    """Oldest first, up to an entry of the journal. An entity's include those of the entities merged into it."""
    rows = ledger.run(
        f"""{WITH_ABSORBED} SELECT changed, domain, entity, subject, field, old, new, quote, source, correction
            FROM history JOIN iris ON iris.path = entity
            WHERE changed >= ? AND entry <= coalesce(?, entry) {"AND entity IN absorbed" if entity else ""}
            ORDER BY changed, id""",
        *(entity, timestamp(since) if since else "", up_to),
    )
    for time, domain, path, subject, field, old, new, quote, *cause in rows:
        yield Change(time, domain, path, subject, field, old, new, quote, source_name(ledger, *cause))
