"""A cache that is bounded by the size of what it holds."""

import threading
from collections.abc import Callable, Hashable


class BytesCache:
    """Keeps the results that were used last, up to a total size and a number. Threads may share it."""

    def __init__(self, max_bytes: int, max_entries: int) -> None:
        self._max_bytes = max_bytes
        self._max_entries = max_entries
        self._entries: dict[Hashable, bytes] = {}
        self._lock = threading.Lock()

    def get(self, key: Hashable, compute: Callable[[], bytes]) -> bytes:
        """Return the result for a key, and compute it if it is not kept. The last one is kept whatever its size."""
        entries = self._entries
        with self._lock:
            if key in entries:
                entries[key] = entries.pop(key)
                return entries[key]
        content = compute()
        with self._lock:
            entries[key] = content
            size = sum(map(len, entries.values()))
            while len(entries) > self._max_entries or (size > self._max_bytes and len(entries) > 1):
                size -= len(entries.pop(next(iter(entries))))
        return content
