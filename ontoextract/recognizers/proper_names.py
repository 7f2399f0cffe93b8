"""Find proper names of several words. Where a name ends is often unclear, so each possible end gives a datum."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

from pyoxigraph import NamedNode

from ontoextract.common.sentences import Abbreviations, sentence_end
from ontoextract.common.text import Span
from ontoextract.page.model import Block, Region, Role
from ontoextract.recognizers.scene import Arguments, Datum, Scene
from ontoextract.recognizers.signatures import Signature

_WORD = re.compile(r"[^\W_]+(?:[-'’/+.][^\W_]+)*\+*|&")
# These are searched in the gap between two words, where neither word can be seen.
_FULL_STOP = sentence_end(".", abbreviations=Abbreviations.NONE, needs_capital=False, at_text_end=True)
_NAME_TERMINATOR = re.compile(rf"[|\t\[\]!;@•·*<>=]|{_FULL_STOP.pattern}")
_ASIDE = re.compile(r" ?\([^()\n]{1,40}\)")
_BRACKETED_ACRONYM = re.compile(r" \((?=[^\s()]*[A-Z][^\s()]*[A-Z])[^\s()]{2,20}(?: ?['’]?\d{2,4})?\)")
_ACRONYM_BEFORE = re.compile(rf"{_BRACKETED_ACRONYM.pattern} \Z")
_INNER_MARK = re.compile(r" ?@ ?|\??! ")
"""A mark that usually ends a name, but may be part of one: "Learning @ Scale", "Look! No Hands"."""
_EXCLAMATION = re.compile(r"[?!]+ ")
_SHORT_NAME = re.compile(r" [A-Z]\w+[-' ]\d{2,4}")
_PUNCTUATION_BREAKS = {"Colon": re.compile(r"[:?]|\s[-–—]+\s|--|[\"“”«»]"), "Comma": re.compile(r",")}
_MAX_WORDS = 24
_MAX_WORDS_BEFORE_HEAD = 10
_MAX_WORDS_BEFORE_JOINER = 3  # Romance adjectives follow the head
_MAX_GAP_CHARACTERS = 100
_MAX_BANNER_CHARACTERS = 150
_OPENING_LINES = 14

_NAME_ARGUMENTS = {
    "stop": "What is never part of a name.",
    "joiner": 'Words that occur only inside a name, such as "of".',
    "lead": 'What is dropped from a name\'s start, such as "the" or "5th".',
}
_BREAKS = {
    "Colon": "a colon, dash, question mark or quotation mark",
    "Comma": "a comma",
    "Mark": "an at sign or an exclamation mark",
    "LowerCase": "a word in lower case",
    "Line": "a line break that is none of the next three",
    "LineAlike": "a line break between words in the same case",
    "LineApart": "a line break between two paragraphs",
    "LineAndJoiner": "a line break before a `joiner`",
}
_NAME_TRAITS = {
    "numbered": 'A `lead` other than "the" was dropped from its start.',
    "wordsBeforeHead": "How many words come before its head: 1 at three.",
    "oneWord": "It has one word.",
    "twoWords": "It has two words.",
    "manyWords": "0 up to ten words, and 1 from eighteen.",
    "lowerCaseStart": "It starts in lower case.",
    "titled": "A colon or a line break follows its head, as before a subtitle.",
    "joined": "A `joiner` follows its head closely.",
    "severalLines": "It has a line break.",
    "pastSecondLine": "It has two line breaks after its head.",
    **{f"stopsAt{name}": f"It ends at {what}." for name, what in _BREAKS.items()},
    **{f"past{name}": f"It runs on past {what}." for name, what in _BREAKS.items()},
}


@dataclass(unsafe_hash=True, slots=True)
class _Word(Span):
    gap: str
    """The text between the previous word and this one."""
    is_capitalised: bool


@Signature(
    "Proper names around a head word. Each possible start and end gives a datum.",
    required={
        "head": 'The words around which names are built, such as "Institute".',
        **_NAME_ARGUMENTS,
    },
    traits={
        **_NAME_TRAITS,
        "fromLineAbove": "It starts on the line above its head.",
        "cutBefore": "It could start earlier, before a `joiner` or a line break.",
        "aroundAcronym": "An acronym in brackets stands before its head, and is left out of the value.",
    },
)
def find_names(scene: Scene, arguments: Arguments) -> Iterator[Datum]:
    if not (heads := scene.find(arguments["head"])):
        return
    expander = _NameExpander(scene, arguments)
    for head in heads:
        if not expander.is_stop(head):
            for start, traits in expander.starts(head):
                yield from expander.names(start, head, traits)
            yield from expander.names_around_acronym(head)


@Signature(
    "Proper names in the title and on the first lines. The first word serves as the head.",
    required=_NAME_ARGUMENTS,
    traits={
        **_NAME_TRAITS,
        "opensLine": "It opens its line.",
    },
    trait_aliases={"startsLine": "opensLine"},
)
def find_headlines(scene: Scene, arguments: Arguments) -> Iterator[Datum]:
    expander = _NameExpander(scene, arguments)
    lines = [block for block in scene.page.blocks if block.region == Region.MAIN and block.role != Role.HEADER]
    for block in lines[:_OPENING_LINES]:
        if not _is_banner(block):
            continue
        previous = None
        for word in expander.words(block.start, block.end):
            follows_break = previous is None or expander.is_stop(previous) or _has_break(word.gap)
            if follows_break and word.is_capitalised and not expander.is_stop(word):
                yield from expander.names(
                    word.start, word, dict.fromkeys(("opensLine", "startsLine"), previous is None)
                )
            previous = word


def _has_break(gap: str) -> bool:
    return gap != " " and bool(_NAME_TERMINATOR.search(gap) or _PUNCTUATION_BREAKS["Colon"].search(gap))


def _is_banner(block: Block) -> bool:
    """Return whether the block is a title, a heading or a short line."""
    return block.end - block.start <= _MAX_BANNER_CHARACTERS or block.role in (Role.TITLE, Role.HEADING)


def _covered_offsets(scene: Scene, finder: NamedNode) -> bytearray:
    """Return, for each offset in the text, whether it is in one of the finder's data."""
    covered = bytearray(len(scene.page.text) + 1)
    for start, end in zip(*scene.bounds(finder), strict=True):
        covered[start:end] = b"\1" * (end - start)
    return covered


