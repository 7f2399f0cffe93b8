"""Turn each row of a data table into one line. The cells of a layout table keep their own lines."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from ontoextract.page.draft import DraftCell, DraftLine, StyledText
from ontoextract.page.html.tree import Element
from ontoextract.page.model import Role
from ontoextract.page.text.typed_markup import symbol_bullet

_MAX_CELL_LINES = 3
_MAX_CELL_CHARACTERS = 400
_MAX_PARALLEL_LINE_CHARACTERS = 120
_MAX_HEADER_CHARACTERS = 40
_MAX_SPAN = 64
_MIN_VALUE_DIGITS = 2
_SECOND_PART = re.compile(r"\w(?:,| \(| [-–]) ?[A-ZÀ-Þ]")


@dataclass(slots=True)
class _Cell:
    """A cell of the table, with the range of the page's lines that it contains."""

    column: int
    width: int
    is_th: bool
    start: int
    """The index of its first line in the page."""
    end: int
    has_picture: bool = False
    lines: list[DraftLine] = field(default_factory=list)


class TableBuilder:
    """Collects the rows and cells of one table during the walk, and rewrites their lines when the table closes."""

    def __init__(self, first_line: int) -> None:
        self._first_line = first_line
        self._rows: list[list[_Cell]] = []
        self._spanned_until: dict[int, int] = {}
        """For each column, the last row that a `rowspan` from above covers."""

    def open_row(self) -> None:
        self._rows.append([])

    def open_cell(self, element: Element, line: int) -> None:
        """Start a cell whose first line will have the index `line`."""
        if not self._rows:
            self.open_row()
        row = self._rows[-1]
        column = row[-1].column + row[-1].width if row else 0
        while self._spanned_until.get(column, 0) >= len(self._rows):
            column += 1
        width, height = _span_attribute(element, "colspan"), _span_attribute(element, "rowspan")
        if height > 1 and column < _MAX_SPAN:
            self._spanned_until.update(dict.fromkeys(range(column, column + width), len(self._rows) + height - 1))
        row.append(_Cell(column, width, element.tag == "th", line, line))

    def close_cell(self, line: int) -> None:
        """End the current cell before the line with the index `line`."""
        if self._rows and self._rows[-1]:
            self._rows[-1][-1].end = line

    def note_picture(self) -> None:
        if self._rows and self._rows[-1]:
            self._rows[-1][-1].has_picture = True

    def finish(self, lines: list[DraftLine], group: int) -> None:
        """Replace the lines of each data row in `lines` with a row of cells."""
        rows = [filled for row in self._rows if (filled := [cell for cell in row if cell.end > cell.start])]
        if all(len(row) == 1 for row in rows):
            return
        rewritten: list[DraftLine] = []
        position = self._first_line
        headers: dict[int, DraftCell] = {}
        is_first = True
        for index, row in enumerate(rows):
            for cell in row:
                cell.lines = lines[cell.start : cell.end]
            if not (row_lines := _row_lines(row, group, headers)):
                continue
            if len(row_lines) == 1 and len(row) > 1 and row_lines[0].cells:
                if _is_header(row, rows[index + 1 : index + 2], is_first):
                    headers = _make_headers(row, row_lines[0])
                is_first = False
            rewritten += lines[position : row[0].start] + _between_cells(row, lines) + row_lines
            position = row[-1].end
        lines[self._first_line :] = rewritten + lines[position:]


def _span_attribute(element: Element, name: str) -> int:
    value = element.get(name, "").strip()
    return min(max(int(value[:3]), 1), _MAX_SPAN) if value.isdecimal() else 1


def _between_cells(row: list[_Cell], lines: list[DraftLine]) -> list[DraftLine]:
    """Return the stray lines between a row's cells, which a browser shows above the row."""
    return [line for left, right in pairwise(row) for line in lines[left.end : right.start]]


