"""The list that stands below its lead-in."""

import re
from collections.abc import Iterator

from ontoextract.page.model import Block, Region, Role
from ontoextract.recognizers.lists.inline import enumeration
from ontoextract.recognizers.lists.items import as_list
from ontoextract.recognizers.lists.layouts import LONGEST_CAPTION, Layouts
from ontoextract.recognizers.lists.wording import Wording, length
from ontoextract.recognizers.scene import Arguments, Datum, Scene
from ontoextract.text import Span

_LEAD_IN = 320
_MOST_PARAGRAPHS_BEFORE_LIST = 4
_FULL_STOP = re.compile(r"(?<!\b[a-zA-Z])[.!?]\s+(?=[A-ZÀ-Þ])")
_LEADING_ROLES = (Role.HEADING, Role.TEXT, Role.ITEM, Role.ROW)


def find_lists(scene: Scene, arguments: Arguments) -> Iterator[Datum]:
    """Each list whose lead-in mentions the `cue`, or the weaker `hint`.

    Its traits tell of its layout, its items and its lead-in: `cued`, `hinted`, `invited` and `foreignLeadIn` for the
    concepts in the last sentence, `cuedEarlier` for the sentence before, and `underCue` for the heading.
    """
    wording = Wording(scene, arguments)
    page, layouts = scene.page, Layouts(wording)
    whole = Span(0, len(page.text))
    mentions = (*wording.within("cue", whole), *wording.within("hint", whole))
    read_until = 0
    for index in sorted({page.index_at(mention.start) for mention in mentions}):
        block = page.blocks[index]
        is_open = index >= read_until and block.region != Region.NAVIGATION and block.role in _LEADING_ROLES
        if is_open and (found := _list_after(wording, layouts, index)):
            yield found
            if found.traits["cued"] and found.traits["foreign"] < 0.5:
                read_until = page.index_at(found.end - 1)


def _list_after(wording: Wording, layouts: Layouts, index: int) -> Datum | None:
    page = wording.page
    lead = page.blocks[index]
    traits = _lead_in_traits(wording, lead)
    if not (traits["cued"] or traits["cuedEarlier"] or (traits["hinted"] and (traits["colon"] or traits["caption"]))):
        return None
    most_paragraphs = _MOST_PARAGRAPHS_BEFORE_LIST if traits["caption"] and traits["cued"] else 0
    for first in range(index + 1, min(index + most_paragraphs + 2, len(page.blocks))):
        if found := layouts.read(index, first):
            if first > index + 1:
                traits |= _interlude_traits(wording, page.blocks[first - 1])
            return as_list(wording, found.items, {**traits, found.layout: 1, "grouped": found.is_grouped})
        block = page.blocks[first]
        if block.role != Role.TEXT and length(block) <= LONGEST_CAPTION and not page[block].endswith(":"):
            break
    if (traits["caption"] or traits["colon"]) and index + 1 < len(page.blocks):
        below = page.blocks[index + 1]
        if (
            not _FULL_STOP.search(page[below])
            and not wording.within("cue", below)
            and not wording.within("invitation", below)
        ):
            return enumeration(wording, below, {**traits, "runningText": 1})
    return None


def _lead_in_traits(wording: Wording, block: Block) -> dict[str, float]:
    page = wording.page
    closing = Span(max(block.start, block.end - _LEAD_IN), block.end)
    starts = [closing.start, *(stop.end() for stop in _FULL_STOP.finditer(page.text, closing.start, closing.end))]
    sentence = Span(starts[-1], block.end)
    is_caption = length(block) <= LONGEST_CAPTION and not page[block].endswith(".")
    heading = None if block.heading is None else page.blocks[block.heading]
    return {
        "cued": bool(wording.within("cue", sentence)),
        "cuedEarlier": len(starts) > 1 and bool(wording.within("cue", Span(starts[-2], starts[-1]))),
        "hinted": bool(wording.within("hint", sentence)),
        "invited": bool(wording.within("invitation", closing)),
        "foreignLeadIn": bool(wording.within("foreignLeadIn", sentence)),
        "underCue": bool(heading and wording.within("cue", heading)),
        "caption": is_caption,
        "colon": page[block].endswith(":"),
    }


def _interlude_traits(wording: Wording, block: Block) -> dict[str, float]:
    """Paragraphs stand between the caption and the list, and the last of them may speak of something else."""
    traits = _lead_in_traits(wording, block)
    return {"distant": 1, "foreignLeadIn": traits["foreignLeadIn"] and not traits["cued"]}
