"""A trie over the words of terms, and the walk that finds all its terms in a text."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Generic, NamedTuple, TypeVar

from pyoxigraph import Literal, NamedNode

from ontoextract.common.sentences import Abbreviations, sentence_end

GAP = "*"
_MAX_WORDS_IN_GAP = 4
_NEVER_INSIDE_TERM = re.compile(r"[\n\t!?;|]")
_FULL_STOP = sentence_end(".", abbreviations=Abbreviations.NONE, needs_capital=False)  # for the gap between two words
_MAX_ABBREVIATION_LENGTH = 4

Meaning = NamedNode | Literal | None
Entry = TypeVar("Entry")


class Mention(NamedTuple):
    start: int
    end: int
    meaning: Meaning


@dataclass(eq=False, slots=True)
class TrieNode(Generic[Entry]):
    children: dict[str, "TrieNode[Entry]"] = field(default_factory=dict)
    """By folded word, by stem ending in `*`, by ending that starts with `*`, or under the gap."""
    terms: list[Entry] = field(default_factory=list)
    """The terms that end here."""


class TrieWalk(Generic[Entry]):
    """Follows a trie from each word of a text. A word has a start, an end, and the keys of the trie that match it."""

    def __init__(self, text: str, starts: list[int], ends: list[int], keys: list[tuple[str, ...]]) -> None:
        self._text = text
        self._starts = starts
        self._ends = ends
        self._keys = [*keys, ()]
        self._reached: dict[TrieNode[Entry], list[Mention]] = defaultdict(list)

    def from_root(self, root: TrieNode[Entry]) -> dict[TrieNode[Entry], list[Mention]]:
        """Return the nodes at which terms end, each with the spans that lead there. These have no meaning yet."""
        first_words = root.children
        for index, keys in enumerate(self._keys):
            for key in keys:
                if key in first_words:
                    self._arrive(first_words[key], self._starts[index], index)
        return self._reached

    def _arrive(self, node: TrieNode[Entry], start: int, index: int) -> None:
        """Note that the text from `start` to the word at `index` leads to the node, and go on from there."""
        if node.terms:
            self._reached[node].append(Mention(start, self._ends[index], None))
        if children := node.children:
            for key in self._keys[index + 1]:
                if key in children and self._runs_on(index):
                    self._arrive(children[key], start, index + 1)
            if GAP in children:
                self._cross_gap(children[GAP], start, index)

    def _runs_on(self, index: int) -> bool:
        """Return whether a term may continue from this word to the next."""
        end = self._ends[index]
        separator = self._text[end : self._starts[index + 1]]
        if separator == " ":
            return True
        is_full_stop = end - self._starts[index] > _MAX_ABBREVIATION_LENGTH and _FULL_STOP.search(separator)
        return not is_full_stop and not _NEVER_INSIDE_TERM.search(separator)

    def _cross_gap(self, gap: TrieNode[Entry], start: int, index: int) -> None:
        for after in range(index + 1, min(index + _MAX_WORDS_IN_GAP + 2, len(self._ends))):
            for key in self._keys[after]:
                if key in gap.children:
                    skipped = self._text[self._ends[index] : self._starts[after]]
                    if _FULL_STOP.search(skipped) or _NEVER_INSIDE_TERM.search(skipped):
                        return
                    self._arrive(gap.children[key], start, after)
