"""A label, and the words by which one is known."""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal as OneOf

from ontoextract.common.text import Span
from ontoextract.page.model import Page

_AROUND_LABEL = " \t:;,.|-–—=>→·•*"


@dataclass(frozen=True)
class Label:
    spans: tuple[Span, ...]
    """In a grid, the row's label and the column's."""
    side: OneOf["before", "after", "above", "below"]


class Cues:
    def __init__(self, cues: Iterable[Span]) -> None:
        self._starts = sorted(cue.start for cue in cues)

    def occur_in(self, *spans: Span) -> bool:
        return any(bisect_left(self._starts, span.start) < bisect_left(self._starts, span.end) for span in spans)


def trimmed(page: Page, start: int, end: int) -> Span:
    """Without the punctuation that parts a label from its datum."""
    text = page.text[start:end]
    start += len(text) - len(text.lstrip(_AROUND_LABEL + ")]"))
    return Span(start, start + len(page.text[start:end].rstrip(_AROUND_LABEL + "([")))
