"""What calendars, feeds and trackers' files share: harmless links, and lasting identifiers."""

from urllib.parse import quote
from uuid import NAMESPACE_URL, uuid5

from ontoextract.common.safe_text import WEB_URL, printable
from ontoextract.events.event import SCI

NO_HISTORY = "1970-01-01T00:00:00+00:00"


def web_link(url: str | None) -> str | None:
    """As a URI, if it is an http(s) one."""
    return quote(printable(url), safe="%/:?#[]@!$&'()*+,;=") if url and WEB_URL.fullmatch(url) else None


def lasting_id(*parts: str) -> str:
    """A UUID that does not depend on the store's base, so that subscribers see nothing twice after a move."""
    return str(uuid5(NAMESPACE_URL, " ".join((SCI.ScientificEvent.value, *parts))))
