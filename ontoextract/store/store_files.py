"""The files in a store's folder, the pointer to its newest snapshot, and the locks on them."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

LEDGER_FILE = "ledger.sqlite"
POINTER_FILE = "current.json"
SEARCH_INDEX_FILE = "passages.sqlite"
SNAPSHOTS_FOLDER = "snapshots"
EVIDENCE_FILE = "evidence.sqlite"
"""In the folder of each snapshot."""
CHECKSUMS_FILE = "checksums.json"
"""In the folder of each snapshot."""
DRAFT_FOLDER = "draft"


@dataclass(frozen=True)
class Pointer:
    """The content of current.json: all that is needed to read the newest snapshot without opening the ledger."""

    snapshot: str
    """The name of the snapshot's folder."""
    store: str
    """The id of the ledger from which the snapshot was built."""
    entry: int
    """The last entry of that ledger's journal that the snapshot includes."""
    base: str
    domains: dict[str, str]
    """The reference of each domain, by name."""
    engine: str
    """The version of Oxigraph that wrote the snapshot."""
    format: int
    """The store format that the ledger had then."""
    vocabulary: str = ""
    """The digest of what the snapshot takes from the domains' Turtle."""

    def path(self, folder: Path) -> Path:
        """Return the snapshot's folder within the store's."""
        return folder / SNAPSHOTS_FOLDER / self.snapshot


@contextmanager
def locked(folder: Path, *, shared: bool = False) -> Iterator[None]:
    """Lock a folder, or raise BlockingIOError at once if a conflicting lock is held.

    The system releases the lock when the process ends, however it ends.
    """
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | fcntl.LOCK_NB)
        yield
    finally:
        os.close(descriptor)


def has_graph(folder: Path) -> bool:
    """Return whether a snapshot was ever written in the folder, whatever state it is in now."""
    return (folder / POINTER_FILE).exists() or any(folder.glob(f"{SNAPSHOTS_FOLDER}/*/CURRENT"))


def is_writable(folder: Path) -> bool:
    """Return whether this process may change the store's folder and its ledger."""
    ledger = folder / LEDGER_FILE
    return os.access(folder, os.W_OK) and (os.access(ledger, os.W_OK) or not ledger.exists())


def drop_index(folder: Path) -> None:
    """Delete the store's search index. It is a cache, which the next search builds again."""
    for name in (f"{SEARCH_INDEX_FILE}-journal", SEARCH_INDEX_FILE):
        (folder / name).unlink(missing_ok=True)
