"""The names, coordinates and GeoNames IRIs of the gazetteer's towns and countries."""

import gzip
import re
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from ontoextract.recognizers.places.gazetteer import NameKind, Town, gazetteer, is_part_of, place_key

POSITIONS_FILE = Path(__file__).with_name("positions.tsv.gz")
COUNTRIES_FILE = Path(__file__).with_name("countries.tsv")
_GEONAMES_IRI = re.compile(r"https://sws\.geonames\.org/(\d+)/")


class TownDetails(NamedTuple):
    name: str
    latitude: str
    """In decimal degrees of WGS 84, as is the longitude."""
    longitude: str


class CountryDetails(NamedTuple):
    name: str
    iri: str


def geonames_iri(geonames_id: int | str) -> str:
    return f"https://sws.geonames.org/{geonames_id}/"


def towns_named(name: str, country: str | None = None) -> list[Town]:
    """Return the towns that a name can mean, largest first. Nicknames and former names count only if no other does."""
    towns = [
        town
        for town in gazetteer(()).look_up(place_key(name)).towns
        if not country or town.country == country or is_part_of(town.country, country)
    ]
    towns = [town for town in towns if town.name_kind != NameKind.UNRELATED] or towns
    return sorted(towns, key=lambda town: (-town.population, town.geonames_id))


@lru_cache(maxsize=10_000)
def town_details(iri: str) -> TownDetails | None:
    """Return what the gazetteer has on the town with this GeoNames IRI."""
    match = _GEONAMES_IRI.fullmatch(iri)
    rows = _position_rows()
    start = rows.find(f"\n{match[1]}\t".encode()) if match else -1
    if start < 0:
        return None
    _, name, latitude, longitude = rows[start + 1 : rows.index(b"\n", start + 1)].decode().split("\t")
    return TownDetails(name, latitude, longitude)


@cache
def countries() -> dict[str, CountryDetails]:
    """Return the countries by their ISO codes."""
    rows = (line.split("\t") for line in COUNTRIES_FILE.read_text(encoding="utf-8").splitlines())
    return {code: CountryDetails(name, geonames_iri(geonames_id)) for code, geonames_id, name in rows}


@cache
def _position_rows() -> bytes:
    """Return the positions file, in which every row has a line break on both sides."""
    return gzip.decompress(POSITIONS_FILE.read_bytes())
