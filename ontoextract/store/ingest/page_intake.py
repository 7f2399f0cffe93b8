"""Storing one page's claims in the ledger, and noting in the backlog which entities they affect."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime

from pyoxigraph import NamedNode

from ontoextract.claims.claims import Claims, graph_name, origin_of
from ontoextract.claims.provenance import move_to_graph
from ontoextract.extraction.script_needs import ScriptNeed
from ontoextract.rdf.facts import local, path_of
from ontoextract.rdf.namespaces import PROV
from ontoextract.sources.document import Document
from ontoextract.store.db.codecs import timestamp
from ontoextract.store.db.member_tables import BacklogRow
from ontoextract.store.db.reading_tables import ReadingRow
from ontoextract.store.db.source_tables import PageVersion
from ontoextract.store.entities.grouping import Grouping
from ontoextract.store.entities.members import MemberRepository
from ontoextract.store.ingest.source_state import Outcome, extraction_fingerprint, save_source


class PageIntake:
    """Stores one page, within the caller's transaction."""

    def __init__(self, repository: MemberRepository) -> None:
        self._repository = repository
        self._ledger = repository.ledger
        self._fingerprint = extraction_fingerprint(repository.domain)

    def store_page(self, document: Document, claims: Claims, keep_content: bool) -> Outcome:
        """Store a source's latest bytes and their claims, in place of what the source said before."""
        old_pages = self._ledger.pages.digests_of(origin_of(document))
        version = save_source(self._ledger, document, keep_content)
        self._ledger.sources.set_script_need(version, claims.script_need)
        outcome = self._store_version(version, claims)
        self._ledger.pages.delete_unused(old_pages)
        return outcome

    def replace_claims(self, reading_id: int, claims: Claims) -> Outcome:
        """Replace a reading's claims by those from a new extraction of the same bytes."""
        reading = self._ledger.readings.get(reading_id)
        claims = self._with_graph_and_time_of(reading, claims)
        self._ledger.sources.set_script_need(PageVersion(reading.source, reading.page), claims.script_need)

        def save() -> int:
            self._ledger.readings.replace_claims(reading.id, claims, self._fingerprint)
            return reading.id

        self._save_reading(reading.source, reading.id, claims, save, is_new_text=False)
        return "changed"

    def _store_version(self, version: PageVersion, claims: Claims) -> Outcome:
        readings, now = self._ledger.readings, timestamp()
        reading = readings.current(version.source, claims.domain)
        if reading is None:
            self._add_reading(version, claims, now)
            return "new"
        if reading.page == version.page:
            readings.set_passed_over(reading.id, None)
            return self.replace_claims(reading.id, claims)
        old_members = self._ledger.members.of_reading(reading.id)
        if (old_members and not claims.records) or self._lacks_what_was_rendered(version, claims, reading):
            readings.set_passed_over(reading.id, version.page)
            return "passed over"
        if old_members and self._repository.has_changed_subject(old_members[0], claims):
            self._retire(reading, now)
            self._add_reading(version, claims, now, retired=old_members)
            return "changed"

        def save() -> int:
            readings.replace_page(reading.id, version.page, claims, self._fingerprint, now)
            return reading.id

        self._save_reading(version.source, reading.id, claims, save)
        return "changed"

    def _lacks_what_was_rendered(self, version: PageVersion, claims: Claims, reading: ReadingRow) -> bool:
        """Return whether the new page is only the shell of the one that the reading had from a browser."""
        pages = self._ledger.pages
        if claims.script_need not in (ScriptNeed.PAGE, ScriptNeed.DATES) or not pages.is_rendered(reading.page):
            return False
        known_lacks = {problem.message for problem in self._ledger.readings.details(reading.id).problems}
        return not pages.is_rendered(version.page) or claims.script_need.message(is_rendered=True) not in known_lacks

    def _add_reading(self, version: PageVersion, claims: Claims, now: str, retired: Sequence[int] = ()) -> None:
        def save() -> int:
            return self._ledger.readings.add(version, claims, self._fingerprint, now, is_successor=bool(retired))

        self._save_reading(version.source, None, claims, save, retired=retired)

    def _save_reading(
        self,
        source: int,
        old_reading: int | None,
        claims: Claims,
        save: Callable[[], int],
        *,
        is_new_text: bool = True,
        retired: Sequence[int] = (),
    ) -> None:
        """Write a reading through `save`, which returns its id; then update its members, and add them to the backlog.

        `retired` are the members of the source's previous reading, if the page has turned to another subject.
        """
        ledger, repository, grouping = self._ledger, self._repository, Grouping(self._repository)
        # The old members' neighbours and entities can be found only before the reading changes.
        old_members = {member: repository.member(member) for member in ledger.members.of_reading(old_reading)}
        neighbours = grouping.neighbours([*old_members, *retired])
        old_entities = repository.entities_of([*old_members, *retired])

        reading = save()
        ledger.journal.add_graph(path_of(claims.graph))
        ledger.withheld.replace_for_reading(reading, claims.withheld)
        new_members = repository.save_records(reading, claims, old_members, is_new_text)

        work = BacklogRow(source, [*new_members, *retired, *neighbours], old_entities)
        if work.members or work.entities:
            ledger.backlog.add(claims.domain, work)

    def _retire(self, reading: ReadingRow, when: str) -> None:
        """Move a reading's claims to a graph of their own, since the source's graph goes to what it says now."""
        ledger = self._ledger
        new_graph = graph_name(f"{reading.graph} {when}", reading.domain)
        facts = move_to_graph(ledger.readings.facts(reading.id), local(reading.graph), new_graph)
        ledger.journal.add_graph(reading.graph)
        ledger.readings.retire(reading, path_of(new_graph), when)
        ledger.readings.set_facts(reading.id, facts)
        self._repository.clear_cache()

    def _with_graph_and_time_of(self, reading: ReadingRow, claims: Claims) -> Claims:
        """Return claims from a saved page with the graph name and retrieval time of the reading they replace."""
        graph = local(reading.graph)
        records = tuple(NamedNode(record.value.replace(claims.graph.value, graph.value)) for record in claims.records)
        times = self._ledger.readings.facts(reading.id).get(graph, PROV.generatedAtTime)
        retrieved = datetime.fromisoformat(times[0].value.value if times else reading.dated)
        facts = move_to_graph(claims.facts, claims.graph, graph)
        return replace(claims, graph=graph, records=records, facts=facts, retrieved=retrieved)
