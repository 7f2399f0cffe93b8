"""Finds the quote for a value, with the text around it and the source that it came from."""

from dataclasses import dataclass
from urllib.parse import urlsplit

from ontoextract.common.text import Span
from ontoextract.rdf.facts import Evidence
from ontoextract.rdf.namespaces import PROV, SCHEMA, WEB
from ontoextract.web.pages.site_data import SiteData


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
    saved = data.saved_text(graph)
    before, text, after = saved.in_context(Span(evidence.start, evidence.end)) if saved else ("", evidence.quote, "")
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
