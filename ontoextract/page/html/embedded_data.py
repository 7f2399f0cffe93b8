"""Read the data that a page embeds for machines: JSON-LD, microdata, RDFa, `meta` and `abbr` elements."""

import json
import re
from collections.abc import Iterator
from html import unescape
from typing import NamedTuple

from ontoextract.page.draft import PageDraft
from ontoextract.page.html.tree import Element
from ontoextract.page.model import Role

_META_NAMES = ("description", "og:title", "og:site_name", "og:description")
_NAMESPACE_END = re.compile(r"[/#:]")
_SCRIPT_WRAPPER = re.compile(
    r"^\s*(?:<!--|(?://|/\*)?\s*<!\[CDATA\[(?:\s*\*/)?)|(?:-->|(?://|/\* ?)?\]\]>(?: ?\*/)?|;)\s*$"
)
_UNTYPED = "Thing"
_TRANSPARENT_KEYS = ("@value", "@list", "@set")
_MAX_PATH_CHARACTERS = 200
_MAX_VALUE_CHARACTERS = 2000
_MAX_VALUE_PIECES = 200
_MIN_EXPANSION_WORDS = 3
_CLOCK_TIME = re.compile(r"\d:\d\d")  # Blogs keep a post's time in an `abbr`.


class _Syntax(NamedTuple):
    """The attribute names of microdata or of RDFa."""

    scope: str
    type: str
    property: str


_MICRODATA = _Syntax("itemscope", "itemtype", "itemprop")
_RDFA = _Syntax("typeof", "typeof", "property")


def read_embedded(root: Element, html: str, draft: PageDraft) -> None:
    """Add each embedded value to the draft as a markup line, named by its path."""
    for script in root.iter("script"):
        if script.get("type", "").lower().strip().startswith("application/ld+json"):
            _read_json_ld(script.text or "", draft)
    lower = html.lower()
    for syntax in (_MICRODATA, _RDFA):
        if syntax.scope in lower:
            _read_attributes(root, syntax, draft)
    group = next(draft.ids)
    contents = meta_contents(root)
    for name in _META_NAMES:
        draft.add(Role.MARKUP, contents.get(name, ""), f"meta.{name}", group)
    for expansion in dict.fromkeys(abbreviation.get("title", "") for abbreviation in root.iter("abbr")):
        if len(expansion.split()) >= _MIN_EXPANSION_WORDS and not _CLOCK_TIME.search(expansion):
            draft.add(Role.MARKUP, expansion, "abbr.title", next(draft.ids))


def meta_contents(root: Element) -> dict[str, str]:
    """Return the first `content` for each name of a `meta` element."""
    contents: dict[str, str] = {}
    for meta in root.iter("meta"):
        for attribute in ("name", "property", "http-equiv"):
            if name := meta.get(attribute):
                contents.setdefault(name.lower(), meta.get("content", ""))
    return contents


def _local_name(name: str) -> str:
    return _NAMESPACE_END.split(name.rstrip("/"))[-1]


def _type_name(types: object) -> str:
    first = types[0] if isinstance(types, list) and types else types
    return _local_name(first.split()[0]) if isinstance(first, str) and first.strip() else _UNTYPED


def _read_json_ld(source: str, draft: PageDraft) -> None:
    if not source.strip():
        return
    try:
        data = json.loads(_SCRIPT_WRAPPER.sub("", source.strip()), strict=False, parse_int=str, parse_float=str)
    except (ValueError, RecursionError) as error:
        cause = "it is nested too deeply" if isinstance(error, RecursionError) else error
        draft.faults.append(f"a JSON-LD block is broken: {cause}")
        return
    for item in _top_level_items(data):
        group = next(draft.ids)
        for path, value in _leaves(item):
            draft.add(Role.MARKUP, unescape(value), path, group)


def _top_level_items(data: object) -> Iterator[dict[str, object]]:
    """Yield the top-level JSON-LD objects, including those in a `@graph`."""
    pending = [data]
    while pending:
        item = pending.pop()
        if isinstance(item, list):
            pending += reversed(item)
        elif isinstance(item, dict):
            yield item
            pending.append(item.get("@graph"))


def _leaves(item: dict[str, object]) -> Iterator[tuple[str, str]]:
    """Yield the dotted path and the value of each scalar in a JSON-LD object."""
    pending: list[tuple[str, object]] = [(_type_name(item.get("@type")), item)]
    while pending:
        path, value = pending.pop()
        if len(path) > _MAX_PATH_CHARACTERS:
            continue
        if isinstance(value, dict):
            pending += (
                (path if key in _TRANSPARENT_KEYS else f"{path}.{_local_name(key)}", inner)
                for key, inner in reversed(value.items())
                if key in _TRANSPARENT_KEYS or not key.startswith("@")
            )
        elif isinstance(value, list):
            pending += ((path, inner) for inner in reversed(value))
        elif value is not None:
            yield path, value if isinstance(value, str) else json.dumps(value)


def _read_attributes(root: Element, syntax: _Syntax, draft: PageDraft) -> None:
    pending = [(root, "", 0)]
    while pending:
        element, path, group = pending.pop()
        names = [_local_name(name) for name in element.get(syntax.property, "").split()] if path else []
        if element.get(syntax.scope) is None:
            for name in names:
                draft.add(Role.MARKUP, _property_value(element), f"{path}.{name}", group)
        elif names:
            path = f"{path}.{names[0]}"
        else:
            path, group = _type_name(element.get(syntax.type)), next(draft.ids)
        if len(path) <= _MAX_PATH_CHARACTERS:
            pending += ((child, path, group) for child in element.iterchildren("*", reversed=True))


def _property_value(element: Element) -> str:
    """Return the value of a microdata or RDFa property."""
    for attribute in ("content", "datetime", "href", "src", "resource", "value"):
        if (value := element.get(attribute)) is not None:
            return value
    pieces = zip(range(_MAX_VALUE_PIECES), element.itertext(), strict=False)
    text = "".join(str(piece) for _, piece in pieces).strip()
    return text if len(text) <= _MAX_VALUE_CHARACTERS else ""  # an article's whole body is on the page already
