"""Reads a web archive (WARC, ISO 28500), plain or gzipped, as a whole or in byte ranges that are read separately.

FastWARC is slow to import, so it is imported only where an archive is really read.
"""

import gzip
import os
import pickle
import re
import zlib
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from io import BufferedIOBase
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, TYPE_CHECKING, BinaryIO, TypeVar, cast

from ontoextract.errors import SourceError
from ontoextract.sources.document import Document
from ontoextract.sources.prefilter import Prefilter, SkipReason
from ontoextract.sources.warc_records import capture_keys, read_capture

if TYPE_CHECKING:
    from fastwarc.warc import WarcRecord

Item = TypeVar("Item")

HEAD_BYTES = 4096
"""As many bytes as `starts_record` needs."""
_FILE_SUFFIX = re.compile(r"\.warc(?:\.gz)?$", re.I)
_GZIP_MAGIC = b"\x1f\x8b\x08"
_RECORD_START = re.compile(rb"WARC/\d\.\d+\r?\n[\w-]+:")
_BLOCK_BYTES = 2**20
_DAMAGE_ERRORS = (OSError, EOFError, ValueError, zlib.error)


def has_archive_name(name: str) -> bool:
    return _FILE_SUFFIX.search(name) is not None


def starts_record(head: bytes) -> bool:
    """Return whether the bytes are the start of a WARC record, plain or gzipped."""
    if head.startswith(_GZIP_MAGIC):
        try:
            head = zlib.decompressobj(zlib.MAX_WBITS | 16).decompress(head, 64)
        except zlib.error:
            return False
    return _RECORD_START.match(head) is not None


class CaptureIndex:
    """Finds the captures that `revisit` records refer to. The archives are indexed one by one, and only as needed."""

    def __init__(self, paths: Iterable[Path] = ()) -> None:
        self._unindexed = dict.fromkeys(paths)
        self._indexed: set[Path] = set()
        self._places: dict[str, tuple[Archive, int]] = {}

    def find(self, keys: list[str], own_path: Path) -> Document | SkipReason:
        """Return the capture that has one of the keys. The archive of the revisit itself is searched first."""
        if own_path not in self._indexed:
            self._index(own_path)
        while keys and self._unindexed and self._places.keys().isdisjoint(keys):
            self._index(next(iter(self._unindexed)))
        for key in keys:
            if key in self._places:
                archive, offset = self._places[key]
                return archive.capture_at(offset, key)
        return SkipReason.NO_ORIGINAL

    def _index(self, path: Path) -> None:
        self._unindexed.pop(path, None)
        self._indexed.add(path)
        with suppress(OSError):  # This, like any damage, is reported when the archive itself is read.
            archive = Archive(str(path), path, path.stat().st_size, Prefilter())
            for item in archive.scan(lambda record: (capture_keys(record), record.stream_pos)):
                if not isinstance(item, SourceError):
                    keys, offset = item
                    self._places.update(dict.fromkeys(keys, (archive, offset)))


