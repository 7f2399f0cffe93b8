"""Build records, the JSON views of a node that its domain declares."""

from dataclasses import dataclass
from typing import Any

from pyoxigraph import Literal, NamedNode

from ontoextract.domain.domain import Domain
from ontoextract.domain.graph.ontology import Ontology
from ontoextract.domain.graph.views import ViewField
from ontoextract.rdf.facts import Evidence, Fact, Facts, Value
from ontoextract.rdf.namespaces import RDF, XSD, local_name
from ontoextract.rdf.ordering import FRACTIONAL_TYPES, INTEGER_TYPES

Json = dict[str, Any]


@dataclass(frozen=True)
class RecordValue:
    """One value in a record, with its evidence. An object has `fields`, and None as its `value`."""

    value: str | int | float | bool | None
    evidence: Evidence | None
    fields: "tuple[RecordField, ...]" = ()
    node: Value | None = None
    """The node that an object describes, or the node that has a plain value. It is not part of the JSON."""


@dataclass(frozen=True)
class RecordField:
    """One key of a record, with its values."""

    key: str
    many: bool
    """Whether JSON shows the values as a list. If not, there is exactly one."""
    values: tuple[RecordValue, ...]


def record_fields(facts: Facts, node: NamedNode, domain: Domain) -> tuple[RecordField, ...]:
    """Return the node's type, followed by those fields of its views that have a value."""
    classes = facts.classes(node)
    most_specific = domain.ontology.most_specific(classes)
    types = [
        RecordField("type", False, (RecordValue(local_name(fact.value.value), fact.evidence),))
        for fact in facts.get(node, RDF.type)
        if fact.value == most_specific
    ]
    return (*types, *_fill_fields(facts, node, domain.views.fields(classes), domain.ontology))


def record_json(facts: Facts, node: NamedNode, domain: Domain) -> Json:
    """Return the node's record as JSON, with the evidence for each key under `evidence`."""
    fields = record_fields(facts, node, domain)
    return {**_values_json(fields), "evidence": _evidence_by_key(fields, domain.ontology)}


def _fill_fields(facts: Facts, node: Value, view: tuple[ViewField, ...], ontology: Ontology) -> tuple[RecordField, ...]:
    fields = []
    for field in view:
        found = (field.written_as and facts.get(node, field.written_as)) or facts.follow(node, field.path)
        values = [value for fact in found if (value := _record_value(facts, fact, field, ontology))]
        if values:
            fields.append(RecordField(field.key, field.many, tuple(values if field.many else values[:1])))
    return tuple(fields)


def _record_value(facts: Facts, fact: Fact, field: ViewField, ontology: Ontology) -> RecordValue | None:
    """Return the fact's value as the field shows it, or None for an object that would be empty."""
    if not field.fields:
        return RecordValue(json_value(fact.value, ontology), fact.evidence, node=fact.subject)
    nested = _fill_fields(facts, fact.value, field.fields, ontology)
    if not nested:
        return None
    nested_evidence = (value.evidence for inner in nested for value in inner.values if value.evidence)
    return RecordValue(None, fact.evidence or next(nested_evidence, None), nested, fact.value)


def json_value(value: Value, ontology: Ontology) -> str | int | float | bool:
    """Return an RDF term as a record shows it."""
    if isinstance(value, Literal):
        if value.datatype == XSD.boolean:
            return value.value in ("true", "1")
        is_number = value.datatype in INTEGER_TYPES or value.datatype in FRACTIONAL_TYPES
        if value.datatype in (XSD.integer, XSD.decimal) or (is_number and ontology.has_plain_values):
            return _number(value.value)
    return ontology.plain(value)


def _number(text: str) -> int | float | str:
    try:
        return float(text) if "." in text else int(text)
    except ValueError:
        return text


def _values_json(fields: tuple[RecordField, ...]) -> Json:
    record = {}
    for field in fields:
        values = [_values_json(value.fields) if value.fields else value.value for value in field.values]
        record[field.key] = values if field.many else values[0]
    return record


def _evidence_by_key(fields: tuple[RecordField, ...], ontology: Ontology) -> Json:
    """Return each field's evidence. A list has that of its first item, and under `items` that of every item."""
    by_key = {}
    for field in fields:
        items = [_evidence_json(value, ontology) for value in field.values]
        first = next(filter(None, items), None)
        if first is None:
            continue
        if field.many:
            first = {**first, "items": items}
            first.pop("fields", None)
        by_key[field.key] = first
    return by_key


def _evidence_json(value: RecordValue, ontology: Ontology) -> Json | None:
    """Return a value's evidence. An object has that of its first field, and under `fields` any that differs."""
    evidence = value.evidence
    if evidence is None:
        return None
    own: Json = {
        "quote": evidence.quote,
        "rule": ontology.short(evidence.extractor),
        "confidence": round(evidence.confidence, 3),
    }
    if evidence.checked:
        own["checked"] = evidence.checked
    differing = {key: other for key, other in _evidence_by_key(value.fields, ontology).items() if other != own}
    return {**own, "fields": differing} if differing else own
