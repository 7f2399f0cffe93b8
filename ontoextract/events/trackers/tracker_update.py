"""Brings a tracker's file or checkout up to date in place, and summarises the changes for a pull request."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from ontoextract.common.safe_text import printable
from ontoextract.common.text import words
from ontoextract.common.urls import site_of
from ontoextract.errors import OntoextractError
from ontoextract.events.alerts.alert_markdown import code_span, markdown_text
from ontoextract.events.event import Event
from ontoextract.events.trackers.citations import CitedValue, without_unsure_values
from ontoextract.events.trackers.gap_filler import entries_with_acronym
from ontoextract.events.trackers.tracker_deadlines import main_deadlines
from ontoextract.events.trackers.tracker_formats import FORMATS, TrackerFormat, read_tracker_files
from ontoextract.events.trackers.updater import TrackerChange, Updater
from ontoextract.events.trackers.yaml_file import TrackerFile, YamlMap

_COMMON_WORDS = frozenset(
    words("acm ieee annual international european conference symposium workshop meeting the on of and in for")
)
"""Words that two names may share without being one series."""


class TrackerUpdate(NamedTuple):
    """What an update did."""

    summary: str
    """Markdown, with a quote and a link for each change. Empty if nothing changed."""
    notes: list[str]
    """What a person should check."""


def update_tracker(
    format_name: str, path: Path, events: Sequence[Event], cite: Callable[[Event], Mapping[str, CitedValue]]
) -> TrackerUpdate:
    """Apply the events' sure extensions and new editions to the series that the tracker has."""
    tracker_format, notes = FORMATS[format_name], list[str]()
    files = read_tracker_files(tracker_format, path, notes)
    all_entries = [entry for file in files for entry in file.entries]
    taken_ids = {str(edition.get("id")) for edition in tracker_format.editions(all_entries)}
    sections: dict[TrackerFile, list[str]] = {}
    updated: set[tuple[TrackerFile, str, int]] = set()
    for event in sorted(events, key=lambda event: ((event.acronym or "").casefold(), event.year or 0, event.path)):
        file = _find_file(files, event, tracker_format, notes)
        if not file or not event.year:
            continue
        if (edition := (file, (event.acronym or "").casefold(), event.year)) in updated:
            notes.append(f"{event.title}: left out, because the store has it twice: {event.path}")
            continue
        updated.add(edition)
        citations = cite(event)
        updater = Updater(without_unsure_values(event, citations), notes, citations, taken_ids)
        if _is_wanted(updater, tracker_format.editions(entries_with_acronym(file.entries, event, "title"))):
            tracker_format.merge_event(file.entries, updater, {})
        if updater.changes and file.path:
            name = file.path.relative_to(path) if path.is_dir() else Path(path.name)
            sections.setdefault(file, []).append(_section(event, name, updater.changes))
    summary = []
    for file, own_sections in sections.items():
        try:
            file.save()
        except OntoextractError as error:
            if not path.is_dir():
                raise
            notes.append(f"left out: {error}")
        else:
            summary += own_sections
    return TrackerUpdate("\n".join(summary), notes)


def _find_file(
    files: Sequence[TrackerFile], event: Event, tracker_format: TrackerFormat, notes: list[str]
) -> TrackerFile | None:
    """Return the file that has the event's series. An acronym is not enough, because some stand for two series."""
    likeness = {
        file: _likeness(entries, event, tracker_format)
        for file in files
        if (entries := entries_with_acronym(file.entries, event, tracker_format.name_key))
    }
    best = [file for file, score in likeness.items() if score and score == max(likeness.values())]
    if len(best) == 1:
        return best[0]
    if likeness:
        names = ", ".join(str(file.path) for file in likeness)
        notes.append(f"{event.title}: left out, because its name and site do not show that it is the series in {names}")
    return None


def _likeness(entries: list[YamlMap], event: Event, tracker_format: TrackerFormat) -> int:
    """Count the signs that the entries are the event's series: its dblp key, its site, and its name."""
    sites = {_site_without_year(edition.get("link")) for edition in tracker_format.editions(entries)} - {""}
    ours = _telling_words(event.name)
    names = [name for entry in entries if (name := _telling_words(entry.get(tracker_format.name_key)))]
    signs = [
        bool(event.dblp) and any(f"conf/{entry.get('dblp')}" == event.dblp for entry in entries),
        _site_without_year(event.home_page) in sites,
        not ours or not names or any(2 * len(ours & name) > min(len(ours), len(name)) for name in names),
    ]
    return sum(signs)


def _site_without_year(url: object) -> str:
    return re.sub(r"\d", "", site_of(str(url)))


def _telling_words(name: object) -> set[str]:
    return {word for word in words(str(name or "")) if word.isalpha()} - _COMMON_WORDS


def _is_wanted(updater: Updater, editions: Iterable[YamlMap]) -> bool:
    """Return whether the event is an edition that the tracker has, or a later one with a sure deadline."""
    event = updater.event
    years = {str(edition.get("year")) for edition in editions}
    is_new = str(event.year) not in years
    if is_new and str(event.year) < max(filter(str.isdigit, years), default=""):
        return False
    if event.status:
        updater.report(f"to check: it is {event.status}")
    if event.status == "cancelled":
        return False
    has_sure_deadline = any(
        deadline.kind in ("abstract", "submission") and deadline.is_confirmed and not deadline.is_approximate
        for deadline in main_deadlines(event)
    )
    if is_new and not has_sure_deadline:
        updater.report("held back: the new edition, because it has no sure or checked deadline")
    return has_sure_deadline or not is_new


def _section(event: Event, file_name: Path, changes: list[TrackerChange]) -> str:
    lines = [f"### {markdown_text(event.title)} ({code_span(printable(str(file_name)))})", ""]
    for text, citation in changes:
        lines.append(f"- {markdown_text(text[0].upper() + text[1:])}")
        if citation:
            quote = code_span(printable(citation.quote)) if citation.quote.strip() else None
            checked = citation.checked and f"checked on {citation.checked}"
            parts = (quote, citation.link and f"<{citation.link}>", checked)
            lines.append("  - " + " · ".join(filter(None, parts)))
    return "\n".join(lines) + "\n"
