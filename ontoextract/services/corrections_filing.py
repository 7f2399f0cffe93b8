"""Writes the store's corrections to its corrections file: each new one, or all of them on request."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from ontoextract.domain.domain import Domain
from ontoextract.errors import UsageError
from ontoextract.events.catalog import find_events_domain
from ontoextract.events.corrections.corrections_reader import CORRECTIONS_FILE, EventEntry
from ontoextract.events.corrections.corrections_writer import write_entries
from ontoextract.events.yaml_nodes import mistake_at
from ontoextract.identity.node_keys import slug
from ontoextract.services.corrections_sync import (
    CorrectionsSync,
    WatchedEditions,
    remember_corrections_file,
    remembered_corrections_file,
)
from ontoextract.store.curation.correction_entries import CorrectionEntry, EntryItem, list_keys
from ontoextract.store.curation.curator import open_curator
from ontoextract.store.curation.entry_replay import unmade_removals
from ontoextract.store.curation.entry_summary import ENTRY_ACTIONS, summarise_corrections
from ontoextract.store.db.curation_tables import LIST_ACTION, Correction
from ontoextract.store.db.ledger import Ledger
from ontoextract.store.entities.checked_values import KeyedRecord
from ontoextract.store.entities.members import MemberRepository
from ontoextract.store.store_domains import load_remembered_domain

_EDITION_PATH = re.compile(r"event/(.+)-([12]\d{3})")


@dataclass(frozen=True)
class CorrectionsExport:
    """The result of writing a store's corrections to a corrections file."""

    file: Path
    exported: int
    """How many corrections were not in the file before."""
    left_out: list[str]
    """A sentence for each correction that the file cannot hold."""


class FiledCorrection(NamedTuple):
    """The result of making or undoing a correction in a store that may have a corrections file."""

    number: int | None
    notes: Sequence[str] = ()
    """What was applied from the file, and written to it."""
    warnings: Sequence[str] = ()
    """Why the correction is not in the file."""


def export_corrections(store: Path, file: Path | None = None) -> CorrectionsExport:
    """Add the corrections that only the store has to a corrections file, which is in use from then on."""
    with open_curator(store) as curator:
        ledger = curator.ledger
        remembered = remembered_corrections_file(ledger, store)
        path = file or remembered or Path(CORRECTIONS_FILE)
        if not (domain := _events_domain(ledger)):
            raise UsageError(f"{store}: the store has no scientific events, and {CORRECTIONS_FILE} holds only those")
        if not path.exists() or not remembered or remembered.resolve() != path.resolve():
            ledger.filed.clear()  # Applying another file would undo what came from the last one.
        filing = _Filing(ledger, path, domain)
        filing.apply_file()
        rows = unfiled_corrections(ledger)
        left_out = filing.write(rows)
        remember_corrections_file(ledger, store, path)
        return CorrectionsExport(path, len(rows) - len(left_out), left_out)


def unfiled_corrections(ledger: Ledger) -> list[Correction]:
    """Return the corrections in force that stand for no entry of the corrections file."""
    in_force = (row for row in ledger.corrections.all() if not row.undone and row.action != LIST_ACTION)
    return [row for row in in_force if not ledger.filed.entry_of(row.id)]


def correct_and_file(
    store: Path, ledger: Ledger, edit: Callable[[], int | None], undoes: int | None = None
) -> FiledCorrection:
    """Make or undo a correction, and write that to the corrections file if one is in use.

    Call it last in a transaction. It writes the file last, so a failure changes neither the file nor the store, and
    after a kill the next command takes the correction from the file.
    """
    path = remembered_corrections_file(ledger, store)
    domain = _events_domain(ledger) if path else None
    if not path or not domain:
        return FiledCorrection(edit())
    if not path.exists():
        advice = f"This is only in the store. To keep all corrections in {path}, run `ontoextract correct export`."
        return FiledCorrection(edit(), warnings=[] if undoes else [advice])

    filing = _Filing(ledger, path, domain)
    key = ledger.filed.entry_of(undoes) if undoes else None
    was_in_force = bool(undoes and key and not ledger.corrections.get(undoes).undone)
    notes = filing.apply_file()
    if undoes and key and was_in_force and ledger.corrections.get(undoes).undone:
        if entry := filing.entries.get(key):
            problem = f"{entry.heading} was edited after correction {undoes}: undo that in the file"
            raise mistake_at(path, entry.line, problem)
        return FiledCorrection(None, notes)
    number = edit()
    if changed := number or (key and undoes):
        if left_out := filing.write([ledger.corrections.get(changed)]):
            return FiledCorrection(number, notes, left_out)
        notes.append(f"{path} is updated.")
    return FiledCorrection(number, notes)


