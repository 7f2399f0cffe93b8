"""Put a page's fragments in reading order: one column after the other, but a table row by row.

Both have a gutter. What tells them apart is the order of drawing, since programs draw a table by rows and a column as
a whole. Where that order misleads, the text on both sides decides.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

from ontoextract.page.pdf.cells import as_cell
from ontoextract.page.pdf.fragments import Fragment, group_lines, on_one_line
from ontoextract.page.text.plain_text import LABELLED_LINE, starts_in_lower_case
from ontoextract.page.text.typed_markup import symbol_bullet

Line = list[Fragment]
Column = list[Line]

_MIN_GUTTER_POINTS = 5
_MAX_GUTTERS = 24
_MAX_DEPTH = 40
_MAX_VALUE_WORDS = 7
_MAX_LABEL_LINES = 3
_MIN_COLUMN_LINES = 3
_MIN_PROSE_WORDS = 4
_DIGIT = re.compile(r"\d")


class _Split(NamedTuple):
    """Some consecutive lines that a gutter divides into two columns."""

    start: int
    end: int
    left: Column
    right: Column
    is_drawn_apart: bool


def find_columns(fragments: list[Fragment], depth: int = 0) -> list[Column]:
    """Return the page's columns, and the full-width parts between them, in reading order."""
    lines = group_lines(fragments)
    splits = _splits(lines) if depth < _MAX_DEPTH else ()
    best = max(splits, key=lambda split: (split.is_drawn_apart, split.end - split.start), default=None)
    if best is None:
        return [lines] if lines else []
    above, below = lines[: best.start], lines[best.end :]
    if _is_wrapped_row(best.left, best.right):
        baseline = lines[best.start][0].baseline
        row = [as_cell(_flat(best.left), baseline), as_cell(_flat(best.right), baseline)]
        return find_columns(_flat([*above, row, *below]), depth + 1)
    parts = above, best.left, best.right, below
    return [column for part in parts for column in find_columns(_flat(part), depth + 1)]


def _flat(lines: Column) -> list[Fragment]:
    return [fragment for line in lines for fragment in line]


def _splits(lines: Column) -> Iterator[_Split]:
    edges = Counter(int(fragment.left) for fragment in _flat(lines))
    for edge in sorted(edge for edge, _ in edges.most_common(_MAX_GUTTERS)):
        is_clear = [all(part.left >= edge or part.right < edge - _MIN_GUTTER_POINTS for part in line) for line in lines]
        for clear, run in groupby(range(len(lines)), is_clear.__getitem__):
            if clear and len(indexes := list(run)) > 1:
                yield from _splits_at(edge, lines, indexes[0], indexes[-1] + 1)


def _splits_at(edge: int, lines: Column, start: int, end: int) -> Iterator[_Split]:
    """Yield the columns on both sides of an edge that none of the lines from `start` to `end` crosses."""
    left, right = _sides(lines[start:end], edge)
    if not _side_by_side(left, right):
        return
    if _reads_as_columns(left, right):
        yield _Split(start, end, left, right, is_drawn_apart=False)
    is_right_first = max(part.order for part in _flat(right)) < min(part.order for part in _flat(left))
    for first, last in [(start, end)] if is_right_first else _drawn_stretches(lines, start, end):
        left, right = _sides(lines[first:last], edge)
        if _side_by_side(left, right) and not _is_drawn_across(left, right) and not _is_table(left, right):
            yield _Split(first, last, left, right, is_drawn_apart=True)


def _sides(lines: Column, edge: int) -> tuple[Column, Column]:
    left = [side for line in lines if (side := [fragment for fragment in line if fragment.left < edge])]
    right = [side for line in lines if (side := [fragment for fragment in line if fragment.left >= edge])]
    return left, right


def _side_by_side(left: Column, right: Column) -> bool:
    if not left or not right or len(left) + len(right) < 3:
        return False
    top = min(side[0][0].baseline + side[0][0].size for side in (left, right))
    return top > max(side[-1][0].baseline for side in (left, right))


def _drawn_stretches(lines: Column, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Cut the lines wherever all above were drawn before all below. Each row of a table is then a stretch."""
    orders = [[fragment.order for fragment in line] for line in lines[start:end]]
    latest = list(accumulate(map(max, orders), max))
    earliest = list(accumulate(map(min, reversed(orders)), min))[::-1]
    cuts = [start + index for index in range(1, len(orders)) if latest[index - 1] < earliest[index]]
    return pairwise([start, *cuts, end])


def _is_drawn_across(left: Column, right: Column) -> bool:
    starts = {line[0].order: line[0] for line in right}
    return any((after := starts.get(line[-1].order + 1)) and on_one_line(line[-1], after) for line in left)


def _text(line: Line) -> str:
    return " ".join(fragment.text for fragment in line)


def _is_value(line: Line) -> bool:
    """Return whether the line is short and has a number, but no label of its own."""
    text = _text(line)
    label = LABELLED_LINE.match(text)
    return len(line) == 1 and text.count(" ") < _MAX_VALUE_WORDS and bool(_DIGIT.search(text)) and not label


def _is_table(left: Column, right: Column) -> bool:
    """Return whether one side has only values, each beside its label. Flyers set these as two boxes of text."""
    for values, labels in ((right, left), (left, right)):
        body = values if _is_value(values[0]) else values[1:]
        if len(body) > 1 and all(map(_is_value, body)):
            beside = [label for label in labels if any(on_one_line(label[0], value[0]) for value in body)]
            if len(beside) == len(body) > 2 * sum(len(label) > 1 or _is_value(label) for label in beside):
                return not _is_running_text(beside)
    return False


def _is_running_text(side: Column) -> bool:
    texts = list(map(_text, side))
    wrapped = sum(starts_in_lower_case(text) and len(text.split()) >= _MIN_PROSE_WORDS for text in texts)
    return wrapped > 1 and 3 * wrapped >= len(texts)


def _reads_as_columns(left: Column, right: Column) -> bool:
    """Return whether the two sides are texts of their own, even if they were drawn line by line across the page."""
    shorter, longer = sorted((len(left), len(right)))
    if shorter < _MIN_COLUMN_LINES or 3 * shorter < 2 * longer or _is_table(left, right):
        return False
    is_list = sum(symbol_bullet(line[0].text) is not None for line in right) > 1
    return is_list or _is_running_text(left) or _is_running_text(right)


def _is_wrapped_row(left: Column, right: Column) -> bool:
    """Return whether the two sides are one row of a table: a value beside a label of several lines."""
    value, label = sorted((left, right), key=len)
    is_label = len(label) <= _MAX_LABEL_LINES and all(len(line) == 1 and not _is_value(line) for line in label)
    is_one_size = len({round(fragment.size) for fragment in _flat(label)}) == 1
    has_own_values = any(LABELLED_LINE.match(_text(line)) and _DIGIT.search(_text(line)) for line in label)
    return len(value) == 1 and _is_value(value[0]) and is_label and is_one_size and not has_own_values
