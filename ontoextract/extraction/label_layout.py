"""Find the label of each datum from the layout: on the datum's own line, in its row and column, or on a line nearby.

A line is a block of the page, and is referred to by its index.
"""

import re
from bisect import bisect_left
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter
from typing import Literal as OneOf

from ontoextract.common.text import Span
from ontoextract.domain.extractors.settings import Settings
from ontoextract.domain.extractors.term_trie import Mention
from ontoextract.page.model import Block, Cell, Page, Role, Sentences
from ontoextract.recognizers.scene import Datum

_MAX_LETTERS_BESIDE_BARE_DATUM = 18
_MAX_LABEL_LINE_LENGTH = 160
_MAX_LINES_BETWEEN_ENTRIES = 3
_MAX_LINES_PER_LABEL = 3
_MAX_CARD_LINES = 2
_UP, _DOWN = -1, 1
_SEPARATORS = " \t:;,.|-–—=>→·•*"
_CLOSES_BRACKET = re.compile(r"[^(\[]*[)\]]")
_ENDS_ENTRY = re.compile(r"[:\t] ?\Z")
_OPEN_BRACKET = re.compile(r"\([^\W\d][^()]{0,60}\Z")


@dataclass(frozen=True)
class Label:
    """The text that says what a datum is."""

    spans: tuple[Span, ...]
    """Usually one. In a grid, the row's label and the column's."""
    side: OneOf["before", "after", "above", "below"]


_LabelledData = Iterator[tuple[Span, Label]]


class _Cues:
    """The positions of the words by which a label is recognised."""

    def __init__(self, cues: Iterable[Span | Mention]) -> None:
        self._starts = sorted(cue.start for cue in cues)

    def occur_in(self, *spans: Span) -> bool:
        return any(bisect_left(self._starts, span.start) < bisect_left(self._starts, span.end) for span in spans)


