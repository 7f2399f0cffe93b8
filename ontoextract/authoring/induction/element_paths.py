"""Build the shortest CSS and XPath selectors that find given elements."""

import re
from collections.abc import Iterator, Sequence

from parsel import Selector

from ontoextract.page.html.tree import Element

_PLAIN_NAME = re.compile(r"[A-Za-z][A-Za-z_-]*")
"""A class or id with a digit usually belongs to one record, or to one build of the site."""


def lineage(element: Element) -> list[Element]:
    """Return the element's ancestors from the root down, and the element."""
    return [*reversed(list(element.iterancestors())), element]


def common_ancestor(elements: Sequence[Element]) -> Element:
    first, *others = map(lineage, elements)
    return next(step for step in reversed(first) if all(step in other for other in others))


def selected(within: Element, css: str = "", xpath: str = "") -> list[Element]:
    selector = Selector(root=within, type="html")
    return [found.root for found in (selector.css(css) if css else selector.xpath(xpath))]


def generalize_css(elements: Sequence[Element]) -> str:
    """Return the shortest CSS selector for all elements that have the same path from the root as these."""
    root = lineage(elements[0])[0]
    steps = [_step(alike) for alike in zip(*(reversed(lineage(element)) for element in elements), strict=False)][::-1]
    wanted = selected(root, " > ".join(steps))
    ends = (" > ".join(steps[start:]) for start in reversed(range(len(steps))))
    return next(css for css in ends if selected(root, css) == wanted)


def relative_selectors(pairs: Sequence[tuple[Element, Element]]) -> Iterator[tuple[str, str]]:
    """Yield each (CSS, XPath) pair that selects exactly the element within every record, most robust first."""
    if all(record is element for record, element in pairs):
        yield "", ""
        return
    record, element = pairs[0]
    way = lineage(element)[len(lineage(record)) :]
    step = _step([element for _, element in pairs])
    options = [(step, "")] if "." in step or "#" in step else []
    options += [
        ("", f".//*[normalize-space()={xpath_literal(label)}]/following-sibling::*[1]") for label in _label(element)
    ]
    options += [(step, ""), ("", "/".join([".", *(f"{part.tag}[{_position(part)}]" for part in way)]))]
    for css, xpath in options:
        if all(selected(record, css, xpath) == [element] for record, element in pairs):
            yield css, xpath


def xpath_literal(text: str) -> str:
    """Quote text as an XPath string, which has no escapes."""
    return f"'{text}'" if "'" not in text else "concat('" + text.replace("'", "', \"'\", '") + "')"


def text_of(element: Element) -> str:
    return Selector(root=element, type="html").xpath("normalize-space()").get("")


def _label(element: Element) -> list[str]:
    before = next(element.itersiblings("*", preceding=True), None)
    text = "" if before is None else text_of(before)
    return [text] if before is not None and text and (before.tag in ("th", "dt") or text.endswith(":")) else []


def _position(element: Element) -> int:
    return 1 + sum(sibling.tag == element.tag for sibling in element.itersiblings(preceding=True))


def _step(elements: Sequence[Element]) -> str:
    """Return one CSS step that fits all these elements. Of their classes, take the one commonest among siblings."""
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
    commonest = max(
        shared, key=lambda name: sum(name in neighbour.get("class", "").split() for neighbour in neighbours), default=""
    )
    return f"{tag}.{commonest}" if commonest and commonest not in ("odd", "even") else tag
