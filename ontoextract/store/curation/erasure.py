"""Removing a source or a person from the ledger for good. The next snapshot then purges the store's files."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from ontoextract.common.text import words
from ontoextract.errors import OntoextractError
from ontoextract.rdf.facts import local, path_of
from ontoextract.rdf.namespaces import WEB
from ontoextract.store.db.codecs import content_digest
from ontoextract.store.db.ledger import Ledger
from ontoextract.store.db.reading_tables import ReadingDetails
from ontoextract.store.entities.descriptions import EntityWriter
from ontoextract.store.entities.grouping import Grouping
from ontoextract.store.entities.history import Cause
from ontoextract.store.entities.members import MemberRepository, correction_graph, correction_record, open_members
from ontoextract.store.forgotten import ForgottenList, ForgottenNames, is_forgotten_person, redact_facts
from ontoextract.store.lookup import find_sources

_MIN_NAME_WORDS = 2


class Eraser:
    """Carries out one request to forget, within the caller's transaction."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._forgotten = ForgottenList(ledger)
        self._mentioned_before = ledger.mentions.own_paths()

    def erase_sources(self, sources: list[int]) -> int:
        """Erase these sources and any others with the same bytes, and return how many that were."""
        ledger = self._ledger
        copies = [copy for source in sources for copy in ledger.sources.with_same_page(source)]
        sources = list(dict.fromkeys([*sources, *copies]))
        pages = {source: ledger.pages.digests_of(ledger.sources.get(source).origin) for source in sources}
        affected = []
        for domain in ledger.domains.references():
            affected += self._erase_readings(domain, sources)
        for source in sources:
            self._erase_source(source, pages[source])
        self._erase_unused_iris(affected)
        ledger.settings.set_purge_due(True)
        return len(sources)

    def erase_person(self, name: str) -> int:
        """Erase everyone of this name, since pages do not tell namesakes apart. Return how many saved pages went."""
        if len(words(name)) < _MIN_NAME_WORDS:
            raise OntoextractError(f"'{name}' is one word, which would be redacted everywhere: give the full name")
        self._forgotten.add_name(name)
        names = self._forgotten.names()
        own_pages = self.erase_sources(list(self._sources_about(names)))
        affected = []
        for reading in self._ledger.readings.ids():
            self._redact_details(reading, names)
            affected += self._redact_claims(reading, names)
        affected += self._redact_corrections(names)
        self._redact_history(names)
        self._erase_withheld(names)
        self._erase_addresses(names)
        self._erase_unused_iris(affected)
        self._ledger.settings.set_purge_due(True)
        return own_pages + self._drop_saved_pages(names)

    def _erase_readings(self, domain: str, sources: list[int]) -> list[str]:
        """Delete a domain's readings of these sources, and return the entities that this affects.

        All are deleted first, so that each entity is merged again only once.
        """
        ledger = self._ledger
        source_of = {reading: source for source in sources for reading in ledger.readings.of_source(source, domain)}
        if not source_of:
            return []
        repository = open_members(ledger, domain)
        grouping = Grouping(repository)
        leaving = [member for reading in source_of for member in ledger.members.of_reading(reading)]
        neighbours, entities = grouping.neighbours(leaving), repository.entities_of(leaving)
        for entity in entities:
            self._erase_old_values(repository, entity, source_of)
            ledger.corrections.clear_pages_said(entity)
        for reading in source_of:
            ledger.journal.add_graph(ledger.readings.get(reading).graph)
            ledger.readings.delete(reading)
        return self._merge_again(repository, [*entities, *grouping.regroup(neighbours)])

    def _erase_old_values(self, repository: MemberRepository, entity: str, source_of: dict[int, int]) -> None:
        """Delete the history in which another page replaced a value that only the erased readings gave.

        `source_of` has the source of each reading that is being erased.
        """
        ledger, erased_sources = self._ledger, set(source_of.values())
        values: set[str] = set()
        for reading in ledger.members.readings_of_entity(entity):
            if reading in source_of:
                values.update(fact.value.value for fact in repository.facts(reading))
                values.update(ledger.history.values_from(source_of[reading]))
        for member in repository.members(entity):
            if member.source not in erased_sources:
                values.difference_update(fact.value.value for fact in member.facts)
        for row_id, old in ledger.history.old_values(entity).items():
            # The history's text for a part starts with its main value, which more may follow.
            if values & {old, old.split(" ")[0], old.split(", ")[0]}:
                ledger.history.delete(row_id)

    def _erase_source(self, source: int, pages: list[str]) -> None:
        ledger = self._ledger
        row = ledger.sources.get(source)
        # The origin of a mail is its place in the mailbox, which another mail may take later.
        identifiers = [*map(content_digest, pages), row.url, None if row.member else row.origin]
        for identifier in filter(None, identifiers):
            self._forgotten.add("source", identifier)
        for correction in ledger.corrections.all():
            if correction.action in ("merge", "split") and self._names_source(correction.said, source, row.given):
                ledger.corrections.set_texts(correction.id, "", correction.note)
        ledger.addresses.erase(row.origin)
        ledger.addresses.erase(row.given)
        ledger.sources.delete(source)
        ledger.pages.delete_unused(pages)

    def _names_source(self, said: str, source: int, given: str) -> bool:
        """Return whether a correction's arguments refer to the source."""
        return given in said or any(source in find_sources(self._ledger, text) for text in (said, *said.split()))

    def _sources_about(self, names: ForgottenNames) -> Iterator[int]:
        """Yield the sources of each record that is a forgotten person, even those that do not give the name."""
        for domain in self._ledger.domains.references():
            repository = open_members(self._ledger, domain)
            for entity in self._ledger.members.entities_of_domain(domain):
                all_members = map(repository.member, self._ledger.members.of_entity(entity))
                subjects = [member for member in all_members if not member.is_listed]
                if any(is_forgotten_person(member.facts, member.node, names, repository.domain) for member in subjects):
                    yield from (member.source for member in subjects if member.source)

    def _redact_details(self, reading: int, names: ForgottenNames) -> None:
        details = self._ledger.readings.details(reading)
        address = None if details.address and names.occur_in(details.address) else details.address
        problems = [replace(problem, message=names.redact(problem.message)) for problem in details.problems]
        location = details.location
        if location:
            location = replace(location, links=tuple(link for link in location.links if not names.occur_in(link)))
        self._ledger.readings.set_details(reading, ReadingDetails(address, problems, location))

    def _redact_claims(self, reading: int, names: ForgottenNames) -> list[str]:
        """Redact a reading's claims, and return the entities that this affects."""
        ledger = self._ledger
        row, facts = ledger.readings.get(reading), ledger.readings.facts(reading)
        repository, graph = open_members(ledger, row.domain), local(row.graph)
        records = tuple(fact.value for fact in facts.get(graph, WEB.describes))
        redacted = redact_facts(facts, (graph, *records), names, repository.domain)
        if list(redacted) == list(facts):
            return []
        ledger.readings.set_facts(reading, redacted)
        own_members = ledger.members.of_reading(reading)
        entities = repository.entities_of(own_members)
        repository.delete([member for member in own_members if not redacted.describes(repository.member(member).node)])
        return self._merge_again(repository, entities)

    def _redact_corrections(self, names: ForgottenNames) -> list[str]:
        """Redact the texts and values of all corrections, and return the entities that this affects."""
        ledger, corrections = self._ledger, self._ledger.corrections
        affected = []
        for row in corrections.all():
            corrections.set_texts(row.id, names.redact(row.said), row.note and names.redact(row.note))
            said = {field: text and names.redact(text) for field, text in row.pages_said.items()}
            corrections.set_pages_said(row.id, said)
            domain = corrections.domain(row.id)
            if not row.subject or not domain:
                continue
            repository, graph, stored = (
                open_members(ledger, domain),
                correction_graph(row.id),
                corrections.facts(row.id),
            )
            for facts, save in ((stored.sets, corrections.set_claims), (stored.removes, corrections.set_removals)):
                redacted = redact_facts(facts, (graph, correction_record(row.id)), names, repository.domain)
                if list(redacted) != list(facts):
                    save(row.id, graph, redacted)
                    ledger.journal.add_graph(path_of(graph))
                    affected += self._merge_again(repository, [ledger.iris.follow(row.subject)])
        return affected

    def _redact_history(self, names: ForgottenNames) -> None:
        history = self._ledger.history
        for row in list(history.select()):
            if names.occur_in(f"{row.values.old} / {row.values.new}"):
                history.delete(row.id)
            elif row.values.quote:
                history.set_quote(row.id, names.redact(row.values.quote))

    def _erase_withheld(self, names: ForgottenNames) -> None:
        for row in self._ledger.withheld.texts():
            if any(names.occur_in(text) for text in (row.value, row.quote, row.message) if text):
                self._ledger.withheld.delete(row.id)

    def _erase_addresses(self, names: ForgottenNames) -> None:
        for row in self._ledger.addresses.texts():
            if names.occur_in(f"{row.url} {row.text}"):
                self._ledger.addresses.erase(row.url)

    def _drop_saved_pages(self, names: ForgottenNames) -> int:
        """Delete the bytes of the pages that hold a name, since bytes cannot be redacted safely. Return how many."""
        dropped = 0
        for version in self._ledger.pages.all_versions():
            document = self._ledger.pages.document(version)
            if document and names.occur_in_document(document):
                self._ledger.pages.drop_content(version.page)
                dropped += 1
        return dropped

    def _merge_again(self, repository: MemberRepository, entities: list[str]) -> list[str]:
        """Merge the entities again and return them. No history is kept, because it would tell what was erased."""
        last_id = self._ledger.history.last_id()
        EntityWriter(repository, Cause()).update_entities(entities)
        self._ledger.history.delete_after(last_id)
        return entities

    def _erase_unused_iris(self, affected: Iterable[str]) -> None:
        """Replace the IRIs that only the erased data used by their digests, since an IRI may spell out a name."""
        ledger = self._ledger
        emptied = {entity for entity in affected if not ledger.members.of_entity(entity)}
        emptied -= set(ledger.iris.redirected_records())
        unused = (self._mentioned_before - ledger.mentions.used_paths()) | emptied
        for entity in emptied:
            unused.update(ledger.iris.parts(entity))
        with_redirects = {path for target in unused for path in ledger.iris.absorbed(target)}
        ledger.defer_foreign_keys()
        for path in with_redirects:
            self._forgotten.add("iri", path)
            ledger.members.clear_home(path)
            ledger.iris.erase(path)
