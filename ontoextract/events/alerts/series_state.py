"""All that the alerts need to know about a watched series on one night."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime

from ontoextract.common.days import end_of_day_everywhere
from ontoextract.events.alerts.alert import Citation
from ontoextract.events.event import MAIN_TRACK, SUBMISSION_KINDS, Deadline, Event
from ontoextract.store.curation.outdated_corrections import OutdatedCorrection


@dataclass(frozen=True)
class DeadlineSupport:
    """What a deadline rests on."""

    quote: str | None = None
    source: str | None = None
    is_by_hand: bool = False
    """Whether a correction has set it."""
    doubt: str | None = None
    """Why its date is unsure, in words."""
    rivals: Sequence[tuple[date, Citation]] = ()
    failed_pages: Sequence[Citation] = ()
    """If none of the pages that gave it can be read any more: each of them, with the cause."""
    is_withdrawn: bool = False
    """Whether all the pages that gave it now give nothing. The store keeps what they said."""


@dataclass(frozen=True)
class EditionState:
    """An event that is not over."""

    event: Event
    support: Mapping[str, DeadlineSupport] = field(default_factory=dict)
    """By the deadline's path."""
    page_without_deadline: str | None = None
    """The address of its call, if that should give a deadline and gives none."""
    outdated: Sequence[OutdatedCorrection] = ()

    @property
    def deadlines(self) -> list[Deadline]:
        """The deadlines for submitting work. A cancelled event has none."""
        if self.event.status == "cancelled":
            return []
        return [deadline for deadline in self.event.deadlines if deadline.kind in SUBMISSION_KINDS]

    def support_of(self, deadline: Deadline) -> DeadlineSupport:
        return self.support.get(deadline.path, DeadlineSupport())

    def is_side_track(self, deadline: Deadline) -> bool:
        """Return whether the deadline is of another track, in an event that has a main one."""
        return deadline.track_key != MAIN_TRACK and any(other.track_key == MAIN_TRACK for other in self.deadlines)


@dataclass(frozen=True)
class SeriesState:
    """A series of the watch list, after its site has been read."""

    acronym: str
    url: str
    base: str
    """That of the store's IRIs."""
    editions: Sequence[EditionState] = ()
    has_past_editions: bool = False
    published: Collection[str] = ()
    """The paths of all the store's events."""
    failure: str | None = None
    """Why the site is unreachable."""
    scripted_pages: Sequence[Citation] = ()
    """The pages on which JavaScript may hide a deadline, each with what it lacks."""
    is_rendered: bool = False
    """Whether the list has the site read through a browser."""
    removed_by_hand: frozenset[str] = frozenset()
    """The paths of the events and deadlines that a correction has removed."""
    is_complete: bool = True
    """False if a limit left pages unread, so that nothing can be said to be missing."""


def is_over(event: Event, now: datetime) -> bool:
    """Return whether an event has ended. One with no days of its own year ends with that year and its deadlines."""
    last_day = event.end or event.start
    if last_day and last_day.year >= (event.year or 0):
        return end_of_day_everywhere(last_day) < now
    return bool(event.year and event.year < now.year) and not event.next_deadline(now)
