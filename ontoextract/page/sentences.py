"""Sentences within a block."""

import re
from bisect import bisect_right

from ontoextract.common.text import Span
from ontoextract.page.model import Page

# "Extended! March 5" is one statement, so an exclamation ends a sentence only before a longer one.
_END = re.compile(r"""(?:\.["”’)]?|[!?](?=.{40}))\s(?=["“(¿¡]?[A-ZÀ-Þ])""")
# An initial, or a short capitalised word such as "Dr", "Sept" or "St".
_ABBREVIATION = re.compile(r"(?:^|[\s.(-])(?:[^\W\d]|[A-ZÀ-Þ][a-zß-ÿ]{1,3})\.$")
_LONGEST_ABBREVIATION = 6


class Sentences:
    """A page's sentences, found block by block as they are asked for."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._starts: dict[int, list[int]] = {}

    def around(self, span: Span) -> Span:
        """From the start of the sentence in which the span starts to the end of the one in which it ends."""
        first, last = self._page.index_at(span.start), self._page.index_at(max(span.start, span.end - 1))
        starts, later = self._starts_in(first), self._starts_in(last)
        following = bisect_right(later, max(span.start, span.end - 1))
        end = later[following] - 1 if following < len(later) else self._page.blocks[last].end
        return Span(starts[max(bisect_right(starts, span.start) - 1, 0)], end)

    def _starts_in(self, index: int) -> list[int]:
        if index not in self._starts:
            block, text = self._page.blocks[index], self._page.text
            self._starts[index] = [block.start] + [
                end.end()
                for end in _END.finditer(text, block.start, block.end)
                if not _ABBREVIATION.search(
                    text[max(block.start, end.start() - _LONGEST_ABBREVIATION) : end.start() + 1]
                )
            ]
        return self._starts[index]
