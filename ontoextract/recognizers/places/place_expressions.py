"""Combine place names into expressions: a town, then perhaps its region, then perhaps its country."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ontoextract.common.text import Span
from ontoextract.recognizers.places.gazetteer import (
    AdminRegion,
    Gazetteer,
    GazetteerEntry,
    NameKind,
    Town,
    has_official_language,
    is_country,
    is_part_of,
    place_key,
)
from ontoextract.recognizers.places.place_names import NameContext, PlaceName, find_place_names
from ontoextract.recognizers.scene import Scene

_POSTCODE = r"(?:[A-Z]{0,2}-?\d[\dA-Z-]{0,9}(?: \d[\dA-Z]{1,3})?)"
_SEPARATOR = re.compile(rf"\.?\)?(?:,? {_POSTCODE}(?=[, ]))?(?:,?\n| ?[,/(·•|–—-]{{1,2}} ?| )(?:[a-z]{{2,3}} )?")
_ABBREVIATION = re.compile(r"(?:[A-Z]{2,3}|[A-Z]\. ?[A-Z]\.?|[A-Z][a-z]{1,4}\.)(?!\w)")
_DISTRICT = re.compile(r"[A-ZÀ-Þ][^\W\d_]*(?:[ '’-][^\W\d_]+){0,3}(?=[,)]| [(–-])")
_BEFORE_AREA = re.compile(r"(?: ?, ?|,\n| [–-] |/| \()\Z")
_MAX_ADDRESS_LINE_CHARACTERS = 40
_MAX_ACRONYM_LETTERS = 4


@dataclass(slots=True)
class PlaceExpression:
    """A span that may name one place."""

    start: int
    end: int
    town: Span | None = None
    candidates: tuple[Town, ...] = ()
    """The listed towns that it may mean."""
    country: str | None = None
    is_country_stated: bool = False
    is_region_stated: bool = False
    is_island: bool = False
    needs_support: bool = False
    """Whether its unlisted town is written in a form that is more usual for people and firms."""
    other_countries: tuple[str, ...] = ()
    """The countries that it may lie in instead, since its area's name has several meanings."""
    is_landmark: bool = False
    """Whether it only says where another place lies."""


class _Area(NamedTuple):
    """The region or country, or both, that follow a town."""

    end: int
    regions: tuple[AdminRegion, ...] = ()
    country: str | None = None


