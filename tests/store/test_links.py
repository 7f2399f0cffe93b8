import pytest
from support.quill_site import BASE, committee, front, save

ORCID = "0000-0002-1825-0097"


def same_as(keeper):
    triples = (triple.replace(BASE, "").split() for triple in keeper.triples() if "#sameAs>" in triple)
    triples = (triple for triple in triples if not triple[0].startswith("<place/"))
    return {(subject.strip("<>"), value.strip("<>")) for subject, _, value, _ in triples}


def count(keeper, class_):
    return sum(triple.endswith(f"science#{class_}> .") for triple in keeper.triples())


@pytest.fixture
def two_events(keeper, site, tmp_path):
    people = "<h2>Program Committee</h2><ul><li>Ada Reed, Vellum Academy<li>B. Wren, Parchment Institute</ul>"
    keeper("ingest", save(tmp_path / "next.html", front(2028, "QS", "Quills and Pens", people, menu="")))


def test_identifiers_are_published_and_stay(keeper, site, tmp_path):
    rows = f"""Type,Name,Acronym,Wikidata,dblp,ROR,ORCID,My notes
        series,,quill,Q42,https://dblp.org/db/conf/quill/index.html,,,ours
        organisation,ink labs,,,,https://ror.org/0abcdef12
        person,Ada Reed,,,,,{ORCID}"""
    assert "4 new identifiers" in keeper("link", save(tmp_path / "links.csv", rows)).stderr
    assert "0 new identifiers" in keeper("link", tmp_path / "links.csv").stderr
    keeper("ingest", save(site / "committee.html", committee(["Ada Reed, Ink Labs", "Di Dove, Ink Labs"]), day=9))
    keeper("rebuild", "--all")
    assert {(path if "person" not in path else "", iri) for path, iri in same_as(keeper)} == {
        ("series/quill", "http://www.wikidata.org/entity/Q42"),
        ("series/quill", "https://dblp.org/streams/conf/quill"),
        ("organization/ink-labs", "https://ror.org/0abcdef12"),
        ("", f"https://orcid.org/{ORCID}"),
    }


@pytest.mark.usefixtures("two_events")
def test_things_with_one_identifier_are_one_until_that_is_undone(keeper, tmp_path):
    def counts():
        return [count(keeper, class_) for class_ in ("EventSeries", "Organization", "Person")]

    turtle = f"""@prefix owl: <http://www.w3.org/2002/07/owl#> . @prefix schema: <https://schema.org/> .
        <{BASE}series/quill> owl:sameAs <https://www.wikidata.org/wiki/Q42> .
        <{BASE}series/qs> schema:sameAs <http://www.wikidata.org/entity/Q42> .
        [] schema:name "University of Vellum" ; owl:sameAs <https://ror.org/0abcdef12> .
        [] schema:name "Vellum Academy" ; owl:sameAs <https://ror.org/0abcdef12> .
        [] schema:name "Bo Wren" ; owl:sameAs <https://orcid.org/{ORCID}> .
        [] schema:name "B. Wren" ; owl:sameAs <https://orcid.org/{ORCID}> ."""
    assert counts() == [2, 4, 5]
    keeper("link", save(tmp_path / "links.ttl", turtle))
    assert counts() == [1, 3, 3]  # Ada Reed is one as well, now that her two affiliations are.
    assert ("series/quill", "http://www.wikidata.org/entity/Q42") in same_as(keeper)
    keeper("correct", "undo", 1)
    assert (counts(), same_as(keeper)) == ([2, 4, 5], set())


@pytest.mark.usefixtures("two_events")
def test_series_can_be_merged_without_an_identifier(keeper):
    keeper("correct", "merge", "series/qs", "series/quill")
    assert (count(keeper, "EventSeries"), same_as(keeper)) == (1, set())


@pytest.mark.usefixtures("two_events")
def test_each_bad_row_is_named_and_the_rest_are_done(keeper, tmp_path):
    rows = f"""name,affiliation,orcid,ror,wikidata
        Ada Reed,,{ORCID}
        Ada Reed,Vellum Academy,{ORCID}
        Ada Reed,Vellum Academy,0000-0001-5109-3700
        Nobody,,{ORCID}
        Cy Lark,,12345
        Cy Lark,,,,Q7
        Ink Labs,,,,Q7"""
    said = keeper("link", save(tmp_path / "links.csv", rows), status=1).stderr.splitlines()
    causes = {
        2: "all match",
        4: "would be both",
        5: "nothing in the graph matches",
        6: "'12345' is not a valid",
        8: "another class",
    }
    for (line, cause), message in zip(causes.items(), said[:-1], strict=True):
        assert f"line {line}: " in message
        assert cause in message
    assert len(same_as(keeper)) == 2


@pytest.mark.parametrize(("name", "text"), [("a.csv", "name,url\nInk Labs,x"), ("a.ttl", "<a> <b"), ("a.csv", '"a\nb')])
def test_a_file_that_cannot_be_used_is_named(keeper, site, tmp_path, name, text):
    assert name in keeper("link", save(tmp_path / name, text), status=2).stderr
