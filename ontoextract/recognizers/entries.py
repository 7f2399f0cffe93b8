"""The text that a label introduces, as in a form: "Label: text", two cells of a row, or a term and its definition."""

import re
from collections.abc import Iterator

from ontoextract.common.text import Span
from ontoextract.page.model import Page
from ontoextract.page.wrapping import LABELLED, runs_on
from ontoextract.recognizers.lists.wording import Wording, trimmed
from ontoextract.recognizers.scene import Arguments, Datum, Scene

_MOST_LINES = 4
_AFTER_LABEL = re.compile(r" ?:\s*|[\t\n]| [-–—] ")
_FORM_LINE = re.compile(r"[^\W\d_]+:(?:\s|$)")
_UNFINISHED = re.compile(r"(?:[:,&]| [a-z]{1,3})\Z")
_OPENING, _CLOSING = ' "“', ' \t"”.,;:-–—'


def find_entries(scene: Scene, arguments: Arguments) -> Iterator[Datum]:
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
        goes_on = is_in_quotes or runs_on(line) or _UNFINISHED.search(so_far[-4:])
        if not block.continues or LABELLED.match(line) or not goes_on:
            break
        end = block.end
    return end
