"""Read mail in MIME format, and plain text, which may begin with the headers of a mail."""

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
from ontoextract.page.characters import clean_text, one_line
from ontoextract.page.draft import PageDraft, StyledText
from ontoextract.page.model import Role
from ontoextract.page.size_limits import MAX_CHARACTERS, check_limit
from ontoextract.page.text.plain_text import parse_plain_text

_SHOWN_HEADERS = ("from", "to", "cc", "date", "reply-to", "sender", "organization", "newsgroups", "list-id")
_HEADER_LINE = re.compile(r"(?:[ \t]*\* )?[ \t]?([A-Za-z][\w-]*):[ \t]*+(.*+(?:\n[ \t]++(?!\* ).++)*+)(?:\n|\Z)")
_TECHNICAL_HEADER = re.compile(r"x-|content-|mime-|message-id|received|return-path|references|in-reply-to|resent-")
_ENVELOPE = re.compile(r"\s*+(?:>?From \S++ ++(?P<stamp>.{0,40}\d\d:\d\d.{0,40})\n)?")
_ENCODED_WORD = re.compile(r"=\?[^?\s]+\?[bq]\?[^?]*\?=", re.I)
_BETWEEN_ENCODED_WORDS = re.compile(r"(?<=\?=)\s+(?==\?)")
_ISO_DAY = re.compile(r"(\d{4})-(\d\d)-(\d\d)")
_SIGNATURE_SEPARATOR = "-- "
_TEXT_TYPES = ("text/plain", "text/html")


class Attachment(NamedTuple):
    """A PDF attached to a mail."""

    name: str
    content: bytes


def parse_mail(content: bytes, draft: PageDraft) -> Iterator[tuple[str, bool] | Attachment]:
    """Add the headers to the draft. Yield each attached PDF, and each text part as `(text, is_html)`."""
    if b"\0" in content[:8] or content.startswith(b"\xef\xbb\xbf"):  # saved again by an editor
        content = decode(content).encode()
    message = message_from_bytes(content.lstrip())
    add_headers(_raw_headers(message), draft)
    for part in _shown_parts(message):
        if isinstance(part, str):
            yield part, False
            continue
        payload = part.get_payload(decode=True)
        if _is_pdf(part):
            name = one_line(_decode_header_value(part.get_filename() or "")) or "with no name"
            yield Attachment(name, payload if isinstance(payload, bytes) else b"")
            continue
        text = decode(payload) if isinstance(payload, bytes) else ""
        if str(part.get_param("format")).lower() == "flowed":
            text = _unflow(text, delete_space=str(part.get_param("delsp")).lower() == "yes")
        yield text, part.get_content_subtype() == "html"


def _raw_headers(message: Message) -> Iterator[tuple[str, str]]:
    return ((name, decode(value.encode("ascii", "surrogateescape"))) for name, value in message.raw_items())


def _quoted_headers(message: Message) -> str:
    """Return the headers of an attached mail as text, as a mail program writes them when it forwards inline."""
    shown = ((name, value) for name, value in _raw_headers(message) if name.lower() in ("from", "date", "subject"))
    return "\n\n".join(f"{name}: {one_line(_decode_header_value(value))}" for name, value in shown)


def read_text(text: str, draft: PageDraft) -> None:
    """Add plain text to the draft, as a mail if it starts with mail headers."""
    check_limit(len(text), MAX_CHARACTERS, "characters of text")
    text = clean_text(text)
    headers, body_start = _parse_leading_headers(text)
    names = {name for name, _ in headers}
    if not draft.is_mail and (("subject" in names and len(names) > 1) or {"from", "date"} <= names):
        add_headers(headers, draft)
        text = text[body_start:]
    draft.lines += parse_plain_text(StyledText.of(text), draft.ids, quoted=draft.is_mail)


