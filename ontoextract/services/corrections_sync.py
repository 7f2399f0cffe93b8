"""Brings the store in line with a corrections file, which is the truth for what it holds."""

import os
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path

from ontoextract.domain.domain import Domain
from ontoextract.errors import OntoextractError
from ontoextract.events.corrections.corrections_reader import EventEntry, read_corrections
from ontoextract.events.watched_editions import find_edition
from ontoextract.events.yaml_nodes import mistake_at
from ontoextract.identity.node_keys import digest, slug
from ontoextract.identity.record_edits import Assignment, CorrectionError
from ontoextract.store.curation.correction_entries import CorrectionEntry
from ontoextract.store.curation.entry_replay import (
    FormerEntry,
    apply_entry,
    check_entry,
    join_entered,
    line_at_fault,
    pages_give,
    undo_entry,
    unmade_removals,
)
from ontoextract.store.db.ledger import Ledger
from ontoextract.store.entities.members import MemberRepository, is_by_hand

_FILE_SETTING, _TOLD_SETTING = "corrections file", "corrections told"
_MISSPELLING_CUTOFF = 0.75


@dataclass(frozen=True)
class WatchedEditions:
    """What is known of the watched series, each by its key."""

    series: Collection[str]
    paths: Mapping[str, Mapping[int, str]] = field(default_factory=dict)
    """The events that their sites describe, by year."""
    is_complete: bool = False
    """Whether every site has been read, so that an event which the store lacks is on none of them."""


class _Rehearsed(OntoextractError):
    """Rolls back changes that were only tried."""


