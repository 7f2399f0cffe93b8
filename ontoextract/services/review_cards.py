"""The review queue as the browser shows it: each value with its quote in context, and the decisions that it allows."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from pyoxigraph import Literal, NamedNode

from ontoextract.common.text import Span
from ontoextract.identity.candidate_values import Slot
from ontoextract.rdf.facts import path_of
from ontoextract.rdf.namespaces import XSD
from ontoextract.services.review import ConflictingValue, ReviewEntry
from ontoextract.services.review_decisions import Decision
from ontoextract.store.curation.review_queue.reviewed_record import ReviewedRecord
from ontoextract.store.db.ledger import Ledger
from ontoextract.store.entities.members import open_members
from ontoextract.store.lookup import source_name
from ontoextract.store.reader import open_ledger

_MAX_SUMMARY_VALUES = 10
_Quoted = ReviewEntry | ConflictingValue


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
    summary: str | None = None
    """For a whole record, its first values."""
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
    """Return a card for each entry, in the same order. Entries about one value share a card."""
    entries = _one_for_each_value(entries)
    positions_by_record = defaultdict(list)
    for position, entry in enumerate(entries):
        positions_by_record[entry.path].append(position)
    with open_ledger(store) as ledger:
        cards = [_plain_card(ledger, entry) for entry in entries]
        for path, positions in positions_by_record.items():
            if path and (iri := ledger.iris.get(path)) and iri.is_record:
                record = ReviewedRecord(open_members(ledger, iri.domain), path)
                for position in positions:
                    cards[position] = _record_card(record, entries[position], cards[position])
    return cards


def _one_for_each_value(entries: Sequence[ReviewEntry]) -> list[ReviewEntry]:
    """Return the entries, with the later messages about a value added to its first entry."""
    joined: dict[object, ReviewEntry] = {}
    for position, entry in enumerate(entries):
        subject = (entry.path, entry.slot) if entry.assignments else position
        first = joined.setdefault(subject, entry)
        if first is not entry:
            joined[subject] = replace(first, message="; ".join(filter(None, (first.message, entry.message))) or None)
    return list(joined.values())


def _plain_card(ledger: Ledger, entry: ReviewEntry) -> ReviewCard:
    """Return an entry's card, as far as it needs no look at the record."""
    choices = [_choice(ledger, entry)] if entry.value or entry.quote or entry.source else []
    card = ReviewCard(entry.concern, entry.path, entry.field, entry.message, choices=choices)
    if entry.concern == "unattached" and entry.source:
        return replace(card, form=Decision("merge", other=entry.source), inputs=[CardInput("record", "record")])
    return card


def _choice(ledger: Ledger, quoted: _Quoted) -> CardChoice:
    """Return a value with its page's address, and with the text around its quote if that is kept."""
    choice = CardChoice(quoted.value, quoted.quote, quoted.source, quoted.confidence, url=quoted.source)
    graph = (quoted.graph or "").removeprefix(ledger.base)
    if version := ledger.readings.version_of_graph(graph):
        choice = replace(choice, url=ledger.sources.get(version.source).url)
    if quoted.start is not None and quoted.end and (text := ledger.readings.text(graph)):
        before, quote, after = text.in_context(Span(quoted.start, quoted.end))
        choice = replace(choice, before=before, quote=quote, after=after)
    return choice


