"""Labels on the datum's own line: in its sentence, or in its row and column."""

import re
from collections.abc import Iterator
from itertools import groupby

from ontoextract.common.text import Span
from ontoextract.extraction.labels.label import Cues, Label, trimmed
from ontoextract.page.model import Block, Cell, Page, Sentences

_OPEN_ASIDE = re.compile(r"\([^\W\d][^()]{0,60}\Z")

Labelled = Iterator[tuple[Span, Label]]


class SameLine:
    def __init__(self, page: Page, sentences: Sentences, cues: Cues) -> None:
        self._page = page
        self._sentences = sentences
        self._cues = cues

    def labels(self, block: Block, data: list[Span]) -> Labelled:
        return self._in_row(block.cells, data) if len(block.cells) > 1 else self._in_text(block, data)

    def _in_text(self, text: Span, data: list[Span]) -> Labelled:
        for start, group in groupby(data, key=lambda datum: self._sentences.around(datum).start):
            own = list(group)
            end = self._sentences.around(own[-1]).end
            sentence = Span(max(start, text.start), min(end, text.end))
            # In "5 May: forms due (formerly 1 May)" the bracket has a label and a datum of its own.
            if len(own) > 1 and (aside := _OPEN_ASIDE.search(self._page.text, own[-2].end, own[-1].start)):
                yield own.pop(), Label((trimmed(self._page, aside.start() + 1, aside.end()),), "before")
                sentence = Span(sentence.start, aside.start())
            yield from self._alternating(sentence, own)

    def _alternating(self, sentence: Span, data: list[Span]) -> Labelled:
        starts = [sentence.start, *(datum.end for datum in data)]
        ends = [*(datum.start for datum in data), sentence.end]
        gaps = [trimmed(self._page, start, end) for start, end in zip(starts, ends, strict=True)]
        labels_follow = self._labels_follow(gaps)
        for datum, before, after in zip(data, gaps, gaps[1:], strict=False):
            is_last_chance = datum is data[-1] and not self._cues.occur_in(before) and self._cues.occur_in(after)
            label = Label((after,), "after") if labels_follow or is_last_chance else Label((before,), "before")
            if self._page[label.spans[0]]:
                yield datum, label

    def _labels_follow(self, gaps: list[Span]) -> bool:
        """The text at the two ends shows which comes first, unless each datum has its label in brackets."""
        first, *later = gaps
        if len(later) > 1 and all(self._page[gap].startswith("(") and self._cues.occur_in(gap) for gap in later[-2:]):
            return self._page[later[0]].rstrip(" ,;").endswith(")")
        opens_with_datum = not self._page[first] and self._page[later[-1]]
        return not self._cues.occur_in(first) and bool(self._cues.occur_in(later[-1]) or opens_with_datum)

    def _in_row(self, cells: tuple[Cell, ...], data: list[Span]) -> Labelled:
        held = [[datum for datum in data if cell.start <= datum.start < cell.end] for cell in cells]
        filled = [position for position, own in enumerate(held) if own]
        for position in filled:
            cell, beside = cells[position], self._beside(cells, filled, position)
            if len(filled) > 1 and cell.header and self._cues.occur_in(cell.header):
                beside = Label((*(beside.spans if beside else ()), cell.header), "before")
            inside = dict(self._in_text(cell, held[position]))
            for datum in held[position]:
                if label := self._combined(beside, inside.get(datum)):
                    yield datum, label

    def _combined(self, beside: Label | None, inside: Label | None) -> Label | None:
        """Words in the datum's own cell count where they hold a cue, and are more than a remark after it."""
        if inside is None or not self._cues.occur_in(*inside.spans):
            return beside
        if beside is None or not self._cues.occur_in(*beside.spans):
            return inside
        return beside if inside.side == "after" else Label((*beside.spans, *inside.spans), "before")

    def _beside(self, cells: tuple[Cell, ...], filled: list[int], position: int) -> Label | None:
        """The nearest run of cells without data: to the left, unless the row's labels stand on the right."""
        free = sorted(set(range(len(cells))).difference(filled))
        left, right = [other for other in free if other < position], [other for other in free if other > position]
        leading = cells[: filled[0]]
        is_cued_elsewhere = self._cues.occur_in(*(cells[other] for other in free)) and not self._cues.occur_in(*leading)
        nearest_first = right if right and (not leading or is_cued_elsewhere) else left[::-1]
        run = [other for steps, other in enumerate(nearest_first) if abs(other - nearest_first[0]) == steps]
        if not run:
            return None
        span = trimmed(self._page, cells[min(run)].start, cells[max(run)].end)
        return Label((span,), "before" if run[0] < position else "after")
