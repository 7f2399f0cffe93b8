"""Put the lines of each wrapped table cell together, so that a row of a table becomes one line.

Programs draw a table cell by cell: down the lines of a cell, then on to the right, then back for the next row.
"""

from collections.abc import Iterator
from dataclasses import replace
from operator import attrgetter

from ontoextract.page.draft import StyledText
from ontoextract.page.pdf.fragments import Fragment
from ontoextract.page.text.plain_text import LABELLED_LINE, MID_PHRASE_END, starts_in_lower_case
from ontoextract.page.text.typed_markup import symbol_bullet

CellLines = list[Fragment]

_MAX_CELL_LINES = 4
_MAX_LEADING = 1.6
"""In ems."""


def join_wrapped_cells(fragments: list[Fragment]) -> list[Fragment]:
    """Return the fragments, with one for each cell of a row that has a like row before or after it."""
    rows = list(_rows(sorted(fragments, key=attrgetter("order"))))
    joined: list[Fragment] = []
    for index, row in enumerate(rows):
        neighbours = rows[max(index - 1, 0) : index] + rows[index + 1 : index + 2]
        if _is_one_row(row) and any(_have_like_columns(row, other) for other in neighbours):
            baseline = max(cell[0].baseline for cell in row)
            joined += (as_cell(cell, baseline) for cell in row)
        else:
            joined += (fragment for cell in row for fragment in cell)
    for order, fragment in enumerate(joined):
        fragment.order = order
    return joined


def as_cell(lines: CellLines, baseline: float) -> Fragment:
    """Join the lines of a cell into one fragment."""
    content = lines[0].content
    for line in lines[1:]:
        if content.text.endswith(("-", "‐")) and content.text[-2:-1].isalpha() and line.text[0].islower():
            content = StyledText.join("", [content[:-1], line.content])
        else:
            content = StyledText.join(" ", [content, line.content])
    return replace(lines[0], content=content, left=_left(lines), right=_right(lines), baseline=baseline)


def _left(cell: CellLines) -> float:
    return min(line.left for line in cell)


def _right(cell: CellLines) -> float:
    return max(line.right for line in cell)


def _rows(fragments: list[Fragment]) -> Iterator[list[CellLines]]:
    row: list[CellLines] = []
    for fragment in fragments:
        if row and _is_next_line(row[-1][-1], fragment) and (len(row) == 1 or fragment.left > _right(row[-2])):
            row[-1].append(fragment)
        elif row and _is_beside(row[-1], fragment):
            if len(row) == 1 and (count := _count_lines_above(row[0], fragment)):
                yield [row[0][:count]]
                row = [row[0][count:]]
            row.append([fragment])
        else:
            if row:
                yield row
            row = [[fragment]]
    if row:
        yield row


def _count_lines_above(first: CellLines, beside: Fragment) -> int:
    """Return how many lines of a row's first cell really stand above the row, as a heading does."""
    for index in range(len(first) - 1, 0, -1):
        above, line = first[index - 1], first[index]
        wraps = starts_in_lower_case(line.text) or MID_PHRASE_END.search(above.text)
        if above.baseline - beside.baseline > above.size and not wraps:
            return index
    return 0


def _is_next_line(last: Fragment, fragment: Fragment) -> bool:
    is_below = 0 < last.baseline - fragment.baseline < _MAX_LEADING * last.size
    is_alike = last.content.styles[0].bold == fragment.content.styles[0].bold
    return is_below and is_alike and fragment.left < last.right and last.left < fragment.right


def _is_beside(cell: CellLines, fragment: Fragment) -> bool:
    reach = _MAX_CELL_LINES * fragment.size
    return fragment.left > _right(cell) and -fragment.size / 2 < fragment.baseline - cell[-1].baseline < reach


def _is_one_row(row: list[CellLines]) -> bool:
    """Return whether the cells are short phrases, unlike boxes with lists or with a value on each line."""
    for cell in row:
        is_list = any(symbol_bullet(line.text) or LABELLED_LINE.match(line.text) for line in cell[1:])
        numbers = sum(" " in line.text and any(map(str.isdigit, line.text)) for line in cell)
        is_column = numbers == len(cell) > 1 and len({line.content.styles[0].struck for line in cell}) == 1
        if len(cell) > _MAX_CELL_LINES or is_list or (is_column and len(set(map(len, row))) == 1):
            return False
    return len(row) > 1


def _have_like_columns(row: list[CellLines], other: list[CellLines]) -> bool:
    pairs = zip(row, other, strict=False)
    return len(other) > 1 and all(_left(own) < _right(cell) and _left(cell) < _right(own) for own, cell in pairs)
