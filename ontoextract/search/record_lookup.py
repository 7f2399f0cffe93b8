"""Which record of a snapshot a passage belongs to."""

from collections.abc import Sequence
from functools import cached_property

from pyoxigraph import DefaultGraph, NamedNode, QuerySolutions

from ontoextract.common.text import Span, words
from ontoextract.domain.domain import Domain
from ontoextract.errors import OntoextractError
from ontoextract.rdf.namespaces import PROV, WEB
from ontoextract.search.search_types import PassageRecord, PassageSource
from ontoextract.store.entities.records import Records
from ontoextract.store.reader import Snapshot

_CLAIMS = f"SELECT ?graph ?entity {{ GRAPH ?graph {{ ?graph {WEB.describes} ?it }} ?entity {PROV.wasDerivedFrom} ?it }}"


class RecordLookup:
    def __init__(self, snapshot: Snapshot, domains: Sequence[Domain]) -> None:
        self._graph, self.base, self._domains = snapshot.graph, snapshot.pointer.base, domains
        self._stretches: dict[str, list[tuple[PassageRecord, Span]]] = {}
        self._chosen: dict[tuple[str, ...], set[str]] = {}

    @cached_property
    def _entities(self) -> dict[str, set[str]]:
        """For each source's graph."""
        rows, found = self._graph.query(_CLAIMS), dict[str, set[str]]()
        assert isinstance(rows, QuerySolutions)
        for graph, entity in rows:
            found.setdefault(self._path(graph), set()).add(self._path(entity))
        return found

    @cached_property
    def _graphs(self) -> set[str]:
        return set(map(self._path, self._graph.named_graphs()))

    def is_published(self, source: PassageSource) -> bool:
        return source.graphs[0] in self._graphs

    def entities(self, source: PassageSource) -> set[str]:
        return {entity for graph in source.graphs for entity in self._entities.get(graph, ())}

    def of(self, source: PassageSource, span: Span) -> PassageRecord | None:
        """The page's record. In a list of them, the one among whose values the passage stands."""
        for graph in source.graphs:
            if graph not in self._stretches:
                self._stretches[graph] = self._read_stretches(NamedNode(self.base + graph))
            around = [pair for pair in self._stretches[graph] if pair[1].overlaps(span)]
            if around:
                return min(around, key=lambda pair: (pair[1].end - pair[1].start, pair[0].entity))[0]
        return None

    def _read_stretches(self, graph: NamedNode) -> list[tuple[PassageRecord, Span]]:
        quads = self._graph.quads_for_pattern
        claims = [it.object for it in quads(graph, WEB.describes, None, graph)]
        is_list = any(quads(graph, WEB.kind, WEB.List, graph))
        found = []
        for claim in claims:
            stretch = self._stretch(claim, graph) if is_list or len(claims) > 1 else Span(0, 2**62)
            for quad in quads(None, PROV.wasDerivedFrom, claim, DefaultGraph()):
                found.append((PassageRecord(self._path(quad.subject), self._path(claim)), stretch))
        return found

    def _stretch(self, claim: object, graph: NamedNode) -> Span:
        rows = self._graph.query(
            f"""SELECT (MIN(?start) AS ?first) (MAX(?end) AS ?last) {{
                GRAPH {graph} {{ [] {WEB.about} {claim} ; {WEB.start} ?start ; {WEB.end} ?end }} }}"""
        )
        assert isinstance(rows, QuerySolutions)
        return Span(*(int(it.value) if it else 0 for it in next(rows)))

    def _path(self, node: object) -> str:
        assert isinstance(node, NamedNode)
        return node.value.removeprefix(self.base)

    def where(self, conditions: Sequence[str]) -> set[str]:
        """The entities whose JSON records meet each KEY=VALUE."""
        if (key := tuple(conditions)) not in self._chosen:
            records = [record for domain in self._domains for record in Records(self._graph, domain)]
            known = sorted({name for record in records for name in record} - {"evidence"})
            for name, equals, value in (condition.partition("=") for condition in conditions):
                if not equals or not words(value):
                    raise OntoextractError(f"--where takes KEY=VALUE, not '{name}{equals}{value}'")
                if name not in known:
                    raise OntoextractError(f"no record has '{name}': they have {', '.join(known) or 'nothing'}")
            pairs = [condition.split("=", 1) for condition in conditions]
            chosen = (it for it in records if all(_holds(it.get(name), value) for name, value in pairs))
            self._chosen[key] = {str(record["id"]).removeprefix(self.base) for record in chosen}
        return self._chosen[key]


def _holds(value: object, wanted: str) -> bool:
    """The wanted words stand together in the value, or in any of its parts."""
    if isinstance(value, list | dict):
        return any(_holds(part, wanted) for part in (value.values() if isinstance(value, dict) else value))
    return value is not None and f" {' '.join(words(wanted))} " in f" {' '.join(words(str(value)))} "
