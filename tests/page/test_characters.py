import pytest

from ontoextract.page.characters import clean_text


@pytest.mark.parametrize(
    ("written", "seen"),
    [
        ("𝗗𝘂𝗲: 𝟭𝟮 𝗙𝗲𝗯", "Due: 12 Feb"),
        ("𝑀𝑎𝑟𝑐ℎ 𝟿", "March 9"),
        ("ℳ𝒶𝓎", "May"),
        ("Ｆｅｂ　１２，２０２７", "Feb 12, 2027"),
        ("Due：12 Feb，17：00（GMT－3）", "Due: 12 Feb, 17:00(GMT-3)"),
        ("7〜10 Sep、Bergen", "7~10 Sep, Bergen"),
        ("7ー10 Sep", "7–10 Sep"),
        ("【Due】17∶00", "[Due]17:00"),
        ("1，200 yen", "1,200 yen"),
        ("12ᵗʰ February", "12th February"),
        ("9\ufe0f\u20e3 M\u0332a\u0332y\u0332", "9 May"),
    ],
)
def test_styled_and_wide_characters_become_ordinary(written, seen):
    assert clean_text(written) == seen


@pytest.mark.parametrize("text", ["flows in ℝ³", "データ", "1º de maio", "Tide™"])
def test_characters_that_are_meant_stay(text):
    assert clean_text(text) == text


def test_latin_text_is_cleaned_alike_with_and_without_another_script():
    characters = [chr(code) for code in (*range(0x180), *range(0x2010, 0x2030), 0x20AC)]
    texts = [f"a{lead}{trail}b" for lead in characters for trail in "\xa0©€ "]
    assert [clean_text(text) + "ж" for text in texts] == [clean_text(text + "ж") for text in texts]
