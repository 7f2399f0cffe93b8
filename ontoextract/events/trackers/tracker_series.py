"""Reads the series that a checkout of ccf-deadlines, ai-deadlines or sec-deadlines lists, as a watch list's entries."""

import re
from collections.abc import Iterator
from pathlib import Path

from ontoextract.common.safe_text import printable
from ontoextract.common.urls import normalize_url
from ontoextract.errors import UsageError
from ontoextract.events.trackers.gap_filler import is_blank
from ontoextract.events.trackers.tracker_formats import AI_DEADLINES, CCF_DEADLINES, read_tracker_files
from ontoextract.events.trackers.yaml_file import TrackerFile, YamlMap
from ontoextract.events.watch_list import WatchedSeries

_SINGLE_FILE = "_data/conferences.yml"
"""Where sec-deadlines keeps all its editions, as did the first ai-deadlines."""
_DBLP_SUFFIX = re.compile(r"[\w-]+", re.ASCII)
"""ccf-deadlines has other text, such as `NO DBLP`, for a series that dblp does not list."""
_RANKING = re.compile(r"(\w+): *([^,\s]+)")
_NOT_RANKED = "N"
_YEAR_AT_END = re.compile(r"\s+(?:19|20)\d\d$")
_ORDINAL_AT_START = re.compile(r"^(?:The )?\d+(?:st|nd|rd|th) ", re.IGNORECASE)


def read_tracker_series(checkout: Path, notes: list[str]) -> list[WatchedSeries]:
    """Return each series with the address of its latest edition. What is left out is named in `notes`."""
    editions_by_series: dict[tuple[str, int], list[YamlMap]] = {}
    for number, edition in _read_editions(checkout, notes):
        acronym = _YEAR_AT_END.sub("", printable(str(edition["title"])))
        editions_by_series.setdefault((acronym.casefold(), number), []).append({**edition, "title": acronym})
    series = []
    for editions in editions_by_series.values():
        # A key that the latest edition lacks, such as its link, comes from the one before it.
        editions.sort(key=lambda edition: str(edition.get("year")))
        for edition in editions:
            edition["link"] = normalize_url(str(edition.get("link")))
        latest = {key: value for edition in editions for key, value in edition.items() if not is_blank(value)}
        if "link" in latest:
            series.append(_watched_series(editions[-1]["title"], latest))
        else:
            notes.append(f"left out: {editions[-1]['title']} has no address")
    return series


def _read_editions(checkout: Path, notes: list[str]) -> Iterator[tuple[int, YamlMap]]:
    """Yield each edition with the keys of ai-deadlines, after the number of its file, which keeps namesakes apart."""
    if (checkout / CCF_DEADLINES.data_folder).is_dir():
        for number, file in enumerate(read_tracker_files(CCF_DEADLINES, checkout, notes)):
            for series in file.entries:
                shared = {**series, "full_name": series.get("description"), "tags": series.get("sub")}
                yield from ((number, shared | edition) for edition in series["confs"] or [{}])
    elif (checkout / AI_DEADLINES.data_folder).is_dir():
        for number, file in enumerate(read_tracker_files(AI_DEADLINES, checkout, notes)):
            for edition in file.entries:
                yield number, {**edition, "rank": dict(_RANKING.findall(str(edition.get("rankings")))) or None}
    elif (checkout / _SINGLE_FILE).is_file():
        for edition in TrackerFile(checkout / _SINGLE_FILE, "sec-deadlines", 2, _find_problem).entries:
            renamed = {
                "title": edition.get("name"),
                "full_name": edition.get("description"),
                "tags": edition.get("sub"),
            }
            yield 0, renamed | edition
    else:
        places = f"{CCF_DEADLINES.data_folder}/, {AI_DEADLINES.data_folder}/ or {_SINGLE_FILE}"
        raise UsageError(
            f"{checkout} is no checkout of ccf-deadlines, ai-deadlines or sec-deadlines: it has no {places}"
        )


def _find_problem(edition: YamlMap) -> str | None:
    return None if edition.get("title", edition.get("name")) else "has no 'name'"


def _watched_series(acronym: str, edition: YamlMap) -> WatchedSeries:
    ranks, tags, dblp = edition.get("rank"), edition.get("tags", []), str(edition.get("dblp", ""))
    grades = ranks if isinstance(ranks, dict) else {}
    ranked = {name: grade for name, grade in grades.items() if not is_blank(grade) and grade != _NOT_RANKED}
    return WatchedSeries(
        acronym=acronym,
        url=edition["link"],
        name=_ORDINAL_AT_START.sub("", printable(str(edition.get("full_name", "")))) or None,
        dblp=f"conf/{dblp}" if _DBLP_SUFFIX.fullmatch(dblp) else None,
        ranks=tuple(printable(f"{str(name).upper()} {grade}") for name, grade in ranked.items()),
        tags=tuple(printable(str(tag)) for tag in (tags if isinstance(tags, list) else [tags]) if not is_blank(tag)),
    )
