"""The pieces of text in one line of HTML, joined as a reader sees them."""

import re
import unicodedata
from enum import IntEnum

from ontoextract.page.characters import clean
from ontoextract.page.styled import PLAIN, Look, Styled

# Editors cut words into spans at random, so only what cannot be one word or number is parted.
_TWO_WORDS = re.compile(
    r"[^\W\d]{2}[.,;:!)]?\0[A-ZÀ-Ý][a-zà-ÿ]{2}|[a-zà-ÿ]{3}[,:]?\0\d|[^\W\d]:\0\w|\d[,:)]?\0[A-ZÀ-Ý]\w|\d{4}\0\d"
)
_NEEDS_CLEANING = re.compile(r"[^ -~\t\n]")
_CONTEXT = 4
_OPENERS = "([{“‘\"'/-–"


class Seam(IntEnum):
    """What lies between two pieces of text that have no white space between them."""

    NONE = 0
    SIBLINGS = 1
    APART = 2


class InlineText:
    def __init__(self) -> None:
        self._pieces: list[str] = []
        self._looks: list[Look] = []
        self._space: Look | None = None
        self.seam = Seam.NONE

    def __bool__(self) -> bool:
        return bool(self._pieces)

    def add(self, text: str, look: Look) -> None:
        """Add text whose white space collapses."""
        if _NEEDS_CLEANING.search(text):
            text = clean(text)
        words = " ".join(text.split())
        if text[:1].isspace():
            self._space = self._space or look
        if not words:
            return
        if self._pieces and (self._space or self._is_apart(words, look)):
            self._append(" ", self._space or PLAIN)
        elif self._pieces and unicodedata.combining(words[0]):
            words = unicodedata.normalize("NFC", self._take_last_character() + words)
        self._append(words, look)
        self._space = look if text[-1].isspace() else None
        self.seam = Seam.NONE

    def add_verbatim(self, text: str, look: Look) -> None:
        self._append(clean(text), look)

    def take(self) -> Styled:
        taken = Styled("".join(self._pieces), self._looks)
        self._pieces, self._looks, self._space, self.seam = [], [], None, Seam.NONE
        return taken

    def _append(self, text: str, look: Look) -> None:
        if text:
            self._pieces.append(text)
            self._looks += [look] * len(text)

    def _take_last_character(self) -> str:
        piece = self._pieces.pop()
        self._pieces += [piece[:-1]] if piece[:-1] else []
        self._looks.pop()
        return piece[-1]

    def _is_apart(self, words: str, look: Look) -> bool:
        before, last = self._pieces[-1], self._looks[-1]
        if before[-1] in _OPENERS or not (words[0].isalnum() or words[0] == "("):
            return False
        if last.struck != look.struck:
            return not (before[-1].isdigit() and words[0].islower())  # <s>5</s>th
        if self.seam is Seam.NONE:
            return False
        if self.seam is Seam.APART or (last.link and look.link and last.link != look.link):
            return True
        return _TWO_WORDS.search(f"{before[-_CONTEXT:]}\0{words[:_CONTEXT]}") is not None
