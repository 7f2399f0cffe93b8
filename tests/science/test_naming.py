"""Whose page it is: the event's name, acronym, type and host, and the kind of page."""

import pytest
from support.extracting import call, extracted, record

CALL = """<p>We invite original papers.<h2>Important dates</h2>
    <ul><li>Paper submission: 9 April 2027<li>Notification: 7 May 2027</ul>"""
HOST_MENU = """<nav><a href="/">Home</a> <a href="/cfp.html">Call for Papers</a> <a href="/venue.html">Venue</a>
    <a href="/workshops.html">Workshops</a> <a href="/committee.html">Committee</a></nav>"""
ABOUT_WORKSHOP = "<p>This workshop brings together those who study ink.</p>"
CONFERENCE = "International Conference on Forest Edge Radio Networks"


def page(title, body, address="page.html", site="https://fern2027.example/"):
    return extracted(f'<head><title>{title}</title><link rel="canonical" href="{site}{address}"></head>{body}')


def naming(*parts, **options):
    event = page(*parts, **options)["records"][0]
    return event.get("name"), event.get("acronym"), event.get("partOf")


@pytest.mark.parametrize(
    ("heading", "name", "acronym"),
    [
        ("Ink Flow in Nibs (IFN)", "Ink Flow in Nibs", "IFN"),
        ("InkFlo - Ink Flow in Old Nibs", "Ink Flow in Old Nibs", "InkFlo"),
        ("InkFlo: 5th Workshop on Ink Flow", "Workshop on Ink Flow", "InkFlo"),
        ("Blots, Smears and Their Causes (SPLASH)", "Blots, Smears and Their Causes", "SPLASH"),
        ("Workshop on Ink Flow", "Workshop on Ink Flow", None),
    ],
)
@pytest.mark.parametrize("title", ["FERN 2027", "FERN'27 @ Tartu, Estonia"])
def test_a_workshop_under_its_hosts_banner(title, heading, name, acronym):
    body = f"<h2>{heading}</h2>{ABOUT_WORKSHOP}{CALL}"
    assert naming(title, body, "workshops/splash.html") == (name, acronym, "FERN")


@pytest.mark.parametrize("title", ["FERN 2027: Workshop on Ink Flow", "Workshop on Ink Flow | FERN 2027"])
def test_a_menu_of_workshops_shows_the_banner_to_be_the_hosts(title):
    body = f"{HOST_MENU}<h1>Workshop on Ink Flow</h1>{ABOUT_WORKSHOP}{CALL}"
    assert naming(title, body, "ink.html") == ("Workshop on Ink Flow", None, "FERN")


def test_a_workshop_under_its_hosts_full_name():
    body = f"""<h1>FERN 2027</h1><h2>9th {CONFERENCE}</h2><p>14-16 September 2027, Tartu, Estonia
        <h2>Workshop on Mesh Operating Systems</h2><p>MOSS 2027 will be held alongside the 9th {CONFERENCE} (FERN).
        {CALL}"""
    assert naming(f"9th {CONFERENCE} (FERN 2027)", body) == ("Workshop on Mesh Operating Systems", "MOSS", "FERN")


@pytest.mark.parametrize("menu", ["", HOST_MENU])
@pytest.mark.parametrize("address", ["", "2027/", "cfp.html", "workshops/2027/"])
def test_a_workshops_own_banner_is_no_host(menu, address):
    body = f"{menu}<h1>Workshop on Ink Flow</h1>{ABOUT_WORKSHOP}{CALL}"
    assert naming("WIF 2027", body, address, site="https://wif.example/") == ("Workshop on Ink Flow", "WIF", None)


def test_an_abbreviation_of_the_subject_is_not_a_guests_acronym():
    body = f"<h1>Workshop on Ink for Fountain Pens (FPs)</h1><p>QUILL 2027 is a workshop on ink.</p>{CALL}"
    assert naming("QUILL 2027", body, "", site="https://quill.example/")[1:] == ("QUILL", None)


@pytest.mark.parametrize(
    "heading",
    [
        "Industry Track",
        "Code of Conduct",
        "Doctoral Consortium",
        "Call for Doctoral Symposium Papers",
        "Previous FERNs",
        "Student Travel Grants",
        "Tutorial: Radio Waves in Wet Woods",
    ],
)
def test_the_heading_of_a_part_is_no_name_and_has_no_host(heading):
    body = f"{HOST_MENU}<h1>{heading}</h1><p>It is part of FERN 2027, 14-16 September 2027, Tartu, Estonia.{CALL}"
    assert naming(f"{heading} | FERN 2027", body) == (None, "FERN", None)


def test_a_doctoral_symposium_that_a_text_announces_keeps_its_name():
    text = "Call for Papers\n\nFERN Doctoral Symposium\n\n14 September 2027, Tartu\n\nPapers due: 9 April 2027"
    assert extracted(text)["records"][0]["name"] == "FERN Doctoral Symposium"


