"""What a domain declares about sites: how to tell which of a site's pages describe its own entity, and which another.

`shapes/record.ttl` defines the terms, and `identity/site_grouping.py` applies them.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from pyoxigraph import NamedNode

from ontoextract.domain.extractors.signal_names import name_of, signals_named
from ontoextract.domain.graph.comparators import (
    Comparator,
    Comparators,
    compile_comparator,
    read_iris,
    read_number,
    read_pattern,
)
from ontoextract.rdf.namespaces import EX, REC, local_name
from ontoextract.rdf.turtle import Term, Triples


class PageTrait(StrEnum):
    """What `rec:pageIs` can say of a page, as seen from an entity of its site."""

    AUXILIARY = "auxiliary"
    LISTED = "listed"
    INDEX = "index"
    OUTSIDE = "belowNoFrontPage"
    UNLINKED = "unlinked"
    NAMESAKE = "namesakeOfGuest"
    NAMED_FOR_GUEST = "atAddressOfGuest"
    IN_OTHER_EDITION = "inFolderOfOtherEdition"
    IN_THIS_EDITION = "inFolderOfThisEdition"


class Relation(StrEnum):
    """How a test relates a page's values to those of an entity of its site. Each is a term of `rec:`."""

    HAS = "pageHas"
    SITE_HAS = "siteHas"
    SHARES = "shares"
    DIFFERS = "differs"
    ADDS = "adds"
    IN_ADDRESS = "inAddress"


@dataclass(frozen=True)
class ValueTest:
    relation: Relation
    of_page: Comparator
    of_site: Comparator


@dataclass(frozen=True)
class Condition:
    """Tests that must all hold, unless one of the exceptions does."""

    tests: tuple[ValueTest, ...]
    traits: frozenset[PageTrait]
    address: re.Pattern[str] | None
    exceptions: tuple["Condition", ...]

    def comparators(self) -> Iterator[Comparator]:
        for test in self.tests:
            yield from (test.of_page, test.of_site)
        for exception in self.exceptions:
            yield from exception.comparators()


@dataclass(frozen=True)
class SiteSignal:
    name: str
    weight: float
    condition: Condition


@dataclass(frozen=True)
class Question:
    """A question about a page. The answer is yes if its score and the weights of the signals that hold exceed 0."""

    name: str
    score: float
    signals: tuple[SiteSignal, ...]


@dataclass(frozen=True, eq=False)
class SiteRule:
    """The declarations of one `rec:SiteRule`."""

    iri: NamedNode
    short_name: Comparator | None
    full_name: Comparator | None
    heading: Comparator | None
    """Has a value where the record's name is only a heading."""
    formal_name: Comparator | None
    """Has a value where the record's name is surely a name."""
    host: Comparator | None
    edition: Comparator | None
    home_page: Comparator | None
    dated: Comparators
    """Dates by whose years a page shows its edition. The first is the most reliable."""
    frame: Comparators
    of_edition: tuple[NamedNode, ...]
    of_subject: tuple[NamedNode, ...]
    inherited: Comparators
    front_page_name: re.Pattern[str] | None
    another_edition: Question
    another_entity: Question
    is_hosted: Question
    names_site: Question

    @property
    def names(self) -> Comparators:
        return tuple(filter(None, (self.short_name, self.full_name)))

    def comparators(self) -> Iterator[Comparator]:
        yield from filter(None, (*self.names, self.heading, self.formal_name, self.host, self.edition, self.home_page))
        yield from (*self.dated, *self.frame, *self.inherited)
        for question in (self.another_edition, self.another_entity, self.is_hosted, self.names_site):
            for signal in question.signals:
                yield from signal.condition.comparators()


def compile_site_rule(triples: Triples, rule: NamedNode) -> SiteRule:
    def aspect(predicate: NamedNode) -> Comparator | None:
        term = triples.one(rule, predicate)
        return compile_comparator(triples, term, rule) if term else None

    def aspects(predicate: NamedNode) -> Comparators:
        return tuple(compile_comparator(triples, term, rule) for term in triples.objects(rule, predicate))

    return SiteRule(
        iri=rule,
        short_name=aspect(REC.shortName),
        full_name=aspect(REC.fullName),
        heading=aspect(REC.heading),
        formal_name=aspect(REC.formalName),
        host=aspect(REC.host),
        edition=aspect(REC.edition),
        home_page=aspect(REC.homePage),
        dated=aspects(REC.dated),
        frame=aspects(REC.frame),
        of_edition=read_iris(triples, rule, REC.ofEdition),
        of_subject=read_iris(triples, rule, REC.ofSubject),
        inherited=aspects(REC.inherits),
        front_page_name=read_pattern(triples, rule, REC.frontPageName),
        another_edition=_question(triples, rule, REC.anotherEdition),
        another_entity=_question(triples, rule, REC.anotherEntity),
        is_hosted=_question(triples, rule, REC.isHosted),
        names_site=_question(triples, rule, REC.namesSite),
    )


def _question(triples: Triples, rule: NamedNode, predicate: NamedNode) -> Question:
    node = triples.one(rule, predicate)
    if node is None:
        return Question(local_name(predicate), 0.0, ())
    weights = {signal: read_number(triples, signal, EX.weight) for signal in triples.objects(node, EX.weighs)}
    for change in triples.objects(node, EX.reweighs):
        for signal in signals_named(triples, node, triples.text(change, EX.signal)):
            weights[signal] = read_number(triples, change, EX.weight)
    signals = (
        SiteSignal(name_of(triples, signal), weight, _condition(triples, signal, node))
        for signal, weight in weights.items()
    )
    return Question(local_name(predicate), read_number(triples, node, EX.score), tuple(signals))


def _condition(triples: Triples, node: Term, owner: Term) -> Condition:
    tests = []
    for relation in Relation:
        for term in triples.objects(node, REC[relation]):
            sides = [compile_comparator(triples, side, owner) for side in triples.items(term) or [term]]
            tests.append(ValueTest(relation, sides[0], sides[-1]))
    try:
        traits = frozenset(PageTrait(trait.value) for trait in triples.objects(node, REC.pageIs))
    except ValueError as error:
        raise triples.mistake(owner, f"has an unknown rec:pageIs: use one of {', '.join(PageTrait)}") from error
    return Condition(
        tests=tuple(tests),
        traits=traits,
        address=read_pattern(triples, triples.named(node, REC.pathIs) or node, REC.pattern),
        exceptions=tuple(_condition(triples, exception, owner) for exception in triples.objects(node, EX.unless)),
    )
