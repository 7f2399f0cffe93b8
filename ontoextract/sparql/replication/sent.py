"""What has been sent to one endpoint. Only salted digests are kept, so what is forgotten leaves no text here.

A triple is noted as unsure before the request that adds or removes it. After a crash the next run sends an unsure
triple again if it is wanted, and looks for it in the target if it is not.
"""

import hashlib
import secrets
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from pyoxigraph import Quad

from ontoextract.errors import StoreError
from ontoextract.sparql.replication.target import KEY_DIGITS
from ontoextract.sparql.replication.terms import meaning
from ontoextract.store.store_files import locked

PUBLISHED = "published"
_SCHEMA = """
    PRAGMA secure_delete = ON;
    CREATE TABLE IF NOT EXISTS salt (salt TEXT NOT NULL);
    CREATE TABLE IF NOT EXISTS bases (base TEXT PRIMARY KEY);
    CREATE TABLE IF NOT EXISTS sent (
        part INTEGER NOT NULL,  -- the graph that takes the entities, or the evidence as a whole
        subject TEXT NOT NULL,  -- a key that the target can compute too
        quad BLOB NOT NULL,
        meaning BLOB NOT NULL,  -- as quad, but blind to how the value is spelt
        sure INTEGER NOT NULL,
        PRIMARY KEY (part, subject, quad)) WITHOUT ROWID;
    -- Temporary tables lie outside the store's folder, in a file that has no name.
    CREATE TEMP TABLE wanted (part INTEGER, subject TEXT, quad BLOB, PRIMARY KEY (part, subject, quad)) WITHOUT ROWID;
    CREATE TEMP TABLE stale (part INTEGER, subject TEXT, meaning BLOB, PRIMARY KEY (part, subject, meaning));
    CREATE TEMP TABLE names (subject TEXT PRIMARY KEY, iri TEXT) WITHOUT ROWID;
"""
_UNWANTED = "NOT EXISTS (SELECT 1 FROM wanted w WHERE (w.part, w.subject, w.quad) = (s.part, s.subject, s.quad))"
_ONE = "part = ? AND subject = ? AND quad = ?"
_ALIKE = "part = ?1 AND subject = ?2 AND meaning IN (SELECT meaning FROM stale WHERE part = ?1 AND subject = ?2)"


