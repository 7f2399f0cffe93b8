"""Walk an HTML tree once, in document order, and build the lines that a browser would show."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum

from ontoextract.page.characters import clean_text, one_line
from ontoextract.page.draft import PLAIN, DraftLine, StyledText, TextStyle
from ontoextract.page.html.raised_marks import footnote_mark, is_raised
from ontoextract.page.html.styles import StyleFlag, StyleFlags, StyleResolver
from ontoextract.page.html.table_builder import TableBuilder
from ontoextract.page.html.tree import Element, text_of
from ontoextract.page.model import Region, Role
from ontoextract.page.text.plain_text import parse_plain_text

# Editors split words into `span` elements at random, so a space is added only where one word or number is implausible.
# The NUL character marks the boundary.
_TWO_WORDS = re.compile(
    r"[^\W\d]{2}[.,;:!)]?\0[A-ZÀ-Ý][a-zà-ÿ]{2}|[a-zà-ÿ]{3}[,:]?\0\d|[^\W\d]:\0\w|\d[,:)]?\0[A-ZÀ-Ý]\w|\d{4}\0\d"
)
_CONTEXT_CHARACTERS = 4
_CONTEXT_PIECES = 4
_OPENERS = "([{“‘\"'/-–"


class _Boundary(IntEnum):
    """The kind of element boundary between two pieces of text that have no white space between them."""

    NONE = 0
    INLINE = 1
    """An inline element has closed, which may or may not separate words."""
    GAP = 2
    """The layout puts a gap there."""


class _InlineText:
    """The text of the current line, with white space collapsed as a browser does."""

    def __init__(self) -> None:
        self._pieces: list[str] = []
        self._styles: list[TextStyle] = []
        self._space: TextStyle | None = None
        self.boundary = _Boundary.NONE

    def __bool__(self) -> bool:
        return bool(self._pieces)

    def add(self, text: str, style: TextStyle) -> None:
        """Add text whose white space collapses."""
        text = clean_text(text)
        words = " ".join(text.split())
        if text[:1].isspace():
            self._space = self._space or style
        if not words:
            return
        if self._pieces and (self._space or self._needs_space(words, style)):
            self._append(" ", self._space or PLAIN)
        elif self._pieces and unicodedata.combining(words[0]):
            words = unicodedata.normalize("NFC", self._take_last_character() + words)
        self._append(words, style)
        self._space = style if text[-1].isspace() else None
        self.boundary = _Boundary.NONE

    def add_verbatim(self, text: str, style: TextStyle) -> None:
        """Add preformatted text."""
        self._append(clean_text(text), style)

    def ending(self) -> str:
        """Return the last few pieces of the text, with the space that may follow them."""
        return "".join(self._pieces[-_CONTEXT_PIECES:]) + (" " if self._space else "")

    def take(self) -> StyledText:
        """Return the text so far, and start a new line."""
        taken = StyledText("".join(self._pieces), self._styles)
        self._pieces, self._styles, self._space, self.boundary = [], [], None, _Boundary.NONE
        return taken

    def _append(self, text: str, style: TextStyle) -> None:
        if text:
            self._pieces.append(text)
            self._styles += [style] * len(text)

    def _take_last_character(self) -> str:
        piece = self._pieces.pop()
        if len(piece) > 1:
            self._pieces.append(piece[:-1])
        self._styles.pop()
        return piece[-1]

    def _needs_space(self, words: str, style: TextStyle) -> bool:
        """Return whether to insert a space before these words although the source has none."""
        before, last = self._pieces[-1], self._styles[-1]
        if before[-1] in _OPENERS or not (words[0].isalnum() or words[0] == "("):
            return False
        if last.struck != style.struck:
            return not (before[-1].isdigit() and words[0].islower())  # <s>5</s>th
        if self.boundary is _Boundary.NONE:
            return False
        if self.boundary is _Boundary.GAP or (last.link and style.link and last.link != style.link):
            return True
        return _TWO_WORDS.search(f"{before[-_CONTEXT_CHARACTERS:]}\0{words[:_CONTEXT_CHARACTERS]}") is not None


def _tags(names: str) -> frozenset[str]:
    return frozenset(names.split())


INVISIBLE_TAGS = _tags(
    "script style template svg title meta link select datalist textarea iframe audio video rt annotation"
)
_HEADING_LEVELS = {f"h{level}": level for level in range(1, 7)}
_LIST_TAGS = _tags("ul ol menu dir")
_CELL_TAGS = _tags("td th")
_BLOCK_TAGS = frozenset(_HEADING_LEVELS).union(
    _LIST_TAGS,
    _CELL_TAGS,
    _tags("html body main article section aside nav header footer div p center blockquote address pre xmp listing hr"),
    _tags("li dl dt dd table caption tr figure figcaption details summary form fieldset legend hgroup dialog marquee"),
)
_PICTURE_TAGS = _tags("img svg i input")
_SUB_AND_SUPERSCRIPT_TAGS = _tags("sup sub")
_BLOCK_FLAGS = frozenset((StyleFlag.BLOCK, StyleFlag.NAVIGATION))
_GAP_FLAGS = frozenset((StyleFlag.BOXED, StyleFlag.SPACES_CHILDREN))
_TEXT_STYLE_FLAGS = frozenset((StyleFlag.BOLD, StyleFlag.REGULAR, StyleFlag.LARGE, StyleFlag.STRUCK))
_REGIONS = {StyleFlag.FOOTER: Region.FOOTER, StyleFlag.NAVIGATION: Region.NAVIGATION, StyleFlag.MAIN: Region.MAIN}
_MAX_ANCESTORS = 64


@dataclass(slots=True)
class _Box:
    """An open block element, with the properties that its lines inherit."""

    ancestors: tuple[int, ...] = ()
    role: Role = Role.TEXT
    level: int = 0
    list_depth: int = 0
    list_group: int | None = None
    """The group of the enclosing list or description list."""
    group: int = 0
    region: Region = Region.MAIN
    centred: bool = False
    preformatted: bool = False
    is_term: bool = False
    first_line: int = 0
    """The index of the first line of its paragraph, item or heading."""


@dataclass(slots=True)
class _OpenElement:
    """An element on the stack of the walk."""

    element: Element
    children: Iterator[Element]
    style: TextStyle
    box: _Box
    flags: StyleFlags
    is_block: bool


class LineBuilder:
    """Builds the lines of one HTML tree. With `quoted`, a leading `>` in preformatted text marks a quotation."""

    def __init__(self, resolver: StyleResolver, ids: Iterator[int], *, show_hidden: bool, quoted: bool) -> None:
        self._resolver = resolver
        self._numbers = ids
        self._show_hidden = show_hidden
        self._quoted = quoted
        self._lines: list[DraftLine] = []
        self._text = _InlineText()
        self._tables: list[TableBuilder] = []
        self.skipped_hidden_text = False

    def read(self, root: Element) -> list[DraftLine]:
        """Return the lines of the tree. The walk is iterative, because trees can be deep."""
        stack = [_OpenElement(root, iter([root]), PLAIN, _Box(), frozenset(), is_block=False)]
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

    def _write(self, text: str | None, within: _OpenElement) -> None:
        if not text:
            return
        if within.box.preformatted:
            self._text.add_verbatim(text, within.style)
        elif not text.isspace() or self._text:
            self._text.add(text, within.style)

    def _open(self, element: Element, parent: _OpenElement) -> _OpenElement | None:
        """Start an element. Return None if its content is not to be walked."""
        tag = element.tag
        if not isinstance(tag, str) or tag in INVISIBLE_TAGS or (tag == "noscript" and asks_for_javascript(element)):
            return None
        if tag == "br":
            self._break_line(parent)
            return None
        flags = self._resolver.flags(element, tag)
        if flags and StyleFlag.HIDDEN in flags and not self._show_hidden:
            self.skipped_hidden_text = True
            return None
        style = _text_style(element, tag, flags, parent.style) if flags or tag == "a" else parent.style
        if tag == "blockquote" and self._quoted:
            style = style._replace(quoted=True)
        is_block = tag in _BLOCK_TAGS or not flags.isdisjoint(_BLOCK_FLAGS)
        is_subtitle = tag == "small" and parent.box.role is Role.HEADING
        if is_block or is_subtitle:
            self._end_line(parent.box)
            self._open_table_part(element, tag)
            return _OpenElement(
                element, iter(element), style, self._new_box(tag, flags, parent.box), flags, is_block=True
            )
        if is_raised(element, tag) and (mark := footnote_mark(element, self._text.ending())):
            self._text.add_verbatim(mark, style)
            return None
        self._open_inline(element, tag, flags, parent)
        return _OpenElement(element, iter(element), style, parent.box, flags, is_block=False)

    def _open_inline(self, element: Element, tag: str, flags: StyleFlags, parent: _OpenElement) -> None:
        if tag == "img" and self._tables:
            self._tables[-1].note_picture()
        if tag in _SUB_AND_SUPERSCRIPT_TAGS:
            self._text.boundary = _Boundary.NONE
        elif flags & _GAP_FLAGS or StyleFlag.SPACES_CHILDREN in parent.flags or _is_picture(element, tag):
            self._text.boundary = _Boundary.GAP

    def _close(self, closed: _OpenElement, parent: _OpenElement) -> None:
        if not closed.is_block:
            has_gap = closed.flags & _GAP_FLAGS or StyleFlag.SPACES_CHILDREN in parent.flags
            self._text.boundary = max(self._text.boundary, _Boundary.GAP if has_gap else _Boundary.INLINE)
            return
        tag = closed.element.tag
        self._end_line(closed.box)
        if tag in _HEADING_LEVELS and len(self._lines) == closed.box.first_line:
            self._write(" ".join(one_line(image.get("alt", "")) for image in closed.element.iter("img")), closed)
            self._end_line(closed.box)
        elif tag == "table":
            self._tables.pop().finish(self._lines, next(self._numbers))
        elif tag in _CELL_TAGS and self._tables:
            self._tables[-1].close_cell(len(self._lines))

    def _open_table_part(self, element: Element, tag: str) -> None:
        if tag == "table":
            self._tables.append(TableBuilder(len(self._lines)))
        elif tag == "tr" and self._tables:
            self._tables[-1].open_row()
        elif tag in _CELL_TAGS and self._tables:
            self._tables[-1].open_cell(element, len(self._lines))

    def _new_box(self, tag: str, flags: StyleFlags, outer: _Box) -> _Box:
        """Return the box of a block element that opens inside `outer`."""
        number = next(self._numbers)
        ancestors = (*outer.ancestors[: _MAX_ANCESTORS - 1], number)
        box = _Box(ancestors, Role.TEXT, 0, outer.list_depth, outer.list_group, number, outer.region, outer.centred)
        box.first_line = len(self._lines)
        box.preformatted = outer.preformatted
        if tag in _HEADING_LEVELS:
            box.role, box.level = Role.HEADING, _HEADING_LEVELS[tag]
        elif tag in _LIST_TAGS or tag == "dl":
            box.list_depth = outer.list_depth if tag == "dl" else outer.list_depth + 1
            box.list_group = outer.list_group if outer.list_depth else number
        elif tag == "li":
            box.role, box.level = Role.ITEM, max(outer.list_depth, 1)
            box.group = outer.group if outer.list_group is None else outer.list_group
        elif tag in ("dt", "dd"):
            box.group, box.is_term = outer.group, tag == "dt"
        elif outer.role is not Role.TEXT and tag != "table":
            box.role, box.level, box.group, box.first_line = outer.role, outer.level, outer.group, outer.first_line
        if flags:
            box.centred |= StyleFlag.CENTRED in flags
            box.preformatted |= StyleFlag.PREFORMATTED in flags
            if outer.region is not Region.FOOTER or StyleFlag.MAIN in flags:
                box.region = next((region for flag, region in _REGIONS.items() if flag in flags), box.region)
        return box

    def _break_line(self, within: _OpenElement) -> None:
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
        line = DraftLine(content, box.role, box.group, box.level, box.region, box.centred, continues, box.ancestors)
        line.has_fixed_role = box.is_term
        self._lines.append(line)

    def _add_preformatted(self, content: StyledText, box: _Box) -> None:
        for line in parse_plain_text(content, self._numbers, quoted=self._quoted):
            line.region, line.ancestors = box.region, box.ancestors
            if box.role is not Role.TEXT:
                line.role, line.level, line.group = box.role, box.level, box.group
                line.bullet = line.bullet if box.role is Role.ITEM else ""
            self._lines.append(line)


def asks_for_javascript(noscript: Element) -> bool:
    """Return whether a `noscript` element asks the visitor to enable JavaScript."""
    return "javascript" in text_of(noscript).lower()


def _is_picture(element: Element, tag: str) -> bool:
    """Return whether the element is an image, or an empty element that an icon font fills."""
    return tag in _PICTURE_TAGS and not element.text and not len(element)


def _text_style(element: Element, tag: str, flags: StyleFlags, outer: TextStyle) -> TextStyle:
    """Return the text style inside an element."""
    if tag != "a" and flags.isdisjoint(_TEXT_STYLE_FLAGS):
        return outer
    target = "".join(element.get("href", "").split("\n")).strip() if tag == "a" else ""
    return TextStyle(
        bold=StyleFlag.BOLD in flags or (outer.bold and StyleFlag.REGULAR not in flags),
        large=outer.large or StyleFlag.LARGE in flags,
        struck=outer.struck or StyleFlag.STRUCK in flags,
        link=target if target and not target.lower().startswith(("javascript:", "data:")) else outer.link,
        quoted=outer.quoted,
    )
