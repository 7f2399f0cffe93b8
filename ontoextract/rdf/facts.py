"""`Fact`, a statement with its `Evidence`, and `Facts`, a small graph of them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from pyoxigraph import Literal, NamedNode, Quad, Store

from ontoextract.common.text import Span
from ontoextract.rdf.namespaces import RDF

LOCAL = "ontoextract:/"
"""The placeholder base of our own IRIs. A store's real base replaces it only when the public graph is built."""
DEFAULT_BASE = "http://localhost:8000/"
SURE = 0.95
"""The confidence from which a value can be published with nobody looking at it."""

Value = NamedNode | Literal
Reasons = tuple[tuple[str, float], ...]
"""The name of each signal that held, with what it added to the score."""
Measures = tuple[tuple[str, float], ...]
"""What a calibration reads about a value, by name."""


def local(path: str) -> NamedNode:
    """Return the IRI of a path under the placeholder base."""
    return NamedNode(LOCAL + path)


def path_of(node: NamedNode) -> str:
    """Return the path of an IRI under the placeholder base. This is the inverse of `local`."""
    return node.value.removeprefix(LOCAL)


@dataclass(frozen=True)
class Evidence:
    """Where on a page a value was found, by what, and with what confidence."""

    quote: str
    """The page's text from `start` to `end`."""
    start: int
    end: int
    extractor: NamedNode
    """The information extractor or rule that gave the value."""
    confidence: float
    reasons: Reasons = ()
    graph: NamedNode | None = field(default=None, compare=False)
    """The source's graph, if the evidence was read back from one."""
    checked: str | None = None
    """The ISO day on which a person checked or set the value. Only a merged record's evidence has it."""
    uncalibrated: float | None = None
    """The logistic function of its score, if a calibration has given the confidence instead."""
    measures: Measures = field(default=(), compare=False)
    """What the calibration read. They are not stored."""
    highlights: tuple[Span, ...] = field(default=(), compare=False)
    """Where the value and its label stand on the page, if the quote holds more than these."""

    @property
    def strength(self) -> float:
        """How strongly its signals speak for it, from 0 to 1. Choices go by this, so that a calibration moves none."""
        return self.confidence if self.uncalibrated is None else self.uncalibrated


class Fact(NamedTuple):
    """One RDF statement. A fact that only gives structure, such as a link to a part, has no evidence."""

    subject: NamedNode
    property: NamedNode
    value: Value
    evidence: Evidence | None = None


def strength(fact: Fact) -> float:
    """Return the strength of the fact's evidence, or 0 if it has none."""
    return fact.evidence.strength if fact.evidence else 0.0


class Facts:
    """An immutable graph that keeps its order. Of equal statements it keeps one: the first that has evidence.

    A *part* is a node that is the value of a fact and is itself described in the graph.
    """

    def __init__(self, facts: Iterable[Fact] = ()) -> None:
        self._by_subject: dict[Value, dict[NamedNode, list[Fact]]] = {}
        self._by_statement: dict[tuple[NamedNode, NamedNode, Value], Fact] = {}
        for fact in facts:
            known = self._by_statement.setdefault(fact[:3], fact)
            if fact.evidence and not known.evidence:
                self._by_statement[fact[:3]] = fact
        for fact in self._by_statement.values():
            self._by_subject.setdefault(fact.subject, {}).setdefault(fact.property, []).append(fact)

    def __iter__(self) -> Iterator[Fact]:
        return iter(self._by_statement.values())

    def __len__(self) -> int:
        return len(self._by_statement)

    def __reduce__(self) -> tuple[type["Facts"], tuple[list[Fact]]]:
        # Pickle only the facts: the indexes are cheap to rebuild, and a `Store` cannot be pickled.
        return Facts, (list(self),)

    def describes(self, node: Value) -> bool:
        """Return whether the node is the subject of any fact."""
        return node in self._by_subject

    def about(self, node: Value) -> dict[NamedNode, list[Fact]]:
        """Return the facts whose subject is the node, by property."""
        return self._by_subject.get(node, {})

    def all_about(self, node: Value) -> list[Fact]:
        """Return the facts whose subject is the node, as one list."""
        return [fact for group in self.about(node).values() for fact in group]

    def get(self, node: Value, property_: NamedNode) -> list[Fact]:
        return self.about(node).get(property_, [])

    def classes(self, node: Value) -> list[Value]:
        return [fact.value for fact in self.get(node, RDF.type)]

    def follow(self, node: Value, path: Sequence[NamedNode]) -> list[Fact]:
        """Follow a chain of properties from the node, and return the facts of its last step."""
        found = self.get(node, path[0])
        for step in path[1:]:
            found = [fact for link in found for fact in self.get(link.value, step)]
        return found

    def reached_from(self, roots: Iterable[Value]) -> "Facts":
        """Return the facts about these nodes, about their parts, about the parts of those, and so on."""
        pending = list(roots)
        reached = set(pending)
        while pending:
            values = {fact.value for fact in self.all_about(pending.pop())}
            pending.extend(values - reached)
            reached |= values
        if reached.issuperset(self._by_subject):
            return self
        return Facts(fact for fact in self if fact.subject in reached)

    @cached_property
    def quads(self) -> list[Quad]:
        return [Quad(*statement) for statement in self._by_statement]

    @cached_property
    def store(self) -> Store:
        """The facts as an in-memory Oxigraph store, for SPARQL."""
        store = Store()
        store.extend(self.quads)
        return store
