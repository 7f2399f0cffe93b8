"""The one process that may change a store."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, replace
from functools import cache
from importlib.metadata import version
from pathlib import Path
from urllib.parse import urlsplit

from pyoxigraph import NamedNode

from ontoextract.claims.claims import Claims, origin_of
from ontoextract.domain.domain import Domain
from ontoextract.errors import SourceError, StoreError
from ontoextract.rdf.facts import DEFAULT_BASE
from ontoextract.sources.document import Document
from ontoextract.store import saved_pages as sources
from ontoextract.store.db.ledger import Ledger, connect_for_writing, peek_format
from ontoextract.store.entities import backlog
from ontoextract.store.entities.roster import Roster
from ontoextract.store.forgotten import Forgotten
from ontoextract.store.ingest import readings
from ontoextract.store.ingest.page_intake import Intake, Outcome
from ontoextract.store.redaction import mentions_someone, redact_claims
from ontoextract.store.snapshots.pointer import read_pointer
from ontoextract.store.snapshots.snapshot_builder import SnapshotBuilder
from ontoextract.store.store_files import LEDGER_FILE, locked

PAGES_PER_SNAPSHOT = 500


class StoreBusyError(StoreError):
    """Another process is writing to the store."""


@dataclass(frozen=True)
class Receipt:
    """What became of one page."""

    source: str
    change: Outcome
    kind: str | None = None
    violations: tuple[str, ...] = ()


class Writer:
    def __init__(self, ledger: Ledger, publisher: SnapshotBuilder) -> None:
        self.ledger = ledger
        self._publisher = publisher
        self._unpublished = 0

    def domains(self) -> list[str]:
        """What finds each of the store's domains."""
        return self.ledger.column("SELECT reference FROM domains ORDER BY name")

    def count_entities(self) -> int:
        backlog.settle(self.ledger)
        return int(self.ledger.value("SELECT count(*) FROM entities WHERE summary NOT NULL"))

    def remember(self, domain: Domain) -> None:
        _ = domain.identity  # A mistake in them should stop the work before it starts.
        self.ledger.upsert("domains", "name", name=domain.name, reference=domain.reference)

    def move_to(self, base: str) -> None:
        self.ledger.set("base", checked_base(base))

    def screen(self, document: Document, domain: Domain) -> Document | Receipt:
        """The document, with the address that a manifest once gave it, unless there is no need to read it."""
        document = replace(document, url=document.url or sources.known_url(self.ledger, document))
        if Forgotten(self.ledger).has_document(document):
            return Receipt(document.source, "forgotten")
        if sources.is_outdated(self.ledger, document):
            return Receipt(document.source, "outdated")
        if not readings.is_current(self.ledger, document, domain.name, knowledge_of(domain)):
            return document
        sources.note_unchanged(self.ledger, origin_of(document), sources.seen_at(document))
        return Receipt(document.source, "unchanged")

    def holds(self, document: Document) -> bool:
        """Whether any version of its source is kept."""
        return bool(sources.pages_of(self.ledger, origin_of(document)))

    def note_unchanged(self, url: str) -> None:
        sources.note_unchanged(self.ledger, url)

    def note_failure(self, error: SourceError, document: Document | None = None) -> None:
        sources.note_failure(self.ledger, error, document)

    def put(self, document: Document, claims: Claims, domain: Domain, reading: int | None = None) -> Receipt:
        """Replace what the source said, or one reading of a saved page, and redo what this touches: all or nothing."""
        keeps_bytes = True
        if (names := Forgotten(self.ledger).names()) and mentions_someone(document, names):
            claims, keeps_bytes = redact_claims(claims, names, domain), False
        intake = Intake(Roster(self.ledger, domain), knowledge_of(domain))
        with self.ledger.transaction():
            change = intake.read_again(reading, claims) if reading else intake.take(document, claims, keeps_bytes)
        self._unpublished += 1
        violations = [problem.message for problem in claims.problems if problem.severity == "violation"]
        return Receipt(document.source, change, claims.kind_name, (*violations, *intake.conflicts))

    def publish_if_due(self) -> None:
        if self._unpublished >= PAGES_PER_SNAPSHOT:
            self.publish()

    def publish(self) -> None:
        """Let readers see all that has been put."""
        backlog.settle(self.ledger)
        backlog.remerge_after_migration(self.ledger)
        self._publisher.write_snapshot()
        self._unpublished = 0


@contextmanager
def open_writer(folder: Path, base: str | None = None) -> Iterator[Writer]:
    """Open a store, or make it. The graph catches up with the ledger on the way in, and on a clean way out."""
    base = checked_base(base) if base is not None else None
    _prepare(folder)
    with ExitStack() as stack:
        try:
            stack.enter_context(locked(folder))
        except BlockingIOError:
            raise StoreBusyError(f"{folder}: another process is writing to this store: wait for it to end") from None
        ledger = stack.enter_context(connect_for_writing(folder, base or DEFAULT_BASE))
        if base and base != ledger.base:
            if not ledger.readings.is_empty():
                raise StoreError(f"{folder}: the store's base is {ledger.base}: `ontoextract rebuild --base` moves it")
            ledger.settings.set("base", base)
        writer = Writer(ledger, stack.enter_context(closing(SnapshotBuilder(folder, ledger))))
        writer.publish()
        yield writer
        writer.publish()


def _prepare(folder: Path) -> None:
    read_pointer(folder)  # Either of these refuses a newer format.
    peek_format(folder)
    if folder.exists() and not folder.is_dir():
        raise StoreError(f"{folder}: a store is a folder, and this is a file")
    folder.mkdir(parents=True, exist_ok=True)
    strangers = [path for path in folder.iterdir() if not path.name.startswith(".") and path.name != "lost+found"]
    if strangers and not (folder / LEDGER_FILE).exists():
        raise StoreError(f"{folder}: not a store, for it has no {LEDGER_FILE}: give --store a new or empty folder")


def checked_base(base: str) -> str:
    try:
        parts = urlsplit(NamedNode(base).value)
    except ValueError:
        parts = urlsplit("")
    if parts.scheme not in ("http", "https") or not parts.hostname or "?" in base or "#" in base:
        raise StoreError(f"'{base}' cannot be a base: give an http(s) address with no query or fragment")
    return base if base.endswith("/") else f"{base}/"


@cache
def knowledge_of(domain: Domain) -> str:
    return f"{version('ontoextract')} {domain.fingerprint}"
