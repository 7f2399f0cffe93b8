"""Short names, such as `ICCV`, `EuroSys`, `ERAD-SP` or `Coordination'99`, apart from the year that they carry."""

import re
from collections.abc import Iterator

from ontoextract.recognizers.scene import Arguments, Datum, Scene, Value
from ontoextract.text import fold

_TOKEN = re.compile(r"(?<![\w.])[^\W_]+(?:[-+&][^\W_]+)*\+?(?!\w|@\w+\.|\.[a-z])")
_OWN_YEAR = re.compile(r"(?<=[^\W\d])-?((?:19|20)\d\d|[0129]\d)$")
_OWN_NUMBER = re.compile(r"-(?:\d\d?|[IVX]+)$|(?<=[A-Za-z]{3})\d$")
_APOSTROPHE = r" ?['’‘`´*] ?"
_YEAR_AFTER = re.compile(
    rf"(?: ?[-–_] ?|{_APOSTROPHE}| )((?:19|20)\d\d)(?!\w)|(?:{_APOSTROPHE}| (?=[029]\d(?![.:/\d])))(\d\d)(?!\w)"
)
_NUMBER_AFTER = re.compile(r" (?:[1-9]\d?|[IVX]{2,})(?![\w.:/-])")
_WORD_BEFORE = re.compile(r"(?:^|(?<=[\n(:|] )|(?<=[\n(]))[A-Z][^\W\d_]{1,11} $")
_LOWER_CASE_WORD = re.compile(r"(?<![\w/.@=~-])[a-zß-ÿ]{2,}(?![\w/@-]|\.\w)")
_DIGIT_INSIDE = re.compile(r"[a-z]{2,}[24][a-z]{2,}")
_ROMAN = re.compile(r"[IVX]+")
_LONGEST = 20
_LAST_YEAR_OF_THIS_CENTURY = 69


def find_acronyms(scene: Scene, arguments: Arguments) -> Iterator[Datum]:
    """`except` names what is never one; where it opens a hyphenated name, the rest may be."""
    text = scene.page.text
    ordinary = {fold(word) for word in _LOWER_CASE_WORD.findall(text)}
    excepted = {at: datum.end for datum in scene.find(arguments["except"]) for at in range(datum.start, datum.end)}
    for token in _TOKEN.finditer(text):
        start, end = token.span()
        is_styled = token[0].islower() and _is_styled_name(token, text)
        if token[0].isdecimal() or (token[0].islower() and not is_styled):
            continue
        if start in excepted and text[excepted[start] : excepted[start] + 1] == "-":
            start = excepted[start] + 1
        name, year = text[start:end], None
        if own := _OWN_YEAR.search(name):
            name, year = name[: own.start()], own[1]
        elif after := _YEAR_AFTER.match(text, end):
            year, end = after[1] or after[2], after.end()
        numbered, name = name, _OWN_NUMBER.sub("", name)
        is_plausible = is_styled or _could_be_one(name, bool(year), text[start - 1 : start] == "(")
        if not is_plausible or excepted.get(start, 0) >= start + len(name):
            continue
        facets: dict[str, Value] = {"year": _in_full(year)} if year else {}
        traits = _traits(name, year, ordinary) | {
            "withNumber": numbered != name or bool(_NUMBER_AFTER.match(text, end))
        }
        yield Datum(start, end, facets | {"value": name}, traits)
        before = _WORD_BEFORE.search(text, max(start - _LONGEST, 0), start) if year else None
        if before and before.start() not in excepted and (before[0].isupper() or not name.isupper()):
            yield Datum(before.start(), end, facets | {"value": before[0] + name}, traits | {"twoWords": 1})


def _is_styled_name(token: re.Match[str], text: str) -> bool:
    """A name in lower case shows by a digit inside it, or by opening the title with a year."""
    if token[0].isalpha():
        return token.start() == 0 and _YEAR_AFTER.match(text, token.end()) is not None
    return _DIGIT_INSIDE.fullmatch(token[0]) is not None


def _could_be_one(name: str, has_year: bool, opens_bracket: bool) -> bool:
    capitals = sum(map(str.isupper, name))
    if not 2 <= len(name) <= _LONGEST or _ROMAN.fullmatch(name):
        return False
    is_hyphenated_words = "-" in name and all(part.istitle() or part.islower() for part in name.split("-"))
    is_coined = capitals > 1 or (capitals == 1 and opens_bracket and not name[0].isupper())
    return (is_coined and not is_hyphenated_words) or (has_year and capitals > 0)


def _in_full(year: str) -> int:
    return int(year) if len(year) == 4 else int(year) + (2000 if int(year) <= _LAST_YEAR_OF_THIS_CENTURY else 1900)


def _traits(name: str, year: str | None, ordinary: set[str]) -> dict[str, float]:
    return {
        "withYear": bool(year),
        "plainWord": name.istitle() and name.replace("-", "").isalpha(),
        "ordinaryWord": fold(name) in ordinary and (name.isupper() or name.istitle()),
        "mixedCase": not name.isupper() and not name.istitle(),
        "hyphenated": "-" in name,
        "twoLetters": len(name) == 2,
        "longWord": len(name) > 8 and name.isalpha() and (name.isupper() or name.istitle()),
    }
