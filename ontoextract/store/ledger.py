"""The SQLite file that is the store's record. Its tables are described in ledger.sql."""

import secrets
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from ontoextract.store.errors import StoreError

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
    """Only the holder of the store's lock may open it."""

    def __init__(self, folder: Path, base: str) -> None:
        """The base counts only if the ledger is new."""
        path = folder / FILE_NAME
        if not path.exists():
            path.touch(mode=0o600)
        self._connection = sqlite3.connect(path, isolation_level=None)
        try:
            if not self.value("SELECT count(*) FROM sqlite_master"):
                self._create(base)
            if self.value("PRAGMA application_id") != _APPLICATION_ID:
                raise StoreError(f"{path}: not an ontoextract ledger")
            check_format(folder, self.value("PRAGMA user_version"))
            for pragma in ("journal_mode = WAL", "synchronous = NORMAL", "foreign_keys = ON"):
                self.run(f"PRAGMA {pragma}")
        except BaseException:
            self.close()
            raise

    def _create(self, base: str) -> None:
        tables = Path(__file__).with_suffix(".sql").read_text(encoding="utf-8")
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

    def sync(self) -> None:
        """Make all that was committed survive a power cut."""
        self.run("PRAGMA wal_checkpoint(FULL)")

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

    def setting(self, name: str) -> str:
        return str(self.value("SELECT value FROM settings WHERE name = ?", name))


def _insertion(table: str, values: dict[str, object]) -> str:
    return f"INSERT INTO {table} ({', '.join(values)}) VALUES ({', '.join('?' * len(values))})"
