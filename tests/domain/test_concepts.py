import pytest
from pyoxigraph import NamedNode
from support.toy_domain import toy


@pytest.mark.parametrize(
    ("terms", "text", "wanted"),
    [
        ('ex:term "notify * by"', "We notify contributors by May", ["notify contributors by"]),
        ('ex:term "notify * by"', "We notify by May", ["notify by"]),
        ('ex:term "notify * by"', "We notify you. By May it is done", []),
        ('ex:term "notify * by"', "We notify one two three four five by May", []),
        ('ex:term "versão final"', "VERSAO-FINAL", ["VERSAO-FINAL"]),
        ('ex:term "final version"', "final\nversion", []),
        ('ex:term "submi*"', "Submissions, resubmit", ["Submissions"]),
        ('ex:term "short", "short paper"', "a short paper", ["short paper"]),
        ('ex:term "abstract" ; ex:negativeTerm "extended abstract"', "Extended abstract or Abstract", ["Abstract"]),
        ('ex:exactTerm "WEST"', "west of WEST", ["WEST"]),
        ('ex:term "data"@pt, "date"@en', "data date", ["date"]),
    ],
)
def test_mentions(tmp_path, terms, text, wanted):
    lexicon = toy(tmp_path, f":it a ex:Concept ; {terms} .").extraction.lexicon
    mentions = lexicon.index(["en"]).scan(text).of(NamedNode("https://soup.example/it"))
    assert [text[start:end] for start, end, _ in mentions] == wanted


def test_the_text_overrules_a_template_s_language(tmp_path):
    text = "A submissão dos trabalhos é feita pelo sistema, até o fim do mês, com uma cópia ao comitê."
    assert toy(tmp_path, "").extraction.lexicon.languages_of(text, "en") == ("pt", "en")
