"""Captions: the short texts by which a page may name itself, in its title, its first headings and its menu."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from operator import attrgetter
from urllib.parse import unquote, urlsplit

from ontoextract.common.text import Span, fold, letters, words
from ontoextract.page.model import Block, Page, Region, Role
from ontoextract.recognizers.scene import Arguments, Datum, Scene
from ontoextract.recognizers.signatures import Signature

_MAX_HEADINGS = 8
_MAX_CAPTION_LENGTH = 90
_MIN_PREFIX_LENGTH = 3
_STEM_LENGTH = 5
_TEXT_BEFORE_OWN_HEADING = 400
_PART = re.compile(r"(?:(?!\s[-–—/]+\s)[^|:·•»()\[\]\n])+")
_TOKEN = re.compile(r"\w[\w'’&+-]*")
_INDEX_OR_SUFFIX = re.compile(r"(?:/(?:index|default))?\.\w{2,5}$")


@Signature(
    "Each part of the page's title and first headings, and the text of each link to the page itself.",
    optional={
        "padding": "Words that are trimmed off a caption to give its value.",
        "generic": "Words that name nothing in particular.",
        "conjunction": "What stands between the items of a caption.",
    },
    traits={
        "generic": "It has an item with only `generic` words, or nothing but those and padding.",
        "inAddress": "The share of its words that the page's address repeats.",
        "selfLink": "It is the text of a link to the page itself.",
        "leading": "For a heading: 1 with no text before it, and 0 after 400 characters.",
    },
)
def find_captions(scene: Scene, arguments: Arguments) -> Iterator[Datum]:
    page = scene.page
    address = _last_segment(page.url or "")
    for line, traits in _lines(page):
        for match in _PART.finditer(page.text, line.start, line.end):
            tokens = [Span(*token.span()) for token in _TOKEN.finditer(page.text, *match.span())]
            if tokens and tokens[-1].end - tokens[0].start <= _MAX_CAPTION_LENGTH:
                yield _caption(scene, arguments, tokens, address, traits)


def _lines(page: Page) -> Iterator[tuple[Span, dict[str, float]]]:
    """Yield the lines that may hold a caption, with the traits of their positions."""
    headings, text_before = 0, 0
    for block in page.blocks:
        if block.role == Role.TITLE:
            yield block, {}
        elif block.region != Region.MAIN or headings >= _MAX_HEADINGS:
            continue
        elif block.role == Role.HEADING:
            headings += 1
            yield block, {"leading": max(1 - text_before / _TEXT_BEFORE_OWN_HEADING, 0)}
        elif not _is_link(block, page):
            text_before += block.end - block.start
    if page.url:
        own = _without_index(page.url)
        for link in page.links:
            if _without_index(link.target) == own:
                yield link, {"selfLink": 1}


def _is_link(block: Block, page: Page) -> bool:
    """Return whether the block is mostly the text of links, as a menu is that the markup does not mark as one."""
    first, last = (bisect_left(page.links, offset, key=attrgetter("start")) for offset in (block.start, block.end))
    return sum(link.end - link.start for link in page.links[first:last]) > (block.end - block.start) / 2


def _caption(scene: Scene, arguments: Arguments, tokens: list[Span], address: str, traits: dict[str, float]) -> Datum:
    page, whole = scene.page, Span(tokens[0].start, tokens[-1].end)

    def among(argument: str) -> set[Span]:
        found = scene.within(arguments[argument], whole) if argument in arguments else ()
        return {token for token in tokens if any(token.overlaps(datum) for datum in found)}

    padding = among("padding") | {token for token in tokens if any(map(str.isdigit, page[token]))}
    generic = among("generic")
    distinctive = [token for token in tokens if token not in padding and token not in generic]
    facets = {"value": page[whole]}
    if distinctive:
        last = next(token for token in reversed(tokens) if token not in padding)
        facets["value"] = page.text[distinctive[0].start : last.end]
    items = _items(tokens, among("conjunction"), page)
    is_generic = any(not generic.isdisjoint(item) and set(distinctive).isdisjoint(item) for item in items)
    named = distinctive or [token for token in tokens if not any(map(str.isdigit, page[token]))]
    in_address = _share_in_address([page[token] for token in named], [page[token] for token in tokens], address)
    measured = {"generic": is_generic or not distinctive, "inAddress": in_address}
    return Datum(whole.start, whole.end, facets, traits | measured)


def _items(tokens: list[Span], conjunctions: set[Span], page: Page) -> list[list[Span]]:
    """Split a caption's words at conjunctions and at punctuation such as commas."""
    items: list[list[Span]] = [[]]
    for index, token in enumerate(tokens):
        if token in conjunctions or (index and page.text[tokens[index - 1].end : token.start].strip()):
            items.append([])
        if token not in conjunctions:
            items[-1].append(token)
    return items


def _share_in_address(named: Sequence[str], all_words: Sequence[str], address: str) -> float:
    """Return the share of the naming words that the address has, or 1 if the address is the caption's initials."""
    if not address or not named:
        return 0
    initials = "".join(fold(word[0]) for word in all_words)
    address_words = [word for word in words(address) if not word.isdigit()]
    if any(len(word) >= _MIN_PREFIX_LENGTH and word in initials for word in address_words):
        return 1
    stems = [letters(word).removesuffix("s")[:_STEM_LENGTH] for word in named]
    return sum(len(stem) >= _MIN_PREFIX_LENGTH and stem in letters(address) for stem in stems) / len(stems)


def _without_index(url: str) -> str:
    return _INDEX_OR_SUFFIX.sub("", url).rstrip("/")


def _last_segment(url: str) -> str:
    """Return the name of the page's file, or of its folder if it is an index page, followed by the query."""
    try:
        parts = urlsplit(url)
    except ValueError:
        return ""
    return unquote(f"{_without_index(parts.path).rpartition('/')[2]} {parts.query}").strip()
