"""Finds the record to which a passage belongs, and the records that meet a search's conditions."""

from collections.abc import Sequence
from functools import cached_property

from pyoxigraph import DefaultGraph, NamedNode

from ontoextract.common.text import Span, words
from ontoextract.domain.domain import Domain
from ontoextract.errors import OntoextractError
from ontoextract.rdf.namespaces import PROV, WEB
from ontoextract.rdf.queries import select
from ontoextract.search.search_types import PassageRecord, PassageSource
from ontoextract.store.entities.merged_records import MergedRecords
from ontoextract.store.snapshots.pointer import Snapshot

_ENTITIES_BY_GRAPH = f"""SELECT ?graph ?entity {{
    GRAPH ?graph {{ ?graph {WEB.describes} ?claim }} ?entity {PROV.wasDerivedFrom} ?claim }}"""
_WHOLE_PAGE = Span(0, 2**62)


class RecordLookup:
    """Cached look-ups in one snapshot. Entities and graphs are given as paths relative to `base`."""

    def __init__(self, snapshot: Snapshot, domains: Sequence[Domain]) -> None:
        self.base = snapshot.pointer.base
        self._snapshot = snapshot
        self._graph = snapshot.graph
        self._domains = domains
        self._extents_by_graph: dict[str, list[tuple[PassageRecord, Span]]] = {}
        self._entities_by_conditions: dict[tuple[str, ...], set[str]] = {}

    def is_published(self, source: PassageSource) -> bool:
        """Tell whether the snapshot has the source's graph."""
        return source.graphs[0] in self._graph_paths

    def entities(self, source: PassageSource) -> set[str]:
        """Return the entities that the source describes."""
        return {entity for graph in source.graphs for entity in self._entities_by_graph.get(graph, ())}

    def record_at(self, source: PassageSource, span: Span) -> PassageRecord | None:
        """Return the page's record. On a page with several, return the shortest one whose values surround the span."""
        for graph in source.graphs:
            if graph not in self._extents_by_graph:
                self._extents_by_graph[graph] = self._read_extents(NamedNode(self.base + graph))
            lengths = {
                record: extent.end - extent.start
                for record, extent in self._extents_by_graph[graph]
                if extent.overlaps(span)
            }
            if lengths:
                return min(lengths, key=lambda record: (lengths[record], record.entity))
        return None

    def entities_where(self, conditions: Sequence[str]) -> set[str]:
        """Return the entities whose records meet every KEY=VALUE condition."""
        cache_key = tuple(conditions)
        if cache_key not in self._entities_by_conditions:
            records = [record for domain in self._domains for record in MergedRecords(self._snapshot, domain)]
            known_keys = sorted({key for record in records for key in record} - {"evidence"})
            pairs = [_parse_condition(condition, known_keys) for condition in conditions]
            self._entities_by_conditions[cache_key] = {
                str(record["id"]).removeprefix(self.base)
                for record in records
                if all(_contains_words(record.get(key), value) for key, value in pairs)
            }
        return self._entities_by_conditions[cache_key]

    @cached_property
    def _entities_by_graph(self) -> dict[str, set[str]]:
        rows = select(self._graph, _ENTITIES_BY_GRAPH)
        entities: dict[str, set[str]] = {}
        for graph, entity in rows:
            entities.setdefault(self._path(graph), set()).add(self._path(entity))
        return entities

    @cached_property
    def _graph_paths(self) -> set[str]:
        return set(map(self._path, self._graph.named_graphs()))

    def _read_extents(self, graph: NamedNode) -> list[tuple[PassageRecord, Span]]:
        """Return the records of a source's graph, each with the part of the page's text that belongs to it."""
        quads = self._graph.quads_for_pattern
        claims = [quad.object for quad in quads(graph, WEB.describes, None, graph)]
        is_list = len(claims) > 1 or any(quads(graph, WEB.kind, WEB.List, graph))
        extents = []
        for claim in claims:
            extent = self._evidence_extent(claim, graph) if is_list else _WHOLE_PAGE
            for quad in quads(None, PROV.wasDerivedFrom, claim, DefaultGraph()):
                extents.append((PassageRecord(self._path(quad.subject), self._path(claim)), extent))
        return extents

    def _evidence_extent(self, claim: object, graph: NamedNode) -> Span:
        """Return the span from a claim's first quote to its last."""
        rows = select(
            self._graph,
            f"""SELECT (MIN(?start) AS ?first) (MAX(?end) AS ?last) {{
                GRAPH {graph} {{ [] {WEB.about} {claim} ; {WEB.start} ?start ; {WEB.end} ?end }} }}""",
        )
        return Span(*(int(offset.value) if offset else 0 for offset in next(rows)))

    def _path(self, node: object) -> str:
        assert isinstance(node, NamedNode)
        return node.value.removeprefix(self.base)


def _parse_condition(condition: str, known_keys: list[str]) -> tuple[str, str]:
    key, equals, value = condition.partition("=")
    if not equals or not words(value):
        raise OntoextractError(f"--where takes KEY=VALUE, not '{condition}'")
    if key not in known_keys:
        raise OntoextractError(f"no record has the key '{key}': the keys are {', '.join(known_keys) or 'none'}")
    return key, value


def _contains_words(value: object, wanted: str) -> bool:
    """Tell whether the wanted words occur consecutively in a JSON value, at any depth."""
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return any(_contains_words(part, wanted) for part in value)
    return value is not None and f" {' '.join(words(wanted))} " in f" {' '.join(words(str(value)))} "
