"""The ways in which a list is laid out: bullets, table cells, bare lines, groups of those, and cards."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from ontoextract.page.model import Block, Role
from ontoextract.recognizers.lists.items import LONG_ITEM, has_words
from ontoextract.recognizers.lists.wording import Wording, length, split
from ontoextract.text import Span

LONGEST_CAPTION = 90
_LONGEST_GROUP_CAPTION = 130
_LONGEST_FIRST_LINE = 170
_MOST_LINES = 400
_MOST_DESCRIPTIONS = 3
_TYPED_HEADING = 7
_COLUMN_BREAK = re.compile(r"\t|\s[•·▪●◦]\s")
_SENTENCE_BREAK = re.compile(r"[a-zà-ÿ]{3}[.!]\s+[A-ZÀ-Þ]")


@dataclass(frozen=True)
class Run:
    layout: str
    items: list[Span]
    end: int
    """The index of the line after it."""
    is_grouped: bool = False


class Layouts:
    def __init__(self, wording: Wording) -> None:
        self._wording = wording
        self._page = wording.page
        self._blocks = wording.page.blocks

    def read(self, lead: int, first: int) -> Run | None:
        """The list that starts on the line `first`, for the lead-in on the line `lead`."""
        lead_in = self._blocks[lead]
        first = self._next_with_words(first)
        if first == len(self._blocks):
            return None
        block = self._blocks[first]
        is_sibling = lead_in.role == block.role == Role.ITEM and block.level <= lead_in.level
        if is_sibling and block.group == lead_in.group and not self._page[lead_in].endswith(":"):
            return None
        if block.role == Role.ITEM:
            return self._bullets(first, lead_in.level + 1 if lead_in.role == Role.ITEM and not is_sibling else 0)
        return self._cells(first) or self._groups(lead_in, first) or self._bare_lines(first, least=3)

    def _next_with_words(self, index: int) -> int:
        return next((at for at, _ in self._lines(index)), len(self._blocks))

    def _lines(self, first: int) -> Iterator[tuple[int, Block]]:
        for index in range(first, min(first + _MOST_LINES, len(self._blocks))):
            block = self._blocks[index]
            if block.role == Role.MARKUP or block.region != self._blocks[first - 1].region:
                return
            if has_words(self._page[block]):
                yield index, block

    def _bullets(self, first: int, least_level: int = 0) -> Run | None:
        """An item that has others below it only groups them."""
        entries: list[tuple[Block, Span]] = []
        end = first
        for index, block in self._lines(first):
            if entries and block.continues and self._belongs_to(entries[-1][0], index):
                head, span = entries[-1]
                if self._runs_on(span, block):
                    entries[-1] = head, Span(span.start, block.end)
            elif block.role == Role.ITEM and block.level >= least_level and not self._opens_section(index):
                entries.append((block, block))
            else:
                break
            end = index + 1
        leaves = [span for (head, span), (after, _) in pairwise([*entries, *entries[-1:]]) if after.level <= head.level]
        items = [item for span in leaves if not self._page[span].endswith(":") for item in self._columns(span)]
        return Run("bullets", items, end) if items else None

    def _belongs_to(self, item: Block, index: int) -> bool:
        """In typed text, a line without a bullet is part of the list where the list goes on after it."""
        block = self._blocks[index]
        if block.role == Role.ITEM:
            return True
        goes_on = any(after.role == Role.ITEM for after in self._blocks[index + 1 : index + 3])
        return block.role == Role.TEXT and (goes_on or self._runs_on(item, block))

    def _runs_on(self, span: Span, block: Block) -> bool:
        """A line that was broken, unlike a title with its description below."""
        text = self._page.text
        last_word = Span(text.rfind(" ", span.start, span.end) + 1, span.end)
        is_unfinished = text[span.end - 1] in ",-/&(" or self._wording.at_start("conjunction", last_word)
        return span.end + 1 == block.start and bool(
            is_unfinished or text[block.start].islower() or text[block.start] == "("
        )

    def _opens_section(self, index: int) -> bool:
        """Numbered or bulleted headings look like items."""
        block = self._blocks[index]
        section = self._wording.at_start("section", block)
        return section is not None and section.end >= block.end - 1

    def _columns(self, span: Span) -> list[Span]:
        return split(_COLUMN_BREAK, self._page.text, span)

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
        if rows and all(len(row) == 2 for row in rows) and sum(length(b) - 2 * length(a) for a, b in rows) > 0:
            rows = [row[:1] for row in rows]
        return Run("cells", [cell for row in rows for cell in row], end) if rows else None

    def _bare_lines(self, first: int, least: int) -> Run | None:
        items: list[Span] = []
        end, model = first, self._blocks[first]
        for index, block in self._lines(first):
            if items and block.continues and self._page[model][0].isupper() and self._runs_on(items[-1], block):
                items[-1] = Span(items[-1].start, block.end)
            elif self._is_bare_item(block, model, items) and not self._leaves_paragraph(first, index):
                items += self._columns(block)
            else:
                break
            end = index + 1
        return Run("bareLines", items, end) if len(items) >= least else None

    def _leaves_paragraph(self, first: int, index: int) -> bool:
        """A list that is one paragraph ends with it, unless another column follows."""
        block = self._blocks[index]
        is_alone = not any(after.continues for after in self._blocks[index + 1 : index + 2])
        was_paragraph = index > first + 1 and all(self._blocks[index - back].continues for back in (1, 2))
        return was_paragraph and not block.continues and (is_alone or not block.ancestors)

    def _is_bare_item(self, block: Block, model: Block, items: list[Span]) -> bool:
        text = self._page[block]
        is_typed_acronym = block.role == Role.HEADING and block.continues and bool(items)
        if not is_typed_acronym and (block.role != Role.TEXT or _style(block) != _style(model)):
            return False
        if text.endswith(":") or self._wording.at_start("section", block) and length(block) < 30:
            return False
        if text.endswith((";", ",")):
            return True
        is_sentence = text.endswith(".") and self._wording.within("foreign", block)
        longest = LONG_ITEM if items else _LONGEST_FIRST_LINE
        return (
            length(block) <= longest
            and not is_sentence
            and not _SENTENCE_BREAK.search(text)
            and not self._wording.within("clause", block)
        )

    def _groups(self, lead_in: Block, first: int) -> Run | None:
        """Captions of one style, each over a list; or else over a description, which makes them cards."""
        model = self._blocks[first]
        if lead_in.role == model.role == Role.HEADING and model.level <= lead_in.level < _TYPED_HEADING:
            if model.level < lead_in.level or not self._page[lead_in].endswith(":"):
                return None
        groups: list[tuple[Block, Run | None]] = []
        index = first
        while index < min(len(self._blocks), first + _MOST_LINES) and self._is_caption(self._blocks[index], model):
            members, after = self._members(index, model)
            groups.append((self._blocks[index], members))
            index = self._next_with_words(after)
        lists = [members for _, members in groups if members]
        if lists and 2 * len(lists) >= len(groups):
            return Run(lists[0].layout, [item for run in lists for item in run.items], index, is_grouped=True)
        is_set_off = model.role == Role.HEADING or model.emphasised or index - first >= 2 * len(groups)
        return Run("cards", [caption for caption, _ in groups], index) if len(groups) > 2 and is_set_off else None

    def _is_caption(self, block: Block, model: Block) -> bool:
        text = self._page[block]
        if block.role not in (Role.HEADING, Role.TEXT) or length(block) > _LONGEST_GROUP_CAPTION:
            return False
        is_typed = not block.ancestors
        is_alike = text.isupper() == self._page[model].isupper() if is_typed else _style(block) == _style(model)
        is_other = self._wording.within("section", block) or self._wording.within("clause", block)
        return is_alike and not is_other and not text.endswith(".")

    def _members(self, caption: int, model: Block) -> tuple[Run | None, int]:
        """The list under a caption, perhaps after a description, and the index of the line after all that."""
        end = caption + 1
        for count, (index, block) in enumerate(self._lines(caption + 1)):
            is_plain = block.role == Role.TEXT and _style(block) != _style(model)
            run = self._bullets(index) if block.role == Role.ITEM else self._cells(index)
            if run := run or (self._bare_lines(index, least=2) if is_plain and not count else None):
                return run, run.end
            is_description = is_plain or (block.role == Role.TEXT and not self._is_caption(block, model))
            if count == _MOST_DESCRIPTIONS or not is_description:
                break
            end = index + 1
        return None, end


def _style(block: Block) -> tuple[object, ...]:
    return block.role, block.level, block.emphasised, len(block.ancestors)
