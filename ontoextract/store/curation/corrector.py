"""What people say of the graph. It is kept apart from the pages' claims, so it outlasts them and can be undone."""

import shlex
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from pyoxigraph import Literal

from ontoextract.claims.masking import mask
from ontoextract.identity.edits import CorrectionError, Edit, Editor, Given
from ontoextract.identity.merge import Merged
from ontoextract.rdf.facts import Evidence, Fact, Facts, local, path_of
from ontoextract.rdf.namespaces import PROV, RDF, WEB, XSD
from ontoextract.store.db.codecs import timestamp
from ontoextract.store.db.entity_tables import RECORD_SCOPE
from ontoextract.store.db.ledger import Ledger
from ontoextract.store.entities import links
from ontoextract.store.entities.descriptions import Entities
from ontoextract.store.entities.grouping import Grouping
from ontoextract.store.entities.history import Cause
from ontoextract.store.entities.roster import Roster, correction_graph, correction_record
from ontoextract.store.ingest.readings import pack_facts, unpack_facts

NO_NOTE = "Corrected by hand."


@dataclass(frozen=True)
class Correction:
    id: int
    made: str
    action: str
    subject: str | None
    said: str
    note: str | None
    undone: str | None


def list_corrections(ledger: Ledger) -> list[Correction]:
    rows = ledger.run("SELECT id, made, action, subject, said, note, undone FROM corrections ORDER BY id")
    return [Correction(*row) for row in rows]


