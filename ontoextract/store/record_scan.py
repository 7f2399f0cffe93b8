"""A fast way to read all records of one class from a snapshot, when their evidence is not needed.

Oxigraph scans an index in under a microsecond a statement, but takes ten to turn each term of a result into text. So
the queries here return each node once, with all its single values in one row.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import cache

from pyoxigraph import NamedNode, Store

from ontoextract.claims.record_views import Json, json_value
from ontoextract.domain.graph.ontology import Ontology
from ontoextract.domain.graph.views import ViewField, Views
from ontoextract.rdf.facts import Value
from ontoextract.rdf.namespaces import SCHEMA, local_name
from ontoextract.rdf.queries import select

_Path = tuple[NamedNode, ...]


def scan_records(
    graph: Store, views: Views, ontology: Ontology, class_: NamedNode, keys: Collection[str]
) -> Iterator[Json]:
    """Yield the record of each instance of `class_`, as that class's view declares it, with only these `keys`.

    A key such as `series.name` selects one field of a nested object. Unlike an exported record, the result has no
    evidence, its lists are in no particular order, and every nested object has its IRI as `id`, as the record does.
    """
    scan = _Scan(graph, ontology, class_)
    types = scan.types()
    for node, (record,) in scan.objects((), _select_fields(views.fields([class_]), keys)).items():
        yield {"type": types[node], **record}


def _select_fields(fields: Sequence[ViewField], keys: Collection[str]) -> list[ViewField]:
    selected = []
    for field in fields:
        inner = tuple(nested for nested in field.fields if f"{field.key}.{nested.key}" in keys)
        if field.key in keys or inner:
            selected.append(replace(field, fields=inner) if inner else field)
    return selected


class _Scan:
    """Reads the default graph one kind of object at a time, which is far faster than one look-up for each node."""

    def __init__(self, graph: Store, ontology: Ontology, class_: NamedNode) -> None:
        self._graph = graph
        self._ontology = ontology
        self._class = class_

    def types(self) -> dict[Value, str]:
        """Return the name of each record's most specific class."""
        pattern = f"?node a {self._class} LATERAL {{ ?node a ?class }}"
        classes = [row["class"] for row in select(self._graph, f"SELECT DISTINCT ?class {{ {pattern} }}")]
        numbered = " ".join(f"({class_} '{number}')" for number, class_ in enumerate(classes))
        pattern = f"{{ {pattern} }} VALUES (?class ?number) {{ {numbered} }}"

        @cache
        def name(numbers: str) -> str:
            most_specific = self._ontology.most_specific(classes[int(number)] for number in numbers.split())
            return local_name((most_specific or self._class).value)

        rows = select(self._graph, f"SELECT ?node (GROUP_CONCAT(?number) AS ?numbers) {{ {pattern} }} GROUP BY ?node")
        return {node: name(numbers.value) for node, numbers in rows}

    def objects(self, trail: _Path, fields: Sequence[ViewField], steps: int = 0) -> dict[Value, list[Json]]:
        """Return the objects to which `trail` leads from the records, by the node that is `steps` before each."""
        singles = [field for field in fields if not field.many and not field.fields]
        others = [(field, self._values(trail, field)) for field in fields if field not in singles]
        start = len(trail)
        variables = dict.fromkeys([f"?n{start - steps}", f"?n{start}", *(f"?v{n}" for n in range(len(singles)))])
        optional = (_optional(field.path, f"?n{start}", f"?v{n}") for n, field in enumerate(singles))
        pattern = f"?n0 a {self._class} {_chain(trail, [f'?n{n}' for n in range(start + 1)])} {' '.join(optional)}"

        found: dict[Value, dict[Value, Json]] = defaultdict(dict)
        for row in select(self._graph, f"SELECT {' '.join(variables)} {{ {pattern} }}"):
            holder, *values = row
            node = values.pop(0) if steps else holder
            described: Json = {"id": node.value}
            for field, value in zip(singles, values, strict=True):
                if value is not None:
                    described[field.key] = json_value(value, self._ontology)
            for field, by_node in others:
                if node in by_node:
                    described[field.key] = by_node[node] if field.many else by_node[node][0]
            found[holder].setdefault(node, described)
        return {holder: list(by_node.values()) for holder, by_node in found.items()}

    def _values(self, trail: _Path, field: ViewField) -> dict[Value, list[Json]] | dict[Value, list[object]]:
        """Return the objects or the plain values of a field, for at least the nodes to which `trail` leads."""
        if field.fields:
            return self.objects(trail + field.path, field.fields, len(field.path))
        values = defaultdict[Value, list[object]](list)
        for node, value in select(self._graph, f"SELECT ?node ?value {{ {_follow(field.path, '?node', '?value')} }}"):
            values[node].append(json_value(value, self._ontology))
        return values


def _optional(path: _Path, start: str, end: str) -> str:
    """Return the pattern that binds `end` where `start` has a value: by one scan of the property and a hash join."""
    if path[0] == SCHEMA.name:  # Most nodes of a graph have one, so it is looked up for those that are wanted.
        return f"LATERAL {{ OPTIONAL {{ {_follow(path, start, end)} }} }}"
    return f"OPTIONAL {{ SELECT {start} {end} {{ {_follow(path, start, end)} }} }}"


def _follow(path: _Path, start: str, end: str) -> str:
    return _chain(path, [start, *(f"{end}_{step}" for step in range(1, len(path))), end])


def _chain(path: _Path, variables: Sequence[str]) -> str:
    """Return the pattern that follows a path through these variables. LATERAL fixes the order of the joins."""
    return " ".join(
        f"LATERAL {{ {variables[step]} {property_} {variables[step + 1]} }}" for step, property_ in enumerate(path)
    )
