"""What a domain declares about merging: how values are weighed, and how parts are restated and grouped."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import cache, cached_property

from pyoxigraph import BlankNode, NamedNode

from ontoextract.common.text import words
from ontoextract.domain.extractors.signal_names import NOT_TESTS, name_of, signals_named
from ontoextract.domain.extractors.signals import Resource
from ontoextract.domain.folders import RECORD_TERMS
from ontoextract.domain.graph.identity_rules import IdentityRule
from ontoextract.domain.graph.ontology import Ontology
from ontoextract.domain.graph.shapes import Shapes
from ontoextract.rdf.facts import Facts, Value
from ontoextract.rdf.namespaces import EX, RDFS, REC
from ontoextract.rdf.turtle import Term, Triples

_DEFAULT_WEIGHINGS = (REC.sourcePrecedence, REC.firstHandAndRecent)


class ValueTrait(StrEnum):
    """What `rec:trait` can ask of a candidate value. `identity/value_traits.py` measures each."""

    OWN_SITE = "ownSite"
    WEB_PAGE = "webPage"
    THIRD_PARTY = "thirdParty"
    MAIL = "mail"
    FRONT_PAGE = "frontPage"
    AUXILIARY = "auxiliary"
    KEYED_PART = "keyedPart"
    CONFIDENCE = "confidence"
    FRAME = "frame"
    CONTESTED = "contested"
    AGREEMENT = "agreement"
    REPEATED = "repeated"
    GREATEST = "greatest"
    NEWEST = "newest"
    REVISED = "revised"
    REPLACED = "replaced"
    IN_SEQUENCE = "inSequence"
    MOVED = "moved"
    COPY = "copy"
    OUTVOTED = "outvoted"
    UNOPENED = "unopened"


@dataclass(frozen=True)
class Pattern:
    """A description of a node: for each property, the values or nested patterns of which it must have one."""

    alternatives: "tuple[tuple[NamedNode, tuple[Term | Pattern, ...]], ...]" = ()

    def matches(self, facts: Facts, node: Value) -> bool:
        stated = facts.about(node)
        for property_, options in self.alternatives:
            if property_ not in stated or not any(
                option.matches(facts, fact.value) if isinstance(option, Pattern) else option == fact.value
                for fact in stated[property_]
                for option in options
            ):
                return False
        return True


@dataclass(frozen=True)
class Fits:
    """A test that the candidate's page, its part, or the entity matches a pattern."""

    subject: NamedNode
    """`rec:page`, `rec:part` or `rec:entity`."""
    pattern: Pattern


@dataclass(frozen=True)
class Exceeds:
    """A test of the days by which the candidate's date follows the entity's value for a property, or `rec:leader`."""

    property: NamedNode
    at_least: float
    at_most: float


@dataclass(frozen=True)
class Unless:
    """The negation of tests that must all hold."""

    tests: "tuple[ValueTest, ...]"


ValueTest = ValueTrait | Fits | Exceeds | Unless


@dataclass(frozen=True)
class ValueSignal:
    name: str
    tests: tuple[ValueTest, ...]
    weight: float


@dataclass(frozen=True, eq=False)
class Weighing:
    """A set of signals that add to the scores of candidate values."""

    signals: tuple[ValueSignal, ...]
    properties: tuple[NamedNode, ...]
    """Those to which it applies. If empty, it applies to all."""
    start: float
    is_filter: bool
    """Whether a candidate is left out unless its score in this weighing is above zero."""


@dataclass(frozen=True)
class Restatement:
    """Hints that replace a part's values when its page is merged with others."""

    name: str
    hints: dict[NamedNode, NamedNode]
    """The hint that replaces each property."""
    tests: tuple[ValueTest, ...]


@dataclass(frozen=True, eq=False)
class GroupRule:
    """How the parts of one class form named groups, each a sequence of steps. One group is the main one."""

    key: NamedNode
    main: Value
    step: NamedNode
    opener: Pattern
    """The parts with which a group's sequence starts."""
    page_group: tuple[NamedNode, ...]
    """The path from a record to the key of the group that its page is about."""
    ignored: frozenset[str]
    """The words that do not tell two keys apart."""
    main_choice: tuple[Weighing, ...]