class Corrector:
    """Serves one correction, within one transaction. Each verb returns the correction's number."""

    def __init__(self, roster: Roster, note: str | None = None) -> None:
        self._roster = roster
        self._ledger = roster.ledger
        self._note = note

    def set(self, entity: str, given: Sequence[Given]) -> int:
        merged = self._published(entity)
        editor = Editor(local(entity), merged, self._roster.domain)
        return self._edit("set", entity, given, merged, editor, editor.setting(given))

    def remove(self, entity: str, given: Sequence[Given]) -> int:
        """With no key, the whole record."""
        merged = self._published(entity)
        if not given:
            correction = self.record("drop", entity, "")
            self._describe(correction, [entity])
            return correction
        editor = Editor(local(entity), merged, self._roster.domain)
        return self._edit("remove", entity, given, merged, editor, editor.removing(given))

    def merge(self, entity: str, other: str) -> int:
        if entity == other:
            raise CorrectionError(f"both are {entity} already")
        if self._classes(entity) != self._classes(other):
            raise CorrectionError(f"{entity} and {other} are not of one class")
        correction = self.record("merge", entity, other)
        if self._is_record(entity):
            self._pin(correction, [[*self._roster.ids(entity), *self._roster.ids(other)]])
            return correction
        for path in (entity, other):
            self._ledger.insert("links", path=path, identifier=f"merge {correction}", correction=correction)
        if contradiction := links.contradiction(self._ledger, entity):
            raise CorrectionError(contradiction)
        links.rejoin(self._roster, [entity], Cause(correction=correction))
        return correction

    def attach(self, entity: str, sources: list[int], said: str) -> int:
        """Make these pages' records part of the entity."""
        self._published(entity)
        joining = [row for source in sources for row in self._records_of(source, "retired IS NULL")]
        if not joining:
            raise CorrectionError(f"{said} gave no record")
        correction = self.record("merge", entity, said)
        self._pin(correction, [[*self._roster.ids(entity), *joining]])
        return correction

    def split(self, entity: str, sources: list[int], said: str) -> int:
        """Take these pages' records out of the entity."""
        self._published(entity)
        theirs = {row for source in sources for row in self._records_of(source)}
        members = self._roster.ids(entity)
        staying, leaving = [row for row in members if row not in theirs], [row for row in members if row in theirs]
        if not staying or not leaving:
            raise CorrectionError(f"{entity} comes {'only' if leaving else 'not at all'} from {said}")
        correction = self.record("split", entity, said)
        self._pin(correction, [staying, leaving])
        return correction

    def undo(self, correction: int) -> None:
        ledger = self._ledger
        subject, undone = ledger.run("SELECT subject, undone FROM corrections WHERE id = ?", correction).fetchone()
        if undone:
            raise CorrectionError(f"correction {correction} is undone already")
        pinned = ledger.column("SELECT member FROM pins WHERE correction = ?", correction)
        linked = links.joined_with(ledger, ledger.column("SELECT path FROM links WHERE correction = ?", correction))
        ledger.update("corrections", correction, undone=timestamp())
        for table in ("pins", "links"):
            ledger.run(f"DELETE FROM {table} WHERE correction = ?", correction)
        ledger.insert("journal", graph=path_of(correction_graph(correction)))
        links.rejoin(self._roster, linked, Cause(correction=correction))
        corrected = [ledger.iris.follow(subject)] if subject and self._is_record(subject) else []
        self._describe(correction, [*Grouping(self._roster).regroup(pinned), *corrected])

    def record(self, action: str, subject: str | None, said: str) -> int:
        values = {
            "action": action,
            "domain": self._roster.domain_name,
            "subject": subject,
            "said": said,
            "note": self._note,
        }
        return self._ledger.insert("corrections", made=timestamp(), **values)

    def _edit(
        self, action: str, entity: str, given: Sequence[Given], before: Merged, editor: Editor, edit: Edit
    ) -> int:
        said = shlex.join(key if text is None else f"{key}={text}" for key, text in given)
        correction = self.record(action, entity, said)
        graph, record = correction_graph(correction), correction_record(correction)
        if edit.removes:
            removes = pack_facts(graph, editor.claims(record, edit.removes, None))
            self._ledger.update("corrections", correction, removes=removes)
        if edit.sets:
            evidence = Evidence(mask(self._note or NO_NOTE), 0, 0, WEB.byHand, 1.0)
            about = [
                Fact(graph, RDF.type, WEB.Correction),
                Fact(graph, PROV.generatedAtTime, Literal(timestamp()[:19] + "+00:00", datatype=XSD.dateTime)),
                Fact(graph, WEB.describes, record),
            ]
            claims = pack_facts(graph, Facts([*about, *editor.claims(record, edit.sets, evidence)]))
            self._ledger.update("corrections", correction, claims=claims)
            self._ledger.insert("journal", graph=path_of(graph))
        known = {withheld.message for withheld in before.withheld}
        if refused := [message for message in self._describe(correction, [entity]) if message not in known]:
            raise CorrectionError(f"nothing is changed, for SHACL would then have {refused[0]}")
        return correction

    def _pin(self, correction: int, sides: list[list[int]]) -> None:
        for side, members in enumerate(sides):
            for member in set(members):
                self._ledger.insert("pins", correction=correction, member=member, side=side)
        self._describe(correction, Grouping(self._roster).regroup(member for side in sides for member in side))

    def _describe(self, correction: int, entities: Iterable[str]) -> list[str]:
        return Entities(self._roster, Cause(correction=correction)).describe_all(entities)

    def _published(self, entity: str) -> Merged:
        if not self._is_record(entity):
            raise CorrectionError(f"{entity} is no record: correct the record that has it")
        if not (merged := self._roster.merged(entity)).slots:
            raise CorrectionError(f"{entity} is no longer in the graph")
        return merged

    def _is_record(self, path: str) -> bool:
        return bool(self._ledger.value("SELECT scope = ? FROM iris WHERE path = ?", RECORD_SCOPE, path))

    def _classes(self, path: str) -> object:
        facts = unpack_facts(self._ledger.value("SELECT description FROM entities WHERE path = ?", path))
        if not facts:
            raise CorrectionError(f"{path} cannot be merged: it is a part of a record, or no longer in the graph")
        return self._roster.domain.identity.rule_for(facts, local(path)).class_

    def _records_of(self, source: int, condition: str = "1") -> list[int]:
        return self._ledger.column(
            f"""SELECT members.id FROM members JOIN readings ON readings.id = reading
                WHERE source = ? AND domain = ? AND {condition}""",
            *(source, self._roster.domain_name),
        )
