"""The tables `readings` and `withheld`: what a domain read in a source, and what validation kept out."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from pyoxigraph import NamedNode

from ontoextract.claims.claims import Claims
from ontoextract.claims.masked_text import MaskedText
from ontoextract.claims.page_location import PageLocation
from ontoextract.claims.provenance import relative_term, source_facts
from ontoextract.claims.validation import Withheld
from ontoextract.extraction.page_extraction import Problem
from ontoextract.rdf.facts import Facts, local, path_of
from ontoextract.store.db import codecs
from ontoextract.store.db.claims_codec import decode_claims, encode_claims
from ontoextract.store.db.connection import Table
from ontoextract.store.db.history_tables import stored_graphs
from ontoextract.store.db.source_tables import PageVersion


class ReadingRow(NamedTuple):
    """A reading without its claims."""

    id: int
    source: int
    domain: str
    graph: str
    """The path of its named graph."""
    page: str
    dated: str


class ReadingDetails(NamedTuple):
    """The parts of a reading, apart from its claims, that can hold text from the page."""

    address: str | None
    problems: list[Problem]
    location: PageLocation | None


class KeptReading(NamedTuple):
    """A reading whose page's bytes are kept."""

    version: PageVersion
    given: str
    url: str | None
    address: str | None
    graph: str


class OutdatedReading(NamedTuple):
    """A saved page that a domain has to extract again, or for the first time."""

    reading: int | None
    version: PageVersion


class WithheldRow(NamedTuple):
    """One violation in one source, or in the merged entity if there is no source."""

    message: str
    property: str
    """In Turtle syntax."""
    quote: str | None
    confidence: float | None
    source: int | None
    start: int | None
    end: int | None
    graph: str | None


class WithheldText(NamedTuple):
    """The texts of one withheld fact."""

    id: int
    value: str
    quote: str | None
    message: str


_SELECT_READING = "SELECT id, source, domain, graph, page, dated FROM readings"


