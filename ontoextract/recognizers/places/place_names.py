"""What the words around a name say about it."""

import re
from functools import cached_property, lru_cache
from itertools import product
from typing import NamedTuple

from pyoxigraph import Literal, NamedNode

from ontoextract.common.text import Span
from ontoextract.domain.extractors.concepts import ConceptIndex
from ontoextract.page.model import Page
from ontoextract.rdf.namespaces import WORDS
from ontoextract.recognizers.locales import locales_of, shipped_languages
from ontoextract.recognizers.places.gazetteer import Entry, Gazetteer, key_of
from ontoextract.recognizers.scene import Scene

_REACH = 60
_MOST_WORDS_IN_TOWN = 4
_MOST_WORDS_TO_ORGANISATION = 4
_LONGEST_BANNER = 120
_LETTERS = r"[^\W\d_]+(?:['’-][^\W\d_]+)*"
# Matched against the text reversed, since `re` cannot search backwards.
_WORDS_BACKWARDS = re.compile(rf"(?:{_LETTERS} )*(?:{_LETTERS})?")
_WORDS_AFTER = re.compile(rf"(?:[ -]{_LETTERS}){{1,2}}")
_INITIAL_BEFORE = re.compile(r"(?<!\w)[A-Z]\. \Z")
_SAINT_BEFORE = re.compile(r"(?<!\w)St[ae]?\. \Z")
_ACRONYM = re.compile(r"[A-Z]{2}")
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")

_CAPITALISED = re.compile(r"[A-ZÀ-ÞĀ-ž](?<![\w@=]\w)[^\W\d_]*")
_NEXT_WORD = re.compile(r"(?:\.[ -]?|[ '/-])([^\W\d_]+)")
_AFTER_ABBREVIATION = re.compile(r"[.,)\n\t]| [\d(–|-]|\Z")
_IN_ADDRESS = re.compile(r"[@_]|\.[a-z]{2}")


class PlaceWords:
    def __init__(self, index: ConceptIndex) -> None:
        def keys(concept: NamedNode) -> set[str]:
            return {key_of(term) for term in index.terms(concept)}

        self.never_alone = keys(WORDS.ordinaryWord)
        self.ambiguous = keys(WORDS.ambiguousPlace)
        self.not_countries = keys(WORDS.notACountry)
        self.locatives = keys(WORDS.locative)
        self.particles = keys(WORDS.nameParticle)
        self.articles = keys(WORDS.beforeCountry)
        for locale in locales_of(shipped_languages()):
            for names, width in product((locale.months, locale.days), ("wide", "abbreviated")):
                self.never_alone.update(map(key_of, names["format"][width].values()))


place_words = lru_cache(maxsize=64)(PlaceWords)