def add_headers(headers: Iterable[tuple[str, str]], draft: PageDraft) -> None:
    """Mark the draft as a mail, and add the subject, the visible headers and the date."""
    draft.is_mail = True
    group = next(draft.ids)
    values = [(name.lower(), value) for name, value in headers]
    draft.add(Role.TITLE, _decode_header_value(dict(values).get("subject", "")))
    for name, value in values:
        if name in _SHOWN_HEADERS:
            draft.add(Role.HEADER, _decode_header_value(value), name, group)
        if name == "date":
            draft.written = draft.written or parse_mail_date(value)


def parse_mail_date(stamp: str) -> date | None:
    """Return the day in the sender's time zone from a time stamp in a mail or an archive, if it is valid."""
    try:
        if iso := _ISO_DAY.search(stamp):
            return date.fromisoformat(iso[0])
        fields = parsedate_tz(stamp.replace(" - ", " ")) or parsedate_tz(f"{stamp} 00:00")
        return date(*fields[:3]) if fields else None
    except (ValueError, OverflowError):
        return None


def _parse_leading_headers(text: str) -> tuple[list[tuple[str, str]], int]:
    """Return the mail headers among the `Name: value` lines at the top, and the offset of the body."""
    headers: list[tuple[str, str]] = []
    envelope = _ENVELOPE.match(text)
    position = end = envelope.end() if envelope else 0
    while match := _HEADER_LINE.match(text, position):
        name, position = match[1].lower(), match.end()
        if name == "subject" or name in _SHOWN_HEADERS or _TECHNICAL_HEADER.match(name):
            headers.append((name, match[2]))
            end = position
        while text.startswith(("\n* ", "\n\n* "), position) and match[0].lstrip().startswith("*"):
            position += 1
    if envelope and envelope["stamp"] and "date" not in dict(headers):
        headers.append(("date", envelope["stamp"]))
    return headers, end


def _decode_header_value(header: str) -> str:
    """Decode the RFC 2047 encoded words in a header."""
    return _ENCODED_WORD.sub(_decode_word, _BETWEEN_ENCODED_WORDS.sub("", header))


def _decode_word(match: re.Match[str]) -> str:
    try:
        return str(HeaderRegistry()("subject", match[0]))
    except (HeaderParseError, ValueError):
        return match[0]


def _shown_parts(message: Message) -> Iterator[Message | str]:
    """Yield the text parts, the PDFs and the headers of attached mails in order. Of alternatives, take the best."""
    pending = [message]
    while pending:
        part = pending.pop()
        payload = part.get_payload() if part.is_multipart() else None
        if isinstance(payload, list):
            children = [child for child in payload if isinstance(child, Message)]
            if part.get_content_subtype() == "alternative" and children:
                children = [max(children, key=_rank_alternative)]
            elif part.get_content_type() == "message/rfc822":
                yield from map(_quoted_headers, children)
            pending += reversed(children)
        elif part.get_content_type() in _TEXT_TYPES or part.get_content_maintype() == "multipart" or _is_pdf(part):
            yield part


def _is_pdf(part: Message) -> bool:
    has_pdf_name = (part.get_filename() or "").lower().endswith(".pdf") and part.get_content_maintype() == "application"
    return part.get_content_type() == "application/pdf" or has_pdf_name


def _rank_alternative(alternative: Message) -> int:
    """Rank an alternative part. HTML is best, because only it shows what is struck out."""
    kinds = {part.get_content_type() for part in alternative.walk() if str(part.get_payload()).strip()}
    if "text/html" in kinds:
        return 2
    return 1 if "text/plain" in kinds else 0


def _unflow(text: str, *, delete_space: bool) -> str:
    """Undo `format=flowed` (RFC 3676): join a line that ends in a space with the next at the same quote depth."""
    pieces: list[str] = []
    open_depth = None
    for line in text.replace("\r\n", "\n").split("\n"):
        unquoted = line.lstrip(">")
        depth = len(line) - len(unquoted)
        line = unquoted.removeprefix(" ")
        flows = line.endswith(" ") and line != _SIGNATURE_SEPARATOR
        if depth != open_depth:
            pieces.append("\n")
        pieces.append(line[:-1] if flows and delete_space else line)
        open_depth = depth if flows else None
    return "".join(pieces)