class ReadingTable(Table):
    """One row for each source as one domain read it. Each row is one named graph."""

    def is_empty(self) -> bool:
        return not self._db.scalar("SELECT 1 FROM readings")

    def ids(self, domain: str | None = None) -> list[int]:
        return self._db.column("SELECT id FROM readings WHERE ?1 IS NULL OR domain = ?1", domain)

    def get(self, reading: int) -> ReadingRow:
        return ReadingRow(*self._db.execute(f"{_SELECT_READING} WHERE id = ?", reading).fetchone())

    def current(self, source: int, domain: str) -> ReadingRow | None:
        """Return the source's reading that is not retired."""
        query = f"{_SELECT_READING} WHERE source = ? AND domain = ? AND retired IS NULL"
        row = self._db.execute(query, source, domain).fetchone()
        return ReadingRow(*row) if row else None

    def of_source(self, source: int, domain: str) -> list[int]:
        """Return the ids of the source's readings, retired ones included."""
        return self._db.column("SELECT id FROM readings WHERE source = ? AND domain = ?", source, domain)

    def facts(self, reading: int) -> Facts:
        row = self._db.execute("SELECT graph, claims FROM readings WHERE id = ?", reading).fetchone()
        return decode_claims(local(row[0]), row[1]) if row else Facts()

    def graphs(self, changed_after: int | None = None) -> Iterator[tuple[NamedNode, Facts]]:
        """Yield the name and the facts of each graph, or of those that changed after an entry of the journal."""
        for graph, claims in stored_graphs(self._db, "readings", changed_after):
            yield local(graph), decode_claims(local(graph), claims)

    def details(self, reading: int) -> ReadingDetails:
        query = "SELECT address, problems, whereabouts FROM readings WHERE id = ?"
        address, problems, whereabouts = self._db.execute(query, reading).fetchone()
        return ReadingDetails(address, codecs.decode_problems(problems), codecs.decode_location(whereabouts))

    def is_up_to_date(self, origin: str, url: str | None, page: str, domain: str, fingerprint: str) -> bool:
        """Return whether these bytes, from this source, were already read with this release and this Turtle."""
        query = """SELECT 1 FROM sources JOIN readings ON source = sources.id WHERE origin = ? AND domain = ?
                   AND retired IS NULL AND coalesce(passed_over, readings.page) = ? AND knowledge = ? AND url IS ?"""
        return bool(self._db.scalar(query, origin, domain, page, fingerprint, url))

    def outdated(self, domain: str, fingerprint: str, everything: bool) -> list[OutdatedReading]:
        """Return the domain's readings with another fingerprint, or all of them; then the pages it has not read.

        A domain that is one of a crawl's agents keeps to the crawled pages that it was led to. A record that was
        entered by hand has no page to read.
        """
        rows = self._db.execute(
            """SELECT id, source, page FROM readings WHERE domain = ?1 AND (?2 OR knowledge != ?3)
               AND graph NOT LIKE 'correction/%'
               UNION ALL SELECT NULL, id, page FROM sources
               WHERE page NOT NULL AND id NOT IN (SELECT source FROM readings WHERE domain = ?1)
               AND NOT (given IN (SELECT url FROM leads) AND ?1 IN (SELECT agent FROM leads))""",
            domain,
            everything,
            fingerprint,
        )
        return [OutdatedReading(reading, PageVersion(source, page)) for reading, source, page in rows]

    def kept(self) -> Iterator[KeptReading]:
        """Yield the readings whose pages' bytes are kept, oldest first."""
        rows = self._db.execute(
            """SELECT source, readings.page, given, url, address, graph FROM readings
               JOIN sources ON sources.id = source JOIN pages ON digest = readings.page
               WHERE content NOT NULL ORDER BY readings.id"""
        )
        for source, page, given, url, address, graph in rows:
            yield KeptReading(PageVersion(source, page), given, url, address, graph)

    def is_page_kept(self, graph: str) -> bool:
        query = "SELECT content NOT NULL FROM readings JOIN pages ON digest = page WHERE graph = ?"
        return bool(self._db.scalar(query, graph))

    def has_version(self, version: PageVersion) -> bool:
        query = "SELECT 1 FROM readings WHERE source = ? AND page = ?"
        return bool(self._db.scalar(query, version.source, version.page))

    def text(self, graph: str) -> MaskedText | None:
        """Return the text of a graph's page, or None if it is not kept."""
        return codecs.decode_text(self._db.scalar("SELECT text FROM readings WHERE graph = ?", graph))

    def graphs_without_text(self, domain: str) -> list[str]:
        return self._db.column("SELECT graph FROM readings WHERE domain = ? AND text IS NULL", domain)

    def set_text(self, graph: str, text: MaskedText) -> None:
        self._db.execute("UPDATE readings SET text = ? WHERE graph = ?", codecs.encode_text(text), graph)

    def version_of_graph(self, graph: str) -> PageVersion | None:
        row = self._db.execute("SELECT source, page FROM readings WHERE graph = ?", graph).fetchone()
        return PageVersion(*row) if row else None

    def versions_of_entity(self, entity: str) -> list[PageVersion]:
        query = "SELECT source, page FROM readings WHERE id IN (SELECT reading FROM members WHERE entity = ?)"
        return [PageVersion(*row) for row in self._db.execute(query, entity)]

    def add(self, version: PageVersion, claims: Claims, fingerprint: str, seen: str, is_successor: bool) -> int:
        """Insert a reading and return its id. A successor follows a reading of the source that was retired."""
        return self._db.insert(
            "readings",
            source=version.source,
            succeeded=seen if is_successor else None,
            **_page_columns(version.page, claims, seen),
            **_claims_columns(claims, fingerprint),
        )

    def replace_page(self, reading: int, page: str, claims: Claims, fingerprint: str, seen: str) -> None:
        """Replace a reading by that of new bytes from its source."""
        self._db.update(
            "readings", reading, **_page_columns(page, claims, seen), **_claims_columns(claims, fingerprint)
        )

    def replace_claims(self, reading: int, claims: Claims, fingerprint: str) -> None:
        """Replace a reading's claims by those from a new extraction of the same bytes."""
        self._db.update("readings", reading, **_claims_columns(claims, fingerprint))

    def set_facts(self, reading: int, facts: Facts) -> None:
        """Replace the facts of a reading's graph, and add the graph to the journal."""
        graph = self.get(reading).graph
        self._db.update("readings", reading, claims=encode_claims(facts))
        self._db.insert("journal", graph=graph)

    def set_details(self, reading: int, details: ReadingDetails) -> None:
        self._db.update(
            "readings",
            reading,
            address=details.address,
            problems=codecs.encode_problems(details.problems),
            whereabouts=codecs.encode_location(details.location),
        )

    def mark_outdated(self, source: int, domain: str) -> None:
        """Make the next `ingest` or `rebuild` read a source again, though its bytes are the same."""
        self._db.execute("UPDATE readings SET knowledge = '' WHERE source = ? AND domain = ?", source, domain)

    def set_passed_over(self, reading: int, page: str | None) -> None:
        """Record the digest of later bytes that gave no record, and so did not replace the reading."""
        self._db.update("readings", reading, passed_over=page)

    def retire(self, reading: ReadingRow, new_graph: str, when: str) -> None:
        """Mark a reading as retired, and move it and its members to another graph."""
        self._db.update("readings", reading.id, graph=new_graph, retired=when, passed_over=None)
        statement = "UPDATE members SET node = replace(node, ?, ?) WHERE reading = ?"
        self._db.execute(statement, reading.graph, new_graph, reading.id)

    def delete(self, reading: int) -> None:
        """Delete a reading, with its members and its withheld facts."""
        self._db.execute("DELETE FROM readings WHERE id = ?", reading)


