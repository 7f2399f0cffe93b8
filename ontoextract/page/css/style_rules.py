"""The rules of a style sheet that hold on a screen, and those of their declarations that affect how text reads."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import tinycss2

from ontoextract.common.css_syntax import statements, without_comments
from ontoextract.page.css.media_queries import matches_screen

_PROPERTIES = (
    *("display", "visibility", "float", "white-space", "text-align", "text-decoration", "font-weight", "font-size"),
    *("margin-left", "margin-right", "padding-left", "padding-right"),
)
_SYNONYMS = {"text-decoration-line": "text-decoration", "-webkit-text-decoration": "text-decoration"}
_MENTIONS_PROPERTY = re.compile("|".join(_PROPERTIES), re.I)
_AT_RULE = re.compile(r"@([\w-]*)\s*(.*)", re.S)
_ONE_SELECTOR = re.compile(r"(?:[^,(\[\\]++|\\.|\[[^\[\]]*+\]|\((?:[^()]++|\([^()]*+\))*+\)|[(\[])++")
_MAX_NESTING = 8
_MAX_SELECTORS = 1000
"""For one rule. Nested lists of selectors multiply."""
_MAX_SELECTOR_CHARACTERS = 500
UNLAYERED = 1 << 20
"""The rank of the rules that are in no `@layer`, which outrank those that are."""


class Declaration(NamedTuple):
    property: str
    value: str
    """In lower case."""
    is_important: bool


class StyleRule(NamedTuple):
    """One selector of a rule. It is parsed, like the declarations, only for a page that it may apply to."""

    selector: str
    declarations: str
    layer: str


class ParsedSheet(NamedTuple):
    rules: tuple[StyleRule, ...]
    layers: tuple[str, ...]
    """The names of its layers, the weakest first."""
    selectors: frozenset[str]
    """Also those of the rules that set none of our properties."""


@lru_cache(maxsize=64)
def parse_sheet(css: str) -> ParsedSheet:
    """Return the rules in their order, with nested rules flattened."""
    layers: list[str] = []
    rules = list(_rules(without_comments(css), [], "", layers, 0))
    relevant = tuple(rule for rule in rules if rule.declarations)
    return ParsedSheet(relevant, tuple(dict.fromkeys(layers)), frozenset(rule.selector for rule in rules))


@lru_cache(maxsize=8192)
def parse_declarations(css: str) -> tuple[Declaration, ...]:
    """Return the relevant declarations of a rule or a `style` attribute."""
    if not _MENTIONS_PROPERTY.search(css):
        return ()
    declarations = []
    for node in tinycss2.parse_blocks_contents(css, skip_comments=True, skip_whitespace=True):
        if node.type == "declaration" and (name := _SYNONYMS.get(node.lower_name, node.lower_name)) in _PROPERTIES:
            terms = (token.serialize() for token in node.value if token.type in ("ident", "dimension", "number"))
            declarations.append(Declaration(name, " ".join(terms).lower(), node.important))
    return tuple(declarations)


def _rules(css: str, parents: list[str], layer: str, layers: list[str], depth: int) -> Iterator[StyleRule]:
    """Yield the rules within a sheet or a block, and append the layers that it names to `layers`."""
    if parents:
        is_flat = "{" not in css
        own = css if is_flat else ";".join(prelude for prelude, block in statements(css) if block is None)
        own = own if _MENTIONS_PROPERTY.search(own) else ""
        yield from (StyleRule(selector, own, layer) for selector in parents)
        if is_flat:
            return
    if depth > _MAX_NESTING:
        return
    for prelude, block in statements(css):
        if not (at_rule := _AT_RULE.match(prelude)):
            if block and (selectors := _selectors(prelude, parents)):
                yield from _rules(block, selectors, layer, layers, depth + 1)
            continue
        name, condition = at_rule[1].lower(), at_rule[2]
        if name == "layer":
            layers += [each.strip() or name for each in condition.split(",")]
            if block:
                yield from _rules(block, parents, layer or layers[-1], layers, depth + 1)
        elif block and _applies(name, condition):
            yield from _rules(block, parents, layer, layers, depth + 1)


def _applies(at_keyword: str, condition: str) -> bool:
    """Return whether a conditional group applies, in a browser that supports whatever it is asked about."""
    if at_keyword == "media":
        return matches_screen(condition)
    return at_keyword == "supports" and not condition.lower().startswith("not")


def _selectors(prelude: str, parents: list[str]) -> list[str]:
    """Split a list of selectors, and resolve it against the selectors of the enclosing rule."""
    selectors = [each.strip() for each in _ONE_SELECTOR.findall(prelude)] if "," in prelude else [prelude]
    if parents:
        nested = [each if "&" in each else f"& {each}" for each in selectors[: _MAX_SELECTORS // len(parents)]]
        selectors = [each.replace("&", parent) for each in nested for parent in parents]
    return [each for each in selectors[:_MAX_SELECTORS] if 0 < len(each) <= _MAX_SELECTOR_CHARACTERS]
