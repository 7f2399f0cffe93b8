"""The table `told`: what alerts have said, so that none is given twice."""

from collections.abc import Iterable
from typing import NamedTuple

from ontoextract.store.db.connection import Table


class ToldRow(NamedTuple):
    topic: str
    """The entry of the watch list."""
    name: str
    subject: str | None
    """The path of the entity or the part that it is about, if any."""
    state: str


class ToldTable(Table):
    """The conditions and values that the user has been told of."""

    def all(self) -> list[ToldRow]:
        return [
            ToldRow(*row) for row in self._db.execute("SELECT topic, name, subject, state FROM told ORDER BY rowid")
        ]

    def replace(self, rows: Iterable[ToldRow]) -> None:
        """Replace all rows, within the caller's transaction."""
        self._db.execute("DELETE FROM told")
        for row in rows:
            self._db.insert("told", **row._asdict())
