"""Spans of text, and the folded form in which words are compared."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

WORD = re.compile(r"[^\W\d_]+|\d+")
SEARCH_TERM = re.compile(r"[^\W\d_]+(?:\+\+|#)?|\d+")
_DASHES = "‐‑‒–—―−"
_APOSTROPHES = "‘’ʼ´`′"
_BEYOND_ASCII = re.compile("[^\0-_a-\x7f][^\0-_a-\x7f]*")
"""What `str.lower` cannot fold. Written with `+`, it would be tried at every character."""


@dataclass(unsafe_hash=True, slots=True)
class Span:
    """Offsets into a page's text, in characters; `end` is exclusive.

    Treat it and its subclasses as immutable. They are not frozen only because that triples the cost of making one.
    """

    start: int
    end: int

    def contains(self, other: "Span") -> bool:
        return self.start <= other.start and other.end <= self.end

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end


class _Folding(dict[int, str]):
    """A table for `str.translate` that computes each character's folded form on first use."""

    def __missing__(self, code: int) -> str:
        self[code] = unicodedata.normalize("NFD", chr(code).lower())[0]
        return self[code]


_FOLDING = _Folding({ord(dash): "-" for dash in _DASHES} | {ord(mark): "'" for mark in _APOSTROPHES})


def fold(text: str) -> str:
    """Return the text in lower case, without accents, and with one kind of dash and apostrophe. Offsets are kept."""
    return (text if text.isascii() else _BEYOND_ASCII.sub(_fold_match, text)).lower()


def _fold_match(match: re.Match[str]) -> str:
    return match[0].translate(_FOLDING)


def words(text: str) -> list[str]:
    """Return the folded words, which are runs of letters or of digits."""
    return WORD.findall(fold(text))


def search_terms(text: str) -> list[str]:
    """Return the folded words, each with the signs that make it another name, as in `c++` and `c#`."""
    return SEARCH_TERM.findall(fold(unicodedata.normalize("NFC", text)))


@lru_cache(maxsize=4096)
def letters(text: str) -> str:
    """Return only the letters and digits of the text, folded."""
    return "".join(words(text))
