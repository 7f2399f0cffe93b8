"""The lines of a page, read for people."""

import re
from dataclasses import dataclass

from ontoextract.common.text import Span
from ontoextract.page.model import Block, Role
from ontoextract.recognizers.lists.wording import Wording
from ontoextract.recognizers.people.entries import Entries, Entry
from ontoextract.recognizers.people.names import Names
from ontoextract.recognizers.people.pieces import Cutter, Piece

_LONGEST_LINE = 6000
_LONGEST_FIRST_PIECE = 130
_MOST_WRAPPED_LINES = 60
_COMMAS_IN_SERIES = 3
_SURNAME_NEXT = re.compile(r"[A-ZÀ-Þ][\w-]+(?:,| \()")


@dataclass(unsafe_hash=True, slots=True)
class Line(Span):
    block: Block
    pieces: list[Piece]
    entries: list[Entry]
    after: int
    """The index of the next block."""

    @property
    def style(self) -> tuple[object, ...]:
        block = self.block
        return block.role, block.level, block.emphasised, len(block.ancestors)


class Lines:
    def __init__(self, wording: Wording, names: Names) -> None:
        self._page = wording.page
        self._cutter = Cutter(wording, names)
        self._entries = Entries(wording, names)
        self._read: dict[int, Line] = {}

    def at(self, index: int) -> Line:
        if index not in self._read:
            blocks, last = self._page.blocks, self._last_wrapped(index)
            start = blocks[index].start
            self._read[index] = self.part(index, Span(start, min(blocks[last].end, start + _LONGEST_LINE)), last + 1)
        return self._read[index]

    def part(self, index: int, span: Span, after: int) -> Line:
        """Of a long paragraph that starts with no name, only the start is cut."""
        opening = Span(span.start, min(span.end, span.start + 2 * _LONGEST_FIRST_PIECE))
        pieces = self._cutter.cut(opening)
        if (entries := self._entries.among(pieces)) and opening.end < span.end:
            pieces = self._cutter.cut(span)
            entries = self._entries.among(pieces)
        return Line(span.start, span.end, self._page.blocks[index], pieces, entries, after)

    def _last_wrapped(self, index: int) -> int:
        """Typed text breaks its lines anywhere: inside a bracket, before one, and inside a name."""
        blocks = self._page.blocks
        limit = min(index + _MOST_WRAPPED_LINES, len(blocks) - 1)
        for last in range(index, limit):
            text, following = self._page[blocks[last]], self._page[blocks[last + 1]]
            is_in_bracket = text.rfind("(") > text.rfind(")") and ")" in following.partition("(")[0]
            is_before_bracket = following.startswith("(") and not text.endswith(")")
            is_in_name = blocks[last + 1].continues and _SURNAME_NEXT.match(following) and _ends_with_given_name(text)
            if blocks[last].role == Role.HEADING or not (is_in_bracket or is_before_bracket or is_in_name):
                return last
        return max(limit, index)


def _ends_with_given_name(text: str) -> bool:
    """One word is left over after a series of people."""
    series, _, word = text.rpartition(", ")
    return word.isalpha() and (series.endswith(")") or series.count(",") >= _COMMAS_IN_SERIES)
