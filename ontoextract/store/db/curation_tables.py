"""The tables of what users said: corrections, pins, splits, links, saved searches, and what is forgotten."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from pyoxigraph import NamedNode

from ontoextract.rdf.facts import Facts
from ontoextract.store.db import codecs
from ontoextract.store.db.codecs import SearchParameters
from ontoextract.store.db.connection import Table
from ontoextract.store.db.entity_tables import WITH_ABSORBED

LIST_ACTION = "list"
"""The action of what a watch list says. It is kept as a correction, but is not shown as one."""

ForgottenKind = Literal["source", "iri", "name", "request"]
PagesSaid = dict[str, str | None]
"""The value that the pages gave, as `changes` shows it, for each field. None where they gave none."""


@dataclass(frozen=True)
class Correction:
    """A correction as `correct list` shows it."""

    id: int
    made: str
    action: str
    """`add`, `set`, `remove`, `drop`, `check`, `merge`, `split` or `link`."""
    subject: str | None
    said: str
    """The arguments, as the user gave them."""
    note: str | None
    undone: str | None
    pages_said: PagesSaid


class CorrectionFacts(NamedTuple):
    """The values that a correction sets, and those that it removes."""

    id: int
    action: str
    sets: Facts
    removes: Facts


class PinRow(NamedTuple):
    correction: int
    side: int


class IdentifierRow(NamedTuple):
    authority: str
    identifier: str


class SearchRow(NamedTuple):
    number: int
    search: SearchParameters
    saved: str
    passages: int


_SELECT_CORRECTION = "SELECT id, made, action, subject, said, note, undone, pages_said FROM corrections"

_WITH_ENTERED = """corrections CROSS JOIN readings ON graph = 'correction/' || corrections.id || '/record'
                   JOIN members ON reading = readings.id"""


class CorrectionTable(Table):
    """Every correction that was made, undone ones included."""

    def all(self) -> list[Correction]:
        return [_correction(row) for row in self._db.execute(f"{_SELECT_CORRECTION} ORDER BY id")]

    def get(self, correction: int) -> Correction:
        return _correction(self._db.execute(f"{_SELECT_CORRECTION} WHERE id = ?", correction).fetchone())

    def last_in_force(self, entity: str) -> Correction | None:
        """Return the newest correction that is not undone, of an entity or of one that was merged into it."""
        query = (
            f"{WITH_ABSORBED} {_SELECT_CORRECTION} WHERE subject IN absorbed AND undone IS NULL AND action != 'list'"
        )
        row = self._db.execute(f"{query} ORDER BY id DESC LIMIT 1", entity).fetchone()
        return _correction(row) if row else None

    def domain(self, correction: int) -> str | None:
        """Return the correction's domain, or None if there is no such correction."""
        domain: str | None = self._db.scalar("SELECT domain FROM corrections WHERE id = ?", correction)
        return domain

    def facts(self, correction: int) -> CorrectionFacts:
        rows = self._db.execute("SELECT id, action, claims, removes FROM corrections WHERE id = ?", correction)
        return _correction_facts(*rows.fetchone())

    def edits_of(self, entity: str) -> list[CorrectionFacts]:
        """Return the sets, removals, drops and listed values of an entity and those merged into it, oldest first."""
        rows = self._db.execute(
            f"""{WITH_ABSORBED} SELECT id, action, claims, removes FROM corrections
                WHERE subject IN absorbed AND undone IS NULL AND action IN ('set', 'remove', 'drop', 'list')
                ORDER BY id""",
            entity,
        )
        return [_correction_facts(*row) for row in rows]

    def is_listed(self, entity: str) -> bool:
        """Return whether a watch list has given the entity its IRI."""
        query = "SELECT 1 FROM corrections WHERE subject = ? AND action = 'list' AND undone IS NULL"
        return bool(self._db.scalar(query, entity))

    def listed_subjects(self, domain: str) -> list[str]:
        query = "SELECT subject FROM corrections WHERE action = 'list' AND undone IS NULL AND domain = ? ORDER BY id"
        return self._db.column(query, domain)

    def entries_of(self, entity: str) -> list[CorrectionFacts]:
        """Return the corrections by which one of the entity's records was entered."""
        rows = self._db.execute(
            f"SELECT corrections.id, action, corrections.claims, removes FROM {_WITH_ENTERED} WHERE entity = ?", entity
        )
        return [_correction_facts(*row) for row in rows]

    def entry_in_force(self, domain: str, said: str, note: str | None) -> int | None:
        """Return the correction that entered a record with exactly these arguments, unless it is undone."""
        query = """SELECT id FROM corrections
                   WHERE action = 'add' AND undone IS NULL AND domain = ? AND said = ? AND note IS ?"""
        correction: int | None = self._db.scalar(query, domain, said, note)
        return correction

    def edited_entities(self, domain: str) -> list[str]:
        """Return the entities with values that were entered, set or removed by hand."""
        return self._db.column(
            f"""WITH RECURSIVE edited (path) AS (
                    SELECT subject FROM corrections WHERE action IN ('set', 'remove') AND undone IS NULL
                    UNION SELECT entity FROM {_WITH_ENTERED}
                    UNION SELECT redirect FROM edited JOIN iris USING (path))
                SELECT path FROM edited CROSS JOIN iris USING (path)
                WHERE redirect IS NULL AND domain = ? ORDER BY path""",
            domain,
        )

    def marks_of(self, entity: str) -> list[Correction]:
        """Return the checked marks that are not undone, of an entity and those merged into it, oldest first."""
        query = f"{WITH_ABSORBED} {_SELECT_CORRECTION} WHERE subject IN absorbed AND undone IS NULL"
        return [_correction(row) for row in self._db.execute(f"{query} AND action = 'check' ORDER BY id", entity)]

    def subjects_with_set_values(self, domain: str) -> list[str]:
        """Return the subject of each `set` correction in force, oldest first."""
        query = "SELECT subject FROM corrections WHERE action = 'set' AND undone IS NULL AND domain = ? ORDER BY id"
        return self._db.column(query, domain)

    def add(self, action: str, domain: str, subject: str | None, said: str, note: str | None) -> int:
        made = codecs.timestamp()
        return self._db.insert(
            "corrections", made=made, action=action, domain=domain, subject=subject, said=said, note=note
        )

    def set_claims(self, correction: int, graph: NamedNode, facts: Facts) -> None:
        self._db.update("corrections", correction, claims=codecs.encode_facts(graph, facts))

    def set_removals(self, correction: int, graph: NamedNode, facts: Facts) -> None:
        self._db.update("corrections", correction, removes=codecs.encode_facts(graph, facts))

    def set_subject(self, correction: int, subject: str) -> None:
        self._db.update("corrections", correction, subject=subject)

    def set_pages_said(self, correction: int, pages_said: PagesSaid) -> None:
        self._db.update("corrections", correction, pages_said=json.dumps(pages_said))

    def clear_pages_said(self, entity: str) -> None:
        """Erase what the pages said when the entity, or one that was merged into it, was corrected."""
        self._db.execute(f"{WITH_ABSORBED} UPDATE corrections SET pages_said = NULL WHERE subject IN absorbed", entity)

    def set_texts(self, correction: int, said: str, note: str | None) -> None:
        self._db.update("corrections", correction, said=said, note=note)

    def undo(self, correction: int) -> None:
        """Mark a correction as undone, and delete its pins, splits and links."""
        self._db.update("corrections", correction, undone=codecs.timestamp())
        self._db.execute("DELETE FROM pins WHERE correction = ?", correction)
        self._db.execute("DELETE FROM splits WHERE correction = ?", correction)
        self._db.execute("DELETE FROM links WHERE correction = ?", correction)

    def delete(self, correction: int) -> None:
        self._db.execute("DELETE FROM corrections WHERE id = ?", correction)


