"""Aspects: the values by which nodes are compared, in a form that ignores how a page happened to write them."""

import unicodedata
from enum import Enum

from pyoxigraph import Literal

from ontoextract.claims.page_location import location_of
from ontoextract.common.text import words
from ontoextract.domain.graph.identity_rules import Comparator
from ontoextract.rdf.facts import Facts, Value
from ontoextract.rdf.namespaces import REC

_STEM_LETTERS = 6
_AGREEING_SHARE, _DIFFERING_SHARE = 0.8, 0.65


class Verdict(Enum):
    AGREE = "agree"
    DIFFER = "differ"
    UNKNOWN = "unknown"


def comparable_values(comparator: Comparator, facts: Facts, node: Value) -> list[str]:
    return sorted({form for fact in facts.follow(node, comparator.path) if (form := _form(comparator, fact.value))})


def compare_values(comparator: Comparator, ours: list[str], theirs: list[str], in_one_language: bool) -> Verdict:
    if not ours or not theirs:
        return Verdict.UNKNOWN
    if ours == theirs or (comparator.method in (REC.Address, REC.Years) and set(ours) & set(theirs)):
        return Verdict.AGREE
    if comparator.method == REC.Words:
        return _compare_words(set(ours[0].split()), set(theirs[0].split()), in_one_language)
    if comparator.method == REC.Letters:
        return Verdict.UNKNOWN if ours[0] in theirs[0] or theirs[0] in ours[0] else Verdict.DIFFER
    # A page that knows only the general class does not contradict one that knows more.
    return Verdict.UNKNOWN if set(ours) < set(theirs) or set(theirs) < set(ours) else Verdict.DIFFER


def _form(comparator: Comparator, value: Value) -> str:
    if comparator.method == REC.Address:
        return location_of(value.value)
    if comparator.method == REC.Years:
        return value.value.partition("-")[0]
    if comparator.method == REC.Letters:
        return "".join(words(value.value))
    if comparator.method == REC.Words:
        telling = (word for word in words(value.value) if word not in comparator.ignored and not word.isdigit())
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
