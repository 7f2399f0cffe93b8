"""The stretches of a page, around a candidate, in which a signal may look."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from itertools import islice, takewhile
from operator import attrgetter
from typing import TYPE_CHECKING

from ontoextract.common.text import Span
from ontoextract.extraction.candidate import Candidate
from ontoextract.extraction.outline import headings_over
from ontoextract.page.model import Role

if TYPE_CHECKING:
    from ontoextract.extraction.workspace import Workspace

SHORTLY = 70
NEARBY = 160
LINES_ABOVE = 3
LONGEST_LEAD_IN = 60
MOST_ENTRIES_UNDER_LEAD_IN = 24
_TOUCH = 8
_UP_TO_NEXT_WORD = re.compile(r"[^\w\n]{0,8}\w?")

Scope = Callable[[Candidate, "Workspace"], Sequence[Span]]


def spans_of(scope: str, candidate: Candidate, workspace: Workspace) -> Sequence[Span]:
    if scope not in candidate.scopes:
        candidate.scopes[scope] = SCOPES[scope](candidate, workspace)
    return candidate.scopes[scope]


def _label(candidate: Candidate, workspace: Workspace) -> Sequence[Span]:
    label = workspace.label_of(candidate)
    return label.spans if label else ()


def _line(candidate: Candidate, workspace: Workspace) -> Sequence[Span]:
    page, datum = workspace.page, candidate.datum
    return (Span(page.block_at(datum.start).start, page.block_at(datum.end - 1).end),)


def _sentence(candidate: Candidate, workspace: Workspace) -> Sequence[Span]:
    return (workspace.sentences.around(candidate.datum),)


def _before(reach: int) -> Scope:
    def scope(candidate: Candidate, workspace: Workspace) -> Sequence[Span]:
        (sentence,), start = spans_of("inSentence", candidate, workspace), candidate.datum.start
        return (Span(max(sentence.start, start - reach), start),)

    return scope


def _shortly_after(candidate: Candidate, workspace: Workspace) -> Sequence[Span]:
    (sentence,), end = spans_of("inSentence", candidate, workspace), candidate.datum.end
    return (Span(end, min(sentence.end, end + SHORTLY)),)


def _just_before(candidate: Candidate, workspace: Workspace) -> Sequence[Span]:
    start = candidate.datum.start
    gap = _UP_TO_NEXT_WORD.match(workspace.page.text[max(start - _TOUCH - 1, 0) : start][::-1])
    return (Span(start - (gap.end() if gap else 0), start),)


def _just_after(candidate: Candidate, workspace: Workspace) -> Sequence[Span]:
    gap = _UP_TO_NEXT_WORD.match(workspace.page.text, candidate.datum.end)
    return (Span(*gap.span()),) if gap else ()


def _nearby(candidate: Candidate, workspace: Workspace) -> Sequence[Span]:
    datum = candidate.datum
    return Span(max(datum.start - NEARBY, 0), datum.start), Span(datum.end, datum.end + NEARBY)


def _above(lines: int) -> Scope:
    def scope(candidate: Candidate, workspace: Workspace) -> Sequence[Span]:
        page = workspace.page
        index = page.index_at(candidate.datum.start)
        cells = page.blocks[index].cells
        # The header of a grid speaks of all its columns, and is no entry before this one.
        header = next((cell.header for cell in reversed(cells) if cell.header), None) if len(cells) > 2 else None
        blocks = reversed(page.blocks[max(index - lines, page.index_at(header.start) + 1 if header else 0) : index])
        return list(takewhile(lambda block: block.end - block.start <= NEARBY and block.role != Role.TITLE, blocks))

    return scope


def _line_below(candidate: Candidate, workspace: Workspace) -> Sequence[Span]:
    index = workspace.page.index_at(candidate.datum.end - 1)
    return [block for block in workspace.page.blocks[index + 1 : index + 2] if block.end - block.start <= NEARBY]


def _headings(most: int | None) -> Scope:
    def scope(candidate: Candidate, workspace: Workspace) -> Sequence[Span]:
        return list(islice(headings_over(workspace.page, workspace.page.block_at(candidate.datum.start)), most))

    return scope


def _column_header(candidate: Candidate, workspace: Workspace) -> Sequence[Span]:
    start = candidate.datum.start
    cells = workspace.page.block_at(start).cells
    after = bisect_right(cells, start, key=attrgetter("start"))
    return [cell.header for cell in cells[max(after - 1, 0) : after] if cell.header and start < cell.end]


def _lead_in(candidate: Candidate, workspace: Workspace) -> Sequence[Span]:
    """The short line that introduces the run of entries, or the item that the candidate's list hangs from."""
    page = workspace.page
    index = page.index_at(candidate.datum.start)
    own, labels = page.blocks[index], workspace.labels(candidate.finder) if candidate.finder else None
    for above in range(index - 1, max(index - MOST_ENTRIES_UNDER_LEAD_IN, -1), -1):
        block = page.blocks[above]
        is_in_same_list = own.role == block.role == Role.ITEM and own.group == block.group
        is_passed_over = block.level >= own.level if is_in_same_list else labels and labels.is_entry(above)
        if not is_passed_over:
            is_caption = block.end - block.start <= LONGEST_LEAD_IN and not page[block].endswith(".")
            is_header_row = len(block.cells) > 1
            return (block,) if is_caption and block.role != Role.TITLE and not is_header_row else ()
    return ()


PAGE_SCOPES: dict[str, Scope] = {
    "inTitle": lambda _, workspace: workspace.outline.titles,
    "inMainHeading": lambda _, workspace: workspace.outline.main_headings,
    "inLeadHeading": lambda _, workspace: workspace.outline.lead_headings,
    "inDominantHeading": lambda _, workspace: workspace.outline.dominant_headings,
    "inAnyHeading": lambda _, workspace: workspace.outline.headings,
    "inOpening": lambda _, workspace: workspace.outline.opening,
    "inMenu": lambda _, workspace: workspace.outline.menus,
    "inBody": lambda _, workspace: workspace.outline.body,
    "inPage": lambda _, workspace: (Span(0, len(workspace.page.text)),),
}

SCOPES: dict[str, Scope] = {
    "inValue": lambda candidate, _: (candidate.datum,),
    "inCue": lambda candidate, _: (candidate.cue,) if candidate.cue else (),
    "inLabel": _label,
    "inLine": _line,
    "inSentence": _sentence,
    "earlierInSentence": _before(2 * NEARBY),
    "shortlyBefore": _before(SHORTLY),
    "shortlyAfter": _shortly_after,
    "justBefore": _just_before,
    "justAfter": _just_after,
    "nearby": _nearby,
    "inLineAbove": _above(1),
    "inLinesAbove": _above(LINES_ABOVE),
    "inLineBelow": _line_below,
    "inLeadIn": _lead_in,
    "inHeading": _headings(1),
    "inHeadings": _headings(None),
    "inColumnHeader": _column_header,
    **PAGE_SCOPES,
}
