"""Split a page that lists many things into its entries: repeated items, rows, cards, sections or paragraphs."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise, takewhile

from ontoextract.common.text import Span, words
from ontoextract.page.model import Block, Page, Region, Role

_BODY_ROLES = (Role.HEADING, Role.TEXT, Role.ITEM, Role.ROW)
_MIN_PARAGRAPH_CHARACTERS = 60
_MAX_LEAD_SHARE = 0.6
"""If more of the marked parts than this start an entry, all of them are taken to."""
_MAX_DEPTH = 200

Part = list[Block]
"""The blocks of one element. In plain text, those of a paragraph; at the deepest level, a single line."""


def find_entries(page: Page, marks: Sequence[Iterable[Span]], openers: Sequence[Span] = ()) -> list[Span]:
    """Return the span of each entry.

    Each item of `marks` has the occurrences of something that an entry has one of, such as a date. Where nothing
    repeats, the whole body is one entry. Each of the `openers` starts a new entry, whatever the layout.
    """
    body = [block for block in page.blocks if block.region == Region.MAIN and block.role in _BODY_ROLES]
    splitter = _EntrySplitter(page, marks)
    entries = splitter.split(body, 0)
    if not entries and splitter.marks_of(body):
        entries = [body]
    cuts = sorted(opener.start for opener in openers)
    return [piece for entry in entries for piece in _split_at(page, entry, cuts)]


def _split_at(page: Page, entry: Part, cuts: list[int]) -> Iterator[Span]:
    """Yield the pieces of the entry between the sorted offsets in `cuts`."""
    start, end = entry[0].start, entry[-1].end
    for first, last in pairwise([start, *cuts[bisect_right(cuts, start) : bisect_right(cuts, end - 1)], end]):
        yield Span(first, first + len(page.text[first:last].rstrip()))


class _EntrySplitter:
    """Searches the tree of a page's blocks for the siblings that repeat the marks."""

    def __init__(self, page: Page, marks: Sequence[Iterable[Span]]) -> None:
        self._page = page
        self._marks: dict[int, dict[int, str]] = defaultdict(dict)
        for kind, spans in enumerate(marks):
            for span in spans:
                self._marks[page.block_at(span.start).start].setdefault(kind, " ".join(words(page[span])))

    def marks_of(self, part: Part) -> dict[int, str]:
        """Return the text of the part's first mark of each kind."""
        return {kind: text for block in reversed(part) for kind, text in self._marks.get(block.start, {}).items()}

    def split(self, blocks: Part, depth: int) -> list[Part]:
        """Return the entries among the blocks, or an empty list if they are at most one entry."""
        if sum(block.start in self._marks for block in blocks) < 2 or depth > _MAX_DEPTH:
            return []
        parts = _group_into_parts(blocks, depth)
        inner = [self.split(part, depth + 1) if len(_path(part[0])) > depth else [] for part in parts]
        nested = [entry for entries in inner for entry in entries]
        marked = [index for index, part in enumerate(parts) if not inner[index] and self.marks_of(part)]
        if not self._repeats([parts[index] for index in marked]):
            shapes = {self._shape(entry) for entry in nested}
            marked = [index for index in marked if self._shape(parts[index]) in shapes]
        own = self._expand_leads(
            parts, self._find_leads(parts, marked), {index for index, found in enumerate(inner) if found}
        )
        return sorted([*nested, *own], key=lambda entry: entry[0].start)

    def _shape(self, part: Part) -> tuple[Role, int, int]:
        block = next(block for block in part if block.start in self._marks)
        return block.role, block.level, len(block.ancestors)

    def _repeats(self, parts: list[Part]) -> bool:
        """Return whether the parts are about several things, unlike a title and a caption that restates it."""
        alike: dict[object, list[tuple[str, bool]]] = defaultdict(list)
        for part in parts:
            shape = self._shape(part) if part[0].ancestors else None
            for kind, text in self.marks_of(part).items():
                alike[kind, shape].append((text, _stands_alone(part)))
        return any(
            len({text for text, _ in found}) > 1 or sum(alone for _, alone in found) > 1 for found in alike.values()
        )

    def _find_leads(self, parts: list[Part], marked: list[int]) -> list[int]:
        """Return the indexes of the marked parts that start an entry rather than continue one."""
        headings = [index for index in marked if _is_heading(parts[index])]
        if len(headings) > 1 and len(headings) * 3 >= len(marked) and parts[headings[0]][0].ancestors:
            return headings
        leads: list[int] = []
        seen: dict[int, str] = {}
        for index in marked:
            marks = self.marks_of(parts[index])
            is_new = any(seen.get(kind, text) != text for kind, text in marks.items())
            if not leads or is_new or (_stands_alone(parts[index]) and not _is_heading(parts[leads[-1]])):
                leads.append(index)
                seen = {}
            seen |= marks
        return leads if len(leads) <= _MAX_LEAD_SHARE * len(marked) else marked

    def _expand_leads(self, parts: list[Part], leads: list[int], taken: set[int]) -> Iterator[Part]:
        """Yield each lead as an entry, together with the parts around it if most leads have such parts."""
        ends = [*leads[1:], len(parts)][: len(leads)]
        tails = [_count_parts_after(parts, lead, end, taken) for lead, end in zip(leads, ends, strict=True)]
        gaps = [end - lead - 1 for lead, end in pairwise(leads)]
        has_tails = sum(map(bool, gaps)) * 2 > len(gaps)
        before = self._count_parts_before(parts, leads, min(gaps)) if has_tails else 0
        for lead, end, tail in zip(leads, ends, tails, strict=True):
            is_whole = parts[lead][0].role in (Role.ITEM, Role.ROW) or (len(parts[lead]) > 1 and not before)
            if not _is_heading(parts[lead]) and (is_whole or not has_tails):
                yield parts[lead]
                continue
            if end < len(parts):
                tail = min(tail, end - lead - 1 - before)
            elif gaps and (before or not _is_heading(parts[lead])):
                tail = min(tail, max(gaps) - before)
            yield [block for part in parts[lead - before : lead + 1 + tail] for block in part]

    def _count_parts_before(self, parts: list[Part], leads: list[int], gap: int) -> int:
        """Return how many parts of an entry precede its lead, as a date above a title does.

        They are the parts that stand between other leads, but not after the last one.
        """

        def signature(start: int, count: int) -> list[tuple[Role, bool]]:
            firsts = (part[0] for part in parts[max(start, 0) : max(start + count, 0)])
            return [(block.role, any(map(str.isdigit, self._page[block]))) for block in firsts]

        between = Counter(tuple(signature(lead - gap, gap)) for lead in leads[1:]).most_common(1)[0][0]
        for before in range(gap + 1):
            if (*signature(leads[-1] + 1, gap - before), *signature(leads[0] - before, before)) == between:
                return before
        return 0


