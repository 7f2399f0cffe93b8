"""The ways in which a list is laid out: bullets, table cells, bare lines, groups of those, and cards."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from ontoextract.common.sentences import sentence_end
from ontoextract.common.text import Span
from ontoextract.page.model import Block, Role
from ontoextract.recognizers.finders import Finders
from ontoextract.recognizers.lists.list_items import LONG_ITEM, has_words, title_of
from ontoextract.recognizers.span_tools import last_word, length, split_outside_brackets

LONGEST_CAPTION = 90
TYPED_HEADING = 7
_LONGEST_GROUP_CAPTION = 130
_LONGEST_SECTION_NAME = 35
_MOST_LINES = 400
_MOST_READINGS_PER_LINE = 12
_MOST_DESCRIPTIONS = 3
_FEWEST_UNMARKED_ITEMS = 3
_COLUMN_BREAK = re.compile(r"\t(?:o )?|\s[•·▪●◦*]\s")
# An item may be several questions, and may hold abbreviations.
_SENTENCE_END = sentence_end(".!", min_lower_case=3)
_TITLE_WITH_DETAILS = re.compile(r"[^.:]{3,80}(?::| [-–—]) \w")
_STRAY_BULLET = re.compile(r"[^\w\s(\"“'‘«¿¡]+")


@dataclass(frozen=True)
class Run:
    layout: str
    items: list[Span]
    end: int
    """The index of the line after it."""
    is_grouped: bool = False


@dataclass
class _Bullet:
    level: int
    text: Span
    below: list[Span] = field(default_factory=list)
    """Further lines without a bullet of their own."""


class Layouts:
    def __init__(self, finders: Finders) -> None:
        self._finders = finders
        self._page = finders.page
        self._blocks = finders.page.blocks
        # Lists overlap, so a page that is all lead-ins would take quadratic time without a limit.
        self._readings_left = _MOST_READINGS_PER_LINE * (len(self._blocks) + _MOST_LINES)

    def read(self, lead: int, first: int) -> Run | None:
        """The list that starts on the line `first`, for the lead-in on the line `lead`."""
        lead_in = self._blocks[lead]
        first = self._next_with_words(first)
        if first == len(self._blocks):
            return None
        block = self._blocks[first]
        if block.role != Role.ITEM:
            return self._cells(first) or self._groups(lead_in, first) or self._bare_lines(first, _FEWEST_UNMARKED_ITEMS)
        if lead_in.role != Role.ITEM or block.group != lead_in.group:
            run = self._bullets(first)
            return run and self._with_further_groups(run, lead_in)
        if block.level > lead_in.level:
            return self._bullets(first, least_level=block.level)
        return self._bullets(first) if self._page[lead_in].endswith(":") else None

    def _next_with_words(self, index: int) -> int:
        return next((at for at, _ in self._lines(index)), len(self._blocks))

    def _lines(self, first: int) -> Iterator[tuple[int, Block]]:
        for index in range(first, min(first + _MOST_LINES, len(self._blocks))):
            block = self._blocks[index]
            self._readings_left -= 1
            if self._readings_left < 0 or block.role == Role.MARKUP or block.region != self._blocks[first - 1].region:
                return
            if has_words(self._page[block]):
                yield index, block

    def _columns(self, span: Span) -> list[Span]:
        return split_outside_brackets(_COLUMN_BREAK, self._page.text, span)

    def _runs_on(self, span: Span, block: Block) -> bool:
        """A line that was broken, unlike a title with its description below."""
        text = self._page.text
        is_unfinished = text[span.end - 1] in ",-/&(" or self._finders.covers("conjunction", last_word(text, span))
        return span.end + 1 == block.start and (
            is_unfinished or text[block.start].islower() or text[block.start] == "("
        )

    def _names_section(self, block: Block) -> bool:
        return length(block) <= _LONGEST_SECTION_NAME and bool(self._finders.within("section", block))

    # Bullets

    def _bullets(self, first: int, least_level: int = 0) -> Run | None:
        bullets: list[_Bullet] = []
        end = first
        for index, block in self._lines(first):
            if bullets and block.continues and self._belongs_to(bullets[-1], index):
                last = bullets[-1]
                if self._runs_on(last.text, block):
                    last.text = Span(last.text.start, block.end)
                else:
                    last.below.append(block)
            elif block.role == Role.ITEM and block.level >= least_level and not self._finders.covers("section", block):
                bullets.append(_Bullet(block.level, block))
            elif self._describes(bullets, index):
                bullets[-1].below.append(block)
            else:
                break
            end = index + 1
        items = [item for leaf in self._leaves(bullets) for item in self._columns(leaf)]
        return Run("bullets", items, end) if items else None

    def _belongs_to(self, bullet: _Bullet, index: int) -> bool:
        """In typed text, a line without a bullet is part of the list where more such lines or bullets follow."""
        block = self._blocks[index]
        if block.role != Role.TEXT or self._runs_on(bullet.text, block):
            return block.role != Role.HEADING
        after = [line for line in self._blocks[index + 1 : index + 2] if line.continues or line.role == Role.ITEM]
        is_amid = bool(after and after[0].role == Role.ITEM)
        return not self._names_section(block) and (
            is_amid or (self._is_short_item(block) and bool(after or bullet.below))
        )

    def _describes(self, bullets: list[_Bullet], index: int) -> bool:
        """A paragraph between two bullets, where each bullet has one."""
        block, after = self._blocks[index], self._blocks[index + 1 : index + 2]
        if not bullets or not after or block.role != Role.TEXT or self._page[block].endswith(":"):
            return False
        is_the_rule = not bullets[-1].below and all(bullet.below for bullet in bullets[-2:-1])
        return is_the_rule and after[0].role == Role.ITEM and length(block) > length(bullets[-1].text)

    def _leaves(self, bullets: list[_Bullet]) -> Iterator[Span]:
        """A bullet that has a list below it only groups that."""
        for bullet, after in pairwise([*bullets, *bullets[-1:]]):
            if len(bullet.below) >= _FEWEST_UNMARKED_ITEMS and all(map(self._is_short_item, bullet.below)):
                yield from bullet.below
            elif after.level <= bullet.level and not (self._page[bullet.text].endswith(":") and not bullet.below):
                yield bullet.text

    # Table cells

    def _cells(self, first: int) -> Run | None:
        """Of a row that has a title and its description, the title."""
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
        return Run("cells", [cell for row in rows for cell in row], end) if rows else None

    # Bare lines

    def _bare_lines(self, first: int, fewest: int) -> Run | None:
        lines: list[Span] = []
        end, model = first, self._blocks[first]
        for index, block in self._lines(first):
            if lines and block.continues and self._page[model][0].isupper() and self._runs_on(lines[-1], block):
                lines[-1] = Span(lines[-1].start, block.end)
            elif (
                self._is_alike(block, model) and self._is_bare_item(block) and not self._leaves_paragraph(first, index)
            ):
                lines.append(block)
            else:
                break
            end = index + 1
        items = [item for line in lines for item in self._columns(line)]
        return Run("bareLines", items, end) if len(items) >= fewest else None

    def _is_alike(self, block: Block, model: Block) -> bool:
        """In typed text, an acronym among the lines passes for a heading."""
        if bullet := _STRAY_BULLET.match(self._page[model]):
            return block.role == Role.TEXT and bool(_STRAY_BULLET.match(self._page[block]) or not bullet[0].isascii())
        is_acronym = block.role == Role.HEADING and block.continues and block is not model
        return is_acronym or (block.role == Role.TEXT and (block.emphasised == model.emphasised or not block.ancestors))

    def _is_bare_item(self, block: Block) -> bool:
        text = self._page[block]
        if text.endswith(":") or (self._names_section(block) and self._finders.at_start("section", block)):
            return False
        if text.endswith((";", ",")) or len(_COLUMN_BREAK.findall(text)) > 1:
            return True
        is_titled = _TITLE_WITH_DETAILS.match(text) and not self._finders.within("foreign", block)
        return bool(is_titled) or self._is_short_item(title_of(self._page, block))

    def _is_short_item(self, line: Span) -> bool:
        text = self._page[line]
        if length(line) > LONG_ITEM or _SENTENCE_END.search(text) or self._finders.within("clause", line):
            return False
        return not (text.endswith(".") and self._finders.within("foreign", line))

    def _leaves_paragraph(self, first: int, index: int) -> bool:
        """A list that is one paragraph ends with it, unless another column follows."""
        block = self._blocks[index]
        was_paragraph = index > first + 1 and all(line.continues for line in self._blocks[index - 2 : index])
        is_column = block.ancestors and any(after.continues for after in self._blocks[index + 1 : index + 2])
        return was_paragraph and not block.continues and not is_column

    # Groups and cards

    def _groups(self, lead_in: Block, first: int) -> Run | None:
        """Captions of one style, each over a list; or else over a description, which makes them cards."""
        model = self._blocks[first]
        if self._outranks(model, lead_in):
            return None
        captions: list[Span] = []
        lists: list[Run] = []
        index = first
        while index < min(len(self._blocks), first + _MOST_LINES) and self._is_caption(self._blocks[index], model):
            captions.append(self._blocks[index])
            members, after = self._members(index, model)
            lists += [members] if members else []
            index = self._next_with_words(after)
        if len(captions) == 1 and lead_in.role != Role.HEADING and not self._page[lead_in].endswith(":"):
            return None
        is_grouping = sum(len(run.items) for run in lists) > len(lists) or len(captions) < _FEWEST_UNMARKED_ITEMS
        if lists and is_grouping and 2 * len(lists) >= len(captions):
            return Run(lists[0].layout, [item for run in lists for item in run.items], index, is_grouped=True)
        is_described = all(above.end + 1 < below.start for above, below in pairwise(captions))
        is_set_off = model.role == Role.HEADING or model.emphasised or is_described
        return Run("cards", captions, index) if is_set_off and len(captions) >= _FEWEST_UNMARKED_ITEMS else None

    def _with_further_groups(self, run: Run, lead_in: Block) -> Run:
        """The first group may lack a caption, in a section that the cue heads."""
        heading = self._heading_of(lead_in)
        is_cued = (
            heading.role == Role.HEADING and heading.level < TYPED_HEADING and self._finders.within("cue", heading)
        )
        if not is_cued or run.end == len(self._blocks):
            return run
        caption = self._blocks[run.end]
        is_lesser = caption.level > heading.level if caption.role == Role.HEADING else caption.emphasised
        more = (
            self._groups(heading, run.end) if is_lesser and not self._finders.within("foreignLeadIn", caption) else None
        )
        if not more or not more.is_grouped or self._finders.within("foreign", Span(caption.start, more.items[-1].end)):
            return run
        return Run(run.layout, run.items + more.items, more.end, is_grouped=True)

    def _heading_of(self, block: Block) -> Block:
        return block if block.role == Role.HEADING or block.heading is None else self._blocks[block.heading]

    def _outranks(self, block: Block, lead_in: Block) -> bool:
        """Whether the block starts another section than the lead-in's."""
        own = self._heading_of(lead_in)
        if block.role != Role.HEADING or own.role != Role.HEADING or self._page[lead_in].endswith(":"):
            return False
        is_right_below = own.end + 1 == block.start and block.level == own.level
        is_over_list = is_right_below and self._page.block_at(block.end + 1).role == Role.ITEM
        return block.level <= own.level and block.level < TYPED_HEADING and not is_over_list

    def _is_caption(self, block: Block, model: Block) -> bool:
        text = self._page[block]
        if block.role not in (Role.HEADING, Role.TEXT) or length(block) > _LONGEST_GROUP_CAPTION or text.endswith("."):
            return False
        is_alike = _style(block) == _style(model) if block.ancestors else text.isupper() == self._page[model].isupper()
        is_other = self._finders.at_start("section", block) and block.role == Role.HEADING
        return is_alike and not (is_other or self._names_section(block) or self._finders.within("clause", block))

    def _members(self, caption: int, model: Block) -> tuple[Run | None, int]:
        """The list under a caption, perhaps after a description, and the index of the line after all that."""
        end = caption + 1
        for count, (index, block) in enumerate(self._lines(caption + 1)):
            if run := self._list_under(model, index, is_direct=not count):
                return run, run.end
            is_set_otherwise = _style(block) != _style(model)
            is_description = block.role == Role.TEXT and (is_set_otherwise or not self._is_caption(block, model))
            if count == _MOST_DESCRIPTIONS or not is_description:
                break
            end = index + 1
        return None, end

    def _list_under(self, model: Block, index: int, is_direct: bool) -> Run | None:
        block = self._blocks[index]
        if block.role == Role.ITEM:
            return self._bullets(index)
        if block.role == model.role == Role.HEADING and block.level > model.level:
            return self._groups(model, index)
        is_set_otherwise = _style(block) != _style(model) or len(_COLUMN_BREAK.findall(self._page[block])) > 1
        if block.role == Role.TEXT and is_direct and is_set_otherwise:
            return self._bare_lines(index, fewest=2)
        return self._cells(index)


def _style(block: Block) -> tuple[object, ...]:
    return block.role, block.level, block.emphasised, len(block.ancestors)
