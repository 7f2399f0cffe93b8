"""Find short names such as `ICCV`, `EuroSys`, `ERAD-SP` or `Coordination'99`, and separate any year from them."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from operator import attrgetter
from string import digits

from ontoextract.common.text import fold, letters
from ontoextract.recognizers.scene import Arguments, Datum, Scene, Value
from ontoextract.recognizers.signatures import Signature

_COMMON_WORD = r"(?<=\W)[A-Za-z][a-z]*+(?:[,:)\n]| [A-Za-z]|\.\s)"
"""A word that is plainly no acronym, since no year follows it. Most tokens are, and the pattern skips them."""
_TOKEN = re.compile(
    rf"(?<![\w.])(?!{_COMMON_WORD})(?:[A-Z]@(?=[A-Z]\b))?[^\W_]+(?:[-+&][^\W_]+)*\+{{0,2}}(?!\w|@\w+\.|\.[a-z])"
)
_YEAR_OR_BRACKET = r"(?=\)|(?: | ?['’])(?:20)?\d\d\b(?!\*))"
_TOKEN_WITH_MARKS = re.compile(
    r"(?<![\w.*/@:#-])(?:\*[A-Z]{2}\w*|[^\W\d_]\w*#|[^\W\d_]{2,}[:._][^\W\d_]{2,})" + _YEAR_OR_BRACKET
)
"""A name with a mark that elsewhere separates words, as in `*NIB`, `Ink#` or `re:ink`, before a year or a bracket."""
_MARK_IN_TOKEN = re.compile(r"[*#:._](?:(?<=#)|\w\w+)" + _YEAR_OR_BRACKET)
"""The end of such a name, which is far quicker to search for."""
_TRAILING_YEAR = re.compile(r"(?<=[^\W\d])-?((?:19|20)\d\d|[0129]\d)$")
_TRAILING_NUMBER = re.compile(r"-(?:\d\d?|[IVX]+)$|(?<=[A-Za-z]{3})\d$")
_APOSTROPHE = r" ?['’‘`´*] ?"
_YEAR_AFTER = re.compile(
    rf"(?: ?[-–_] ?|{_APOSTROPHE}| )((?:19|20)\d\d)(?!\w)|(?:{_APOSTROPHE}| (?=[029]\d(?![.:/\d])))(\d\d)(?!\w)"
)
_NUMBER_AFTER = re.compile(r" (?:[1-9]\d?|[IVX]{2,})(?![\w.:/-])")
_LEADING_NUMBER = re.compile(r"[1-9]\d(?=[A-Z][A-Za-z]{3})")
_NUMBER_BEFORE = re.compile(r"(?<=(?<![\w.,:/-])[1-9]\d )")
_WORD_BEFORE = re.compile(r"(?<![\w-])[A-Z][\w-]+[ /]\Z")
_PHRASE_START = re.compile(r"^|(?<=[(:|/] )|(?<=[\n(])")
_FILE_ENDING = re.compile(r"(?:/(?:index\.\w+)?|\.(?:s?html?|php|aspx?|md))?(?:[?#].*)?$")
_LOWER_CASE_WORD = re.compile(r"(?<![\w/.@=~-])[a-zß-ÿ]{2,}(?![\w/@-]|\.\w)")
_DIGIT_INSIDE = re.compile(r"[a-z]{2,}[24][a-z]{2,}")
_ROMAN = re.compile(r"[IVX]+")
_MAX_CHARACTERS = 20
_MAX_USUAL_CHARACTERS = 8
_MAX_PART_CHARACTERS = 5
_LAST_YEAR_OF_THIS_CENTURY = 69


@Signature(
    "Short names, also with marks (`C++`, `*NIB`, `re:ink`). The value is the name without its year.",
    required={
        "stop": "What is never an acronym.",
        "prefix": "What may stand before one, such as a society's name. It is in the span, and not in the value.",
    },
    facets={"year": "The year that is attached to it or follows it."},
    traits={
        "withYear": "It has a year.",
        "withNumber": "A number is attached to it or follows it.",
        "afterNumber": "A number of two digits comes before it.",
        "plainWord": "It is written like any capitalised word.",
        "ordinaryWord": "The page also has it as a word in lower case.",
        "mixedCase": "It is neither all capitals nor a capitalised word.",
        "hyphenated": "It has a hyphen.",
        "twoLetters": "It has only two characters.",
        "longWord": "It is a word of more than eight letters.",
        "twoWords": "It is a dated acronym with the word before it. The shorter form is offered too.",
        "joint": "It is a dated acronym with another before it, joined by a slash.",
        "usualForm": "It has two words, and the page keeps to that form.",
        "fragment": "It is the second word of such a usual form.",
        "namesPage": "It is the last part of the page's address.",
        "namesSite": "It is within an earlier part of the page's address.",
    },
    argument_aliases={"except": "stop"},
)
def find_acronyms(scene: Scene, arguments: Arguments) -> Iterator[Datum]:
    text = scene.page.text
    stops = zip(*scene.bounds(arguments["stop"]), strict=True)
    excepted = {offset: end for start, end in stops for offset in range(start, end)}
    prefixes = {end + 1: start for start, end in zip(*scene.bounds(arguments["prefix"]), strict=True)}
    marked = list(_names_with_marks(text, excepted))
    single = list(_single_words(text, excepted))
    if marked:
        unmarked = (datum for datum in single if not any(map(datum.overlaps, marked)))
        single = sorted([*unmarked, *marked], key=attrgetter("start"))
    site, page = _split_address(scene.page.url or "")
    for datum in _without_attached_prefixes(_with_two_word_forms(single, text, excepted, prefixes), text, prefixes):
        name = letters(datum.text)
        traits = {"namesPage": page == name.rstrip(digits), "namesSite": name in site}
        yield Datum(prefixes.get(datum.start, datum.start), datum.end, datum.facets, {**datum.traits, **traits})


def _single_words(text: str, excepted: dict[int, int]) -> Iterator[Datum]:
    """Yield the acronyms of one word. `excepted` maps each offset in an excepted span to the span's end."""
    ordinary = set(map(fold, set(_LOWER_CASE_WORD.findall(text))))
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
        if datum and excepted.get(start, 0) < start + len(datum.text):
            yield datum


