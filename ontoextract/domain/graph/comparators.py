"""Comparators: the values by which nodes are compared, and how. In Turtle they are called aspects."""

import re
from dataclasses import dataclass
from functools import cache

from pyoxigraph import NamedNode

from ontoextract.common.text import words
from ontoextract.domain.folders import RECORD_TERMS
from ontoextract.rdf.namespaces import REC
from ontoextract.rdf.turtle import Term, Triples

_METHODS = (None, REC.Letters, REC.Words, REC.Years, REC.Address, REC.Quotes)


@dataclass(frozen=True)
class Comparator:
    """A value by which nodes are compared, and how. In Turtle it is a property, a list of them, or a `rec:Aspect`."""

    name: str
    """Part of the keys that stores keep."""
    path: tuple[NamedNode, ...]
    method: NamedNode | None = None
    ignored: frozenset[str] = frozenset()
    """Words that `rec:Words` leaves out."""
    of_holder: bool = False
    """Whether the path starts at the node that holds this one."""
    agrees_from: float = 1.0
    """The share of words in common (the Dice coefficient) from which `rec:Words` agrees."""
    differs_below: float = 1.0
    within_days: float = 0
    """If given, the values are dates, which agree if they are at most this far apart."""
    pattern: re.Pattern[str] | None = None
    """If given, only the values in which it is found count."""
    carries: tuple[NamedNode, ...] = ()
    """The properties that a record loses together with this value."""

    @property
    def compares_spellings(self) -> bool:
        """Whether it tells if two texts spell one value. Others look only at a part, such as a date's year."""
        return self.method in (REC.Letters, REC.Words, REC.Address) and not self.pattern


Comparators = tuple[Comparator, ...]


def compile_comparator(triples: Triples, term: Term, owner: Term) -> Comparator:
    """Compile an aspect, a property or a list of properties. A mistake is reported as the owner's."""
    head = triples.one(term, REC.path) or term
    steps = triples.items(head) or [head]
    path = tuple(step for step in steps if isinstance(step, NamedNode))
    method = triples.one(term, REC.comparedBy)
    if len(path) != len(steps) or method not in _METHODS:
        raise triples.mistake(owner, f"has an aspect that cannot be used: {triples.short(term)}")
    lenders = (term, *triples.objects(term, REC.ignoresAs))
    ignored = [text.value for aspect in lenders for text in triples.objects(aspect, REC.ignores)]
    return Comparator(
        name=triples.short(term) if isinstance(term, NamedNode) else "/".join(map(triples.short, path)),
        path=path,
        method=method if isinstance(method, NamedNode) else None,
        ignored=frozenset(word for text in ignored for word in words(text)),
        of_holder=triples.is_true(term, REC.ofHolder),
        agrees_from=read_number(triples, term, REC.agreesFrom, _default_threshold(REC.agreesFrom)),
        differs_below=read_number(triples, term, REC.differsBelow, _default_threshold(REC.differsBelow)),
        within_days=read_number(triples, term, REC.withinDays),
        pattern=read_pattern(triples, term, REC.pattern),
        carries=read_iris(triples, term, REC.carries),
    )


def read_number(triples: Triples, subject: Term, predicate: NamedNode, default: float = 0.0) -> float:
    try:
        return float(triples.text(subject, predicate) or default)
    except ValueError as error:
        raise triples.mistake(subject, f"has a {triples.short(predicate)} that is no number") from error


def read_pattern(triples: Triples, subject: Term, predicate: NamedNode) -> re.Pattern[str] | None:
    text = triples.text(subject, predicate)
    try:
        return re.compile(text) if text else None
    except re.error as error:
        raise triples.mistake(subject, f"has a broken {triples.short(predicate)}: {error}") from error


def read_iris(triples: Triples, subject: Term, predicate: NamedNode) -> tuple[NamedNode, ...]:
    return tuple(term for term in triples.objects(subject, predicate) if isinstance(term, NamedNode))


@cache
def _default_threshold(predicate: NamedNode) -> float:
    return float(Triples([RECORD_TERMS]).text(REC.Words, predicate))
