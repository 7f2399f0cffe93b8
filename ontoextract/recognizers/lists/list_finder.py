"""The list that stands below its lead-in."""

import re
from collections.abc import Iterator

from ontoextract.common.sentences import sentence_end
from ontoextract.common.text import Span
from ontoextract.page.model import Block, Region, Role
from ontoextract.recognizers.finders import Finders
from ontoextract.recognizers.lists.list_items import as_list
from ontoextract.recognizers.lists.list_layouts import LONGEST_CAPTION, Layouts
from ontoextract.recognizers.scene import Arguments, Datum, Scene
from ontoextract.recognizers.span_tools import length, split_outside_brackets

_LEAD_IN = 320
_MOSTLY = 0.5
_MOST_LINES_BEFORE_LIST = 4
_SENTENCE_END = sentence_end()
_LEADING_ROLES = (Role.HEADING, Role.TEXT, Role.ITEM, Role.ROW)

_NEAR_OPENER = 15
_FARTHEST_OPENER = 130
_LONGEST_ENUMERATION = 2500
_WORDY_ITEM = 9
_MOST_CUES_IN_SENTENCE = 5
_FEWEST_ITEMS = 3
_ENUMERATION_END = sentence_end(known_abbreviations=["vs"], at_text_end=True)
_COLON = re.compile(r":\s")
_BETWEEN_OPENERS = re.compile(r"[\s,:()–—-]*")
_COMMA = re.compile(",")
_STRONG_SEPARATORS = (
    re.compile(r"\s[·|*]\s|•"),
    re.compile(r"(?<=\s)\(?(?:\d{1,2}|[a-z]|[ivx]{2,4})\)\s"),
    re.compile(";"),
    re.compile(r"\s[-–]\s"),
)


def find_lists(scene: Scene, arguments: Arguments) -> Iterator[Datum]:
    """Each list whose lead-in mentions the `cue`, or the weaker `hint` or `invitation`.

    Its traits tell of its layout, its items and its lead-in: `cued`, `hinted`, `invited` and `foreignLeadIn` for the
    concepts in the last sentence, `cuedEarlier` for the sentence before, and `underCue` for the heading.
    """
    finders = Finders(scene, arguments)
    page, layouts = scene.page, Layouts(finders)
    whole = Span(0, len(page.text))
    mentions = (mention for name in ("cue", "hint", "invitation") for mention in finders.within(name, whole))
    read_until = 0
    for index in sorted({page.index_at(mention.start) for mention in mentions}):
        block = page.blocks[index]
        is_open = index >= read_until and block.region != Region.NAVIGATION and block.role in _LEADING_ROLES
        if is_open and (found := _list_after(finders, layouts, index)):
            yield found
            # A doubtful list may hold the lead-in of a better one.
            if found.traits["cued"] and found.traits["foreign"] < _MOSTLY:
                read_until = page.index_at(found.end - 1)


def _list_after(finders: Finders, layouts: Layouts, index: int) -> Datum | None:
    page = finders.page
    lead = page.blocks[index]
    is_cued = finders.within("cue", Span(max(lead.start, lead.end - _LEAD_IN), lead.end))
    is_announcing = page.text[lead.end - 1] == ":" or lead.role == Role.HEADING
    is_before_item = any(block.role == Role.ITEM != lead.role for block in page.blocks[index + 1 : index + 2])
    if not (is_cued or is_announcing or is_before_item):
        return None
    traits = _lead_in_traits(finders, lead)
    for first in _possible_starts(
        finders, index, may_be_distant=bool(traits["caption"] and (traits["cued"] or traits["hinted"]))
    ):
        if run := layouts.read(index, first):
            if first > index + 1:
                traits |= _interlude_traits(finders, page.blocks[first - 1])
            return as_list(finders, run.items, {**traits, run.layout: 1, "grouped": run.is_grouped})
        is_announced = first == index + 1 and (traits["caption"] or traits["colon"])
        if is_announced and (found := _running_text(finders, page.blocks[first], traits)):
            return found
    return None


def _possible_starts(finders: Finders, lead: int, may_be_distant: bool) -> Iterator[int]:
    """Below a caption, a subtitle and some paragraphs may come first."""
    blocks = finders.page.blocks
    caption = blocks[lead]
    for index, block in enumerate(blocks[lead + 1 : lead + _MOST_LINES_BEFORE_LIST + 2], lead + 1):
        is_mid_sentence = block.continues and block.role == Role.TEXT and finders.page[blocks[index - 1]][-1].isalpha()
        if index == lead + 1 or not is_mid_sentence:
            yield index
        is_lesser = caption.role != Role.HEADING or block.level > caption.level
        is_subtitle = index == lead + 1 and is_lesser and not finders.within("section", block)
        is_paragraph = block.role == Role.TEXT or length(block) > LONGEST_CAPTION or finders.page[block].endswith(":")
        if not may_be_distant or not (is_paragraph or is_subtitle):
            return


