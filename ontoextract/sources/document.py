"""One page as it was found, before anything is read from it."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from pathlib import Path


class MediaType(StrEnum):
    HTML = "text/html"
    TEXT = "text/plain"
    MARKDOWN = "text/markdown"
    MAIL = "message/rfc822"
    PDF = "application/pdf"


@dataclass(frozen=True)
class Document:
    source: str
    """The path or URL as the user gave it. Private: it may be a local path."""
    content: bytes
    media_type: MediaType
    retrieved: datetime
    """When it was fetched, or the file last changed. In UTC."""
    url: str | None = None
    """Its address on the web, after redirects, where that is known."""
    path: Path | None = None
    """The absolute path of the file that holds it. Private."""
    member: str | None = None
    """What tells it from the other documents of the same file, such as a mail's place in a mailbox."""
    charset: str | None = None
    """What the server declared."""
    hints: tuple[tuple[str, str], ...] = ()
    """What the agent that passed its address on knew of it, by name."""
    is_capture: bool = False
    """Whether it comes from a web archive, and so may be older than what is known of its address."""
