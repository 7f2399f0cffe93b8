"""The one process that may change a store."""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Literal as OneOf
from urllib.parse import urlsplit

from pyoxigraph import NamedNode

from ontoextract.errors import SourceError
from ontoextract.graph.claims import Claims
from ontoextract.graph.facts import DEFAULT_BASE, Facts
from ontoextract.graph.model import Model
from ontoextract.identity.rules import load_rules
from ontoextract.sources.document import Document
from ontoextract.store import readings
from ontoextract.store.entities import Entities
from ontoextract.store.errors import StoreError
from ontoextract.store.ledger import FILE_NAME, Ledger, peek_format
from ontoextract.store.locks import locked
from ontoextract.store.members import Members
from ontoextract.store.publisher import Publisher
from ontoextract.store.snapshots import read_pointer

PAGES_PER_SNAPSHOT = 500


@dataclass(frozen=True)
class Receipt:
    """What became of one page."""

    source: str
    change: OneOf["new", "changed", "unchanged"]
    kind: str | None = None
    violations: tuple[str, ...] = ()


class Writer:
    def __init__(self, ledger: Ledger, publisher: Publisher) -> None:
        self._ledger = ledger
        self._publisher = publisher
        self._unpublished = 0

    def domains(self) -> list[str]:
        """What finds each of the store's domains."""
        return self._ledger.column("SELECT reference FROM domains ORDER BY name")

    def count_entities(self) -> int:
        return int(self._ledger.value("SELECT count(DISTINCT entity) FROM members"))

    def remember(self, model: Model) -> None:
        load_rules(model)  # A mistake in them should stop the work before it starts.
        self._ledger.upsert("domains", "name", name=model.folders.name, reference=model.folders.reference)

    def skip_if_unchanged(self, document: Document, model: Model) -> Receipt | None:
        if not readings.is_current(self._ledger, document, model.folders.name, _knowledge(model)):
            return None
        readings.note_unchanged(self._ledger, document)
        return Receipt(document.source, "unchanged")

    def note_failure(self, error: SourceError, document: Document | None = None) -> None:
        readings.note_failure(self._ledger, error, document)

    def put(self, document: Document, claims: Claims, model: Model) -> Receipt:
        """Replace what the source said, and redo the entities that this touches: all of it, or nothing."""
        ledger, rules = self._ledger, load_rules(model)
        with ledger.transaction():
            earlier, old_pages = readings.reading_of(ledger, claims), readings.saved_pages(ledger, document)
            before = readings.load_facts(ledger, earlier) if earlier else Facts()
            source = readings.save_source(ledger, document)
            reading = readings.save_reading(ledger, source, claims, _knowledge(model))
            readings.drop_unused_pages(ledger, old_pages)

            @cache
            def facts_of(wanted: int) -> Facts:
                return claims.facts if wanted == reading else readings.load_facts(ledger, wanted)

            touched = Members(ledger, rules, facts_of).replace(reading, claims, before)
            entities = Entities(ledger, rules, facts_of)
            conflicts = [message for entity in touched for message in entities.describe(entity, source)]
        self._unpublished += 1
        violations = [problem.message for problem in claims.problems if problem.severity == "violation"]
        return Receipt(document.source, "changed" if earlier else "new", claims.kind_name, (*violations, *conflicts))

    def publish_if_due(self) -> None:
        if self._unpublished >= PAGES_PER_SNAPSHOT:
            self.publish()

    def publish(self) -> None:
        """Let readers see all that has been put."""
        self._publisher.publish()
        self._unpublished = 0


@contextmanager
def open_writer(folder: Path, base: str | None = None) -> Iterator[Writer]:
    """Open a store, or make it. The graph catches up with the ledger on the way in, and on a clean way out."""
    base = _checked_base(base) if base is not None else None
    _prepare(folder)
    try:
        with ExitStack() as stack:
            try:
                stack.enter_context(locked(folder))
            except BlockingIOError:
                raise StoreError(f"{folder}: another process is writing to this store: wait for it to end") from None
            ledger = stack.enter_context(closing(Ledger(folder, base or DEFAULT_BASE)))
            if base and base != ledger.setting("base"):
                raise StoreError(f"{folder}: the store's base is {ledger.setting('base')}, set when it was made")
            writer = Writer(ledger, stack.enter_context(closing(Publisher(folder, ledger))))
            writer.publish()
            yield writer
            writer.publish()
    except sqlite3.Error as error:
        raise StoreError(f"{folder / FILE_NAME}: {error}") from error


def _prepare(folder: Path) -> None:
    read_pointer(folder)  # Either of these refuses a newer format.
    peek_format(folder)
    if folder.exists() and not folder.is_dir():
        raise StoreError(f"{folder}: a store is a folder, and this is a file")
    folder.mkdir(parents=True, exist_ok=True)
    strangers = [path for path in folder.iterdir() if not path.name.startswith(".") and path.name != "lost+found"]
    if strangers and not (folder / FILE_NAME).exists():
        raise StoreError(f"{folder}: not a store, for it has no {FILE_NAME}: give --store a new or empty folder")


def _checked_base(base: str) -> str:
    try:
        parts = urlsplit(NamedNode(base).value)
    except ValueError:
        parts = urlsplit("")
    if parts.scheme not in ("http", "https") or not parts.hostname or "?" in base or "#" in base:
        raise StoreError(f"'{base}' cannot be a base: give an http(s) address with no query or fragment")
    return base if base.endswith("/") else f"{base}/"


@cache
def _knowledge(model: Model) -> str:
    return f"{version('ontoextract')} {model.fingerprint}"
