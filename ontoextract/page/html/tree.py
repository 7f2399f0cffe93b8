"""HTML text to an element tree that holds all that a browser would show."""

import re
from collections import Counter
from typing import TypeAlias, cast

from lxml import etree
from parsel import Selector

from ontoextract.page.size_limits import DEEPEST_NESTING, MOST_TAGS, check_limit

Element: TypeAlias = etree._Element

_EARLY_END = re.compile(r"</(?:html|body)\s*>", re.I)
_CLOSING_BREAK = re.compile(r"</br\s*>", re.I)
_MAX_REPAIRS = 5
_INLINE = frozenset(("font", "span", "a", "b", "i", "u", "em", "strong", "small", "big"))


def parse_html(html: str) -> Element:
    """Tags that are never closed are taken out, the commonest first, until the tree is shallow enough."""
    check_limit(html.count("<"), MOST_TAGS, "tags")
    html = _CLOSING_BREAK.sub("<br>", _EARLY_END.sub("", html))
    root = _parse(html)
    for _ in range(_MAX_REPAIRS):
        unclosed = _open_at_the_end(root)
        if len(unclosed) < DEEPEST_NESTING:
            break
        tag = Counter(unclosed).most_common(1)[0][0]
        html = re.sub(rf"</?{re.escape(tag)}(?=[\s/>])[^<>]*>", "" if tag in _INLINE else "<br>", html, flags=re.I)
        root = _parse(html)
    else:
        check_limit(len(_open_at_the_end(root)), DEEPEST_NESTING, "levels of nesting")
    return root


def _parse(html: str) -> Element:
    return cast(Element, Selector(text=html or " ", type="html").root)


def _open_at_the_end(root: Element) -> list[str]:
    tags: list[str] = []
    last: Element | None = root
    while last is not None:
        tags.append(str(last.tag))
        last = next(last.iterchildren(reversed=True), None)
    return tags


def text_of(element: Element) -> str:
    return "".join(map(str, element.itertext()))
