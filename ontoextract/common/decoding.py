"""Bytes to text. The bytes are believed before any declaration, which is often wrong."""

import codecs
import re

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_SAMPLE_BYTES = 4096
_OWN_DECLARATION = re.compile(rb"<(?:meta|\?xml)\b[^<>]{0,200}?(?:charset|encoding)\s*=\s*[\"']?([\w:.-]+)", re.I)
_LEGACY_CODEC = re.compile(r"cp\d|iso8859-(?!1$)|iso2022|koi8|mac-|euc|gb|big5|shift_jis|tis-")
_SUPERSETS = {"gb2312": "gb18030", "gbk": "gb18030", "shift_jis": "cp932", "euc_kr": "cp949"}
_STRAY_BYTE = re.compile("[\udc80-\udcff]")
_MULTIBYTE = re.compile("[^\x00-\x7f\udc80-\udcff]")

WINDOWS_1252 = "".join(bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(256))
"""Each byte's character, with the five gaps filled as browsers fill them."""
_STRAY_AS_WINDOWS_1252 = {0xDC00 + byte: WINDOWS_1252[byte] for byte in range(128, 256)}


def decode(content: bytes, *declared: str | None) -> str:
    """By byte order mark, as UTF-16, as UTF-8, by the first declared charset that fits, or as Windows-1252."""
    for mark, encoding in _BYTE_ORDER_MARKS:
        if content.startswith(mark):
            rest = content[len(mark) :]
            return decode(rest.replace(mark, b"")) if encoding == "utf-8" else rest.decode(encoding, "replace")
    if utf16 := _unmarked_utf16(content[:_SAMPLE_BYTES]):
        return content.decode(utf16, "replace")
    if b"\x1b$" not in content:  # ISO 2022 shifts by this escape, and would pass for UTF-8
        text = content.decode("utf-8", "surrogateescape")
        strays = len(_STRAY_BYTE.findall(text))
        if not strays:
            return text
        if strays <= len(_MULTIBYTE.findall(text)):  # UTF-8 with something pasted in
            return text.translate(_STRAY_AS_WINDOWS_1252)
    for charset in filter(None, declared):
        if legacy := _decode_legacy(content, charset):
            return legacy
    return content.decode("latin-1").translate(WINDOWS_1252)


def declared_in_markup(content: bytes) -> str | None:
    """The charset named by a `meta` element or an XML declaration."""
    found = _OWN_DECLARATION.search(content, 0, _SAMPLE_BYTES)
    return found[1].decode("ascii") if found else None


def _unmarked_utf16(sample: bytes) -> str | None:
    """Text in Latin letters leaves every other byte zero."""
    even, odd = sample[::2].count(0), sample[1::2].count(0)
    if max(even, odd) * 4 <= len(sample) or min(even, odd) * 10 > max(even, odd):
        return None
    return "utf-16-be" if even > odd else "utf-16-le"


def _decode_legacy(content: bytes, charset: str) -> str | None:
    try:
        name = codecs.lookup(charset.lower().replace("windows-", "cp")).name
        return content.decode(_SUPERSETS.get(name, name)) if _LEGACY_CODEC.match(name) else None
    except (LookupError, ValueError):
        return None
