"""The record of what has been sent to one endpoint: a SQLite file under the store's `published/` folder.

It holds only salted digests, so forgotten data leaves no text here. A triple is marked as unconfirmed before the
request that adds or removes it. After a crash, the next run sends an unconfirmed triple again if it is wanted, and
looks for it in the target if it is not.

The tables, and every string that is hashed, are a stored format: a change would orphan what users have published.
"""

import hashlib
import re
import secrets
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from datetime import UTC, datetime
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from pyoxigraph import Literal, Quad

from ontoextract.errors import StoreError
from ontoextract.sparql.replication.target_store import SUBJECT_KEY_DIGITS
from ontoextract.store.store_files import locked

PUBLISHED = "published"
_SCHEMA = """
    PRAGMA secure_delete = ON;
    CREATE TABLE IF NOT EXISTS salt (salt TEXT NOT NULL);
    CREATE TABLE IF NOT EXISTS bases (base TEXT PRIMARY KEY);
    CREATE TABLE IF NOT EXISTS sent (
        part INTEGER NOT NULL,  -- the graph that receives the entities, or all of the evidence
        subject TEXT NOT NULL,  -- a key that the target can compute too
        quad BLOB NOT NULL,     -- a digest of the quad
        meaning BLOB NOT NULL,  -- a digest of the quad with its value in canonical form
        sure INTEGER NOT NULL,  -- whether the target has confirmed that it holds the quad
        PRIMARY KEY (part, subject, quad)) WITHOUT ROWID;
    -- Temporary tables are kept outside the store's folder, in an unnamed file.
    CREATE TEMP TABLE wanted (part INTEGER, subject TEXT, quad BLOB, PRIMARY KEY (part, subject, quad)) WITHOUT ROWID;
    CREATE TEMP TABLE stale (part INTEGER, subject TEXT, meaning BLOB, PRIMARY KEY (part, subject, meaning));
    CREATE TEMP TABLE names (subject TEXT PRIMARY KEY, iri TEXT) WITHOUT ROWID;
"""
_IS_UNWANTED = "NOT EXISTS (SELECT 1 FROM wanted w WHERE (w.part, w.subject, w.quad) = (s.part, s.subject, s.quad))"
_HAS_KEY = "part = ? AND subject = ? AND quad = ?"
_HAS_STALE_VALUE = """part = ?1 AND subject = ?2
    AND meaning IN (SELECT meaning FROM stale WHERE part = ?1 AND subject = ?2)"""
_XSD = "http://www.w3.org/2001/XMLSchema#"
_EXACT_NUMBER_TYPE = re.compile(r"decimal|.*[iI]nteger|(unsigned)?(long|int|short|byte)", re.IGNORECASE)


class DiffCounts(NamedTuple):
    """How many triples have to be added to the target, removed from it, and left as they are."""

    to_add: int
    to_remove: int
    unchanged: int


