"""The events of a snapshot."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from datetime import date, datetime, time
from typing import TypeVar

from pyoxigraph import DefaultGraph, NamedNode

from ontoextract.claims.model import Model, load_model
from ontoextract.claims.provenance import statements_of
from ontoextract.domain.folders import DomainFolders
from ontoextract.events.model import SCI, Deadline, Event
from ontoextract.rdf.facts import Value
from ontoextract.rdf.namespaces import RDF, SCHEMA, local_name
from ontoextract.store.reader import Snapshot

Parsed = TypeVar("Parsed")


def events_model(domains: Iterable[DomainFolders]) -> Model | None:
    """That of the first domain whose records are scientific events. One that only reuses their terms is not."""
    return next((it for it in map(load_model, domains) if it.declarations.about(SCI.ScientificEvent)), None)


def read_events(snapshot: Snapshot, model: Model) -> list[Event]:
    """By path."""
    columns = _Columns(snapshot, model)
    quads = snapshot.graph.quads_for_pattern(None, RDF.type, SCI.ScientificEvent, DefaultGraph())
    return sorted((columns.event(node) for node, _, _ in statements_of(quads)), key=lambda event: event.path)


class _Columns:
    """One scan for each property is far quicker than one look-up for each node."""

    def __init__(self, snapshot: Snapshot, model: Model) -> None:
        self._snapshot, self._ontology = snapshot, model.ontology
        self._columns: dict[NamedNode, dict[Value, list[Value]]] = {}

    def event(self, node: NamedNode) -> Event:
        series, class_ = self._values(node, SCI.inSeries), self._ontology.most_specific(self._values(node, RDF.type))
        deadlines = map(self._deadline, self._values(node, SCI.deadline))
        return Event(
            path=self._path(node),
            type=local_name((class_ or SCI.ScientificEvent).value),
            name=self._text(node, SCHEMA.name),
            acronym=self._text(node, SCI.acronym),
            year=self._parsed(int, node, SCI.year),
            start=self._parsed(date.fromisoformat, node, SCHEMA.startDate),
            end=self._parsed(date.fromisoformat, node, SCHEMA.endDate),
            city=self._text(node, SCHEMA.location, SCI.city),
            country=self._text(node, SCHEMA.location, SCI.countryCode),
            venue=self._text(node, SCI.venue),
            attendance_mode=self._text(node, SCI.attendanceMode),
            status=self._text(node, SCI.status),
            host=self._text(node, SCI.hostAcronym),
            home_page=self._text(node, SCHEMA.url),
            submission_link=self._text(node, SCI.submissionLink),
            series=self._path(series[0]) if series else None,
            topics=sorted((name.value for name in self._values(node, SCI.topic, SCHEMA.name)), key=str.casefold),
            deadlines=sorted(deadlines, key=lambda deadline: (deadline.date, deadline.path)),
        )

    def _deadline(self, node: Value) -> Deadline:
        return Deadline(
            path=self._path(node),
            kind=self._text(node, SCI.kind) or "",
            date=date.fromisoformat(self._text(node, SCI.date) or ""),
            track_key=self._text(node, SCI.trackKey) or "",
            track=self._text(node, SCI.track),
            round=self._text(node, SCI["round"]),
            label=self._text(node, SCI.label),
            opens=self._parsed(date.fromisoformat, node, SCI.opens),
            time=self._parsed(time.fromisoformat, node, SCI.time),
            zone=self._text(node, SCI.zone),
            instant=self._parsed(datetime.fromisoformat, node, SCI.instant),
            is_time_inferred=self._text(node, SCI.timeInferred) == "true",
            is_approximate=self._text(node, SCI.approximate) == "true",
            replaces=tuple(sorted(date.fromisoformat(day.value) for day in self._values(node, SCI.replaces))),
        )

    def _path(self, node: Value) -> str:
        return node.value.removeprefix(self._snapshot.pointer.base)

    def _parsed(self, parse: Callable[[str], Parsed], node: Value, property_: NamedNode) -> Parsed | None:
        return parse(text) if (text := self._text(node, property_)) else None

    def _text(self, node: Value, *path: NamedNode) -> str | None:
        return next(map(self._ontology.plain, self._values(node, *path)), None)

    def _values(self, node: Value, *path: NamedNode) -> list[Value]:
        found = [node]
        for step in path:
            found = [value for subject in found for value in self._column(step).get(subject, ())]
        return found

    def _column(self, property_: NamedNode) -> dict[Value, list[Value]]:
        if property_ not in self._columns:
            column = self._columns[property_] = defaultdict(list)
            quads = self._snapshot.graph.quads_for_pattern(None, property_, None, DefaultGraph())
            for subject, _, value in statements_of(quads):
                column[subject].append(value)
        return self._columns[property_]
