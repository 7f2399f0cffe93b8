"""The gazetteer: the known towns, regions and countries, by their folded names."""

import gzip
import os
import re
from bisect import bisect_left
from collections import defaultdict
from enum import StrEnum
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from babel.core import get_global

from ontoextract.common.disk_cache import cached, code_digest
from ontoextract.common.text import words
from ontoextract.recognizers.locales import names_in, shipped_languages

TOWNS_FILE = Path(__file__).with_name("towns.tsv.gz")
REGIONS_FILE = Path(__file__).with_name("regions.tsv")
_NOT_ISO_COUNTRIES = ("AC", "CP", "CQ", "DG", "EA", "IC", "TA", "ZZ")
_SOVEREIGN_OF_CITY = {"HK": "CN", "MO": "CN"}
_ISLAND = "island"
_OFFICIAL = ("official", "de_facto_official")
_BLOCK_OF_ROWS = re.compile(rb".{1,1024}[^\n]*\n?", re.DOTALL)
_GZIP_TRAILER_BYTES = 8
"""They hold the checksum and the size of the content."""
_CODE = code_digest("recognizers/places/gazetteer.py")


class NameKind(StrEnum):
    """How a name relates to its town. The values are the codes in the towns file."""

    OWN = "o"
    VARIANT = "v"
    """Another spelling, or the name in another language."""
    UNRELATED = "r"
    """A nickname or a former name that does not resemble the town's own."""


class Town(NamedTuple):
    """One town under one of its names."""

    name_kind: NameKind
    geonames_id: int
    country: str
    region: str
    population: int
    zone: str
    """The IANA time zone for a large city, and else empty."""


class AdminRegion(NamedTuple):
    """A state, province or island."""

    country: str
    code: str
    """GeoNames' first-level code."""

    @property
    def is_island(self) -> bool:
        """Whether it is an island, which people name as a location just as they name a town."""
        return self.code == _ISLAND

    def contains(self, town: Town) -> bool:
        return town.country == self.country and (self.is_island or town.region == self.code)


class GazetteerEntry(NamedTuple):
    """All the places that one name can mean."""

    towns: tuple[Town, ...]
    regions: tuple[AdminRegion, ...]
    country: str | None
    is_prefix: bool
    """Whether any longer name begins with this one."""


@lru_cache(maxsize=50_000)
def place_key(name: str) -> str:
    """Return the form in which a name is looked up: its folded words, joined by spaces."""
    return " ".join(words(name))


class Gazetteer:
    """Looks up places by key, with the names of countries in the given languages."""

    def __init__(self, languages: frozenset[str]) -> None:
        self._countries = {
            place_key(name): code
            for locale in names_in(sorted(languages))
            for code, name in locale.territories.items()
            if is_country(code)
        }
        self._regions_by_name, self.abbreviations = _load_regions()
        names = [key.split() for key in (*self._countries, *self._regions_by_name)]
        self._prefixes = {" ".join(name[:length]) for name in names for length in range(1, len(name))}
        self.look_up = lru_cache(maxsize=100_000)(self._look_up)

    def _look_up(self, key: str) -> GazetteerEntry:
        encoded = key.encode(errors="replace")
        rows = _rows_around(encoded)
        # A tab sorts before a space, so the rows for a name are followed by those that begin with it.
        start, end = bisect_left(rows, encoded + b"\t"), bisect_left(rows, encoded + b" ")
        is_prefix = key in self._prefixes or (end < len(rows) and rows[end].startswith(encoded + b" "))
        towns = tuple(map(_parse_town, rows[start:end]))
        return GazetteerEntry(towns, tuple(self._regions_by_name.get(key, ())), self._countries.get(key), is_prefix)


@lru_cache(maxsize=32)
def gazetteer(languages: tuple[str, ...]) -> Gazetteer:
    """Return the shared gazetteer that names countries in these languages and in all the shipped ones."""
    return _gazetteer(frozenset((*languages, *shipped_languages())))


_gazetteer = lru_cache(maxsize=8)(Gazetteer)


def is_country(code: str) -> bool:
    """Return whether the code is that of an ISO 3166 country.

    Babel's territories also include continents and unions, but it lists no languages for those.
    """
    return code in get_global("territory_languages") and code not in _NOT_ISO_COUNTRIES


def is_part_of(territory: str | None, country: str) -> bool:
    """Return whether a city with a country code of its own may also be written with this country."""
    return _SOVEREIGN_OF_CITY.get(territory or "") == country


def has_official_language(country: str, language: str) -> bool:
    """Return whether the language is official in the country."""
    usage = get_global("territory_languages").get(country, {}).get(language, {})
    return usage.get("official_status") in _OFFICIAL


def _parse_town(row: bytes) -> Town:
    _, name_kind, geonames_id, country, region, thousands, zone = row.decode().split("\t")
    return Town(NameKind(name_kind), int(geonames_id), country, region, int(thousands) * 1000, zone)


def _rows_around(name: bytes) -> list[bytes]:
    """Return a run of the towns file's rows that holds those for the name, and the row after them."""
    blocks = _town_blocks()
    first, last = max(bisect_left(blocks, name + b"\t") - 1, 0), bisect_left(blocks, name + b" ")
    return b"".join(blocks[first : last + 1]).splitlines()


@cache
def _town_blocks() -> list[bytes]:
    """Return the sorted rows of the towns file, in blocks. A block is split only when a name in it is looked up."""
    with TOWNS_FILE.open("rb") as file:
        file.seek(-_GZIP_TRAILER_BYTES, os.SEEK_END)
        trailer = file.read()
    return cached("towns", (_CODE, trailer), lambda: _BLOCK_OF_ROWS.findall(gzip.decompress(TOWNS_FILE.read_bytes())))


@cache
def _load_regions() -> tuple[dict[str, list[AdminRegion]], dict[str, list[AdminRegion]]]:
    """Return the regions by name and by abbreviation."""
    by_name, by_abbreviation = defaultdict(list), defaultdict(list)
    for line in REGIONS_FILE.read_text(encoding="utf-8").splitlines():
        if not line.startswith("#"):
            country, code, abbreviations, names = line.split("\t")
            for name in names.split(", "):
                by_name[place_key(name)].append(AdminRegion(country, code))
            for abbreviation in abbreviations.split():
                by_abbreviation[abbreviation].append(AdminRegion(country, code))
    return dict(by_name), dict(by_abbreviation)


def zone_of(entry: GazetteerEntry) -> str | None:
    """Return the IANA time zone of a country that has only one, or of a large city."""
    if entry.country:
        zones: list[str] = get_global("territory_zones").get(entry.country, [])
        return zones[0] if len(zones) == 1 else None
    cities = [town for town in entry.towns if town.zone and town.name_kind != NameKind.UNRELATED]
    return max(cities, key=lambda town: town.population).zone if cities else None