def _record_card(record: ReviewedRecord, entry: ReviewEntry, card: ReviewCard) -> ReviewCard:
    """Complete a card with the record's title, and with the decisions on its value."""
    card = replace(card, title=next(_texts(record), None))
    if entry.other:
        twin = ReviewedRecord(record.repository, entry.other.removeprefix(record.ledger.base))
        merge = Decision("merge", record.path, other=twin.path)
        return replace(card, choices=[_record_choice(record), _record_choice(twin)], merge=merge)
    if not entry.key:
        return card
    form = Decision("set", record.path, list((entry.item or {}).items()))
    slot = Slot(NamedNode(entry.slot[0]), entry.slot[1]) if entry.slot else None
    if not entry.assignments or slot is None or slot not in record.merged.slots:
        return replace(card, form=form, inputs=[_input(entry.key, {})])

    winner, *others = record.merged.slots[slot]
    values = list(entry.assignments.items())
    present = replace(
        card.choices[0],
        confidence=entry.probability,
        pages=1 + sum(other.agreement_key == winner.agreement_key for other in others),
        decision=Decision("check", record.path, values),
    )
    inputs = _inputs(record, entry, slot)
    return replace(
        card,
        choices=[present, *_rival_choices(record, entry)],
        form=form if inputs else None,
        inputs=inputs,
        remove=None if entry.key == "type" else Decision("remove", record.path, values),
    )


def _texts(record: ReviewedRecord) -> Iterator[str]:
    """Yield the record's own values in the order of its view, without those of its nested objects."""
    for key, path in record.paths_by_key.items():
        if "." not in key and (facts := record.merged.facts.follow(record.node, path)):
            yield record.domain.ontology.plain(facts[0].value)


def _record_choice(record: ReviewedRecord) -> CardChoice:
    """Return a whole record, to compare with its twin."""
    sources = [member.source for member in record.members if member.source]
    source = source_name(record.ledger, sources[0]) if sources else None
    summary = " · ".join(islice(_texts(record), _MAX_SUMMARY_VALUES))
    return CardChoice(record.path.rpartition("/")[2], None, source, url=source, summary=summary, pages=len(sources))


def _rival_choices(record: ReviewedRecord, entry: ReviewEntry) -> Iterator[CardChoice]:
    """Yield each rival value once, with the quote of the best page that gives it."""
    rivals_by_value = defaultdict(list)
    for rival in entry.rivals:
        rivals_by_value[(rival.value or "").casefold()].append(rival)
    for rival, *agreeing in rivals_by_value.values():
        values = {**(rival.assignments or {}), **(entry.item or {}), **_dates_in_same_quote(record, entry, rival)}
        decision = Decision("set", record.path, list(values.items())) if rival.assignments else None
        # A page's own confidence is left out: beside the merged value's probability it would mislead.
        yield replace(_choice(record.ledger, rival), confidence=None, pages=1 + len(agreeing), decision=decision)


def _inputs(record: ReviewedRecord, entry: ReviewEntry, slot: Slot) -> list[CardInput]:
    """Return an input for a plain value, or for each value in a part's summary. A list item's key gets none."""
    rule = record.merged.slots[slot][0].rule
    values = {**(entry.assignments or {}), **_dates_in_same_quote(record, entry, entry)}
    keys = list(values)
    if rule and rule.summary:
        key_of = {path: key for key, path in record.paths_by_key.items()}
        paths = ((slot.property, *comparator.path) for comparator in rule.summary)
        keys = [key_of[path] for path in paths if path in key_of]
    return [_input(key, values) for key in keys if key not in (entry.item or {})]


def _input(key: str, values: Mapping[str, str]) -> CardInput:
    return CardInput(key, key.rpartition(".")[2], values.get(key, ""))


def _dates_in_same_quote(record: ReviewedRecord, entry: ReviewEntry, quoted: _Quoted) -> dict[str, str]:
    """For a plain date, return the others that its quote gives. The two ends of a range must be set together."""
    graph = (quoted.graph or "").removeprefix(record.ledger.base)
    dates = {}
    for member in record.members:
        if path_of(member.node).partition("#")[0] != graph:
            continue
        for key, path in record.paths_by_key.items():
            for _, _, value, evidence in member.facts.follow(member.node, path) if len(path) == 1 else ():
                is_date = isinstance(value, Literal) and value.datatype == XSD.date
                if is_date and evidence and evidence.quote == quoted.quote:
                    dates[key] = value.value
    # A rival that lost on its own page is not among that page's claims.
    return dates if dates.pop(entry.key or "", None) == quoted.value else {}
