"""Builds events from the JSON records of a snapshot. The keys are those of `shapes/science/views.ttl`."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from datetime import date, datetime, time
from functools import partial
from heapq import nsmallest
from typing import TypeVar

from pyoxigraph import NamedNode

from ontoextract.claims.record_views import Json
from ontoextract.domain.domain import Domain
from ontoextract.domain.folders import SHIPPED
from ontoextract.domain.graph.views import Views
from ontoextract.events.event import DBLP_STREAMS, SCI, Deadline, Event
from ontoextract.rdf.facts import SURE
from ontoextract.rdf.namespaces import OWL, SCHEMA
from ontoextract.rdf.queries import select
from ontoextract.rdf.turtle import Triples
from ontoextract.store.format_1 import EvidenceFromClaims
from ontoextract.store.record_scan import scan_records
from ontoextract.store.snapshots.pointer import Snapshot

Parsed = TypeVar("Parsed")

# Only these keys are read. The committee, above all, is most of a graph and no list of events needs it.
_EVENT_KEYS = frozenset(
    {
        "acronym",
        "attendanceMode",
        "city",
        "country",
        "deadlines",
        "endDate",
        "homePage",
        "name",
        "partOf",
        "series.dblp",
        "series.ranks",
        "series.tags",
        "startDate",
        "status",
        "submissionLink",
        "venue",
        "year",
    }
)
_AREAS_QUERY = f"""SELECT DISTINCT ?event ?area {{
    ?topic {SCI.area} ?area FILTER isIRI(?area) LATERAL {{ ?event {SCI.topic} ?topic }} }}"""


def find_events_domain(domains: Iterable[Domain]) -> Domain | None:
    """Return the first domain whose records are scientific events. Merely reusing their terms does not count."""
    for domain in domains:
        if domain.shapes.triples.about(SCI.ScientificEvent):
            return domain
    return None


def read_events(snapshot: Snapshot, domain: Domain) -> list[Event]:
    """Return all events of a snapshot, sorted by path."""
    # The shipped view is used even for a copy of the domain, whose own view may have other keys.
    views = Views(Triples([SHIPPED / "shapes" / "science" / "views.ttl"]), domain.ontology)
    records = scan_records(snapshot.graph, views, domain.ontology, SCI.ScientificEvent, _EVENT_KEYS)
    areas = _areas_by_event(snapshot)
    linked_keys = _linked_dblp_keys(snapshot)
    events = (_build_event(snapshot, record, linked_keys, areas[record["id"]]) for record in records)
    return sorted(events, key=lambda event: event.path)


def commonest_topics(snapshot: Snapshot, limit: int) -> list[str]:
    """Return the names of the topics that most events have."""
    rows = select(snapshot.graph, f"SELECT ?topic (COUNT(*) AS ?count) {{ ?event {SCI.topic} ?topic }} GROUP BY ?topic")
    commonest = nsmallest(limit, rows, key=lambda row: (-int(row["count"].value), row["topic"].value))
    return list(dict.fromkeys(name.value for row in commonest for name in snapshot.values(row["topic"], SCHEMA.name)))


def _topics_of(snapshot: Snapshot, event: NamedNode) -> list[str]:
    topics = (topic for topic in snapshot.values(event, SCI.topic) if isinstance(topic, NamedNode))
    names = (name for topic in topics for name in snapshot.values(topic, SCHEMA.name))
    return sorted((name.value for name in names), key=str.casefold)


def _areas_by_event(snapshot: Snapshot) -> defaultdict[str, set[NamedNode]]:
    """Return the research areas of each event's topics, by the event's IRI. Records do not have them."""
    areas = defaultdict(set)
    for row in select(snapshot.graph, _AREAS_QUERY):
        areas[row["event"].value].add(row["area"])
    return areas


def _linked_dblp_keys(snapshot: Snapshot) -> dict[str, str]:
    """Return the dblp key that `link` has attached to each series, by its IRI. The watch list's comes before it."""
    pattern = f"?series {OWL.sameAs} ?iri FILTER EXISTS {{ ?event {SCI.inSeries} ?series }}"
    rows = select(snapshot.graph, f"SELECT ?series ?iri {{ {pattern} FILTER isIRI(?iri) }} ORDER BY DESC(?iri)")
    return {
        series.value: iri.value.removeprefix(DBLP_STREAMS) for series, iri in rows if iri.value.startswith(DBLP_STREAMS)
    }


def _confirmed_deadlines(snapshot: Snapshot, record: Json) -> Iterator[str]:
    """Yield the IRIs of an event's deadlines whose date is sure, or was checked or set by a person."""
    if "deadlines" not in record:
        return
    event = NamedNode(record["id"])
    facts = snapshot.evidence.cited_facts(event, only=SCI.date) if snapshot.evidence else None
    if facts is None:
        facts = EvidenceFromClaims(snapshot.graph).cited_facts(event)
    for deadline, property_, _, evidence in facts:
        if property_ == SCI.date and evidence and (evidence.checked or evidence.confidence >= SURE):
            yield deadline.value


def _build_event(snapshot: Snapshot, record: Json, linked_keys: dict[str, str], areas: set[NamedNode]) -> Event:
    base, series = snapshot.pointer.base, record.get("series", {})
    confirmed = set(_confirmed_deadlines(snapshot, record))
    deadlines = (
        _build_deadline(deadline, base, deadline["id"] in confirmed) for deadline in record.get("deadlines", ())
    )
    return Event(
        path=record["id"].removeprefix(base),
        type=record["type"],
        name=record.get("name"),
        acronym=record.get("acronym"),
        year=_parse(int, record.get("year")),
        start=_parse(date.fromisoformat, record.get("startDate")),
        end=_parse(date.fromisoformat, record.get("endDate")),
        city=record.get("city"),
        country=record.get("country"),
        venue=record.get("venue"),
        attendance_mode=record.get("attendanceMode"),
        status=record.get("status"),
        host=record.get("partOf"),
        home_page=record.get("homePage"),
        submission_link=record.get("submissionLink"),
        series=series["id"].removeprefix(base) if series else None,
        dblp=series.get("dblp") or linked_keys.get(series.get("id")),
        areas=frozenset(areas),
        ranks=tuple(sorted(series.get("ranks", ()))),
        tags=tuple(sorted(series.get("tags", ()))),
        load_topics=partial(_topics_of, snapshot, NamedNode(record["id"])),
        deadlines=sorted(deadlines, key=lambda deadline: (deadline.order, deadline.path)),
    )


def _build_deadline(record: Json, base: str, is_confirmed: bool) -> Deadline:
    return Deadline(
        path=record["id"].removeprefix(base),
        kind=record.get("kind", ""),
        date=date.fromisoformat(record["date"]),
        track_key=record.get("trackKey", ""),
        track=record.get("track"),
        round=_parse(str, record.get("round")),
        label=record.get("label"),
        opens=_parse(date.fromisoformat, record.get("opens")),
        time=_parse(time.fromisoformat, record.get("time")),
        zone=record.get("zone"),
        instant=_parse(datetime.fromisoformat, record.get("instant")),
        is_time_inferred=record.get("timeInferred", False),
        is_approximate=record.get("approximate", False),
        replaces=tuple(sorted(map(date.fromisoformat, record.get("replaces", ())))),
        is_confirmed=is_confirmed,
    )


def _parse(parse: Callable[[str], Parsed], value: str | None) -> Parsed | None:
    return None if value is None else parse(value)