class MergeRules:
    """The merge declarations of all of a domain's classes. `shapes/record.ttl` defines their terms."""

    def __init__(self, shapes: Shapes, ontology: Ontology) -> None:
        triples = Triples([RECORD_TERMS])
        triples.prefixes |= shapes.triples.prefixes
        for path, statements in shapes.triples.written.items():
            triples.add(path, statements)
        self.triples = triples
        self._ontology = ontology
        self._default = tuple(_weighing(Resource(triples, iri)) for iri in _DEFAULT_WEIGHINGS)
        self._by_class = {owner.iri: _weighings(owner, REC.weighedBy) for owner in _owners(triples, REC.weighedBy)}
        self.restatements: dict[Term | None, list[Restatement]] = {
            owner.iri: [_restatement(owner, node) for node in owner.values(REC.restatements)]
            for owner in _owners(triples, REC.restatements)
        }
        """By the class of the part, in the order in which they are applied."""
        self.groups: dict[Term | None, GroupRule] = {
            owner.iri: _group_rule(owner) for owner in _owners(triples, REC.groupKey)
        }
        """By the class of the part."""
        self.weighings = cache(self._weighings)

    @cached_property
    def page_patterns(self) -> list[Pattern]:
        """Every pattern that a `rec:page` tests."""
        declared = (self._default, *self._by_class.values(), *(rule.main_choice for rule in self.groups.values()))
        tests = [signal.tests for weighings in declared for weighing in weighings for signal in weighing.signals]
        tests += (restatement.tests for restatements in self.restatements.values() for restatement in restatements)
        return list(dict.fromkeys(pattern for some in tests for pattern in _page_patterns(some)))

    def may_move(self, rule: IdentityRule) -> bool:
        """Return whether the slot or the standing of a part under this rule depends on the parts in other slots."""
        return bool(rule.makeshifts) or rule.class_ in self.groups or rule.class_ in self.restatements

    def _weighings(self, classes: tuple[Value, ...], property_: NamedNode) -> tuple[Weighing, ...]:
        """Return the weighings for a record's property: those of its most specific class that declares any."""
        class_ = self._ontology.most_specific(class_ for class_ in classes if class_ in self._by_class)
        declared = self._by_class[class_] if isinstance(class_, NamedNode) else self._default
        return tuple(weighing for weighing in declared if not weighing.properties or property_ in weighing.properties)


def _page_patterns(tests: tuple[ValueTest, ...]) -> Iterator[Pattern]:
    for test in tests:
        if isinstance(test, Unless):
            yield from _page_patterns(test.tests)
        elif isinstance(test, Fits) and test.subject == REC.page:
            yield test.pattern


def _owners(triples: Triples, predicate: NamedNode) -> list[Resource]:
    return [Resource(triples, owner) for owner in triples.subjects(predicate) if isinstance(owner, NamedNode)]


def _weighings(owner: Resource, predicate: NamedNode) -> tuple[Weighing, ...]:
    return tuple(_weighing(Resource(owner.triples, iri)) for iri in owner.iris(predicate))


def _weighing(resource: Resource) -> Weighing:
    triples, iri = resource.triples, resource.iri
    if not resource.is_a(REC.Weighing):
        raise resource.mistake("is used as a weighing, but is no rec:Weighing")
    weighed_by = {
        signal: node
        for node in triples.objects(iri, EX.reweighs)
        for signal in signals_named(triples, iri, triples.text(node, EX.signal))
    }
    signals = []
    for node in triples.objects(iri, EX.weighs):
        if not (tests := _tests(resource, node)):
            raise resource.mistake("has a signal that tests nothing")
        weight = resource.number(weighed_by.get(node, node), EX.weight)
        signals.append(ValueSignal(name_of(triples, node), tests, weight))
    start = resource.number(iri, EX.score, 0)
    return Weighing(tuple(signals), resource.iris(REC.appliesTo), start, triples.is_true(iri, REC.filters))


def _restatement(owner: Resource, node: Term) -> Restatement:
    triples = owner.triples
    taken = triples.about(triples.one(node, REC.takes) or BlankNode())
    hints = {property_: hint for property_, (hint, *_) in taken.items() if isinstance(hint, NamedNode)}
    if not hints:
        raise owner.mistake("needs rec:takes, with a hint for each property, in each restatement")
    return Restatement(triples.text(node, RDFS.label, "restated"), hints, _tests(owner, node))


def _group_rule(owner: Resource) -> GroupRule:
    triples, class_ = owner.triples, owner.iri
    main, opener = triples.one(class_, REC.mainGroup), triples.one(class_, REC.opener)
    if main is None or isinstance(main, BlankNode) or opener is None:
        raise owner.mistake("needs rec:mainGroup and rec:opener beside rec:groupKey")
    return GroupRule(
        key=owner.required(REC.groupKey),
        main=main,
        step=owner.required(REC.step),
        opener=_pattern(triples, opener),
        page_group=owner.iris(REC.pageGroup),
        ignored=frozenset(word for text in triples.objects(class_, REC.ignores) for word in words(text.value)),
        main_choice=_weighings(owner, REC.mainChosenBy),
    )


def _tests(owner: Resource, node: Term) -> tuple[ValueTest, ...]:
    return tuple(
        _test(owner, node, predicate, operand)
        for predicate, operands in owner.triples.about(node).items()
        if predicate not in NOT_TESTS and predicate != REC.takes
        for operand in operands
    )


def _test(owner: Resource, node: Term, predicate: NamedNode, operand: Term) -> ValueTest:
    triples = owner.triples
    if predicate == EX.unless:
        return Unless(_tests(owner, operand))
    if predicate == REC.trait and operand.value in list(ValueTrait):
        return ValueTrait(operand.value)
    if predicate in (REC.page, REC.part, REC.entity) and triples.about(operand):
        return Fits(predicate, _pattern(triples, operand))
    if predicate == REC.exceeds and isinstance(operand, NamedNode):
        return Exceeds(operand, owner.number(node, EX.atLeast, -math.inf), owner.number(node, EX.atMost, math.inf))
    raise owner.mistake(f"has an unknown test: {triples.short(predicate)} {triples.short(operand)}")


def _pattern(triples: Triples, node: Term) -> Pattern:
    """Compile the statements about a node. A blank node among the values is a nested pattern, so `[]` is any value."""
    return Pattern(
        tuple(
            (property_, tuple(_pattern(triples, value) if isinstance(value, BlankNode) else value for value in values))
            for property_, values in triples.about(node).items()
        )
    )
