"""The SQL of the search index: sentences in SQLite's FTS5, and the tags of those that a search has examined.

The database is only a cache, and can always be rebuilt from the saved pages.
"""

import json
import os
import sqlite3
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from ontoextract.search.sentence_splitter import IndexedSentence
from ontoextract.search.tagger import Tag, Tagger

_BUSY_TIMEOUT_SECONDS = 20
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
_POSITION_BITS = 24
"""A sentence's id is its page's id followed by this many bits for its position, so filtering by page needs no join."""


class Hit(NamedTuple):
    """A sentence that the full-text index has matched, with its id and its page's key."""

    id: int
    page: str
    sentence: IndexedSentence


class SentenceTable:
    """The index's database: a file, or in memory if no path is given. Only one thread at a time may use it."""

    def __init__(self, path: Path | None = None) -> None:
        self._path = path
        if path:
            os.close(os.open(path, os.O_RDWR | os.O_CREAT, 0o600))  # Pages may be private.
        self._inode = self._current_inode()
        self._db = sqlite3.connect(
            path or ":memory:", _BUSY_TIMEOUT_SECONDS, isolation_level=None, check_same_thread=False
        )
        self._db.execute("PRAGMA synchronous = OFF")
        for table in _TABLES:
            self._db.execute(table)

    def is_file_gone(self) -> bool:
        """Tell whether the file has been deleted or replaced since it was opened."""
        return self._current_inode() != self._inode

    def close(self) -> None:
        self._db.close()

    def page_ids(self) -> dict[str, int]:
        """Return the ids of the indexed pages, by key."""
        return dict(self._db.execute("SELECT key, id FROM pages"))

    def add(self, pages: Iterable[tuple[str, Sequence[IndexedSentence]]]) -> None:
        """Index pages, each given as its key and sentences. One that another process has just added is skipped."""
        with self._transaction():
            for key, sentences in pages:
                inserted = self._db.execute("INSERT OR IGNORE INTO pages (key) VALUES (?)", (key,))
                if inserted.rowcount and inserted.lastrowid:
                    self._add_sentences(inserted.lastrowid, sentences)

    def remove(self, keys: Collection[str]) -> None:
        """Remove the pages that have these keys."""
        if not keys:
            return
        with self._transaction():
            page_ids = self.page_ids()
            for key in keys:
                if key in page_ids:
                    self._remove_page(page_ids[key])

    def statistics(self) -> dict[str, tuple[int, float]]:
        """Return, for each language, the number of sentences and their mean length."""
        rows = self._db.execute("SELECT language, sum(sentences), sum(words) FROM sizes GROUP BY language")
        return {code: (sentences, words / sentences) for code, sentences, words in rows}

    def count(self, expression: str) -> int:
        """Return the number of sentences that match an FTS5 expression."""
        return int(self._db.execute("SELECT count(*) FROM postings(?)", (expression,)).fetchone()[0])

    def find(self, expression: str, page_ids: Collection[int] | None, limit: int | None) -> list[Hit]:
        """Return the sentences that match an FTS5 expression, in the given pages or else in all, best by BM25 first."""
        condition = "postings MATCH :expression"
        if page_ids is not None:
            condition += f" AND rowid >> {_POSITION_BITS} IN (SELECT value FROM json_each(:pages))"
        query = f"SELECT rowid FROM postings WHERE {condition} ORDER BY bm25(postings), rowid LIMIT :limit"
        values = {"expression": expression, "pages": json.dumps(list(page_ids or ())), "limit": limit or -1}
        return self._load_hits([sentence_id for (sentence_id,) in self._db.execute(query, values)])

    def tags(self, hits: Sequence[Hit], tagger: Tagger) -> list[list[Tag]]:
        """Return each hit's tags, running the tagger only for those that are not cached."""
        query = "SELECT id, tags FROM tags WHERE id IN (SELECT value FROM json_each(?)) AND tagger = ?"
        rows = self._db.execute(query, (json.dumps([hit.id for hit in hits]), tagger.name))
        tags = {sentence_id: [Tag(*pair) for pair in json.loads(pairs)] for sentence_id, pairs in rows}
        if untagged := [hit for hit in hits if hit.id not in tags]:
            for hit, new_tags in zip(untagged, tagger.tag(hit.sentence.text for hit in untagged), strict=True):
                tags[hit.id] = new_tags
            self._cache_tags([(tagger.name, json.dumps(tags[hit.id]), hit.id, hit.sentence.text) for hit in untagged])
        return [tags[hit.id] for hit in hits]

    def _current_inode(self) -> int | None:
        if self._path:
            with suppress(FileNotFoundError):
                return self._path.stat().st_ino
        return None

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        self._db.execute("BEGIN IMMEDIATE")
        with self._db:
            yield

    def _add_sentences(self, page_id: int, sentences: Sequence[IndexedSentence]) -> None:
        numbered = list(enumerate(sentences, start=page_id << _POSITION_BITS))
        rows = (
            (number, sentence.text, sentence.start, sentence.end, sentence.language, sentence.keys, sentence.context)
            for number, sentence in numbered
        )
        self._db.executemany("INSERT INTO sentences VALUES (?, ?, ?, ?, ?, ?, ?)", rows)
        postings = ((number, sentence.keys) for number, sentence in numbered)
        self._db.executemany("INSERT INTO postings (rowid, keys) VALUES (?, ?)", postings)
        for code in {sentence.language for sentence in sentences}:
            lengths = [sentence.length for sentence in sentences if sentence.language == code]
            self._db.execute("INSERT INTO sizes VALUES (?, ?, ?, ?)", (page_id, code, len(lengths), sum(lengths)))

    def _remove_page(self, page_id: int) -> None:
        id_range = (page_id << _POSITION_BITS, ((page_id + 1) << _POSITION_BITS) - 1)
        unindex = "INSERT INTO postings (postings, rowid, keys) SELECT 'delete', id, keys FROM sentences"
        for statement in (unindex, "DELETE FROM sentences", "DELETE FROM tags"):
            self._db.execute(f"{statement} WHERE id BETWEEN ? AND ?", id_range)
        self._db.execute("DELETE FROM sizes WHERE page = ?", (page_id,))
        self._db.execute("DELETE FROM pages WHERE id = ?", (page_id,))

    def _load_hits(self, sentence_ids: Sequence[int]) -> list[Hit]:
        rows = self._db.execute(
            f"""SELECT sentences.id, pages.key, text, start, end, language, keys, context FROM json_each(?) AS wanted
                CROSS JOIN sentences ON sentences.id = wanted.value
                CROSS JOIN pages ON pages.id = sentences.id >> {_POSITION_BITS}""",
            (json.dumps(sentence_ids),),
        )
        return [Hit(sentence_id, page, IndexedSentence(*fields)) for sentence_id, page, *fields in rows]

    def _cache_tags(self, rows: list[tuple[str, str, int, str]]) -> None:
        """Save tags, unless another process is writing: they are not worth waiting for."""
        self._db.execute("PRAGMA busy_timeout = 0")
        # The text is compared because another process may have reused the id for another sentence.
        insert = "INSERT OR REPLACE INTO tags SELECT id, ?, ? FROM sentences WHERE id = ? AND text = ?"
        with suppress(sqlite3.OperationalError), self._transaction():
            self._db.executemany(insert, rows)
        self._db.execute(f"PRAGMA busy_timeout = {_BUSY_TIMEOUT_SECONDS * 1000}")
