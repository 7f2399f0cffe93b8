"""Unpack a page that a browser saved as one MHTML file (RFC 2557)."""

from email import message_from_bytes
from email.message import Message
from email.parser import BytesHeaderParser
from typing import NamedTuple

from ontoextract.common.decoding import decode
from ontoextract.common.urls import is_same_site
from ontoextract.sources.document import StyleSheet
from ontoextract.sources.style_links import SheetCollector, sheet_text

_MAIL_HEADERS = ("to", "received", "message-id")
_MAX_HEADER_BYTES = 16384


class SavedPage(NamedTuple):
    html: str
    url: str
    style_sheets: tuple[StyleSheet, ...]


def unpack_mhtml(content: bytes) -> SavedPage | None:
    """Return the page without its frames, or None if the content is a mail."""
    content = content.removeprefix(b"\xef\xbb\xbf").lstrip()
    headers = BytesHeaderParser().parsebytes(content[:_MAX_HEADER_BYTES])
    if any(name in headers for name in _MAIL_HEADERS):
        return None
    if headers.get_content_type() not in ("multipart/related", "text/html"):
        return None
    try:
        parts = list(message_from_bytes(content).walk())
    except RecursionError:
        return None
    pages = [part for part in parts if part.get_content_type() == "text/html"]
    start = headers.get_param("start")
    root = next((page for page in pages if start and page["content-id"] == start), pages[0] if pages else None)
    if root is None or not (url := _location(root)):
        return None
    sheets = {_location(part): part for part in parts if part.get_content_type() == "text/css"}
    collector = SheetCollector(_body(root), url)
    for link in collector:
        # As for the page on the web, only its own sheets count. A `cid:` address stands for a `style` element.
        is_own = not link.address.startswith("http") or is_same_site(link.address, url)
        if is_own and link.address in sheets:
            address = url if link.address.startswith("cid:") else link.address
            collector.add(link, sheet_text(_body(sheets[link.address])), address)
    return SavedPage(decode(_body(root)), url, collector.sheets())


def _location(part: Message) -> str:
    return "".join(str(part.get("content-location", "")).split())


def _body(part: Message) -> bytes:
    payload = part.get_payload(decode=True)
    return payload if isinstance(payload, bytes) else b""