def _names_with_marks(text: str, excepted: dict[int, int]) -> Iterator[Datum]:
    """Yield the dated names that have an unusual mark, if the page writes them more than once."""
    if not _MARK_IN_TOKEN.search(text):
        return
    tokens = [token for token in _TOKEN_WITH_MARKS.finditer(text) if token.start() not in excepted]
    counts = Counter(token[0] for token in tokens)
    for token in tokens:
        datum = _parse_acronym(text, *token.span(), set()) if counts[token[0]] > 1 else None
        if datum and "year" in datum.facets:
            yield datum.with_traits(plainWord=False)


def _with_two_word_forms(
    single: list[Datum], text: str, excepted: dict[int, int], prefixes: dict[int, int]
) -> Iterator[Datum]:
    """Yield each acronym, and after a dated one also the form that includes the word before it.

    Where the page shows that the two words belong together, the longer form has the trait `usualForm`, and all mentions
    of the shorter one have the trait `fragment`.
    """
    longer = {datum: form for datum in single if (form := _two_word_form(datum, text, excepted, prefixes))}
    dated = Counter(datum.text for datum in single if "year" in datum.facets)
    mentions = Counter(datum.text for datum in single)
    forms = Counter(form.text for form in longer.values())
    attached = {letters(datum.text) for datum in single}
    usual: dict[str, str] = {}
    for datum, form in longer.items():
        is_regular = datum.traits["plainWord"] and forms[form.text] > dated[datum.text] / 2
        is_defined = text[form.start - 1 : form.start] == "(" and text[form.end : form.end + 1] == ")"
        is_inseparable = form.text.isupper() and all(
            mentions[word] == forms[form.text] and len(word) <= _MAX_PART_CHARACTERS for word in form.text.split()
        )
        if "twoWords" in form.traits and (is_regular or is_defined or is_inseparable or letters(form.text) in attached):
            usual[form.text] = datum.text
    fragments = set(usual.values())
    for datum in single:
        yield datum.with_traits(fragment=datum.text in fragments)
        if form := longer.get(datum):
            is_doubtful = form.text.split()[0].istitle() and not datum.traits["plainWord"] and datum.text.isupper()
            if form.text in usual or not is_doubtful:
                yield form.with_traits(usualForm=form.text in usual)


def _two_word_form(datum: Datum, text: str, excepted: dict[int, int], prefixes: dict[int, int]) -> Datum | None:
    """Return a dated acronym together with the word before it, if that is coined or opens a phrase."""
    if "year" not in datum.facets:
        return None
    before = _WORD_BEFORE.search(text, max(datum.start - _MAX_CHARACTERS, 0), datum.start)
    if before is None or before.start() in excepted:
        return None
    word = before[0][:-1]
    if not _has_inner_capitals(word):
        is_opening = before.start() in prefixes or _PHRASE_START.match(text, before.start())
        if not is_opening or before[0].endswith("/") or not word.isalpha():
            return None
    traits = {**datum.traits, "joint" if before[0].endswith("/") else "twoWords": 1}
    traits["longWord"] = traits["longWord"] or (word.istitle() and len(word) > _MAX_USUAL_CHARACTERS)
    return Datum(before.start(), datum.end, {**datum.facets, "value": before[0] + datum.text}, traits)


