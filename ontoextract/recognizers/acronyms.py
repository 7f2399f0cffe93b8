"""Short names, such as `ICCV`, `EuroSys`, `ERAD-SP` or `Coordination'99`, apart from the year that they carry."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ontoextract.common.text import fold
from ontoextract.recognizers.scene import Arguments, Datum, Scene, Value

_TOKEN = re.compile(r"(?<![\w.])[^\W_]+(?:[-+&][^\W_]+)*\+?(?!\w|@\w+\.|\.[a-z])")
_OWN_YEAR = re.compile(r"(?<=[^\W\d])-?((?:19|20)\d\d|[0129]\d)$")
_OWN_NUMBER = re.compile(r"-(?:\d\d?|[IVX]+)$|(?<=[A-Za-z]{3})\d$")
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
_LONGEST = 20
_LONGEST_USUAL = 8
_LAST_YEAR_OF_THIS_CENTURY = 69


def find_acronyms(scene: Scene, arguments: Arguments) -> Iterator[Datum]:
    """`except` is never one. A `prefix`, such as a society's name, may stand before one without being part of it."""
    text = scene.page.text
    ordinary = set(map(fold, set(_LOWER_CASE_WORD.findall(text))))
    excepted = {at: datum.end for datum in scene.find(arguments["except"]) for at in range(datum.start, datum.end)}
    prefixes = {datum.end + 1: datum.start for datum in scene.find(arguments["prefix"])}
    for token in _TOKEN.finditer(text):
        if token[0].isdecimal() or (token[0].islower() and not _is_styled(token, text)) or _is_plain(token, text):
            continue
        start = token.start()
        if start in excepted and excepted[start] < token.end() and text[excepted[start]] == "-":
            start = excepted[start] + 1
        datum = _read(text, start, token.end(), ordinary)
        if datum is None or excepted.get(start, 0) >= start + len(datum.text):
            continue
        yield replace(datum, start=prefixes.get(start, start))
        before = _WORD_BEFORE.search(text, max(start - _LONGEST, 0), start) if "year" in datum.facets else None
        if before and before.start() not in excepted and (not before[0].istitle() or not datum.text.isupper()):
            trait = "joint" if before[0].endswith("/") else "twoWords"
            facets = {**datum.facets, "value": before[0] + datum.text}
            yield Datum(before.start(), datum.end, facets, {**datum.traits, trait: 1})


def _read(text: str, start: int, end: int, ordinary: set[str]) -> Datum | None:
    written, year = text[start:end], None
    if own := _OWN_YEAR.search(written):
        written, year = written[: own.start()], own[1]
    elif after := _YEAR_AFTER.match(text, end):
        year, end = after[1] or after[2], after.end()
    name = _OWN_NUMBER.sub("", written)
    if not 2 <= len(name) <= _LONGEST or _ROMAN.fullmatch(name) or not (year or name.islower() or _is_coined(name)):
        return None
    is_word_like = name.isupper() or name.istitle()
    facets: dict[str, Value] = {"value": name, "year": _in_full(year)} if year else {"value": name}
    traits = {
        "withYear": bool(year),
        "withNumber": name != written or bool(_NUMBER_AFTER.match(text, end)),
        "plainWord": name.istitle() and name.replace("-", "").isalpha(),
        "ordinaryWord": is_word_like and fold(name) in ordinary,
        "mixedCase": not is_word_like,
        "hyphenated": "-" in name,
        "twoLetters": len(name) == 2,
        "longWord": is_word_like and name.isalpha() and len(name) > _LONGEST_USUAL,
    }
    return Datum(start, end, facets, traits)


def _is_plain(token: re.Match[str], text: str) -> bool:
    """A quick way past the commonest case: a capitalised word with no year."""
    return token[0].isalpha() and token[0].istitle() and not _YEAR_AFTER.match(text, token.end())


def _is_styled(token: re.Match[str], text: str) -> bool:
    """A name in lower case shows by a digit inside it, or by opening the title with a year."""
    if token[0].isalpha():
        return token.start() == 0 and _YEAR_AFTER.match(text, token.end()) is not None
    return _DIGIT_INSIDE.fullmatch(token[0]) is not None


def _is_coined(name: str) -> bool:
    """It has capitals where no word of a language has them."""
    return any(any(map(str.isupper, part[1:])) for part in name.split("-"))


def _in_full(year: str) -> int:
    return int(year) if len(year) == 4 else int(year) + (2000 if int(year) <= _LAST_YEAR_OF_THIS_CENTURY else 1900)
