"""Work out how an element is displayed, from its tag, its attributes and the page's own CSS."""

import re
from collections.abc import Sequence
from enum import StrEnum, auto
from functools import cached_property, lru_cache

from ontoextract.page.css.cascade import HIDING, Cascade, CascadedValue
from ontoextract.page.css.selector_matching import compile_selector
from ontoextract.page.html.tree import Element
from ontoextract.sources.document import StyleSheet


class StyleFlag(StrEnum):
    """One aspect of how an element is displayed."""

    HIDDEN = auto()
    STRUCK = auto()
    BOLD = auto()
    REGULAR = auto()
    LARGE = auto()
    CENTRED = auto()
    BLOCK = auto()
    BOXED = auto()
    """Inline, but with a visible gap to its neighbours."""
    SPACES_CHILDREN = auto()
    """Puts gaps between its children, as a flex box does."""
    PREFORMATTED = auto()
    NAVIGATION = auto()
    FOOTER = auto()
    MAIN = auto()


StyleFlags = frozenset[StyleFlag]
NO_FLAGS: StyleFlags = frozenset()

_BY_TAG = {
    tag: frozenset([flag])
    for flag, tags in {
        StyleFlag.STRUCK: "s del strike",
        StyleFlag.BOLD: "b strong th",
        StyleFlag.LARGE: "big",
        StyleFlag.CENTRED: "center",
        StyleFlag.BOXED: "button label",
        StyleFlag.PREFORMATTED: "pre xmp listing plaintext",
        StyleFlag.NAVIGATION: "nav",
        StyleFlag.FOOTER: "footer",
        StyleFlag.MAIN: "main",
    }.items()
    for tag in tags.split()
}
_BY_ROLE = {
    "navigation": StyleFlag.NAVIGATION,
    "menu": StyleFlag.NAVIGATION,
    "menubar": StyleFlag.NAVIGATION,
    "contentinfo": StyleFlag.FOOTER,
    "main": StyleFlag.MAIN,
}
_NAME_PREFIX = r"(?:(?:site|main|page|top|side|left|global|primary|header|mobile)[-_]?)?"
_NAME_SUFFIX = r"(?:[-_]?(?:bar|wrap|wrapper|container|area|links|list|menu|items?))?"
_CLASS_NAMES = {
    StyleFlag.HIDDEN: r"sr-only(?:-focusable)?|visually-?hidden(?:-focusable)?|screen-reader-text|element-invisible",
    StyleFlag.STRUCK: r"(?:\w+-)*(?:strike[-_]?(?:through|thru|out|d)?|struck|line[-_]?through|crossed(?:-out)?)",
    StyleFlag.BOLD: r"(?:fw-|font-|font-weight-|text-|has-text-weight-)?(?:semi|extra)?bold(?:er)?",
    StyleFlag.LARGE: r"h[1-4]|display-\d|text-\dxl",
    StyleFlag.CENTRED: r"text-center|has-text-centered|has-text-align-center|w3-center",
    StyleFlag.BLOCK: r"d-block|block|chip|pill|(?:topic|keyword|theme)-?(?:tag|badge|chip|pill|item)",
    StyleFlag.BOXED: r"badge|btn|button|tag|chip|pill|label|(?:d-)?inline-block|(?:float|pull|col)-.+"
    r"|[mp][lrsex]-[1-9]",
    StyleFlag.SPACES_CHILDREN: r"(?:d-)?(?:inline-)?(?:flex|grid)",
    StyleFlag.NAVIGATION: rf"{_NAME_PREFIX}(?:nav|navigation|menu|breadcrumbs?|dropdown-menu){_NAME_SUFFIX}",
    StyleFlag.FOOTER: rf"{_NAME_PREFIX}(?:footer|colophon){_NAME_SUFFIX}",
}
_BY_NAME = re.compile("|".join(f"(?P<{flag}>{names})" for flag, names in _CLASS_NAMES.items()), re.I)
_LARGE_SIZE = r"x+-large|(?:2[2-9]|[3-9]\d)[.\d]*px|(?:1[6-9]|[2-9]\d)[.\d]*pt|(?:1\.[4-9]|[2-9])[.\d]*r?em"
_BY_VALUE = {
    StyleFlag.BLOCK: r"display:(?:block|list-item)",
    StyleFlag.BOXED: r"display:(?:inline-block|table-cell)|float:(?:left|right)"
    r"|(?:margin|padding)-(?:left|right):[1-9]",
    StyleFlag.SPACES_CHILDREN: r"display:(?:inline-)?(?:flex|grid)",
    StyleFlag.STRUCK: r"text-decoration:.*line-through",
    StyleFlag.BOLD: r"font-weight:(?:bold|[6-9]00)",
    StyleFlag.REGULAR: r"font-weight:(?:normal|[1-4]00)",
    StyleFlag.LARGE: f"font-size:(?:{_LARGE_SIZE})",
    StyleFlag.CENTRED: r"text-align:center",
    StyleFlag.PREFORMATTED: r"white-space:pre(?:-line)?$",
}
_BY_DECLARATION = re.compile("|".join(f"(?P<{flag}>{rule})" for flag, rule in _BY_VALUE.items()))
_STYLING_ATTRIBUTES = frozenset(("hidden", "role", "align", "size"))
_LARGE_FONT_SIZES = frozenset(("4", "5", "6", "7", "+1", "+2", "+3", "+4"))