class FiledCorrectionTable(Table):
    """The corrections that stand for the entries of a corrections file."""

    def entries(self) -> dict[str, str]:
        """Return the digest of each entry that has a correction in force, by the entry's key."""
        query = "SELECT entry, digest FROM filed_corrections JOIN corrections ON id = correction WHERE undone IS NULL"
        return dict(self._db.execute(query))

    def corrections(self, entry: str) -> list[Correction]:
        """Return an entry's corrections that are in force, oldest first."""
        query = f"{_SELECT_CORRECTION} JOIN filed_corrections ON id = correction WHERE entry = ? AND undone IS NULL"
        return [_correction(row) for row in self._db.execute(f"{query} ORDER BY id", entry)]

    def entry_of(self, correction: int) -> str | None:
        entry: str | None = self._db.scalar("SELECT entry FROM filed_corrections WHERE correction = ?", correction)
        return entry

    def last_subject(self, entry: str) -> str | None:
        """Return the record that the entry was last about, even if its corrections are undone."""
        query = "SELECT subject FROM corrections JOIN filed_corrections ON id = correction WHERE entry = ?"
        subject: str | None = self._db.scalar(f"{query} ORDER BY id DESC", entry)
        return subject

    def save(self, entry: str, digest: str, new_corrections: Iterable[int] = ()) -> None:
        """Note what an entry says, and add corrections to it."""
        for correction in new_corrections:
            self._db.upsert("filed_corrections", "correction", correction=correction, entry=entry, digest=digest)
        self._db.execute("UPDATE filed_corrections SET digest = ? WHERE entry = ?", digest, entry)

    def clear(self) -> None:
        """Make all corrections the store's own."""
        self._db.execute("DELETE FROM filed_corrections")


class PinTable(Table):
    """Must-link and cannot-link constraints: a correction's members on one side stay together, and sides stay apart."""

    def members(self, correction: int) -> list[int]:
        return self._db.column("SELECT member FROM pins WHERE correction = ?", correction)

    def of_member(self, member: int) -> list[PinRow]:
        return [PinRow(*row) for row in self._db.execute("SELECT correction, side FROM pins WHERE member = ?", member)]

    def add(self, correction: int, member: int, side: int) -> None:
        self._db.insert("pins", correction=correction, member=member, side=side)


