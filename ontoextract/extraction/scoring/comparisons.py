"""Comparisons of a candidate's value with another value, each from 0 to 1."""

import re
from collections.abc import Callable
from datetime import date
from functools import lru_cache

from ontoextract.common.text import fold, letters
from ontoextract.domain.extractors.signals import Comparison
from ontoextract.rdf.ordering import as_number

_DAY = re.compile(r"(\d{4})-(\d\d)-(\d\d)")
_INITIAL = re.compile(r"(?<![^\W\d_])[^\W\d_]|(?<=[a-z])[A-Z]|(?<=[A-Z])[A-Z](?=[A-Z]{0,4}\b)")
_WORD_IN_CAPITALS = re.compile(r"\b[A-Z]{7,}\b")
"""Too long for an acronym, whose letters would all count as initials."""
_MAX_ABBREVIATION_LENGTH = 12
_MIN_PART_LENGTH = 3


@lru_cache(maxsize=4096)
def as_day(text: str) -> date | None:
    """Parse an ISO date, or a year as its 1 July. An impossible day counts as the 28th of its month."""
    if day := _DAY.match(text):
        year, month, number = map(int, day.groups())
        for attempt in (number, 28):
            try:
                return date(year, month, attempt)
            except ValueError:
                continue
    return date(int(text), 7, 1) if re.fullmatch(r"[12]\d{3}", text) else None


def _exceeds(value: str, other: str, test: Comparison) -> float:
    """Test the difference: in days between dates, in years between a date and a year, or between numbers."""
    first, second = as_day(value), as_day(other)
    difference: float
    if first and second:
        difference = (first - second).days if _DAY.match(value) and _DAY.match(other) else first.year - second.year
    elif (number := as_number(value)) is not None and (other_number := as_number(other)) is not None:
        difference = float(number - other_number)
    else:
        return 0
    return test.at_least <= difference <= test.at_most


@lru_cache(maxsize=4096)
def abbreviation_fit(short: str, phrase: str) -> float:
    """Score an abbreviation by the longest common subsequence of its capitals and the phrase's initials.

    The result is 0 if that covers at most half of the capitals, and 1 if it covers all.
    """
    capitals = _capitals(short)
    if len(capitals) < 2 or (phrase := phrase.replace(short, "")) == "":
        return 0
    # The bit-parallel algorithm of Crochemore et al.: the row has a 0 wherever the subsequence grows.
    initials, row = _initials(phrase), -1
    for capital in capitals:
        matches = row & initials.get(capital, 0)
        row = (row + matches) | (row - matches)
    return max(2 * (~row).bit_count() / len(capitals) - 1, 0)


@lru_cache(maxsize=256)
def _capitals(short: str) -> str:
    return fold("".join(filter(str.isupper, short[:_MAX_ABBREVIATION_LENGTH])))


@lru_cache(maxsize=256)
def _initials(phrase: str) -> dict[str, int]:
    """Return the places that each letter has among the phrase's initials, as a set of bits."""
    phrase = phrase.title() if phrase.isupper() else _WORD_IN_CAPITALS.sub(lambda word: word[0].title(), phrase)
    places: dict[str, int] = {}
    for place, initial in enumerate(fold("".join(_INITIAL.findall(phrase)))):
        places[initial] = places.get(initial, 0) | 1 << place
    return places


def _is_part(part: str, whole: str) -> float:
    return len(letters(part)) >= _MIN_PART_LENGTH and letters(part) in letters(whole)


COMPARISONS: dict[str, Callable[[str, str, Comparison], float]] = {
    "exceeds": _exceeds,
    "occursIn": lambda value, other, _: _is_part(value, other),
    "holds": lambda value, other, _: _is_part(other, value),
    "abbreviates": lambda value, other, _: abbreviation_fit(value, other),
    "abbreviatedBy": lambda value, other, _: abbreviation_fit(other, value),
}
