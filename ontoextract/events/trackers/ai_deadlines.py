"""The format of ai-deadlines: an entry for each edition."""

import operator
from dataclasses import replace
from datetime import datetime, time

from ontoextract.events.event import Deadline
from ontoextract.events.formatting import country_name, safe_link
from ontoextract.events.trackers.gap_filler import (
    GapFiller,
    blank_keys,
    dates_agree,
    entries_with_acronym,
    format_tracker_dates,
    is_blank,
    links_agree,
    words_agree,
)
from ontoextract.events.trackers.tracker_deadlines import REBUTTAL_START, main_deadlines, match_items, tracker_zone_name
from ontoextract.events.trackers.yaml_file import YamlMap, is_list_of_maps, new_map, to_scalar

_TYPE_BY_KIND = {
    "abstract": "abstract",
    "submission": "paper",
    REBUTTAL_START: "rebuttal_start",
    "rebuttal": "rebuttal_end",
    "notification": "notification",
    "camera-ready": "camera_ready",
    "registration": "registration",
}
_LEGACY_KEY_BY_KIND = {"abstract": "abstract_deadline", "submission": "deadline"}
"""Older entries have these keys instead of a list of `deadlines`."""
_COUNTRY_ABBREVIATIONS = {"US": "USA", "GB": "UK", "AE": "UAE"}


def find_problem(edition: YamlMap) -> str | None:
    """Return why an entry is not in this format, or None if it is."""
    if "year" not in edition:
        return "has no 'year'"
    if not is_list_of_maps(edition.get("deadlines") or []):
        return "has 'deadlines' that are not a list"
    return None


def merge_event(entries: list[YamlMap], filler: GapFiller, owners: dict[int, str]) -> None:
    """Add the filler's event to the entries, or fill the gaps in its entry.

    `owners` maps the `id()` of each entry that was used to its event, so that two events with the same acronym and
    year stay apart.
    """
    event = filler.event
    unused = (entry for entry in entries_with_acronym(entries, event, "full_name") if id(entry) not in owners)
    edition = next((entry for entry in unused if str(entry["year"]) == str(event.year)), None)
    if edition is None:
        edition = {"title": to_scalar(event.acronym), "year": event.year}
        entries.append(edition)
    owners[id(edition)] = event.path
    filler.fill_id(edition, entries)
    filler.fill(edition, "full_name", event.name)
    filler.fill(edition, "link", safe_link(event.home_page), links_agree)
    missing = _merge_deadlines(edition, filler)
    filler.fill(edition, "date", format_tracker_dates(event), dates_agree)
    filler.fill(edition, "start", event.start and str(event.start), operator.eq)
    filler.fill(edition, "end", event.end and str(event.end), operator.eq)
    filler.fill(edition, "city", event.city)
    if event.country:
        _fill_country(edition, event.country, filler)
    filler.fill(edition, "venue", event.venue, agree=None)
    filler.report_missing(blank_keys(edition, "full_name", "link", "date", "city", "country", "tags") + missing)


def _fill_country(edition: YamlMap, code: str, filler: GapFiller) -> None:
    def countries_agree(theirs: str, ours: str) -> bool:
        return theirs in (code, _COUNTRY_ABBREVIATIONS.get(code)) or words_agree(theirs, ours)

    filler.fill(edition, "country", country_name(code), countries_agree)


def _merge_deadlines(edition: YamlMap, filler: GapFiller) -> list[str]:
    """Merge the event's deadlines into an entry, and return the names of what is still missing."""
    deadlines = main_deadlines(filler.event)
    deadlines += [start for deadline in deadlines if (start := _rebuttal_start(deadline))]
    items: list[YamlMap] = edition.get("deadlines") or []
    missing = []
    for kind, type_ in _TYPE_BY_KIND.items():
        ours = [deadline for deadline in deadlines if deadline.kind == kind]
        theirs = [item for item in items if item.get("type") in (type_, kind)]
        if len(ours) == 1 and not theirs and _LEGACY_KEY_BY_KIND.get(kind, "") in edition:
            _fill_legacy_key(edition, ours[0], filler)
            missing += blank_keys(edition, "timezone")
            continue
        matches = match_items([deadline.date for deadline in ours], theirs, "date")
        for deadline, match in zip(ours, matches, strict=True):
            item = match or new_map(type=type_, label=to_scalar(deadline.title), date=None)
            if is_blank(item.get("date")):
                filler.fill(item, "timezone", tracker_zone_name(deadline), agree=None)
            zone = item.get("timezone") or edition.get("timezone")
            filler.fill_deadline(item, "date", deadline, zone)
            if is_blank(item.get("date")):
                continue
            if not zone:
                missing.append(f"timezone of {type_}")
            if not match:
                items.append(item)
    if items:
        edition["deadlines"] = items
    elif is_blank(edition.get("deadline")):
        missing.append("deadlines")
    return missing


def _fill_legacy_key(edition: YamlMap, deadline: Deadline, filler: GapFiller) -> None:
    # A zone would also apply to the times that the tracker already has, so it is set only if there are none.
    if all(is_blank(edition.get(key)) for key in _LEGACY_KEY_BY_KIND.values()):
        filler.fill(edition, "timezone", tracker_zone_name(deadline), agree=None)
    filler.fill_deadline(edition, _LEGACY_KEY_BY_KIND[deadline.kind], deadline, edition.get("timezone"))


def _rebuttal_start(deadline: Deadline) -> Deadline | None:
    """Return the first day of a rebuttal period as a deadline of its own."""
    if deadline.kind != "rebuttal" or not deadline.opens:
        return None
    instant = deadline.instant and datetime.combine(deadline.opens, time.min, deadline.instant.tzinfo)
    return replace(deadline, kind=REBUTTAL_START, date=deadline.opens, instant=instant, time=None)
