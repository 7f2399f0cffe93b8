"""Find time zones that are given by name, by offset or by a place."""

import re
from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timezone, tzinfo
from functools import cache

from pyoxigraph import Literal

from ontoextract.common.text import WORD, Span
from ontoextract.domain.extractors.concepts import Lexicon
from ontoextract.domain.folders import CORE
from ontoextract.page.characters import one_line
from ontoextract.page.model import Block, Page, Role
from ontoextract.rdf.namespaces import WORDS
from ontoextract.rdf.turtle import Triples
from ontoextract.recognizers.dates.date_values import END_OF_DAY, TimeZone
from ontoextract.recognizers.dates.zone_abbreviations import FoundZone, settle_abbreviations
from ontoextract.recognizers.dates.zone_names import cldr_zones, iana_zones
from ontoextract.recognizers.dates.zone_offsets import offset_reader, timestamp_offsets, zone_rules
from ontoextract.recognizers.places.gazetteer import gazetteer, place_key, zone_of
from ontoextract.recognizers.places.place_names import place_words
from ontoextract.recognizers.scene import Scene

_MAX_PLACE_CHARACTERS = 30
_CAPITALISED_BEFORE = re.compile(r"\b[A-ZÀ-Þ][^\W\d_]+(?: [^\W\d_]+){0,2} \Z")
_CAPITALISED_AFTER = re.compile(r" [A-ZÀ-Þ][^\W\d_]+(?: [^\W\d_]+){0,2}")
_NAME_GOES_ON = re.compile(r"(?: [A-Z][a-z]+){1,2} ")


def parse_zone(written: str, day: date, lexicon: Lexicon | None = None, hour: time = END_OF_DAY) -> timezone:
    """Return the offset of a zone at an hour of a day: "AoE", "UTC-5", "+02:00", "Europe/Lisbon", "Pacific Time".

    `lexicon` adds a domain's own names. Raise `ValueError` if the text is no zone, or could be several.
    """
    text = one_line(written)
    lexicon = lexicon or _core_lexicon()
    rules = zone_rules(text) if text.startswith(("+", "-")) else None
    if rules is None:
        page = Page(text, (Block(0, len(text), Role.TEXT, 0),))
        found = find_zones(Scene(page, lexicon, tuple(lexicon.languages)))
        if not found or WORD.search(text[: found[0][0].start] + text[found[-1][0].end :]):
            raise ValueError(f'"{text}" is no time zone. Write one such as AoE, UTC-5, CET or Europe/Lisbon')
        zones = [zone for _, zone in found]
        if zones[0].is_guess or len({zone.offset_on(day, hour) for zone in zones}) > 1:
            raise ValueError(f'"{text}" can mean several time zones. Write an offset such as UTC+8, or a place\'s zone')
        rules = zones[0].rules
    offset = rules.utcoffset(datetime.combine(day, hour))
    return timezone(offset) if offset else UTC


@cache
def _core_lexicon() -> Lexicon:
    return Lexicon(Triples([*sorted((CORE / "words").glob("*.ttl")), CORE / "settings.ttl"]))


def find_zones(scene: Scene) -> list[FoundZone]:
    """Return each zone with its span, in the order of the text. Of overlapping ones the leftmost and longest wins."""
    ambiguous = {mention.start: mention.end for mention in scene.find(WORDS.doubtfulZone)}
    found = [*_named_zones(scene), *cldr_zones(scene), *_place_zones(scene), *iana_zones(scene)]
    found += timestamp_offsets(scene.page.folded)
    zones: list[FoundZone] = []
    covered_until = 0
    for span, rules in sorted(found, key=lambda pair: (pair[0].start, -pair[0].end)):
        if span.start < covered_until:
            continue
        covered_until = span.end
        is_ambiguous = ambiguous.get(span.start) == span.end
        if rules is not None and not (is_ambiguous and _opens_unknown_name(scene, span)):
            zones.append((span, TimeZone(scene.page[span], rules, is_ambiguous)))
    return settle_abbreviations(scene, zones)


def _opens_unknown_name(scene: Scene, word: Span) -> bool:
    """Return whether a word is only the start of a zone's name, as in "Eastern Atlantis Time"."""
    ends = scene.within(WORDS.zoneNameEnd, Span(word.end, word.end + _MAX_PLACE_CHARACTERS))
    return scene.page[word].istitle() and any(
        _NAME_GOES_ON.fullmatch(scene.page.text, word.end, end.start) for end in ends
    )


def _named_zones(scene: Scene) -> Iterator[tuple[Span, tzinfo | None]]:
    """Yield the zones that Turtle has terms for, and universal time with the offset beside it, as in "UTC-3"."""
    for mention in scene.find(WORDS.timeZone):
        meaning, span = mention.facets["value"], Span(mention.start, mention.end)
        rules = zone_rules(meaning.value) if isinstance(meaning, Literal) else None
        if rules == UTC:
            yield offset_reader(scene.index, scene.languages).around(scene.page.folded, span)
        elif rules:
            yield span, rules


def _place_zones(scene: Scene) -> Iterator[tuple[Span, tzinfo]]:
    """Yield the zones that are named after a place, as in "Toronto time"."""
    text = scene.page.text
    for cue in scene.find(WORDS.zoneAfterPlace):
        if before := _CAPITALISED_BEFORE.search(text, max(cue.start - _MAX_PLACE_CHARACTERS, 0), cue.start):
            for word in WORD.finditer(text, *before.span()):
                if word[0][0].isupper() and (rules := _zone_of_place(scene, text[word.start() : cue.start])):
                    yield Span(word.start(), cue.end), rules
    for cue in scene.find(WORDS.zoneBeforePlace):
        if after := _CAPITALISED_AFTER.match(text, cue.end):
            for word in WORD.finditer(text, *after.span()):
                if rules := _zone_of_place(scene, text[cue.end : word.end()]):
                    yield Span(cue.start, word.end()), rules


def _zone_of_place(scene: Scene, place: str) -> tzinfo | None:
    key, known = place_key(place), place_words(scene.index)
    if key in known.never_alone or key in known.ambiguous:
        return None
    name = zone_of(gazetteer(scene.languages).look_up(key))
    return zone_rules(name) if name else None
