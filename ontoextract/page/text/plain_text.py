"""Text whose layout is typed: plain text files, mail bodies and `pre` elements."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median, median_high

from ontoextract.common.sentences import Abbreviations, sentence_end
from ontoextract.page.draft import Line, Styled
from ontoextract.page.model import Role
from ontoextract.page.text.typed_markup import find_bullets, is_rule, undecorated, with_typed_styles

USUAL_WIDTH = 72
_WRAP_WIDTHS = range(35, 180)
_FULL = 0.85
"""The share of the width that a wrapped line fills, with the word that did not fit."""
_OVERLONG = 1.4
_MIN_PROSE_WORDS = 6
_RECENT_LINES = 4

_RUNS_ON = re.compile(r"[(\"“]?[^\W\d_][^\s@/:]*(?:[\s/]|:?$)")
_DANGLING = re.compile(r"(?: [a-zà-ú]{1,3}|[&(]|[a-z][-/])$")
_SENTENCE_END = sentence_end(abbreviations=Abbreviations.NONE, enclosed=".!?", needs_capital=False, at_text_end=True)
_INNER_SENTENCE_END = sentence_end(min_lower_case=2)
LABELLED = re.compile(r"[^:.]{2,50}:(?:\s|$)")
_ENDS_IN_NUMBER = re.compile(r"\d(?:st|nd|rd|th)?\)?$")

_QUOTE_MARKS = re.compile(r"^ ?>(?: ?>)*+ ?", re.M)
_GAP = re.compile(r" {0,2}\t[ \t]*+| {3}[ \t]*+")
_WIDE_GAP = re.compile(r"\t| {5}")
_COLUMN_GAP = re.compile(r"(?<![.!?\s])(?: ?\t|\s{3})|\.\s{5}")
_LEADER = re.compile(r"(?:\.{4}|…{2}|\. \. \. \.|_{4}|-{4})(?:[…_-]|\.| \.)*+")
_SPACES = re.compile(r"\s{2,}+|\t")
_SPACES_IN_A_CELL = re.compile(r" {2,}+")
_LETTER_SPACED = re.compile(r"(?:\S ++){3,}+\S")
_BETWEEN_LETTERS = re.compile(r"(?<! ) (?! )")
_MIN_JUSTIFIED_GAPS = 4
_MIN_DOUBLE_SPACED_LINES = 8
_DOUBLE_SPACED_SHARE = 0.9
_MIN_CENTRED_INDENT = 5
_CENTRE_TOLERANCE = 7
_UNDERLINE_TOLERANCE = 4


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


def plain_lines(content: Styled, numbers: Iterator[int], *, quoted: bool = False) -> list[Line]:
    """With `quoted`, a leading `>` is always a quotation mark and never a bullet."""
    if ">" in content.text and (quoted or 2 * content.text.count("\n>") > content.text.count("\n")):
        content = content.replace(_QUOTE_MARKS, "")
    typed = _typed_lines(content)
    _take_bullets(typed)
    _single_space(typed)
    width = wrap_width(typed)
    blocks = unwrap(typed, width)
    lines: list[Line] = []
    for index, block in enumerate(blocks):
        first = block[0]
        if not (text := _text_of(block)).text:
            continue
        continues = bool(lines) and not first.blanks_before and not first.after_rule
        group = lines[-1].group if continues else next(numbers)
        line = Line(text, Role.TEXT, group, continues=continues, indent=first.indent)
        line.bullet, line.set_off = first.bullet, first.set_off
        line.emphasised = first.set_off or _is_centred(block, blocks[max(index - 1, 0) : index + 2], width)
        lines.append(line)
    return lines


def _typed_lines(content: Styled) -> list[TypedLine]:
    lines: list[TypedLine] = []
    blanks, after_rule = 0, False
    for raw in content.split_lines():
        stripped = raw.strip()
        if not stripped.text:
            blanks += 1
        elif is_rule(stripped.text):
            underlines = bool(lines) and not blanks and not after_rule and _underlines(stripped.text, lines)
            if underlines:
                lines[-1].set_off = True
            after_rule = True
        else:
            spread = raw.text.expandtabs().rstrip()
            indent = len(spread) - len(spread.lstrip())
            inner, decoration = undecorated(stripped)
            inner = _without_letter_spacing(inner)
            lines.append(TypedLine(inner, indent, len(spread), blanks, set_off=decoration > 1, after_rule=after_rule))
            blanks, after_rule = 0, False
    return lines


def _without_letter_spacing(content: Styled) -> Styled:
    """A heading may be typed as T O P I C S."""
    if _LETTER_SPACED.fullmatch(content.text) and content.text[0].isupper():
        return content.replace(_BETWEEN_LETTERS, "").replace(_SPACES, " ")
    return content


def _underlines(rule: str, lines: list[TypedLine]) -> bool:
    """A rule under a paragraph's last line only parts it from the next, unless it is cut to fit."""
    above = lines[-1]
    alone = len(lines) == 1 or above.blanks_before or above.after_rule
    fits = abs(len(rule) - len(above.text)) <= _UNDERLINE_TOLERANCE and not runs_on(above.text)
    return len(rule) > 2 and bool(alone or fits)


def _take_bullets(lines: list[TypedLine]) -> None:
    for line, bullet in zip(lines, find_bullets([line.text for line in lines]), strict=True):
        if bullet:
            line.bullet, line.content = bullet.kind, line.content[bullet.width :]
        line.has_columns = _has_columns(line.text)


def _has_columns(text: str) -> bool:
    if _LEADER.search(text):
        return True
    if ("   " not in text and "\t" not in text) or not _COLUMN_GAP.search(text):
        return False
    justified = len(_SPACES.findall(text)) >= _MIN_JUSTIFIED_GAPS and not _WIDE_GAP.search(text)
    return not justified


def _single_space(lines: list[TypedLine]) -> None:
    """Where a blank line follows every line, only further ones part paragraphs."""
    gaps = [line.blanks_before for line in lines[1:] if not line.after_rule]
    if len(gaps) < _MIN_DOUBLE_SPACED_LINES or sum(map(bool, gaps)) < _DOUBLE_SPACED_SHARE * len(gaps):
        return
    usual = int(median(gaps))
    if any(gap > usual for gap in gaps) or any(runs_on(after.text) for _, after in pairwise(lines)):
        for line in lines:
            line.blanks_before = max(line.blanks_before - usual, 0)


def _text_of(block: list[TypedLine]) -> Styled:
    parts = [block[0].content]
    for before, line in pairwise(block):
        hyphenated = before.text.endswith("-") and before.text[-2:-1].isalnum()
        parts += [line.content] if hyphenated else [Styled.of(" ", before.content.looks[-1]), line.content]
    text = with_typed_styles(Styled.join("", parts) if len(parts) > 1 else parts[0])
    if block[0].has_columns:
        return text.replace(_LEADER, "\t").replace(_GAP, "\t").replace(_SPACES_IN_A_CELL, " ").strip()
    return (text.replace(_SPACES, " ") if "  " in text.text or "\t" in text.text else text).strip()


def _is_centred(block: list[TypedLine], around: list[list[TypedLine]], width: int) -> bool:
    line = block[0]
    if line.indent < _MIN_CENTRED_INDENT or line.bullet or line.has_columns:
        return False
    aligned = [other[0] for other in around if other is not block and other[0].indent == line.indent]
    if any(abs(other.end - line.end) > 2 for other in aligned):  # an indented list
        return False
    return any(abs((line.indent + line.end - page) / 2) <= _CENTRE_TOLERANCE for page in (width, USUAL_WIDTH))
