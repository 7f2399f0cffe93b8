"""A fast way to read all records of one class from a snapshot, when their evidence is not needed."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import partial

from pyoxigraph import DefaultGraph, NamedNode, Store

from ontoextract.claims.provenance import statements_of
from ontoextract.claims.record_views import Json, json_value
from ontoextract.domain.graph.ontology import Ontology
from ontoextract.domain.graph.views import ViewField, Views
from ontoextract.rdf.facts import Value
from ontoextract.rdf.namespaces import RDF, local_name


def scan_records(
    graph: Store, views: Views, ontology: Ontology, class_: NamedNode, keys: Collection[str]
) -> Iterator[Json]:
    """Yield the record of each instance of `class_`, as the views declare it, with only these `keys`.

    Unlike an exported record, it has no evidence, its lists are in no particular order, and every nested object
    has its IRI as `id`, as the record itself does.
    """
    scan = _Scan(graph, ontology)
    fields_by_classes: dict[tuple[Value, ...], list[ViewField]] = {}
    for node, _, _ in statements_of(graph.quads_for_pattern(None, RDF.type, class_, DefaultGraph())):
        classes = scan.follow(node, (RDF.type,))
        if (fields := fields_by_classes.get(tuple(classes))) is None:
            fields = [field for field in views.fields(classes) if field.key in keys]
            fields_by_classes[tuple(classes)] = fields
        most_specific = ontology.most_specific(classes) or class_
        yield {"type": local_name(most_specific.value), **scan.describe(node, fields)}


class _Scan:
    """Reads the default graph one property at a time, which is far faster than one look-up for each node."""

    def __init__(self, graph: Store, ontology: Ontology) -> None:
        self._graph = graph
        self._json_value = partial(json_value, ontology=ontology)
        self._columns: dict[NamedNode, dict[Value, list[Value]]] = {}

    def describe(self, node: Value, fields: Iterable[ViewField]) -> Json:
        """Return the node's IRI and its values for these fields."""
        described: Json = {"id": node.value}
        for field in fields:
            values = self.follow(node, field.path)
            if values and field.many:
                described[field.key] = [self._to_json(value, field) for value in values]
            elif values:
                described[field.key] = self._to_json(values[0], field)
        return described

    def follow(self, node: Value, path: tuple[NamedNode, ...]) -> list[Value]:
        """Return the values at the end of a chain of properties."""
        values = self._column(path[0]).get(node, [])
        for property_ in path[1:]:
            column = self._column(property_)
            values = [value for subject in values for value in column.get(subject, ())]
        return values

    def _to_json(self, value: Value, field: ViewField) -> object:
        return self.describe(value, field.fields) if field.fields else self._json_value(value)

    def _column(self, property_: NamedNode) -> dict[Value, list[Value]]:
        """Return the values of one property, by subject."""
        column = self._columns.get(property_)
        if column is None:
            column = self._columns[property_] = defaultdict(list)
            quads = self._graph.quads_for_pattern(None, property_, None, DefaultGraph())
            for subject, _, value in statements_of(quads):
                column[subject].append(value)
        return column
