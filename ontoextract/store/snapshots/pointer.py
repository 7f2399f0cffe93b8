"""Snapshots of the graph, and the pointer to the newest.

Oxigraph cannot be read beside its writer, so readers open only snapshots, which never change. A reader locks the one
that it uses, and the writer removes the others.
"""

import json
import os
import shutil
from contextlib import nullcontext, suppress
from dataclasses import asdict, dataclass, fields
from pathlib import Path

import pyoxigraph

from ontoextract.store.db.ledger import FORMAT, check_format
from ontoextract.store.store_files import locked

POINTER, SNAPSHOTS = "current.json", "snapshots"
ENGINE = "oxigraph " + ".".join(pyoxigraph.__version__.split(".")[:2])
"""Oxigraph's files move one way between its minor versions."""


@dataclass(frozen=True)
class Pointer:
    """All that a reader needs to know, so that it never opens the ledger."""

    snapshot: str
    store: str
    """The id of the ledger from which it was built."""
    entry: int
    """The last entry of that ledger's journal that it holds."""
    base: str
    domains: dict[str, str]
    engine: str = ENGINE
    format: int = FORMAT

    def path(self, folder: Path) -> Path:
        return folder / SNAPSHOTS / self.snapshot


def read_pointer(folder: Path) -> Pointer | None:
    """None unless there is one that this release can follow."""
    try:
        found = json.loads((folder / POINTER).read_bytes())
        check_format(folder, found["format"])
        pointer = Pointer(**{field.name: found[field.name] for field in fields(Pointer)})
    except (FileNotFoundError, NotADirectoryError, ValueError, KeyError, TypeError):
        return None
    return pointer if pointer.engine == ENGINE else None


def write_pointer(folder: Path, pointer: Pointer) -> None:
    pending = folder / f"{POINTER}.new"
    with pending.open("w", encoding="utf-8") as file:
        json.dump(asdict(pointer), file, indent=2)
        file.flush()
        os.fsync(file.fileno())
    pending.replace(folder / POINTER)


def remove_old(folder: Path, current: Pointer, even_if_read: bool = False) -> None:
    """One that is still being read is left for next time."""
    for snapshot in (folder / SNAPSHOTS).iterdir():
        if snapshot.name != current.snapshot and snapshot.is_dir():
            with suppress(BlockingIOError), nullcontext() if even_if_read else locked(snapshot):
                shutil.rmtree(snapshot)
