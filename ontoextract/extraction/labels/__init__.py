"""Which stretch of text labels each datum, judged by layout."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from ontoextract.common.text import Span
from ontoextract.extraction.labels.label import Cues, Label, trimmed
from ontoextract.extraction.labels.other_lines import OtherLines
from ontoextract.extraction.labels.same_line import SameLine
from ontoextract.page.model import Page, Sentences

__all__ = ["Label", "Labels"]

MOST_LETTERS_BESIDE_BARE_DATUM = 18


class Labels:
    """Gives each datum at most one label."""

    def __init__(
        self, page: Page, sentences: Sentences, data: Sequence[Span], cues: Iterable[Span], revisions: Iterable[Span]
    ) -> None:
        """`cues` are the words by which a label is known, and `revisions` those that say a datum is a new one."""
        self._page = page
        self._cues = Cues(cues)
        self._data = {line: list(own) for line, own in groupby(data, key=lambda datum: page.index_at(datum.start))}
        same_line = SameLine(page, sentences, self._cues)
        self._labels = {
            datum.start: label
            for line, own in self._data.items()
            for datum, label in same_line.labels(page.blocks[line], own)
        }
        self._share_with_revisions(Cues(revisions))
        pairs = dict(OtherLines(page, self._cues, self._data).pair(list(filter(self._is_bare, self._data))))
        self._label_lines = set(pairs.values())
        for line, other in pairs.items():
            if label := self._label_from(other, line):
                self._labels |= {datum.start: label for datum in self._data[line]}

    def of(self, datum: Span) -> Label | None:
        return self._labels.get(datum.start)

    def is_entry(self, line: int) -> bool:
        """Whether the block holds a datum, or the label of one."""
        return line in self._data or line in self._label_lines

    def _share_with_revisions(self, revisions: Cues) -> None:
        """A label that only says "extended" goes on from the entry above."""
        for line, data in self._data.items():
            own, above = self.of(data[0]), self.of(self._data[line - 1][-1]) if line - 1 in self._data else None
            if own and above and revisions.occur_in(*own.spans) and not self._cues.occur_in(*own.spans):
                self._labels[data[0].start] = Label((above.spans[0], *own.spans), own.side)

    def _label_from(self, other: int, line: int) -> Label | None:
        if other in self._data:
            return self.of(self._data[other][-1])
        block = self._page.blocks[other]
        return Label((trimmed(self._page, block.start, block.end),), "above" if other < line else "below")

    def _is_bare(self, line: int) -> bool:
        """It holds data and next to nothing else, so its label must be on another line."""
        page, block, data = self._page, self._page.blocks[line], self._data[line]
        if any(label and self._cues.occur_in(*label.spans) for label in map(self.of, data)):
            return False
        before, after = page.text[block.start : data[0].start], page.text[data[-1].end : block.end]
        is_entry = ":" in before or "\t" in before or after.lstrip(" ").startswith((":", "-", "–", "\t"))
        is_banner = "," in before and before[0].isupper()  # as in "Porto, 5 June"
        letters = sum(map(str.isalpha, page[block])) - sum(sum(map(str.isalpha, page[datum])) for datum in data)
        return not is_entry and not is_banner and letters <= MOST_LETTERS_BESIDE_BARE_DATUM
