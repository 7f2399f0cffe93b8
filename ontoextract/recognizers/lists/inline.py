"""An enumeration in the sentence of its cue."""

import re
from collections.abc import Iterator

from ontoextract.common.text import Span
from ontoextract.recognizers.lists.items import as_list
from ontoextract.recognizers.lists.wording import Wording, split
from ontoextract.recognizers.scene import Arguments, Datum, Scene

_NEAR_OPENER = 15
_FARTHEST_OPENER = 130
_LONGEST_ENUMERATION = 2500
_WORDY_ITEM = 9
_MOST_CUES_IN_SENTENCE = 5
_FEWEST_ITEMS = 3
_FULL_STOP = re.compile(r"(?<!\b[a-zA-Z])(?<!\bvs)[.!?](?=\s+[A-ZÀ-Þ]|$)")
_COLON = re.compile(r":\s")
_BETWEEN_OPENERS = re.compile(r"[\s,:()–—-]*")
_COMMA = re.compile(",")
_STRONG_SEPARATORS = (
    re.compile(r"\s[·|*]\s|•"),
    re.compile(r"(?<=\s)\(?(?:\d{1,2}|[a-z]|[ivx]{2,4})\)\s"),
    re.compile(";"),
    re.compile(r"\s[-–]\s"),
)


def complete_enumeration(scene: Scene, arguments: Arguments, cue: Span) -> Iterator[Datum]:
    """What follows the colon, or else the `opener`, after the cue.

    Beside those of any list, its traits are `colon`, `direct` (the opener is near), `strongSeparator` and `wordy`.
    """
    wording, text = Wording(scene, arguments), scene.page.text
    end = min(scene.page.block_at(cue.start).end, cue.end + _LONGEST_ENUMERATION)
    stop = _FULL_STOP.search(text, cue.end, end)
    sentence = Span(cue.start, stop.start() if stop else end)
    if len(wording.within("cue", sentence)) > _MOST_CUES_IN_SENTENCE:
        return
    near = Span(cue.start, min(sentence.end, cue.end + _FARTHEST_OPENER))
    colon = _COLON.search(text, near.start, near.end)
    start = colon.end() if colon else _after_openers(wording, near)
    is_direct = bool(wording.within("opener", Span(cue.end, cue.end + _NEAR_OPENER)))
    traits: dict[str, float] = {"colon": bool(colon), "direct": is_direct}
    if start and (found := enumeration(wording, Span(start, sentence.end), traits)):
        yield found


def enumeration(wording: Wording, span: Span, traits: dict[str, float]) -> Datum | None:
    text = wording.page.text
    if text[span.start : span.end].rstrip().endswith(":"):
        return None
    for separator in _STRONG_SEPARATORS:
        if len(pieces := split(separator, text, span)) >= _FEWEST_ITEMS:
            return as_list(wording, pieces, {**traits, "strongSeparator": 1})
    pieces = split(_COMMA, text, span)
    pieces[-1:] = _last_two(wording, pieces[-1])
    if len(pieces) < _FEWEST_ITEMS:
        return None
    wordy = sum(len(wording.page[piece].split()) > _WORDY_ITEM for piece in pieces) / len(pieces)
    return as_list(wording, pieces, {**traits, "wordy": wordy})


def _after_openers(wording: Wording, near: Span) -> int | None:
    """Past the first run of them, as in "include, but are not limited to"."""
    position = None
    for opener in wording.within("opener", near):
        if position and not _BETWEEN_OPENERS.fullmatch(wording.page.text, position, opener.start):
            break
        position = opener.end
    gap = _BETWEEN_OPENERS.match(wording.page.text, position) if position else None
    return gap.end() if gap else None


def _last_two(wording: Wording, piece: Span) -> list[Span]:
    """Where no comma stands before the closing conjunction."""
    links = wording.within("conjunction", piece)
    if not links or links[0].start <= piece.start + 1 or "(" in wording.page.text[piece.start : links[0].start]:
        return [piece]
    return [Span(piece.start, links[0].start), Span(links[0].end, piece.end)]
