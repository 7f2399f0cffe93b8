"""A user's CSV file, as spreadsheets really save it."""

import csv
import io
from pathlib import Path

from ontoextract.common.decoding import decode
from ontoextract.errors import SourceError


def read_table(path: Path) -> list[tuple[int, dict[str, str]]]:
    """Each row's line, and its filled cells under their headers in lower case."""
    try:
        text = decode(path.read_bytes())
        header = text.lstrip().partition("\n")[0]
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=max(",;\t", key=header.count), strict=True)
        rows = [(reader.line_num, [cell.strip() for cell in row]) for row in reader]
    except OSError as error:
        raise SourceError(str(path), (error.strerror or str(error)).lower()) from error
    except csv.Error as error:
        raise SourceError(str(path), f"line {reader.line_num}: broken CSV: {error}") from error
    if len(rows := [(line, cells) for line, cells in rows if any(cells)]) < 2:
        raise SourceError(str(path), "it needs a line of headers, and a row below it")
    headers = [cell.lower() for cell in rows[0][1]]
    for line, cells in rows:
        if any(cells[len(headers) :]):
            raise SourceError(str(path), f"line {line} has more cells than there are headers: quote those with commas")
    return [
        (line, {name: cell for name, cell in zip(headers, cells, strict=False) if cell}) for line, cells in rows[1:]
    ]
