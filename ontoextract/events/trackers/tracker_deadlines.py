"""Deadlines as the trackers write them: a clock's reading, and a zone apart from it."""

import re
from collections.abc import Callable, Sequence
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from ontoextract.events.event import MAIN_TRACK, Deadline, Event
from ontoextract.events.trackers.yaml_file import Entry

REBUTTAL_START = "rebuttal start"
"""A kind that only the trackers have."""
_END_OF_DAY = time(23, 59, 59)
_HOUR = timedelta(hours=1)
_FARTHEST_HOURS = 12
_LONGEST_EXTENSION = 45
"""Days. Dates farther apart are taken for two rounds."""
_OFFSET = re.compile(r"(?:UTC|GMT)(?:([+-])(\d\d?)(?::?(\d\d))?)?")
_ALIASES = {"AOE": "UTC-12", "PT": "America/Los_Angeles", "PST": "UTC-8", "PDT": "UTC-7"}


def main_deadlines(event: Event) -> list[Deadline]:
    """Those of the main track, or all where only other tracks take papers."""
    has_main = any(it.track_key == MAIN_TRACK and it.kind in ("abstract", "submission") for it in event.deadlines)
    return [it for it in event.deadlines if it.track_key == MAIN_TRACK or not has_main]


def zone_name(deadline: Deadline) -> str | None:
    """The trackers know whole hours up to twelve. Any other moment is given in UTC."""
    if not deadline.instant or (offset := deadline.instant.utcoffset()) is None:
        return None
    hours, rest = divmod(offset, _HOUR)
    if rest or not hours or abs(hours) > _FARTHEST_HOURS:
        return "UTC"
    return "AoE" if hours == -_FARTHEST_HOURS else f"UTC{hours:+}"


def read_zone(name: object) -> tzinfo | None:
    text = _ALIASES.get(str(name).upper(), str(name))
    try:
        if not (found := _OFFSET.fullmatch(text)):
            return ZoneInfo(text)
        offset = timedelta(hours=int(found[2] or 0), minutes=int(found[3] or 0))
        return timezone(-offset if found[1] == "-" else offset) if offset else UTC
    except (ZoneInfoNotFoundError, ValueError, OSError):
        return None


def reading(deadline: Deadline, zone: tzinfo | None) -> datetime:
    """What a clock in that zone shows. With no zone on either side, it is what the call says."""
    if deadline.instant and zone:
        return deadline.instant.astimezone(zone).replace(tzinfo=None)
    unsaid = time.min if deadline.kind == REBUTTAL_START else _END_OF_DAY
    return datetime.combine(deadline.date, deadline.time or unsaid)


def agrees(theirs: object, deadline: Deadline, zone: tzinfo | None) -> bool:
    """To the minute. Where the call names no time, the day is enough."""
    ours = reading(deadline, zone)
    if not (moment := _moment(theirs)):
        return False
    if abs(moment - ours) <= timedelta(minutes=1):
        return True
    return not deadline.time and moment.date() == ours.date()


def pair(days: Sequence[date], items: Sequence[Entry], value: Callable[[Entry], object]) -> list[Entry | None]:
    """For each of our days, the tracker's item that means the same deadline: the nearest, or else an undated one."""
    if len(days) == len(items) == 1:
        return [items[0]]
    dated = {at: moment.date() for at, item in enumerate(items) if (moment := _moment(value(item)))}
    gaps = sorted((abs((day - other).days), ours, at) for ours, day in enumerate(days) for at, other in dated.items())
    paired: dict[int, int] = {}
    for gap, ours, at in gaps:
        if gap <= _LONGEST_EXTENSION and ours not in paired and at not in paired.values():
            paired[ours] = at
    undated = (item for at, item in enumerate(items) if at not in dated)
    return [items[paired[ours]] if ours in paired else next(undated, None) for ours in range(len(days))]


def _moment(value: object) -> datetime | None:
    try:
        return datetime.fromisoformat(" ".join(str(value).split())).replace(tzinfo=None)
    except ValueError:
        return None
