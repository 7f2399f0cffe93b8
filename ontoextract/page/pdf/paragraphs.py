"""Write a PDF's columns as plain text: a line for each paragraph, a tab between cells, and no hyphenation."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from statistics import median_low

from ontoextract.page.draft import StyledText
from ontoextract.page.pdf.reading_order import Column, Line
from ontoextract.page.text.plain_text import LABELLED_LINE, MID_PHRASE_END, starts_in_lower_case
from ontoextract.page.text.typed_markup import symbol_bullet

_MAX_JUSTIFIED_GAP = 2.5
"""In ems, as are the leadings, which are the distances between baselines."""
_USUAL_LEADING = 1.25
_MAX_LEADING = 2.1
_PARAGRAPH_LEADING_RATIO = 1.25
_MIN_PROSE_WORDS = 5
_MAX_INDENT = 60

_BROKEN_WORD = re.compile(r"(\S*\w)[-‐]$")
_BROKEN_RANGE = re.compile(r"\d[–/]$")
_WORD = re.compile(r"[^\W\d_]+")
_COMPOUND = re.compile(r"\b(?=([^\W\d_]++)[-‐]([^\W\d_]+))")
_SENTENCE_END = re.compile(r"[.!?][)”\"]?$")
_NUMBERED = re.compile(r"\(?(?:\d\d?|[a-z])[.)] ")


@dataclass(slots=True)
class _Row:
    """One printed line of a column."""

    content: StyledText
    left: float
    right: float
    baseline: float
    size: float
    indent: int

    @property
    def text(self) -> str:
        return self.content.text


def write_columns(columns: list[Column]) -> StyledText:
    """Return the text of the columns, with an empty line wherever the print leaves a space."""
    blocks = [block for column in columns for block in _blocks(column)]
    compounds = {pair for block in blocks for row in block for pair in _COMPOUND.findall(row.text.lower())}
    lines: list[list[StyledText]] = []
    last = None
    for block in blocks:
        edge = max(row.right for row in block)
        last_sentence_end = max(
            (index for index, row in enumerate(block) if _SENTENCE_END.search(row.text)), default=-1
        )
        for index, row in enumerate(block):
            recent = " ".join(part.text for part in lines[-1][-4:]) if lines else ""
            if last and _continues(recent, last, row, edge if index else None, index <= last_sentence_end):
                lines[-1][-1:] = _mend_break(lines[-1][-1], row.content, compounds)
            else:
                lines.append([StyledText.of(("" if index else "\n") + " " * row.indent), row.content])
            last = row
    return StyledText.join("\n", (StyledText.join("", line) for line in lines))


def _blocks(column: Column) -> Iterator[list[_Row]]:
    """Yield the runs of rows that no wider space or change of size divides."""
    margin = min(line[0].left for line in column)
    rows = [_row(line, margin) for line in column]
    leadings = [(above.baseline - row.baseline) / row.size for above, row in pairwise(rows)]
    usual = median_low([leading for leading in leadings if leading < _MAX_LEADING] or [_USUAL_LEADING])
    block = rows[:1]
    for row, leading in zip(rows[1:], leadings, strict=True):
        if leading > _PARAGRAPH_LEADING_RATIO * max(usual, 1) or abs(row.size - block[-1].size) > 0.1 * row.size:
            yield block
            block = []
        block.append(row)
    yield block


def _row(line: Line, margin: float) -> _Row:
    main = max(line, key=lambda fragment: len(fragment.text))
    gaps = [after.left - before.right for before, after in pairwise(line)]
    spaces = [*gaps, *(space for fragment in line for space in fragment.spaces)]
    is_justified = len(spaces) > 1 and (
        max(spaces) < min(2 * min(spaces), _MAX_JUSTIFIED_GAP * main.size) or max(spaces) < 1.02 * min(spaces)
    )
    content = StyledText.join(" " if is_justified else "\t", (fragment.content for fragment in line))
    indent = min(round(2 * (line[0].left - margin) / main.size), _MAX_INDENT)
    return _Row(content, line[0].left, line[-1].right, main.baseline, main.size, indent)


def _continues(paragraph: str, last: _Row, row: _Row, edge: float | None, sentence_ends_later: bool) -> bool:
    """Return whether the row continues the paragraph. `edge` is its block's right edge, unless it starts the block."""
    if "\t" in last.text + row.text or symbol_bullet(row.text) or abs(row.size - last.size) > 0.1 * row.size:
        return False
    is_lower_case = starts_in_lower_case(row.text)
    if _BROKEN_WORD.match(last.text.rpartition(" ")[2]) or _BROKEN_RANGE.search(last.text):
        return is_lower_case or edge is not None
    is_open_prose = _is_prose(paragraph) and not _SENTENCE_END.search(last.text) and not last.text.endswith(":")
    if edge is None:
        return is_lower_case and is_open_prose
    if _NUMBERED.match(row.text) and not is_open_prose:
        return False
    first_word = (row.right - row.left) * (len(row.text.partition(" ")[0]) + 2) / len(row.text)
    is_full = last.right + first_word > edge - row.size
    if MID_PHRASE_END.search(last.text) and not LABELLED_LINE.match(row.text):
        return is_full or is_lower_case
    if is_lower_case:
        return is_open_prose or (is_full and " " in row.text and not starts_in_lower_case(paragraph.lstrip()))
    starts_anew = LABELLED_LINE.match(row.text) or (last.text[-1].isdigit() and last.text[-4:].isdigit())
    changes_weight = last.content.styles[-1].bold != row.content.styles[0].bold and len(set(row.content.styles)) == 1
    return is_full and is_open_prose and sentence_ends_later and not starts_anew and not changes_weight


def _is_prose(text: str) -> bool:
    words = text.split()
    return len(words) >= _MIN_PROSE_WORDS and 3 * sum(word[0].islower() for word in words) >= len(words)


def _mend_break(before: StyledText, after: StyledText, compounds: set[tuple[str, str]]) -> list[StyledText]:
    """Return the pieces that join two rows. A hyphen stays in an address, and in what shows itself as a compound."""
    broken = _BROKEN_WORD.match(before.text.rpartition(" ")[2])
    if not broken:
        space = "" if _BROKEN_RANGE.search(before.text) else " "
        return [before, StyledText.of(space, before.styles[-1]), after]
    head, tail = broken[1].lstrip("(“\"'").rpartition("’")[2], _WORD.match(after.text)
    if not tail or not head.isalpha() or len(head) < 2 or (head.lower(), tail[0].lower()) in compounds:
        return [before, after]
    is_one_word = (tail[0].islower() and not head.isupper()) or (before.text.isupper() and tail[0].isupper())
    return [before[:-1] if is_one_word else before, after]