class SentLog:
    """The quads sent to one endpoint, in parts that are replicated independently.

    A stale quad is one that was sent and is no longer wanted.
    """

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        database.executescript(_SCHEMA)
        database.execute("INSERT INTO salt SELECT ? WHERE NOT EXISTS (SELECT 1 FROM salt)", [secrets.token_hex(8)])
        self.salt: str = database.execute("SELECT salt FROM salt").fetchone()[0]

    def commit(self) -> None:
        """Make the changes so far durable. A dry run never calls this."""
        self._database.commit()

    def part_id(self, name: str) -> int:
        return int.from_bytes(self._digest(name)[:6])

    def has_sent(self, part: int) -> bool:
        return bool(self._database.execute("SELECT 1 FROM sent WHERE part = ?", [part]).fetchone())

    def record_base(self, current: str) -> list[str]:
        """Record the store's base IRI, and return every base under which it has been published."""
        self._database.execute("INSERT OR IGNORE INTO bases VALUES (?)", [current])
        return [base for (base,) in self._database.execute("SELECT base FROM bases")]

    def mark_unconfirmed(self, part: int) -> None:
        """Have all of a part sent again."""
        self._database.execute("UPDATE sent SET sure = 0 WHERE part = ?", [part])

    def compare(self, part: int, wanted: Iterable[Quad]) -> DiffCounts:
        """Compare what was sent with what is wanted, and remember which quads are stale."""
        run = self._database.execute
        total = self._database.executemany("INSERT INTO wanted VALUES (?, ?, ?)", self._keys(part, wanted)).rowcount
        unwanted = f"FROM sent s WHERE part = ? AND {_IS_UNWANTED}"
        run(f"INSERT OR IGNORE INTO stale SELECT part, subject, meaning {unwanted}", [part])
        # Removing a stale value also removes its other spellings, so those have to be sent again.
        run("UPDATE sent SET sure = 0 WHERE (part, subject, meaning) IN (SELECT * FROM stale WHERE part = ?)", [part])
        (unchanged,) = run("SELECT count(*) FROM sent WHERE part = ? AND sure", [part]).fetchone()
        (to_remove,) = run(f"SELECT count(*) {unwanted}", [part]).fetchone()
        return DiffCounts(total - unchanged, to_remove, unchanged)

    def learn_subjects(self, iris: Iterable[str]) -> None:
        """Remember these IRIs for this run, so that their keys can be resolved."""
        rows = ((self._subject_key(iri), iri) for iri in iris)
        self._database.executemany("INSERT OR IGNORE INTO names VALUES (?, ?)", rows)

    def stale_subjects(self, part: int, limit: int, *, resolved: bool) -> dict[str, str]:
        """Return up to `limit` subjects of stale quads, as IRIs by key. The IRI of an unresolved key is empty."""
        query = """SELECT DISTINCT subject, coalesce(iri, '') FROM stale LEFT JOIN names USING (subject)
                   WHERE part = ? AND (iri NOT NULL) = ? LIMIT ?"""
        return dict(self._database.execute(query, [part, resolved, limit]))

    def is_stale(self, part: int, quad: Quad) -> bool:
        """Tell whether a quad that the target returned is stale, however the target spells its value."""
        query = "SELECT 1 FROM stale WHERE part = ? AND subject = ? AND meaning = ?"
        key = self._subject_key(quad.subject.value)  # type: ignore[union-attr]
        return bool(self._database.execute(query, [part, key, self._canonical_digest(quad)]).fetchone())

    def record_removed(self, part: int, subject_keys: Iterable[str]) -> int:
        """Record that the target has no stale quads left about these subjects, and return how many there were."""
        rows = [(part, key) for key in subject_keys]
        delete = f"DELETE FROM sent AS s WHERE {_HAS_STALE_VALUE} AND {_IS_UNWANTED}"
        removed = self._database.executemany(delete, rows).rowcount
        self._database.executemany("DELETE FROM stale WHERE part = ? AND subject = ?", rows)
        self.commit()
        return removed

    def is_confirmed(self, part: int, quad: Quad) -> bool:
        (key,) = self._keys(part, [quad])
        return bool(self._database.execute(f"SELECT 1 FROM sent WHERE {_HAS_KEY} AND sure", key).fetchone())

    @contextmanager
    def adding(self, part: int, quads: list[Quad]) -> Iterator[None]:
        """Record the quads as unconfirmed, and confirm them if the block that sends them succeeds."""
        keys = list(self._keys(part, quads))
        rows = ((*key, self._canonical_digest(quad)) for key, quad in zip(keys, quads, strict=True))
        self._database.executemany("INSERT OR REPLACE INTO sent VALUES (?, ?, ?, ?, 0)", rows)
        self.commit()
        yield
        self._database.executemany(f"UPDATE sent SET sure = 1 WHERE {_HAS_KEY}", keys)
        self.commit()

    def _keys(self, part: int, quads: Iterable[Quad]) -> Iterator[tuple[int, str, bytes]]:
        for quad in quads:
            yield part, self._subject_key(quad.subject.value), self._digest(str(quad))  # type: ignore[union-attr]

    def _subject_key(self, iri: str) -> str:
        return hashlib.md5(f"{self.salt}{iri}".encode(), usedforsecurity=False).hexdigest()[:SUBJECT_KEY_DIGITS]

    def _canonical_digest(self, quad: Quad) -> bytes:
        return self._digest(f"{quad.graph_name} {quad.subject} {quad.predicate} {_canonical_value(quad.object)}")

    def _digest(self, text: str) -> bytes:
        return hashlib.blake2b(text.encode(), digest_size=12, salt=self.salt.encode()).digest()


@contextmanager
def open_sent_log(store: Path, endpoint: str, *, create: bool) -> Iterator[SentLog]:
    """Open and lock an endpoint's log. Without `create`, a missing log is replaced by a temporary one."""
    folder = store / PUBLISHED / hashlib.sha256(endpoint.encode()).hexdigest()[:16]
    path = folder / "sent.sqlite"
    is_persistent = create or folder.exists()
    with ExitStack() as stack:
        if is_persistent:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            try:
                stack.enter_context(locked(folder))
            except BlockingIOError:
                raise StoreError(f"{store}: another process is publishing to that endpoint: wait for it") from None
        try:
            yield SentLog(stack.enter_context(closing(sqlite3.connect(path if is_persistent else ""))))
        except sqlite3.DatabaseError as error:
            raise StoreError(f"{path}: {error}") from error


def _canonical_value(term: object) -> str:
    """Return a string that all spellings of a value share. Virtuoso returns true as 1, and rounds numbers."""
    if not isinstance(term, Literal) or not term.datatype.value.startswith(_XSD):
        return str(term)
    datatype, text = term.datatype.value.removeprefix(_XSD), term.value
    with suppress(ValueError, ArithmeticError):
        if datatype == "boolean":
            return "number 1" if text in ("true", "1") else "number 0"
        if datatype == "double":
            return f"about {float(text):.12g}"
        if datatype == "float":
            return f"about {float(text):.6g}"
        if _EXACT_NUMBER_TYPE.fullmatch(datatype):
            return f"number {round(Decimal(text), 12).normalize():f}"
        if datatype in ("dateTime", "dateTimeStamp"):
            moment = datetime.fromisoformat(text)
            return f"moment {moment.astimezone(UTC) if moment.tzinfo else moment}"
        if datatype == "gYear":
            return f"gYear {text[:4]}"
        if datatype == "gYearMonth":
            return f"gYearMonth {text[:7]}"
    return str(term)
