"""The traits that a candidate or the whole page has by its layout, each from 0 to 1."""

import math
from bisect import bisect_right
from collections.abc import Callable, Sequence
from operator import attrgetter

from ontoextract.common.text import Span, letters
from ontoextract.extraction.label_layout import Label
from ontoextract.extraction.workspace import Workspace
from ontoextract.page.model import Region, Role

_MIN_PROSE_LENGTH = 140
_SHORT_PAGE_LENGTH = 600
_LONG_LABEL_LENGTH = 120

Measure = Callable[[Span, Workspace], float]


def _role(role: Role) -> Measure:
    return lambda span, workspace: workspace.page.block_at(span.start).role == role


def _region(region: Region) -> Measure:
    return lambda span, workspace: workspace.page.block_at(span.start).region == region


def _decay(length: int) -> Measure:
    """Return a measure that is 1 at the start of the body, and about a third after `length` characters."""

    def measure(span: Span, workspace: Workspace) -> float:
        index = workspace.page.index_at(span.start)
        before = workspace.landmarks.body_before[index] + span.start - workspace.page.blocks[index].start
        return math.exp(-before / length)

    return measure


def _is_covered(span: Span, by: Sequence[Span]) -> bool:
    """Return whether the middle of the span lies in one of the others, which are sorted."""
    middle = (span.start + span.end) // 2
    index = bisect_right(by, middle, key=attrgetter("start"))
    return index > 0 and middle < by[index - 1].end


def _top_heading(span: Span, workspace: Workspace) -> float:
    block = workspace.page.block_at(span.start)
    return block.role == Role.HEADING and block.level == 1


def _prose(span: Span, workspace: Workspace) -> float:
    block = workspace.page.block_at(span.start)
    return block.end - block.start >= _MIN_PROSE_LENGTH and block.role in (Role.TEXT, Role.ITEM)


def _fills_line(span: Span, workspace: Workspace) -> float:
    start, end = workspace.page.block_at(span.start).start, workspace.page.block_at(span.end - 1).end
    return (span.end - span.start) / max(end - start, 1)


def _bracketed(span: Span, workspace: Workspace) -> float:
    text = workspace.page.text
    return "(" in text[max(span.start - 2, 0) : span.start] and ")" in text[span.end : span.end + 2]


def _capitals(span: Span, workspace: Workspace) -> float:
    return workspace.page[workspace.page.block_at(span.start)].isupper()


def _outside_post(span: Span, workspace: Workspace) -> float:
    """Return whether the span belongs to the site around a post: to its frame, or to its part of the title."""
    page = workspace.page
    if page.post_heading is None:
        return 0
    block = page.block_at(span.start)
    if block.role == Role.TITLE:
        return letters(page[span]) not in letters(page[page.post_heading])
    return block.region != Region.MAIN


LAYOUT_TRAITS: dict[str, Measure] = {
    "title": _role(Role.TITLE),
    "heading": _role(Role.HEADING),
    "item": _role(Role.ITEM),
    "row": _role(Role.ROW),
    "navigation": _region(Region.NAVIGATION),
    "footer": _region(Region.FOOTER),
    "topHeading": _top_heading,
    "dominant": lambda span, workspace: workspace.page.block_at(span.start) in workspace.landmarks.dominant_headings,
    "emphasised": lambda span, workspace: workspace.page.block_at(span.start).emphasised,
    "capitalsLine": _capitals,
    "prose": _prose,
    "fillsLine": _fills_line,
    "bracketed": _bracketed,
    "bold": lambda span, workspace: _is_covered(span, workspace.page.bold),
    "struckOut": lambda span, workspace: _is_covered(span, workspace.page.struck),
    "linked": lambda span, workspace: _is_covered(span, workspace.page.links),
    "reply": lambda span, workspace: workspace.is_in_reply(span.start),
    "postHeading": lambda span, workspace: workspace.page.block_at(span.start).heads_post,
    "outsidePost": _outside_post,
    "top": _decay(400),
    "early": _decay(2500),
    "mail": lambda _, workspace: workspace.page.is_mail,
    "blogPost": lambda _, workspace: workspace.page.post_heading is not None,
    "plainText": lambda _, workspace: not workspace.page.html,
    "needsScript": lambda _, workspace: workspace.page.needs_script,
    "shortPage": lambda _, workspace: math.exp(-workspace.landmarks.body_before[-1] / _SHORT_PAGE_LENGTH),
}


def _label_side(side: str) -> Callable[[Label], float]:
    return lambda label: label.side == side


LABEL_TRAITS: dict[str, Callable[[Label], float]] = {
    "labelBefore": _label_side("before"),
    "labelAfter": _label_side("after"),
    "labelAbove": _label_side("above"),
    "labelBelow": _label_side("below"),
    "longLabel": lambda label: min(sum(span.end - span.start for span in label.spans) / _LONG_LABEL_LENGTH, 1),
}
