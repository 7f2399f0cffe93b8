"""Tables: rows of data become one line each, and cells that only lay the page out stay as they are."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from ontoextract.page.draft import DraftCell, Line, Styled
from ontoextract.page.html.tree import Element
from ontoextract.page.model import Role
from ontoextract.page.text.typed_markup import symbol_bullet

_MAX_CELL_LINES = 3
_MAX_CELL_CHARACTERS = 400
_MAX_ZIPPED_LINE_CHARACTERS = 120
_MAX_HEADER_CHARACTERS = 40
_MAX_SPAN = 64
_DAY_OR_YEAR_DIGITS = 2
_SECOND_PART = re.compile(r"\w(?:,| \(| [-–]) ?[A-ZÀ-Þ]")


@dataclass(slots=True)
class _Cell:
    column: int
    width: int
    is_th: bool
    start: int
    """The index of its first line in the page."""
    end: int
    has_picture: bool = False
    lines: list[Line] = field(default_factory=list)


class Table:
    """Told of its rows and cells while the page is walked; rewrites their lines at its end."""

    def __init__(self, first_line: int) -> None:
        self._first_line = first_line
        self._rows: list[list[_Cell]] = []
        self._taken_until: dict[int, int] = {}
        """For a column, the last row that a cell from above reaches into."""

    def open_row(self) -> None:
        self._rows.append([])

    def open_cell(self, element: Element, line: int) -> None:
        if not self._rows:
            self.open_row()
        row = self._rows[-1]
        column = row[-1].column + row[-1].width if row else 0
        while self._taken_until.get(column, 0) >= len(self._rows):
            column += 1
        width, height = _span(element, "colspan"), _span(element, "rowspan")
        if height > 1 and column < _MAX_SPAN:
            self._taken_until.update(dict.fromkeys(range(column, column + width), len(self._rows) + height - 1))
        row.append(_Cell(column, width, element.tag == "th", line, line))

    def close_cell(self, line: int) -> None:
        if self._rows and self._rows[-1]:
            self._rows[-1][-1].end = line

    def note_picture(self) -> None:
        if self._rows and self._rows[-1]:
            self._rows[-1][-1].has_picture = True

    def finish(self, lines: list[Line], group: int) -> None:
        rows = [filled for row in self._rows if (filled := [cell for cell in row if cell.end > cell.start])]
        if all(len(row) == 1 for row in rows):
            return
        rewritten: list[Line] = []
        position = self._first_line
        headers: dict[int, DraftCell] = {}
        is_first = True
        for index, row in enumerate(rows):
            for cell in row:
                cell.lines = lines[cell.start : cell.end]
            if not (made := _row_lines(row, group, headers)):
                continue
            if len(made) == 1 and len(row) > 1 and made[0].cells:
                if _is_header(row, rows[index + 1 : index + 2], is_first):
                    headers = _as_headers(row, made[0])
                is_first = False
            rewritten += lines[position : row[0].start] + _between_cells(row, lines) + made
            position = row[-1].end
        lines[self._first_line :] = rewritten + lines[position:]


def _span(element: Element, name: str) -> int:
    value = element.get(name, "").strip()
    return min(max(int(value[:3]), 1), _MAX_SPAN) if value.isdecimal() else 1


def _between_cells(row: list[_Cell], lines: list[Line]) -> list[Line]:
    """Stray text in a row, which a browser shows above it."""
    return [line for left, right in pairwise(row) for line in lines[left.end : right.start]]


def _row_lines(row: list[_Cell], group: int, headers: dict[int, DraftCell]) -> list[Line]:
    """What the row becomes; nothing if it is layout."""
    lines = [line for cell in row for line in cell.lines]
    if any(line.cells or line.role is Role.ITEM or line.bullet for line in lines):
        return []
    if len(row) == 2 and len(row[0].lines) == 1 and (kind := _lone_bullet(lines[0].text)):
        lines[1].bullet = kind
        return lines[1:]
    if len(row) == 1:
        is_data = len(lines) == 1 and lines[0].role is Role.TEXT and row[0].width == 1 and row[0].column > 0
        return [_joined(row, [lines[0].content], lines[0], group, headers)] if is_data else []
    if any(len(cell.lines) > 1 and (cell.has_picture or _has_heading(cell) or _has_bullets(cell)) for cell in row):
        return []
    if _zips(row):
        return [
            _joined(row, [line.content for line in level], level[0], group, headers)
            for level in zip(*(cell.lines for cell in row), strict=True)
        ]
    if any(len(cell.lines) > _MAX_CELL_LINES or _length(cell) > _MAX_CELL_CHARACTERS for cell in row):
        return []
    if any(map(_holds_entries, row)):
        return []
    contents = [Styled.join(" ", (line.content for line in cell.lines)) for cell in row]
    return [_joined(row, contents, lines[0], group, headers)]


def _lone_bullet(text: str) -> str | None:
    bullet = symbol_bullet(f"{text} item")
    return bullet.kind if bullet and bullet.width > len(text) else None


def _has_heading(cell: _Cell) -> bool:
    return any(line.role is Role.HEADING for line in cell.lines)


def _has_bullets(cell: _Cell) -> bool:
    return sum(symbol_bullet(line.text) is not None for line in cell.lines) > 1


def _holds_entries(cell: _Cell) -> bool:
    """Lines that each have parts of their own, such as a name and an address, are no wrapped text."""
    has_parts = (_SECOND_PART.search(line.text) for line in cell.lines)
    return len(cell.lines) > 1 and not _holds_figures(cell) and all(has_parts)


def _length(cell: _Cell) -> int:
    return sum(len(line.text) for line in cell.lines)


def _zips(row: list[_Cell]) -> bool:
    """Cells whose lines stand side by side, as rows typed with `br`."""
    height = len(row[0].lines)
    if height == 1 or any(len(cell.lines) != height for cell in row) or all(cell.is_th for cell in row):
        return False
    if any(len(line.text) > _MAX_ZIPPED_LINE_CHARACTERS for cell in row for line in cell.lines):
        return False
    return height > 2 or not any(cell.lines[1].text[0] == "(" or cell.lines[1].text[0].islower() for cell in row)


def _joined(row: list[_Cell], contents: list[Styled], model: Line, group: int, headers: dict[int, DraftCell]) -> Line:
    cells = []
    start = 0
    for cell, content in zip(row, contents, strict=True):
        cells.append(DraftCell(start, start + len(content.text), cell.column, headers.get(cell.column)))
        start += len(content.text) + 1
    shared = zip(row[0].lines[0].ancestors, row[-1].lines[0].ancestors, strict=False)
    ancestors = tuple(left for left, right in shared if left == right)
    content = Styled.join("\t", contents)
    return Line(content, Role.ROW, group, region=model.region, ancestors=ancestors, cells=tuple(cells))


def _is_header(row: list[_Cell], below: list[list[_Cell]], is_first: bool) -> bool:
    if not below:
        return False
    if all(cell.is_th for cell in row):
        return is_first or not any(map(_holds_figures, row))
    if not is_first or any(_holds_figures(cell) or _length(cell) > _MAX_HEADER_CHARACTERS for cell in row):
        return False
    bold = all(look.bold for cell in row for line in cell.lines for look in line.content.word_looks())
    return bold or row[0].column > below[0][0].column


def _holds_figures(cell: _Cell) -> bool:
    """More digits than "Round 1" has."""
    return sum(character.isdigit() for line in cell.lines for character in line.text) >= _DAY_OR_YEAR_DIGITS


def _as_headers(row: list[_Cell], line: Line) -> dict[int, DraftCell]:
    headers = {}
    for cell, drafted in zip(row, line.cells, strict=True):
        drafted.header = None
        headers.update(dict.fromkeys(range(cell.column, cell.column + cell.width), drafted))
    return headers
