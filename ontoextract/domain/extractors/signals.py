"""Signals: the weighted, named evidence by which candidates and kinds of page are scored."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from pyoxigraph import Literal, NamedNode

from ontoextract.errors import KnowledgeError
from ontoextract.rdf.namespaces import EX, RDF, RDFS, local_name
from ontoextract.rdf.turtle import Term, Triples

_NEARBY = 160
_MODIFIERS = {EX.atLeast, EX.atMost, EX.upTo, EX.distance, EX.meaning}
_NOT_TESTS = {*_MODIFIERS, EX.weight, RDFS.comment, RDFS.label}


@dataclass(frozen=True, eq=False)
class InScope:
    """Something is found in a stretch of the page around the candidate."""

    scope: str
    finder: NamedNode
    meaning: Term | None
    at_least: int
    up_to: int
    """The count at which the test holds in full; fewer count in proportion."""


@dataclass(frozen=True)
class Comparison:
    """The candidate's value stands in some relation to a value found elsewhere."""

    relation: str
    finder: NamedNode
    at_least: float
    at_most: float
    distance: int
    """How far away the other value may stand, unless it is a field's."""


@dataclass(frozen=True)
class Trait:
    name: str


@dataclass(frozen=True)
class Match:
    """A pattern is found in the candidate's value, in its block's name, or in the page's address."""

    subject: str
    pattern: re.Pattern[str]


@dataclass(frozen=True)
class Negation:
    tests: "Condition"


Test = InScope | Comparison | Trait | Match | Negation
Condition = tuple[Test, ...]
"""Tests that must all hold."""


@dataclass(frozen=True)
class Signal:
    name: str
    tests: Condition
    weight: float

    @cached_property
    def traits(self) -> frozenset[str]:
        return frozenset(test.name for test in flattened(self.tests) if isinstance(test, Trait))


def flattened(tests: Iterable[Test]) -> Iterator[Test]:
    for test in tests:
        yield from flattened(test.tests) if isinstance(test, Negation) else (test,)


def finders_in(tests: Iterable[Test]) -> list[NamedNode]:
    return [test.finder for test in flattened(tests) if isinstance(test, InScope | Comparison)]


def finders_in_signals(signals: Iterable[Signal]) -> list[NamedNode]:
    return finders_in(test for signal in signals for test in signal.tests)


