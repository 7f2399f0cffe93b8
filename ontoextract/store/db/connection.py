"""A thin wrapper around an SQLite connection, and the base class of the tables. For use within this package only."""

import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from ontoextract.errors import OntoextractError


class Connection:
    """A connection in autocommit mode, with shorthands for common statements."""

    def __init__(self, uri: str) -> None:
        self._sqlite = sqlite3.connect(uri, uri=True, isolation_level=None)

    def close(self) -> None:
        self._sqlite.close()

    def temporary_copy(self) -> "Connection":
        """Return a connection to a private copy of the database, which SQLite deletes when it is closed."""
        copy = Connection("")
        self._sqlite.backup(copy._sqlite)
        return copy

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Commit the block's changes, or roll them back if it raises."""
        self.execute("BEGIN IMMEDIATE")
        with self._sqlite:
            yield

    @contextmanager
    def savepoint(self) -> Iterator[None]:
        """Within a transaction, roll back only the block's changes if it raises an OntoextractError."""
        self.execute("SAVEPOINT attempt")
        try:
            yield
        except OntoextractError:
            self.execute("ROLLBACK TO attempt")
            self.execute("RELEASE attempt")
            raise
        self.execute("RELEASE attempt")

    def execute(self, sql: str, *parameters: object) -> sqlite3.Cursor:
        return self._sqlite.execute(sql, parameters)

    def execute_script(self, script: str) -> None:
        """Run several statements. Unlike `sqlite3`'s `executescript`, this does not commit an open transaction."""
        statement = ""
        for piece in script.split(";"):
            statement += f"{piece};"
            if sqlite3.complete_statement(statement):
                self._sqlite.execute(statement)
                statement = ""
        self._sqlite.execute(statement)  # Raises if the script ends within a statement.

    def scalar(self, sql: str, *parameters: object) -> Any:
        """Return the first value of the first row, or None if there is no row."""
        row = self._sqlite.execute(sql, parameters).fetchone()
        return row[0] if row else None

    def column(self, sql: str, *parameters: object) -> list[Any]:
        """Return the first value of each row."""
        return [row[0] for row in self._sqlite.execute(sql, parameters)]

    def insert(self, table: str, **values: object) -> int:
        """Insert a row and return its id."""
        return self.execute(_insert_statement(table, values), *values.values()).lastrowid or 0

    def upsert(self, table: str, unique: str, **values: object) -> None:
        """Insert a row, or update the row that has the same value in the column `unique`."""
        updates = ", ".join(f"{name} = excluded.{name}" for name in values if name != unique)
        statement = f"{_insert_statement(table, values)} ON CONFLICT ({unique}) DO UPDATE SET {updates}"
        self.execute(statement, *values.values())

    def update(self, table: str, row_id: int, **values: object) -> None:
        assignments = ", ".join(f"{name} = ?" for name in values)
        self.execute(f"UPDATE {table} SET {assignments} WHERE id = ?", *values.values(), row_id)


class Table:
    """The queries on one table of the ledger. The column names in them are the store format; field names are not."""

    def __init__(self, connection: Connection) -> None:
        self._db = connection


def _insert_statement(table: str, values: Mapping[str, object]) -> str:
    return f"INSERT INTO {table} ({', '.join(values)}) VALUES ({', '.join('?' * len(values))})"
