"""Finds the style sheets that a page links or imports, for a caller that knows where to get them."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import urldefrag, urljoin

from lxml import etree

from ontoextract.common.css_syntax import imports, without_comments
from ontoextract.common.decoding import decode
from ontoextract.sources.document import StyleSheet

MAX_SHEETS = 30
MAX_SHEET_BYTES = 2 * 2**20
_MAX_IMPORT_DEPTH = 3
_MARKUP = re.compile(r"<!--.*?(?:-->|\Z)|(<(?:link|base)\s[^<>]*+>)|<style\b[^<>]*+>([^<{]*+)", re.I | re.S)
_MAX_TAGS = 500


class SheetLink(NamedTuple):
    """A sheet that is yet to be loaded."""

    reference: str
    """How the page refers to it, or to the sheet that imports it."""
    address: str
    conditions: tuple[str, ...] = ()
    """The media queries of the imports that lead to it."""


def is_style_link(element: etree._Element) -> bool:
    """Return whether a `link` element switches a style sheet on."""
    relations = element.get("rel", "").lower().split()
    if "preload" in relations:
        return "stylesheet" in element.get("onload", "")
    return "stylesheet" in relations and "alternate" not in relations and element.get("disabled") is None


def sheet_text(content: bytes) -> str:
    return without_comments(decode(content))


class SheetCollector:
    """Collects one page's sheets. Iterate over it, and pass each sheet that can be had to `add`.

    The links come last first, so that past the limit the sheets that override the others are kept.
    """

    def __init__(self, html: bytes, address: str) -> None:
        self._pending = list(_page_links(decode(html), address))
        self._sheets: list[StyleSheet] = []

    def __iter__(self) -> Iterator[SheetLink]:
        seen: set[str] = set()
        while self._pending and len(seen) < MAX_SHEETS:
            link = self._pending.pop()
            if link.address not in seen:
                seen.add(link.address)
                yield link

    def add(self, link: SheetLink, text: str, address: str) -> None:
        """Add the sheet that was found at `address`, and queue those that it imports."""
        if len(link.conditions) < _MAX_IMPORT_DEPTH:
            for reference, media in imports(text):
                if target := _resolve(reference, address):
                    self._pending.append(SheetLink(link.reference, target, (*link.conditions, media)))
        for media in filter(None, link.conditions):
            text = f"@media {media} {{{text}}}"
        self._sheets.append(StyleSheet(link.reference, text))

    def sheets(self) -> tuple[StyleSheet, ...]:
        """Return the sheets in the order of the cascade."""
        return tuple(reversed(self._sheets))


def _page_links(html: str, base: str) -> Iterator[SheetLink]:
    """Yield the page's links to sheets. Only their tags are parsed: this runs outside the time limit for a page."""
    for tag, css in [found for found in _MARKUP.findall(html) if any(found)][:_MAX_TAGS]:
        references = [reference for reference, _ in imports(without_comments(css))]
        root = etree.fromstring(tag.encode(errors="replace"), etree.HTMLParser(encoding="utf-8")) if tag else None
        for element in () if root is None else root.iter("link", "base"):
            target = element.get("href", "").strip()
            if element.tag == "base":
                base = _resolve(target, base) or base
            elif is_style_link(element) and (element.get("media") != "print" or element.get("onload")):
                references.append(target)
        for reference in filter(None, references):
            if address := _resolve(reference, base):
                yield SheetLink(reference, address)


def _resolve(reference: str, base: str) -> str | None:
    try:
        return urldefrag(urljoin(base, reference)).url
    except ValueError:
        return None
