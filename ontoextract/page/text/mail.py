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
from ontoextract.page.text.digest import split_digest
from ontoextract.page.text.plain_text import parse_plain_text
from ontoextract.sources.foreign_formats import name_format

_SHOWN_HEADERS = ("from", "to", "cc", "date", "reply-to", "sender", "organization", "newsgroups", "list-id")
_HEADER_LINE = re.compile(r"(?:[ \t]*\* )?[ \t]?([A-Za-z][\w-]*):[ \t]*+(.*+(?:\n[ \t]++(?!\* ).++)*+)(?:\n|\Z)")
_TECHNICAL_HEADER = re.compile(r"x-|content-|mime-|message-id|received|return-path|references|in-reply-to|resent-")
_ENVELOPE = re.compile(r"\s*+(?:>?From \S++ ++(?P<stamp>.{0,40}\d\d:\d\d.{0,40})\n)?")
_ENCODED_WORD = re.compile(r"=\?[^?\s]+\?[bq]\?[^?]*\?=", re.I)
_BETWEEN_ENCODED_WORDS = re.compile(r"(?<=\?=)\s+(?==\?)")
_ISO_DAY = re.compile(r"(\d{4})-(\d\d)-(\d\d)")
_SIGNATURE_SEPARATOR = "-- "
_TEXT_TYPES = ("text/plain", "text/html")
_VISIBLE_TEXT = "//text()[not(ancestor::style or ancestor::script or ancestor::title)]"
_WORD = re.compile(r"\d+|[^\W\d_]+")
_REFERENCE = re.compile(r"(?:https?://|mailto:|cid:)\S+|\[\d+\]|^ *\d+\. ", re.M)


class Attachment(NamedTuple):
    """A document attached to a mail."""

    name: str
    content: bytes
    is_pdf: bool
    """Whether the mail calls it a PDF."""


class TextPart(NamedTuple):
    """A decoded text part of a mail."""

    text: str
    is_html: bool


class EnclosedMail(NamedTuple):
    """The start of one message of a MIME digest."""

    headers: list[tuple[str, str]]


MailPart = Attachment | TextPart | EnclosedMail


def parse_mail(content: bytes, draft: PageDraft) -> Iterator[MailPart]:
    """Add the headers to the draft, and yield the parts to read."""
    if b"\0" in content[:8] or content.startswith(b"\xef\xbb\xbf"):  # saved again by an editor
        content = decode(content).encode()
    message = message_from_bytes(content.lstrip())
    add_headers(_raw_headers(message), draft)
    is_digest = sum(part.get_content_type() == "message/rfc822" for part in _outer_parts(message)) > 1
    return _shown_parts(message, is_digest)


def _raw_headers(message: Message) -> Iterator[tuple[str, str]]:
    return ((name, decode(value.encode("ascii", "surrogateescape"))) for name, value in message.raw_items())


def _quoted_headers(message: Message) -> str:
    """Return the headers of an attached mail as text, as a mail program writes them when it forwards inline."""
    shown = ((name, value) for name, value in _raw_headers(message) if name.lower() in ("from", "date", "subject"))
    return "\n\n".join(f"{name}: {one_line(_decode_header_value(value))}" for name, value in shown)


def read_text(text: str, draft: PageDraft) -> None:
    """Add plain text to the draft, as a mail if it starts with mail headers."""
    check_limit(len(text), MAX_CHARACTERS, "characters of text")
    read_styled_text(StyledText.of(clean_text(text)), draft)


def read_styled_text(content: StyledText, draft: PageDraft) -> None:
    """Do as `read_text` does, for text that is clean already. A digest is added message by message."""
    headers, body_start = _parse_leading_headers(content.text)
    names = {name for name, _ in headers}
    if not draft.is_mail and (("subject" in names and len(names) > 1) or {"from", "date"} <= names):
        add_headers(headers, draft)
        content = content[body_start:]
    preamble, messages = split_digest(content.text)
    draft.lines += parse_plain_text(content[: len(preamble)], draft.ids, quoted=draft.is_mail)
    for message in messages:
        start_message(message.headers, draft)
        draft.lines += parse_plain_text(StyledText.of(message.body), draft.ids, quoted=True)