def _without_attached_prefixes(data: Iterable[Datum], text: str, prefixes: dict[int, int]) -> Iterator[Datum]:
    """Read `IEEEVR` as `VR` on a page that also writes `IEEE VR`."""
    data = list(data)
    bare = {
        text[prefixes[datum.start] : datum.start - 1] + datum.text: datum.text
        for datum in data
        if datum.start in prefixes
    }
    for datum in data:
        yield datum.with_facets(value=bare[datum.text]) if bare and datum.text in bare else datum


def _split_address(url: str) -> tuple[str, str]:
    """Return the letters and digits of an address up to its last part, and those of that part without a number."""
    site, _, page = _FILE_ENDING.sub("", url.partition("://")[2]).rpartition("/")
    return (letters(site), letters(page).rstrip(digits)) if site else (letters(page), "")


def _parse_acronym(text: str, start: int, end: int, ordinary: set[str]) -> Datum | None:
    """Return the acronym in a token, if it can be one. `ordinary` has the words that the page uses in lower case."""
    written, year = text[start:end], None
    if trailing := _TRAILING_YEAR.search(written):
        written, year = written[: trailing.start()], trailing[1]
    elif after := _YEAR_AFTER.match(text, end):
        year, end = after[1] or after[2], after.end()
    if leading := _LEADING_NUMBER.match(written):
        written = written[leading.end() :]
    name = _TRAILING_NUMBER.sub("", written)
    if name != written and _abbreviates_version(written, text):
        name = written
    if (
        not 2 <= len(name) <= _MAX_CHARACTERS
        or _ROMAN.fullmatch(name)
        or not (year or leading or name.islower() or _has_inner_capitals(name))
    ):
        return None
    is_word_like = name.isupper() or name.istitle()
    facets: dict[str, Value] = {"value": name, "year": _full_year(year)} if year else {"value": name}
    traits = {
        "withYear": bool(year),
        "withNumber": name != written or bool(_NUMBER_AFTER.match(text, end)),
        "afterNumber": bool(leading or _NUMBER_BEFORE.match(text, start)),
        "plainWord": not leading and name.istitle() and name.replace("-", "").isalpha(),
        "ordinaryWord": is_word_like and fold(name) in ordinary,
        "mixedCase": not is_word_like,
        "hyphenated": "-" in name,
        "twoLetters": len(name) == 2,
        "longWord": is_word_like and name.isalpha() and len(name) > _MAX_USUAL_CHARACTERS,
    }
    return Datum(start, end, facets, traits)


def _abbreviates_version(written: str, text: str) -> bool:
    """Return whether a closing digit is short for a term that stands beside it, as 4 may be for "Industry 4.0"."""
    if not written[-1].isdecimal() or f" {written[-1]}.0" not in text:
        return False
    acronym, term = re.escape(written), rf"[a-z] {written[-1]}\.0\b"
    return re.search(rf"{acronym}\b.{{0,120}}{term}|{term}.{{0,120}}\b{acronym}\b", text) is not None


def _is_plain_word(token: re.Match[str], text: str) -> bool:
    """Return whether the token is a capitalised word with no year. This is a fast path for the commonest case."""
    return token[0].isalpha() and token[0].istitle() and not _YEAR_AFTER.match(text, token.end())


def _is_lower_case_name(token: re.Match[str], text: str) -> bool:
    """Return whether a lower-case token is a name: it has a digit inside, or opens the title before a year."""
    if token[0].isalpha():
        return token.start() == 0 and _YEAR_AFTER.match(text, token.end()) is not None
    return bool(_DIGIT_INSIDE.fullmatch(token[0]) or (token.start() == 0 and _TRAILING_YEAR.search(token[0])))


def _has_inner_capitals(name: str) -> bool:
    """Return whether the name has capitals where no ordinary word has them."""
    return any(any(map(str.isupper, part[1:])) for part in name.split("-"))


def _full_year(year: str) -> int:
    return int(year) if len(year) == 4 else int(year) + (2000 if int(year) <= _LAST_YEAR_OF_THIS_CENTURY else 1900)
