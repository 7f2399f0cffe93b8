"""Keep between runs what is slow to compute. A cache that is missing, damaged or unwritable only costs time."""

import os
import pickle
import sys
import zlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import TypeVar

from platformdirs import user_cache_path

Value = TypeVar("Value")

VARIABLE = "ONTOEXTRACT_CACHE"
"""Names the cache's folder, or is `off`."""
MAX_BYTES = 64 * 2**20
_PACKAGE = Path(__file__).parent.parent
_CHECKSUM_BYTES = 4
_WRITABLE_BY_OTHERS = 0o022


def cached(name: str, inputs: Iterable[str | bytes], compute: Callable[[], Value]) -> Value:
    """Return the value that an earlier run computed from the same inputs, or else compute it and keep it.

    `inputs` must cover all that the value depends on, the code that computes it included.
    """
    key = digest(inputs)
    if (content := read_entry(name, key)) is not None:
        value: Value = pickle.loads(content)
    else:
        value = compute()
        write_entry(name, key, lambda: pickle.dumps(value))
    return value


def digest(inputs: Iterable[str | bytes]) -> str:
    """Return a hash of the inputs and of Python's version."""
    hashed = sha256()
    for part in (sys.version, *inputs):
        content = part if isinstance(part, bytes) else part.encode("utf-8", "surrogatepass")
        hashed.update(b"%d:" % len(content))
        hashed.update(content)
    return hashed.hexdigest()


def code_digest(*patterns: str) -> str:
    """Return a hash of the package's files that match the glob patterns.

    Call this on import. A running process keeps its code when the files are upgraded.
    """
    paths = (path for pattern in patterns for path in sorted(_PACKAGE.glob(pattern)) if not path.name.startswith("."))
    return digest(path.read_bytes() for path in paths)


def read_entry(name: str, key: str) -> memoryview | None:
    """Return an entry's content, or None if there is none that is whole and that only this user can have written."""
    with suppress(OSError):
        if folder := _private_folder():
            path = folder / f"{name}-{key}"
            with path.open("rb") as file:
                content = memoryview(file.read() if _is_private(os.fstat(file.fileno())) else b"")
            if content[:_CHECKSUM_BYTES] == _checksum(path, content[_CHECKSUM_BYTES:]):
                with suppress(OSError):  # A read-only cache still serves.
                    os.utime(path)
                return content[_CHECKSUM_BYTES:]
    return None


def write_entry(name: str, key: str, make_content: Callable[[], bytes]) -> None:
    """Write an entry in one step, and delete those that were used longest ago until the cache is within its size."""
    with suppress(OSError):
        if folder := _private_folder():
            path = folder / f"{name}-{key}"
            # Leaving the block deletes the file if it is incomplete, and fails harmlessly if it has been renamed.
            with suppress(FileNotFoundError), NamedTemporaryFile(dir=folder) as file:
                content = make_content()
                file.writelines((_checksum(path, content), content))
                file.flush()
                Path(file.name).replace(path)
            _trim(folder)


def _private_folder() -> Path | None:
    """Return the folder of the entries, or None if the cache is off or another user could write there."""
    setting = os.environ.get(VARIABLE)
    if setting == "off":
        return None
    try:
        parent = Path(setting or user_cache_path("ontoextract")).expanduser()
    except RuntimeError:  # The user has no home folder.
        return None
    # The user's own files may be in `parent`, and must never be trimmed.
    folder = parent / "ontoextract-entries"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder if _is_private(folder.lstat()) else None


def _is_private(status: os.stat_result) -> bool:
    """Unpickling runs code, so it must not read what another user wrote."""
    return status.st_uid == os.geteuid() and not status.st_mode & _WRITABLE_BY_OTHERS


def _checksum(path: Path, content: bytes | memoryview) -> bytes:
    return zlib.crc32(content, zlib.crc32(os.fsencode(path.name))).to_bytes(_CHECKSUM_BYTES)


def _trim(folder: Path) -> None:
    statuses = {}
    for path in folder.iterdir():
        with suppress(FileNotFoundError):  # Another run has just renamed or deleted it.
            statuses[path] = path.lstat()
    size = 0
    for path in sorted(statuses, key=lambda path: statuses[path].st_mtime_ns, reverse=True):
        size += statuses[path].st_size
        if size > MAX_BYTES:
            path.unlink(missing_ok=True)
