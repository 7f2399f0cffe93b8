"""The capitalised stretches of a page that the gazetteer knows."""

import re
from typing import NamedTuple

from pyoxigraph import Literal

from ontoextract.recognizers.places.gazetteer import Entry, Gazetteer
from ontoextract.recognizers.scene import Scene
from ontoextract.vocabulary import WORDS

_CAPITALISED = re.compile(r"[A-ZÀ-ÞĀ-ž](?<![\w@=]\w)[^\W\d_]*")
_NEXT_WORD = re.compile(r"(?:\. ?|[ '-])([^\W\d_]+)")
_IN_ADDRESS = re.compile(r"[@_]|\.[a-z]{2}")


class Name(NamedTuple):
    start: int
    end: int
    entry: Entry


def find_names(scene: Scene, known: Gazetteer) -> dict[int, Name]:
    """By where they start, in order; the longest wins."""
    text, folded = scene.page.text, scene.page.folded
    informal = {
        mention.start: Name(mention.start, mention.end, Entry((), (), code.value, goes_on=False))
        for mention in scene.find(WORDS.country)
        if isinstance(code := mention.facets["value"], Literal)
    }
    names = {}
    covered = 0
    for word in _CAPITALISED.finditer(text):
        start, end = word.span()
        if start < covered:
            continue
        name = _longest(known, folded, start, end)
        if (other := informal.get(start)) and (name is None or other.end >= name.end):
            name = _merged(name, other)
        if name and not _IN_ADDRESS.match(text, name.end):
            names[start] = name
            covered = name.end
    return names


def _merged(listed: Name | None, informal: Name) -> Name:
    """A city state stays a city under its informal name."""
    towns = listed.entry.towns if listed else ()
    own = tuple(town for town in towns if town.country == informal.entry.country and town.zone)
    return informal._replace(entry=informal.entry._replace(towns=own))


def _longest(known: Gazetteer, folded: str, start: int, end: int) -> Name | None:
    key = folded[start:end]
    longest = None
    while True:
        entry = known.look_up(key)
        if entry.towns or entry.regions or entry.country:
            longest = Name(start, end, entry)
        if not entry.goes_on or not (following := _NEXT_WORD.match(folded, end)):
            return longest
        key, end = f"{key} {following[1]}", following.end()
