"""The tables `pages` and `sources`: the saved bytes, and where they came from."""

import zlib
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from ontoextract.sources.document import Document, MediaType
from ontoextract.store.db.codecs import decode_hints, timestamp
from ontoextract.store.db.connection import Table


class SourceRow(NamedTuple):
    """Where a source is."""

    origin: str
    """Its file or URL, with its place in a mailbox or archive. Unique."""
    given: str
    """As the user wrote it."""
    path: str | None
    member: str | None
    url: str | None


class PageVersion(NamedTuple):
    """One version of a source: the source's id, and the digest of the bytes."""

    source: int
    page: str


class PageTable(Table):
    """The bytes of pages, by their digests."""

    def save(self, digest: str, document: Document, keep_content: bool) -> None:
        """Save a document's bytes, or only its media type, unless the bytes are there already."""
        if self._db.scalar("SELECT content NOT NULL FROM pages WHERE digest = ?", digest):
            return
        self._db.upsert(
            "pages",
            "digest",
            digest=digest,
            content=zlib.compress(document.content) if keep_content else None,
            media_type=document.media_type.value,
            charset=document.charset,
        )

    def document(self, version: PageVersion) -> Document | None:
        """Return one version of a source as a document, or None if its bytes are not kept."""
        given, path, member, url, retrieved, content, media_type, charset = self._db.execute(
            """SELECT given, path, member, url, retrieved, content, media_type, charset FROM sources, pages
               WHERE id = ? AND digest = ?""",
            version.source,
            version.page,
        ).fetchone()
        if content is None:
            return None
        return Document(
            source=given,
            content=zlib.decompress(content),
            media_type=MediaType(media_type),
            retrieved=datetime.fromisoformat(retrieved),
            url=url,
            path=Path(path) if path else None,
            member=member,
            charset=charset,
            hints=decode_hints(self._db.scalar("SELECT hints FROM leads WHERE url = ? AND hints != '[]'", given)),
        )

    def digests_of(self, origin: str) -> list[str]:
        """Return the digests of all the pages that a source or its readings use."""
        return self._db.column(
            """SELECT page FROM sources WHERE origin = ?1 AND page NOT NULL
               UNION SELECT readings.page FROM sources JOIN readings ON source = sources.id WHERE origin = ?1""",
            origin,
        )

    def all_versions(self) -> list[PageVersion]:
        rows = self._db.execute(
            "SELECT id, page FROM sources WHERE page NOT NULL UNION SELECT source, page FROM readings"
        )
        return [PageVersion(*row) for row in rows]

    def drop_content(self, digest: str) -> None:
        """Delete a page's bytes and the text that its readings hold, but keep its row."""
        self._db.execute("UPDATE readings SET text = NULL WHERE page = ?", digest)
        self._db.execute("UPDATE pages SET content = NULL WHERE digest = ?", digest)

    def delete_unused(self, digests: Iterable[str]) -> None:
        """Delete those of these pages that no source and no reading uses."""
        for digest in digests:
            self._db.execute(
                """DELETE FROM pages WHERE digest = ? AND NOT EXISTS (SELECT 1 FROM sources WHERE page = digest)
                   AND NOT EXISTS (SELECT 1 FROM readings WHERE page = digest)""",
                digest,
            )


class SourceTable(Table):
    """Each file, mail or URL that was ingested, with the outcome of the last attempt to read it."""

    def count(self) -> int:
        return int(self._db.scalar("SELECT count(*) FROM sources"))

    def get(self, source: int) -> SourceRow:
        rows = self._db.execute("SELECT origin, given, path, member, url FROM sources WHERE id = ?", source)
        return SourceRow(*rows.fetchone())

    def given(self, source: int | None) -> str | None:
        """Return the source as the user wrote it, which may be a local path."""
        given: str | None = self._db.scalar("SELECT given FROM sources WHERE id = ?", source)
        return given

    def url(self, origin: str) -> str | None:
        url: str | None = self._db.scalar("SELECT url FROM sources WHERE origin = ?", origin)
        return url

    def last_seen(self, origin: str) -> str:
        """Return when the source's content was last seen, or "" if never."""
        query = "SELECT iif(state = 'read', checked, retrieved) FROM sources WHERE origin = ?"
        return self._db.scalar(query, origin) or ""

    def latest_version(self, origin: str) -> PageVersion | None:
        row = self._db.execute("SELECT id, page FROM sources WHERE origin = ? AND page NOT NULL", origin).fetchone()
        return PageVersion(*row) if row else None

    def find(self, given: str, path: str | None, graph: str) -> list[int]:
        """Return the sources that have this name or address, are at or under this path, or have this graph."""
        return self._db.column(
            """SELECT id FROM sources WHERE ?1 IN (given, url)
                   OR path = ?2 OR path || '#' || member = ?2 OR path BETWEEN ?2 || '/' AND ?2 || '0'
               UNION SELECT source FROM readings WHERE graph = ?3 OR address = ?1""",
            given,
            path,
            graph,
        )

    def with_same_page(self, source: int) -> list[int]:
        """Return the sources whose latest bytes are the same as this one's."""
        return self._db.column("SELECT id FROM sources WHERE page = (SELECT page FROM sources WHERE id = ?)", source)

    def ingested_urls(self) -> list[str]:
        """Return the URLs that were given to `ingest`, as opposed to those that a crawl found."""
        return self._db.column("SELECT given FROM sources WHERE origin = url AND given NOT IN (SELECT url FROM leads)")

    def save(self, source: SourceRow, page: str, retrieved: str, checked: str) -> int:
        """Record that a source was read, and return its id."""
        self._upsert(source, page=page, state="read", cause=None, checked=checked, retrieved=retrieved)
        return int(self._db.scalar("SELECT id FROM sources WHERE origin = ?", source.origin))

    def mark_unchanged(self, origin: str, checked: str) -> None:
        self._db.execute(
            "UPDATE sources SET state = 'read', cause = NULL, checked = ? WHERE origin = ?", checked, origin
        )

    def mark_truncated(self, origin: str) -> None:
        """Record that the page just read is only the start of a capture. The next attempt to read it clears this."""
        self._db.execute("UPDATE sources SET cause = 'truncated' WHERE origin = ?", origin)

    def is_truncated(self, origin: str) -> bool:
        query = "SELECT state = 'read' AND cause = 'truncated' FROM sources WHERE origin = ?"
        return bool(self._db.scalar(query, origin))

    def save_failure(self, source: SourceRow, cause: str) -> None:
        """Record that a source, which may be new, could not be read."""
        self._upsert(source, state="failed", cause=cause, checked=timestamp())

    def mark_failed(self, given: str, cause: str) -> None:
        """Record a failure for the known sources that the user wrote in this way."""
        self._db.execute(
            "UPDATE sources SET state = 'failed', cause = ?, checked = ? WHERE given = ?", cause, timestamp(), given
        )

    def delete(self, source: int) -> None:
        self._db.execute("DELETE FROM sources WHERE id = ?", source)

    def _upsert(self, source: SourceRow, **state: str | None) -> None:
        self._db.upsert(
            "sources",
            "origin",
            origin=source.origin,
            given=source.given,
            path=source.path,
            member=source.member,
            url=source.url,
            **state,
        )
