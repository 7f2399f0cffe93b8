"""Selectors that say, as briefly as they can, where some elements of a page stand."""

import re
from collections.abc import Iterator, Sequence

from parsel import Selector

from ontoextract.page.html.tree import Element

_PLAIN_NAME = re.compile(r"[A-Za-z][A-Za-z_-]*")
"""A class or id with a number in it is mostly that of one record, or of one build of the site."""


def lineage(element: Element) -> list[Element]:
    """From the root down to the element."""
    return [*reversed(list(element.iterancestors())), element]


def common_ancestor(elements: Sequence[Element]) -> Element:
    first, *others = map(lineage, elements)
    return next(step for step in reversed(first) if all(step in other for other in others))


def selected(within: Element, css: str = "", xpath: str = "") -> list[Element]:
    selector = Selector(root=within, type="html")
    return [found.root for found in (selector.css(css) if css else selector.xpath(xpath))]


def css_of_kind(elements: Sequence[Element]) -> str:
    """Selects these and their like: all that have the same way down from the root, told by its shortest end."""
    root = lineage(elements[0])[0]
    steps = [_step(alike) for alike in zip(*(reversed(lineage(element)) for element in elements), strict=False)][::-1]
    wanted = selected(root, " > ".join(steps))
    ends = (" > ".join(steps[start:]) for start in reversed(range(len(steps))))
    return next(css for css in ends if selected(root, css) == wanted)


def ways_to(pairs: Sequence[tuple[Element, Element]]) -> Iterator[tuple[str, str]]:
    """Each CSS or XPath selector that leads from every record to just its element, the sturdiest first."""
    if all(record is element for record, element in pairs):
        yield "", ""
        return
    record, element = pairs[0]
    way = lineage(element)[len(lineage(record)) :]
    step = _step([element for _, element in pairs])
    options = [(step, "")] if "." in step or "#" in step else []
    options += [("", f".//*[normalize-space()={quoted(label)}]/following-sibling::*[1]") for label in _label(element)]
    options += [(step, ""), ("", "/".join([".", *(f"{part.tag}[{_position(part)}]" for part in way)]))]
    for css, xpath in options:
        if all(selected(record, css, xpath) == [element] for record, element in pairs):
            yield css, xpath


def quoted(text: str) -> str:
    """As an XPath string, which has no escapes."""
    return f"'{text}'" if "'" not in text else "concat('" + text.replace("'", "', \"'\", '") + "')"


def shown(element: Element) -> str:
    return Selector(root=element, type="html").xpath("normalize-space()").get("")


def _label(element: Element) -> list[str]:
    before = next(element.itersiblings("*", preceding=True), None)
    text = "" if before is None else shown(before)
    return [text] if before is not None and text and (before.tag in ("th", "dt") or text.endswith(":")) else []


def _position(element: Element) -> int:
    return 1 + sum(sibling.tag == element.tag for sibling in element.itersiblings(preceding=True))


def _step(elements: Sequence[Element]) -> str:
    """What these elements share. Of their classes, the one that most of their neighbours have too."""
    first = elements[0]
    is_one_tag = all(element.tag == first.tag for element in elements) and re.fullmatch(r"\w+", str(first.tag))
    tag = str(first.tag) if is_one_tag else "*"
    if len(set(elements)) == 1 and _PLAIN_NAME.fullmatch(first.get("id", "")):
        return f"{tag}#{first.get('id')}"
    shared = [
        name
        for name in first.get("class", "").split()
        if _PLAIN_NAME.fullmatch(name) and all(name in element.get("class", "").split() for element in elements)
    ]
    neighbours = [*first.itersiblings(first.tag), *first.itersiblings(first.tag, preceding=True)]
    commonest = max(shared, key=lambda name: sum(name in it.get("class", "").split() for it in neighbours), default="")
    return f"{tag}.{commonest}" if commonest and commonest not in ("odd", "even") else tag
