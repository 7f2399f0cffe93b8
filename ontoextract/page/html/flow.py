"""An HTML tree, walked once from top to bottom into lines."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum

from ontoextract.page.characters import clean, one_line
from ontoextract.page.draft import PLAIN, Line, Look, Styled
from ontoextract.page.html.styles import Styles, Trait, Traits
from ontoextract.page.html.table_builder import Table
from ontoextract.page.html.tree import Element, text_of
from ontoextract.page.model import Region, Role
from ontoextract.page.text.plain_text import plain_lines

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


def _tags(names: str) -> frozenset[str]:
    return frozenset(names.split())


UNSEEN_TAGS = _tags(
    "script style template svg title meta link select datalist textarea iframe audio video rt annotation"
)
_RANKS = {f"h{rank}": rank for rank in range(1, 7)}
_LISTS = _tags("ul ol menu dir")
_CELLS = _tags("td th")
_BLOCKS = frozenset(_RANKS).union(
    _LISTS,
    _CELLS,
    _tags("html body main article section aside nav header footer div p center blockquote address pre xmp listing hr"),
    _tags("li dl dt dd table caption tr figure figcaption details summary form fieldset legend hgroup dialog marquee"),
)
_PICTURES = _tags("img svg i input")
_SCRIPTS = _tags("sup sub")
_SETS_APART = frozenset((Trait.BOXED, Trait.SPREADS))
_LOOK_TRAITS = frozenset((Trait.BOLD, Trait.REGULAR, Trait.LARGE, Trait.STRUCK))
_REGIONS = {Trait.FOOTER: Region.FOOTER, Trait.NAVIGATION: Region.NAVIGATION, Trait.MAIN: Region.MAIN}
_MAX_ANCESTORS = 64


@dataclass(slots=True)
class _Box:
    """An open block element, and what its lines inherit."""

    ancestors: tuple[int, ...] = ()
    role: Role = Role.TEXT
    level: int = 0
    list_depth: int = 0
    list_group: int | None = None
    """Of the enclosing list or description list."""
    group: int = 0
    region: Region = Region.MAIN
    centred: bool = False
    preformatted: bool = False
    is_term: bool = False
    first_line: int = 0
    """Where the lines of its paragraph, item or heading begin."""


@dataclass(slots=True)
class _Open:
    element: Element
    children: Iterator[Element]
    look: Look
    box: _Box
    traits: Traits
    is_block: bool


class Flow:
    def __init__(self, styles: Styles, numbers: Iterator[int], *, show_hidden: bool, quoted: bool) -> None:
        self._styles = styles
        self._numbers = numbers
        self._show_hidden = show_hidden
        self._quoted = quoted
        self._lines: list[Line] = []
        self._text = InlineText()
        self._tables: list[Table] = []
        self.hid_something = False

    def read(self, root: Element) -> list[Line]:
        stack = [_Open(root, iter([root]), PLAIN, _Box(), frozenset(), is_block=False)]
        while True:
            parent = stack[-1]
            element = next(parent.children, None)
            if element is None:
                stack.pop()
                if not stack:
                    self._end_line(parent.box)
                    return self._lines
                self._close(parent, stack[-1])
                self._write(parent.element.tail, stack[-1])
            elif opened := self._open(element, parent):
                stack.append(opened)
                self._write(element.text, opened)
            else:
                self._write(element.tail, parent)

    def _write(self, text: str | None, within: _Open) -> None:
        if not text:
            return
        if within.box.preformatted:
            self._text.add_verbatim(text, within.look)
        elif self._text or not text.isspace():
            self._text.add(text, within.look)

    def _open(self, element: Element, parent: _Open) -> _Open | None:
        tag = element.tag
        if not isinstance(tag, str) or tag in UNSEEN_TAGS or (tag == "noscript" and is_plea_for_script(element)):
            return None
        if tag == "br":
            self._break_line(parent)
            return None
        traits = self._styles.traits(element, tag)
        if Trait.HIDDEN in traits and not self._show_hidden:
            self.hid_something = True
            return None
        look = _look(element, tag, traits, parent.look) if traits or tag == "a" else parent.look
        is_block = tag in _BLOCKS or Trait.BLOCK in traits or Trait.NAVIGATION in traits
        is_block |= tag == "small" and parent.box.role is Role.HEADING  # a subtitle
        if is_block:
            self._end_line(parent.box)
            self._open_table_part(element, tag)
            return _Open(element, iter(element), look, self._box(tag, traits, parent.box), traits, is_block)
        self._open_inline(element, tag, traits, parent)
        return _Open(element, iter(element), look, parent.box, traits, is_block)

    def _open_inline(self, element: Element, tag: str, traits: Traits, parent: _Open) -> None:
        if tag == "img" and self._tables:
            self._tables[-1].note_picture()
        if tag in _SCRIPTS:
            self._text.seam = Seam.NONE
        elif traits & _SETS_APART or Trait.SPREADS in parent.traits or _is_picture(element, tag):
            self._text.seam = Seam.APART

    def _close(self, closed: _Open, parent: _Open) -> None:
        if not closed.is_block:
            apart = closed.traits & _SETS_APART or Trait.SPREADS in parent.traits
            self._text.seam = max(self._text.seam, Seam.APART if apart else Seam.SIBLINGS)
            return
        tag = closed.element.tag
        self._end_line(closed.box)
        if tag in _RANKS and len(self._lines) == closed.box.first_line:
            self._write(" ".join(one_line(image.get("alt", "")) for image in closed.element.iter("img")), closed)
            self._end_line(closed.box)
        elif tag == "table":
            self._tables.pop().finish(self._lines, next(self._numbers))
        elif tag in _CELLS and self._tables:
            self._tables[-1].close_cell(len(self._lines))

    def _open_table_part(self, element: Element, tag: str) -> None:
        if tag == "table":
            self._tables.append(Table(len(self._lines)))
        elif tag == "tr" and self._tables:
            self._tables[-1].open_row()
        elif tag in _CELLS and self._tables:
            self._tables[-1].open_cell(element, len(self._lines))

    def _box(self, tag: str, traits: Traits, outer: _Box) -> _Box:
        number = next(self._numbers)
        ancestors = (*outer.ancestors[: _MAX_ANCESTORS - 1], number)
        box = _Box(ancestors, Role.TEXT, 0, outer.list_depth, outer.list_group, number, outer.region, outer.centred)
        box.first_line = len(self._lines)
        box.preformatted = outer.preformatted
        if tag in _RANKS:
            box.role, box.level = Role.HEADING, _RANKS[tag]
        elif tag in _LISTS or tag == "dl":
            box.list_depth += tag != "dl"
            box.list_group = outer.list_group if outer.list_depth else number
        elif tag == "li":
            box.role, box.level = Role.ITEM, max(outer.list_depth, 1)
            box.group = outer.group if outer.list_group is None else outer.list_group
        elif tag in ("dt", "dd"):
            box.group, box.is_term = outer.group, tag == "dt"
        elif outer.role is not Role.TEXT and tag != "table":
            box.role, box.level, box.group, box.first_line = outer.role, outer.level, outer.group, outer.first_line
        if traits:
            box.centred |= Trait.CENTRED in traits
            box.preformatted |= Trait.PREFORMATTED in traits
            if outer.region is not Region.FOOTER or Trait.MAIN in traits:
                box.region = next((region for trait, region in _REGIONS.items() if trait in traits), box.region)
        return box

    def _break_line(self, within: _Open) -> None:
        box = within.box
        if box.preformatted:
            self._text.add_verbatim("\n", PLAIN)
        elif self._text:
            self._end_line(box)
        elif box.role is Role.TEXT:  # an empty line starts a new paragraph
            box.group, box.first_line = next(self._numbers), len(self._lines)

    def _end_line(self, box: _Box) -> None:
        if not self._text:
            return
        content = self._text.take()
        if box.preformatted:
            self._add_preformatted(content, box)
            return
        continues = len(self._lines) > box.first_line and self._lines[-1].group == box.group
        line = Line(content, box.role, box.group, box.level, box.region, box.centred, continues, box.ancestors)
        line.settled = box.is_term
        self._lines.append(line)

    def _add_preformatted(self, content: Styled, box: _Box) -> None:
        for line in plain_lines(content, self._numbers, quoted=self._quoted):
            line.region, line.ancestors = box.region, box.ancestors
            if box.role is not Role.TEXT:
                line.role, line.level, line.group = box.role, box.level, box.group
                line.bullet = line.bullet if box.role is Role.ITEM else ""
            self._lines.append(line)


def is_plea_for_script(noscript: Element) -> bool:
    return "javascript" in text_of(noscript).lower()


def _is_picture(element: Element, tag: str) -> bool:
    """An image, or an empty element that a font of icons fills."""
    return tag in _PICTURES and not element.text and not len(element)


def _look(element: Element, tag: str, traits: Traits, outer: Look) -> Look:
    if tag != "a" and traits.isdisjoint(_LOOK_TRAITS):
        return outer
    target = "".join(element.get("href", "").split("\n")).strip() if tag == "a" else ""
    return Look(
        bold=Trait.BOLD in traits or (outer.bold and Trait.REGULAR not in traits),
        large=outer.large or Trait.LARGE in traits,
        struck=outer.struck or Trait.STRUCK in traits,
        link=target if target and not target.lower().startswith(("javascript:", "data:")) else outer.link,
    )
