"""Split the plain text of a mailing list's digest into its messages (RFC 1153, Mailman, LISTSERV, Google Groups)."""

import re
from typing import NamedTuple

_FIELD = r"[A-Za-z][\w-]*:.*+\n(?:[ \t]++\S.*+\n)*+"
_HEADERS_AFTER_SEPARATOR = re.compile(rf"^[-=*]{{20,}}+ *+\n\s*+(?P<headers>(?:{_FIELD}){{2,}}+)", re.M)
_BOXED_TOPIC = re.compile(r"^={20,}+\n(?P<headers>Topic:.*+\n(?:[^=\n].*+\n){0,3})={20,}+\n", re.M)
_HEADER = re.compile(r"^([\w-]+):[ \t]*+(.*+(?:\n[ \t].*+)*+)", re.M)
_TRAILER = re.compile(r"^-{20,}+\s++End of .*+\s++\*{5}", re.M)


class DigestMessage(NamedTuple):
    """One message of a digest."""

    headers: list[tuple[str, str]]
    body: str


def split_digest(text: str) -> tuple[str, list[DigestMessage]]:
    """Return the text before the first message, and the messages. Text that is no digest has none."""
    starts = [match for match in _HEADERS_AFTER_SEPARATOR.finditer(text) if _starts_message(match["headers"])]
    starts = starts or list(_BOXED_TOPIC.finditer(text))
    if len(starts) < 2:
        return text, []
    trailer = _TRAILER.search(text, starts[-1].end())
    ends = [*(match.start() for match in starts[1:]), trailer.start() if trailer else len(text)]
    messages = [
        DigestMessage(_HEADER.findall(start["headers"].replace("Topic:", "Subject:", 1)), text[start.end() : end])
        for start, end in zip(starts, ends, strict=True)
    ]
    return text[: starts[0].start()], messages


def _starts_message(headers: str) -> bool:
    """Return whether these are a message's headers. Those that Outlook quotes in a reply say "Sent"."""
    names = {name.lower() for name, _ in _HEADER.findall(headers)}
    return {"from", "subject"} <= names and "sent" not in names
