"""The towns, regions and countries that we know, by their folded names."""

import gzip
from bisect import bisect_left
from collections import defaultdict
from enum import StrEnum
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from babel.core import get_global

from ontoextract.common.text import words
from ontoextract.recognizers.locales import locales_of, shipped_languages

TOWNS_FILE = Path(__file__).with_name("towns.tsv.gz")
REGIONS_FILE = Path(__file__).with_name("regions.tsv")
_NOT_ISO_COUNTRIES = ("AC", "CP", "CQ", "DG", "EA", "IC", "TA", "ZZ")
_SOVEREIGN_OF_CITY = {"HK": "CN", "MO": "CN"}
_ISLAND = "island"
_OFFICIAL = ("official", "de_facto_official")


class Naming(StrEnum):
    OWN = "o"
    VARIANT = "v"
    """Another spelling, or the name in another language."""
    REMOTE = "r"
    """A nickname or a former name, which bears no likeness to the town's own."""


class Town(NamedTuple):
    naming: Naming
    geonames_id: int
    country: str
    region: str
    population: int
    zone: str
    """Only for large cities."""


class Region(NamedTuple):
    country: str
    code: str
    """GeoNames' first-level code."""

    @property
    def is_island(self) -> bool:
        """Events are announced as held on an island as they are in a town."""
        return self.code == _ISLAND

    def holds(self, town: Town) -> bool:
        return town.country == self.country and (self.is_island or town.region == self.code)


class Entry(NamedTuple):
    """All that one name stands for."""

    towns: tuple[Town, ...]
    regions: tuple[Region, ...]
    country: str | None
    goes_on: bool
    """Longer names begin with it."""


@lru_cache(maxsize=50_000)
def key_of(name: str) -> str:
    return " ".join(words(name))


class Gazetteer:
    def __init__(self, languages: frozenset[str]) -> None:
        self._countries = {
            key_of(name): code
            for locale in locales_of(sorted(languages))
            for code, name in locale.territories.items()
            if is_country(code)
        }
        self._regions, self.abbreviations = _regions()
        names = [key.split() for key in (*self._countries, *self._regions)]
        self._beginnings = {" ".join(name[:length]) for name in names for length in range(1, len(name))}
        self.look_up = lru_cache(maxsize=100_000)(self._look_up)

    def _look_up(self, key: str) -> Entry:
        rows, encoded = _town_rows(), key.encode(errors="replace")
        # A tab sorts before a space, so the rows for a name are followed by those that begin with it.
        start, end = bisect_left(rows, encoded + b"\t"), bisect_left(rows, encoded + b" ")
        goes_on = key in self._beginnings or (end < len(rows) and rows[end].startswith(encoded + b" "))
        towns = tuple(map(_town, rows[start:end]))
        return Entry(towns, tuple(self._regions.get(key, ())), self._countries.get(key), goes_on)


@lru_cache(maxsize=32)
def gazetteer(languages: tuple[str, ...]) -> Gazetteer:
    """Knows the names of countries in these languages and in all the shipped ones."""
    return _gazetteer(frozenset((*languages, *shipped_languages())))


_gazetteer = lru_cache(maxsize=8)(Gazetteer)


def is_country(code: str) -> bool:
    """Babel's territories also include continents and unions, which have no language of their own."""
    return code in get_global("territory_languages") and code not in _NOT_ISO_COUNTRIES


def is_part_of(territory: str | None, country: str) -> bool:
    """Whether a city that has a country code of its own may be written with this country."""
    return _SOVEREIGN_OF_CITY.get(territory or "") == country


def speaks(country: str, language: str) -> bool:
    usage = get_global("territory_languages").get(country, {}).get(language, {})
    return usage.get("official_status") in _OFFICIAL


def _town(row: bytes) -> Town:
    _, naming, geonames_id, country, region, thousands, zone = row.decode().split("\t")
    return Town(Naming(naming), int(geonames_id), country, region, int(thousands) * 1000, zone)


@cache
def _town_rows() -> list[bytes]:
    """Sorted, and parsed only when they are looked up."""
    return gzip.decompress(TOWNS_FILE.read_bytes()).split(b"\n")


@cache
def _regions() -> tuple[dict[str, list[Region]], dict[str, list[Region]]]:
    """By name, and by abbreviation."""
    by_name, by_abbreviation = defaultdict(list), defaultdict(list)
    for line in REGIONS_FILE.read_text(encoding="utf-8").splitlines():
        if not line.startswith("#"):
            country, code, abbreviations, names = line.split("\t")
            for name in names.split(", "):
                by_name[key_of(name)].append(Region(country, code))
            for abbreviation in abbreviations.split():
                by_abbreviation[abbreviation].append(Region(country, code))
    return dict(by_name), dict(by_abbreviation)


def zone_of(entry: Entry) -> str | None:
    """The name in the IANA database for a country that has one zone, or for a large city."""
    if entry.country:
        zones: list[str] = get_global("territory_zones").get(entry.country, [])
        return zones[0] if len(zones) == 1 else None
    cities = [town for town in entry.towns if town.zone and town.naming != Naming.REMOTE]
    return max(cities, key=lambda town: town.population).zone if cities else None
