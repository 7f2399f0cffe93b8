"""Ordinal numbers: in digits, in Roman numerals and in words."""

import re
from collections.abc import Iterator

from ontoextract.rdf.namespaces import WORDS
from ontoextract.recognizers.scene import Arguments, Datum, Scene

_ROMAN = re.compile(r"\b(?=[IVXL])(?:XL|L?X{0,3})(?:IX|IV|V?I{0,3})\b(?![-/'’])")
_NUMERALS = {"I": 1, "V": 5, "X": 10, "L": 50}


def find_ordinals(scene: Scene, arguments: Arguments) -> Iterator[Datum]:
    """`words` is a concept whose members mean numbers; two in a row add up, as in "twenty-first"."""
    endings = "|".join(map(re.escape, sorted(scene.index.terms(WORDS.ordinalEnding), key=len, reverse=True)))
    in_digits = re.compile(rf"(?<![\w.,:/-])([1-9]\d?|1\d\d)(?:\.? ?(?:{endings})|[ao]|\.(?= ))(?!\w)", re.IGNORECASE)
    for match in in_digits.finditer(scene.page.text):
        yield Datum(match.start(), match.end(), {"value": int(match[1])}, {"dotted": match[0] == f"{match[1]}."})
    for match in _ROMAN.finditer(scene.page.text):
        if match[0]:
            yield Datum(match.start(), match.end(), {"value": _roman(match[0])}, {"roman": 1})
    yield from _in_words(scene, arguments)


def _roman(numeral: str) -> int:
    values = [_NUMERALS[letter] for letter in numeral]
    return sum(
        -value if value < following else value for value, following in zip(values, [*values[1:], 0], strict=True)
    )


def _in_words(scene: Scene, arguments: Arguments) -> Iterator[Datum]:
    found: list[tuple[int, int, int]] = []
    for word in scene.find(arguments["words"]):
        start, number = word.start, int(getattr(word.facets["value"], "value", 0))
        if found and found[-1][1] + 1 == start and found[-1][2] % 10 == 0 and number < 10:
            start, _, tens = found.pop()
            number += tens
        found.append((start, word.end, number))
    return (Datum(start, end, {"value": number}) for start, end, number in found)
