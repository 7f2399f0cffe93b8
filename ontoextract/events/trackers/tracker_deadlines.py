"""Deadlines as the trackers write them: a local date and time, with the time zone in a separate key."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from ontoextract.events.event import Deadline, Event
from ontoextract.events.trackers.yaml_file import YamlMap

REBUTTAL_START = "rebuttal start"
"""A kind of deadline that only the trackers have. Our records hold a rebuttal as one period."""
UNKNOWN_ZONE = "Unknown"
"""A `timezone` under which ccf-deadlines allows only days, without a time."""
_END_OF_DAY = time(23, 59, 59)
_MAX_OFFSET_HOURS = 12
MAX_EXTENSION_DAYS = 45
"""Two dates that are farther apart are taken for two rounds, not for one deadline that moved."""
_UTC_OFFSET = re.compile(r"(?:UTC|GMT)(?:(?P<sign>[+-])(?P<hours>\d\d?)(?::?(?P<minutes>\d\d))?)?")
_ZONE_ALIASES = {"AOE": "UTC-12", "PT": "America/Los_Angeles", "PST": "UTC-8", "PDT": "UTC-7"}


def main_deadlines(event: Event) -> list[Deadline]:
    """Return the deadlines of the main track, or all of them if only other tracks take papers.

    Those that are held back are included, so that no other track or round takes their place.
    """
    deadlines = sorted(_without_repeats([*event.deadlines, *event.held_back]), key=lambda deadline: deadline.closes)
    main = [deadline for deadline in deadlines if deadline.is_main_track]
    if any(deadline.kind in ("abstract", "submission") for deadline in main):
        return main
    return deadlines


def _without_repeats(deadlines: list[Deadline]) -> list[Deadline]:
    """Drop what one page gives without a round and another as a round's deadline. The later or the surer one stays."""
    kept = [deadline for deadline in deadlines if deadline.round]
    for deadline in deadlines:
        if deadline.round:
            continue
        twin = next((other for other in kept if other.round and _is_restated(deadline, other)), None)
        if twin is None:
            kept.append(deadline)
        elif twin.date in deadline.replaces or (twin.date == deadline.date and not twin.is_confirmed):
            kept[kept.index(twin)] = replace(deadline, round=twin.round)
        elif twin.date == deadline.date:
            kept[kept.index(twin)] = replace(twin, replaces=tuple(sorted({*twin.replaces, *deadline.replaces})))
    return kept


def _is_restated(first: Deadline, second: Deadline) -> bool:
    if (first.kind, first.track_key) != (second.kind, second.track_key):
        return False
    return first.date in (second.date, *second.replaces) or second.date in first.replaces


def replaces_day(deadline: Deadline, day: date) -> bool:
    """Return whether the deadline was moved from this day. A tracker's zone may put that on the day before or after."""
    return any(abs((day - earlier).days) <= 1 for earlier in deadline.replaces)


def tracker_zone_name(deadline: Deadline) -> str | None:
    """Return a deadline's zone as `AoE`, `UTC` or `UTC±N`, or None if the call states none.

    The trackers know only offsets of whole hours, up to twelve. A deadline with any other offset is given in UTC.
    """
    offset = deadline.instant.utcoffset() if deadline.instant else None
    if offset is None:
        return None
    hours, remainder = divmod(offset, timedelta(hours=1))
    if remainder or not hours or abs(hours) > _MAX_OFFSET_HOURS:
        return "UTC"
    return "AoE" if hours == -_MAX_OFFSET_HOURS else f"UTC{hours:+}"


def parse_tracker_zone(name: object) -> tzinfo | None:
    """Return the zone that a tracker's `timezone` names, or None if it is unknown."""
    text = _ZONE_ALIASES.get(str(name).upper(), str(name))
    try:
        if not (match := _UTC_OFFSET.fullmatch(text)):
            return ZoneInfo(text)
        offset = timedelta(hours=int(match["hours"] or 0), minutes=int(match["minutes"] or 0))
        if not offset:
            return UTC
        return timezone(-offset if match["sign"] == "-" else offset)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        return None


def local_time(deadline: Deadline, zone: tzinfo | None) -> datetime:
    """Return the deadline as a naive time in `zone`. If either has no zone, return the time that the call states."""
    if deadline.instant and zone:
        return deadline.instant.astimezone(zone).replace(tzinfo=None)
    default_time = time.min if deadline.kind == REBUTTAL_START else _END_OF_DAY
    return datetime.combine(deadline.date, deadline.time or default_time)


def is_same_deadline(tracker_value: object, deadline: Deadline, zone: tzinfo | None) -> bool:
    """Return whether both agree to the minute. If either states no time, the same day is enough."""
    theirs, ours = parse_time(tracker_value), local_time(deadline, zone)
    if not theirs:
        return False
    if abs(theirs - ours) <= timedelta(minutes=1):
        return True
    return (not deadline.time or is_day(tracker_value)) and theirs.date() == ours.date()


def is_day(tracker_value: object) -> bool:
    """Return whether a tracker's value is a day without a time."""
    return bool(re.fullmatch(r"\d{4}-\d\d-\d\d", str(tracker_value)))


def match_items(deadlines: Sequence[Deadline], items: Sequence[YamlMap], date_key: str) -> list[YamlMap | None]:
    """Return, for each of our deadlines, the tracker's item for the same deadline, or None if it has none.

    An item on a day that the deadline replaces is matched first, and then the closest pairs. A deadline that is left
    over takes an item that has no date yet.
    """
    if len(deadlines) == len(items) == 1:
        return [items[0]]
    item_days = {index: parsed.date() for index, item in enumerate(items) if (parsed := parse_time(item.get(date_key)))}
    pairs = sorted(
        (1 if replaces_day(deadline, item_day) else abs((deadline.date - item_day).days), day_index, item_index)
        for day_index, deadline in enumerate(deadlines)
        for item_index, item_day in item_days.items()
    )
    matches: dict[int, int] = {}
    for distance, day_index, item_index in pairs:
        if distance <= MAX_EXTENSION_DAYS and day_index not in matches and item_index not in matches.values():
            matches[day_index] = item_index
    undated = (item for index, item in enumerate(items) if index not in item_days)
    return [items[matches[index]] if index in matches else next(undated, None) for index in range(len(deadlines))]


def unmatched_items(items: Sequence[YamlMap], matches: Sequence[YamlMap | None]) -> list[YamlMap]:
    """Return the tracker's items that are none of our deadlines."""
    return [item for item in items if not any(item is match for match in matches)]


def parse_time(value: object) -> datetime | None:
    """Return a tracker's date and time, or None for a placeholder or anything else."""
    try:
        return datetime.fromisoformat(" ".join(str(value).split())).replace(tzinfo=None)
    except ValueError:
        return None
