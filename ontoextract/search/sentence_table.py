"""Sentences in SQLite's full-text index, with the tags of those that a search has looked at. It is only a cache."""

import json
import os
import sqlite3
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from ontoextract.search.sentence_splitter import IndexedSentence
from ontoextract.search.tagger import Tag, Tagger

_WAIT_SECONDS = 20
_TABLES = (
    "CREATE TABLE IF NOT EXISTS pages (id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE)",
    """CREATE TABLE IF NOT EXISTS sizes (
        page INTEGER NOT NULL, language TEXT NOT NULL, sentences INTEGER NOT NULL, words INTEGER NOT NULL)""",
    """CREATE TABLE IF NOT EXISTS sentences (
        id INTEGER PRIMARY KEY, text TEXT, start INTEGER, end INTEGER, language TEXT, keys TEXT, context TEXT)""",
    "CREATE TABLE IF NOT EXISTS tags (id INTEGER PRIMARY KEY, tagger TEXT NOT NULL, tags TEXT NOT NULL)",
    """CREATE VIRTUAL TABLE IF NOT EXISTS postings
        USING fts5(keys, content = sentences, content_rowid = id, tokenize = ascii)""",
)
# A sentence's id is its page's id and then its place, so that choosing among pages needs no join.
_PLACE_BITS = 24


class Hit(NamedTuple):
    id: int
    page: str
    sentence: IndexedSentence


class SentenceTable:
    """One thread at a time may use it. Without a path it is in memory."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = path
        if path:
            os.close(os.open(path, os.O_RDWR | os.O_CREAT, 0o600))
        self._file = self._identity()
        self._db = sqlite3.connect(path or ":memory:", _WAIT_SECONDS, isolation_level=None, check_same_thread=False)
        self._db.execute("PRAGMA synchronous = OFF")
        for table in _TABLES:
            self._db.execute(table)

    def _identity(self) -> int | None:
        with suppress(FileNotFoundError):
            return self.path.stat().st_ino if self.path else None
        return None

    def is_gone(self) -> bool:
        """Whether its file has been deleted or replaced."""
        return self._identity() != self._file

    def close(self) -> None:
        self._db.close()

    @contextmanager
    def _writing(self) -> Iterator[None]:
        self._db.execute("BEGIN IMMEDIATE")
        with self._db:
            yield

    def pages(self) -> dict[str, int]:
        return dict(self._db.execute("SELECT key, id FROM pages"))

    def add(self, pages: Iterable[tuple[str, Sequence[IndexedSentence]]]) -> None:
        """A page that another process has added meanwhile is left as it is."""
        with self._writing():
            for key, sentences in pages:
                added = self._db.execute("INSERT OR IGNORE INTO pages (key) VALUES (?)", (key,))
                if added.rowcount and added.lastrowid:
                    self._add(added.lastrowid, sentences)

    def _add(self, page: int, sentences: Sequence[IndexedSentence]) -> None:
        rows = [
            (number, it.text, it.start, it.end, it.language, it.keys, it.context)
            for number, it in enumerate(sentences, start=page << _PLACE_BITS)
        ]
        self._db.executemany("INSERT INTO sentences VALUES (?, ?, ?, ?, ?, ?, ?)", rows)
        self._db.executemany("INSERT INTO postings (rowid, keys) VALUES (?, ?)", ((row[0], row[5]) for row in rows))
        for code in {it.language for it in sentences}:
            lengths = [it.keys.count(" ") + 1 for it in sentences if it.language == code]
            self._db.execute("INSERT INTO sizes VALUES (?, ?, ?, ?)", (page, code, len(lengths), sum(lengths)))

    def remove(self, keys: Collection[str]) -> None:
        if not keys:
            return
        with self._writing():
            for page in filter(None, map(self.pages().get, keys)):
                within = f"id BETWEEN {page << _PLACE_BITS} AND {((page + 1) << _PLACE_BITS) - 1}"
                unindex = "INSERT INTO postings (postings, rowid, keys) SELECT 'delete', id, keys FROM sentences"
                for statement in (unindex, "DELETE FROM sentences", "DELETE FROM tags"):
                    self._db.execute(f"{statement} WHERE {within}")
                self._db.execute("DELETE FROM sizes WHERE page = ?", (page,))
                self._db.execute("DELETE FROM pages WHERE id = ?", (page,))

    def sizes(self) -> dict[str, tuple[int, float]]:
        """For each language, the number of sentences and their mean length."""
        rows = self._db.execute("SELECT language, sum(sentences), sum(words) FROM sizes GROUP BY language")
        return {code: (sentences, words / sentences) for code, sentences, words in rows}

    def count(self, expression: str) -> int:
        return int(self._db.execute("SELECT count(*) FROM postings(?)", (expression,)).fetchone()[0])

    def find(self, expression: str, pages: Collection[int] | None, limit: int | None) -> list[int]:
        """The ids of the sentences that an FTS5 expression matches, the best by BM25 first."""
        among = "" if pages is None else f"AND rowid >> {_PLACE_BITS} IN (SELECT value FROM json_each(:pages))"
        query = (
            f"SELECT rowid FROM postings WHERE postings MATCH :it {among} ORDER BY bm25(postings), rowid LIMIT :most"
        )
        values = {"it": expression, "pages": json.dumps(list(pages or ())), "most": limit or -1}
        return [row[0] for row in self._db.execute(query, values)]

    def hits(self, ids: Sequence[int]) -> list[Hit]:
        rows = self._db.execute(
            f"""SELECT sentences.id, pages.key, text, start, end, language, keys, context FROM json_each(?) AS wanted
                CROSS JOIN sentences ON sentences.id = wanted.value
                CROSS JOIN pages ON pages.id = sentences.id >> {_PLACE_BITS}""",
            (json.dumps(ids),),
        )
        return [Hit(id_, page, IndexedSentence(*rest)) for id_, page, *rest in rows]

    def tags(self, hits: Sequence[Hit], tagger: Tagger) -> list[list[Tag]]:
        query = "SELECT id, tags FROM tags WHERE id IN (SELECT value FROM json_each(?)) AND tagger = ?"
        rows = self._db.execute(query, (json.dumps([hit.id for hit in hits]), tagger.name))
        known = {id_: [Tag(*pair) for pair in json.loads(tags)] for id_, tags in rows}
        if new := [hit for hit in hits if hit.id not in known]:
            known |= zip((hit.id for hit in new), tagger.tag(hit.sentence.text for hit in new), strict=True)
            self._keep([(tagger.name, json.dumps(known[hit.id]), hit.id, hit.sentence.text) for hit in new])
        return [known[hit.id] for hit in hits]

    def _keep(self, rows: list[tuple[str, str, int, str]]) -> None:
        """Tags are not worth waiting for. Another process may have given an id to another sentence meanwhile."""
        self._db.execute("PRAGMA busy_timeout = 0")
        keep = "INSERT OR REPLACE INTO tags SELECT id, ?, ? FROM sentences WHERE id = ? AND text = ?"
        with suppress(sqlite3.OperationalError), self._writing():
            self._db.executemany(keep, rows)
        self._db.execute(f"PRAGMA busy_timeout = {_WAIT_SECONDS * 1000}")