def _count_parts_after(parts: list[Part], lead: int, end: int, taken: set[int]) -> int:
    """Return how many parts follow a lead before another section starts."""
    level = parts[lead][0].level if _is_heading(parts[lead]) else None

    def is_same_section(index: int) -> bool:
        first = parts[index][0]
        return index not in taken and (first.role != Role.HEADING or (level is not None and first.level > level))

    return len(list(takewhile(is_same_section, range(lead + 1, end))))


def _path(block: Block) -> tuple[int, ...]:
    return block.ancestors or (block.group,)


def _group_into_parts(blocks: Part, depth: int) -> list[Part]:
    """Group the blocks by their ancestor at this depth."""
    parts: list[Part] = []
    for step, run in groupby(blocks, key=lambda block: _path(block)[depth : depth + 1]):
        if step:
            parts.append(list(run))
            continue
        for block in run:
            first = parts[-1][0] if parts else block
            is_within_item = first.role == block.role == Role.ITEM and (block.continues or block.level > first.level)
            if parts and is_within_item and not block.ancestors:
                parts[-1].append(block)
            else:
                parts.append([block])
    return parts


def _is_heading(part: Part) -> bool:
    return all(block.role == Role.HEADING for block in part)


def _stands_alone(part: Part) -> bool:
    """Return whether the part is substantial enough to be an entry by itself."""
    first = part[0]
    is_paragraph = not first.ancestors and first.end - first.start >= _MIN_PARAGRAPH_CHARACTERS
    return len(part) > 1 or is_paragraph or (first.role != Role.TEXT and not first.continues)
