"""Locate example values on a page, and find the elements that hold their records."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ontoextract.authoring.induction import element_paths
from ontoextract.common.text import Span, fold
from ontoextract.errors import OntoextractError
from ontoextract.page.html.element_spans import ElementSpans
from ontoextract.page.html.tree import Element
from ontoextract.page.model import Page, Region, Role

_INVISIBLE_ROLES = (Role.TITLE, Role.HEADER, Role.MARKUP)
_RECORD_TAGS = ("li", "tr", "article")
_MIN_SIMILAR_SIBLINGS = 3
_MAX_OCCURRENCES = 20

Values = dict[str, Span]


@dataclass(frozen=True)
class ExampleRow:
    """One record's element, and the spans of its example values by key."""

    element: Element
    values: Values


def find_rows(page: Page, elements: ElementSpans, examples: Sequence[tuple[str, str]]) -> tuple[list[ExampleRow], str]:
    """Return the rows of the examples, and the CSS selector for records: empty if the page is one record."""
    given: list[dict[str, list[Span]]] = []
    for key, value in examples:
        if (row := next((row for row in given if key not in row), None)) is None:
            given.append(row := {})
        row[key] = _occurrences(page, key, value)
    first, *others = [_placements(row) for row in given]
    if not others:
        record = next(filter(_is_record, reversed(element_paths.lineage(_enclosing_element(first[0], elements)))), None)
        css = "" if record is None else element_paths.generalize_css([record])
        return [ExampleRow(elements.root if record is None else record, first[0])], css

    def likeness(one: Values, other: Values) -> tuple[bool, bool, int]:
        ways = [_tag_path(elements.around(values[key])) for values in (one, other) for key in list(other)[:1]]
        holders = _enclosing_element(one, elements), _enclosing_element(other, elements)
        return holders[0] is not holders[1], ways[0] == ways[1], -_extent(one) - _extent(other)

    lead = max(first, key=lambda values: max(likeness(values, other) for other in others[0]))
    rows = [lead, *(max(placements, key=lambda values: likeness(lead, values)) for placements in others)]
    records = _records([_enclosing_element(values, elements) for values in rows])
    return list(map(ExampleRow, records, rows)), element_paths.generalize_css(records)


def _occurrences(page: Page, key: str, value: str) -> list[Span]:
    """Return where the value occurs, as text or as the target of a link."""
    pattern = r"(?<!\w)" + r"\s*".join(map(re.escape, fold(value).split())) + r"(?!\w)"
    spans = [Span(*match.span()) for match in re.finditer(pattern, page.folded) if match[0]]
    spans += [Span(link.start, link.end) for link in page.links if link.target.rstrip("/") == value.rstrip("/")]
    spans = [span for span in spans if page.block_at(span.start).role not in _INVISIBLE_ROLES]
    if not spans:
        raise OntoextractError(f"the page does not show '{value}': give {key} as it is written there")
    return [span for span in spans if page.block_at(span.start).region == Region.MAIN] or spans


def _placements(row: dict[str, list[Span]]) -> list[Values]:
    """Pair each occurrence of the rarest value with the nearest of the others. The most compact come first."""
    placements = [
        {key: min(spans, key=lambda span: _gap(span, anchor)) for key, spans in row.items()}
        for anchor in min(row.values(), key=len)[:_MAX_OCCURRENCES]
    ]
    return sorted(placements, key=_extent)


def _gap(one: Span, other: Span) -> int:
    return max(one.start - other.end, other.start - one.end)


def _extent(values: Values) -> int:
    return max(span.end for span in values.values()) - min(span.start for span in values.values())


def _enclosing_element(values: Values, elements: ElementSpans) -> Element:
    return element_paths.common_ancestor([elements.around(span) for span in values.values()])


def _tag_path(element: Element) -> list[object]:
    return [step.tag for step in element_paths.lineage(element)]


def _records(holders: list[Element]) -> list[Element]:
    """Return, for each row, an enclosing element that holds no other row."""
    lineages = list(map(element_paths.lineage, holders))
    depth = max(
        len(element_paths.lineage(element_paths.common_ancestor([one, other])))
        for index, one in enumerate(holders)
        for other in holders[:index]
    )
    if any(len(lineage) <= depth for lineage in lineages):
        raise OntoextractError(
            "the example rows are not in separate HTML elements: give values of two records, in the same order of keys"
        )
    # Rows from two sections part at the sections; their records lie further in.
    levels = range(depth, min(map(len, lineages)))
    level = next((level for level in levels if all(_is_record(lineage[level]) for lineage in lineages)), depth)
    return [lineage[level] for lineage in lineages]


def _is_record(element: Element) -> bool:
    """Return whether the element is a list item, a table row without a header cell, or one of several cards."""
    if element.tag in _RECORD_TAGS:
        return element.find("th") is None and _count_similar_siblings(element) > 1
    return bool(element.get("class")) and len(element) > 1 and _count_similar_siblings(element) >= _MIN_SIMILAR_SIBLINGS


def _count_similar_siblings(element: Element) -> int:
    """Count the parent's children that have the element's tag and first class."""
    parent, kind = element.getparent(), element.get("class", "").split()[:1]
    siblings = [element] if parent is None else parent.iterchildren(element.tag)
    return sum(sibling.get("class", "").split()[:1] == kind for sibling in siblings)
