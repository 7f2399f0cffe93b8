"""The lines of plain text in which a command sums up what it did."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

from ontoextract.cli.output.terminal import note, pluralize, print_error, print_line

if TYPE_CHECKING:
    from ontoextract.services.correct import ForgetReport, LinkReport
    from ontoextract.services.crawl import CrawlReport
    from ontoextract.services.ingest import Ingestion, IngestReport
    from ontoextract.services.link_register import RorReport
    from ontoextract.services.publish import PublishReport
    from ontoextract.services.validate import ValidationReport

_OUTCOME_NOTES = {
    "passed over": "the page no longer gives a record, so its earlier facts are kept",
    "not kept": "the page itself is not saved, so its earlier facts are kept: ingest it again to update them",
}


def print_skipped(skipped: Counter[str]) -> None:
    """Say how many pages were not read, and why."""
    if skipped:
        note(f"Not read: {_format_counts(skipped)}.")


def print_ingestion(page: "Ingestion") -> None:
    """Print a page's failure, or what was withheld from it. A page without problems prints nothing."""
    report = print_error if page.outcome == "failed" else note
    for problem in page.problems:
        report(f"{page.source}: {problem}")
    if page.needs_javascript:
        note(f"{page.source}: {page.needs_javascript}")
    if page.outcome in _OUTCOME_NOTES:
        note(f"{page.source}: {_OUTCOME_NOTES[page.outcome]}")


def print_ingest_summary(report: "IngestReport", store: Path) -> None:
    """Print the totals of `ingest` or `rebuild`, unless no store was created."""
    if report.records is None:
        return
    for problem in report.merge_problems:
        (print_error if problem.is_failure else note)(f"{problem.source}: {problem.message}")
    _print_outdated(report)
    if report.outcomes:
        # Among equal counts, failures come last.
        outcomes = Counter(dict(sorted(report.outcomes.items(), key=lambda item: item[0] == "failed")))
        note(f"{pluralize(outcomes.total(), 'page')}: {_format_counts(outcomes)}.")
    if report.kinds:
        note(f"Read as: {_format_counts(report.kinds)}. SHACL found {pluralize(report.violations, 'violation')}.")
    note(f"{store} holds {pluralize(report.records, 'record')}.")


def print_crawl_summary(report: "CrawlReport", store: Path, message_if_idle: str) -> None:
    """Print the totals of `crawl` or `refresh`, unless there was nowhere to start from."""
    if report.records is None:
        return
    _print_outdated(report)
    if report.outcomes:
        note(f"{pluralize(report.outcomes.total(), 'page')}: {_format_counts(report.outcomes)}.")
    else:
        note(message_if_idle)
    for cause, number in report.causes.most_common():
        note(f"{number} not read: {cause}")
    if report.waiting:
        note(f"Stopped with {report.waiting} still to fetch. Run the same command to continue.")
    note(f"{store} holds {pluralize(report.records, 'record')}.")


def print_validation(report: "ValidationReport") -> None:
    """Print each issue and the verdict, on standard output."""
    for issue in report.issues:
        terms = " ".join(term for term in (issue.focus, issue.path, issue.value) if term)
        print_line(f"{issue.severity}: {terms}: {issue.message}")
    counts = ", ".join(pluralize(report.count(severity), severity) for severity in ("violation", "warning"))
    verdict = "conforms" if report.conforms else "does not conform"
    print_line(f"{report.source} {verdict}: {counts} in {pluralize(report.triples, 'triple')}")


def print_publish_summary(report: "PublishReport", dry_run: bool) -> None:
    added = pluralize(report.added, "triple")
    if dry_run:
        note(f"{report.target}: would add {added}, remove {report.removed}, and leave {report.unchanged} unchanged.")
    else:
        note(f"{report.target}: added {added}, removed {report.removed}, and left {report.unchanged} unchanged.")
    if report.not_found:
        note(f"Not found there, and so not removed: {pluralize(report.not_found, 'triple')}.")


def print_link_summary(report: "LinkReport") -> None:
    for failure in report.failures:
        print_error(failure)
    summary = f"{pluralize(report.matched, 'thing')} found, and {pluralize(report.added, 'new identifier')} attached."
    if report.is_checkout:
        summary = f"{report.matched} of the store's series found in the checkout, and {report.added} updated."
    for message in report.notes:
        note(message)
    if report.number:
        summary += f" To undo this, run `ontoextract correct undo {report.number}`."
    note(summary)


def print_ror_summary(report: "RorReport") -> None:
    summary = f"{pluralize(report.matched, 'organisation')} found in ROR."
    if report.doubtful:
        summary += f" `ontoextract review` lists {report.doubtful} more that may be in it."
    if report.number:
        summary += f" To undo this, run `ontoextract correct undo {report.number}`."
    note(summary)


def print_forget_summary(report: "ForgetReport") -> None:
    if report.sources:
        note(f"Forgot {pluralize(report.sources, 'source')}.")
    elif not report.people:
        note("That was forgotten already.")
    for name, pages in report.people.items():
        note(f"Forgot everyone named {name}. Other spellings of the name must be forgotten separately.")
        if pages:
            deleted = pluralize(pages, "saved page")
            note(f"Deleted {deleted} with that name. Their other facts stay, but cannot be rebuilt.")
    if report.has_copies:
        note("This store has been published: run `ontoextract publish` again for each copy, to remove it there too.")
    note("This command does not change backups or exports.")


def _print_outdated(report: "IngestReport | CrawlReport") -> None:
    for outdated in report.outdated_corrections:
        note(f"{outdated.path}: {outdated.message}.")


def _format_counts(counts: Counter[str]) -> str:
    return ", ".join(f"{number} {name}" for name, number in counts.most_common())
