"""Which format some bytes are in, by their content and their name."""

import re
from datetime import UTC, datetime
from email.message import Message
from pathlib import PurePosixPath
from urllib.parse import urlsplit

from ontoextract.common.decoding import decode
from ontoextract.common.urls import normal_address
from ontoextract.errors import SourceError
from ontoextract.sources.document import Document, MediaType
from ontoextract.sources.limits import MAX_DOCUMENT_BYTES, TOO_LARGE

BY_SUFFIX = {
    **dict.fromkeys((".html", ".htm", ".xhtml", ".shtml"), MediaType.HTML),
    **dict.fromkeys((".txt", ".text"), MediaType.TEXT),
    **dict.fromkeys((".md", ".markdown"), MediaType.MARKDOWN),
    **dict.fromkeys((".eml", ".mht", ".mhtml"), MediaType.MAIL),
    ".pdf": MediaType.PDF,
}
BY_CONTENT_TYPE = {kind.value: kind for kind in MediaType} | {"application/xhtml+xml": MediaType.HTML}
_SAMPLE_BYTES = 4096
_MAX_CONTROL_SHARE = 0.05
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_HTML_DOCUMENT = re.compile(r"\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype\s+html|html|head|body)\b", re.I)
_HTML_TAG = re.compile(r"<(?:!--|/?(?:html|body|title|meta|script|div|p|br|h[1-6]|table|ul|li|a|b|pre)[\s/>])", re.I)
_HEADER_LINES = re.compile(r"(?:[\w-]+:.*\n(?:[ \t].*\n)*)+")
_TRANSPORT_HEADER = re.compile(r"^(?:mime-version|received|message-id|content-type|return-path):", re.I | re.M)


def identify(source: str, content: bytes, claimed: MediaType | None) -> MediaType:
    """The format to read it in. Unmistakable content overrules what its name or its server claims."""
    if len(content) > MAX_DOCUMENT_BYTES:
        raise SourceError(source, TOO_LARGE)
    if content.lstrip().startswith(b"%PDF-") or (claimed is MediaType.PDF and b"%PDF-" in content[:_SAMPLE_BYTES]):
        return MediaType.PDF
    sample = decode(content[:_SAMPLE_BYTES])
    if len(content) <= _SAMPLE_BYTES and not sample.strip():
        raise SourceError(source, "empty")
    if len(_CONTROL.findall(sample)) > _MAX_CONTROL_SHARE * len(sample):
        raise SourceError(source, "binary data, not HTML, text, mail or PDF")
    if _HTML_DOCUMENT.match(sample):
        return MediaType.HTML
    if claimed is MediaType.PDF:
        raise SourceError(source, "not a PDF, though it is named as one")
    if claimed in (None, MediaType.TEXT) and _is_mail(sample):
        return MediaType.MAIL
    return claimed or (MediaType.HTML if _is_html_fragment(sample) else MediaType.TEXT)


def fetched_document(source: str, url: str, content: bytes, content_type: str) -> Document:
    header = Message()
    header["content-type"] = content_type
    claimed = BY_CONTENT_TYPE.get(content_type.partition(";")[0].strip().lower())
    if claimed in (None, MediaType.TEXT):
        claimed = BY_SUFFIX.get(PurePosixPath(urlsplit(url).path).suffix.lower(), claimed)
    media_type, address = identify(source, content, claimed), normal_address(url) or url
    return Document(source, content, media_type, datetime.now(UTC), address, charset=header.get_content_charset())


def _is_mail(sample: str) -> bool:
    headers = _HEADER_LINES.match(sample)
    return bool(headers and _TRANSPORT_HEADER.search(headers[0]))


def _is_html_fragment(sample: str) -> bool:
    return len(_HTML_TAG.findall(sample)) >= (1 if sample.lstrip().startswith("<") else 3)
