"""The format of ai-deadlines: an entry for each edition."""

import operator
import re
from dataclasses import replace
from datetime import datetime, time

from ontoextract.events.event import Deadline, Event
from ontoextract.events.formatting import country_name, safe_link
from ontoextract.events.trackers.gap_filler import (
    TBD,
    GapFiller,
    blank_keys,
    dates_agree,
    entries_with_acronym,
    format_tracker_dates,
    is_blank,
    latest_edition,
    links_agree,
    ranks_by_ranking,
    words_agree,
)
from ontoextract.events.trackers.tracker_deadlines import (
    REBUTTAL_START,
    main_deadlines,
    match_items,
    tracker_zone_name,
    unmatched_items,
)
from ontoextract.events.trackers.yaml_file import YamlMap, is_list_of_maps, to_scalar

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
_COPY_KEY_BY_KIND = {
    **_LEGACY_KEY_BY_KIND,
    REBUTTAL_START: "rebuttal_period_start",
    "rebuttal": "rebuttal_period_end",
    "notification": "final_decision_date",
}
"""Some entries repeat an item of `deadlines` under these keys."""
_OTHER_CALL = re.compile(r"workshop|tutorial|proposal|special session|competition|challenge|panel|doctoral")
_OTHER_STEP = re.compile(r"video|paper registration")
"""Labels of steps that share a type with another: a paper's registration and the attendees'."""
_OTHER_TRACK = re.compile(r"demo|poster|industr|short|late.breaking|journal|student|artifact|supplement|commit")
_MAIN_TRACK = re.compile(r"\b(?:main|full|long|regular)\b")
_COUNTRY_ABBREVIATIONS = {"US": "USA", "GB": "UK", "AE": "UAE"}


def find_problem(edition: YamlMap) -> str | None:
    """Return why an entry is not in this format, or None if it is."""
    if not edition.get("title"):
        return "has no 'title'"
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
    series = entries_with_acronym(entries, event, "full_name")
    unused = (entry for entry in series if id(entry) not in owners)
    edition = next((entry for entry in unused if str(entry["year"]) == str(event.year)), None)
    is_new = edition is None
    if edition is None:
        filler.begin_edition(latest_edition(series))
        edition = {}
        filler.inherit(edition, "title")
        edition = {"title": to_scalar(event.acronym), **edition, "year": event.year}
        entries.append(edition)
    owners[id(edition)] = event.path
    filler.fill_id(edition, entries)
    filler.inherit(edition, "full_name")
    filler.fill(edition, "full_name", event.name)
    filler.fill(edition, "link", safe_link(event.home_page), links_agree)
    missing = _merge_deadlines(edition, filler)
    filler.fill(edition, "date", format_tracker_dates(event), dates_agree)
    if is_new:
        edition.setdefault("date", TBD)  # The tracker's validation requires it.
    filler.fill(edition, "start", event.start and str(event.start), operator.eq)
    filler.fill(edition, "end", event.end and str(event.end), operator.eq)
    filler.fill(edition, "city", event.city)
    if event.country:
        _fill_country(edition, event.country, filler)
    filler.fill(edition, "venue", event.venue, agree=None)
    filler.inherit(edition, "tags")
    filler.fill(edition, "tags", list(event.tags), agree=None)
    rankings = ", ".join(f"{ranking.upper()}: {rank}" for ranking, rank in ranks_by_ranking(event).items())
    filler.inherit(edition, "rankings", "era_rating")
    filler.fill(edition, "rankings", rankings)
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
        theirs = [item for item in items if item.get("type") in (type_, kind) and _is_ours(item, filler.event)]
        if len(ours) == 1 and not theirs and _LEGACY_KEY_BY_KIND.get(kind, "") in edition:
            _fill_legacy_key(edition, ours[0], filler)
            missing += blank_keys(edition, "timezone")
            continue
        matches = match_items(ours, theirs, "date")
        for deadline, match in zip(ours, matches, strict=True):
            if not match and not filler.may_add([deadline], unmatched_items(theirs, matches)):
                continue
            item = match or {"type": type_, "label": to_scalar(deadline.title), "date": None}
            _fill_item(edition, item, deadline, filler)
            if is_blank(item.get("date")):
                continue
            if not item.get("timezone") and not edition.get("timezone"):
                missing.append(f"timezone of {type_}")
            if not match:
                items.append(item)
    if items:
        edition["deadlines"] = items
    elif is_blank(edition.get("deadline")):
        missing.append("deadlines")
    return missing


def _is_ours(item: YamlMap, event: Event) -> bool:
    """Return whether an item is about the call that we write. Only its label tells workshop proposals from papers."""
    label = str(item.get("label") or "").lower()
    others = _OTHER_CALL.findall(label) + _OTHER_STEP.findall(label)
    if not _MAIN_TRACK.search(label):
        others += _OTHER_TRACK.findall(label)
    ours = " ".join([event.type, *(deadline.qualifier for deadline in main_deadlines(event))]).lower()
    return all(word in ours for word in others)


def _fill_item(edition: YamlMap, item: YamlMap, deadline: Deadline, filler: GapFiller) -> None:
    before = item.get("date")
    if is_blank(before):
        filler.fill(item, "timezone", tracker_zone_name(deadline), agree=None)
    filler.fill_deadline(item, "date", deadline, item.get("timezone") or edition.get("timezone"))
    copy_key = _COPY_KEY_BY_KIND.get(deadline.kind, "")
    if is_blank(before) or item["date"] == before or is_blank(edition.get(copy_key)):
        return
    if str(edition[copy_key]) == str(before):
        edition[copy_key] = item["date"]
    else:
        filler.report(f"to check: {copy_key} is still '{edition[copy_key]}'")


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
