"""`export`: write a store's merged graph as RDF, records, a calendar, or a deadline tracker's YAML.

To add a format, add a member to `ExportFormat` in `options.py` and a writer to `_WRITERS` below.
The static site is not one of these formats: `web/` writes it.
"""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from io import BytesIO
from itertools import chain
from pathlib import Path
from typing import IO, Any

from pyoxigraph import Quad

from ontoextract.common.safe_text import json_line, without_controls
from ontoextract.domain.domain import Domain, prefixes_of, superproperties_of
from ontoextract.errors import OntoextractError, UsageError
from ontoextract.events.catalog import find_events_domain
from ontoextract.events.event_filter import EventFilter
from ontoextract.events.trackers.citations import read_citations
from ontoextract.events.trackers.tracker_export import export_tracker
from ontoextract.events.trackers.tracker_update import update_tracker
from ontoextract.rdf.serialization import write_rdf
from ontoextract.services.event_exporter import EventExporter
from ontoextract.services.options import ExportFormat
from ontoextract.services.record_csv import csv_lines
from ontoextract.store.entities.merged_records import MergedRecords
from ontoextract.store.format_1 import implied_quads
from ontoextract.store.reader import open_snapshot
from ontoextract.store.snapshots.pointer import Snapshot
from ontoextract.store.store_domains import store_domains

_TRACKER_FORMATS = (ExportFormat.CCF_DEADLINES, ExportFormat.AI_DEADLINES)
_FILTERABLE_FORMATS = (ExportFormat.JSONL, ExportFormat.CSV, ExportFormat.ICS, *_TRACKER_FORMATS)


@dataclass(frozen=True)
class ExportRequest:
    """What to export."""

    format: ExportFormat = ExportFormat.TURTLE
    filter: EventFilter = field(default_factory=EventFilter)
    merge: Path | None = None
    """A tracker's existing file. The export is then that file with its gaps filled."""
    domain: str | None = None
    update: Path | None = None
    """A tracker's file or checkout, to change in place. The export is then a summary of the changes."""
    new_series: bool = True
    """Whether a merge adds series that the file does not have."""

    def check_for_site(self) -> None:
        """Raise a UsageError if anything is asked for that a static site cannot honour."""
        if self != ExportRequest(domain=self.domain):
            raise UsageError("--site writes the whole graph in every format: give no --format, --merge or filter")

    def check(self) -> None:
        """Raise a UsageError if the options contradict each other."""
        for option, path in (("--merge", self.merge), ("--update", self.update)):
            if path and self.format not in _TRACKER_FORMATS:
                raise UsageError(f"{option} needs --format {' or '.join(_TRACKER_FORMATS)}")
        if self.merge and self.update:
            raise UsageError("give either --merge or --update")
        if not self.new_series and not self.merge and not self.update:
            raise UsageError("--no-new-series needs --merge")


@dataclass(frozen=True)
class ExportReport:
    """The result of an export through the Python API."""

    text: str = ""
    """The export itself. Empty if it was written to files."""
    notes: list[str] = field(default_factory=list)
    """What a tracker's maintainer should check."""
    files: int = 0
    """How many files were written."""


@dataclass(frozen=True)
class _Export:
    """One export in progress."""

    request: ExportRequest
    store: Path
    snapshot: Snapshot
    domains: list[Domain]
    output: IO[bytes]
    notes: list[str] = field(default_factory=list)

    def records(self) -> Iterator[dict[str, Any]]:
        """Return the records that pass the filter. Any filter leaves only events."""
        all_records = _all_records(self.snapshot, self.domains)
        if self.request.filter == EventFilter():
            return all_records
        events = self.event_exporter("a filter").select_whole(self.request.filter, datetime.now(UTC))
        selected = {self.snapshot.pointer.base + event.path for event in events}
        return (record for record in all_records if record["id"] in selected)

    def event_exporter(self, needed_by: str) -> EventExporter:
        """Return the exporter of the store's events. `needed_by` names the option, for the error if it has none."""
        domain = find_events_domain(self.domains)
        if self.domains and not domain:
            names = ", ".join(domain.name for domain in self.domains)
            raise OntoextractError(f"{needed_by} needs scientific events, and there are none in the domain {names}")
        return EventExporter(self.store, self.snapshot, domain)

    def merged_graph(self) -> Iterator[Quad]:
        yield from self.snapshot.default_graph()
        if self.snapshot.pointer.format == 1:
            yield from implied_quads(self.snapshot.graph, superproperties_of(self.domains))

    def write(self, text: str) -> None:
        self.output.write(text.encode(errors="backslashreplace"))


