"""Time zones: by name, by offset, or by a place."""

import re
from collections.abc import Iterator
from datetime import UTC, timedelta, timezone, tzinfo
from functools import lru_cache
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from pyoxigraph import Literal

from ontoextract.common.text import WORD, Span
from ontoextract.rdf.namespaces import WORDS
from ontoextract.recognizers.dates.date_values import Zone
from ontoextract.recognizers.places.gazetteer import gazetteer, key_of, zone_of
from ontoextract.recognizers.places.place_names import place_words
from ontoextract.recognizers.scene import Scene

_LARGEST_OFFSET = timedelta(hours=14)
_OFFSET = re.compile(r" ?(?P<sign>[+-]) ?(?P<hours>[01]?\d)(?:[:.h]?(?P<minutes>[0-5]\d))?h?(?!\d|:\d)")
_MACHINE_OFFSET = re.compile(r":\d\d(?:\.\d+)?(?P<zone>z\b| ?\+[01]\d:?[0-5]\d(?!\d)| -[01]\d[034][05](?!\d))")
_ISO_WEST = re.compile(r"-\d\dt\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?P<zone>-[01]\d:?[0-5]\d)")
_DATABASE_NAME = re.compile(r"/[A-Z][A-Za-z_]+(?:/[A-Z][A-Za-z_]+)?")
_AREA = re.compile(r"\b[A-Z][A-Za-z]+\Z")
_LONGEST_AREA = 12
_LONGEST_PLACE = 30
_CAPITALISED_BEFORE = re.compile(r"\b[A-ZÀ-Þ][^\W\d_]+(?: [^\W\d_]+){0,2} \Z")
_CAPITALISED_AFTER = re.compile(r" [A-ZÀ-Þ][^\W\d_]+(?: [^\W\d_]+){0,2}")


def find_zones(scene: Scene) -> Iterator[tuple[Span, Zone]]:
    """In no order, and perhaps overlapping."""
    doubtful = {mention.start: mention.end for mention in scene.find(WORDS.doubtfulZone)}
    for finder in (_named, _of_places, _in_timestamps, _from_database):
        for span, rules in finder(scene):
            if rules is not None:
                yield span, Zone(scene.page[span], rules, is_doubtful=doubtful.get(span.start) == span.end)


def _named(scene: Scene) -> Iterator[tuple[Span, tzinfo | None]]:
    for mention in scene.find(WORDS.timeZone):
        meaning = mention.facets["value"]
        rules = _rules(meaning.value) if isinstance(meaning, Literal) else None
        if rules == UTC and (shift := _OFFSET.match(scene.page.folded, mention.end)):
            yield Span(mention.start, shift.end()), _rules(shift[0])
        else:
            yield Span(mention.start, mention.end), rules


def _of_places(scene: Scene) -> Iterator[tuple[Span, tzinfo | None]]:
    text = scene.page.text
    for cue in scene.find(WORDS.zoneAfterPlace):
        if before := _CAPITALISED_BEFORE.search(text, max(cue.start - _LONGEST_PLACE, 0), cue.start):
            for word in WORD.finditer(text, *before.span()):
                if word[0][0].isupper():
                    yield Span(word.start(), cue.end), _rules_at(scene, text[word.start() : cue.start])
    for cue in scene.find(WORDS.zoneBeforePlace):
        if after := _CAPITALISED_AFTER.match(text, cue.end):
            for word in WORD.finditer(text, *after.span()):
                yield Span(cue.start, word.end()), _rules_at(scene, text[cue.end : word.end()])


def _rules_at(scene: Scene, place: str) -> tzinfo | None:
    key, known = key_of(place), place_words(scene.index)
    if key in known.never_alone or key in known.ambiguous:
        return None
    name = zone_of(gazetteer(scene.languages).look_up(key))
    return _rules(name) if name else None


def _in_timestamps(scene: Scene) -> Iterator[tuple[Span, tzinfo | None]]:
    for pattern in (_MACHINE_OFFSET, _ISO_WEST):
        for match in pattern.finditer(scene.page.folded):
            written = match["zone"].lstrip()
            yield Span(match.end() - len(written), match.end()), UTC if written.isalpha() else _rules(written)


def _from_database(scene: Scene) -> Iterator[tuple[Span, tzinfo | None]]:
    text = scene.page.text
    areas = scene.index.terms(WORDS.zoneArea)
    for match in _DATABASE_NAME.finditer(text):
        area = _AREA.search(text, max(match.start() - _LONGEST_AREA, 0), match.start())
        if area and area[0] in areas:
            yield Span(area.start(), match.end()), _rules(area[0] + match[0])


@lru_cache(maxsize=512)
def _rules(name: str) -> tzinfo | None:
    """The zone for an offset, or for a name in the IANA database."""
    if offset := _OFFSET.fullmatch(name):
        shift = timedelta(hours=int(offset["hours"]), minutes=int(offset["minutes"] or 0))
        return timezone(-shift if offset["sign"] == "-" else shift) if shift <= _LARGEST_OFFSET else None
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        return None
