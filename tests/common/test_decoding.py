from pathlib import Path

import pytest
from support.pages import lines, read

from ontoextract.common.decoding import decode
from ontoextract.rdf.turtle import Triples
from ontoextract.sources.document import MediaType
from ontoextract.sources.manifest import read_manifest

TEXT = "Simpósio – “ação” em março"
SAVED_AS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
JAPANESE = ["自然言語処理の研究", "Taro Yamada, 東京大学"]


@pytest.mark.parametrize("encoding", SAVED_AS)
def test_a_file_gives_the_same_text_however_it_was_saved(encoding):
    assert decode(TEXT.encode(encoding)) == TEXT


@pytest.mark.parametrize("encoding", SAVED_AS)
def test_turtle_and_a_manifest_are_read_however_they_were_saved(tmp_path, encoding):
    (tmp_path / "words.ttl").write_text(f'@prefix : <urn:toy:> .\n:event :name "{TEXT}" .\n', encoding)
    assert [triple.object.value for triple in Triples([tmp_path / "words.ttl"])] == [TEXT]
    (tmp_path / "pages.csv").write_text("file;url\r\nchamada-simpósio.html;https://quill.example/\r\n", encoding)
    assert read_manifest(tmp_path / "pages.csv").files == [str(tmp_path / "chamada-simpósio.html")]


@pytest.mark.parametrize("encoding", SAVED_AS)
@pytest.mark.parametrize("declared", ["utf-8", "iso-8859-1", "utf-16", "nonsense", "rot13"])
def test_a_wrong_declaration_does_no_harm(encoding, declared):
    assert lines(read(f'<meta charset="{declared}"><p>{TEXT}'.encode(encoding))) == [TEXT]


@pytest.mark.parametrize(
    ("text", "charset"),
    [
        ("Łódź", "iso-8859-2"),
        ("Перо", "windows-1251"),
        ("Перо", "iso-8859-5"),
        ("Άρθρα", "iso-8859-7"),
        ("José Muñoz", "iso-8859-1"),
        ("会議", "iso-2022-jp"),
        ("학술 대회", "euc-kr"),
    ],
)
def test_a_right_declaration_decides_a_short_page(text, charset):
    content = f'<meta http-equiv=Content-Type content="text/html; charset={charset}">{text}'.encode(charset)
    assert decode(content).endswith(text)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("gb2312-undeclared", ["自然语言处理研究", "Wei Zhang, 清华大学"]),
        ("shift_jis-declared-Windows-31J", JAPANESE),
        ("shift_jis-declared-x-sjis", JAPANESE),
        ("shift_jis-undeclared", JAPANESE),
        ("windows-1251-undeclared", ["Анализ данных", "Ivan Petrov, Московский университет"]),
    ],
)
def test_a_page_needs_no_standard_declaration(name, expected):
    page = read((Path(__file__).parent / "encodings" / f"{name}.html").read_bytes())
    assert [line for line in lines(page) if not line.isascii()] == expected


def test_a_last_character_that_is_cut_off_does_not_spoil_utf8():
    assert decode(f"{TEXT} café".encode()[:-1]) == f"{TEXT} caf\ufffd"


def test_an_accent_far_into_a_file_counts():
    text = "Ink and nibs.\n" * 50_000 + TEXT
    assert decode(text.encode()) == text


@pytest.mark.parametrize("text", ["", "C++ +AGE- a+b-c ~{<:~}"])
def test_ascii_is_never_taken_for_an_escape_encoding(text):
    assert decode(text.encode()) == text


def test_an_encoded_word_in_a_mail_header_names_its_own_charset():
    mail = "Subject: =?iso-8859-2?q?=A3=F3d=BC?= =?iso-8859-1?q?_Confer=EAncia?= =?nonsense?q?_ink?=\n\nHi"
    assert lines(read(mail, MediaType.MAIL))[0] == "Łódź Conferência ink"
