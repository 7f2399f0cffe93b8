"""Find the list below a lead-in, which is the line that introduces it, and the enumeration in a cue's sentence."""

import re
from collections.abc import Iterator

from ontoextract.common.sentences import sentence_end
from ontoextract.common.text import Span
from ontoextract.page.model import Block, Region, Role
from ontoextract.recognizers.finders import Finders
from ontoextract.recognizers.lists.list_items import ITEM_ARGUMENTS, ITEM_TRAITS, list_datum
from ontoextract.recognizers.lists.list_layouts import MAX_CAPTION_CHARACTERS, ListReader
from ontoextract.recognizers.scene import Arguments, Datum, Scene
from ontoextract.recognizers.signatures import Signature
from ontoextract.recognizers.span_tools import length, split_outside_brackets

_MAX_LEAD_IN_CHARACTERS = 320
_MAJORITY = 0.5
_MAX_LINES_BEFORE_LIST = 4
_SENTENCE_END = sentence_end()
_LEAD_IN_ROLES = (Role.HEADING, Role.TEXT, Role.ITEM, Role.ROW)

_MAX_DIRECT_OPENER_DISTANCE = 15
_MAX_OPENER_DISTANCE = 130
_MAX_ENUMERATION_CHARACTERS = 2500
_MAX_USUAL_ITEM_WORDS = 9
_MAX_CUES_IN_SENTENCE = 5
_MIN_ITEMS = 3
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
_SERIES_TRAITS = {
    "strongSeparator": "It is running text, split at semicolons, bullets, dashes or numbers.",
    "wordy": "In running text that is split at commas, the share of items with over nine words.",
}


@Signature(
    "The list below a lead-in that mentions `cue`, `hint` or `invitation`. Each item is a value.",
    optional={
        "cue": "Words that name what is listed.",
        "hint": "Words that introduce such a list, but other lists too.",
        "invitation": "Words that ask for what follows.",
        "foreignLeadIn": "Words that introduce a list of something else.",
        "preposition": "Words that end a lead-in whose sentence the items complete.",
        "clause": "Words that show a line to be a sentence, and no item or caption.",
        "section": "Words that head a section of their own, at which a list ends.",
        **ITEM_ARGUMENTS,
    },
    traits={
        **ITEM_TRAITS,
        **_SERIES_TRAITS,
        "cued": "The lead-in's last sentence has a `cue`.",
        "cuedEarlier": "The sentence before that has a `cue`.",
        "hinted": "The lead-in's last sentence has a `hint`.",
        "invited": "The lead-in has an `invitation`.",
        "foreignLeadIn": "The lead-in's last sentence has a `foreignLeadIn`.",
        "underCue": "The heading above has a `cue`.",
        "caption": "The lead-in is short, and has no full stop at its end.",
        "colon": "The lead-in ends with a colon.",
        "dangling": "The lead-in ends with a `preposition`.",
        "distant": "Other lines stand between the lead-in and the list.",
        "grouped": "It is made of several lists, each under its own caption.",
        "bullets": "Its items are bulleted or numbered.",
        "cells": "Its items are the cells of a table.",
        "bareLines": "Its items are lines without bullets.",
        "cards": "Its items are captions, such as headings with a text below each.",
        "runningText": "Its items are a series on one line.",
    },
)
def find_lists(scene: Scene, arguments: Arguments) -> Iterator[Datum]:
    finders = Finders(scene, arguments)
    page, reader = scene.page, ListReader(finders)
    whole = Span(0, len(page.text))
    mentions = (mention for name in ("cue", "hint", "invitation") for mention in finders.within(name, whole))
    read_until = 0
    for index in sorted({page.index_at(mention.start) for mention in mentions}):
        block = page.blocks[index]
        may_be_lead_in = index >= read_until and block.region != Region.NAVIGATION and block.role in _LEAD_IN_ROLES
        if may_be_lead_in and (found := _list_after(finders, reader, index)):
            yield found
            # A doubtful list may hold the lead-in of a better one.
            if found.traits["cued"] and found.traits["foreign"] < _MAJORITY:
                read_until = page.index_at(found.end - 1)


def _list_after(finders: Finders, reader: ListReader, index: int) -> Datum | None:
    """Return the list that the block at this index introduces, if there is one."""
    page = finders.page
    lead = page.blocks[index]
    is_cued = finders.within("cue", Span(max(lead.start, lead.end - _MAX_LEAD_IN_CHARACTERS), lead.end))
    is_announcing = page.text[lead.end - 1] == ":" or lead.role == Role.HEADING
    is_before_item = any(block.role == Role.ITEM != lead.role for block in page.blocks[index + 1 : index + 2])
    if not (is_cued or is_announcing or is_before_item):
        return None
    traits = _lead_in_traits(finders, lead)
    may_be_distant = bool(traits["caption"] and (traits["cued"] or traits["hinted"]))
    for first in _possible_starts(finders, index, may_be_distant):
        if listing := reader.read(index, first):
            if first > index + 1:
                traits |= _distant_list_traits(finders, page.blocks[first - 1])
            return list_datum(finders, listing.items, {**traits, listing.layout: 1, "grouped": listing.is_grouped})
        is_announced = first == index + 1 and (traits["caption"] or traits["colon"])
        if is_announced and (found := _line_as_list(finders, page.blocks[first], traits)):
            return found
    return None


