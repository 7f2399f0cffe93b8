"""A fast way to read all records of one class from a snapshot, when their evidence is not needed."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import partial

from pyoxigraph import NamedNode, QuerySolutions, Store

from ontoextract.claims.record_views import Json, json_value
from ontoextract.domain.graph.ontology import Ontology
from ontoextract.domain.graph.views import ViewField, Views
from ontoextract.rdf.facts import Value
from ontoextract.rdf.namespaces import RDF, SCHEMA, local_name

_Path = tuple[NamedNode, ...]
_Column = dict[Value, list[Value]]
_COMMON_PROPERTIES = (RDF.type, SCHEMA.name)
"""Most nodes of a graph have these, so they are looked up for the nodes that are wanted, and not scanned."""


def scan_records(
    graph: Store, views: Views, ontology: Ontology, class_: NamedNode, keys: Collection[str]
) -> Iterator[Json]:
    """Yield the record of each instance of `class_`, as the views declare it, with only these `keys`.

    Unlike an exported record, it has no evidence, its lists are in no particular order, and every nested object
    has its IRI as `id`, as the record itself does.
    """
    scan = _Scan(graph, ontology, class_)
    fields_by_classes: dict[tuple[Value, ...], list[ViewField]] = {}
    for node, classes in scan.column((), (RDF.type,)).items():
        if (fields := fields_by_classes.get(tuple(classes))) is None:
            fields = [field for field in views.fields(classes) if field.key in keys]
            fields_by_classes[tuple(classes)] = fields
        most_specific = ontology.most_specific(classes) or class_
        yield {"type": local_name(most_specific.value), **scan.describe(node, fields)}


class _Scan:
    """Reads the default graph one field at a time, which is far faster than one look-up for each node."""

    def __init__(self, graph: Store, ontology: Ontology, class_: NamedNode) -> None:
        self._graph = graph
        self._class = class_
        self._json_value = partial(json_value, ontology=ontology)
        self._columns: dict[tuple[_Path, _Path], _Column] = {}

    def describe(self, node: Value, fields: Iterable[ViewField], trail: _Path = ()) -> Json:
        """Return the node's IRI and its values for these fields. `trail` leads to it from its record."""
        described: Json = {"id": node.value}
        for field in fields:
            values = self.column(trail, field.path).get(node)
            if values and field.many:
                described[field.key] = [self._to_json(value, field, trail) for value in values]
            elif values:
                described[field.key] = self._to_json(values[0], field, trail)
        return described

    def column(self, trail: _Path, path: _Path) -> _Column:
        """Return the values at the end of a path, by subject, for at least the nodes to which `trail` leads."""
        column = self._columns.get((trail, path))
        if column is None:
            start = len(trail)
            pattern = _chain(path, start)
            if path[0] in _COMMON_PROPERTIES:
                subjects = f"SELECT DISTINCT ?n{start} {{ ?n0 a {self._class} {_chain(trail, 0)} }}"
                pattern = f"{{ {subjects} }} {pattern}"
            rows = self._graph.query(f"SELECT ?n{start} ?n{start + len(path)} {{ {pattern} }}")
            assert isinstance(rows, QuerySolutions)
            column = self._columns[trail, path] = defaultdict(list)
            for row in rows:
                column[row[0]].append(row[1])
        return column

    def _to_json(self, value: Value, field: ViewField, trail: _Path) -> object:
        return self.describe(value, field.fields, trail + field.path) if field.fields else self._json_value(value)


def _chain(path: _Path, start: int) -> str:
    """Return the pattern that follows a path from the variable with this number. LATERAL fixes the join's order."""
    return " ".join(f"LATERAL {{ ?n{step} {property_} ?n{step + 1} }}" for step, property_ in enumerate(path, start))
