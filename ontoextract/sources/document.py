"""A page's bytes and where they came from, with the limits that hold for any document."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple


def too_large(max_bytes: int) -> str:
    """Return the cause to report for something that exceeds this limit."""
    return f"too large: over {max_bytes // 2**20} MiB"


MAX_DOCUMENT_BYTES = 20 * 2**20
"""After decompression. A mailbox or an archive may be of any size: the limit holds for each document in it."""
TOO_LARGE = too_large(MAX_DOCUMENT_BYTES)
PAGE_TIMEOUT_SECONDS = 60
"""The default limit on extracting and validating one page, in wall-clock time."""
SCREEN_WIDTH, SCREEN_HEIGHT = 1280, 800
"""The window in which a page is taken to be seen, in CSS pixels."""


class MediaType(StrEnum):
    """The formats that can be read into a page."""

    HTML = "text/html"
    TEXT = "text/plain"
    MARKDOWN = "text/markdown"
    MAIL = "message/rfc822"
    PDF = "application/pdf"
    DOCX = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"


class StyleSheet(NamedTuple):
    """A sheet that a page links or imports."""

    reference: str
    """As the page writes it. A sheet that another imports has that one's reference, and comes before it."""
    text: str


@dataclass(frozen=True)
class Document:
    """One page as it was found, before it is decoded or parsed."""

    source: str
    """The path or URL as the user gave it. It must stay private, since it may be a local path."""
    content: bytes
    media_type: MediaType
    retrieved: datetime
    """When it was fetched, or when its file last changed. In UTC."""
    url: str | None = None
    """Its URL after redirects, if that is known."""
    path: Path | None = None
    """The absolute path of the file that holds it. It must stay private."""
    member: str | None = None
    """What distinguishes it from other documents in the same file, such as a mail's position in a mailbox."""
    charset: str | None = None
    """The charset that the server declared. It is saved with the page, but decoding goes by the bytes alone."""
    hints: tuple[tuple[str, str], ...] = ()
    """Names and values that came with the URL from the crawl agent that suggested it."""
    is_capture: bool = False
    """Whether it comes from a web archive, and so may be older than the stored version of its URL."""
    is_truncated: bool = False
    """Whether it is a capture of which the archive holds only the start."""
    style_sheets: tuple[StyleSheet, ...] = ()
    """Those of the page's own sheets that could be had."""
    is_rendered: bool = False
    """Whether the content is what a browser made of the page, after its scripts had run."""
