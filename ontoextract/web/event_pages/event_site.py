"""The site of a store that holds scientific events."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date, datetime
from functools import cached_property
from typing import NamedTuple, cast

from ontoextract.claims.record_views import RecordField, RecordValue
from ontoextract.domain.domain import Domain
from ontoextract.events import formatting
from ontoextract.events.catalog import find_events_domain
from ontoextract.events.event import DEFAULT_TITLE, Event
from ontoextract.events.event_filter import EventFilter, parse_filter
from ontoextract.events.event_keys import EventKeys
from ontoextract.events.feed import FEED_PATH
from ontoextract.rdf.facts import DEFAULT_BASE
from ontoextract.services.event_exporter import EventExporter
from ontoextract.store.entities.history import Change
from ontoextract.web.event_pages.filter_form import FilterForm
from ontoextract.web.event_pages.thing_pages import DEADLINE_COLUMNS, ThingPages
from ontoextract.web.event_pages.timeline import build_timeline
from ontoextract.web.pages.page_markup import schema_org_markup
from ontoextract.web.pages.rendering import PageRequest, PageResponse, TemplateContext
from ontoextract.web.pages.site import Site, SiteOptions
from ontoextract.web.pages.site_data import SiteData

CALENDAR_PATH = "deadlines.ics"


class _CommitteeMember(NamedTuple):
    name: RecordValue
    """Its `node` is the person."""
    affiliation: object


def create_site(data: SiteData, options: SiteOptions) -> Site:
    """Return an `EventSite` if the store has a domain of scientific events, or else a generic site."""
    domain = find_events_domain(data.domains)
    return EventSite(data, options, domain) if domain else Site(data, options)


class EventSite(Site):
    """A site whose front page lists events, with a page for each event, a calendar and a feed."""

    default_title = DEFAULT_TITLE
    template_packages = ("ontoextract.web.event_pages", *Site.template_packages)
    about_template = "about-events.html"

    def __init__(self, data: SiteData, options: SiteOptions, domain: Domain) -> None:
        super().__init__(data, options)
        self._exporter = EventExporter(data.store, data.snapshot, domain)

    def file_paths(self) -> Iterator[str]:
        yield from super().file_paths()
        yield from (CALENDAR_PATH, FEED_PATH)

    def file_response(self, request: PageRequest) -> PageResponse | None:
        if request.path not in (CALENDAR_PATH, FEED_PATH):
            return super().file_response(request)
        only_path = request.parameters.get("event", "")
        if request.path == CALENDAR_PATH:
            calendar = self._exporter.filtered_calendar(parse_filter(request.parameters), request.now, only_path)
            return PageResponse("text/calendar", calendar)
        events = [event for event in self._filtered_events(request) if only_path in ("", event.path)]
        return PageResponse("application/atom+xml", self._exporter.feed(events))

    def front_page(self, request: PageRequest) -> PageResponse:
        """List the events that pass the request's filters, the most urgent first."""
        events = sorted(self._filtered_events(request), key=lambda event: _urgency(event, request.now))
        context = {
            **self.passages_context(request),
            **self.paginate(events, request),
            **self._filter_form.context(request.parameters),
            "whole_words": self._exporter.names.whole_words,
            "keys_of": lambda event: EventKeys(event, self._exporter.names).as_json(),
            "open_count": sum(1 for event in events if event.next_deadline(request.now)),
            "timeline": build_timeline(events, request.now),
        }
        return self.render("events.html", request, context)

    def record_page(
        self, request: PageRequest, path: str, fields: Sequence[RecordField], context: TemplateContext
    ) -> PageResponse:
        event = self._exporter.events.get(path)
        if not event:
            return super().record_page(request, path, fields, context)
        values = {field.key: field.values for field in fields}
        changes = cast(list[Change], context["changes"])
        date_evidence = {
            self.data.path(deadline.node): _nested_values(deadline)["date"].evidence
            for deadline in values.get("deadlines", ())
            if deadline.node
        }
        event_context = {
            "event": event,
            "values": values,
            "changes": [change for change in changes if not event.withholds(change.subject)],
            "deadlines": [(deadline, date_evidence[deadline.path]) for deadline in event.deadlines],
            "committee": _group_by_role(values.get("committee", ())),
            "editions": [edition for edition in self._editions.get(event.series, ()) if edition.path != path],
            "last_read": self.data.last_read(path),
            "markup": schema_org_markup(self.data, self.data.node(path)),
            **self._thing_pages().event_links(self.data.node(path)),
        }
        return self.render("event.html", request, context | event_context)

    def resource_page(self, request: PageRequest, path: str, context: TemplateContext) -> PageResponse:
        if page := self._thing_pages().page(self.data.node(path)):
            template, thing_context = page
            return self.render(template, request, context | thing_context)
        return super().resource_page(request, path, context)

    def _thing_pages(self) -> ThingPages:
        return ThingPages(self.data, self._resources, self._exporter.events)

    def record_title(self, path: str) -> str:
        event = self._exporter.whole_events.get(path)
        return event.title if event else super().record_title(path)

    def filtered_entities(self, request: PageRequest) -> set[str] | None:
        event_filter = replace(parse_filter(request.parameters), text="")
        if event_filter == EventFilter():
            return None
        return {event.path for event in self._exporter.select(event_filter, request.now)}

    def shared_context(self, request: PageRequest) -> TemplateContext:
        public_base = None if self.data.base == DEFAULT_BASE else self.data.base
        return super().shared_context(request) | {
            "formatting": formatting,
            "deadline_columns": DEADLINE_COLUMNS,
            "public_base": public_base,
        }

    def _filtered_events(self, request: PageRequest) -> list[Event]:
        return self._exporter.select(parse_filter(request.parameters), request.now)

    @cached_property
    def _editions(self) -> dict[str | None, list[Event]]:
        """The events of each series, by the series' path."""
        editions: dict[str | None, list[Event]] = {}
        for event in self._exporter.whole_events.values():
            if event.series:
                editions.setdefault(event.series, []).append(event)
        return editions

    @cached_property
    def _filter_form(self) -> FilterForm:
        return FilterForm(self.data.snapshot, self._exporter.whole_events.values(), self._exporter.names)


def _urgency(event: Event, now: datetime) -> tuple[int, float]:
    """Sort open calls first, by deadline; then coming events, by date; then past events, the latest first."""
    if deadline := event.next_deadline(now):
        return 0, deadline.closes.timestamp()
    day = event.start or max((deadline.date for deadline in event.deadlines), default=date(event.year or 1, 1, 1))
    if (event.end or day) >= now.date():
        return 1, day.toordinal()
    return 2, -day.toordinal()


def _nested_values(value: RecordValue) -> dict[str, RecordValue]:
    """Return the first value under each key of an object in a record."""
    return {field.key: field.values[0] for field in value.fields}


def _group_by_role(committee: Sequence[RecordValue]) -> dict[object, list[_CommitteeMember]]:
    """Group a record's committee by the name of the role, keeping the order of the source pages."""
    members_by_role: dict[object, list[_CommitteeMember]] = {}
    for member in map(_nested_values, committee):
        role = member["role"].value if "role" in member else ""
        affiliation = member["affiliation"].value if "affiliation" in member else ""
        members_by_role.setdefault(role, []).append(_CommitteeMember(member["name"], affiliation))
    return members_by_role
