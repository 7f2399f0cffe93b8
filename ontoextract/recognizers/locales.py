"""Babel's data for the languages that we read."""

from collections.abc import Iterable
from functools import cache

from babel import Locale, UnknownLocaleError

from ontoextract.domain.folders import CORE

_LANGUAGE_FILES = "??.ttl"


@cache
def shipped_languages() -> tuple[str, ...]:
    """Those that have a file of words."""
    return tuple(sorted(path.stem for path in (CORE / "words").glob(_LANGUAGE_FILES)))


def locales_of(languages: Iterable[str]) -> list[Locale]:
    """Leaves out the codes that Babel does not know, since a page may declare anything."""
    locales = []
    for code in languages:
        try:
            locales.append(Locale.parse(code))
        except (UnknownLocaleError, ValueError):
            continue
    return locales
