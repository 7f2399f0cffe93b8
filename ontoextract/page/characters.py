"""The characters of a page, reduced to those that a reader sees."""

import re
import unicodedata

_WINDOWS_1252 = "".join(bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(256))
"""Each byte's character, with the five gaps filled as browsers fill them."""
_BYTE_OF = {character: byte for byte, character in enumerate(_WINDOWS_1252)} | {chr(b): b for b in range(128, 160)}
_TRAIL = "[" + _WINDOWS_1252[0x80:0xC0] + "\x80-\x9f]"
# Only leads that real words do not put before a symbol: accented Latin letters, punctuation and emoji.
_MOJIBAKE = re.compile(
    f"[ÂÃ]{_TRAIL}|[ÄÅ]{_TRAIL}(?=[a-z])|(?<=[a-z])[ÄÅ]{_TRAIL}|â[€„†–œ\x80]{_TRAIL}|ðŸ{_TRAIL}{{2}}|ï»¿"
)
# What is left of a garbled no-break space once something has made it a plain one.
_STRAY_LEAD = re.compile(r"(?<![A-ZÀ-Þ])Â(?=\s)")
_CAPITALS_THEN_PUNCTUATION = re.compile("(?<=[A-Z]{2})Ã[\xa0”’»…–—](?![A-Za-z])|(?<=[A-Z]{2})Ã\xa0")

_INVISIBLE = "\x00-\x08\x0e-\x1f\x7f\xad\u034f\u200b-\u200f\u202a-\u202e\u2060-\u206f\ufe00-\ufe0f\ufeff\ufffe\uffff"
_ODD = re.compile(f"[{_INVISIBLE}\ud800-\udfff\x80-\xa0\r\v\f\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000ﬀ-ﬆ]")
_TERMINAL_COLOUR = re.compile(r"\x1b\[[\d;]*m")


def clean(text: str) -> str:
    """NFC, with nothing invisible, and no white space but spaces, tabs and line feeds."""
    if not text.isascii():
        text = _STRAY_LEAD.sub("", _MOJIBAKE.sub(_repaired, text))
    text = _ODD.sub(_plain, _TERMINAL_COLOUR.sub("", text).replace("\r\n", "\n"))
    return unicodedata.normalize("NFC", text)


def one_line(text: str) -> str:
    return " ".join(clean(text).split())


def _repaired(found: re.Match[str]) -> str:
    if _CAPITALS_THEN_PUNCTUATION.match(found.string, found.start()):  # “AMANHÃ”
        return found[0]
    return bytes(_BYTE_OF[character] for character in found[0]).decode("utf-8", "ignore") or found[0]


def _plain(found: re.Match[str]) -> str:
    character = found[0]
    if "\x80" <= character <= "\x9f":  # Windows-1252 that was once read as Latin-1
        meant = _WINDOWS_1252[ord(character)]
        return "" if meant == character else meant
    if character in "\r\v\f\u2028\u2029":
        return "\n"
    if unicodedata.category(character) == "Zs":
        return " "
    return unicodedata.normalize("NFKC", character) if "ﬀ" <= character <= "ﬆ" else ""
