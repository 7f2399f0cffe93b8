"""The fourth stage, inferring: a wrapper's SPARQL rules, applied to the facts alone."""

from collections.abc import Sequence
from dataclasses import replace

from pyoxigraph import BlankNode, Quad, QueryTriples, Store, Triple

from ontoextract.domain.extractors.declarations import Rule
from ontoextract.extraction.findings import Finding
from ontoextract.extraction.statements import NodeNames
from ontoextract.rdf.facts import Evidence
from ontoextract.rdf.namespaces import RDF


def infer(rules: Sequence[Rule], findings: list[Finding], names: NodeNames) -> list[Finding]:
    """In the order written. What a rule constructs replaces the subject's earlier values for that property."""
    facts = Store()
    facts.extend(map(_quad, findings))
    for rule in rules:
        triples = facts.query(rule.construct)
        assert isinstance(triples, QueryTriples)
        inferred = _as_findings(sorted(triples, key=lambda triple: str(triple.predicate)), rule, findings, names)
        restated = {(finding.subject, finding.property) for finding in inferred}
        for finding in findings if restated else ():
            if (finding.subject, finding.property) in restated:
                facts.remove(_quad(finding))
        findings = [finding for finding in findings if (finding.subject, finding.property) not in restated] + inferred
        facts.extend(map(_quad, inferred))
    return findings


def _quad(finding: Finding) -> Quad:
    return Quad(finding.subject, finding.property, finding.value)


def _as_findings(triples: list[Triple], rule: Rule, known: list[Finding], names: NodeNames) -> list[Finding]:
    old = {finding.subject for finding in known}
    renamed = {
        triple.object: names.part_of(triple.subject, triple.predicate)
        for triple in triples
        if isinstance(triple.subject, BlankNode) and isinstance(triple.object, BlankNode) and triple.object not in old
    }
    findings = []
    for triple in triples:
        subject, value = triple.subject, triple.object
        if isinstance(subject, BlankNode) and not isinstance(value, Triple):
            is_structure = isinstance(value, BlankNode) or (triple.predicate == RDF.type and subject in renamed)
            evidence = None if is_structure else _basis(rule, triple, known)
            value = renamed.get(value, value) if isinstance(value, BlankNode) else value
            findings.append(Finding(renamed.get(subject, subject), triple.predicate, value, evidence))
    return findings


def _basis(rule: Rule, triple: Triple, known: list[Finding]) -> Evidence | None:
    """The quote of the fact that the rule rests on: the same subject's, else one of the same property, else any."""
    bases = [finding for finding in known if finding.property in rule.basis and finding.evidence]
    best = max(bases, key=lambda it: (it.subject == triple.subject, it.property == triple.predicate), default=None)
    return replace(best.evidence, extractor=rule.iri, reasons=()) if best and best.evidence else None
