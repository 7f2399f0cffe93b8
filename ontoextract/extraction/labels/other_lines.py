"""Labels above or below data that stand on lines of their own. Lines are known by their blocks' indexes."""

from collections.abc import Container, Iterator

from ontoextract.extraction.labels.label import Cues
from ontoextract.page.model import Page, Role

LONGEST_LABEL_LINE = 160
MOST_LINES_BETWEEN_ENTRIES = 3
MOST_LINES_PER_LABEL = 3
_MOST_LINES_OF_CARD = 2
_UP, _DOWN = -1, 1


class OtherLines:
    def __init__(self, page: Page, cues: Cues, lines_with_data: Container[int]) -> None:
        self._page = page
        self._cues = cues
        self._lines_with_data = lines_with_data

    def pair(self, bare: list[int]) -> Iterator[tuple[int, int]]:
        """Each bare line with the line that labels it, or with the entry above whose label it shares."""
        for run in _runs(bare):
            votes = sum(self._promise(stack[0], _UP) - self._promise(stack[-1], _DOWN) for stack in run)
            for stack in run:
                column = range(stack.start - len(stack), stack.start)
                if len(stack) > 1 and all(map(self._is_cued, column)):
                    yield from zip(stack, column, strict=True)
                elif (label := self._label_of(stack, votes, is_alone=len(run) == 1)) is not None:
                    yield from ((line, label) for line in stack)

    def _label_of(self, stack: range, votes: float, is_alone: bool) -> int | None:
        """The markup may tie a stack to one neighbour. Otherwise the whole run is read one way, by its votes."""
        first, last = stack[0], stack[-1]
        if self._continues_entry(first):
            return first - 1
        if len(stack) > MOST_LINES_PER_LABEL:
            return None
        lean = self._page.closeness(first, first - 1) - self._page.closeness(last, last + 1)
        above, below = self._neighbour(first, _UP), self._neighbour(last, _DOWN)
        near, far = (above, below) if (lean or votes) >= 0 else (below, above)
        return far if near is None and is_alone and not lean else near

    def _could_label(self, line: int) -> bool:
        if not 0 <= line < len(self._page.blocks) or line in self._lines_with_data:
            return False
        return self._page.blocks[line].role not in (Role.TITLE, Role.HEADER, Role.MARKUP)

    def _is_short(self, line: int) -> bool:
        return self._page.blocks[line].end - self._page.blocks[line].start <= LONGEST_LABEL_LINE

    def _is_cued(self, line: int) -> bool:
        return self._could_label(line) and self._is_short(line) and self._cues.occur_in(self._page.blocks[line])

    def _continues_entry(self, line: int) -> bool:
        """A second datum for the labelled line above, such as its revision."""
        if line - 1 not in self._lines_with_data or self._is_cued(line + 1):
            return False
        above, own = self._page.blocks[line - 1], self._page.blocks[line]
        return own.group == above.group and (own.continues or own.role == above.role == Role.ROW)

    def _neighbour(self, line: int, step: int) -> int | None:
        """The label line on one side. In a card, the title counts rather than the description."""
        nearest, further = line + step, line + _MOST_LINES_OF_CARD * step
        if not self._could_label(nearest):
            return None
        options, closeness = [nearest], self._page.closeness(line, nearest)
        is_card = closeness > self._page.closeness(line, line - step)
        if is_card and self._could_label(further) and self._page.closeness(line, further) >= closeness:
            is_title = step == _UP and self._page.blocks[further].role == Role.HEADING
            options.insert(0 if is_title else 1, further)
        return next(filter(self._is_cued, options), next(filter(self._is_short, options), None))

    def _promise(self, line: int, step: int) -> float:
        """How much the neighbour on one side looks like this line's label."""
        if (neighbour := self._neighbour(line, step)) is None:
            return -1
        block = self._page.blocks[neighbour]
        points_here = -step if self._page[block].endswith(":") else 0
        heads_section = block.role == Role.HEADING and block.level <= 2
        return self._cues.occur_in(block) + points_here - heads_section / 2


def _runs(bare: list[int]) -> Iterator[list[range]]:
    """Stacks of adjacent lines, grouped where few lines part them."""
    run: list[range] = []
    for line in bare:
        if run and line - run[-1].stop > MOST_LINES_BETWEEN_ENTRIES:
            yield run
            run = []
        start = run.pop().start if run and run[-1].stop == line else line
        run.append(range(start, line + 1))
    if run:
        yield run
