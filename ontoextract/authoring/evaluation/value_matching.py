"""Decide whether an extracted value matches a labelled one."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import datetime

from ontoextract.common.text import words
from ontoextract.rdf.ordering import as_number

_MIN_WORD_OVERLAP = 0.8
_SAME_INSTANT_SECONDS = 60
_INSTANT = re.compile(r"\d{4}-\d\d-\d\dT")


def values_match(wanted: object, found: object) -> bool:
    """Compare two values: dates and numbers exactly, instants within a minute, and text by its shared words."""
    first, second = str(wanted), str(found)
    if _INSTANT.match(first) and _INSTANT.match(second):
        return _same_instant(first, second)
    if not any(map(str.isalpha, first)):
        return first == second or (as_number(first) is not None and as_number(first) == as_number(second))
    first_words, second_words = words(first), words(second)
    shared = (Counter(first_words) & Counter(second_words)).total()
    is_near = 2 * shared >= _MIN_WORD_OVERLAP * (len(first_words) + len(second_words))
    return is_near or "".join(first_words) == "".join(second_words)


def _same_instant(first: str, second: str) -> bool:
    try:
        apart = datetime.fromisoformat(first) - datetime.fromisoformat(second)
    except (TypeError, ValueError):
        return False
    return abs(apart.total_seconds()) < _SAME_INSTANT_SECONDS


def pair_items(wanted: Sequence[object], found: Sequence[object]) -> dict[int, int]:
    """Map the index of each wanted item that was found to the index of its own found item."""
    pairs: dict[int, int] = {}
    for index, item in enumerate(wanted):
        free = (
            other for other in range(len(found)) if other not in pairs.values() and values_match(item, found[other])
        )
        if (match := next(free, None)) is not None:
            pairs[index] = match
    return pairs
