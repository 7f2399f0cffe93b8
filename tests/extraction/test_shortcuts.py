"""Scoring leaves out work that cannot change a result. These tests hold each such shortcut to its premise."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.extracting import document
from support.toy_domain import facts, toy

from ontoextract.common.text import WORD
from ontoextract.domain.domain import load_domain
from ontoextract.extraction.candidate import Candidate
from ontoextract.extraction.recognize import PageWorkspace
from ontoextract.extraction.scoring.comparisons import abbreviation_fit
from ontoextract.extraction.scoring.scopes import REACHES, spans_of
from ontoextract.extraction.scoring.traits import LAYOUT_TRAITS
from ontoextract.page.page_reader import read_page
from ontoextract.recognizers.scene import Datum

PROSE = "Ink, wax --- (((((( and )))))) paper are " + "very " * 90 + "old. Nibs are not."
PAGES = {
    "text": PROSE,
    "bare": f"<p>{PROSE}</p>",
    "mail": f"From: a@quill.example\nTo: b@quill.example\nSubject: Ink\n\n{PROSE}",
    "post": f"""<title>Ink | Quill</title><body class="single"><nav><a href="/">Home</a></nav>
        <article><h1>Ink</h1><p>{PROSE}</p><ul><li><s>Wax</s></li></ul>
        <table><tr><td>Nib</td><td>5</td></tr><tr><td>Pen</td><td>6</td></tr></table></article><footer>Quill</footer>""",
}
DISH = """:dish a ex:Field ; ex:wrapper :recipes ; ex:property :dish .
    :soup a ex:DataExtractor ; ex:pattern "\\\\w+ soup" ."""


def words_in(text):
    workspace = PageWorkspace(read_page(document(text)), load_domain())
    return workspace, [Datum(*word.span()) for word in WORD.finditer(workspace.page.text)]


@pytest.mark.parametrize("name", PAGES)
def test_no_word_has_a_trait_that_its_page_is_said_to_lack(name):
    workspace, words = words_in(PAGES[name])
    lacking = workspace.lacking & LAYOUT_TRAITS.keys()
    assert lacking
    assert {trait for trait in lacking if any(LAYOUT_TRAITS[trait](word, workspace) for word in words)} == set()


@pytest.mark.parametrize("scope", REACHES)
def test_a_scope_stays_within_its_reach(scope):
    workspace, words = words_in(PAGES["post"])
    spans = [(word, span) for word in words for span in spans_of(scope, Candidate(word), workspace)]
    before, after = REACHES[scope]
    assert max(word.start - span.start for word, span in spans) <= before
    assert max(span.end - word.end for word, span in spans) <= after


def test_what_was_empty_is_found_once_the_field_that_it_needs_is_filled(tmp_path):
    domain = toy(
        tmp_path,
        DISH
        + """:besideDish a ex:DataExtractor ; ex:anyOf :minutes ; ex:requires [ ex:inSentence :dish ] .
        :cookingTime a ex:DataExtractor ; ex:anyOf :besideDish .
        :timing a ex:InformationExtractor ; ex:fills :time ; ex:datum :minutes ; ex:score -1 ;
            ex:weighs [ ex:inValue :cookingTime ; ex:weight 2 ] .
        :naming a ex:InformationExtractor ; ex:fills :dish ; ex:datum :soup ;
            ex:weighs [ ex:inLine :time ; ex:weight 1 ] .""",
    )
    assert sorted(facts(domain, "Rest for 5 min. The leek soup takes 40 min.")) == [
        ("dish", "leek soup"),
        ("time", "40"),
    ]


def test_a_pattern_is_found_in_each_block_of_the_role_that_it_requires(tmp_path):
    domain = toy(
        tmp_path,
        DISH
        + """:dish ex:key facet:value . :soup ex:requires [ ex:trait "heading" ] .
        :naming a ex:InformationExtractor ; ex:fills :dish ; ex:datum :soup .""",
    )
    page = "<h2>Leek soup</h2><p>Not pea soup</p><h2>Then bean soup</h2><p>Nor fish soup</p>"
    assert facts(domain, page) == [("dish", "Leek soup"), ("dish", "bean soup")]


def common_subsequence(first, second):
    if not first or not second:
        return 0
    if first[0] == second[0]:
        return 1 + common_subsequence(first[1:], second[1:])
    return max(common_subsequence(first[1:], second), common_subsequence(first, second[1:]))


@settings(derandomize=True, deadline=None, database=None)
@given(st.text("ABCD", min_size=2, max_size=6), st.text("ABCD", min_size=1, max_size=7))
def test_an_abbreviation_fits_by_the_longest_common_subsequence(short, initials):
    phrase = " ".join(f"{initial}ox" for initial in initials)
    assert abbreviation_fit(short, phrase) == max(2 * common_subsequence(short, initials) / len(short) - 1, 0)
