"""Turns one record of a web archive into a document."""

import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from io import BytesIO
from typing import TYPE_CHECKING

from ontoextract.common.urls import normalize_url
from ontoextract.errors import SourceError
from ontoextract.sources.document import MAX_DOCUMENT_BYTES, Document
from ontoextract.sources.format_detection import document_from_response, parse_content_type
from ontoextract.sources.inflater import Inflater
from ontoextract.sources.prefilter import SkipReason

if TYPE_CHECKING:
    from fastwarc.stream_io import WarcReader
    from fastwarc.warc import HeaderMap, WarcRecord

OriginalFinder = Callable[[list[str]], Document | SkipReason]
"""Returns the capture that has one of these keys, which `capture_keys` defines."""
_PAYLOAD_TYPES = ("response", "resource")


def read_capture(source: str, record: "WarcRecord", find_original: OriginalFinder) -> Document | SkipReason | None:
    """Return the record's page, the reason for skipping it, or None if it is no capture.

    Raise EOFError if the archive ends inside the record.
    """
    length = record.content_length
    is_capture = record.headers.get("WARC-Type") in (*_PAYLOAD_TYPES, "revisit")
    block = record.reader.read(min(length, MAX_DOCUMENT_BYTES + 1)) if is_capture and length else b""
    if len(block) + record.reader.consume() < length or not record.headers.get("Content-Length"):
        raise EOFError
    if not is_capture:
        return None
    try:
        return _parse_capture(source, record.headers, block, find_original)
    except (SourceError, OSError, ValueError, OverflowError):
        return SkipReason.UNREADABLE


def capture_keys(record: "WarcRecord") -> list[str]:
    """Return the keys by which a `revisit` record may refer to this one: its id, its URL and date, and its digest."""
    if record.headers.get("WARC-Type") not in _PAYLOAD_TYPES:
        return []
    return _keys(record.headers, "WARC-Record-ID", "WARC-Target-URI", "WARC-Date")


def _keys(headers: "HeaderMap", id_field: str, url_field: str, date_field: str) -> list[str]:
    url = (headers.get(url_field) or headers.get("WARC-Target-URI") or "").strip("<>")
    date = headers.get(date_field)
    keys = (headers.get(id_field), date and f"{url} {date}", headers.get("WARC-Payload-Digest"))
    return [key for key in keys if key]


def _parse_capture(
    source: str, warc_headers: "HeaderMap", block: bytes, find_original: OriginalFinder
) -> Document | SkipReason:
    from fastwarc.warc import HeaderMap

    url = normalize_url((warc_headers.get("WARC-Target-URI") or "").strip("<>"))
    if not url:
        return SkipReason.NOT_A_PAGE
    is_revisit = warc_headers.get("WARC-Type") == "revisit"
    headers, body = warc_headers, block
    if warc_headers.get("WARC-Type") != "resource":
        headers = HeaderMap("latin1")
        if block:  # A revisit may leave out even the HTTP headers.
            body = block[headers.parse(BytesIO(block)) :]
        if headers.status_code not in ((200, 304, None) if is_revisit else (200,)):
            return SkipReason.NOT_STATUS_200
    content_type = headers.get("Content-Type") or ""
    if content_type and not parse_content_type(content_type):
        return SkipReason.NOT_A_PAGE
    if len(block) > MAX_DOCUMENT_BYTES:
        return SkipReason.TOO_LARGE
    if is_revisit:
        keys = _keys(warc_headers, "WARC-Refers-To", "WARC-Refers-To-Target-URI", "WARC-Refers-To-Date")
        document = find_original(keys)
    else:
        document = _parse_payload(url, warc_headers, headers, body)
    if isinstance(document, SkipReason):
        return document
    captured = datetime.fromisoformat(warc_headers.get("WARC-Date") or "")
    captured = captured.replace(tzinfo=captured.tzinfo or UTC).astimezone(UTC)
    return replace(document, source=f"{source}#{url}", url=url, retrieved=captured, is_capture=True)


def _parse_payload(url: str, warc_headers: "HeaderMap", headers: "HeaderMap", body: bytes) -> Document | SkipReason:
    content = _undo_http_codings(body, headers)
    if len(content) > MAX_DOCUMENT_BYTES:
        return SkipReason.TOO_LARGE
    is_marked = any(warc_headers.get(field) is not None for field in ("WARC-Truncated", "WARC-Segment-Number"))
    declared_length = (headers.get("Content-Length") or "").strip()
    is_short = declared_length.isdecimal() and len(body) < int(declared_length)
    document = document_from_response(url, url, content, headers.get("Content-Type") or "")
    return replace(document, is_truncated=is_marked or is_short)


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
        inflater = Inflater(MAX_DOCUMENT_BYTES)
        inflater.feed(body)
        return bytes(inflater.content)
    with suppress(zlib.error):
        raw = zlib.decompressobj(-zlib.MAX_WBITS)
        content = raw.decompress(body, MAX_DOCUMENT_BYTES + 1)
        if raw.eof:  # Raw deflate has no header, so only its proper end shows that it is that.
            return content
    return b""
