"""Find the headings and lists that no markup declares but the layout shows. The same rules serve every format."""

import re
from collections.abc import Iterator
from functools import cache

from ontoextract.common.text import fold
from ontoextract.page.draft import DraftLine
from ontoextract.page.model import IMPLICIT_HEADING_LEVEL, Role

_MAX_HEADING_CHARACTERS = 120
_MAX_HEADING_WORDS = 14
_MAX_LEAD_IN_WORDS = 8
_MAX_SENTENCE_LIKE_WORDS = 4
_MIN_CAPITALS = 5
_MAX_LIST_DEPTH = 8
_LABEL_AND_VALUE = re.compile(r"\w[ )*]*:\s+\S|[^\W\d]:\d|\d:\d\d|\t| \| |://|@")
_DATE_LIKE_NUMBERS = re.compile(r"(?<!\w)\d\d?(?:[^\W\d]{0,2}\b\D{1,16}\d{4}\b|[-–/.]\d\d?\b)|\d{4}-\d\d")
_DAY_FIRST = re.compile(r"\d\d?(?:[^\W\d]{0,2}|\.) (?:\w\w )?(?P<month>\w+)\W?")
_DAY_LAST = re.compile(r"(?:\w+, )?(?P<month>\w+)\.? \d\d?[^\W\d]{0,2}\W?")
_MONTH_LANGUAGES = ("en", "pt", "es", "fr", "de")
_NUMBERED_BULLET = re.compile(r"[1aAiI]")


def infer_structure(lines: list[DraftLine], ids: Iterator[int]) -> None:
    """Set the final role, level and group of each line, in place."""
    for line in lines:
        if not line.emphasised and line.role is not Role.TITLE:
            line.emphasised = _is_bold_or_large(line)
    for index, line in enumerate(lines):
        neighbours = lines[max(index - 1, 0) : index] + lines[index + 1 : index + 2]
        if _is_heading(line, neighbours):
            line.role, line.level, line.bullet = Role.HEADING, IMPLICIT_HEADING_LEVEL, ""
            line.continues = line.continues and _is_open_heading(lines[index - 1])
    _nest_typed_lists(lines, ids)


def _is_open_heading(line: DraftLine) -> bool:
    """Return whether the line is a heading that the next line may continue."""
    return line.role is Role.HEADING and not line.text.endswith(":")


def _is_bold_or_large(line: DraftLine) -> bool:
    """Return whether all the words are bold or large. The middle character rules out most lines quickly."""
    middle = line.content.styles[len(line.text) // 2]
    if not (middle.bold or middle.large) and line.text[len(line.text) // 2].isalnum():
        return False
    styles = line.content.word_styles()
    return bool(styles) and all(style.bold or style.large for style in styles)


def _is_heading(line: DraftLine, neighbours: list[DraftLine]) -> bool:
    if line.has_fixed_role or line.role is not Role.TEXT or not _has_heading_text(line.text):
        return False
    if line.bullet:  # a numbered or illustrated heading stands alone, unlike an item
        may_be_heading = line.bullet == "picture" or _NUMBERED_BULLET.search(line.bullet)
        if not may_be_heading or any(other.bullet == line.bullet for other in neighbours):
            return False
    if line.decorated or (line.emphasised and _is_bold_or_large(line)):
        return True
    if line.text.endswith(":") and not line.bullet:
        return line.text.count(" ") < _MAX_LEAD_IN_WORDS and not line.text[0].islower()
    is_among_capitals = len(neighbours) == 2 and all(other.text.isupper() for other in neighbours)
    return _is_in_capitals(line.text) and not is_among_capitals


def _has_heading_text(text: str) -> bool:
    """Return whether the text is short, and is neither a sentence nor a value such as a date."""
    if len(text) > _MAX_HEADING_CHARACTERS or (words := text.count(" ") + 1) > _MAX_HEADING_WORDS:
        return False
    if text.endswith((".", ",", ";")) and words > _MAX_SENTENCE_LIKE_WORDS:
        return False
    has_value = _LABEL_AND_VALUE.search(text) or _DATE_LIKE_NUMBERS.search(text) or _is_day_and_month(text)
    return not has_value and any(map(str.isalpha, text))


def _is_day_and_month(text: str) -> bool:
    """Return whether the text is a day and a month. Only the word distinguishes "March 5" from "Round 2"."""
    match = _DAY_FIRST.fullmatch(text) or _DAY_LAST.fullmatch(text)
    return match is not None and any(fold(match["month"]) in _month_names(language) for language in _MONTH_LANGUAGES)


@cache
def _month_names(language: str) -> frozenset[str]:
    from babel import Locale  # slow to import, and seldom needed

    names = Locale(language).months["format"]
    return frozenset(fold(name).rstrip(".") for width in ("wide", "abbreviated") for name in names[width].values())


def _is_in_capitals(text: str) -> bool:
    """Return whether the text is in capitals, unless it is a short acronym or like "PORTO, PORTUGAL"."""
    return text.isupper() and sum(map(str.isalpha, text)) >= _MIN_CAPITALS and (text.count(",") != 1 or " AND " in text)


def _nest_typed_lists(lines: list[DraftLine], ids: Iterator[int]) -> None:
    """Turn the lines with typed bullets, and the lines that continue them, into nested list items."""
    open_levels: list[DraftLine] = []
    group = 0
    for index, line in enumerate(lines):
        if line.bullet:
            inside_real_item = line.role is Role.ITEM
            if not open_levels:
                group = line.group if inside_real_item else next(ids)
            depth = _push_item(line, open_levels)
            line.role, line.group, line.continues = Role.ITEM, group, False
            line.level = depth + (line.level if inside_real_item else 0)
        elif open_levels and _continues_item(line, open_levels[-1], lines[index - 1]):
            line.role, line.group, line.level = Role.ITEM, group, open_levels[-1].level
        else:
            open_levels.clear()


def _continues_item(line: DraftLine, item: DraftLine, previous: DraftLine) -> bool:
    return line.role is Role.TEXT and line.continues and line.indent > item.indent + 1 and previous.role is Role.ITEM


def _push_item(item: DraftLine, open_levels: list[DraftLine]) -> int:
    """Return the item's depth, and update the stack of open lists.

    A deeper indent or a new kind of bullet opens a sublist. A difference of one column is ignored as untidy typing.
    """
    while len(open_levels) > 1 and open_levels[-1].indent > item.indent + 1:
        open_levels.pop()
    for depth, sibling in enumerate(open_levels):
        if item.indent < sibling.indent - 1 or (item.bullet == sibling.bullet and item.indent <= sibling.indent + 1):
            del open_levels[depth:]
            break
    del open_levels[_MAX_LIST_DEPTH - 1 :]
    open_levels.append(item)
    return len(open_levels)
