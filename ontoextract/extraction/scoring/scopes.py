"""Scopes: the spans around a candidate, or of the whole page, in which a signal looks for something."""

import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice
from operator import attrgetter

from ontoextract.common.text import WORD, Span
from ontoextract.extraction.candidate import Candidate
from ontoextract.extraction.landmarks import headings_over
from ontoextract.extraction.scoring.captions import captions_of, section_of, sibling_headings
from ontoextract.extraction.workspace import Workspace
from ontoextract.page.model import Page, Role

_CLOSE_WORDS = 4
_SHORT_DISTANCE = 70
_NEAR_DISTANCE = 160
_MAX_LINES_ABOVE = 3
_MAX_LEAD_IN_LENGTH = 60
_MAX_ENTRIES_UNDER_LEAD_IN = 24
_MAX_GAP = 8
_UP_TO_NEXT_WORD = re.compile(r"[^\w\n]{0,8}\w?")

OPENING_STEP = "inOpeningStep"
"""The scope that is empty until `sequences.link_sequences` fills it, because it depends on the candidates' scores."""

Scope = Callable[[Candidate, Workspace], Sequence[Span]]


def spans_of(scope: str, candidate: Candidate, workspace: Workspace) -> Sequence[Span]:
    """Return the spans of a scope, by its name in the extraction ontology."""
    if scope not in candidate.scopes:
        candidate.scopes[scope] = SCOPES[scope](candidate, workspace)
    return candidate.scopes[scope]


def _label(candidate: Candidate, workspace: Workspace) -> Sequence[Span]:
    label = workspace.label_of(candidate)
    return label.spans if label else ()


def _line(candidate: Candidate, workspace: Workspace) -> Sequence[Span]:
    page, datum = workspace.page, candidate.datum
    first = page.block_at(datum.start)
    return (first if datum.start < datum.end <= first.end else Span(first.start, page.block_at(datum.end - 1).end),)


def _sentence(candidate: Candidate, workspace: Workspace) -> Sequence[Span]:
    return (workspace.sentences.around(candidate.datum),)


def _before(reach: int) -> Scope:
    def scope(candidate: Candidate, workspace: Workspace) -> Sequence[Span]:
        (sentence,), start = spans_of("inSentence", candidate, workspace), candidate.datum.start
        return (Span(max(sentence.start, start - reach), start),)

    return scope


def _shortly_after(candidate: Candidate, workspace: Workspace) -> Sequence[Span]:
    (sentence,), end = spans_of("inSentence", candidate, workspace), candidate.datum.end
    return (Span(end, min(sentence.end, end + _SHORT_DISTANCE)),)


def _closely_before(candidate: Candidate, workspace: Workspace) -> Sequence[Span]:
    (near,) = spans_of("shortlyBefore", candidate, workspace)
    starts = [word.start() for word in WORD.finditer(workspace.page.text, near.start, near.end)]
    return (Span(starts[-_CLOSE_WORDS:][0], near.end),) if starts else ()


def _closely_after(candidate: Candidate, workspace: Workspace) -> Sequence[Span]:
    (near,) = spans_of("shortlyAfter", candidate, workspace)
    ends = [word.end() for word in islice(WORD.finditer(workspace.page.text, near.start, near.end), _CLOSE_WORDS)]
    return (Span(near.start, ends[-1]),) if ends else ()


def _just_before(candidate: Candidate, workspace: Workspace) -> Sequence[Span]:
    start = candidate.datum.start
    gap = _UP_TO_NEXT_WORD.match(workspace.page.text[max(start - _MAX_GAP - 1, 0) : start][::-1])
    return (Span(start - (gap.end() if gap else 0), start),)


def _just_after(candidate: Candidate, workspace: Workspace) -> Sequence[Span]:
    gap = _UP_TO_NEXT_WORD.match(workspace.page.text, candidate.datum.end)
    return (Span(*gap.span()),) if gap else ()


def _nearby(candidate: Candidate, workspace: Workspace) -> Sequence[Span]:
    datum = candidate.datum
    return Span(max(datum.start - _NEAR_DISTANCE, 0), datum.start), Span(datum.end, datum.end + _NEAR_DISTANCE)


def _of_line(find: Callable[[Page, int], Sequence[Span]]) -> Scope:
    """Return a scope that depends only on the line in which a candidate starts, and is found once for each."""

    def scope(candidate: Candidate, workspace: Workspace) -> Sequence[Span]:
        known, index = workspace.line_scopes[find], workspace.page.index_at(candidate.datum.start)
        if index not in known:
            known[index] = find(workspace.page, index)
        return known[index]

    return scope


def _lines_above(count: int, page: Page, index: int) -> Sequence[Span]:
    first, cells = max(index - count, 0), page.blocks[index].cells
    # A grid's header row describes its columns, so it does not count as a line above.
    if len(cells) > 2 and (header := next((cell.header for cell in reversed(cells) if cell.header), None)):
        first = max(first, page.index_at(header.start) + 1)
    lines = []
    for block in reversed(page.blocks[first:index]):
        if block.end - block.start > _NEAR_DISTANCE or block.role is Role.TITLE:
            break
        lines.append(block)
    return lines


