"""The checksums of a snapshot's files.

Oxigraph notices damage only when a query reaches it, by which time half an export may have been printed, and SQLite
may never notice. So the files are checked before they are used.
"""

import json
import os
import zlib
from pathlib import Path

from ontoextract.store.store_files import CHECKSUMS_FILE

_CHUNK_BYTES = 1 << 20


def write_checksums(snapshot: Path, previous: Path | None) -> None:
    """Record the checksums of a new snapshot. A file that is a hard link into the previous one is not read again."""
    known = _read_checksums(previous) if previous else {}
    checksums = {}
    for path in sorted(snapshot.iterdir()):
        is_shared = previous is not None and path.name in known and path.samefile(previous / path.name)
        checksums[path.name] = known[path.name] if is_shared else _checksum(path)
    with (snapshot / CHECKSUMS_FILE).open("w", encoding="utf-8") as file:
        json.dump(checksums, file)
        file.flush()
        os.fsync(file.fileno())


def verify_checksums(snapshot: Path) -> None:
    """Raise OSError if a file of the snapshot is missing, or is not as it was written."""
    for name, checksum in _read_checksums(snapshot).items():
        if _checksum(snapshot / name) != checksum:
            raise OSError(f"{snapshot / name}: the file is damaged")


def _read_checksums(snapshot: Path) -> dict[str, int]:
    try:
        return dict(json.loads((snapshot / CHECKSUMS_FILE).read_bytes()))
    except (ValueError, TypeError):
        raise OSError(f"{snapshot / CHECKSUMS_FILE}: the file is damaged") from None


def _checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb") as file:
        while chunk := file.read(_CHUNK_BYTES):
            checksum = zlib.crc32(chunk, checksum)
    return checksum
