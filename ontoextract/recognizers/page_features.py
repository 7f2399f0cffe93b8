"""The entries of a site's menu, which show where in the site a page stands."""

import re
from collections.abc import Iterator
from urllib.parse import quote

from parsel import Selector
from pyoxigraph import Literal, NamedNode

from ontoextract.common.safe_text import has_web_scheme
from ontoextract.common.text import Span, words
from ontoextract.page.model import Page, Region, Role
from ontoextract.rdf.namespaces import XSD
from ontoextract.recognizers.scene import Arguments, Datum, Scene

_LEFT_AS_WRITTEN = "/:?#@!$&'()*+,;=%~"

_TITLE_SEPARATOR = re.compile(r"\s[-–—·•»]\s|[|:]")
_HEADINGS_THAT_NAME = 4


def find_links(scene: Scene, _: Arguments) -> Iterator[Datum]:
    """Each `http(s)` link, with the facet `text`, and the trait `spelledOut` where its text is the address."""
    page = scene.page
    targets: list[tuple[Span, str]] = [(link, link.target) for link in page.links]
    targets += [(block, page[block]) for block in page.blocks if block.role == Role.MARKUP and " " not in page[block]]
    for span, target in targets:
        if not has_web_scheme(target):
            continue
        try:
            iri = NamedNode(quote(target, safe=_LEFT_AS_WRITTEN))
        except ValueError:
            continue
        is_spelled_out = "." in page[span] and page[span].rstrip("/") in target
        yield Datum(span.start, span.end, {"value": iri, "text": page[span]}, {"spelledOut": is_spelled_out})


def find_menu_entries(scene: Scene, _: Arguments) -> Iterator[Datum]:
    """Traits: `withinPage` for a link to a part of this page, `namesPage` where the page goes by the entry's name."""
    page = scene.page
    entries = [link for link in page.links if page.block_at(link.start).region == Region.NAVIGATION]
    names = _names_of(page, {tuple(words(page[entry])) for entry in entries})
    for entry in entries:
        address, _hash, fragment = entry.target.partition("#")
        is_within = bool(fragment) and address in ("", page.url)
        is_site_name = entry is entries[0]
        names_page = not is_within and not is_site_name and tuple(words(page[entry])) in names
        traits = {"withinPage": is_within, "namesPage": names_page}
        yield Datum(entry.start, entry.end, {"value": page[entry]}, traits)


def _names_of(page: Page, entries: set[tuple[str, ...]]) -> set[tuple[str, ...]]:
    """The parts of the title, and an early heading if no other heading is in the menu too."""
    titles = (page[block] for block in page.blocks if block.role == Role.TITLE)
    names = {tuple(words(part)) for title in titles for part in _TITLE_SEPARATOR.split(title)}
    body = (block for block in page.blocks if block.role == Role.HEADING and block.region == Region.MAIN)
    headings = [tuple(words(page[block])) for block in body]
    listed = entries.intersection(headings)
    return names | (listed.intersection(headings[:_HEADINGS_THAT_NAME]) if len(listed) == 1 else set())


def select(page: Page, css: str | None, xpath: str | None) -> Iterator[Datum]:
    """Only text that a reader sees can be quoted, so a selected element that shows none gives nothing."""
    if not page.html:
        return
    root = Selector(text=page.html, type="html")
    position = 0
    for selected in root.css(css) if css else root.xpath(xpath or ""):
        pieces = [selected.get()] if isinstance(selected.root, str) else selected.xpath(".//text()").getall()
        pattern = re.compile(r"\s*".join(re.escape(word) for piece in pieces for word in piece.split()))
        match = pattern.search(page.text, position) or pattern.search(page.text)
        if match and match[0]:
            position = match.end()
            yield Datum(match.start(), match.end(), {"value": match[0]})


def find_hinted_name(scene: Scene, _: Arguments) -> Iterator[Datum]:
    """The other hints are its facets."""
    page = scene.page
    hints = dict(page.hints)
    if name := words(hints.get("name", "")):
        for found in re.finditer(r"\b" + r"[^\w\n]{1,3}".join(name) + r"\b", page.folded):
            yield Datum(found.start(), found.end(), {**hints, "value": page.text[found.start() : found.end()]})


def find_day_sent(scene: Scene, _: Arguments) -> Iterator[Datum]:
    if scene.page.written:
        yield Datum(0, 0, {"value": Literal(scene.page.written.isoformat(), datatype=XSD.date)})
