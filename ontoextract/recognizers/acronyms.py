"""Find short names such as `ICCV`, `EuroSys`, `ERAD-SP` or `Coordination'99`, and separate any year from them."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ontoextract.common.text import fold
from ontoextract.recognizers.scene import Arguments, Datum, Scene, Value

_TOKEN = re.compile(r"(?<![\w.])[^\W_]+(?:[-+&][^\W_]+)*\+?(?!\w|@\w+\.|\.[a-z])")
_TRAILING_YEAR = re.compile(r"(?<=[^\W\d])-?((?:19|20)\d\d|[0129]\d)$")
_TRAILING_NUMBER = re.compile(r"-(?:\d\d?|[IVX]+)$|(?<=[A-Za-z]{3})\d$")
_APOSTROPHE = r" ?['’‘`´*] ?"
_YEAR_AFTER = re.compile(
    rf"(?: ?[-–_] ?|{_APOSTROPHE}| )((?:19|20)\d\d)(?!\w)|(?:{_APOSTROPHE}| (?=[029]\d(?![.:/\d])))(\d\d)(?!\w)"
)
_NUMBER_AFTER = re.compile(r" (?:[1-9]\d?|[IVX]{2,})(?![\w.:/-])")
# A capitalised word that opens a phrase, or a coined one anywhere.
_WORD_BEFORE = re.compile(r"(?:(?:^|(?<=[(:|] )|(?<=[\n(]))[A-Z][^\W\d_]{1,11} |\b[A-Z][\w-]*[A-Z][\w-]*[ /])$")
_LOWER_CASE_WORD = re.compile(r"(?<![\w/.@=~-])[a-zß-ÿ]{2,}(?![\w/@-]|\.\w)")
_DIGIT_INSIDE = re.compile(r"[a-z]{2,}[24][a-z]{2,}")
_ROMAN = re.compile(r"[IVX]+")
_MAX_CHARACTERS = 20
_MAX_USUAL_CHARACTERS = 8
_LAST_YEAR_OF_THIS_CENTURY = 69


def find_acronyms(scene: Scene, arguments: Arguments) -> Iterator[Datum]:
    """Yield each possible acronym, with the facet `year` if it has one.

    What `except` finds is never an acronym. A `prefix`, such as a society's name, is included in the span but not in
    the value.
    """
    text = scene.page.text
    ordinary = set(map(fold, set(_LOWER_CASE_WORD.findall(text))))
    excepted = {
        offset: datum.end for datum in scene.find(arguments["except"]) for offset in range(datum.start, datum.end)
    }
    prefixes = {datum.end + 1: datum.start for datum in scene.find(arguments["prefix"])}
    for token in _TOKEN.finditer(text):
        if (
            token[0].isdecimal()
            or (token[0].islower() and not _is_lower_case_name(token, text))
            or _is_plain_word(token, text)
        ):
            continue
        start = token.start()
        if start in excepted and excepted[start] < token.end() and text[excepted[start]] == "-":
            start = excepted[start] + 1
        datum = _parse_acronym(text, start, token.end(), ordinary)
        if datum is None or excepted.get(start, 0) >= start + len(datum.text):
            continue
        yield replace(datum, start=prefixes.get(start, start))
        before = _WORD_BEFORE.search(text, max(start - _MAX_CHARACTERS, 0), start) if "year" in datum.facets else None
        if before and before.start() not in excepted and (not before[0].istitle() or not datum.text.isupper()):
            trait = "joint" if before[0].endswith("/") else "twoWords"
            facets = {**datum.facets, "value": before[0] + datum.text}
            yield Datum(before.start(), datum.end, facets, {**datum.traits, trait: 1})


def _parse_acronym(text: str, start: int, end: int, ordinary: set[str]) -> Datum | None:
    """Return the acronym in a token, if it can be one. `ordinary` has the words that the page uses in lower case."""
    written, year = text[start:end], None
    if trailing := _TRAILING_YEAR.search(written):
        written, year = written[: trailing.start()], trailing[1]
    elif after := _YEAR_AFTER.match(text, end):
        year, end = after[1] or after[2], after.end()
    name = _TRAILING_NUMBER.sub("", written)
    if (
        not 2 <= len(name) <= _MAX_CHARACTERS
        or _ROMAN.fullmatch(name)
        or not (year or name.islower() or _has_inner_capitals(name))
    ):
        return None
    is_word_like = name.isupper() or name.istitle()
    facets: dict[str, Value] = {"value": name, "year": _full_year(year)} if year else {"value": name}
    traits = {
        "withYear": bool(year),
        "withNumber": name != written or bool(_NUMBER_AFTER.match(text, end)),
        "plainWord": name.istitle() and name.replace("-", "").isalpha(),
        "ordinaryWord": is_word_like and fold(name) in ordinary,
        "mixedCase": not is_word_like,
        "hyphenated": "-" in name,
        "twoLetters": len(name) == 2,
        "longWord": is_word_like and name.isalpha() and len(name) > _MAX_USUAL_CHARACTERS,
    }
    return Datum(start, end, facets, traits)


def _is_plain_word(token: re.Match[str], text: str) -> bool:
    """Return whether the token is a capitalised word with no year. This is a fast path for the commonest case."""
    return token[0].isalpha() and token[0].istitle() and not _YEAR_AFTER.match(text, token.end())


def _is_lower_case_name(token: re.Match[str], text: str) -> bool:
    """Return whether a lower-case token is a name: it has a digit inside, or opens the title before a year."""
    if token[0].isalpha():
        return token.start() == 0 and _YEAR_AFTER.match(text, token.end()) is not None
    return _DIGIT_INSIDE.fullmatch(token[0]) is not None


def _has_inner_capitals(name: str) -> bool:
    """Return whether the name has capitals where no ordinary word has them."""
    return any(any(map(str.isupper, part[1:])) for part in name.split("-"))


def _full_year(year: str) -> int:
    return int(year) if len(year) == 4 else int(year) + (2000 if int(year) <= _LAST_YEAR_OF_THIS_CENTURY else 1900)
