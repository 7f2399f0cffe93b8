"""`validate`: check a store's graph, or an RDF file, against the SHACL shapes."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from pyoxigraph import Quad

from ontoextract.claims.shacl import check_graph
from ontoextract.domain.domain import Domain
from ontoextract.errors import SourceError
from ontoextract.rdf.serialization import read_rdf
from ontoextract.store.reader import open_snapshot
from ontoextract.store.store_domains import select_domains, store_domains


@dataclass(frozen=True)
class ValidationIssue:
    """One result of SHACL validation. Terms are written as in Turtle."""

    severity: str
    """`violation`, `warning` or `info`."""
    focus: str
    path: str | None
    value: str | None
    """None if the constraint is about the focus node itself, or about a missing value."""
    message: str


@dataclass(frozen=True)
class ValidationReport:
    """The result of validating one graph."""

    source: str
    triples: int
    issues: list[ValidationIssue]

    @property
    def conforms(self) -> bool:
        """Whether there is no violation. Warnings do not count."""
        return self.count("violation") == 0

    def count(self, severity: str) -> int:
        """Return the number of issues of this severity."""
        return sum(issue.severity == severity for issue in self.issues)


def validate_store(store: Path, domain: str | None = None) -> ValidationReport:
    """Validate the store's merged graph."""
    with open_snapshot(store) as snapshot:
        return _validate(str(store), list(snapshot.default_graph()), store_domains(store, domain))


def validate_file(file: Path, store: Path, domain: str | None = None) -> ValidationReport | SourceError:
    """Validate an RDF file. The store only supplies the domains, and need not exist."""
    domains = select_domains(store, domain)
    quads = read_rdf(file)
    return quads if isinstance(quads, SourceError) else _validate(str(file), quads, domains)


def _validate(source: str, quads: list[Quad], domains: Iterable[Domain]) -> ValidationReport:
    issues = []
    for domain in domains:
        for result in check_graph(quads, domain):
            path = domain.ontology.short(result.path) if result.path else None
            value = None if result.value in (None, result.focus) else str(result.value)
            issues.append(ValidationIssue(result.severity, str(result.focus), path, value, result.message))
    return ValidationReport(source, len(quads), issues)
