"""What calendars, feeds and trackers' files share: harmless text and links, and lasting identifiers."""

import re
from urllib.parse import quote
from uuid import NAMESPACE_URL, uuid5

from ontoextract.events.model import SCI

NO_HISTORY = "1970-01-01T00:00:00+00:00"
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_WEB_URL = re.compile(r"https?://[^\s/]+\S*", re.I)


def one_line(text: str) -> str:
    """With no character that XML, iCalendar or YAML forbids, or that a terminal obeys."""
    return _UNPRINTABLE.sub("\N{REPLACEMENT CHARACTER}", " ".join(text.split()))


def web_link(url: str | None) -> str | None:
    """As a URI, if it is an http(s) one."""
    return quote(one_line(url), safe="%/:?#[]@!$&'()*+,;=") if url and _WEB_URL.fullmatch(url) else None


def lasting_id(*parts: str) -> str:
    """A UUID that does not depend on the store's base, so that subscribers see nothing twice after a move."""
    return str(uuid5(NAMESPACE_URL, " ".join((SCI.ScientificEvent.value, *parts))))
