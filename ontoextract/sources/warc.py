"""Reads a web archive (WARC, ISO 28500), plain or gzipped, as a whole or in byte ranges that are read separately.

FastWARC is slow to import, so it is imported only where an archive is really read.
"""

import gzip
import os
import re
import zlib
from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from io import BufferedIOBase, BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, cast

from ontoextract.common.urls import normalize_url
from ontoextract.errors import SourceError
from ontoextract.sources.document import MAX_DOCUMENT_BYTES, Document
from ontoextract.sources.format_detection import document_from_response, parse_content_type
from ontoextract.sources.prefilter import Prefilter, SkipReason

if TYPE_CHECKING:
    from fastwarc.stream_io import WarcReader
    from fastwarc.warc import HeaderMap, WarcRecord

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


@dataclass(frozen=True)
class Archive:
    """A WARC file that is yet to be read, on this machine or another."""

    source: str
    path: Path
    size: int
    prefilter: Prefilter

    def pages(self, start: int = 0, end: int | None = None) -> Generator[Document | SourceError, None, int]:
        """Yield the pages of the records from the one at `start` to the last that begins before `end`.

        A damaged stretch yields one error, and reading goes on after it. Return the offset of the next record.
        """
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
                        if document := _read_record(self.source, record, self.prefilter):
                            yield document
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
    try:
        for record in _iterate_records(stream, detect_compression=False):
            if document := _read_record(source, record, prefilter):
                yield document
    except _DAMAGE_ERRORS as error:
        yield _damage_error(source, error, "")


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


def _read_record(source: str, record: "WarcRecord", prefilter: Prefilter) -> Document | None:
    """Return the record's page, if it has one that passes the prefilter. Raise EOFError if it is truncated."""
    length = record.content_length
    may_hold_page = record.headers.get("WARC-Type") in ("response", "resource")
    block = record.reader.read(min(length, MAX_DOCUMENT_BYTES + 1)) if may_hold_page and length else b""
    if len(block) + record.reader.consume() < length or not record.headers.get("Content-Length"):
        raise EOFError
    if not may_hold_page:
        return None
    try:
        capture = _parse_capture(source, record.headers, block)
    except (SourceError, OSError, ValueError, OverflowError):
        capture = SkipReason.UNREADABLE
    if isinstance(capture, SkipReason):
        prefilter.skip(capture)
        return None
    return capture if prefilter.admits(capture) else None


def _parse_capture(source: str, warc_headers: "HeaderMap", block: bytes) -> Document | SkipReason:
    """Return the page in a `response` or `resource` record's block, or the reason for skipping it."""
    from fastwarc.warc import HeaderMap

    url = normalize_url((warc_headers.get("WARC-Target-URI") or "").strip("<>"))
    if not url:
        return SkipReason.NOT_A_PAGE
    headers, body = warc_headers, block
    if warc_headers.get("WARC-Type") == "response":
        headers = HeaderMap("latin1")
        body = block[headers.parse(BytesIO(block)) :]
        if headers.status_code != 200:
            return SkipReason.NOT_STATUS_200
    content_type = headers.get("Content-Type") or ""
    if content_type and not parse_content_type(content_type):
        return SkipReason.NOT_A_PAGE
    if len(block) > MAX_DOCUMENT_BYTES:
        return SkipReason.TOO_LARGE
    content = _undo_http_codings(body, headers)
    if len(content) > MAX_DOCUMENT_BYTES:
        return SkipReason.TOO_LARGE
    captured = datetime.fromisoformat(warc_headers.get("WARC-Date") or "")
    captured = captured.replace(tzinfo=captured.tzinfo or UTC).astimezone(UTC)
    document = document_from_response(f"{source}#{url}", url, content, content_type)
    return replace(document, retrieved=captured, is_capture=True)


def _undo_http_codings(body: bytes, headers: "HeaderMap") -> bytes:
    """Undo chunking and compression. Ignore a coding that fails: some crawlers undo it but keep its header."""
    from fastwarc.stream_io import BrotliReader, ChunkedReader, ZstdReader

    readers = {"chunked": ChunkedReader, "br": BrotliReader, "zstd": ZstdReader}
    codings = f"{headers.get('Content-Encoding') or ''},{headers.get('Transfer-Encoding') or ''}"
    for coding in map(str.strip, reversed(codings.lower().split(","))):
        if coding in ("gzip", "x-gzip", "deflate"):
            body = _inflate(body) or body
        elif coding in readers:
            body = _read_through(readers[coding], body) or body
    return body


def _read_through(reader: "Callable[[BytesIO], WarcReader]", body: bytes) -> bytes:
    """Return what the reader gives until the size limit or an error. Crawlers truncate long responses."""
    content = bytearray()
    with suppress(OSError):
        stream = reader(BytesIO(body))
        while len(content) <= MAX_DOCUMENT_BYTES and (chunk := stream.read(2**14)):
            content += chunk
    return bytes(content)


def _inflate(body: bytes) -> bytes:
    """Decompress gzip, zlib or raw deflate data up to the size limit. Return nothing if it is none of these."""
    with suppress(zlib.error):
        return zlib.decompressobj(zlib.MAX_WBITS | 32).decompress(body, MAX_DOCUMENT_BYTES + 1)
    with suppress(zlib.error):
        inflater = zlib.decompressobj(-zlib.MAX_WBITS)
        content = inflater.decompress(body, MAX_DOCUMENT_BYTES + 1)
        if inflater.eof:  # Raw deflate has no header, so only its proper end shows that it is that.
            return content
    return b""