class Labels:
    """The labels of one finder's data. Each datum has at most one."""

    def __init__(
        self,
        page: Page,
        sentences: Sentences,
        data: Sequence[Datum],
        cues: Iterable[Span | Mention],
        revisions: Iterable[Span | Mention],
        fillers: Iterable[Span | Mention],
        placeholders: Sequence[Span],
        settings: Settings,
    ) -> None:
        """`cues` are the words that mark a label, and `revisions` those that say a datum replaces an earlier one.

        `fillers` are the words that can remark on any datum, such as "firm", and so do not tell what it is.
        `placeholders` stand where a datum is not known yet, such as "TBA", and use up the label before them.
        """
        self._page = page
        self._fillers = {offset for filler in fillers for offset in range(filler.start, filler.end)}
        self._cues = _Cues(cues)
        self._data: dict[int, list[Span]] = {
            line: list(own) for line, own in groupby(data, key=lambda datum: page.index_at(datum.start))
        }
        same_line = _SameLineLabels(page, sentences, self._cues)
        self._labels = {
            datum.start: label
            for line, own in self._data.items()
            for datum, label in same_line.labels(page.blocks[line], own)
        }
        self._share_with_revisions(_Cues(revisions))
        pairs = dict(
            _OtherLineLabels(page, self._cues, self._data, settings).pair(list(filter(self._is_bare, self._data)))
        )
        self._label_lines = set(pairs.values())
        for line, other in pairs.items():
            if label := self._label_from(other, line):
                self._labels |= {datum.start: self._with_remark(label, datum) for datum in self._data[line]}
        for datum in data:
            if datum.label:
                self._labels[datum.start] = Label(datum.label, _side_of(page, datum.label[0], datum))
            elif placeholders and datum.start in self._labels:
                self._cut_at_placeholder(datum, placeholders)

    def of(self, datum: Span) -> Label | None:
        return self._labels.get(datum.start)

    def is_entry(self, line: int) -> bool:
        """Return whether the line holds a datum, or the label of one."""
        return line in self._data or line in self._label_lines

    def has_cue(self, span: Span) -> bool:
        return self._cues.occur_in(span)

    def _cut_at_placeholder(self, datum: Span, placeholders: Sequence[Span]) -> None:
        """Leave to a datum only the part of its label that follows a placeholder, as in "Due: TBA (opens 5 May)"."""
        page, label = self._page, self._labels[datum.start]
        index = bisect_left(placeholders, datum.start, key=attrgetter("start")) - 1
        if index < 0 or label.side not in ("before", "above") or placeholders[index].start < label.spans[0].start:
            return
        placeholder, line = placeholders[index], page.block_at(datum.start)
        if placeholder.start < line.start:
            if _ENDS_ENTRY.search(page.text, label.spans[0].start, placeholder.start):
                del self._labels[datum.start]
            return
        rest = page.text[placeholder.end : datum.start]
        # "Due (TBC): 5 May" and "Due: TBC 5 May" only call the datum tentative.
        if any(map(str.isalpha, rest)) and not _CLOSES_BRACKET.match(rest):
            headers = [span for span in label.spans[1:] if span.end <= line.start]
            self._labels[datum.start] = Label((_trim(page, placeholder.end, datum.start), *headers), "before")

    def _is_remark(self, label: Label) -> bool:
        """Return whether the label does not say what its datum is: it has no cue, or nothing but fillers."""
        offsets = (offset for span in label.spans for offset in range(span.start, span.end))
        is_filler = all(offset in self._fillers or not self._page.text[offset].isalpha() for offset in offsets)
        return is_filler or not self._cues.occur_in(*label.spans)

    def _with_remark(self, label: Label, datum: Span) -> Label:
        """Add to a label from another line the datum's own, if that has a cue."""
        own = self.of(datum)
        if own is None or not self._cues.occur_in(*own.spans):
            return label
        return Label((*label.spans, *own.spans), label.side) if self._cues.occur_in(*label.spans) else own

    def _share_with_revisions(self, revisions: _Cues) -> None:
        """Prefix a label that only says "extended" with the label of the entry above."""
        for line, data in self._data.items():
            own, above = self.of(data[0]), self.of(self._data[line - 1][-1]) if line - 1 in self._data else None
            if own and above and revisions.occur_in(*own.spans) and self._is_remark(own):
                self._labels[data[0].start] = Label((above.spans[0], *own.spans), own.side)

    def _label_from(self, other: int, line: int) -> Label | None:
        if other in self._data:
            return self.of(self._data[other][-1])
        block = self._page.blocks[other]
        return Label((_trim(self._page, block.start, block.end),), "above" if other < line else "below")

    def _is_bare(self, line: int) -> bool:
        """Return whether the line holds data and almost nothing else, so that its label must be on another line."""
        page, block, data = self._page, self._page.blocks[line], self._data[line]
        before, after = page.text[block.start : data[0].start], page.text[data[-1].end : block.end].removesuffix(":")
        labels = [label for label in map(self.of, data) if label and self._cues.occur_in(*label.spans)]
        if labels:
            return not before and after.lstrip(" ").startswith(("(", "[")) and all(map(self._is_remark, labels))
        is_entry = ":" in before or "\t" in before or after.lstrip(" ").startswith((":", "-", "–", "\t"))
        is_banner = "," in before and before[0].isupper()  # as in "Porto, 5 June"
        letters = sum(map(str.isalpha, page[block])) - sum(sum(map(str.isalpha, page[datum])) for datum in data)
        return not is_entry and not is_banner and letters <= _MAX_LETTERS_BESIDE_BARE_DATUM


