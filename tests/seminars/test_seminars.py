"""The seminars domain, on announcements written for these tests."""

import json
from pathlib import Path

import pytest
from support.extracting import extracted, record
from support.running import ontoextract

EXAMPLES = Path(__file__).parents[2] / "examples" / "seminars"
TIDE_TALK = {
    "title": "What Old Logbooks Know About Tides",
    "speaker": "Ifeoma Nwosu",
    "date": "2027-03-18",
    "startTime": "15:30",
    "endTime": "16:45",
    "location": "Room 2.14, Harbour Building",
}


def post(body):
    return record(f"Topic:   Seminar\nDate:    3 May 2027\nTime:    3:30\n\n{body}", "seminars")


def facts(found):
    return {key: found[key] for key in TIDE_TALK if key in found}


@pytest.mark.parametrize(
    ("body", "speaker"),
    [
        ("Host: Paul Baird\nWho: Oyelaran Adeyemi, Lagos", "Oyelaran Adeyemi"),
        ("SPEAKER: PROF. J. R. VAN DER MEER", "J. R. VAN DER MEER"),
        ("Why Ink Dries\n\nXiulan Qiao\nDepartment of Chemistry\nCarrick University", "Xiulan Qiao"),
        ("Why Ink Dries\n\nXiulan Qiao\nQuill Ltd\n\nThis is joint work with Paul Baird.", "Xiulan Qiao"),
        ("Why Ink Dries\nby\nXiulan Qiao\n\nInk is wet at first.", "Xiulan Qiao"),
        ("Xiulan Qiao (Quill Ltd) is visiting on Monday. To meet her, see Paul Baird.", "Xiulan Qiao"),
        ("Our next speaker is Xiulan Qiao, who extends the theory of David Hume.", "Xiulan Qiao"),
        ("The Paul Baird Memorial Lecture will be given by Xiulan Qiao.", "Xiulan Qiao"),
        ("Ana Reis\nQuill Ltd\n\nInk is wet. Dr. Reis is a chemist. She studied with Prof. Paul Baird.", "Ana Reis"),
        ("Ana Reis of North Carrick will talk about ink.", "Ana Reis"),
        ("Xiulan Qiao\nQuill Ltd\n\nIf you would like to meet the speaker, write to\nPaul Baird.", "Xiulan Qiao"),
        (
            "Xiulan Qiao\nQuill Ltd\n\nThesis Committee:\nPaul Baird, Chair\nMary Holt\nCarrick University",
            "Xiulan Qiao",
        ),
        ("Speaker: To Be Announced\nPlease contact Paul Baird.", None),
        ("Ink Science\nCarrick University\n\nAll are welcome.", None),
        ("The talk has moved to Monday.\n\nThanks,\nPaul Baird", None),
        ("The talk has moved to Monday.\n\n-- Paul Baird", None),
    ],
)
def test_speaker(body, speaker):
    assert post(body).get("speaker") == speaker


@pytest.mark.parametrize(
    ("body", "location"),
    [
        ("Wednesday May 3 3:30 MaH 4623", "MaH 4623"),
        ("It is in A-100 Marlow Hall.", "A-100 Marlow Hall"),
        ("At 3:30 in the third floor lounge", "third floor lounge"),
        ("At 3:30 in Rm. 4623, Marlow Hall", "Rm. 4623, Marlow Hall"),
        ("In the John F. Marlow Auditorium at 3:30", "John F. Marlow Auditorium"),
        ("Place: Marlow Hall\n       Room 5409", "Marlow Hall Room 5409"),
        ("Place: Marlow 5409 -- note the change", "Marlow 5409"),
        ("Marlow Hall 5409\nCenter for Ink Research", "Marlow Hall 5409"),
        ("3:30, Marlow Hall 2315 (Coffee at 3:15 in Marlow 4623)", "Marlow Hall 2315"),
        ("At 3:30 in Room 210 of MRL.", "Room 210 of MRL"),
        ("At 3:30 in marlow 5409", "marlow 5409"),
        ("Place: Marlow 5409, Carrick University, Leeds", "Marlow 5409"),
        ("Place:\nHost: Paul Baird", None),
        ("We tested 250 pens in 1998. Phone 555-0142.", None),
    ],
)
def test_location(body, location):
    assert post(body).get("location") == location


@pytest.mark.parametrize(
    ("body", "end"),
    [("From 3:30 until 5", "17:00"), ("Start: 3:30\nEnd: 4:15", "16:15"), ("Coffee 3:00-3:25\nDinner 6-8 pm", None)],
)
def test_end_belongs_to_the_start(body, end):
    assert post(body).get("endTime") == end


def test_card_without_labels():
    page = """<title>Events | Carrick Physics</title><h1>Physics Colloquium</h1><h2>Why Ink Dries So Slowly</h2>
        <p><b>Xiulan Qiao</b><br>Carrick University</p><p>Friday, May 14, 2027 · 11:00 am – 12:00 pm</p>
        <p>Marlow Hall 210</p><p>Ink is wet at first, and this talk tells why it stays so.</p>"""
    assert facts(record(page, "seminars")) == {
        "title": "Why Ink Dries So Slowly",
        "speaker": "Xiulan Qiao",
        "date": "2027-05-14",
        "startTime": "11:00",
        "endTime": "12:00",
        "location": "Marlow Hall 210",
    }


@pytest.mark.parametrize(
    "text",
    [
        "<h1>Marlow Library</h1><p>Open on Monday 3 May 2027 from 9:00 to 17:00. Ask in Room 12.</p>",
        "<h1>Dr. Ana Reis</h1><p>Professor of Chemistry, Marlow Hall 210. I give talks on ink.</p>",
        "<h1>Ink 101</h1><p>Instructor: Ana Reis</p><p>Lectures: Monday 10:00-11:30, Marlow Hall 210</p>"
        "<h2>Syllabus</h2><p>Grading: homework and a final exam. Office hours follow each class.</p>",
        "<title>Ink Conference 2027</title><p>Talks start on 3 May 2027 at 9:00 in Marlow Hall.</p>",
        "From: Ana Reis <ana@ink.example>\nSubject: Boiler\n\nThe heating is off on 3 May 2027 at 3:30 in Marlow Hall.",
        "From: Ana Reis <ana@ink.example>\nSubject: Slides\n\nI liked your talk. Could I have the slides?",
        *(page.read_text(encoding="utf-8") for page in sorted((EXAMPLES.parent / "pages").glob("*.html"))),
    ],
    ids=lambda text: text[:30],
)
def test_page_that_announces_no_talk(text):
    assert extracted(text, "seminars")["records"] == []


def test_a_page_and_its_reminder_are_one_seminar(tmp_path):
    store = "--store", tmp_path / "store"
    assert ontoextract("ingest", *store, "--domain", "seminars", EXAMPLES).returncode == 0
    [line] = ontoextract("export", *store, "--format", "jsonl").stdout.splitlines()
    assert facts(json.loads(line)) == TIDE_TALK
    assert "2027-03-18" in ontoextract("query", *store, "seminars").stdout
    assert "Ifeoma Nwosu" in ontoextract("query", *store, "by-speaker", "--param", "name=nwosu").stdout


def test_the_knowledge_is_sound_and_its_examples_hold():
    done = ontoextract("domain", "check", "seminars")
    assert done.returncode == 0, done.stdout
