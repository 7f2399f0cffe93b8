"""Clean the items of a list, and describe them by traits."""

import re
from collections.abc import Callable, Iterable, Mapping

from ontoextract.common.text import Span
from ontoextract.page.model import Page
from ontoextract.recognizers.finders import Finders
from ontoextract.recognizers.scene import Datum
from ontoextract.recognizers.span_tools import last_word, length, starting_in, trim_span

LONG_ITEM_CHARACTERS = 220
_FEW_ITEMS = 3
_MANY_ITEMS = 8
_MAX_ITEM_CHARACTERS = 700
_MIN_DESCRIPTION_CHARACTERS = 25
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

ITEM_ARGUMENTS = {
    "conjunction": "What joins the last two of a series.",
    "filler": "A whole item that only says that there is more. It is left out.",
    "openEnd": "What starts such an item.",
    "foreign": "Words that are frequent in other lists, and rare in the items that are wanted.",
}
ITEM_TRAITS = {
    "single": "It has one item.",
    "few": "It has at most three items.",
    "many": "How many items it has: 1 at eight.",
    "long": "The share of its items that have over 220 characters.",
    "numbers": "The share of its items that have a number.",
    "foreign": "The share of its items that have a `foreign` word.",
    "links": "The share of its text that is linked.",
}


def has_words(text: str) -> bool:
    """Return whether the text has real words, unlike an icon, a number or a label such as "Part 2"."""
    return bool(_WORD.search(text)) and not _NUMERAL.fullmatch(text)


def list_datum(finders: Finders, spans: Iterable[Span], traits: Mapping[str, float]) -> Datum | None:
    """Return a datum with the cleaned items as its parts, or None if no item is left.

    The given traits are joined by those for the number of items and the share of each kind.
    """
    page = finders.page
    items = [item for span in spans if (item := _clean_item(finders, span))]
    if not items:
        return None

    def share(test: Callable[[Span], object]) -> float:
        return sum(bool(test(item)) for item in items) / len(items)

    whole = Span(items[0].start, items[-1].end)
    shares = {
        "single": len(items) == 1,
        "few": len(items) <= _FEW_ITEMS,
        "many": min(len(items) / _MANY_ITEMS, 1),
        "long": share(lambda item: length(item) > LONG_ITEM_CHARACTERS),
        "numbers": share(lambda item: _NUMBER.search(page[item])),
        "foreign": share(lambda item: finders.within("foreign", item)),
        "links": min(sum(map(length, starting_in(page.links, whole))) / sum(map(length, items)), 1),
    }
    parts = tuple(Datum(item.start, item.end, {"value": page[item]}) for item in items)
    return Datum(whole.start, whole.end, traits={**shares, **traits}, parts=parts)


def _clean_item(finders: Finders, span: Span) -> Span | None:
    """Return the item without its marker and final punctuation, or None for a filler such as "and more"."""
    text = finders.page.text
    item = trim_span(text, span, _BEFORE_ITEM, _AFTER_ITEM)
    if text.startswith(("..", "…"), item.start):
        item = trim_span(text, item, ".… ", "")
    if marker := _MARKER.match(text, item.start, item.end):
        item = Span(marker.end(), item.end)
    whole = title_of(finders.page, item)
    item = _without_conjunctions(finders, whole)
    is_filler = finders.at_start("openEnd", item) or finders.covers("filler", item) or finders.covers("filler", whole)
    return item if length(item) <= _MAX_ITEM_CHARACTERS and has_words(finders.page[item]) and not is_filler else None


def title_of(page: Page, item: Span) -> Span:
    """Return the item's bold title if a description follows it with no punctuation, and else the whole item."""
    if bold_spans := starting_in(page.bold, item):
        bold = bold_spans[0]
        is_title = bold.start == item.start and page.text[bold.end - 1].isalnum()
        if is_title and item.end - bold.end >= _MIN_DESCRIPTION_CHARACTERS and _DESCRIPTION.match(page.text, bold.end):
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
