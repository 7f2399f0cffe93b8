"""Dates in figures that no single token covers: shortened ends of ranges, and figures with a struck part."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ontoextract.common.text import Span
from ontoextract.recognizers.dates.date_language import ARROW, DASH, SLASH, UNTIL, DateLanguage

_SHORT_END = re.compile(
    r"(?:\.? ?\([^\W\d]{1,9}\.?\))?(?P<link>[^\d\n\t]{1,12})"
    r"(?P<end>(?:(?:(?P<year>\d{4})-)?(?P<month>\d\d?)(?P<mark>[^\d\s]) ?)?(?P<day>\d\d?))(?![\d:]|[-/.]\d)"
)
_WORD_AFTER = re.compile(r"\.? ?([^\W\d]+)")
_FIGURES_BEFORE = re.compile(r"(?:\d{1,4}[-/.])+ ?\Z")
_FIGURES_AFTER = re.compile(r" ?(\d{1,4}(?:[-/.]\d{1,4})*)")
_WHOLE_DATE = re.compile(r"(\d{1,4})([-/.])(\d\d?)\2(\d{1,4})")
_MAX_FIGURES_CHARACTERS = 10


class Figures(NamedTuple):
    """Where a date stands, with its three numbers in the order of writing."""

    start: int
    end: int
    numbers: list[str]


def shortened_end(language: DateLanguage, text: str, opening: Figures) -> Figures | None:
    """Return the end of a range that leaves out what it shares with a start such as "2027-06-14"."""
    if not (match := _SHORT_END.match(text, opening.end)):
        return None
    connector, link = language.connector(match["link"]), match["link"]
    if connector not in (DASH, UNTIL, ARROW) and not (connector == SLASH and link == "/"):
        return None
    year, month, day = map(int, opening.numbers)
    last_month, last_day = int(match["month"] or month), int(match["day"])
    crosses_year = (month, last_month) == (12, 1)
    if match["month"]:
        if match["mark"] not in text[opening.start : opening.end]:
            return None
    elif word := _WORD_AFTER.match(text, match.end()):
        is_loose = connector == DASH and " " in link and word[1] not in language.day_marks
        if is_loose or word[1] in language.months or language.is_hour_word(word[1]):
            return None
    if not (crosses_year or ((month, day) < (last_month, last_day) and last_month - month <= 1)):
        return None
    return Figures(*match.span("end"), [match["year"] or str(year + crosses_year), str(last_month), str(last_day)])


def with_part_replaced(text: str, struck: list[Span]) -> Iterator[Figures]:
    """Yield each date in figures in which a later number is struck out and followed by the new one."""
    for span in struck:
        before = _FIGURES_BEFORE.search(text, max(span.start - _MAX_FIGURES_CHARACTERS, 0), span.start)
        after = _FIGURES_AFTER.match(text, span.end)
        if before and after and (whole := _WHOLE_DATE.fullmatch(before[0].rstrip() + after[1])):
            yield Figures(before.start(), after.end(), [whole[1], whole[3], whole[4]])
