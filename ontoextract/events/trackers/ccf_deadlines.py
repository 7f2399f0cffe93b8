"""The format of ccf-deadlines: an entry for each series, which lists its editions under `confs`."""

import operator

from ontoextract.events.event import Deadline
from ontoextract.events.formatting import format_place, safe_link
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
    main_deadlines,
    match_items,
    tracker_zone_name,
    unmatched_items,
)
from ontoextract.events.trackers.yaml_file import YamlMap, is_list_of_maps, to_scalar

_KEY_BY_KIND = {"abstract": "abstract_deadline", "submission": "deadline"}
_CATEGORIES = ("DS", "NW", "SC", "SE", "DB", "CT", "CG", "AI", "HI", "MX")
_RANKS_BY_RANKING = {"ccf": ("A", "B", "C", "N"), "core": ("A*", "A", "B", "C", "N"), "thcpl": ("A", "B", "N")}
"""The ranks that the tracker's schema allows."""


def find_problem(series: YamlMap) -> str | None:
    """Return why an entry is not in this format, or None if it is."""
    if not series.get("title"):
        return "has no 'title'"
    if not is_list_of_maps(series.get("confs")):
        return "has no list of 'confs'"
    if not all(is_list_of_maps(edition.get("timeline") or []) for edition in series["confs"]):
        return "has a 'timeline' that is not a list of rounds"
    return None


def all_editions(entries: list[YamlMap]) -> list[YamlMap]:
    return [edition for series in entries for edition in series["confs"]]


def merge_event(entries: list[YamlMap], filler: GapFiller, owners: dict[int, str]) -> None:
    """Add the filler's event to the entries, or fill the gaps in its edition.

    `owners` maps the `id()` of each entry that was used to its series, so that two series with one acronym stay apart.
    """
    event = filler.event
    series = _find_or_add_series(entries, filler, owners)
    filler.fill(series, "description", event.name)
    _fill_series(series, filler)
    editions = series.setdefault("confs", [])
    edition = next((edition for edition in editions if str(edition.get("year")) == str(event.year)), None)
    if edition is None:
        filler.begin_edition(latest_edition(editions))
        edition = {"year": event.year}
        editions.append(edition)
    filler.fill_id(edition, all_editions(entries))
    filler.fill(edition, "link", safe_link(event.home_page), links_agree)
    filler.require(edition, "link", inherited=True)
    _merge_timeline(edition, filler)
    filler.fill(edition, "date", format_tracker_dates(event), dates_agree)
    filler.require(edition, "date")
    filler.fill(edition, "place", format_place(event), lambda theirs, ours: words_agree(theirs, event.city or ours))
    filler.require(edition, "place")
    missing = blank_keys(series, "description", "sub", "rank", "dblp")
    missing += blank_keys(edition, "link", "timezone", "date", "place")
    for item in edition["timeline"]:
        missing += blank_keys(item, "deadline")
    filler.report_missing(missing)


def _fill_series(series: YamlMap, filler: GapFiller) -> None:
    """Fill the category, ranks and dblp key, which come from the watch list or from `link`."""
    event = filler.event
    filler.fill(series, "sub", next((tag.upper() for tag in event.tags if tag.upper() in _CATEGORIES), None), None)
    ranks = {} if is_blank(series.get("rank")) else series["rank"]
    if isinstance(ranks, dict):
        for ranking, rank in ranks_by_ranking(event).items():
            if rank in _RANKS_BY_RANKING.get(ranking, ()):
                filler.fill(ranks, ranking, rank, operator.eq)
        if ranks:
            series["rank"] = ranks
    if event.dblp and event.dblp.startswith("conf/"):
        filler.fill(series, "dblp", event.dblp.removeprefix("conf/"), operator.eq)


def _find_or_add_series(entries: list[YamlMap], filler: GapFiller, owners: dict[int, str]) -> YamlMap:
    event = filler.event
    owner = event.series or event.acronym or ""
    candidates = entries_with_acronym(entries, event, "description")
    series = next((entry for entry in candidates if owners.get(id(entry), owner) == owner), None)
    if series is None:
        series = {"title": to_scalar(event.acronym)}
        entries.append(series)
    owners[id(series)] = owner
    return series


def _merge_timeline(edition: YamlMap, filler: GapFiller) -> None:
    rounds = _group_by_round(main_deadlines(filler.event))
    timeline = edition["timeline"] = edition.get("timeline") or []
    # A zone would also apply to the times that the tracker already has, so it is set only if there are none.
    if all(is_blank(item.get(key)) for item in timeline for key in _KEY_BY_KIND.values()):
        zones = (tracker_zone_name(deadline) for deadlines in rounds for deadline in reversed(deadlines))
        filler.fill(edition, "timezone", next(filter(None, zones), None), agree=None)
    filler.require(edition, "timezone", inherited=True)
    matches = match_items([deadlines[-1] for deadlines in rounds], timeline, "deadline")
    unmatched = unmatched_items(timeline, matches)
    for deadlines, match in zip(rounds, matches, strict=True):
        if match is None and not filler.may_add(deadlines, unmatched):
            continue
        item = {} if match is None else match
        for deadline in deadlines:
            filler.fill_deadline(item, _KEY_BY_KIND[deadline.kind], deadline, edition.get("timezone"))
        item.setdefault("deadline", TBD)
        if match is None:
            filler.fill(item, "comment", deadlines[-1].qualifier)
            timeline.append(item)
    if not timeline:
        timeline.append({"deadline": TBD})


def _group_by_round(deadlines: list[Deadline]) -> list[list[Deadline]]:
    """Return, for each round of each track, its abstract deadline, its paper deadline, or both in that order."""
    rounds: dict[tuple[str, str | None], list[Deadline]] = {}
    for deadline in deadlines:
        if deadline.kind in _KEY_BY_KIND:
            rounds.setdefault((deadline.track_key, _round_of(deadline, deadlines)), []).append(deadline)
    return [sorted(group, key=lambda deadline: deadline.kind != "abstract") for group in rounds.values()]


def _round_of(deadline: Deadline, deadlines: list[Deadline]) -> str | None:
    """Return a deadline's round. An abstract with none belongs to the next paper deadline, if that has no abstract."""
    if deadline.round or deadline.kind != "abstract":
        return deadline.round
    track = [other for other in deadlines if other.track_key == deadline.track_key]
    paper = next((other for other in track if other.kind == "submission" and other.date >= deadline.date), None)
    if not paper or any(other.kind == "abstract" and other.round == paper.round for other in track):
        return None
    return paper.round