class _SameLineLabels:
    """Finds the labels on a datum's own line: in its sentence, or in its row and column."""

    def __init__(self, page: Page, sentences: Sentences, cues: _Cues) -> None:
        self._page = page
        self._sentences = sentences
        self._cues = cues

    def labels(self, block: Block, data: list[Span]) -> _LabelledData:
        return self._in_row(block.cells, data) if len(block.cells) > 1 else self._in_text(block, data)

    def _in_text(self, text: Span, data: list[Span]) -> _LabelledData:
        for start, group in groupby(data, key=lambda datum: self._sentences.around(datum).start):
            own = list(group)
            end = self._sentences.around(own[-1]).end
            sentence = Span(max(start, text.start), min(end, text.end))
            # In "5 May: forms due (formerly 1 May)" the bracket has a label and a datum of its own.
            if len(own) > 1 and (bracket := _OPEN_BRACKET.search(self._page.text, own[-2].end, own[-1].start)):
                yield own.pop(), Label((_trim(self._page, bracket.start() + 1, bracket.end()),), "before")
                sentence = Span(sentence.start, bracket.start())
            yield from self._alternating(sentence, own)

    def _alternating(self, sentence: Span, data: list[Span]) -> _LabelledData:
        starts = [sentence.start, *(datum.end for datum in data)]
        ends = [*(datum.start for datum in data), sentence.end]
        gaps = [_trim(self._page, start, end) for start, end in zip(starts, ends, strict=True)]
        labels_follow = self._labels_follow(gaps)
        for datum, before, after in zip(data, gaps, gaps[1:], strict=False):
            only_cue_follows = datum is data[-1] and not self._cues.occur_in(before) and self._cues.occur_in(after)
            label = Label((after,), "after") if labels_follow or only_cue_follows else Label((before,), "before")
            if not self._page[label.spans[0]]:
                continue
            # In "Due: 5 May (forms), 9 May (fees)" the opening words belong to each label.
            is_shared = labels_follow and self._cues.occur_in(gaps[0])
            yield datum, Label((*label.spans, gaps[0]), label.side) if is_shared else label

    def _labels_follow(self, gaps: list[Span]) -> bool:
        """Return whether labels follow their data. The text at both ends decides, unless all labels are in brackets."""
        first, *later = gaps
        if len(later) > 1 and all(self._page[gap].startswith("(") and self._cues.occur_in(gap) for gap in later[-2:]):
            return self._page[later[0]].rstrip(" ,;").endswith(")")
        opens_with_datum = not self._page[first] and self._page[later[-1]]
        return not self._cues.occur_in(first) and bool(self._cues.occur_in(later[-1]) or opens_with_datum)

    def _in_row(self, cells: tuple[Cell, ...], data: list[Span]) -> _LabelledData:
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
        """Combine the label from other cells with the one in the datum's cell, if that has a cue and comes first."""
        if inside is None or not self._cues.occur_in(*inside.spans):
            return beside
        if beside is None or not self._cues.occur_in(*beside.spans):
            return inside
        return beside if inside.side == "after" else Label((*beside.spans, *inside.spans), "before")

    def _beside(self, cells: tuple[Cell, ...], filled: list[int], position: int) -> Label | None:
        """Return the nearest run of cells without data: on the left, unless the row has its labels on the right."""
        free = sorted(set(range(len(cells))).difference(filled))
        left, right = [other for other in free if other < position], [other for other in free if other > position]
        leading = cells[: filled[0]]
        is_cued_elsewhere = self._cues.occur_in(*(cells[other] for other in free)) and not self._cues.occur_in(*leading)
        nearest_first = right if right and (not leading or is_cued_elsewhere) else left[::-1]
        run = [other for steps, other in enumerate(nearest_first) if abs(other - nearest_first[0]) == steps]
        if not run:
            return None
        span = _trim(self._page, cells[min(run)].start, cells[max(run)].end)
        return Label((span,), "before" if run[0] < position else "after")


