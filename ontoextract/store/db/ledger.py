"""Opening the ledger, and its transactions."""

import secrets
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from ontoextract.errors import StoreError
from ontoextract.store.db import migrations
from ontoextract.store.db.codecs import timestamp
from ontoextract.store.db.connection import Connection
from ontoextract.store.db.crawl_tables import AddressTable, FrontierTable
from ontoextract.store.db.curation_tables import (
    CorrectionTable,
    FiledCorrectionTable,
    ForgottenTable,
    LinkTable,
    PinTable,
    SearchTable,
    SplitTable,
)
from ontoextract.store.db.entity_tables import EntityTable, IriTable, MentionTable
from ontoextract.store.db.history_tables import HistoryTable, JournalTable, RevisionTable
from ontoextract.store.db.member_tables import BacklogTable, MemberTable
from ontoextract.store.db.name_tables import RegisterTable, SpellingTable
from ontoextract.store.db.reading_tables import ReadingTable, WithheldTable
from ontoextract.store.db.setting_tables import DomainTable, SettingTable
from ontoextract.store.db.source_state_table import SourceStateTable
from ontoextract.store.db.source_tables import PageTable, SourceTable
from ontoextract.store.db.told_table import ToldTable
from ontoextract.store.db.variant_tables import CatalogTable, VariantTable
from ontoextract.store.db.watch_tables import WatchedPageTable
from ontoextract.store.store_files import LEDGER_FILE, has_graph, is_writable

_APPLICATION_ID = int.from_bytes(b"OntX")
_DAMAGE_CODES = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


class DamagedLedgerError(StoreError):
    """The ledger is missing, empty or corrupt."""

    def __init__(self, folder: Path, cause: str) -> None:
        super().__init__(folder, cause)

    def __str__(self) -> str:
        folder, cause = self.args
        rescue = ". `ontoextract export --format nquads` can still save the graph" if has_graph(folder) else ""
        return f"{folder / LEDGER_FILE}: {cause}: restore the ledger from a backup{rescue}"


class Ledger:
    """An open ledger, with one attribute for each table. `store.reader` and `store.writer` open it."""

    def __init__(self, connection: Connection, folder: Path) -> None:
        self._db = connection
        self._folder = folder
        self.settings = SettingTable(connection)
        self.domains = DomainTable(connection)
        self.pages = PageTable(connection)
        self.sources = SourceTable(connection)
        self.source_states = SourceStateTable(connection)
        self.readings = ReadingTable(connection)
        self.withheld = WithheldTable(connection)
        self.addresses = AddressTable(connection)
        self.watched_pages = WatchedPageTable(connection)
        self.frontier = FrontierTable(connection)
        self.members = MemberTable(connection)
        self.backlog = BacklogTable(connection)
        self.iris = IriTable(connection)
        self.mentions = MentionTable(connection)
        self.variants = VariantTable(connection)
        self.catalog = CatalogTable(connection)
        self.entities = EntityTable(connection)
        self.corrections = CorrectionTable(connection)
        self.filed = FiledCorrectionTable(connection)
        self.pins = PinTable(connection)
        self.splits = SplitTable(connection)
        self.links = LinkTable(connection)
        self.spellings = SpellingTable(connection)
        self.registers = RegisterTable(connection)
        self.searches = SearchTable(connection)
        self.forgotten = ForgottenTable(connection)
        self.history = HistoryTable(connection)
        self.revisions = RevisionTable(connection)
        self.told = ToldTable(connection)
        self.journal = JournalTable(connection)

    @property
    def base(self) -> str:
        """The base of the store's IRIs."""
        return self.settings.get("base")

    @cached_property
    def store_id(self) -> str:
        """The random id that the ledger got when it was made."""
        return self.settings.get("id")

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Commit the block's changes, or roll them back if it raises. A full disk or the like raises StoreError."""
        try:
            with self._db.transaction():
                yield
        except sqlite3.OperationalError as error:
            raise StoreError(f"{self._folder / LEDGER_FILE}: {error}") from error

    def savepoint(self) -> AbstractContextManager[None]:
        """Within a transaction, roll back only the block's changes if it raises an OntoextractError."""
        return self._db.savepoint()

    def defer_foreign_keys(self) -> None:
        """Check foreign keys only at the end of the current transaction."""
        self._db.execute("PRAGMA defer_foreign_keys = ON")

    def sync(self) -> None:
        """Make all committed changes survive a power cut."""
        self._db.execute("PRAGMA wal_checkpoint(FULL)")

    def vacuum(self) -> None:
        """Rewrite the files, so that nothing of deleted rows is left in them."""
        self._db.execute("VACUUM")
        is_busy = self._db.scalar("PRAGMA wal_checkpoint(TRUNCATE)")
        if is_busy:
            raise StoreError("another process is reading the ledger: run the command again when it has ended")


