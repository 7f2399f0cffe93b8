"""The concerns about a record's values, one function for each."""

from collections.abc import Iterator
from dataclasses import replace

from pyoxigraph import QuerySolution

from ontoextract.claims.provenance import relative_term
from ontoextract.claims.validation import violation_in
from ontoextract.common.text import Span
from ontoextract.domain.graph.review_rules import RecordCheck
from ontoextract.extraction.page_extraction import AMBIGUITIES, Problem
from ontoextract.identity.candidate_values import Member, Slot
from ontoextract.rdf.facts import path_of
from ontoextract.rdf.queries import select
from ontoextract.store.curation.outdated_corrections import overtaken_slots
from ontoextract.store.curation.review_queue.remarks import ReviewRemark, SourcedValue
from ontoextract.store.curation.review_queue.reviewed_record import ReviewedRecord
from ontoextract.store.lookup import source_name


def conflict(record: ReviewedRecord, slot: Slot, below: float) -> Iterator[ReviewRemark]:
    """Yield the slot's value if pages disagree on it. That is minor if the winner is sure all the same."""
    if record.rivals(slot) and not record.is_settled(slot):
        yield replace(record.remark("conflict", slot), is_minor=not _is_unsure(record, slot, below))


def doubtful(record: ReviewedRecord, slot: Slot, below: float) -> Iterator[ReviewRemark]:
    """Yield the slot's value if it has no rival and is unsure. It is minor if only its page was unsure."""
    if record.rivals(slot) or record.is_settled(slot):
        return
    winner, *agreeing = record.merged.slots[slot]
    if _is_unsure(record, slot, below):
        yield record.remark("doubtful", slot)
    elif winner.evidence and winner.confidence < below and not agreeing:
        yield replace(record.remark("doubtful", slot), is_minor=True)


def withheld(record: ReviewedRecord) -> Iterator[ReviewRemark]:
    """Yield the values that SHACL kept out of the graph, unless a person has settled their property."""
    ledger, slots = record.ledger, record.merged.slots
    settled = {relative_term(slot.property) for slot in slots if not slot.key and record.is_settled(slot)}
    seen: set[SourcedValue] = set()
    for row in ledger.withheld.of_entity(record.path):
        if row.property not in settled:
            source = source_name(ledger, row.source)
            statement = SourcedValue(None, row.quote, row.confidence, source, row.start, row.end, row.graph)
            message = violation_in(row.message)
            # One bad quote may break several constraints, and one entry in the queue is enough for it.
            is_repeated = bool(row.quote) and statement in seen
            yield ReviewRemark("withheld", record.path, None, statement, message=message, is_minor=is_repeated)
            seen.add(statement)


def outdated(record: ReviewedRecord) -> Iterator[ReviewRemark]:
    """Yield the corrections that the pages have overtaken, each with the value that it hides as its rival."""
    for correction, hidden in overtaken_slots(record.repository, record.path, record.members):
        if hidden.slot in record.merged.slots:
            remark = record.remark("outdated", hidden.slot)
        else:
            remark = ReviewRemark("outdated", record.path, correction.field, SourcedValue())
        yield replace(remark, rivals=(record.statement(hidden),), message=correction.message, probability=None)


def implausible(record: ReviewedRecord) -> Iterator[ReviewRemark]:
    """Yield the values that the domain's `rec:implausibleIf` checks select."""
    for check in record.rule.implausible:
        selected = {row["value"] for row in _select(record, check)}
        for slot, (winner, *_) in record.merged.slots.items():
            if slot.property == check.property and winner.value in selected and not record.is_settled(slot):
                yield record.remark("implausible", slot, check.message, check.kind)


def missing(record: ReviewedRecord) -> Iterator[ReviewRemark]:
    """Yield what the domain's `rec:missingIf` checks find lacking. Nothing is expected of a mere entry of a list."""
    pages = [member for member in record.members if member.source and not member.is_listed]
    removed = {slot.property for member in record.members for slot in member.removals}
    for check in record.rule.missing:
        shortcut = record.domain.shortcuts.get(check.property)
        if pages and (shortcut.among if shortcut else check.property) not in removed and _select(record, check):
            page = max(pages, key=lambda member: member.is_front_page)
            statement = SourcedValue(source=source_name(record.ledger, page.source), graph=_graph_of(page))
            key = record.key_of(check.property)
            yield ReviewRemark(
                "missing",
                record.path,
                key,
                statement,
                (),
                check.message,
                Slot(check.property),
                kind=check.kind,
                key=key,
            )


def ambiguous(record: ReviewedRecord) -> Iterator[ReviewRemark]:
    """Yield each ambiguity in the record's own pages, once even if several pages have it."""
    ledger = record.ledger
    remarks: dict[str, ReviewRemark | None] = {}
    for member in record.members:
        reading = None if member.is_listed else ledger.members.reading_of_graph(_graph_of(member))
        for problem in ledger.readings.details(reading).problems if reading else ():
            known = remarks.get(problem.message)
            if problem.kind in AMBIGUITIES and (problem.message not in remarks or (known and known.is_minor)):
                remarks[problem.message] = _ambiguity(record, member, problem)
    yield from filter(None, remarks.values())


def _ambiguity(record: ReviewedRecord, page: Member, problem: Problem) -> ReviewRemark | None:
    """Return the remark for one warning, or None if a person has settled what it is about."""
    graph, span, property_ = _graph_of(page), problem.span, problem.property
    for slot, candidates in record.merged.slots.items():
        for candidate in candidates if slot.property == property_ else ():
            read_at = candidate.evidence if candidate.member is page else None
            if span and read_at and span.overlaps(Span(read_at.start, read_at.end)):
                remark = record.remark("ambiguous", slot, problem.message, problem.kind)
                return None if record.is_settled(slot) else replace(remark, is_minor=candidate is not candidates[0])
    if property_ and record.is_corrected(property_):
        return None
    statement = SourcedValue(source=source_name(record.ledger, page.source), graph=graph)
    if span and (text := record.ledger.readings.text(graph)):
        statement = replace(statement, quote=text.split(span)[1], start=span.start, end=span.end)
    slot_or_none = Slot(property_) if property_ else None
    is_given_elsewhere = slot_or_none in record.merged.slots
    return ReviewRemark(
        "ambiguous",
        record.path,
        record.key_of(property_) if property_ else None,
        statement,
        message=problem.message,
        slot=slot_or_none,
        kind=problem.kind,
        is_minor=is_given_elsewhere,
    )


def _is_unsure(record: ReviewedRecord, slot: Slot, below: float) -> bool:
    confidence = record.merged.confidence(slot)
    return confidence is not None and confidence < below


def _select(record: ReviewedRecord, check: RecordCheck) -> list[QuerySolution]:
    rows = select(record.merged.facts.store, check.query, prefixes=record.domain.prefixes)
    return [row for row in rows if row["this"] == record.node]


def _graph_of(member: Member) -> str:
    return path_of(member.node).partition("#")[0]
