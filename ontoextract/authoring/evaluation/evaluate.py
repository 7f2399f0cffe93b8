"""A labelled set, read and compared with its labels."""

from collections.abc import Iterator
from pathlib import Path

from ontoextract.authoring.evaluation.labelled_sets import Label
from ontoextract.authoring.evaluation.scores import Report
from ontoextract.claims.outputs import as_json
from ontoextract.domain.domain import Domain
from ontoextract.errors import OntoextractError, SourceError
from ontoextract.services import pipeline
from ontoextract.sources.gather import gather


def new_report(domain: Domain) -> Report:
    return Report(domain.views.list_keys())


def compare(
    folder: Path, labels: list[Label], domain: Domain, report: Report, workers: int | None
) -> Iterator[Label | SourceError]:
    """Adds each page to the report as it is read. One that cannot be read counts as having stated nothing."""
    waiting = {str(folder / label.file): label for label in labels}
    for source, label in waiting.items():
        if Path(source).is_dir():
            raise OntoextractError(f"{label.file} is a folder: each label must name one page")
    for page in pipeline.extract(gather(list(waiting)), domain, as_json, workers):
        if isinstance(page, SourceError):
            yield page
        elif found := waiting.pop(page["source"], None):
            report.add(found, page["kind"], page["records"][0] if page["records"] else {})
            yield found
    for label in waiting.values():
        report.add(label, "unread", {})
