"""A web archive (ISO 28500), plain or gzipped, streamed whole or in stretches that can be read apart."""

import gzip
import os
import re
import zlib
from collections.abc import Generator, Iterator
from dataclasses import dataclass
from io import BufferedIOBase
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, cast

from ontoextract.errors import SourceError
from ontoextract.sources.document import Document
from ontoextract.sources.limits import MAX_DOCUMENT_BYTES
from ontoextract.sources.prefilter import Sieve

if TYPE_CHECKING:
    from fastwarc.warc import WarcRecord

NAME = re.compile(r"\.warc(?:\.gz)?$", re.I)
HEAD_BYTES = 4096
_GZIP = b"\x1f\x8b\x08"
_VERSION = re.compile(rb"WARC/\d\.\d+\r?\n[\w-]+:")
_BLOCK_BYTES = 2**20
_DAMAGE = (OSError, EOFError, ValueError, zlib.error)

Found = Document | SourceError


def starts_record(head: bytes) -> bool:
    try:
        return bool(_VERSION.match(zlib.decompressobj(31).decompress(head, 64) if head.startswith(_GZIP) else head))
    except zlib.error:
        return False


@dataclass(frozen=True)
class Archive:
    """A file that is yet to be read, here or on another machine."""

    source: str
    path: Path
    size: int
    sieve: Sieve

    def pages(self, start: int = 0, end: int | None = None) -> Generator[Found, None, int]:
        """From the record at `start`, all that begin before `end`. Returns where the next one begins."""
        end, is_lost = self.size if end is None else end, False
        while start < end:
            position = start
            try:
                with self.path.open("rb") as stream:
                    stream.seek(start)
                    for record in _records(stream):
                        # In a file that was gzipped as a whole, no reader could start at a record.
                        if record.stream_pos >= end and self._has_record_at(record.stream_pos):
                            return record.stream_pos
                        position = max(position, record.stream_pos)
                        yield from _page(self.source, record, self.sieve)
                        is_lost = False
                self._check_ending(position if self._has_record_at(position) else start)
                return self.size
            except _DAMAGE as error:
                if isinstance(error, OSError) and error.errno:
                    raise
                start = self.next_record(position + 1, self.size)
                if not is_lost:
                    yield _damaged(self.source, error, f" after byte {position}")
                is_lost = True
        return start

    def next_record(self, start: int, end: int) -> int:
        """Where the first thing that looks like a record begins, or else `end`."""
        with self.path.open("rb") as stream:
            mark = _GZIP if stream.read(len(_GZIP)) == _GZIP else b"WARC/"
            for offset in range(start, end, _BLOCK_BYTES):
                block = os.pread(stream.fileno(), _BLOCK_BYTES + HEAD_BYTES, offset)
                for found in re.finditer(mark, block[: _BLOCK_BYTES + len(mark)]):
                    if starts_record(block[found.start() : found.start() + HEAD_BYTES]):
                        return min(offset + found.start(), end)
        return end

    def _has_record_at(self, position: int) -> bool:
        with self.path.open("rb") as stream:
            return starts_record(os.pread(stream.fileno(), HEAD_BYTES, position))

    def _check_ending(self, last: int) -> None:
        """FastWARC takes a gzip member that is cut short for the end of the file."""
        with self.path.open("rb") as stream:
            if os.pread(stream.fileno(), len(_GZIP), last) == _GZIP:
                stream.seek(last)
                inflated = gzip.GzipFile(fileobj=stream)
                while inflated.read(_BLOCK_BYTES):
                    pass


def piped_pages(source: str, head: bytes, rest: BinaryIO, sieve: Sieve) -> Iterator[Found]:
    """A pipe cannot be searched for the next record, so damage ends it."""
    stream = cast(BinaryIO, _Pipe(head, cast(BufferedIOBase, rest)))
    if head.startswith(_GZIP):
        stream = cast(BinaryIO, _Pipe(b"", gzip.GzipFile(fileobj=stream, mode="rb")))
    try:
        for record in _records(stream, is_plain=True):
            yield from _page(source, record, sieve)
    except _DAMAGE as error:
        yield _damaged(source, error, "")


class _Pipe:
    """Puts back the bytes that told the format, and hands on what has come before any error."""

    def __init__(self, head: bytes, rest: BufferedIOBase) -> None:
        self._head, self._rest, self._position = head, rest, 0

    def read(self, size: int) -> bytes:
        piece, self._head = self._head[:size] or self._rest.read1(size), self._head[size:]
        self._position += len(piece)
        return piece

    def tell(self) -> int:
        return self._position


def _records(stream: BinaryIO, is_plain: bool = False) -> "Iterator[WarcRecord]":
    from fastwarc.warc import ArchiveIterator

    return iter(ArchiveIterator(stream, parse_http=False, stream_detect=not is_plain))


def _page(source: str, record: "WarcRecord", sieve: Sieve) -> Iterator[Document]:
    from ontoextract.sources.captures import captured

    length, is_wanted = record.content_length, record.headers.get("WARC-Type") in ("response", "resource")
    block = record.reader.read(min(length, MAX_DOCUMENT_BYTES + 1)) if is_wanted and length else b""
    if len(block) + record.reader.consume() < length or not record.headers.get("Content-Length"):
        raise EOFError
    if is_wanted:
        if isinstance(found := captured(source, record.headers, block), str):
            sieve.passed_over[found] += 1
        elif sieve.admits(found):
            yield found


def _damaged(source: str, error: Exception, where: str) -> SourceError:
    fault = f"cut short{where}" if isinstance(error, EOFError) else f"damaged{where} ({error})"
    return SourceError(source, f"the archive is {fault}: only its whole records are read")
