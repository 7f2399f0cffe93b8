"""Find amounts of money: a number with a currency's symbol, code or name before or after it."""

import re
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from babel.core import get_global
from babel.numbers import get_currency_name
from pyoxigraph import NamedNode

from ontoextract.common.text import Span, fold
from ontoextract.domain.extractors.concepts import ConceptIndex
from ontoextract.recognizers.finders import Finders
from ontoextract.recognizers.locales import locales_of
from ontoextract.recognizers.quantities.numerals import decimal_literal
from ontoextract.recognizers.quantities.units import QUANTITY_TRAITS, quantity_of, with_units
from ontoextract.recognizers.scene import Arguments, Datum, Scene
from ontoextract.recognizers.signatures import Signature

_MAX_SYMBOL_LENGTH = 5
_MAX_NAME_LENGTH = 40
_SUBUNITS = 100
_DOTTED = re.compile(r"\.\w")
_BEFORE_CURRENCY = re.compile(r"(?:[,.][-–—]{1,2}|\.(?= ))?[ -]?")
"""A dash may stand for no cents, and a full stop may close a scale's short form."""


class _Currencies(NamedTuple):
    """ISO 4217 codes, by what stands for them."""

    symbols: dict[str, str]
    """As written, with the codes themselves."""
    names: dict[str, str]
    """Folded."""


class _Mark(NamedTuple):
    start: int
    end: int
    currency: str


@lru_cache(maxsize=64)
def _currencies(index: ConceptIndex, languages: tuple[str, ...], own: NamedNode | None) -> _Currencies:
    """Return CLDR's words for the currencies in use. The main language's come first, and Turtle's before those."""
    histories = get_global("territory_currencies").values()
    codes = {code for history in histories for code, _, until, is_tender in history if is_tender and not until}
    symbols = {code: code for code in codes}
    names: dict[str, str] = {}
    for locale in reversed(locales_of(languages)):
        for code in sorted(codes):
            symbols[locale.currency_symbols.get(code, code)] = code
            names |= {fold(get_currency_name(code, count, locale)): code for count in (None, 1, 2)}
    names = {name: code for name, code in names.items() if name != code.lower()}
    meanings = list(index.meanings(own)) if own else []
    for term, code in reversed(meanings):  # Of two members with one term, the first counts.
        if term.islower() and term[-1].isalpha():
            names[fold(term)] = code
        else:
            symbols[term] = code
    return _Currencies(symbols, names)


@Signature(
    "Numbers with a currency's symbol, code or name before or after them. The value is an `xsd:decimal`.",
    required={"number": "The numbers."},
    optional={
        "currency": "A concept whose members mean ISO codes. Its terms add to Babel's, and overrule them.",
        "subunit": "The same for hundredths, such as pence.",
        "joiner": "What leads from a scale to a currency's name.",
        "except": "Codes and names that are no currency.",
    },
    facets={"currency": "The ISO 4217 code."},
    traits={
        **QUANTITY_TRAITS,
        "code": "The currency is given by its code.",
        "named": "The currency is given by its name.",
        "before": "The currency stands before the number.",
    },
)
def find_money(scene: Scene, arguments: Arguments) -> list[Datum]:
    return with_units(scene, scene.find(arguments["number"]), _MoneyReader(scene, arguments).read)


class _MoneyReader:
    """Reads the numbers of one page in order, so that a symbol between two serves only one."""

    def __init__(self, scene: Scene, arguments: Arguments) -> None:
        self._page = scene.page
        self._finders = Finders(scene, arguments)
        self._known = _currencies(scene.index, scene.languages, arguments.get("currency"))
        self._read_until = 0

    def read(self, number: Datum) -> Datum | None:
        before, after = self._mark_before(number), self._mark_after(number)
        if before and after and self._page.text[after.start : after.end] != after.currency:
            after = None  # Only a code can say which currency a symbol means: "$50 CAD".
        if (mark := after or before) is None:
            return self._in_subunits(number)
        span = Span(before.start if before else number.start, after.end if after else number.end)
        written, self._read_until = self._page.text[mark.start : mark.end], span.end
        is_named = written not in self._known.symbols
        amount = quantity_of(
            number, span, {"currency": mark.currency}, code=written == mark.currency, named=is_named, before=not after
        )
        figures = self._page[number]
        if number.traits.get("ambiguousMark") and not number.traits.get("scaled") and (after or figures[-1] == "0"):
            # A price seldom has three decimals, whatever the page's language.
            value = decimal_literal(Decimal(re.sub("[.,]", "", figures).replace("−", "-")))
            return replace(amount, facets={**amount.facets, "value": value})
        return amount

    def _mark_before(self, number: Datum) -> _Mark | None:
        text = self._page.text
        end = number.start - text.endswith(" ", 0, number.start)
        if number.traits.get("inWords"):
            return None
        for start in range(max(end - _MAX_SYMBOL_LENGTH, self._read_until), end):
            currency = self._known.symbols.get(text[start:end])
            if currency and not (text[start].isalpha() and text[start - 1 : start].isalnum()):
                return self._unless_ruled_out(_Mark(start, end, currency))
        return None

    def _mark_after(self, number: Datum) -> _Mark | None:
        text, gap = self._page.text, _BEFORE_CURRENCY.match(self._page.text, number.end)
        start = gap.end() if gap else number.end
        if text.startswith(". ", number.end) and not number.traits.get("scaled"):
            return None
        if number.traits.get("scaled") and (joiner := self._finders.at_start("joiner", Span(start, start))):
            start = joiner.end + 1
        for end in range(min(start + _MAX_NAME_LENGTH, len(text)), start, -1):
            currency = self._known.symbols.get(text[start:end]) or self._known.names.get(self._page.folded[start:end])
            if currency and not text[end : end + 1].isalnum():
                opens_next = number.traits.get("yearLike") and text[end : end + 2].strip().isdigit()
                return None if opens_next else self._unless_ruled_out(_Mark(start, end, currency))
        return None

    def _unless_ruled_out(self, mark: _Mark) -> _Mark | None:
        return None if self._finders.at_start("except", Span(mark.start, mark.end)) else mark

    def _in_subunits(self, number: Datum) -> Datum | None:
        start = number.end + self._page.text.startswith(" ", number.end)
        subunit = self._finders.at_start("subunit", Span(start, start))
        if subunit is None or Decimal(number.text) >= _SUBUNITS or number.traits.get("inCode"):
            return None
        if subunit.end - start == 1 and (start > number.end or _DOTTED.match(self._page.text, subunit.end)):
            return None  # "5 p.m."
        amount = quantity_of(number, Span(number.start, subunit.end), {"currency": subunit.text}, named=True)
        return replace(amount, facets={**amount.facets, "value": decimal_literal(Decimal(number.text) / _SUBUNITS)})
