"""Proper names of several words. Where one ends is often unclear, so each possible end is a datum of its own."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

from ontoextract.common.text import Span
from ontoextract.page.model import Block, Region, Role
from ontoextract.recognizers.scene import Arguments, Datum, Scene

_WORD = re.compile(r"[^\W_]+(?:[-'’/+.][^\W_]+)*\+*|&")
_ENDS_NAME = re.compile(r"[|\t\[\]!;@•·*<>=]|\.(?:\s|$)")
_ASIDE = re.compile(r" ?\([^()\n]{1,40}\)")
_SHORT_NAME = re.compile(r" [A-Z]\w+[-' ]\d{2,4}")
_MARKS = {"Colon": re.compile(r"[:?]|\s[-–—]+\s|--|[\"“”«»]"), "Comma": re.compile(r",")}
_MOST_WORDS = 24
_MOST_WORDS_BEFORE_HEAD = 10
_MOST_WORDS_BEFORE_JOINER = 3  # Romance adjectives follow the head
_LONGEST_GAP = 100
_LONGEST_BANNER_LINE = 150
_OPENING_LINES = 14


@dataclass(unsafe_hash=True, slots=True)
class _Word(Span):
    gap: str
    """What parts it from the word before."""
    is_capitalised: bool


def find_names(scene: Scene, arguments: Arguments) -> Iterator[Datum]:
    """Names that hold a `head` word, such as "Institute".

    `stop` is never part of a name, `joiner` only inside one, and `lead` is dropped from its start.
    """
    grower = _Grower(scene, arguments)
    for head in scene.find(arguments["head"]):
        if not grower.is_stop(head):
            for start, traits in grower.starts(head):
                yield from grower.names(start, head, traits)


def find_headlines(scene: Scene, arguments: Arguments) -> Iterator[Datum]:
    """Names that need no head word, because they stand in the title or on one of the first lines."""
    grower = _Grower(scene, arguments)
    lines = [block for block in scene.page.blocks if block.region == Region.MAIN and block.role != Role.HEADER]
    for block in lines[:_OPENING_LINES]:
        previous = None
        for word in grower.words(block.start, block.end) if _is_banner(block) else ():
            is_apart = previous is None or grower.is_stop(previous) or _ENDS_NAME.search(word.gap)
            if (is_apart or _MARKS["Colon"].search(word.gap)) and word.is_capitalised and not grower.is_stop(word):
                yield from grower.names(word.start, word, {"startsLine": previous is None})
            previous = word


def _is_banner(block: Block) -> bool:
    return block.end - block.start <= _LONGEST_BANNER_LINE or block.role in (Role.TITLE, Role.HEADING)


class _Grower:
    def __init__(self, scene: Scene, arguments: Arguments) -> None:
        self._page = scene.page
        self._stops, self._joiners, self._leads = (
            set(chain.from_iterable(map(range, *scene.bounds(arguments[name])))) for name in ("stop", "joiner", "lead")
        )

    def is_stop(self, word: Span) -> bool:
        return word.start in self._stops or word.end - 1 in self._stops

    def _is_joiner(self, word: Span) -> bool:
        return self._page[word] == "&" or (word.start in self._joiners and word.end - 1 in self._joiners)

    def words(self, start: int, end: int) -> Iterator[_Word]:
        text = self._page.text
        for match in _WORD.finditer(text, start, end):
            yield _Word(
                match.start(), match.end(), text[start : match.start()], not match[0].islower() or match[0][0].isdigit()
            )
            start = match.end()

    def starts(self, head: Span) -> Iterator[tuple[int, dict[str, float]]]:
        """Where the name may start: on the head's line, and on the line above."""
        index = self._page.index_at(head.start)
        block, above = self._page.blocks[index], self._page.blocks[max(index - 1, 0)]
        may_cross = _is_banner(block) and _is_banner(above) and above.role != Role.TITLE
        first = max(above.start if may_cross else block.start, head.start - 200)
        words = list(self.words(first, head.end))
        while len(words) > 1 and words[-1].start > head.start:
            words.pop()
        start, following, crossed = words[-1].start, words[-1], False
        for word in reversed(words[-_MOST_WORDS_BEFORE_HEAD - 1 : -1]):
            is_joiner = self._is_joiner(word)
            if following.gap not in (" ", "\n") or self.is_stop(word) or not (word.is_capitalised or is_joiner):
                break
            if following.gap == "\n" or (is_joiner and start == following.start):
                yield start, {"fromLineAbove": crossed, "cutBefore": 1}
                crossed |= following.gap == "\n"
            start, following = start if is_joiner else word.start, word
        yield start, {"fromLineAbove": crossed}

    def names(self, start: int, head: Span, traits: dict[str, float]) -> Iterator[Datum]:
        first = next((word for word in self.words(start, head.end) if word.start not in self._leads), head)
        before = sum(1 for _ in self.words(first.start, head.start))
        for end, ending in self._ends(head):
            end = self._without_number(head, end)
            text = self._page.text[first.start : end]
            count = len(text.split())
            shape = {
                "numbered": any(map(str.isalnum, self._page.text[start : first.start].lower().removeprefix("the"))),
                "wordsBeforeHead": min(before / 3, 1),
                "severalLines": "\n" in text,
                "oneWord": count == 1,
                "twoWords": count == 2,
                "manyWords": min(max(count - 10, 0) / 8, 1),
                "lowerCaseStart": text[0].islower(),
            }
            yield Datum(first.start, end, {"value": " ".join(text.split())}, traits | ending | shape)

    def _without_number(self, head: Span, end: int) -> int:
        space = self._page.text.rfind(" ", head.end, end)
        return space if space > 0 and space + 1 in self._leads and self._page.text[space + 1].isdigit() else end

    def _ends(self, head: Span) -> Iterator[tuple[int, dict[str, float]]]:
        """Each place where the name may end, with what it has passed and what it stops at."""
        whole = _WORD.match(self._page.text, head.start, head.end + _LONGEST_GAP)
        end = max(head.end, whole.end() if whole else 0)
        last = Span(head.start, end)
        passed: dict[str, float] = {}
        for count in range(_MOST_WORDS):
            is_dangling = last.end > end
            word = self._next_word(last, is_dangling, follows_head=count == 0)
            if word is None or (is_dangling and word.gap == "\n" and not self._runs_on(last, word)):
                break
            is_joiner = self._is_joiner(word)
            if cut := self._cut(last, word, is_dangling, "pastLowerCase" in passed):
                if "Line" in cut and (not self._runs_on(last, word) or "pastSecondLine" in passed):
                    break
                yield end, passed | {f"stopsAt{cut}": 1}
                again = {"pastSecondLine": 1} if "Line" in cut and any("Line" in name for name in passed) else {}
                passed = passed | {f"past{cut}": 1} | again
            if count == 0:
                passed = passed | {"titled": not is_joiner and cut in ("Colon", "Line", "LineApart")}
            if is_joiner and count < _MOST_WORDS_BEFORE_JOINER and (count == 0 or passed == {"titled": False}):
                passed = passed | {"joined": 1}
            last, end = word, end if is_joiner else word.end
        yield end, passed if end > head.end else {}

    def _cut(self, last: Span, word: _Word, is_dangling: bool, in_lower_case: bool) -> str | None:
        """What, before this word, could be the name's end."""
        is_joiner = self._is_joiner(word)
        if "\n" in word.gap and not is_dangling and "," not in word.gap:
            block, below = self._page.block_at(last.start), self._page.block_at(word.start)
            if is_joiner:
                return "LineAndJoiner"
            if block.group != below.group:
                return "LineApart"
            return (
                "LineAlike"
                if self._page[last].isupper() == self._page[word].isupper() and ":" not in word.gap
                else "Line"
            )
        if not (word.is_capitalised or is_joiner or in_lower_case):
            return "LowerCase"
        return None if is_dangling else next((name for name, mark in _MARKS.items() if mark.search(word.gap)), None)

    def _next_word(self, last: Span, is_dangling: bool, follows_head: bool) -> _Word | None:
        """An aside is passed over where the name plainly goes on: "Institute (INK) for", "for (Quill) Systems"."""
        text, limit = self._page.text, last.end + _LONGEST_GAP
        aside = _ASIDE.match(text, last.end) or (_SHORT_NAME.match(text, last.end) if follows_head else None)
        word = next(self.words(aside.end(), limit), None) if aside else None
        if not (word and word.gap.isspace() and (is_dangling or self._is_joiner(word))):
            word = next(self.words(last.end, limit), None)
        if word is None or self.is_stop(word) or set(word.gap) & set("()"):
            return None
        is_abbreviation = word.gap == ". " and last.end - last.start <= 4 and self._page[last].istitle()
        return word if is_abbreviation or not _ENDS_NAME.search(word.gap) else None

    def _runs_on(self, last: Span, word: Span) -> bool:
        block, below = self._page.block_at(last.start), self._page.block_at(word.start)
        is_text = block.role != Role.TITLE and below.role in (Role.TEXT, Role.HEADING) and below.region == block.region
        return is_text and _is_banner(below)
