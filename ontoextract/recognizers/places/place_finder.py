"""Decide which expressions really name places, and which of several towns with the same name each one means."""

import re
from bisect import bisect_left
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from math import log10

from pyoxigraph import NamedNode

from ontoextract.common.text import WORD, Span
from ontoextract.domain.extractors.concepts import LINGUA_FRANCA
from ontoextract.rdf.namespaces import WORDS
from ontoextract.recognizers.places.gazetteer import NameKind, Town, gazetteer, has_official_language, place_key
from ontoextract.recognizers.places.landmark_towns import join_landmarks
from ontoextract.recognizers.places.place_details import geonames_iri
from ontoextract.recognizers.places.place_expressions import PlaceExpression, PlaceParser
from ontoextract.recognizers.places.place_names import NameContext
from ontoextract.recognizers.scene import Arguments, Datum, Scene, Value
from ontoextract.recognizers.signatures import Signature

_WORD_AND_COMMA = re.compile(r" \w+, ")
_ENDS_IN_INITIAL = re.compile(r"\.[A-Z]\Z")
_MIN_LETTERS_ALONE = 3
_MAX_ACRONYM_LETTERS = 4

_AMBIGUOUS = "ambiguous-place"


@Signature(
    "Towns, regions and countries. The value is the town, or else the country's code.",
    facets={
        "city": "The town as the page spells it, but not in all capitals. A well-known island counts as a town.",
        "country": "The ISO 3166-1 alpha-2 code, also from a town or region alone.",
        "geonames": "The town's IRI, where it is listed.",
    },
    traits={
        "city": "A town is written.",
        "regionStated": "A region is written.",
        "countryStated": "A country is written.",
        "large": "0 at a thousand inhabitants and 1 at ten million, on a logarithmic scale.",
        "unlisted": "It is an unknown name before a region or country, which may be a person's or a firm's.",
        "inOrganisation": "It is part of an organisation's name: `University of Glasgow`.",
        "commonWord": "It is also an ordinary word, or part of a longer name.",
        "landmark": "It only says where another place lies: `Frascati, Italy (near Rome)`.",
    },
)
def find_places(scene: Scene, arguments: Arguments) -> list[Datum]:
    context = NameContext(scene)
    expressions = join_landmarks(scene, context, list(PlaceParser(scene, gazetteer(scene.languages), context)))
    resolver = _PlaceResolver(scene, context, expressions)
    places: list[Datum] = []
    for datum in filter(None, map(resolver.datum_of, expressions)):
        while places and places[-1].end > datum.start:
            places.pop()
        places.append(datum)
    return _with_doubts_about_alternatives(scene, places)


def _with_doubts_about_alternatives(scene: Scene, places: list[Datum]) -> list[Datum]:
    """Mark the towns on both sides of an "or" as doubtful."""
    doubts: dict[int, str] = {}
    for first, second in pairwise(places):
        links = scene.within(WORDS.alternative, Span(first.end, second.start))
        is_choice = links and scene.page.text[first.end : second.start].strip(" ,") == scene.page[links[0]]
        if is_choice and "city" in first.facets and "city" in second.facets and first.text != second.text:
            written = scene.page.text[first.start : second.end]
            doubts[first.start] = doubts[second.start] = f'"{written}" names two places, and the page chooses neither'
    return [
        replace(place, doubt=doubts[place.start], warning_kind=_AMBIGUOUS) if place.start in doubts else place
        for place in places
    ]


