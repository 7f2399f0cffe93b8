"""The forms in which one page's claims are handed out."""

from dataclasses import dataclass, replace

from ontoextract.claims.claims import Claims
from ontoextract.claims.masking import mask
from ontoextract.claims.model import Model
from ontoextract.claims.ontology import Ontology
from ontoextract.claims.provenance import in_graph, relative_turtle, source_graph
from ontoextract.claims.views import Entry, Json
from ontoextract.extraction.findings import Reading, Rival, Verdict
from ontoextract.sources.document import Document


@dataclass(frozen=True)
class Explanation:
    source: str
    claims: Claims
    verdicts: tuple[Verdict, ...]
    records: list[tuple[Entry, ...]]
    rivals: list[Rival]
    ontology: Ontology


def as_claims(_document: Document, _reading: Reading, claims: Claims, _model: Model) -> Claims:
    return claims


def as_json(document: Document, _reading: Reading, claims: Claims, model: Model) -> Json:
    return {
        "source": document.source,
        "kind": claims.kind_name,
        "lang": claims.language,
        "records": [model.views.record(claims.facts, record) for record in claims.records],
        "problems": [{"severity": problem.severity, "message": problem.message} for problem in claims.problems],
    }


def as_trig(_document: Document, _reading: Reading, claims: Claims, _model: Model) -> str:
    """With relative IRIs."""
    return in_graph(claims.graph, relative_turtle(source_graph(claims)))


def as_explanation(document: Document, reading: Reading, claims: Claims, model: Model) -> Explanation:
    records = [model.views.entries(claims.facts, record) for record in claims.records]
    rivals = [
        replace(rival, value=mask(rival.value), evidence=replace(rival.evidence, quote=mask(rival.evidence.quote)))
        for rival in reading.rivals
    ]
    return Explanation(document.source, claims, reading.verdicts, records, rivals, model.ontology)
