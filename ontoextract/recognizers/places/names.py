"""The capitalised stretches of a page that the gazetteer knows."""

import re
from typing import NamedTuple

from pyoxigraph import Literal

from ontoextract.page.model import Page
from ontoextract.rdf.namespaces import WORDS
from ontoextract.recognizers.places.gazetteer import Entry, Gazetteer, key_of
from ontoextract.recognizers.places.surroundings import place_words
from ontoextract.recognizers.scene import Scene

_CAPITALISED = re.compile(r"[A-ZÀ-ÞĀ-ž](?<![\w@=]\w)[^\W\d_]*")
_NEXT_WORD = re.compile(r"(?:\.[ -]?|[ '/-])([^\W\d_]+)")
_AFTER_ABBREVIATION = re.compile(r"[.,)\n\t]| [\d(–|-]|\Z")
_IN_ADDRESS = re.compile(r"[@_]|\.[a-z]{2}")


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
