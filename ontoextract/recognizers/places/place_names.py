"""Find the names in a page that the gazetteer lists, and test the words around them."""

import re
from bisect import bisect_left
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from pyoxigraph import Literal, NamedNode

from ontoextract.common.text import Span
from ontoextract.domain.extractors.concepts import ConceptIndex
from ontoextract.page.model import Page
from ontoextract.rdf.namespaces import WORDS
from ontoextract.recognizers.locales import names_in, shipped_languages
from ontoextract.recognizers.places.gazetteer import Gazetteer, GazetteerEntry, place_key
from ontoextract.recognizers.scene import Scene

_MAX_DISTANCE = 60
_MAX_WORDS_IN_TOWN = 4
_MAX_WORDS_TO_ORGANISATION = 4
_MAX_BANNER_CHARACTERS = 120
_LETTERS = r"[^\W\d_]+(?:['’-][^\W\d_]+)*"
# Matched against the text reversed, since `re` cannot search backwards.
_WORDS_BACKWARDS = re.compile(rf"(?:{_LETTERS} )*(?:{_LETTERS})?")
_WORDS_AFTER = re.compile(rf"(?:[ -]{_LETTERS}){{1,2}}")
_INITIAL_BEFORE = re.compile(r"(?<!\w)[A-Z]\. \Z")
_SAINT_BEFORE = re.compile(r"(?<!\w)St[ae]?\. \Z")
_ACRONYM = re.compile(r"[A-Z]{2}")
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_DATE_LINE = re.compile(r"[^\d:\t]{0,20}\d\d?\D[^:\t]{2,30}(?:19|20)\d\d")

_CAPITALISED = re.compile(r"[A-ZÀ-ÞĀ-ž](?<![\w@=]\w)[^\W\d_]*")
_NEXT_WORD = re.compile(r"(?:\.[ -]?|[ '/-])([^\W\d_]+)")
_AFTER_ABBREVIATION = re.compile(r"[.,)\n\t]| [\d(–|-]|\Z")
_IN_ADDRESS = re.compile(r"[@_]|\.[a-z]{2}")


class PlaceWords:
    """The words from Turtle that decide about place names, as gazetteer keys."""

    def __init__(self, index: ConceptIndex) -> None:
        def keys(concept: NamedNode) -> set[str]:
            return {place_key(term) for term in index.terms(concept)}

        self.never_alone = keys(WORDS.ordinaryWord)
        self.ambiguous = keys(WORDS.ambiguousPlace)
        self.not_countries = keys(WORDS.notACountry)
        self.common_nouns = keys(WORDS.commonNounCountry)
        self.locatives = keys(WORDS.locative)
        self.particles = keys(WORDS.nameParticle)
        self.articles = keys(WORDS.beforeCountry)
        for locale in names_in(shipped_languages()):
            for names, width in product((locale.months, locale.days), ("wide", "abbreviated")):
                self.never_alone.update(map(place_key, names[width].values()))


place_words = lru_cache(maxsize=64)(PlaceWords)


