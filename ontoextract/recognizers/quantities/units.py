"""Join numbers to their units: quantities such as percentages, and lengths of time."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal

from pyoxigraph import Literal

from ontoextract.common.text import Span, fold
from ontoextract.rdf.namespaces import XSD
from ontoextract.recognizers.finders import Finders
from ontoextract.recognizers.quantities.ranges import RANGE_TRAITS, mark_ranges, ranges_among
from ontoextract.recognizers.scene import Arguments, Datum, Scene
from ontoextract.recognizers.signatures import Signature

QUANTITY_TRAITS = {
    "inWords": "Its number has no figures.",
    "scaled": "Its number has a scale.",
    "sharedUnit": "Its unit is at the other end of its range.",
    **RANGE_TRAITS,
}
_UNIT_TRAITS = {**QUANTITY_TRAITS, "hyphenated": 'A hyphen joins the number and the unit, as in "three-year".'}
_KEPT_TRAITS = ("inWords", "scaled")
_ONE_UNIT = re.compile(r"P(?=\d+[YMD]|T\d+[HMS])(T?)(\d+)([A-Z])")
_CARRIES = {"Y": ("M", 12), "M": ("D", 30), "D": ("TH", 24), "TH": ("TM", 60), "TM": ("TS", 60), "TS": ("", 0)}
"""The parts of an `xsd:duration` in order, each with the part that takes its fraction."""
_MAX_GAP = 8


def quantity_of(number: Datum, span: Span, facets: dict[str, str], **traits: bool) -> Datum:
    """Return a number with the span, facets and traits that its unit gives it."""
    kept = {trait: number.traits.get(trait, 0) for trait in _KEPT_TRAITS}
    return Datum(span.start, span.end, {"value": number.facets["value"], **facets}, kept | traits)


def with_units(scene: Scene, numbers: Sequence[Datum], read: Callable[[Datum], Datum | None]) -> list[Datum]:
    """Return the quantities that `read` makes of the numbers. A range needs its unit at one end only."""
    quantities = [read(number) for number in numbers]
    for low, high in ranges_among(scene, numbers):
        first, second = quantities[low], quantities[high]
        if first and not second and first.start < numbers[low].start:
            quantities[high] = _with_unit_of(first, numbers[high])
        elif second and not first and second.end > numbers[high].end:
            quantities[low] = _with_unit_of(second, numbers[low])
    return mark_ranges(scene, [quantity for quantity in quantities if quantity])


def _with_unit_of(quantity: Datum, number: Datum) -> Datum:
    facets = {**quantity.facets, "value": number.facets["value"]}
    return Datum(number.start, number.end, facets, {**quantity.traits, "sharedUnit": 1.0})


@Signature(
    "Numbers that a unit follows. The value is the number.",
    required={"number": "The numbers.", "unit": "The units."},
    facets={"unit": "The value of the unit."},
    traits=_UNIT_TRAITS,
)
def find_quantities(scene: Scene, arguments: Arguments) -> list[Datum]:
    return _quantities(Finders(scene, arguments), scene.find(arguments["number"]))


def _quantities(finders: Finders, numbers: Sequence[Datum]) -> list[Datum]:
    def read(number: Datum) -> Datum | None:
        start = number.end + finders.page.text.startswith((" ", "-"), number.end)
        unit = finders.at_start("unit", Span(start, start))
        if unit is None:
            return None
        is_hyphenated = finders.page.text[start - 1] == "-"
        return quantity_of(number, Span(number.start, unit.end), {"unit": unit.text}, hyphenated=is_hyphenated)

    return with_units(finders.scene, numbers, read)


@Signature(
    'Lengths of time, such as "2 hours and 30 minutes". The value is an `xsd:duration` in the units as written.',
    required={"number": "The numbers.", "unit": "A concept whose members mean a duration of one part, such as `P7D`."},
    optional={
        "article": 'Words that are a number before a unit, as in "a week".',
        "fraction": 'What adds to the unit before it, as "and a half" does.',
        "joiner": "What may stand between two parts.",
    },
    traits={**_UNIT_TRAITS, "article": 'Its number is only an article, as in "£200 a week".'},
)
def find_durations(scene: Scene, arguments: Arguments) -> Iterator[Datum]:
    finders = Finders(scene, arguments)
    articles = finders.within("article", Span(0, len(scene.page.text)))
    numbers = sorted([*scene.find(arguments["number"]), *articles], key=lambda number: number.start)
    article_starts = {article.start for article in articles}
    runs: list[list[Datum]] = []
    for quantity in _quantities(finders, numbers):
        if not _ONE_UNIT.fullmatch(str(quantity.facets["unit"])) or Decimal(quantity.text) < 0:
            continue
        if runs and quantity.start < runs[-1][-1].end:
            continue
        if runs and quantity.start not in article_starts and _continues(finders, runs[-1][-1], quantity):
            runs[-1].append(quantity)
        else:
            runs.append([_with_fraction(finders, quantity)])
    for run in runs:
        traits = {**run[0].traits, "article": run[0].start in article_starts and Decimal(run[0].text) == 1}
        yield Datum(run[0].start, run[-1].end, {"value": _duration(run)}, traits)


def _with_fraction(finders: Finders, quantity: Datum) -> Datum:
    """Return the quantity with a fraction that follows its unit, as in "an hour and a half"."""
    fraction = finders.at_start("fraction", Span(quantity.end + 1, quantity.end + 1))
    if fraction is None:
        return quantity
    value = str(Decimal(quantity.text) + Decimal(fraction.text))
    return replace(quantity, end=fraction.end, facets={**quantity.facets, "value": value})


def _part(quantity: Datum) -> tuple[str, Decimal]:
    """Return the part of a duration that a quantity fills, and with how much."""
    ((in_time, count, letter),) = _ONE_UNIT.findall(str(quantity.facets["unit"]))
    return in_time + letter, int(count) * Decimal(quantity.text)


def _continues(finders: Finders, quantity: Datum, following: Datum) -> bool:
    if following.start - quantity.end > _MAX_GAP:
        return False
    gap = fold(finders.page.text[quantity.end : following.start]).strip(" ,")
    order = list(_CARRIES)
    is_next_part = order.index(_part(following)[0]) == order.index(_part(quantity)[0]) + 1
    return is_next_part and (not gap or gap in finders.terms("joiner"))


def _duration(run: Sequence[Datum]) -> Literal:
    amounts = dict(map(_part, run))
    counts: dict[str, int] = {}
    for part, (smaller, ratio) in _CARRIES.items():
        amount = amounts.get(part, Decimal(0))
        counts[part] = int(amount)
        amounts[smaller] = amounts.get(smaller, Decimal(0)) + (amount - counts[part]) * ratio
    days = "".join(f"{count}{part}" for part, count in counts.items() if count and len(part) == 1)
    time = "".join(f"{count}{part[1]}" for part, count in counts.items() if count and len(part) == 2)
    return Literal(f"P{days}T{time}" if time else f"P{days or '0D'}", datatype=XSD.duration)
