"""Read numbers in figures and in words, with their scales: "1.200,50", "two hundred and six", "2.5 million", "40k"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise

from babel.numbers import get_decimal_symbol
from pyoxigraph import Literal

from ontoextract.common.text import Span, fold
from ontoextract.page.model import Role
from ontoextract.rdf.namespaces import WORDS, XSD
from ontoextract.recognizers.finders import Finders
from ontoextract.recognizers.locales import locales_of
from ontoextract.recognizers.quantities.ranges import CURRENCY_SIGN, RANGE_TRAITS, are_linked, is_rising, mark_ranges
from ontoextract.recognizers.scene import Arguments, Datum, Scene
from ontoextract.recognizers.signatures import Signature

_FIGURES = r"""(?ax) (?<!\d) (?:
    (?P<grouped> [1-9]\d{0,2} (?P<mark>[,.'’]) \d{3} (?:(?P=mark)\d{3}){0,5} | [1-9]\d? (?:,\d\d){1,4} ,\d{3}
        | (?<![\d][.,:/]) %s )
    (?: (?!(?P=mark)) [.,] (?P<cents>\d{1,18}) )?
    | (?P<whole> \d{1,18} | (?<![\w.,)])(?=\.) ) (?: [.,] (?P<fraction>\d{1,18}) | (?<=\d) ) ) (?!\d)"""
_SPACED_GROUPS = r"[1-9]\d{0,2} (?:[ ]\d{3}){1,6}"
_SURELY_SPACED_GROUPS = r"[1-9]\d{0,2} (?=[ ](?:0|\d00|\d{3}[ ]\d{3})) (?:[ ]\d{3}){1,6}"
"""Where a space is not the usual mark, "12 345" may well be two numbers."""
_CODE_BEFORE = r"(?:[^\W\d]|[^\W\d]{2}[-/]|\b[A-Z]-|\d[:/.,]|\d-\d+-|#)\Z"
_CODE_AFTER = r"[:/.,]\d|-\d+-\d|[^\W\d]+\d|[A-Z]\b|[_@]"
_MINUS = r"(?<![^\s(:])(?<![\d%] )[-−]\Z"
_CONTEXT = 12
_YEARS = range(1800, 2100)
_SCORES = (60, 80)
"""Some languages count on from these to nineteen."""


@dataclass
class _Numeral(Span):
    """A number while it is being read."""

    group: Decimal
    """What has been read since the last scale of a thousand or more."""
    in_words: bool
    total: Decimal = Decimal(0)
    scale: Decimal = Decimal(1)
    """The last scale that was read."""
    is_article: bool = False
    is_grouped: bool = False
    is_ambiguous: bool = False

    @property
    def value(self) -> Decimal:
        return self.total + self.group

    def multiply(self, scale: Decimal, end: int) -> None:
        if scale < 1000:
            self.group *= scale
        elif scale > self.total or not self.group:
            self.total, self.group = self.value * scale, Decimal(0)
        else:
            self.total, self.group = self.total + self.group * scale, Decimal(0)
        self.scale, self.end, self.is_article = scale, end, False

    def has_room_for(self, addend: Decimal) -> bool:
        """Return whether the addend fills only places that are still empty."""
        if addend < 1:
            return addend > 0 and self.scale == 1
        if not self.group:
            return addend < self.scale
        place = 10 ** len(str(int(addend)))
        return self.group % place == 0 or (self.group % 100 in _SCORES and addend < 20)


def decimal_literal(value: Decimal) -> Literal:
    return Literal(f"{value.normalize():f}", datatype=XSD.decimal)


@Signature(
    "Numbers in figures or words, with their scales. The value is an `xsd:decimal`.",
    optional={
        "word": "A concept whose members mean numbers.",
        "article": 'Words that are a number only before a scale, as in "a dozen".',
        "joiner": "What may stand between the words of one number.",
        "scale": "Words that mean a factor.",
        "suffix": "Letters that mean a factor where they touch figures, as in `40k`.",
        "moneySuffix": "Letters that do so only beside a currency's sign.",
    },
    traits={
        "whole": "It has no fraction.",
        "inWords": "It has no figures.",
        "scaled": "It has a scale.",
        "grouped": "Its thousands are set apart.",
        "ambiguousMark": "It has one mark before three digits, which the page's language decides.",
        "yearLike": "It could be a year.",
        "one": "It is 1.",
        "inCode": "It is part of something else, such as `A320`, `3rd` or `1.2.3`.",
        "attached": "A unit or word touches it.",
        "currencySign": "A currency's sign is beside it.",
        "percentSign": "A percent sign follows it.",
        **RANGE_TRAITS,
    },
)
def find_numerals(scene: Scene, arguments: Arguments) -> list[Datum]:
    finders = Finders(scene, arguments)
    numerals: list[_Numeral] = []
    for numeral in sorted([*_in_figures(scene), *_in_words(finders)], key=lambda item: (item.start, -item.end)):
        if numerals and numeral.start < numerals[-1].end:
            continue
        if not numerals or not _add(finders, numerals[-1], numeral):
            numerals.append(numeral)
        _read_scales(finders, numerals[-1])
    numerals = [numeral for numeral in numerals if not numeral.is_article]
    for first, second in pairwise(numerals):
        shares_scale = first.scale == 1 and second.scale >= 1000 and is_rising(first.value, second.value / second.scale)
        if shares_scale and are_linked(scene, first, second):
            first.multiply(second.scale, first.end)
    data: list[Datum] = []
    for numeral in numerals:
        data.append(_datum(scene, numeral, data[-1] if data else None))
    return mark_ranges(scene, data)


def _in_figures(scene: Scene) -> Iterator[_Numeral]:
    page = scene.page
    page_mark = next(map(get_decimal_symbol, locales_of(scene.languages)), ".")
    pattern = _FIGURES % (_SURELY_SPACED_GROUPS if page_mark == "." else _SPACED_GROUPS)
    for match in re.finditer(pattern, page.text):
        whole, fraction = match["grouped"] or match["whole"], match["cents"] or match["fraction"]
        is_ambiguous = match["mark"] in (".", ",") and whole.count(match["mark"]) == 1 and not fraction
        decimal_mark = "." if page.block_at(match.start()).role == Role.MARKUP else page_mark
        if is_ambiguous and match["mark"] == decimal_mark:
            whole, fraction = whole.split(decimal_mark)
        digits = "".join(filter(str.isdigit, whole))
        value = Decimal(f"{digits or 0}.{fraction or 0}")
        numeral = _Numeral(*match.span(), value, in_words=False, is_grouped=digits != whole, is_ambiguous=is_ambiguous)
        if re.compile(_MINUS).search(page.text, max(match.start() - 1, 0), match.start()):
            numeral.start, numeral.group = match.start() - 1, -value
        yield numeral


def _in_words(finders: Finders) -> Iterator[_Numeral]:
    for name in ("word", "article"):
        for word in finders.within(name, Span(0, len(finders.page.text))):
            yield _Numeral(word.start, word.end, Decimal(word.text), in_words=True, is_article=name == "article")


def _add(finders: Finders, numeral: _Numeral, addend: _Numeral) -> bool:
    """Add a word to the number before it, as in "forty-two" and "six and a half". Return whether it belongs there."""
    gap = fold(finders.page.text[numeral.end : addend.start])
    is_joined = gap in (" ", "-") or (len(gap) < _CONTEXT and gap.strip(" -") in finders.terms("joiner"))
    is_fraction = addend.group < 1
    if not (is_joined and addend.in_words and (numeral.in_words or is_fraction)):
        return False
    if numeral.is_article or addend.is_article or not numeral.has_room_for(addend.group):
        return False
    following = finders.at_start("scale", Span(addend.end + 1, addend.end + 1))
    if following and numeral.scale == Decimal(following.text):
        return False  # "two hundred and three hundred"
    numeral.group, numeral.end = numeral.group + addend.group, addend.end
    return True


def _read_scales(finders: Finders, numeral: _Numeral) -> None:
    text = finders.page.text
    while True:
        start = numeral.end + text.startswith((" ", "-"), numeral.end)
        scale = finders.at_start("scale", Span(start, start)) or _suffix(finders, numeral, start)
        if scale is None or (not numeral.group and Decimal(scale.text) <= numeral.scale):
            return
        numeral.multiply(Decimal(scale.text), scale.end)


def _suffix(finders: Finders, numeral: _Numeral, start: int) -> Datum | None:
    """Return the letter that scales a number in figures. Beside a currency's sign, it may stand apart."""
    if numeral.in_words or numeral.scale > 1 or finders.page.text[start - 1] == "-":
        return None
    position = Span(start, start)
    suffix = finders.at_start("suffix", position) or finders.at_start("moneySuffix", position)
    if suffix is None or finders.page.text[suffix.end : suffix.end + 1].isdigit():
        return None
    is_plain = start == numeral.end and finders.at_start("suffix", position)
    return suffix if is_plain or _has_currency_sign(finders.page.text, Span(numeral.start, suffix.end)) else None


def _has_currency_sign(text: str, span: Span) -> bool:
    neighbours = text[max(span.start - 2, 0) : span.start].rstrip()[-1:] + text[span.end : span.end + 2].lstrip()[:1]
    return bool(re.search(CURRENCY_SIGN, neighbours))


def _is_in_code(scene: Scene, numeral: _Numeral, previous: Datum | None) -> bool:
    """Return whether the figures are part of something else, such as "A320", "3rd", "1.2.3", "10:30" or "007"."""
    text = scene.page.text
    start = max(numeral.start - _CONTEXT, 0)
    if previous and previous.traits["scaled"]:
        start = max(start, previous.end)
    letters = re.compile(r"[^\W\d]+").match(text, numeral.end)
    return bool(
        re.compile(_CODE_BEFORE).search(text, start, numeral.start)
        or re.compile(_CODE_AFTER).match(text, numeral.end)
        or re.match(r"0\d", scene.page[numeral])
        or (letters and letters[0] in scene.index.terms(WORDS.ordinalEnding))
    )


def _datum(scene: Scene, numeral: _Numeral, previous: Datum | None) -> Datum:
    text, written, value = scene.page.text, scene.page[numeral], numeral.value
    traits = {
        "whole": value == value.to_integral_value(),
        "inWords": numeral.in_words,
        "scaled": numeral.scale > 1,
        "grouped": numeral.is_grouped,
        "ambiguousMark": numeral.is_ambiguous,
        "yearLike": written.isdigit() and numeral.scale == 1 and int(written) in _YEARS,
        "one": value == 1,
        "inCode": not numeral.in_words and _is_in_code(scene, numeral, previous),
        "attached": bool(re.compile(r"-?[^\W\d]").match(text, numeral.end)),
        "currencySign": _has_currency_sign(text, numeral),
        "percentSign": text.startswith(("%", " %"), numeral.end),
    }
    return Datum(numeral.start, numeral.end, {"value": decimal_literal(value)}, traits)
