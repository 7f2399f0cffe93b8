"""Deadlines and the events' own days, as iCalendar (RFC 5545)."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, date, datetime, time, timedelta

import icalendar

from ontoextract.common.safe_text import printable
from ontoextract.events.event import HANDING_IN, Deadline, Event
from ontoextract.events.formatting import day_of, days_of, place_of
from ontoextract.events.outgoing import NO_HISTORY, lasting_id, web_link
from ontoextract.store.entities.history import Change

_REFRESH = timedelta(hours=12)
_DAY_FIELDS = ("startDate", "endDate")
_Span = tuple[date, date | None]


def calendar(events: Sequence[Event], changes: Sequence[Change], base: str, title: str) -> bytes:
    """`changes` is the store's whole history. The same arguments give the same bytes."""
    whole = icalendar.Calendar()
    whole.add("version", "2.0")
    whole.add("prodid", "-//ontoextract//Deadlines//EN")
    whole.add("name", icalendar.vText(printable(title)))
    whole.add("x-wr-calname", icalendar.vText(printable(title)))
    whole.add("refresh-interval", icalendar.vDuration(_REFRESH), parameters={"VALUE": "DURATION"})
    history = _History(changes)
    for event in events:
        for entry in _entries(event, history, base):
            whole.add_component(entry)
    if not whole.subcomponents:  # §3.6 asks for at least one component.
        utc = icalendar.Timezone.from_tzid("UTC", first_date=date(1970, 1, 1), last_date=date(1970, 1, 2))
        utc.pop("comment", None)
        whole.add_component(utc)
    return bytes(whole.to_ical())


class _History:
    def __init__(self, changes: Sequence[Change]) -> None:
        self._about: dict[str, list[Change]] = defaultdict(list)
        for change in changes:
            self._about[change.subject].append(change)

    def sequence(self, event: Event, path: str) -> int:
        """An event that was withdrawn may return with other dates, which no change records: so that counts too."""
        own = self._about[event.path]
        moves = [it for it in own if it.field in _DAY_FIELDS] if path == event.path else self._about[path]
        return len(moves) + sum(it.field == "status" or it.what in ("withdrawn", "merged") for it in own)

    def stamp(self, event: Event, path: str) -> datetime:
        times = (change.time for subject in (event.path, path) for change in self._about[subject])
        return datetime.fromisoformat(max(times, default=NO_HISTORY)).astimezone(UTC)


def _entries(event: Event, history: _History, base: str) -> Iterator[icalendar.Event]:
    def entry(path: str, summary: str, span: _Span, notes: Sequence[str], is_vague: bool = False) -> icalendar.Event:
        made = icalendar.Event()
        made.add("uid", lasting_id(path))
        made.add("sequence", history.sequence(event, path))
        made.add("dtstamp", history.stamp(event, path))
        made.add("summary", printable(f"{event.status.capitalize()}: {summary}" if event.status else summary))
        made.add("dtstart", span[0])
        if span[1]:
            made.add("dtend", span[1])
        made.add("description", "\n".join(map(printable, filter(None, (*notes, *_about(event, base))))))
        made.add("url", web_link(base + event.path))
        is_unsure = is_vague or event.status == "postponed"
        made.add("status", "CANCELLED" if event.status == "cancelled" else "TENTATIVE" if is_unsure else "CONFIRMED")
        made.add("transp", "TRANSPARENT")
        return made

    for deadline in event.deadlines:
        summary = f"{event.title}: {deadline.title}" + (" (approximate date)" if deadline.is_approximate else "")
        yield entry(deadline.path, summary, _span(deadline), list(_notes(deadline)), deadline.is_approximate)
    if first := event.start or event.end:
        days = entry(event.path, event.title, _whole_days(first, event.end or first), ())
        if place := ", ".join(filter(None, (event.venue, place_of(event)))):
            days.add("location", printable(place))
        yield days


def _span(deadline: Deadline) -> _Span:
    """A call may be open for months, so only other periods, such as a rebuttal, fill their days."""
    opens = None if deadline.kind in HANDING_IN else deadline.opens
    if not deadline.instant or deadline.is_approximate:
        return _whole_days(opens or deadline.date, deadline.date)
    due = deadline.instant.astimezone(UTC)
    if opens and opens < deadline.date:
        return datetime.combine(opens, time.min, deadline.instant.tzinfo).astimezone(UTC), due
    return due, None


def _whole_days(first: date, last: date) -> _Span:
    """DTEND is the day after the last."""
    return first, max(first, last) + timedelta(days=1) if last < date.max else None


def _notes(deadline: Deadline) -> Iterator[str]:
    clock = deadline.time.isoformat().removesuffix(":00") if deadline.time else None
    when = " ".join(filter(None, (days_of(deadline.opens, deadline.date), clock, deadline.zone)))
    yield f"{deadline.label or deadline.title}: {when}"
    if deadline.is_approximate:
        yield "The call names no exact day."
    elif not deadline.instant:
        yield "The call names no time zone."
    elif deadline.is_time_inferred:
        yield "The call names no time: the end of the day is assumed."
    if deadline.replaces:
        yield f"Formerly {', '.join(map(day_of, deadline.replaces))}."


def _about(event: Event, base: str) -> Iterator[str]:
    yield ", ".join(filter(None, (event.name, days_of(event.start, event.end), place_of(event))))
    links = {"Home page": event.home_page, "Submit": event.submission_link, "Evidence": base + event.path}
    yield from (f"{name}: {link}" for name, url in links.items() if (link := web_link(url)))