def _line_below(candidate: Candidate, workspace: Workspace) -> Sequence[Span]:
    index = workspace.page.index_at(candidate.datum.end - 1)
    return [
        block for block in workspace.page.blocks[index + 1 : index + 2] if block.end - block.start <= _NEAR_DISTANCE
    ]


def _headings(max_count: int | None, page: Page, index: int) -> Sequence[Span]:
    return list(islice(headings_over(page, page.blocks[index]), max_count))


def _column_header(candidate: Candidate, workspace: Workspace) -> Sequence[Span]:
    start = candidate.datum.start
    cells = workspace.page.block_at(start).cells
    after = bisect_right(cells, start, key=attrgetter("start"))
    return [cell.header for cell in cells[max(after - 1, 0) : after] if cell.header and start < cell.end]


def _lead_in(candidate: Candidate, workspace: Workspace) -> Sequence[Span]:
    """Return the short line that introduces the candidate's run of entries, or the parent item of its list."""
    page = workspace.page
    index = page.index_at(candidate.datum.start)
    own, labels = page.blocks[index], workspace.labels(candidate.finder) if candidate.finder else None
    for above in range(index - 1, max(index - _MAX_ENTRIES_UNDER_LEAD_IN, -1), -1):
        block = page.blocks[above]
        is_in_same_list = own.role == block.role == Role.ITEM and own.group == block.group
        is_skipped = block.level >= own.level if is_in_same_list else labels and labels.is_entry(above)
        if not is_skipped:
            is_caption = block.end - block.start <= _MAX_LEAD_IN_LENGTH and not page[block].endswith(".")
            is_header_row = len(block.cells) > 1
            return (block,) if is_caption and block.role != Role.TITLE and not is_header_row else ()
    return ()


def _captions(candidate: Candidate, workspace: Workspace) -> Sequence[Span]:
    labels = workspace.labels(candidate.finder) if candidate.finder else None
    return captions_of(workspace.page, workspace.page.index_at(candidate.datum.start), labels)


PAGE_SCOPES: dict[str, Scope] = {
    "inTitle": lambda _, workspace: workspace.landmarks.titles,
    "inMainHeading": lambda _, workspace: workspace.landmarks.main_headings,
    "inLeadHeading": lambda _, workspace: workspace.landmarks.lead_headings,
    "inDominantHeading": lambda _, workspace: workspace.landmarks.dominant_headings,
    "inAnyHeading": lambda _, workspace: workspace.landmarks.headings,
    "inOpening": lambda _, workspace: workspace.landmarks.opening,
    "inMenu": lambda _, workspace: workspace.landmarks.menus,
    "inBody": lambda _, workspace: workspace.landmarks.body,
    "inPage": lambda _, workspace: (Span(0, len(workspace.page.text)),),
}
"""The scopes that are the same for every candidate."""

SCOPES: dict[str, Scope] = {
    "inValue": lambda candidate, _: (candidate.datum,),
    "inCue": lambda candidate, _: (candidate.cue,) if candidate.cue else (),
    "inLabel": _label,
    "inLine": _line,
    "inSentence": _sentence,
    "earlierInSentence": _before(2 * _NEAR_DISTANCE),
    "shortlyBefore": _before(_SHORT_DISTANCE),
    "shortlyAfter": _shortly_after,
    "closelyBefore": _closely_before,
    "closelyAfter": _closely_after,
    "justBefore": _just_before,
    "justAfter": _just_after,
    "nearby": _nearby,
    "inLineAbove": _of_line(partial(_lines_above, 1)),
    "inLinesAbove": _of_line(partial(_lines_above, _MAX_LINES_ABOVE)),
    "inLineBelow": _line_below,
    "inLeadIn": _lead_in,
    "inCaptions": _captions,
    OPENING_STEP: lambda *_: (),
    "inSection": _of_line(section_of),
    "inSiblingHeadings": _of_line(sibling_headings),
    "inHeading": _of_line(partial(_headings, 1)),
    "inHeadings": _of_line(partial(_headings, None)),
    "inColumnHeader": _column_header,
    **PAGE_SCOPES,
}

REACHES = {
    "inValue": (0, 0),
    "earlierInSentence": (2 * _NEAR_DISTANCE, 0),
    "shortlyBefore": (_SHORT_DISTANCE, 0),
    "shortlyAfter": (0, _SHORT_DISTANCE),
    "closelyBefore": (_SHORT_DISTANCE, 0),
    "closelyAfter": (0, _SHORT_DISTANCE),
    "justBefore": (_MAX_GAP + 1, 0),
    "justAfter": (0, _MAX_GAP + 1),
    "nearby": (_NEAR_DISTANCE, _NEAR_DISTANCE),
}
"""How many characters a scope may extend before its candidate and after it, for the scopes that have a limit."""
