"""Text that keeps the look of each character while it is cut and joined."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple


class Look(NamedTuple):
    bold: bool = False
    large: bool = False
    struck: bool = False
    link: str | None = None


PLAIN = Look()


@dataclass(slots=True)
class Styled:
    text: str
    looks: list[Look]
    """One for each character."""

    @staticmethod
    def of(text: str, look: Look = PLAIN) -> "Styled":
        return Styled(text, [look] * len(text))

    @staticmethod
    def join(separator: str, parts: Iterable["Styled"]) -> "Styled":
        """The separator looks like its neighbours where they look alike."""
        texts: list[str] = []
        looks: list[Look] = []
        for part in parts:
            if texts:
                alike = separator == " " and looks and part.looks and looks[-1] == part.looks[0]
                looks += [looks[-1] if alike else PLAIN] * len(separator)
            texts.append(part.text)
            looks += part.looks
        return Styled(separator.join(texts), looks)

    def __getitem__(self, part: slice) -> "Styled":
        return Styled(self.text[part], self.looks[part])

    def strip(self) -> "Styled":
        stripped = self.text.strip()
        if len(stripped) == len(self.text):
            return self
        start = len(self.text) - len(self.text.lstrip())
        return self[start : start + len(stripped)]

    def replace(self, pattern: re.Pattern[str], replacement: str) -> "Styled":
        text, count = pattern.subn(replacement, self.text)
        if not count:
            return self
        looks: list[Look] = []
        position = 0
        for found in pattern.finditer(self.text):
            looks += self.looks[position : found.start()]
            looks += [self.looks[found.start()]] * len(replacement)
            position = found.end()
        return Styled(text, looks + self.looks[position:])

    def split_lines(self) -> Iterator["Styled"]:
        position = 0
        for line in self.text.split("\n"):
            yield Styled(line, self.looks[position : position + len(line)])
            position += len(line) + 1

    def runs(self) -> Iterator[tuple[int, int, Look]]:
        """The stretches of one look."""
        if self.looks and self.looks.count(self.looks[0]) == len(self.looks):
            yield 0, len(self.looks), self.looks[0]
            return
        start = 0
        for look, run in groupby(self.looks):
            end = start + len(list(run))
            yield start, end, look
            start = end

    def word_looks(self) -> list[Look]:
        """The looks of the stretches that hold more than spaces and punctuation."""
        return [look for start, end, look in self.runs() if any(map(str.isalnum, self.text[start:end]))]