def export(store: Path, request: ExportRequest, output: IO[bytes]) -> list[str]:
    """Write the export to `output`, in UTF-8. Return notes on what a tracker's maintainer should check."""
    request.check()
    if request.filter != EventFilter() and request.format not in _FILTERABLE_FORMATS:
        raise UsageError(
            f"--format {request.format} always holds the whole graph: filters are for {', '.join(_FILTERABLE_FORMATS)}"
        )
    with open_snapshot(store) as snapshot:
        job = _Export(request, store, snapshot, store_domains(store, request.domain), output)
        if request.update:
            _update_tracker(job, request.update)
        else:
            _WRITERS[request.format](job)
    return job.notes


def export_text(store: Path, request: ExportRequest) -> ExportReport:
    """Return the export as text."""
    output = BytesIO()
    notes = export(store, request, output)
    return ExportReport(output.getvalue().decode(), notes)


def export_file(store: Path, request: ExportRequest, file: Path) -> ExportReport:
    """Write the export to a file. It is replaced only at the end, so it may also be the file to merge into."""
    file = file.resolve()
    pending = file.with_name(f".{file.name}.{os.getpid()}.tmp")
    try:
        with pending.open("wb") as output:
            notes = export(store, request, output)
        pending.replace(file)
    finally:
        pending.unlink(missing_ok=True)
    return ExportReport(notes=notes, files=1)


def records(store: Path) -> list[dict[str, Any]]:
    """Return the merged records of all the store's domains, as `--format jsonl` writes them."""
    with open_snapshot(store) as snapshot:
        return list(_all_records(snapshot, store_domains(store)))


def _all_records(snapshot: Snapshot, domains: list[Domain]) -> Iterator[dict[str, Any]]:
    for domain in domains:
        yield from MergedRecords(snapshot, domain)


def _write_json_lines(job: _Export) -> None:
    for record in job.records():
        job.write(json_line(record))


def _write_csv(job: _Export) -> None:
    for line in csv_lines(job.records(), job.domains):
        job.write(without_controls(line))


def _write_merged_graph(job: _Export) -> None:
    write_rdf(job.merged_graph(), job.request.format, prefixes_of(job.domains), job.output)


def _write_all_graphs(job: _Export) -> None:
    quads = chain(job.merged_graph(), job.snapshot.source_quads())
    write_rdf(quads, job.request.format, prefixes_of(job.domains), job.output)


def _write_calendar(job: _Export) -> None:
    exporter = job.event_exporter("--format ics")
    job.output.write(exporter.filtered_calendar(job.request.filter, datetime.now(UTC)))


def _write_tracker(job: _Export) -> None:
    events = job.event_exporter(f"--format {job.request.format}").select(job.request.filter, datetime.now(UTC))
    text, notes = export_tracker(job.request.format, events, job.request.merge, new_series=job.request.new_series)
    job.write(text)
    job.notes.extend(notes)


def _update_tracker(job: _Export, path: Path) -> None:
    events = job.event_exporter("--update").select_whole(job.request.filter, datetime.now(UTC))
    domain = find_events_domain(job.domains)
    merged = MergedRecords(job.snapshot, domain) if domain else None
    update = update_tracker(
        job.request.format, path, events, lambda event: read_citations(job.snapshot, merged, event) if merged else {}
    )
    job.write(update.summary)
    job.notes.extend(update.notes)


_WRITERS: dict[ExportFormat, Callable[[_Export], None]] = {
    ExportFormat.JSONL: _write_json_lines,
    ExportFormat.CSV: _write_csv,
    ExportFormat.TURTLE: _write_merged_graph,
    ExportFormat.NTRIPLES: _write_merged_graph,
    ExportFormat.NQUADS: _write_all_graphs,
    ExportFormat.JSONLD: _write_merged_graph,
    ExportFormat.RDFXML: _write_merged_graph,
    ExportFormat.ICS: _write_calendar,
    ExportFormat.CCF_DEADLINES: _write_tracker,
    ExportFormat.AI_DEADLINES: _write_tracker,
}