class Sent:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        database.executescript(_SCHEMA)
        database.execute("INSERT INTO salt SELECT ? WHERE NOT EXISTS (SELECT 1 FROM salt)", [secrets.token_hex(8)])
        self.salt: str = database.execute("SELECT salt FROM salt").fetchone()[0]

    def save(self) -> None:
        """Until this is called nothing lasts, which is all that a dry run needs."""
        self._database.commit()

    def part(self, name: str) -> int:
        return int.from_bytes(self._digest(name)[:6])

    def holds(self, part: int) -> bool:
        return bool(self._database.execute("SELECT 1 FROM sent WHERE part = ?", [part]).fetchone())

    def bases(self, current: str) -> list[str]:
        """All that the store's IRIs have had at a publish."""
        self._database.execute("INSERT OR IGNORE INTO bases VALUES (?)", [current])
        return [base for (base,) in self._database.execute("SELECT base FROM bases")]

    def doubt(self, part: int) -> None:
        self._database.execute("UPDATE sent SET sure = 0 WHERE part = ?", [part])

    def compare(self, part: int, wanted: Iterable[Quad]) -> tuple[int, int, int]:
        """How many are to be added, removed, and left as they are."""
        run = self._database.execute
        total = self._database.executemany("INSERT INTO wanted VALUES (?, ?, ?)", self._keys(part, wanted)).rowcount
        unwanted = f"FROM sent s WHERE part = ? AND {_UNWANTED}"
        run(f"INSERT OR IGNORE INTO stale SELECT part, subject, meaning {unwanted}", [part])
        # Another spelling of a stale value goes with it, and so has to be sent again.
        run("UPDATE sent SET sure = 0 WHERE (part, subject, meaning) IN (SELECT * FROM stale WHERE part = ?)", [part])
        (kept,) = run("SELECT count(*) FROM sent WHERE part = ? AND sure", [part]).fetchone()
        return total - kept, run(f"SELECT count(*) {unwanted}", [part]).fetchone()[0], kept

    def recognise(self, iris: Iterable[str]) -> None:
        """Learn which subjects the keys stand for."""
        self._database.executemany("INSERT OR IGNORE INTO names VALUES (?, ?)", ((self._key(it), it) for it in iris))

    def stale_subjects(self, part: int, limit: int, *, known: bool) -> dict[str, str]:
        """The first that have something to remove, by key. The IRI of one that is not known is empty."""
        query = """SELECT DISTINCT subject, coalesce(iri, '') FROM stale LEFT JOIN names USING (subject)
                   WHERE part = ? AND (iri NOT NULL) = ? LIMIT ?"""
        return dict(self._database.execute(query, [part, known, limit]))

    def is_stale(self, part: int, quad: Quad) -> bool:
        query = "SELECT 1 FROM stale WHERE part = ? AND subject = ? AND meaning = ?"
        key = self._key(quad.subject.value)  # type: ignore[union-attr]
        return bool(self._database.execute(query, [part, key, self._meaning(quad)]).fetchone())

    def removed(self, part: int, subjects: Iterable[str]) -> int:
        """The target has nothing stale left about these. Returns how many triples that was."""
        rows = [(part, subject) for subject in subjects]
        gone = self._database.executemany(f"DELETE FROM sent AS s WHERE {_ALIKE} AND {_UNWANTED}", rows).rowcount
        self._database.executemany("DELETE FROM stale WHERE part = ? AND subject = ?", rows)
        self.save()
        return gone

    def lacks(self, part: int, quad: Quad) -> bool:
        (key,) = self._keys(part, [quad])
        return not self._database.execute(f"SELECT 1 FROM sent WHERE {_ONE} AND sure", key).fetchone()

    @contextmanager
    def adding(self, part: int, quads: list[Quad]) -> Iterator[None]:
        keys = list(self._keys(part, quads))
        rows = ((*key, self._meaning(quad)) for key, quad in zip(keys, quads, strict=True))
        self._database.executemany("INSERT OR REPLACE INTO sent VALUES (?, ?, ?, ?, 0)", rows)
        self.save()
        yield
        self._database.executemany(f"UPDATE sent SET sure = 1 WHERE {_ONE}", keys)
        self.save()

    def _keys(self, part: int, quads: Iterable[Quad]) -> Iterator[tuple[int, str, bytes]]:
        return ((part, self._key(it.subject.value), self._digest(str(it))) for it in quads)  # type: ignore[union-attr]

    def _key(self, iri: str) -> str:
        return hashlib.md5(f"{self.salt}{iri}".encode(), usedforsecurity=False).hexdigest()[:KEY_DIGITS]

    def _meaning(self, quad: Quad) -> bytes:
        return self._digest(f"{quad.graph_name} {quad.subject} {quad.predicate} {meaning(quad.object)}")

    def _digest(self, text: str) -> bytes:
        return hashlib.blake2b(text.encode(), digest_size=12, salt=self.salt.encode()).digest()


@contextmanager
def open_sent(store: Path, endpoint: str, *, create: bool) -> Iterator[Sent]:
    folder = store / PUBLISHED / hashlib.sha256(endpoint.encode()).hexdigest()[:16]
    path, lasts = folder / "sent.sqlite", create or folder.exists()
    with ExitStack() as stack:
        try:
            if lasts:
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                stack.enter_context(locked(folder))
        except BlockingIOError:
            raise StoreError(f"{store}: another process is publishing to that endpoint") from None
        try:
            yield Sent(stack.enter_context(closing(sqlite3.connect(path if lasts else ""))))
        except sqlite3.DatabaseError as error:
            raise StoreError(f"{path}: {error}") from error
