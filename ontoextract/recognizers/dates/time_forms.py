"""Find the times that only their neighbours show to be times: "1700 UTC", "five in the afternoon"."""

import re
from collections.abc import Iterator, Sequence
from datetime import time
from functools import lru_cache
from typing import NamedTuple

from ontoextract.common.text import Span
from ontoextract.domain.extractors.concepts import ConceptIndex
from ontoextract.rdf.namespaces import WORDS
from ontoextract.recognizers.dates.date_language import date_language
from ontoextract.recognizers.dates.date_values import END_OF_DAY
from ontoextract.recognizers.dates.time_words import number_words, term_pattern
from ontoextract.recognizers.scene import Scene

_MAX_DISTANCE = 40
_LAST_HOUR_OF_NIGHT = 5
_POSSIBLE_YEAR = re.compile(r"(?:19|20)\d\d")
_LAST_WORD = re.compile(r"(\w+)\.? \Z")
_FOUR_DIGITS = re.compile(r"\d(?<![\w:./,+-].)\d{2,3}(?!\d)")


class WrittenTime(NamedTuple):
    start: int
    end: int
    time: time
    is_marked: bool = False
    """Whether it states the half of the day."""


def find_time_forms(scene: Scene, zones: Sequence[Span]) -> Iterator[WrittenTime]:
    """Yield the times with a part of the day, in words, or without a colon. They may overlap."""
    forms = _time_forms(scene.index, scene.languages)
    folded = scene.page.folded
    for period in scene.find(WORDS.dayPeriod):
        yield from forms.beside_period(folded, period, period.text)
    for number in scene.find(WORDS.hourNumber):
        yield from forms.in_words(folded, number)
    for mention in scene.find(WORDS.lastMinute):
        yield WrittenTime(mention.start, mention.end, time(23, 59), is_marked=True)
    for zone in zones:
        yield from forms.before_zone(folded, zone)
    yield from forms.with_marks(folded)


