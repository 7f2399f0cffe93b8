"""The page model: one text, divided into blocks that record their layout."""

from bisect import bisect_right
from dataclasses import dataclass, field
from datetime import date
from enum import StrEnum
from functools import cached_property

from ontoextract.common.sentences import Abbreviations, sentence_end
from ontoextract.common.text import Span, fold
from ontoextract.sources.document import StyleSheet

# A label and its value must stay in one sentence, so a doubtful end is not taken.
_SENTENCE_END = sentence_end(abbreviations=Abbreviations.SHORT_CAPITALISED, min_after_exclamation=40, enclosed=".")


IMPLICIT_HEADING_LEVEL = 7
"""The level of a heading that only the layout shows. It ranks below `h1` to `h6`."""


class Role(StrEnum):
    """The function of a block in its page."""

    TITLE = "title"
    """The HTML title, or a mail's subject."""
    HEADING = "heading"
    """A heading element, or a short line that looks like one (bold, underlined, capitals)."""
    TEXT = "text"
    ITEM = "item"
    """A list item, marked up or typed with a bullet. The bullet is not in the text."""
    ROW = "row"
    """A row of a data table, with tabs between its cells."""
    HEADER = "header"
    """A mail header other than the subject, without its name."""
    MARKUP = "markup"
    """One value of embedded JSON-LD, microdata, RDFa or a `meta` element. These follow the visible text."""


class Region(StrEnum):
    """The part of the page that a block lies in."""

    MAIN = "main"
    NAVIGATION = "navigation"
    FOOTER = "footer"


@dataclass(unsafe_hash=True, slots=True)
class Cell(Span):
    """One cell of a table row."""

    column: int
    header: Span | None
    """The cell that heads its column, where the table has a header row."""


@dataclass(unsafe_hash=True, slots=True)
class Block(Span):
    """One line of the text. Hard-wrapped lines are joined; a `br` starts a new block."""

    role: Role
    group: int
    """Shared by the lines of one paragraph, the items of one list with its sublists, or the rows of one table."""
    level: int = 0
    """A heading's level (1 to 6, or `IMPLICIT_HEADING_LEVEL`), or a list item's depth, counted from 1."""
    heading: int | None = None
    """The index of its section's heading. For a heading, that of the nearest earlier one that outranks it."""
    region: Region = Region.MAIN
    emphasised: bool = False
    """Whether all of it is bold, large or centred."""
    continues: bool = False
    """Whether it is a further line of the same item, heading or paragraph as the previous block."""
    ancestors: tuple[int, ...] = ()
    """An id for each enclosing block element, outermost first."""
    cells: tuple[Cell, ...] = ()
    name: str = ""
    """A header's name in lower case, or the path of a markup value, such as `Product.brand.name`."""
    quoted: bool = False
    """Whether a mail marks it as a quotation, by `>` or `blockquote`."""
    heads_post: bool = False
    """Whether it is the heading of the one post that the page shows, as on a blog."""


@dataclass(unsafe_hash=True, slots=True)
class Link(Span):
    """The text of a hyperlink, or a URL written out in the text."""

    target: str
    """Absolute where the page's address is known; otherwise as written."""


@dataclass(frozen=True)
class MessageStart:
    """Where one message of a digest starts, and the day on which it was sent."""

    start: int
    written: date | None


@dataclass(frozen=True)
class ScriptSlot:
    """An element that is left empty for a script to fill."""

    name: str
    """The words of its tag, its id and the file that it includes, in lower case."""
    headings: tuple[str, ...]
    """Those of the sections that it lies in."""
    is_menu: bool


