import sys
from datetime import datetime
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from ontoextract.cli.options import DEFAULT_STORE, StoredDomain, StoreOption
from ontoextract.cli.terminal import json_line, note, without_controls
from ontoextract.errors import OntoextractError


class Format(StrEnum):
    JSONL = "jsonl"
    CSV = "csv"
    TURTLE = "turtle"
    NTRIPLES = "ntriples"
    NQUADS = "nquads"
    JSONLD = "jsonld"
    RDFXML = "rdfxml"
    ICS = "ics"
    CCF_DEADLINES = "ccf-deadlines"
    AI_DEADLINES = "ai-deadlines"


_TRACKERS = (Format.CCF_DEADLINES, Format.AI_DEADLINES)
_FILTERED = (Format.JSONL, Format.CSV, Format.ICS, *_TRACKERS)
_DAY = ["%Y-%m-%d"]


def export(
    format_: Annotated[
        Format,
        typer.Option("--format", metavar="FORMAT", help=f"{', '.join(Format)}. nquads adds the evidence."),
    ] = Format.TURTLE,
    merge: Annotated[
        Path | None, typer.Option(metavar="EXISTING.yml", help="A tracker's file, to print with its gaps filled.")
    ] = None,
    site: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write the pages, RDF, dumps and calendar there, as files.")
    ] = None,
    search: Annotated[str, typer.Option(metavar="WORDS", help="Only events with all these words.")] = "",
    topic: Annotated[str, typer.Option(metavar="WORDS", help="Only events with such a topic.")] = "",
    country: Annotated[str, typer.Option(metavar="NAME|CODE", help="Only events there: Portugal, or PT.")] = "",
    type_: Annotated[str, typer.Option("--type", metavar="TYPE", help="Only such events, as in: workshop.")] = "",
    first: Annotated[
        datetime | None, typer.Option("--from", formats=_DAY, metavar="DAY", help="Only events on or after 2027-03-19.")
    ] = None,
    last: Annotated[
        datetime | None, typer.Option("--until", formats=_DAY, metavar="DAY", help="Only events on or before that day.")
    ] = None,
    is_open: Annotated[bool, typer.Option("--open", help="Only events that still take submissions.")] = False,
    store: StoreOption = DEFAULT_STORE,
    domain: StoredDomain = None,
) -> None:
    """Print the store's merged graph: as RDF, records, a calendar, or a deadline tracker's YAML.

    RDF always holds the whole store; --domain and the filters are for the other formats.

    \b
    Example:
      ontoextract export --format turtle > events.ttl
      ontoextract export --format ics --open --topic "machine learning" > deadlines.ics
      ontoextract export --format ccf-deadlines --search quill --merge quill.yml > merged.yml
      ontoextract export --site public/
    """
    from ontoextract.domain.domain import prefixes_of
    from ontoextract.events.event_filter import EventFilter
    from ontoextract.events.selection import select_events, select_records, stored_calendar
    from ontoextract.events.trackers.tracker_export import export_tracker
    from ontoextract.rdf.formats import write_rdf
    from ontoextract.services.record_csv import csv_lines
    from ontoextract.store.reader import open_snapshot
    from ontoextract.store.store_domains import store_domains

    wanted = EventFilter(
        search, topic, country, type_, first.date() if first else None, last.date() if last else None, is_open
    )
    if site:
        if merge or wanted != EventFilter() or format_ is not Format.TURTLE:
            raise OntoextractError("--site holds the whole graph, in every format: give it by itself")
        _write_site(site, store, domain)
        return
    if merge and format_ not in _TRACKERS:
        raise OntoextractError(f"--merge needs --format {' or '.join(_TRACKERS)}")
    if wanted != EventFilter() and format_ not in _FILTERED:
        raise OntoextractError(f"--format {format_} holds the whole graph: filters are for {', '.join(_FILTERED)}")
    with open_snapshot(store) as snapshot:
        domains = store_domains(store, domain)
        if format_ is Format.JSONL:
            sys.stdout.writelines(map(json_line, select_records(snapshot, domains, wanted)))
        elif format_ is Format.CSV:
            lines = csv_lines(select_records(snapshot, domains, wanted), domains)
            sys.stdout.writelines(map(without_controls, lines))
        elif format_ is Format.ICS:
            events = select_events(snapshot, domains, wanted, "--format ics")
            sys.stdout.buffer.write(stored_calendar(store, snapshot, events))
        elif format_ in _TRACKERS:
            text, report = export_tracker(
                format_, select_events(snapshot, domains, wanted, f"--format {format_}"), merge
            )
            sys.stdout.write(text)
            sys.stdout.flush()
            for line in report:
                note(line)
        else:
            quads = snapshot.graph if format_ is Format.NQUADS else snapshot.default_graph()
            write_rdf(quads, format_, prefixes_of(domains), sys.stdout.buffer)


def _write_site(folder: Path, store: Path, domain: str | None) -> None:
    from ontoextract.web.static_site import export_site

    files, base = export_site(store, folder, domain)
    note(f"Wrote {files} files to {folder}. Its IRIs resolve once it is hosted at {base}")
