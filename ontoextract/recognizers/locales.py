"""Babel's locale data for the languages of a page."""

from collections.abc import Iterable
from functools import cache

from babel import Locale, UnknownLocaleError

from ontoextract.domain.folders import CORE

_LANGUAGE_FILES = "??.ttl"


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
