"""An mbox (RFC 4155), cut into its mails while it is read."""

import re
from collections.abc import Iterator
from typing import BinaryIO

from ontoextract.sources.limits import MAX_DOCUMENT_BYTES

_SEPARATOR = re.compile(rb"(?:\xef\xbb\xbf)?From \S.{0,200} \d\d?:\d\d(?::\d\d)?(?: \S+)? \d{4}\b")
_ESCAPED_FROM = re.compile(rb">+From ")


def is_separator(line: bytes) -> bool:
    return _SEPARATOR.match(line) is not None


def mails(stream: BinaryIO) -> Iterator[bytes]:
    """The mails after the first separator, which has been read. An oversized one is cut off past the limit."""
    mail = bytearray()
    while line := stream.readline(MAX_DOCUMENT_BYTES):
        if is_separator(line):
            yield _trimmed(mail)
            mail.clear()
        elif len(mail) <= MAX_DOCUMENT_BYTES:
            mail += line[1:] if _ESCAPED_FROM.match(line) else line
    yield _trimmed(mail)


def _trimmed(mail: bytearray) -> bytes:
    """Without the blank lines at its end, which change when another mail is appended."""
    return bytes(mail) if len(mail) > MAX_DOCUMENT_BYTES else bytes(mail).rstrip(b"\r\n") + b"\n"
