"""Some stretches of a page, as a page of their own."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

from ontoextract.common.text import Span
from ontoextract.page.model import Block, Cell, Page

AnySpan = TypeVar("AnySpan", bound=Span)


class Excerpt:
    """Rows bring their table's header along."""

    def __init__(self, whole: Page, spans: Sequence[Span]) -> None:
        self.whole = whole
        headers = [
            whole.block_at(cell.header.start)
            for span in spans
            for block in whole.blocks_in(span)
            for cell in block.cells
            if cell.header
        ]
        self._pieces: list[tuple[Span, int]] = []
        """Each stretch of the whole, with its offset here."""
        length = 0
        for piece in _merged([*spans, *headers]):
            self._pieces.append((piece, length))
            length += piece.end - piece.start + 1
        self.page = replace(
            whole,
            text="\n".join(whole[piece] for piece, _ in self._pieces),
            blocks=tuple(self._blocks(whole)),
            links=self._kept(whole.links),
            struck=self._kept(whole.struck),
            bold=self._kept(whole.bold),
        )

    def to_excerpt(self, span: AnySpan) -> AnySpan | None:
        """Where a stretch of the whole lies here, as far as it does."""
        return next(self._parts(span), None)

    def to_whole(self, span: Span) -> Span:
        """Where a stretch lies in the whole. One that runs over several pieces keeps its part in the last."""
        piece, offset = next((pair for pair in reversed(self._pieces) if pair[1] < span.end), self._pieces[0])
        return Span(piece.start + max(span.start - offset, 0), min(piece.start + span.end - offset, piece.end))

    def _parts(self, span: AnySpan) -> Iterator[AnySpan]:
        for piece, offset in self._pieces:
            if piece.start < span.end and span.start < piece.end:
                shift = offset - piece.start
                yield replace(span, start=max(span.start, piece.start) + shift, end=min(span.end, piece.end) + shift)

    def _kept(self, spans: Iterable[AnySpan]) -> tuple[AnySpan, ...]:
        first, last = self._pieces[0][0].start, self._pieces[-1][0].end
        return tuple(part for span in spans if first < span.end and span.start < last for part in self._parts(span))

    def _blocks(self, whole: Page) -> Iterator[Block]:
        indexes: dict[int | None, int] = {}
        count = 0
        for block in dict.fromkeys(block for piece, _ in self._pieces for block in whole.blocks_in(piece)):
            for part in self._parts(block):
                cells = tuple(self._with_header(cell) for cell in self._kept(block.cells) if part.contains(cell))
                yield replace(part, heading=indexes.get(block.heading), cells=cells)
                indexes[whole.index_at(block.start)] = count
                count += 1

    def _with_header(self, cell: Cell) -> Cell:
        return replace(cell, header=self.to_excerpt(cell.header) if cell.header else None)


def _merged(spans: Iterable[Span]) -> list[Span]:
    merged: list[Span] = []
    for span in sorted(spans, key=lambda span: span.start):
        last = merged.pop() if merged and span.start <= merged[-1].end else span
        merged.append(Span(last.start, max(last.end, span.end)))
    return merged
