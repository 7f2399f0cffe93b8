"""`ReviewedRecord`: one merged record, with the methods that make remarks about its values."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from pyoxigraph import NamedNode

from ontoextract.claims.record_views import json_value
from ontoextract.domain.graph.views import ViewField
from ontoextract.identity.candidate_values import CandidateValue, Slot
from ontoextract.identity.merge import merge_members
from ontoextract.rdf.facts import Facts, local, path_of
from ontoextract.rdf.namespaces import RDF, REC
from ontoextract.store.curation.review_queue.remarks import Concern, ReviewRemark, SourcedValue
from ontoextract.store.entities.checked_values import CheckedValues
from ontoextract.store.entities.members import MemberRepository
from ontoextract.store.lookup import source_name

_Path = tuple[NamedNode, ...]


class ReviewedRecord:
    """A record, merged again from its members."""

    def __init__(self, repository: MemberRepository, path: str) -> None:
        self.repository = repository
        self.ledger = repository.ledger
        self.domain = repository.domain
        self.path = path
        self.node = local(path)
        self.members = repository.members(path)
        self.merged = merge_members(self.node, self.members, self.domain)
        self.classes = self.merged.facts.classes(self.node)
        self.rule = self.domain.review.for_classes(self.classes)
        self._checked = CheckedValues(self.ledger, path, self.merged, self.domain)

    def is_settled(self, slot: Slot) -> bool:
        """Return whether a person has corrected or checked the slot's value."""
        return slot in self._checked.slots or bool(self.merged.slots[slot][0].member.correction)

    def is_corrected(self, property_: NamedNode) -> bool:
        """Return whether a correction has set or removed any value of the property."""
        return any(
            member.facts.get(member.node, property_) or any(slot.property == property_ for slot in member.removals)
            for member in self.members
            if member.correction
        )

    def rivals(self, slot: Slot) -> list[CandidateValue]:
        """Return the candidates that contradict the slot's winner, best first."""
        winner, *others = self.merged.slots[slot]
        return [other for other in others if other.contradicts(winner)]

    def remark(self, concern: Concern, slot: Slot, message: str | None = None, kind: str | None = None) -> ReviewRemark:
        """Return a remark about the value in a slot."""
        winner = self.merged.slots[slot][0]
        return ReviewRemark(
            concern,
            self.path,
            self.merged.field_name(winner, self.domain),
            self.statement(winner),
            tuple(map(self.statement, self.rivals(slot))),
            message,
            slot=slot,
            probability=self.merged.confidence(slot),
            kind=kind,
            key=self._main_key(winner),
            item=self._item(winner),
        )

    def statement(self, candidate: CandidateValue) -> SourcedValue:
        """Return a candidate with its evidence."""
        member = candidate.member
        statement = SourcedValue(
            value=candidate.text(self.domain),
            source=source_name(self.ledger, member.source, member.correction),
            assignments=self._assignments(candidate),
        )
        if not (evidence := candidate.evidence):
            return statement
        statement = replace(statement, quote=evidence.quote, confidence=evidence.confidence)
        if member.correction:
            return statement
        graph = path_of(evidence.graph or member.node).partition("#")[0]
        return replace(statement, start=evidence.start, end=evidence.end, graph=graph)

    def key_of(self, property_: NamedNode) -> str | None:
        """Return the first key of the JSON record that shows a property."""
        return next((field.key for field in self.domain.views.fields(self.classes) if field.path[0] == property_), None)

    @cached_property
    def paths_by_key(self) -> dict[str, _Path]:
        """The path from the record to each plain value that it can have, by the value's dotted key."""
        return dict(_leaves(self.domain.views.fields(self.classes)))

    def _assignments(self, candidate: CandidateValue) -> dict[str, str]:
        if candidate.slot.property == RDF.type:
            return {"type": candidate.text(self.domain)}
        facts, assignments = Facts(candidate.facts), {}
        for key, path in self.paths_by_key.items():
            is_computed = self.domain.shapes.triples.text(path[-1], REC.computedBy)
            if not is_computed and (found := facts.follow(candidate.member.node, path)):
                value = json_value(found[0].value, self.domain.ontology)
                assignments[key] = str(value).lower() if isinstance(value, bool) else str(value)
        return assignments

    def _main_key(self, winner: CandidateValue) -> str | None:
        property_ = winner.slot.property
        if property_ == RDF.type:
            return "type"
        start = (property_, winner.rule.main_value) if winner.rule and winner.rule.main_value else (property_,)
        return next((key for key, path in self.paths_by_key.items() if path[: len(start)] == start), None)

    def _item(self, winner: CandidateValue) -> dict[str, str] | None:
        if not winner.slot.key:
            return None
        assignments = self._assignments(winner)
        if not winner.rule or not winner.rule.keys:
            return assignments
        paths = {(winner.slot.property, *comparator.path) for comparator in winner.rule.keys[0]}
        return {key: value for key, value in assignments.items() if self.paths_by_key[key] in paths}


def _leaves(fields: tuple[ViewField, ...], prefix: str = "", start: _Path = ()) -> Iterator[tuple[str, _Path]]:
    """Yield the dotted key and the whole path of each field that holds plain values."""
    for field in fields:
        if field.fields:
            yield from _leaves(field.fields, f"{prefix}{field.key}.", start + field.path)
        else:
            yield prefix + field.key, start + field.path
