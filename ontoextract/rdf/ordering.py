"""Order values by their type: numbers by size, instants by time, and anything else as text."""

import re
from collections.abc import Hashable
from contextlib import suppress
from datetime import UTC, datetime
from decimal import Decimal
from functools import lru_cache

from pyoxigraph import Literal, NamedNode

from ontoextract.common.text import fold
from ontoextract.rdf.namespaces import XSD

_NUMBER = re.compile(r"[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d{1,4})?")
_GROUPED_NUMBER = re.compile(r"[+-]?\d{1,3}(?:(?:[, ]\d{3})+(?:\.\d+)?|(?:\.\d{3}){2,})")
_DIGITS = re.compile(r"(\d+)")

INTEGER_TYPES = frozenset(
    {XSD.integer, XSD.int, XSD.long, XSD.short, XSD.nonNegativeInteger, XSD.positiveInteger, XSD.unsignedInt}
)
FRACTIONAL_TYPES = frozenset({XSD.decimal, XSD.double, XSD.float})

SortKey = tuple[str | Decimal, ...]
"""Texts and numbers in turn, starting with a text, so that any two keys can be compared."""


def as_number(text: str) -> Decimal | None:
    """Return the number that the whole text is, if any. Its digits may be grouped in thousands."""
    if _NUMBER.fullmatch(text):
        return Decimal(text)
    if _GROUPED_NUMBER.fullmatch(text):
        return Decimal(re.sub("[, ]" if text.count(".") < 2 else r"\.", "", text))
    return None


@lru_cache(maxsize=4096)
def sort_key(value: Hashable) -> SortKey:
    """Return the key by which a value is ordered. The numbers within a text count by size too, as in "room 9"."""
    text = value.value if isinstance(value, Literal | NamedNode) else str(value)
    if (number := as_number(text)) is not None:
        return "", number
    if isinstance(value, Literal) and value.datatype == XSD.dateTime:
        text = _in_utc(text)
    text = re.sub(r"(?<=\d),(?=\d{3}(?!\d))", "", fold(text))
    return tuple(Decimal(part) if index % 2 else part for index, part in enumerate(_DIGITS.split(text)))


def _in_utc(text: str) -> str:
    """Return an instant as it is written in UTC. One that is invalid or has no offset stays as it is."""
    with suppress(ValueError, OverflowError):
        if (instant := datetime.fromisoformat(text)).tzinfo:
            return instant.astimezone(UTC).replace(tzinfo=None).isoformat()
    return text
