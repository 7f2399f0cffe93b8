"""Merges events into the file of a deadline tracker."""

from collections.abc import Sequence
from pathlib import Path

from ontoextract.events.event import Event
from ontoextract.events.trackers.gap_filler import GapFiller, entries_with_acronym
from ontoextract.events.trackers.tracker_formats import FORMATS


def export_tracker(
    format_name: str, events: Sequence[Event], existing: Path | None = None, *, new_series: bool = True
) -> tuple[str, list[str]]:
    """Return the tracker's YAML with these events merged in, and a line for each thing that a person should check.

    Without `new_series`, only the events of series that the file has are merged.
    """
    tracker_format = FORMATS[format_name]
    file = tracker_format.read(existing)
    if not new_series:
        events = [event for event in events if entries_with_acronym(file.entries, event, tracker_format.name_key)]
    report: list[str] = []
    owners: dict[int, str] = {}
    for event in sorted(events, key=lambda event: ((event.acronym or "").casefold(), event.year or 0, event.path)):
        filler = GapFiller(event, report)
        if not event.acronym:
            filler.report("left out, because it has no acronym")
        elif not event.year:
            filler.report("left out, because it has no year")
        elif event.status == "cancelled":
            filler.report("left out, because it is cancelled")
        else:
            tracker_format.merge_event(file.entries, filler, owners)
            if event.status:
                filler.report(f"to check: it is {event.status}")
    return file.dump(), report