class _Filing:
    """One change to the corrections file, within the caller's transaction."""

    def __init__(self, ledger: Ledger, path: Path, domain: Domain) -> None:
        self._ledger = ledger
        self._domain = domain
        self._sync = CorrectionsSync(path, domain)
        self.entries = self._sync.entries
        self._rows: dict[str, list[Correction]] = {}
        """The corrections of each entry before the change."""

    def apply_file(self) -> list[str]:
        """Apply what people have changed in the file."""
        notes = self._sync.apply(self._ledger, WatchedEditions(self._ledger.watched_pages.sites()))
        self._rows = {key: self._ledger.filed.corrections(key) for key in self.entries}
        return notes

    def write(self, changed: Sequence[Correction]) -> list[str]:
        """Write the entries of these corrections' events. Return a sentence for each one that the file cannot hold."""
        ledger, path = self._ledger, self._sync.path
        unfiled, entities, left_out = defaultdict(list), {}, []
        for row in unfiled_corrections(ledger):
            if row.action in ENTRY_ACTIONS:
                unfiled[self._entity(row)].append(row.id)
        for row in changed:
            key = ledger.filed.entry_of(row.id) or self._key_of(row)
            if key:
                entities[key] = self._entity(row)
            else:
                what = (
                    "events with no acronym and year of their own" if row.action in ENTRY_ACTIONS else f"a {row.action}"
                )
                left_out.append(f"Correction {row.id} is only in the store: {path.name} cannot hold {what}.")
        changes = []
        for key, entity in entities.items():
            ledger.filed.save(key, "", unfiled[entity])
            old = self.entries.get(key) or self._new_entry(entity)
            new = replace(old, corrections=self._updated(old, entity))
            ledger.filed.save(key, new.corrections.digest)
            changes.append((old.corrections, new))
        write_entries(path, changes, list_keys(self._domain))
        return left_out

    def _entity(self, row: Correction) -> str:
        return self._ledger.iris.follow(row.subject or "")

    def _key_of(self, row: Correction) -> str | None:
        """Return the key of the entry that a correction belongs in, or None if the file cannot hold it."""
        if row.action not in ENTRY_ACTIONS or self._ledger.corrections.domain(row.id) != self._domain.name:
            return None
        entity = self._entity(row)
        for key, rows in self._rows.items():
            if rows and self._entity(rows[0]) == entity:
                return key
        return entity.removeprefix("event/") if _EDITION_PATH.fullmatch(entity) else None

    def _new_entry(self, entity: str) -> EventEntry:
        """Return an empty entry, whose heading leads to the event's IRI."""
        match = _EDITION_PATH.fullmatch(entity)
        assert match, "an event with another path has no key"
        record = KeyedRecord(entity, MemberRepository(self._ledger, self._domain).merged(entity), self._domain)
        names = (value.text for key in ("acronym", "name") for (value,) in record.find([(key, None)]))
        series = next((name for name in names if slug(name) == match[1]), match[1].upper())
        return EventEntry(series, int(match[2]), CorrectionEntry())

    def _updated(self, old: EventEntry, entity: str) -> CorrectionEntry:
        """Return what the entry must say now that its corrections have changed."""
        rows_before, rows = self._rows.get(old.key, []), self._ledger.filed.corrections(old.key)
        if not rows_before and (old.corrections.sets or old.corrections.marks or old.corrections.is_dropped):
            problem = f"there is an entry for {old.heading} already: to enter the event, give its acronym there"
            raise mistake_at(self._sync.path, old.line, problem)
        repository = MemberRepository(self._ledger, self._domain)
        before, new = (summarise_corrections(repository, entity, each) for each in (rows_before, rows))
        if any(row.action == "add" for row in rows):  # The heading gives the year.
            year = EntryItem("year", str(old.year))
            sets = tuple(item for item in new.sets if item != year or year in old.corrections.sets)
            said = {name: text for name, text in new.pages_said.items() if text or name not in ("acronym", "year")}
            new = replace(new, sets=sets, pages_said=said)
        removals = (*new.removals, *unmade_removals(old.corrections, rows_before))
        note = old.corrections.note if new.note == before.note else new.note
        return replace(new, removals=tuple(dict.fromkeys(removals)), note=note)


def _events_domain(ledger: Ledger) -> Domain | None:
    return find_events_domain([load_remembered_domain(reference) for reference in ledger.domains.references().values()])