def _possible_starts(finders: Finders, lead: int, may_be_distant: bool) -> Iterator[int]:
    """Yield the lines on which the list may start. Below a caption, a subtitle and paragraphs may come first."""
    blocks = finders.page.blocks
    caption = blocks[lead]
    for index, block in enumerate(blocks[lead + 1 : lead + _MAX_LINES_BEFORE_LIST + 2], lead + 1):
        is_mid_sentence = block.continues and block.role == Role.TEXT and finders.page[blocks[index - 1]][-1].isalpha()
        if index == lead + 1 or not is_mid_sentence:
            yield index
        is_subordinate = caption.role != Role.HEADING or block.level > caption.level
        is_subtitle = index == lead + 1 and is_subordinate and not finders.within("section", block)
        is_paragraph = (
            block.role == Role.TEXT or length(block) > MAX_CAPTION_CHARACTERS or finders.page[block].endswith(":")
        )
        if not may_be_distant or not (is_paragraph or is_subtitle):
            return


def _line_as_list(finders: Finders, line: Block, traits: dict[str, float]) -> Datum | None:
    """Return the line as a list if it is an enumeration and nothing else."""
    is_sentence = any(finders.within(name, line) for name in ("cue", "clause"))
    if line.role == Role.HEADING or is_sentence or _SENTENCE_END.search(finders.page[line]):
        return None
    found = _parse_enumeration(finders, line, {**traits, "runningText": 1})
    return found if found and not found.traits["few"] and found.traits.get("wordy", 0) < _MAJORITY else None


def _lead_in_traits(finders: Finders, block: Block) -> dict[str, float]:
    page = finders.page
    is_wrapped = block.continues and page.text[block.start].islower()
    start = page.block_at(block.start - 1).start if is_wrapped else block.start
    closing = Span(max(start, block.end - _MAX_LEAD_IN_CHARACTERS), block.end)
    starts = [closing.start, *(stop.end() for stop in _SENTENCE_END.finditer(page.text, closing.start, closing.end))]
    sentence = Span(starts[-1], block.end)
    is_caption = length(block) <= MAX_CAPTION_CHARACTERS and not page[block].endswith(".")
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


def _distant_list_traits(finders: Finders, block: Block) -> dict[str, float]:
    """Return the traits for paragraphs between caption and list. The last may be about something else."""
    traits = _lead_in_traits(finders, block)
    return {"distant": 1, "foreignLeadIn": traits["foreignLeadIn"] and not traits["cued"]}


@Signature(
    "The series that follows the context in its sentence, after a colon or an `opener`. Each item is a value.",
    optional={
        "opener": 'Words that lead from the context to the first item, such as "include".',
        "cue": "Words that name what is listed. A sentence with more than five is skipped.",
        **ITEM_ARGUMENTS,
    },
    traits={
        **ITEM_TRAITS,
        **_SERIES_TRAITS,
        "colon": "It follows a colon.",
        "direct": "An `opener` follows the context closely.",
    },
)
def complete_enumeration(scene: Scene, arguments: Arguments, cue: Span) -> Iterator[Datum]:
    finders, text = Finders(scene, arguments), scene.page.text
    end = min(scene.page.block_at(cue.start).end, cue.end + _MAX_ENUMERATION_CHARACTERS)
    stop = _ENUMERATION_END.search(text, cue.end, end)
    sentence = Span(cue.start, stop.start() if stop else end)
    if len(finders.within("cue", sentence)) > _MAX_CUES_IN_SENTENCE:
        return
    near = Span(cue.start, min(sentence.end, cue.end + _MAX_OPENER_DISTANCE))
    colon = _COLON.search(text, near.start, near.end)
    start = colon.end() if colon else _after_openers(finders, near)
    is_direct = bool(finders.within("opener", Span(cue.end, cue.end + _MAX_DIRECT_OPENER_DISTANCE)))
    traits: dict[str, float] = {"colon": bool(colon), "direct": is_direct}
    if start and (found := _parse_enumeration(finders, Span(start, sentence.end), traits)):
        yield found


def _parse_enumeration(finders: Finders, span: Span, traits: dict[str, float]) -> Datum | None:
    """Split the span into a list at its strongest separator. Return None if that gives too few items."""
    text = finders.page.text
    if text[span.start : span.end].rstrip().endswith(":"):
        return None
    for separator in _STRONG_SEPARATORS:
        if len(pieces := split_outside_brackets(separator, text, span)) >= _MIN_ITEMS:
            return list_datum(finders, pieces, {**traits, "strongSeparator": 1})
    pieces = split_outside_brackets(_COMMA, text, span)
    pieces[-1:] = _split_at_conjunction(finders, pieces[-1])
    if len(pieces) < _MIN_ITEMS:
        return None
    wordy = sum(len(finders.page[piece].split()) > _MAX_USUAL_ITEM_WORDS for piece in pieces) / len(pieces)
    return list_datum(finders, pieces, {**traits, "wordy": wordy})


def _after_openers(finders: Finders, near: Span) -> int | None:
    """Return the offset after the first run of openers, as in "include, but are not limited to"."""
    position = None
    for opener in finders.within("opener", near):
        if position and not _BETWEEN_OPENERS.fullmatch(finders.page.text, position, opener.start):
            break
        position = opener.end
    gap = _BETWEEN_OPENERS.match(finders.page.text, position) if position else None
    return gap.end() if gap else None


def _split_at_conjunction(finders: Finders, piece: Span) -> list[Span]:
    """Split the last piece at a final conjunction that has no comma before it."""
    conjunctions = finders.within("conjunction", piece)
    if (
        not conjunctions
        or conjunctions[0].start <= piece.start + 1
        or "(" in finders.page.text[piece.start : conjunctions[0].start]
    ):
        return [piece]
    return [Span(piece.start, conjunctions[0].start), Span(conjunctions[0].end, piece.end)]
