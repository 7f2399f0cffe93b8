"""Find time zones that are given by name, by offset or by a place."""

import re
from collections.abc import Iterator
from datetime import UTC, timedelta, timezone, tzinfo
from functools import lru_cache
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from pyoxigraph import Literal

from ontoextract.common.text import WORD, Span
from ontoextract.rdf.namespaces import WORDS
from ontoextract.recognizers.dates.date_values import TimeZone
from ontoextract.recognizers.places.gazetteer import gazetteer, place_key, zone_of
from ontoextract.recognizers.places.place_names import place_words
from ontoextract.recognizers.scene import Scene

_MAX_OFFSET = timedelta(hours=14)
_OFFSET = re.compile(r" ?(?P<sign>[+-]) ?(?P<hours>[01]?\d)(?:[:.h]?(?P<minutes>[0-5]\d))?h?(?!\d|:\d)")
_MACHINE_OFFSET = re.compile(r":\d\d(?:\.\d+)?(?P<zone>z\b| ?\+[01]\d:?[0-5]\d(?!\d)| -[01]\d[034][05](?!\d))")
_ISO_NEGATIVE_OFFSET = re.compile(r"-\d\dt\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?P<zone>-[01]\d:?[0-5]\d)")
_IANA_NAME = re.compile(r"/[A-Z][A-Za-z_]+(?:/[A-Z][A-Za-z_]+)?")
_AREA = re.compile(r"\b[A-Z][A-Za-z]+\Z")
_MAX_AREA_CHARACTERS = 12
_MAX_PLACE_CHARACTERS = 30
_CAPITALISED_BEFORE = re.compile(r"\b[A-ZÀ-Þ][^\W\d_]+(?: [^\W\d_]+){0,2} \Z")
_CAPITALISED_AFTER = re.compile(r" [A-ZÀ-Þ][^\W\d_]+(?: [^\W\d_]+){0,2}")


def find_zones(scene: Scene) -> Iterator[tuple[Span, TimeZone]]:
    """Yield each zone with its span. They come in no order, and may overlap."""
    ambiguous = {mention.start: mention.end for mention in scene.find(WORDS.doubtfulZone)}
    for finder in (_named_zones, _place_zones, _timestamp_zones, _iana_zones):
        for span, rules in finder(scene):
            if rules is not None:
                yield span, TimeZone(scene.page[span], rules, is_ambiguous=ambiguous.get(span.start) == span.end)


def _named_zones(scene: Scene) -> Iterator[tuple[Span, tzinfo | None]]:
    """Yield the zones that Turtle has terms for, with any offset that follows, as in "UTC-3"."""
    for mention in scene.find(WORDS.timeZone):
        meaning = mention.facets["value"]
        rules = _parse_zone(meaning.value) if isinstance(meaning, Literal) else None
        if rules == UTC and (shift := _OFFSET.match(scene.page.folded, mention.end)):
            yield Span(mention.start, shift.end()), _parse_zone(shift[0])
        else:
            yield Span(mention.start, mention.end), rules


def _place_zones(scene: Scene) -> Iterator[tuple[Span, tzinfo | None]]:
    """Yield the zones that are named after a place, as in "Toronto time"."""
    text = scene.page.text
    for cue in scene.find(WORDS.zoneAfterPlace):
        if before := _CAPITALISED_BEFORE.search(text, max(cue.start - _MAX_PLACE_CHARACTERS, 0), cue.start):
            for word in WORD.finditer(text, *before.span()):
                if word[0][0].isupper():
                    yield Span(word.start(), cue.end), _zone_of_place(scene, text[word.start() : cue.start])
    for cue in scene.find(WORDS.zoneBeforePlace):
        if after := _CAPITALISED_AFTER.match(text, cue.end):
            for word in WORD.finditer(text, *after.span()):
                yield Span(cue.start, word.end()), _zone_of_place(scene, text[cue.end : word.end()])


def _zone_of_place(scene: Scene, place: str) -> tzinfo | None:
    key, known = place_key(place), place_words(scene.index)
    if key in known.never_alone or key in known.ambiguous:
        return None
    name = zone_of(gazetteer(scene.languages).look_up(key))
    return _parse_zone(name) if name else None


def _timestamp_zones(scene: Scene) -> Iterator[tuple[Span, tzinfo | None]]:
    for pattern in (_MACHINE_OFFSET, _ISO_NEGATIVE_OFFSET):
        for match in pattern.finditer(scene.page.folded):
            written = match["zone"].lstrip()
            yield Span(match.end() - len(written), match.end()), UTC if written.isalpha() else _parse_zone(written)


def _iana_zones(scene: Scene) -> Iterator[tuple[Span, tzinfo | None]]:
    """Yield the zones that are given by their IANA name, such as "Europe/Lisbon"."""
    text = scene.page.text
    areas = scene.index.terms(WORDS.zoneArea)
    for match in _IANA_NAME.finditer(text):
        area = _AREA.search(text, max(match.start() - _MAX_AREA_CHARACTERS, 0), match.start())
        if area and area[0] in areas:
            yield Span(area.start(), match.end()), _parse_zone(area[0] + match[0])


@lru_cache(maxsize=512)
def _parse_zone(name: str) -> tzinfo | None:
    """Return the zone for an offset or for a name in the IANA database, or None if there is no such zone."""
    if offset := _OFFSET.fullmatch(name):
        shift = timedelta(hours=int(offset["hours"]), minutes=int(offset["minutes"] or 0))
        return timezone(-shift if offset["sign"] == "-" else shift) if shift <= _MAX_OFFSET else None
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        return None
