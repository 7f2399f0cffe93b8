"""A page's text in the form that may be shown to the public: whole, or as the context of a quote."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from itertools import pairwise
from textwrap import shorten
from typing import NamedTuple

from ontoextract.claims.masking import MASK, mask
from ontoextract.common.text import Span
from ontoextract.page.model import Page, Role

MAX_CONTEXT_CHARACTERS = 140
_HIDDEN_ROLES = (Role.HEADER, Role.MARKUP)
# Control characters, which a masked text cannot otherwise contain. They are part of the store format.
_ADDRESS_START, _ADDRESS_REST = "\x01", "\x02"
_BLANKED_ADDRESS = re.compile(f"[{_ADDRESS_START}{_ADDRESS_REST}]{_ADDRESS_REST}*")
# Cutting the context may split a word, so the word at the cut is dropped.
_FIRST_WORD = re.compile(r"\A\S*\s?")
_LAST_WORD = re.compile(r"\s?\S*\Z")


class TextRun(NamedTuple):
    """A stretch of text in one style."""

    text: str
    is_marked: bool = False
    is_struck: bool = False


@dataclass(frozen=True)
class MaskedText:
    """A page's text with its mail addresses blanked out, so that the offsets of its evidence still apply."""

    text: str
    hidden: tuple[Span, ...]
    """A mail's headers and embedded markup. They are never shown as the context of a quote."""
    original_hash: str
    """The `web:textHash` of the text before masking."""
    struck: tuple[Span, ...] = ()

    @classmethod
    def of(cls, page: Page) -> "MaskedText":
        text = mask(page.text, lambda address: _ADDRESS_START.ljust(len(address[0]), _ADDRESS_REST))
        hidden = tuple(Span(block.start, block.end) for block in page.blocks if block.role in _HIDDEN_ROLES)
        return cls(text, hidden, sha256(page.text.encode(errors="replace")).hexdigest(), page.struck)

    def title(self) -> str:
        """Return the first line, which is an HTML page's title or a mail's subject, unless that line is hidden."""
        line = self.text.partition("\n")[0]
        if any(block.start < len(line) for block in self.hidden):
            return ""
        return shorten(_readable(line), MAX_CONTEXT_CHARACTERS, placeholder="…")

    def split(self, span: Span) -> tuple[str, str, str]:
        """Return the whole text in three pieces: before the span, within it, and after it."""
        return self._pieces(0, span, len(self.text))

    def in_context(self, span: Span) -> tuple[str, str, str]:
        """Return the text of the span, with up to `MAX_CONTEXT_CHARACTERS` of whole words before and after it."""
        context, opening, closing = self._context(span)
        before, quote, after = self._pieces(context.start, span, context.end)
        return opening + before, quote, after + closing

    def runs(self, marked: Sequence[Span], within: Span | None = None) -> list[TextRun]:
        """Return the text, or a stretch of it, cut wherever a mark or a strike starts or ends."""
        within = within or Span(0, len(self.text))
        struck = [span for span in self.struck if span.overlaps(within)]
        edges = {edge for span in (within, *marked, *struck) for edge in (span.start, span.end)}
        runs = []
        for start, end in pairwise(sorted(edge for edge in edges if within.start <= edge <= within.end)):
            # An address that a cut divides is masked once, in the run where it starts.
            if text := _readable(self.text[start:end].lstrip(_ADDRESS_REST)):
                run = Span(start, end)
                runs.append(TextRun(text, any(map(run.overlaps, marked)), any(map(run.overlaps, struck))))
        return runs

    def runs_in_context(self, span: Span, marked: Sequence[Span]) -> list[TextRun]:
        """Return the text that `in_context` gives, as runs."""
        context, opening, closing = self._context(span)
        return [run for run in (TextRun(opening), *self.runs(marked, context), TextRun(closing)) if run.text]

    def _context(self, span: Span) -> tuple[Span, str, str]:
        """Return the span with its context, and for each end an ellipsis if the text goes on there."""
        first, last = 0, len(self.text)
        for block in self.hidden:
            if block.end <= span.start:
                first = max(first, block.end)
            elif not block.overlaps(span):
                last = min(last, block.start)
        before, after = self.text[first : span.start], self.text[span.end : last]
        opening = closing = ""
        if len(before) > MAX_CONTEXT_CHARACTERS:
            before, opening = _FIRST_WORD.sub("", before[-MAX_CONTEXT_CHARACTERS:]), "…"
        if len(after) > MAX_CONTEXT_CHARACTERS:
            after, closing = _LAST_WORD.sub("", after[:MAX_CONTEXT_CHARACTERS], count=1), "…"
        return Span(span.start - len(before.lstrip()), span.end + len(after.rstrip())), opening, closing

    def _pieces(self, first: int, span: Span, last: int) -> tuple[str, str, str]:
        """Cut a stretch of the text at the ends of the span. An address that a cut would divide goes to the middle."""
        text, start, end = self.text, span.start, span.end
        while text.startswith(_ADDRESS_REST, start):
            start -= 1
        while text.startswith(_ADDRESS_REST, end):
            end += 1
        return _readable(text[first:start]), _readable(text[start:end]), _readable(text[end:last])


def _readable(text: str) -> str:
    return _BLANKED_ADDRESS.sub(MASK, text)
