"""A site's deadlines: each under its own track, whichever page has it, and the main track chosen once."""

from pathlib import Path

import pytest
from support.quill_site import Keeper, save

from ontoextract.store.reader import open_ledger

BANNER = "<p>QUILL 2027: Conference on Quill Systems<p>14-17 June 2027, Porto, Portugal"
INVITATION = "<p>We invite submissions of original research papers. Papers are reviewed by the program committee."
MAIN = {("submission", "main", "2027-03-05"), ("notification", "main", "2027-04-20")}


def steps(*lines):
    return "<h2>Important dates</h2><ul>" + "".join(f"<li>{line}" for line in lines) + "</ul>"


CALL = INVITATION + steps("Paper submission: 5 March 2027", "Notification: 20 April 2027")
LATER = INVITATION + steps("Submission deadline: 26 April 2027", "Notification: 10 May 2027")


def ingest(keeper, folder, pages, front="", later=()):
    """`pages` gives a heading and a body by the page's name. Those in `later` are fetched ten days after the rest."""
    pages = {"index": ("QUILL 2027: Conference on Quill Systems", INVITATION + front), **pages}
    menu = "".join(f'<a href="{name}.html">Page {number}</a> ' for number, name in enumerate(pages))
    rows = ["file,url,retrieved"]
    for name, (heading, body) in pages.items():
        save(folder / f"{name}.html", f"<title>QUILL 2027</title><nav>{menu}</nav>{BANNER}<h1>{heading}</h1>{body}")
        rows.append(f"{name}.html,https://quill.example/{name}.html,2026-12-{11 if name in later else 1:02}")
    keeper("ingest", "--manifest", save(folder / "manifest.csv", "\n".join(rows)))
    return keeper.event()


def deadlines(event):
    return {(deadline["kind"], deadline["trackKey"], deadline["date"]) for deadline in event["deadlines"]}


@pytest.mark.parametrize(
    ("heading", "key", "name"),
    [
        ("Call for Posters", "posters", "Posters"),
        ("QUILL 2027 Industry Track: Call for Papers", "industry", "Industry Track"),
        ("Call for Field Notes", "field-notes", "Field Notes"),
        ("Calligraphy Track", "calligraphy-track", "Calligraphy Track"),
    ],
)
def test_a_track_keeps_the_deadlines_of_its_page_under_its_own_name(keeper, tmp_path, heading, key, name):
    event = ingest(keeper, tmp_path, {"cfp": ("Call for Papers", CALL), "more": (heading, LATER)}, later=["more"])
    assert deadlines(event) == MAIN | {("submission", key, "2027-04-26"), ("notification", key, "2027-05-10")}
    assert {deadline["track"] for deadline in event["deadlines"] if deadline["trackKey"] == key} == {name}
    assert keeper.lines("review") == []


@pytest.mark.parametrize("heading", ["Call for Papers and Posters", "Call for Full and Short Research Papers"])
def test_a_call_that_includes_papers_is_the_main_one(keeper, tmp_path, heading):
    assert deadlines(ingest(keeper, tmp_path, {"more": (heading, CALL)})) == MAIN


def test_a_call_for_workshops_asks_for_proposals_and_cannot_erase_the_paper_deadline(keeper, tmp_path):
    early = INVITATION + steps("Submissions due: 10 January 2027", "Acceptance notification: 24 January 2027")
    event = ingest(
        keeper, tmp_path, {"cfp": ("Call for Papers", CALL), "w": ("Call for Workshops", early)}, later=["w"]
    )
    workshops = {("proposal", "workshops", "2027-01-10"), ("notification", "workshops", "2027-01-24")}
    assert deadlines(event) == MAIN | workshops


@pytest.mark.parametrize("heading", ["Student Travel Grants", "Reviewer Guidelines", "Venue"])
def test_a_page_about_something_else_sets_no_deadline(keeper, tmp_path, heading):
    other = INVITATION + steps("Abstract submission: 1 February 2027", "Submission deadline: 26 April 2027")
    event = ingest(keeper, tmp_path, {"cfp": ("Call for Papers", CALL), "more": (heading, other)}, later=["more"])
    assert deadlines(event) == MAIN


