"""The compiled form of the extraction ontology's classes. `ontologies/core/extraction.ttl` defines each of them."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from pyoxigraph import Literal, NamedNode

from ontoextract.domain.extractors.signals import Condition, Signal
from ontoextract.errors import KnowledgeError


class CallArguments(dict[str, NamedNode]):
    """Asking for one that the Turtle does not give is the Turtle's mistake."""

    def __init__(self, mistake: Callable[[str], KnowledgeError]) -> None:
        self._mistake = mistake

    def __missing__(self, name: str) -> NamedNode:
        raise self._mistake(f"needs an argument named '{name}'")


@dataclass(frozen=True)
class Call:
    function: str
    arguments: Mapping[str, NamedNode]


@dataclass(frozen=True)
class Selector:
    css: str | None
    xpath: str | None


@dataclass(frozen=True)
class DataExtractor:
    iri: NamedNode
    means: re.Pattern[str] | Call | Selector | tuple[NamedNode, ...]
    """A pattern, a function, a selector, or other finders whose data it takes together."""
    requirements: Condition
    datatype: NamedNode | None


@dataclass(frozen=True)
class Alone:
    datum: NamedNode


@dataclass(frozen=True)
class Labelled:
    context: NamedNode
    datum: NamedNode
    distance: int


@dataclass(frozen=True)
class Completed:
    context: NamedNode
    call: Call


@dataclass(frozen=True)
class Between:
    opener: NamedNode
    closer: NamedNode
    distance: int


Relation = Alone | Labelled | Completed | Between


@dataclass(frozen=True)
class InformationExtractor:
    iri: NamedNode
    relation: Relation
    score: float
    caution: float
    signals: tuple[Signal, ...]
    requirements: Condition
    named_block: re.Pattern[str] | None
    facet: str
    sets: Mapping[str, NamedNode | Literal]


@dataclass(frozen=True)
class Facet:
    name: str


@dataclass(frozen=True)
class Detail:
    iri: NamedNode
    finders: tuple[NamedNode, ...]
    scopes: tuple[str, ...]
    facet: str
    default: NamedNode | Literal | None


Slot = Facet | Detail


@dataclass(frozen=True)
class Template:
    """The statements to make about one node. A nested template stands for a new part."""

    statements: tuple[tuple[NamedNode, "Slot | Template | NamedNode | Literal"], ...]


@dataclass(frozen=True)
class Anchor:
    side: str
    finder: NamedNode
    slack_days: int


@dataclass(frozen=True, eq=False)
class Field:
    iri: NamedNode
    property: NamedNode
    template: Template
    extractors: tuple[InformationExtractor, ...]
    signals: tuple[Signal, ...]
    label_cues: tuple[NamedNode, ...]
    anchors: tuple[Anchor, ...]
    key: tuple[Slot, ...]
    order: tuple[NamedNode | Literal, ...]
    disorder_weight: float
    scatter_weight: float
    revises_when: tuple[Condition, ...]


@dataclass(frozen=True)
class Rule:
    iri: NamedNode
    construct: str
    basis: tuple[NamedNode, ...]
    requirements: Condition


@dataclass(frozen=True, eq=False)
class Wrapper:
    iri: NamedNode
    class_: NamedNode
    kinds: frozenset[NamedNode]
    margin: float
    fields: tuple[Field, ...]
    """Each after those that it consults, as far as cycles allow."""
    rules: tuple[Rule, ...]
    requirements: Condition
    """What a page or entry must pass, once its fields are filled, to give a record."""
    entry_marks: tuple[NamedNode, ...]
    """None where it reads the one thing that a page is about."""
    entry_openers: tuple[NamedNode, ...]
    fewest_entries: int
    lead: float
    """How clearly a page must be of its kinds for the entries to be read."""


@dataclass(frozen=True)
class Case:
    iri: NamedNode
    kind: NamedNode
    score: float
    caution: float
    signals: tuple[Signal, ...]
