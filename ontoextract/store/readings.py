"""The ledger's sources: their saved bytes, their state, and what each domain read in them."""

import json
import os
import zlib
from collections.abc import Iterable
from dataclasses import asdict
from hashlib import sha256

from ontoextract.errors import SourceError
from ontoextract.graph.claims import Claims, origin_of
from ontoextract.graph.facts import Facts, path_of
from ontoextract.graph.gate import Withheld
from ontoextract.graph.provenance import claimed_facts, relative, relative_turtle, resolve, source_graph
from ontoextract.sources.document import Document
from ontoextract.store.ledger import Ledger, pack, timestamp, unpack


def is_current(ledger: Ledger, document: Document, domain: str, knowledge: str) -> bool:
    """Whether these bytes, from this source, were already read with this knowledge."""
    found = ledger.value(
        """SELECT 1 FROM sources JOIN readings ON source = sources.id
           WHERE origin = ? AND domain = ? AND retired IS NULL AND readings.page = ? AND knowledge = ? AND url IS ?""",
        *(origin_of(document), domain, _digest(document), knowledge, document.url),
    )
    return bool(found)


def note_unchanged(ledger: Ledger, document: Document) -> None:
    ledger.run(
        "UPDATE sources SET state = 'read', cause = NULL, checked = ? WHERE origin = ?",
        timestamp(),
        origin_of(document),
    )


def note_failure(ledger: Ledger, error: SourceError, document: Document | None) -> None:
    """What the source said before still stands. One that gave no document is known only by how it was written."""
    state = {"state": "failed", "cause": error.cause, "checked": timestamp()}
    if document:
        ledger.upsert("sources", "origin", **_whereabouts(document), **state)
    else:
        ledger.run(
            "UPDATE sources SET state = ?, cause = ?, checked = ? WHERE given = ?", *state.values(), error.source
        )


def save_source(ledger: Ledger, document: Document) -> int:
    digest = _digest(document)
    if not ledger.value("SELECT 1 FROM pages WHERE digest = ?", digest):
        content = zlib.compress(document.content)
        ledger.insert("pages", digest=digest, media_type=document.media_type, charset=document.charset, content=content)
    state = {"state": "read", "cause": None, "checked": timestamp(), "retrieved": timestamp(document.retrieved)}
    ledger.upsert("sources", "origin", **_whereabouts(document), page=digest, **state)
    return int(ledger.value("SELECT id FROM sources WHERE origin = ?", origin_of(document)))


def saved_pages(ledger: Ledger, document: Document) -> list[str]:
    """The digests of the bytes on which this source's readings rest."""
    return ledger.column(
        "SELECT readings.page FROM sources JOIN readings ON source = sources.id WHERE origin = ?", origin_of(document)
    )


def drop_unused_pages(ledger: Ledger, digests: Iterable[str]) -> None:
    for digest in digests:
        ledger.run(
            """DELETE FROM pages WHERE digest = ? AND NOT EXISTS (SELECT 1 FROM sources WHERE page = digest)
               AND NOT EXISTS (SELECT 1 FROM readings WHERE page = digest)""",
            digest,
        )


def reading_of(ledger: Ledger, claims: Claims) -> int | None:
    reading: int | None = ledger.value("SELECT id FROM readings WHERE graph = ?", path_of(claims.graph))
    return reading


def save_reading(ledger: Ledger, source: int, claims: Claims, knowledge: str) -> int:
    """Replace what the source said before."""
    page = ledger.value("SELECT page FROM sources WHERE id = ?", source)
    earlier = ledger.value("SELECT dated FROM readings WHERE graph = ? AND page = ?", path_of(claims.graph), page)
    ledger.upsert(
        "readings",
        "graph",
        graph=path_of(claims.graph),
        source=source,
        domain=claims.domain,
        page=page,
        knowledge=knowledge,
        address=claims.address.value if claims.address else None,
        kind=claims.kind.value,
        language=claims.language,
        dated=earlier or timestamp(claims.dated),  # Reading the same bytes again does not make them news.
        read=timestamp(),
        problems=json.dumps([asdict(problem) for problem in claims.problems]),
        claims=pack(relative_turtle(source_graph(claims))),
    )
    ledger.insert("journal", graph=path_of(claims.graph))
    reading = reading_of(ledger, claims)
    assert reading is not None
    replace_withheld(ledger, "reading", reading, claims.withheld)
    return reading


def load_facts(ledger: Ledger, reading: int) -> Facts:
    return claimed_facts(resolve(unpack(ledger.value("SELECT claims FROM readings WHERE id = ?", reading))))


def replace_withheld(ledger: Ledger, column: str, owner: int | str, withheld: Iterable[Withheld]) -> None:
    """The owner is a reading or an entity, as the column says."""
    ledger.run(f"DELETE FROM withheld WHERE {column} = ?", owner)
    for entry in withheld:
        for subject, property_, value, evidence in entry.facts:
            row: dict[str, object] = {column: owner, "component": entry.constraint.value, "message": entry.message}
            row |= {"subject": relative(subject), "property": relative(property_), "value": relative(value)}
            if evidence:
                row |= {"quote": evidence.quote, "start": evidence.start, "end": evidence.end}
                row |= {"extractor": evidence.extractor.value, "confidence": evidence.confidence}
            ledger.insert("withheld", **row)


def _whereabouts(document: Document) -> dict[str, object]:
    path = os.fsencode(document.path).decode(errors="backslashreplace") if document.path else None
    origin = origin_of(document)
    return {"origin": origin, "given": document.source, "path": path, "member": document.member, "url": document.url}


def _digest(document: Document) -> str:
    return sha256(document.content).hexdigest()