def test_a_page_that_loses_the_submission_does_not_fill_the_other_steps(keeper, tmp_path):
    other = INVITATION + steps("Paper submission: 26 May 2027", "Camera-ready: 5 June 2027")
    assert deadlines(ingest(keeper, tmp_path, {"cfp": ("Call for Papers", CALL), "more": ("Nibs", other)})) == MAIN


def test_a_call_left_over_from_last_year_opens_no_track(keeper, tmp_path):
    stale = INVITATION + steps("Submission deadline: 26 April 2026", "Notification: 10 May 2026")
    pages = {"cfp": ("Call for Papers", CALL), "demos": ("Call for Demos", stale)}
    assert deadlines(ingest(keeper, tmp_path, pages)) == MAIN


@pytest.mark.parametrize(
    ("heading", "body"),
    [
        ("Dates", CALL.replace("</ul>", "<li>NIBS notification: 3 May 2027</ul>")),
        ("Dates", steps("Poster notification: 10 May 2026", "Poster camera-ready: 20 May 2026")),
        ("Nibs", "<p>Poster submission deadline: 26 April 2027"),
        ("Workshops", steps("Paper submission: 26 April 2027", "Notification: 10 May 2027")),
        ("Workshops", steps("Vellum Track submission: 26 April 2027", "Vellum Track notification: 10 May 2027")),
        ("Call for Posters", INVITATION + steps("Submission deadline: end of April 2027")),
    ],
    ids=["nothing submitted", "last year", "alone", "hosted papers", "hosted by name", "no day"],
)
def test_a_weak_date_is_left_out_though_no_page_gives_another(keeper, tmp_path, heading, body):
    assert deadlines(ingest(keeper, tmp_path, {"cfp": ("Call for Papers", CALL), "more": (heading, body)})) == MAIN
    assert "implausible" in keeper("explain", "quill-2027").stdout


def test_a_second_spelling_of_a_track_does_not_keep_an_outdated_date(keeper, tmp_path):
    listed = steps(
        "Paper submission: 5 March 2027",
        "Notification: 20 April 2027",
        "Vellum Ink Track submission: 19 April 2027",
        "Vellum Ink Track notification: 10 May 2027",
    )
    event = ingest(keeper, tmp_path, {"dates": ("Dates", listed), "more": ("Vellum Craft Track", LATER)})
    key = "vellum-ink-track"
    assert deadlines(event) == MAIN | {("submission", key, "2027-04-26"), ("notification", key, "2027-05-10")}


def test_a_bare_date_in_the_call_does_not_beat_the_front_pages_list(keeper, tmp_path):
    bare = INVITATION + "<p><s>23 April 2027</s> 14 May 2027: Submission deadline"
    assert deadlines(ingest(keeper, tmp_path, {"cfp": ("Call for Papers", bare)}, front=CALL)) == MAIN


def test_a_sidebar_stays_the_main_tracks_on_a_tracks_page(keeper, tmp_path):
    pages = {"venue": ("Venue", CALL), "posters": ("Call for Posters", CALL)}
    assert deadlines(ingest(keeper, tmp_path, pages, front=CALL)) == MAIN


def test_one_track_written_two_ways_is_one(keeper, tmp_path):
    listed = steps(
        "Paper submission: 5 March 2027",
        "Notification: 20 April 2027",
        "Calligraphy Track submission: 26 April 2027",
        "Calligraphy Track notification: 10 May 2027",
    )
    event = ingest(keeper, tmp_path, {"dates": ("Dates", listed), "more": ("Call for Fine Writing Papers", LATER)})
    key = "calligraphy-track"
    assert deadlines(event) == MAIN | {("submission", key, "2027-04-26"), ("notification", key, "2027-05-10")}


def test_two_tracks_with_their_own_pages_stay_two_though_their_dates_are_equal(keeper, tmp_path):
    pages = {"cfp": ("Call for Papers", CALL), "a": ("Vellum Track", LATER), "b": ("Inkwell Track", LATER)}
    keys = {key for _, key, _ in deadlines(ingest(keeper, tmp_path, pages))}
    assert keys == {"main", "vellum-track", "inkwell-track"}


def test_a_notice_that_repeats_a_tracks_date_does_not_move_the_main_deadline(keeper, tmp_path):
    posters = INVITATION + steps("Submission deadline: 19 March 2027", "Notification: 10 May 2027")
    pages = {"cfp": ("Call for Papers", CALL), "posters": ("Call for Posters", posters)}
    event = ingest(keeper, tmp_path, pages, front="<p><b>Submission deadline extended to 19 March 2027</b>")
    assert event["submissionDeadline"] == "2027-03-05"


