"""The first test: a look at a page's raw bytes, which spares most irrelevant pages from being parsed."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from html.entities import codepoint2name
from typing import TYPE_CHECKING
from unicodedata import normalize

from ontoextract.common.decoding import decode
from ontoextract.common.text import fold
from ontoextract.domain.crawl_rules import FirstTest
from ontoextract.sources.document import Document, MediaType

if TYPE_CHECKING:
    from ahocorasick_rs import BytesAhoCorasick

IRRELEVANT = "failed the first test"
_PLAIN = bytes(byte if byte > 127 or bytes([byte]).isalpha() else 32 for byte in range(256)).lower()
"""Puts ASCII letters in lower case, and a space for the rest of ASCII."""
_ENTITIES = {code: f"&{name};" for code, name in codepoint2name.items() if code > 127}
_OPAQUE = (MediaType.PDF, MediaType.MAIL)
"""Their words may be compressed or encoded."""


@dataclass(frozen=True)
class Sieve:
    """Decides which documents are worth reading, and counts all that is passed over, by its reason."""

    tests: tuple[FirstTest, ...] = ()
    only_archives: bool = True
    passed_over: Counter[str] = field(default_factory=Counter)

    def admits(self, document: Document) -> bool:
        if not self.tests or document.media_type in _OPAQUE or (self.only_archives and not document.is_capture):
            return True
        plain = b" %b " % decode(document.content).encode().translate(_PLAIN)
        if any(_passes(test, plain) for test in self.tests):
            return True
        self.passed_over[IRRELEVANT] += 1
        return False


def _passes(test: FirstTest, plain: bytes) -> bool:
    automaton, owners = _compiled(test.telltales)
    found = automaton.find_matches_as_indexes(plain, overlapping=True)
    return len({owners[spelling] for spelling, _, _ in found}) >= test.at_least


@cache
def _compiled(telltales: tuple[str, ...]) -> "tuple[BytesAhoCorasick, list[int]]":
    """An automaton of all spellings, and for each the telltale that it spells."""
    from ahocorasick_rs import BytesAhoCorasick, Implementation

    owners = {spelling: place for place, telltale in enumerate(telltales) for spelling in _spellings(telltale)}
    return BytesAhoCorasick(list(owners), implementation=Implementation.DFA), list(owners.values())


def _spellings(telltale: str) -> Iterator[bytes]:
    """Spelling the few telltales in every way is cheaper than folding each page."""
    words = normalize("NFC", telltale.strip("* "))
    start, end = (b"" if is_open else b" " for is_open in (telltale.startswith("*"), telltale.endswith("*")))
    for cased in (words, words.lower(), words.upper(), words.title(), words.capitalize(), fold(words)):
        for written in (cased, cased.translate(_ENTITIES)):
            yield start + written.encode().translate(_PLAIN) + end
