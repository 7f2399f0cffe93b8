"""Signals, the weighted and named tests by which candidates and kinds of page are scored, and their compiler."""

import math
import re
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property

from pyoxigraph import Literal, NamedNode

from ontoextract.domain.extractors.signal_names import NOT_TESTS, describe, interned, name_of, signals_named, term_iri
from ontoextract.errors import KnowledgeError
from ontoextract.rdf.namespaces import EX, RDF, local_name
from ontoextract.rdf.ordering import as_number
from ontoextract.rdf.turtle import Term, Triples

_DEFAULT_COMPARISON_DISTANCE = 160


@dataclass(frozen=True, eq=False)
class InScope:
    """A test that a finder's data occur in a scope, which is a stretch of the page around the candidate."""

    scope: str
    finder: NamedNode
    meaning: Term | None
    at_least: int
    up_to: int
    """The count at which the test holds in full. A lower count holds in proportion."""


@dataclass(frozen=True, eq=False)
class Comparison:
    """A test that the candidate's value stands in some relation to a value found elsewhere."""

    relation: str
    finder: NamedNode
    at_least: float
    at_most: float
    distance: int
    """How many characters away the other value may be, unless it is a field's."""


@dataclass(frozen=True, eq=False)
class Trait:
    """A test that the candidate or its datum has a named trait."""

    name: str


@dataclass(frozen=True, eq=False)
class Match:
    """A test that a pattern matches the candidate's value, its block's name, or the page's address."""

    subject: str
    pattern: re.Pattern[str]


@dataclass(frozen=True, eq=False)
class Negation:
    tests: "Condition"


Test = InScope | Comparison | Trait | Match | Negation
Condition = tuple[Test, ...]
"""Tests that must all hold."""
Need = NamedNode | str | re.Pattern[str]
"""Something that a page may lack: the data of a finder, a trait, or a block whose name matches a pattern."""


@cache
def _shared(kind: Callable[..., Test], *values: Hashable) -> Test:
    """Return one object for all tests that are alike, so that it is compiled once and its result is shared."""
    return kind(*values)


@cache
def needed_by(tests: Condition) -> frozenset[Need]:
    """Return what a page must have for all the tests to hold."""
    needs: set[Need] = set()
    for test in tests:
        match test:
            case InScope() | Comparison():
                needs.add(test.finder)
            case Trait(name):
                needs.add(name)
            case Match("blockMatches", pattern):
                needs.add(pattern)
    return interned(frozenset(needs))


@dataclass(frozen=True)
class Signal:
    """A condition that adds its weight to a score when it holds."""

    name: str
    """The name by which its weight is changed."""
    description: str
    """What it tests, as an explanation shows it."""
    tests: Condition
    weight: float

    @cached_property
    def traits(self) -> frozenset[str]:
        """The names of the traits that it tests."""
        return frozenset(test.name for test in _leaf_tests(self.tests) if isinstance(test, Trait))

    def reason(self, strength: float) -> tuple[str, float]:
        """Return its description, and what it adds to a score when it holds with this strength."""
        return self.description, round(self.weight * strength, 2)


def _leaf_tests(tests: Iterable[Test]) -> Iterator[Test]:
    for test in tests:
        if isinstance(test, Negation):
            yield from _leaf_tests(test.tests)
        else:
            yield test


def finders_in(tests: Iterable[Test]) -> list[NamedNode]:
    """Return the concepts, data extractors and fields that the tests name."""
    return [test.finder for test in _leaf_tests(tests) if isinstance(test, InScope | Comparison)]


def finders_in_signals(signals: Iterable[Signal]) -> list[NamedNode]:
    return finders_in(test for signal in signals for test in signal.tests)