class SplitTable(Table):
    """The entities in which a shared node's key stands for another node than it does elsewhere."""

    def entities(self, correction: int) -> list[str]:
        return self._db.column("SELECT DISTINCT entity FROM splits WHERE correction = ?", correction)

    def of_entity(self, entity: str) -> list[tuple[str, int]]:
        """Return the key and the correction of each split in an entity or in one merged into it, oldest first."""
        query = f"{WITH_ABSORBED} SELECT key, correction FROM splits WHERE entity IN absorbed ORDER BY correction"
        return list(self._db.execute(query, entity))

    def add(self, correction: int, entity: str, shared: str) -> None:
        """Split off a shared node in one entity, under every key by which that entity mentions it."""
        self._db.execute(
            """INSERT INTO splits (entity, key, correction)
               SELECT DISTINCT entity, key, ? FROM mentions JOIN iris ON path = own WHERE entity = ? AND shared = ?""",
            correction,
            entity,
            shared,
        )


class LinkTable(Table):
    """The identifiers of shared nodes. One with no authority stands for a merge by hand, and is not published."""

    def has_any(self, path: str) -> bool:
        return bool(self._db.scalar("SELECT 1 FROM links WHERE path = ?", path))

    def paths_of_correction(self, correction: int) -> list[str]:
        return self._db.column("SELECT path FROM links WHERE correction = ?", correction)

    def paths_sharing_identifier(self, path: str) -> list[str]:
        query = "SELECT DISTINCT path FROM links WHERE identifier IN (SELECT identifier FROM links WHERE path = ?)"
        return self._db.column(query, path)

    def identifiers(self, path: str) -> list[IdentifierRow]:
        """Return the path's own identifiers that have an authority."""
        rows = self._db.execute("SELECT authority, identifier FROM links WHERE path = ? AND authority NOT NULL", path)
        return [IdentifierRow(*row) for row in rows]

    def public_identifiers(self, path: str) -> list[str]:
        """Return the identifiers to publish for a node: its own, and those of the nodes merged into it."""
        query = f"{WITH_ABSORBED} SELECT DISTINCT identifier FROM links WHERE path IN absorbed AND authority NOT NULL"
        return self._db.column(query, path)

    def move(self, path: str, target: str) -> None:
        self._db.execute("UPDATE links SET path = ? WHERE path = ?", target, path)

    def add(self, path: str, identifier: str, authority: str | None, correction: int) -> bool:
        """Give a node an identifier, and return whether that is new."""
        statement = "INSERT OR IGNORE INTO links (path, identifier, authority, correction) VALUES (?, ?, ?, ?)"
        return bool(self._db.execute(statement, path, identifier, authority, correction).rowcount)


class SearchTable(Table):
    """The saved searches, each with its passages as Turtle."""

    def all(self) -> list[SearchRow]:
        rows = self._db.execute("SELECT id, request, saved, passages FROM searches ORDER BY id")
        return [SearchRow(number, codecs.decode_search(text), saved, count) for number, text, saved, count in rows]

    def turtle(self, number: int) -> str:
        return codecs.decompress_text(self._db.scalar("SELECT claims FROM searches WHERE id = ?", number))

    def save(self, search: SearchParameters) -> int:
        """Return the number of the search, adding it if it is new, and set its time. `set_results` must follow."""
        text = codecs.encode_search(search)
        number = self._db.scalar("SELECT id FROM searches WHERE request = ?", text)
        if not number:
            number = self._db.insert("searches", request=text, saved="", passages=0, claims=b"")
        self._db.update("searches", number, saved=codecs.timestamp())
        return int(number)

    def set_results(self, number: int, passages: int, turtle: str) -> None:
        self._db.update("searches", number, passages=passages, claims=codecs.compress_text(turtle))

    def delete(self, number: int) -> None:
        self._db.execute("DELETE FROM searches WHERE id = ?", number)


class ForgottenTable(Table):
    """Salted digests of the sources, IRIs and names that must not come back, and of the requests to forget them."""

    def has(self, digest: str) -> bool:
        return bool(self._db.scalar("SELECT 1 FROM forgotten WHERE digest = ?", digest))

    def name_lengths(self) -> dict[str, int]:
        """Return the number of words in each forgotten name, by its digest."""
        return dict(self._db.execute("SELECT digest, words FROM forgotten WHERE words NOT NULL"))

    def add(self, digest: str, kind: ForgottenKind, word_count: int | None) -> None:
        self._db.upsert("forgotten", "digest", digest=digest, what=kind, words=word_count)


def _correction(row: Any) -> Correction:
    number, made, action, subject, said, note, undone, pages_said = row
    return Correction(number, made, action, subject, said, note, undone, json.loads(pages_said or "{}"))


def _correction_facts(correction: int, action: str, claims: bytes | None, removes: bytes | None) -> CorrectionFacts:
    return CorrectionFacts(correction, action, codecs.decode_facts(claims), codecs.decode_facts(removes))