class WithheldTable(Table):
    """The facts that validation kept out of a reading, or out of a merged entity."""

    def replace_for_reading(self, reading: int, withheld: Iterable[Withheld]) -> None:
        self._replace("reading", reading, withheld)

    def replace_for_entity(self, entity: str, withheld: Iterable[Withheld]) -> None:
        self._replace("entity", entity, withheld)

    def of_entity(self, entity: str) -> list[WithheldRow]:
        """Return what was withheld from an entity and its readings: the surest fact for each message and source."""
        rows = self._db.execute(
            """SELECT message, property, quote, max(confidence), source, start, end, graph
               FROM withheld LEFT JOIN readings ON readings.id = reading
               WHERE entity = ?1 OR reading IN (SELECT reading FROM members WHERE entity = ?1)
               GROUP BY message, source""",
            entity,
        )
        return [WithheldRow(*row) for row in rows]

    def texts(self) -> list[WithheldText]:
        return [WithheldText(*row) for row in self._db.execute("SELECT rowid, value, quote, message FROM withheld")]

    def delete(self, row_id: int) -> None:
        self._db.execute("DELETE FROM withheld WHERE rowid = ?", row_id)

    def _replace(self, owner_column: str, owner: int | str, withheld: Iterable[Withheld]) -> None:
        self._db.execute(f"DELETE FROM withheld WHERE {owner_column} = ?", owner)
        for violation in withheld:
            for fact in violation.facts:
                row: dict[str, object] = {
                    owner_column: owner,
                    "component": violation.constraint.value,
                    "message": violation.message,
                    "subject": relative_term(fact.subject),
                    "property": relative_term(fact.property),
                    "value": relative_term(fact.value),
                }
                if evidence := fact.evidence:
                    row |= {"quote": evidence.quote, "start": evidence.start, "end": evidence.end}
                    row |= {"extractor": evidence.extractor.value, "confidence": evidence.confidence}
                self._db.insert("withheld", **row)


def _page_columns(page: str, claims: Claims, seen: str) -> dict[str, object]:
    return {"page": page, "dated": codecs.timestamp(claims.dated), "seen": seen, "passed_over": None}


def _claims_columns(claims: Claims, fingerprint: str) -> dict[str, object]:
    return {
        "graph": path_of(claims.graph),
        "domain": claims.domain,
        "knowledge": fingerprint,
        "address": claims.address.value if claims.address else None,
        "kind": claims.kind.value,
        "language": claims.language,
        "read": codecs.timestamp(),
        "whereabouts": codecs.encode_location(claims.location if claims.records else None),
        "problems": codecs.encode_problems(claims.problems),
        "text": codecs.encode_text(claims.text),
        "claims": encode_claims(source_facts(claims)),
    }