_HIDING_CLASS = re.compile(
    r"(?:(?:is|u|uk|w3|tw|js|ng)-|!)?(?:hidden|hide|invisible)|d-none|(?:display-?none|no-?display)"
)
_DISPLAYS = r"(?:block|inline|flex|grid|table|contents|list-item|visible)[\w-]*"
_SHOWING_CLASS = re.compile(
    rf"d-(?:sm|md|lg|xl|xxl)-{_DISPLAYS}|(?!print:)\S+:!?(?:tw-)?{_DISPLAYS}|(?:visible|show-for)-(?!print).+|w3-show"
)
"""A class that shows the element on some screens, or in some state."""
_REVEALABLE = re.compile(
    r"(?<![a-z])tabs?(?![a-z])|tab-?(?:content|pane)|pane|accordion|collaps|toggle|dropdown|sub-?menu|slide|carousel"
    r"|modal|expand|more|answer|spoiler|until-found|(?<![a-z])(?:wow|faq)|animat|reveal|elementor-invisible"
)
_CLICK_ATTRIBUTES = ("aria-controls", "onclick", "data-target", "data-bs-target", "data-tab")
_MENU_ENTRY_TAGS = ("li", "a", "span")
_WORD = re.compile(r"[\w-]+")


class StyleResolver:
    """Resolves the style flags of a page's elements. Common class names stand in for the sheets that we lack."""

    def __init__(self, root: Element, style_sheets: Sequence[StyleSheet] = ()) -> None:
        self._root = root
        self._cascade = Cascade(root, style_sheets)

    def flags(self, element: Element, tag: str) -> StyleFlags:
        """Return the element's flags. Content that a click would reveal does not count as hidden."""
        attributes: dict[str, str] = dict(element.items())  # type: ignore[arg-type]
        values = self._cascade.values(element, attributes.get("style"))
        if not attributes and not values:
            return _BY_TAG.get(tag, NO_FLAGS)
        classes = attributes.get("class", "")
        flags = _flags_from_names(tag, classes, attributes.get("id", ""))
        if values:
            flags = flags.union(filter(None, (_flag_from_value(name, each.value) for name, each in values.items())))
            if StyleFlag.REGULAR in flags:
                flags -= {StyleFlag.BOLD}
            if StyleFlag.BLOCK in flags and _is_stacked_in_cell(element, values):
                flags = flags - {StyleFlag.BLOCK} | {StyleFlag.BOXED}
        if not _STYLING_ATTRIBUTES.isdisjoint(attributes):
            flags |= _flags_from_attributes(tag, attributes)
        is_hidden = (flags and StyleFlag.HIDDEN in flags) or (values and self._is_hidden_by_css(element, values))
        if not is_hidden and not (classes and self._is_hidden_by_class(element, classes, values)):
            return flags
        return flags - {StyleFlag.HIDDEN} if self._is_revealed_by_click(attributes) else flags | {StyleFlag.HIDDEN}

    def _is_hidden_by_css(self, element: Element, values: dict[str, CascadedValue]) -> bool:
        for name in ("display", "visibility"):
            if (hiding := values.get(name)) and (name, hiding.value) in HIDING:
                if not hiding.selector:
                    return True
                # In `.tabs > div` the selector tells what is hidden, and in `.tabs .old` the element's own class.
                is_folded = _REVEALABLE.search(hiding.selector.lower()) and not _names_subject(hiding.selector)
                if not (is_folded or self._cascade.shows_after_click(element, name, hiding) or _is_menu(element)):
                    return True
        return False

    def _is_hidden_by_class(self, element: Element, classes: str, values: dict[str, CascadedValue]) -> bool:
        """Return whether it has a framework's class for hiding, to which the page's CSS gives no other meaning."""
        name = _hiding_class(classes)
        if not name or self._cascade.defines_class(name) or _is_menu(element):
            return False
        display = values.get("display")
        return not display or (bool(display.selector) and f".{name}" not in display.selector)

    def _is_revealed_by_click(self, attributes: dict[str, str]) -> bool:
        names = " ".join(attributes.get(name, "") for name in ("class", "id", "role", "hidden")).lower()
        return bool(_REVEALABLE.search(names)) or attributes.get("id") in self._click_targets

    @cached_property
    def _click_targets(self) -> set[str]:
        """The words in attributes that may name an element that a click reveals."""
        targets: set[str] = set()
        for element in self._root.iter("*"):
            for name, value in element.items():
                is_local_link = name == "href" and str(value).startswith(("#", "javascript:"))
                if name in _CLICK_ATTRIBUTES or is_local_link:
                    targets.update(_WORD.findall(str(value)))
        return targets


