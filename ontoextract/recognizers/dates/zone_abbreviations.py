"""Decide what an abbreviation with several meanings, such as "CST", stands for on one page."""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache
from zoneinfo import ZoneInfo

from babel.core import get_global

from ontoextract.common.text import WORD, Span
from ontoextract.domain.extractors.concepts import ConceptIndex
from ontoextract.rdf.namespaces import WORDS
from ontoextract.recognizers.dates.date_values import TimeZone
from ontoextract.recognizers.dates.zone_names import offsets_in_year
from ontoextract.recognizers.dates.zone_offsets import zone_rules
from ontoextract.recognizers.places.place_finder import find_places
from ontoextract.recognizers.scene import Datum, Scene

FoundZone = tuple[Span, TimeZone]

_EXPLAINING_GAP = re.compile(r"[^\d\n\t/]{0,30}")
_GAP_TO_PLACE = re.compile(r",? ?[(\[-]? ?(?:[^\W\d_]{2} )?")
_DIGIT = re.compile(r"\d")
_OFFSET_AFTER = re.compile(r" ?[(=]? ?([+-]\d\d?(?::?\d\d)?)(?!\d)")


def settle_abbreviations(scene: Scene, zones: Sequence[FoundZone]) -> list[FoundZone]:
    """Return the zones, with each abbreviation read as the page explains it, or else as its first place suggests."""
    meanings = _local_meanings(scene.index)
    written = {zone.written: zone for _, zone in zones if zone.written in meanings}
    hints = _PageHints(scene, zones)
    settled = {name: hints.settle(zone, meanings[name]) for name, zone in written.items()}
    return [(span, settled.get(zone.written, zone)) for span, zone in zones]


@lru_cache(maxsize=64)
def _local_meanings(index: ConceptIndex) -> dict[str, dict[str, ZoneInfo]]:
    """Return each abbreviation's zones by country."""
    meanings: dict[str, dict[str, ZoneInfo]] = {}
    for abbreviation, name in index.meanings(WORDS.localZone):
        if isinstance(rules := zone_rules(name), ZoneInfo) and (country := _country_of(rules)):
            meanings.setdefault(abbreviation, {})[country] = rules
    return meanings


def _country_of(rules: object) -> str | None:
    if not isinstance(rules, ZoneInfo):
        return None
    territories: Mapping[str, str] = get_global("zone_territories")
    return territories.get(rules.key) or territories.get(get_global("zone_aliases").get(rules.key, ""))


class _PageHints:
    """What one page says about its abbreviations."""

    def __init__(self, scene: Scene, zones: Sequence[FoundZone]) -> None:
        self._scene = scene
        self._zones = zones

    def settle(self, zone: TimeZone, meanings: dict[str, ZoneInfo]) -> TimeZone:
        if explained := self._explanation(zone, meanings):
            return explained
        is_open = zone.written in self._scene.index.terms(WORDS.ambiguousZone)
        beside = self._country_beside(zone, meanings)
        local = meanings.get(beside or self._first_country)
        if local is None:
            return zone._replace(is_guess=is_open)
        if offsets_in_year(zone.rules)[0] in offsets_in_year(local):
            return zone
        # "PST" in Manila may well be Philippine time, but it is Pacific time nearly everywhere else.
        return zone._replace(rules=local, is_guess=not is_open and not beside)

    def _explanation(self, zone: TimeZone, meanings: dict[str, ZoneInfo]) -> TimeZone | None:
        """Return the zone as a name with these initials gives it, or as a fitting zone or offset beside it does."""
        page = self._scene.page
        possible = {offset for rules in (zone.rules, *meanings.values()) for offset in offsets_in_year(rules)}
        for index, (span, other) in enumerate(self._zones):
            if other.written == zone.written:
                offset = _OFFSET_AFTER.match(page.folded, span.end)
                if offset and (rules := zone_rules(offset[1])) and offsets_in_year(rules)[0] in possible:
                    return zone._replace(rules=rules)
                continue
            is_beside = any(
                near.written == zone.written and _EXPLAINING_GAP.fullmatch(page.text, *_between(span, near_span))
                for near_span, near in self._zones[max(index - 1, 0) : index + 2]
            )
            is_offset = bool(_DIGIT.search(other.written)) and offsets_in_year(other.rules)[0] in possible
            is_akin = _country_of(other.rules) in meanings or (
                " " in other.written and other.written[0] == zone.written[0]
            )
            initials = "".join(word[0] for word in WORD.findall(other.written)).upper()
            if initials == zone.written or (is_beside and (is_offset or is_akin)):
                is_usual = offsets_in_year(zone.rules)[0] in offsets_in_year(other.rules)
                return zone if is_usual else zone._replace(rules=other.rules)
        return None

    def _country_beside(self, zone: TimeZone, meanings: dict[str, ZoneInfo]) -> str | None:
        """Return the country of a place that touches the abbreviation, as in "CST (Beijing)"."""
        page = self._scene.page
        for span in (span for span, other in self._zones if other.written == zone.written):
            for place in self._places:
                country = str(place.facets["country"])
                if country in meanings and _GAP_TO_PLACE.fullmatch(page.text, *_between(span, place)):
                    return country
        return None

    @cached_property
    def _places(self) -> list[Datum]:
        return [place for place in find_places(self._scene, {}) if "country" in place.facets]

    @cached_property
    def _first_country(self) -> str:
        """The country of the first place, which is where the page's subject is. Plain towns go before the rest."""
        sure = [place for place in self._places if not place.traits.get("commonWord")]
        towns = [place for place in sure if place.traits.get("city") and not place.traits.get("inOrganisation")]
        return next((str(place.facets["country"]) for place in towns or sure), "")


def _between(one: Span, other: Span) -> tuple[int, int]:
    return min(one.end, other.end), max(one.start, other.start)
