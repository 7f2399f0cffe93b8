"""The lines of a page, read for people."""

from dataclasses import dataclass

from ontoextract.page.model import Block, Role
from ontoextract.recognizers.lists.wording import Wording
from ontoextract.recognizers.people.entries import Entries, Entry
from ontoextract.recognizers.people.names import Names
from ontoextract.recognizers.people.pieces import Cutter, Piece
from ontoextract.text import Span

_LONGEST_LINE = 6000
_LONGEST_FIRST_PIECE = 130
_MOST_WRAPPED_LINES = 60


@dataclass(frozen=True, slots=True)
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
        """Typed text breaks its lines anywhere: inside a bracket, before one, and amid a series."""
        blocks = self._page.blocks
        limit = min(index + _MOST_WRAPPED_LINES, len(blocks) - 1)
        for last in range(index, limit):
            text, following = self._page[blocks[last]], self._page[blocks[last + 1]]
            is_in_bracket = text.rfind("(") > text.rfind(")") and ")" in following.partition("(")[0]
            is_before_bracket = following.startswith("(") and not text.endswith(")")
            is_amid_series = (
                "), " in text and text[-1].isalpha() and blocks[last + 1].continues and self._is_series(text, following)
            )
            if blocks[last].role == Role.HEADING or not (is_in_bracket or is_before_bracket or is_amid_series):
                return last
        return max(limit, index)

    @staticmethod
    def _is_series(text: str, following: str) -> bool:
        """A name is cut in two."""
        return " " not in text.rpartition("), ")[2] and following.partition(" ")[2].startswith("(")
