"""Compare the values of two nodes as a domain's comparators declare, regardless of how each page wrote them.

The normalised values are stored in profiles and hashed into keys, so changing them changes the store format.
"""

import unicodedata
from datetime import date
from enum import Enum
from hashlib import sha256

from pyoxigraph import Literal

from ontoextract.claims.page_location import location_of
from ontoextract.common.text import words
from ontoextract.domain.graph.comparators import Comparator
from ontoextract.rdf.facts import Fact, Facts, Value
from ontoextract.rdf.namespaces import REC

_STEM_LENGTH = 6
_DATE_LENGTH = len("2000-01-01")
_QUOTE_DIGEST_LENGTH = 10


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
    found = facts.follow(node, comparator.path)
    if comparator.pattern:
        found = [fact for fact in found if comparator.pattern.search(fact.value.value)]
    if comparator.method == REC.Quotes:
        return sorted(set(map(quote_digest, found)))
    return sorted({_normalise_for(comparator, fact.value) for fact in found} - {""})


def quote_digest(fact: Fact) -> str:
    """Return a short hash of a value and its quote, which is equal where two pages repeat the same words."""
    text = f"{fact.value.value} {fact.evidence.quote if fact.evidence else ''}"
    return sha256(text.encode(errors="replace")).hexdigest()[:_QUOTE_DIGEST_LENGTH]


def stem(word: str) -> str:
    """Return the part of a folded word that `rec:Words` compares."""
    return word.removesuffix("s")[:_STEM_LENGTH]


def compare_values(comparator: Comparator, ours: list[str], theirs: list[str], same_language: bool) -> Agreement:
    """Compare two results of `comparable_values`."""
    if not ours or not theirs:
        return Agreement.UNKNOWN
    if ours == theirs or (comparator.method in (REC.Address, REC.Years, REC.Quotes) and set(ours) & set(theirs)):
        return Agreement.AGREE
    if comparator.within_days:
        return _compare_days(comparator, ours[0], theirs[0])
    if comparator.method == REC.Words:
        return _compare_words(comparator, set(ours[0].split()), set(theirs[0].split()), same_language)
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
        return " ".join(sorted(set(map(stem, distinctive))))
    return normalise(value)


def _compare_days(comparator: Comparator, ours: str, theirs: str) -> Agreement:
    try:
        apart = date.fromisoformat(ours[:_DATE_LENGTH]) - date.fromisoformat(theirs[:_DATE_LENGTH])
    except ValueError:
        return Agreement.UNKNOWN
    return Agreement.AGREE if abs(apart.days) <= comparator.within_days else Agreement.DIFFER


def _compare_words(comparator: Comparator, ours: set[str], theirs: set[str], same_language: bool) -> Agreement:
    similarity = 2 * len(ours & theirs) / (len(ours) + len(theirs))
    if similarity >= comparator.agrees_from:
        return Agreement.AGREE
    if similarity >= comparator.differs_below or ours < theirs or theirs < ours or not same_language:
        return Agreement.UNKNOWN
    return Agreement.DIFFER
