"""Recover the layout of plain text, mail bodies and `pre` elements, and undo their hard wrapping."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median, median_high

from ontoextract.common.sentences import Abbreviations, sentence_end
from ontoextract.page.draft import DraftLine, StyledText
from ontoextract.page.model import Role
from ontoextract.page.text.typed_markup import apply_typed_styles, find_bullets, is_rule, strip_decoration

_USUAL_WIDTH = 72
_WRAP_WIDTHS = range(35, 180)
_FULL_SHARE = 0.85
"""The share of the width that a wrapped line fills, counting the word that did not fit."""
_OVERLONG_SHARE = 1.4
_MIN_PROSE_WORDS = 6
_RECENT_LINES = 4

_FIRST_WORD = re.compile(r"[(\"“]?[^\W\d_][^\s@/:]*(?:[\s/]|:?$)")
MID_PHRASE_END = re.compile(r"(?: [a-zà-ú]{1,3}|[&(]|[a-z][-/])$")
_SENTENCE_END = sentence_end(abbreviations=Abbreviations.NONE, enclosed=".!?", needs_capital=False, at_text_end=True)
_INNER_SENTENCE_END = sentence_end(min_lower_case=2)
LABELLED_LINE = re.compile(r"[^:.]{2,50}:(?:\s|$)")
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
class _PhysicalLine:
    """One physical line of the text, before wrapped lines are joined."""

    content: StyledText
    """Without its indent, bullet and decoration."""
    indent: int
    end: int
    """The column at which it ends."""
    blanks_before: int
    bullet: str = ""
    decorated: bool = False
    after_rule: bool = False
    has_columns: bool = False

    @property
    def text(self) -> str:
        return self.content.text

    @property
    def is_quoted(self) -> bool:
        return any(style.quoted for style in self.content.styles[:1])


def starts_in_lower_case(text: str) -> bool:
    """Return whether the text starts with a lower-case word, and not with a URL or a mail address."""
    first = text.lstrip('("“')[:2]
    return first.islower() and first[:1].islower() and bool(_FIRST_WORD.match(text)) and not text.startswith("www.")


def _estimate_wrap_width(lines: Sequence[_PhysicalLine]) -> int:
    """Estimate the column at which the text was wrapped, from the lines that break in mid-sentence."""
    ends = [
        line.end for line, after in pairwise(lines) if line.end in _WRAP_WIDTHS and starts_in_lower_case(after.text)
    ]
    return median_high(ends) if len(ends) > 2 else min([_USUAL_WIDTH, *(end + 10 for end in ends)])


def _unwrap(lines: Sequence[_PhysicalLine], width: int) -> list[list[_PhysicalLine]]:
    """Group the physical lines into the logical lines that the author wrote."""
    blocks: list[list[_PhysicalLine]] = []
    for index, line in enumerate(lines):
        following = lines[index + 1] if index + 1 < len(lines) and not lines[index + 1].blanks_before else None
        if blocks and _joins(blocks[-1], line, following, width):
            blocks[-1].append(line)
        else:
            blocks.append([line])
    return blocks


def _joins(block: list[_PhysicalLine], line: _PhysicalLine, following: _PhysicalLine | None, width: int) -> bool:
    """Return whether the line continues the block, so that the break before it comes from wrapping."""
    first, last = block[0], block[-1]
    if (
        line.bullet
        or line.after_rule
        or line.decorated
        or last.decorated
        or line.has_columns
        or last.text.endswith(":")
    ):
        return False
    if line.is_quoted != last.is_quoted and not starts_in_lower_case(line.text):
        return False
    is_full = last.end + 1 + len(line.text.partition(" ")[0]) > _FULL_SHARE * width
    if line.blanks_before:
        return line.blanks_before == 1 and is_full and _interrupts_sentence(last, line)
    if first.bullet:
        return _joins_item(block, line, following, is_full)
    if last.has_columns:
        return starts_in_lower_case(line.text) and is_full and line.indent > last.indent
    if starts_in_lower_case(line.text):
        return _joins_in_lower_case(block, line, is_full, width)
    return is_full and last.end < _OVERLONG_SHARE * width and _joins_in_upper_case(block, line, following, width)


def _interrupts_sentence(last: _PhysicalLine, line: _PhysicalLine) -> bool:
    return starts_in_lower_case(line.text) and _is_prose(last.text) and not _ends_sentence(last)


def _joins_item(
    block: list[_PhysicalLine], line: _PhysicalLine, following: _PhysicalLine | None, is_full: bool
) -> bool:
    """Decide `_joins` for a block that starts with a bullet."""
    first, last = block[0], block[-1]
    is_indented = line.indent > first.indent
    between_items = following is not None and following.bullet == first.bullet
    if starts_in_lower_case(line.text):
        return is_full or is_indented or between_items or _ends_mid_phrase(last) or len(block) > 1
    if LABELLED_LINE.match(line.text) and not _ends_mid_phrase(last):
        return False
    if is_indented or between_items:
        return is_full or _ends_mid_phrase(last) or last.text.endswith(",")
    return is_full and (
        _ends_mid_phrase(last) or last.text.endswith(",") or (len(block) > 1 and _is_unfinished_prose(last))
    )


def _joins_in_lower_case(block: list[_PhysicalLine], line: _PhysicalLine, is_full: bool, width: int) -> bool:
    """Decide `_joins` for a line that starts in lower case."""
    first, last = block[0], block[-1]
    if LABELLED_LINE.match(line.text) and LABELLED_LINE.match(last.text) and not _ends_mid_phrase(last):
        return False
    if len(block) == 1 and starts_in_lower_case(first.text):  # perhaps a list in lower case, an entry a line
        return _ends_mid_phrase(last) or (is_full and (line.end > _FULL_SHARE * width or line.text.endswith(".")))
    if is_full or _ends_mid_phrase(last):
        return True
    # Text that was wrapped twice has a stub between its full lines.
    return len(block) > 1 and line.end > _FULL_SHARE * width and not _ends_sentence(last)


def _joins_in_upper_case(
    block: list[_PhysicalLine], line: _PhysicalLine, following: _PhysicalLine | None, width: int
) -> bool:
    """Decide `_joins` for a line that follows a full one but does not start in lower case."""
    last = block[-1]
    if _ends_mid_phrase(last) and (len(block) > 1 or _is_prose(last.text) or not LABELLED_LINE.match(line.text)):
        return True
    if LABELLED_LINE.match(line.text) and not _is_prose(line.text.partition(":")[0]):
        return False
    is_wrapped = (
        line.end > _FULL_SHARE * width
        and following is not None
        and not following.bullet
        and starts_in_lower_case(following.text)
    )
    continues_prose = is_wrapped and (_is_prose(line.text) or _INNER_SENTENCE_END.search(line.text) is not None)
    if len(block) > 1 and any(_is_prose(earlier.text) for earlier in block[-_RECENT_LINES:]):
        return is_wrapped or _is_prose(line.text) or not _ends_sentence(last)
    if line.indent > last.indent + 1 or (LABELLED_LINE.match(last.text) and _ENDS_IN_NUMBER.search(last.text[-5:])):
        return False
    has_sentence_end = _ends_sentence(line) or _INNER_SENTENCE_END.search(line.text)
    return continues_prose or (_is_unfinished_prose(last) and bool(has_sentence_end))


def _ends_mid_phrase(line: _PhysicalLine) -> bool:
    """Return whether the line ends in a very short word or a connecting mark, which seldom ends a phrase."""
    return MID_PHRASE_END.search(line.text[-6:]) is not None


def _ends_sentence(line: _PhysicalLine) -> bool:
    return _SENTENCE_END.search(line.text[-2:]) is not None


def _is_prose(text: str) -> bool:
    words = text.split()
    return len(words) >= _MIN_PROSE_WORDS and 2 * sum(word[0].islower() for word in words) >= len(words)


def _is_unfinished_prose(line: _PhysicalLine) -> bool:
    return _is_prose(line.text) and not _ends_sentence(line)


def parse_plain_text(content: StyledText, ids: Iterator[int], *, quoted: bool = False) -> list[DraftLine]:
    """Return the logical lines of a text. With `quoted`, a leading `>` marks a quotation and is no bullet."""
    if ">" in content.text and (quoted or 2 * content.text.count("\n>") > content.text.count("\n")):
        content = StyledText.join("\n", map(_unquote, content.split_lines()))
    physical = _physical_lines(content)
    _take_bullets(physical)
    _undo_double_spacing(physical)
    width = _estimate_wrap_width(physical)
    blocks = _unwrap(physical, width)
    lines: list[DraftLine] = []
    for index, block in enumerate(blocks):
        first = block[0]
        if not (text := _join_block(block)).text:
            continue
        continues = bool(lines) and not first.blanks_before and not first.after_rule
        group = lines[-1].group if continues else next(ids)
        line = DraftLine(text, Role.TEXT, group, continues=continues, indent=first.indent)
        line.bullet, line.decorated = first.bullet, first.decorated
        line.emphasised = first.decorated or _is_centred(block, blocks[max(index - 1, 0) : index + 2], width)
        lines.append(line)
    return lines


def _unquote(line: StyledText) -> StyledText:
    """Turn the quote marks at the start of a line into a style."""
    if not (marks := _QUOTE_MARKS.match(line.text)):
        return line
    rest = line[marks.end() :]
    quoted = {style: style._replace(quoted=True) for style in set(rest.styles)}
    return StyledText(rest.text, [quoted[style] for style in rest.styles])


def _physical_lines(content: StyledText) -> list[_PhysicalLine]:
    """Split the text into physical lines. Blank lines and rules become attributes of their neighbours."""
    lines: list[_PhysicalLine] = []
    blanks, after_rule = 0, False
    for raw in content.split_lines():
        stripped = raw.strip()
        if not stripped.text:
            blanks += 1
        elif is_rule(stripped.text):
            underlines = bool(lines) and not blanks and not after_rule and _underlines(stripped.text, lines)
            if underlines:
                lines[-1].decorated = True
            after_rule = True
        else:
            spread = raw.text.expandtabs().rstrip()
            indent = len(spread) - len(spread.lstrip())
            inner, decoration = strip_decoration(stripped)
            inner = _without_letter_spacing(inner)
            lines.append(
                _PhysicalLine(inner, indent, len(spread), blanks, decorated=decoration > 1, after_rule=after_rule)
            )
            blanks, after_rule = 0, False
    return lines


def _without_letter_spacing(content: StyledText) -> StyledText:
    """Close up a heading that is typed as "T O P I C S"."""
    if _LETTER_SPACED.fullmatch(content.text) and content.text[0].isupper():
        return content.replace(_BETWEEN_LETTERS, "").replace(_SPACES, " ")
    return content


def _underlines(rule: str, lines: list[_PhysicalLine]) -> bool:
    """Return whether a rule underlines the last line.

    Below a paragraph of several lines, it is only a separator unless it has the length of the last one.
    """
    above = lines[-1]
    alone = len(lines) == 1 or above.blanks_before or above.after_rule
    fits = abs(len(rule) - len(above.text)) <= _UNDERLINE_TOLERANCE and not starts_in_lower_case(above.text)
    return len(rule) > 2 and bool(alone or fits)


def _take_bullets(lines: list[_PhysicalLine]) -> None:
    for line, bullet in zip(lines, find_bullets([line.text for line in lines]), strict=True):
        if bullet:
            line.bullet, line.content = bullet.kind, line.content[bullet.width :]
        line.has_columns = _has_columns(line.text)


def _has_columns(text: str) -> bool:
    """Return whether wide gaps or leader dots divide the line, other than by justification."""
    if _LEADER.search(text):
        return True
    if ("   " not in text and "\t" not in text) or not _COLUMN_GAP.search(text):
        return False
    justified = len(_SPACES.findall(text)) >= _MIN_JUSTIFIED_GAPS and not _WIDE_GAP.search(text)
    return not justified


def _undo_double_spacing(lines: list[_PhysicalLine]) -> None:
    """Undo double spacing: if a blank line follows every line, only further ones separate paragraphs."""
    gaps = [line.blanks_before for line in lines[1:] if not line.after_rule]
    if len(gaps) < _MIN_DOUBLE_SPACED_LINES or sum(map(bool, gaps)) < _DOUBLE_SPACED_SHARE * len(gaps):
        return
    usual = int(median(gaps))
    if any(gap > usual for gap in gaps) or any(starts_in_lower_case(after.text) for _, after in pairwise(lines)):
        for line in lines:
            line.blanks_before = max(line.blanks_before - usual, 0)


def _join_block(block: list[_PhysicalLine]) -> StyledText:
    """Join the physical lines of a block, with a tab for each gap between columns."""
    parts = [block[0].content]
    for before, line in pairwise(block):
        hyphenated = before.text.endswith("-") and before.text[-2:-1].isalnum()
        if not hyphenated:
            parts.append(StyledText.of(" ", before.content.styles[-1]))
        parts.append(line.content)
    text = apply_typed_styles(StyledText.join("", parts) if len(parts) > 1 else parts[0])
    if block[0].has_columns:
        return text.replace(_LEADER, "\t").replace(_GAP, "\t").replace(_SPACES_IN_A_CELL, " ").strip()
    if "  " in text.text or "\t" in text.text:
        text = text.replace(_SPACES, " ")
    return text.strip()


def _is_centred(block: list[_PhysicalLine], around: list[list[_PhysicalLine]], width: int) -> bool:
    line = block[0]
    if line.indent < _MIN_CENTRED_INDENT or line.bullet or line.has_columns:
        return False
    aligned = [other[0] for other in around if other is not block and other[0].indent == line.indent]
    if any(abs(other.end - line.end) > 2 for other in aligned):  # an indented list
        return False
    return any(abs((line.indent + line.end - page) / 2) <= _CENTRE_TOLERANCE for page in (width, _USUAL_WIDTH))
