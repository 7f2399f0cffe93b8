"""Extract the pages of a labelled set, and compare the results with the labels."""

from collections.abc import Iterator
from pathlib import Path

from ontoextract.authoring.evaluation.labelled_sets import PageLabel
from ontoextract.authoring.evaluation.scores import EvaluationReport
from ontoextract.claims.outputs import as_json
from ontoextract.domain.domain import Domain
from ontoextract.errors import OntoextractError, SourceError
from ontoextract.services import reading
from ontoextract.sources.source_reader import read_sources


def new_report(domain: Domain) -> EvaluationReport:
    return EvaluationReport(domain.views.list_keys())


def compare(
    folder: Path, labels: list[PageLabel], domain: Domain, report: EvaluationReport, workers: int | None
) -> Iterator[PageLabel | SourceError]:
    """Add each page to the report, and yield its label for progress. An unreadable page counts as empty."""
    waiting = {str(folder / label.file): label for label in labels}
    for source, label in waiting.items():
        if Path(source).is_dir():
            raise OntoextractError(f"{label.file} is a folder: each label must name one page")
    for page in reading.extract(read_sources(list(waiting)), domain, as_json, workers):
        if isinstance(page, SourceError):
            yield page
        elif found := waiting.pop(page["source"], None):
            report.add(found, page["kind"], page["records"][0] if page["records"] else {})
            yield found
    for label in waiting.values():
        report.add(label, "unread", {})
