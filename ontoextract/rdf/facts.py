"""Statements with their evidence, named without regard to any store's base."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from pyoxigraph import Literal, NamedNode, Quad, Store

from ontoextract.rdf.namespaces import RDF

LOCAL = "ontoextract:/"
"""Stands in for the base, which is applied only when something is published."""
DEFAULT_BASE = "http://localhost:8000/"

Value = NamedNode | Literal


def local(path: str) -> NamedNode:
    return NamedNode(LOCAL + path)


def path_of(node: NamedNode) -> str:
    return node.value.removeprefix(LOCAL)


Reasons = tuple[tuple[str, float], ...]
"""The named signals that held, each with what it added to the score."""


@dataclass(frozen=True)
class Evidence:
    quote: str
    """The page's text from `start` to `end`."""
    start: int
    end: int
    extractor: NamedNode
    """The information extractor or rule that gave the value."""
    confidence: float
    reasons: Reasons = ()
    graph: NamedNode | None = field(default=None, compare=False)
    """The source's graph, where the evidence was read back from one."""


class Fact(NamedTuple):
    subject: NamedNode
    property: NamedNode
    value: Value
    evidence: Evidence | None = None


def confidence(fact: Fact) -> float:
    return fact.evidence.confidence if fact.evidence else 0.0


class Facts:
    """A small graph that keeps its order, and holds each statement once."""

    def __init__(self, facts: Iterable[Fact] = ()) -> None:
        self._about: dict[Value, dict[NamedNode, list[Fact]]] = {}
        self._all: dict[tuple[NamedNode, NamedNode, Value], Fact] = {}
        for fact in facts:
            known = self._all.setdefault(fact[:3], fact)
            if fact.evidence and not known.evidence:
                self._all[fact[:3]] = fact
        for fact in self._all.values():
            self._about.setdefault(fact.subject, {}).setdefault(fact.property, []).append(fact)

    def __iter__(self) -> Iterator[Fact]:
        return iter(self._all.values())

    def __len__(self) -> int:
        return len(self._all)

    def __reduce__(self) -> tuple[type["Facts"], tuple[list[Fact]]]:
        return Facts, (list(self),)

    def describes(self, node: Value) -> bool:
        return node in self._about

    def about(self, node: Value) -> dict[NamedNode, list[Fact]]:
        return self._about.get(node, {})

    def all_about(self, node: Value) -> list[Fact]:
        return [fact for group in self.about(node).values() for fact in group]

    def get(self, node: Value, property_: NamedNode) -> list[Fact]:
        return self.about(node).get(property_, [])

    def classes(self, node: Value) -> list[Value]:
        return [fact.value for fact in self.get(node, RDF.type)]

    def follow(self, node: Value, path: Sequence[NamedNode]) -> list[Fact]:
        """The facts at the end of a chain of properties."""
        found = self.get(node, path[0])
        for step in path[1:]:
            found = [fact for link in found for fact in self.get(link.value, step)]
        return found

    def reached_from(self, roots: Iterable[Value]) -> "Facts":
        """What is said of these nodes, of their parts, and so on."""
        waiting = list(roots)
        reached = set(waiting)
        while waiting:
            values = {fact.value for fact in self.all_about(waiting.pop())}
            waiting.extend(values - reached)
            reached |= values
        if reached.issuperset(self._about):
            return self
        return Facts(fact for fact in self if fact.subject in reached)

    @cached_property
    def quads(self) -> list[Quad]:
        return [Quad(*statement) for statement in self._all]

    @cached_property
    def store(self) -> Store:
        """For SPARQL."""
        store = Store()
        store.extend(self.quads)
        return store
