"""Parse HTML into an element tree that keeps everything a browser would show."""

import re
from collections import Counter
from functools import lru_cache
from typing import TypeAlias

from lxml import etree

from ontoextract.page.size_limits import MAX_NESTING, MAX_TAGS, check_limit

Element: TypeAlias = etree._Element

_DOCUMENT_END_TAG = re.compile(r"</(?:html|body)\s*>", re.I)
_CLOSING_BREAK = re.compile(r"</br\s*>", re.I)
_MAX_REPAIRS = 5
_EMPTY_PAGE = b"<html/>"
_INLINE_TAGS = frozenset(("font", "span", "a", "b", "i", "u", "em", "strong", "small", "big"))


def parse_html(html: str) -> Element:
    """Return the root element, with the repairs that a browser makes. Callers share it, so none may change it.

    If unclosed tags nest too deeply for the parser, they are removed, the most frequent first, until the tree is
    shallow enough.
    """
    return _repaired(html)[0]


@lru_cache(maxsize=1)
def parse_as_written(html: str) -> Element:
    """Return the root element without repairs, as parsel has it. Most pages need none, and are not parsed again."""
    root, has_repairs = _repaired(html)
    return _parse(html) if has_repairs else root


@lru_cache(maxsize=1)  # The selectors of a domain run on the page that has just been read.
def _repaired(html: str) -> tuple[Element, bool]:
    """Return the repaired tree, and whether it may differ from the written one by more than final white space."""
    check_limit(html.count("<"), MAX_TAGS, "tags")
    document, *after_end = _DOCUMENT_END_TAG.split(html)
    overrun = "".join(after_end)
    html, breaks = _CLOSING_BREAK.subn("<br>", document + overrun)
    root, has_repairs = _parse(html), bool(breaks or overrun.strip())
    for _ in range(_MAX_REPAIRS):
        unclosed = _last_branch(root)
        if len(unclosed) < MAX_NESTING:
            break
        tag = Counter(unclosed).most_common(1)[0][0]
        html = re.sub(rf"</?{re.escape(tag)}(?=[\s/>])[^<>]*>", "" if tag in _INLINE_TAGS else "<br>", html, flags=re.I)
        root, has_repairs = _parse(html), True
    else:
        check_limit(len(_last_branch(root)), MAX_NESTING, "levels of nesting")
    return root, has_repairs


def _parse(html: str) -> Element:
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True)
    root = etree.fromstring(html.strip().replace("\0", "").encode() or _EMPTY_PAGE, parser)
    return etree.fromstring(_EMPTY_PAGE, parser) if root is None else root


def _last_branch(root: Element) -> list[str]:
    """Return the tags on the path from the root to the last element."""
    tags: list[str] = []
    last: Element | None = root
    while last is not None:
        tags.append(str(last.tag))
        last = next(last.iterchildren(reversed=True), None)
    return tags


def text_of(element: Element) -> str:
    return "".join(map(str, element.itertext()))
