"""What an element's tag, attributes and the page's own CSS say of how it is shown."""

import re
from collections import defaultdict
from collections.abc import Iterator
from enum import StrEnum, auto
from functools import cached_property, lru_cache
from typing import cast

from ontoextract.page.html.tree import Element


class Trait(StrEnum):
    HIDDEN = auto()
    SHOWN = auto()
    STRUCK = auto()
    BOLD = auto()
    REGULAR = auto()
    LARGE = auto()
    CENTRED = auto()
    BLOCK = auto()
    BOXED = auto()
    """Inline, but set apart from its neighbours."""
    SPREADS = auto()
    """Sets its children apart, as a flex box does."""
    PREFORMATTED = auto()
    NAVIGATION = auto()
    FOOTER = auto()
    MAIN = auto()


Traits = frozenset[Trait]
NO_TRAITS: Traits = frozenset()

_BY_TAG = {
    tag: frozenset([trait])
    for trait, tags in {
        Trait.STRUCK: "s del strike",
        Trait.BOLD: "b strong th",
        Trait.LARGE: "big",
        Trait.CENTRED: "center",
        Trait.BOXED: "button label",
        Trait.PREFORMATTED: "pre xmp listing plaintext",
        Trait.NAVIGATION: "nav",
        Trait.FOOTER: "footer",
        Trait.MAIN: "main",
    }.items()
    for tag in tags.split()
}
_BY_ROLE = {
    "navigation": Trait.NAVIGATION,
    "menu": Trait.NAVIGATION,
    "menubar": Trait.NAVIGATION,
    "contentinfo": Trait.FOOTER,
    "main": Trait.MAIN,
}
_PLACE = r"(?:(?:site|main|page|top|side|left|global|primary|header|mobile)[-_]?)?"
_WRAPPER = r"(?:[-_]?(?:bar|wrap|wrapper|container|area|links|list|menu|items?))?"
_NAMES = {
    Trait.HIDDEN: r"sr-only(?:-focusable)?|visually-?hidden(?:-focusable)?|screen-reader-text|element-invisible",
    Trait.STRUCK: r"(?:\w+-)*(?:strike[-_]?(?:through|thru|out|d)?|struck|line[-_]?through|crossed(?:-out)?)",
    Trait.BOLD: r"(?:fw-|font-|font-weight-|text-|has-text-weight-)?(?:semi|extra)?bold(?:er)?",
    Trait.LARGE: r"h[1-4]|display-\d|text-\dxl",
    Trait.CENTRED: r"text-center|has-text-centered|has-text-align-center|w3-center",
    Trait.BLOCK: r"d-block|block|chip|pill|(?:topic|keyword|theme)-?(?:tag|badge|chip|pill|item)",
    Trait.BOXED: r"badge|btn|button|tag|chip|pill|label|(?:d-)?inline-block|(?:float|pull|col)-.+|[mp][lrsex]-[1-9]",
    Trait.SPREADS: r"(?:d-)?(?:inline-)?(?:flex|grid)",
    Trait.NAVIGATION: rf"{_PLACE}(?:nav|navigation|menu|breadcrumbs?|dropdown-menu){_WRAPPER}",
    Trait.FOOTER: rf"{_PLACE}(?:footer|colophon){_WRAPPER}",
}
_BY_NAME = re.compile("|".join(f"(?P<{trait}>{names})" for trait, names in _NAMES.items()), re.I)
_LARGE_SIZE = r"x+-large|(?:2[2-9]|[3-9]\d)[.\d]*px|(?:1[6-9]|[2-9]\d)[.\d]*pt|(?:1\.[4-9]|[2-9])[.\d]*r?em"
_DECLARATIONS = {
    Trait.HIDDEN: r"display:none|visibility:hidden",
    Trait.BLOCK: r"display:(?:block|list-item)",
    Trait.BOXED: r"display:(?:inline-block|table-cell)|float:(?:left|right)|(?:margin|padding)-(?:left|right):[1-9]",
    Trait.SPREADS: r"display:(?:inline-)?(?:flex|grid)",
    Trait.SHOWN: r"display:|visibility:visible",
    Trait.STRUCK: r"text-decoration(?:-line)?:[^;]{0,40}line-through",
    Trait.BOLD: r"font-weight:(?:bold|[6-9]00)",
    Trait.REGULAR: r"font-weight:(?:normal|[1-4]00)",
    Trait.LARGE: f"font-size:(?:{_LARGE_SIZE})",
    Trait.CENTRED: r"text-align:center",
    Trait.PREFORMATTED: r"white-space:pre(?:-line)?(?![\w-])",
}
_BY_DECLARATION = re.compile(";(?:" + "|".join(f"(?P<{trait}>{rule})" for trait, rule in _DECLARATIONS.items()) + ")")
_DISPLAYED = frozenset((Trait.SHOWN, Trait.BLOCK, Trait.SPREADS))
_LARGE_FONT_SIZES = frozenset(("4", "5", "6", "7", "+1", "+2", "+3", "+4"))

