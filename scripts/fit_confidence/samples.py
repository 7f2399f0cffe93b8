"""The values that a domain gives for the labelled pages and sites, each with its measures and whether it is right."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from labelled import LabelledSource, ingested, paired_events, scorer
from pyoxigraph import NamedNode

from ontoextract.authoring.evaluation.value_matching import pair_items
from ontoextract.claims.record_views import RecordValue, record_fields, record_json
from ontoextract.domain.domain import Domain, load_domain
from ontoextract.identity.candidate_values import Slot
from ontoextract.identity.merge import MergedEntity
from ontoextract.rdf.facts import Measures, local
from ontoextract.rdf.namespaces import RDF, local_name
from ontoextract.services.reading import process_document
from ontoextract.sources.source_reader import read_sources
from ontoextract.store.entities.members import open_members
from ontoextract.store.reader import open_ledger


class Sample(NamedTuple):
    fold: int
    key: str
    property: str
    measures: Measures
    is_right: bool
    weight: float = 1.0
    """The items of a list share a weight of one."""


def page_samples(reference: str, shared: Path, page: LabelledSource) -> list[Sample]:
    domain, label = load_domain(reference), page.label
    _, _, claims = process_document(next(read_sources([str(page.path)])), domain)
    if not claims.records:
        return []
    node, samples = claims.records[0], []
    record = record_json(claims.facts, node, domain)
    for field in record_fields(claims.facts, node, domain):
        if not isinstance(label.get(field.key), list) or field.key == "deadlines":
            continue
        if field.many:
            right = set(pair_items(list(map(_first, label[field.key])), list(map(_first, record[field.key]))).values())
        else:
            right = {0} if scorer(shared).agrees(field.key, label, record) else set()
        property_ = _property_of(field.key, claims.facts.classes(node), domain).value
        samples += (
            Sample(page.fold, field.key, property_, _measures(value), index in right, 1 / len(field.values))
            for index, value in enumerate(field.values)
            if _measures(value)
        )
    return samples


def site_samples(reference: str, shared: Path, site: LabelledSource) -> list[Sample]:
    domain = load_domain(reference)
    with ingested(site, reference, shared) as store, open_ledger(store.folder) as ledger:
        members = open_members(ledger, domain.name)
        entities = {local(path): members.merged(path) for path in ledger.entities.records(domain.name)}
    records = [record_json(merged.facts, node, domain) | {"id": node} for node, merged in entities.items()]
    return [
        Sample(site.fold, key, slot.property.value, measures, is_right)
        for wanted, record in paired_events(site, records, shared)
        for key, slot, is_right in _judged_slots(wanted, record, entities[record["id"]], domain, shared)
        if slot in entities[record["id"]].assessments
        and (measures := entities[record["id"]].assessments[slot].measures)
    ]


def _judged_slots(
    wanted: dict[str, Any], record: dict[str, Any], merged: MergedEntity, domain: Domain, shared: Path
) -> Iterator[tuple[str, Slot, bool]]:
    """Yield the slot of each labelled key, and of each other deadline, with whether its value is right."""
    tools, classes = scorer(shared), merged.facts.classes(record["id"])
    slots_of_parts = {winner.value: slot for slot, (winner, *_) in merged.slots.items() if winner.rule and slot.key}
    paths = {field.key: field.path[0] for field in domain.views.fields(classes)} | {"type": RDF.type}
    for key in (key for key in tools.FIELDS if key in wanted and key in record):
        part = merged.shortcut_parts.get(paths[key])
        yield key, slots_of_parts[part] if part else Slot(paths[key]), tools.agrees(key, wanted, record)
    if "deadlines" not in wanted:
        return
    right, unsure = tools.dated(wanted["deadlines"]), tools.dated(wanted.get("unsureDeadlines", []))
    fields = record_fields(merged.facts, record["id"], domain)
    parts = next((field.values for field in fields if field.key == "deadlines"), ())
    for part, deadline in zip(parts, record.get("deadlines", []), strict=True):
        pair = tools.dated([deadline])
        if pair - (unsure - right) and part.node not in merged.shortcut_parts.values():
            yield "deadlines", slots_of_parts[part.node], pair <= right


def _first(item: object) -> object:
    """Return a list's item, or the name of one that is an object."""
    return item.get("name") if isinstance(item, dict) else item


def _measures(value: RecordValue) -> Measures:
    return value.evidence.measures if value.evidence else ()


def _property_of(key: str, classes: Any, domain: Domain) -> NamedNode:
    """Return the record's property that holds a key's value: for a shortcut, the one that holds its part."""
    if key == local_name(RDF.type):
        return RDF.type
    first = next(field.path[0] for field in domain.views.fields(classes) if field.key == key)
    shortcut = domain.shortcuts.get(first)
    return shortcut.among if shortcut and shortcut.among else first