@dataclass(frozen=True)
class Archive:
    """A WARC file that is yet to be read, on this machine or another."""

    source: str
    path: Path
    size: int
    prefilter: Prefilter
    originals: CaptureIndex = field(default_factory=CaptureIndex, compare=False)

    def pages(self, start: int = 0, end: int | None = None) -> Generator[Document | SourceError, None, int]:
        """Yield the pages of the records from the one at `start` to the last that begins before `end`.

        A damaged stretch yields one error, and reading goes on after it. Return the offset of the next record.
        """

        def read(record: "WarcRecord") -> Document | None:
            capture = read_capture(self.source, record, lambda keys: self.originals.find(keys, self.path))
            return _if_admitted(capture, self.prefilter)

        return self.scan(read, start, end)

    def capture_at(self, offset: int, key: str) -> Document | SkipReason:
        """Return the capture with this key. A file that was gzipped as a whole is searched from its start."""

        def read(record: "WarcRecord") -> Document | SkipReason | None:
            if key not in capture_keys(record):
                return None
            return read_capture(self.source, record, lambda _: SkipReason.NO_ORIGINAL)

        capture = next(self.scan(read, offset if self._has_record_at(offset) else 0), None)
        return capture if isinstance(capture, Document | SkipReason) else SkipReason.UNREADABLE

    def scan(
        self, read: "Callable[[WarcRecord], Item | None]", start: int = 0, end: int | None = None
    ) -> Generator[Item | SourceError, None, int]:
        """Do as `pages` does, but yield whatever `read` makes of each record."""
        if end is None:
            end = self.size
        is_damage_reported = False
        while start < end:
            position = start
            try:
                with self.path.open("rb") as stream:
                    stream.seek(start)
                    for record in _iterate_records(stream):
                        # In a file that was gzipped as a whole, no other reader could start at this record.
                        if record.stream_pos >= end and self._has_record_at(record.stream_pos):
                            return record.stream_pos
                        position = max(position, record.stream_pos)
                        if item := read(record):
                            yield item
                        is_damage_reported = False
                self._check_gzip_is_complete(position if self._has_record_at(position) else start)
                return self.size
            except _DAMAGE_ERRORS as error:
                if isinstance(error, OSError) and error.errno:  # The system failed, not the archive.
                    raise
                start = self.next_record(position + 1, self.size)
                if not is_damage_reported:
                    yield _damage_error(self.source, error, f" after byte {position}")
                is_damage_reported = True
        return start

    def next_record(self, start: int, end: int) -> int:
        """Return the first offset from `start` on at which a record seems to begin, or `end` if there is none."""
        with self.path.open("rb") as stream:
            marker = _GZIP_MAGIC if stream.read(len(_GZIP_MAGIC)) == _GZIP_MAGIC else b"WARC/"
            for offset in range(start, end, _BLOCK_BYTES):
                block = os.pread(stream.fileno(), _BLOCK_BYTES + HEAD_BYTES, offset)
                for match in re.finditer(marker, block[: _BLOCK_BYTES + len(marker)]):
                    if starts_record(block[match.start() : match.start() + HEAD_BYTES]):
                        return min(offset + match.start(), end)
        return end

    def _has_record_at(self, position: int) -> bool:
        with self.path.open("rb") as stream:
            return starts_record(os.pread(stream.fileno(), HEAD_BYTES, position))

    def _check_gzip_is_complete(self, last_record: int) -> None:
        """Raise EOFError if the last gzip member is truncated. FastWARC takes that for the end of the file."""
        with self.path.open("rb") as stream:
            if os.pread(stream.fileno(), len(_GZIP_MAGIC), last_record) == _GZIP_MAGIC:
                stream.seek(last_record)
                inflated = gzip.GzipFile(fileobj=stream)
                while inflated.read(_BLOCK_BYTES):
                    pass


def read_piped_archive(
    source: str, head: bytes, rest: BinaryIO, prefilter: Prefilter
) -> Iterator[Document | SourceError]:
    """Yield the pages of an archive whose `head` has been read from a pipe. A pipe cannot seek, so damage ends it."""
    stream = cast(BinaryIO, _PipeReader(head, cast(BufferedIOBase, rest)))
    if head.startswith(_GZIP_MAGIC):
        stream = cast(BinaryIO, _PipeReader(b"", gzip.GzipFile(fileobj=stream, mode="rb")))
    with TemporaryFile() as file:
        spool = _CaptureSpool(file)
        try:
            for record in _iterate_records(stream, detect_compression=False):
                if document := _if_admitted(read_capture(source, record, spool.find), prefilter):
                    spool.add(capture_keys(record), document)
                    yield document
        except _DAMAGE_ERRORS as error:
            yield _damage_error(source, error, "")


class _CaptureSpool:
    """Keeps a pipe's pages in a file, for the `revisit` records that may follow."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._offsets: dict[str, int] = {}

    def add(self, keys: list[str], document: Document) -> None:
        if keys:
            self._offsets.update(dict.fromkeys(keys, self._file.seek(0, os.SEEK_END)))
            pickle.dump(document, self._file)

    def find(self, keys: list[str]) -> Document | SkipReason:
        for key in keys:
            if key in self._offsets:
                self._file.seek(self._offsets[key])
                return cast(Document, pickle.load(self._file))
        return SkipReason.NO_ORIGINAL


class _PipeReader:
    """A stream that gives `head` and then the rest. It returns short reads, so no data before an error is lost."""

    def __init__(self, head: bytes, rest: BufferedIOBase) -> None:
        self._head = head
        self._rest = rest
        self._position = 0

    def read(self, size: int) -> bytes:
        if self._head:
            chunk, self._head = self._head[:size], self._head[size:]
        else:
            chunk = self._rest.read1(size)
        self._position += len(chunk)
        return chunk

    def tell(self) -> int:
        return self._position


def _iterate_records(stream: BinaryIO, detect_compression: bool = True) -> "Iterator[WarcRecord]":
    from fastwarc.warc import ArchiveIterator

    return iter(ArchiveIterator(stream, parse_http=False, stream_detect=detect_compression))


def _damage_error(source: str, error: Exception, where: str) -> SourceError:
    fault = f"cut short{where}" if isinstance(error, EOFError) else f"damaged{where} ({error})"
    return SourceError(source, f"the archive is {fault}: only its whole records are read")


def _if_admitted(capture: Document | SkipReason | None, prefilter: Prefilter) -> Document | None:
    """Return the capture if it is a page that passes the prefilter. Any other is counted as skipped."""
    if isinstance(capture, SkipReason):
        prefilter.skip(capture)
        return None
    return capture if capture and prefilter.admits(capture) else None
