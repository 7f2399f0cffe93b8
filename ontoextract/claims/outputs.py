"""The forms in which one page's result is handed out. The `as_...` functions share a signature, so a job takes any."""

from dataclasses import dataclass, replace

from ontoextract.claims.claims import Claims
from ontoextract.claims.derived_facts import constructed_facts
from ontoextract.claims.masking import mask, mask_evidence
from ontoextract.claims.provenance import graph_turtle, source_facts, wrap_in_graph
from ontoextract.claims.record_views import Json, RecordField, record_fields, record_json
from ontoextract.domain.domain import Domain
from ontoextract.domain.graph.ontology import Ontology
from ontoextract.extraction.page_extraction import PageExtraction, Rival, Verdict
from ontoextract.sources.document import Document


@dataclass(frozen=True)
class Explanation:
    """All that `explain` shows of one page."""

    source: str
    claims: Claims
    verdicts: tuple[Verdict, ...]
    records: list[tuple[RecordField, ...]]
    rivals: list[Rival]
    ontology: Ontology


def as_claims(_document: Document, _extraction: PageExtraction, claims: Claims, _domain: Domain) -> Claims:
    return claims


def as_json(document: Document, _extraction: PageExtraction, claims: Claims, domain: Domain) -> Json:
    """Return the page as one line of `extract --format jsonl` shows it."""
    return {
        "source": document.source,
        "kind": claims.kind_name,
        "lang": claims.language,
        "records": [record_json(claims.facts, record, domain) for record in claims.records],
        "problems": [problem.as_json() for problem in claims.problems],
    }


def as_trig(_document: Document, _extraction: PageExtraction, claims: Claims, domain: Domain) -> str:
    """Return the source's graph as TriG with relative IRIs."""
    return wrap_in_graph(claims.graph, page_turtle(claims, domain))


def page_turtle(claims: Claims, domain: Domain) -> str:
    """Return the source's graph with what the derivations add. A store adds that to the merged records instead."""
    return graph_turtle(claims.graph, [*source_facts(claims), *constructed_facts(claims.facts, domain)])


def as_explanation(document: Document, extraction: PageExtraction, claims: Claims, domain: Domain) -> Explanation:
    """Return the records, the scores for each kind of page, and the candidates that lost, masked like the claims."""
    records = [record_fields(claims.facts, record, domain) for record in claims.records]
    rivals = [
        replace(rival, value=mask(rival.value), evidence=mask_evidence(rival.evidence)) for rival in extraction.rivals
    ]
    return Explanation(document.source, claims, extraction.verdicts, records, rivals, domain.ontology)
