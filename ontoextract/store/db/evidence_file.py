"""A snapshot's copy of the evidence that the merge chose for each record's values, and of the revisions.

Readers cannot take them from the ledger, which is private and moves on, nor from the graph, all of which the endpoint
shows. So they are in a small SQLite file in the snapshot's folder, which never changes once it is written.
"""

import os
import shutil
import sqlite3
import threading
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from typing import Any

from pyoxigraph import NamedNode

from ontoextract.rdf.facts import Fact
from ontoextract.store.db.codecs import decode_evidence
from ontoextract.store.db.history_tables import Revision
from ontoextract.store.store_files import EVIDENCE_FILE


def write_evidence_file(
    snapshot: Path, previous: Path | None, changes: Iterable[tuple[str, bytes | None]], revisions: Iterable[Revision]
) -> None:
    """Write a new snapshot's file: the previous snapshot's, if any, with these entities replaced or removed."""
    path = snapshot / EVIDENCE_FILE
    if previous:
        shutil.copyfile(previous / EVIDENCE_FILE, path)
    try:
        with closing(sqlite3.connect(path)) as connection, connection:
            # Nothing points to the snapshot yet, so a crash needs no recovery.
            connection.execute("PRAGMA journal_mode = OFF")
            connection.execute("PRAGMA synchronous = OFF")
            connection.execute("CREATE TABLE IF NOT EXISTS evidence (entity TEXT PRIMARY KEY, facts BLOB NOT NULL)")
            for entity, data in changes:
                if data:
                    connection.execute("REPLACE INTO evidence VALUES (?, ?)", (entity, data))
                else:
                    connection.execute("DELETE FROM evidence WHERE entity = ?", (entity,))
            connection.execute("DROP TABLE IF EXISTS revisions")
            connection.execute("CREATE TABLE revisions (changed TEXT, subject TEXT, field TEXT, is_new INTEGER)")
            connection.executemany("INSERT INTO revisions VALUES (?, ?, ?, ?)", revisions)
    except sqlite3.Error as error:
        raise OSError(f"{path}: {error}") from error
    with path.open("rb") as file:
        os.fsync(file.fileno())


class EvidenceFile:
    """An open evidence file, which threads may share. It needs no write access, not even for locks."""

    def __init__(self, snapshot: Path, base: str) -> None:
        """Open a snapshot's file, or raise OSError if it is missing or damaged."""
        self._path = (snapshot / EVIDENCE_FILE).resolve()
        self._base = base
        self._lock = threading.Lock()
        uri = f"{self._path.as_uri()}?mode=ro&immutable=1"
        try:
            self._connection = sqlite3.connect(uri, uri=True, check_same_thread=False)
        except sqlite3.Error as error:
            raise OSError(f"{self._path}: {error}") from error
        try:
            self._load("")
        except OSError:
            self.close()
            raise

    def close(self) -> None:
        self._connection.close()

    def cited_facts(self, entity: NamedNode, only: NamedNode | None = None) -> list[Fact] | None:
        """Return the facts about an entity and its parts that have evidence, or None if it has no entry.

        With `only`, return just those of that property.
        """
        data = self._load(entity.value.removeprefix(self._base))
        return decode_evidence(data, self._base, only) if data else None

    def revisions(self) -> list[Revision]:
        rows = self._select("SELECT changed, subject, field, is_new FROM revisions")
        return [Revision(time, subject, field, bool(is_new)) for time, subject, field, is_new in rows]

    def _load(self, entity: str) -> bytes | None:
        rows = self._select("SELECT facts FROM evidence WHERE entity = ?", entity)
        return rows[0][0] if rows else None

    def _select(self, query: str, *parameters: object) -> list[Any]:
        try:
            with self._lock:
                return self._connection.execute(query, parameters).fetchall()
        except sqlite3.Error as error:
            raise OSError(f"{self._path}: {error}") from error
