"""Site wrappers."""

from dataclasses import replace

import pytest
from support.extracting import document
from support.toy_domain import toy

from ontoextract.errors import KnowledgeError
from ontoextract.extraction.stages import extract_page
from ontoextract.page.page_reader import read_page
from ontoextract.rdf.namespaces import local_name

GENERAL = """
:junk a ex:Case ; ex:concludes web:Junk ; ex:score -1 ; ex:weighs [ ex:inPage :spam ; ex:weight 9 ] .
:spam a ex:Concept ; ex:term "spam" .
:anyTime a ex:InformationExtractor ; ex:fills :time ; ex:datum :minutes .
:name a ex:Field ; ex:wrapper :recipes ; ex:property :name .
:cook a ex:Field ; ex:wrapper :recipes ; ex:property :cook ; ex:key ( facet:value ) ;
    ex:states [ :called facet:value ; :town facet:town ] .
:site a ex:SiteWrapper ; ex:refines :recipes ; ex:addressMatches "^https://soup\\\\.example/" ;
"""
CARDS = """<h1>Ana</h1><div class=dish><b>Pea</b> rest 5 min, <i>about 10 min</i></div>
<div class=dish><b>Leek</b> rest 5 min, <u>20 min</u></div>"""


def run(folder, site, html, url="https://soup.example/all"):
    page = read_page(replace(document(html), url=url))
    reading = extract_page(page, toy(folder, GENERAL + site + " ."))
    stated = [fact for fact in reading.facts if fact.evidence]
    assert all(page.text[fact.evidence.start : fact.evidence.end] == fact.evidence.quote for fact in stated)
    assert all(fact.value.value in fact.evidence.quote for fact in stated)
    records = [
        [fact.value.value for fact in stated if fact.subject.value.split("-")[0] == record.value]
        for record in reading.records
    ]
    return records, [problem.message for problem in reading.problems], local_name(reading.kind)


def test_a_selected_value_goes_through_the_recogniser_and_outranks_the_general_rules(tmp_path):
    assert run(tmp_path, 'ex:selects [ ex:readsAs :time ; ex:css "i" ]', CARDS)[:2] == ([["10"]], [])


def test_another_address_is_left_to_the_general_rules(tmp_path):
    site = 'ex:selects [ ex:readsAs :time ; ex:css "i" ]'
    assert run(tmp_path, site, CARDS, "https://stew.example/")[:2] == ([["5"]], [])


def test_records_have_alternatives_and_share_what_is_selected_beside_them(tmp_path):
    site = """ex:selects [ ex:readsAs :cook ; ex:css "h1" ] ;
        ex:records [ ex:css "li" ; ex:otherwise [ ex:css ".dish" ] ;
            ex:selects [ ex:readsAs :name ; ex:xpath "b/text()" ],
                [ ex:readsAs :time ; ex:css "i" ; ex:otherwise [ ex:css "u" ] ] ]"""
    assert run(tmp_path, site, CARDS)[:2] == ([["10", "Pea", "Ana"], ["20", "Leek", "Ana"]], [])


def test_records_nest_in_groups_and_values_have_parts(tmp_path):
    site = """ex:records [ ex:css "section" ; ex:selects [ ex:readsAs :time ; ex:css "h2" ] ;
        ex:records [ ex:css "li" ; ex:selects [ ex:readsAs :cook ; ex:css "span" ;
            ex:selects [ ex:facet facet:value ; ex:css "b" ], [ ex:facet facet:town ; ex:css "i" ] ] ] ]"""
    html = """<section><h2>10 min</h2><ul><li><span><b>Ana</b> of <i>Faro</i></span><li><span><b>Rui</b></span></ul>
        </section><section><h2>20 min</h2><ul><li><span><b>Eva</b></span></ul></section>"""
    assert run(tmp_path, site, html)[0] == [["10", "Ana", "Faro"], ["10", "Rui"], ["20", "Eva"]]


def test_a_table_is_read_by_its_headers_in_any_order(tmp_path):
    site = """ex:records [ ex:column "dish", "Boil" ;
        ex:selects [ ex:readsAs :name ; ex:column "Dish" ], [ ex:readsAs :time ; ex:column "Boil" ] ]"""
    html = """<table><tr><th>Dish<th>Price<tr><td>Bread<td>2<tr><td>Rice<td>3</table>
        <table><tr><th>Rest<th>Boil:<th>DISH<tr><td>5 min<td>10 min<td>Pea<tr><td>5 min<td>20 min<td>Leek</table>"""
    assert run(tmp_path, site, html)[0] == [["10", "Pea"], ["20", "Leek"]]


def test_a_pattern_narrows_the_text(tmp_path):
    site = 'ex:selects [ ex:readsAs :name ; ex:css "h1" ; ex:pattern "Today: (?P<value>.+)" ]'
    assert run(tmp_path, site, "<h1>Today: Pea</h1>")[0] == [["Pea"]]


def test_a_wrapper_that_stops_matching_says_so_and_the_general_rules_take_over(tmp_path):
    site = 'ex:records [ ex:css ".recipe" ; ex:selects [ ex:readsAs :time ; ex:css "i" ] ]'
    records, (problem,), _ = run(tmp_path, site, CARDS)
    assert records == [["5"]]
    assert ":site finds nothing at '.recipe': it no longer matches" in problem


def test_one_selection_that_stops_matching_is_named_unless_it_is_optional(tmp_path):
    site = """ex:selects [ ex:readsAs :name ; ex:css "h1" ], [ ex:readsAs :time ; ex:css "time" ],
        [ ex:readsAs :cook ; ex:css "cite" ; ex:optional true ]"""
    records, (problem,), _ = run(tmp_path, site, CARDS)
    assert records == [["5", "Ana"]]
    assert "finds nothing at 'time'" in problem


def test_a_page_that_a_site_wrapper_reads_is_no_junk(tmp_path):
    assert run(tmp_path, 'ex:selects [ ex:readsAs :name ; ex:css "h1" ]', "<h1>Spam</h1>") == (
        [["Spam"]],
        [],
        "Content",
    )


@pytest.mark.parametrize(
    ("site", "cause"),
    [
        ('ex:selects [ ex:readsAs :time ; ex:css "p >" ]', "has a broken selector"),
        ('ex:selects [ ex:readsAs :time ; ex:xpath "//p[" ]', "has a broken selector"),
        ('ex:selects [ ex:readsAs :time ; ex:css "p", "b" ]', "ex:otherwise"),
        ('ex:selects [ ex:readsAs :thyme ; ex:css "p" ]', "reads as :thyme, which is not a field"),
        ('ex:selects [ ex:css "p" ]', "give it ex:readsAs"),
        ("ex:records :loop . :loop ex:records :loop", "nested in itself"),
        ("a ex:SiteWrapper", "needs ex:selects or ex:records"),
    ],
)
def test_a_mistake_names_the_file_and_the_wrapper(tmp_path, site, cause):
    with pytest.raises(KnowledgeError, match=rf"soup\.ttl: :site .*{cause}"):
        toy(tmp_path, GENERAL + site + " .")


@pytest.mark.parametrize(("lead", "fewest", "count"), [(1, 2, 2), (1.5, 2, 0), (1, 3, 0)])
def test_entries_are_read_only_where_the_kind_is_clear_and_they_are_enough(tmp_path, lead, fewest, count):
    turtle = (
        f"ex:selects [ ex:readsAs :name ] . :recipes ex:entryMark :minutes ; ex:lead {lead} ; ex:fewestEntries {fewest}"
    )
    assert len(run(tmp_path, turtle, "<ul><li>10 min<li>20 min</ul>", url=None)[0]) == count