def _word(match: re.Match[str], previous_end: int) -> _Word:
    (start, end), written = match.span(), match[0]
    return _Word(start, end, match.string[previous_end:start], not written.islower() or written[0].isdigit())


class _NameExpander:
    """Expands a head word to the left and to the right into possible names."""

    def __init__(self, scene: Scene, arguments: Arguments) -> None:
        self._page = scene.page
        self._stops = _covered_offsets(scene, arguments["stop"])
        self._joiners = _covered_offsets(scene, arguments["joiner"])
        self._leads = _covered_offsets(scene, arguments["lead"])

    def is_stop(self, word: Span) -> bool:
        return bool(self._stops[word.start] or self._stops[word.end - 1])

    def _is_joiner(self, word: Span) -> bool:
        if self._joiners[word.start] and self._joiners[word.end - 1]:
            return True
        return word.end - word.start == 1 and self._page.text[word.start] == "&"

    def words(self, start: int, end: int) -> Iterator[_Word]:
        for match in _WORD.finditer(self._page.text, start, end):
            yield _word(match, start)
            start = match.end()

    def _first_word(self, start: int, end: int) -> _Word | None:
        match = _WORD.search(self._page.text, start, end)
        return _word(match, start) if match else None

    def _words_backwards(self, start: int, head: Span) -> Iterator[_Word]:
        """Yield the word in which the head starts, and then those before it as far as `start`."""
        matches = list(_WORD.finditer(self._page.text, start, head.end))
        while len(matches) > 1 and matches[-1].start() > head.start:
            matches.pop()
        while matches:
            match = matches.pop()
            yield _word(match, matches[-1].end() if matches else start)

    def starts(self, head: Span) -> Iterator[tuple[int, dict[str, float]]]:
        """Yield each possible start of the name, on the head's line or the one above, with its traits."""
        index = self._page.index_at(head.start)
        block, above = self._page.blocks[index], self._page.blocks[max(index - 1, 0)]
        is_wrapped = above.role != Role.TITLE and above.region == block.region and not self._opens_name(block.start)
        may_cross = is_wrapped and _is_banner(block) and _is_banner(above)
        first = max(above.start if may_cross else block.start, head.start - 200)
        words = self._words_backwards(first, head)
        following = next(words)
        start, crossed = following.start, False
        for word in islice(words, _MAX_WORDS_BEFORE_HEAD):
            is_joiner = self._is_joiner(word)
            if following.gap not in (" ", "\n") or self.is_stop(word) or not (word.is_capitalised or is_joiner):
                break
            if following.gap == "\n" or (is_joiner and start == following.start):
                yield start, {"fromLineAbove": crossed, "cutBefore": 1}
                crossed |= following.gap == "\n"
            if not is_joiner:
                start = word.start
            following = word
        yield start, {"fromLineAbove": crossed}
        if _EXCLAMATION.fullmatch(following.gap) and (earlier := self._start_of_exclamation(first, following)):
            yield earlier.start, {"pastMark": 1}

    def _opens_name(self, offset: int) -> bool:
        """Return whether a capitalised `lead` is here, such as "The" or "5th". No name runs on into it."""
        return bool(self._leads[offset]) and not self._page.text[offset].islower()

    def _start_of_exclamation(self, first: int, following: _Word) -> _Word | None:
        """Return the first word of the phrase before the mark, which may hold stops: "Where are we?"."""
        for word in islice(self._words_backwards(first, following), 1, _MAX_WORDS_BEFORE_HEAD + 1):
            if word.gap != " " or self._leads[word.start]:
                return word if word.is_capitalised else None
        return None

    def names_around_acronym(self, head: Span) -> Iterator[Datum]:
        """Yield the names in which an acronym in brackets comes before the head: "Quill Systems (QS) institute"."""
        aside = _ACRONYM_BEFORE.search(self._page.text, max(head.start - _MAX_GAP_CHARACTERS, 0), head.start)
        if aside is None:
            return
        line = self._page.block_at(head.start)
        before = list(self.words(max(line.start, aside.start() - _MAX_GAP_CHARACTERS), aside.start()))
        if not before or not before[-1].is_capitalised or self.is_stop(before[-1]):
            return
        for start, traits in self.starts(before[-1]):
            for name in self.names(start, head, traits | {"aroundAcronym": 1}):
                if name.end == head.end:
                    yield replace(name, facets={"value": _BRACKETED_ACRONYM.sub("", name.text)})

    def names(self, start: int, head: Span, traits: dict[str, float]) -> Iterator[Datum]:
        """Yield a datum for each possible end of the name that has this start and head."""
        words = _WORD.finditer(self._page.text, start, head.end)
        first = next((word.start() for word in words if not self._leads[word.start()]), head.start)
        opening = {
            "numbered": any(map(str.isalnum, self._page.text[start:first].lower().removeprefix("the"))),
            "wordsBeforeHead": min(len(_WORD.findall(self._page.text, first, head.start)) / 3, 1),
            "lowerCaseStart": self._page.text[first].islower(),
        }
        for end, ending in self._ends(head):
            end = self._without_number(head, end)
            text = self._page.text[first:end]
            parts = text.split()
            count = len(parts)
            shape = {
                "severalLines": "\n" in text,
                "oneWord": count == 1,
                "twoWords": count == 2,
                "manyWords": min((count - 10) / 8, 1) if count > 10 else 0,
            }
            yield Datum(first, end, {"value": " ".join(parts)}, {**traits, **ending, **opening, **shape})

    def _without_number(self, head: Span, end: int) -> int:
        """Return the end, moved back before a final number, which leads the next name."""
        space = self._page.text.rfind(" ", head.end, end)
        if space > 0 and self._leads[space + 1] and self._page.text[space + 1].isdigit():
            return head.end + len(self._page.text[head.end : space].rstrip(" ,:-–—"))
        return end

    def _ends(self, head: Span) -> Iterator[tuple[int, dict[str, float]]]:
        """Yield each possible end of the name, with traits for the breaks that it has passed and stops at."""
        whole = _WORD.match(self._page.text, head.start, head.end + _MAX_GAP_CHARACTERS)
        end = max(head.end, whole.end() if whole else 0)
        last = Span(head.start, end)
        passed: dict[str, float] = {}
        for count in range(_MAX_WORDS):
            after_joiner = last.end > end
            word = self._next_word(last, after_joiner, follows_head=count == 0)
            if word is None or (after_joiner and word.gap == "\n" and not self._can_wrap(last, word)):
                break
            is_joiner = self._is_joiner(word)
            if break_kind := self._break_before(last, word, is_joiner, after_joiner, "pastLowerCase" in passed):
                if "Line" in break_kind and (not self._can_wrap(last, word) or "pastSecondLine" in passed):
                    break
                yield end, passed | {f"stopsAt{break_kind}": 1}
                again = {"pastSecondLine": 1} if "Line" in break_kind and any("Line" in name for name in passed) else {}
                passed = passed | {f"past{break_kind}": 1} | again
            if count == 0:
                passed = passed | {"titled": not is_joiner and break_kind in ("Colon", "Line", "LineApart")}
            if is_joiner and count < _MAX_WORDS_BEFORE_JOINER and (count == 0 or passed == {"titled": False}):
                passed = passed | {"joined": 1}
            last, end = word, end if is_joiner else word.end
        yield end, passed if end > head.end else {}

    def _break_before(
        self, last: Span, word: _Word, is_joiner: bool, after_joiner: bool, in_lower_case: bool
    ) -> str | None:
        """Return the kind of break before this word at which the name could end, if there is one."""
        if word.gap != " " and _INNER_MARK.fullmatch(word.gap):
            return "Mark"
        if "\n" in word.gap and not after_joiner and "," not in word.gap:
            block, below = self._page.block_at(last.start), self._page.block_at(word.start)
            if is_joiner:
                return "LineAndJoiner"
            if block.group != below.group:
                return "LineApart"
            is_alike = self._page[last].isupper() == self._page[word].isupper() and ":" not in word.gap
            return "LineAlike" if is_alike else "Line"
        if not (word.is_capitalised or is_joiner or in_lower_case):
            return "LowerCase"
        if after_joiner or word.gap == " ":
            return None
        return next((name for name, mark in _PUNCTUATION_BREAKS.items() if mark.search(word.gap)), None)

    def _next_word(self, last: Span, after_joiner: bool, follows_head: bool) -> _Word | None:
        """Return the next word if it can belong to the name.

        An aside is skipped where the name clearly continues: "Institute (INK) for", "for (Quill) Systems".
        """
        text, limit = self._page.text, last.end + _MAX_GAP_CHARACTERS
        aside = _ASIDE.match(text, last.end) or (_SHORT_NAME.match(text, last.end) if follows_head else None)
        word = self._first_word(aside.end(), limit) if aside else None
        if not (word and word.gap.isspace() and (after_joiner or self._is_joiner(word))):
            word = self._first_word(last.end, limit)
        if word is None or self.is_stop(word) or "(" in word.gap or ")" in word.gap:
            return None
        if word.gap == " ":
            return word
        if _INNER_MARK.fullmatch(word.gap):
            return word if self._page[word].istitle() and not (after_joiner or follows_head) else None
        is_abbreviation = word.gap == ". " and last.end - last.start <= 4 and self._page[last].istitle()
        return word if is_abbreviation or not _NAME_TERMINATOR.search(word.gap) else None

    def _can_wrap(self, last: Span, word: Span) -> bool:
        """Return whether a name can continue from the line of `last` onto the line of `word`."""
        block, below = self._page.block_at(last.start), self._page.block_at(word.start)
        is_text = block.role != Role.TITLE and below.role in (Role.TEXT, Role.HEADING) and below.region == block.region
        return is_text and _is_banner(below)
