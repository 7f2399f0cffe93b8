"""Reads a user's CSV file as spreadsheets save it: with commas, semicolons or tabs, and with empty rows."""

import csv
import io
from pathlib import Path

from ontoextract.common.decoding import decode
from ontoextract.errors import SourceError


def read_table(path: Path) -> list[tuple[int, dict[str, str]]]:
    """Return each row's line number, and its non-empty cells by their headers in lower case."""
    rows = _read_rows(path)
    if len(rows) < 2:
        raise SourceError(str(path), "it needs a line of headers, and a row below it")
    (_, header_cells), *body = rows
    headers = [cell.lower() for cell in header_cells]
    table = []
    for line, cells in body:
        if any(cells[len(headers) :]):
            raise SourceError(str(path), f"line {line} has more cells than there are headers: quote those with commas")
        table.append((line, {header: cell for header, cell in zip(headers, cells, strict=False) if cell}))
    return table


def _read_rows(path: Path) -> list[tuple[int, list[str]]]:
    """Return the line number and the stripped cells of each row that is not empty."""
    try:
        text = decode(path.read_bytes())
    except OSError as error:
        raise SourceError(str(path), (error.strerror or str(error)).lower()) from error
    header_line = text.lstrip().partition("\n")[0]
    delimiter = max(",;\t", key=header_line.count)
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=True)
    try:
        rows = [(reader.line_num, [cell.strip() for cell in row]) for row in reader]
    except csv.Error as error:
        raise SourceError(str(path), f"line {reader.line_num}: broken CSV: {error}") from error
    return [(line, cells) for line, cells in rows if any(cells)]
