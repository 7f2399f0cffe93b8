"""A value's quote, within the text around it."""

from dataclasses import dataclass
from urllib.parse import urlsplit

from ontoextract.claims.masking import mask_pieces
from ontoextract.common.text import Span
from ontoextract.page.model import Page, Role
from ontoextract.rdf.facts import Evidence
from ontoextract.rdf.namespaces import PROV, SCHEMA, WEB
from ontoextract.web.pages.site_data import SiteData

CONTEXT_CHARACTERS = 140
_LONGEST_ADDRESS = 300
_UNSEEN = (Role.HEADER, Role.MARKUP)


@dataclass(frozen=True)
class Quote:
    before: str
    text: str
    after: str
    source: str
    """The path of its graph."""
    address: str | None
    retrieved: str
    confidence: float
    is_correction: bool
    start: int
    end: int

    @property
    def host(self) -> str:
        return urlsplit(self.address or "").netloc


def find_quote(evidence: Evidence | None, data: SiteData) -> Quote | None:
    if not evidence or not (graph := evidence.graph):
        return None
    page = data.saved_page(graph)
    before, text, after = _in_context(page, Span(evidence.start, evidence.end)) if page else ("", evidence.quote, "")
    address, time = (next(data.values(graph, it, graph), None) for it in (SCHEMA.url, PROV.generatedAtTime))
    return Quote(
        before=before,
        text=text,
        after=after,
        source=data.path(graph) or "",
        address=address.value if address else None,
        retrieved=time.value[:10] if time else "",
        confidence=evidence.confidence,
        is_correction=evidence.extractor == WEB.byHand,
        start=evidence.start,
        end=evidence.end,
    )


def _in_context(page: Page, span: Span) -> tuple[str, str, str]:
    """It is masked before it is cut, so that no half of an address shows. A mail's headers are no context."""
    reach = CONTEXT_CHARACTERS + _LONGEST_ADDRESS
    first, last = max(span.start - reach, 0), span.end + reach
    for block in page.blocks[page.index_at(first) : page.index_at(last) + 1]:
        if block.role in _UNSEEN and not block.overlaps(span):
            first, last = (max(first, block.end), last) if block.end <= span.start else (first, min(last, block.start))
    before, text, after = mask_pieces(page.text[first:last], (span.start - first, span.end - first))
    if len(before) > CONTEXT_CHARACTERS:
        before = "…" + _from_word(before[-CONTEXT_CHARACTERS:])
    if len(after) > CONTEXT_CHARACTERS:
        after = _from_word(after[:CONTEXT_CHARACTERS][::-1])[::-1] + "…"
    return before.lstrip(), text, after.rstrip()


def _from_word(text: str) -> str:
    return next((text[place + 1 :] for place, character in enumerate(text) if character.isspace()), "")