class Resource:
    """A named declaration that is being compiled. Its methods read its values, and name it in their errors."""

    def __init__(self, triples: Triples, iri: NamedNode) -> None:
        self.triples = triples
        self.iri = interned(iri)

    def mistake(self, message: str) -> KnowledgeError:
        return self.triples.mistake(self.iri, message)

    def is_a(self, class_: NamedNode) -> bool:
        return class_ in self.triples.objects(self.iri, RDF.type)

    def optional(self, predicate: NamedNode) -> NamedNode | None:
        """Return the property's last value, which must be an IRI if there is one."""
        value = self.triples.one(self.iri, predicate)
        return None if value is None else self._require_iri(predicate, value)

    def required(self, predicate: NamedNode) -> NamedNode:
        """Return the property's last value, which must be an IRI."""
        value = self.optional(predicate)
        if value is None:
            raise self.mistake(f"lacks {self.triples.short(predicate)}")
        return value

    def values(self, predicate: NamedNode) -> list[Term]:
        """Return all the property's values, whether they are written one by one or as RDF lists."""
        values = self.triples.objects(self.iri, predicate)
        return [member for value in values for member in self.triples.items(value) or [value]]

    def iris(self, predicate: NamedNode) -> tuple[NamedNode, ...]:
        """Return all the property's values, which must be IRIs."""
        return tuple(self._require_iri(predicate, value) for value in self.values(predicate))

    def referrers(self, predicate: NamedNode) -> list["Resource"]:
        """Return the resources that point to this one by the property."""
        subjects = self.triples.subjects(predicate, self.iri)
        return [Resource(self.triples, self._require_iri(predicate, subject)) for subject in subjects]

    def number(self, node: Term, predicate: NamedNode, default: float | None = None) -> float:
        """Return a number from this resource or from a node nested in it. Without a default, it is required."""
        try:
            return float(self.triples.text(node, predicate, "" if default is None else str(default)))
        except ValueError:
            raise self.mistake(f"needs a number for {self.triples.short(predicate)}") from None

    def count(self, node: Term, predicate: NamedNode, default: int) -> int:
        """Return a number that must be at least 1."""
        number = self.number(node, predicate, default)
        if number < 1:
            raise self.mistake(f"needs 1 or more for {self.triples.short(predicate)}")
        return int(number)

    def pattern(self, text: Term) -> re.Pattern[str]:
        try:
            return re.compile(text.value)
        except re.error as error:
            raise self.mistake(f"has a broken pattern, {text}: {error}") from None

    def score(self, default: float) -> float:
        """Return its starting score: the fitted one while that is up to date, and else the last that is written."""
        nodes = (node for node in self.triples.objects(self.iri, EX.fitted) if self.triples.objects(node, EX.score))
        fitted = (node for node in nodes if self._is_fitted_from(node, self.iri, EX.score))
        return self.number(next(fitted, self.iri), EX.score, default)

    def signals(self) -> tuple[Signal, ...]:
        """Compile its `ex:weighs`. An `ex:reweighs` overrides a fitted weight, and that the hand-set one."""
        triples = self.triples
        signals = triples.objects(self.iri, EX.weighs)
        fits = {triples.one(node, EX.signal): node for node in triples.objects(self.iri, EX.fitted)}
        weighed_by = {
            signal: fits[name]
            for signal in signals
            if (name := triples.one(signal, EX.signal)) is not None
            and name in fits
            and self._is_fitted_from(fits[name], signal, EX.weight)
        }
        weighed_by |= {
            signal: node
            for node in triples.objects(self.iri, EX.reweighs)
            for signal in signals_named(triples, self.iri, triples.text(node, EX.signal))
        }
        return tuple(
            Signal(
                name=name_of(triples, node),
                description=describe(triples, node),
                tests=self._condition(node),
                weight=self.number(weighed_by.get(node, node), EX.weight),
            )
            for node in signals
        )

    def requirements(self) -> Condition:
        """Compile its `ex:requires` and `ex:unless` into one condition."""
        required = [test for condition in self.conditions(EX.requires) for test in condition]
        return (*required, *(_shared(Negation, condition) for condition in self.conditions(EX.unless)))

    def conditions(self, predicate: NamedNode) -> tuple[Condition, ...]:
        return tuple(self._condition(node) for node in self.triples.objects(self.iri, predicate))

    def _is_fitted_from(self, fit: Term, subject: Term, predicate: NamedNode) -> bool:
        """Return whether the subject's number is still the one that a fit started from, with no other added."""
        written, started_from = self.triples.objects(subject, predicate), self.triples.objects(fit, EX.fittedFrom)
        return [as_number(term.value) for term in written] == [as_number(term.value) for term in started_from]

    def _require_iri(self, predicate: NamedNode, value: Term) -> NamedNode:
        if not isinstance(value, NamedNode):
            raise self.mistake(f"needs an IRI with {self.triples.short(predicate)}, not {value}")
        return interned(value)

    def _condition(self, node: Term) -> Condition:
        tests = tuple(
            self._test(node, predicate, operand)
            for predicate, operands in self.triples.about(node).items()
            if predicate not in NOT_TESTS
            for operand in operands
        )
        if not tests:
            raise self.mistake("has a signal that tests nothing")
        return tests

    def _test(self, node: Term, predicate: NamedNode, operand: Term) -> Test:
        name = local_name(predicate)
        classes = self.triples.objects(predicate, RDF.type)
        if predicate == EX.unless:
            return _shared(Negation, self._condition(operand))
        if predicate == EX.trait and isinstance(operand, Literal):
            return _shared(Trait, interned(operand.value))
        if predicate in (EX.valueMatches, EX.blockMatches, EX.addressMatches):
            return _shared(Match, name, self.pattern(operand))
        if EX.Scope in classes and isinstance(operand, Literal) and operand.language:
            operand = term_iri(operand)
        if EX.Scope in classes and isinstance(operand, NamedNode):
            at_least = self.count(node, EX.atLeast, 1)
            up_to = self.count(node, EX.upTo, at_least)
            return _shared(
                InScope, interned(name), interned(operand), self.triples.one(node, EX.meaning), at_least, up_to
            )
        if EX.Comparison in classes and isinstance(operand, NamedNode):
            bounds = self.number(node, EX.atLeast, -math.inf), self.number(node, EX.atMost, math.inf)
            distance = self.count(node, EX.distance, _DEFAULT_COMPARISON_DISTANCE)
            return _shared(Comparison, name, interned(operand), *bounds, distance)
        raise self.mistake(f"has an unknown test: {self.triples.short(predicate)} {self.triples.short(operand)}")


def resources(triples: Triples, class_: NamedNode) -> list[Resource]:
    """Return the named instances of a class, in the order in which they were written."""
    return [Resource(triples, iri) for iri in triples.instances(class_)]
