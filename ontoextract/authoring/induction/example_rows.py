"""Where a person's example values stand on a page, and which elements hold their records."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ontoextract.authoring.induction import element_paths as paths
from ontoextract.common.text import Span, fold
from ontoextract.errors import OntoextractError
from ontoextract.page.html.element_spans import ElementSpans
from ontoextract.page.html.tree import Element
from ontoextract.page.model import Page, Region, Role

_UNSHOWN = (Role.TITLE, Role.HEADER, Role.MARKUP)
_RECORD_TAGS = ("li", "tr", "article")
_FEWEST_ALIKE = 3

Values = dict[str, Span]


@dataclass(frozen=True)
class Row:
    element: Element
    values: Values


def find_rows(page: Page, elements: ElementSpans, examples: Sequence[tuple[str, str]]) -> tuple[list[Row], str]:
    """With the CSS selector of the records, which is empty where the page is the one record."""
    given: list[dict[str, list[Span]]] = []
    for key, value in examples:
        if (row := next((row for row in given if key not in row), None)) is None:
            given.append(row := {})
        row[key] = _occurrences(page, key, value)
    first, *others = [_readings(row) for row in given]
    if not others:
        record = next(filter(_is_record, reversed(paths.lineage(_holder(first[0], elements)))), None)
        css = "" if record is None else paths.css_of_kind([record])
        return [Row(elements.root if record is None else record, first[0])], css

    def likeness(one: Values, other: Values) -> tuple[bool, bool, int]:
        ways = [_way(elements.around(values[key])) for values in (one, other) for key in list(other)[:1]]
        holders = _holder(one, elements), _holder(other, elements)
        return holders[0] is not holders[1], ways[0] == ways[1], -_extent(one) - _extent(other)

    lead = max(first, key=lambda values: max(likeness(values, other) for other in others[0]))
    rows = [lead, *(max(readings, key=lambda values: likeness(lead, values)) for readings in others)]
    records = _records([_holder(values, elements) for values in rows])
    return list(map(Row, records, rows)), paths.css_of_kind(records)


def _occurrences(page: Page, key: str, value: str) -> list[Span]:
    """As text, or else as the target of a link."""
    pattern = r"(?<!\w)" + r"\s*".join(map(re.escape, fold(value).split())) + r"(?!\w)"
    spans = [Span(*match.span()) for match in re.finditer(pattern, page.folded) if match[0]]
    spans += [Span(link.start, link.end) for link in page.links if link.target.rstrip("/") == value.rstrip("/")]
    spans = [span for span in spans if page.block_at(span.start).role not in _UNSHOWN]
    if not spans:
        raise OntoextractError(f"the page does not show '{value}': give {key} as it is written there")
    return [span for span in spans if page.block_at(span.start).region == Region.MAIN] or spans


def _readings(row: dict[str, list[Span]]) -> list[Values]:
    """Each occurrence of the rarest value, with the nearest of the others. The closest together come first."""
    readings = [
        {key: min(spans, key=lambda span: _gap(span, anchor)) for key, spans in row.items()}
        for anchor in min(row.values(), key=len)[:20]
    ]
    return sorted(readings, key=_extent)


def _gap(one: Span, other: Span) -> int:
    return max(one.start - other.end, other.start - one.end)


def _extent(values: Values) -> int:
    return max(span.end for span in values.values()) - min(span.start for span in values.values())


def _holder(values: Values, elements: ElementSpans) -> Element:
    return paths.common_ancestor([elements.around(span) for span in values.values()])


def _way(element: Element) -> list[object]:
    return [step.tag for step in paths.lineage(element)]


def _records(holders: list[Element]) -> list[Element]:
    """The element around each row that holds no other row."""
    lineages = list(map(paths.lineage, holders))
    depth = max(
        len(paths.lineage(paths.common_ancestor([one, other])))
        for index, one in enumerate(holders)
        for other in holders[:index]
    )
    if any(len(lineage) <= depth for lineage in lineages):
        raise OntoextractError("the rows have no element each: give values of two records, in the same order of keys")
    # Rows from two sections part at the sections; their records lie further in.
    levels = range(depth, min(map(len, lineages)))
    level = next((level for level in levels if all(_is_record(lineage[level]) for lineage in lineages)), depth)
    return [lineage[level] for lineage in lineages]


def _is_record(element: Element) -> bool:
    """An item, a row that is no property of something else, or a card with neighbours of its kind."""
    if element.tag in _RECORD_TAGS:
        return element.find("th") is None and _alike(element) > 1
    return bool(element.get("class")) and len(element) > 1 and _alike(element) >= _FEWEST_ALIKE


def _alike(element: Element) -> int:
    """How many of its parent's children have its tag and its first class."""
    parent, kind = element.getparent(), element.get("class", "").split()[:1]
    siblings = [element] if parent is None else parent.iterchildren(element.tag)
    return sum(sibling.get("class", "").split()[:1] == kind for sibling in siblings)
