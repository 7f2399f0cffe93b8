"""The response to one HTTP request, and what it asks of the client: to go elsewhere, or to try again later."""

from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from http import HTTPStatus

import httpx
from w3lib.html import get_meta_refresh

from ontoextract.common.decoding import decode
from ontoextract.common.urls import normalize_url
from ontoextract.sources.document import MediaType
from ontoextract.sources.format_detection import parse_content_type

_MAX_META_REFRESH_SECONDS = 5
_META_REFRESH_SCAN_BYTES = 4096


@dataclass(frozen=True)
class FetchResponse:
    """The response to one request."""

    url: str
    """Without credentials and fragment."""
    status: int
    headers: httpx.Headers
    body: bytes
    """Decompressed. It is empty unless the status is 2xx."""
    redirect: httpx.Request | None
    """The request to send next, if the status is a redirect."""

    @property
    def is_success(self) -> bool:
        return httpx.codes.is_success(self.status)

    @property
    def status_text(self) -> str:
        return f"HTTP {self.status} {httpx.codes.get_reason_phrase(self.status)}".strip()

    @property
    def is_permanent_redirect(self) -> bool:
        return self.status in (HTTPStatus.MOVED_PERMANENTLY, HTTPStatus.PERMANENT_REDIRECT)

    @property
    def is_transient(self) -> bool:
        """Whether the status is a failure after which a retry may succeed."""
        return self.status >= 500 or self.status in (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.REQUEST_TIMEOUT)

    def retry_after_seconds(self) -> float:
        """Parse `Retry-After`, which holds seconds or an HTTP date (RFC 9110 §10.2.3). Return 0 if it is invalid."""
        header = self.headers.get("retry-after", "")
        try:
            if header.isdecimal():
                return float(header)
            moment = parsedate_to_datetime(header)
            # The asctime form names no zone, and is in UTC (§5.6.7).
            return (moment.replace(tzinfo=moment.tzinfo or UTC) - datetime.now(UTC)).total_seconds()
        except (ValueError, OverflowError):
            return 0

    def meta_refresh_target(self) -> str | None:
        """Return the other `http(s)` URL to which a `meta` refresh with a short delay leads, if there is one."""
        content_type = self.headers.get("content-type", MediaType.HTML)
        if self.status != HTTPStatus.OK or parse_content_type(content_type) is not MediaType.HTML:
            return None
        try:
            seconds, target = get_meta_refresh(decode(self.body[:_META_REFRESH_SCAN_BYTES]), self.url)
        except ValueError:
            return None
        if seconds is None or target is None or seconds > _MAX_META_REFRESH_SECONDS:
            return None
        url = normalize_url(target)
        return url if url != normalize_url(self.url) else None
