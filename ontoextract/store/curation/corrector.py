"""Applying and undoing corrections. They are kept apart from the pages' claims, so that they outlast those."""

import shlex
from collections.abc import Iterable, Sequence

from pyoxigraph import Literal

from ontoextract.claims.masking import mask
from ontoextract.claims.validation import Withheld
from ontoextract.identity.candidate_values import Member, Slot, candidate_values
from ontoextract.identity.merge import MergedEntity
from ontoextract.identity.new_records import NewRecord
from ontoextract.identity.record_edits import Assignment, CorrectionError, RecordEdit, RecordEditor
from ontoextract.rdf.facts import Evidence, Fact, Facts, local, path_of
from ontoextract.rdf.namespaces import PROV, RDF, WEB, XSD
from ontoextract.store.curation.entered_records import delete_entry, save_entry
from ontoextract.store.curation.outdated_corrections import what_pages_say
from ontoextract.store.db.codecs import timestamp
from ontoextract.store.db.curation_tables import PagesSaid
from ontoextract.store.entities import identifier_links
from ontoextract.store.entities.descriptions import EntityWriter
from ontoextract.store.entities.grouping import Grouping
from ontoextract.store.entities.history import Cause
from ontoextract.store.entities.members import MemberRepository, correction_graph, correction_record
from ontoextract.store.entities.redirects import linked_paths

DEFAULT_QUOTE = "Corrected by hand."
"""The evidence for a corrected value, if the user gave no note."""
DEFAULT_ENTRY_QUOTE = "Entered by hand."
_MAX_NAMED = 5


def format_assignments(given: Sequence[Assignment]) -> str:
    """Return keys and values as they are written on the command line."""
    return shlex.join(key if text is None else f"{key}={text}" for key, text in given)


