"""The text that a label introduces, as in a form: "Label: text", two cells of a row, or a term and its definition."""

import re
from collections.abc import Iterator

from ontoextract.common.text import Span
from ontoextract.page.model import Page
from ontoextract.page.text.plain_text import LABELLED_LINE, starts_in_lower_case
from ontoextract.rdf.namespaces import WORDS
from ontoextract.recognizers.finders import Wording
from ontoextract.recognizers.scene import Arguments, Datum, Scene
from ontoextract.recognizers.span_tools import clear_of, close_bracket, trimmed

_MOST_LINES = 4
_AFTER_LABEL = re.compile(r" ?:\s*|[\t\n]| [-–—] ")
_FORM_LINE = re.compile(r"[^\W\d_]+:(?:\s|$)")
_UNFINISHED = re.compile(r"(?:[:,&]| [a-z]{1,3})\Z")
_OPENING, _CLOSING = ' "“', ' \t"”.,;:-–—'


_ROMAN = re.compile(r"\b(?=[IVXL])(?:XL|L?X{0,3})(?:IX|IV|V?I{0,3})\b(?![-/'’])")
_NUMERALS = {"I": 1, "V": 5, "X": 10, "L": 50}


def find_labelled_text(scene: Scene, arguments: Arguments) -> Iterator[Datum]:
    """What follows each `label` that opens a line or a cell, to the end of that or to the first `stop`."""
    page, wording = scene.page, Wording(scene, arguments)
    for label in scene.find(arguments["label"]):
        gap = _AFTER_LABEL.match(page.text, label.end)
        if gap is None or not _is_label(page, label, has_colon=":" in gap[0]):
            continue
        entry = Span(gap.end(), _end_of_entry(page, gap.end()))
        is_below = "\n" in gap[0]
        if is_below and _FORM_LINE.match(page[entry]):
            continue  # the label was left blank
        for stop in wording.within("stop", entry)[:1]:
            entry = Span(entry.start, stop.start)
        entry = trimmed(page.text, entry, _OPENING, _CLOSING)
        if value := " ".join(page[entry].split()):
            yield Datum(entry.start, entry.end, {"value": value}, {"below": is_below})


def _is_label(page: Page, label: Span, has_colon: bool) -> bool:
    """Without a colon, it must open a line that is not the header of several columns."""
    line = page.block_at(label.start)
    if has_colon:
        return label.start == line.start or page.text[label.start - 1] == "\t"
    return label.start == line.start and page[line].count("\t") < 2


def _end_of_entry(page: Page, start: int) -> int:
    if (tab := page.text.find("\t", start, page.block_at(start).end)) >= 0:
        return tab
    index = page.index_at(start)
    end = max(page.blocks[index].end, start)
    for block in page.blocks[index + 1 : index + _MOST_LINES]:
        so_far, line = page.text[start:end], page[block]
        is_in_quotes = sum(map(so_far.count, '"“”')) % 2 == 1
        goes_on = is_in_quotes or starts_in_lower_case(line) or _UNFINISHED.search(so_far[-4:])
        if not block.continues or LABELLED_LINE.match(line) or not goes_on:
            break
        end = block.end
    return end


def find_runs(scene: Scene, arguments: Arguments) -> Iterator[Datum]:
    """Each longest run of `part`, joined by a space or a `link`. A part that touches a `stop` is left out."""
    text, wording = scene.page.text, Wording(scene, arguments)
    stops = scene.find(arguments["stop"]) if "stop" in arguments else ()
    runs: list[Span] = []
    for part in clear_of(stops, scene.find(arguments["part"])):
        if runs and _joins(wording, Span(runs[-1].end, max(part.start, runs[-1].end))):
            last = runs.pop()
            runs.append(Span(last.start, max(last.end, part.end)))
        else:
            runs.append(part)
    for run in runs:
        end = close_bracket(text, run.start, run.end)
        yield Datum(run.start, end, {"value": " ".join(text[run.start : end].split())})


def _joins(wording: Wording, gap: Span) -> bool:
    text = wording.page.text
    if gap.end - gap.start <= 1 and text[gap.start : gap.end] in ("", " "):
        return True
    return any(
        not text[gap.start : link.start].strip(" ") and not text[link.end : gap.end].strip(" ")
        for link in wording.within("link", gap)[:1]
    )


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
