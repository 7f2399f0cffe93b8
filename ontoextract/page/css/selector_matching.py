"""Find the elements that a selector matches. cssselect parses it, and an index of names narrows the search."""

import re
from collections import defaultdict
from collections.abc import Set
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

from cssselect import HTMLTranslator, SelectorError, parse
from cssselect.parser import Class, CombinedSelector, Hash
from cssselect.parser import Element as TypeSelector
from lxml import etree

_Element: TypeAlias = etree._Element
_NOT_PLAIN_NAME = re.compile(r"\[.*\]|\(.*\)", re.S)
_NAME = re.compile(r"[.#][\w-]++(?!\\)")
_ESCAPE = re.compile(r"\\.")
_IMPLIED_BODY = re.compile(r"\btbody(?=\s*>\s*tr\b)\s*>|\btbody(?=\s+(?:tr|td|th)\b)")
_MAX_TESTS = 1_000_000
"""Of one element against one selector, for a page. Further selectors match nothing."""


class _Compound(NamedTuple):
    """The part of a selector that tests one element."""

    combinator: str
    """Its relation to the part before it, or "" for the first."""
    names: tuple[str, ...]
    """The tag, the `.classes` and the `#id` that the element must have."""
    test: etree.XPath | None
    """For attributes and pseudo-classes."""


class CompiledSelector(NamedTuple):
    compounds: tuple[_Compound, ...]
    specificity: tuple[int, int, int]

    @property
    def names_subject(self) -> bool:
        """Whether it asks a class or an id of the element that it selects."""
        return any(name[0] in ".#" for name in self.compounds[-1].names)


@lru_cache(maxsize=65536)
def required_names(selector: str) -> frozenset[str]:
    """Return classes and ids without which the selector cannot match. This is far quicker than parsing it."""
    return frozenset(_NAME.findall(_ESCAPE.sub(r"\\", _NOT_PLAIN_NAME.sub(" ", selector))))


@lru_cache(maxsize=8192)
def compile_selector(selector: str) -> CompiledSelector | None:
    """Return None for a selector that is invalid or unsupported, or that selects a pseudo-element."""
    try:
        (parsed,) = parse(selector)
        tree: Any = parsed.parsed_tree
        compounds = []
        while isinstance(tree, CombinedSelector):
            compounds.append(_compound(tree.combinator, tree.subselector))
            tree = tree.selector
        compounds.append(_compound("", tree))
    except (SelectorError, etree.XPathError, ValueError, RecursionError):
        return None
    return None if parsed.pseudo_element else CompiledSelector(tuple(reversed(compounds)), parsed.specificity())


def _compound(combinator: str, tree: Any) -> _Compound:
    names, needs_test, part = [], False, tree
    while not isinstance(part, TypeSelector):
        if isinstance(part, Class):
            names.append(f".{part.class_name}")
        elif isinstance(part, Hash):
            names.append(f"#{part.id}")
        else:
            needs_test = True
        part = part.selector
    names.append((part.element or "*").lower())
    test = etree.XPath(f"self::{HTMLTranslator().xpath(tree)}") if needs_test else None
    return _Compound(combinator, tuple(names), test)


class ElementIndex:
    """The elements of a page, by tag, class and id."""

    def __init__(self, root: _Element) -> None:
        self._by_name: dict[str, set[_Element]] = defaultdict(set)
        self._tests_left = _MAX_TESTS
        for element in root.iter("*"):
            self._by_name["*"].add(element)
            self._by_name[str(element.tag)].add(element)
            for name in element.get("class", "").split():
                self._by_name[f".{name}"].add(element)
            if identifier := element.get("id"):
                self._by_name[f"#{identifier}"].add(element)
        self.names = frozenset(self._by_name)
        self._lacks_table_body = any(map(len, (table.findall("tr") for table in self._by_name["table"])))

    def select(self, selector: str) -> Set[_Element]:
        """Return the elements that match. A browser adds the `tbody` that a table lacks, so its rows match too."""
        found = self._select(selector)
        if self._lacks_table_body and (without_body := _IMPLIED_BODY.sub("", selector)) != selector:
            rows = self._select(without_body)
            return found | {each for each in rows if next(each.iterancestors("thead", "tfoot"), None) is None}
        return found

    def _select(self, selector: str) -> Set[_Element]:
        matched: Set[_Element] = frozenset()
        compiled = compile_selector(selector)
        for combinator, names, test in compiled.compounds if compiled else ():
            candidates = set.intersection(*sorted((self._by_name[name] for name in names), key=len))
            self._tests_left -= len(candidates)
            if self._tests_left < 0:
                return frozenset()
            matched = _related(matched, combinator, candidates) if combinator else candidates
            if test is not None:
                try:
                    matched = {element for element in matched if test(element)}
                except etree.XPathError:  # as for a namespace prefix
                    return frozenset()
            if not matched:
                break
        return matched


def _related(earlier: Set[_Element], combinator: str, candidates: set[_Element]) -> set[_Element]:
    """Return the candidates that stand in the combinator's relation to one of the earlier elements."""
    if combinator == ">":
        return {element for element in candidates if element.getparent() in earlier}
    if combinator == " ":
        return {element for element in candidates if not earlier.isdisjoint(element.iterancestors())}
    following: set[_Element] = set()
    for element in earlier:
        for sibling in element.itersiblings("*"):
            if sibling in following:
                break
            following.add(sibling)
            if combinator == "+":
                break
    return candidates & following
