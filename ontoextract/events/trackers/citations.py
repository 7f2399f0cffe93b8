"""The quote and the link behind an event's values, and which of them are sure."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from pyoxigraph import NamedNode

from ontoextract.events.event import SCI, Event
from ontoextract.events.formatting import safe_link
from ontoextract.rdf.facts import SURE, Evidence
from ontoextract.rdf.namespaces import SCHEMA
from ontoextract.store.entities.merged_records import MergedRecords
from ontoextract.store.snapshots.pointer import Snapshot

_PATH_BY_FIELD = {
    "name": (SCHEMA.name,),
    "year": (SCI.year,),
    "start": (SCHEMA.startDate,),
    "end": (SCHEMA.endDate,),
    "venue": (SCI.venue,),
    "city": (SCHEMA.location, SCI.city),
    "country": (SCHEMA.location, SCI.countryCode),
}


class CitedValue(NamedTuple):
    """What a value rests on."""

    quote: str
    link: str | None
    """The page that was quoted, or else the event's home page."""
    checked: str | None
    """The day on which a person checked or set the value."""
    is_sure: bool


def read_citations(snapshot: Snapshot, records: MergedRecords, event: Event) -> dict[str, CitedValue]:
    """Return the citations for an event, by the name of a field of `Event` or by the path of a deadline."""
    base = snapshot.pointer.base
    node = NamedNode(base + event.path)
    facts = records.facts(node)
    found = {name: facts.follow(node, path) for name, path in _PATH_BY_FIELD.items()}
    for deadline in event.deadlines:
        found[deadline.path] = facts.follow(NamedNode(base + deadline.path), (SCI.date,))
    return {
        name: _citation(snapshot, fact.evidence, event)
        for name, stated in found.items()
        for fact in stated
        if fact.evidence
    }


def without_unsure_values(event: Event, citations: Mapping[str, CitedValue]) -> Event:
    """Return the event with only the name, dates, place and deadlines that are sure or checked."""
    unsure = {name for name in _PATH_BY_FIELD if name not in citations or not citations[name].is_sure} - {"year"}
    if event.start and event.end and unsure & {"start", "end"}:
        unsure |= {"start", "end"}  # One end alone would read as an event of one day.
    cleared: dict[str, Any] = dict.fromkeys(unsure)
    return replace(event.without_unconfirmed(), **cleared)


def _citation(snapshot: Snapshot, evidence: Evidence, event: Event) -> CitedValue:
    source = evidence.graph
    addresses = snapshot.graph.quads_for_pattern(source, SCHEMA.url, None, source) if source else ()
    address = next((quad.object.value for quad in addresses if hasattr(quad.object, "value")), event.home_page)
    is_sure = bool(evidence.checked) or evidence.confidence >= SURE
    return CitedValue(evidence.quote, safe_link(address), evidence.checked, is_sure)
