"""Run a site wrapper's selectors on a page, to find its records and the spans that hold their values."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from ontoextract.common.text import Span, words
from ontoextract.domain.extractors.site_wrappers import Locator, Selection, SiteWrapper
from ontoextract.page.assembly import resolve_url
from ontoextract.page.html.element_spans import ElementSpans
from ontoextract.page.html.selectors import select
from ontoextract.page.html.tree import Element, text_of
from ontoextract.page.model import Block, Page


@dataclass(unsafe_hash=True, slots=True)
class Pick(Span):
    """A span that a selector has picked to give a field its value."""

    selection: Selection
    facets: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class PickedRecord:
    """One record that a site wrapper has selected, with the picks inside it."""

    span: Span | None
    """None where the whole page is the record."""
    picks: tuple[Pick, ...]
    shared: tuple[Pick, ...]
    """The picks of the enclosing group, for the roles that have no pick in the record itself."""


@dataclass(frozen=True)
class _Match:
    """A span that a locator has found, with its element if it is a whole one."""

    span: Span
    element: Element | None = None


class Picker:
    """Applies site wrappers to one page."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._whole = _Match(Span(0, len(page.text)))
        self._found: dict[Selection, bool] = {}

    @cached_property
    def elements(self) -> ElementSpans:
        return ElementSpans(self._page)

    def is_for(self, site: SiteWrapper) -> bool:
        """Return whether the page has the wrapper's address and landmark."""
        if site.address and not site.address.search(self._page.url or ""):
            return False
        return site.landmark is None or bool(self._locate(site.landmark, self._whole, rows=True))

    def records(self, site: SiteWrapper) -> tuple[list[PickedRecord], list[Selection]]:
        """Return the records, and the required selections that found nothing anywhere."""
        self._found = {}
        records = list(self._records(site.page, self._whole, ()))
        return records, [selection for selection, found in self._found.items() if not (found or selection.optional)]

    def spans(self, selection: Selection, element: Element) -> list[Span]:
        """Return the spans that a selection finds within one element."""
        within = _Match(self.elements.span_of(element) or Span(0, 0), element)
        return [place.span for place in self._locate(selection, within)]

    def _records(self, selection: Selection, place: _Match, shared: tuple[Pick, ...]) -> Iterator[PickedRecord]:
        own = tuple(self._picks(selection, place))
        if not selection.records:
            roles = {pick.selection.role for pick in own}
            inherited = tuple(pick for pick in shared if pick.selection.role not in roles)
            yield PickedRecord(None if place is self._whole else place.span, own, inherited)
        for inner in selection.records:
            for found in self._locate(inner, place, rows=True):
                yield from self._records(inner, found, (*own, *shared))

    def _picks(self, selection: Selection, place: _Match) -> Iterator[Pick]:
        for inner in selection.selects:
            if inner.facet:
                continue
            for found in self._locate(inner, place):
                if inner.role:
                    yield Pick(found.span.start, found.span.end, inner, self._facets(inner, found))
                yield from self._picks(inner, found)

    def _facets(self, selection: Selection, place: _Match) -> dict[str, str]:
        return {
            inner.facet: self._page[found.span]
            for inner in selection.selects
            if inner.facet
            for found in self._locate(inner, place)[:1]
        }

    def _locate(self, selection: Selection, within: _Match, rows: bool = False) -> list[_Match]:
        """Return the matches of the selection's first locator that has any."""
        tries = (list(self._apply(locator, within, rows)) for locator in selection.locators)
        places = next(filter(None, tries), [])
        self._found[selection] = self._found.get(selection, False) or bool(places)
        return places

    def _apply(self, locator: Locator, within: _Match, rows: bool) -> Iterator[_Match]:
        for place in self._select(locator, within) if locator.css or locator.xpath else [within]:
            for narrower in self._in_columns(locator.columns, place.span, rows) if locator.columns else [place]:
                yield from self._find_pattern(locator.pattern, narrower.span) if locator.pattern else [narrower]

    def _select(self, locator: Locator, within: _Match) -> Iterator[_Match]:
        if not self._page.html:
            return
        element = within.element
        if element is None:
            element = self.elements.root if within is self._whole else self._element_of(within.span)
        for selected in select(element, locator.css, locator.xpath):
            if not isinstance(selected, Element):
                text = str(int(selected) if isinstance(selected, bool) else selected)
                yield from self._find_string(text, within.span)
            elif selected.tag == "title":
                yield from self._find_string(text_of(selected), self._whole.span)
            elif span := self.elements.span_of(selected):
                yield _Match(span, selected)

    def _element_of(self, span: Span) -> Element:
        """Return the outermost element that holds only the span, so that a cell is its `td` and not a link in it."""
        element = self.elements.around(span)
        for parent in element.iterancestors():
            if self.elements.span_of(parent) != self.elements.span_of(element):
                break
            element = parent
        return element

    def _find_string(self, value: str, within: Span) -> list[_Match]:
        """Locate a string that a selector returned: as the target of a link, or else as text."""
        page, target = self._page, resolve_url(value.strip(), self._page.url)
        links = [_Match(link) for link in page.links if link.target == target and within.contains(link)]
        pattern = re.compile(r"\s*".join(map(re.escape, value.split())))
        return links[:1] or list(self._find_pattern(pattern, within))[:1]

    def _in_columns(self, columns: Sequence[str], within: Span, rows: bool) -> Iterator[_Match]:
        """Yield the rows of the tables that have all these headers; without `rows`, the cells under any of them."""
        wanted = [words(column) for column in columns]

        def cells(block: Block) -> list[Span]:
            return [cell for cell in block.cells if cell.header and words(self._page[cell.header]) in wanted]

        for block in self._page.blocks_in(within):
            if not rows:
                yield from (_Match(cell) for cell in cells(block) if cell.start < cell.end and within.overlaps(cell))
            elif header := next((cell.header for cell in block.cells if cell.header), None):
                headers = [words(self._page[cell]) for cell in self._page.block_at(header.start).cells]
                if all(column in headers for column in wanted):
                    yield _Match(Span(block.start, block.end))

    def _find_pattern(self, pattern: re.Pattern[str], within: Span) -> Iterator[_Match]:
        for match in pattern.finditer(self._page[within]):
            start, end = match.span("value" if "value" in pattern.groupindex else 0)
            if start < end:
                yield _Match(Span(within.start + start, within.start + end))
