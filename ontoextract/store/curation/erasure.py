"""Removing a source or a person from the ledger for good. The publisher then purges the files."""

import json
from collections.abc import Callable, Iterable, Iterator

from ontoextract.common.text import words
from ontoextract.errors import OntoextractError
from ontoextract.rdf.facts import local, path_of
from ontoextract.rdf.namespaces import WEB
from ontoextract.store import saved_pages as sources
from ontoextract.store.db.entity_tables import RECORD_SCOPE, WITH_ABSORBED, part_scope
from ontoextract.store.db.ledger import Ledger
from ontoextract.store.entities import members
from ontoextract.store.entities.descriptions import Entities
from ontoextract.store.entities.grouping import Grouping
from ontoextract.store.entities.history import Cause
from ontoextract.store.entities.roster import Roster, correction_graph, correction_record
from ontoextract.store.forgotten import Forgotten, Names
from ontoextract.store.ingest import readings
from ontoextract.store.lookup import find_sources
from ontoextract.store.redaction import is_named, mentions_someone, redact, redact_facts

_FEWEST_WORDS = 2


class Forgetting:
    """Serves one request, within one transaction."""

    def __init__(self, ledger: Ledger, roster_of: Callable[[str], Roster]) -> None:
        self._ledger = ledger
        self._roster_of = roster_of
        self._forgotten = Forgotten(ledger)
        self._mentioned = set(ledger.column("SELECT DISTINCT own FROM mentions"))

    def sources(self, chosen: list[int]) -> int:
        """Also those with the very same bytes. Returns how many went."""
        ledger = self._ledger
        twins = "SELECT id FROM sources WHERE page = (SELECT page FROM sources WHERE id = ?)"
        chosen = list(dict.fromkeys([*chosen, *(twin for it in chosen for twin in ledger.column(twins, it))]))
        origins = {source: ledger.value("SELECT origin FROM sources WHERE id = ?", source) for source in chosen}
        pages = {source: sources.pages_of(ledger, origin) for source, origin in origins.items()}
        touched = [it for domain in ledger.column("SELECT name FROM domains") for it in self._readings(domain, chosen)]
        for source in chosen:
            self._source(source, pages[source])
        self._finish(touched)
        return len(chosen)

    def person(self, name: str) -> int:
        """Everyone of that name, for a page tells no more. Returns how many saved pages went with it."""
        if len(words(name)) < _FEWEST_WORDS:
            raise OntoextractError(f"'{name}' is one word, which would be blotted out everywhere: give the full name")
        ledger = self._ledger
        self._forgotten.add_name(name)
        names = self._forgotten.names()
        own_pages = self.sources(list(self._own_sources(names)))
        touched = [it for row in ledger.column("SELECT id FROM readings") for it in self._redact_reading(row, names)]
        touched += self._redact_corrections(names)
        for row, *texts in ledger.run("SELECT id, old, new, quote FROM history").fetchall():
            if names.occur_in(f"{texts[0]} / {texts[1]}"):
                ledger.run("DELETE FROM history WHERE id = ?", row)
            elif texts[2]:
                ledger.update("history", row, quote=redact(texts[2], names))
        for row, *texts in ledger.run("SELECT rowid, value, quote, message FROM withheld").fetchall():
            if any(names.occur_in(text) for text in texts if text):
                ledger.run("DELETE FROM withheld WHERE rowid = ?", row)
        met = "SELECT url, hints FROM leads UNION SELECT url, coalesce(detail, '') FROM addresses"
        self._unmeet([url for url, more in ledger.run(met).fetchall() if names.occur_in(f"{url} {more}")])
        self._finish(touched)
        return own_pages + self._drop_pages(names)

    def _own_sources(self, names: Names) -> Iterator[int]:
        """Where a person is the record, all its pages are about them, even those that do not give the name."""
        query = "SELECT DISTINCT entity FROM members JOIN readings ON readings.id = reading WHERE domain = ?"
        for domain in self._ledger.column("SELECT name FROM domains"):
            roster = self._roster_of(domain)
            for entity in filter(None, self._ledger.column(query, domain)):
                pages = [it for it in map(roster.member, roster.ids(entity)) if not it.is_listed]
                if any(is_named(it.facts, it.node, names, roster.domain) for it in pages):
                    yield from (it.source for it in pages if it.source)

    def _readings(self, domain: str, chosen: list[int]) -> list[str]:
        """All go before anything is merged again, which is then done once."""
        ledger = self._ledger
        query = "SELECT id, source FROM readings WHERE source = ? AND domain = ?"
        going = dict(row for source in chosen for row in ledger.run(query, source, domain))
        if not going:
            return []
        roster = self._roster_of(domain)
        rows, grouping = [row for it in going for row in members.members_of(roster, it)], Grouping(roster)
        beside, entities = grouping.beside(rows), roster.entities_of(rows)
        for entity in entities:
            self._strike_old_values(roster, entity, going)
        for reading in going:
            ledger.insert("journal", graph=readings.graph_of(ledger, reading))
            ledger.run("DELETE FROM readings WHERE id = ?", reading)
        return self._describe(roster, [*entities, *grouping.regroup(beside)])

    def _source(self, source: int, pages: list[str]) -> None:
        ledger = self._ledger
        row = ledger.run("SELECT origin, given, url, member FROM sources WHERE id = ?", source)
        origin, given, url, member = row.fetchone()
        # A mail's place in its mailbox passes to another mail.
        for mark in filter(None, [*pages, url, None if member else origin]):
            self._forgotten.add("source", mark)
        for correction, said in ledger.run(
            "SELECT id, said FROM corrections WHERE action IN ('merge', 'split')"
        ).fetchall():
            if given in said or any(source in find_sources(ledger, it) for it in (said, *said.split())):
                ledger.update("corrections", correction, said="")
        self._unmeet([origin, given])
        ledger.run("DELETE FROM sources WHERE id = ?", source)
        sources.drop_unused_pages(ledger, pages)

    def _unmeet(self, urls: list[str]) -> None:
        for url in urls:
            self._ledger.run("DELETE FROM leads WHERE url = ?", url)
            self._ledger.run("DELETE FROM addresses WHERE ? IN (url, detail)", url)

    def _strike_old_values(self, roster: Roster, entity: str, going: dict[int, int]) -> None:
        """Another page's change may have replaced what only these readings, or their sources, said."""
        ledger, leaving = self._ledger, set(going.values())
        theirs = [it for it in ledger.column("SELECT reading FROM members WHERE entity = ?", entity) if it in going]
        said = {fact.value.value for reading in theirs for fact in roster.facts(reading)}
        for reading in theirs:
            said.update(ledger.column("SELECT new FROM history WHERE source = ? AND new NOT NULL", going[reading]))
        said -= {fact.value.value for it in roster.members(entity) if it.source not in leaving for fact in it.facts}
        rows = ledger.run("SELECT id, old FROM history WHERE entity = ? AND field NOT NULL AND old NOT NULL", entity)
        for row, old in rows.fetchall():
            if said & {old, old.split(" ")[0], old.split(", ")[0]}:
                ledger.run("DELETE FROM history WHERE id = ?", row)

    def _redact_reading(self, reading: int, names: Names) -> list[str]:
        ledger = self._ledger
        domain, graph, address, problems, whereabouts = ledger.run(
            "SELECT domain, graph, address, problems, whereabouts FROM readings WHERE id = ?", reading
        ).fetchone()
        where = json.loads(whereabouts)
        where |= {"links": [link for link in where["links"] if not names.occur_in(link)]} if where else {}
        problems = [problem | {"message": redact(problem["message"], names)} for problem in json.loads(problems)]
        address = None if address and names.occur_in(address) else address
        ledger.update(
            "readings", reading, address=address, problems=json.dumps(problems), whereabouts=json.dumps(where)
        )
        roster, facts = self._roster_of(domain), readings.load_facts(ledger, reading)
        records = tuple(fact.value for fact in facts.get(local(graph), WEB.describes))
        left = redact_facts(facts, (local(graph), *records), names, roster.domain)
        if list(left) == list(facts):
            return []
        readings.rewrite(ledger, reading, left)
        rows = members.members_of(roster, reading)
        entities = roster.entities_of(rows)
        members.dismiss(roster, [row for row in rows if not left.describes(roster.member(row).node)])
        return self._describe(roster, entities)

    def _redact_corrections(self, names: Names) -> list[str]:
        ledger, touched = self._ledger, []
        rows = ledger.run("SELECT id, domain, subject, said, note, claims, removes FROM corrections").fetchall()
        for correction, domain, subject, said, note, *packed in rows:
            roster, graph = self._roster_of(domain), correction_graph(correction)
            ledger.update("corrections", correction, said=redact(said, names), note=note and redact(note, names))
            for column, facts in zip(("claims", "removes"), map(readings.unpack_facts, packed), strict=True):
                left = redact_facts(facts, (graph, correction_record(correction)), names, roster.domain)
                if list(left) != list(facts):
                    ledger.update("corrections", correction, **{column: readings.pack_facts(graph, left)})
                    ledger.insert("journal", graph=path_of(graph))
                    touched += self._describe(roster, [ledger.iris.follow(subject)])
        return touched

    def _drop_pages(self, names: Names) -> int:
        """Bytes cannot be edited safely, so a page that holds the name is not kept."""
        ledger, dropped = self._ledger, 0
        kept = ledger.run("SELECT id, page FROM sources WHERE page NOT NULL UNION SELECT source, page FROM readings")
        for source, page in kept.fetchall():
            if (document := sources.saved_document(ledger, source, page)) and mentions_someone(document, names):
                dropped += ledger.run("UPDATE pages SET content = NULL WHERE digest = ?", page).rowcount
        return dropped

    def _describe(self, roster: Roster, entities: list[str]) -> list[str]:
        """Forgetting leaves no history, which would tell what went."""
        last = self._ledger.value("SELECT coalesce(max(id), 0) FROM history")
        Entities(roster, Cause()).describe_all(entities)
        self._ledger.run("DELETE FROM history WHERE id > ?", last)
        return entities

    def _finish(self, touched: Iterable[str]) -> None:
        """An IRI may spell what it stood for, so of one that only the forgotten used, a digest alone is kept."""
        ledger = self._ledger
        unused = self._mentioned - set(ledger.column("SELECT own FROM mentions UNION SELECT shared FROM mentions"))
        emptied = {it for it in touched if not ledger.value("SELECT 1 FROM members WHERE entity = ?", it)}
        emptied -= set(ledger.column("SELECT path FROM iris WHERE scope = ? AND redirect NOT NULL", RECORD_SCOPE))
        unused |= {
            it
            for entity in emptied
            for it in ledger.column("SELECT path FROM iris WHERE scope = ?", part_scope(entity))
        }
        gone = {
            it for path in unused | emptied for it in ledger.column(f"{WITH_ABSORBED} SELECT path FROM absorbed", path)
        }
        ledger.run("PRAGMA defer_foreign_keys = ON")
        for path in gone:
            self._forgotten.add("iri", path)
            ledger.run("UPDATE members SET home = NULL WHERE home = ?", path)
            for table, column in (
                ("corrections", "subject"),
                ("history", "entity"),
                ("links", "path"),
                ("iris", "path"),
            ):
                ledger.run(f"DELETE FROM {table} WHERE {column} = ?", path)
        ledger.settings.set_purge_due(True)
