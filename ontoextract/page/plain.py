"""Text whose layout is typed: plain text files, mail bodies and `pre` elements."""

import re
from collections.abc import Iterator
from itertools import pairwise
from statistics import median

from ontoextract.page.draft import Line
from ontoextract.page.model import Role
from ontoextract.page.ornaments import find_bullets, is_rule, undecorated, with_typed_styles
from ontoextract.page.styled import Styled
from ontoextract.page.wrapping import USUAL_WIDTH, TypedLine, runs_on, unwrap, wrap_width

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
