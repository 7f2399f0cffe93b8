"""The one place where the bytes of a page or of a user's file become text. docs/sources.md lists the limits."""

ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-16-le", "utf-32", "utf-32-be", "utf-32-le"),
    *("cp874", "cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp1258"),
    *("iso8859-1", "iso8859-2", "iso8859-5", "iso8859-7", "iso8859-15", "koi8-r", "koi8-u"),
    *("big5hkscs", "gb18030", "cp949", "cp932", "shift_jis_2004", "euc_jis_2004", "iso2022_jp_2"),
)
"""The encodings in common use. With DOS, Mac and mainframe code pages among the choices, short texts are misread."""


def decode(content: bytes) -> str:
    """Return the text in the encoding that chardet detects. Bytes that do not fit it become U+FFFD."""
    import chardet  # slow to import

    # `prefer_superset` stays off: it would read ISO 8859-2, -5 and -7 as Windows code pages, whose letters differ.
    detected = chardet.detect(content, max_bytes=len(content) + 1, include_encodings=ENCODINGS, compat_names=False)
    return content.decode(detected["encoding"] or "utf-8", "replace")  # There is no encoding for binary data.


def load_models() -> None:
    """Have chardet load its models now, as it does on its first call. Forked workers then share them."""
    decode(b"text")
