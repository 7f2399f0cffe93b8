"""The labelled pages on which the weights are fitted, each with the series or site that decides its fold."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ontoextract.authoring.evaluation.labelled_sets import LABELS_FILE, PageLabel, read_labels
from ontoextract.common.text import letters

PAGE_SETS = ("cases", "web", "sciences", "pascal_cfp", "wikicfp", "dbworld")
SITE_SETS = ("trackers", "archives")
"""The check sets are never named here: they measure pages that nothing was fitted to."""

_DEADLINE_KEYS = ("abstractDeadline", "submissionDeadline", "notificationDate", "cameraReadyDate")
_MAIN_CALL = re.compile(r"(?i)(cfp(apers)?|call[-_]?for[-_]?papers?|(important[-_]?)?dates?)(/index)?\.html?")


@dataclass(frozen=True)
class LabelledPage:
    path: Path
    label: PageLabel
    series: str
    """The acronym of its event or site, or the site's folder. Empty if the label gives neither."""


def labelled_pages(corpora: Path) -> Iterator[LabelledPage]:
    for name in PAGE_SETS:
        for label in read_labels(corpora / name):
            yield LabelledPage(corpora / name / label.file, label, _acronym(label.fields))
    for name in SITE_SETS:
        for line in (corpora / name / LABELS_FILE).read_text(encoding="utf-8").splitlines():
            site = json.loads(line)
            yield from _pages_of_site(name, corpora / name / site["file"], site)


def _pages_of_site(corpus: str, folder: Path, site: dict[str, Any]) -> Iterator[LabelledPage]:
    """Yield the pages for which a site's label holds: each event's front page, and its main call and list of dates.

    A value that the site gives but this page does not has no right candidate, and so teaches nothing.
    """
    events = site.get("events") or [site | {"page": "index.html"}]
    series = _acronym(events[0]) or f"{corpus}/{folder.name}"
    for event in events:
        if [other["page"] for other in events].count(event["page"]) > 1:
            continue
        front = folder / event["page"]
        fields = {key: values for key, values in event.items() if isinstance(values, list)}
        yield LabelledPage(front, PageLabel(str(front), None, fields), series)
        if front.stem == "index":
            deadlines = {key: fields[key] for key in _DEADLINE_KEYS if key in fields}
            for path in sorted(front.parent.rglob("*.htm*")):
                if _MAIN_CALL.fullmatch(path.relative_to(front.parent).as_posix()):
                    yield LabelledPage(path, PageLabel(str(path), None, deadlines), series)


def without_inferred_values(label: PageLabel, best_abstract: str | None) -> PageLabel:
    """Leave out a submission deadline that is the abstracts', which a rule infers after the choices are made.

    To fit it would teach that a date for abstracts is one for papers.
    """
    if label.fields.get("abstractDeadline") or best_abstract not in label.fields.get("submissionDeadline", ()):
        return label
    inferred = ("abstractDeadline", "submissionDeadline")
    return replace(label, fields={key: values for key, values in label.fields.items() if key not in inferred})


def _acronym(fields: dict[str, Any]) -> str:
    return next(map(letters, fields.get("acronym", [])), "")
