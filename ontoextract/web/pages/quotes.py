"""Finds the quote for a value, with the text around it and the source that it came from."""

from dataclasses import dataclass
from urllib.parse import urlsplit

from ontoextract.claims.masked_text import MaskedText, TextRun
from ontoextract.common.text import Span
from ontoextract.rdf.facts import Evidence
from ontoextract.rdf.namespaces import PROV, SCHEMA, WEB
from ontoextract.web.pages.site_data import SiteData


@dataclass(frozen=True)
class Quote:
    """A quote as a page shows it."""

    runs: list[TextRun]
    """The quote within its context, with mail addresses masked. The value and its label are marked."""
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
    url = next(data.values(graph, SCHEMA.url, graph), None)
    time = next(data.values(graph, PROV.generatedAtTime, graph), None)
    return Quote(
        runs=quote_runs(evidence, data, has_context=True),
        source=data.path(graph) or "",
        url=url.value if url else None,
        retrieved=time.value[:10] if time else "",
        confidence=evidence.confidence,
        is_correction=evidence.extractor == WEB.byHand,
        start=evidence.start,
        end=evidence.end,
    )


def quote_runs(evidence: Evidence, data: SiteData, has_context: bool = False) -> list[TextRun]:
    """Return the text of a quote with its marks. Only a page that is still saved gives the strikes and the context."""
    quoted = Span(evidence.start, evidence.end)
    marked = evidence.highlights or (quoted,)
    if evidence.graph and (saved := data.saved_text(evidence.graph)):
        runs = saved.runs_in_context(quoted, marked) if has_context else saved.runs(marked, quoted)
    elif len(evidence.quote) == quoted.end - quoted.start:
        shifted = [Span(span.start - quoted.start, span.end - quoted.start) for span in marked]
        runs = MaskedText(evidence.quote, (), "").runs(shifted)
    else:  # It is a correction's note, or masking has changed its length, so the offsets do not apply.
        runs = [TextRun(evidence.quote, is_marked=True)]
    # What is struck out is not the value, unless nothing else is marked.
    if all(run.is_struck for run in runs if run.is_marked):
        return runs
    return [run._replace(is_marked=False) if run.is_struck else run for run in runs]
