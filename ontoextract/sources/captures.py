"""One response that an archive holds, as a document."""

import zlib
from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from io import BytesIO

from fastwarc import stream_io
from fastwarc.warc import HeaderMap

from ontoextract.common.urls import normal_address
from ontoextract.errors import SourceError
from ontoextract.sources.document import Document
from ontoextract.sources.format_detection import BY_CONTENT_TYPE, fetched_document
from ontoextract.sources.limits import MAX_DOCUMENT_BYTES

NO_PAGE, NOT_OK, TOO_BIG, UNREADABLE = "not a page", "not status 200", "too large", "unreadable"


def captured(archive: str, record: HeaderMap, block: bytes) -> Document | str:
    """The page in a record's block, or why it is passed over."""
    if not (url := normal_address((record.get("WARC-Target-URI") or "").strip("<>"))):
        return NO_PAGE
    try:
        headers, body = _response(block) if record.get("WARC-Type") == "response" else (record, block)
        if headers is not record and headers.status_code != 200:
            return NOT_OK
        content_type = headers.get("Content-Type") or ""
        if content_type and content_type.partition(";")[0].strip().lower() not in BY_CONTENT_TYPE:
            return NO_PAGE
        if len(block) > MAX_DOCUMENT_BYTES or len(content := _decoded(body, headers)) > MAX_DOCUMENT_BYTES:
            return TOO_BIG
        when = datetime.fromisoformat(record.get("WARC-Date") or "")
        when = when.replace(tzinfo=when.tzinfo or UTC).astimezone(UTC)
        return replace(
            fetched_document(f"{archive}#{url}", url, content, content_type), retrieved=when, is_capture=True
        )
    except (SourceError, OSError, ValueError, OverflowError):
        return UNREADABLE


def _response(block: bytes) -> tuple[HeaderMap, bytes]:
    headers = HeaderMap("latin1")
    return headers, block[headers.parse(BytesIO(block)) :]


def _decoded(body: bytes, headers: HeaderMap) -> bytes:
    """Some crawlers decode a body and keep its headers, so a coding that does not fit is taken as undone."""
    codings = f"{headers.get('Content-Encoding') or ''},{headers.get('Transfer-Encoding') or ''}"
    for coding in reversed(codings.lower().split(",")):
        if decoder := _DECODERS.get(coding.strip()):
            body = decoder(body) or body
    return body


def _read(reader: Callable[[BytesIO], stream_io.WarcReader], body: bytes) -> bytes:
    """Up to the limit, or as far as it goes: crawlers cut long responses short."""
    content = bytearray()
    try:
        stream = reader(BytesIO(body))
        while len(content) <= MAX_DOCUMENT_BYTES and (piece := stream.read(2**14)):
            content += piece
    except OSError:
        pass
    return bytes(content)


def _inflated(body: bytes) -> bytes:
    for framing in (zlib.MAX_WBITS | 32, -zlib.MAX_WBITS):  # gzip or zlib, then none
        try:
            inflater = zlib.decompressobj(framing)
            content = inflater.decompress(body, MAX_DOCUMENT_BYTES + 1)
        except zlib.error:
            continue
        if framing > 0 or inflater.eof:
            return content
    return b""


_DECODERS: dict[str, Callable[[bytes], bytes]] = {
    "chunked": partial(_read, stream_io.ChunkedReader),
    "br": partial(_read, stream_io.BrotliReader),
    "zstd": partial(_read, stream_io.ZstdReader),
    **dict.fromkeys(("gzip", "x-gzip", "deflate"), _inflated),
}
