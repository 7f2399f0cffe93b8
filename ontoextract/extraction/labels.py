"""Which stretch of text labels each datum, judged by layout."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal as OneOf

from ontoextract.page.model import Block, Cell, Page, Role
from ontoextract.page.sentences import Sentences
from ontoextract.text import Span

LONGEST_LABEL_LINE = 160
MOST_LETTERS_BESIDE_BARE_DATUM = 18
MOST_LINES_BETWEEN_ENTRIES = 3
MOST_DATA_PER_LABEL = 3
_AROUND_LABEL = " \t:;,.|-–—=>→·•*"


@dataclass(frozen=True)
class Label:
    spans: tuple[Span, ...]
    """In a grid, the row's label and the column's."""
    side: OneOf["before", "after", "above", "below"]


class Labels:
    """Gives each datum one label. `cues` are the words by which a label may be known."""

    def __init__(self, page: Page, sentences: Sentences, data: Sequence[Span], cues: Sequence[Span]) -> None:
        self._page = page
        self._sentences = sentences
        self._cue_starts = sorted(cue.start for cue in cues)
        self._data = {index: list(own) for index, own in groupby(data, key=lambda datum: page.index_at(datum.start))}
        self._labels: dict[int, Label] = {}
        self._label_lines: set[int] = set()
        bare = []
        for index, own in self._data.items():
            block = page.blocks[index]
            self._labels.update(self._in_row(block, own) if len(block.cells) > 1 else self._in_line(own))
            if self._is_bare(block, own):
                bare.append(index)
        for run in self._runs(bare):
            self._label_from_neighbours(run)

    def of(self, datum: Span) -> Label | None:
        return self._labels.get(datum.start)

    def is_entry(self, index: int) -> bool:
        """Whether the block holds a datum, or the label of one."""
        return index in self._data or index in self._label_lines

    def _has_cue(self, span: Span) -> bool:
        return bisect_left(self._cue_starts, span.start) < bisect_left(self._cue_starts, span.end)

    def _trimmed(self, start: int, end: int) -> Span:
        text = self._page.text[start:end]
        start += len(text) - len(text.lstrip(_AROUND_LABEL + ")]"))
        return Span(start, start + len(self._page.text[start:end].rstrip(_AROUND_LABEL + "([")))

    def _in_line(self, data: list[Span]) -> Iterator[tuple[int, Label]]:
        for _, group in groupby(data, key=lambda datum: self._sentences.around(datum).start):
            own = list(group)
            yield from self._among(Span(self._sentences.around(own[0]).start, self._sentences.around(own[-1]).end), own)

    def _among(self, stretch: Span, data: list[Span]) -> Iterator[tuple[int, Label]]:
        """Labels and data alternate; the two ends show which comes first."""
        starts, ends = [stretch.start, *(datum.end for datum in data)], [*(datum.start for datum in data), stretch.end]
        gaps = [self._trimmed(start, end) for start, end in zip(starts, ends, strict=True)]
        opens_with_datum = gaps[0].start == gaps[0].end and gaps[-1].start < gaps[-1].end
        labels_follow = not self._has_cue(gaps[0]) and (self._has_cue(gaps[-1]) or opens_with_datum)
        for datum, before, after in zip(data, gaps, gaps[1:], strict=False):
            is_last_chance = datum is data[-1] and not self._has_cue(before) and self._has_cue(after)
            label = Label((after,), "after") if labels_follow or is_last_chance else Label((before,), "before")
            if label.spans[0].start < label.spans[0].end:
                yield datum.start, label

    def _in_row(self, row: Block, data: list[Span]) -> Iterator[tuple[int, Label]]:
        held = [[datum for datum in data if cell.start <= datum.start < cell.end] for cell in row.cells]
        is_grid = sum(map(bool, held)) > 1
        for position, cell in enumerate(row.cells):
            inside = dict(self._in_line(held[position])) if held[position] else {}
            beside = self._beside(row.cells, held, position)
            if is_grid and cell.header and self._has_cue(cell.header):
                beside = Label((*(beside.spans if beside else ()), cell.header), "before")
            for datum in held[position]:
                own = self._clipped(inside.get(datum.start), cell)
                is_cued_beside = beside is not None and any(map(self._has_cue, beside.spans))
                if own and self._has_cue(own.spans[0]) and not (is_cued_beside and own.side == "after"):
                    yield (
                        datum.start,
                        Label((*beside.spans, *own.spans), "before") if beside and is_cued_beside else own,
                    )
                elif beside:
                    yield datum.start, beside

    def _clipped(self, label: Label | None, cell: Cell) -> Label | None:
        if label is None or not label.spans[0].overlaps(cell):
            return None
        (span,) = label.spans
        return Label((self._trimmed(max(span.start, cell.start), min(span.end, cell.end)),), label.side)

    def _beside(self, cells: tuple[Cell, ...], held: list[list[Span]], position: int) -> Label | None:
        """The nearest run of cells without data: to the left, unless the row's labels stand on the right."""
        free = [index for index, own in enumerate(held) if not own]
        left, right = [index for index in free if index < position], [index for index in free if index > position]
        first = next(index for index, own in enumerate(held) if own)
        cued = [self._has_cue(cells[index]) for index in free]
        leftward = left and first > 0 and (any(cued[:first]) or not any(cued))
        chosen = reversed(left) if leftward or not right else iter(right)
        run: list[int] = []
        for index in chosen:
            if run and abs(index - run[-1]) > 1:
                break
            run.append(index)
        if not run:
            return None
        span = self._trimmed(cells[min(run)].start, cells[max(run)].end)
        return Label((span,), "before" if run[0] < position else "after")

    def _is_bare(self, block: Block, data: list[Span]) -> bool:
        """It holds data and next to nothing else, so its label must be on another line."""
        before, after = self._page.text[block.start : data[0].start], self._page.text[data[-1].end : block.end]
        label = self.of(data[0])
        if label and any(map(self._has_cue, label.spans)):
            return False
        is_entry = ":" in before or after.lstrip().startswith((":", "-", "–", "\t")) or "\t" in before
        is_banner = "," in before and before[0].isupper()  # a banner: "Porto, 5 June"
        return (
            not is_entry and not is_banner and sum(map(str.isalpha, before + after)) <= MOST_LETTERS_BESIDE_BARE_DATUM
        )

    def _runs(self, bare: list[int]) -> Iterator[list[range]]:
        """Stacks of bare lines, grouped where few lines part them."""
        run: list[range] = []
        for index in bare:
            if run and index == run[-1].stop:
                run[-1] = range(run[-1].start, index + 1)
                continue
            if run and index - run[-1].stop > MOST_LINES_BETWEEN_ENTRIES:
                yield run
                run = []
            run.append(range(index, index + 1))
        if run:
            yield run

    def _label_from_neighbours(self, run: list[range]) -> None:
        """The markup may tie a stack to one neighbour. Otherwise the whole run is read one way."""
        votes = sum(self._promise(stack[0], -1) - self._promise(stack[-1], 1) for stack in run)
        for stack in run:
            first, last = stack[0], stack[-1]
            lean = self._page.closeness(first, first - 1) - self._page.closeness(last, last + 1)
            above, below = self._neighbour(first, -1), self._neighbour(last, 1)
            column = range(first - len(stack), first)
            if len(stack) > 1 and all(self._is_cued_line(line) for line in column):
                for index, line in zip(stack, column, strict=True):
                    self._assign([index], line)
            elif first - 1 in self._data and self._continues_entry(first):
                self._share(stack, self.of(self._data[first - 1][-1]))
            elif len(stack) <= MOST_DATA_PER_LABEL:
                near, far = (above, below) if (lean or votes) >= 0 else (below, above)
                self._assign(stack, far if near is None and not lean and len(run) == 1 else near)

    def _is_cued_line(self, index: int) -> bool:
        is_free = index >= 0 and index not in self._data and self._length(index) <= LONGEST_LABEL_LINE
        return is_free and self._has_cue(self._page.blocks[index])

    def _continues_entry(self, index: int) -> bool:
        """A second date for the labelled line above, such as its extension."""
        above, own = self._page.blocks[index - 1], self._page.blocks[index]
        is_tied = own.continues or own.role == above.role == Role.ROW
        return (
            is_tied and own.group == above.group and not self._is_cued_line(min(index + 1, len(self._page.blocks) - 1))
        )

    def _assign(self, indexes: Sequence[int], line: int | None) -> None:
        if line is not None:
            block = self._page.blocks[line]
            self._label_lines.add(line)
            self._share(
                indexes, Label((self._trimmed(block.start, block.end),), "above" if line < indexes[0] else "below")
            )

    def _share(self, indexes: Sequence[int], label: Label | None) -> None:
        if label:
            self._labels.update({datum.start: label for index in indexes for datum in self._data[index]})

    def _neighbour(self, index: int, step: int) -> int | None:
        """The label line on one side. In a card, the title counts rather than the description."""
        lines: list[int] = []
        for other in range(index + step, index + step * MOST_LINES_BETWEEN_ENTRIES, step):
            if not 0 <= other < len(self._page.blocks) or other in self._data:
                break
            block = self._page.blocks[other]
            is_outside_card = lines and self._page.closeness(index, other) < self._page.closeness(index, lines[0])
            if block.role in (Role.TITLE, Role.HEADER, Role.MARKUP) or is_outside_card:
                break
            lines.append(other)
        is_card = len(lines) > 1 and self._page.closeness(index, lines[0]) > self._page.closeness(index, index - step)
        if is_card and step < 0 and self._page.blocks[lines[1]].role == Role.HEADING:
            lines.reverse()
        short = [line for line in lines[: 2 if is_card else 1] if self._length(line) <= LONGEST_LABEL_LINE]
        return next((line for line in short if self._has_cue(self._page.blocks[line])), short[0] if short else None)

    def _length(self, index: int) -> int:
        return self._page.blocks[index].end - self._page.blocks[index].start

    def _promise(self, index: int, step: int) -> float:
        if (line := self._neighbour(index, step)) is None:
            return -1
        block = self._page.blocks[line]
        points_down = self._page[block].endswith(":")
        return (
            self._has_cue(block)
            + (-step if points_down else 0)
            - (0.5 if 0 < block.level < 3 and block.role == Role.HEADING else 0)
        )
