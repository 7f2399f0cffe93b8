"""Writes deadlines and the dates of events as iCalendar (RFC 5545)."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, date, datetime, time, timedelta
from typing import NamedTuple

import icalendar

from ontoextract.common.safe_text import printable
from ontoextract.events.event import SUBMISSION_KINDS, Deadline, Event
from ontoextract.events.formatting import (
    EPOCH,
    format_date,
    format_date_range,
    format_place,
    format_summary,
    safe_link,
    stable_uuid,
)
from ontoextract.store.db.history_tables import Revision

_REFRESH_INTERVAL = timedelta(hours=12)
_EVENT_DATE_KEYS = ("startDate", "endDate")


class _Period(NamedTuple):
    """DTSTART and DTEND: either dates or moments. The end is exclusive, and the last day that there is has none."""

    start: date
    end: date | None


def write_calendar(events: Sequence[Event], revisions: Sequence[Revision], base: str, title: str) -> bytes:
    """Return a calendar with an entry for each deadline, and one for the dates of each event.

    `revisions` are all that the store has. The same arguments always give the same bytes.
    """
    calendar = icalendar.Calendar()
    calendar.add("version", "2.0")
    calendar.add("prodid", "-//ontoextract//Deadlines//EN")
    calendar.add("name", icalendar.vText(printable(title)))
    calendar.add("x-wr-calname", icalendar.vText(printable(title)))
    calendar.add("refresh-interval", icalendar.vDuration(_REFRESH_INTERVAL), parameters={"VALUE": "DURATION"})
    versions = _Versions(revisions)
    for event in events:
        for entry in _calendar_entries(event, versions, base):
            calendar.add_component(entry)
    if not calendar.subcomponents:  # §3.6 requires at least one component.
        utc = icalendar.Timezone.from_tzid("UTC", first_date=date(1970, 1, 1), last_date=date(1970, 1, 2))
        utc.pop("comment", None)
        calendar.add_component(utc)
    return bytes(calendar.to_ical())


class _Versions:
    """Derives an entry's SEQUENCE and DTSTAMP from the store's revisions. `path` is the event's or a deadline's."""

    def __init__(self, revisions: Sequence[Revision]) -> None:
        self._by_subject: dict[str, list[Revision]] = defaultdict(list)
        for revision in revisions:
            self._by_subject[revision.subject].append(revision)

    def sequence(self, event: Event, path: str) -> int:
        """Count the revisions of the deadline or of the event's dates, and those of the event's status."""
        of_event = [revision for revision in self._by_subject[event.path] if not revision.is_new]
        if path == event.path:
            moves = [revision for revision in of_event if revision.field in _EVENT_DATE_KEYS]
        else:
            moves = self._by_subject[path]
        # A withdrawn or merged event may come back with other dates, which no revision records. So those count too.
        return len(moves) + sum(revision.field in ("status", None) for revision in of_event)

    def last_changed(self, event: Event, path: str) -> datetime:
        times = (revision.time for subject in (event.path, path) for revision in self._by_subject[subject])
        return datetime.fromisoformat(max(times, default=EPOCH)).astimezone(UTC)


def _calendar_entries(event: Event, versions: _Versions, base: str) -> Iterator[icalendar.Event]:
    event_notes = list(_event_notes(event, base))

    def build_entry(
        path: str, summary: str, period: _Period, notes: Sequence[str] = (), is_tentative: bool = False
    ) -> icalendar.Event:
        entry = icalendar.Event()
        entry.add("uid", stable_uuid(path))
        entry.add("sequence", versions.sequence(event, path))
        entry.add("dtstamp", versions.last_changed(event, path))
        entry.add("summary", printable(f"{event.status.capitalize()}: {summary}" if event.status else summary))
        entry.add("dtstart", period.start)
        if period.end:
            entry.add("dtend", period.end)
        entry.add("description", "\n".join(printable(note) for note in (*notes, *event_notes) if note))
        entry.add("url", safe_link(base + event.path))
        entry.add("status", _entry_status(event, is_tentative))
        entry.add("transp", "TRANSPARENT")
        return entry

    for deadline in event.deadlines:
        summary = f"{event.title}: {deadline.title}"
        if deadline.is_approximate:
            summary += " (approximate date)"
        notes = list(_deadline_notes(deadline))
        is_tentative = deadline.is_approximate or not deadline.is_confirmed
        entry = build_entry(deadline.path, summary, _deadline_period(deadline), notes, is_tentative)
        if not deadline.is_confirmed:
            entry.add("comment", "Unconfirmed: check this date against the call.")
        yield entry
    if first_day := event.start or event.end:
        entry = build_entry(event.path, event.title, _whole_days(first_day, event.end or first_day))
        if place := ", ".join(filter(None, (event.venue, format_place(event)))):
            entry.add("location", printable(place))
        yield entry


def _entry_status(event: Event, is_tentative: bool) -> str:
    if event.status == "cancelled":
        return "CANCELLED"
    return "TENTATIVE" if is_tentative or event.status == "postponed" else "CONFIRMED"


def _deadline_period(deadline: Deadline) -> _Period:
    # A call may be open for months, so only other periods, such as a rebuttal, cover all their days.
    opens = None if deadline.kind in SUBMISSION_KINDS else deadline.opens
    if not deadline.instant or deadline.is_approximate or deadline.date == date.max:
        return _whole_days(opens or deadline.date, deadline.date)
    due = deadline.instant.astimezone(UTC)
    if opens and opens < deadline.date:
        return _Period(datetime.combine(opens, time.min, deadline.instant.tzinfo).astimezone(UTC), due)
    # Some clients ignore an entry with no end. Ending with its minute keeps a deadline at 23:59 out of the next day.
    return _Period(due, due.replace(second=0, microsecond=0) + timedelta(minutes=1))


def _whole_days(first: date, last: date) -> _Period:
    if last == date.max:
        return _Period(first, None)
    return _Period(first, max(first, last) + timedelta(days=1))


def _deadline_notes(deadline: Deadline) -> Iterator[str]:
    clock = deadline.time.isoformat().removesuffix(":00") if deadline.time else None
    when = " ".join(filter(None, (format_date_range(deadline.opens, deadline.date), clock, deadline.zone)))
    yield f"{deadline.label or deadline.title}: {when}"
    if deadline.is_approximate:
        yield "The call names no exact day."
    elif not deadline.instant:
        yield "The call names no time zone."
    elif deadline.is_time_inferred:
        yield "The call names no time: the end of the day is assumed."
    if deadline.replaces:
        yield f"Formerly {', '.join(map(format_date, deadline.replaces))}."


def _event_notes(event: Event, base: str) -> Iterator[str]:
    yield format_summary(event)
    urls = {"Home page": event.home_page, "Submit": event.submission_link, "Evidence": base + event.path}
    for name, url in urls.items():
        if link := safe_link(url):
            yield f"{name}: {link}"
