"""Filling the gaps of a tracker's entry. What a person has entered is never changed, only questioned."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from ontoextract.common.text import words
from ontoextract.events.event import Deadline, Event
from ontoextract.events.formatting import day_of
from ontoextract.events.trackers.tracker_deadlines import agrees, read_zone, reading
from ontoextract.events.trackers.yaml_file import Entry, scalar

TBD = "TBD"
Likeness = Callable[[str, str], bool]


def is_blank(value: object) -> bool:
    return value in (None, []) or str(value).strip().upper() in ("", TBD, "TBA")


def same_words(theirs: str, ours: str) -> bool:
    """One may say more than the other."""
    first, second = set(words(theirs)), set(words(ours))
    return first <= second or second <= first


def same_days(theirs: str, ours: str) -> bool:
    """`Jun. 04-07, 2027` is `June 4-7, 2027`."""
    first, second = ({it[:3] if it.isalpha() else it.lstrip("0") for it in words(text)} for text in (theirs, ours))
    return second <= first


def same_site(theirs: str, ours: str) -> bool:
    first, second = (re.sub(r"^https?://(www\.)?", "", url.casefold()).rstrip("/") + "/" for url in (theirs, ours))
    return first.startswith(second) or second.startswith(first)


@dataclass(frozen=True)
class Filling:
    """The work on one edition."""

    event: Event
    report: list[str]

    def say(self, message: str) -> None:
        self.report.append(f"{self.event.title}: {message}")

    def put(self, entry: Entry, key: str, value: object, is_like: Likeness | None = same_words) -> None:
        """With no `is_like`, any value of the tracker's will do."""
        if value is None or value == "":
            return
        if is_blank(entry.get(key)):
            entry[key] = scalar(value)
        elif is_like and not is_like(str(entry[key]), str(value)):
            self.say(f"disagreement on {key}: kept '{entry[key]}', but the call says '{value}'")

    def put_deadline(self, entry: Entry, key: str, deadline: Deadline, zone_name: object) -> None:
        zone, theirs, name = read_zone(zone_name), entry.get(key), deadline.title.lower()
        ours = str(reading(deadline, zone))
        if deadline.is_approximate:
            if is_blank(theirs):
                self.say(f"to fill in: {name}, for the call only says about {day_of(deadline.date)}")
        elif deadline.instant and not zone and not is_blank(zone_name):
            self.say(f"to check: {name} is {ours} {deadline.zone}, and the timezone '{zone_name}' is unknown")
        elif is_blank(theirs):
            entry[key] = scalar(ours)
            if zone and not deadline.instant:
                self.say(f"to check: {name} stands under the timezone {zone_name}, but the call names none for it")
        elif not agrees(theirs, deadline, zone):
            said = ours if deadline.time or deadline.instant else deadline.date
            unit = f" (both in {zone_name})" if zone and deadline.instant else ""
            self.say(f"disagreement on {name}: kept '{theirs}', but the call says '{said}'{unit}")

    def put_id(self, entry: Entry, others: Iterable[Entry]) -> None:
        wanted = f"{''.join(words(self.event.acronym or ''))}{(self.event.year or 0) % 100:02}"
        wanted, taken = re.sub("[^a-z0-9]", "", wanted), {str(other.get("id")) for other in others}
        candidates = (wanted, *(f"{wanted}-{number}" for number in range(2, len(taken) + 2)))
        self.put(entry, "id", next(it for it in candidates if it not in taken), None)

    def ask_for(self, missing: Sequence[str]) -> None:
        if missing:
            self.say(f"to fill in: {', '.join(dict.fromkeys(missing))}")


def blanks(entry: Entry, *keys: str) -> list[str]:
    return [key for key in keys if is_blank(entry.get(key))]


def namesakes(entries: Iterable[Entry], event: Event, name_key: str) -> list[Entry]:
    """The entries with the event's acronym, the one whose long name is most like the event's first."""
    acronym, name = "".join(words(event.acronym or "")), set(words(event.name or ""))
    found = (entry for entry in entries if "".join(words(str(entry["title"]))) == acronym)
    return sorted(found, key=lambda entry: -len(name.intersection(words(str(entry.get(name_key))))))


def days_in_ascii(event: Event) -> str | None:
    """Such as `June 14-17, 2027`."""
    start, end = event.start or event.end, event.end or event.start
    if not start or not end:
        return None
    first, last = f"{start:%B} {start.day}", f"{end:%B} {end.day}, {end.year}"
    if start.year != end.year:
        return f"{first}, {start.year} - {last}"
    if start.month != end.month:
        return f"{first} - {last}"
    return last if start == end else f"{first}-{end.day}, {end.year}"
