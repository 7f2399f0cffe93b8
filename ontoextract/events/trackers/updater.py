"""Decides what `export --update` writes: extensions, new editions, and values in place of `TBD`."""

import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime, timedelta, tzinfo
from typing import NamedTuple

from ontoextract.common.text import words
from ontoextract.events.event import SUBMISSION_KINDS, Deadline, Event
from ontoextract.events.trackers.citations import CitedValue
from ontoextract.events.trackers.gap_filler import TBD, Agreement, GapFiller, is_blank, words_agree
from ontoextract.events.trackers.tracker_deadlines import (
    MAX_EXTENSION_DAYS,
    UNKNOWN_ZONE,
    is_day,
    is_same_deadline,
    local_time,
    main_deadlines,
    parse_time,
    parse_tracker_zone,
    replaces_day,
)
from ontoextract.events.trackers.yaml_file import YamlMap, to_scalar

_FIELD_BY_KEY = {"date": "start", "start": "start", "end": "end", "place": "city", "city": "city", "country": "country"}
"""The keys of an edition that say when and where it is held, each with the field of `Event` that is cited for it."""
_SERIES_KEYS = ("dblp", "ccf", "core", "thcpl", "rankings")
_LEAST_EXTENSION = timedelta(hours=23)
"""A smaller difference on the call's own day is one of time zones, which a person must settle."""


class TrackerChange(NamedTuple):
    """One change to a tracker, with what it rests on."""

    text: str
    citation: CitedValue | None = None


class Updater(GapFiller):
    """Writes one event's sure values into a series that the tracker has, and lists each change."""

    def __init__(
        self, event: Event, report_lines: list[str], citations: Mapping[str, CitedValue], taken_ids: set[str]
    ) -> None:
        """`taken_ids` holds the ids of the whole checkout, and gains those that are given out."""
        super().__init__(event, report_lines)
        self.changes: list[TrackerChange] = []
        self._citations = citations
        self._taken_ids = taken_ids
        self._is_new = False
        self._previous: YamlMap = {}
        """The latest edition in the tracker, if the event is a new one."""

    def begin_edition(self, previous: YamlMap | None) -> None:
        self._is_new, self._previous = True, previous or {}
        self.changes.append(TrackerChange("new edition", self._citations.get("year")))

    def inherit(self, edition: YamlMap, *keys: str) -> None:
        for key in keys:
            if is_blank(edition.get(key)) and not is_blank(self._previous.get(key)):
                edition[key] = to_scalar(self._previous[key])

    def require(self, edition: YamlMap, key: str, *, inherited: bool = False) -> None:
        if not self._is_new or key in edition:
            return
        if inherited:
            self.inherit(edition, key)
        if key in edition:
            self.report(f"to check: {key} '{edition[key]}' is that of {self._previous['year']}")
        else:
            edition[key] = TBD

    def may_add(self, deadlines: Sequence[Deadline], unmatched: Sequence[YamlMap]) -> bool:
        deadline, name = deadlines[-1], deadlines[-1].title.lower()
        if not self._is_new and deadline.kind not in SUBMISSION_KINDS:
            return False
        if not any(other.is_confirmed and not other.is_approximate for other in deadlines):
            self.report(f"held back: {name}, because it is unconfirmed or vague")
            return False
        if not self._is_new and (not deadline.is_main_track or self._is_stray_round(deadline)):
            self._report_other_track(deadline)
            return False
        if unmatched:
            self.report(f"to check: {name} is on {deadline.date}, which is far from the dates in the file")
            return False
        return True

    def report_missing(self, keys: Sequence[str]) -> None:
        if self._is_new:
            super().report_missing(keys)

    def fill(self, entry: YamlMap, key: str, value: object, agree: Agreement | None = words_agree) -> None:
        """Fill a key of a new edition. In another, fill only a placeholder, the series' ranks and its dblp key."""
        is_wanted = key in _FIELD_BY_KEY and key in entry
        if not (self._is_new or is_wanted or key in (*_SERIES_KEYS, "timezone", "comment")):
            return
        before = entry.get(key)
        super().fill(entry, key, value, None if key == "description" else agree)
        if entry.get(key) == before:
            return
        if key in ("date", "place", "city") or (key in _FIELD_BY_KEY and not self._is_new):
            citation = self._citations.get(_FIELD_BY_KEY[key]) or self._citations.get("country")
            self.changes.append(TrackerChange(f"{key} is {entry[key]}", citation))
        elif key in _SERIES_KEYS:
            origin = "as in the watch list or the linked identifiers"
            self.changes.append(TrackerChange(f"the series' {key} is {entry[key]}, {origin}"))

    def fill_deadline(self, entry: YamlMap, key: str, deadline: Deadline, zone_name: object) -> None:
        before = entry.get(key)
        zone = parse_tracker_zone(zone_name)
        if not self._is_new and not _is_of_track(entry, before, deadline):
            if not is_same_deadline(before, deadline, zone):
                self._report_other_track(deadline)
            return
        is_comparable = zone or not deadline.instant or zone_name == UNKNOWN_ZONE
        is_sure = not self.event.withholds(deadline.path) and not deadline.is_approximate
        if is_sure and is_comparable and (extended := _extended_time(before, deadline, zone)):
            entry[key] = str(extended)
        elif not is_sure and is_same_deadline(before, deadline, zone):
            return
        else:
            super().fill_deadline(entry, key, deadline, zone_name)
        if entry.get(key) != before:
            verb = "is" if is_blank(before) else f"extended from {_to_the_minute(before)} to"
            text = f"{deadline.title.lower()} {verb} {_to_the_minute(entry[key])}"
            if zone:
                text += f" {zone_name}" if deadline.instant else f" {zone_name} (the call states no time zone)"
            self.changes.append(TrackerChange(text, self._citations.get(deadline.path)))

    def _is_stray_round(self, deadline: Deadline) -> bool:
        """Return whether only some deadlines of this kind have a round. They are then likely those of two calls."""
        rounds = [other.round for other in main_deadlines(self.event) if other.kind == deadline.kind]
        return len(rounds) > 1 and not all(rounds)

    def _report_other_track(self, deadline: Deadline) -> None:
        self.report(f"to check: {deadline.title.lower()} is on {deadline.date}, and may not be the file's track")

    def fill_id(self, edition: YamlMap, all_editions: Iterable[YamlMap]) -> None:
        """Give a new edition the id of the one before it with the new year, so that `fern2027` follows `fern2026`."""
        if not self._is_new:
            return
        old_year, new_year = str(self._previous.get("year"))[-2:], str(self.event.year)[-2:]
        following = re.sub(rf"{re.escape(old_year)}(?=\D*$)", new_year, str(self._previous.get("id") or ""))
        if following and following not in self._taken_ids:
            edition["id"] = following
        else:
            super().fill_id(edition, ({"id": id_} for id_ in self._taken_ids))
        self._taken_ids.add(edition["id"])


