"""The landmarks of a page that many signals ask about: its title, headings, opening, body and menus."""

from collections import Counter
from collections.abc import Iterator
from itertools import accumulate, compress

from ontoextract.common.text import Span
from ontoextract.page.model import Block, Page, Region, Role

_OPENING_LENGTH = 700
INVISIBLE_ROLES = (Role.HEADER, Role.MARKUP)
_MAX_MAIN_HEADINGS = 3
_MAX_BANNER_LENGTH = 200


def _is_body(block: Block) -> bool:
    return block.region == Region.MAIN and block.role != Role.TITLE and block.role not in INVISIBLE_ROLES


class Landmarks:
    """The spans that the page-wide scopes stand for."""

    def __init__(self, page: Page) -> None:
        in_body = list(map(_is_body, page.blocks))
        body = list(compress(page.blocks, in_body))
        self.block_names = {block.name for block in page.blocks}
        self.titles = tuple(block for block in page.blocks if block.role == Role.TITLE)
        self.headings = tuple(block for block in body if block.role == Role.HEADING)
        self.main_headings = self.headings[:_MAX_MAIN_HEADINGS]
        self.lead_headings = _lead_headings(page, body)
        self.dominant_headings = _dominant_headings(page, body)
        self.body = _join_lines(body)
        self.menus = _join_lines([block for block in page.blocks if block.region == Region.NAVIGATION])
        lengths = (block.end - block.start if is_in else 0 for block, is_in in zip(page.blocks, in_body, strict=True))
        self.body_before = list(accumulate(lengths, initial=0))
        """For each block, how many characters of the body come before it; the last is the body's length."""
        self.opening = _join_lines(
            [
                Span(block.start, min(block.end, block.start + _OPENING_LENGTH - before))
                for block, before in zip(page.blocks, self.body_before, strict=False)
                if before < _OPENING_LENGTH and _is_body(block)
            ]
        )


def headings_over(page: Page, block: Block) -> Iterator[Block]:
    """Yield the headings above a block, nearest first."""
    while block.heading is not None:
        block = page.blocks[block.heading]
        yield block


def _lead_headings(page: Page, body: list[Block]) -> list[Block]:
    """Return the headings above the first text that is longer than a banner."""
    text = [block for block in body if block.role != Role.HEADING]
    lengths = accumulate(block.end - block.start for block in text)
    first = next((block for block, length in zip(text, lengths, strict=True) if length > _MAX_BANNER_LENGTH), None)
    return list(headings_over(page, first or text[-1])) if text else []


def _dominant_headings(page: Page, body: list[Block]) -> list[Block]:
    """Return the headings that have more than half of the body under them."""
    lengths: Counter[int] = Counter()
    for block in body:
        for heading in headings_over(page, block):
            lengths[heading.start] += block.end - block.start
    whole = sum(block.end - block.start for block in body)
    return [page.block_at(start) for start, length in lengths.items() if length > whole / 2]


def _join_lines(spans: list[Span] | list[Block]) -> tuple[Span, ...]:
    """Join the spans that are on consecutive lines."""
    joined: list[Span] = []
    for span in spans:
        is_next_line = joined and joined[-1].end + 1 == span.start
        joined.append(Span(joined.pop().start if is_next_line else span.start, span.end))
    return tuple(joined)
