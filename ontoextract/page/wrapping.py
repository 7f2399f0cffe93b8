"""Which line breaks of plain text were made by wrapping, and which by the author."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median_high

from ontoextract.page.styled import Styled

USUAL_WIDTH = 72
_WRAP_WIDTHS = range(35, 180)
_FULL = 0.85
"""The share of the width that a wrapped line fills, with the word that did not fit."""
_OVERLONG = 1.4
_MIN_PROSE_WORDS = 6
_RECENT_LINES = 4

_RUNS_ON = re.compile(r"[(\"“]?[^\W\d_][^\s@/:]*(?:[\s/]|:?$)")
_DANGLING = re.compile(r"(?: [a-zà-ú]{1,3}|[&(]|[a-z][-/])$")
_SENTENCE_END = re.compile(r"[.!?][\"”)]?$")
_INNER_SENTENCE_END = re.compile(r"[a-z)]{2}[.!?] +[A-Z]")
LABELLED = re.compile(r"[^:.]{2,50}:(?:\s|$)")
_ENDS_IN_NUMBER = re.compile(r"\d(?:st|nd|rd|th)?\)?$")


@dataclass(slots=True)
class TypedLine:
    content: Styled
    """Without its indent, bullet and decoration."""
    indent: int
    end: int
    """The column at which it ends."""
    blanks_before: int
    bullet: str = ""
    set_off: bool = False
    after_rule: bool = False
    has_columns: bool = False

    @property
    def text(self) -> str:
        return self.content.text


def runs_on(text: str) -> bool:
    """It starts with a word in lower case, which an address is not."""
    first = text.lstrip('("“')[:2]
    return first.islower() and first[:1].islower() and bool(_RUNS_ON.match(text)) and not text.startswith("www.")


def wrap_width(lines: Sequence[TypedLine]) -> int:
    """The typical length of the lines that break in mid-sentence."""
    ends = [line.end for line, after in pairwise(lines) if line.end in _WRAP_WIDTHS and runs_on(after.text)]
    return median_high(ends) if len(ends) > 2 else min([USUAL_WIDTH, *(end + 10 for end in ends)])


def unwrap(lines: Sequence[TypedLine], width: int) -> list[list[TypedLine]]:
    """The lines, gathered into those that the author wrote."""
    blocks: list[list[TypedLine]] = []
    for index, line in enumerate(lines):
        following = lines[index + 1] if index + 1 < len(lines) and not lines[index + 1].blanks_before else None
        if blocks and _joins(blocks[-1], line, following, width):
            blocks[-1].append(line)
        else:
            blocks.append([line])
    return blocks


def _joins(block: list[TypedLine], line: TypedLine, following: TypedLine | None, width: int) -> bool:
    first, last = block[0], block[-1]
    if line.bullet or line.after_rule or line.set_off or last.set_off or line.has_columns or last.text.endswith(":"):
        return False
    full = last.end + 1 + len(line.text.partition(" ")[0]) > _FULL * width
    if line.blanks_before:
        return line.blanks_before == 1 and full and _breaks_a_sentence(last, line)
    if first.bullet:
        return _joins_item(block, line, following, full)
    if last.has_columns:
        return runs_on(line.text) and full and line.indent > last.indent
    if runs_on(line.text):
        return _joins_in_lower_case(block, line, full, width)
    return full and last.end < _OVERLONG * width and _joins_in_upper_case(block, line, following, width)


def _breaks_a_sentence(last: TypedLine, line: TypedLine) -> bool:
    return runs_on(line.text) and _is_prose(last.text) and not _ends_sentence(last)


def _joins_item(block: list[TypedLine], line: TypedLine, following: TypedLine | None, full: bool) -> bool:
    first, last = block[0], block[-1]
    hangs = line.indent > first.indent
    between_items = following is not None and following.bullet == first.bullet
    if runs_on(line.text):
        return full or hangs or between_items or _dangles(last) or len(block) > 1
    if LABELLED.match(line.text) and not _dangles(last):
        return False
    if hangs or between_items:
        return full or _dangles(last) or last.text.endswith(",")
    return full and (_dangles(last) or last.text.endswith(",") or (len(block) > 1 and _is_unfinished_prose(last)))


def _joins_in_lower_case(block: list[TypedLine], line: TypedLine, full: bool, width: int) -> bool:
    first, last = block[0], block[-1]
    if LABELLED.match(line.text) and LABELLED.match(last.text) and not _dangles(last):
        return False
    if len(block) == 1 and runs_on(first.text):  # perhaps a list in lower case, an entry a line
        return _dangles(last) or (full and (line.end > _FULL * width or line.text.endswith(".")))
    if full or _dangles(last):
        return True
    # Text that was wrapped twice has a stub between its full lines.
    return len(block) > 1 and line.end > _FULL * width and not _ends_sentence(last)


def _joins_in_upper_case(block: list[TypedLine], line: TypedLine, following: TypedLine | None, width: int) -> bool:
    last = block[-1]
    if _dangles(last) and (len(block) > 1 or _is_prose(last.text) or not LABELLED.match(line.text)):
        return True
    if LABELLED.match(line.text) and not _is_prose(line.text.partition(":")[0]):
        return False
    is_wrapped = line.end > _FULL * width and following is not None and not following.bullet and runs_on(following.text)
    goes_on = is_wrapped and (_is_prose(line.text) or _INNER_SENTENCE_END.search(line.text) is not None)
    if len(block) > 1 and any(_is_prose(earlier.text) for earlier in block[-_RECENT_LINES:]):
        return is_wrapped or _is_prose(line.text) or not _ends_sentence(last)
    if line.indent > last.indent + 1 or (LABELLED.match(last.text) and _ENDS_IN_NUMBER.search(last.text[-5:])):
        return False
    closes = _ends_sentence(line) or _INNER_SENTENCE_END.search(line.text)
    return goes_on or (_is_unfinished_prose(last) and bool(closes))


def _dangles(line: TypedLine) -> bool:
    """It ends in a word so small that it hardly ends a phrase."""
    return _DANGLING.search(line.text[-6:]) is not None


def _ends_sentence(line: TypedLine) -> bool:
    return _SENTENCE_END.search(line.text[-2:]) is not None


def _is_prose(text: str) -> bool:
    words = text.split()
    return len(words) >= _MIN_PROSE_WORDS and 2 * sum(word[0].islower() for word in words) >= len(words)


def _is_unfinished_prose(line: TypedLine) -> bool:
    return _is_prose(line.text) and not _ends_sentence(line)
