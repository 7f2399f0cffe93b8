"""Detects a document's format from its content, its file name and its `Content-Type`."""

import re
from datetime import UTC, datetime
from email.message import Message
from pathlib import PurePosixPath
from urllib.parse import urlsplit

from ontoextract.common.decoding import decode
from ontoextract.common.urls import normalize_url
from ontoextract.errors import SourceError
from ontoextract.sources.document import MAX_DOCUMENT_BYTES, TOO_LARGE, Document, MediaType
from ontoextract.sources.foreign_formats import DOCX, name_format

MEDIA_TYPE_BY_SUFFIX = {
    **dict.fromkeys((".html", ".htm", ".xhtml", ".shtml"), MediaType.HTML),
    **dict.fromkeys((".txt", ".text"), MediaType.TEXT),
    **dict.fromkeys((".md", ".markdown"), MediaType.MARKDOWN),
    **dict.fromkeys((".eml", ".mht", ".mhtml"), MediaType.MAIL),
    ".pdf": MediaType.PDF,
    ".docx": MediaType.DOCX,
}
_MEDIA_TYPE_BY_NAME = {member.value: member for member in MediaType} | {"application/xhtml+xml": MediaType.HTML}
_ASSET_SUFFIX = re.compile(
    r"\.(?:png|jpe?g|gif|svg|webp|avif|ico|bmp|tiff?|eps|mp[34]|webm|mov|ogg|wav|woff2?|[ot]tf|eot"
    r"|s?css|less|m?js|map|wasm|py|pyc|sh|json|jsonl|jsonld|webmanifest|xml|rss|ya?ml|toml|[ct]sv|ics|bib"
    r"|ttl|trig|n[tq]|rq|sqlite|db|zip|t?gz|tar|bz2|xz|7z|doc|pptx?|xlsx?|od[tps])$",
    re.I,
)
_SAMPLE_BYTES = 4096
_MAX_CONTROL_SHARE = 0.05
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_HTML_DOCUMENT = re.compile(r"\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype\s+html|html|head|body)\b", re.I)
_HTML_DOCUMENT_BYTES = re.compile(_HTML_DOCUMENT.pattern.encode(), re.I)
_HTML_TAG = re.compile(r"<(?:!--|/?(?:html|body|title|meta|script|div|p|br|h[1-6]|table|ul|li|a|b|pre)[\s/>])", re.I)
_HEADER_LINES = re.compile(r"(?:[\w-]+:.*\n(?:[ \t].*\n)*)+")
_TRANSPORT_HEADER = re.compile(r"^(?:mime-version|received|message-id|content-type|return-path):", re.I | re.M)


def detect_media_type(source: str, content: bytes, declared: MediaType | None) -> MediaType:
    """Return the format in which to read the content. Unmistakable content overrules the declared format.

    Raise SourceError if the content is too large, empty, binary or in a format that we do not read.
    """
    if len(content) > MAX_DOCUMENT_BYTES:
        raise SourceError(source, TOO_LARGE)
    if content.lstrip().startswith(b"%PDF-") or (declared is MediaType.PDF and b"%PDF-" in content[:_SAMPLE_BYTES]):
        return MediaType.PDF
    if _HTML_DOCUMENT_BYTES.match(content, 0, _SAMPLE_BYTES):  # Most pages are told without decoding.
        return MediaType.HTML
    if (name := name_format(content)) == DOCX:
        return MediaType.DOCX
    if name:
        raise SourceError(source, f"{name} cannot be read: save its text as HTML, PDF, .docx, .eml or plain text")
    return _text_media_type(source, content, declared)


def _text_media_type(source: str, content: bytes, declared: MediaType | None) -> MediaType:
    sample = decode(content[:_SAMPLE_BYTES])
    if len(content) <= _SAMPLE_BYTES and not sample.strip():
        raise SourceError(source, "empty")
    if len(_CONTROL.findall(sample)) > _MAX_CONTROL_SHARE * len(sample):
        raise SourceError(source, "binary data, not HTML, text, mail, PDF or .docx")
    if _HTML_DOCUMENT.match(sample):
        return MediaType.HTML
    if declared is MediaType.PDF:
        raise SourceError(source, "not a PDF, though it is named as one")
    if declared is MediaType.DOCX:
        raise SourceError(source, "not a Word document, though it is named as one")
    if declared in (None, MediaType.TEXT) and _is_mail(sample):
        return MediaType.MAIL
    if declared:
        return declared
    return MediaType.HTML if _is_html_fragment(sample) else MediaType.TEXT


def document_from_response(source: str, url: str, body: bytes, content_type: str) -> Document:
    """Return an HTTP response's body as a document retrieved now. Raise SourceError as `detect_media_type` does."""
    declared = parse_content_type(content_type)
    if declared in (None, MediaType.TEXT):  # Servers send Markdown and mail as plain text.
        declared = MEDIA_TYPE_BY_SUFFIX.get(PurePosixPath(urlsplit(url).path).suffix.lower(), declared)
    media_type = detect_media_type(source, body, declared)
    headers = Message()
    headers["content-type"] = content_type
    charset = headers.get_content_charset()
    return Document(source, body, media_type, datetime.now(UTC), normalize_url(url) or url, charset=charset)


def parse_content_type(content_type: str) -> MediaType | None:
    """Return the format that a `Content-Type` header names, or None if we cannot read that format."""
    return _MEDIA_TYPE_BY_NAME.get(content_type.partition(";")[0].strip().lower())


def is_asset(name: str) -> bool:
    """Return whether a file name or URL path ends like an image, a script, a data file or the like."""
    return _ASSET_SUFFIX.search(name) is not None


def _is_mail(sample: str) -> bool:
    headers = _HEADER_LINES.match(sample)
    return bool(headers and _TRANSPORT_HEADER.search(headers[0]))


def _is_html_fragment(sample: str) -> bool:
    min_tags = 1 if sample.lstrip().startswith("<") else 3
    return len(_HTML_TAG.findall(sample)) >= min_tags
