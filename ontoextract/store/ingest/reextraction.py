"""The saved pages that one domain is to read again."""

from collections.abc import Iterator

from pyoxigraph import Literal

from ontoextract.domain.domain import Domain
from ontoextract.rdf.facts import Facts
from ontoextract.rdf.namespaces import WEB
from ontoextract.sources.document import Document
from ontoextract.store.entities.roster import Roster
from ontoextract.store.ingest import readings
from ontoextract.store.saved_pages import saved_document
from ontoextract.store.writer import Receipt, Writer, knowledge_of


class SavedPages:
    def __init__(self, store: Writer, domain: Domain, everything: bool) -> None:
        self._ledger = store.ledger
        with store.ledger.transaction():
            _introduce(store, domain)
        # Of the agents of a crawl, each keeps to the pages that it was led to.
        self._rows = store.ledger.run(
            """SELECT id, source, page FROM readings WHERE domain = ?1 AND (?2 OR knowledge != ?3)
               UNION ALL SELECT NULL, id, page FROM sources
               WHERE page NOT NULL AND id NOT IN (SELECT source FROM readings WHERE domain = ?1)
               AND NOT (given IN (SELECT url FROM leads) AND ?1 IN (SELECT agent FROM leads))""",
            *(domain.name, everything, knowledge_of(domain)),
        ).fetchall()
        self.readings: list[int | None] = [reading for reading, _, _ in self._rows]
        """The reading that each page is to replace. None where the domain has not read the page before."""

    def __iter__(self) -> Iterator[Document | Receipt]:
        for _, source, page in self._rows:
            document = saved_document(self._ledger, source, page)
            yield document or Receipt(self._ledger.value("SELECT given FROM sources WHERE id = ?", source), "not kept")


def _introduce(store: Writer, domain: Domain) -> None:
    """A domain that is new to the store takes the place of one with the same class of records, as its copy does."""
    ledger, name = store.ledger, domain.name
    is_new = not ledger.value("SELECT 1 FROM domains WHERE name = ?", name)
    store.remember(domain)
    samples = "SELECT domain, min(members.id) FROM members JOIN readings ON readings.id = reading GROUP BY domain"
    for old, member in ledger.run(samples).fetchall() if is_new else ():
        if Roster(ledger, domain).profile(member).rule.class_ in domain.identity.by_class:
            for reading in ledger.column("SELECT id FROM readings WHERE domain = ?", old):
                facts = readings.load_facts(ledger, reading)
                renamed = (it._replace(value=Literal(name)) if it.property == WEB.domain else it for it in facts)
                readings.rewrite(ledger, reading, Facts(renamed))
            for table in ("readings", "iris", "corrections"):
                ledger.run(f"UPDATE {table} SET domain = ? WHERE domain = ?", name, old)
            ledger.run("UPDATE leads SET agent = ? WHERE agent = ?", name, old)
            ledger.run("DELETE FROM domains WHERE name = ?", old)
            return
