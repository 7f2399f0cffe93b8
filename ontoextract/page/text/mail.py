"""Mail in MIME form, and text that begins with a mail's headers."""

import re
from collections.abc import Iterable, Iterator
from datetime import date
from email import message_from_bytes
from email.errors import HeaderParseError
from email.headerregistry import HeaderRegistry
from email.message import Message
from email.utils import parsedate_tz
from typing import NamedTuple

from ontoextract.common.decoding import decode
from ontoextract.page.characters import clean, one_line
from ontoextract.page.draft import Draft, Styled
from ontoextract.page.model import Role
from ontoextract.page.size_limits import MOST_CHARACTERS, check_limit
from ontoextract.page.text.plain_text import plain_lines

_SHOWN_HEADERS = ("from", "to", "cc", "date", "reply-to", "sender", "organization", "newsgroups", "list-id")
_TYPED_HEADER = re.compile(r"(?:[ \t]*\* )?[ \t]?([A-Za-z][\w-]*):[ \t]*+(.*+(?:\n[ \t]++(?!\* ).++)*+)(?:\n|\Z)")
_UNSHOWN_HEADER = re.compile(r"x-|content-|mime-|message-id|received|return-path|references|in-reply-to|resent-")
_ENVELOPE = re.compile(r"\s*+(?:>?From \S++ ++(?P<stamp>.{0,40}\d\d:\d\d.{0,40})\n)?")
_ENCODED_WORD = re.compile(r"=\?[^?\s]+\?[bq]\?[^?]*\?=", re.I)
_BETWEEN_ENCODED_WORDS = re.compile(r"(?<=\?=)\s+(?==\?)")
_ISO_DAY = re.compile(r"(\d{4})-(\d\d)-(\d\d)")
_SIGNATURE_SEPARATOR = "-- "
_TEXT_TYPES = ("text/plain", "text/html")


class Attachment(NamedTuple):
    name: str
    content: bytes


def parse_mail(content: bytes, draft: Draft) -> Iterator[tuple[str, bool] | Attachment]:
    """Add the headers to the draft, and give each attached PDF, and each text with whether it is HTML."""
    if b"\0" in content[:8] or content.startswith(b"\xef\xbb\xbf"):  # saved again by an editor
        content = decode(content).encode()
    message = message_from_bytes(content.lstrip())
    add_headers(
        ((name, decode(value.encode("ascii", "surrogateescape"))) for name, value in message.raw_items()),
        draft,
    )
    for part in _shown_parts(message):
        payload = part.get_payload(decode=True)
        if _is_pdf(part):
            name = one_line(_decoded(part.get_filename() or "")) or "with no name"
            yield Attachment(name, payload if isinstance(payload, bytes) else b"")
            continue
        text = decode(payload) if isinstance(payload, bytes) else ""
        if str(part.get_param("format")).lower() == "flowed":
            text = _unflowed(text, delete_space=str(part.get_param("delsp")).lower() == "yes")
        yield text, part.get_content_subtype() == "html"


def read_text(text: str, draft: Draft) -> None:
    """Plain text, which is a mail if it starts with a mail's headers."""
    check_limit(len(text), MOST_CHARACTERS, "characters of text")
    text = clean(text)
    headers, body_start = _typed_headers(text)
    names = {name for name, _ in headers}
    if not draft.is_mail and (("subject" in names and len(names) > 1) or {"from", "date"} <= names):
        add_headers(headers, draft)
        text = text[body_start:]
    draft.lines += plain_lines(Styled.of(text), draft.numbers, quoted=draft.is_mail)


def add_headers(headers: Iterable[tuple[str, str]], draft: Draft) -> None:
    draft.is_mail = True
    group = next(draft.numbers)
    values = [(name.lower(), value) for name, value in headers]
    draft.add(Role.TITLE, _decoded(dict(values).get("subject", "")))
    for name, value in values:
        if name in _SHOWN_HEADERS:
            draft.add(Role.HEADER, _decoded(value), name, group)
        if name == "date":
            draft.written = draft.written or day_sent(value)


def day_sent(stamp: str) -> date | None:
    """The sender's own day, from a time stamp as mail programs and archives write it."""
    try:
        if iso := _ISO_DAY.search(stamp):
            return date.fromisoformat(iso[0])
        fields = parsedate_tz(stamp.replace(" - ", " ")) or parsedate_tz(f"{stamp} 00:00")
        return date(*fields[:3]) if fields else None
    except (ValueError, OverflowError):
        return None


def _typed_headers(text: str) -> tuple[list[tuple[str, str]], int]:
    """The run of `Name: value` lines at the top, up to the last that a mail would have."""
    headers: list[tuple[str, str]] = []
    envelope = _ENVELOPE.match(text)
    position = end = envelope.end() if envelope else 0
    while found := _TYPED_HEADER.match(text, position):
        name, position = found[1].lower(), found.end()
        if name == "subject" or name in _SHOWN_HEADERS or _UNSHOWN_HEADER.match(name):
            headers.append((name, found[2]))
            end = position
        while text.startswith(("\n* ", "\n\n* "), position) and found[0].lstrip().startswith("*"):
            position += 1
    if envelope and envelope["stamp"] and "date" not in dict(headers):
        headers.append(("date", envelope["stamp"]))
    return headers, end


def _decoded(header: str) -> str:
    return _ENCODED_WORD.sub(_decoded_word, _BETWEEN_ENCODED_WORDS.sub("", header))


def _decoded_word(found: re.Match[str]) -> str:
    try:
        return str(HeaderRegistry()("subject", found[0]))
    except (HeaderParseError, ValueError):
        return found[0]


def _shown_parts(message: Message) -> Iterator[Message]:
    pending = [message]
    while pending:
        part = pending.pop()
        payload = part.get_payload() if part.is_multipart() else None
        if isinstance(payload, list):
            children = [child for child in payload if isinstance(child, Message)]
            if part.get_content_subtype() == "alternative" and children:
                children = [max(children, key=_richness)]
            pending += reversed(children)
        elif part.get_content_type() in _TEXT_TYPES or part.get_content_maintype() == "multipart" or _is_pdf(part):
            yield part


def _is_pdf(part: Message) -> bool:
    is_named_so = (part.get_filename() or "").lower().endswith(".pdf") and part.get_content_maintype() == "application"
    return part.get_content_type() == "application/pdf" or is_named_so


def _richness(alternative: Message) -> int:
    """HTML comes first, as only it shows what is struck out."""
    kinds = {part.get_content_type() for part in alternative.walk() if str(part.get_payload()).strip()}
    return 2 if "text/html" in kinds else int("text/plain" in kinds)


def _unflowed(text: str, *, delete_space: bool) -> str:
    """RFC 3676: a line that ends in a space runs on into the next of the same quotation depth."""
    pieces: list[str] = []
    open_depth = None
    for line in text.replace("\r\n", "\n").split("\n"):
        unquoted = line.lstrip(">")
        depth = len(line) - len(unquoted)
        line = unquoted.removeprefix(" ")
        flows = line.endswith(" ") and line != _SIGNATURE_SEPARATOR
        pieces += "" if depth == open_depth else "\n", line[:-1] if flows and delete_space else line
        open_depth = depth if flows else None
    return "".join(pieces)
