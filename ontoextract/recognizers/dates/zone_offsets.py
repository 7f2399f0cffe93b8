"""Read offsets from UTC, in the many ways that people and programs write them."""

import re
from collections.abc import Iterator
from datetime import UTC, timedelta, timezone, tzinfo
from functools import lru_cache
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from ontoextract.common.text import Span, fold
from ontoextract.domain.extractors.concepts import ConceptIndex
from ontoextract.rdf.namespaces import WORDS
from ontoextract.recognizers.dates.date_language import date_language
from ontoextract.recognizers.dates.time_words import number_words, term_pattern

_MAX_OFFSET = timedelta(hours=14)
_MAX_CHARACTERS_BEFORE = 50
_MAX_AMOUNT = len(" 10:30+ ")
_DECLARED = re.compile(r" ?(?P<sign>[+-]) ?(?P<hours>[01]?\d)(?:[:.h]?(?P<minutes>[0-5]\d))?h?")
_MINUTES_BY_FRACTION = {"5": 30, "50": 30, "75": 45, "25": 15, "3": 30, "½": 30, "¾": 45, "1/2": 30, "3/4": 45}
"""No zone is 18, 25 or 50 minutes past the hour, so "5.3" is 5:30, and "5.25" and "5.50" are decimals."""
_AFTER_TIME = [
    re.compile(pattern)
    for pattern in (
        r":\d\d(?:\.\d+)?(?P<zone>z\b| ?\+[01]\d(?::?[0-5]\d)?(?!\d)| -[01]\d[034][05](?!\d))",
        r"-\d\dt\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?P<zone>-[01]\d:?[0-5]\d)",
        r":\d\d(?: ?[ap]m)? ?\((?P<zone>[+-][01]\d(?::?[0-5]\d)?)\)",
        r":59 ?(?P<zone>-[01]\d:[034][05])(?![\d:])",  # after any other time it could end a range
    )
]
_NEXT_WORD = re.compile(r"(?:\.|st|nd|rd|th)? (?:de |of )?(\w+)")


@lru_cache(maxsize=512)
def zone_rules(name: str) -> tzinfo | None:
    """Return the zone for an offset or for a name in the IANA database, or None if there is no such zone."""
    if offset := _DECLARED.fullmatch(name):
        return _fixed_zone(int(offset["hours"]), int(offset["minutes"] or 0), offset["sign"] == "-")
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        return None


def _fixed_zone(hours: int, minutes: int, is_behind: bool) -> tzinfo | None:
    shift = timedelta(hours=hours, minutes=minutes)
    return timezone(-shift if is_behind else shift) if shift <= _MAX_OFFSET else None


def timestamp_offsets(folded: str) -> Iterator[tuple[Span, tzinfo | None]]:
    """Yield the offsets that follow a time directly, as in "10:30+02:00" and "10:30Z"."""
    for pattern in _AFTER_TIME:
        for match in pattern.finditer(folded):
            written, end = match["zone"].lstrip(), match.end("zone")
            yield Span(end - len(written), end), UTC if written.isalpha() else zone_rules(written)


class OffsetReader:
    """Reads the offset beside a name of universal time, in some languages."""

    def __init__(self, index: ConceptIndex, languages: tuple[str, ...]) -> None:
        self._numbers = number_words(index)
        self._months = date_language(index, languages).months
        self._minus = {"-", "--", *map(fold, index.terms(WORDS.minusSign))}
        universal, unit = term_pattern(index, WORDS.universalTime), term_pattern(index, WORDS.hoursUnit)
        sign = rf"(?P<sign>\+/-|[+±]|--?|{term_pattern(index, WORDS.plusSign, WORDS.minusSign)})"
        amount = rf"""(?P<hours>[01]?\d|{term_pattern(index, WORDS.hourNumber)})
            (?: (?:[.,]|:(?=[53](?!\d)))(?P<decimal>50?|75|25|3|0)(?!\d) | \ ?(?P<fraction>[½¾]|1[/⁄]2|3[/⁄]4)
              | (?:[:.,h]|\ ?{unit}\ (?=[34]))?(?P<minutes>[0-5]\d)(?::00)?(?:\ ?min\w*)? )?
            (?!\d|:\d)(?:\ ?{unit})?"""
        self._after = re.compile(
            rf"""(?:\ ?[/(,]?\ ?{universal})?(?:\)(?=\ ?(?:\+|-\d))|_)?(?:\ {term_pattern(index, WORDS.offsetLink)})?
            (?:\ ?(?P<bracket>[(\[])|[:,](?=\ ?(?:\+|-\d)))?\ ?{sign}\ ?{amount}(?(bracket)[)\]])""",
            re.VERBOSE,
        )
        self._before = re.compile(rf"(?<![^\s(\[]){sign}\ ?{amount}\)?\ ?\(?\Z", re.VERBOSE)
        self._sign_last = re.compile(rf"(?<![^\s(\[]){amount}(?P<sign>\+)", re.VERBOSE)
        direction = rf"(?:{term_pattern(index, WORDS.aheadOf)}|(?P<behind>{term_pattern(index, WORDS.behind)}))"
        self._in_words = re.compile(rf"(?<![\w.,:]){amount}\ {direction}\ \Z", re.VERBOSE)

    def around(self, folded: str, name: Span) -> tuple[Span, tzinfo | None]:
        """Return the name with its offset, and the zone that they give: UTC without one, None for an impossible one."""
        if (after := self._after.match(folded, name.end)) and not self._is_day(after):
            return Span(name.start, after.end()), self._zone(after, after["sign"] in self._minus)
        reach = max(name.start - _MAX_CHARACTERS_BEFORE, 0), name.start
        if (before := self._before.search(folded, *reach)) and not _is_dash(before):
            return Span(before.start(), name.end), self._zone(before, before["sign"] in self._minus)
        for written in self._sign_last.finditer(folded, max(name.start - _MAX_AMOUNT, 0), name.end + _MAX_AMOUNT):
            if written.start() == name.end + 1 or written.end() in (name.start - 1, name.start):
                return Span(min(name.start, written.start()), max(name.end, written.end())), self._zone(written, False)
        if words := self._in_words.search(folded, *reach):
            return Span(words.start(), name.end), self._zone(words, bool(words["behind"]))
        return name, UTC

    def _is_day(self, offset: re.Match[str]) -> bool:
        """Return whether the number opens a date, as in "UTC - 5 March"."""
        word = _NEXT_WORD.match(offset.string, offset.end())
        return " - " in offset[0] and word is not None and word[1] in self._months and not offset["minutes"]

    def _zone(self, offset: re.Match[str], is_behind: bool) -> tzinfo | None:
        hours = self._numbers.get(offset["hours"]) or int(offset["hours"])
        fraction = (offset["decimal"] or offset["fraction"] or "").replace("⁄", "/")
        return _fixed_zone(hours, _MINUTES_BY_FRACTION.get(fraction) or int(offset["minutes"] or 0), is_behind)


offset_reader = lru_cache(maxsize=64)(OffsetReader)


def _is_dash(offset: re.Match[str]) -> bool:
    """Return whether the sign is a dash before a time, as in "9:00 - 11:00 GMT"."""
    if not offset["sign"].startswith("-") or offset.string.endswith(("(", "[", ":59 ", ":59 pm "), 0, offset.start()):
        return False
    return bool(offset["minutes"]) or offset[0].startswith(("- ", "-- "))
