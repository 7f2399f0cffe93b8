"""The ledger's sources: where each is, its state, and its saved bytes."""

import json
import os
import zlib
from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime
from hashlib import sha256
from pathlib import Path

from ontoextract.claims.claims import origin_of
from ontoextract.errors import SourceError
from ontoextract.sources.document import Document, MediaType
from ontoextract.store.db.codecs import timestamp
from ontoextract.store.db.ledger import Ledger


def page_digest(document: Document) -> str:
    return sha256(document.content).hexdigest()


def known_url(ledger: Ledger, document: Document) -> str | None:
    url: str | None = ledger.value("SELECT url FROM sources WHERE origin = ?", origin_of(document))
    return url


def is_outdated(ledger: Ledger, document: Document) -> bool:
    """Whether it is a capture from before the last time that its address was seen."""
    last_seen = "SELECT iif(state = 'read', checked, retrieved) FROM sources WHERE origin = ?"
    return document.is_capture and timestamp(document.retrieved) < (ledger.value(last_seen, origin_of(document)) or "")


def seen_at(document: Document) -> str:
    """A file is seen now. An address was seen when it was fetched, which for a capture is long ago."""
    return timestamp(document.retrieved if document.url and not document.path else None)


def note_unchanged(ledger: Ledger, origin: str, seen: str | None = None) -> None:
    checked = seen or timestamp()
    ledger.run("UPDATE sources SET state = 'read', cause = NULL, checked = ? WHERE origin = ?", checked, origin)


def note_failure(ledger: Ledger, error: SourceError, document: Document | None) -> None:
    """What the source said before still stands. One that gave no document is known only by how it was written."""
    state = {"state": "failed", "cause": error.cause, "checked": timestamp()}
    if document:
        ledger.upsert("sources", "origin", **_location(document), **state)
    else:
        ledger.run(
            "UPDATE sources SET state = ?, cause = ?, checked = ? WHERE given = ?", *state.values(), error.source
        )


def save_source(ledger: Ledger, document: Document, keeps_bytes: bool) -> int:
    digest = page_digest(document)
    if not ledger.value("SELECT content NOT NULL FROM pages WHERE digest = ?", digest):
        content = zlib.compress(document.content) if keeps_bytes else None
        described = {"media_type": document.media_type, "charset": document.charset}
        ledger.upsert("pages", "digest", digest=digest, content=content, **described)
    state = {"state": "read", "cause": None, "checked": seen_at(document), "retrieved": timestamp(document.retrieved)}
    ledger.upsert("sources", "origin", **_location(document), page=digest, **state)
    return int(ledger.value("SELECT id FROM sources WHERE origin = ?", origin_of(document)))


def saved_document(ledger: Ledger, source: int, page: str) -> Document | None:
    """One version of a source, if its bytes are kept."""
    given, path, member, url, retrieved, content, media_type, charset = ledger.run(
        """SELECT given, path, member, url, retrieved, content, media_type, charset FROM sources, pages
           WHERE id = ? AND digest = ?""",
        *(source, page),
    ).fetchone()
    if content is None:
        return None
    when = datetime.fromisoformat(retrieved)
    hints = json.loads(ledger.value("SELECT hints FROM leads WHERE url = ? AND hints != '[]'", given) or "[]")
    found = Document(given, zlib.decompress(content), MediaType(media_type), when, url, path and Path(path), member)
    return replace(found, charset=charset, hints=tuple(map(tuple, hints)))


def pages_of(ledger: Ledger, origin: str) -> list[str]:
    """The digests of all the bytes that this source keeps in the ledger."""
    return ledger.column(
        """SELECT page FROM sources WHERE origin = ?1 AND page NOT NULL
           UNION SELECT readings.page FROM sources JOIN readings ON source = sources.id WHERE origin = ?1""",
        origin,
    )


def drop_unused_pages(ledger: Ledger, digests: Iterable[str]) -> None:
    for digest in digests:
        ledger.run(
            """DELETE FROM pages WHERE digest = ? AND NOT EXISTS (SELECT 1 FROM sources WHERE page = digest)
               AND NOT EXISTS (SELECT 1 FROM readings WHERE page = digest)""",
            digest,
        )


def printable_path(path: Path | str) -> str:
    return os.fsencode(path).decode(errors="backslashreplace")


def _location(document: Document) -> dict[str, object]:
    path = printable_path(document.path) if document.path else None
    origin = origin_of(document)
    return {"origin": origin, "given": document.source, "path": path, "member": document.member, "url": document.url}
