"""Present some spans of a page as a page of their own, and map offsets between the two."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

from ontoextract.common.text import Span
from ontoextract.page.model import Block, Cell, Page

AnySpan = TypeVar("AnySpan", bound=Span)


class Excerpt:
    """Some spans of the page `whole`, joined into the smaller `page`. Table rows bring their header row along."""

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
        """Each span of the whole page, with its offset in the excerpt."""
        length = 0
        for piece in _merge_overlapping([*spans, *headers]):
            self._pieces.append((piece, length))
            length += piece.end - piece.start + 1
        self.page = replace(
            whole,
            text="\n".join(whole[piece] for piece, _ in self._pieces),
            blocks=tuple(self._clip_blocks(whole)),
            links=self._clip_all(whole.links),
            struck=self._clip_all(whole.struck),
            bold=self._clip_all(whole.bold),
            messages=(),
        )

    def to_excerpt(self, span: AnySpan) -> AnySpan | None:
        """Map a span of the whole page to its first part in the excerpt, or None if it lies outside."""
        return next(self._clip(span), None)

    def to_whole(self, span: Span) -> Span:
        """Map a span of the excerpt to the whole page. Of one that crosses pieces, keep the last part."""
        piece, offset = next((pair for pair in reversed(self._pieces) if pair[1] < span.end), self._pieces[0])
        return Span(piece.start + max(span.start - offset, 0), min(piece.start + span.end - offset, piece.end))

    def _clip(self, span: AnySpan) -> Iterator[AnySpan]:
        """Yield the parts of a span that lie in the excerpt, at their offsets there."""
        for piece, offset in self._pieces:
            if piece.start < span.end and span.start < piece.end:
                shift = offset - piece.start
                yield replace(span, start=max(span.start, piece.start) + shift, end=min(span.end, piece.end) + shift)

    def _clip_all(self, spans: Iterable[AnySpan]) -> tuple[AnySpan, ...]:
        first, last = self._pieces[0][0].start, self._pieces[-1][0].end
        return tuple(part for span in spans if first < span.end and span.start < last for part in self._clip(span))

    def _clip_blocks(self, whole: Page) -> Iterator[Block]:
        indexes: dict[int | None, int] = {}
        count = 0
        for block in dict.fromkeys(block for piece, _ in self._pieces for block in whole.blocks_in(piece)):
            for part in self._clip(block):
                cells = tuple(self._with_header(cell) for cell in self._clip_all(block.cells) if part.contains(cell))
                yield replace(part, heading=indexes.get(block.heading), cells=cells)
                indexes[whole.index_at(block.start)] = count
                count += 1

    def _with_header(self, cell: Cell) -> Cell:
        return replace(cell, header=self.to_excerpt(cell.header) if cell.header else None)


def _merge_overlapping(spans: Iterable[Span]) -> list[Span]:
    merged: list[Span] = []
    for span in sorted(spans, key=lambda span: span.start):
        if merged and span.start <= merged[-1].end:
            merged[-1] = Span(merged[-1].start, max(merged[-1].end, span.end))
        else:
            merged.append(Span(span.start, span.end))
    return merged
