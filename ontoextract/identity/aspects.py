"""Aspects: the values by which nodes are compared, in a form that ignores how a page happened to write them."""

import unicodedata
from dataclasses import dataclass
from enum import Enum

from pyoxigraph import Literal, NamedNode

from ontoextract.claims.whereabouts import location_of
from ontoextract.common.text import words
from ontoextract.rdf.facts import REC, Facts, Value

_STEM_LETTERS = 6
_AGREEING_SHARE, _DIFFERING_SHARE = 0.8, 0.65


class Verdict(Enum):
    AGREE = "agree"
    DIFFER = "differ"
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class Aspect:
    name: str
    path: tuple[NamedNode, ...]
    method: NamedNode | None = None
    ignored: frozenset[str] = frozenset()
    of_holder: bool = False

    def values(self, facts: Facts, node: Value) -> list[str]:
        return sorted({form for fact in facts.follow(node, self.path) if (form := self._form(fact.value))})

    def compare(self, ours: list[str], theirs: list[str], in_one_language: bool) -> Verdict:
        if not ours or not theirs:
            return Verdict.UNKNOWN
        if ours == theirs or (self.method in (REC.Address, REC.Years) and set(ours) & set(theirs)):
            return Verdict.AGREE
        if self.method == REC.Words:
            return _compare_words(set(ours[0].split()), set(theirs[0].split()), in_one_language)
        if self.method == REC.Letters:
            return Verdict.UNKNOWN if ours[0] in theirs[0] or theirs[0] in ours[0] else Verdict.DIFFER
        # A page that knows only the general class does not contradict one that knows more.
        return Verdict.UNKNOWN if set(ours) < set(theirs) or set(theirs) < set(ours) else Verdict.DIFFER

    def _form(self, value: Value) -> str:
        if self.method == REC.Address:
            return location_of(value.value)
        if self.method == REC.Years:
            return value.value.partition("-")[0]
        if self.method == REC.Letters:
            return "".join(words(value.value))
        if self.method == REC.Words:
            telling = (word for word in words(value.value) if word not in self.ignored and not word.isdigit())
            return " ".join(sorted({word.removesuffix("s")[:_STEM_LETTERS] for word in telling}))
        return normal(value)


def normal(value: Value) -> str:
    if isinstance(value, Literal):
        return " ".join(unicodedata.normalize("NFKC", value.value).casefold().split()).rstrip(".,;")
    return value.value


def _compare_words(ours: set[str], theirs: set[str], in_one_language: bool) -> Verdict:
    share = 2 * len(ours & theirs) / (len(ours) + len(theirs))
    if share >= _AGREEING_SHARE:
        return Verdict.AGREE
    may_be_one = share >= _DIFFERING_SHARE or ours < theirs or theirs < ours or not in_one_language
    return Verdict.UNKNOWN if may_be_one else Verdict.DIFFER
