"""Events, merged into a tracker's file."""

from collections.abc import Sequence
from pathlib import Path

from ontoextract.events.event import Event
from ontoextract.events.trackers import ai_deadlines as ai
from ontoextract.events.trackers import ccf_deadlines as ccf
from ontoextract.events.trackers.gap_filler import Filling
from ontoextract.events.trackers.yaml_file import Document

_TRACKERS = {"ccf-deadlines": (2, ccf.fault_of, ccf.merge), "ai-deadlines": (0, ai.fault_of, ai.merge)}


def tracker_file(name: str, events: Sequence[Event], existing: Path | None = None) -> tuple[str, list[str]]:
    """The YAML, and a line for each thing that its keeper should look at."""
    list_offset, fault_of, merge = _TRACKERS[name]
    document = Document(existing, name, list_offset, fault_of)
    report: list[str] = []
    owners: dict[int, str] = {}
    for event in sorted(events, key=lambda it: ((it.acronym or "").casefold(), it.year or 0, it.path)):
        filling = Filling(event, report)
        if not event.acronym or not event.year:
            filling.say(f"left out, for it has no {'year' if event.acronym else 'acronym'}")
        elif event.status == "cancelled":
            filling.say("left out, for it is cancelled")
        else:
            merge(document.entries, filling, owners)
            if event.status:
                filling.say(f"to check: it is {event.status}")
    return document.text(), report
