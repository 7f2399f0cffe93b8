"""Which page's value is published, and that the order of the pages never matters."""

import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.quill_site import Keeper, committee, dates, front, mail, save, save_site


def deadline(due):
    return f"<h2>Important dates</h2><p>Paper submission: {due} 2027"


def test_a_site_and_three_mails_are_one_event_and_the_site_wins(keeper, tmp_path):
    mails = [save(tmp_path / f"{day}.eml", mail(day, f"{day} March")) for day in (11, 12, 13)]
    keeper("ingest", save_site(tmp_path / "site"), *mails)
    event = keeper.event()
    assert (event["submissionDeadline"], len(event["committee"]), len(event["topics"])) == ("2027-03-05", 3, 3)
    assert event["evidence"]["submissionDeadline"]["quote"] == "Paper submission: 5 March 2027 (AoE)"
    (conflict,) = keeper.lines("review")
    assert [rival["value"] for rival in conflict["rivals"]] == ["2027-03-13", "2027-03-12", "2027-03-11"]
    published = "\n".join(keeper.quads())
    assert "2027-03-13" in published
    assert str(tmp_path) not in published
    assert "chair@" not in published


def test_the_mail_that_was_sent_last_wins(keeper, tmp_path):
    keeper(
        "ingest", save(tmp_path / "a.eml", mail(9, "19 March")), save(tmp_path / "b.eml", mail(2, "5 March"), day=20)
    )
    assert keeper.event()["submissionDeadline"] == "2027-03-19"


def test_a_later_page_of_someone_else_loses_to_the_home_page(keeper, tmp_path):
    home = '<p>Web site: <a href="https://quill.example/">https://quill.example/</a>'
    save(tmp_path / "own.html", front(body=deadline("5 March"), menu=""))
    save(tmp_path / "tracker.html", front(body=deadline("1 March") + home, menu=""))
    rows = "\ufeffFile;URL;Retrieved\r\nown.html;https://quill.example/cfp;2027-01-02\r\ntracker.html;https://t.example/9;2027-02-01"
    keeper("ingest", "--manifest", save(tmp_path / "manifest.csv", rows))
    assert keeper.event()["submissionDeadline"] == "2027-03-05"
    before = keeper.quads()
    assert any("<https://quill.example/cfp>" in quad for quad in before)
    assert "2 unchanged" in keeper("ingest", tmp_path).stderr


@pytest.mark.parametrize(
    "rows", ["file,url\na.html,ftp://a.example/", "name,url\na,https://a.example/", "file,url", ""]
)
def test_a_bad_manifest_is_named_before_anything_is_done(keeper, tmp_path, rows):
    assert "manifest.csv: " in keeper("ingest", "--manifest", save(tmp_path / "manifest.csv", rows), status=2).stderr
    assert not keeper.store.exists()


def test_a_date_that_another_page_of_the_site_has_struck_out_loses(keeper, tmp_path):
    save(tmp_path / "site/index.html", front(body=deadline("5 March")), day=9)
    save(tmp_path / "site/dates.html", dates("<s>5 March 2027</s> 19 March"))
    keeper("ingest", tmp_path / "site")
    assert keeper.event()["submissionDeadline"] == "2027-03-19"
    assert keeper.lines("review") == []


def test_a_page_that_says_the_same_and_more_fills_in(keeper, tmp_path):
    save(tmp_path / "site/index.html", front(body=deadline("5 March")), day=9)
    save(tmp_path / "site/dates.html", dates())
    keeper("ingest", tmp_path / "site")
    assert keeper.event()["submissionInstant"] == "2027-03-05T23:59:59-12:00"


def test_abstracts_are_not_taken_for_the_submission_where_another_page_gives_both(keeper, tmp_path):
    page = save(tmp_path / "a.html", front(body="<h2>Important dates</h2><p>Abstracts due: 1 March 2027"))
    keeper("ingest", page, save(tmp_path / "a.eml", mail(1, "8 March", body="Abstracts due: 1 March 2027")))
    assert (keeper.event()["abstractDeadline"], keeper.event()["submissionDeadline"]) == ("2027-03-01", "2027-03-08")


def test_of_two_values_that_cannot_both_be_true_the_weaker_is_withheld(keeper, tmp_path):
    page = save(tmp_path / "a.html", front(body="<h2>Important dates</h2><p>Notification: 20 April 2027"))
    keeper("ingest", page, save(tmp_path / "a.eml", mail(9, "1 May")))
    assert [(item["kind"], item["date"]) for item in keeper.event()["deadlines"]] == [("notification", "2027-04-20")]
    (withheld,) = keeper.lines("review")
    assert (withheld["concern"], "1 May" in withheld["quote"]) == ("withheld", True)


PAGES = {
    "site/index.html": front(),
    "site/dates.html": dates(),
    "site/committee.html": committee(),
    "early.eml": mail(2, "1 March", body="\nProgram Committee\nAda Reed, Ink Labs\nDi Dove, Ink Labs\n"),
    "late.eml": mail(9, "19 March", body="Camera-ready: 9 May 2027"),
    "namesake.eml": mail(3, "2 March", subject="Quantum Illumination"),
    "next.html": front(2028, body="<h2>Program Committee</h2><p>Ada Reed, University of Vellum", menu=""),
}


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    return {name: save(folder / name, text) for name, text in PAGES.items()}


def facts_after(batches):
    with tempfile.TemporaryDirectory() as folder:
        keeper = Keeper(Path(folder))
        for batch in filter(None, batches):
            keeper("ingest", *batch)
        return sorted(map(repr, keeper.events().values())), len(keeper.triples())


@pytest.fixture(scope="module")
def expected(pages):
    return facts_after([pages.values()])


@settings(derandomize=True, max_examples=15, deadline=None, database=None)
@given(st.permutations(list(PAGES)), st.integers(0, len(PAGES)), st.integers(0, len(PAGES)))
def test_the_same_pages_in_any_order_give_the_same_facts(pages, expected, order, cut, other_cut):
    paths, (first, second) = [pages[name] for name in order], sorted((cut, other_cut))
    assert len(expected[0]) == 3
    assert facts_after([paths[:first], paths[first:second], paths[second:]]) == expected


@pytest.mark.parametrize(("year", "expected"), [(2027, ["2027-03-19"]), (2026, ["2026-03-19", "2027-03-05"])])
def test_a_short_notice_moves_a_deadline_unless_its_dates_are_of_another_year(keeper, tmp_path, year, expected):
    notice = f"""From: chair@quill.example\nSubject: QUILL 2027: deadline extended\nDate: 9 Jan 2027 10:00:00 +0000\n
Due to many requests, the paper submission deadline of QUILL 2027 has been extended to March 19, {year}."""
    keeper("ingest", save(tmp_path / "a.eml", mail(1, "5 March")), save(tmp_path / "b.eml", notice))
    assert sorted(event["submissionDeadline"] for event in keeper.events().values()) == expected


def test_two_start_dates_in_one_year_are_a_conflict_and_lower_the_confidence(keeper, tmp_path):
    field = "startDate"
    keeper("ingest", save(tmp_path / "a.eml", mail(2, "5 March")), save(tmp_path / "b.eml", mail(3, "5 March")))
    before = keeper.event()["evidence"][field]["confidence"]
    keeper("ingest", save(tmp_path / "c.eml", mail(3, "5 March").replace("14-17", "15-17").replace("<3@", "<4@")))
    assert [row["field"] for row in keeper.lines("review") if row["rivals"]] == [field]
    assert keeper.event()["evidence"][field]["confidence"] < before
