"""Keeps a page's text harmless in our output: no control characters, and no links but those to the web."""

import json
import re

CONTROLS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
"""Characters that XML cannot hold, or that a terminal would act on. Tabs and line breaks are not among them."""
UNPRINTABLE = re.compile(rf"{CONTROLS.pattern}|[\t\n\r\u202a-\u202e\u2066-\u2069]")
"""`CONTROLS`, and also tabs, line breaks and the characters that change the direction of text."""
WEB_URL = re.compile(r"https?://[^\s/]+\S*", re.IGNORECASE)


def printable(text: str) -> str:
    """Return the text on one line, without any character that XML, iCalendar or YAML forbids or a terminal obeys."""
    return UNPRINTABLE.sub("\N{REPLACEMENT CHARACTER}", " ".join(text.split()))


def without_controls(text: str) -> str:
    """Replace the same characters as `printable`, but keep line breaks, tabs and the length of the text."""
    return UNPRINTABLE.sub(lambda found: found[0] if found[0] in "\t\r\n" else "\N{REPLACEMENT CHARACTER}", text)


def json_line(value: object) -> str:
    """Return the value as one line of JSON, in which the characters that a terminal obeys are escaped."""
    return UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", json.dumps(value, ensure_ascii=False)) + "\n"


def has_web_scheme(url: str) -> bool:
    return url.lower().startswith(("http://", "https://"))
