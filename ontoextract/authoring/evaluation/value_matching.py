"""When an extracted value counts as the labelled one."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import datetime

from ontoextract.common.text import words

LEAST_OVERLAP = 0.8
_SAME_INSTANT_SECONDS = 60
_INSTANT = re.compile(r"\d{4}-\d\d-\d\dT")


def same(wanted: object, found: object) -> bool:
    """Dates and numbers must be equal, instants within a minute, and text nearly the same words."""
    first, second = str(wanted), str(found)
    if _INSTANT.match(first) and _INSTANT.match(second):
        return _same_instant(first, second)
    if not any(map(str.isalpha, first)):
        return first == second
    first_words, second_words = words(first), words(second)
    shared = (Counter(first_words) & Counter(second_words)).total()
    is_near = 2 * shared >= LEAST_OVERLAP * (len(first_words) + len(second_words))
    return is_near or "".join(first_words) == "".join(second_words)


def _same_instant(first: str, second: str) -> bool:
    try:
        apart = datetime.fromisoformat(first) - datetime.fromisoformat(second)
    except (TypeError, ValueError):
        return False
    return abs(apart.total_seconds()) < _SAME_INSTANT_SECONDS


def paired(wanted: Sequence[object], found: Sequence[object]) -> dict[int, int]:
    """The place of each wanted item that was found, with the place of a found item of its own."""
    pairs: dict[int, int] = {}
    for place, item in enumerate(wanted):
        free = (other for other in range(len(found)) if other not in pairs.values() and same(item, found[other]))
        if (match := next(free, None)) is not None:
            pairs[place] = match
    return pairs
