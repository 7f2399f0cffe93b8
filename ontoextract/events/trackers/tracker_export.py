"""Merges events into the file of a deadline tracker."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from ontoextract.events.event import Event
from ontoextract.events.trackers import ai_deadlines, ccf_deadlines
from ontoextract.events.trackers.gap_filler import GapFiller
from ontoextract.events.trackers.yaml_file import TrackerFile, YamlMap


class _TrackerFormat(NamedTuple):
    list_indent: int
    """How far the tracker indents a list under its key."""
    find_problem: Callable[[YamlMap], str | None]
    merge_event: Callable[[list[YamlMap], GapFiller, dict[int, str]], None]


_FORMATS = {
    "ccf-deadlines": _TrackerFormat(2, ccf_deadlines.find_problem, ccf_deadlines.merge_event),
    "ai-deadlines": _TrackerFormat(0, ai_deadlines.find_problem, ai_deadlines.merge_event),
}


def export_tracker(format_name: str, events: Sequence[Event], existing: Path | None = None) -> tuple[str, list[str]]:
    """Return the tracker's YAML with these events merged in, and a line for each thing that a person should check."""
    tracker_format = _FORMATS[format_name]
    file = TrackerFile(existing, format_name, tracker_format.list_indent, tracker_format.find_problem)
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
