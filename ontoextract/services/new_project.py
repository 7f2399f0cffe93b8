"""`init`: write a folder with a watch list, a file for corrections, and a workflow that runs them every night."""

import json
import re
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from ontoextract.common.decoding import decode
from ontoextract.common.safe_text import has_web_scheme, printable
from ontoextract.common.urls import normalize_url
from ontoextract.errors import SourceError, UsageError
from ontoextract.events.event import DEFAULT_TITLE
from ontoextract.events.trackers.tracker_series import read_tracker_series
from ontoextract.events.trackers.yaml_edits import edit_yaml
from ontoextract.events.watch_list import WatchedSeries
from ontoextract.services.extract import extract_one
from ontoextract.services.options import Execution

WORKFLOW = ".github/workflows/watch.yml"
_LIST_HEADER = "# Each series needs acronym and url. Optional: name, pages, dblp, rank, tags, render.\n"
_NAMED_ADDRESS = re.compile(r"([^=:]+?)(?:\s+(?:19|20)\d\d)?\s*=\s*(https?://.+)", re.IGNORECASE)
_PACKAGE_URL = re.compile(r"(?:git\+(?:https?|ssh)|https?)://[^\s/]+/\S+")
_PACKAGE_PATH = re.compile(r"\./\S+")
_CREDENTIALS = re.compile(r"https?://[^/]*@")


@dataclass(frozen=True)
class ProjectReport:
    """What `init` wrote."""

    series: int
    """How many series the new watch list has. 0 if there was a list already."""
    written: list[Path]
    kept: list[Path]
    """The files that were there already, and were left as they are."""
    notes: list[str]
    """What was left out of the list and why, and what the workflow still needs."""


def create_project(
    folder: Path, sources: Sequence[str], install_from: str, *, title: str | None = None, only: Sequence[str] = ()
) -> ProjectReport:
    """Write the files that the folder lacks. `only` keeps the series with one of these acronyms, ranks or tags."""
    texts = {
        "corrections.yml": _template("corrections.yml"),
        ".gitignore": _template("gitignore"),
        WORKFLOW: _workflow(_requirement(install_from), title or DEFAULT_TITLE),
    }
    has_list = (folder / "watch.yml").exists()
    if has_list and (sources or only):
        raise UsageError(f"{folder / 'watch.yml'} exists, and is never overwritten: edit it by hand")
    notes: list[str] = []
    series = [] if has_list else _select([one for source in sources for one in _read(source, notes)], only, notes)
    if _PACKAGE_PATH.fullmatch(install_from) and not (folder / install_from).exists():
        notes.append(f"The workflow installs {folder / install_from}, which is missing: put it there and commit it.")
    written, kept = [], []
    for name, text in {"watch.yml": _watch_list(series), **texts}.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with path.open("x", encoding="utf-8") as file:
                file.write(text)
            written.append(path)
        except FileExistsError:
            kept.append(path)
    return ProjectReport(len(series), written, kept, notes)


def _template(name: str) -> str:
    return (files("ontoextract.services") / "project_templates" / name).read_text(encoding="utf-8")


def _requirement(place: str) -> str:
    """Return what pip installs. It always names a place, because the name alone would be looked up on PyPI."""
    if _CREDENTIALS.search(place):
        raise UsageError("--install-from has a user name or password, which the workflow would make public")
    if _PACKAGE_URL.fullmatch(place):
        return f"ontoextract[render] @ {place}"
    if _PACKAGE_PATH.fullmatch(place):
        return f"{place}[render]"
    raise UsageError(
        "--install-from takes git+https://HOST/PATH, the address of a wheel, or a ./path within the project. "
        f"ontoextract is not on PyPI, so '{printable(place)}' could install someone else's code"
    )


def _workflow(requirement: str, title: str) -> str:
    if "${{" in requirement + title:
        raise UsageError("--title and --install-from cannot hold ${{, which GitHub would evaluate")
    # GitHub delays the runs that start on the hour, and sites are spared if not every project comes at once.
    values: dict[str, str | int] = {
        "MINUTE": 1 + zlib.crc32(title.encode(errors="replace")) % 59,
        "REQUIREMENT": requirement,
        "TITLE": printable(title),
    }
    return re.sub(
        r"%([A-Z]+)%", lambda name: json.dumps(values[name[1]], ensure_ascii=False), _template("workflow.yml")
    )


def _read(source: str, notes: list[str]) -> Iterator[WatchedSeries]:
    if has_web_scheme(source) or _NAMED_ADDRESS.fullmatch(source):
        yield _read_address(source)
    elif Path(source).is_dir():
        yield from read_tracker_series(Path(source), notes)
    elif Path(source).is_file():
        for number, line in enumerate(map(str.strip, decode(Path(source).read_bytes()).splitlines()), start=1):
            try:
                if line and not line.startswith("#"):
                    yield _read_address(line)
            except UsageError as error:
                raise UsageError(f"{source}, line {number}: {error}") from None
    else:
        raise UsageError(f"'{source}' is no folder, no file, and no address that starts with https:// or http://")


def _read_address(text: str) -> WatchedSeries:
    """Read `ACRONYM=URL`, or a URL alone, whose page is fetched to learn the acronym."""
    named = _NAMED_ADDRESS.fullmatch(text)
    url = normalize_url(named[2] if named else text)
    if not url:
        raise UsageError(f"'{printable(text)}' is not an address that starts with https:// or http://")
    if named:
        return WatchedSeries(printable(named[1]), url)
    try:
        records = extract_one(url, "science", Execution(1)).records
    except SourceError as error:
        raise UsageError(f"{error}. To list it anyway, write ACRONYM={url}") from None
    if not records or "acronym" not in records[0]:
        raise UsageError(f"{url} does not give the acronym of an event: write ACRONYM={url}")
    return WatchedSeries(records[0]["acronym"], url)


def _select(candidates: list[WatchedSeries], only: Sequence[str], notes: list[str]) -> list[WatchedSeries]:
    """Return the wanted series, of which no two share an acronym or an address, as a watch list requires."""
    labels = [{label.casefold() for label in (one.acronym, *one.ranks, *one.tags)} for one in candidates]
    for label in only:
        if not any(label.casefold() in own for own in labels):
            raise UsageError(f"--only: no series has the acronym, rank or tag '{label}'")
    by_key: dict[str, WatchedSeries] = {}
    by_url: dict[str, WatchedSeries] = {}
    for series, own in zip(candidates, labels, strict=True):
        if only and not any(label.casefold() in own for label in only):
            continue
        first = by_url.get(series.url) or by_key.get(series.key)
        if not series.key:
            notes.append(f"left out: '{series.acronym}' has no Latin letter or digit")
        elif first:
            shared = "address" if first.url == series.url else "acronym"
            notes.append(f"left out: {series.acronym} at {series.url} has the same {shared} as {first.acronym}")
        else:
            by_key[series.key] = by_url[series.url] = series
    if not by_key:
        cause = notes[0] if notes else "give addresses, or a tracker's checkout"
        raise UsageError(f"there is no series to watch: {cause}")
    return [by_key[key] for key in sorted(by_key)]


def _watch_list(all_series: list[WatchedSeries]) -> str:
    entries = []
    for series in all_series:
        entry = {"acronym": series.acronym, "url": series.url, "name": series.name, "dblp": series.dblp}
        lists = {"rank": list(series.ranks), "tags": list(series.tags)}
        entries.append({key: value for key, value in {**entry, **lists}.items() if value})
    lines = edit_yaml("", [], entries, list_indent=2).splitlines(keepends=True)
    return _LIST_HEADER + "series:\n" + "".join(f"  {line}" for line in lines)
