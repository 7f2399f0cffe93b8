"""Builds events from the JSON records of a snapshot. The keys are those of `shapes/science/views.ttl`."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from datetime import date, datetime, time
from typing import TypeVar

from pyoxigraph import DefaultGraph, NamedNode, QuerySolutions

from ontoextract.claims.record_views import Json
from ontoextract.domain.domain import Domain
from ontoextract.domain.folders import SHIPPED
from ontoextract.domain.graph.views import Views
from ontoextract.events.event import DBLP_STREAMS, SCI, Deadline, Event
from ontoextract.rdf.facts import SURE
from ontoextract.rdf.namespaces import OWL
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
        "series",
        "startDate",
        "status",
        "submissionLink",
        "topics",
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
    base = snapshot.pointer.base
    areas = _areas_by_event(snapshot)
    events = (
        _build_event(
            record, base, set(_confirmed_deadlines(snapshot, record)), _dblp_key(snapshot, record), areas[record["id"]]
        )
        for record in records
    )
    return sorted(events, key=lambda event: event.path)


def _areas_by_event(snapshot: Snapshot) -> defaultdict[str, set[NamedNode]]:
    """Return the research areas of each event's topics, by the event's IRI. Records do not have them."""
    areas = defaultdict(set)
    rows = snapshot.graph.query(_AREAS_QUERY)
    assert isinstance(rows, QuerySolutions)
    for row in rows:
        areas[row["event"].value].add(row["area"])
    return areas


def _dblp_key(snapshot: Snapshot, record: Json) -> str | None:
    """Return the dblp key of an event's series: that of the watch list, or else the one that `link` attached."""
    if "series" not in record:
        return None
    if listed := record["series"].get("dblp"):
        return str(listed)
    links = snapshot.graph.quads_for_pattern(NamedNode(record["series"]["id"]), OWL.sameAs, None, DefaultGraph())
    iris = (quad.object.value for quad in links if isinstance(quad.object, NamedNode))
    return min((iri.removeprefix(DBLP_STREAMS) for iri in iris if iri.startswith(DBLP_STREAMS)), default=None)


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


def _build_event(record: Json, base: str, confirmed: set[str], dblp: str | None, areas: set[NamedNode]) -> Event:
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
        series=record["series"]["id"].removeprefix(base) if "series" in record else None,
        dblp=dblp,
        areas=frozenset(areas),
        ranks=tuple(sorted(record.get("series", {}).get("ranks", ()))),
        tags=tuple(sorted(record.get("series", {}).get("tags", ()))),
        topics=sorted(record.get("topics", ()), key=str.casefold),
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
