import pytest

from ontoextract.common.decoding import declared_in_markup, decode

TEXT = "Simpósio – “ação” em março"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("declared", [None, "utf-8", "iso-8859-1", "utf-16", "nonsense", "rot13"])
def test_the_bytes_are_believed_before_a_wrong_declaration(encoding, declared):
    assert decode(TEXT.encode(encoding), declared) == TEXT


@pytest.mark.parametrize(
    ("text", "charset"), [("Łódź", "iso-8859-2"), ("Перо", "windows-1251"), ("会議", "iso-2022-jp")]
)
def test_a_declared_charset_is_used_where_the_bytes_are_not_utf8(text, charset):
    content = f'<meta http-equiv=Content-Type content="text/html; charset={charset}">{text}'.encode(charset)
    assert decode(content, declared_in_markup(content)).endswith(text)


def test_a_stray_byte_does_not_spoil_utf8():
    assert decode(TEXT.encode() + b" caf\xe9") == TEXT + " café"
