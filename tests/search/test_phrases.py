import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.quill_site import Keeper, save

from ontoextract.domain.domain import load_domain
from ontoextract.search import passage_finder
from ontoextract.search.phrase_parser import PhraseError
from ontoextract.search.search_index import SearchIndex
from ontoextract.search.search_types import SearchMode, SearchRequest
from ontoextract.sources.source_reader import read_sources

NAIL, PREACH = "Esse prego é grande.", "Eu prego as boas atitudes."
BOOK, BOOKED = "The books are on sale.", "We booked a room in Rome."
PAGES = {
    "pt.html": f"""<nav><a href="a">prego</a></nav><script>prego()</script><p>Esse <b>prego</b> &eacute; grande.
        {PREACH}<p>As inscrições estão abertas.<p>Ele contou os votos.<p>A cerca serve para conter o gado.""",
    "en.html": f"""<p>{BOOKED} {BOOK}<p>She wrote a larger paper.<p>Notification: 20 April
        <h2>Posters</h2><p>The size is A1.<h2>Slides</h2><p>The size is 16:9.""",
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    for name, text in PAGES.items():
        save(folder / name, text)
    return folder


@pytest.fixture(scope="module")
def index(folder):
    index = SearchIndex([load_domain()])
    list(index.add_documents(read_sources([str(folder)])))
    return index


def found(index, phrase, mode=SearchMode.MATCH, **options):
    return [passage.sentence.text for passage in index.search(SearchRequest(phrase, mode, **options)).passages]


@pytest.mark.parametrize(
    ("phrase", "sentences"),
    [
        ("o prego", {NAIL}),
        ("os pregos", {NAIL}),
        ("eu prego", {PREACH}),
        ("prego", {NAIL, PREACH}),
        ("prego -atitude", {NAIL}),
        ("uma inscricao", {"As inscrições estão abertas."}),
        ("ele conta", {"Ele contou os votos."}),
        ("to book", {BOOKED}),
        ("a book", {BOOK}),
        ("they write a large paper", {"She wrote a larger paper."}),
        ("acceptance date", {"Notification: 20 April"}),
        ('"books" AND (sale*) NOT ^:', {BOOK}),
    ],
)
def test_a_match_has_each_content_word_in_its_class(models, index, phrase, sentences):
    assert set(found(index, phrase)) == sentences


def test_a_ranking_puts_the_same_class_first(models, index):
    assert found(index, "o prego", SearchMode.RANK) == [NAIL, PREACH]
    assert found(index, "eu prego", SearchMode.RANK) == [PREACH, NAIL]


def test_a_heading_counts_for_the_sentences_under_it(index):
    for heading, first in ("poster", "The size is A1."), ("slide", "The size is 16:9."):
        assert next(text for text in found(index, f"{heading} size", SearchMode.RANK) if "size" in text) == first


def test_options_narrow_a_search(index):
    assert found(index, "acceptance date", synonyms=False) == []
    assert found(index, "book", SearchMode.RANK, filter="Rome") == [BOOKED]
    assert found(index, "book", language="pt") == []


def test_without_a_tagger_stems_decide_and_the_answer_says_so(index, monkeypatch):
    monkeypatch.setattr(passage_finder, "tagger_for", lambda _code: None)
    assert set(found(index, "o prego")) == {NAIL, PREACH}
    assert "spacy download pt_core_news_md" in index.search(SearchRequest("o prego")).notes[0]


@pytest.mark.parametrize(
    ("phrase", "cause"),
    [(" ", "is empty"), ('"*"()', "no word"), ("of the", "function words"), ("x -y" * 200, "may have 400")],
)
def test_a_phrase_with_nothing_to_search_for_is_refused(folder, tmp_path, phrase, cause):
    assert cause in Keeper(tmp_path)("search", phrase, "--in", folder, status=2).stderr


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["book", "NEAR(", "OR", " -", " ", '"', "İ", "½", "o"]) | st.text(max_size=3)))
def test_any_phrase_is_answered_or_refused(index, pieces):
    try:
        answer = index.search(SearchRequest("".join(pieces)))
    except PhraseError as error:
        assert "phrase" in str(error) or "function words" in str(error)
    else:
        assert all(passage.highlights for passage in answer.passages)


def test_each_phrase_of_a_file_has_its_line_and_a_bad_source_is_named(folder, tmp_path):
    (tmp_path / "phrases").write_bytes("Rome\r\n\r\nthe\r\ninscrição\r\n".encode("utf-8-sig"))
    options = ("--phrases", tmp_path / "phrases", "--format", "jsonl", "--in", folder, tmp_path / "none.html")
    result = Keeper(tmp_path)("search", *options, status=1)
    lines = [json.loads(line) for line in result.stdout.splitlines()]
    assert [(line["phrase"], len(line["passages"])) for line in lines] == [("Rome", 1), ("the", 0), ("inscrição", 1)]
    assert lines[0]["passages"][0]["highlights"] == [[20, 24]]
    assert "none.html" in result.stderr