def _is_of_track(item: YamlMap, tracker_value: object, deadline: Deadline) -> bool:
    """Return whether a tracker's item may be this deadline. It is the main track's unless something shows otherwise."""
    if deadline.is_main_track:
        return True
    theirs = parse_time(tracker_value)
    label = words(str(item.get("comment") or item.get("label") or ""))
    is_named = set(words(deadline.track or deadline.track_key)) <= set(label)
    return is_named or bool(theirs and replaces_day(deadline, theirs.date()))


def _to_the_minute(tracker_value: object) -> str:
    return str(tracker_value) if is_day(tracker_value) else f"{parse_time(tracker_value):%Y-%m-%d %H:%M}"


def _extended_time(tracker_value: object, deadline: Deadline, zone: tzinfo | None) -> date | None:
    """Return the day or time to write if the deadline is an extension of the tracker's, and otherwise None."""
    theirs, ours = parse_time(tracker_value), local_time(deadline, zone)
    if not theirs:
        return None
    if is_day(tracker_value) or (not deadline.instant and not deadline.time):
        ours = datetime.combine(ours.date(), theirs.time())
    is_later = ours - theirs >= _LEAST_EXTENSION or (
        ours - theirs > timedelta(minutes=1) and theirs.date() < deadline.date
    )
    is_same_round = (ours - theirs).days <= MAX_EXTENSION_DAYS or replaces_day(deadline, theirs.date())
    if not is_later or not is_same_round:
        return None
    return ours.date() if is_day(tracker_value) else ours
