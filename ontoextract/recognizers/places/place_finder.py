"""Which expressions are places, and which of its namesakes each one means."""

import re
from bisect import bisect_left
from math import log10

from pyoxigraph import NamedNode

from ontoextract.common.text import WORD, Span
from ontoextract.domain.extractors.concepts import LINGUA_FRANCA
from ontoextract.recognizers.places.gazetteer import Naming, Town, gazetteer, key_of, speaks
from ontoextract.recognizers.places.place_expressions import Expression, Expressions
from ontoextract.recognizers.places.place_names import Surroundings
from ontoextract.recognizers.scene import Arguments, Datum, Scene, Value

_WORD_AND_COMMA = re.compile(r" \w+, ")
_SMALLEST_ALONE = 100_000
_SMALLEST_WITH_SUPPORT = 4_000
_SMALLEST_IN_LONGER_NAME = 300_000
_SMALLEST_WITH_SHORT_VARIANT = 1_000_000
_SHORTEST_ALONE = 3
_LONGEST_ACRONYM = 4
_MOST_UNLISTED = 3
"""A page with more unlisted towns than this is rather listing people or firms with their countries."""
_VILLAGE, _METROPOLIS = 3, 7
"""The powers of ten between which the trait `large` grows from 0 to 1."""

# How many times its population a namesake counts.
_FAVOUR_BY_NAMING = {Naming.OWN: 1.0, Naming.VARIANT: 0.2, Naming.REMOTE: 0.01}
_FAVOUR_FOR_NAMED_COUNTRY = 4
_FAVOUR_FOR_LANGUAGE = 3


def find_places(scene: Scene, arguments: Arguments) -> list[Datum]:
    """One datum for each expression that names a place."""
    surroundings = Surroundings(scene)
    expressions = list(Expressions(scene, gazetteer(scene.languages), surroundings))
    judge = _Judge(scene, surroundings, expressions)
    places: list[Datum] = []
    for datum in filter(None, map(judge.datum_of, expressions)):
        while places and places[-1].end > datum.start:
            places.pop()
        places.append(datum)
    return places


def _is_acronym(written: str, town: Town) -> bool:
    if written.isupper():
        return len(written) <= _LONGEST_ACRONYM or town.population < _SMALLEST_ALONE
    return len(written) <= _LONGEST_ACRONYM and not written.istitle()


