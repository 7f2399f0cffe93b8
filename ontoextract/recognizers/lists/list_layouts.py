"""Decide which lines make up a list, in each layout: bullets, table cells, bare lines, captioned groups, cards."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from ontoextract.common.sentences import sentence_end
from ontoextract.common.text import Span
from ontoextract.page.model import IMPLICIT_HEADING_LEVEL, Block, Role
from ontoextract.recognizers.finders import Finders
from ontoextract.recognizers.lists.list_items import LONG_ITEM_CHARACTERS, has_words, title_of
from ontoextract.recognizers.span_tools import last_word, length, split_outside_brackets

MAX_CAPTION_CHARACTERS = 90
_MAX_GROUP_CAPTION_CHARACTERS = 130
_MAX_SECTION_NAME_CHARACTERS = 35
_MAX_LINES = 400
_MAX_VISITS_PER_LINE = 12
_MAX_DESCRIPTIONS = 3
_MIN_UNMARKED_ITEMS = 3
_COLUMN_BREAK = re.compile(r"\t(?:o )?|\s[•·▪●◦*]\s")
# An item may be several questions, and may hold abbreviations.
_SENTENCE_END = sentence_end(".!", min_lower_case=3)
_TITLE_WITH_DETAILS = re.compile(r"[^.:]{3,80}(?::| [-–—]) \w")
_STRAY_BULLET = re.compile(r"[^\w\s(\"“'‘«¿¡]+")


@dataclass(frozen=True)
class ListItems:
    """The items of a list, before they are cleaned."""

    layout: str
    """The name of the trait for its layout."""
    items: list[Span]
    end: int
    """The index of the line after it."""
    is_grouped: bool = False


@dataclass
class _Bullet:
    """One item of a bulleted list."""

    level: int
    text: Span
    below: list[Span] = field(default_factory=list)
    """Further lines without a bullet of their own."""


class ListReader:
    """Reads the lists of one page."""

    def __init__(self, finders: Finders) -> None:
        self._finders = finders
        self._page = finders.page
        self._blocks = finders.page.blocks
        # Lists overlap, so a page that is all lead-ins would take quadratic time without a limit.
        self._visits_left = _MAX_VISITS_PER_LINE * (len(self._blocks) + _MAX_LINES)

    def read(self, lead: int, first: int) -> ListItems | None:
        """Return the list that starts on the line `first`, for the lead-in on the line `lead`."""
        lead_in = self._blocks[lead]
        first = self._next_with_words(first)
        if first == len(self._blocks):
            return None
        block = self._blocks[first]
        if block.role != Role.ITEM:
            return (
                self._read_cells(first)
                or self._read_groups(lead_in, first)
                or self._read_bare_lines(first, _MIN_UNMARKED_ITEMS)
            )
        if lead_in.role != Role.ITEM or block.group != lead_in.group:
            listing = self._read_bullets(first)
            return listing and self._with_further_groups(listing, lead_in)
        if block.level > lead_in.level:
            return self._read_bullets(first, min_level=block.level)
        return self._read_bullets(first) if self._page[lead_in].endswith(":") else None

    def _next_with_words(self, index: int) -> int:
        return next((line_index for line_index, _ in self._lines(index)), len(self._blocks))

    def _lines(self, first: int) -> Iterator[tuple[int, Block]]:
        """Yield the following blocks that have words, with their indexes, until the region or the budget ends."""
        for index in range(first, min(first + _MAX_LINES, len(self._blocks))):
            block = self._blocks[index]
            self._visits_left -= 1
            if self._visits_left < 0 or block.role == Role.MARKUP or block.region != self._blocks[first - 1].region:
                return
            if has_words(self._page[block]):
                yield index, block

    def _columns(self, span: Span) -> list[Span]:
        return split_outside_brackets(_COLUMN_BREAK, self._page.text, span)

    def _is_wrapped(self, span: Span, block: Block) -> bool:
        """Return whether the block continues a broken line, unlike a description below its title."""
        text = self._page.text
        is_unfinished = text[span.end - 1] in ",-/&(" or self._finders.covers("conjunction", last_word(text, span))
        return span.end + 1 == block.start and (
            is_unfinished or text[block.start].islower() or text[block.start] == "("
        )

    def _is_section_name(self, block: Block) -> bool:
        """Return whether the block looks like the name of another section."""
        return length(block) <= _MAX_SECTION_NAME_CHARACTERS and bool(self._finders.within("section", block))

    # Bullets

    def _read_bullets(self, first: int, min_level: int = 0) -> ListItems | None:
        bullets: list[_Bullet] = []
        end = first
        for index, block in self._lines(first):
            if bullets and block.continues and self._belongs_to(bullets[-1], index):
                last = bullets[-1]
                if self._is_wrapped(last.text, block):
                    last.text = Span(last.text.start, block.end)
                else:
                    last.below.append(block)
            elif block.role == Role.ITEM and block.level >= min_level and not self._finders.covers("section", block):
                bullets.append(_Bullet(block.level, block))
            elif self._is_description(bullets, index):
                bullets[-1].below.append(block)
            else:
                break
            end = index + 1
        items = [item for leaf in self._leaf_items(bullets) for item in self._columns(leaf)]
        return ListItems("bullets", items, end) if items else None

    def _belongs_to(self, bullet: _Bullet, index: int) -> bool:
        """Return whether a further line belongs to the bullet.

        In plain text, a line without a bullet is part of the list if more such lines or more bullets follow.
        """
        block = self._blocks[index]
        if block.role != Role.TEXT or self._is_wrapped(bullet.text, block):
            return block.role != Role.HEADING
        after = [line for line in self._blocks[index + 1 : index + 2] if line.continues or line.role == Role.ITEM]
        is_before_bullet = bool(after and after[0].role == Role.ITEM)
        return not self._is_section_name(block) and (
            is_before_bullet or (self._is_short_item(block) and bool(after or bullet.below))
        )

    def _is_description(self, bullets: list[_Bullet], index: int) -> bool:
        """Return whether the line is a paragraph between two bullets, in a list where each has one."""
        block, after = self._blocks[index], self._blocks[index + 1 : index + 2]
        if not bullets or not after or block.role != Role.TEXT or self._page[block].endswith(":"):
            return False
        fits_pattern = not bullets[-1].below and all(bullet.below for bullet in bullets[-2:-1])
        return fits_pattern and after[0].role == Role.ITEM and length(block) > length(bullets[-1].text)

    def _leaf_items(self, bullets: list[_Bullet]) -> Iterator[Span]:
        """Yield the innermost items. A bullet with a list below it is only that list's caption."""
        for bullet, after in pairwise([*bullets, *bullets[-1:]]):
            if len(bullet.below) >= _MIN_UNMARKED_ITEMS and all(map(self._is_short_item, bullet.below)):
                yield from bullet.below
            elif after.level <= bullet.level and not (self._page[bullet.text].endswith(":") and not bullet.below):
                yield bullet.text

    # Table cells

    def _read_cells(self, first: int) -> ListItems | None:
        """Read a table's cells as items. If each row has a title and a description, take only the titles."""
        rows: list[list[Span]] = []
        end = first
        for index, block in self._lines(first):
            if block.role != Role.ROW:
                break
            end = index + 1
            rows.append([cell for cell in self._columns(block) if has_words(self._page[cell])])
        if len(rows) > 1 and self._blocks[first].emphasised and not self._blocks[end - 1].emphasised:
            del rows[0]
        if all(len(row) == 2 for row in rows) and sum(length(right) - 2 * length(left) for left, right in rows) > 0:
            rows = [row[:1] for row in rows]
        return ListItems("cells", [cell for row in rows for cell in row], end) if rows else None

    # Bare lines

    def _read_bare_lines(self, first: int, min_items: int) -> ListItems | None:
        """Read similar lines without bullets as items, if there are enough of them."""
        lines: list[Span] = []
        end, reference = first, self._blocks[first]
        for index, block in self._lines(first):
            if lines and block.continues and self._page[reference][0].isupper() and self._is_wrapped(lines[-1], block):
                lines[-1] = Span(lines[-1].start, block.end)
            elif (
                self._is_alike(block, reference)
                and self._is_bare_item(block)
                and not self._leaves_paragraph(first, index)
            ):
                lines.append(block)
            else:
                break
            end = index + 1
        items = [item for line in lines for item in self._columns(line)]
        return ListItems("bareLines", items, end) if len(items) >= min_items else None

    def _is_alike(self, block: Block, reference: Block) -> bool:
        """Return whether the block is styled like the first line.

        In plain text, a line that is an acronym has been taken for a heading, and still counts.
        """
        if bullet := _STRAY_BULLET.match(self._page[reference]):
            return block.role == Role.TEXT and bool(_STRAY_BULLET.match(self._page[block]) or not bullet[0].isascii())
        is_acronym = block.role == Role.HEADING and block.continues and block is not reference
        return is_acronym or (
            block.role == Role.TEXT and (block.emphasised == reference.emphasised or not block.ancestors)
        )

    def _is_bare_item(self, block: Block) -> bool:
        text = self._page[block]
        if text.endswith(":") or (self._is_section_name(block) and self._finders.at_start("section", block)):
            return False
        if text.endswith((";", ",")) or len(_COLUMN_BREAK.findall(text)) > 1:
            return True
        is_titled = _TITLE_WITH_DETAILS.match(text) and not self._finders.within("foreign", block)
        return bool(is_titled) or self._is_short_item(title_of(self._page, block))

    def _is_short_item(self, line: Span) -> bool:
        text = self._page[line]
        if length(line) > LONG_ITEM_CHARACTERS or _SENTENCE_END.search(text) or self._finders.within("clause", line):
            return False
        return not (text.endswith(".") and self._finders.within("foreign", line))

    def _leaves_paragraph(self, first: int, index: int) -> bool:
        """Return whether the line is outside the paragraph that holds the list, and is no new column."""
        block = self._blocks[index]
        was_paragraph = index > first + 1 and all(line.continues for line in self._blocks[index - 2 : index])
        is_column = block.ancestors and any(after.continues for after in self._blocks[index + 1 : index + 2])
        return was_paragraph and not block.continues and not is_column

    # Groups and cards

    def _read_groups(self, lead_in: Block, first: int) -> ListItems | None:
        """Read captions of one style, each above a list. Captions above descriptions are cards, and are the items."""
        reference = self._blocks[first]
        if self._starts_other_section(reference, lead_in):
            return None
        captions: list[Span] = []
        lists: list[ListItems] = []
        index = first
        while index < min(len(self._blocks), first + _MAX_LINES) and self._is_caption(self._blocks[index], reference):
            captions.append(self._blocks[index])
            members, after = self._read_group_body(index, reference)
            if members:
                lists.append(members)
            index = self._next_with_words(after)
        if len(captions) == 1 and lead_in.role != Role.HEADING and not self._page[lead_in].endswith(":"):
            return None
        is_grouping = sum(len(listing.items) for listing in lists) > len(lists) or len(captions) < _MIN_UNMARKED_ITEMS
        if lists and is_grouping and 2 * len(lists) >= len(captions):
            return ListItems(
                lists[0].layout, [item for listing in lists for item in listing.items], index, is_grouped=True
            )
        is_described = all(above.end + 1 < below.start for above, below in pairwise(captions))
        stands_out = reference.role == Role.HEADING or reference.emphasised or is_described
        return ListItems("cards", captions, index) if stands_out and len(captions) >= _MIN_UNMARKED_ITEMS else None

    def _with_further_groups(self, listing: ListItems, lead_in: Block) -> ListItems:
        """Add the captioned groups that follow a first one without caption, under a cued heading."""
        heading = self._heading_of(lead_in)
        is_cued = (
            heading.role == Role.HEADING
            and heading.level < IMPLICIT_HEADING_LEVEL
            and self._finders.within("cue", heading)
        )
        if not is_cued or listing.end == len(self._blocks):
            return listing
        caption = self._blocks[listing.end]
        is_subordinate = caption.level > heading.level if caption.role == Role.HEADING else caption.emphasised
        if not is_subordinate or self._finders.within("foreignLeadIn", caption):
            return listing
        more = self._read_groups(heading, listing.end)
        if not more or not more.is_grouped or self._finders.within("foreign", Span(caption.start, more.items[-1].end)):
            return listing
        return ListItems(listing.layout, listing.items + more.items, more.end, is_grouped=True)

    def _heading_of(self, block: Block) -> Block:
        return block if block.role == Role.HEADING or block.heading is None else self._blocks[block.heading]

    def _starts_other_section(self, block: Block, lead_in: Block) -> bool:
        """Return whether the block starts a section other than the lead-in's."""
        own = self._heading_of(lead_in)
        if block.role != Role.HEADING or own.role != Role.HEADING or self._page[lead_in].endswith(":"):
            return False
        is_right_below = own.end + 1 == block.start and block.level == own.level
        is_over_list = is_right_below and self._page.block_at(block.end + 1).role == Role.ITEM
        return block.level <= own.level and block.level < IMPLICIT_HEADING_LEVEL and not is_over_list

    def _is_caption(self, block: Block, reference: Block) -> bool:
        text = self._page[block]
        if (
            block.role not in (Role.HEADING, Role.TEXT)
            or length(block) > _MAX_GROUP_CAPTION_CHARACTERS
            or text.endswith(".")
        ):
            return False
        if block.ancestors:
            is_alike = _style(block) == _style(reference)
        else:
            is_alike = text.isupper() == self._page[reference].isupper()
        is_other = self._finders.at_start("section", block) and block.role == Role.HEADING
        return is_alike and not (is_other or self._is_section_name(block) or self._finders.within("clause", block))

    def _read_group_body(self, caption: int, reference: Block) -> tuple[ListItems | None, int]:
        """Return the list under a caption, perhaps after a description, and the index of the next line."""
        end = caption + 1
        for count, (index, block) in enumerate(self._lines(caption + 1)):
            if listing := self._list_under(reference, index, is_direct=not count):
                return listing, listing.end
            has_other_style = _style(block) != _style(reference)
            is_description = block.role == Role.TEXT and (has_other_style or not self._is_caption(block, reference))
            if count == _MAX_DESCRIPTIONS or not is_description:
                break
            end = index + 1
        return None, end

    def _list_under(self, reference: Block, index: int, is_direct: bool) -> ListItems | None:
        block = self._blocks[index]
        if block.role == Role.ITEM:
            return self._read_bullets(index)
        if block.role == reference.role == Role.HEADING and block.level > reference.level:
            return self._read_groups(reference, index)
        has_other_style = _style(block) != _style(reference) or len(_COLUMN_BREAK.findall(self._page[block])) > 1
        if block.role == Role.TEXT and is_direct and has_other_style:
            return self._read_bare_lines(index, min_items=2)
        return self._read_cells(index)


def _style(block: Block) -> tuple[object, ...]:
    return block.role, block.level, block.emphasised, len(block.ancestors)