def start_message(headers: list[tuple[str, str]], draft: PageDraft) -> None:
    """Note that a message of a digest starts here, and add its headers."""
    stamp = next((value for name, value in headers if name.lower() == "date"), "")
    draft.messages.append((len(draft.lines), parse_mail_date(stamp)))
    add_headers(headers, draft)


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


def _children(part: Message) -> list[Message]:
    payload = part.get_payload() if part.is_multipart() else None
    return [child for child in payload if isinstance(child, Message)] if isinstance(payload, list) else []


def _outer_parts(part: Message) -> Iterator[Message]:
    """Yield the parts of a mail without those of the mails that it encloses."""
    yield part
    if part.get_content_maintype() == "multipart":
        for child in _children(part):
            yield from _outer_parts(child)


def _shown_parts(part: Message, is_digest: bool = False) -> Iterator[MailPart]:
    """Yield the texts, the attached documents and the headers of enclosed mails, in order."""
    children = _children(part)
    if part.get_content_type() == "message/rfc822":
        for mail in children:
            yield EnclosedMail(list(_raw_headers(mail))) if is_digest else TextPart(_quoted_headers(mail), False)
            yield from _shown_parts(mail)
    elif part.get_content_subtype() == "alternative" and children:
        yield from _best_alternative([list(_shown_parts(child, is_digest)) for child in children])
    elif part.is_multipart():
        for child in children:
            yield from _shown_parts(child, is_digest)
    elif isinstance(payload := part.get_payload(decode=True), bytes):
        name = one_line(_decode_header_value(part.get_filename() or ""))
        if (is_pdf := _is_pdf(part)) or payload.startswith(b"%PDF-") or (name and name_format(payload)):
            yield Attachment(name or "with no name", payload, is_pdf)
        elif part.get_content_type() in _TEXT_TYPES or part.get_content_maintype() == "multipart":
            text = decode(payload)
            if str(part.get_param("format")).lower() == "flowed":
                text = _unflow(text, delete_space=str(part.get_param("delsp")).lower() == "yes")
            yield TextPart(text, part.get_content_subtype() == "html")


def _is_pdf(part: Message) -> bool:
    has_pdf_name = (part.get_filename() or "").lower().endswith(".pdf") and part.get_content_maintype() == "application"
    return part.get_content_type() == "application/pdf" or has_pdf_name


def _best_alternative(alternatives: list[list[MailPart]]) -> list[MailPart]:
    """Return the HTML alternative, because only it shows what is struck out, unless it is a stub of the plain one."""
    plain, rich = (next((parts for parts in alternatives if _words(parts, is_html)), None) for is_html in (False, True))
    if plain is None or rich is None:
        return plain or rich or max(alternatives, key=len)
    in_plain, in_html = _words(plain, False), _words(rich, True)
    numbers = {word for word in in_plain if word.isdigit()}
    lacks_words = 2 * len(in_plain - in_html) > len(in_plain) and len(in_html) < len(in_plain)
    if lacks_words or (len(numbers) > 2 and 2 * len(numbers - in_html) > len(numbers)):
        return [*plain, *(part for part in rich if isinstance(part, Attachment))]
    return rich


def _words(parts: list[MailPart], is_html: bool) -> set[str]:
    """Return the words and numbers of the plain or of the HTML parts, without addresses and numbered references."""
    texts = [part.text for part in parts if isinstance(part, TextPart) and part.is_html == is_html]
    if is_html:
        from parsel import Selector  # slow to import

        texts = [" ".join(Selector(text=text or " ", type="html").xpath(_VISIBLE_TEXT).getall()) for text in texts]
    return set(_WORD.findall(_REFERENCE.sub(" ", " ".join(texts)).lower()))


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
            pieces.append("\n> " if depth else "\n")
        pieces.append(line[:-1] if flows and delete_space else line)
        open_depth = depth if flows else None
    return "".join(pieces)