def _running_text(finders: Finders, line: Block, traits: dict[str, float]) -> Datum | None:
    """The line below, where it is an enumeration and nothing else."""
    is_sentence = any(finders.within(name, line) for name in ("cue", "clause"))
    if line.role == Role.HEADING or is_sentence or _SENTENCE_END.search(finders.page[line]):
        return None
    found = enumeration(finders, line, {**traits, "runningText": 1})
    return found if found and not found.traits["few"] and found.traits.get("wordy", 0) < _MOSTLY else None


def _lead_in_traits(finders: Finders, block: Block) -> dict[str, float]:
    page = finders.page
    is_wrapped = block.continues and page.text[block.start].islower()
    start = page.block_at(block.start - 1).start if is_wrapped else block.start
    closing = Span(max(start, block.end - _LEAD_IN), block.end)
    starts = [closing.start, *(stop.end() for stop in _SENTENCE_END.finditer(page.text, closing.start, closing.end))]
    sentence = Span(starts[-1], block.end)
    is_caption = length(block) <= LONGEST_CAPTION and not page[block].endswith(".")
    heading = None if block.heading is None else page.blocks[block.heading]
    return {
        "cued": bool(finders.within("cue", sentence)),
        "cuedEarlier": len(starts) > 1 and bool(finders.within("cue", Span(starts[-2], starts[-1]))),
        "hinted": bool(finders.within("hint", sentence)),
        "invited": bool(finders.within("invitation", closing)),
        "foreignLeadIn": bool(finders.within("foreignLeadIn", sentence)),
        "underCue": bool(heading and finders.within("cue", heading)),
        "caption": is_caption,
        "colon": page[block].endswith(":"),
        "dangling": any(word.end >= block.end - len(" :") for word in finders.within("preposition", sentence)),
    }


def _interlude_traits(finders: Finders, block: Block) -> dict[str, float]:
    """Paragraphs stand between the caption and the list, and the last of them may speak of something else."""
    traits = _lead_in_traits(finders, block)
    return {"distant": 1, "foreignLeadIn": traits["foreignLeadIn"] and not traits["cued"]}


def complete_enumeration(scene: Scene, arguments: Arguments, cue: Span) -> Iterator[Datum]:
    """What follows the colon, or else the `opener`, after the cue.

    Beside those of any list, its traits are `colon`, `direct` (the opener is near), `strongSeparator` and `wordy`.
    """
    finders, text = Finders(scene, arguments), scene.page.text
    end = min(scene.page.block_at(cue.start).end, cue.end + _LONGEST_ENUMERATION)
    stop = _ENUMERATION_END.search(text, cue.end, end)
    sentence = Span(cue.start, stop.start() if stop else end)
    if len(finders.within("cue", sentence)) > _MOST_CUES_IN_SENTENCE:
        return
    near = Span(cue.start, min(sentence.end, cue.end + _FARTHEST_OPENER))
    colon = _COLON.search(text, near.start, near.end)
    start = colon.end() if colon else _after_openers(finders, near)
    is_direct = bool(finders.within("opener", Span(cue.end, cue.end + _NEAR_OPENER)))
    traits: dict[str, float] = {"colon": bool(colon), "direct": is_direct}
    if start and (found := enumeration(finders, Span(start, sentence.end), traits)):
        yield found


def enumeration(finders: Finders, span: Span, traits: dict[str, float]) -> Datum | None:
    text = finders.page.text
    if text[span.start : span.end].rstrip().endswith(":"):
        return None
    for separator in _STRONG_SEPARATORS:
        if len(pieces := split_outside_brackets(separator, text, span)) >= _FEWEST_ITEMS:
            return as_list(finders, pieces, {**traits, "strongSeparator": 1})
    pieces = split_outside_brackets(_COMMA, text, span)
    pieces[-1:] = _last_two(finders, pieces[-1])
    if len(pieces) < _FEWEST_ITEMS:
        return None
    wordy = sum(len(finders.page[piece].split()) > _WORDY_ITEM for piece in pieces) / len(pieces)
    return as_list(finders, pieces, {**traits, "wordy": wordy})


def _after_openers(finders: Finders, near: Span) -> int | None:
    """Past the first run of them, as in "include, but are not limited to"."""
    position = None
    for opener in finders.within("opener", near):
        if position and not _BETWEEN_OPENERS.fullmatch(finders.page.text, position, opener.start):
            break
        position = opener.end
    gap = _BETWEEN_OPENERS.match(finders.page.text, position) if position else None
    return gap.end() if gap else None


def _last_two(finders: Finders, piece: Span) -> list[Span]:
    """Where no comma stands before the closing conjunction."""
    links = finders.within("conjunction", piece)
    if not links or links[0].start <= piece.start + 1 or "(" in finders.page.text[piece.start : links[0].start]:
        return [piece]
    return [Span(piece.start, links[0].start), Span(links[0].end, piece.end)]
