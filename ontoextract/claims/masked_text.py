"""A page's text in the form that may be shown to the public: whole, or as the context of a quote."""

import re
from dataclasses import dataclass
from hashlib import sha256
from textwrap import shorten

from ontoextract.claims.masking import MASK, mask
from ontoextract.common.text import Span
from ontoextract.page.model import Page, Role

MAX_CONTEXT_CHARACTERS = 140
_MAX_ADDRESS_LENGTH = 300
_HIDDEN_ROLES = (Role.HEADER, Role.MARKUP)
# Control characters, which a masked text cannot otherwise contain. They are part of the store format.
_ADDRESS_START, _ADDRESS_REST = "\x01", "\x02"
_BLANKED_ADDRESS = re.compile(f"[{_ADDRESS_START}{_ADDRESS_REST}]{_ADDRESS_REST}*")
# Cutting the context may split a word, so the word at the cut is dropped.
_FIRST_WORD = re.compile(r"\A\S*\s?")
_LAST_WORD = re.compile(r"\s?\S*\Z")


@dataclass(frozen=True)
class MaskedText:
    """A page's text with its mail addresses blanked out, so that the offsets of its evidence still apply."""

    text: str
    hidden: tuple[Span, ...]
    """A mail's headers and embedded markup. They are never shown as the context of a quote."""
    original_hash: str
    """The `web:textHash` of the text before masking."""

    @classmethod
    def of(cls, page: Page) -> "MaskedText":
        text = mask(page.text, lambda address: _ADDRESS_START.ljust(len(address[0]), _ADDRESS_REST))
        hidden = tuple(Span(block.start, block.end) for block in page.blocks if block.role in _HIDDEN_ROLES)
        return cls(text, hidden, sha256(page.text.encode(errors="replace")).hexdigest())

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
        # A masked address is shorter than the original, so more text is taken than will be shown.
        reach = MAX_CONTEXT_CHARACTERS + _MAX_ADDRESS_LENGTH
        first, last = max(span.start - reach, 0), span.end + reach
        for block in self.hidden:
            if block.end <= span.start:
                first = max(first, block.end)
            elif not block.overlaps(span):
                last = min(last, block.start)
        before, quote, after = self._pieces(first, span, last)
        if len(before) > MAX_CONTEXT_CHARACTERS:
            before = "…" + _FIRST_WORD.sub("", before[-MAX_CONTEXT_CHARACTERS:])
        if len(after) > MAX_CONTEXT_CHARACTERS:
            after = _LAST_WORD.sub("", after[:MAX_CONTEXT_CHARACTERS], count=1) + "…"
        return before.lstrip(), quote, after.rstrip()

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