class PlaceParser:
    """The place expressions of one page."""

    def __init__(self, scene: Scene, known: Gazetteer, context: NameContext) -> None:
        self._page = scene.page
        self._text = scene.page.text
        self._settings = scene.settings
        self._known = known
        self._context = context
        self._language = scene.languages[0]
        self._names = find_place_names(scene, known)

    def __iter__(self) -> Iterator[PlaceExpression]:
        """Yield the expressions in order. A bare town may be dropped later, so the next may overlap it."""
        covered = 0
        for name in self._names.values():
            if name.start >= covered and not self._ends_town(name):
                expression = self._located_town(name) or self._area_expression(name, covered) or self._bare_town(name)
                if expression.country:
                    if self._closes_bracket(expression):
                        expression.end += 1
                    covered = expression.end
                yield expression

    def _ends_town(self, name: PlaceName) -> bool:
        """Return whether an area's name is only a part of a town's in another country: "Little Italy, Ontario"."""
        entry = name.entry
        if not entry.country or not self._context.is_in_longer_name(Span(name.start, name.end)):
            return False
        position = self._after_separator(name.end)
        area = self._names.get(position) if position and self._text[name.end] == "," else None
        regions = area.entry.regions if area else ()
        return bool(regions) and all(region.country != entry.country for region in regions) and not entry.towns

    def _closes_bracket(self, expression: PlaceExpression) -> bool:
        written = self._text[expression.start : expression.end]
        return written.count("(") > written.count(")") and self._text[expression.end : expression.end + 1] == ")"

    def _located_town(self, name: PlaceName) -> PlaceExpression | None:
        """Return the town together with the region or country that follows it and contains it."""
        towns = name.entry.towns
        if not towns or not _SEPARATOR.match(self._text, name.end) or self._is_region_of_what_follows(name):
            return None
        if self._is_district_of_what_follows(name):
            return None
        for area in self._areas_after(name):
            fitting = tuple(town for town in towns if _lies_in(town, area))
            if not fitting and area.country and is_part_of(name.entry.country, area.country):
                fitting = tuple(town for town in towns if town.country == name.entry.country)
            if fitting and not self._ends_other_name(name, fitting):
                town = Span(name.start, name.end)
                stated = bool(area.country), bool(area.regions)
                return PlaceExpression(name.start, area.end, town, fitting, fitting[0].country, *stated)
        return None

    def _ends_other_name(self, name: PlaceName, towns: tuple[Town, ...]) -> bool:
        """Return whether the name only ends a longer one, as "Antipolis" in "Sophia Antipolis".

        "University", which is also a town, is another example.
        """
        span = Span(name.start, name.end)
        if place_key(self._page[span]) in self._context.words.never_alone:
            return self._context.is_in_longer_name(span)
        village = self._settings.village_population
        is_obscure = all(town.name_kind != NameKind.OWN or town.population < village for town in towns)
        longer = self._context.town_ending_at(name.end, is_all_capitals=False) if is_obscure else None
        return longer is not None and longer.start < name.start

    def _is_region_of_what_follows(self, name: PlaceName) -> bool:
        """Return whether the name means a region, as in "Texas, USA", and not a village."""
        if not name.entry.regions or _is_city_too(name.entry):
            return False
        after = self._country_after(name.end)
        return after is not None and any(region.country == after.country for region in name.entry.regions)

    def _is_district_of_what_follows(self, name: PlaceName) -> bool:
        """Return whether a city named like its state follows, and then that state: "Moema, São Paulo - SP"."""
        city = self._names.get(self._after_separator(name.end) or -1)
        if city is None or not _is_city_too(city.entry):
            return False
        state = self._region_at(self._after_separator(city.end) or len(self._text))
        return state is not None and not set(state.regions).isdisjoint(city.entry.regions)

    def _areas_after(self, name: PlaceName) -> Iterator[_Area]:
        """Yield the possible areas after a town, the most complete first."""
        position = self._after_separator(name.end)
        if position is None:
            return
        yield from self._areas_at(position)
        district = _DISTRICT.match(self._text, position)
        if district and self._may_skip(name, Span(*district.span())):
            onward = self._after_separator(district.end())
            if onward:
                yield from self._areas_at(onward)

    def _areas_at(self, position: int) -> Iterator[_Area]:
        region = self._region_at(position)
        if region and (country := self._country_after(region.end)):
            yield _Area(country.end, region.regions, country.country)
        if region:
            yield region
        if country := self._country_at(position):
            yield country

    def _may_skip(self, name: PlaceName, district: Span) -> bool:
        """Return whether the words between a town and its country are a district or an island.

        Otherwise they are the town that is meant.
        """
        if self._text[name.end : district.start].strip(" ") not in (",", "(", "-", "–"):
            return False
        span = Span(name.start, name.end)
        if name.entry.country or self._page[district].isupper() != self._page[span].isupper():
            return False
        if _population(name.entry) < self._settings.city_population and self._context.is_in_longer_name(span):
            return False
        if self._context.cannot_be_town(district):
            return False
        other = self._names.get(district.start)
        if other is None or other.end != district.end or other.entry.regions:
            return not self._has_listed_town(district)
        if other.entry.country or self._context.is_in_organisation(span):
            return False
        regions = {(town.country, town.region) for town in other.entry.towns}
        is_near = any((town.country, town.region) in regions for town in name.entry.towns)
        is_smaller = _population(other.entry) * self._settings.district_ratio < _population(name.entry)
        return is_smaller or (is_near and not self._context.is_in_longer_name(span))

    def _has_listed_town(self, district: Span) -> bool:
        inside = (self._names.get(offset) for offset in range(district.start + 1, district.end))
        city = self._settings.city_population
        return any(name and name.end == district.end and _population(name.entry) > city for name in inside)

    def _after_separator(self, offset: int) -> int | None:
        separator = _SEPARATOR.match(self._text, offset)
        if separator is None:
            return None
        if separator[0].rstrip()[-1:].islower() and separator[0].split()[-1] not in self._context.words.articles:
            return None
        if "\n" in separator[0]:
            line = self._page.block_at(separator.end())
            if line.end - line.start > _MAX_ADDRESS_LINE_CHARACTERS and "," not in separator[0]:
                return None
        return separator.end()

    def _region_at(self, position: int) -> _Area | None:
        name = self._names.get(position)
        if name and name.entry.regions:
            return _Area(name.end, name.entry.regions)
        short = _ABBREVIATION.match(self._text, position)
        regions = short and self._known.abbreviations.get(short[0].replace(".", "").replace(" ", ""))
        return _Area(short.end(), tuple(regions)) if short and regions else None

    def _country_at(self, position: int) -> _Area | None:
        name = self._names.get(position)
        if name and name.entry.country:
            return _Area(name.end, country=name.entry.country)
        code = _ABBREVIATION.match(self._text, position)
        follows_punctuation = self._text[max(position - 2, 0) : position].strip()[-1:] in (",", "(")
        return _Area(code.end(), country=code[0]) if code and follows_punctuation and is_country(code[0]) else None

    def _country_after(self, offset: int) -> _Area | None:
        position = self._after_separator(offset)
        return None if position is None else self._country_at(position)

    def _area_expression(self, name: PlaceName, covered: int) -> PlaceExpression | None:
        """Return a country, or a region with or without its country, and any unlisted town before it."""
        expression = self._region_expression(name) or _country_expression(name)
        if expression and expression.town is None:
            self._add_unlisted_town(expression, name, covered)
        if expression is None or expression.town:
            return expression
        if any(region.is_island for region in name.entry.regions):
            expression.town, expression.is_island = Span(name.start, name.end), True
        return None if name.is_abbreviation else expression

    def _region_expression(self, name: PlaceName) -> PlaceExpression | None:
        countries = [region.country for region in name.entry.regions]
        after = self._country_after(name.end) if countries else None
        if after and after.country in countries:
            return PlaceExpression(
                name.start, after.end, country=after.country, is_country_stated=True, is_region_stated=True
            )
        if name.is_abbreviation:
            countries = [country for country in countries if has_official_language(country, self._language)]
        if not countries or name.entry.country or _is_city_too(name.entry):
            return None
        needs_support = name.is_abbreviation
        return PlaceExpression(
            name.start,
            name.end,
            country=countries[0],
            is_region_stated=True,
            needs_support=needs_support,
            other_countries=tuple(countries[1:]),
        )

    def _add_unlisted_town(self, expression: PlaceExpression, name: PlaceName, covered: int) -> None:
        separator = _BEFORE_AREA.search(self._text, max(expression.start - 3, 0), expression.start)
        if separator is None or (separator[0] == "/" and not expression.needs_support):
            return
        area = Span(name.start, name.end)
        is_in_longer_name = expression.end == area.end and self._context.is_followed_by_capital(area.end)
        if is_in_longer_name and (name.entry.regions or self._context.is_in_organisation(area)):
            return
        is_all_capitals = (
            self._page[area].isupper() and len(place_key(self._page[area]).split()[0]) > _MAX_ACRONYM_LETTERS
        )
        town = self._context.town_ending_at(separator.start(), is_all_capitals)
        if town is None or town.start < covered:
            return
        listed = self._names.get(town.start)
        if not listed or listed.end != town.end or _population(listed.entry) < self._settings.well_known_population:
            expression.start, expression.town = town.start, town
            expression.needs_support |= "(" in separator[0]

    @staticmethod
    def _bare_town(name: PlaceName) -> PlaceExpression:
        return PlaceExpression(name.start, name.end, Span(name.start, name.end), name.entry.towns)


def _country_expression(name: PlaceName) -> PlaceExpression | None:
    country = name.entry.country
    if country is None:
        return None
    city_state = tuple(
        town for town in name.entry.towns if town.country == country and town.name_kind == NameKind.OWN and town.zone
    )
    town = Span(name.start, name.end) if city_state else None
    others = tuple(region.country for region in name.entry.regions if region.country != country)
    return PlaceExpression(
        name.start, name.end, town, city_state, country, is_country_stated=True, other_countries=others
    )


def _lies_in(town: Town, area: _Area) -> bool:
    is_in_region = not area.regions or any(region.contains(town) for region in area.regions)
    return is_in_region and area.country in (None, town.country)


def _population(entry: GazetteerEntry) -> int:
    return max((town.population for town in entry.towns), default=0)


def _is_city_too(entry: GazetteerEntry) -> bool:
    """Return whether a region shares its name with a large city in the same country."""
    countries = {region.country for region in entry.regions}
    return any(town.zone and town.country in countries and town.name_kind != NameKind.UNRELATED for town in entry.towns)
