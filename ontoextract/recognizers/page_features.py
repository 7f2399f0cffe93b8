"""Recognizers for what a page's structure and metadata provide: links, menus, selected elements, hints, mail date."""

import re
from collections.abc import Iterator
from urllib.parse import quote

from pyoxigraph import Literal, NamedNode

from ontoextract.common.safe_text import has_web_scheme
from ontoextract.common.text import Span, words
from ontoextract.page.html.selectors import select
from ontoextract.page.html.tree import Element, parse_as_written
from ontoextract.page.model import Page, Region, Role
from ontoextract.rdf.namespaces import XSD
from ontoextract.recognizers.scene import Arguments, Datum, Scene, Value
from ontoextract.recognizers.signatures import Signature

_SAFE_IN_IRI = "/:?#@!$&'()*+,;=%~"
_ANCHOR = re.compile(r"#(?![/!]).*")
"""A fragment that starts with a slash or an exclamation mark is a script's name for another page."""

_TITLE_SEPARATOR = re.compile(r"\s[-–—·•»]\s|[|:]")
_HEADING_TAIL = re.compile(r"(?: ?\([^()]*\))? ?:?\Z")
_EARLY_HEADINGS = 4


@Signature(
    "Links to the web, and addresses in embedded markup. The value is the address, an IRI.",
    facets={
        "text": "What the link shows.",
        "page": "The address without the part that points into the page.",
    },
    traits={"spelledOut": "Its text is its address."},
)
def find_links(scene: Scene, _: Arguments) -> Iterator[Datum]:
    page = scene.page
    targets: list[tuple[Span, str]] = [(link, link.target) for link in page.links]
    targets += [(block, page[block]) for block in page.blocks if block.role == Role.MARKUP and " " not in page[block]]
    for span, target in targets:
        if not has_web_scheme(target):
            continue
        try:
            iri = NamedNode(quote(target, safe=_SAFE_IN_IRI))
        except ValueError:
            continue
        is_spelled_out = "." in page[span] and page[span].rstrip("/") in target
        facets: dict[str, Value] = {"value": iri, "text": page[span], "page": NamedNode(_ANCHOR.sub("", iri.value))}
        yield Datum(span.start, span.end, facets, {"spelledOut": is_spelled_out})


@Signature("The headings of the body, without a closing colon or a closing remark in brackets.")
def find_headings(scene: Scene, _: Arguments) -> Iterator[Datum]:
    page = scene.page
    for block in page.blocks:
        is_heading = block.role == Role.HEADING and block.region == Region.MAIN
        if is_heading and (text := _HEADING_TAIL.sub("", page[block])):
            yield Datum(block.start, block.start + len(text), {"value": text})


@Signature(
    "The links in the site's menu. The value is the link's text.",
    traits={
        "withinPage": "It leads to a part of this page.",
        "namesPage": "Its text is this page's name.",
    },
)
def find_menu_entries(scene: Scene, _: Arguments) -> Iterator[Datum]:
    page = scene.page
    entries = [link for link in page.links if page.block_at(link.start).region == Region.NAVIGATION]
    if not entries:
        return
    texts = [tuple(words(page[entry])) for entry in entries]
    names = _page_names(page, set(texts))
    for entry, text in zip(entries, texts, strict=True):
        address, _hash, fragment = entry.target.partition("#")
        is_within = bool(fragment) and address in ("", page.url)
        is_site_name = entry is entries[0]
        names_page = not is_within and not is_site_name and text in names
        traits = {"withinPage": is_within, "namesPage": names_page}
        yield Datum(entry.start, entry.end, {"value": page[entry]}, traits)


def _page_names(page: Page, entries: set[tuple[str, ...]]) -> set[tuple[str, ...]]:
    """Return the page's names: the parts of its title, and an early heading if it is the only one in the menu."""
    titles = (page[block] for block in page.blocks if block.role == Role.TITLE)
    names = {tuple(words(part)) for title in titles for part in _TITLE_SEPARATOR.split(title)}
    body = (block for block in page.blocks if block.role == Role.HEADING and block.region == Region.MAIN)
    headings = [tuple(words(page[block])) for block in body]
    listed = entries.intersection(headings)
    if len(listed) == 1:
        names |= listed.intersection(headings[:_EARLY_HEADINGS])
    return names


def find_selected(page: Page, css: str | None, xpath: str | None) -> Iterator[Datum]:
    """Yield the text that a CSS or XPath selector matches, as spans of the page.

    Only visible text can be quoted, so a selected element that shows none yields nothing.
    """
    if not page.html:
        return
    position = 0
    for selected in select(parse_as_written(page.html), css, xpath):
        if not isinstance(selected, str | Element):
            continue
        pieces = [selected] if isinstance(selected, str) else map(str, select(selected, None, ".//text()"))
        pattern = re.compile(r"\s*".join(re.escape(word) for piece in pieces for word in piece.split()))
        match = pattern.search(page.text, position) or pattern.search(page.text)
        if match and match[0]:
            position = match.end()
            yield Datum(match.start(), match.end(), {"value": match[0]})


@Signature(
    "Each mention of the name that a crawl agent passed on as a hint. The other hints are its facets.",
    has_open_facets=True,
)
def find_hinted_name(scene: Scene, _: Arguments) -> Iterator[Datum]:
    page = scene.page
    hints = dict(page.hints)
    if name := words(hints.get("name", "")):
        for match in re.finditer(r"\b" + r"[^\w\n]{1,3}".join(name) + r"\b", page.folded):
            yield Datum(match.start(), match.end(), {**hints, "value": page.text[match.start() : match.end()]})


@Signature("The day on which a mail was sent, or the one that it forwards. It anchors dates without a year.")
def find_day_sent(scene: Scene, _: Arguments) -> Iterator[Datum]:
    if scene.page.written:
        yield Datum(0, 0, {"value": Literal(scene.page.written.isoformat(), datatype=XSD.date)})
