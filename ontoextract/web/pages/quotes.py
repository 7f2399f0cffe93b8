"""Finds the quote for a value, with the text around it and the source that it came from."""

import re
from dataclasses import dataclass
from urllib.parse import urlsplit

from ontoextract.claims.masking import mask_pieces
from ontoextract.common.text import Span
from ontoextract.page.model import Page, Role
from ontoextract.rdf.facts import Evidence
from ontoextract.rdf.namespaces import PROV, SCHEMA, WEB
from ontoextract.web.pages.site_data import SiteData

MAX_CONTEXT_CHARACTERS = 140
_MAX_MAIL_ADDRESS_LENGTH = 300
_HIDDEN_ROLES = (Role.HEADER, Role.MARKUP)
"""Blocks that are never shown as context, such as a mail's headers."""
# Cutting the context may split a word, so the word at the cut is dropped.
_FIRST_WORD = re.compile(r"\A\S*\s?")
_LAST_WORD = re.compile(r"\s?\S*\Z")


@dataclass(frozen=True)
class Quote:
    """A quote as a page shows it. `before` and `after` are its context, with mail addresses masked."""

    before: str
    text: str
    after: str
    source: str
    """The path of the source's graph."""
    url: str | None
    retrieved: str
    """The ISO date on which the source was read, or the correction made."""
    confidence: float
    is_correction: bool
    start: int
    end: int

    @property
    def host(self) -> str:
        return urlsplit(self.url or "").netloc


def find_quote(evidence: Evidence | None, data: SiteData) -> Quote | None:
    """Return the quote of a value's evidence. It has no context if the source's page is not available."""
    if not evidence or not (graph := evidence.graph):
        return None
    page = data.saved_page(graph)
    before, text, after = _with_context(page, Span(evidence.start, evidence.end)) if page else ("", evidence.quote, "")
    url = next(data.values(graph, SCHEMA.url, graph), None)
    time = next(data.values(graph, PROV.generatedAtTime, graph), None)
    return Quote(
        before=before,
        text=text,
        after=after,
        source=data.path(graph) or "",
        url=url.value if url else None,
        retrieved=time.value[:10] if time else "",
        confidence=evidence.confidence,
        is_correction=evidence.extractor == WEB.byHand,
        start=evidence.start,
        end=evidence.end,
    )


def _with_context(page: Page, span: Span) -> tuple[str, str, str]:
    """Return the text before a span, the span's text, and the text after it."""
    # More text is masked than will be shown, so that cutting it cannot reveal a part of a mail address.
    reach = MAX_CONTEXT_CHARACTERS + _MAX_MAIL_ADDRESS_LENGTH
    first, last = max(span.start - reach, 0), span.end + reach
    for block in page.blocks[page.index_at(first) : page.index_at(last) + 1]:
        if block.role in _HIDDEN_ROLES and not block.overlaps(span):
            if block.end <= span.start:
                first = max(first, block.end)
            else:
                last = min(last, block.start)
    before, text, after = mask_pieces(page.text[first:last], (span.start - first, span.end - first))
    if len(before) > MAX_CONTEXT_CHARACTERS:
        before = "…" + _FIRST_WORD.sub("", before[-MAX_CONTEXT_CHARACTERS:])
    if len(after) > MAX_CONTEXT_CHARACTERS:
        after = _LAST_WORD.sub("", after[:MAX_CONTEXT_CHARACTERS], count=1) + "…"
    return before.lstrip(), text, after.rstrip()