@pytest.mark.parametrize(
    ("banner", "name"),
    [
        (f"<p><b>FERN Conference Proceedings</b><h4>Proceedings of the 4th {CONFERENCE}</h4>", CONFERENCE),
        (f"<h2>Local Partners</h2><h2>9th {CONFERENCE}</h2>", CONFERENCE),
        (f"<h1>{CONFERENCE}, 2027</h1>", CONFERENCE),
        (f"<p><abbr title='The 9th {CONFERENCE}'>FERN'27</abbr><h2>Journal Special Section</h2>", CONFERENCE),
        (f"<meta name='description' content='{CONFERENCE} 2027, Tartu'><h1>FERN 2027</h1>", CONFERENCE),
        (
            "<p>The Forest Edge Radio Networks (FERN) conference, of the Woodland Society, is a forum for research.",
            "Forest Edge Radio Networks conference",
        ),
        ("<h1>Far Enough?! Radio Networks Workshop (FERN)</h1>", "Far Enough?! Radio Networks Workshop"),
        (
            "<h1>Conference on Forest Edges @ Radio Networks (FERN)</h1>",
            "Conference on Forest Edges @ Radio Networks",
        ),
        ("<h1>New dates! Conference on Forest Edge Radio Networks</h1>", "Conference on Forest Edge Radio Networks"),
    ],
)
def test_where_a_name_starts_and_ends(banner, name):
    assert naming("FERN 2027", banner + CALL, "") == (name, "FERN", None)


@pytest.mark.parametrize(
    ("title", "text", "acronym"),
    [
        ("FERNet++ Workshop 2027", "<h1>FERNet++ 2027</h1>", "FERNet++"),
        ("F@S 2027", "<h1>F@S 2027</h1>", "F@S"),
        ("ACM FE Asia 2027", "<h1>ACM FE Asia 2027</h1>", "FE Asia"),
        ("Forests R&D 2027", "<h1>Forests R&amp;D 2027</h1><p>Write to us about ForestsR&amp;D 2027.", "Forests R&D"),
        ("About FERN 2027", "<h1>About FERN 2027</h1>", "FERN"),
        ("Bienvenido a las 44 JAFER", "<h1>44 JAFER</h1>", "JAFER"),
        ("Welcome", "<h1>44JAFER</h1><p>44JAFER is a conference.", "JAFER"),
        ("3DFE 2027", "<h1>3DFE 2027</h1>", "3DFE"),
        ("Workshop", "<h1>InkIn4 - Workshop on Ink for Industry 4.0</h1>", "InkIn4"),
        ("Workshop", "<h1>InkIn4 - Fourth Workshop on Ink for Industry</h1>", "InkIn"),
        ("Call for papers", "<h1>INK@QUILL 2027: Workshop on Ink Flow</h1>", "INK"),
        ("Call for Papers and Performances 2027", "<h1>Call for Papers and Performances 2027</h1>", None),
    ],
)
def test_acronyms_come_whole(title, text, acronym):
    assert naming(title, text + CALL)[1] == acronym


def test_a_host_of_two_words_comes_whole():
    body = f"<h1>Workshop on Ink Flow (WIF 2027)</h1><p>Co-located with FE-Net Week 2027</p>{CALL}"
    assert naming("WIF 2027", body, site="https://wif.example/")[2] == "FE-Net Week"


def test_links_to_other_events_in_a_sidebar_are_not_the_pages():
    body = f"""<h1>SIGFERN 2027 Workshop</h1><p>10 June 2027, Tartu, Estonia</p>{CALL}<h2>Shared tasks</h2>
        <ul><li><a href="t.html">MOS 2028 Shared Task on Bark Retrieval</a></ul>"""
    assert naming("SIGFERN 2027 Workshop @ TREE", body, "") == (None, "SIGFERN", "TREE")


def test_a_conference_that_lists_its_workshops_keeps_its_front_page():
    body = f"""{HOST_MENU}<h1>FERN 2027</h1><p>The 9th {CONFERENCE} will be held in Tartu on 14-16 September 2027.
        <h2>Workshops</h2><ul><li>3rd Workshop on Ink Flow (WIF 2027)<li>2nd Workshop on Mesh Systems (WMS 2027)</ul>"""
    result = page("FERN 2027", body, "")
    event = result["records"][0]
    assert (result["kind"], event["type"], event["name"], event["acronym"]) == (
        "content",
        "Conference",
        CONFERENCE,
        "FERN",
    )
    assert "partOf" not in event


def test_a_workshop_beside_a_conference_is_not_its_host():
    body = f"<h1>9th {CONFERENCE} (FERN 2027)</h1><p>It is co-located with the MOSS 2027 workshop.</p>{CALL}"
    assert naming("FERN 2027", body, "") == (CONFERENCE, "FERN", None)


def test_listed_editions_that_are_only_a_year_and_an_acronym():
    entries = "".join(
        f"<h3>{year} FERN CONFERENCE</h3><p>Tartu, Estonia<p>5-7 July {year}" for year in (2026, 2025, 2024, 2023)
    )
    events = page("Past conferences", f"<h1>Past Conferences</h1>{entries}")["records"]
    assert [(event["acronym"], event["year"]) for event in events] == [("FERN", 2026 - age) for age in range(4)]


def test_listed_workshops_do_not_take_their_hosts_acronym():
    subjects = {"Ink4All": "Ink Flow", "MeshOS": "Mesh Systems", "BarkIR": "Bark Retrieval"}
    entries = "".join(
        f"<h3>FERN 2027 Workshop on {subject} ({acronym}@FERN 2027)</h3><p>14 September 2027, Tartu, Estonia"
        for acronym, subject in subjects.items()
    )
    events = page("Workshops", f"<h1>Workshops</h1>{entries}")["records"]
    assert [event["acronym"] for event in events] == list(subjects)


def test_a_series_rests_on_the_words_that_name_its_event():
    evidence = record(call("<h2>Programme chairs</h2><ul><li>Ada Reed (Ink Labs)<li>Bo Wren (Ink Labs)</ul>"))[
        "evidence"
    ]
    quotes = {evidence["series"]["quote"], *(own["quote"] for own in evidence["series"].get("fields", {}).values())}
    assert quotes == {evidence["acronym"]["quote"], evidence["name"]["quote"]}