def _is_stacked_in_cell(element: Element, values: dict[str, CascadedValue]) -> bool:
    """Return whether only a rule for its tag makes it a block in a table's cell, whose parts belong together."""
    display = values.get("display")
    if not display or not display.selector or _names_subject(display.selector):
        return False
    return next(element.iterancestors("td", "th"), None) is not None


def _names_subject(selector: str) -> bool:
    compiled = compile_selector(selector)
    return compiled is not None and compiled.names_subject


def _is_menu(element: Element) -> bool:
    """Return whether it is a menu or a submenu, which a script unfolds if nothing else does."""
    if element.tag in _MENU_ENTRY_TAGS or element.find(".//a") is None:
        return False
    return any(
        StyleFlag.NAVIGATION in _flags_from_names(str(each.tag), each.get("class", ""), each.get("id", ""))
        for each in (element, *element.iterancestors())
    )


@lru_cache(maxsize=4096)
def _hiding_class(classes: str) -> str | None:
    names = classes.split()
    hiding = next(filter(_HIDING_CLASS.fullmatch, names), None)
    return None if not hiding or any(map(_SHOWING_CLASS.fullmatch, names)) else hiding


@lru_cache(maxsize=4096)
def _flags_from_names(tag: str, classes: str, identifier: str) -> StyleFlags:
    """Return the flags that follow from an element's tag, classes and id."""
    flags = _BY_TAG.get(tag, NO_FLAGS)
    if tag in ("html", "body"):  # their classes describe the page: "has-menu", "top-nav"
        return flags
    return flags.union(filter(None, map(_flag_from_name, (*classes.split(), identifier))))


@lru_cache(maxsize=4096)
def _flag_from_name(name: str) -> StyleFlag | None:
    match = _BY_NAME.fullmatch(name)
    return StyleFlag(match.lastgroup) if match and match.lastgroup and not name.startswith(("no-", "not-")) else None


@lru_cache(maxsize=4096)
def _flag_from_value(name: str, value: str) -> StyleFlag | None:
    match = _BY_DECLARATION.match(f"{name}:{value}")
    return StyleFlag(match.lastgroup) if match and match.lastgroup else None


def _flags_from_attributes(tag: str, attributes: dict[str, str]) -> set[StyleFlag]:
    flags = set()
    if "hidden" in attributes:
        flags.add(StyleFlag.HIDDEN)
    if role := _BY_ROLE.get(attributes.get("role", "")):
        flags.add(role)
    if attributes.get("align", "").lower() == "center" and tag != "table":
        flags.add(StyleFlag.CENTRED)
    if tag == "font" and attributes.get("size") in _LARGE_FONT_SIZES:
        flags.add(StyleFlag.LARGE)
    return flags
