"""The entry point for curation. It takes what users give, such as IRIs, files and keys, and finds the rows for it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from ontoextract.domain.domain import Domain
from ontoextract.errors import NotFoundError, OntoextractError, SourceError
from ontoextract.identity.record_edits import Assignment, CorrectionError
from ontoextract.rdf.facts import Facts, local
from ontoextract.store.curation.catalog_import import link_catalog
from ontoextract.store.curation.corrector import Corrector, format_assignments
from ontoextract.store.curation.erasure import Eraser
from ontoextract.store.curation.link_import import Linker, read_link_file
from ontoextract.store.curation.marks import add_mark, values_to_mark
from ontoextract.store.curation.outdated_corrections import keep_checked_corrections, outdated_corrections
from ontoextract.store.curation.saved_searches import remove_forgotten_passages
from ontoextract.store.db.codecs import printable_path
from ontoextract.store.db.ledger import Ledger, require_store
from ontoextract.store.entities.members import MemberRepository, open_members
from ontoextract.store.forgotten import ForgottenList
from ontoextract.store.lookup import find_entity, find_sources
from ontoextract.store.reader import open_snapshot
from ontoextract.store.store_domains import remember_domain
from ontoextract.store.writer import open_writer


class Curator:
    """Corrects, links and forgets in a store that is open for writing. A correction's number is returned."""

    def __init__(self, folder: Path, ledger: Ledger) -> None:
        self._folder = folder
        self.ledger = ledger

    def add(self, domain: Domain, given: Sequence[Assignment], note: str | None = None) -> int:
        """Enter a whole record, unless the same command has entered it already."""
        remember_domain(self.ledger, domain)
        if earlier := self.ledger.corrections.entry_in_force(domain.name, format_assignments(given), note):
            return earlier
        return Corrector(MemberRepository(self.ledger, domain), note).add(given)

    def set(self, record: str, given: Sequence[Assignment], note: str | None = None) -> int:
        """Set values of a record."""
        entity, corrector = self._corrector(record, note)
        return self._once("set", entity, format_assignments(given), note, lambda: corrector.set(entity, given))

    def remove(self, record: str, given: Sequence[Assignment], note: str | None = None) -> int:
        """Remove values of a record; or the whole record, if no key is given."""
        entity, corrector = self._corrector(record, note)
        action = "remove" if given else "drop"
        return self._once(action, entity, format_assignments(given), note, lambda: corrector.remove(entity, given))

    def check(self, record: str, given: Sequence[Assignment], note: str | None = None) -> int:
        """Mark values of a record as checked."""
        entity = find_entity(self.ledger, record)
        repository = self._repository(entity)
        marks = values_to_mark(repository, entity, given)

        def mark() -> int:
            number = add_mark(repository, entity, marks, note)
            keep_checked_corrections(repository, entity, number, marks)
            return number

        return self._once("check", entity, format_assignments(marks), note, mark)

    def merge(self, record: str, other: str, note: str | None = None) -> int:
        """Merge another entity, or the records of a source, into an entity."""
        entity, corrector = self._corrector(record, note)
        if sources := find_sources(self.ledger, other):
            return self._once("merge", entity, other, note, lambda: corrector.attach(entity, sources, other))
        path = find_entity(self.ledger, other)
        return self._once("merge", entity, path, note, lambda: corrector.merge(entity, path))

    def split(self, record: str, sources: Sequence[str], note: str | None = None) -> int:
        """Take the records of these sources out of an entity; or split a shared node off in these records."""
        entity, corrector = self._corrector(record, note)
        iri, said = self.ledger.iris.get(entity), " ".join(sources)
        if iri and not iri.is_record:
            records = [path for given in sources for path in self._records_of(given, iri.domain)]
            return self._once("split", entity, said, note, lambda: corrector.split_shared(entity, records, said))
        found = self._require_sources(sources)
        return self._once("split", entity, said, note, lambda: corrector.split(entity, found, said))

    def undo(self, correction: int) -> None:
        domain = self.ledger.corrections.domain(correction)
        if not domain:
            raise NotFoundError(f"there is no correction {correction}: `ontoextract correct list` shows them")
        Corrector(open_members(self.ledger, domain)).undo(correction)

    def link(self, file: Path, domain: str) -> tuple[int | None, list[tuple[str, int] | SourceError]]:
        """Attach a file's identifiers. Return the correction, if any was new, and the outcome of each entry."""
        with open_snapshot(self._folder) as snapshot:
            linker = Linker(open_members(self.ledger, domain), snapshot.graph)
            return linker.link(str(file), read_link_file(file))

    def link_catalog(self, name: str, entries: Sequence[Facts], domain: str) -> tuple[int | None, int, int]:
        """Link a catalogue. Return the correction, if it is new, and how many nodes it lists and has changed."""
        return link_catalog(open_members(self.ledger, domain), name, entries)

    def forget_sources(self, sources: Sequence[str]) -> int:
        """Forget these sources and their copies, and return how many were removed. Some may be forgotten already."""
        forgotten = ForgottenList(self.ledger)
        remaining = [given for given in sources if find_sources(self.ledger, given) or not forgotten.has_request(given)]
        if not remaining:
            return 0
        removed = Eraser(self.ledger).erase_sources(self._require_sources(remaining))
        remove_forgotten_passages(self.ledger)
        return removed

    def forget_person(self, name: str) -> int:
        """Forget everyone of this name, and return how many saved pages were deleted."""
        deleted = Eraser(self.ledger).erase_person(name)
        remove_forgotten_passages(self.ledger)
        return deleted

    def remember_requests(self, targets: Sequence[str]) -> None:
        """Note what `forget` was given, so that the same command can be repeated."""
        for given in targets:
            ForgottenList(self.ledger).add_request(given)

    def person_name(self, given: str) -> str | None:
        """Return the name of the person who has this IRI, or None if it is not a person's."""
        try:
            path = find_entity(self.ledger, given)
        except NotFoundError:
            return None
        facts = self.ledger.entities.facts(path)
        property_ = self._repository(path).domain.identity.rule_for(facts, local(path)).personal_name
        names = facts.get(local(path), property_) if property_ else []
        return names[0].value.value if names else None

    def _once(self, action: str, entity: str, said: str, note: str | None, correct: Callable[[], int]) -> int:
        """Make a correction, unless it repeats the entity's last one to no effect. Then return that one's number.

        A user whose command was killed cannot know whether it was saved, and runs it again.
        """
        ledger = self.ledger
        last = ledger.corrections.last_in_force(entity)
        if not last or (last.action, last.note) != (action, note):
            return correct()
        if said not in (last.said, ledger.iris.follow(last.said)):  # A merge has redirected the path that it names.
            return correct()
        before = self._state(entity)
        with suppress(CorrectionError), ledger.savepoint():
            number = correct()
            if self._state(entity) == before:
                raise CorrectionError("the correction changes nothing")
            return number
        return last.id

    def _state(self, entity: str) -> tuple[object, ...]:
        """Return what a correction can change. Repeating an outdated one renews it."""
        outdated = outdated_corrections(self._repository(entity), entity)
        return self.ledger.history.last_id(), self.ledger.members.of_entity(entity), outdated

    def _records_of(self, given: str, domain: str) -> list[str]:
        """Return the entities that a source describes, or the one entity that is named."""
        members, sources = self.ledger.members, find_sources(self.ledger, given)
        if not sources:
            return [find_entity(self.ledger, given)]
        ids = (member for source in sources for member in members.of_source(source, domain, include_retired=False))
        return list(filter(None, map(members.entity, ids)))

    def _corrector(self, record: str, note: str | None) -> tuple[str, Corrector]:
        entity = find_entity(self.ledger, record)
        return entity, Corrector(self._repository(entity), note)

    def _repository(self, entity: str) -> MemberRepository:
        iri = self.ledger.iris.get(entity)
        assert iri, "find_entity returns only minted paths"
        return open_members(self.ledger, iri.domain)

    def _require_sources(self, arguments: Sequence[str]) -> list[int]:
        sources = []
        for given in arguments:
            found = find_sources(self.ledger, given)
            if not found:
                raise NotFoundError(f"the store has no source '{given}': give its file, its folder or its address")
            sources += found
        return sources


@contextmanager
def open_curator(folder: Path, create: bool = False) -> Iterator[Curator]:
    """Open a store for curation. The block is one transaction, and a snapshot is written after it."""
    if not create:
        require_store(folder)
    with open_writer(folder) as writer, writer.ledger.transaction():
        try:
            yield Curator(folder, writer.ledger)
        except UnicodeEncodeError as error:
            raise OntoextractError(f"'{printable_path(error.object)}' is not UTF-8 text") from None
