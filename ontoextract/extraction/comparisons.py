"""How a candidate's value relates to another value, from 0 to 1."""

import re
from collections.abc import Callable
from datetime import date
from functools import lru_cache

from ontoextract.common.text import fold, words
from ontoextract.domain.extractors.signals import Comparison

_DAY = re.compile(r"(\d{4})-(\d\d)-(\d\d)")
_INITIAL = re.compile(r"(?<![^\W\d_])[^\W\d_]|(?<=[a-z])[A-Z]|(?<=[A-Z])[A-Z](?=[A-Z]{0,4}\b)")
_LONGEST_SHORT_FORM = 12
_SHORTEST_PART = 3


def as_day(text: str) -> date | None:
    """A date's lexical form, or a year's middle. An impossible day counts as its month's 28th."""
    if day := _DAY.match(text):
        year, month, number = map(int, day.groups())
        for attempt in (number, 28):
            try:
                return date(year, month, attempt)
            except ValueError:
                continue
    return date(int(text), 7, 1) if re.fullmatch(r"[12]\d{3}", text) else None


def _exceeds(value: str, other: str, test: Comparison) -> float:
    """By days between dates; by years between a date and a year; by units between numbers."""
    first, second = as_day(value), as_day(other)
    if first and second:
        difference = (first - second).days if _DAY.match(value) and _DAY.match(other) else first.year - second.year
    elif value.isdecimal() and other.isdecimal():
        difference = int(value) - int(other)
    else:
        return 0
    return test.at_least <= difference <= test.at_most


@lru_cache(maxsize=4096)
def letters(text: str) -> str:
    return "".join(words(text))


@lru_cache(maxsize=4096)
def abbreviation_fit(short: str, phrase: str) -> float:
    """0 where at most half of the short form's capitals are, in order, initials of the phrase; 1 where all are."""
    capitals = fold("".join(filter(str.isupper, short[:_LONGEST_SHORT_FORM])))
    if len(capitals) < 2 or (phrase := phrase.replace(short, "")) == "":
        return 0
    initials = fold("".join(_INITIAL.findall(phrase.title() if phrase.isupper() else phrase)))
    common = [0] * (len(initials) + 1)
    for capital in capitals:
        previous = common.copy()
        for index, initial in enumerate(initials, 1):
            common[index] = previous[index - 1] + 1 if capital == initial else max(previous[index], common[index - 1])
    return max(2 * common[-1] / len(capitals) - 1, 0)


def _is_part(part: str, whole: str) -> float:
    return len(letters(part)) >= _SHORTEST_PART and letters(part) in letters(whole)


COMPARISONS: dict[str, Callable[[str, str, Comparison], float]] = {
    "exceeds": _exceeds,
    "occursIn": lambda value, other, _: _is_part(value, other),
    "holds": lambda value, other, _: _is_part(other, value),
    "abbreviates": lambda value, other, _: abbreviation_fit(value, other),
    "abbreviatedBy": lambda value, other, _: abbreviation_fit(other, value),
}
