"""The traits that any candidate or the whole page may have, each with its meaning and a measure from 0 to 1."""

import math
from bisect import bisect_right
from collections.abc import Callable, Mapping, Sequence
from operator import attrgetter

from ontoextract.common.text import Span, letters
from ontoextract.extraction.label_layout import Label
from ontoextract.extraction.workspace import Workspace
from ontoextract.page.model import Region, Role
from ontoextract.recognizers.scene import Datum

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


OF_LAYOUT: dict[str, tuple[str, Measure]] = {
    "title": ("It is in the page's title, or a mail's subject.", _role(Role.TITLE)),
    "heading": ("It is in a heading.", _role(Role.HEADING)),
    "item": ("It is in an item of a list.", _role(Role.ITEM)),
    "row": ("It is in a row of a table.", _role(Role.ROW)),
    "navigation": ("It is in the site's menu.", _region(Region.NAVIGATION)),
    "footer": ("It is in the footer.", _region(Region.FOOTER)),
    "topHeading": ("It is in a heading of the first level.", _top_heading),
    "dominant": (
        "It is in a heading whose section holds more than half of the body.",
        lambda span, workspace: workspace.page.block_at(span.start) in workspace.landmarks.dominant_headings,
    ),
    "emphasised": (
        "Its whole line is bold, large or centred.",
        lambda span, workspace: workspace.page.block_at(span.start).emphasised,
    ),
    "capitalsLine": ("Its line is all in capitals.", _capitals),
    "prose": ("It is in a paragraph or item of 140 characters or more.", _prose),
    "fillsLine": ("The share of its line that it fills.", _fills_line),
    "bracketed": ("It stands alone in round brackets.", _bracketed),
    "bold": ("Its middle is in bold type.", lambda span, workspace: _is_covered(span, workspace.page.bold)),
    "struckOut": (
        "Its middle is struck out. For a date, which may span an old day and a new one, use `struck`.",
        lambda span, workspace: _is_covered(span, workspace.page.struck),
    ),
    "linked": ("Its middle is the text of a link.", lambda span, workspace: _is_covered(span, workspace.page.links)),
    "reply": (
        "It is in what a mail adds to one that it quotes.",
        lambda span, workspace: workspace.is_in_reply(span.start),
    ),
    "postHeading": (
        "It is in the heading of a post on a blog.",
        lambda span, workspace: workspace.page.block_at(span.start).heads_post,
    ),
    "outsidePost": ("It belongs to the site around a post: to its frame, or to its part of the title.", _outside_post),
    "top": ("1 at the start of the body, and about a third after 400 characters.", _decay(400)),
    "early": ("1 at the start of the body, and about a third after 2,500 characters.", _decay(2500)),
}
OF_PAGE: dict[str, tuple[str, Measure]] = {
    "mail": ("The page is a mail.", lambda _, workspace: workspace.page.is_mail),
    "blogPost": (
        "The page's markup says that it is a post.",
        lambda _, workspace: workspace.page.post_heading is not None,
    ),
    "plainText": ("The page has no HTML.", lambda _, workspace: not workspace.page.html),
    "needsScript": (
        "The page shows its content only with JavaScript.",
        lambda _, workspace: workspace.page.needs_script,
    ),
    "shortPage": (
        "1 for an empty body, and about a third for one of 600 characters.",
        lambda _, workspace: math.exp(-workspace.landmarks.body_before[-1] / _SHORT_PAGE_LENGTH),
    ),
}


def _label_side(side: str) -> Callable[[Label], float]:
    return lambda label: label.side == side


OF_LABEL: dict[str, tuple[str, Callable[[Label], float]]] = {
    "labelBefore": ("Its label is before it.", _label_side("before")),
    "labelAfter": ("Its label is after it.", _label_side("after")),
    "labelAbove": ("Its label is above it.", _label_side("above")),
    "labelBelow": ("Its label is below it.", _label_side("below")),
    "longLabel": (
        "How long its label is: 1 at 120 characters.",
        lambda label: min(sum(span.end - span.start for span in label.spans) / _LONG_LABEL_LENGTH, 1),
    ),
}
OF_DATUM: dict[str, tuple[str, Callable[[Datum], float]]] = {
    "inDoubt": (
        "It is ambiguous. If it wins, that is reported and no value is stated.",
        lambda datum: datum.doubt is not None,
    ),
}

LAYOUT_TRAITS = {name: measure for name, (_, measure) in (OF_LAYOUT | OF_PAGE).items()}
LABEL_TRAITS = {name: measure for name, (_, measure) in OF_LABEL.items()}
DATUM_TRAITS = {name: measure for name, (_, measure) in OF_DATUM.items()}


def meanings(traits: Mapping[str, tuple[str, object]]) -> dict[str, str]:
    return {name: meaning for name, (meaning, _) in traits.items()}
