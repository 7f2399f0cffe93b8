"""Proper names of several words. Where one ends is often unclear, so each possible end is a datum of its own."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ontoextract.page.model import Block, Region, Role
from ontoextract.recognizers.scene import Arguments, Datum, Scene
from ontoextract.text import Span

_WORD = re.compile(r"[^\W_]+(?:[-'’/+.][^\W_]+)*\+*|&")
_ENDS_NAME = re.compile(r"[|\t\[\]!;@•·*<>=]|\.(?:\s|$)|\s/\s")
_ASIDE = re.compile(r" ?\([^()\n]{1,40}\)")
_CUTS = {"Line": re.compile(r"\n"), "Colon": re.compile(r"[:?]|\s[-–—]+\s|--|[\"“”«»]"), "Comma": re.compile(r",")}
_MOST_WORDS = 24
_MOST_WORDS_BEFORE_HEAD = 10
_MOST_LINE_BREAKS = 3
_LONGEST_BANNER_LINE = 150
_OPENING_LINES = 14


@dataclass(frozen=True)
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
            if (is_apart or _CUTS["Colon"].search(word.gap)) and word.is_capitalised and not grower.is_stop(word):
                yield from grower.names(word.start, word, {"startsLine": previous is None})
            previous = word


def _is_banner(block: Block) -> bool:
    return block.end - block.start <= _LONGEST_BANNER_LINE or block.role in (Role.TITLE, Role.HEADING)


class _Grower:
    def __init__(self, scene: Scene, arguments: Arguments) -> None:
        self._page = scene.page
        self._stops, self._joiners, self._leads = (
            {offset for datum in scene.find(arguments[name]) for offset in range(datum.start, datum.end)}
            for name in ("stop", "joiner", "lead")
        )

    def is_stop(self, word: Span) -> bool:
        return word.start in self._stops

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
            text = self._page.text[first.start : end]
            count = len(text.split())
            shape = {
                "numbered": any(map(str.isalnum, self._page.text[start : first.start].lower().removeprefix("the"))),
                "wordsBeforeHead": min(before / 3, 1),
                "oneWord": count == 1,
                "twoWords": count == 2,
                "manyWords": min(max(count - 10, 0) / 8, 1),
                "lowerCaseStart": text[0].islower(),
            }
            yield Datum(first.start, end, {"value": " ".join(text.split())}, traits | ending | shape)

    def _ends(self, head: Span) -> Iterator[tuple[int, dict[str, float]]]:
        """Each place where the name may end, with what it has passed and what it stops at."""
        text = self._page.text
        end = position = (
            match.end() if (match := _WORD.match(text, head.start)) and match.end() > head.end else head.end
        )
        passed: dict[str, float] = {}
        dangling, breaks = False, 0
        for count in range(_MOST_WORDS):
            word = self._next_word(position)
            if word is None or self.is_stop(word) or _ENDS_NAME.search(word.gap) or set(word.gap) & set("()"):
                break
            is_joiner = self._is_joiner(word)
            cut = next((name for name, pattern in _CUTS.items() if pattern.search(word.gap)), None)
            if cut == "Line":
                breaks += 1
                if breaks > _MOST_LINE_BREAKS or not self._runs_on(position, word):
                    break
                cut = None if dangling or "," in word.gap else "LineAndJoiner" if is_joiner else "Line"
            if not (word.is_capitalised or is_joiner or "pastLowerCase" in passed):
                cut = "LowerCase"
            if cut and (not dangling or cut == "LowerCase"):
                yield end, passed | {f"stopsAt{cut}": 1}
                passed = passed | {f"past{cut}": 1}
            if count == 0 and is_joiner:
                passed = passed | {"joined": 1}
            position, dangling = word.end, is_joiner
            end = end if is_joiner else word.end
        yield end, passed | ({"joined": 0} if end <= head.end else {})

    def _next_word(self, position: int) -> _Word | None:
        """An aside in brackets is passed over where a joiner shows that the name goes on."""
        limit = position + 80
        if aside := _ASIDE.match(self._page.text, position):
            word = next(self.words(aside.end(), limit), None)
            if word and word.gap.isspace() and self._is_joiner(word):
                return word
        return next(self.words(position, limit), None)

    def _runs_on(self, position: int, word: Span) -> bool:
        block, below = self._page.block_at(position - 1), self._page.block_at(word.start)
        is_text = block.role != Role.TITLE and below.role in (Role.TEXT, Role.HEADING) and below.region == block.region
        return is_text and _is_banner(below)
