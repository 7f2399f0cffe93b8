"""The items of a list, cleaned, and what they have in common."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Mapping
from operator import attrgetter

from ontoextract.page.model import Page
from ontoextract.recognizers.lists.wording import Wording, length, trimmed
from ontoextract.recognizers.scene import Datum
from ontoextract.text import Span

MANY_ITEMS = 8
LONG_ITEM = 220
_LONGEST_ITEM = 700
_START = attrgetter("start")
_BEFORE_ITEM = " \t\n-–—•·*,;:"
_AFTER_ITEM = " \t\n.,;:…"
_MARKER = re.compile(
    r"(?:\(?(?:[A-Z]?\d{1,2}(?:\.\d{1,2})*|[a-z]|[ivx]{2,4})(?:[.)]|\s?[-–:])\s|[^\w\s(\"“'‘¿¡.]+\s?)\s*"
)
_WORD = re.compile(r"[^\W\d_]{2}")
_NUMERAL = re.compile(r"[ivx]{1,4}\W?|[IVX]{1,4}\W?")
_NUMBER = re.compile(r"(?<![\w.-])\d+(?![\w.-]*[^\W\d])")


def has_words(text: str) -> bool:
    """An icon or a numeral on a line of its own has none."""
    return bool(_WORD.search(text)) and not _NUMERAL.fullmatch(text)


def as_list(wording: Wording, spans: Iterable[Span], traits: Mapping[str, float]) -> Datum | None:
    """With the traits that tell how many items it has, and what share of them is of each sort."""
    page = wording.page
    items = [item for span in spans if (item := _cleaned(wording, span))]
    if not items:
        return None

    def share(test: Callable[[Span], object]) -> float:
        return sum(bool(test(item)) for item in items) / len(items)

    shares = {
        "single": len(items) == 1,
        "pair": len(items) == 2,
        "many": min(len(items) / MANY_ITEMS, 1),
        "long": share(lambda item: length(item) > LONG_ITEM),
        "numbers": share(lambda item: _NUMBER.search(page[item])),
        "foreign": share(lambda item: wording.within("foreign", item)),
        "links": _linked_share(page, items),
    }
    parts = tuple(Datum(item.start, item.end, {"value": page[item]}) for item in items)
    return Datum(items[0].start, items[-1].end, traits={**shares, **traits}, parts=parts)


def _cleaned(wording: Wording, span: Span) -> Span | None:
    """Without its marker, the word that joins it to its neighbour, and closing punctuation."""
    text = wording.page.text
    item = trimmed(text, span, _BEFORE_ITEM, _AFTER_ITEM)
    if marker := _MARKER.match(text, item.start, item.end):
        item = Span(marker.end(), item.end)
    if (
        (link := wording.at_start("conjunction", item))
        and text[link.start].islower()
        and text[link.end : link.end + 1] == " "
    ):
        item = trimmed(text, Span(link.end, max(item.end, link.end)), _BEFORE_ITEM, "")
    for link in wording.within("conjunction", item)[-1:]:
        if link.end == item.end and text[link.start].islower():
            item = trimmed(text, Span(item.start, link.start), "", _AFTER_ITEM)
    is_item = length(item) <= _LONGEST_ITEM and has_words(wording.page[item]) and not _is_filler(wording, item)
    return item if is_item else None


def _is_filler(wording: Wording, item: Span) -> bool:
    if wording.at_start("openEnd", item):
        return True
    filler = wording.at_start("filler", item)
    return filler is not None and filler.end >= item.end - 1


def _linked_share(page: Page, items: list[Span]) -> float:
    first = bisect_left(page.links, items[0].start, key=_START)
    links = page.links[first : bisect_left(page.links, items[-1].end, key=_START)]
    return min(sum(map(length, links)) / sum(map(length, items)), 1)
