"""The labelled pages and sites on which confidence is fitted and measured, in folds by series."""

import csv
import importlib
import json
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from types import ModuleType
from typing import Any, NamedTuple
from urllib.parse import quote, urljoin
from zlib import crc32

import ontoextract
from ontoextract.common.text import letters

FOLDS = 5
PAGE_SETS = ("web", "sciences", "pascal_cfp", "wikicfp", "dbworld")
SITE_SETS = ("trackers", "archives")
"""The check sets are never named here: they measure pages that nothing was fitted to."""

Json = dict[str, Any]


class LabelledSource(NamedTuple):
    """A page that announces an event, or the folder of a site."""

    path: Path
    label: Json
    fold: int


def labelled_sources(shared: Path, sets: Iterable[str]) -> Iterator[LabelledSource]:
    for folder in (shared / "corpus" / name for name in sets):
        for line in filter(None, (folder / "labels.jsonl").read_text(encoding="utf-8").split("\n")):
            label = json.loads(line)
            if label.get("kind", "content") == "content":
                series = next(iter(label.get("events", [label])[0].get("acronym", [])), label["file"])
                yield LabelledSource(folder / label["file"], label, crc32(letters(series).encode()) % FOLDS)


def own_pages(site: LabelledSource) -> Iterator[LabelledSource]:
    """Yield the page of each of a site's events that has one to itself, with the event's label."""
    events = site.label.get("events") or [site.label | {"page": "index.html"}]
    pages = [event["page"] for event in events]
    for event in events:
        if pages.count(event["page"]) == 1 and (site.path / event["page"]).is_file():
            yield LabelledSource(site.path / event["page"], event, site.fold)


@cache
def scorer(shared: Path) -> ModuleType:
    """Return the corpora's scorer of sites, which decides what counts as right."""
    sys.path.append(str(shared / "tools"))
    return importlib.import_module("score_sites")


@contextmanager
def ingested(source: LabelledSource, domain: str, shared: Path) -> Iterator[ontoextract.Store]:
    """Yield a store that holds one page, or one site at the address where the scorer puts it."""
    with TemporaryDirectory(prefix="ontoextract-") as scratch:
        store = ontoextract.open_store(Path(scratch, "store"), create=True)
        if source.path.is_file():
            store.ingest(source.path, domain=domain)
        else:
            tools, manifest = scorer(shared), Path(scratch, "manifest.csv")
            base, pages = tools.address(source.label), sorted(source.path.resolve().rglob("*.htm*"))
            addresses = (urljoin(base, quote(page.relative_to(source.path.resolve()).as_posix())) for page in pages)
            rows = [(page, address, tools.RETRIEVED) for page, address in zip(pages, addresses, strict=True)]
            with manifest.open("w", newline="", encoding="utf-8") as file:
                csv.writer(file).writerows([("file", "url", "retrieved"), *rows])
            store.ingest(manifest=manifest, domain=domain)
        yield store


def paired_events(source: LabelledSource, records: list[Json], shared: Path) -> list[tuple[Json, Json]]:
    """Return each labelled event that has a record, with that record."""
    wanted = source.label.get("events", [source.label])
    if source.path.is_file():
        return list(zip(wanted, records, strict=False))
    return [(wanted[event], records[record]) for event, record in scorer(shared).match(wanted, records).items()]
