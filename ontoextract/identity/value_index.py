"""An index of comparable values, which spares a match the comparison of every pair."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Generic, NamedTuple, TypeVar

from ontoextract.domain.graph.comparators import Comparator
from ontoextract.domain.graph.identity_rules import MatchRule
from ontoextract.rdf.namespaces import REC

Item = TypeVar("Item")
_NO_VALUE = None
_FEW = 3
"""So many items are compared sooner than a further condition is looked up."""


class Compared(NamedTuple):
    """What `compare_values` reads of one side."""

    values: Mapping[str, list[str]]
    """By the name of the comparator."""
    language: str = ""


class ValueIndex(Generic[Item]):
    """Finds the items that may meet a match. It can find too many, but never too few."""

    def __init__(self, items: Sequence[tuple[Item, Compared]]) -> None:
        self._items = items
        self._by_language: dict[str, list[Item]] = defaultdict(list)
        for item, compared in items:
            self._by_language[compared.language].append(item)
        self._by_key: dict[str, dict[str | None, list[Item]]] = {}

    def candidates(self, match: MatchRule, ours: Compared) -> set[Item]:
        """Return the items that a selective one of the match's conditions leaves."""
        fewest, size = list(self._by_language.values()), len(self._items)
        for lists in self._lists_by_condition(match, ours):
            if (found := sum(map(len, lists))) < size:
                fewest, size = lists, found
            if size <= _FEW:
                break
        return set().union(*fewest)

    def _lists_by_condition(self, match: MatchRule, ours: Compared) -> Iterator[list[list[Item]]]:
        """Yield, for each condition that can be looked up, some lists that hold all the items that meet it."""
        for comparator in (*match.agrees, *match.equal):
            yield self._agreeing(comparator, ours)
        for comparator, *others in match.vetoes:
            # Texts in one language that have no word in common differ.
            is_usable = not others and _is_by_words(comparator) and comparator.differs_below > 0
            if is_usable and (keys := _keys(comparator, ours)):
                foreign = [items for language, items in self._by_language.items() if language != ours.language]
                yield self._look_up(comparator, [*keys, _NO_VALUE]) + foreign

    def _agreeing(self, comparator: Comparator, ours: Compared) -> list[list[Item]]:
        values = ours.values.get(comparator.name, [])
        lists = self._look_up(comparator, _keys(comparator, ours))
        if len(values) != 1 or not _is_by_words(comparator):
            return lists
        # A text that agrees has some number of our words, and so has one even if the commonest are left out.
        share = min(comparator.agrees_from, 1)
        min_shared = math.ceil(round(len(lists) * share / (2 - share), 6))
        return sorted(lists, key=len)[: len(lists) - min_shared + 1]

    def _look_up(self, comparator: Comparator, keys: Sequence[str | None]) -> list[list[Item]]:
        by_key = self._by_key.get(comparator.name)
        if by_key is None:
            by_key = self._by_key[comparator.name] = defaultdict(list)
            for item, compared in self._items:
                for key in _keys(comparator, compared) or [_NO_VALUE]:
                    by_key[key].append(item)
        return [by_key.get(key, []) for key in dict.fromkeys(keys)]


def _keys(comparator: Comparator, compared: Compared) -> Sequence[str | None]:
    """Return keys of which two sides have one in common, if they agree or have an equal value."""
    values = compared.values.get(comparator.name, [])
    if _is_by_words(comparator):
        return [word for value in values for word in value.split()]
    if values and (comparator.within_days or comparator.method == REC.Words):
        return [""]  # Values that have nothing in common may still agree.
    return values


def _is_by_words(comparator: Comparator) -> bool:
    return comparator.method == REC.Words and not comparator.within_days and comparator.agrees_from > 0