class _TimeForms:
    """The patterns for these times in some languages."""

    def __init__(self, index: ConceptIndex, languages: tuple[str, ...]) -> None:
        self._numbers = number_words(index)
        self._language = date_language(index, languages)
        mark, link = term_pattern(index, WORDS.hourMark), term_pattern(index, WORDS.timeLink)
        half = term_pattern(index, WORDS.beforeNoon, WORDS.afterNoon)
        hour = rf"""(?<![\w:./])(?:(?P<half_past>{term_pattern(index, WORDS.halfPast)})\ )?
            (?P<hour>[01]?\d|2[0-3]|{term_pattern(index, WORDS.hourNumber)})
            (?:(?:[:.]|\ ?{mark}\ ?)(?P<minute>[0-5]\d)(?::\d\d)?)?(?!\d)(?P<mark>\ ?{mark})?
            (?P<and_half>\ {term_pattern(index, WORDS.andAHalf)})?"""
        self._before_period = re.compile(rf"{hour}\ \(?\Z", re.VERBOSE)
        self._after_period = re.compile(rf",?\ (?:{link}\ )?{hour}(?!\ ?{half})", re.VERBOSE)
        self._in_words = re.compile(rf"{hour}(?:\ (?P<half>{half}))?", re.VERBOSE)
        self._before_zone = re.compile(
            rf"""(?<![\w:./+'-])(?P<hour>[01]?\d|2[0-4])
            (?: (?P<between>[ ,;'.-]?|\ :\ ?|:\ |\ ?{mark}\ )(?P<minute>[0-5]\d)(?:\.[0-5]\d)? )?
            (?P<letter>[ap])?(?=,?\ ?\(?\Z)""",
            re.VERBOSE,
        )
        self._after_date = re.compile(rf"(?:\d{{4}}\)?[,\t]?(?:\ [-@|])?\ ?\(?|\b{link}\ |@\ ?)\Z", re.VERBOSE)
        self._after_year = re.compile(rf"\d{{4}}(?:,?\ {link}\ |,\ |\ @\ ?)\Z", re.VERBOSE)
        self._suffix = re.compile(
            rf"\ ?(?:(?P<half>{half})|(?P<mark>{mark}|{term_pattern(index, WORDS.hoursUnit)})|z\b)|(?=[.)]?(?:\n|\Z))",
            re.VERBOSE,
        )
        self._spaced = re.compile(
            rf"(?P<hour>\d(?<![\w:.].)(?:(?<=[01])\d|(?<=2)[0-3])?)(?:\ {mark}\ (?P<minute>[0-5]\d)(?!\d|\.?\ ?\w)"
            rf"|\ (?P<late_minute>[0-5]\d)\ ?(?P<half>{half}))",
            re.VERBOSE,
        )

    def beside_period(self, folded: str, period: Span, name: str) -> Iterator[WrittenTime]:
        """Yield the time that a part of the day follows or, where it is plainly a time, leads."""
        if before := self._before_period.search(folded, max(period.start - _MAX_DISTANCE, 0), period.start):
            is_plain = before["minute"] or before["mark"]
            is_phrase = " " in folded[period.start : period.end]
            if is_plain or (is_phrase and not self._follows_month(folded, before.start())):
                end = period.end + (before[0].endswith("(") and folded.startswith(")", period.end))
                yield WrittenTime(before.start(), end, self._in_period(before, name), is_marked=True)
        elif (after := self._after_period.match(folded, period.end)) and (after["minute"] or after["mark"]):
            yield WrittenTime(period.start, after.end(), self._in_period(after, name), is_marked=True)

    def in_words(self, folded: str, number: Span) -> Iterator[WrittenTime]:
        """Yield a time such as "five p.m."."""
        if (match := self._in_words.match(folded, number.start)) and match["half"]:
            yield WrittenTime(*match.span(), self._in_half(*self._hour_and_minute(match), match["half"]), True)

    def before_zone(self, folded: str, zone: Span) -> Iterator[WrittenTime]:
        """Yield the time that the digits before a zone give, unless they belong to a date."""
        match = self._before_zone.search(folded, max(zone.start - _MAX_DISTANCE, 0), zone.start)
        if not match or self._follows_month(folded, match.start()):
            return
        is_sure = match["minute"] == "59" or (match["minute"] and not match["between"] and len(match[0]) == 4)
        if (not is_sure or _POSSIBLE_YEAR.fullmatch(match[0])) and not self._leads_up_to(self._after_date, match):
            return
        if _POSSIBLE_YEAR.fullmatch(match[0]) and not self._is_round(match[0]):
            return
        hour, minute = self._hour_and_minute(match)
        if match["letter"]:
            yield WrittenTime(*match.span(), self._in_half(hour, minute, match["letter"] + "m"), is_marked=True)
        else:
            yield WrittenTime(*match.span(), _clock(hour, minute))

    def with_marks(self, folded: str) -> Iterator[WrittenTime]:
        """Yield times such as "1700 hrs", "1159pm" and "23 h 59"."""
        for digits in _FOUR_DIGITS.finditer(folded):
            hour, minute = divmod(int(digits[0]), 100)
            if hour > 24 or minute > 59 or not self._is_round(digits[0]):
                continue
            if not (suffix := self._suffix.match(folded, digits.end())):
                continue
            is_year = bool(_POSSIBLE_YEAR.fullmatch(digits[0]))
            if suffix["half"] and hour <= 12:
                yield WrittenTime(digits.start(), suffix.end(), self._in_half(hour, minute, suffix["half"]), True)
            elif len(digits[0]) == 4 and not suffix["half"]:
                is_placed = self._leads_up_to(self._after_date if suffix[0] else self._after_year, digits)
                if (is_placed and (suffix[0] or not is_year)) or (suffix[0] and not is_year):
                    end = suffix.end() if suffix["mark"] else digits.end()
                    yield WrittenTime(digits.start(), end, _clock(hour, minute))
        for match in self._spaced.finditer(folded):
            if match["minute"]:
                yield WrittenTime(*match.span(), _clock(*self._hour_and_minute(match)))
            elif match["late_minute"] in ("00", "15", "30", "45", "59") and not self._follows_month(
                folded, match.start()
            ):
                value = self._in_half(int(match["hour"]), int(match["late_minute"]), match["half"])
                yield WrittenTime(*match.span(), value, is_marked=True)

    @staticmethod
    def _is_round(digits: str) -> bool:
        """Return whether the digits end in minutes that people choose, which few years do."""
        return digits.endswith(("00", "15", "30", "45", "55", "59"))

    @staticmethod
    def _leads_up_to(pattern: re.Pattern[str], match: re.Match[str]) -> bool:
        return bool(pattern.search(match.string, max(match.start() - _MAX_DISTANCE, 0), match.start()))

    def _follows_month(self, folded: str, offset: int) -> bool:
        word = _LAST_WORD.search(folded, max(offset - _MAX_DISTANCE, 0), offset)
        return word is not None and word[1] in self._language.months

    def _hour_and_minute(self, match: re.Match[str]) -> tuple[int, int]:
        parts = match.groupdict()
        is_half = parts.get("half_past") or parts.get("and_half")
        return self._numbers.get(parts["hour"]) or int(parts["hour"]), 30 if is_half else int(parts["minute"] or 0)

    def _in_half(self, hour: int, minute: int, half: str) -> time:
        if hour > 12:
            return _clock(hour, minute)
        return time(hour % 12 + 12 * self._language.is_after_noon(half), minute)

    def _in_period(self, match: re.Match[str], period: str) -> time:
        hour, minute = self._hour_and_minute(match)
        if period in ("evening", "night") and hour == 12:
            return time(0, minute) if minute else END_OF_DAY
        is_late = period in ("afternoon", "evening") or (period == "night" and hour > _LAST_HOUR_OF_NIGHT)
        return time(hour + 12 if is_late and 0 < hour < 12 else hour, minute)


_time_forms = lru_cache(maxsize=64)(_TimeForms)


def _clock(hour: int, minute: int) -> time:
    return END_OF_DAY if hour == 24 else time(hour, minute)
