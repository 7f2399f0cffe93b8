"""ccf-deadlines: an entry for each series, which holds its editions."""

from ontoextract.events.event import Deadline
from ontoextract.events.formatting import place_of
from ontoextract.events.outgoing import web_link
from ontoextract.events.trackers.gap_filler import (
    TBD,
    Filling,
    blanks,
    days_in_ascii,
    is_blank,
    namesakes,
    same_days,
    same_site,
    same_words,
)
from ontoextract.events.trackers.tracker_deadlines import main_deadlines, pair, zone_name
from ontoextract.events.trackers.yaml_file import Entry, are_entries, scalar

_KEYS = {"abstract": "abstract_deadline", "submission": "deadline"}


def fault_of(series: Entry) -> str | None:
    if not are_entries(series.get("confs")):
        return "has no list of 'confs'"
    is_sound = all(are_entries(edition.get("timeline") or []) for edition in series["confs"])
    return None if is_sound else "has a 'timeline' that is no list of rounds"


def merge(entries: list[Entry], filling: Filling, owners: dict[int, str]) -> None:
    """`owners` tells which series has taken an entry, so that two with one acronym stay apart."""
    event = filling.event
    owner = event.series or event.acronym or ""
    free = (it for it in namesakes(entries, event, "description") if owners.get(id(it), owner) == owner)
    if (series := next(free, None)) is None:
        entries.append(series := {"title": scalar(event.acronym)})
    owners[id(series)] = owner
    filling.put(series, "description", event.name)
    editions = series.setdefault("confs", [])
    if (edition := next((it for it in editions if str(it.get("year")) == str(event.year)), None)) is None:
        editions.append(edition := {"year": event.year})
    filling.put_id(edition, (it for entry in entries for it in entry["confs"]))
    filling.put(edition, "link", web_link(event.home_page), same_site)
    _merge_timeline(edition, filling)
    filling.put(edition, "date", days_in_ascii(event), same_days)
    filling.put(edition, "place", place_of(event), lambda theirs, ours: same_words(theirs, event.city or ours))
    filling.ask_for(
        blanks(series, "description", "sub", "rank", "dblp")
        + blanks(edition, "link", "timezone", "date", "place")
        + [key for item in edition["timeline"] for key in blanks(item, "deadline")]
    )


def _merge_timeline(edition: Entry, filling: Filling) -> None:
    rounds = _rounds(main_deadlines(filling.event))
    timeline = edition["timeline"] = edition.get("timeline") or []
    # A zone would give a meaning to the tracker's own times, so it is only set where they are ours too.
    zone = next((name for it in rounds for deadline in reversed(it) if (name := zone_name(deadline))), None)
    if all(is_blank(item.get(key)) for item in timeline for key in _KEYS.values()):
        filling.put(edition, "timezone", zone, None)
    items = pair([it[-1].date for it in rounds], timeline, lambda item: item.get("deadline"))
    for deadlines, paired in zip(rounds, items, strict=True):
        item = {} if paired is None else paired
        for deadline in deadlines:
            filling.put_deadline(item, _KEYS[deadline.kind], deadline, edition.get("timezone"))
        item.setdefault("deadline", TBD)
        if paired is None:
            filling.put(item, "comment", deadlines[-1].title.partition(" (")[2].removesuffix(")"))
            timeline.append(item)
    if not timeline:
        timeline.append({"deadline": TBD})


def _rounds(deadlines: list[Deadline]) -> list[list[Deadline]]:
    """Each has its abstract's deadline, its paper's, or both in that order."""
    rounds: dict[tuple[str, str | None], list[Deadline]] = {}
    for deadline in deadlines:
        if deadline.kind in _KEYS:
            rounds.setdefault((deadline.track_key, deadline.round), []).append(deadline)
    return [sorted(it, key=lambda deadline: deadline.kind != "abstract") for it in rounds.values()]
