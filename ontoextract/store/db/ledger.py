"""The SQLite file that is the store's record. Its tables are described in schema.sql."""

import secrets
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from ontoextract.errors import OntoextractError, StoreError

FORMAT = 1
FILE_NAME = "ledger.sqlite"
_APPLICATION_ID = int.from_bytes(b"OntX")


def timestamp(moment: datetime | None = None) -> str:
    return (moment or datetime.now(UTC)).astimezone(UTC).isoformat(timespec="microseconds")


def pack(text: str) -> bytes:
    return zlib.compress(text.encode(), level=3)


def unpack(packed: bytes) -> str:
    return zlib.decompress(packed).decode()


def check_format(folder: Path, found: int) -> None:
    if found > FORMAT:
        raise StoreError(
            f"{folder}: the store has format {found}, and this release knows {FORMAT}: upgrade ontoextract"
        )


def peek_format(folder: Path) -> None:
    """Refuse a newer ledger without locking or writing anything."""
    uri = f"{(folder / FILE_NAME).resolve().as_uri()}?immutable=1&mode=ro"
    # A reader may have no right to the ledger, or catch it half written. Writers look again.
    with suppress(sqlite3.Error), closing(sqlite3.connect(uri, uri=True)) as connection:
        check_format(folder, connection.execute("PRAGMA user_version").fetchone()[0])


class Ledger:
    def __init__(self, folder: Path, base: str | None = None) -> None:
        """With a base, which counts only if the ledger is new, it is for the holder of the store's lock to write in."""
        path = folder / FILE_NAME
        if base and not path.exists():
            path.touch(mode=0o600)
        uri = f"{path.resolve().as_uri()}?mode={'rw' if base else 'ro'}"
        self._connection = sqlite3.connect(uri, uri=True, isolation_level=None)
        try:
            if base and not self.value("SELECT count(*) FROM sqlite_master"):
                self._create(base)
            if self.value("PRAGMA application_id") != _APPLICATION_ID:
                raise StoreError(f"{path}: not an ontoextract ledger")
            check_format(folder, self.value("PRAGMA user_version"))
            for pragma in ("journal_mode = WAL", "synchronous = NORMAL", "foreign_keys = ON") if base else ():
                self.run(f"PRAGMA {pragma}")
        except BaseException:
            self.close()
            raise

    def _create(self, base: str) -> None:
        tables = Path(__file__).with_name("schema.sql").read_text(encoding="utf-8")
        marks = f"PRAGMA application_id = {_APPLICATION_ID}; PRAGMA user_version = {FORMAT};"
        self._connection.executescript(f"BEGIN; {marks} {tables}")
        for name, value in {"id": secrets.token_hex(8), "base": base, "created": timestamp()}.items():
            self.insert("settings", name=name, value=value)
        self._connection.commit()

    def close(self) -> None:
        self._connection.close()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        self.run("BEGIN IMMEDIATE")
        with self._connection:
            yield

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """Within a transaction: what fails here is taken back, and the rest stands."""
        self.run("SAVEPOINT attempt")
        try:
            yield
        except OntoextractError:
            self.run("ROLLBACK TO attempt")
            raise
        self.run("RELEASE attempt")

    def sync(self) -> None:
        """Make all that was committed survive a power cut."""
        self.run("PRAGMA wal_checkpoint(FULL)")

    def scrub(self) -> None:
        """Leave nothing of deleted rows in the files."""
        self.run("VACUUM")
        if self.value("PRAGMA wal_checkpoint(TRUNCATE)"):
            raise StoreError("another process is reading the ledger: run the command again when it has ended")

    def run(self, sql: str, *parameters: object) -> sqlite3.Cursor:
        return self._connection.execute(sql, parameters)

    def value(self, sql: str, *parameters: object) -> Any:
        """The first value of the first row, or None."""
        row = self.run(sql, *parameters).fetchone()
        return row[0] if row else None

    def column(self, sql: str, *parameters: object) -> list[Any]:
        return [row[0] for row in self.run(sql, *parameters)]

    def insert(self, table: str, **values: object) -> int:
        """Returns the new row's id."""
        return self.run(_insertion(table, values), *values.values()).lastrowid or 0

    def upsert(self, table: str, unique: str, **values: object) -> None:
        updates = ", ".join(f"{name} = excluded.{name}" for name in values if name != unique)
        self.run(f"{_insertion(table, values)} ON CONFLICT ({unique}) DO UPDATE SET {updates}", *values.values())

    def update(self, table: str, row: int, **values: object) -> None:
        self.run(
            f"UPDATE {table} SET {', '.join(f'{name} = ?' for name in values)} WHERE id = ?", *values.values(), row
        )

    def setting(self, name: str) -> str:
        return str(self.value("SELECT value FROM settings WHERE name = ?", name) or "")

    def set(self, name: str, value: str) -> None:
        self.upsert("settings", "name", name=name, value=value)


@contextmanager
def reading_ledger(folder: Path) -> Iterator[Ledger]:
    """The ledger as it is now, whatever a writer does meanwhile."""
    require_store(folder)
    try:
        with closing(Ledger(folder)) as ledger:
            ledger.run("BEGIN")
            yield ledger
    except sqlite3.Error as error:
        raise StoreError(f"{folder / FILE_NAME}: {error}") from error


def require_store(folder: Path) -> None:
    if not (folder / FILE_NAME).is_file():
        raise StoreError(f"{folder}: no store here: make one with `ontoextract ingest`, or name yours with --store")
    peek_format(folder)


def _insertion(table: str, values: dict[str, object]) -> str:
    return f"INSERT INTO {table} ({', '.join(values)}) VALUES ({', '.join('?' * len(values))})"
