"""What a page's text may hold where we write it: no control characters, and no links but those to the web."""

import re

CONTROLS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
"""What XML cannot hold, or a terminal would obey. Tabs and the ends of lines are not among them."""
UNPRINTABLE = re.compile(rf"{CONTROLS.pattern}|[\t\n\r\u202a-\u202e\u2066-\u2069]")
"""Also what breaks a line, or turns its direction."""
WEB_URL = re.compile(r"https?://[^\s/]+\S*", re.IGNORECASE)


def printable(text: str) -> str:
    """One line, with no character that XML, iCalendar or YAML forbids, or that a terminal obeys."""
    return UNPRINTABLE.sub("\N{REPLACEMENT CHARACTER}", " ".join(text.split()))


def has_web_scheme(url: str) -> bool:
    return url.lower().startswith(("http://", "https://"))
