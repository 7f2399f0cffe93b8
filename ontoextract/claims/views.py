"""Records: the JSON views of a graph that a domain declares in its shapes."""

from dataclasses import dataclass
from typing import Any

from pyoxigraph import Literal, NamedNode

from ontoextract.claims.ontology import Ontology
from ontoextract.extraction.findings import Evidence
from ontoextract.rdf.facts import REC, Fact, Facts, Value
from ontoextract.rdf.namespaces import RDF, XSD, local_name
from ontoextract.rdf.turtle import Term, Triples

Json = dict[str, Any]
_RESERVED_KEYS = ("id", "type", "evidence")


@dataclass(frozen=True)
class Field:
    key: str
    path: tuple[NamedNode, ...]
    many: bool
    fields: "tuple[Field, ...]"
    """Those of the nested view, where the values are objects."""


@dataclass(frozen=True)
class Shown:
    """One value of a record: plain, or an object made of further entries."""

    value: str | int | float | bool | None
    evidence: Evidence | None
    entries: "tuple[Entry, ...]" = ()
    node: Value | None = None
    """The node that an object describes, or the node that has a plain value. It is not part of the JSON."""


@dataclass(frozen=True)
class Entry:
    key: str
    many: bool
    values: tuple[Shown, ...]


class Views:
    def __init__(self, declarations: Triples, ontology: Ontology) -> None:
        self._ontology = ontology
        self._fields: dict[Term, tuple[Field, ...]] = {}
        for view in declarations.subjects(REC.of):
            for class_ in declarations.objects(view, REC.of):
                self._fields[class_] = self._fields.get(class_, ()) + _compile(view, declarations, ())

    def list_keys(self) -> frozenset[str]:
        return frozenset(field.key for fields in self._fields.values() for field in fields if field.many)

    def fields(self, classes: list[Value]) -> tuple[Field, ...]:
        """Those of the views of all these classes, the most general first."""
        ordered = sorted(classes, key=lambda class_: len(self._ontology.superclasses(class_)))
        return tuple({field.key: field for class_ in ordered for field in self._fields.get(class_, ())}.values())

    def entries(self, facts: Facts, node: NamedNode) -> tuple[Entry, ...]:
        """A record's type, then its fields."""
        classes = facts.classes(node)
        specific = self._ontology.most_specific(classes)
        types = [
            Entry("type", False, (Shown(local_name(fact.value.value), fact.evidence),))
            for fact in facts.get(node, RDF.type)
            if fact.value == specific
        ]
        return (*types, *self._entries(facts, node, self.fields(classes)))

    def record(self, facts: Facts, node: NamedNode) -> Json:
        entries = self.entries(facts, node)
        return {**_values(entries), "evidence": self._evidence_by_key(entries)}

    def _entries(self, facts: Facts, node: Value, fields: tuple[Field, ...]) -> tuple[Entry, ...]:
        entries = []
        for field in fields:
            found = facts.follow(node, field.path)
            values = [shown for fact in found if (shown := self._show(facts, fact, field))]
            if values:
                entries.append(Entry(field.key, field.many, tuple(values if field.many else values[:1])))
        return tuple(entries)

    def _show(self, facts: Facts, fact: Fact, field: Field) -> Shown | None:
        if not field.fields:
            return Shown(self.json_value(fact.value), fact.evidence, node=fact.subject)
        entries = self._entries(facts, fact.value, field.fields)
        evidence = next((shown.evidence for entry in entries for shown in entry.values if shown.evidence), None)
        return Shown(None, fact.evidence or evidence, entries, fact.value) if entries else None

    def json_value(self, value: Value) -> str | int | float | bool:
        """Return an RDF term as a record shows it."""
        if isinstance(value, Literal):
            if value.datatype == XSD.boolean:
                return value.value in ("true", "1")
            if value.datatype in (XSD.integer, XSD.decimal):
                return _number(value.value)
        return self._ontology.plain(value)

    def _evidence_by_key(self, entries: tuple[Entry, ...]) -> Json:
        """A list has the evidence of its first item, and under `items` that of each."""
        by_key = {}
        for entry in entries:
            items = [self._evidence(shown) for shown in entry.values]
            if first := next(filter(None, items), None):
                by_key[entry.key] = {**first, "items": items} if entry.many else first
                if entry.many:
                    by_key[entry.key].pop("fields", None)
        return by_key

    def _evidence(self, shown: Shown) -> Json | None:
        """An object has the evidence of its first field, and under `fields` that which differs from it."""
        if (evidence := shown.evidence) is None:
            return None
        rule = self._ontology.short(evidence.extractor)
        found: Json = {"quote": evidence.quote, "rule": rule, "confidence": round(evidence.confidence, 3)}
        fields = {key: other for key, other in self._evidence_by_key(shown.entries).items() if other != found}
        return {**found, "fields": fields} if fields else found


def _values(entries: tuple[Entry, ...]) -> Json:
    record = {}
    for entry in entries:
        values = [_values(shown.entries) if shown.entries else shown.value for shown in entry.values]
        record[entry.key] = values if entry.many else values[0]
    return record


def _number(text: str) -> int | float | str:
    try:
        return float(text) if "." in text else int(text)
    except ValueError:
        return text


def _compile(view: Term, declarations: Triples, enclosing: tuple[Term, ...]) -> tuple[Field, ...]:
    if view in enclosing:
        raise declarations.mistake(view, "is nested in itself")
    fields = []
    for field in declarations.objects(view, REC.field):
        key, head = declarations.text(field, REC.key), declarations.one(field, REC.path)
        steps = declarations.items(head) or declarations.objects(field, REC.path)
        path = tuple(step for step in steps if isinstance(step, NamedNode))
        if not key or not path or len(path) != len(steps):
            raise declarations.mistake(view, f"needs a rec:key and a rec:path in each field: see '{key}'")
        if key in _RESERVED_KEYS and not enclosing:
            raise declarations.mistake(view, f"cannot use the key '{key}', which every record has")
        nested = declarations.one(field, REC.view)
        inner = _compile(nested, declarations, (*enclosing, view)) if nested else ()
        fields.append(Field(key, path, declarations.text(field, REC.many) == "true", inner))
    if not fields:
        raise declarations.mistake(view, "is used as a view, but has no rec:field")
    return tuple(fields)
