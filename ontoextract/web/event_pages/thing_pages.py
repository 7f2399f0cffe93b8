"""The pages of what events share: people, organisations, series, places and topics. Each lists its events."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import date

from pyoxigraph import Literal, NamedNode

from ontoextract.events.event import SCI, SUBMISSION_KINDS, Deadline, Event
from ontoextract.rdf.namespaces import OWL, RDF, SCHEMA
from ontoextract.web.event_pages.series_chart import build_series_chart, year_of
from ontoextract.web.pages.rendering import TemplateContext
from ontoextract.web.pages.resource_describer import DisplayTerm, ResourceDescriber
from ontoextract.web.pages.site_data import SiteData

DEADLINE_COLUMNS = (*SUBMISSION_KINDS, "notification")
"""The kinds of deadline that a table of events shows."""


@dataclass(frozen=True)
class EventRow:
    """An event in a table."""

    event: Event
    place: str | None
    """The IRI of its town or country."""
    deadlines: list[Deadline]
    """Those of its main track, or all if it has no such track, for submitting work and for the notification."""


@dataclass(frozen=True)
class RoleRow:
    """One person's service to one event, in a table."""

    event: Event
    person: DisplayTerm
    role: str
    organisation: DisplayTerm | None

    @property
    def year(self) -> int | None:
        return year_of(self.event)


class ThingPages:
    """Gathers the variables of these pages, and the links to them from an event's page."""

    def __init__(self, data: SiteData, resources: ResourceDescriber, events: Mapping[str, Event]) -> None:
        """`events` are the events as they are published, by path."""
        self._data = data
        self._resources = resources
        self._events = events

    def page(self, node: NamedNode) -> tuple[str, TemplateContext] | None:
        """Return the template for a node and its variables, or None if the node is none of these things."""
        pages = {
            SCI.Person: ("person.html", self._person),
            SCI.Organization: ("organisation.html", self._organisation),
            SCI.EventSeries: ("series.html", self._series),
            SCI.Place: ("place.html", self._place),
            SCI.Topic: ("topic.html", self._topic),
        }
        for class_, (template, context) in pages.items():
            if self._is_a(node, class_):
                addresses = {
                    "home_pages": self._texts(node, SCHEMA.url),
                    "identifiers": self._texts(node, OWL.sameAs, SCHEMA.sameAs),
                }
                return template, addresses | context(node)
        return None

    def event_links(self, event: NamedNode) -> TemplateContext:
        """Return an event's place and host, the events that it hosts, and the organisation of each of its people."""
        organisations = {
            person: organisation.value
            for role in self._nodes(event, SCI.committeeRole)
            for person in self._nodes(role, SCI.person)
            for organisation in self._nodes(role, SCI.affiliation)
        }
        return {
            "place": self._place_of(event),
            "host": next(self._events_among(self._nodes(event, SCI.partOf)), None),
            "hosted": self._event_rows(SCI.partOf, event),
            "organisations": organisations,
        }

    def _person(self, person: NamedNode) -> TemplateContext:
        # A name alone never joins two people, so the same person may well have another page.
        namesakes = [
            other
            for name in self._texts(person, SCHEMA.name)
            for other in self._data.subjects(SCHEMA.name, Literal(name))
            if other != person and self._is_a(other, SCI.Person)
        ]
        return {"roles": self._role_rows(SCI.person, [person]), "namesakes": self._role_rows(SCI.person, namesakes)}

    def _organisation(self, organisation: NamedNode) -> TemplateContext:
        return {
            "roles": self._role_rows(SCI.affiliation, [organisation]),
            "countries": self._texts(organisation, SCI.basedIn),
        }

    def _series(self, series: NamedNode) -> TemplateContext:
        rows = self._event_rows(SCI.inSeries, series)
        return {
            "event_rows": rows,
            "chart": build_series_chart((row.event, row.deadlines) for row in rows),
            "acronym": next(iter(self._texts(series, SCI.acronym)), None),
            "dblp_keys": self._texts(series, SCI.dblpKey),
            "ranks": self._texts(series, SCI.rank),
            "tags": self._texts(series, SCI.tag),
        }

    def _place(self, place: NamedNode) -> TemplateContext:
        return {
            "event_rows": self._event_rows(SCHEMA.location, place),
            "countries": self._texts(place, SCI.countryCode),
            "position": self._texts(place, SCHEMA.latitude) + self._texts(place, SCHEMA.longitude),
        }

    def _topic(self, topic: NamedNode) -> TemplateContext:
        areas = sorted(map(self._resources.display, self._nodes(topic, SCI.area)), key=lambda area: area.text)
        return {"event_rows": self._event_rows(SCI.topic, topic), "areas": areas}

    def _event_rows(self, property_: NamedNode, value: NamedNode) -> list[EventRow]:
        """Return the events that have this value, the latest first."""
        rows = []
        for event in sorted(self._events_among(self._data.subjects(property_, value)), key=_latest_first):
            deadlines = [deadline for deadline in event.deadlines if deadline.kind in DEADLINE_COLUMNS]
            main_track = [deadline for deadline in deadlines if deadline.is_main_track]
            rows.append(EventRow(event, self._place_of(self._data.node(event.path)), main_track or deadlines))
        return rows

    def _role_rows(self, property_: NamedNode, values: Iterable[NamedNode]) -> list[RoleRow]:
        """Return the roles that have one of these values, those of the latest event first."""
        display = self._resources.display
        rows = [
            RoleRow(
                event,
                display(person),
                ", ".join(self._texts(role, SCI.roleName)),
                next(map(display, self._nodes(role, SCI.affiliation)), None),
            )
            for value in values
            for role in self._data.subjects(property_, value)
            for event in self._events_among(self._data.subjects(SCI.committeeRole, role))
            for person in self._nodes(role, SCI.person)
        ]
        return sorted(rows, key=lambda row: (_latest_first(row.event), row.person.text, row.person.iri))

    def _place_of(self, event: NamedNode) -> str | None:
        return next(
            (place.value for place in self._nodes(event, SCHEMA.location) if self._is_a(place, SCI.Place)), None
        )

    def _events_among(self, nodes: Iterable[NamedNode]) -> Iterator[Event]:
        return filter(None, (self._events.get(self._data.path(node) or "") for node in nodes))

    def _is_a(self, node: NamedNode, class_: NamedNode) -> bool:
        return class_ in self._data.values(node, RDF.type)

    def _nodes(self, node: NamedNode, property_: NamedNode) -> list[NamedNode]:
        return [value for value in self._data.values(node, property_) if isinstance(value, NamedNode)]

    def _texts(self, node: NamedNode, *properties: NamedNode) -> list[str]:
        return sorted({value.value for property_ in properties for value in self._data.values(node, property_)})


def _latest_first(event: Event) -> tuple[int, int, str]:
    return -(year_of(event) or 0), -(event.start or date.min).toordinal(), event.path
