"""Read a labelled set: a folder whose `labels.jsonl` gives the right values for each of its pages."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ontoextract.common.decoding import decode
from ontoextract.errors import OntoextractError

LABELS_FILE = "labels.jsonl"
_NOT_FIELDS = ("file", "kind", "source", "lang", "note", "url")


@dataclass(frozen=True)
class PageLabel:
    """The right kind and values for one page."""

    file: str
    kind: str | None
    fields: dict[str, list[Any]]
    """The accepted values of each labelled field; for a list-valued field, all its items."""


def read_labels(folder: Path) -> list[PageLabel]:
    path = folder / LABELS_FILE
    if not path.is_file():
        raise OntoextractError(f"{folder} is not a labelled set: it has no {LABELS_FILE}")
    lines = enumerate(decode(path.read_bytes()).split("\n"), start=1)
    labels = [_label(line, f"{path}, line {number}") for number, line in lines if line.strip()]
    if not labels:
        raise OntoextractError(f"{path} is empty")
    return labels


def _label(line: str, place: str) -> PageLabel:
    try:
        entry = json.loads(line)
    except ValueError as error:
        raise OntoextractError(f"{place}: broken JSON: {error}") from None
    if not isinstance(entry, dict) or not isinstance(entry.get("file"), str):
        raise OntoextractError(f'{place}: each line must be an object with a "file"')
    fields = {key: values for key, values in entry.items() if key not in _NOT_FIELDS}
    for key, values in fields.items():
        if not isinstance(values, list):
            raise OntoextractError(f'{place}: "{key}" must be a list of accepted values, or [] for none')
    return PageLabel(entry["file"], entry.get("kind"), fields)