class NameContext:
    """Tests the context of a name in one page."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._page = scene.page
        self.words = place_words(scene.index)

    def words_before(self, offset: int) -> list[str]:
        """Return the words before the offset that only spaces separate from it, nearest first."""
        text = self._page.text[max(offset - _MAX_DISTANCE, 0) : offset].removesuffix(" ")
        run = _WORDS_BACKWARDS.match(text[::-1])
        return [word[::-1] for word in run[0].split()] if run else []

    def follows_locative(self, offset: int) -> bool:
        """Return whether a word such as "in" comes directly before the offset."""
        before = self.words_before(offset)
        return bool(before) and place_key(before[0]) in self.words.locatives

    def is_in_banner(self, offset: int) -> bool:
        """Return whether the offset is on a short line with a year, or in a short markup value."""
        block = self._page.block_at(offset)
        is_short = block.end - block.start <= _MAX_BANNER_CHARACTERS
        return is_short and bool(block.name or _YEAR.search(self._page.text, block.start, block.end))

    def is_beside_banner(self, offset: int) -> bool:
        """Return whether the offset is on a short line, next to a shorter one that ends in a year, as a date does."""
        index = self._page.index_at(offset)
        line = self._page.blocks[index]
        neighbours = (self._page[block] for block in self._page.blocks[max(index - 1, 0) : index + 2] if block != line)
        return line.end - line.start <= _MAX_BANNER_CHARACTERS and any(map(_DATE_LINE.fullmatch, neighbours))

    def is_in_longer_name(self, name: Span) -> bool:
        """Return whether a capitalised word or an initial touches the name, as in a person's."""
        text = self._page.text
        if _INITIAL_BEFORE.search(text, max(name.start - 3, 0), name.start):
            return True
        after = _WORDS_AFTER.match(text, name.end)
        touching = self.words_before(name.start)[:1]
        if after:
            touching += after[0][1:].split()[:1]
        is_all_capitals = text[name.start : name.end].isupper()
        return any(
            word[0].isupper() and word.isupper() == is_all_capitals and not self._is_locative(word) for word in touching
        )

    def _is_locative(self, word: str) -> bool:
        return place_key(word) in self.words.locatives

    def is_also_lower_case(self, name: Span) -> bool:
        return self._page[name].lower() in self._page.words_as_written

    def cannot_be_town(self, name: Span) -> bool:
        return bool(self._scene.within(WORDS.notATown, name)) or self.is_in_organisation(name)

    def is_followed_by_capital(self, offset: int) -> bool:
        after = _WORDS_AFTER.match(self._page.text, offset)
        return after is not None and after[0][1].isupper()

    def is_in_organisation(self, name: Span) -> bool:
        """Return whether the name is part of an organisation's name."""
        after = _WORDS_AFTER.match(self._page.text, name.end)
        start, end = name.start, after.end() if after and after[0][1].isupper() else name.end
        starts, _ = self._scene.bounds(WORDS.organisation)
        last = bisect_left(starts, end) - 1
        if last < 0 or starts[last] < start - _MAX_DISTANCE - 1:
            return False
        for word in self.words_before(start)[:_MAX_WORDS_TO_ORGANISATION]:
            if not word[0].isupper() and place_key(word) not in self.words.particles:
                break
            start -= len(word) + 1
        return starts[last] >= start

    def town_ending_at(self, end: int, is_all_capitals: bool) -> Span | None:
        """Return the capitalised words that end at this offset, if they could name a town."""
        taken: list[str] = []
        for word in self.words_before(end):
            if self._is_locative(word) or (not word[0].isupper() and place_key(word) not in self.words.particles):
                break
            taken.append(word)
        while taken and not taken[-1][0].isupper():
            taken.pop()
        if not 0 < len(taken) <= _MAX_WORDS_IN_TOWN or not taken[0][0].isupper():
            return None
        if len(taken[0]) == 1 or place_key(" ".join(reversed(taken))) in self.words.never_alone:
            return None
        if not is_all_capitals and any(map(_ACRONYM.search, taken)):
            return None
        start = end - len(" ".join(taken))
        saint = _SAINT_BEFORE.search(self._page.text, max(start - len("Sta. "), 0), start)
        span = Span(saint.start() if saint else start, end)
        return None if self.cannot_be_town(span) else span


class PlaceName(NamedTuple):
    """An occurrence of a name that the gazetteer lists."""

    start: int
    end: int
    entry: GazetteerEntry
    is_abbreviation: bool = False


def find_place_names(scene: Scene, known: Gazetteer) -> dict[int, PlaceName]:
    """Return the listed names by their start, in the order of the text. The longest match wins."""
    text, folded = scene.page.text, scene.page.folded
    informal = {
        mention.start: PlaceName(mention.start, mention.end, GazetteerEntry((), (), code.value, is_prefix=False))
        for mention in scene.find(WORDS.country)
        if isinstance(code := mention.facets["value"], Literal)
    }
    known_words = place_words(scene.index)
    names = {}
    covered = 0
    for word in _CAPITALISED.finditer(text):
        start, end = word.span()
        if start < covered:
            continue
        name = _longest_name(known, scene.page, start, end) if any(known.look_up(folded[start:end])) else None
        if (regions := known.abbreviations.get(word[0])) and _AFTER_ABBREVIATION.match(text, end) and word[0].isupper():
            name = PlaceName(
                start, end, GazetteerEntry((), tuple(regions), None, is_prefix=False), is_abbreviation=True
            )
        if (other := informal.get(start)) and (name is None or other.end >= name.end):
            name = _with_city_state(name, other)
        if name and name.entry.country and _is_no_country(text, name, known_words):
            name = name._replace(entry=name.entry._replace(country=None))
        if name and not _IN_ADDRESS.match(text, name.end):
            names[start] = name
            covered = name.end
    return names


def _is_no_country(text: str, name: PlaceName, words: PlaceWords) -> bool:
    """Return whether a country's name means something else here, as the German for Iceland in "Jekyll Island"."""
    key = place_key(text[name.start : name.end])
    if key in words.common_nouns:
        return not (text.endswith((", ", "("), 0, name.start) and _AFTER_ABBREVIATION.match(text, name.end))
    return key in words.not_countries


def _with_city_state(listed: PlaceName | None, informal: PlaceName) -> PlaceName:
    """Return a country's informal name, with the city if the country is a city state."""
    towns = listed.entry.towns if listed else ()
    own = tuple(town for town in towns if town.country == informal.entry.country and town.zone)
    return informal._replace(entry=informal.entry._replace(towns=own))


def _longest_name(known: Gazetteer, page: Page, start: int, end: int) -> PlaceName | None:
    """Return the longest listed name that begins with the word from `start` to `end`."""
    key = page.folded[start:end]
    longest, may_end_here = None, True
    while True:
        entry = known.look_up(key)
        if may_end_here and (entry.towns or entry.regions or entry.country):
            longest = PlaceName(start, end, entry)
        if not entry.is_prefix or not (following := _NEXT_WORD.match(page.folded, end)):
            return longest
        key, end = f"{key} {following[1]}", following.end()
        may_end_here = " " not in following[0] or page.text[following.start(1)].isupper()