def _row_lines(row: list[_Cell], group: int, headers: dict[int, DraftCell]) -> list[DraftLine]:
    """Return the lines that replace the row, or an empty list if it only serves the layout."""
    lines = [line for cell in row for line in cell.lines]
    if any(line.cells or line.role is Role.ITEM or line.bullet for line in lines):
        return []
    if len(row) == 2 and len(row[0].lines) == 1 and (kind := _lone_bullet(lines[0].text)):
        lines[1].bullet = kind
        return lines[1:]
    if len(row) == 1:
        is_data = len(lines) == 1 and lines[0].role is Role.TEXT and row[0].width == 1 and row[0].column > 0
        return [_join_cells(row, [lines[0].content], lines[0], group, headers)] if is_data else []
    if any(len(cell.lines) > 1 and (cell.has_picture or _has_heading(cell) or _has_bullets(cell)) for cell in row):
        return []
    if _has_parallel_lines(row):
        return [
            _join_cells(row, [line.content for line in parallel], parallel[0], group, headers)
            for parallel in zip(*(cell.lines for cell in row), strict=True)
        ]
    if any(len(cell.lines) > _MAX_CELL_LINES or _length(cell) > _MAX_CELL_CHARACTERS for cell in row):
        return []
    if any(map(_has_separate_entries, row)):
        return []
    contents = [StyledText.join(" ", (line.content for line in cell.lines)) for cell in row]
    return [_join_cells(row, contents, lines[0], group, headers)]


def _lone_bullet(text: str) -> str | None:
    """Return the kind of bullet that the text consists of, if it does."""
    bullet = symbol_bullet(f"{text} item")
    return bullet.kind if bullet and bullet.width > len(text) else None


def _has_heading(cell: _Cell) -> bool:
    return any(line.role is Role.HEADING for line in cell.lines)


def _has_bullets(cell: _Cell) -> bool:
    return sum(symbol_bullet(line.text) is not None for line in cell.lines) > 1


def _has_separate_entries(cell: _Cell) -> bool:
    """Return whether each line has several parts, such as a name and an address, unlike wrapped text."""
    has_parts = (_SECOND_PART.search(line.text) for line in cell.lines)
    return len(cell.lines) > 1 and not _has_numbers(cell) and all(has_parts)


def _length(cell: _Cell) -> int:
    return sum(len(line.text) for line in cell.lines)


def _has_parallel_lines(row: list[_Cell]) -> bool:
    """Return whether the cells' lines stand side by side, as rows that were typed with `br`."""
    height = len(row[0].lines)
    if height == 1 or any(len(cell.lines) != height for cell in row) or all(cell.is_th for cell in row):
        return False
    if any(len(line.text) > _MAX_PARALLEL_LINE_CHARACTERS for cell in row for line in cell.lines):
        return False
    return height > 2 or not any(cell.lines[1].text[0] == "(" or cell.lines[1].text[0].islower() for cell in row)


def _join_cells(
    row: list[_Cell], contents: list[StyledText], model: DraftLine, group: int, headers: dict[int, DraftCell]
) -> DraftLine:
    """Return one row line with these cell contents, in the region of `model`."""
    cells = []
    start = 0
    for cell, content in zip(row, contents, strict=True):
        cells.append(DraftCell(start, start + len(content.text), cell.column, headers.get(cell.column)))
        start += len(content.text) + 1
    shared = zip(row[0].lines[0].ancestors, row[-1].lines[0].ancestors, strict=False)
    ancestors = tuple(left for left, right in shared if left == right)
    content = StyledText.join("\t", contents)
    return DraftLine(content, Role.ROW, group, region=model.region, ancestors=ancestors, cells=tuple(cells))


def _is_header(row: list[_Cell], below: list[list[_Cell]], is_first: bool) -> bool:
    if not below:
        return False
    if all(cell.is_th for cell in row):
        return is_first or not any(map(_has_numbers, row))
    if not is_first or any(_has_numbers(cell) or _length(cell) > _MAX_HEADER_CHARACTERS for cell in row):
        return False
    bold = all(style.bold for cell in row for line in cell.lines for style in line.content.word_styles())
    return bold or row[0].column > below[0][0].column


def _has_numbers(cell: _Cell) -> bool:
    """Return whether the cell has more digits than a header such as "Round 1"."""
    return sum(character.isdigit() for line in cell.lines for character in line.text) >= _MIN_VALUE_DIGITS


def _make_headers(row: list[_Cell], line: DraftLine) -> dict[int, DraftCell]:
    """Make the row a header row, and return its cell for each column."""
    headers = {}
    for cell, drafted in zip(row, line.cells, strict=True):
        drafted.header = None
        headers.update(dict.fromkeys(range(cell.column, cell.column + cell.width), drafted))
    return headers