@pytest.mark.parametrize(("announced", "expected"), [("19 March", "2027-03-19"), ("26 February", "2027-03-05")])
def test_a_banner_moves_the_calls_deadline_only_to_a_later_day(keeper, tmp_path, announced, expected):
    banner = f"<p><b>Paper submission deadline extended to {announced} 2027</b>"
    event = ingest(keeper, tmp_path, {"cfp": ("Call for Papers", CALL)}, front=banner, later=["index"])
    assert (event["submissionDeadline"], event["notificationDate"]) == (expected, "2027-04-20")


def test_of_named_tracks_the_one_that_closes_first_is_the_main_one_for_the_whole_site(keeper, tmp_path):
    pages = {"a": ("Vellum Track", LATER), "b": ("Inkwell Track", CALL)}
    later = {("submission", "vellum-track", "2027-04-26"), ("notification", "vellum-track", "2027-05-10")}
    assert deadlines(ingest(keeper, tmp_path, pages)) == MAIN | later


def test_posters_are_not_a_conferences_main_track(keeper, tmp_path):
    event = ingest(keeper, tmp_path, {"posters": ("Call for Posters", LATER)})
    assert "submissionDeadline" not in event
    assert ("submission", "posters", "2027-04-26") in deadlines(event)


def test_a_close_rival_lowers_the_confidence(tmp_path):
    def confidence(name, due):
        listed = steps(f"Papers due: {due} 2027", "Notification: 20 April 2027")
        pages = {"cfp": ("Call for Papers", CALL), "dates": ("Dates", listed)}
        event = ingest(Keeper(tmp_path / f".{name}"), tmp_path / name, pages)
        return event["evidence"]["submissionDeadline"]["confidence"]

    assert confidence("agreed", "5 March") >= 0.95
    assert confidence("disputed", "12 March") < 0.8


def test_a_tracks_deadline_can_be_corrected_and_keeps_its_iri(keeper, tmp_path):
    ingest(keeper, tmp_path, {"cfp": ("Call for Papers", CALL), "posters": ("Call for Posters", LATER)})
    changes = ("deadlines.kind=submission", "deadlines.trackKey=posters", "deadlines.date=2027-05-03")
    keeper("correct", "set", "quill-2027", *changes)
    posters = {("submission", "posters", "2027-05-03"), ("notification", "posters", "2027-05-10")}
    assert deadlines(keeper.event()) == MAIN | posters
    assert any("quill-2027/submission-posters>" in triple and "2027-05-03" in triple for triple in keeper.quads())


def test_hints_stay_in_the_ledger(keeper, tmp_path):
    ingest(keeper, tmp_path, {"cfp": ("Call for Papers", CALL), "posters": ("Call for Posters", LATER)})
    with open_ledger(keeper.store) as ledger:
        stored = {fact.property.value for _, facts in ledger.readings.graphs() for fact in facts}
    assert any(iri.endswith("extractors#pageTrackKey") for iri in stored)
    published = [quad for quad in keeper.quads() if "/ontology/" not in quad.rsplit("<", 1)[1]]
    assert any("web#quote>" in quad for quad in published)
    assert not [quad for quad in published if "extractors#pageTrackKey" in quad or "web#strength" in quad]


@pytest.mark.parametrize(
    ("site", "expected"),
    [
        ("workshop-notice-erases-deadline", ("2027-04-02", "2027-04-09", "2027-06-18")),
        ("news-stamp-as-deadline", (None, "2027-04-23", "2027-06-18")),
        ("banner-beats-call", ("2027-04-16", "2027-04-23", "2027-06-18")),
        ("subcall-overrides-main", (None, "2027-04-09", "2027-05-07")),
    ],
)
def test_a_weaker_page_does_not_override_the_call(keeper, site, expected):
    folder = Path(__file__).parent / "conflicts" / site
    manifest = folder / "manifest.csv"
    keeper("ingest", *(["--manifest", manifest] if manifest.exists() else [folder]))
    assert tuple(map(keeper.event().get, ("abstractDeadline", "submissionDeadline", "notificationDate"))) == expected
