"""A temporary file that has no name, for content too large to keep in memory."""

import os
import weakref
from collections.abc import Callable, Iterator
from tempfile import TemporaryFile
from typing import IO

_CHUNK_BYTES = 1 << 20


class UnnamedFile:
    """A file that is written once, and that threads may then read at the same time.

    No folder lists it, so nothing is left of it however the process ends.
    """

    def __init__(self, write: Callable[[IO[bytes]], object]) -> None:
        self._file = TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        write(self._file)
        self._file.flush()
        self.size = self._file.tell()

    def chunks(self, start: int = 0, end: int | None = None) -> Iterator[bytes]:
        """Yield the content, or the bytes from `start` up to but not including `end`."""
        end = self.size if end is None else end
        for offset in range(start, end, _CHUNK_BYTES):
            yield os.pread(self._file.fileno(), min(_CHUNK_BYTES, end - offset), offset)