class Surroundings:
    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._page = scene.page
        self.words = place_words(scene.index)

    def words_before(self, offset: int) -> list[str]:
        """Those that lead up to the offset with only spaces between, nearest first."""
        text = self._page.text[max(offset - _REACH, 0) : offset].removesuffix(" ")
        run = _WORDS_BACKWARDS.match(text[::-1])
        return [word[::-1] for word in run[0].split()] if run else []

    def follows_locative(self, offset: int) -> bool:
        return any(key_of(word) in self.words.locatives for word in self.words_before(offset)[:1])

    def is_in_banner(self, offset: int) -> bool:
        """Whether it shares a short line with a year, or is the value of some markup."""
        block = self._page.block_at(offset)
        is_short = block.end - block.start <= _LONGEST_BANNER
        return is_short and bool(block.name or _YEAR.search(self._page.text, block.start, block.end))

    def is_in_longer_name(self, name: Span) -> bool:
        """Whether a capitalised word or an initial touches it, as in a person's name."""
        text = self._page.text
        if _INITIAL_BEFORE.search(text, max(name.start - 3, 0), name.start):
            return True
        after = _WORDS_AFTER.match(text, name.end)
        touching = self.words_before(name.start)[:1] + (after[0][1:].split()[:1] if after else [])
        is_shouted = text[name.start : name.end].isupper()
        return any(
            word[0].isupper() and word.isupper() == is_shouted and not self._is_function_word(word) for word in touching
        )

    def _is_function_word(self, word: str) -> bool:
        return key_of(word) in self.words.locatives

    def is_also_lower_case(self, name: Span) -> bool:
        return self._page[name].lower() in self._plain_words

    @cached_property
    def _plain_words(self) -> set[str]:
        return set(self._page.text.split())

    def is_no_town(self, name: Span) -> bool:
        return bool(self._scene.within(WORDS.notATown, name)) or self.is_in_organisation(name)

    def is_followed_by_capital(self, offset: int) -> bool:
        after = _WORDS_AFTER.match(self._page.text, offset)
        return after is not None and after[0][1].isupper()

    def is_in_organisation(self, name: Span) -> bool:
        start = name.start
        for word in self.words_before(start)[:_MOST_WORDS_TO_ORGANISATION]:
            if not word[0].isupper() and key_of(word) not in self.words.particles:
                break
            start -= len(word) + 1
        after = _WORDS_AFTER.match(self._page.text, name.end)
        end = after.end() if after and after[0][1].isupper() else name.end
        return bool(self._scene.within(WORDS.organisation, Span(start, end)))

    def town_ending_at(self, end: int, is_shouted: bool) -> Span | None:
        """The capitalised words before a comma, if they could be the name of a town."""
        taken: list[str] = []
        for word in self.words_before(end):
            if self._is_function_word(word) or (not word[0].isupper() and key_of(word) not in self.words.particles):
                break
            taken.append(word)
        while taken and not taken[-1][0].isupper():
            taken.pop()
        if not 0 < len(taken) <= _MOST_WORDS_IN_TOWN or not taken[0][0].isupper():
            return None
        if len(taken[0]) == 1 or key_of(" ".join(reversed(taken))) in self.words.never_alone:
            return None
        if not is_shouted and any(map(_ACRONYM.search, taken)):
            return None
        start = end - len(" ".join(taken))
        saint = _SAINT_BEFORE.search(self._page.text, max(start - len("Sta. "), 0), start)
        span = Span(saint.start() if saint else start, end)
        return None if self.is_no_town(span) else span


class Name(NamedTuple):
    start: int
    end: int
    entry: Entry
    is_abbreviation: bool = False


def find_names(scene: Scene, known: Gazetteer) -> dict[int, Name]:
    """By where they start, in order; the longest wins."""
    text = scene.page.text
    informal = {
        mention.start: Name(mention.start, mention.end, Entry((), (), code.value, goes_on=False))
        for mention in scene.find(WORDS.country)
        if isinstance(code := mention.facets["value"], Literal)
    }
    towns_only = place_words(scene.index).not_countries
    names = {}
    covered = 0
    for word in _CAPITALISED.finditer(text):
        start, end = word.span()
        if start < covered:
            continue
        name = _longest(known, scene.page, start, end)
        if (regions := known.abbreviations.get(word[0])) and _AFTER_ABBREVIATION.match(text, end) and word[0].isupper():
            name = Name(start, end, Entry((), tuple(regions), None, goes_on=False), is_abbreviation=True)
        if (other := informal.get(start)) and (name is None or other.end >= name.end):
            name = _merged(name, other)
        if name and name.entry.country and key_of(text[start : name.end]) in towns_only:
            name = name._replace(entry=name.entry._replace(country=None))
        if name and not _IN_ADDRESS.match(text, name.end):
            names[start] = name
            covered = name.end
    return names


def _merged(listed: Name | None, informal: Name) -> Name:
    """A city state stays a city under its informal name."""
    towns = listed.entry.towns if listed else ()
    own = tuple(town for town in towns if town.country == informal.entry.country and town.zone)
    return informal._replace(entry=informal.entry._replace(towns=own))


def _longest(known: Gazetteer, page: Page, start: int, end: int) -> Name | None:
    key = page.folded[start:end]
    longest, may_end_here = None, True
    while True:
        entry = known.look_up(key)
        if may_end_here and (entry.towns or entry.regions or entry.country):
            longest = Name(start, end, entry)
        if not entry.goes_on or not (following := _NEXT_WORD.match(page.folded, end)):
            return longest
        key, end = f"{key} {following[1]}", following.end()
        may_end_here = " " not in following[0] or page.text[following.start(1)].isupper()
