"""A page in the making: what each format's reader hands to `assemble`."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date
from itertools import count, groupby
from typing import NamedTuple

from ontoextract.page.characters import one_line
from ontoextract.page.model import Region, Role

LAYOUT_RANK = 7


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


@dataclass(slots=True, eq=False)
class DraftCell:
    start: int
    """Within its row."""
    end: int
    column: int
    header: "DraftCell | None"


@dataclass(slots=True)
class Line:
    """A block that has no place in the text yet. See `Block` for the fields that they share."""

    content: Styled
    role: Role
    group: int
    level: int = 0
    region: Region = Region.MAIN
    emphasised: bool = False
    continues: bool = False
    ancestors: tuple[int, ...] = ()
    cells: tuple[DraftCell, ...] = ()
    name: str = ""
    indent: int = 0
    bullet: str = ""
    """The kind of typed bullet that was taken off it."""
    set_off: bool = False
    """Underlined, or wrapped in decoration."""
    settled: bool = False
    """Its role is known, whatever it looks like."""

    @property
    def text(self) -> str:
        return self.content.text


@dataclass
class Draft:
    lines: list[Line] = field(default_factory=list)
    markup: list[Line] = field(default_factory=list)
    numbers: Iterator[int] = field(default_factory=count)
    """Fresh numbers for groups and elements."""
    url: str | None = None
    base: str | None = None
    """What links are relative to, if not `url`."""
    language: str | None = None
    written: date | None = None
    is_mail: bool = False
    needs_script: bool = False
    html: str = ""
    faults: list[str] = field(default_factory=list)

    def add(self, role: Role, text: str, name: str = "", group: int | None = None) -> None:
        """Add a value that has no layout: a title, a header or markup."""
        if text := one_line(text):
            group = next(self.numbers) if group is None else group
            line = Line(Styled.of(text), role, group, name=one_line(name), settled=True)
            (self.markup if role is Role.MARKUP else self.lines).append(line)
