"""Decompresses gzip and zlib data within a size limit, which the standard library's functions do not have."""

import zlib

_GZIP_OR_ZLIB = zlib.MAX_WBITS | 32
_GZIP_FIRST_BYTE = b"\x1f"
_SLICE_BYTES = 2**14


class Inflater:
    """Collects the content of all members of a gzip stream (RFC 1952 §2.2), and stops one byte past the limit."""

    def __init__(self, max_bytes: int) -> None:
        self.content = bytearray()
        self._max_bytes = max_bytes
        self._member = zlib.decompressobj(_GZIP_OR_ZLIB)
        self._is_past_last_member = False

    @property
    def is_complete(self) -> bool:
        """Whether the data so far ends with a whole member."""
        return self._member.eof

    def feed(self, data: bytes) -> None:
        """Add the next bytes. Padding after the last member is ignored. Raise `zlib.error` if they are damaged."""
        # zlib copies all that follows a member, which for many small members would take quadratic time.
        for start in range(0, len(data), _SLICE_BYTES):
            self._feed_slice(data[start : start + _SLICE_BYTES])

    def _feed_slice(self, data: bytes) -> None:
        while data and len(self.content) <= self._max_bytes:
            if self._member.eof:
                if self._is_past_last_member or not data.startswith(_GZIP_FIRST_BYTE):
                    self._is_past_last_member = True
                    return
                self._member = zlib.decompressobj(_GZIP_OR_ZLIB)
            self.content += self._member.decompress(data, self._max_bytes + 1 - len(self.content))
            data = self._member.unused_data
