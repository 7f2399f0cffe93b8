"""Babel's locale data for the languages of a page."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache, lru_cache
from typing import NamedTuple, TypeVar

import babel
from babel import Locale, UnknownLocaleError
from babel.core import get_global

from ontoextract.common.disk_cache import cached, code_digest
from ontoextract.domain.folders import CORE

Value = TypeVar("Value")

_LANGUAGE_FILES = "??.ttl"
_CODE = code_digest("recognizers/locales.py")


class LocaleNames(NamedTuple):
    """The part of a locale that every page needs."""

    months: Mapping[str, Mapping[int, str]]
    """The names by their width, `wide` or `abbreviated`, and their number."""
    days: Mapping[str, Mapping[int, str]]
    territories: Mapping[str, str]
    is_day_first: bool


class ZoneName(NamedTuple):
    name: str
    members: tuple[str, ...]
    """The IANA zones that go by the name."""
    season: str


@cache
def shipped_languages() -> tuple[str, ...]:
    """Return the codes of the languages that have a file in `ontologies/core/words`."""
    return tuple(sorted(path.stem for path in (CORE / "words").glob(_LANGUAGE_FILES)))


def locales_of(languages: Iterable[str]) -> list[Locale]:
    """Return the locale of each language. Skip codes that Babel does not know: a page may declare anything."""
    locales = []
    for code in languages:
        try:
            locales.append(Locale.parse(code))
        except (UnknownLocaleError, ValueError):
            continue
    return locales


def names_in(languages: Iterable[str]) -> list[LocaleNames]:
    """Return the names in each language that Babel knows."""
    return [_names_of(locale) for locale in locales_of(languages)]


def zone_names_in(languages: Iterable[str]) -> list[ZoneName]:
    """Return CLDR's long names of time zones in each language that Babel knows."""
    return [name for locale in locales_of(languages) for name in _kept("zones", _read_zone_names, locale)]


@lru_cache(maxsize=256)
def _names_of(locale: Locale) -> LocaleNames:
    return _kept("locale", _read_names, locale)


def _kept(name: str, read: Callable[[Locale], Value], locale: Locale) -> Value:
    """Keep a part of a locale between runs, because Babel is slow to load the whole."""
    return cached(name, (_CODE, babel.__version__, str(locale)), lambda: read(locale))


def _read_names(locale: Locale) -> LocaleNames:
    widths = ("wide", "abbreviated")
    return LocaleNames(
        months={width: dict(locale.months["format"][width]) for width in widths},
        days={width: dict(locale.days["format"][width]) for width in widths},
        territories=dict(locale.territories),
        is_day_first=locale.date_formats["short"].pattern.startswith("d"),
    )


def _read_zone_names(locale: Locale) -> list[ZoneName]:
    members: dict[str, list[str]] = {}
    for member, metazone in get_global("meta_zones").items():
        members.setdefault(metazone, []).append(member)
    named = [(tuple(zones), locale.meta_zones.get(metazone, {})) for metazone, zones in members.items()]
    named += [((zone,), names) for zone, names in locale.time_zones.items()]
    return [ZoneName(name, zones, season) for zones, names in named for season, name in names.get("long", {}).items()]
