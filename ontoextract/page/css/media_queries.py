"""Evaluate media queries (Media Queries 4) for a desktop screen."""

import operator
import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any

import tinycss2

from ontoextract.sources.document import SCREEN_HEIGHT, SCREEN_WIDTH

_LENGTHS = {
    "width": SCREEN_WIDTH,
    "device-width": SCREEN_WIDTH,
    "height": SCREEN_HEIGHT,
    "device-height": SCREEN_HEIGHT,
}
_KEYWORDS = {
    "orientation": "landscape",
    "hover": "hover",
    "any-hover": "hover",
    "pointer": "fine",
    "any-pointer": "fine",
    "prefers-color-scheme": "light",
    "prefers-reduced-motion": "no-preference",
}
_PIXELS_PER_UNIT = {"px": 1, "em": 16, "rem": 16, "pt": 4 / 3, "in": 96, "cm": 96 / 2.54, "mm": 96 / 25.4}
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq}
_COMPARISON = re.compile(r"\s*([<>]=?|=)\s*")
_MAX_PARENTHESES = 50


@lru_cache(maxsize=1024)
def matches_screen(queries: str) -> bool:
    """Return whether a list of media queries holds. An empty list does, and an unknown feature does not."""
    if queries.count("(") > _MAX_PARENTHESES:
        return False
    parsed = (tinycss2.parse_component_value_list(query) for query in queries.lower().split(","))
    return not queries.strip() or any(map(_holds, parsed))


def _holds(tokens: Sequence[Any]) -> bool:
    words = [token.value for token in tokens if token.type == "ident"]
    results = [word in ("all", "screen") for word in words if word not in ("only", "not", "and", "or")]
    results += (_holds_in_parentheses(token.content) for token in tokens if token.type == "() block")
    if not results:
        return False
    return (any(results) if "or" in words else all(results)) != ("not" in words)


def _holds_in_parentheses(tokens: Sequence[Any]) -> bool:
    if any(token.type == "error" for token in tokens):
        return False
    if any(token.type == "() block" for token in tokens):
        return _holds(tokens)
    feature = "".join(token.serialize() for token in tokens).strip()
    name, colon, value = map(str.strip, feature.partition(":"))
    if name in _KEYWORDS:
        return not colon or value == _KEYWORDS[name]
    if not colon:
        return _is_in_range(_COMPARISON.split(feature))
    comparison = {"min-": ">=", "max-": "<="}.get(name[:4])
    return _is_in_range([name[4:], comparison, value] if comparison else [name, "=", value])


def _is_in_range(terms: list[str]) -> bool:
    """Evaluate lengths with comparisons between them, as in `40em <= width < 80em`."""
    lengths = [length for length in map(_pixels, terms[::2]) if length is not None]
    if len(lengths) < len(terms[::2]):
        return False
    return all(_COMPARISONS[sign](*pair) for sign, pair in zip(terms[1::2], pairwise(lengths), strict=True))


def _pixels(term: str) -> float | None:
    token = tinycss2.parse_one_component_value(term)
    if token.type == "dimension" and token.lower_unit in _PIXELS_PER_UNIT:
        return float(token.value * _PIXELS_PER_UNIT[token.lower_unit])
    return 0 if term == "0" else _LENGTHS.get(term)
