"""The kinds of value that `kinds.ttl` declares, and the choice of one for a property."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path
from typing import NamedTuple

from pyoxigraph import Literal, NamedNode

from ontoextract.authoring.field_plans.wording import DRAFTING, label_words, language_of, listed, small_words, word_list
from ontoextract.rdf.namespaces import EX, RDFS, local_name
from ontoextract.rdf.turtle import Term, Triples


class Test(NamedTuple):
    """One test of a signal, as Turtle writes it."""

    predicate: NamedNode
    operand: NamedNode | Literal


Feature = tuple[Test, ...]
"""Tests that must all hold."""


class Sample(NamedTuple):
    """A text, and the value that it gives."""

    text: str
    gives: str


@dataclass(frozen=True)
class Source:
    """Where a field's candidates come from. Each becomes an information extractor."""

    name: str
    finder: NamedNode
    """The finder of the data, or with a `closer` the opener of a region."""
    facet: NamedNode | None = None
    requires: Feature = ()
    unless: Feature = ()
    closer: NamedNode | None = None
    offset: float = 0
    """What it adds to the field's starting score, before any learning."""
    sample: Sample | None = None
    below: tuple[str, ...] = ()
    """For markup: the paths below the property that may hold the value."""


@cache
def _knowledge() -> Triples:
    return Triples([Path(__file__).with_name("kinds.ttl")])


@dataclass(frozen=True)
class Kind:
    """A kind of value. The head of `kinds.ttl` explains what it states."""

    iri: NamedNode

    def _stated(self, predicate: NamedNode) -> list[Term]:
        like = _knowledge().named(self.iri, DRAFTING.like)
        return _knowledge().objects(self.iri, predicate) or (Kind(like)._stated(predicate) if like else [])

    def words(self, name: str) -> list[str]:
        return listed(self._stated(DRAFTING[name]))

    def named(self, predicate: NamedNode) -> NamedNode | None:
        return next((value for value in self._stated(predicate) if isinstance(value, NamedNode)), None)

    def sources(self, name: str) -> list[Source]:
        return [_source(node) for node in self._stated(DRAFTING[name])]

    @property
    def label(self) -> str:
        return _knowledge().text(self.iri, RDFS.label)

    @property
    def is_text(self) -> bool:
        """Whether any words of a page can be its value."""
        return bool(self._stated(DRAFTING.isText))

    @property
    def is_agent(self) -> bool:
        return bool(self._stated(DRAFTING.isAgent))

    @property
    def members(self) -> list[tuple[Term, list[str]]]:
        """The values that it always has, each with its words."""
        triples, nodes = _knowledge(), self._stated(DRAFTING.member)
        return [(triples.objects(node, EX.means)[0], listed(triples.objects(node, DRAFTING.words))) for node in nodes]

    def refined(self, labels: Sequence[Literal]) -> "Kind":
        """Return the narrower kind that a property's labels point to, or else this one."""
        triples = _knowledge()
        for label in labels:
            words = label_words(label.value)
            tests = ((DRAFTING.head, _head_words(words, language_of(label))), (DRAFTING.anyWord, words))
            for kind in _all_kinds():
                if self.iri in triples.objects(kind.iri, DRAFTING.refines) and any(
                    _has_word(listed(triples.objects(kind.iri, predicate)), found) for predicate, found in tests
                ):
                    return kind.refined(labels)
        return self


TEXT, CHOICE, TITLE, AGENT = (Kind(DRAFTING[name]) for name in ("text", "choice", "title", "agent"))
MANY_TEXTS = Kind(DRAFTING.manyTexts)


def kinds_of_ranges(names: Iterable[tuple[str, NamedNode]]) -> dict[Kind, NamedNode]:
    """Return the kinds that these names of ranges give, the preferred one first, each with its range."""
    ranges = {name.lower(): range_ for name, range_ in reversed(list(names))}
    found: dict[Kind, NamedNode] = {}
    for kind in _all_kinds():
        for name in listed(_knowledge().objects(kind.iri, DRAFTING.range)):
            if name.lower() in ranges:
                found.setdefault(kind, ranges[name.lower()])
    return found


def prior_score() -> float:
    return float(_knowledge().text(DRAFTING.anyField, EX.score))


def prior_weights(role: str = "anyField") -> dict[Feature, float]:
    signals = _knowledge().objects(DRAFTING[role], EX.weighs)
    return {_feature(signal): float(_knowledge().text(signal, EX.weight)) for signal in signals}


@cache
def _all_kinds() -> list[Kind]:
    return list(map(Kind, _knowledge().instances(DRAFTING.Kind)))


def _head_words(words: list[str], language: str) -> list[str]:
    """Return the word that says what a label names: "date" of "date of birth", and both of "company name"."""
    small = small_words(language)
    phrase = next((words[:index] for index, word in enumerate(words) if index and word in small), words)
    return phrase[-2:] if phrase and phrase[-1] in word_list("kindWords", language) else phrase[-1:]


def _has_word(terms: list[str], words: list[str]) -> bool:
    forms = [form for word in words for form in (word, *map(word.removesuffix, word_list("pluralEnding")))]
    return any(fnmatchcase(form, term) for term in terms for form in forms)


def _feature(node: Term | None) -> Feature:
    statements = _knowledge().about(node).items() if node else ()
    return tuple(
        Test(predicate, value)
        for predicate, values in statements
        for value in values
        if predicate != EX.weight and isinstance(value, NamedNode | Literal)
    )


def _source(node: Term) -> Source:
    triples = _knowledge()
    finder, text = triples.named(node, EX.datum), triples.text(node, EX.text)
    assert finder, "each source in kinds.ttl has a datum"
    return Source(
        name=triples.text(node, EX.name, local_name(finder)),
        finder=finder,
        facet=triples.named(node, EX.facet),
        requires=_feature(triples.one(node, EX.requires)),
        unless=_feature(triples.one(node, EX.unless)),
        offset=float(triples.text(node, EX.score, "0")),
        sample=Sample(text, triples.text(node, EX.gives)) if text else None,
        below=tuple(listed(triples.objects(node, DRAFTING.below))),
    )
