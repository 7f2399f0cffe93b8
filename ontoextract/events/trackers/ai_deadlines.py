"""ai-deadlines: an entry for each edition."""

from dataclasses import replace
from datetime import datetime, time

from ontoextract.events.event import Deadline
from ontoextract.events.formatting import country_name
from ontoextract.events.outgoing import web_link
from ontoextract.events.trackers.gap_filler import (
    Filling,
    blanks,
    days_in_ascii,
    is_blank,
    namesakes,
    same_days,
    same_site,
    same_words,
)
from ontoextract.events.trackers.tracker_deadlines import REBUTTAL_START, main_deadlines, pair, zone_name
from ontoextract.events.trackers.yaml_file import Entry, are_entries, scalar

_TYPES = {
    "abstract": "abstract",
    "submission": "paper",
    REBUTTAL_START: "rebuttal_start",
    "rebuttal": "rebuttal_end",
    "notification": "notification",
    "camera-ready": "camera_ready",
    "registration": "registration",
}
_OLDER_KEYS = {"abstract": "abstract_deadline", "submission": "deadline"}
"""Where entries had their dates before there was a list of `deadlines`."""
_SHORT_COUNTRIES = {"US": "USA", "GB": "UK", "AE": "UAE"}


def fault_of(edition: Entry) -> str | None:
    if "year" not in edition:
        return "has no 'year'"
    return None if are_entries(edition.get("deadlines") or []) else "has 'deadlines' that are no list"


def merge(entries: list[Entry], filling: Filling, owners: dict[int, str]) -> None:
    """`owners` tells which event has taken an entry, so that two with one acronym and year stay apart."""
    event = filling.event
    free = (it for it in namesakes(entries, event, "full_name") if id(it) not in owners)
    if (edition := next((it for it in free if str(it["year"]) == str(event.year)), None)) is None:
        entries.append(edition := {"title": scalar(event.acronym), "year": event.year})
    owners[id(edition)] = event.path
    filling.put_id(edition, entries)
    filling.put(edition, "full_name", event.name)
    filling.put(edition, "link", web_link(event.home_page), same_site)
    missing = _merge_deadlines(edition, filling)
    filling.put(edition, "date", days_in_ascii(event), same_days)
    filling.put(edition, "start", event.start and str(event.start), str.__eq__)
    filling.put(edition, "end", event.end and str(event.end), str.__eq__)
    filling.put(edition, "city", event.city)
    if code := event.country:
        short = (code, _SHORT_COUNTRIES.get(code))
        filling.put(edition, "country", country_name(code), lambda it, ours: it in short or same_words(it, ours))
    filling.put(edition, "venue", event.venue, None)
    filling.ask_for(blanks(edition, "full_name", "link", "date", "city", "country", "tags") + missing)


def _merge_deadlines(edition: Entry, filling: Filling) -> list[str]:
    """Returns what is still missing."""
    deadlines = main_deadlines(filling.event)
    deadlines += [start for it in deadlines if (start := _start_of_rebuttal(it))]
    listed, missing = edition.get("deadlines") or [], []
    for kind, type_ in _TYPES.items():
        ours = [it for it in deadlines if it.kind == kind]
        theirs = [item for item in listed if item.get("type") in (type_, kind)]
        if len(ours) == 1 and not theirs and (key := _OLDER_KEYS.get(kind, "")) in edition:
            if all(is_blank(edition.get(it)) for it in _OLDER_KEYS.values()):
                filling.put(edition, "timezone", zone_name(ours[0]), None)
            filling.put_deadline(edition, key, ours[0], edition.get("timezone"))
            missing += blanks(edition, "timezone")
            continue
        items = pair([it.date for it in ours], theirs, lambda item: item.get("date"))
        for deadline, paired in zip(ours, items, strict=True):
            item = paired or {"type": type_, "label": scalar(deadline.title), "date": None}
            # An item with no zone of its own has the entry's.
            if is_blank(item.get("date")):
                filling.put(item, "timezone", zone_name(deadline), None)
            zone = item.get("timezone") or edition.get("timezone")
            filling.put_deadline(item, "date", deadline, zone)
            if not is_blank(item.get("date")):
                missing += [] if zone else [f"timezone of {type_}"]
                if not paired:
                    listed.append(item)
    if listed:
        edition["deadlines"] = listed
    return missing if listed or not is_blank(edition.get("deadline")) else [*missing, "deadlines"]


def _start_of_rebuttal(deadline: Deadline) -> Deadline | None:
    if deadline.kind != "rebuttal" or not deadline.opens:
        return None
    instant = deadline.instant and datetime.combine(deadline.opens, time.min, deadline.instant.tzinfo)
    return replace(deadline, kind=REBUTTAL_START, date=deadline.opens, instant=instant, time=None)
