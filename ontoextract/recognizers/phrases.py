"""Recognizers for short phrases: the text after a label, runs of smaller data, and ordinal numbers."""

import re
from collections.abc import Iterator
from functools import lru_cache

from ontoextract.common.text import Span
from ontoextract.domain.extractors.concepts import ConceptIndex
from ontoextract.page.model import Page
from ontoextract.page.text.plain_text import LABELLED_LINE, starts_in_lower_case
from ontoextract.rdf.namespaces import WORDS
from ontoextract.recognizers.finders import Finders
from ontoextract.recognizers.scene import Arguments, Datum, Scene
from ontoextract.recognizers.signatures import Signature
from ontoextract.recognizers.span_tools import drop_overlapping, include_closing_bracket, trim_span

_MAX_WRAPPED_LINES = 4
_AFTER_LABEL = re.compile(r" ?:\s*|[\t\n]| [-–—] ")
_FORM_LINE = re.compile(r"[^\W\d_]+:(?:\s|$)")
_UNFINISHED = re.compile(r"(?:[:,&]| [a-z]{1,3})\Z")
_TRIM_BEFORE, _TRIM_AFTER = ' "“', ' \t"”.,;:-–—'


_ROMAN_LETTERS = re.compile(r"[IVXL](?<!\w.)[IVXL]*\b(?![-/'’])")
_ROMAN = re.compile(r"(?:XL|L?X{0,3})(?:IX|IV|V?I{0,3})")
_NUMERALS = {"I": 1, "V": 5, "X": 10, "L": 50}


@Signature(
    "The text after a label that opens a line or cell: `Label: text`, the next cell, or the line below.",
    required={"label": "The labels."},
    optional={"stop": "What ends the text before its line or cell does."},
    traits={"below": "It is on the line below its label."},
)
def find_labelled_text(scene: Scene, arguments: Arguments) -> Iterator[Datum]:
    page, finders = scene.page, Finders(scene, arguments)
    for label in scene.find(arguments["label"]):
        gap = _AFTER_LABEL.match(page.text, label.end)
        if gap is None or not _is_label(page, label, has_colon=":" in gap[0]):
            continue
        span = Span(gap.end(), _end_of_value(page, gap.end()))
        is_below = "\n" in gap[0]
        if is_below and _FORM_LINE.match(page[span]):
            continue  # the label was left blank
        if stops := finders.within("stop", span):
            span = Span(span.start, stops[0].start)
        span = trim_span(page.text, span, _TRIM_BEFORE, _TRIM_AFTER)
        if value := " ".join(page[span].split()):
            yield Datum(span.start, span.end, {"value": value}, {"below": is_below})


def _is_label(page: Page, label: Span, has_colon: bool) -> bool:
    """Return whether the span opens a line or cell. Without a colon, it must open a line of at most two cells."""
    line = page.block_at(label.start)
    if has_colon:
        return label.start == line.start or page.text[label.start - 1] == "\t"
    return label.start == line.start and page[line].count("\t") < 2


def _end_of_value(page: Page, start: int) -> int:
    """Return the end of the cell, or of the last line that the text wraps onto."""
    if (tab := page.text.find("\t", start, page.block_at(start).end)) >= 0:
        return tab
    index = page.index_at(start)
    end = max(page.blocks[index].end, start)
    for block in page.blocks[index + 1 : index + _MAX_WRAPPED_LINES]:
        so_far, line = page.text[start:end], page[block]
        is_in_quotes = sum(map(so_far.count, '"“”')) % 2 == 1
        is_wrapped = is_in_quotes or starts_in_lower_case(line) or _UNFINISHED.search(so_far[-4:])
        if not block.continues or LABELLED_LINE.match(line) or not is_wrapped:
            break
        end = block.end
    return end


@Signature(
    "Neighbouring data joined into one, such as the words of a room's name.",
    required={"part": "The data to join, where only a space is between them."},
    optional={
        "joiner": "What else may stand between two parts.",
        "stop": "What is never in a run. A part that overlaps it is left out.",
    },
    argument_aliases={"link": "joiner"},
)
def find_runs(scene: Scene, arguments: Arguments) -> Iterator[Datum]:
    text, finders = scene.page.text, Finders(scene, arguments)
    stops = scene.find(arguments["stop"]) if "stop" in arguments else ()
    runs: list[Span] = []
    for part in drop_overlapping(stops, scene.find(arguments["part"])):
        if runs and _is_joining_gap(finders, Span(runs[-1].end, max(part.start, runs[-1].end))):
            last = runs.pop()
            runs.append(Span(last.start, max(last.end, part.end)))
        else:
            runs.append(part)
    for run in runs:
        end = include_closing_bracket(text, run.start, run.end)
        yield Datum(run.start, end, {"value": " ".join(text[run.start : end].split())})


def _is_joining_gap(finders: Finders, gap: Span) -> bool:
    """Return whether the gap is empty, a space, or a `joiner` with nothing but spaces around it."""
    text = finders.page.text
    if gap.end - gap.start <= 1 and text[gap.start : gap.end] in ("", " "):
        return True
    joiners = finders.within("joiner", gap)
    if not joiners:
        return False
    return not text[gap.start : joiners[0].start].strip(" ") and not text[joiners[0].end : gap.end].strip(" ")


@Signature(
    "Ordinal numbers such as 12th, XII or twelfth. The value is an integer.",
    required={"words": 'A concept whose members mean numbers. Two in a row add up, as in "twenty-first".'},
    traits={
        "dotted": "It is a number with only a full stop after it.",
        "roman": "It is a Roman numeral.",
    },
)
def find_ordinals(scene: Scene, arguments: Arguments) -> Iterator[Datum]:
    for match in _ordinal_in_digits(scene.index).finditer(scene.page.text):
        yield Datum(match.start(), match.end(), {"value": int(match[1])}, {"dotted": match[0] == f"{match[1]}."})
    for match in _ROMAN_LETTERS.finditer(scene.page.text):
        if _ROMAN.fullmatch(match[0]):
            yield Datum(match.start(), match.end(), {"value": _parse_roman(match[0])}, {"roman": 1})
    yield from _ordinals_in_words(scene, arguments)


@lru_cache(maxsize=64)
def _ordinal_in_digits(index: ConceptIndex) -> re.Pattern[str]:
    endings = "|".join(map(re.escape, sorted(index.terms(WORDS.ordinalEnding), key=len, reverse=True)))
    number = r"[1-9](?<![\w.,:/-].)(?:\d?|(?<=1)\d\d)"
    return re.compile(rf"({number})(?i:\.? ?(?:{endings})|[ao]|\.(?= ))(?:(?<=°)|(?!\w))")


def _parse_roman(numeral: str) -> int:
    values = [_NUMERALS[letter] for letter in numeral]
    return sum(
        -value if value < following else value for value, following in zip(values, [*values[1:], 0], strict=True)
    )


def _ordinals_in_words(scene: Scene, arguments: Arguments) -> Iterator[Datum]:
    ordinals: list[tuple[int, int, int]] = []
    for word in scene.find(arguments["words"]):
        start, number = word.start, int(getattr(word.facets["value"], "value", 0))
        if ordinals:
            previous_start, previous_end, previous_number = ordinals[-1]
            if previous_end + 1 == start and previous_number % 10 == 0 and number < 10:
                start, number = previous_start, previous_number + number
                ordinals.pop()
        ordinals.append((start, word.end, number))
    return (Datum(start, end, {"value": number}) for start, end, number in ordinals)
