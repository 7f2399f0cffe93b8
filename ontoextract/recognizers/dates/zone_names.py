"""Find the zones that CLDR or the IANA database has a name for. Each table is built when a page first needs it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta, timezone, tzinfo
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

from babel.core import get_global
from pyoxigraph import NamedNode

from ontoextract.common.text import WORD, Span, fold, words
from ontoextract.domain.extractors.concepts import ConceptIndex
from ontoextract.rdf.namespaces import WORDS
from ontoextract.recognizers.dates.zone_offsets import zone_rules
from ontoextract.recognizers.locales import zone_names_in
from ontoextract.recognizers.scene import Scene
from ontoextract.recognizers.span_tools import include_closing_bracket

_GENERIC, _STANDARD, _DAYLIGHT = "generic", "standard", "daylight"
_WEEKS = [datetime(2025, 1, 1) + timedelta(weeks=week) for week in range(52)]
"""The days on which zones are compared. The year is fixed, so that results do not depend on the clock."""
_MIN_STEM_LETTERS = 4
_MAX_CHARACTERS = 50
_MAX_LEAD_CHARACTERS = 8
_DIGIT = re.compile(r"\d")
_WORDS_BEFORE = re.compile(r"(?:[^\W\d_]+(?:\.? |[-'.]| & )){1,5}\Z")
_WORDS_AFTER = re.compile(r"(?:(?:[ '-]| \(|, )[^\W\d_]+){1,7}")
_AFTER_AREA = re.compile(r"/(?:gmt ?[+-] ?\d\d?(?!\d)|[a-z]+(?:[_ /-][a-z]+){0,3})")
_AREA = re.compile(r"(?<![\w/.])[a-z]+\Z")


class _NamedZone(NamedTuple):
    members: tuple[str, ...]
    """The IANA zones that go by the name."""
    season: str


def cldr_zones(scene: Scene) -> Iterator[tuple[Span, tzinfo | None]]:
    """Yield the zones that are named in words, such as "Gulf Standard Time" or "hora de Europa central"."""
    names, folded = _zone_names(scene.index, scene.languages), scene.page.folded
    for cue in scene.find(WORDS.zoneNameEnd):
        if before := _WORDS_BEFORE.search(folded, max(cue.start - _MAX_CHARACTERS, 0), cue.start):
            starts = [word.start() for word in WORD.finditer(folded, *before.span())]
            yield from _longest_name(scene, names, starts, [*_ends_after(scene, cue, only_capitalised=True), cue.end])
    for cue in scene.find(WORDS.zoneNameStart):
        yield from _longest_name(scene, names, [cue.start], _ends_after(scene, cue))


def _ends_after(scene: Scene, cue: Span, only_capitalised: bool = False) -> list[int]:
    """Return the ends of the words that follow the cue, last first."""
    after = _WORDS_AFTER.match(scene.page.folded, cue.end)
    following = WORD.finditer(scene.page.text, *after.span()) if after else ()
    return [word.end() for word in following if not only_capitalised or word[0][0].isupper()][::-1]


def _longest_name(
    scene: Scene, names: "_ZoneNames", starts: Sequence[int], ends: Sequence[int]
) -> Iterator[tuple[Span, tzinfo | None]]:
    """Yield the longest name with one of these starts and ends. In lower case it needs a time or a link before it."""
    text = scene.page.text
    for start in starts:
        reach = Span(max(start - _MAX_LEAD_CHARACTERS, 0), start)
        is_led = _DIGIT.search(text, reach.start, start) or scene.within(WORDS.timeLink, reach)
        for end in ends:
            if (zone := names.look_up(text[start:end], is_led=bool(is_led))) is not None:
                yield Span(start, include_closing_bracket(text, start, end)), _rules(zone)
                return


class _ZoneNames:
    """CLDR's names of zones in some languages.

    A name is compared as a set of stems, so "Eastern African Time" is "East Africa Time".
    """

    def __init__(self, index: ConceptIndex, languages: tuple[str, ...]) -> None:
        def words_of(*concepts: NamedNode) -> set[str]:
            return {word for concept in concepts for term in index.terms(concept) for word in words(term)}

        self._languages = languages
        self._seasons = dict.fromkeys(words_of(WORDS.standardTime), _STANDARD)
        self._seasons |= dict.fromkeys(words_of(WORDS.summerTime), _DAYLIGHT)
        self._fillers = words_of(WORDS.zoneNameFiller)
        self._ignored = self._fillers | self._seasons.keys() | words_of(WORDS.zoneNameStart, WORDS.zoneNameEnd)
        self._endings = sorted(words_of(WORDS.placeEnding), key=len, reverse=True)
        self._stem = lru_cache(maxsize=10_000)(self._without_ending)

    def look_up(self, name: str, is_led: bool) -> _NamedZone | None:
        parts = WORD.findall(name)
        if fold(parts[-1]) in self._fillers or (fold(parts[0]) in self._fillers and not parts[0].isupper()):
            return None
        stems, season = self._key(name)
        if name.islower() and season == _GENERIC and not is_led:
            return None
        if not stems or not (by_season := self._zones.get(stems)):
            return None
        return by_season.get(season) or next(iter(by_season.values()))._replace(season=season)

    def _key(self, name: str) -> tuple[frozenset[str], str]:
        parts = words(name)
        season = next((self._seasons[word] for word in parts if word in self._seasons), _GENERIC)
        return frozenset(self._stem(word) for word in parts if word not in self._ignored), season

    def _without_ending(self, word: str) -> str:
        stems = (word.removesuffix(ending) for ending in self._endings if word.endswith(ending))
        return next((stem for stem in stems if len(stem) >= _MIN_STEM_LETTERS), word)

    @cached_property
    def _zones(self) -> dict[frozenset[str], dict[str, _NamedZone]]:
        """The zones by their stems, and then by the season that the words give, which is not always the true one."""
        zones: dict[frozenset[str], dict[str, _NamedZone]] = {}
        for name, members, true_season in zone_names_in(self._languages):
            stems, season = self._key(name)
            zones.setdefault(stems, {}).setdefault(season, _NamedZone(members, true_season))
        for name, member in get_global("windows_zone_mapping").items():
            if not name.startswith("GMT"):  # Windows means British time by it, with summer time
                zones.setdefault(self._key(name)[0], {_STANDARD: _NamedZone((member,), _GENERIC)})
        return zones


_zone_names = lru_cache(maxsize=64)(_ZoneNames)


@lru_cache(maxsize=512)
def offsets_in_year(rules: tzinfo) -> tuple[timedelta, ...]:
    """Return the zone's offset in each week of a year."""
    return tuple(rules.utcoffset(day) or timedelta() for day in _WEEKS)