class Resource:
    """Reads the signals and conditions of one owner, which errors name."""

    def __init__(self, triples: Triples, iri: NamedNode) -> None:
        self.triples = triples
        self.iri = iri

    def mistake(self, message: str) -> KnowledgeError:
        return self.triples.mistake(self.iri, message)

    def signals(self) -> tuple[Signal, ...]:
        triples = self.triples
        named = [(self._name(node), node) for node in triples.objects(self.iri, EX.weighs)]
        reweighed = {triples.text(node, EX.signal): node for node in triples.objects(self.iri, EX.reweighs)}
        for unknown in reweighed.keys() - dict(named).keys():
            raise triples.mistake(self.iri, f"reweighs '{unknown}', which is none of its signals")
        return tuple(
            Signal(name, self._tests(node), self.number(reweighed.get(name, node), EX.weight)) for name, node in named
        )

    def requirements(self) -> Condition:
        required = [test for node in self.triples.objects(self.iri, EX.requires) for test in self._tests(node)]
        return (*required, *(Negation(self._tests(node)) for node in self.triples.objects(self.iri, EX.unless)))

    def conditions(self, predicate: NamedNode) -> tuple[Condition, ...]:
        return tuple(self._tests(node) for node in self.triples.objects(self.iri, predicate))

    def number(self, node: Term, predicate: NamedNode, default: float | None = None) -> float:
        try:
            return float(self.triples.text(node, predicate, "" if default is None else str(default)))
        except ValueError:
            raise self.triples.mistake(self.iri, f"needs a number for {self.triples.short(predicate)}") from None

    def count(self, node: Term, predicate: NamedNode, default: int) -> int:
        if (number := self.number(node, predicate, default)) < 1:
            raise self.triples.mistake(self.iri, f"needs 1 or more for {self.triples.short(predicate)}")
        return int(number)

    def pattern(self, text: Term) -> re.Pattern[str]:
        try:
            return re.compile(text.value)
        except re.error as error:
            raise self.triples.mistake(self.iri, f"has a broken pattern, {text}: {error}") from None

    def _tests(self, node: Term) -> Condition:
        tests = tuple(
            self._test(node, predicate, operand)
            for predicate, operands in self.triples.about(node).items()
            if predicate not in _NOT_TESTS
            for operand in operands
        )
        if not tests:
            raise self.triples.mistake(self.iri, "has a signal that tests nothing")
        return tests

    def _test(self, node: Term, predicate: NamedNode, operand: Term) -> Test:
        name, classes = local_name(predicate), self.triples.objects(predicate, RDF.type)
        if predicate == EX.unless:
            return Negation(self._tests(operand))
        if predicate == EX.trait and isinstance(operand, Literal):
            return Trait(operand.value)
        if predicate in (EX.valueMatches, EX.blockMatches, EX.addressMatches):
            return Match(name, self.pattern(operand))
        if EX.Scope in classes and isinstance(operand, NamedNode):
            at_least = self.count(node, EX.atLeast, 1)
            up_to = self.count(node, EX.upTo, at_least)
            return InScope(name, operand, self.triples.one(node, EX.meaning), at_least, up_to)
        if EX.Comparison in classes and isinstance(operand, NamedNode):
            bounds = self.number(node, EX.atLeast, float("-inf")), self.number(node, EX.atMost, float("inf"))
            return Comparison(name, operand, *bounds, self.count(node, EX.distance, _NEARBY))
        short = self.triples.short
        raise self.triples.mistake(self.iri, f"has an unknown test: {short(predicate)} {short(operand)}")

    def _name(self, node: Term) -> str:
        """Such as `range & not (inLabel dueWord)`, unless the signal has a label."""
        tests, modifiers = [], []
        for predicate, operands in self.triples.about(node).items():
            for operand in operands:
                shown = local_name(operand) if isinstance(operand, NamedNode) else operand.value
                if predicate == EX.unless:
                    tests.append(f"not ({self._name(operand)})")
                elif predicate in _MODIFIERS:
                    modifiers.append(f"{local_name(predicate)} {shown}")
                elif predicate not in _NOT_TESTS:
                    tests.append(shown if predicate == EX.trait else f"{local_name(predicate)} {shown}")
        name = " & ".join(tests) + (f" [{', '.join(modifiers)}]" if modifiers else "")
        return self.triples.text(node, RDFS.label, name)

    def optional(self, predicate: NamedNode) -> NamedNode | None:
        value = self.triples.one(self.iri, predicate)
        return None if value is None else self._named(predicate, value)

    def required(self, predicate: NamedNode) -> NamedNode:
        if (value := self.optional(predicate)) is None:
            raise self.triples.mistake(self.iri, f"lacks {self.triples.short(predicate)}")
        return value

    def values(self, predicate: NamedNode) -> list[Term]:
        """The values of a property, each written alone or in a list."""
        values = self.triples.objects(self.iri, predicate)
        return [member for value in values for member in self.triples.items(value) or [value]]

    def iris(self, predicate: NamedNode) -> tuple[NamedNode, ...]:
        return tuple(self._named(predicate, value) for value in self.values(predicate))

    def referrers(self, predicate: NamedNode) -> list["Resource"]:
        """Those that point to this one."""
        subjects = self.triples.subjects(predicate, self.iri)
        return [Resource(self.triples, self._named(predicate, subject)) for subject in subjects]

    def is_a(self, class_: NamedNode) -> bool:
        return class_ in self.triples.objects(self.iri, RDF.type)

    def _named(self, predicate: NamedNode, value: Term) -> NamedNode:
        if not isinstance(value, NamedNode):
            raise self.triples.mistake(self.iri, f"needs an IRI with {self.triples.short(predicate)}, not {value}")
        return value


def resources(triples: Triples, class_: NamedNode) -> list[Resource]:
    return [Resource(triples, iri) for iri in triples.instances(class_)]