_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|<!--|-->", re.S)
_UP_TO_BRACE = re.compile(r"([^{}]*+)([{}]|\Z)")
_SIMPLE_SELECTOR = re.compile(r"[a-zA-Z\d]*+(?:[.#][\w-]++)++")
_SELECTOR_PART = re.compile(r"[.#]?[\w-]+")
_MAX_RULES_A_NAME = 32
_REVEALABLE = re.compile(
    r"(?<![a-z])tabs?(?![a-z])|tab-?(?:content|pane)|pane|accordion|collaps|toggle|dropdown|submenu|slide|carousel"
    r"|modal|expand|more|answer|spoiler|until-found"
)
_WORD = re.compile(r"[\w-]+")


class Styles:
    def __init__(self, root: Element) -> None:
        self._root = root
        self._rules: dict[str, dict[frozenset[str], Traits]] = defaultdict(dict)
        self._known: dict[tuple[str, str, str], Traits] = {}
        for sheet in root.iter("style"):
            if sheet.get("media", "all").lower() in ("all", "screen", "") and _parent_tag(sheet) != "noscript":
                self._learn(sheet.text or "")

    def traits(self, element: Element, tag: str) -> Traits:
        attributes = cast(dict[str, str], dict(element.items()))
        if not attributes:
            return _BY_TAG.get(tag, NO_TRAITS)
        key = (tag, attributes.get("class", ""), attributes.get("id", ""))
        if (traits := self._known.get(key)) is None:
            traits = self._known[key] = self._by_selectors(*key)
        if style := attributes.get("style"):
            traits = _overridden(traits, _declared(style))
        if own := _by_attributes(tag, attributes):
            traits |= own
        if Trait.HIDDEN in traits and self._a_click_reveals(attributes):
            return traits - {Trait.HIDDEN}
        return traits

    def _learn(self, css: str) -> None:
        for selectors, declarations in _top_level_rules(_COMMENT.sub("", css)):
            simple = [
                selector for selector in map(str.strip, selectors.split(",")) if _SIMPLE_SELECTOR.fullmatch(selector)
            ]
            if not simple or not (traits := _declared(declarations)):
                continue
            for selector in simple:
                parts = [part if part[0] in ".#" else part.lower() for part in _SELECTOR_PART.findall(selector)]
                rules, needed = self._rules[parts[-1]], frozenset(parts)
                if len(rules) < _MAX_RULES_A_NAME:
                    rules[needed] = _overridden(rules.get(needed, NO_TRAITS), traits)

    def _by_selectors(self, tag: str, classes: str, identifier: str) -> Traits:
        names = [f".{name}" for name in classes.split()] + ([f"#{identifier}"] if identifier else [])
        traits = _BY_TAG.get(tag, NO_TRAITS)
        if tag not in ("html", "body"):  # their classes describe the page: "has-menu", "top-nav"
            traits = traits.union(filter(None, (_by_name(name[1:]) for name in names)))
        present = {tag, *names}
        matching = [rule for name in names for rule in self._rules.get(name, {}).items() if rule[0] <= present]
        for _, declared in sorted(matching, key=lambda rule: len(rule[0])):
            traits = _overridden(traits, declared)
        return traits

    def _a_click_reveals(self, attributes: dict[str, str]) -> bool:
        names = " ".join(attributes.get(name, "") for name in ("class", "id", "role", "hidden")).lower()
        return bool(_REVEALABLE.search(names)) or attributes.get("id") in self._click_targets

    @cached_property
    def _click_targets(self) -> set[str]:
        targets: set[str] = set()
        for element in self._root.iter("*"):
            for name, value in element.items():
                if name in ("aria-controls", "onclick", "data-target", "data-bs-target", "data-tab") or (
                    name == "href" and str(value).startswith(("#", "javascript:"))
                ):
                    targets.update(_WORD.findall(str(value)))
        return targets


def _parent_tag(element: Element) -> str:
    parent = element.getparent()
    return "" if parent is None else str(parent.tag)


def _top_level_rules(css: str) -> Iterator[tuple[str, str]]:
    """Rules inside `@media` and the like hold only sometimes, and are passed over."""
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
def _by_name(name: str) -> Trait | None:
    found = _BY_NAME.fullmatch(name)
    return Trait(found.lastgroup) if found and found.lastgroup and not name.startswith(("no-", "not-")) else None


@lru_cache(maxsize=4096)
def _declared(declarations: str) -> Traits:
    compact = ";" + "".join(declarations.lower().split())
    return frozenset(Trait(found.lastgroup) for found in _BY_DECLARATION.finditer(compact) if found.lastgroup)


def _overridden(traits: Traits, later: Traits) -> Traits:
    if later & _DISPLAYED:
        traits -= {Trait.HIDDEN}
    if Trait.REGULAR in later:
        traits -= {Trait.BOLD}
    return traits | later


def _by_attributes(tag: str, attributes: dict[str, str]) -> set[Trait]:
    traits = set()
    if "hidden" in attributes:
        traits.add(Trait.HIDDEN)
    if role := _BY_ROLE.get(attributes.get("role", "")):
        traits.add(role)
    if attributes.get("align", "").lower() == "center" and tag != "table":
        traits.add(Trait.CENTRED)
    if tag == "font" and attributes.get("size") in _LARGE_FONT_SIZES:
        traits.add(Trait.LARGE)
    return traits
