"""Opening a store for writing. Only one process may do so at a time."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from pyoxigraph import NamedNode

from ontoextract.claims.claims import Claims, origin_of
from ontoextract.domain.domain import Domain
from ontoextract.errors import SourceError, StoreError
from ontoextract.rdf.facts import DEFAULT_BASE
from ontoextract.sources.document import Document
from ontoextract.store.db.codecs import timestamp
from ontoextract.store.db.ledger import Ledger, connect_for_writing, peek_format, refuse_lost_ledger
from ontoextract.store.entities import backlog
from ontoextract.store.entities.members import MemberRepository
from ontoextract.store.entities.spellings import join_spellings_if_due
from ontoextract.store.forgotten import ForgottenList, redact_claims
from ontoextract.store.ingest.page_intake import PageIntake
from ontoextract.store.ingest.source_state import Receipt, check_source, save_failure
from ontoextract.store.snapshots.pointer import read_pointer
from ontoextract.store.snapshots.snapshot_builder import SnapshotBuilder
from ontoextract.store.snapshots.source_states import update_source_states
from ontoextract.store.store_domains import remember_domain
from ontoextract.store.store_files import LEDGER_FILE, is_writable, locked

PAGES_PER_SNAPSHOT = 500


class StoreBusyError(StoreError):
    """Another process is writing to the store."""


class Writer:
    """A store that is open for writing. Readers see its changes once it has written a snapshot."""

    def __init__(self, ledger: Ledger, snapshots: SnapshotBuilder) -> None:
        self.ledger = ledger
        self._snapshots = snapshots
        self._pages_since_snapshot = 0
        self.merge_problems: list[backlog.MergeProblem] = []
        """Those of all merges since the store was opened."""

    def merge(self, *, with_spellings: bool = True) -> None:
        """Bring the entities in line with the pages that have been stored."""
        self.merge_problems += backlog.merge_backlog(self.ledger, with_spellings=with_spellings)

    def count_records(self) -> int:
        """Return the number of records, after merging the pages that have been stored."""
        self.merge()
        return self.ledger.entities.count_records()

    def remember_domain(self, domain: Domain) -> None:
        """Make the domain one of the store's."""
        remember_domain(self.ledger, domain)

    def set_base(self, base: str) -> None:
        """Change the base of the store's IRIs. The next snapshot is built from scratch."""
        self.ledger.settings.set("base", checked_base(base))

    def check_source(self, document: Document, domain: Domain) -> Document | Receipt:
        """Return the document if it must be extracted; or a receipt, if it is unchanged, outdated or forgotten."""
        return check_source(self.ledger, document, domain)

    def has_source(self, document: Document) -> bool:
        """Return whether the store has any version of the document's source."""
        return bool(self.ledger.pages.digests_of(origin_of(document)))

    def record_unchanged(self, url: str) -> None:
        """Record that a URL was checked just now, and has not changed."""
        self.ledger.sources.mark_unchanged(url, timestamp())

    def record_failure(self, error: SourceError, document: Document | None = None) -> None:
        """Record that a source could not be read. What it said before is kept."""
        save_failure(self.ledger, error, document)

    def store_page(self, document: Document, claims: Claims, domain: Domain, reading: int | None = None) -> Receipt:
        """Store a page's claims in one transaction. The entities that they affect change with the next `merge`.

        The claims replace what the source said before, or else the given reading of a saved page. If the page names
        someone who is forgotten, the claims are redacted and its bytes are not kept.
        """
        if self.ledger.backlog.has_origin(origin_of(document), domain.name):
            # Whether the page has turned to another subject depends on the entity of its last version.
            self.merge(with_spellings=False)
        with self.ledger.transaction():
            names = ForgottenList(self.ledger).names()
            has_forgotten_name = bool(names) and names.occur_in_document(document)
            if has_forgotten_name:
                claims = redact_claims(claims, names, domain)
            intake = PageIntake(MemberRepository(self.ledger, domain))
            if reading:
                outcome = intake.replace_claims(reading, claims)
            else:
                outcome = intake.store_page(document, claims, keep_content=not has_forgotten_name)
        self._pages_since_snapshot += 1
        violations = tuple(problem.message for problem in claims.problems if problem.severity == "violation")
        lack = claims.script_need.message(document.is_rendered) if claims.script_need else None
        return Receipt(document.source, outcome, claims.kind_name, violations, lack)

    def write_snapshot_if_due(self) -> None:
        if self._pages_since_snapshot >= PAGES_PER_SNAPSHOT:
            self.write_snapshot()

    def write_snapshot(self) -> None:
        """Finish any merging that is pending, and let readers see all that has been stored."""
        self.merge()
        backlog.remerge_after_migration(self.ledger)
        join_spellings_if_due(self.ledger)
        update_source_states(self.ledger)
        self._snapshots.write_snapshot()
        self._pages_since_snapshot = 0


@contextmanager
def open_writer(folder: Path, base: str | None = None) -> Iterator[Writer]:
    """Open a store for writing, creating or upgrading it if necessary.

    A snapshot is written on entry, if the graph is behind the ledger, and again unless the block raises. `base` is
    for a store that has no pages yet; for any other it must be the one that the store has.
    """
    base = checked_base(base) if base is not None else None
    _prepare_folder(folder)
    with ExitStack() as stack:
        try:
            stack.enter_context(locked(folder))
        except BlockingIOError:
            raise StoreBusyError(f"{folder}: another process is writing to this store: wait for it to end") from None
        ledger = stack.enter_context(connect_for_writing(folder, base or DEFAULT_BASE))
        if base and base != ledger.base:
            if not ledger.readings.is_empty():
                raise StoreError(
                    f"{folder}: the store's base is {ledger.base}: use `ontoextract rebuild --base` to change it"
                )
            ledger.settings.set("base", base)
        writer = Writer(ledger, stack.enter_context(closing(SnapshotBuilder(folder, ledger))))
        writer.write_snapshot()
        writer.merge_problems.clear()  # They are of a run that was cut short. `review` lists them.
        yield writer
        writer.write_snapshot()


def checked_base(base: str) -> str:
    """Return the base with a trailing slash, or raise a StoreError if it cannot be the base of IRIs."""
    try:
        parts = urlsplit(NamedNode(base).value)
    except ValueError:
        parts = urlsplit("")
    if parts.scheme not in ("http", "https") or not parts.hostname or "?" in base or "#" in base:
        raise StoreError(f"'{base}' cannot be a base: give an http(s) address with no query or fragment")
    return base if base.endswith("/") else f"{base}/"


def _prepare_folder(folder: Path) -> None:
    """Create the folder if it is missing. Refuse, before writing anything, one that cannot be used."""
    read_pointer(folder)  # Both of these raise if the format is newer.
    peek_format(folder)
    if folder.exists() and not folder.is_dir():
        raise StoreError(f"{folder}: this is a file, and a store is a folder: give --store a new or empty folder")
    refuse_lost_ledger(folder)
    folder.mkdir(parents=True, exist_ok=True)
    if not is_writable(folder):
        raise StoreError(f"{folder}: the store is read-only, and this command has to write to it")
    has_files = any(not path.name.startswith(".") and path.name != "lost+found" for path in folder.iterdir())
    if has_files and not (folder / LEDGER_FILE).exists():
        raise StoreError(f"{folder}: not a store, because it has no {LEDGER_FILE}: give --store a new or empty folder")
