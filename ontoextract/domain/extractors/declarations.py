"""The compiled form of the extraction ontology's classes.

Classes and attributes are named after the terms in `ontologies/core/extraction.ttl`, which defines them in full.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from pyoxigraph import Literal, NamedNode

from ontoextract.domain.extractors.signals import Condition, Signal
from ontoextract.errors import KnowledgeError


class CallArguments(dict[str, NamedNode]):
    """A function's arguments by name. Looking up one that the Turtle does not give raises `KnowledgeError`."""

    def __init__(self, mistake: Callable[[str], KnowledgeError]) -> None:
        self._mistake = mistake

    def __missing__(self, name: str) -> NamedNode:
        raise self._mistake(f"needs an argument named '{name}'")


@dataclass(frozen=True)
class Call:
    """A call of a named recognizer. Each argument is a finder."""

    function: str
    arguments: Mapping[str, NamedNode]


@dataclass(frozen=True)
class Selector:
    css: str | None
    xpath: str | None


@dataclass(frozen=True)
class DataExtractor:
    """Finds data in a page, without saying what role they play."""

    iri: NamedNode
    means: re.Pattern[str] | Call | Selector | tuple[NamedNode, ...]
    """How it finds them: by a pattern, a function or a selector, or as the union of other finders' data."""
    requirements: Condition
    datatype: NamedNode | None


@dataclass(frozen=True)
class Alone:
    """A datum that needs no context."""

    datum: NamedNode


@dataclass(frozen=True)
class Labelled:
    """A datum whose label holds the context, at most `distance` characters away."""

    context: NamedNode
    datum: NamedNode
    distance: int


@dataclass(frozen=True)
class Completed:
    """A context from which a function finds the data, such as the list below a heading."""

    context: NamedNode
    call: Call


@dataclass(frozen=True)
class Between:
    """The text between two other data, at most `distance` characters long."""

    opener: NamedNode
    closer: NamedNode
    distance: int


Relation = Alone | Labelled | Completed | Between


@dataclass(frozen=True)
class InformationExtractor:
    """Proposes candidates for one field."""

    iri: NamedNode
    relation: Relation
    score: float
    """The score with which each candidate starts."""
    caution: float
    """Subtracted from the starting score, and never fitted."""
    signals: tuple[Signal, ...]
    requirements: Condition
    named_block: re.Pattern[str] | None
    """Matches the mail headers or markup paths that it reads in place of the visible text."""
    facet: str
    """The datum's facet that becomes the candidate's value."""
    sets: Mapping[str, NamedNode | Literal]
    """Facets that it gives to all its candidates."""


@dataclass(frozen=True)
class Facet:
    """One of the named values of a candidate's own datum."""

    name: str


@dataclass(frozen=True)
class Detail:
    """A value that is looked up near a candidate."""

    iri: NamedNode
    finders: tuple[NamedNode, ...]
    scopes: tuple[str, ...]
    facet: str
    default: NamedNode | Literal | None
    requirements: Condition = ()
    """What must hold of the candidate for the finders to be tried."""
    fallbacks: tuple["Detail", ...] = ()
    """The details that say where else to look, in order. Their facets and defaults play no part."""
    qualifier: "Detail | None" = None
    """A detail whose value is appended to this one's."""


Slot = Facet | Detail
"""A place in a template or key that is filled from a candidate."""


@dataclass(frozen=True)
class Template:
    """The statements to make about one node, as pairs of property and value. A nested template makes a new part."""

    statements: tuple[tuple[NamedNode, "Slot | Template | NamedNode | Literal"], ...]


@dataclass(frozen=True)
class Anchor:
    """Where a date takes its missing year from: it lies `before`, `after` or `around` the finder's value."""

    side: str
    finder: NamedNode
    slack_days: int
    """By how many days the date may lie on the other side."""


@dataclass(frozen=True, eq=False)
class Field:
    """One property of a record, with the extractors whose candidates compete for it."""

    iri: NamedNode
    property: NamedNode
    template: Template
    extractors: tuple[InformationExtractor, ...]
    signals: tuple[Signal, ...]
    label_cues: tuple[NamedNode, ...]
    """Words by which a datum's label is recognised, besides the extractors' contexts (`ex:labelledBy`)."""
    anchors: tuple[Anchor, ...]
    key: tuple[Slot, ...]
    """What tells its values apart: there is one winner for each key."""
    order: tuple[NamedNode | Literal, ...]
    """Values of the key's first slot, in the order in which the field's values usually rise."""
    openers: tuple[NamedNode | Literal, ...]
    """The values of the key's first part that open a sequence of steps."""
    disorder_weight: float
    scatter_weight: float
    revises_when: tuple[Condition, ...]
    corrects_when: tuple[Condition, ...] = ()
    gathers: frozenset[NamedNode] = frozenset()
    """The properties of the template that take the values of all plausible candidates of a key."""
    datatype: NamedNode | None = None
    competes_with: frozenset[NamedNode] = frozenset()
    """The fields with which it never shares a mention."""
    differs_from: frozenset[NamedNode] = frozenset()
    """The fields with which it never shares a value."""


@dataclass(frozen=True)
class Rule:
    """An inference rule: a SPARQL CONSTRUCT query over a record's facts."""

    iri: NamedNode
    construct: str
    basis: tuple[NamedNode, ...]
    """The properties whose evidence its results inherit."""
    requirements: Condition


@dataclass(frozen=True, eq=False)
class Wrapper:
    """The fields and rules that make the records of one class."""

    iri: NamedNode
    class_: NamedNode
    kinds: frozenset[NamedNode]
    """The kinds of page that it reads."""
    margin: float
    """How far one of its kinds may score behind the best kind, before any facts are known."""
    fields: tuple[Field, ...]
    """Each after those that it depends on, as far as cycles allow."""
    rules: tuple[Rule, ...]
    requirements: Condition
    """What a page or entry must satisfy, once its fields are filled, to give a record."""
    entry_marks: tuple[NamedNode, ...]
    """The finders that mark each entry of a list. Empty if it reads the one thing that a page is about."""
    entry_openers: tuple[NamedNode, ...]
    fewest_entries: int
    lead: float
    """By how much a page's kind must outscore those that no wrapper reads, for its entries to be read."""


@dataclass(frozen=True)
class Case:
    """The evidence for and against one kind of page."""

    iri: NamedNode
    kind: NamedNode
    score: float
    caution: float
    signals: tuple[Signal, ...]
