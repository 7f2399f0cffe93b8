"""What is at stake in a remark: its section of the queue, and its place there."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from enum import StrEnum

from ontoextract.store.curation.review_queue.remarks import ReviewRemark
from ontoextract.store.curation.review_queue.reviewed_record import ReviewedRecord

_HALF_STAKE_DAYS = 14
"""A date that is this many days away weighs half as much as today's."""
_UNDATED_DAYS = 365
_DOUBT_OF_A_WARNING = 0.5
"""The least chance of an error that is assumed where more than a low confidence speaks against a value."""


class Section(StrEnum):
    """The parts of the listing, in order. All but the last make up the queue."""

    DUE = "due"
    PROBLEMS = "problems"
    VALUES = "values"
    ON_REQUEST = "on-request"


@dataclass(frozen=True)
class Stake:
    section: Section
    due: date | None = None
    """The coming day that the remark is about, or else its record's next."""
    risk: float = 0.0
    """The chance of an error, discounted by how far away that day is. It orders a section."""

    @property
    def sort_key(self) -> tuple[int, float]:
        return list(Section).index(self.section), -self.risk


@dataclass(frozen=True)
class RecordTimes:
    """Where a record stands in time."""

    is_past: bool = False
    next_day: date | None = None


def record_times(record: ReviewedRecord, today: date) -> RecordTimes:
    """Return whether a record is over, by the first `rec:lastDay` that it has, and the next day that it names."""
    periods = [
        _periods(fact.value.value for fact in record.merged.facts.follow(record.node, aspect.path))
        for aspect in record.rule.last_day
    ]
    coming = [first for found in periods for first, _ in found if first >= today]
    coming_days = [first for found in periods for first, last in found if first == last >= today]
    last_day = next((max(last for _, last in found) for found in periods if found), today)
    return RecordTimes(last_day < today and not coming, min(coming_days, default=None))


def stake_of(remark: ReviewRemark, times: RecordTimes, today: date, record: ReviewedRecord | None = None) -> Stake:
    """Return a remark's place. `record` is needed only for a remark about a slot."""
    is_about_confidence = remark.concern in ("conflict", "doubtful")
    section = Section.VALUES if is_about_confidence else Section.PROBLEMS
    due, is_wanted = times.next_day, not times.is_past
    if record and (slot := remark.slot):
        # A rival's day counts too: a date that has passed may have been extended, or be of the wrong year.
        days = _periods(candidate.main_text for candidate in record.merged.slots.get(slot, ()))
        coming = min((first for first, last in days if first == last >= today), default=None)
        if coming and slot.property in record.rule.due:
            section, due = Section.DUE, coming
        is_wanted = (is_wanted or coming is not None) and slot.property not in record.rule.on_request
    if remark.is_minor or not is_wanted:
        section = Section.ON_REQUEST
    doubt = 1.0 if remark.probability is None else 1 - remark.probability
    if not is_about_confidence:
        doubt = max(doubt, _DOUBT_OF_A_WARNING)
    days_left = (due - today).days if due else _UNDATED_DAYS
    return Stake(section, due, 0.0 if times.is_past and not is_wanted else doubt / (1 + days_left / _HALF_STAKE_DAYS))


def _periods(texts: Iterable[str]) -> list[tuple[date, date]]:
    """Return the first and the last day of each text that is a year, a date, or a date with a time."""
    periods = []
    for text in texts:
        try:
            if re.fullmatch(r"\d{4}", text):
                periods.append((date(int(text), 1, 1), date(int(text), 12, 31)))
            elif day := re.match(r"\d{4}-\d\d-\d\d", text):
                periods.append((date.fromisoformat(day[0]),) * 2)
        except ValueError:
            continue  # A domain's shapes need not ask for a day that the calendar has.
    return periods
