"""Work out how an element is displayed, from its tag, its attributes and the page's own CSS."""

import re
from collections import defaultdict
from collections.abc import Iterator
from enum import StrEnum, auto
from functools import cached_property, lru_cache
from typing import cast

from ontoextract.page.html.tree import Element


class StyleFlag(StrEnum):
    """One aspect of how an element is displayed."""

    HIDDEN = auto()
    SHOWN = auto()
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
_DECLARATIONS = {
    StyleFlag.HIDDEN: r"display:none|visibility:hidden",
    StyleFlag.BLOCK: r"display:(?:block|list-item)",
    StyleFlag.BOXED: r"display:(?:inline-block|table-cell)|float:(?:left|right)"
    r"|(?:margin|padding)-(?:left|right):[1-9]",
    StyleFlag.SPACES_CHILDREN: r"display:(?:inline-)?(?:flex|grid)",
    StyleFlag.SHOWN: r"display:|visibility:visible",
    StyleFlag.STRUCK: r"text-decoration(?:-line)?:[^;]{0,40}line-through",
    StyleFlag.BOLD: r"font-weight:(?:bold|[6-9]00)",
    StyleFlag.REGULAR: r"font-weight:(?:normal|[1-4]00)",
    StyleFlag.LARGE: f"font-size:(?:{_LARGE_SIZE})",
    StyleFlag.CENTRED: r"text-align:center",
    StyleFlag.PREFORMATTED: r"white-space:pre(?:-line)?(?![\w-])",
}
_BY_DECLARATION = re.compile(";(?:" + "|".join(f"(?P<{flag}>{rule})" for flag, rule in _DECLARATIONS.items()) + ")")
_DISPLAYED = frozenset((StyleFlag.SHOWN, StyleFlag.BLOCK, StyleFlag.SPACES_CHILDREN))
_LARGE_FONT_SIZES = frozenset(("4", "5", "6", "7", "+1", "+2", "+3", "+4"))

_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|<!--|-->", re.S)
_UP_TO_BRACE = re.compile(r"([^{}]*+)([{}]|\Z)")
_SIMPLE_SELECTOR = re.compile(r"[a-zA-Z\d]*+(?:[.#][\w-]++)++")
_SELECTOR_PART = re.compile(r"[.#]?[\w-]+")
_MAX_RULES_PER_NAME = 32
_REVEALABLE = re.compile(
    r"(?<![a-z])tabs?(?![a-z])|tab-?(?:content|pane)|pane|accordion|collaps|toggle|dropdown|submenu|slide|carousel"
    r"|modal|expand|more|answer|spoiler|until-found"
)
_CLICK_ATTRIBUTES = ("aria-controls", "onclick", "data-target", "data-bs-target", "data-tab")
_WORD = re.compile(r"[\w-]+")


class StyleResolver:
    """Resolves the style flags of a page's elements.

    Of the page's style sheets only simple selectors are used. Common class names stand in for external sheets.
    """

    def __init__(self, root: Element) -> None:
        self._root = root
        self._rules: dict[str, dict[frozenset[str], StyleFlags]] = defaultdict(dict)
        self._cache: dict[tuple[str, str, str], StyleFlags] = {}
        for sheet in root.iter("style"):
            if sheet.get("media", "all").lower() in ("all", "screen", "") and _parent_tag(sheet) != "noscript":
                self._add_sheet(sheet.text or "")

    def flags(self, element: Element, tag: str) -> StyleFlags:
        """Return the element's flags. Content that a click would reveal does not count as hidden."""
        attributes = cast(dict[str, str], dict(element.items()))
        if not attributes:
            return _BY_TAG.get(tag, NO_FLAGS)
        key = (tag, attributes.get("class", ""), attributes.get("id", ""))
        if (flags := self._cache.get(key)) is None:
            flags = self._cache[key] = self._flags_from_selectors(*key)
        if style := attributes.get("style"):
            flags = _override(flags, _flags_from_declarations(style))
        if own := _flags_from_attributes(tag, attributes):
            flags |= own
        if StyleFlag.HIDDEN in flags and self._is_revealed_by_click(attributes):
            return flags - {StyleFlag.HIDDEN}
        return flags

    def _add_sheet(self, css: str) -> None:
        for selectors, declarations in _top_level_rules(_COMMENT.sub("", css)):
            simple = [
                selector for selector in map(str.strip, selectors.split(",")) if _SIMPLE_SELECTOR.fullmatch(selector)
            ]
            if not simple or not (flags := _flags_from_declarations(declarations)):
                continue
            for selector in simple:
                parts = [part if part[0] in ".#" else part.lower() for part in _SELECTOR_PART.findall(selector)]
                rules, needed = self._rules[parts[-1]], frozenset(parts)
                if len(rules) < _MAX_RULES_PER_NAME:
                    rules[needed] = _override(rules.get(needed, NO_FLAGS), flags)

    def _flags_from_selectors(self, tag: str, classes: str, identifier: str) -> StyleFlags:
        """Return the flags that follow from an element's tag, classes and id."""
        names = [f".{name}" for name in classes.split()]
        if identifier:
            names.append(f"#{identifier}")
        flags = _BY_TAG.get(tag, NO_FLAGS)
        if tag not in ("html", "body"):  # their classes describe the page: "has-menu", "top-nav"
            flags = flags.union(filter(None, (_flag_from_name(name[1:]) for name in names)))
        present = {tag, *names}
        matching = [rule for name in names for rule in self._rules.get(name, {}).items() if rule[0] <= present]
        for _, declared in sorted(matching, key=lambda rule: len(rule[0])):
            flags = _override(flags, declared)
        return flags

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


def _parent_tag(element: Element) -> str:
    parent = element.getparent()
    return "" if parent is None else str(parent.tag)


def _top_level_rules(css: str) -> Iterator[tuple[str, str]]:
    """Yield the selectors and declarations of each rule, except conditional ones, as in `@media`."""
    depth, selectors = 0, ""
    for text, brace in _UP_TO_BRACE.findall(css):
        if brace == "{":
            depth += 1
            selectors = text.rpartition(";")[2] if depth == 1 else ""
        elif depth:
            depth -= 1
            if selectors:
                yield selectors, text
            selectors = ""


@lru_cache(maxsize=4096)
def _flag_from_name(name: str) -> StyleFlag | None:
    match = _BY_NAME.fullmatch(name)
    return StyleFlag(match.lastgroup) if match and match.lastgroup and not name.startswith(("no-", "not-")) else None


@lru_cache(maxsize=4096)
def _flags_from_declarations(declarations: str) -> StyleFlags:
    compact = ";" + "".join(declarations.lower().split())
    return frozenset(StyleFlag(match.lastgroup) for match in _BY_DECLARATION.finditer(compact) if match.lastgroup)


def _override(flags: StyleFlags, later: StyleFlags) -> StyleFlags:
    """Return the flags after a later rule has been applied."""
    if later & _DISPLAYED:
        flags -= {StyleFlag.HIDDEN}
    if StyleFlag.REGULAR in later:
        flags -= {StyleFlag.BOLD}
    return flags | later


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
