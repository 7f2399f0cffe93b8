"""Find the places in a page that are left empty for a script to fill."""

import re
from collections.abc import Iterator
from functools import lru_cache

from ontoextract.page.characters import one_line
from ontoextract.page.html.tree import Element, text_of
from ontoextract.page.model import ScriptSlot

_HEADING_TAGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_CONTAINER_TAGS = frozenset(("div", "span", "p", "section", "article", "aside", "header", "nav", "td", "li", "time"))
_LIST_TAGS = frozenset(("table", "tbody", "ul", "ol", "dl"))
_NON_TEXT_TAGS = ("img", "svg", "iframe", "embed", "object", "canvas", "video", "input", "button", "a")
_INCLUDE = re.compile(r"include|^(?:hx-get|data-(?:load|src|component|partial))$")
_BINDING = re.compile(r"[vx]-(?:for|text|html)|ng-(?:repeat|bind)|data-(?:bind|i18n)")
_NAME_PART = re.compile(r"[A-Z]?[a-z]+|[A-Z]+")
_MENU = re.compile(r"\b(?:(?:top|side|main)?(?:nav|menu)(?:bar)?|navigation|header|sidebar)\b")
_DECORATION = re.compile(r"\b(?:icon|toggler?|btn|button|overlay|backdrop|bg|image|logo|spacer|particles|min)\b")
_MAX_SLOTS = 500


def find_script_slots(root: Element) -> tuple[ScriptSlot, ...]:
    """Return the slots of a page that runs scripts."""
    slots: dict[ScriptSlot, None] = {}
    headings: dict[str, str] = {}
    for element in root.iter("*"):
        tag = str(element.tag)
        if tag in _HEADING_TAGS:
            headings = {level: text for level, text in headings.items() if level < tag}
            headings[tag] = one_line(text_of(element))
        elif _is_slot(element, tag):
            name = " ".join(_NAME_PART.findall(" ".join(_names(element, tag)))).lower()
            is_menu = _MENU.search(name) is not None and not _DECORATION.search(name)
            slots[ScriptSlot(name, tuple(headings.values()), is_menu)] = None
            if len(slots) == _MAX_SLOTS:
                break
    return tuple(slots)


def _is_slot(element: Element, tag: str) -> bool:
    text = element.text or ""
    if tag == "script":
        return "document.write" in text or _MENU.fullmatch(_file_stem(element.get("src", "")).lower()) is not None
    if tag != "style" and "{{" in text and "}}" in text:
        return True
    if tag not in _CONTAINER_TAGS and tag not in _LIST_TAGS and "-" not in tag:
        return False
    if text.strip() and not text.rstrip().endswith(("...", "…")):  # as in a notice that it is loading
        return False
    is_addressed = tag in _LIST_TAGS or tag == "nav" or "-" in tag or any(map(_addresses_element, element.keys()))
    return is_addressed and _has_nothing_inside(element)


@lru_cache(maxsize=1024)
def _addresses_element(attribute: str) -> bool:
    """Return whether a script can find an element, or what to put into it, by this attribute."""
    return attribute == "id" or bool(_INCLUDE.search(attribute) or _BINDING.match(attribute))


def _has_nothing_inside(element: Element) -> bool:
    for inner in element.iterdescendants():
        has_text = isinstance(inner.tag, str) and inner.tag != "script" and (inner.text or "").strip()
        if has_text or (inner.tail or "").strip() or inner.tag in _NON_TEXT_TAGS:
            return False
    return True


def _names(element: Element, tag: str) -> Iterator[str]:
    """Yield what the page calls the element, and the file that is to fill it."""
    if tag not in _LIST_TAGS:
        yield tag
    yield element.get("id") or element.get("class", "")
    for name, value in element.items():
        if name == "src" or _INCLUDE.search(str(name)):
            yield _file_stem(str(value))


def _file_stem(reference: str) -> str:
    return reference.partition("?")[0].rpartition("/")[2].rsplit(".", 1)[0]
