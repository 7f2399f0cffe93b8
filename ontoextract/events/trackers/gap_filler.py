"""Fills the gaps in a tracker's entry. A value that is already there is never changed: a difference is reported."""

import re
from collections.abc import Callable, Iterable, Sequence

from ontoextract.common.text import words
from ontoextract.common.urls import is_under, site_path
from ontoextract.events.event import Deadline, Event
from ontoextract.events.formatting import format_date
from ontoextract.events.trackers.tracker_deadlines import UNKNOWN_ZONE, is_same_deadline, local_time, parse_tracker_zone
from ontoextract.events.trackers.yaml_file import YamlMap, add_comment, to_scalar

TBD = "TBD"
Agreement = Callable[[str, str], bool]
"""Tells whether the tracker's value, the first argument, agrees with ours."""


def is_blank(value: object) -> bool:
    """Return whether a tracker's value is missing, empty or a placeholder."""
    return value in (None, []) or str(value).strip().upper() in ("", TBD, "TBA")


def blank_keys(entry: YamlMap, *keys: str) -> list[str]:
    return [key for key in keys if is_blank(entry.get(key))]


def words_agree(theirs: str, ours: str) -> bool:
    """Return whether one text has all the words of the other."""
    their_words, our_words = set(words(theirs)), set(words(ours))
    return their_words <= our_words or our_words <= their_words


def dates_agree(theirs: str, ours: str) -> bool:
    """Compare two written ranges of dates, such that `Jun. 04-07, 2027` agrees with `June 4-7, 2027`."""

    def tokens(text: str) -> set[str]:
        return {word[:3] if word.isalpha() else word.lstrip("0") for word in words(text)}

    return tokens(ours) <= tokens(theirs)


def links_agree(theirs: str, ours: str) -> bool:
    """Return whether one URL is the other or lies below it, whatever their scheme and `www.`."""
    their_path, our_path = ((site_path(url) or url).casefold().rstrip("/") for url in (theirs, ours))
    return is_under(their_path, our_path) or is_under(our_path, their_path)


class GapFiller:
    """Writes one event's values into a tracker's entries, and adds to the report what a person must decide."""

    def __init__(self, event: Event, report_lines: list[str]) -> None:
        self.event = event
        self._report_lines = report_lines

    def report(self, message: str) -> None:
        self._report_lines.append(f"{self.event.title}: {message}")

    def begin_edition(self, previous: YamlMap | None) -> None:
        """Note that the event is new to the tracker. `previous` is the latest edition that it has."""

    def inherit(self, edition: YamlMap, *keys: str) -> None:
        """Copy these keys from the previous edition to a new one. A merge writes only what the store says."""

    def require(self, edition: YamlMap, key: str, *, inherited: bool = False) -> None:
        """Give a new edition a key that the tracker's validation requires. A merge leaves that to a person."""

    def may_add(self, deadlines: Sequence[Deadline], unmatched: Sequence[YamlMap]) -> bool:
        """Return whether to add an item with these deadlines, beside the edition's items that match none of ours."""
        return True

    def report_missing(self, keys: Sequence[str]) -> None:
        if keys:
            self.report(f"to fill in: {', '.join(dict.fromkeys(keys))}")

    def fill(self, entry: YamlMap, key: str, value: object, agree: Agreement | None = words_agree) -> None:
        """Set a key that is blank, or else report if its value disagrees. With `agree=None`, any value is accepted."""
        if value in (None, "", []):
            return
        if is_blank(entry.get(key)):
            entry[key] = to_scalar(value)
        elif agree and not agree(str(entry[key]), str(value)):
            self.report(f"disagreement on {key}: kept '{entry[key]}', but the call says '{value}'")

    def fill_deadline(self, entry: YamlMap, key: str, deadline: Deadline, zone_name: object) -> None:
        """Set or compare a deadline, in the time zone that the tracker gives for this key."""
        zone, name = parse_tracker_zone(zone_name), deadline.title.lower()
        theirs, ours = entry.get(key), str(deadline.date if zone_name == UNKNOWN_ZONE else local_time(deadline, zone))
        if self.event.withholds(deadline.path):
            self.report(f"held back: {name}, because it is unconfirmed")
        elif deadline.is_approximate:
            if is_blank(theirs):
                self.report(f"to fill in: {name}, because the call only says about {format_date(deadline.date)}")
        elif deadline.instant and not zone and not is_blank(zone_name) and zone_name != UNKNOWN_ZONE:
            self.report(f"to check: {name} is {ours} {deadline.zone}, and the timezone '{zone_name}' is unknown")
        elif is_blank(theirs):
            entry[key] = to_scalar(ours)
            if not deadline.is_confirmed:
                add_comment(entry, key, "unconfirmed")
                self.report(f"to check: {name} is unconfirmed")
            if zone and not deadline.instant:
                self.report(f"to check: {name} is written under the timezone {zone_name}, but the call states none")
        elif not is_same_deadline(theirs, deadline, zone):
            stated = ours if deadline.time or deadline.instant else deadline.date
            in_zone = f" (both in {zone_name})" if zone and deadline.instant else ""
            self.report(f"disagreement on {name}: kept '{theirs}', but the call says '{stated}'{in_zone}")

    def fill_id(self, edition: YamlMap, all_editions: Iterable[YamlMap]) -> None:
        """Give an edition that has no `id` an unused one, such as `quill27` or `quill27-2`."""
        acronym = re.sub("[^a-z0-9]", "", _compact(self.event.acronym or ""))
        stem = f"{acronym}{(self.event.year or 0) % 100:02}"
        taken = {str(other.get("id")) for other in all_editions}
        candidate, number = stem, 1
        while candidate in taken:
            number += 1
            candidate = f"{stem}-{number}"
        self.fill(edition, "id", candidate, agree=None)


def entries_with_acronym(entries: Iterable[YamlMap], event: Event, name_key: str) -> list[YamlMap]:
    """Return the entries titled with the event's acronym. Those whose full name is most like the event's come first."""
    acronym, name_words = _compact(event.acronym or ""), set(words(event.name or ""))
    matching = (entry for entry in entries if _compact(str(entry["title"])) == acronym)
    return sorted(matching, key=lambda entry: -len(name_words.intersection(words(str(entry.get(name_key))))))


def ranks_by_ranking(event: Event) -> dict[str, str]:
    """Return the ranks of the event's series, such as `{"core": "A*"}` for `CORE A*`."""
    parts = (rank.rpartition(" ") for rank in event.ranks)
    return {ranking.lower(): rank for ranking, _, rank in parts if ranking}


def latest_edition(editions: Iterable[YamlMap]) -> YamlMap | None:
    dated = (edition for edition in editions if str(edition.get("year")).isdecimal())
    return max(dated, key=lambda edition: int(edition["year"]), default=None)


def format_tracker_dates(event: Event) -> str | None:
    """Return the event's dates as the trackers write them, in ASCII: `June 14-17, 2027`."""
    start, end = event.start or event.end, event.end or event.start
    if not start or not end:
        return None
    first, last = f"{start:%B} {start.day}", f"{end:%B} {end.day}, {end.year}"
    if start.year != end.year:
        return f"{first}, {start.year} - {last}"
    if start.month != end.month:
        return f"{first} - {last}"
    return last if start == end else f"{first}-{end.day}, {end.year}"


def _compact(text: str) -> str:
    return "".join(words(text))