class _OtherLineLabels:
    """Finds the labels above or below bare lines. A stack is a range of adjacent bare lines."""

    def __init__(self, page: Page, cues: _Cues, lines_with_data: Container[int], settings: Settings) -> None:
        self._settings = settings
        self._page = page
        self._cues = cues
        self._lines_with_data = lines_with_data

    def pair(self, bare: list[int]) -> Iterator[tuple[int, int]]:
        """Pair each bare line with the line that labels it, or with the entry above whose label it shares."""
        for run in _group_stacks(bare):
            votes = sum(
                self._label_likelihood(stack[0], _UP) - self._label_likelihood(stack[-1], _DOWN) for stack in run
            )
            for stack in run:
                column = range(stack.start - len(stack), stack.start)
                if len(stack) > 1 and all(map(self._has_cue, column)):
                    yield from zip(stack, column, strict=True)
                elif (label := self._label_of(stack, votes, is_alone=len(run) == 1)) is not None:
                    yield from ((line, label) for line in stack)

    def _label_of(self, stack: range, votes: float, is_alone: bool) -> int | None:
        """Return the line that labels a stack. The markup decides if it can; otherwise the votes of the whole run."""
        first, last = stack[0], stack[-1]
        if self._continues_entry(first):
            return first - 1
        if len(stack) > _MAX_LINES_PER_LABEL:
            return None
        markup_bias = self._page.closeness(first, first - 1) - self._page.closeness(last, last + 1)
        above, below = self._neighbour(first, _UP), self._neighbour(last, _DOWN)
        near, far = (above, below) if (markup_bias or votes) >= 0 else (below, above)
        return far if near is None and is_alone and not markup_bias else near

    def _could_label(self, line: int) -> bool:
        if not 0 <= line < len(self._page.blocks) or line in self._lines_with_data:
            return False
        return self._page.blocks[line].role not in (Role.TITLE, Role.HEADER, Role.MARKUP)

    def _is_short(self, line: int) -> bool:
        return self._page.blocks[line].end - self._page.blocks[line].start <= _MAX_LABEL_LINE_LENGTH

    def _has_cue(self, line: int) -> bool:
        return self._could_label(line) and self._is_short(line) and self._cues.occur_in(self._page.blocks[line])

    def _continues_entry(self, line: int) -> bool:
        """Return whether the line is a second datum for the labelled line above, such as its revision."""
        if line - 1 not in self._lines_with_data or self._has_cue(line + 1):
            return False
        above, own = self._page.blocks[line - 1], self._page.blocks[line]
        return own.group == above.group and (own.continues or own.role == above.role == Role.ROW)

    def _neighbour(self, line: int, step: int) -> int | None:
        """Return the possible label line on one side. In a card, that is the title and not the description."""
        nearest, further = line + step, line + _MAX_CARD_LINES * step
        if not self._could_label(nearest):
            return None
        options, closeness = [nearest], self._page.closeness(line, nearest)
        is_card = closeness > self._page.closeness(line, line - step)
        if is_card and self._could_label(further) and self._page.closeness(line, further) >= closeness:
            is_title = step == _UP and self._page.blocks[further].role == Role.HEADING
            options.insert(0 if is_title else 1, further)
        return next(filter(self._has_cue, options), next(filter(self._is_short, options), None))

    def _label_likelihood(self, line: int, step: int) -> float:
        """Score how much the neighbour on one side looks like this line's label."""
        if (neighbour := self._neighbour(line, step)) is None:
            return self._settings.no_label_vote
        block = self._page.blocks[neighbour]
        heads_section = block.role == Role.HEADING and block.level <= 2
        return (
            self._settings.cue_vote * self._cues.occur_in(block)
            + self._settings.colon_vote * -step * self._page[block].endswith(":")
            + self._settings.section_heading_vote * heads_section
        )


def _side_of(page: Page, label: Span, datum: Span) -> OneOf["before", "after", "above"]:
    if label.start > datum.start:
        return "after"
    return "before" if label.start >= page.block_at(datum.start).start else "above"


def _group_stacks(bare: list[int]) -> Iterator[list[range]]:
    """Join adjacent lines into stacks, and yield the runs of stacks that only a few lines separate."""
    run: list[range] = []
    for line in bare:
        if run and line - run[-1].stop > _MAX_LINES_BETWEEN_ENTRIES:
            yield run
            run = []
        start = run.pop().start if run and run[-1].stop == line else line
        run.append(range(start, line + 1))
    if run:
        yield run


def _trim(page: Page, start: int, end: int) -> Span:
    """Return the span without the punctuation that separates a label from its datum."""
    text = page.text[start:end]
    start += len(text) - len(text.lstrip(_SEPARATORS + ")]"))
    return Span(start, start + len(page.text[start:end].rstrip(_SEPARATORS + "([")))