@dataclass(frozen=True)
class Page:
    """The visible text of a document with its layout. All spans are offsets into `text`."""

    text: str
    """The blocks, joined by line feeds. In NFC, with single plain spaces; a tab separates columns."""
    blocks: tuple[Block, ...]
    links: tuple[Link, ...] = ()
    struck: tuple[Span, ...] = ()
    bold: tuple[Span, ...] = ()
    url: str | None = None
    """The URL that it was fetched from, or else its canonical link."""
    language: str | None = None
    """The ISO 639-1 code that it declares."""
    written: date | None = None
    """The day on which a mail was sent."""
    is_mail: bool = False
    """Whether it is a mail, or a mailing list's archive page of one."""
    needs_script: bool = False
    """Whether it is empty without JavaScript."""
    script_slots: tuple[ScriptSlot, ...] = ()
    is_rendered: bool = False
    """Whether its scripts have run."""
    html: str = field(default="", compare=False, repr=False)
    """The decoded source of an HTML page, for selectors."""
    style_sheets: tuple[StyleSheet, ...] = field(default=(), compare=False, repr=False)
    hints: tuple[tuple[str, str], ...] = ()
    """Named values that came with the document, such as those from the crawl agent that found it."""
    faults: tuple[str, ...] = ()
    """A message for each part that could not be read, such as a broken JSON-LD block."""
    messages: tuple[MessageStart, ...] = ()
    """Those that it bundles, if it is a digest."""
    _indexes: list[int] = field(default_factory=list, init=False, compare=False, repr=False)
    """For each offset, the index of its block."""

    def __post_init__(self) -> None:
        ends = [*(block.start for block in self.blocks[1:]), len(self.text) + 1]
        for index, end in enumerate(ends):
            self._indexes.extend([index] * (end - len(self._indexes)))

    @cached_property
    def folded(self) -> str:
        """The text in lower case and without accents, with the same offsets."""
        return fold(self.text)

    @cached_property
    def words_as_written(self) -> frozenset[str]:
        """What stands between white space in the text."""
        return frozenset(self.text.split())

    @cached_property
    def post_heading(self) -> Block | None:
        return next((block for block in self.blocks if block.heads_post), None)

    def index_at(self, offset: int) -> int:
        """Return the index of the block that contains the offset."""
        try:
            return self._indexes[offset] if offset > 0 else 0
        except IndexError:
            return max(len(self.blocks) - 1, 0)

    def block_at(self, offset: int) -> Block:
        try:
            return self.blocks[self._indexes[offset] if offset > 0 else 0]
        except IndexError:
            return self.blocks[-1]

    def blocks_in(self, span: Span) -> tuple[Block, ...]:
        """Return the blocks that the span overlaps."""
        return self.blocks[self.index_at(span.start) : self.index_at(span.end - 1) + 1]

    def closeness(self, index: int, other: int) -> int:
        """Return how many elements enclose both blocks, or -1 if `other` is out of range.

        In plain text, the result is 1 within a paragraph and 0 otherwise.
        """
        if not 0 <= other < len(self.blocks):
            return -1
        block, neighbour = self.blocks[index], self.blocks[other]
        shared = sum(own == neighbours for own, neighbours in zip(block.ancestors, neighbour.ancestors, strict=False))
        return shared if block.ancestors else int(block.group == neighbour.group)

    def __getitem__(self, span: Span) -> str:
        return self.text[span.start : span.end]


class Sentences:
    """The sentence boundaries of a page, computed for each block on first use."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._by_block: dict[int, tuple[list[int], list[Span]]] = {}

    def around(self, span: Span) -> Span:
        """Return the span widened to whole sentences."""
        first = self._at(span.start)
        return first if span.end <= first.end else Span(first.start, self._at(max(span.start, span.end - 1)).end)

    def _at(self, offset: int) -> Span:
        index = self._page.index_at(offset)
        starts, sentences = self._by_block.get(index) or self._divide(index)
        return sentences[(bisect_right(starts, offset) or 1) - 1]

    def _divide(self, index: int) -> tuple[list[int], list[Span]]:
        block = self._page.blocks[index]
        later = [end.end() for end in _SENTENCE_END.finditer(self._page.text, block.start, block.end)]
        starts, ends = [block.start, *later], [*(start - 1 for start in later), block.end]
        self._by_block[index] = starts, list(map(Span, starts, ends))
        return self._by_block[index]
