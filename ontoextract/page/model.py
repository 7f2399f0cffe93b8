"""The page model: one text, cut into blocks that remember their layout."""

from bisect import bisect_right
from dataclasses import dataclass, field
from datetime import date
from enum import StrEnum
from functools import cached_property

from ontoextract.common.sentences import Abbreviations, sentence_end
from ontoextract.common.text import Span, fold

# A label and its value must stay in one sentence, so a doubtful end is not taken.
_SENTENCE_END = sentence_end(abbreviations=Abbreviations.SHORT_CAPITALISED, min_after_exclamation=40, enclosed=".")


class Role(StrEnum):
    TITLE = "title"
    """The HTML title, or a mail's subject."""
    HEADING = "heading"
    """Marked as one, or a short line that the layout sets off as one (bold, underlined, capitals)."""
    TEXT = "text"
    ITEM = "item"
    """An item of a list, real or made with typed bullets. The bullet is not in the text."""
    ROW = "row"
    """A row of a data table, its cells parted by tabs."""
    HEADER = "header"
    """A mail header other than the subject, without its name."""
    MARKUP = "markup"
    """One value of embedded JSON-LD, microdata, RDFa or a `meta` element. These follow the visible text."""


class Region(StrEnum):
    MAIN = "main"
    NAVIGATION = "navigation"
    FOOTER = "footer"


@dataclass(unsafe_hash=True, slots=True)
class Cell(Span):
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
    """A heading's rank (1 to 6 where marked, 7 where only the layout says so), or an item's depth from 1."""
    heading: int | None = None
    """The index of the heading that it stands under. A heading's is the nearest earlier one of a higher rank."""
    region: Region = Region.MAIN
    emphasised: bool = False
    """All of it is bold, large or centred."""
    continues: bool = False
    """A further line of the same item, heading or paragraph as the block before."""
    ancestors: tuple[int, ...] = ()
    """A number for each enclosing element, outermost first: blocks that share more of them lie closer."""
    cells: tuple[Cell, ...] = ()
    name: str = ""
    """A header's name in lower case, or the path of a markup value, such as `Product.brand.name`."""


@dataclass(unsafe_hash=True, slots=True)
class Link(Span):
    target: str
    """Absolute where the page's address is known; otherwise as written."""


@dataclass(frozen=True)
class Page:
    text: str
    """The blocks, parted by line feeds. In NFC, with single plain spaces; a tab marks a gap between columns."""
    blocks: tuple[Block, ...]
    links: tuple[Link, ...] = ()
    struck: tuple[Span, ...] = ()
    bold: tuple[Span, ...] = ()
    url: str | None = None
    """Where it was fetched, or else its canonical link."""
    language: str | None = None
    """The ISO 639-1 code that it declares."""
    written: date | None = None
    """The day on which a mail was sent."""
    is_mail: bool = False
    """A mail, or a mailing list's archive page of one."""
    needs_script: bool = False
    """It is empty without JavaScript."""
    html: str = field(default="", compare=False, repr=False)
    """The decoded source of an HTML page, for selectors."""
    hints: tuple[tuple[str, str], ...] = ()
    """The document's."""
    faults: tuple[str, ...] = ()
    """Parts that could not be read, such as a broken JSON-LD block."""

    @cached_property
    def folded(self) -> str:
        return fold(self.text)

    @cached_property
    def _starts(self) -> list[int]:
        return [block.start for block in self.blocks]

    def index_at(self, offset: int) -> int:
        """The index of the block that holds this offset."""
        return (bisect_right(self._starts, offset) or 1) - 1

    def block_at(self, offset: int) -> Block:
        return self.blocks[(bisect_right(self._starts, offset) or 1) - 1]

    def blocks_in(self, span: Span) -> tuple[Block, ...]:
        """Those that the span touches."""
        return self.blocks[self.index_at(span.start) : self.index_at(span.end - 1) + 1]

    def closeness(self, index: int, other: int) -> int:
        """How many elements enclose both blocks; in plain text, 1 within a paragraph. -1 where there is no other."""
        if not 0 <= other < len(self.blocks):
            return -1
        block, neighbour = self.blocks[index], self.blocks[other]
        shared = sum(mine == theirs for mine, theirs in zip(block.ancestors, neighbour.ancestors, strict=False))
        return shared if block.ancestors else int(block.group == neighbour.group)

    def __getitem__(self, span: Span) -> str:
        return self.text[span.start : span.end]


class Sentences:
    """A page's sentences, found block by block as they are asked for."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._starts: dict[int, list[int]] = {}

    def around(self, span: Span) -> Span:
        """From the start of the sentence in which the span starts to the end of the one in which it ends."""
        first, last = self._page.index_at(span.start), self._page.index_at(max(span.start, span.end - 1))
        starts, later = self._starts_in(first), self._starts_in(last)
        following = bisect_right(later, max(span.start, span.end - 1))
        end = later[following] - 1 if following < len(later) else self._page.blocks[last].end
        return Span(starts[max(bisect_right(starts, span.start) - 1, 0)], end)

    def _starts_in(self, index: int) -> list[int]:
        if index not in self._starts:
            block, text = self._page.blocks[index], self._page.text
            ends = _SENTENCE_END.finditer(text, block.start, block.end)
            self._starts[index] = [block.start, *(end.end() for end in ends)]
        return self._starts[index]