class Corrector:
    """Makes one correction, within the caller's transaction. Its methods return the correction's number.

    A correction from a corrections file may be older than the store. `pages_said` has the pages' values when it was
    made. With `may_be_overtaken`, it is accepted even if it conflicts with values that the pages have changed since.
    """

    def __init__(
        self,
        repository: MemberRepository,
        note: str | None = None,
        pages_said: PagesSaid | None = None,
        *,
        may_be_overtaken: bool = False,
    ) -> None:
        self._repository = repository
        self._ledger = repository.ledger
        self._note = note
        self._pages_said = pages_said or {}
        self._may_be_overtaken = may_be_overtaken

    def add(self, given: Sequence[Assignment], iri: str | None = None) -> int:
        """Enter a whole record, by the keys of its JSON view. It joins the entity that it matches, if there is one.

        `iri` is the path that the record had when it was entered before.
        """
        new = NewRecord(given, self._repository.domain)
        correction = self._add("add", None, format_assignments(given))
        entity, regrouped = save_entry(self._repository, correction, new, self._evidence(DEFAULT_ENTRY_QUOTE), iri)
        if not entity:
            raise CorrectionError("the new record fits several records equally well: give more of its values")
        self._ledger.corrections.set_subject(correction, entity)
        merged = self._require_record(entity)
        self._save_edit(correction, new.editor, new.edit, self._evidence(DEFAULT_ENTRY_QUOTE))
        self._merge_and_validate([correction], entity, merged)
        self._merge_again(correction, regrouped)
        return correction

    def set(self, entity: str, given: Sequence[Assignment]) -> int:
        """Set values of a record, by the keys of its JSON view."""
        return self.set_together(entity, [given])[0]

    def set_together(self, entity: str, groups: Sequence[Sequence[Assignment]]) -> list[int]:
        """Make a correction for each group of values, and validate only the record that they give together."""
        if not groups:
            return []
        merged, domain = self._require_record(entity), self._repository.domain
        editor = RecordEditor(local(entity), merged, domain)
        corrections, slots = [], list[Slot]()
        for given in groups:
            edit = editor.set_values(given)
            alone = Member(local(entity), editor.to_facts(local(entity), edit.sets, None))
            parts = [candidate.slot for candidate in candidate_values(alone, domain) if candidate.rule]
            if any(slot in slots for slot in parts):
                raise CorrectionError("this value is corrected twice: give all its fields in one place")
            slots += parts
            corrections.append(self._add("set", entity, format_assignments(given)))
            self._save_edit(corrections[-1], editor, edit, self._evidence(DEFAULT_QUOTE))
        self._merge_and_validate(corrections, entity, merged)
        return corrections

    def remove(self, entity: str, given: Sequence[Assignment]) -> int:
        """Remove values of a record; or the whole record, if no key is given."""
        merged = self._require_record(entity)
        if not given:
            correction = self._add("drop", entity, "")
            self._merge_again(correction, [entity])
            return correction
        editor = RecordEditor(local(entity), merged, self._repository.domain)
        edit = editor.remove_values(given)
        correction = self._add("remove", entity, format_assignments(given))
        self._save_edit(correction, editor, edit, self._evidence(DEFAULT_QUOTE))
        self._merge_and_validate([correction], entity, merged)
        return correction

    def merge(self, entity: str, other: str) -> int:
        """Merge two records, or two shared nodes, of the same class."""
        if entity == other:
            raise CorrectionError(f"both are {entity} already")
        if self._class_of(entity, "merged") != self._class_of(other, "merged"):
            raise CorrectionError(f"{entity} and {other} cannot be merged: they are not of one class")
        correction = self._add("merge", entity, other)
        if self._is_record(entity):
            self._pin(correction, [[*self._ledger.members.of_entity(entity), *self._ledger.members.of_entity(other)]])
            return correction
        for path in (entity, other):
            self._ledger.links.add(path, f"merge {correction}", None, correction)
        if contradiction := identifier_links.find_contradiction(self._ledger, entity):
            raise CorrectionError(contradiction)
        identifier_links.apply_links(self._repository, [entity], Cause(correction=correction))
        return correction

    def attach(self, entity: str, sources: list[int], said: str) -> int:
        """Add the records of these sources to the entity. `said` is how the user named the sources."""
        self._require_record(entity)
        joining = self._members_of(sources, include_retired=False)
        if not joining:
            raise CorrectionError(f"{said} gave no record, so there is nothing to merge")
        correction = self._add("merge", entity, said)
        self._pin(correction, [[*self._ledger.members.of_entity(entity), *joining]])
        return correction

    def split(self, entity: str, sources: list[int], said: str) -> int:
        """Take the records of these sources out of the entity. `said` is how the user named the sources."""
        self._require_record(entity)
        chosen = set(self._members_of(sources, include_retired=True))
        members = self._ledger.members.of_entity(entity)
        staying = [member for member in members if member not in chosen]
        leaving = [member for member in members if member in chosen]
        if not leaving:
            raise CorrectionError(f"{entity} does not come from {said}: name one of its sources")
        if not staying:
            raise CorrectionError(f"{entity} comes only from {said}, so there is nothing to split it from")
        correction = self._add("split", entity, said)
        self._pin(correction, [staying, leaving])
        return correction

    def split_shared(self, path: str, entities: list[str], said: str) -> int:
        """Give these entities a new node in place of one that they share with others. `said` is how they were named."""
        self._class_of(path, "split")
        mentioning = self._ledger.mentions.entities(path)
        leaving = [entity for entity in mentioning if entity in entities]
        if not leaving:
            raise CorrectionError(f"{said} does not mention {path}: name one of {', '.join(mentioning[:_MAX_NAMED])}")
        if leaving == mentioning:
            raise CorrectionError(f"no other record mentions {path}, so there is nothing to split it from")
        correction = self._add("split", path, said)
        for entity in leaving:
            self._ledger.splits.add(correction, entity, path)
        self._merge_again(correction, leaving)
        return correction

    def undo(self, correction: int) -> None:
        ledger = self._ledger
        row = ledger.corrections.get(correction)
        if row.undone:
            raise CorrectionError(f"correction {correction} is undone already")
        pinned = ledger.pins.members(correction)
        affected = [*map(ledger.iris.follow, ledger.splits.entities(correction))]
        linked = linked_paths(ledger, ledger.links.paths_of_correction(correction))
        linked += ledger.catalog.nodes_in_blocks(correction)
        ledger.corrections.undo(correction)
        if ledger.registers.delete(correction):
            ledger.spellings.clear_matches()
        ledger.journal.add_graph(path_of(correction_graph(correction)))
        identifier_links.apply_links(self._repository, linked, Cause(correction=correction))
        corrected = [ledger.iris.follow(row.subject)] if row.subject and self._is_record(row.subject) else []
        affected += delete_entry(self._repository, correction)
        self._merge_again(correction, [*Grouping(self._repository).regroup(pinned), *corrected, *affected])

    def _evidence(self, default_quote: str) -> Evidence:
        return Evidence(mask(self._note or default_quote), 0, 0, WEB.byHand, 1.0)

    def _add(self, action: str, subject: str | None, said: str) -> int:
        return self._ledger.corrections.add(action, self._repository.domain.name, subject, said, self._note)

    def _save_edit(self, correction: int, editor: RecordEditor, edit: RecordEdit, evidence: Evidence) -> None:
        """Store an edit as the correction's claims."""
        graph, record = correction_graph(correction), correction_record(correction)
        if edit.removes:
            self._ledger.corrections.set_removals(correction, graph, editor.to_facts(record, edit.removes, None))
        if edit.sets:
            to_the_second = timestamp()[:19] + "+00:00"
            facts = [
                Fact(graph, RDF.type, WEB.Correction),
                Fact(graph, PROV.generatedAtTime, Literal(to_the_second, datatype=XSD.dateTime)),
                Fact(graph, WEB.describes, record),
                *editor.to_facts(record, edit.sets, evidence),
            ]
            self._ledger.corrections.set_claims(correction, graph, Facts(facts))
            self._ledger.journal.add_graph(path_of(graph))

    def _merge_and_validate(self, corrections: list[int], entity: str, before: MergedEntity) -> None:
        """Merge the entity with new corrections. Raise if they cause a new violation of the shapes."""
        all_withheld, is_overtaken = self._merge_again(corrections[-1], [entity]), False
        for correction in corrections:
            now = what_pages_say(self._repository, entity, correction)
            then = {field: self._pages_said.get(field, text) for field, text in now.items()}
            self._ledger.corrections.set_pages_said(correction, then)
            is_overtaken |= then != now
        old_violations = {withheld.key for withheld in before.withheld}
        for withheld in all_withheld:
            if withheld.key not in old_violations and not (is_overtaken and self._may_be_overtaken):
                raise CorrectionError.from_violation(withheld)

    def _pin(self, correction: int, sides: list[list[int]]) -> None:
        """Keep the members of each side together and the sides apart, and regroup them."""
        for side, members in enumerate(sides):
            for member in set(members):
                self._ledger.pins.add(correction, member, side)
        pinned = [member for members in sides for member in members]
        self._merge_again(correction, Grouping(self._repository).regroup(pinned))

    def _merge_again(self, correction: int, entities: Iterable[str]) -> list[Withheld]:
        """Merge the entities again, and return what validation withheld."""
        return EntityWriter(self._repository, Cause(correction=correction)).update_entities(entities)

    def _require_record(self, entity: str) -> MergedEntity:
        """Return the merged record, or raise if the path is not that of a record in the graph."""
        if not self._is_record(entity):
            raise CorrectionError(f"{entity} is not a record: correct the record that it belongs to")
        merged = self._repository.merged(entity)
        if not merged.slots:
            raise CorrectionError(f"{entity} is no longer in the graph")
        return merged

    def _is_record(self, path: str) -> bool:
        iri = self._ledger.iris.get(path)
        return iri is not None and iri.is_record

    def _class_of(self, path: str, purpose: str) -> object:
        facts = self._ledger.entities.facts(path)
        if not facts:
            raise CorrectionError(f"{path} cannot be {purpose}: it is a part of a record, or no longer in the graph")
        return self._repository.domain.identity.rule_for(facts, local(path)).class_

    def _members_of(self, sources: list[int], *, include_retired: bool) -> list[int]:
        members = []
        for source in sources:
            members += self._ledger.members.of_source(
                source, self._repository.domain.name, include_retired=include_retired
            )
        return members