class CorrectionsSync:
    """The entries of a corrections file, read when this is created. A mistake raises UsageError with its line."""

    def __init__(self, path: Path, domain: Domain) -> None:
        self.path = path
        self.domain = domain
        self.entries = read_corrections(path)

    def check(self) -> None:
        """Raise for the mistakes that can be seen without a store."""
        for entry in self.entries.values():
            self._check(entry)

    def rehearse(self, ledger: Ledger, watched: WatchedEditions) -> None:
        """Raise for the mistakes that can be seen before the sites are read. The store is not changed."""
        with suppress(_Rehearsed), ledger.transaction():
            self.apply(ledger, watched, may_enter=False)
            raise _Rehearsed

    def apply(self, ledger: Ledger, watched: WatchedEditions, *, may_enter: bool = True) -> list[str]:
        """Undo and make what differs from the file, within the caller's transaction. Return what there is to tell."""
        filed, told = ledger.filed.entries(), []
        formers: dict[str, FormerEntry] = {}
        for key, known in filed.items():
            entry = self.entries.get(key)
            if not entry or entry.corrections.digest != known or self._is_due_again(ledger, entry, watched):
                formers[key] = undo_entry(ledger, self.domain, ledger.filed.corrections(key))
                if not entry or entry.corrections.is_empty:
                    told.append(f"{self.path}: the corrections of {key} are no longer there, and are undone")
        waiting = []
        for key, entry in self.entries.items():
            if entry.corrections.is_empty or (key in filed and key not in formers):
                continue
            subject = ledger.filed.last_subject(key)
            former = formers.get(key) or (FormerEntry(subject) if subject else None)
            entity = self._find(ledger, entry, watched)
            self._check(entry)
            if entity or (may_enter and self._is_to_be_entered(entry, watched, former)):
                if self._make(ledger, entry, entity, former):
                    done = "applied" if entity else "entered by hand"
                    told.append(f"{self.path}, line {entry.line}: {entry.heading} is {done}")
            else:
                waiting.append(entry)
        return told + self._tell_once(ledger, waiting)

    def join_entered_events(self, ledger: Ledger, watched: WatchedEditions) -> None:
        """Join each event that the file has entered with the one that its series' site has come to describe."""
        repository = MemberRepository(ledger, self.domain)
        for key, known in ledger.filed.entries().items():
            entry = self.entries.get(key)
            if not entry or not (on_site := _on_site(ledger, entry, watched)):
                continue
            entity = ledger.iris.follow(ledger.filed.last_subject(key) or "")
            members = repository.members(entity)
            if members and all(map(is_by_hand, members)):
                ledger.filed.save(key, known, [join_entered(repository, entity, on_site)])

    def _is_due_again(self, ledger: Ledger, entry: EventEntry, watched: WatchedEditions) -> bool:
        """Return whether the pages have changed so that an entry must be made again."""
        rows, repository = ledger.filed.corrections(entry.key), MemberRepository(ledger, self.domain)
        entity = ledger.iris.follow(rows[0].subject or "")
        if _on_site(ledger, entry, watched) not in (None, entity):
            return True
        if entry.corrections.is_dropped:
            return False
        removals = unmade_removals(entry.corrections, rows)
        return any(pages_give(repository, entity, removal) for removal in removals)

    def _find(self, ledger: Ledger, entry: EventEntry, watched: WatchedEditions) -> str | None:
        entity = _on_site(ledger, entry, watched) or find_edition(ledger, entry.series, entry.year)
        for key in ledger.filed.entries():
            if entity == ledger.iris.follow(ledger.filed.last_subject(key) or ""):
                other = self.entries[key]
                problem = (
                    f"{entry.heading} is the same event as {other.heading}, on line {other.line}: join the entries"
                )
                raise mistake_at(self.path, entry.line, problem)
        return entity

    def _is_to_be_entered(self, entry: EventEntry, watched: WatchedEditions, former: FormerEntry | None) -> bool:
        """Return whether an entry for an event that the store lacks stands for that event, rather than corrects it."""
        said, keys = entry.corrections.pages_said, {item.key for item in entry.corrections.sets}
        if "acronym" in keys or ("name" in keys and not any(said.values())):
            return True
        if not keys or said or slug(entry.series) in watched.series:
            return False
        if former and former.was_entered:
            return True
        if not watched.is_complete:
            return False
        if close := get_close_matches(slug(entry.series), watched.series, n=1, cutoff=_MISSPELLING_CUTOFF):
            advice = f"did you mean {close[0].upper()}? To enter an event by hand, give its name or acronym"
            raise mistake_at(self.path, entry.line, f"{entry.series} is not on the watch list: {advice}")
        return True

    def _check(self, entry: EventEntry) -> None:
        def attempt(corrections: CorrectionEntry) -> None:
            check_entry(corrections, _identity(entry), self.domain)

        try:
            attempt(entry.corrections)
        except CorrectionError as error:
            raise self._mistake(line_at_fault(entry.corrections, error, attempt) or entry.line, error) from None

    def _make(self, ledger: Ledger, entry: EventEntry, entity: str | None, former: FormerEntry | None) -> bool:
        """Make an entry's corrections, and return whether there were any to make."""

        def make(corrections: CorrectionEntry) -> list[int]:
            return apply_entry(ledger, self.domain, corrections, entity, _identity(entry), former)

        def attempt(corrections: CorrectionEntry) -> None:
            with suppress(_Rehearsed), ledger.savepoint():
                make(corrections)
                raise _Rehearsed

        try:
            with ledger.savepoint():
                numbers = make(entry.corrections)
        except CorrectionError as error:
            raise self._mistake(line_at_fault(entry.corrections, error, attempt) or entry.line, error) from None
        ledger.filed.save(entry.key, entry.corrections.digest, numbers)
        return bool(numbers)

    def _mistake(self, line: int, error: CorrectionError) -> OntoextractError:
        problem = f"the event would fail validation: {error.violation}" if error.violation else str(error)
        return mistake_at(self.path, line, problem)

    def _tell_once(self, ledger: Ledger, waiting: list[EventEntry]) -> list[str]:
        """Return a remark for each entry that has begun to wait, or was edited while it waits."""
        digests = [digest(entry.key, entry.corrections.digest) for entry in waiting]
        before = ledger.settings.get(_TOLD_SETTING).split()
        if before != digests:
            ledger.settings.set(_TOLD_SETTING, " ".join(digests))
        return [
            f"{self.path}, line {entry.line}: {entry.heading} is on no page so far, so its entry waits. "
            "To enter the event by hand, give its acronym in the entry"
            for entry, known in zip(waiting, digests, strict=True)
            if known not in before
        ]


def remember_corrections_file(ledger: Ledger, store: Path, path: Path) -> None:
    """Note where the store's corrections file is or would be: relative to the store, so that both can move together."""
    relative = os.path.relpath(path.parent.resolve() / path.name, store.resolve())
    if ledger.settings.get(_FILE_SETTING) != relative:
        ledger.settings.set(_FILE_SETTING, relative)


def remembered_corrections_file(ledger: Ledger, store: Path) -> Path | None:
    """Return the place of the store's corrections file, which may be missing; or None if the store is not watched."""
    if not (relative := ledger.settings.get(_FILE_SETTING)):
        return None
    path, here = Path(os.path.normpath(store.resolve() / relative)), Path.cwd()
    return path.relative_to(here) if path.is_relative_to(here) else path


def _on_site(ledger: Ledger, entry: EventEntry, watched: WatchedEditions) -> str | None:
    """Return the event that the series' site describes for an entry's year, if there is one."""
    path = watched.paths.get(slug(entry.series), {}).get(entry.year)
    return ledger.iris.follow(path) if path else None


def _identity(entry: EventEntry) -> list[Assignment]:
    """Return the values that the heading gives to an event that is entered by hand."""
    is_name = any(item.key == "name" and slug(item.text or "") == slug(entry.series) for item in entry.corrections.sets)
    year = ("year", str(entry.year))
    return [year] if is_name and " " in entry.series else [("acronym", entry.series), year]
