"""The saved pages with their style sheets, and the table `sources`, which says where they came from."""

import zlib
from collections.abc import Iterable
from datetime import datetime
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from ontoextract.extraction.script_needs import ScriptNeed
from ontoextract.sources.document import Document, MediaType, StyleSheet
from ontoextract.store.db.codecs import content_digest, decode_hints, timestamp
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


class ScriptedSource(NamedTuple):
    """A source whose last page lacks what comes by JavaScript."""

    given: str
    url: str | None
    need: ScriptNeed
    is_rendered: bool
    """Whether it lacks that although it was rendered."""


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
            is_rendered=document.is_rendered,
        )
        for position, (reference, text) in enumerate(document.style_sheets if keep_content else ()):
            sheet = sha256(text.encode()).hexdigest()
            if not self._db.scalar("SELECT 1 FROM style_sheets WHERE digest = ?", sheet):
                self._db.insert("style_sheets", digest=sheet, text=zlib.compress(text.encode()))
            self._db.insert("page_sheets", page=digest, position=position, reference=reference, sheet=sheet)

    def style_sheets(self, digest: str) -> tuple[StyleSheet, ...]:
        query = "SELECT reference, text FROM page_sheets JOIN style_sheets ON digest = sheet WHERE page = ?"
        rows = self._db.execute(f"{query} ORDER BY position", digest)
        return tuple(StyleSheet(reference, zlib.decompress(text).decode()) for reference, text in rows)

    def is_rendered(self, digest: str) -> bool:
        return bool(self._db.scalar("SELECT is_rendered FROM pages WHERE digest = ?", digest))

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
            style_sheets=self.style_sheets(version.page),
            is_rendered=self.is_rendered(version.page),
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
        self._delete_sheets(digest)

    def delete_unused(self, digests: Iterable[str]) -> None:
        """Delete those of these pages that no source and no reading uses."""
        query = "SELECT 1 FROM sources WHERE page = ?1 UNION ALL SELECT 1 FROM readings WHERE page = ?1"
        for digest in digests:
            if not self._db.scalar(query, digest):
                self._delete_sheets(digest)
                self._db.execute("DELETE FROM pages WHERE digest = ?", digest)

    def _delete_sheets(self, digest: str) -> None:
        """Detach a page's style sheets, and delete those that no other page has."""
        for sheet in self._db.column("DELETE FROM page_sheets WHERE page = ? RETURNING sheet", digest):
            if not self._db.scalar("SELECT 1 FROM page_sheets WHERE sheet = ?", sheet):
                self._db.execute("DELETE FROM style_sheets WHERE digest = ?", sheet)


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
        """Return the sources whose latest bytes are the same as this one's, whatever their style sheets."""
        digest = content_digest(self._db.scalar("SELECT page FROM sources WHERE id = ?", source) or "")
        return self._db.column("SELECT id FROM sources WHERE page BETWEEN ?1 AND ?1 || '+~'", digest)

    def rendered_urls(self) -> list[str]:
        """Return the URLs of which a rendered page is the latest, or is what their facts come from."""
        return self._db.column(
            """SELECT url FROM sources JOIN pages ON digest = page WHERE is_rendered
               UNION SELECT url FROM readings JOIN pages ON digest = readings.page JOIN sources ON sources.id = source
               WHERE is_rendered AND retired IS NULL"""
        )

    def needing_script(self) -> list[ScriptedSource]:
        rows = self._db.execute(
            """SELECT given, url, script_need, is_rendered FROM sources JOIN pages ON digest = page
               WHERE script_need NOT NULL ORDER BY id"""
        )
        return [ScriptedSource(given, url, ScriptNeed(need), bool(rendered)) for given, url, need, rendered in rows]

    def set_script_need(self, version: PageVersion, need: ScriptNeed | None) -> None:
        """Record what a page lacks, if it is the source's latest."""
        self._db.execute("UPDATE sources SET script_need = ? WHERE id = ? AND page = ?", need, *version)

    def ingested_urls(self) -> list[str]:
        """Return the URLs that were given to `ingest`, as opposed to those that a crawl found."""
        return self._db.column("SELECT given FROM sources WHERE origin = url AND given NOT IN (SELECT url FROM leads)")

    def save(self, source: SourceRow, page: str, retrieved: str, checked: str) -> int:
        """Record that a source was read, and return its id."""
        self._upsert(source, page=page, state="read", cause=None, checked=checked, reached=checked, retrieved=retrieved)
        return int(self._db.scalar("SELECT id FROM sources WHERE origin = ?", source.origin))

    def add_without_page(self, name: str) -> PageVersion:
        """Add the source of a record that was entered by hand, and an empty page for its reading to refer to."""
        self._db.insert("pages", digest=name, media_type=MediaType.TEXT.value)
        source = self._db.insert("sources", origin=name, given=name, state="read", checked=timestamp())
        return PageVersion(source, name)

    def mark_unchanged(self, origin: str, checked: str) -> None:
        self._db.execute(
            "UPDATE sources SET state = 'read', cause = NULL, checked = ?1, reached = ?1 WHERE origin = ?2",
            checked,
            origin,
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
