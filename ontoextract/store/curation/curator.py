"""What the keeper of a store asks of it, in the words that they use: IRIs, files and keys."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from ontoextract.errors import NotFoundError, OntoextractError, SourceError
from ontoextract.identity.edits import Given
from ontoextract.rdf.facts import local
from ontoextract.store.curation.corrector import Corrector
from ontoextract.store.curation.erasure import Forgetting
from ontoextract.store.curation.link_import import Linker, read_entries
from ontoextract.store.curation.saved_searches import strike_forgotten
from ontoextract.store.db.ledger import Ledger, require_store
from ontoextract.store.entities.roster import Roster, roster_of
from ontoextract.store.ingest.readings import unpack_facts
from ontoextract.store.lookup import find_entity, find_sources
from ontoextract.store.reader import open_snapshot
from ontoextract.store.saved_pages import printable_path
from ontoextract.store.writer import open_writer


@contextmanager
def curating(folder: Path) -> Iterator["Curator"]:
    """All that is asked is done and published, or none of it."""
    require_store(folder)
    with open_writer(folder) as writer, writer.ledger.transaction():
        try:
            yield Curator(folder, writer.ledger)
        except UnicodeEncodeError as error:
            raise OntoextractError(f"'{printable_path(error.object)}' is not UTF-8 text") from None


class Curator:
    """The verbs that correct return the correction's number."""

    def __init__(self, folder: Path, ledger: Ledger) -> None:
        self._folder = folder
        self.ledger = ledger

    def set(self, record: str, given: Sequence[Given], note: str | None = None) -> int:
        entity, corrector = self._corrector(record, note)
        return corrector.set(entity, given)

    def remove(self, record: str, given: Sequence[Given], note: str | None = None) -> int:
        entity, corrector = self._corrector(record, note)
        return corrector.remove(entity, given)

    def merge(self, record: str, other: str, note: str | None = None) -> int:
        """The other is an entity, or a source."""
        entity, corrector = self._corrector(record, note)
        if sources := find_sources(self.ledger, other):
            return corrector.attach(entity, sources, other)
        return corrector.merge(entity, find_entity(self.ledger, other))

    def split(self, record: str, sources: Sequence[str], note: str | None = None) -> int:
        entity, corrector = self._corrector(record, note)
        return corrector.split(entity, [row for given in sources for row in self._sources(given)], " ".join(sources))

    def undo(self, correction: int) -> None:
        domain = self.ledger.value("SELECT domain FROM corrections WHERE id = ?", correction)
        if not domain:
            raise NotFoundError(f"there is no correction {correction}: `ontoextract correct list` shows them")
        Corrector(roster_of(self.ledger, domain)).undo(correction)

    def link(self, file: Path, domain: str) -> tuple[int | None, list[tuple[str, int] | SourceError]]:
        """The correction, if anything was new, and what became of each entry."""
        with open_snapshot(self._folder) as snapshot:
            linker = Linker(roster_of(self.ledger, domain), snapshot.graph)
            outcomes = list(linker.link(str(file), read_entries(file)))
        return linker.correction, outcomes

    def forget_sources(self, sources: Sequence[str]) -> int:
        removed = self._forgetting().sources([row for given in sources for row in self._sources(given)])
        strike_forgotten(self.ledger)
        return removed

    def forget_person(self, name: str) -> int:
        dropped = self._forgetting().person(name)
        strike_forgotten(self.ledger)
        return dropped

    def person_at(self, given: str) -> str | None:
        """The name of the person whose IRI this is."""
        try:
            path = find_entity(self.ledger, given)
        except NotFoundError:
            return None
        facts = unpack_facts(self.ledger.value("SELECT description FROM entities WHERE path = ?", path))
        property_ = self._roster(path).domain.identity.rule_for(facts, local(path)).personal_name
        return next((fact.value.value for fact in facts.get(local(path), property_)), None) if property_ else None

    def _corrector(self, record: str, note: str | None) -> tuple[str, Corrector]:
        entity = find_entity(self.ledger, record)
        return entity, Corrector(self._roster(entity), note)

    def _roster(self, entity: str) -> Roster:
        return roster_of(self.ledger, self.ledger.value("SELECT domain FROM iris WHERE path = ?", entity))

    def _forgetting(self) -> Forgetting:
        return Forgetting(self.ledger, lambda domain: roster_of(self.ledger, domain))

    def _sources(self, given: str) -> list[int]:
        if not (found := find_sources(self.ledger, given)):
            hint = "unless it is forgotten already, give its file, its folder or its address"
            raise NotFoundError(f"the store has no source '{given}': {hint}")
        return found
