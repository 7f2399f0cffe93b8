"""The headings and lists that only the layout shows, found in the same way for every format."""

import re
from collections.abc import Iterator
from functools import cache

from ontoextract.common.text import fold
from ontoextract.page.draft import LAYOUT_RANK, Line
from ontoextract.page.model import Role

_MAX_HEADING_CHARACTERS = 120
_MAX_HEADING_WORDS = 14
_MAX_LEAD_IN_WORDS = 8
_MAX_SENTENCE_LIKE_WORDS = 4
_MIN_CAPITALS = 5
_MAX_LIST_DEPTH = 8
_LABEL_AND_VALUE = re.compile(r"\w[ )*]*:\s+\S|[^\W\d]:\d|\d:\d\d|\t| \| |://|@")
_NUMBERS_AS_IN_A_DATE = re.compile(r"(?<!\w)\d\d?(?:[^\W\d]{0,2}\b\D{1,16}\d{4}\b|[-–/.]\d\d?\b)|\d{4}-\d\d")
_DAY_FIRST = re.compile(r"\d\d?(?:[^\W\d]{0,2}|\.) (?:\w\w )?(?P<month>\w+)\W?")
_DAY_LAST = re.compile(r"(?:\w+, )?(?P<month>\w+)\.? \d\d?[^\W\d]{0,2}\W?")
_MONTH_LANGUAGES = ("en", "pt", "es", "fr", "de")
_COUNTING = re.compile(r"[1aAiI]")


def outline(lines: list[Line], numbers: Iterator[int]) -> None:
    """Settle each line's role, level and group."""
    for line in lines:
        if not line.emphasised and line.role is not Role.TITLE:
            line.emphasised = _stands_out(line)
    for index, line in enumerate(lines):
        neighbours = lines[max(index - 1, 0) : index] + lines[index + 1 : index + 2]
        if _is_heading(line, neighbours):
            line.role, line.level, line.bullet = Role.HEADING, LAYOUT_RANK, ""
            line.continues = line.continues and _is_open_heading(lines[index - 1])
    _nest_typed_lists(lines, numbers)


def _is_open_heading(line: Line) -> bool:
    return line.role is Role.HEADING and not line.text.endswith(":")


def _stands_out(line: Line) -> bool:
    middle = line.content.looks[len(line.text) // 2]
    if not (middle.bold or middle.large) and line.text[len(line.text) // 2].isalnum():
        return False
    looks = line.content.word_looks()
    return bool(looks) and all(look.bold or look.large for look in looks)


def _is_heading(line: Line, neighbours: list[Line]) -> bool:
    if line.settled or line.role is not Role.TEXT or not _could_head(line.text):
        return False
    if line.bullet:  # a numbered or illustrated heading stands alone, unlike an item
        may_head = line.bullet == "picture" or _COUNTING.search(line.bullet)
        if not may_head or any(other.bullet == line.bullet for other in neighbours):
            return False
    if line.set_off or (line.emphasised and _stands_out(line)):
        return True
    if line.text.endswith(":") and not line.bullet:
        return line.text.count(" ") < _MAX_LEAD_IN_WORDS and not line.text[0].islower()
    in_a_run = len(neighbours) == 2 and all(other.text.isupper() for other in neighbours)
    return _in_capitals(line.text) and not in_a_run


def _could_head(text: str) -> bool:
    if len(text) > _MAX_HEADING_CHARACTERS or (words := text.count(" ") + 1) > _MAX_HEADING_WORDS:
        return False
    if text.endswith((".", ",", ";")) and words > _MAX_SENTENCE_LIKE_WORDS:
        return False
    holds_a_value = _LABEL_AND_VALUE.search(text) or _NUMBERS_AS_IN_A_DATE.search(text) or _is_a_day(text)
    return not holds_a_value and any(map(str.isalpha, text))


def _is_a_day(text: str) -> bool:
    """Only the word tells "March 5" from "Round 2"."""
    found = _DAY_FIRST.fullmatch(text) or _DAY_LAST.fullmatch(text)
    return found is not None and any(fold(found["month"]) in _months(language) for language in _MONTH_LANGUAGES)


@cache
def _months(language: str) -> frozenset[str]:
    from babel import Locale  # slow to import, and seldom needed

    names = Locale(language).months["format"]
    return frozenset(fold(name).rstrip(".") for width in ("wide", "abbreviated") for name in names[width].values())


def _in_capitals(text: str) -> bool:
    """Not a lone acronym, and not "PORTO, PORTUGAL"."""
    return text.isupper() and sum(map(str.isalpha, text)) >= _MIN_CAPITALS and (text.count(",") != 1 or " AND " in text)


def _nest_typed_lists(lines: list[Line], numbers: Iterator[int]) -> None:
    open_levels: list[Line] = []
    group = 0
    for index, line in enumerate(lines):
        if line.bullet:
            inside_real_item = line.role is Role.ITEM
            if not open_levels:
                group = line.group if inside_real_item else next(numbers)
            depth = _depth(line, open_levels)
            line.role, line.group, line.continues = Role.ITEM, group, False
            line.level = depth + (line.level if inside_real_item else 0)
        elif open_levels and _hangs_under(line, open_levels[-1], lines[index - 1]):
            line.role, line.group, line.level = Role.ITEM, group, open_levels[-1].level
        else:
            open_levels.clear()


def _hangs_under(line: Line, item: Line, previous: Line) -> bool:
    return line.role is Role.TEXT and line.continues and line.indent > item.indent + 1 and previous.role is Role.ITEM


def _depth(item: Line, open_levels: list[Line]) -> int:
    """A deeper indent or a new kind of bullet opens a sublist. One column's difference is just untidy."""
    while len(open_levels) > 1 and open_levels[-1].indent > item.indent + 1:
        open_levels.pop()
    for depth, sibling in enumerate(open_levels):
        if item.indent < sibling.indent - 1 or (item.bullet == sibling.bullet and item.indent <= sibling.indent + 1):
            del open_levels[depth:]
            break
    del open_levels[_MAX_LIST_DEPTH - 1 :]
    open_levels.append(item)
    return len(open_levels)
