"""`explain RECORD --store DIR`, and `Store.explain`."""

import re

import pytest
from support import fern_site
from support.manual import blocks
from support.quill_site import dates, front, mail, save
from typer.testing import CliRunner

import ontoextract
from ontoextract.cli import app

VENUE = """<title>Venue | FERN 2027</title><h1>Venue</h1><p>The hall is by the river.
    <ul><li>Rebuttal period ends: May 3, 2027</ul>"""


@pytest.fixture
def fern(keeper, tmp_path):
    """A site whose front page still has the deadline that its call has extended."""
    pages = fern_site.PAGES | {
        "index.html": fern_site.page(fern_site.call("April 2"), links=fern_site.MENU),
        "venue.html": fern_site.page("<h2>Venue</h2>").replace("14-16", "15-16"),
    }
    fern_site.ingest_site(keeper, tmp_path / "fern", pages)
    return ontoextract.open_store(keeper.store)


def by_field(explanation):
    return {value.field: value for value in explanation.values}


def by_name(explanation):
    return {page.source.rpartition("/")[2]: page for page in explanation.pages}


def test_the_pages_and_why_they_were_joined(fern):
    pages = by_name(fern.explain("fern-2027"))
    assert list(pages) == ["index.html", "call-for-industry.html", "cfp.html", "venue.html"]
    assert [page.is_front_page for page in pages.values()] == [True, False, False, False]
    assert pages["call-for-industry.html"].about == ("track", "Industry Track")
    (join,) = pages["cfp.html"].joins
    assert (join.relation, join.other) == ("under", pages["index.html"].source)
    assert dict(join.signals)["address-of-the-call"] > 0


@pytest.mark.parametrize(("record", "relation"), [("moss-2027", "hosted by"), ("fern-2025", "another edition under")])
def test_why_an_event_is_not_its_site_s_own(fern, tmp_path, record, relation):
    (join,) = fern.explain(record).pages[0].joins
    assert (join.relation, join.other) == (relation, str(tmp_path / "fern" / "index.html"))
    assert max(weight for _, weight in join.signals) > 0


def test_what_a_stale_page_does_not_give(fern):
    assert "deadlines" in by_name(fern.explain("fern-2026"))["cfp.html"].ignored


def test_why_a_value_won(fern, keeper):
    values = by_field(fern.explain("fern-2027"))
    due = values["submissionDeadline"]
    assert (due.value, due.quote) == ("2027-04-09", "Paper submission: April 9, 2027")
    (rival,) = due.rivals
    assert (rival.value, rival.quote, rival.outcome) == ("2027-04-02", "Paper submission: April 2, 2027", "outscored")
    assert dict(rival.signals)["main-call"] < 0 < dict(rival.signals)["front-page"]
    assert [rival.value for rival in values["startDate"].rivals] == ["2027-09-15"]
    assert len(values["notificationDate"].sources) == 2
    assert due.confidence == keeper.events()["fern-2027"]["evidence"]["submissionDeadline"]["confidence"]


def test_a_value_that_was_left_out(keeper, tmp_path):
    pages = {name: fern_site.PAGES[name] for name in ("index.html", "cfp.html")} | {"venue.html": VENUE}
    fern_site.ingest_site(keeper, tmp_path / "fern", pages)
    explanation = ontoextract.open_store(keeper.store).explain("fern-2027")
    (left_out,) = explanation.left_out
    assert (left_out.value, left_out.outcome) == ("2027-05-03", "implausible")
    assert "page-of-a-detail" in dict(left_out.signals)
    assert "Left out" in keeper("explain", "fern-2027").stdout


def test_a_mail_and_a_correction(keeper, site, tmp_path):
    keeper("ingest", save(tmp_path / "call.eml", mail(3, "12 March")))
    keeper("correct", "set", "quill-2027", "submissionDeadline=2027-03-19", "--note", "Said by the chair")
    explanation = ontoextract.open_store(keeper.store).explain("quill-2027")
    relations = [join.relation for page in explanation.pages for join in page.joins]
    assert "same acronym, year and name as" in relations
    due = by_field(explanation)["submissionDeadline"]
    assert (due.quote, due.sources) == ("Said by the chair", ("correction 1",))
    assert {(rival.value[:10], rival.outcome) for rival in due.rivals} == {
        ("2027-03-05", "corrected"),
        ("2027-03-12", "corrected"),
    }


def test_what_the_command_prints(fern, keeper, tmp_path, monkeypatch):
    monkeypatch.setenv("COLUMNS", "400")
    text = keeper("explain", "fern-2027").stdout
    lines = [" ".join(line.split()) for line in text.splitlines()]
    title = f"http://localhost:8000/event/fern-2027 4 pages in {tmp_path}/fern/"
    assert "".join(text.split()).startswith("".join(title.split()))  # A long path wraps.
    (excerpt,) = blocks("docs/merging.md", "text")
    shown = [re.escape(" ".join(line.split())).replace("…", ".*") for line in excerpt.splitlines()]
    assert re.search(r"\n(?:.*\n)*?".join(shown), "\n".join(lines)), text
    assert "topics 3 values call-for-industry.html" in lines
    assert "2027-04-02" not in keeper("explain", "fern-2027", "--rivals", "0").stdout


def test_a_record_by_its_iri_or_its_source_and_the_store_stays_as_it_is(keeper, site):
    before = keeper.quads(), keeper.lines("changes")
    names = ("quill-2027", "http://localhost:8000/event/quill-2027", site / "dates.html")
    assert len({keeper("explain", name).stdout for name in names}) == 1
    assert (keeper.quads(), keeper.lines("changes")) == before


def test_what_is_no_record(keeper, site, tmp_path):
    keeper("ingest", save(tmp_path / "soup.html", "<h1>Soup</h1><p>Boil two leeks."))
    assert "did you mean event/quill-2027" in keeper("explain", "quill-2028", status=2).stderr
    assert "is in no record" in keeper("explain", tmp_path / "soup.html", status=2).stderr
    assert "a part of a record" in keeper("explain", "event/quill-2027/submission", status=2).stderr


def test_the_store_s_variable_leaves_explaining_a_page_as_it_is(keeper, site, tmp_path):
    page = save(tmp_path / "new.html", front(body=dates()))
    result = CliRunner(env={"ONTOEXTRACT_STORE": str(keeper.store)}).invoke(app, ["explain", str(page)])
    assert (result.exit_code, "\nKind\n" in result.stdout) == (0, True)
