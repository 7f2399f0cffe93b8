"""The cascade (CSS Cascading 5): which declaration wins, for each element and property."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from lxml import etree

from ontoextract.common.css_syntax import imports, without_comments
from ontoextract.page.css.media_queries import matches_screen
from ontoextract.page.css.selector_matching import ElementIndex, compile_selector, required_names
from ontoextract.page.css.style_rules import UNLAYERED, Declaration, StyleRule, parse_declarations, parse_sheet
from ontoextract.sources.document import StyleSheet
from ontoextract.sources.style_links import is_style_link

_Element: TypeAlias = etree._Element
HIDING = frozenset((("display", "none"), ("visibility", "hidden"), ("visibility", "collapse")))
_TAKEN_FROM_ANY_RULE = ("display", "visibility", "text-decoration")
"""The other properties single text out only where a class or an id asks for them: `p {font-size: 2em}` does not."""
_STATE = re.compile(
    r"(?<!:not\()(?::(?:hover|focus(?:-within|-visible)?|active|checked|target)"
    r"|\.(?:is-)?(?:active|open(?:ed)?|shown?|visible|expanded|selected|current|in))(?![\w\\-])"
    r"|\[(?:open|aria-(?:expanded|selected)=.?true.?|aria-hidden=.?false.?)\]"
)
"""The states that a click or the pointer puts an element in."""
_LONE_STATE = re.compile(r"(?<![^\s>+~])\0+")


class Priority(NamedTuple):
    is_important: bool
    is_inline: bool
    layer: int
    specificity: tuple[int, int, int]
    order: int


class CascadedValue(NamedTuple):
    priority: Priority
    value: str
    selector: str
    """Empty for a `style` attribute."""


class Cascade:
    """The cascaded values of a page's elements, from its `style` elements and attributes and its linked sheets."""

    def __init__(self, root: _Element, linked: Sequence[StyleSheet]) -> None:
        self._values: dict[_Element, dict[str, CascadedValue]] = defaultdict(dict)
        self._after_click: dict[_Element, dict[str, CascadedValue]] = defaultdict(dict)
        self._sheets = [parse_sheet(css) for css in _sheet_texts(root, linked)]
        if rules := [rule for sheet in self._sheets for rule in sheet.rules]:
            names = dict.fromkeys(layer for sheet in self._sheets for layer in sheet.layers)
            self._apply(rules, {name: rank for rank, name in enumerate(names)}, ElementIndex(root))

    def values(self, element: _Element, style: str | None) -> dict[str, CascadedValue]:
        """Return the winning value of each property that is declared for the element itself, or in its `style`."""
        values = self._values.get(element, {})
        if style:
            values = dict(values)
            for order, (name, value, is_important) in enumerate(parse_declarations(style)):
                _offer(values, name, CascadedValue(Priority(is_important, True, 0, (0, 0, 0), order), value, ""))
        return values

    def shows_after_click(self, element: _Element, name: str, hiding: CascadedValue) -> bool:
        """Return whether a rule for a state such as `:checked` or `.open` would override the hiding value."""
        showing = self._after_click.get(element, {}).get(name)
        return showing is not None and showing.priority > hiding.priority

    def defines_class(self, name: str) -> bool:
        return any(f".{name}" in sheet.selectors for sheet in self._sheets)

    def _apply(self, rules: list[StyleRule], layers: dict[str, int], index: ElementIndex) -> None:
        now: dict[str, dict[str, CascadedValue]] = defaultdict(dict)
        after_click: dict[str, dict[str, CascadedValue]] = defaultdict(dict)
        for order, rule in enumerate(rules):
            stateless = _without_states(rule.selector)
            if not required_names(stateless or rule.selector) <= index.names:
                continue
            for (name, text, _), value in _declared(rule, layers.get(rule.layer, UNLAYERED), order):
                _offer(now[rule.selector], name, value)
                if stateless and name in ("display", "visibility") and (name, text) not in HIDING:
                    _offer(after_click[stateless], name, value)
        for by_selector, by_element in ((now, self._values), (after_click, self._after_click)):
            for selector, values in by_selector.items():
                for element in index.select(selector):
                    for name, value in values.items():
                        _offer(by_element[element], name, value)


def _declared(rule: StyleRule, layer: int, order: int) -> Iterator[tuple[Declaration, CascadedValue]]:
    declarations = parse_declarations(rule.declarations)
    if not declarations or not (selector := compile_selector(rule.selector)):
        return
    for declaration in declarations:
        name, value, is_important = declaration
        if selector.names_subject or name in _TAKEN_FROM_ANY_RULE:
            priority = Priority(is_important, False, -layer if is_important else layer, selector.specificity, order)
            yield declaration, CascadedValue(priority, value, rule.selector)


def _offer(values: dict[str, CascadedValue], name: str, value: CascadedValue) -> None:
    if name not in values or value.priority >= values[name].priority:
        values[name] = value


@lru_cache(maxsize=65536)
def _without_states(selector: str) -> str | None:
    """Return the selector as it matches once its states hold. Return None if it has none, or says little else."""
    marked, count = _STATE.subn("\0", selector)
    if not count:
        return None
    stateless = _LONE_STATE.sub("*", marked).replace("\0", "")
    is_specific = ":" in selector or "[" in selector or required_names(stateless)
    return stateless if is_specific and not stateless.endswith("*") else None


def _sheet_texts(root: _Element, linked: Sequence[StyleSheet]) -> Iterator[str]:
    """Yield the sheets that apply on a screen, in the order of the page."""
    by_reference = defaultdict(list)
    for sheet in linked:
        by_reference[sheet.reference].append(sheet.text)
    for element in root.iter("style", "link") if linked else root.iter("style"):
        is_inert = next(element.iterancestors("noscript", "template"), None) is not None
        # A sheet for `print` with an `onload` handler is the usual way to load one for the screen without blocking.
        if is_inert or not (matches_screen(element.get("media", "")) or "media" in element.get("onload", "")):
            continue
        if element.tag == "style":
            css = element.text or ""
            for reference, media in imports(without_comments(css)) if linked else ():
                if matches_screen(media):
                    yield from by_reference[reference]
            yield css
        elif is_style_link(element):
            yield from by_reference[element.get("href", "").strip()]