@lru_cache(maxsize=256)
def _rules(zone: _NamedZone) -> tzinfo | None:
    """Return the rules that most of the name's zones follow, preferring those with summer time for a generic name."""
    members = [rules for name in zone.members if (rules := zone_rules(name))]
    if zone.season == _GENERIC:
        members = [rules for rules in members if len(set(offsets_in_year(rules))) > 1] or members
    if not members:
        return None
    [(usual, _)] = Counter(map(offsets_in_year, members)).most_common(1)
    if zone.season == _STANDARD:
        return timezone(min(usual))
    if zone.season == _DAYLIGHT:
        return timezone(max(usual) if max(usual) > min(usual) else usual[0] + timedelta(hours=1))
    return next(rules for rules in members if offsets_in_year(rules) == usual)


def iana_zones(scene: Scene) -> Iterator[tuple[Span, tzinfo | None]]:
    """Yield the zones that are given by their IANA name, such as "Europe/Lisbon", in any case."""
    folded = scene.page.folded
    for area in scene.find(WORDS.zoneArea):
        is_word = _AREA.match(folded, area.start, area.end)
        if is_word and (rest := _AFTER_AREA.match(folded, area.end)):
            for end in [word.end() for word in WORD.finditer(folded, *rest.span())][::-1]:
                if name := _iana_names().get(_iana_key(folded[area.start : end])):
                    yield Span(area.start, end), zone_rules(name)
                    break


@cache
def _iana_names() -> dict[str, str]:
    return {_iana_key(name): name for name in (*get_global("zone_aliases"), *get_global("zone_territories"))}


def _iana_key(name: str) -> str:
    return name.lower().replace("_", "").replace(" ", "")
