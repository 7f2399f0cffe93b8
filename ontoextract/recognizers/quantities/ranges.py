"""Tell which neighbouring numbers or quantities are the two ends of a range."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import pairwise

from ontoextract.common.text import Span, fold
from ontoextract.rdf.namespaces import WORDS
from ontoextract.recognizers.scene import Datum, Scene

CURRENCY_SIGN = "[$¢-¥฿₠-⃀]"
RANGE_TRAITS = {"opensRange": "It is the lower end of a range.", "closesRange": "It is the upper end of a range."}
_UNIT_MARK = re.compile(rf"[A-Z]{{0,3}}{CURRENCY_SIGN}|\b[A-Z]{{3}}\b|%")
_MAX_GAP = 24
_MAX_BETWEEN_DISTANCE = 16
_MAX_RATIO = 100


def are_linked(scene: Scene, first: Span, second: Span) -> bool:
    """Return whether only a dash or a word for a range, and perhaps a unit's sign, stands between the two."""
    if second.start - first.end > _MAX_GAP:
        return False
    link = fold(_UNIT_MARK.sub("", scene.page.text[first.end : second.start])).strip(" ")
    if link == "-" or link in map(fold, scene.index.terms(WORDS.rangeLink)):
        return True
    before = Span(first.start - _MAX_BETWEEN_DISTANCE, first.start)
    return link in map(fold, scene.index.terms(WORDS.listLink)) and bool(scene.within(WORDS.between, before))


def is_rising(low: Decimal, high: Decimal) -> bool:
    """Return whether the two are in order, and near enough in size to measure one thing."""
    return low < high and (low <= 1 or high <= low * _MAX_RATIO)


def ranges_among(scene: Scene, data: Sequence[Datum]) -> Iterator[tuple[int, int]]:
    """Yield the indexes of the two ends of each range. The data's values must be numbers."""
    for index, (first, second) in enumerate(pairwise(data)):
        low, high = Decimal(first.text), Decimal(second.text)
        is_from_year = first.traits.get("yearLike") and not second.traits.get("yearLike") and int(low) % 100
        if is_rising(low, high) and not is_from_year and are_linked(scene, first, second):
            yield index, index + 1


def mark_ranges(scene: Scene, data: Sequence[Datum]) -> list[Datum]:
    """Return the data with the traits `opensRange` and `closesRange`."""
    marked = list(data)
    for ends in ranges_among(scene, data):
        for index, trait in zip(ends, ("opensRange", "closesRange"), strict=True):
            marked[index] = replace(marked[index], traits={**marked[index].traits, trait: 1.0})
    return marked