@contextmanager
def connect_for_writing(folder: Path, base: str) -> Iterator[Ledger]:
    """Open the ledger, upgrading it if it is old, or create it with this base. The caller holds the store's lock."""
    path = folder / LEDGER_FILE
    if not path.exists():
        path.touch(mode=0o600)
    with _explained_errors(folder), closing(Connection(f"{_uri(folder)}?mode=rw")) as connection:
        # The graph may be the only whole copy of the data, and a writer would replace it.
        if connection.scalar("PRAGMA quick_check(1)") != "ok":
            raise DamagedLedgerError(folder, "the file is damaged")
        if not connection.scalar("SELECT count(*) FROM sqlite_master"):
            if has_graph(folder):
                raise DamagedLedgerError(folder, "the file has no tables")
            _create(connection, base)
        _check_header(connection, folder)
        connection.execute("PRAGMA journal_mode = WAL")
        migrations.upgrade_ledger(connection, folder)
        connection.execute("PRAGMA synchronous = NORMAL")
        connection.execute("PRAGMA foreign_keys = ON")
        yield Ledger(connection, folder)


@contextmanager
def connect_for_reading(folder: Path) -> Iterator[Ledger]:
    """Open the ledger as it is now, whatever a writer does meanwhile. If it is old, read a migrated private copy."""
    with _explained_errors(folder), _connect_read_only(folder) as connection:
        connection.execute("BEGIN")
        _check_header(connection, folder)
        if migrations.ledger_format(connection) == migrations.current_format():
            yield Ledger(connection, folder)
        else:
            with closing(connection.temporary_copy()) as copy:
                migrations.migrate(copy, folder)
                yield Ledger(copy, folder)


def peek_format(folder: Path) -> int | None:
    """Return the ledger's format without locking or writing anything, and refuse a newer one.

    Returns None if it cannot be told: a reader may have no right to the ledger, or may catch it half written. The
    format is checked again when the ledger is opened.
    """
    with suppress(sqlite3.Error), closing(Connection(f"{_uri(folder)}?immutable=1&mode=ro")) as connection:
        found = migrations.ledger_format(connection)
        migrations.refuse_newer_format(folder, found)
        return found or None
    return None


def require_store(folder: Path) -> None:
    """Raise a StoreError unless the folder holds a store that this release can open."""
    refuse_lost_ledger(folder)
    if not (folder / LEDGER_FILE).is_file():
        raise StoreError(f"{folder}: no store here: make one with `ontoextract ingest`, or name yours with --store")
    peek_format(folder)


def refuse_lost_ledger(folder: Path) -> None:
    """Raise if a graph has outlived its ledger. SQLite would take an empty file for a new one, and delete its log."""
    path = folder / LEDGER_FILE
    if has_graph(folder) and not (path.is_file() and path.stat().st_size):
        raise DamagedLedgerError(folder, "the file is empty" if path.is_file() else "the file is missing")


@contextmanager
def _explained_errors(folder: Path) -> Iterator[None]:
    """Turn any SQLite error that leaves the block into a StoreError."""
    try:
        yield
    except sqlite3.Error as error:
        if getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGE_CODES:
            raise DamagedLedgerError(folder, str(error)) from error
        raise StoreError(f"{folder / LEDGER_FILE}: {error}") from error


@contextmanager
def _connect_read_only(folder: Path) -> Iterator[Connection]:
    """Connect for reading, also where the write-ahead log and its index, which SQLite locks, cannot be created."""
    path, log, index = (folder / f"{LEDGER_FILE}{suffix}" for suffix in ("", "-wal", "-shm"))
    if is_writable(folder) or (log.exists() and index.exists()):
        with closing(Connection(f"{_uri(folder)}?mode=ro")) as connection:
            yield connection
        return
    modified = path.stat().st_mtime_ns
    has_log = log.exists() and log.stat().st_size > 0
    with closing(_copy_with_log(path, log) if has_log else Connection(f"{_uri(folder)}?immutable=1&mode=ro")) as copy:
        yield copy
    # No lock was held, and another user may have the right to write.
    if path.stat().st_mtime_ns != modified:
        raise StoreError(f"{path}: another process changed it while it was being read: run the command again")


def _copy_with_log(path: Path, log: Path) -> Connection:
    """Return a private copy of a ledger, with the transactions that a killed writer left in its log."""
    with TemporaryDirectory(prefix="ontoextract-") as temporary:
        for file in (path, log):
            shutil.copyfile(file, Path(temporary, file.name))
        with closing(Connection(_uri(Path(temporary)))) as connection:
            return connection.temporary_copy()


def _uri(folder: Path) -> str:
    return (folder / LEDGER_FILE).resolve().as_uri()


def _create(connection: Connection, base: str) -> None:
    with connection.transaction():
        connection.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
        connection.execute(f"PRAGMA user_version = {migrations.current_format()}")
        connection.execute_script(Path(__file__).with_name("schema.sql").read_text(encoding="utf-8"))
        settings = SettingTable(connection)
        settings.set("id", secrets.token_hex(8))
        settings.set("base", base)
        settings.set("created", timestamp())


def _check_header(connection: Connection, folder: Path) -> None:
    found = migrations.ledger_format(connection)
    if connection.scalar("PRAGMA application_id") != _APPLICATION_ID or found < 1:
        raise StoreError(f"{folder / LEDGER_FILE}: not an ontoextract ledger")
    migrations.refuse_newer_format(folder, found)
