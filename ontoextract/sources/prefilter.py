"""The prefilter, which users know as the first test: a keyword search that spares irrelevant pages from parsing.

It searches the raw bytes for every spelling of the keywords, since decoding a page costs several times the search.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cache
from html.entities import codepoint2name
from typing import TYPE_CHECKING
from unicodedata import normalize

from ontoextract.common.decoding import ENCODINGS
from ontoextract.common.text import fold
from ontoextract.domain.crawl_rules import FirstTest
from ontoextract.sources.document import Document, MediaType

if TYPE_CHECKING:
    from ahocorasick_rs import BytesAhoCorasick

_BYTE_FOLDING = bytes(byte if byte > 127 or bytes([byte]).isalpha() else ord(" ") for byte in range(256)).lower()
"""A table for `bytes.translate`, which lowers ASCII letters and turns the rest of ASCII into spaces."""
_BYTE_ORDER_MARK_BYTES = b"\xef\xbb\xbf\xfe\xff"
_ASCII_SUPERSETS = [encoding for encoding in ENCODINGS if not encoding.startswith(("utf-8-sig", "utf-16", "utf-32"))]
_HTML_ENTITIES = {code: f"&{name};" for code, name in codepoint2name.items() if code > 127}
_UNSEARCHABLE_TYPES = (MediaType.PDF, MediaType.DOCX, MediaType.MAIL)
"""Their words may be compressed or encoded, so they always pass."""


class SkipReason(StrEnum):
    """Why a document, or a record of an archive, was not read. The values are shown to the user."""

    FAILED_FIRST_TEST = "failed the first test"
    NO_ORIGINAL = "revisit of a capture that was not read"
    NOT_A_PAGE = "not a page"
    NOT_STATUS_200 = "not status 200"
    TOO_LARGE = "too large"
    UNREADABLE = "unreadable"


@dataclass(frozen=True)
class Prefilter:
    """Decides which documents are worth reading, and counts those that are skipped by their reason."""

    tests: tuple[FirstTest, ...] = ()
    """A document must pass one of them. With none, every document passes."""
    only_archives: bool = True
    skipped: Counter[str] = field(default_factory=Counter)

    def admits(self, document: Document) -> bool:
        """Return whether the document should be read, and count it as skipped if not."""
        if not self.tests or document.media_type in _UNSEARCHABLE_TYPES:
            return True
        if self.only_archives and not document.is_capture:
            return True
        folded = b" %b " % _fold_bytes(document.content.lstrip(_BYTE_ORDER_MARK_BYTES))
        if any(_passes(test, folded) for test in self.tests):
            return True
        self.skip(SkipReason.FAILED_FIRST_TEST)
        return False

    def skip(self, reason: SkipReason) -> None:
        self.skipped[reason.value] += 1


def _fold_bytes(content: bytes) -> bytes:
    """Apply `_BYTE_FOLDING`, and drop zero bytes. Without them, Western text in UTF-16 is spelt as in Latin-1."""
    return content.replace(b"\0", b"").translate(_BYTE_FOLDING)


def _passes(test: FirstTest, folded: bytes) -> bool:
    automaton, keyword_of_spelling = _build_automaton(test.telltales)
    matches = automaton.find_matches_as_indexes(folded, overlapping=True)
    return len({keyword_of_spelling[spelling] for spelling, _, _ in matches}) >= test.at_least


@cache
def _build_automaton(keywords: tuple[str, ...]) -> "tuple[BytesAhoCorasick, list[int]]":
    """Return an Aho-Corasick automaton of all spellings, and the index of each spelling's keyword."""
    from ahocorasick_rs import BytesAhoCorasick, Implementation

    indexes = {spelling: index for index, keyword in enumerate(keywords) for spelling in _spellings(keyword)}
    return BytesAhoCorasick(list(indexes), implementation=Implementation.DFA), list(indexes.values())


def _spellings(keyword: str) -> Iterator[bytes]:
    """Yield the keyword in each case and encoding, with and without accents and HTML entities.

    A space marks a word's boundary, unless the keyword has a `*` on that side.
    """
    words = normalize("NFC", keyword.strip("* "))
    prefix = b"" if keyword.startswith("*") else b" "
    suffix = b"" if keyword.endswith("*") else b" "
    for cased in (words, words.lower(), words.upper(), words.title(), words.capitalize(), fold(words)):
        for spelling in (cased, cased.translate(_HTML_ENTITIES)):
            encodings = ["ascii"] if spelling.isascii() else _ASCII_SUPERSETS
            for encoding in encodings:
                with suppress(UnicodeEncodeError):
                    yield prefix + _fold_bytes(spelling.encode(encoding)) + suffix
