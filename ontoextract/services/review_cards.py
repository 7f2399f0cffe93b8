"""The review queue as the browser shows it: each value with its quote in context, and the decisions that it allows."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ontoextract.common.text import Span
from ontoextract.identity.candidate_values import CandidateValue, Slot
from ontoextract.identity.record_edits import Assignment
from ontoextract.rdf.facts import path_of
from ontoextract.services.review import ReviewEntry
from ontoextract.services.review_decisions import Decision
from ontoextract.store.curation.slot_assignments import SlotAssignments
from ontoextract.store.db.ledger import Ledger
from ontoextract.store.entities.checked_values import KeyedRecord
from ontoextract.store.entities.members import open_members
from ontoextract.store.lookup import source_name
from ontoextract.store.reader import open_ledger


@dataclass(frozen=True)
class CardChoice:
    """A value with its evidence. Each part is None where it does not apply."""

    value: str | None
    quote: str | None
    source: str | None
    confidence: float | None = None
    url: str | None = None
    before: str = ""
    after: str = ""
    pages: int = 1
    """How many pages give the value."""
    decision: Decision | None = None
    """What confirms the present value, or sets a rival."""


@dataclass(frozen=True)
class CardInput:
    """A text that a person may type."""

    key: str
    label: str
    value: str = ""


@dataclass(frozen=True)
class ReviewCard:
    """One entry of the queue."""

    concern: str
    record: str | None
    field: str | None
    message: str | None
    title: str | None = None
    choices: Sequence[CardChoice] = ()
    """The present value, and then its rivals."""
    form: Decision | None = None
    """The decision that the `inputs` complete."""
    inputs: Sequence[CardInput] = ()
    remove: Decision | None = None
    merge: Decision | None = None


def review_cards(store: Path, entries: Sequence[ReviewEntry]) -> list[ReviewCard]:
    """Return a card for each entry, in the same order."""
    positions_by_record = defaultdict(list)
    for position, entry in enumerate(entries):
        positions_by_record[entry.path].append(position)
    cards = [_plain_card(entry) for entry in entries]
    with open_ledger(store) as ledger:
        for path, positions in positions_by_record.items():
            if path and (iri := ledger.iris.get(path)):
                builder = _RecordCards(ledger, iri.domain, path)
                for position in positions:
                    cards[position] = builder.complete(cards[position], entries[position])
    return cards


def _plain_card(entry: ReviewEntry) -> ReviewCard:
    """Return the card for an entry, as far as it needs no look at the record."""
    choice = CardChoice(entry.value, entry.quote, entry.source, entry.confidence, url=entry.source)
    choices = [choice] if entry.value or entry.quote or entry.source else []
    card = ReviewCard(entry.concern, entry.path, entry.field, entry.message, choices=choices)
    if entry.concern == "unattached" and entry.source:
        return replace(card, form=Decision("merge", other=entry.source), inputs=[CardInput("record", "record")])
    return card


class _RecordCards:
    """Completes the cards of one record, which it merges once."""

    def __init__(self, ledger: Ledger, domain: str, path: str) -> None:
        repository = open_members(ledger, domain)
        self._ledger = ledger
        self._path = path
        self._record = KeyedRecord(path, repository.merged(path), repository.domain)

    def complete(self, card: ReviewCard, entry: ReviewEntry) -> ReviewCard:
        card = replace(card, title=self._title())
        if slot := self._slot_of(entry):
            return self._with_slot(card, slot)
        if entry.field and entry.field in self._record.keys:
            return replace(card, form=Decision("set", self._path), inputs=[_input(entry.field, None)])
        return card

    def _slot_of(self, entry: ReviewEntry) -> Slot | None:
        merged, domain = self._record.merged, self._record.domain
        for slot, (winner, *_) in merged.slots.items():
            if winner.text(domain) == entry.value and merged.field_name(winner, domain) == entry.field:
                return slot
        return None

    def _title(self) -> str | None:
        """Return the value of the first key of the record's view."""
        first_keys = [(field.key, None) for field in self._record.view[:1]]
        return next((value.text for values in self._record.find(first_keys) for value in values), None)

    def _with_slot(self, card: ReviewCard, slot: Slot) -> ReviewCard:
        merged, assignments = self._record.merged, SlotAssignments(self._record, slot)
        winner, *others = merged.slots[slot]
        agreeing, rivals = [winner], defaultdict(list)
        for other in others:
            if other.contradicts(winner):
                rivals[other.agreement_key].append(other)
            elif other.agreement_key == winner.agreement_key:
                agreeing.append(other)
        present = self._choice(agreeing, self._decision("check", assignments.to_check()))
        choices = [replace(present, confidence=merged.confidence(slot))]
        choices += [
            self._choice(same, self._decision("set", assignments.to_adopt(same[0]))) for same in rivals.values()
        ]
        inputs = [_input(key, text) for key, text in assignments.editable()]
        form = Decision("set", self._path, assignments.part_key()) if inputs else None
        remove = self._decision("remove", assignments.to_remove())
        return replace(card, choices=choices, form=form, inputs=inputs, remove=remove)

    def _decision(self, action: str, values: list[Assignment]) -> Decision | None:
        return Decision(action, self._path, values) if values else None

    def _choice(self, agreeing: list[CandidateValue], decision: Decision | None) -> CardChoice:
        """Return the choice for candidates that agree, with the quote of the first."""
        candidate, ledger = agreeing[0], self._ledger
        member, evidence = candidate.member, candidate.evidence
        before, quote, after = "", candidate.quote, ""
        if evidence:
            graph = path_of(evidence.graph or member.node).partition("#")[0]
            if text := ledger.readings.text(graph):
                before, quote, after = text.in_context(Span(evidence.start, evidence.end))
        return CardChoice(
            value=candidate.text(self._record.domain),
            quote=quote,
            source=source_name(ledger, member.source, member.correction),
            url=ledger.sources.get(member.source).url if member.source else None,
            before=before,
            after=after,
            pages=len({other.member.source for other in agreeing}),
            decision=decision,
        )


def _input(key: str, text: str | None) -> CardInput:
    return CardInput(key, key.rpartition(".")[2], text or "")
