"""The event browser, with its calendar and its feed."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date, datetime
from functools import cached_property
from http import HTTPStatus

from ontoextract.claims.record_views import RecordField, RecordValue
from ontoextract.events import event_filter as filters
from ontoextract.events import formatting as wording
from ontoextract.events.calendar import write_calendar
from ontoextract.events.catalog import events_model, read_events
from ontoextract.events.event import DEFAULT_TITLE, Event
from ontoextract.events.feed import write_feed
from ontoextract.store.entities.history import Change
from ontoextract.web.event_pages.markup import schema_org
from ontoextract.web.event_pages.timeline import timeline
from ontoextract.web.pages.replies import PageRequest, PageResponse
from ontoextract.web.pages.site import Site, SiteOptions
from ontoextract.web.pages.site_data import SiteData

CALENDAR, FEED = "deadlines.ics", "changes.atom"
_SUGGESTED_TOPICS = 100


def make_site(publication: SiteData, options: SiteOptions) -> Site:
    """With the event browser, if the store has events."""
    has_events = events_model(publication.domains)
    return (EventSite if has_events else Site)(publication, options)


class EventSite(Site):
    default_title = DEFAULT_TITLE
    template_packages = ("ontoextract.web.event_pages", *Site.template_packages)

    @cached_property
    def events(self) -> dict[str, Event]:
        domain = events_model(self.publication.domains)
        assert domain
        return {event.path: event for event in read_events(self.publication.snapshot, domain)}

    def files(self) -> Iterator[str]:
        yield from (*super().files(), CALENDAR, FEED)

    def file(self, visit: PageRequest) -> PageResponse | None:
        if visit.path not in (CALENDAR, FEED):
            return super().file(visit)
        events, settings, base = self._selected(visit), self.settings(), self.publication.base
        if only := visit.parameters.get("event"):
            events = [event for event in events if event.path == only]
        if visit.path == CALENDAR:
            return PageResponse("text/calendar", write_calendar(events, self._changes, base, settings.title))
        return PageResponse(
            "application/atom+xml", write_feed(events, self._changes, base, settings.title, settings.publisher)
        )

    def home(self, visit: PageRequest) -> PageResponse:
        found = sorted(self._selected(visit), key=lambda event: _urgency(event, visit.now))
        chosen = {name: visit.parameters.get(name, "") for name in filters.FILTER_PARAMETERS}
        still_open = sum(bool(event.next_deadline(visit.now)) for event in found)
        values = {"chosen": chosen, "still_open": still_open, "timeline": timeline(found, visit.now), **self._choices}
        return self.html(
            "events.html", visit, HTTPStatus.OK, **self.found_passages(visit) | values, **self.paged(found, visit)
        )

    def entities_chosen(self, visit: PageRequest) -> set[str] | None:
        chosen = replace(filters.parse_filter(visit.parameters), text="")
        return (
            None
            if chosen == filters.EventFilter()
            else {it.path for it in chosen.select(self.events.values(), visit.now)}
        )

    def title_of(self, path: str) -> str:
        return self.events[path].title if path in self.events else super().title_of(path)

    def record_page(
        self, visit: PageRequest, path: str, entries: Sequence[RecordField], values: dict[str, object]
    ) -> PageResponse:
        if not (event := self.events.get(path)):
            return super().record_page(visit, path, entries, values)
        by_key = {entry.key: entry.values for entry in entries}
        evidence = {
            self.publication.path(deadline.node): _fields(deadline)["date"].evidence
            for deadline in by_key.get("deadlines", ())
            if deadline.node
        }
        deadlines = [(deadline, evidence[deadline.path]) for deadline in event.deadlines]
        editions = [it for it in self._editions.get(event.series, ()) if it is not event]
        values |= {"deadlines": deadlines, "editions": editions, "markup": schema_org(event, self.publication.base)}
        committee = _committee(by_key.get("committee", ()))
        return self.html("event.html", visit, HTTPStatus.OK, event=event, committee=committee, **values)

    def html(
        self, template: str, visit: PageRequest, status: HTTPStatus = HTTPStatus.OK, **values: object
    ) -> PageResponse:
        name = "about-events.html" if template == "about.html" else template
        return super().html(name, visit, status, say=wording, **values)

    def _selected(self, visit: PageRequest) -> list[Event]:
        return filters.parse_filter(visit.parameters).select(self.events.values(), visit.now)

    @cached_property
    def _changes(self) -> list[Change]:
        return self.publication.changes()

    @cached_property
    def _editions(self) -> dict[str | None, list[Event]]:
        editions: dict[str | None, list[Event]] = {}
        for event in (event for event in self.events.values() if event.series):
            editions.setdefault(event.series, []).append(event)
        return editions

    @cached_property
    def _choices(self) -> dict[str, object]:
        events = self.events.values()
        topics = Counter(topic for event in events for topic in event.topics)
        return {
            "countries": sorted({event.country for event in events if event.country}, key=wording.country_name),
            "types": sorted({event.type for event in events}),
            "topics": sorted(topic for topic, _ in topics.most_common(_SUGGESTED_TOPICS)),
        }


def _fields(value: RecordValue) -> dict[str, RecordValue]:
    return {entry.key: entry.values[0] for entry in value.fields}


def _committee(members: Sequence[RecordValue]) -> list[tuple[object, list[dict[str, object]]]]:
    """The holders of each role, in the order of their pages."""
    by_role: dict[object, list[dict[str, object]]] = {}
    for fields in map(_fields, members):
        name = fields["name"]
        affiliation = fields["affiliation"].value if "affiliation" in fields else ""
        holder = {"iri": name.node and name.node.value, "name": name.value, "affiliation": affiliation}
        role = fields["role"].value if "role" in fields else ""
        by_role.setdefault(role, []).append({**holder, "evidence": name.evidence})
    return list(by_role.items())


def _urgency(event: Event, now: datetime) -> tuple[int, int]:
    """Open calls as they close; then events to come; then the past, backwards."""
    if due := event.next_deadline(now):
        return 0, due.date.toordinal()
    day = event.start or max((deadline.date for deadline in event.deadlines), default=date(event.year or 1, 1, 1))
    return (1, day.toordinal()) if (event.end or day) >= now.date() else (2, -day.toordinal())
