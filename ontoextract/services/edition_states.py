"""Gathers what the alerts need to know about an event, from the concerns that `review` has about its record."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date

from ontoextract.events.alerts.alert import Citation
from ontoextract.events.alerts.series_state import DeadlineSupport, EditionState
from ontoextract.events.event import SCI, Deadline, Event
from ontoextract.events.formatting import safe_link
from ontoextract.identity.candidate_values import Slot
from ontoextract.store.curation.outdated_corrections import outdated_corrections
from ontoextract.store.curation.review_queue import value_concerns
from ontoextract.store.curation.review_queue.remarks import ReviewRemark, SourcedValue
from ontoextract.store.curation.review_queue.reviewed_record import ReviewedRecord
from ontoextract.store.entities.history import part_paths
from ontoextract.store.entities.members import MemberRepository


def read_edition(repository: MemberRepository, event: Event) -> EditionState:
    """Return an event with the evidence for its deadlines, and with what is the matter with it."""
    record = ReviewedRecord(repository, event.path)
    warnings: dict[Slot | None, list[ReviewRemark]] = defaultdict(list)
    for remark in (*value_concerns.implausible(record), *value_concerns.ambiguous(record)):
        if not remark.is_minor:
            warnings[remark.slot].append(remark)
    stale = dict(repository.ledger.members.stale_sources(event.path))
    paths = part_paths(repository.ledger, event.path, record.merged.slots)
    slots = {path: slot for slot, path in paths.items() if slot.property == SCI.deadline}
    support = {
        deadline.path: _support(record, deadline, slot, warnings[slot], stale)
        for deadline in event.deadlines
        if (slot := slots.get(deadline.path))
    }
    missing = next(value_concerns.missing(record), None)
    return EditionState(
        event,
        support,
        page_without_deadline=safe_link(missing.statement.source) if missing else None,
        outdated=outdated_corrections(repository, event.path),
    )


def _support(
    record: ReviewedRecord,
    deadline: Deadline,
    slot: Slot,
    warnings: Sequence[ReviewRemark],
    stale: dict[str, str | None],
) -> DeadlineSupport:
    """Return what a deadline rests on. `stale` has the pages that fail, with the cause, or that give nothing."""
    winner, *others = record.merged.slots[slot]
    statement = record.statement(winner)
    if winner.member.correction:
        return DeadlineSupport(statement.quote, is_by_hand=True)
    rivals = _rival_days(deadline, [record.statement(rival) for rival in record.rivals(slot)])
    agreeing = [record.statement(other) for other in others if not other.contradicts(winner)]
    sources = dict.fromkeys(value.source or "" for value in (statement, *agreeing))
    is_unsupported = all(source in stale for source in sources)
    failed = [
        Citation(stale[source], source=safe_link(source)) for source in sources if is_unsupported and stale[source]
    ]
    return DeadlineSupport(
        statement.quote,
        safe_link(statement.source),
        doubt=_doubt(deadline, record.merged.confidence(slot), warnings, has_rivals=bool(rivals)),
        rivals=rivals,
        failed_pages=failed,
        is_withdrawn=is_unsupported and not failed,
    )


def _rival_days(deadline: Deadline, rivals: Sequence[SourcedValue]) -> list[tuple[date, Citation]]:
    """Return each other day that a page gives, with its best quote."""
    by_day: dict[date, Citation] = {}
    for rival in rivals:
        day = date.fromisoformat(rival.assignments["deadlines.date"])
        if day != deadline.date and day not in deadline.replaces:
            by_day.setdefault(day, Citation(f"or {rival.value}", rival.quote, safe_link(rival.source)))
    return list(by_day.items())


def _doubt(
    deadline: Deadline, probability: float | None, warnings: Sequence[ReviewRemark], has_rivals: bool
) -> str | None:
    reasons = [warning.message for warning in warnings if warning.message]
    if not deadline.is_confirmed:
        if has_rivals:
            reasons.append("the pages disagree")
        # Rounded down, so that an unsure value never shows the figure of a sure one.
        reasons.append(f"its confidence is {int(100 * probability)}%" if probability else "its confidence is low")
    return "; ".join(reasons) or None
