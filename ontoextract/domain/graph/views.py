"""Views: the keys that a record has in JSON, and where their values are. `claims/record_views.py` builds records."""

from dataclasses import dataclass

from pyoxigraph import NamedNode

from ontoextract.domain.graph.ontology import Ontology
from ontoextract.rdf.facts import Value
from ontoextract.rdf.namespaces import REC
from ontoextract.rdf.turtle import Term, Triples

RESERVED_KEYS = ("id", "type", "evidence")


@dataclass(frozen=True)
class ViewField:
    """One key of a record, and the chain of properties that leads to its values."""

    key: str
    path: tuple[NamedNode, ...]
    many: bool
    """Whether the value is a list."""
    fields: "tuple[ViewField, ...]"
    """The fields of the nested view, if the values are objects."""
    written_as: NamedNode | None = None
    """A property of the node that is shown in place of the path's value, where the node has it."""


class Views:
    """The views of all of a domain's classes."""

    def __init__(self, declarations: Triples, ontology: Ontology) -> None:
        self._ontology = ontology
        self._fields: dict[Term, tuple[ViewField, ...]] = {}
        for view in declarations.subjects(REC.of):
            for class_ in declarations.objects(view, REC.of):
                self._fields[class_] = self._fields.get(class_, ()) + _compile_view(view, declarations, ())

    def list_keys(self) -> frozenset[str]:
        """Return the keys whose values are lists."""
        return frozenset(field.key for fields in self._fields.values() for field in fields if field.many)

    def all_fields(self) -> list[ViewField]:
        """Return the fields of all classes."""
        return list(dict.fromkeys(field for fields in self._fields.values() for field in fields))

    def fields(self, classes: list[Value]) -> tuple[ViewField, ...]:
        """Return the fields for a node of these classes, the most general class's first. A subclass overrides a key."""
        ordered = sorted(classes, key=lambda class_: len(self._ontology.superclasses(class_)))
        by_key = {field.key: field for class_ in ordered for field in self._fields.get(class_, ())}
        return tuple(by_key.values())


def _compile_view(view: Term, declarations: Triples, enclosing: tuple[Term, ...]) -> tuple[ViewField, ...]:
    if view in enclosing:
        raise declarations.mistake(view, "is nested in itself")
    fields = []
    for field in declarations.objects(view, REC.field):
        key = declarations.text(field, REC.key)
        steps = declarations.items(declarations.one(field, REC.path)) or declarations.objects(field, REC.path)
        path = tuple(step for step in steps if isinstance(step, NamedNode))
        if not key or not path or len(path) != len(steps):
            raise declarations.mistake(view, f"needs a rec:key and a rec:path in each field: see '{key}'")
        if key in RESERVED_KEYS and not enclosing:
            raise declarations.mistake(view, f"cannot use the key '{key}', which every record has")
        nested_view = declarations.one(field, REC.view)
        nested_fields = _compile_view(nested_view, declarations, (*enclosing, view)) if nested_view else ()
        is_many, written_as = declarations.is_true(field, REC.many), declarations.named(field, REC.writtenAs)
        fields.append(ViewField(key, path, is_many, nested_fields, written_as))
    if not fields:
        raise declarations.mistake(view, "is used as a view, but has no rec:field")
    return tuple(fields)
