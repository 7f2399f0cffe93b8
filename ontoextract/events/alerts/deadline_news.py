"""The deadlines that are new, have moved or are gone, compared with those that were known."""

import json
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import NamedTuple

from ontoextract.events.alerts.alert import Alert, AlertKind, Citation, Told, ToldKey
from ontoextract.events.alerts.series_state import EditionState, SeriesState
from ontoextract.events.event import Deadline
from ontoextract.events.formatting import format_date

_KNOWN = "deadline"
_MIN_MOVE = timedelta(minutes=2)
"""23:59, midnight and the end of the day are one deadline."""


class Finding(NamedTuple):
    """An alert, before those about an event's side tracks are put together."""

    alert: Alert
    title: str = ""
    """That of the event, with which the message begins."""
    is_side_track: bool = False


class KnownDeadline(NamedTuple):
    """A deadline as it was last seen, with enough to name it once it is gone. The ledger keeps it as JSON."""

    event: str
    event_title: str
    title: str
    kind: str
    day: str
    closes: str
    text: str
    is_side_track: bool

    @classmethod
    def of(cls, edition: EditionState, deadline: Deadline) -> "KnownDeadline":
        return cls(
            event=edition.event.path,
            event_title=edition.event.title,
            title=deadline.title,
            kind=deadline.kind,
            day=deadline.date.isoformat(),
            closes=deadline.closes.isoformat(),
            text=format_deadline(deadline),
            is_side_track=edition.is_side_track(deadline),
        )

    @property
    def closing_time(self) -> datetime:
        return datetime.fromisoformat(self.closes)


def format_deadline(deadline: Deadline) -> str:
    """Return a deadline as its call states it, such as `5 Mar 2027 17:00 CET`."""
    clock = f"{deadline.time:%H:%M}" if deadline.time and not deadline.is_time_inferred else None
    about = "about" if deadline.is_approximate else None
    return " ".join(filter(None, (about, format_date(deadline.date), clock, deadline.zone)))


def known_deadlines(told: Told) -> dict[str, KnownDeadline]:
    """Return the deadlines that are remembered, by path."""
    return {
        subject: KnownDeadline(**json.loads(state))
        for (name, subject), state in told.items()
        if name == _KNOWN and subject
    }


def with_present_paths(series: SeriesState, told: Told) -> Told:
    """Follow the deadlines that only have a new path, as when a round is numbered or two events are merged."""
    known, present = known_deadlines(told), _present_deadlines(series)
    gone = {path: old for path, old in known.items() if path not in present}
    renamed: dict[str | None, str] = {}
    for path, new in present.items():
        same = (old_path for old_path, old in gone.items() if (old.kind, old.day) == (new.kind, new.day))
        if path not in known and (old_path := next(same, None)):
            renamed[old_path] = path
            del gone[old_path]
    return {ToldKey(name, renamed.get(subject, subject)): state for (name, subject), state in told.items()}


def deadlines_to_remember(series: SeriesState, told: Told, now: datetime) -> Told:
    """Return the present deadlines, and those that were removed after they had passed, since a call may reopen."""
    events = {edition.event.path for edition in series.editions}
    passed = {
        path: old for path, old in known_deadlines(told).items() if old.event in events and old.closing_time < now
    }
    deadlines = passed | _present_deadlines(series)
    return {ToldKey(_KNOWN, path): json.dumps(deadline._asdict()) for path, deadline in deadlines.items()}


def deadline_news(series: SeriesState, told: Told, now: datetime) -> Iterator[Finding]:
    """Yield what has happened to the coming deadlines. The user's own corrections give no alert."""
    known, present = known_deadlines(told), _present_deadlines(series)
    for edition in series.editions:
        for deadline in edition.deadlines:
            if edition.support_of(deadline).is_by_hand:
                continue
            if old := known.get(deadline.path):
                yield from _moved(series, edition, deadline, old, now)
            elif not deadline.has_passed(now):
                yield deadline_finding("new", series, edition, deadline, f"is due on {format_deadline(deadline)}")
    current = {edition.event.path for edition in series.editions}
    for path, old in known.items():
        is_no_longer_watched = old.event in series.published and old.event not in current
        is_excused = is_no_longer_watched or not series.removed_by_hand.isdisjoint((path, old.event))
        is_told = ToldKey("vanished", path) in told
        if path not in present and old.closing_time >= now and not is_excused and not is_told:
            yield _vanished(series, path, old)


def deadline_finding(
    kind: AlertKind,
    series: SeriesState,
    edition: EditionState,
    deadline: Deadline,
    predicate: str,
    *,
    old: str | None = None,
    earlier: bool | None = None,
    details: tuple[Citation, ...] = (),
) -> Finding:
    """Return an alert whose message is the deadline's name and then the predicate, with its quote."""
    event, support = edition.event, edition.support_of(deadline)
    alert = Alert(
        kind,
        series.acronym,
        f"{event.title}: {deadline.title} {predicate}",
        id=series.base + event.path,
        deadline=series.base + deadline.path,
        old=old,
        new=None if kind == "vanished" else format_deadline(deadline),
        earlier=earlier,
        quote=support.quote,
        source=support.source,
        details=details,
    )
    return Finding(alert, event.title, edition.is_side_track(deadline))


def _present_deadlines(series: SeriesState) -> dict[str, KnownDeadline]:
    return {
        deadline.path: KnownDeadline.of(edition, deadline)
        for edition in series.editions
        for deadline in edition.deadlines
    }


def _moved(
    series: SeriesState, edition: EditionState, deadline: Deadline, old: KnownDeadline, now: datetime
) -> Iterator[Finding]:
    shift = deadline.closes - old.closing_time
    has_only_lost_its_zone = not deadline.instant and deadline.date.isoformat() == old.day
    if abs(shift) < _MIN_MOVE or has_only_lost_its_zone or max(deadline.closes, old.closing_time) < now:
        return
    text, is_earlier = format_deadline(deadline), shift < timedelta(0)
    predicate = f"has moved{' earlier,' if is_earlier else ''} from {old.text} to {text}"
    if deadline.has_passed(now):
        predicate += ", which has passed"
    yield deadline_finding("moved", series, edition, deadline, predicate, old=old.text, earlier=is_earlier)


def _vanished(series: SeriesState, path: str, old: KnownDeadline) -> Finding:
    event = next((edition.event for edition in series.editions if edition.event.path == old.event), None)
    fate = "is void: the event is cancelled" if event and event.status == "cancelled" else "is no longer on the site"
    alert = Alert(
        "vanished",
        series.acronym,
        f"{old.event_title}: {old.title}, due on {old.text}, {fate}",
        id=series.base + old.event,
        deadline=series.base + path,
        old=old.text,
        source=series.url,
    )
    return Finding(alert, old.event_title, old.is_side_track)
