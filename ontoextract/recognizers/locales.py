"""Babel's locale data for the languages of a page."""

from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from typing import NamedTuple

import babel
from babel import Locale, UnknownLocaleError

from ontoextract.common.disk_cache import cached, code_digest
from ontoextract.domain.folders import CORE

_LANGUAGE_FILES = "??.ttl"
_CODE = code_digest("recognizers/locales.py")


class LocaleNames(NamedTuple):
    """The part of a locale that every page needs. It is kept between runs, because a whole locale is slow to load."""

    months: Mapping[str, Mapping[int, str]]
    """The names by their width, `wide` or `abbreviated`, and their number."""
    days: Mapping[str, Mapping[int, str]]
    territories: Mapping[str, str]
    is_day_first: bool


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


@lru_cache(maxsize=256)
def _names_of(locale: Locale) -> LocaleNames:
    def read() -> LocaleNames:
        widths = ("wide", "abbreviated")
        return LocaleNames(
            months={width: dict(locale.months["format"][width]) for width in widths},
            days={width: dict(locale.days["format"][width]) for width in widths},
            territories=dict(locale.territories),
            is_day_first=locale.date_formats["short"].pattern.startswith("d"),
        )

    return cached("locale", (_CODE, babel.__version__, str(locale)), read)
