"""Normalise text to the characters that a reader sees."""

import re
import unicodedata

_WINDOWS_1252 = "".join(bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(256))
"""Each byte's character, with the five gaps filled as browsers fill them."""
_BYTE_OF = {character: byte for byte, character in enumerate(_WINDOWS_1252)} | {chr(b): b for b in range(128, 160)}
_TRAIL_BYTE = "[" + _WINDOWS_1252[0x80:0xC0] + "\x80-\x9f]"
# UTF-8 that was once read as Windows-1252 and saved so. This covers accented Latin letters, punctuation and emoji,
# whose lead bytes no real word puts before a symbol.
_MOJIBAKE = re.compile(
    f"[ÂÃ]{_TRAIL_BYTE}|[ÄÅ]{_TRAIL_BYTE}(?=[a-z])|(?<=[a-z])[ÄÅ]{_TRAIL_BYTE}|â[€„†–œ\x80]{_TRAIL_BYTE}|ðŸ{_TRAIL_BYTE}{{2}}|ï»¿"
)
# The lead byte of a garbled no-break space, left over after the space became a plain one.
_STRAY_LEAD = re.compile(r"(?<![A-ZÀ-Þ])Â(?=\s)")
_CAPITALS_THEN_PUNCTUATION = re.compile("(?<=[A-Z]{2})Ã[\xa0”’»…–—](?![A-Za-z])|(?<=[A-Z]{2})Ã\xa0")

_INVISIBLE = "\x00-\x08\x0e-\x1f\x7f\xad\u034f\u200b-\u200f\u202a-\u202e\u2060-\u206f\ufe00-\ufe0f\ufeff\ufffe\uffff"
_UNUSUAL = re.compile(f"[{_INVISIBLE}\ud800-\udfff\x80-\xa0\r\v\f\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000ﬀ-ﬆ]")
# Letters and digits that imitate bold or italic type, and those of full width. The letterlike symbols fill the gaps
# in the mathematical alphabets, but alone, as in "ℝ", they are meant as they are.
_MATHEMATICAL = "\U0001d400-\U0001d7ff"
_LETTERLIKE = "ℂℊ-ℎℐ-ℒℕℙ-ℝℤℨℬℭℯ-ℱℳℴ"
_RAISED_ENDING = "ˢᵗ|ⁿᵈ|ʳᵈ|ᵗʰ|ᵉʳ?"
_STYLED = re.compile(
    f"[{_LETTERLIKE}]?[{_MATHEMATICAL}][{_MATHEMATICAL}{_LETTERLIKE}]*|[\uff01-\uff5e\ufe50-\ufe6b]+"
    rf"|(?<=\d)(?:{_RAISED_ENDING})"
)
# East Asian punctuation includes the space after it, except between the digits of a number or a time.
_WIDE_PUNCTUATION = re.compile(r"[，、；。](?=\w)(?!(?<=\d.)\d{3}(?!\d))|(?<!\d)：(?=\w)")
_LOOKALIKE = re.compile(r"[、。【】〜∶꞉\u0332\u20e3]|(?<=\d) ?[ー─⁃➖] ?(?=\w)")
_MEANT = {"、": ",", "。": ".", "【": "[", "】": "]", "〜": "~", "∶": ":", "꞉": ":", "\u0332": "", "\u20e3": ""}
_BEYOND_COMMON = re.compile("[^\t\n -~\xa0-\xac\xae-ÁÆ-áã-îñ-ž–—‘’“”•…€]")
"""Any character but those that no rule here changes or starts with, and the no-break space."""
_TERMINAL_COLOUR = re.compile(r"\x1b\[[\d;]*m")


def clean_text(text: str) -> str:
    """Return the text in NFC, with nothing invisible, and no white space but spaces, tabs and line feeds.

    Full-width characters and those that imitate a style of type become the ordinary ones.
    """
    if not _BEYOND_COMMON.search(text):
        return text.replace("\xa0", " ")
    if not text.isascii():
        text = _STRAY_LEAD.sub("", _MOJIBAKE.sub(_repair_mojibake, text))
        text = _STYLED.sub(_unstyle, _WIDE_PUNCTUATION.sub(r"\g<0> ", text))
        text = _LOOKALIKE.sub(lambda match: _MEANT.get(match[0], "–"), text)
    text = _UNUSUAL.sub(_simplify, _TERMINAL_COLOUR.sub("", text).replace("\r\n", "\n"))
    return unicodedata.normalize("NFC", text)


def one_line(text: str) -> str:
    """Return the cleaned text with all white space collapsed to single spaces."""
    return " ".join(clean_text(text).split())


def _repair_mojibake(match: re.Match[str]) -> str:
    if _CAPITALS_THEN_PUNCTUATION.match(match.string, match.start()):  # “AMANHÃ”
        return match[0]
    return bytes(_BYTE_OF[character] for character in match[0]).decode("utf-8", "ignore") or match[0]


def _unstyle(match: re.Match[str]) -> str:
    return unicodedata.normalize("NFKC", match[0])


def _simplify(match: re.Match[str]) -> str:
    """Return the ordinary equivalent of an unusual character, or nothing for an invisible one."""
    character = match[0]
    if "\x80" <= character <= "\x9f":  # Windows-1252 that was once read as Latin-1
        intended = _WINDOWS_1252[ord(character)]
        return "" if intended == character else intended
    if character in "\r\v\f\u2028\u2029":
        return "\n"
    if unicodedata.category(character) == "Zs":
        return " "
    return unicodedata.normalize("NFKC", character) if "ﬀ" <= character <= "ﬆ" else ""
