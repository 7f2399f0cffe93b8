"""Divide a digest or a newsletter into the texts that it bundles, so that each is read as a page of its own."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from ontoextract.common.text import Span, letters
from ontoextract.extraction.workspace import Workspace
from ontoextract.page.excerpts import Excerpt
from ontoextract.page.model import Block, Role
from ontoextract.rdf.namespaces import WORDS

_MAX_OPENER_LENGTH = 200


def bundled_texts(workspace: Workspace) -> Iterator[Excerpt]:
    """Yield the messages of a digest, or else the sections of a mail whose subject calls it a newsletter."""
    page = workspace.page
    starts = [message.start for message in page.messages] or _section_starts(workspace)
    if len(starts) < 2:
        return
    days = {message.start: message.written for message in page.messages}
    last = next(block for block in reversed(page.blocks) if block.role is not Role.MARKUP)
    for start, following in pairwise([*starts, last.end + 1]):
        excerpt = Excerpt(page, [Span(start, following - 1)])
        first, *rest = excerpt.page.blocks
        blocks = (first if page.messages else replace(first, role=Role.TITLE), *rest)  # It serves as the subject.
        excerpt.page = replace(excerpt.page, blocks=blocks, written=days.get(start) or page.written)
        yield excerpt


def _section_starts(workspace: Workspace) -> list[int]:
    """Return where a heading or a paragraph opens with an entry's mark that the section above it does not have."""
    page = workspace.page
    subject = page.blocks[0]
    if not page.is_mail or subject.role is not Role.TITLE or not workspace.within(WORDS.newsletter, subject):
        return []
    finders = [finder for wrapper in workspace.domain.extraction.wrappers for finder in wrapper.entry_marks]
    if max((len({mark.start for mark in workspace.within(finder, subject)}) for finder in finders), default=0) == 1:
        return []  # The subject names one thing, so all the news is about that.
    starts: list[int] = []
    current: set[str] = set()
    for block in page.blocks:
        marks = {letters(page[mark]) for finder in finders for mark in workspace.within(finder, block)}
        if marks and _may_open_section(block):
            above = page.block_at(block.start - 1)
            is_subtitle = above.start in starts and above.role is not Role.ITEM
            if not is_subtitle and not any(mark in known or known in mark for mark in marks for known in current):
                starts.append(block.start)
                current = set()
            current |= marks
    return starts


def _may_open_section(block: Block) -> bool:
    is_in_body = block.role in (Role.HEADING, Role.TEXT, Role.ITEM)
    return is_in_body and not block.continues and block.end - block.start <= _MAX_OPENER_LENGTH
