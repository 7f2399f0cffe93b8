"""A page under construction: the styled lines that each format's reader produces for `assembly`."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date
from itertools import count, groupby
from typing import NamedTuple

from ontoextract.page.characters import one_line
from ontoextract.page.model import Region, Role, ScriptSlot
from ontoextract.sources.document import StyleSheet


class TextStyle(NamedTuple):
    """The inline formatting of a character."""

    bold: bool = False
    large: bool = False
    struck: bool = False
    link: str | None = None
    quoted: bool = False


PLAIN = TextStyle()


@dataclass(slots=True)
class StyledText:
    """Text that keeps the style of each character when it is sliced and joined."""

    text: str
    styles: list[TextStyle]
    """One for each character."""

    @staticmethod
    def of(text: str, style: TextStyle = PLAIN) -> "StyledText":
        """Return the text in a single style."""
        return StyledText(text, [style] * len(text))

    @staticmethod
    def join(separator: str, parts: Iterable["StyledText"]) -> "StyledText":
        """Join the parts. A space between two characters of the same style takes that style."""
        texts: list[str] = []
        styles: list[TextStyle] = []
        for part in parts:
            if texts:
                alike = separator == " " and styles and part.styles and styles[-1] == part.styles[0]
                styles += [styles[-1] if alike else PLAIN] * len(separator)
            texts.append(part.text)
            styles += part.styles
        return StyledText(separator.join(texts), styles)

    def __getitem__(self, part: slice) -> "StyledText":
        return StyledText(self.text[part], self.styles[part])

    def strip(self) -> "StyledText":
        stripped = self.text.strip()
        if len(stripped) == len(self.text):
            return self
        start = len(self.text) - len(self.text.lstrip())
        return self[start : start + len(stripped)]

    def replace(self, pattern: re.Pattern[str], replacement: str) -> "StyledText":
        """Replace each match with literal text, in the style of the match's first character."""
        text, count = pattern.subn(replacement, self.text)
        if not count:
            return self
        styles: list[TextStyle] = []
        position = 0
        for found in pattern.finditer(self.text):
            styles += self.styles[position : found.start()]
            styles += [self.styles[found.start()]] * len(replacement)
            position = found.end()
        return StyledText(text, styles + self.styles[position:])

    def split_lines(self) -> Iterator["StyledText"]:
        position = 0
        for line in self.text.split("\n"):
            yield StyledText(line, self.styles[position : position + len(line)])
            position += len(line) + 1

    def runs(self) -> Iterator[tuple[int, int, TextStyle]]:
        """Yield the start, end and style of each run of characters in one style."""
        if self.styles and self.styles.count(self.styles[0]) == len(self.styles):
            yield 0, len(self.styles), self.styles[0]
            return
        start = 0
        for style, run in groupby(self.styles):
            end = start + len(list(run))
            yield start, end, style
            start = end

    def word_styles(self) -> list[TextStyle]:
        """Return the styles of the runs that contain a letter or digit."""
        return [style for start, end, style in self.runs() if any(map(str.isalnum, self.text[start:end]))]


@dataclass(slots=True, eq=False)
class DraftCell:
    """A table cell whose offsets are relative to its row."""

    start: int
    end: int
    column: int
    header: "DraftCell | None"


@dataclass(slots=True)
class DraftLine:
    """A block that has no offsets yet. See `Block` for the fields that they share."""

    content: StyledText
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
    """The kind of typed bullet that was removed from its start."""
    decorated: bool = False
    """Whether it was underlined or surrounded by decorative characters."""
    has_fixed_role: bool = False
    """Whether its role is known, so that its appearance must not change it."""
    heads_post: bool = False

    @property
    def text(self) -> str:
        return self.content.text


@dataclass
class PageDraft:
    """The lines and metadata read so far. See `Page` for the fields that they share."""

    lines: list[DraftLine] = field(default_factory=list)
    markup: list[DraftLine] = field(default_factory=list)
    """Embedded data, which follows the visible lines in the page's text."""
    ids: Iterator[int] = field(default_factory=count)
    """A source of unused ids for groups and elements."""
    url: str | None = None
    base: str | None = None
    """The URL that relative links are resolved against, if not `url`."""
    language: str | None = None
    written: date | None = None
    is_mail: bool = False
    messages: list[tuple[int, date | None]] = field(default_factory=list)
    """The index of the first line of each message in a digest, with the day on which it was sent."""
    needs_script: bool = False
    script_slots: tuple[ScriptSlot, ...] = ()
    html: str = ""
    style_sheets: tuple[StyleSheet, ...] = ()
    hints: tuple[tuple[str, str], ...] = ()
    is_rendered: bool = False
    faults: list[str] = field(default_factory=list)

    def add(self, role: Role, text: str, name: str = "", group: int | None = None) -> None:
        """Add a value that has no layout: a title, a mail header or embedded data. Skip it if it is empty."""
        if text := one_line(text):
            group = next(self.ids) if group is None else group
            line = DraftLine(StyledText.of(text), role, group, name=one_line(name), has_fixed_role=True)
            if role is Role.MARKUP:
                self.markup.append(line)
            else:
                self.lines.append(line)
