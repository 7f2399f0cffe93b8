"""Compare the values of two nodes as a domain's comparators declare, regardless of how each page wrote them.

The normalised values are stored in profiles and hashed into keys, so changing them changes the store format.
"""

import unicodedata
from enum import Enum

from pyoxigraph import Literal

from ontoextract.claims.page_location import location_of
from ontoextract.common.text import words
from ontoextract.domain.graph.identity_rules import Comparator
from ontoextract.rdf.facts import Facts, Value
from ontoextract.rdf.namespaces import REC

_STEM_LENGTH = 6
# Thresholds on the Dice coefficient of two sets of words.
_MIN_SIMILARITY_TO_AGREE = 0.8
_MIN_SIMILARITY_NOT_TO_DIFFER = 0.65


class Agreement(Enum):
    """The outcome of a comparison."""

    AGREE = "agree"
    DIFFER = "differ"
    UNKNOWN = "unknown"


def normalise(value: Value) -> str:
    """Return a literal's text without differences of case, spacing and final punctuation. An IRI stays as it is."""
    if isinstance(value, Literal):
        return " ".join(unicodedata.normalize("NFKC", value.value).casefold().split()).rstrip(".,;")
    return value.value


def comparable_values(comparator: Comparator, facts: Facts, node: Value) -> list[str]:
    """Return the node's values for a comparator: normalised by its method, sorted, and without empty ones."""
    values = {_normalise_for(comparator, fact.value) for fact in facts.follow(node, comparator.path)}
    return sorted(values - {""})


def compare_values(comparator: Comparator, ours: list[str], theirs: list[str], same_language: bool) -> Agreement:
    """Compare two results of `comparable_values`."""
    if not ours or not theirs:
        return Agreement.UNKNOWN
    if ours == theirs or (comparator.method in (REC.Address, REC.Years) and set(ours) & set(theirs)):
        return Agreement.AGREE
    if comparator.method == REC.Words:
        return _compare_words(set(ours[0].split()), set(theirs[0].split()), same_language)
    if comparator.method == REC.Letters:
        one_contains_other = ours[0] in theirs[0] or theirs[0] in ours[0]
    else:
        # A page that knows only the general class does not contradict one that also knows a subclass.
        one_contains_other = set(ours) < set(theirs) or set(theirs) < set(ours)
    return Agreement.UNKNOWN if one_contains_other else Agreement.DIFFER


def _normalise_for(comparator: Comparator, value: Value) -> str:
    if comparator.method == REC.Address:
        return location_of(value.value)
    if comparator.method == REC.Years:
        return value.value.partition("-")[0]
    if comparator.method == REC.Letters:
        return "".join(words(value.value))
    if comparator.method == REC.Words:
        distinctive = (word for word in words(value.value) if word not in comparator.ignored and not word.isdigit())
        return " ".join(sorted({word.removesuffix("s")[:_STEM_LENGTH] for word in distinctive}))
    return normalise(value)


def _compare_words(ours: set[str], theirs: set[str], same_language: bool) -> Agreement:
    similarity = 2 * len(ours & theirs) / (len(ours) + len(theirs))
    if similarity >= _MIN_SIMILARITY_TO_AGREE:
        return Agreement.AGREE
    if similarity >= _MIN_SIMILARITY_NOT_TO_DIFFER or ours < theirs or theirs < ours or not same_language:
        return Agreement.UNKNOWN
    return Agreement.DIFFER
