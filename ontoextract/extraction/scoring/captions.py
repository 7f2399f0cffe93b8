"""Find the captions that group entries: a row's header, a parent item, a line above a list, or a heading."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile

from ontoextract.common.text import Span
from ontoextract.extraction.label_layout import Labels
from ontoextract.page.model import IMPLICIT_HEADING_LEVEL, Block, Page, Role

_MAX_CAPTION_LENGTH = 80
_MAX_LINES_SEARCHED = 40
_MAX_NOTES_UNDER_CAPTION = 3
_MAX_SECTION_LINES = 120
_MAX_SIBLING_DISTANCE = 400
_LABEL_AND_VALUE = re.compile(r"\t|: \S| [-–—] ")


def captions_of(page: Page, index: int, labels: Labels | None) -> list[Span]:
    """Return the captions over an entry's line, nearest first. `labels` tells which other lines are entries."""
    own = page.blocks[index]
    captions: list[Span] = [*_row_headers(page, index), *_parent_items(page, index)]
    if own.cells and own.cells[0].header:
        captions.append(own.cells[0].header)  # The corner of a table often names all of it.
    notes = 0
    for above in _lines_above(index):
        block = page.blocks[above]
        if block.role == Role.TITLE or block.region != own.region or notes > _MAX_NOTES_UNDER_CAPTION:
            break
        if _is_in_same_run(page, above, own, labels):
            continue
        if _is_caption(page, block) and (not notes or block.role == Role.HEADING or block.emphasised):
            return [*captions, block, *_outer_caption(page, above, labels)]
        if block.role == Role.HEADING:
            break
        notes += 1
    return captions


def section_of(page: Page, index: int) -> list[Span]:
    """Return the first lines under a heading, with its subsections. A line that is no heading has none."""
    heading = page.blocks[index]
    if heading.role != Role.HEADING:
        return []
    following = page.blocks[index + 1 : index + 1 + _MAX_SECTION_LINES]
    lines = list(
        takewhile(lambda block: block.role != Role.HEADING or block.continues or block.level > heading.level, following)
    )
    return [Span(lines[0].start, lines[-1].end)] if lines else []


def sibling_headings(page: Page, index: int) -> list[Span]:
    """Return the other headings of a heading's level that have the same parent."""
    own = page.blocks[index]
    if own.role != Role.HEADING:
        return []
    near = page.blocks[max(index - _MAX_SIBLING_DISTANCE, 0) : index + _MAX_SIBLING_DISTANCE]
    rank = own.role, own.level, own.heading
    return [block for block in near if (block.role, block.level, block.heading) == rank and block is not own]


def _lines_above(index: int) -> range:
    return range(index - 1, max(index - _MAX_LINES_SEARCHED, -1), -1)


def _row_headers(page: Page, index: int) -> Iterator[Span]:
    """Yield the cells of earlier rows that stand over this row's leading columns, if those are spanned or empty."""
    own = page.blocks[index]
    column = own.cells[0].column if own.cells else 0
    for above in _lines_above(index):
        row = page.blocks[above]
        if not column or row.group != own.group or not row.cells:
            return
        yield from (cell for cell in reversed(row.cells) if cell.column < column)
        column = min(column, row.cells[0].column)


def _parent_items(page: Page, index: int) -> Iterator[Span]:
    """Yield the short items from which this item's list hangs."""
    own = page.blocks[index]
    level = own.level if own.role == Role.ITEM else 0
    for above in _lines_above(index):
        item = page.blocks[above]
        if not level or item.role != Role.ITEM or item.group != own.group:
            return
        is_own_first_line = own.continues and item.level == own.level
        if item.continues and is_own_first_line and item.emphasised and not own.emphasised:
            if _is_caption(page, item) and not _LABEL_AND_VALUE.search(page[item]):
                yield item  # An emphasised line starts a new part of a long item, which the earlier parts do not head.
                own = replace(item, continues=False)
        elif not item.continues and (item.level < level or is_own_first_line):
            level, own = item.level, item
            if _is_caption(page, item) and not _LABEL_AND_VALUE.search(page[item]):
                yield item


def _is_in_same_run(page: Page, index: int, own: Block, labels: Labels | None) -> bool:
    """Return whether a line is another entry, even one without a datum, or only names the table's columns."""
    block = page.blocks[index]
    if labels and labels.is_entry(index):
        return True
    if block.role == own.role == Role.ITEM and block.group == own.group:
        return True
    if len(block.cells) > 1:
        return True
    is_cued = labels is not None and labels.has_cue(block)
    return is_cued and block.role != Role.HEADING and bool(_LABEL_AND_VALUE.search(page[block]))


def _is_caption(page: Page, block: Block) -> bool:
    text = page[block]
    is_remark = text.startswith("(") or (text.endswith(".") and block.role != Role.HEADING)
    return len(text) <= _MAX_CAPTION_LENGTH and not is_remark


def _outer_caption(page: Page, index: int, labels: Labels | None) -> Iterator[Span]:
    """Yield the heading over a run of captions whose rank the markup does not show.

    It is the nearest heading that stands directly on top of another, with only entries and headings since then.
    """
    if page.blocks[index].level != IMPLICIT_HEADING_LEVEL:
        return
    for above in _lines_above(index):
        block = page.blocks[above]
        if block.role == Role.HEADING and page.blocks[above + 1].role == Role.HEADING:
            if _is_caption(page, block):
                yield block
            return
        if block.level != IMPLICIT_HEADING_LEVEL and not (labels and labels.is_entry(above)):
            return