class _Judge:
    def __init__(self, scene: Scene, surroundings: Surroundings, expressions: list[Expression]) -> None:
        self._page = scene.page
        self._language = scene.languages[0]
        self._abbreviations = gazetteer(scene.languages).abbreviations
        self._around = surroundings
        self._countries = {expression.country for expression in expressions}
        self._areas = [expression for expression in expressions if expression.country and not expression.town]
        self._located: dict[str, tuple[Town, ...]] = {}
        self._unlisted = set()
        for expression in expressions:
            if expression.town and expression.country and not expression.candidates:
                self._unlisted.add(self._key(expression.town))
            elif expression.town and expression.country:
                self._located.setdefault(self._key(expression.town), expression.candidates)

    def _key(self, span: Span) -> str:
        return key_of(self._page[span])

    def datum_of(self, expression: Expression) -> Datum | None:
        if expression.town is None:
            return self._area(expression)
        if expression.country is None:
            return self._bare_town(expression, expression.town)
        if expression.candidates:
            town = self._likeliest(expression.candidates)
            is_common = town.population < _SMALLEST_ALONE and self._around.is_in_longer_name(expression.town)
            return self._town(expression, expression.town, town, is_common)
        is_likely = expression.is_island or (len(self._unlisted) <= _MOST_UNLISTED and not expression.needs_support)
        if is_likely or self._is_supported(expression.town):
            return self._town(expression, expression.town, None, self._around.is_also_lower_case(expression.town))
        area = WORD.search(self._page.text, expression.town.end, expression.end)
        expression.start = area.start() if area else expression.start
        expression.end -= self._page.text[expression.end - 1] == ")"
        return self._area(expression)

    def _is_supported(self, name: Span) -> bool:
        return self._around.follows_locative(name.start) or self._around.is_in_banner(name.start)

    def _area(self, expression: Expression) -> Datum | None:
        name = Span(expression.start, expression.end)
        key = self._key(name)
        is_bare_abbreviation = not expression.is_country_stated and self._page[name] in self._abbreviations
        if expression.country is None or is_bare_abbreviation or key in self._around.words.never_alone:
            return None
        facets = {"country": expression.country, "value": expression.country}
        return Datum(name.start, name.end, facets, self._traits(expression, name, key in self._around.words.ambiguous))

    def _bare_town(self, expression: Expression, name: Span) -> Datum | None:
        key, written = self._key(name), self._page[name]
        candidates = self._located.get(key) or tuple(t for t in expression.candidates if t.naming != Naming.REMOTE)
        beside_country = self._in_country_beside(name, candidates)
        is_located = key in self._located or bool(beside_country)
        candidates = beside_country or candidates
        if not candidates or len(key) < _SHORTEST_ALONE or key in self._around.words.never_alone:
            return None
        town = self._likeliest(candidates)
        if is_located:
            return self._town(expression, name, town, is_common=False)
        if town.population < _SMALLEST_WITH_SUPPORT or _is_acronym(written, town):
            return None
        if town.naming == Naming.VARIANT and not self._is_likely_variant(name, town):
            return None
        is_word = key in self._around.words.ambiguous or self._around.is_also_lower_case(name)
        is_in_body = self._around.is_in_organisation(name)
        is_in_name = not is_in_body and self._around.is_in_longer_name(name)
        is_sure = town.population >= (_SMALLEST_IN_LONGER_NAME if is_in_name else _SMALLEST_ALONE)
        if not is_sure and (is_in_name or is_word or not (is_in_body or self._is_set_off(name))):
            return None
        return self._town(expression, name, town, is_word or is_in_name)

    def _in_country_beside(self, name: Span, towns: tuple[Town, ...]) -> tuple[Town, ...]:
        """Those in a country that is named a word away, as in "Durham University, UK" and "of Norway, Tromsø"."""
        index = bisect_left(self._areas, name.start, key=lambda area: area.start)
        before, after = self._areas[max(index - 1, 0) : index], self._areas[index : index + 1]
        text = self._page.text
        countries = [area.country for area in before if text[area.end : name.start] == ", " and self._ends_line(name)]
        if self._around.is_in_organisation(name):
            countries += (area.country for area in after if _WORD_AND_COMMA.fullmatch(text, name.end, area.start))
        return tuple(town for town in towns if town.country in countries)

    def _ends_line(self, name: Span) -> bool:
        return self._page.block_at(name.start).end == name.end

    def _is_likely_variant(self, name: Span, town: Town) -> bool:
        """Among the spellings of a town in all languages are many words of the page's own."""
        is_short = name.end - name.start <= _LONGEST_ACRONYM
        is_known = town.population >= (_SMALLEST_WITH_SHORT_VARIANT if is_short else _SMALLEST_IN_LONGER_NAME)
        if is_known and not (is_short and self._language == LINGUA_FRANCA):
            return True
        return (
            self._around.follows_locative(name.start)
            or self._around.is_in_organisation(name)
            or (not is_short and self._around.is_in_banner(name.start))
        )

    def _is_set_off(self, name: Span) -> bool:
        line = self._page.block_at(name.start)
        is_field = self._page.text[max(name.start - 2, 0) : name.start] == ": " and name.end == line.end
        return is_field or self._is_supported(name) or (line.start, line.end) == (name.start, name.end)

    def _likeliest(self, towns: tuple[Town, ...]) -> Town:
        return max(towns, key=self._weight) if len(towns) > 1 else towns[0]

    def _weight(self, town: Town) -> float:
        weight = (town.population + 1) * _FAVOUR_BY_NAMING[town.naming]
        weight *= _FAVOUR_FOR_NAMED_COUNTRY if town.country in self._countries else 1
        is_at_home = self._language != LINGUA_FRANCA and speaks(town.country, self._language)
        return weight * (_FAVOUR_FOR_LANGUAGE if is_at_home else 1)

    def _town(self, expression: Expression, name: Span, town: Town | None, is_common: bool) -> Datum:
        city = self._spelling(name)
        facets: dict[str, Value] = {"city": city, "value": city}
        traits = self._traits(expression, name, is_common) | {"city": 1.0}
        if town is None:
            facets["country"] = expression.country or ""
            traits["unlisted"] = 1.0
        else:
            facets["country"] = town.country
            facets["geonames"] = NamedNode(f"https://sws.geonames.org/{town.geonames_id}/")
            size = (log10(town.population + 1) - _VILLAGE) / (_METROPOLIS - _VILLAGE)
            traits["large"] = round(min(max(size, 0.0), 1.0), 2)
        return Datum(expression.start, expression.end, facets, traits)

    def _spelling(self, name: Span) -> str:
        written = self._page[name].partition("/")[0]  # what follows a slash is a river or a second name
        if not written.isupper():
            return written
        first, *others = written.title().split(" ")
        particles = self._around.words.particles
        return " ".join([first, *(word.lower() if key_of(word) in particles else word for word in others)])

    def _traits(self, expression: Expression, name: Span, is_common: bool) -> dict[str, float]:
        holds = {
            "countryStated": expression.is_country_stated,
            "regionStated": expression.is_region_stated,
            "inOrganisation": self._around.is_in_organisation(name),
            "commonWord": is_common,
        }
        return {trait: 1.0 for trait, is_so in holds.items() if is_so}
