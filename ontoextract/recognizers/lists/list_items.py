"""The items of a list, cleaned, and what they have in common."""

import re
from collections.abc import Callable, Iterable, Mapping

from ontoextract.common.text import Span
from ontoextract.page.model import Page
from ontoextract.recognizers.finders import Finders
from ontoextract.recognizers.scene import Datum
from ontoextract.recognizers.span_tools import last_word, length, starting_in, trim_span

LONG_ITEM = 220
_FEW_ITEMS = 3
_MANY_ITEMS = 8
_LONGEST_ITEM = 700
_SHORTEST_DESCRIPTION = 25
_BEFORE_ITEM = " \t\n-–—•·*,;:"
_AFTER_ITEM = " \t\n.,;:…"
_MARKER = re.compile(
    r"""(?: \(? (?:[A-Z]?\d{1,2}(?:\.\d{1,2})* | [a-z] | [ivx]{2,4} | [IVX]{1,4}) (?:[.)] | \s[-–—] | :) \s
          | [A-Z]\w+ \s \d{1,2} \s? [.:–—-] (?=\s?[A-ZÀ-Þ])  # a numbered label
          | 0\d \s
          | [^\w\s("“'‘«¿¡.]+
        ) \s*""",
    re.VERBOSE,
)
_WORD = re.compile(r"[^\W\d_]{2}")
_NUMERAL = re.compile(r"(?:[ivx]{1,4}|[IVX]{1,4}|[^\W\d]+ (?:0\d|[1-9]|[IVX]{1,4}))\W?")
_NUMBER = re.compile(r"(?<![\w.-])\d+(?![\w.-]{0,3}[^\W\d]|\.\d)")
_DESCRIPTION = re.compile(r" [A-ZÀ-Þ]")


def has_words(text: str) -> bool:
    """An icon or a number on a line of its own has none, nor has a label such as "Part 2"."""
    return bool(_WORD.search(text)) and not _NUMERAL.fullmatch(text)


def as_list(finders: Finders, spans: Iterable[Span], traits: Mapping[str, float]) -> Datum | None:
    """With the traits that tell how many items it has, and what share of them is of each sort."""
    page = finders.page
    items = [item for span in spans if (item := _cleaned(finders, span))]
    if not items:
        return None

    def share(test: Callable[[Span], object]) -> float:
        return sum(bool(test(item)) for item in items) / len(items)

    whole = Span(items[0].start, items[-1].end)
    shares = {
        "single": len(items) == 1,
        "few": len(items) <= _FEW_ITEMS,
        "many": min(len(items) / _MANY_ITEMS, 1),
        "long": share(lambda item: length(item) > LONG_ITEM),
        "numbers": share(lambda item: _NUMBER.search(page[item])),
        "foreign": share(lambda item: finders.within("foreign", item)),
        "links": min(sum(map(length, starting_in(page.links, whole))) / sum(map(length, items)), 1),
    }
    parts = tuple(Datum(item.start, item.end, {"value": page[item]}) for item in items)
    return Datum(whole.start, whole.end, traits={**shares, **traits}, parts=parts)


def _cleaned(finders: Finders, span: Span) -> Span | None:
    """Without its marker and closing punctuation. A filler is no item."""
    text = finders.page.text
    item = trim_span(text, span, _BEFORE_ITEM, _AFTER_ITEM)
    item = trim_span(text, item, ".… ", "") if text.startswith(("..", "…"), item.start) else item
    if marker := _MARKER.match(text, item.start, item.end):
        item = Span(marker.end(), item.end)
    whole = title_of(finders.page, item)
    item = _without_conjunctions(finders, whole)
    is_filler = finders.at_start("openEnd", item) or finders.covers("filler", item) or finders.covers("filler", whole)
    return item if length(item) <= _LONGEST_ITEM and has_words(finders.page[item]) and not is_filler else None


def title_of(page: Page, item: Span) -> Span:
    """Of a card on one line, whose bold title no punctuation parts from its description."""
    for bold in starting_in(page.bold, item)[:1]:
        is_title = bold.start == item.start and page.text[bold.end - 1].isalnum()
        if is_title and item.end - bold.end >= _SHORTEST_DESCRIPTION and _DESCRIPTION.match(page.text, bold.end):
            return bold
    return item


def _without_conjunctions(finders: Finders, item: Span) -> Span:
    text = finders.page.text
    opening = finders.at_start("conjunction", item)
    if opening and opening.end < item.end and text[opening.start].islower() and text[opening.end] == " ":
        item = trim_span(text, Span(opening.end, item.end), _BEFORE_ITEM, "")
    last = last_word(text, item)
    if finders.page[last].islower() and finders.covers("conjunction", last):
        item = trim_span(text, Span(item.start, last.start), "", _AFTER_ITEM)
    return item