class _PlaceResolver:
    """Turns the expressions of one page into data, using the places that the rest of the page names."""

    def __init__(self, scene: Scene, context: NameContext, expressions: list[PlaceExpression]) -> None:
        self._page = scene.page
        self._settings = scene.settings
        self._language = scene.languages[0]
        self._abbreviations = gazetteer(scene.languages).abbreviations
        self._context = context
        self._countries = {expression.country for expression in expressions}
        self._expressions = expressions
        self._areas = [expression for expression in expressions if expression.country and not expression.town]
        self._located: dict[str, tuple[Town, ...]] = {}
        self._unlisted = set()
        for expression in expressions:
            if expression.town and expression.country and not expression.candidates:
                self._unlisted.add(self._key(expression.town))
            elif expression.town and expression.country:
                self._located.setdefault(self._key(expression.town), expression.candidates)

    def _key(self, span: Span) -> str:
        return place_key(self._page[span])

    def datum_of(self, expression: PlaceExpression) -> Datum | None:
        """Return the expression's datum, or None if it is unlikely to name a place."""
        remark = self._settle_country(expression) if expression.other_countries else None
        datum = self._datum(expression)
        return replace(datum, remark=remark, warning_kind=_AMBIGUOUS) if datum and remark else datum

    def _settle_country(self, expression: PlaceExpression) -> str | None:
        """Choose among the countries that an area such as "Georgia" may mean. Return a remark if that is a guess."""
        options = [expression.country or "", *expression.other_countries]
        named = [country for country in options if country in self._sure_countries]
        likely = named or options
        if expression.town and len(likely) > 1:
            likely = [country for country in likely if has_official_language(country, self._language)] or likely
        if expression.is_country_stated and likely[0] != expression.country:
            expression.is_country_stated, expression.is_region_stated = False, True
        expression.country = likely[0]
        if len(named) == 1:
            return None
        return f"may be in {' or '.join(options)}, and the page does not tell which: {likely[0]} was taken"

    @cached_property
    def _sure_countries(self) -> set[str]:
        """The countries of the page's other places, including its large towns that stand alone."""
        countries = {other.country for other in self._expressions if other.country and not other.other_countries}
        bare = (self._most_likely(other.candidates) for other in self._expressions if other.candidates)
        return countries | {town.country for town in bare if town.population >= self._settings.min_population_alone}

    def _datum(self, expression: PlaceExpression) -> Datum | None:
        if expression.town is None:
            return self._area_datum(expression)
        if expression.country is None:
            return self._bare_town_datum(expression, expression.town)
        if expression.candidates:
            town = self._most_likely(expression.candidates)
            is_small = town.population < self._settings.min_population_alone
            is_common = is_small and self._context.is_in_longer_name(expression.town)
            return self._town_datum(expression, expression.town, town, is_common)
        is_one_of_few = len(self._unlisted) <= self._settings.max_unlisted_towns
        is_likely = expression.is_island or (is_one_of_few and not expression.needs_support)
        if is_likely or self._is_supported(expression.town):
            return self._town_datum(
                expression, expression.town, None, self._context.is_also_lower_case(expression.town)
            )
        area = WORD.search(self._page.text, expression.town.end, expression.end)
        if area:
            expression.start = area.start()
        if self._page.text[expression.end - 1] == ")":
            expression.end -= 1
        return self._area_datum(expression)

    def _is_supported(self, name: Span) -> bool:
        return self._context.follows_locative(name.start) or self._context.is_in_banner(name.start)

    def _area_datum(self, expression: PlaceExpression) -> Datum | None:
        name = Span(expression.start, expression.end)
        key = self._key(name)
        is_bare_abbreviation = not expression.is_country_stated and self._page[name] in self._abbreviations
        if expression.country is None or is_bare_abbreviation or key in self._context.words.never_alone:
            return None
        facets = {"country": expression.country, "value": expression.country}
        return Datum(name.start, name.end, facets, self._traits(expression, name, key in self._context.words.ambiguous))

    def _bare_town_datum(self, expression: PlaceExpression, name: Span) -> Datum | None:
        key, written, settings = self._key(name), self._page[name], self._settings
        candidates = self._located.get(key) or tuple(
            town for town in expression.candidates if town.name_kind != NameKind.UNRELATED
        )
        if not candidates or len(key) < _MIN_LETTERS_ALONE or key in self._context.words.never_alone:
            return None
        beside_country = self._in_country_beside(name, candidates)
        town = self._most_likely(beside_country or candidates)
        if beside_country or key in self._located:
            return self._town_datum(expression, name, town, is_common=False)
        if town.population < settings.min_population_with_support or self._is_acronym(written, town):
            return None
        if town.name_kind == NameKind.VARIANT and not self._is_likely_variant(name, town):
            return None
        is_word = key in self._context.words.ambiguous or self._context.is_also_lower_case(name)
        is_in_organisation = self._context.is_in_organisation(name)
        is_in_name = not is_in_organisation and self._context.is_in_longer_name(name)
        if is_in_name and town.population >= settings.min_population_alone and self._ends_line(name):
            is_in_name = not self._context.is_beside_banner(name.start)  # a building, and then its town
        min_population = settings.min_population_in_longer_name if is_in_name else settings.min_population_alone
        is_sure = town.population >= min_population
        if not is_sure and (is_in_name or is_word or not (is_in_organisation or self._stands_out(name))):
            return None
        return self._town_datum(expression, name, town, is_word or is_in_name)

    def _is_acronym(self, written: str, town: Town) -> bool:
        if written.isupper():
            return len(written) <= _MAX_ACRONYM_LETTERS or town.population < self._settings.min_population_alone
        return len(written) <= _MAX_ACRONYM_LETTERS and not written.istitle()

    def _in_country_beside(self, name: Span, towns: tuple[Town, ...]) -> tuple[Town, ...]:
        """Return the towns in a country named close by: "Durham University, UK", "of Norway, Tromsø"."""
        index = bisect_left(self._areas, name.start, key=lambda area: area.start)
        before, after = self._areas[max(index - 1, 0) : index], self._areas[index : index + 1]
        text = self._page.text
        countries = [area.country for area in before if text[area.end : name.start] == ", " and self._ends_line(name)]
        following = [area.country for area in after if _WORD_AND_COMMA.fullmatch(text, name.end, area.start)]
        if following and self._context.is_in_organisation(name):
            countries += following
        return tuple(town for town in towns if town.country in countries) if countries else ()

    def _ends_line(self, name: Span) -> bool:
        return self._page.block_at(name.start).end == name.end

    def _is_likely_variant(self, name: Span, town: Town) -> bool:
        """Return whether an alternative name means the town. Many such names are ordinary words too."""
        is_short = name.end - name.start <= _MAX_ACRONYM_LETTERS
        settings = self._settings
        min_population = settings.min_population_for_short_variant if is_short else settings.min_population_for_variant
        is_known = town.population >= min_population
        if is_known and not (is_short and self._language == LINGUA_FRANCA):
            return True
        return (
            self._context.follows_locative(name.start)
            or self._context.is_in_organisation(name)
            or (not is_short and self._context.is_in_banner(name.start))
        )

    def _stands_out(self, name: Span) -> bool:
        """Return whether the name is a line or a field of its own, or has a supporting context."""
        line = self._page.block_at(name.start)
        is_field = self._page.text[max(name.start - 2, 0) : name.start] == ": " and name.end == line.end
        if self._page.text[max(name.start - 2, 0) : name.start] == ", " and self._context.is_beside_banner(name.start):
            return True
        return is_field or self._is_supported(name) or (line.start, line.end) == (name.start, name.end)

    def _most_likely(self, towns: tuple[Town, ...]) -> Town:
        return max(towns, key=self._weight) if len(towns) > 1 else towns[0]

    def _weight(self, town: Town) -> float:
        weight: float = town.population + 1
        if town.name_kind == NameKind.VARIANT:
            weight *= self._settings.variant_name_factor
        elif town.name_kind == NameKind.UNRELATED:
            weight *= self._settings.unrelated_name_factor
        if town.country in self._countries:
            weight *= self._settings.named_country_factor
        if self._language != LINGUA_FRANCA and has_official_language(town.country, self._language):
            weight *= self._settings.page_language_factor
        return weight

    def _town_datum(self, expression: PlaceExpression, name: Span, town: Town | None, is_common: bool) -> Datum:
        city = self._spelling(name)
        facets: dict[str, Value] = {"city": city, "value": city}
        traits = self._traits(expression, name, is_common) | {"city": 1.0}
        if town is None:
            facets["country"] = expression.country or ""
            traits["unlisted"] = 1.0
        else:
            facets["country"] = town.country
            facets["geonames"] = NamedNode(geonames_iri(town.geonames_id))
            small, large = log10(self._settings.small_population), log10(self._settings.large_population)
            size = (log10(town.population + 1) - small) / (large - small)
            traits["large"] = round(min(max(size, 0.0), 1.0), 2)
        return Datum(expression.start, expression.end, facets, traits)

    def _spelling(self, name: Span) -> str:
        """Return the town's name as written, but in title case if it is all capitals."""
        written = self._page[name].partition("/")[0]  # what follows a slash is a river or a second name
        if _ENDS_IN_INITIAL.search(written):
            written += "."
        if not written.isupper():
            return written
        first, *others = written.title().split(" ")
        particles = self._context.words.particles
        return " ".join([first, *(word.lower() if place_key(word) in particles else word for word in others)])

    def _traits(self, expression: PlaceExpression, name: Span, is_common: bool) -> dict[str, float]:
        traits = {
            "countryStated": expression.is_country_stated,
            "regionStated": expression.is_region_stated,
            "inOrganisation": self._context.is_in_organisation(name),
            "commonWord": is_common,
            "landmark": expression.is_landmark,
        }
        return {trait: 1.0 for trait, holds in traits.items() if holds}
